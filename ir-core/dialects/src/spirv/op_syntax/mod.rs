//! The hand-written syntax of ops.
//!
//! Many of these forms have no attribute dictionary. An op with attributes that its form cannot show is printed in
//! generic form, where MLIR would drop them.

mod control_flow;
mod memory;
mod symbols;
mod values;

use ir::{Attr, Checked, DefName, Op, OpSet, Type, def_name};
use syntax::{Directive, Hooks, OpState, ParseOp, Parsed, Parser, PrintOp, Printer, Slot, Tok};

use super::enums;

pub(super) fn register(hooks: &mut Hooks) {
    control_flow::register(hooks);
    memory::register(hooks);
    symbols::register(hooks);
    values::register(hooks);
    hooks.directive("spirv", crate::cf::switch::CASES);
    hooks.directive("spirv", IMAGE_OPERANDS);
}

/// An optional `["Bias|Lod"]`.
const IMAGE_OPERANDS: Directive = Directive::new("ImageOperands", &[Slot::Attr], |p, slots| {
    if !p.eat(Tok::LSquare) {
        return Ok(());
    }
    slots.set_attr(0, enums::quoted(p, def_name!("spirv.image_operands"), "image_operands")?);
    p.expect(Tok::RSquare)
})
.printed_by(|out, filled| {
    if let Some(operands) = filled.attr(0) {
        out.write(format_args!("[\"{}\"]", enums::show(filled.op.cx(), operands)));
    }
    Some(())
});

fn form(hooks: &mut Hooks, ops: impl Into<OpSet>, parse: ParseOp, print: PrintOp) {
    let ops = ops.into();
    hooks.parse_op(&ops, parse);
    hooks.print_op(ops, print);
}

/// An attribute that passes the test. `ty` is the type that the context gives it.
pub(super) fn attr_where(p: &mut Parser<'_>, ty: Option<Type>, test: impl FnOnce(Attr) -> bool) -> Parsed<Attr> {
    let (start, attr) = (p.range(), p.attr_of_type(ty)?);
    if !attr.is_exact() || test(attr) { Ok(attr) } else { p.fail_at(start, "invalid kind of attribute specified") }
}

fn integer_attr(p: &mut Parser<'_>, ty: Option<Type>) -> Parsed<Attr> {
    let cx = p.cx;
    attr_where(p, ty, |attr| matches!(attr.kind(cx), ir::AttrKind::Integer { .. } | ir::AttrKind::BigInteger { .. }))
}

fn flat_symbol(p: &mut Parser<'_>) -> Parsed<Attr> {
    let cx = p.cx;
    attr_where(p, None, |attr| matches!(attr.as_symbol_ref(cx), Some([_])))
}

fn in_parens<'a, T>(p: &mut Parser<'a>, body: impl FnOnce(&mut Parser<'a>) -> Parsed<T>) -> Parsed<T> {
    p.expect(Tok::LParen)?;
    let value = body(p)?;
    p.expect(Tok::RParen).map(|()| value)
}

/// Adds an enum in quotes, as the attribute that has the enum's name.
fn add_quoted<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, def: DefName) -> Parsed {
    enums::quoted(p, def, def.mnemonic()).map(|value| p.add_attr(op, def.mnemonic(), value))
}

/// As [`add_quoted`], for a bare word.
fn add_bare<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, def: DefName) -> Parsed {
    enums::bare(p, def, def.mnemonic()).map(|value| p.add_attr(op, def.mnemonic(), value))
}

/// A blank, and an enum in quotes.
fn print_quoted(out: &mut Printer<'_>, value: Attr) {
    let cx = out.cx;
    out.write(format_args!(" \"{}\"", enums::show(cx, value)));
}

fn print_colon_type(out: &mut Printer<'_>, ty: Type) {
    out.text(" : ");
    out.ty(ty);
}

/// Whether the op has no attributes but these.
fn has_only(op: Op<'_>, shown: &[&str]) -> Checked {
    op.attrs().all(|(name, _)| shown.contains(&name.text(op.cx()))).then_some(())
}
