//! Ops that show the same elements in another shape.

use std::fmt::Display;

use ir::{Checked, Context, Op, Strided, Type, ensure};

use super::{Dim, Vector, row_bits};
use crate::Hooks;
use crate::shaped::source_and_result;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.verify.whole_ops(&[
        ("vector.bitcast", bitcast),
        ("vector.broadcast", broadcast),
        ("vector.shape_cast", shape_cast),
        ("vector.transpose", transpose),
        ("vector.type_cast", type_cast),
    ]);
}

fn show_dim((size, is_scalable): Dim) -> impl Display {
    if is_scalable { format!("[{size}]") } else { size.to_string() }
}

fn broadcast(op: Op<'_>) -> Checked {
    let (source, result) = (op.operand("source")?.ty(), Vector::result(op)?);
    let Some(source) = Vector::of(op.cx(), source) else {
        ensure!(op, source == result.element, "source type is not a vector");
        return Some(());
    };
    ensure!(op, source.rank() <= result.rank(), "source rank higher than destination rank");
    for (from, to) in source.dims().zip(result.dims().skip(result.rank() - source.rank())) {
        ensure!(op, from == to || from == (1, false), "dimension mismatch ({} vs. {})", show_dim(from), show_dim(to));
    }
    Some(())
}

fn shape_cast(op: Op<'_>) -> Checked {
    let (cx, source, result) = (op.cx(), Vector::operand(op, "source")?, Vector::result(op)?);
    ensure!(op, source.element == result.element, "has different source and result element types");
    let (from, to) = (source.ty.element_count(cx)?, result.ty.element_count(cx)?);
    ensure!(op, from == to, "has different number of elements at source ({from}) and result ({to})");
    let [from, to] = [source, result].map(|vector| vector.scalable.iter().filter(|flag| **flag).count());
    ensure!(op, from == to, "has different number of scalable dims at source ({from}) and result ({to})");
    Some(())
}

fn bitcast(op: Op<'_>) -> Checked {
    let (source, result) = (Vector::operand(op, "source")?, Vector::result(op)?);
    for (dim, (from, to)) in source.shape.iter().zip(result.shape).enumerate() {
        ensure!(op, from == to || dim + 1 == source.rank(), "dimension size mismatch at: {dim}");
    }
    let what = if source.rank() == 0 { "0-D vector element types" } else { "minor 1-D vectors" };
    let has_same_size = row_bits(op, source.ty)? == row_bits(op, result.ty)?;
    ensure!(op, has_same_size, "source/result bitwidth of the {what} must be equal");
    Some(())
}

fn transpose(op: Op<'_>) -> Checked {
    let (source, result) = (Vector::operand(op, "vector")?, Vector::result(op)?);
    let permutation = op.dense_array_attr("permutation")?;
    ensure!(op, source.rank() == result.rank(), "vector result rank mismatch: {}", result.rank());
    ensure!(op, permutation.len() == result.rank(), "transposition length mismatch: {}", permutation.len());
    let mut is_taken = vec![false; result.rank()];
    for (&index, &size) in permutation.iter().zip(result.shape) {
        let Some(dim) = usize::try_from(index).ok().filter(|dim| *dim < source.rank()) else {
            return op.op_error(format_args!("transposition index out of range: {index}")).emit();
        };
        ensure!(op, !std::mem::replace(&mut is_taken[dim], true), "duplicate position index: {index}");
        ensure!(op, source.shape[dim] == size, "dimension size mismatch at: {index}");
    }
    Some(())
}

/// The dimensions of a memref, and then those of its elements.
fn full_shape(cx: &Context, memref: Type) -> Option<Vec<i64>> {
    let inner = Vector::of(cx, memref.element(cx)?).map_or(&[][..], |vector| vector.shape);
    Some([memref.shape(cx)?, inner].concat())
}

fn type_cast(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let contiguous = Strided::contiguous(source.shape(cx)?);
    let is_contiguous = source.has_identity_layout(cx)? || source.strided(cx) == Some(contiguous);
    ensure!(op, is_contiguous, "expects operand to be a memref with identity layout");
    ensure!(op, result.has_identity_layout(cx)?, "expects result to be a memref with identity layout");
    ensure!(op, source.memory_space(cx) == result.memory_space(cx), "expects result in same memory space");
    let [from, to] = [source, result].map(|ty| ty.element_or_self(cx).element_or_self(cx));
    ensure!(op, from == to, "expects result and operand with same underlying scalar type: {}", result.quoted(cx));
    ensure!(
        op,
        full_shape(cx, source)? == full_shape(cx, result)?,
        "expects concatenated result and operand shapes to be equal: {}",
        result.quoted(cx)
    );
    Some(())
}
