//! The hand-written syntax of `emitc`.

use ir::{Attr, Checked, Op, Type, def_name, op_name};
use syntax::{
    Argument, Brackets, Directive, Filled, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Slot, Slots, Tok,
};

use super::types::initializer_type;
use crate::attr_classes::{is_elements_attr, is_number_attr};
use crate::form_parts::{add_form, has_only, parse_flag};
use crate::region_syntax::{
    parse_branches, parse_counted_range, parse_region, print_branches, print_counted_range, print_region,
};
use crate::{function_syntax, scf};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "emitc.do", parse_do, print_do);
    add_form(hooks, "emitc.expression", parse_expression, print_expression);
    add_form(hooks, "emitc.for", parse_for, print_for);
    add_form(hooks, "emitc.func", function_syntax::parse_function, function_syntax::print_function);
    add_form(hooks, "emitc.if", parse_if, print_if);
    add_form(hooks, "emitc.include", parse_include, print_include);
    hooks.directive("emitc", scf::parse::SWITCH_CASES);
    for name in ["EmitCGlobalOpTypeAndInitialValue", "EmitCFieldOpTypeAndInitialValue"] {
        hooks.directive(
            "emitc",
            Directive::new(name, &[Slot::Attr; 2], parse_initialized).printed_by(print_initialized),
        );
    }
}

/// `{...} while {...}`.
fn parse_do<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let body = p.add_region(op, &[])?;
    p.ensure_block(body);
    p.expect_keyword("while")?;
    p.add_region(op, &[])?;
    p.optional_attr_dict_with_keyword(op)
}

fn print_do<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    for (before, region) in [" ", " while "].into_iter().zip(op.regions()) {
        p.text(before);
        p.region(region, RegionStyle::FULL);
    }
    p.attr_dict_with_keyword(op, &[]);
    Some(())
}

/// `%a, %b noinline : (i32, i32) -> i32 {...}`. In the region, the operands' names stand for its arguments.
fn parse_expression<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let operands = p.operands(Brackets::None)?;
    parse_flag(p, op, "noinline", "do_not_inline");
    p.expect(Tok::Colon)?;
    let Some((inputs, results)) = p.function_parts()? else { return p.fail("expected function type") };
    p.add_typed_operands(op, &operands, &inputs, p.range())?;
    if results.len() != 1 {
        return p.fail("expected single return type");
    }
    op.add_results(&results);
    let arguments: Vec<_> = operands.iter().zip(inputs).map(|(&name, ty)| Argument::new(name, ty)).collect();
    p.add_region(op, &arguments).map(|body| p.shadow_names(body))
}

fn print_expression<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (body, is_kept) = (op.region_at(0)?, op.has_attr("do_not_inline"));
    has_only(op, &["do_not_inline"])?;
    p.shadow_arguments(body.entry()?, op.operands())?;
    p.text(" ");
    p.values(op.operands());
    p.text(if is_kept { " noinline : " } else { " : " });
    p.functional_type(op.operands().types(), op.results().types());
    p.text(" ");
    p.region(body, RegionStyle::FULL.without_entry_arguments());
    Some(())
}

/// `%i = %lower to %upper step %step : i32 {...}`.
fn parse_for<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (variable, bounds) = parse_counted_range(p)?;
    let ty = if p.eat(Tok::Colon) { p.ty()? } else { Type::INDEX };
    op.add_operands(&bounds, ty);
    parse_region(p, op, &[Argument::new(variable, ty)], op_name!("emitc.yield"))?;
    p.optional_attr_dict(op)
}

fn print_for<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    let ty = print_counted_range(p, op)?;
    if ty != Type::INDEX {
        p.text("  : ");
        p.ty(ty);
    }
    print_region(p, op, 0, op_name!("emitc.yield"))?;
    p.attr_dict(op, &[]);
    Some(())
}

/// `%condition {...} else {...}`.
fn parse_if<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_operand(p.operand()?, Type::I1);
    if p.at(Tok::Arrow) {
        return p.wrong_token("expected '{' to begin a region");
    }
    parse_branches(p, op, op_name!("emitc.yield"))
}

fn print_if<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    p.values(op.operands());
    print_branches(p, op, op_name!("emitc.yield"))?;
    p.attr_dict(op, &[]);
    Some(())
}

/// `"file.h"` or `<"file.h">`.
fn parse_include<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let is_standard = p.eat(Tok::Less);
    if !p.at(Tok::String) {
        return p.fail_at(op.name_range, "expected string attribute");
    }
    let file = p.attr()?;
    p.add_attr(op, "include", file);
    if is_standard {
        if !p.eat(Tok::Greater) {
            return p.fail_at(op.name_range, "expected trailing '>' for standard include");
        }
        p.add_attr(op, "is_standard_include", Attr::UNIT);
    }
    Ok(())
}

fn print_include<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let is_standard = op.has_attr("is_standard_include");
    has_only(op, &["include", "is_standard_include"])?;
    p.text(if is_standard { " <" } else { " " });
    p.attr(op.attr("include")?);
    p.text(if is_standard { ">" } else { "" });
    Some(())
}

/// `type` or `type = value`.
fn parse_initialized<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (cx, ty) = (p.cx, p.ty()?);
    slots.set_attr(0, cx.type_attr(ty));
    if !p.eat(Tok::Equal) {
        return Ok(());
    }
    let value = p.attr_of_type(Some(initializer_type(cx, ty)))?;
    let is_literal = is_number_attr(cx, value) || is_elements_attr(cx, value) == Some(true);
    if value.is_exact() && !is_literal && !value.is(cx, def_name!("emitc.opaque")) {
        return p
            .fail_at(slots.op.name_range, "initial value should be a integer, float, elements or opaque attribute");
    }
    slots.set_attr(1, value);
    Ok(())
}

fn print_initialized<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let cx = filled.op.cx();
    let ty = filled.attr(0)?.as_type(cx)?;
    p.ty(ty);
    if let Some(value) = filled.attr(1) {
        value.ty(cx).is_none_or(|own| own == initializer_type(cx, ty)).then_some(())?;
        p.text(" = ");
        p.attr_without_type(value);
    }
    Some(())
}
