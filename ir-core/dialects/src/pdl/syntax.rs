//! The hand-written syntax of `pdl` and `pdl_interp`.

use std::fmt;

use ir::{Attr, Checked, Context, DefName, Op, Type};
use syntax::{
    Brackets, Directive, Filled, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Slot, Slots, Syntax, Tok,
};

use super::{element, range_of, value_type};
use crate::form_parts::{add_form, print_operand_group, print_typed};
use crate::function_syntax::{parse_function, print_function};
use crate::named_operands;
use crate::params::type_at;

pub(super) fn register(hooks: &mut Hooks) {
    use Slot::{Attr, Operand, Type};
    hooks.parse_type("pdl.range", parse_range);
    hooks.print_type("pdl.range", print_range);
    add_form(hooks, "pdl_interp.func", parse_function, print_function);
    add_form(hooks, "pdl_interp.foreach", parse_foreach, print_foreach);
    let range = Directive::new("RangeType", &[Type, Type], parse_range_result).printed_by(print_range_result);
    let results = Directive::new("ResultsValueType", &[Attr, Type], parse_results_type);
    let created = Directive::new("CreateOperationOpResults", &[Operand, Type, Attr], parse_created);
    hooks.directive("pdl", range);
    hooks.directive("pdl", results.printed_by(print_results_type));
    hooks.directive("pdl", named_operands::directive("OperationOpAttributes"));
    hooks.directive("pdl_interp", range);
    hooks.directive("pdl_interp", created.printed_by(print_created));
    hooks.directive("pdl_interp", named_operands::directive("CreateOperationOpAttributes"));
}

/// `<value>`: the element has no prefix.
fn parse_range(p: &mut Parser<'_>) -> Parsed<Type> {
    p.expect(Tok::Less)?;
    let (place, mnemonic) = (p.range(), p.keyword()?);
    if !matches!(mnemonic, "attribute" | "operation" | "range" | "type" | "value") {
        return p.error_at(place, format_args!("invalid 'pdl' type: `{mnemonic}'"));
    }
    let ty = p.type_body(DefName::new(&format!("pdl.{mnemonic}")))?;
    p.expect(Tok::Greater)?;
    if mnemonic == "range" {
        // The missing blank is MLIR's.
        let ty = ty.quoted(p.cx);
        return p.error_at(place, format_args!("element of pdl.range cannot be another range, but got{ty}"));
    }
    Ok(range_of(p.cx, ty))
}

fn print_range(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let element = type_at(cx, params, 0).and_then(|ty| ty.instance(cx));
    write!(out, "<{}>", element.map_or("", |instance| instance.def.mnemonic()))
}

/// `%element : type in %range {...} -> ^next`.
fn parse_foreach<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let variable = p.typed_argument()?;
    if !p.eat_keyword("in") {
        return p.fail("expected 'in' after loop variable");
    }
    op.add_operand(p.operand()?, range_of(p.cx, variable.ty));
    p.add_region(op, &[variable])?;
    p.optional_attr_dict(op)?;
    p.expect(Tok::Arrow)?;
    op.add_successor(p.successor()?);
    Ok(())
}

fn print_foreach<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let variable = op.body()?.argument(0)?;
    p.text(" ");
    print_typed(p, variable);
    p.text(" in ");
    p.value(op.operand_at(0)?);
    p.text(" ");
    p.region(op.region_at(0)?, RegionStyle::FULL.without_entry_arguments());
    p.attr_dict(op, &[]);
    p.text(" -> ");
    p.successor(op.successors().next()?);
    Some(())
}

/// The type of a range is written only if it has no elements to tell it.
fn parse_range_result<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let ty = match slots.types(0).first() {
        Some(&first) => range_of(p.cx, element(p.cx, first).unwrap_or(first)),
        None => p.colon_type()?,
    };
    slots.types(1).push(ty);
    Ok(())
}

fn print_range_result<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    if filled.values(0).is_empty() {
        p.text(": ");
        p.types(filled.values(1).types());
    }
    Some(())
}

/// Without an index, the results are a range of values.
fn parse_results_type<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let ty = match slots.attr(0) {
        Some(_) => p.expect(Tok::Arrow).and_then(|()| p.ty())?,
        None => range_of(p.cx, value_type(p.cx)),
    };
    slots.types(1).push(ty);
    Ok(())
}

fn print_results_type<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    if filled.attr(0).is_some() {
        p.text("-> ");
        p.types(filled.values(1).types());
    }
    Some(())
}

/// An optional `-> <inferred>` or `-> (%type : type)`.
fn parse_created<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !p.eat(Tok::Arrow) {
        return Ok(());
    }
    if p.eat(Tok::Less) {
        slots.set_attr(2, Attr::UNIT);
        p.expect_keyword("inferred")?;
        return p.expect(Tok::Greater);
    }
    p.expect(Tok::LParen)?;
    slots.operands(0).extend(p.operands(Brackets::None)?);
    slots.types(1).extend(p.colon_types()?);
    p.expect(Tok::RParen)
}

fn print_created<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let types = filled.values(0);
    if filled.attr(2).is_some() {
        p.text("-> <inferred>");
        return types.is_empty().then_some(());
    }
    print_operand_group(p, "-> ", types);
    Some(())
}
