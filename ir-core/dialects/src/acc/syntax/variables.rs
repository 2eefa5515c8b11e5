//! The variables of data clauses. The keyword before one says whether it is a pointer, but either is read.

use ir::{Checked, Context, Type, Value};
use syntax::{Directive, Filled, Parsed, Parser, Printer, Slot, Slots, Tok};

use crate::form_parts::{in_parens, print_colon_type, symbol_reference, typed_operand};
use crate::pointers::{is_pointer, pointee};

pub(super) const DIRECTIVES: &[Directive] = &[
    Directive::new("Var", &[Slot::Operand], host).printed_by(|out, filled| {
        print_opening(out, ["varPtr", "var"], filled.values(0).next()?);
        Some(())
    }),
    Directive::new("VarPtrType", &[Slot::Type, Slot::Attr], types).printed_by(print_types),
    Directive::new("AccVar", &[Slot::Operand, Slot::Type], device).printed_by(|out, filled| {
        let variable = filled.values(0).next()?;
        print_opening(out, ["accPtr", "accVar"], variable);
        print_colon_type(out, variable.ty());
        out.text(")");
        Some(())
    }),
    Directive::new("RecipeSym", &[Slot::Attr], recipe).printed_by(|out, filled| {
        out.attr(filled.attr(0)?);
        Some(())
    }),
];

fn opening(p: &mut Parser<'_>, [pointer, other]: [&str; 2]) -> Parsed {
    if !p.eat_keyword(pointer) {
        p.expect_keyword(other)?;
    }
    p.expect(Tok::LParen)
}

/// All but builtin memrefs and the pointers that we know are shown as plain variables.
fn print_opening<'a>(out: &mut Printer<'a>, [pointer, other]: [&str; 2], variable: Value<'a>) {
    let (cx, ty) = (variable.view.cx, variable.ty());
    out.write(format_args!("{}(", if is_pointer(cx, ty).unwrap_or(ty.is_memref(cx)) { pointer } else { other }));
    out.value(variable);
}

/// `varPtr(%a`.
fn host<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    opening(p, ["varPtr", "var"])?;
    p.operand().map(|variable| slots.operands(0).push(variable))
}

/// `accPtr(%a : memref<f32>)`.
fn device<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    opening(p, ["accPtr", "accVar"])?;
    typed_operand(p, slots, 0)?;
    p.expect(Tok::RParen)
}

/// The type of a variable's data, where none is written. It is unknown if the type may be a pointer.
fn implied_type(cx: &Context, ty: Type) -> Type {
    pointee(cx, ty).filter(|_| is_pointer(cx, ty) != Some(false)).unwrap_or(match is_pointer(cx, ty) {
        Some(_) => ty,
        None => Type::UNKNOWN,
    })
}

/// `memref<4xf32>) varType(tensor<4xf32>)`.
fn types<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let ty = p.ty()?;
    slots.types(0).push(ty);
    p.expect(Tok::RParen)?;
    let held = if p.eat_keyword("varType") { in_parens(p, Parser::ty)? } else { implied_type(p.cx, ty) };
    slots.set_attr(1, p.cx.type_attr(held));
    Ok(())
}

fn print_types<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let cx = filled.op.cx();
    let (ty, held) = (filled.values(0).next()?.ty(), filled.attr(1)?.as_type(cx)?);
    out.ty(ty);
    out.text(")");
    if held != implied_type(cx, ty) {
        out.text(" varType(");
        out.ty(held);
        out.text(")");
    }
    Some(())
}

fn recipe<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    symbol_reference(p).map(|recipe| slots.set_attr(0, recipe))
}
