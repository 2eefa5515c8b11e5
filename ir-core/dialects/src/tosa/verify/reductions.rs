//! Ops that work along an axis.

use ir::{Checked, DYNAMIC, Op, Type, ensure, ensure_plain, listed};
use smallvec::{SmallVec, smallvec};
use verify::{Hooks, Types, compatible_dims};

use super::{keeps_elements, same_elements, signature};
use crate::shaped::may_be_equal;

type Shape = SmallVec<[i64; 8]>;

pub(super) fn register(hooks: &mut Hooks) {
    let reductions = ops![reduce_all reduce_any reduce_max reduce_min reduce_product reduce_sum];
    hooks
        .op("tosa.argmax", argmax)
        .op(reductions, reduce)
        .infer_results(reductions, reduced_type)
        .op("tosa.reverse", keeps_elements)
        .op("tosa.reverse", |op| {
            ensure!(op, op.int_attr("axis")? >= 0, "expected non-negative reverse axis");
            axis_within_ranks(op, "reverse")
        })
        .op("tosa.concat", concat)
        .infer_results("tosa.concat", concatenated_type)
        .infer_results("tosa.reshape", |op| inferred(op, None));
}

fn axis(op: Op<'_>) -> Option<usize> {
    op.int_attr("axis")?.try_into().ok()
}

/// A tensor of the first operand's elements. The written type stands for it if they are compatible, so that no type is
/// built for a valid op.
fn inferred(op: Op<'_>, shape: Option<&[i64]>) -> Option<Types> {
    let (cx, ([input], output)) = (op.cx(), signature(op)?);
    let element = input.element(cx)?;
    let fits = shape.zip(output.shape(cx)).is_none_or(|(shape, written)| compatible_dims(shape, written));
    Some(smallvec![match fits && output.element(cx)? == element {
        true => output,
        false => cx.ty(ir::TypeKind::Tensor { shape: shape.map(Into::into), element, encoding: None }),
    }])
}

fn argmax(op: Op<'_>) -> Checked {
    let (cx, ([input], output)) = (op.cx(), signature(op)?);
    ensure!(op, output.element(cx)?.is_integer_or_index(cx), "result tensor is not of integer type");
    let mut shape = Shape::from_slice(input.shape(cx)?);
    let axis = axis(op).filter(|axis| *axis < shape.len());
    ensure!(op, axis.is_some(), "specified axis is outside the rank of the tensor");
    shape.remove(axis?);
    let output = output.shape(cx)?;
    ensure!(
        op,
        compatible_dims(&shape, output),
        "expected output shape '{}', got '{}'",
        listed(&shape),
        listed(output)
    );
    Some(())
}

/// Axis 0 is allowed on a scalar.
fn axis_within_ranks(op: Op<'_>, verb: &str) -> Checked {
    let (([input], output), axis) = (signature(op)?, axis(op)?);
    let [input, output] = [input, output].map(|ty: Type| ty.rank(op.cx()));
    let holds_axis = |name: &str, rank: usize| {
        ensure!(op, axis < rank.max(1), "expect {name} tensor rank ({rank}) to be larger than {verb} axis ({axis})");
        Some(())
    };
    input.into_iter().try_for_each(|rank| holds_axis("input", rank))?;
    let are_equal = input.zip(output).is_none_or(|(input, output)| input == output);
    ensure!(op, are_equal, "expect output tensor rank to be equal to input tensor rank");
    output.into_iter().try_for_each(|rank| holds_axis("output", rank))
}

fn reduce(op: Op<'_>) -> Checked {
    ensure!(op, op.int_attr("axis")? >= 0, "reduce axis must not be negative");
    axis_within_ranks(op, "reduce")?;
    let size = *op.result_at(0)?.ty().shape(op.cx())?.get(axis(op)?)?;
    ensure!(op, may_be_equal(size, 1), "expect reduced dimension size to be 1, got {size}");
    Some(())
}

fn reduced_type(op: Op<'_>) -> Option<Types> {
    let (input, axis) = (op.operand_at(0)?.ty().shape(op.cx()), axis(op)?);
    let Some(mut shape) = input.filter(|shape| axis < shape.len()).map(Shape::from_slice) else {
        return inferred(op, None);
    };
    shape[axis] = 1;
    inferred(op, Some(&shape))
}

/// The sizes of all inputs along the axis, added up.
fn total_along(op: Op<'_>, axis: usize) -> Option<i64> {
    op.operands().types().try_fold(0i64, |total, input| {
        total.checked_add(*input.shape(op.cx())?.get(axis).filter(|size| **size != DYNAMIC)?)
    })
}

fn concat(op: Op<'_>) -> Checked {
    let (cx, inputs, output) = (op.cx(), op.operands().types(), op.result_at(0)?.ty());
    ensure!(op, inputs.len() > 0, "expect at least one input");
    inputs.clone().try_for_each(|input| same_elements(op, input, output))?;
    let shapes = inputs.map(|input| input.shape(cx));
    let first = shapes.clone().flatten().next()?;
    ensure!(
        op,
        axis(op).is_some_and(|axis| axis < first.len()),
        "expect axis to be within range 0 < axis < rank(input1[firstRankedTensorIdx]), got {}",
        op.int_attr("axis")?
    );
    shapes.clone().all(|shape| shape.is_some()).then_some(())?;
    let (axis, rank) = (axis(op)?, first.len());
    for (number, shape) in shapes.flatten().enumerate().skip(1) {
        ensure!(
            op,
            shape.len() == rank,
            "expect all operands to have the same rank, but got {rank} vs {} on operands 0 and {number}",
            shape.len()
        );
        for (dim, (&size, &wanted)) in shape.iter().zip(first).enumerate() {
            ensure!(
                op,
                dim == axis || may_be_equal(size, wanted),
                "expect all operand shapes to have the same sizes on non-axis dimensions, but got {size} vs {wanted} \
                 at index {dim} on operands 0 and {number}"
            );
        }
    }
    let output = output.shape(cx)?;
    ensure!(op, output.len() == rank, "expect output rank to match inputs rank, got {} vs {rank}", output.len());
    let (total, size) = (total_along(op, axis)?, output[axis]);
    let fits = may_be_equal(total, size);
    ensure!(
        op,
        fits,
        "requires sum of axis dimensions of input1 equal to output axis dimension, got {total} and {size}"
    );
    Some(())
}

fn concatenated_type(op: Op<'_>) -> Option<Types> {
    let (axis, mut shapes) = (axis(op)?, op.operands().types().filter_map(|input| input.shape(op.cx())));
    let Some(mut joint) = shapes.next().map(Shape::from_slice) else { return inferred(op, None) };
    for shape in shapes {
        for (dim, (known, &size)) in joint.iter_mut().zip(shape).enumerate().filter(|(dim, _)| *dim != axis) {
            let fits = may_be_equal(*known, size);
            ensure_plain!(op, fits, "Cannot concat tensors with different sizes on the non-axis dimension {dim}");
            *known = size.max(*known);
        }
    }
    *joint.get_mut(axis)? = total_along(op, axis).unwrap_or(DYNAMIC);
    inferred(op, Some(&joint))
}
