//! The forms of the ops that make values, and the directives of `fir`.

use ir::{Attr, AttrKind, Checked, Context, Op, Type, op_name};
use syntax::{Brackets, Directive, Filled, Hooks, OpState, Parsed, Parser, Printer, Slot, Slots, Tok};

use super::{derived_type, length_parameters};
use crate::fir::types::{FirType, Kind, character};
use crate::form_parts::{add_form, attr_of_kind, has_only, print_colon_type, print_operand_group};

/// The predicates of `arith.cmpf`, by value.
const PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"];
const PACKING_LIMITS: [&str; 3] = ["max_size", "max_element_size", "min_stride"];

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "fir.cmpc", comparison, print_comparison);
    add_form(hooks, ["fir.field_index", "fir.len_param_index"], member, print_member);
    add_form(hooks, "fir.string_lit", string, print_string);
    hooks.parse_op("fir.type_desc", type_descriptor);
    hooks.print_op("fir.type_desc", |out, op| {
        out.text(" ");
        out.ty(op.type_attr("in_type")?);
        has_only(op, &["in_type"])
    });
    hooks.directive("fir", Directive::new("CustomRangeSubscript", &[Slot::Attr], range).printed_by(print_range));
    let limits = Directive::new("PackArrayConstraints", &[Slot::Attr; 3], packing_limits);
    hooks.directive("fir", limits.printed_by(print_packing_limits));
}

/// `"oeq", %a, %b : complex<f32>`.
fn comparison<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let name = p.attr()?;
    p.expect(Tok::Comma)?;
    let uses = p.counted_operands(Brackets::None, 2)?;
    p.optional_attr_dict(op)?;
    op.add_operands(&uses, p.colon_type()?);
    op.add_result(Type::I1);
    let Some(predicate) = PREDICATES.iter().position(|known| name.as_str(p.cx) == Some(known)) else {
        return p.fail_at(op.name_range, "expected string comparison predicate attribute");
    };
    p.add_attr(op, "predicate", p.cx.integer_attr(predicate as i64, Type::I64));
    Ok(())
}

fn print_comparison<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    out.write(format_args!(" \"{}\", ", PREDICATES.get(usize::try_from(op.int_attr("predicate")?).ok()?)?));
    out.values(op.operands());
    let is_plain = op.enum_attr("fastmath") == Some(0);
    out.attr_dict(op, &["predicate", if is_plain { "fastmath" } else { "" }]);
    print_colon_type(out, op.operand_at(0)?.ty());
    (op.result_at(0)?.ty() == Type::I1).then_some(())
}

/// `name, !fir.type<t{name:f32}>(%length : i32)`.
fn member<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let name = p.cx.string_attr(p.keyword()?);
    p.expect(Tok::Comma)?;
    let (record, _) = derived_type(p, "expected a derived type", |ty| (ty.kind == Kind::Record).then_some(ty.id))?;
    p.add_attr(op, "field_id", name);
    p.add_attr(op, "on_type", p.cx.type_attr(record));
    op.add_result(if op.name() == op_name!("fir.field_index") { Kind::Field } else { Kind::Len }.with(p.cx, &[]));
    length_parameters(p, op).map(drop)
}

fn print_member<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let name = syntax::show_keyword_or_string(op.str_attr("field_id")?.as_bytes()).to_string();
    let record = FirType::of_attr(op, "on_type").filter(|ty| ty.kind == Kind::Record && !name.starts_with('"'))?;
    out.write(format_args!(" {name}, "));
    out.ty(record.id);
    print_operand_group(out, "", op.operand_group("typeparams"));
    has_only(op, &["field_id", "on_type"])
}

/// `"text"(4) : !fir.char<1>`, with a list or dense elements for wider characters.
fn string<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, value) = (p.cx, p.attr()?);
    let name = match value.kind(cx) {
        AttrKind::String { .. } => "value",
        AttrKind::Array(_) | AttrKind::DenseElements { .. } => "xlist",
        AttrKind::Unknown => return p.give_up(),
        _ => return p.fail("found an invalid constant"),
    };
    p.expect(Tok::LParen)?;
    let size = attr_of_kind(p, Attr::as_int)?;
    p.expect(Tok::RParen)?;
    p.expect(Tok::Colon)?;
    let Some(length) = size.as_int(cx) else { return p.give_up() };
    let sized = |ty: FirType<'_>| Some(character(cx, ty.first_number().filter(|_| ty.kind == Kind::Char)?, length));
    op.add_result(derived_type(p, "must have character type", sized)?.1);
    p.add_attr(op, name, value);
    p.add_attr(op, "size", size);
    Ok(())
}

fn print_string<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (ty, name) = (FirType::of_result(op)?, if op.has_attr("value") { "value" } else { "xlist" });
    let length = ty.char_length().filter(|length| op.attr("size") == Some(op.cx().integer_attr(*length, Type::I64)))?;
    out.write(format_args!(" {}({length}) : ", op.attr(name)?.show(op.cx())));
    out.ty(ty.id);
    has_only(op, &[name, "size"])
}

fn type_descriptor<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let ty = p.ty()?;
    p.add_attr(op, "in_type", p.cx.type_attr(ty));
    op.add_result(Kind::TypeDesc.of(p.cx, ty, false));
    Ok(())
}

/// `from (0, 1) to (9, 1)`, held as a lower and an upper bound for each dimension.
fn range<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    p.expect_keyword("from")?;
    let lower = p.collect(Brackets::Paren, Parser::integer)?;
    p.expect_keyword("to")?;
    let upper = p.collect(Brackets::Paren, Parser::integer)?;
    let ty = p.cx.tensor_type(&[2 * lower.len().min(upper.len()) as i64], Type::INDEX);
    let bounds: Vec<i64> = lower.into_iter().zip(upper).flat_map(<[i64; 2]>::from).collect();
    slots.set_attr(0, p.cx.dense_ints_attr(ty, &bounds));
    Ok(())
}

/// The bounds of `fir.insert_on_range`, unless there are far more than an array has.
pub(in crate::fir) fn range_bounds(cx: &Context, coordinates: Attr) -> Option<Vec<i64>> {
    coordinates.as_dense_ints(cx).filter(|bounds| bounds.len() <= 1024).map(Iterator::collect)
}

fn print_range<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let bounds = range_bounds(filled.op.cx(), filled.attr(0)?)?;
    for (skipped, keyword) in ["from (", " to ("].into_iter().enumerate() {
        out.text(keyword);
        out.list(bounds.iter().skip(skipped).step_by(2), Printer::write);
        out.text(")");
    }
    Some(())
}

/// `{max_size = 100 : ui64}`.
fn packing_limits<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if let Some(limits) = p.optional_dictionary()? {
        PACKING_LIMITS.iter().enumerate().for_each(|(at, name)| slots.set_attr(at, limits.entry(p.cx, name)));
    }
    Ok(())
}

fn print_packing_limits<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let limit = |(at, name)| Some((filled.op.cx().name(name), filled.attr(at)?));
    out.entries("", PACKING_LIMITS.into_iter().enumerate().filter_map(limit), "");
    Some(())
}
