//! The hand-written syntax of `shape`.

use ir::{Checked, Op, Type, def_name, listed, op_name};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Tok};

use crate::form_parts::{add_form, attr_of_kind, parse_name, print_name};
use crate::function_syntax;
use crate::region_syntax::{parse_region, print_result_list};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "shape.assuming", parse_assuming, print_assuming);
    add_form(hooks, "shape.const_shape", parse_const_shape, print_const_shape);
    add_form(hooks, "shape.func", function_syntax::parse_function, function_syntax::print_function);
    add_form(hooks, "shape.function_library", parse_library, print_library);
    add_form(hooks, "shape.reduce", parse_reduce, print_reduce);
}

/// `%witness -> (types) {...}`.
fn parse_assuming<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_operand(p.operand()?, p.cx.dialect_type(def_name!("shape.witness"), &[]));
    op.add_results(&p.optional_arrow_types()?);
    parse_region(p, op, &[], op_name!("shape.assuming_yield"))?;
    p.optional_attr_dict(op)
}

fn print_assuming<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    p.value(op.operand_at(0)?);
    print_result_list(p, op.results());
    p.text(" ");
    p.region(op.region_at(0)?, RegionStyle::eliding(op_name!("shape.assuming_yield")));
    p.attr_dict(op, &[]);
    Some(())
}

/// `[1, 2] : type`.
fn parse_const_shape<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    p.optional_attr_dict(op)?;
    let (cx, place, written) = (p.cx, p.range(), p.attr()?);
    let shape = written
        .as_int_array(cx)
        .and_then(|sizes| cx.dense_ints_attr(cx.tensor_type(&[sizes.len() as i64], Type::INDEX), &sizes));
    match shape {
        Some(shape) => p.add_attr(op, "shape", shape),
        None if written.is_exact() => return p.fail_at(place, "expected an array of integers"),
        None => return p.give_up(),
    }
    p.colon_type().map(|ty| op.add_result(ty))
}

fn print_const_shape<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (cx, shape) = (op.cx(), op.attr("shape")?);
    // A splat is short however many elements it has, and the custom form would list them all.
    let is_plain = |ty: &Type| ty.is_tensor(cx) && matches!(ty.shape(cx), Some([..=1024]));
    shape.ty(cx).filter(is_plain)?;
    let sizes: Vec<_> = shape.as_dense_ints(cx)?.collect();
    p.attr_dict(op, &["shape"]);
    p.write(format_args!(" [{}] : {}", listed(&sizes), op.result_at(0)?.ty().show(cx)));
    Some(())
}

/// `@name {...} mapping {op = @function}`.
fn parse_library<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_name(p, op)?;
    p.optional_attr_dict_with_keyword(op)?;
    p.add_region(op, &[])?;
    p.expect_keyword("mapping")?;
    let mapping = attr_of_kind(p, ir::Attr::as_dictionary)?;
    p.add_attr(op, "mapping", mapping);
    Ok(())
}

fn print_library<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_name(p, op)?;
    p.attr_dict_with_keyword(op, &["sym_name", "mapping"]);
    p.text(" ");
    p.region(op.region_at(0)?, RegionStyle::FULL);
    p.text(" mapping ");
    p.attr(op.attr("mapping")?);
    Some(())
}

/// `(%shape, %initial) : type -> types {...}`.
fn parse_reduce<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    p.expect(Tok::LParen)?;
    let shape = p.operand()?;
    let initial = if p.eat(Tok::Comma) { p.collect(Brackets::None, Parser::operand)? } else { Vec::new() };
    p.expect_in(Tok::RParen, " in operand list")?;
    op.add_operand(shape, p.colon_type()?);
    let results = p.optional_arrow_types()?;
    op.add_results(&results);
    p.add_typed_operands(op, &initial, &results, op.name_range)?;
    p.add_region(op, &[])?;
    p.optional_attr_dict(op)
}

fn print_reduce<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    op.operand_group("initVals").types().eq(op.results().types()).then_some(())?;
    p.text("(");
    p.values(op.operands());
    p.text(") : ");
    p.ty(op.operand_at(0)?.ty());
    p.optional_arrow_types(op.results().types());
    p.text(" ");
    p.region(op.region_at(0)?, RegionStyle::FULL);
    p.attr_dict(op, &[]);
    Some(())
}
