//! Which types each of `arith`'s casts converts between. ODS has already checked the kinds of their elements.

use ir::{Checked, Context, Op, Type, TypeKind, ensure, quoted_types};
use verify::{Hooks, compatible_shape};

pub(super) fn register(hooks: &mut Hooks) {
    let extensions = ["arith.extf", "arith.extsi", "arith.extui"];
    let truncations = ["arith.truncf", "arith.trunci"];
    let conversions = ["arith.fptosi", "arith.fptoui", "arith.sitofp", "arith.uitofp"];
    let index_casts = ["arith.index_cast", "arith.index_castui"];
    hooks.cast_compatible(extensions, extends).complete(extensions);
    hooks.cast_compatible(truncations, truncates).complete(truncations);
    hooks.cast_compatible(conversions, keeps_shape).complete(conversions);
    hooks.cast_compatible(index_casts, casts_index).complete(index_casts);
    hooks.cast_compatible("arith.bitcast", keeps_width).complete("arith.bitcast");
    hooks.cast_compatible("arith.scaling_extf", extends).op("arith.scaling_extf", |op| scaling(op, extends));
    hooks.cast_compatible("arith.scaling_truncf", truncates).op("arith.scaling_truncf", |op| scaling(op, truncates));
    hooks.complete(["arith.scaling_extf", "arith.scaling_truncf"]);
}

fn keeps_shape(cx: &Context, from: Type, to: Type) -> bool {
    let encoding = |ty: Type| match ty.kind(cx) {
        TypeKind::Tensor { shape: Some(_), encoding, .. } => Some(*encoding),
        _ => None,
    };
    encoding(from).zip(encoding(to)).is_none_or(|(from, to)| from == to) && compatible_shape(cx, from, to)
}

/// A dialect's float type has a width that we do not know, which may fit.
fn has_widths(cx: &Context, from: Type, to: Type, fit: fn(u32, u32) -> bool) -> bool {
    let width = |ty: Type| ty.element_or_self(cx).bit_width(cx);
    keeps_shape(cx, from, to) && width(from).zip(width(to)).is_none_or(|(from, to)| fit(from, to))
}

fn extends(cx: &Context, from: Type, to: Type) -> bool {
    has_widths(cx, from, to, |from, to| from < to)
}

fn truncates(cx: &Context, from: Type, to: Type) -> bool {
    has_widths(cx, from, to, |from, to| from > to)
}

fn keeps_width(cx: &Context, from: Type, to: Type) -> bool {
    has_widths(cx, from, to, |from, to| from == to)
}

fn casts_index(cx: &Context, from: Type, to: Type) -> bool {
    let is_index = |ty: Type| ty.element_or_self(cx) == Type::INDEX;
    keeps_shape(cx, from, to) && is_index(from) != is_index(to)
}

/// The scale is a second operand, which takes no part in the cast.
fn scaling(op: Op<'_>, fits: fn(&Context, Type, Type) -> bool) -> Checked {
    let (cx, to) = (op.cx(), op.result_at(0)?.ty());
    ensure!(
        op,
        fits(cx, op.operand_at(0)?.ty(), to),
        "operand types {} and result type {} are cast incompatible",
        quoted_types(cx, op.operands().types()),
        to.quoted(cx)
    );
    Some(())
}
