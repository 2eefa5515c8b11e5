//! Values of type `!tosa.shape`, and the ops that compute them.

use ir::{Checked, Op, ensure};
use verify::Hooks;

use super::{constant_scalar, signature};
use crate::tosa::types::shape_rank;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op_trait("TosaResolvableShapeOperands", resolvable)
        .op_trait("TosaShapeOperatorWithSameRanks", same_ranks)
        .op("tosa.const_shape", constant)
        .op("tosa.concat_shape", concat)
        .op("tosa.dim", dim)
        .op("tosa.slice_shape", slice);
}

fn resolvable(op: Op<'_>) -> Checked {
    for shape in op.operands().filter(|operand| shape_rank(op.cx(), operand.ty()).is_some()) {
        let fits = shape.defining_op().is_some_and(|source| source.has_trait("TosaShapeOperator"));
        ensure!(op, fits, "shape operand is not compile time resolvable");
    }
    Some(())
}

fn same_ranks(op: Op<'_>) -> Checked {
    let ([first], output) = signature(op)?;
    ensure!(op, op.operands().types().all(|operand| operand == first), "operands don't have matching ranks");
    ensure!(op, output == first, "result shape has different rank than operands");
    Some(())
}

fn result_rank(op: Op<'_>) -> Option<i64> {
    shape_rank(op.cx(), op.result_at(0)?.ty())
}

fn constant(op: Op<'_>) -> Checked {
    let (shape, rank) = (op.attr("values")?.ty(op.cx())?.shape(op.cx())?, result_rank(op)?);
    let &[count] = shape else { return op.op_error("expect elements in attribute values with rank 1").emit() };
    ensure!(
        op,
        count == rank || count == 1 && rank == 0,
        "expect number of elements in attribute values ({count}) to be equal to the rank ({rank}) for the result \
         shape type"
    );
    Some(())
}

fn concat(op: Op<'_>) -> Checked {
    let total = op.operands().types().map(|input| shape_rank(op.cx(), input)).sum::<Option<i64>>()?;
    let rank = result_rank(op)?;
    ensure!(
        op,
        total == rank,
        "requires output shape rank to be equal to the sum of the input shape ranks ({total}), got {rank}"
    );
    Some(())
}

fn dim(op: Op<'_>) -> Checked {
    let (cx, ([input], output)) = (op.cx(), signature(op)?);
    ensure!(op, result_rank(op)? == 1, "expect output shape type to contain one element, got {}", output.quoted(cx));
    let (axis, rank) = (op.int_attr("axis")?, input.rank(cx)? as i64);
    ensure!(op, (0..rank).contains(&axis), "expect axis to be in the range [0, {rank}), got {axis}");
    Some(())
}

fn slice(op: Op<'_>) -> Checked {
    let start = constant_scalar(op, 1);
    ensure!(op, start.is_none_or(|start| start >= 0), "expected non-negative start index, got {}", start?);
    let (size, rank) = (constant_scalar(op, 2)?, result_rank(op)?);
    ensure!(op, size > 0, "expected positive size, got {size}");
    ensure!(op, size == rank, "expected output type size to be equal to size attribute, got {rank} vs {size}");
    let (end, bound) = (start?.checked_add(size)?, shape_rank(op.cx(), op.operand_at(0)?.ty())?);
    ensure!(
        op,
        end <= bound,
        "expected start + size to be less than or equal to input shape rank ({bound}), got {end}"
    );
    Some(())
}
