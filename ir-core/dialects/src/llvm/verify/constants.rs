//! `llvm.mlir.constant` and `llvm.mlir.zero`.

use ir::{Attr, AttrKind, Checked, Context, Op, Type, def_name, ensure};
use rustc_hash::FxHashSet;
use verify::Hooks;

use super::{doubted, is_target_type, lacks_zero};
use crate::attr_classes::{is_number_attr, is_splat_attr};
use crate::llvm::types::{self, TypeList};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("llvm.mlir.constant", constant)
        .op("llvm.mlir.zero", zero)
        .complete(["llvm.mlir.constant", "llvm.mlir.zero"]);
}

fn zero(op: Op<'_>) -> Checked {
    ensure!(op, !lacks_zero(op, op.result_at(0)?.ty()), "target extension type does not support zero-initializer");
    Some(())
}

/// Whether it is an array of 8-bit integers with room for exactly this text.
pub(super) fn holds_string(cx: &Context, ty: Type, text: &[u8]) -> bool {
    types::as_array(cx, ty)
        .is_some_and(|(element, length)| element.integer_width(cx) == Some(8) && length == text.len() as u64)
}

fn constant(op: Op<'_>) -> Checked {
    let (cx, value, ty) = (op.cx(), op.attr("value")?, op.result_at(0)?.ty());
    if let Some(text) = value.as_bytes(cx) {
        ensure!(
            op,
            holds_string(cx, ty, text),
            "expected array type of {} i8 elements for the string constant",
            text.len()
        );
        return Some(());
    }
    if let Some(found) = types::as_struct(cx, ty) {
        return struct_constant(op, value, found.members);
    }
    ensure!(op, !is_target_type(op, ty), "does not support target extension type.");
    match value.kind(cx) {
        AttrKind::Integer { .. } | AttrKind::BigInteger { .. } => {
            ensure!(op, ty.is_integer(cx), "expected integer type")
        }
        AttrKind::Float { ty: written, .. } => float_fits(op, *written, ty)?,
        AttrKind::DenseElements { ty: written, .. }
        | AttrKind::SparseElements { ty: written, .. }
        | AttrKind::DenseResource { ty: written, .. } => {
            elements_constant(op, value, *written, ty)?;
        }
        AttrKind::Array(items) => {
            ensure!(op, types::as_array(cx, ty).is_some(), "expected array or struct type for array attribute");
            array_constant(op, items, ty, 0, &mut FxHashSet::default())?;
        }
        AttrKind::Dialect(instance) if cx.registry.attr_def(instance.def)?.has_trait("ElementsAttr") => {}
        _ => return op.op_error("only supports integer, float, string or elements attributes").emit(),
    }
    Some(())
}

fn is_float(cx: &Context, ty: Type) -> bool {
    ty.is_float(cx) || types::is_compatible_float(cx, ty)
}

/// An integer may hold the bits of a float that LLVM has no type for.
fn float_fits(op: Op<'_>, written: Type, ty: Type) -> Checked {
    let (cx, width) = (op.cx(), written.bit_width(op.cx())?);
    ensure!(op, !is_float(cx, ty) || ty == written, "attribute and type have different float semantics");
    ensure!(op, ty.integer_width(cx).is_none_or(|found| found == width), "expected integer type of width {width}");
    Some(())
}

fn struct_constant(op: Op<'_>, value: Attr, members: TypeList<'_>) -> Checked {
    let cx = op.cx();
    let Some(items) = value.as_array(cx) else { return op.op_error("expected array attribute for struct type").emit() };
    ensure!(op, items.len() == members.len(), "expected array attribute of size {}", members.len());
    for (index, (item, member)) in items.iter().zip(members.iter()).enumerate() {
        let is_number = doubted(op, member).is_integer_or_index(cx) || is_float(cx, member);
        ensure!(op, is_number, "expected struct element types to be floating point type or integer type");
        ensure!(op, is_number_attr(cx, *item), "expected element of array attribute to be floating point or integer");
        ensure!(op, item.ty(cx)? == member, "struct element at index {index} is of wrong type");
    }
    Some(())
}

fn elements_constant(op: Op<'_>, value: Attr, written: Type, ty: Type) -> Checked {
    let cx = op.cx();
    let (mut element, mut count) = (ty, 1i64);
    while let Some((inner, length)) = types::as_array(cx, element) {
        (element, count) = (inner, count.wrapping_mul(length.cast_signed()));
    }
    if element.is_scalable(cx) {
        ensure!(op, is_splat_attr(cx, value)?, "scalable vector type requires a splat attribute");
        return Some(());
    }
    if element.is_vector(cx) {
        (element, count) = (element.element(cx)?, count.wrapping_mul(element.element_count(cx)?));
    }
    ensure!(op, element != ty, "expected vector or array type");
    let (found, written) = (written.element_count(cx)?, written.element(cx)?);
    ensure!(op, count == found, "type and attribute have a different number of elements: {count} vs. {found}");
    if written.is_float(cx) {
        return float_fits(op, written, element);
    }
    ensure!(
        op,
        !written.is_integer(cx) || element.is_integer(cx),
        "expected integer element type for integer elements attribute"
    );
    Some(())
}

/// Nested arrays of structs. Aliases can repeat one part many times, so `seen` has those that were checked.
fn array_constant(op: Op<'_>, items: &[Attr], ty: Type, dimension: u32, seen: &mut FxHashSet<(Attr, u32)>) -> Checked {
    let (cx, found) = (op.cx(), items.len());
    let (element, length) = types::as_array(cx, ty).filter(|_| dimension < syntax::MAX_DEPTH)?;
    ensure!(
        op,
        length == found as u64,
        "array attribute size does not match array type size in dimension {dimension}: {found} vs. {length}"
    );
    let members = types::as_struct(cx, element).map(|found| found.members.len());
    ensure!(
        op,
        members.is_some() || types::as_array(cx, element).is_some(),
        "for array with an array attribute must have a struct element type"
    );
    for (index, item) in items.iter().enumerate() {
        if item.is(cx, def_name!("llvm.zero"))
            || item.is(cx, def_name!("llvm.undef"))
            || !seen.insert((*item, dimension))
        {
            continue;
        }
        const FORMS: &str = "must be a zero, or undef, or array attribute";
        match (item.as_array(cx), members) {
            (Some(parts), None) => array_constant(op, parts, element, dimension + 1, seen)?,
            (Some(parts), Some(wanted)) => ensure!(
                op,
                parts.len() == wanted,
                "nested array attribute size for struct element at index {index} must match struct size: {} vs. {wanted}",
                parts.len()
            ),
            (None, None) => {
                return op
                    .op_error(format_args!(
                        "nested attribute for sub-array in dimension {dimension} at index {index} {FORMS}"
                    ))
                    .emit();
            }
            (None, Some(_)) => {
                return op
                    .op_error(format_args!("nested attribute for struct element at index {index} {FORMS}"))
                    .emit();
            }
        }
    }
    Some(())
}
