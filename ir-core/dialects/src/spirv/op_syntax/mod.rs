//! The hand-written syntax of ops.
//!
//! Many of these forms have no attribute dictionary. An op with attributes that its form cannot show is printed in
//! generic form, where MLIR would drop them.

mod control_flow;
mod memory;
mod symbols;
mod values;

use ir::{Attr, DefName, Type, def_name};
use syntax::{Directive, Hooks, OpState, Parsed, Parser, Printer, Slot, Tok};

use super::enums;
use crate::attr_classes::is_integer_attr;
use crate::form_parts::{attr_where, typed_attr_where};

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

fn integer_attr(p: &mut Parser<'_>, ty: Option<Type>) -> Parsed<Attr> {
    let cx = p.cx;
    typed_attr_where(p, ty, |attr| is_integer_attr(cx, attr))
}

fn flat_symbol(p: &mut Parser<'_>) -> Parsed<Attr> {
    let cx = p.cx;
    attr_where(p, |attr| matches!(attr.as_symbol_ref(cx), Some([_])))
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
