//! The `custom<>` directives of `gpu`.

use ir::{Attr, Checked, Context, Type, Values, def_name};
use smallvec::SmallVec;
use syntax::{Brackets, Directive, Filled, Hooks, OpState, Parsed, Parser, Printer, Slot, Slots, Tok, Use};

use super::types;
use crate::enum_attrs::{enum_attr, keyword_of};
use crate::form_parts::{print_typed, typed_operand};

pub(super) fn register(hooks: &mut Hooks) {
    use Slot::{Attr, Operand, Type};
    let directives = [
        Directive::new("AsyncDependencies", &[Type, Operand], dependencies).printed_by(|out, filled| {
            print_dependencies(out, !filled.values(0).is_empty(), filled.values(1));
            Some(())
        }),
        Directive::new("AllReduceOperation", &[Attr], reduction).printed_by(print_reduction),
        Directive::new("OffloadingHandler", &[Attr], handler).printed_by(print_handler),
        Directive::new("LaunchDimType", &[Type, Operand, Type, Type, Type], size_type).printed_by(print_size_type),
        Directive::new("LaunchFuncOperands", &[Operand, Type], arguments).printed_by(print_arguments),
    ];
    directives.into_iter().for_each(|directive| hooks.directive("gpu", directive));
}

/// `async [%a, %b]`, as the type of the token, if the op gives one, and the tokens that it waits for.
pub(super) fn parse_dependencies(p: &mut Parser<'_>, op: &OpState<'_>) -> Parsed<(Option<Type>, SmallVec<[Use; 4]>)> {
    let (start, is_async) = (p.range(), p.eat_keyword("async"));
    if is_async && op.named_results == 0 {
        return p.fail_at(start, "needs to be named when marked 'async'");
    }
    Ok((is_async.then(|| types::token(p.cx)), p.operands(Brackets::OptionalSquare)?))
}

pub(super) fn print_dependencies(out: &mut Printer<'_>, is_async: bool, tokens: Values<'_>) {
    out.text(if is_async { "async" } else { "" });
    if !tokens.is_empty() {
        out.text(if is_async { " [" } else { "[" });
        out.values(tokens);
        out.text("]");
    }
}

fn dependencies<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (token, awaited) = parse_dependencies(p, slots.op)?;
    slots.types(0).extend(token);
    slots.operands(1).extend(awaited);
    Ok(())
}

fn reduction<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let Some(keyword) = p.optional_keyword() else { return Ok(()) };
    let Some(kind) = enum_attr(p.cx, def_name!("gpu.all_reduce_op"), keyword) else { return p.fail("invalid op kind") };
    slots.set_attr(0, kind);
    Ok(())
}

fn print_reduction<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    if let Some(kind) = filled.attr(0) {
        out.text(keyword_of(out.cx, kind)?);
    }
    Some(())
}

fn default_handler(cx: &Context) -> Attr {
    cx.dialect_attr(def_name!("gpu.select_object"), &[None])
}

/// `<#gpu.select_object<1>>`, or nothing.
fn handler<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let is_written = p.eat(Tok::Less);
    slots.set_attr(0, if is_written { p.attr()? } else { default_handler(p.cx) });
    if is_written { p.expect(Tok::Greater) } else { Ok(()) }
}

fn print_handler<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let (cx, handler) = (out.cx, filled.attr(0)?);
    if handler != default_handler(cx) {
        out.write(format_args!("<{}>", handler.show(cx)));
    }
    Some(())
}

/// `: i32`, the type of all sizes of a launch, unless that is `index`.
fn size_type<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let ty = if p.eat(Tok::Colon) { p.ty()? } else { Type::INDEX };
    slots.types(0).push(ty);
    if !slots.operands(1).is_empty() {
        (2..5).for_each(|at| slots.types(at).push(ty));
    }
    Ok(())
}

fn print_size_type<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let ty = filled.values(0).get(0)?.ty();
    if ty != Type::INDEX {
        out.text(": ");
        out.ty(ty);
    }
    filled.values(2).types().all(|cluster| cluster == ty).then_some(())
}

/// `args(%a : f32, %b : i32)`, or nothing.
fn arguments<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !p.eat_keyword("args") {
        return Ok(());
    }
    p.list_in(Brackets::Paren, " in argument list", |p| typed_operand(p, slots, 0))
}

fn print_arguments<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    if !filled.values(0).is_empty() {
        out.text("args(");
        out.list(filled.values(0), print_typed);
        out.text(")");
    }
    Some(())
}
