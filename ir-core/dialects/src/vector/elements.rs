//! Ops that take elements or rows by their positions.

use std::iter::{once, repeat_n};

use ir::{Checked, Context, DYNAMIC, Inputs, Op, Type, ensure, ensure_plain};
use smallvec::smallvec;
use verify::Types;

use super::{Vector, vector_or_scalar, vector_type};
use crate::Hooks;
use crate::shaped::dynamic_count;

/// The position that selects a poison value.
const POISON: i64 = -1;

/// The results of a longer vector are not worked out, as its size is just a number in the text.
const MAX_ELEMENTS: i64 = 1 << 16;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.infer_results("vector.extract", extracted_type);
    hooks.infer_results("vector.shuffle", shuffled_type);
    hooks.infer_results("vector.to_elements", |inputs| {
        let source = inputs.operand("source")?;
        let count = source.element_count(inputs.cx).filter(|count| *count <= MAX_ELEMENTS)?;
        Some(repeat_n(source.element(inputs.cx)?, count.try_into().ok()?).collect())
    });
    hooks
        .verify
        .whole_ops(&[("vector.extract", extract), ("vector.insert", insert), ("vector.shuffle", shuffle)])
        .compatible_result("vector.extract", |cx, a, b| holds_just(cx, a, b) || holds_just(cx, b, a))
        .complete("vector.to_elements");
}

fn holds_just(cx: &Context, vector: Type, element: Type) -> bool {
    Vector::of(cx, vector).is_some_and(|vector| vector.shape == [1] && vector.element == element)
}

fn extracted_type(inputs: &Inputs<'_>) -> Option<Types> {
    let (cx, source) = (inputs.cx, Vector::of(inputs.cx, inputs.operand("source")?)?);
    let depth = inputs.attr("static_position")?.as_dense_array(cx)?.len();
    Some(smallvec![vector_or_scalar(cx, source.dims().skip(depth), source.element)])
}

fn shuffled_type(inputs: &Inputs<'_>) -> Option<Types> {
    let (cx, first) = (inputs.cx, Vector::of(inputs.cx, inputs.operand("v1")?)?);
    let length = inputs.attr("mask")?.as_dense_array(cx)?.len().max(1) as i64;
    let sizes = once(length).chain(first.shape.iter().copied().skip(1));
    Some(smallvec![vector_type(cx, sizes.map(|size| (size, false)), first.element)])
}

/// That each static position is in its dimension, which MLIR calls `bound`.
fn check_positions(op: Op<'_>, positions: &[i64], vector: Vector<'_>, bound: &str) -> Checked {
    for (number, (&position, &size)) in (1..).zip(positions.iter().zip(vector.shape)) {
        ensure!(
            op,
            position == DYNAMIC || (POISON..size).contains(&position),
            "expected position attribute #{number} to be a non-negative integer smaller than the corresponding {bound}"
        );
    }
    Some(())
}

fn extract(op: Op<'_>) -> Checked {
    let (source, positions) = (Vector::operand(op, "source")?, op.dense_array_attr("static_position")?);
    let is_zero_dimensional = Vector::result(op).is_some_and(|result| result.rank() == 0);
    ensure_plain!(op, !is_zero_dimensional, "expected a scalar instead of a 0-d vector as the result type");
    ensure!(
        op,
        dynamic_count(positions) == op.operand_group("dynamic_position").len(),
        "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position) -- \
         this can only happen due to an incorrect fold/rewrite"
    );
    ensure!(op, positions.len() <= source.rank(), "expected position attribute of rank no greater than vector rank");
    check_positions(op, positions, source, "vector dimension or poison (-1)")
}

fn insert(op: Op<'_>) -> Checked {
    let (dest, positions) = (Vector::operand(op, "dest")?, op.dense_array_attr("static_position")?);
    let rank = Vector::operand(op, "valueToStore").map(Vector::rank);
    ensure_plain!(op, rank != Some(0), "expected a scalar instead of a 0-d vector as the source operand");
    ensure!(op, positions.len() <= dest.rank(), "expected position attribute of rank no greater than dest vector rank");
    let sum = if rank.is_some() { "+ source rank to match" } else { "to match the" };
    let fills_rank = positions.len() + rank.unwrap_or(0) == dest.rank();
    ensure!(op, fills_rank, "expected position attribute rank {sum} dest vector rank");
    check_positions(op, positions, dest, "dest vector dimension")
}

fn shuffle(op: Op<'_>) -> Checked {
    let (first, second, result) = (Vector::operand(op, "v1")?, Vector::operand(op, "v2")?, Vector::result(op)?);
    let ranks = [first, second, result].map(Vector::rank);
    ensure!(op, ranks == [0, 0, 1] || ranks == [result.rank(); 3], "rank mismatch");
    let [first_row, second_row, row] = [first, second, result].map(|vector| vector.shape.get(1..).unwrap_or_default());
    ensure!(op, first_row == row && second_row == row, "dimension mismatch");
    let mask = op.dense_array_attr("mask")?;
    ensure!(op, !mask.is_empty(), "invalid mask length");
    ensure!(op, mask.len() as i64 == *result.shape.first()?, "mask length mismatch");
    let rows = |vector: Vector<'_>| vector.shape.first().copied().unwrap_or(1);
    let choices = POISON..rows(first).saturating_add(rows(second));
    for (number, index) in (1..).zip(mask) {
        ensure!(op, choices.contains(index), "mask index #{number} out of range");
    }
    Some(())
}
