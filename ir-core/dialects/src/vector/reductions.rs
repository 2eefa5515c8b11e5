//! Ops that combine elements along dimensions.

use ir::{Checked, Op, Type, ensure};

use super::{Vector, vector_or_scalar};
use crate::{Hooks, enum_attrs};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.verify.whole_ops(&[
        ("vector.multi_reduction", multi_reduction),
        ("vector.reduction", reduction),
        ("vector.scan", scan),
    ]);
}

fn kind(op: Op<'_>) -> &str {
    enum_attrs::keyword(op, "kind").unwrap_or("add")
}

/// Whether the op's `kind` works on this scalar.
pub(super) fn can_combine(op: Op<'_>, element: Type) -> bool {
    let (is_integer, is_float) = (element.is_integer_or_index(op.cx()), element.is_float(op.cx()));
    match kind(op) {
        "add" | "mul" => is_integer || is_float,
        "minnumf" | "maxnumf" | "minimumf" | "maximumf" => is_float,
        _ => is_integer,
    }
}

fn reduction(op: Op<'_>) -> Checked {
    let (rank, result) = (Vector::operand(op, "vector")?.rank(), op.result_at(0)?.ty());
    ensure!(op, rank <= 1, "unsupported reduction rank: {rank}");
    let shown = result.quoted(op.cx());
    ensure!(op, can_combine(op, result), "unsupported reduction type '{shown}' for kind '{}'", kind(op));
    Some(())
}

fn multi_reduction(op: Op<'_>) -> Checked {
    let (cx, source, result) = (op.cx(), Vector::operand(op, "source")?, op.result_at(0)?.ty());
    let reduced = op.dense_array_attr("reduction_dims")?;
    let kept = (0..).zip(source.dims()).filter(|(index, _)| !reduced.contains(index)).map(|(_, dim)| dim);
    ensure!(
        op,
        result == vector_or_scalar(cx, kept, source.element),
        "destination type {} is incompatible with source type {}",
        result.quoted(cx),
        source.ty.quoted(cx)
    );
    Some(())
}

fn scan(op: Op<'_>) -> Checked {
    let (source, initial) = (Vector::operand(op, "source")?, Vector::operand(op, "initial_value")?);
    let (dim, rank, initial_rank) = (op.int_attr("reduction_dim")?, source.rank() as i64, initial.rank() as i64);
    ensure!(op, dim < rank, "reduction dimension {dim} has to be less than {rank}");
    ensure!(op, initial_rank == rank - 1, "initial value rank {initial_rank} has to be equal to {}", rank - 1);
    let kept = (0..).zip(source.shape).filter(|(index, _)| *index != dim).map(|(_, size)| size);
    ensure!(op, kept.eq(initial.shape), "incompatible input/initial value shapes");
    let shown = source.element.quoted(op.cx());
    ensure!(op, can_combine(op, source.element), "unsupported reduction type {shown} for kind '{}'", kind(op));
    Some(())
}
