//! `complex`.

pub(crate) mod fold;

use std::fmt;

use ir::{Attr, AttrKind, Checked, Context, FloatKind, Op, Type, TypeKind, def_name, ensure};
use syntax::{Parsed, Parser, Syntax, Tok};

use crate::Hooks;
use crate::attr_classes::is_number_attr;
use crate::params::param_at;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.syntax.parse_attr("complex.number", parse_number);
    hooks.syntax.print_attr("complex.number", print_number);
    hooks.syntax.name_results("complex.constant", |_| Some("cst".to_owned()));
    hooks.verify.op("complex.constant", verify_constant).op("complex.bitcast", verify_bitcast);
    hooks.verify.complete(["complex.constant", "complex.bitcast"]);
}

/// `<:f32 1.0, 2.0>`. As in MLIR, the parts are read as `f64` and then rounded.
fn parse_number(p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Attr> {
    p.expect(Tok::Less)?;
    let (cx, start, element) = (p.cx, p.range(), p.colon_type()?);
    let real = p.float(FloatKind::F64)?;
    p.expect(Tok::Comma)?;
    let imaginary = p.float(FloatKind::F64)?;
    p.expect(Tok::Greater)?;
    let Some(kind) = element.float_kind(cx) else {
        let message = "element type of the complex attribute must be float like type.";
        return if element.is_exact() { p.fail_at(start, message) } else { p.give_up() };
    };
    let part = |bits| Some(cx.attr(AttrKind::Float { bits: kind.from_f64(FloatKind::F64.to_f64(bits)), ty: element }));
    let ty = cx.type_attr(cx.ty(TypeKind::Complex(element)));
    Ok(cx.dialect_attr(def_name!("complex.number"), &[part(real), part(imaginary), Some(ty)]))
}

fn print_number(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let part = |index: usize| match param_at(params, index)?.kind(cx) {
        &AttrKind::Float { bits, ty } => {
            let kind = ty.float_kind(cx)?;
            let text = syntax::float_text(kind, bits);
            let as_read = || syntax::float_text(FloatKind::F64, kind.to_f64(bits).to_bits().into());
            Some((ty, if text.starts_with("0x") { as_read() } else { text }))
        }
        _ => None,
    };
    let Some(((ty, real), (_, imaginary))) = part(0).zip(part(1)) else { return Ok(()) };
    write!(out, "<:{} {real}, {imaginary}>", ty.show(cx))
}

fn verify_constant(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let &[real, imaginary] = op.array_attr("value")? else {
        return op.op_error("requires 'value' to be a complex constant, represented as array of two values").emit();
    };
    let number_type = |attr: Attr| attr.ty(cx).filter(|_| is_number_attr(cx, attr));
    let Some((real, imaginary)) = number_type(real).zip(number_type(imaginary)) else {
        return op.op_error("requires attribute's elements to be float or integer attributes").emit();
    };
    let element = op.result_at(0)?.ty().complex_element(cx)?;
    ensure!(
        op,
        real == element && imaginary == element,
        "requires attribute's element types ({}, {}) to match the element type of the op's return type ({})",
        real.quoted(cx),
        imaginary.quoted(cx),
        element.quoted(cx)
    );
    Some(())
}

fn verify_bitcast(op: Op<'_>) -> Checked {
    let (cx, from, to) = (op.cx(), op.operand_at(0)?.ty(), op.result_at(0)?.ty());
    if from == to {
        return Some(());
    }
    let width = |ty: Type| ty.complex_element(cx).map_or(ty.bit_width(cx), |part| Some(part.bit_width(cx)? * 2));
    ensure!(op, width(from).is_some(), "operand must be int/float/complex");
    ensure!(op, width(to).is_some(), "result must be int/float/complex");
    let is_one_complex = from.complex_element(cx).is_some() != to.complex_element(cx).is_some();
    ensure!(op, is_one_complex, "requires that either input or output has a complex type");
    ensure!(op, width(from) == width(to), "casting bitwidths do not match");
    Some(())
}
