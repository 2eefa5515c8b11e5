//! The ops that make a tensor from sizes, elements or other tensors.

use ir::{Checked, DYNAMIC, Op, Type, ensure, ensure_plain, size_sum};
use verify::{Hooks, Shape, compatible_dims};

use crate::shaped::{check_dynamic_sizes, source_and_result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op(["tensor.empty", "tensor.splat"], |op| check_dynamic_sizes(op, op.result_at(0)?.ty(), "dynamicSizes"))
        .op("tensor.generate", |op| check_dynamic_sizes(op, op.result_at(0)?.ty(), "dynamicExtents"))
        .regions("tensor.generate", generate_body)
        .op("tensor.concat", concat)
        .op("tensor.pad", pad)
        .regions("tensor.pad", pad_body)
        .complete(["tensor.empty", "tensor.splat", "tensor.generate", "tensor.concat", "tensor.pad", "tensor.yield"]);
}

fn yields_element(op: Op<'_>) -> Option<bool> {
    Some(op.body()?.last()?.operand_at(0)?.ty() == op.result_at(0)?.ty().element(op.cx())?)
}

fn generate_body(op: Op<'_>) -> Checked {
    let (body, rank) = (op.body()?, op.result_at(0)?.ty().rank(op.cx())?);
    ensure_plain!(op, body.argument_types().all(|ty| ty == Type::INDEX), "all body arguments must be index");
    ensure_plain!(op, body.arguments().len() == rank, "must have one body argument per input dimension");
    ensure!(op, yields_element(op)?, "body must be terminated with a `yield` operation of the tensor element type");
    Some(())
}

fn concat(op: Op<'_>) -> Checked {
    let (cx, inputs, result) = (op.cx(), op.operands().types(), op.result_at(0)?.ty());
    let (shape, element) = (result.shape(cx)?, result.element(cx)?);
    ensure!(op, inputs.len() > 0, "requires at least one input");
    let have_rank = inputs.clone().all(|ty| ty.rank(cx) == Some(shape.len()));
    ensure!(op, have_rank, "rank of concatenated inputs must match result rank");
    ensure!(op, inputs.clone().all(|ty| ty.element(cx) == Some(element)), "inputs and result element type must match");
    let along = usize::try_from(op.int_attr("dim")?).ok()?;
    ensure!(op, along < shape.len(), "concatenation dim must be less than the tensor rank");
    let mut inferred = Shape::new();
    for dim in 0..shape.len() {
        let sizes = inputs.clone().filter_map(|ty| ty.shape(cx)?.get(dim).copied());
        let size = if dim == along { sizes.clone().fold(0, size_sum) } else { sizes.clone().max()? };
        let agree = dim == along || sizes.into_iter().all(|other| other == size || other == DYNAMIC);
        ensure!(op, agree, "static concatenation size mismatch along non-concatenated dimension {dim}");
        inferred.push(size);
    }
    ensure!(
        op,
        compatible_dims(&inferred, shape),
        "result type {}does not match inferred shape {} static sizes",
        result.quoted(cx),
        cx.tensor_type(&inferred, element).quoted(cx)
    );
    Some(())
}

fn pad(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let (shape, low, high) =
        (source.shape(cx)?, op.dense_array_attr("static_low")?, op.dense_array_attr("static_high")?);
    ensure_plain!(
        op,
        low.len() == shape.len() && high.len() == shape.len(),
        "failed to infer expectedType from sourceType {}, specified resultType is {}",
        source.quoted(cx),
        result.quoted(cx)
    );
    let padding = low.iter().zip(high).map(|(low, high)| size_sum(*low, *high));
    let inferred: Shape = padding.zip(shape).map(|(padding, size)| size_sum(padding, *size)).collect();
    let written = result.shape(cx)?;
    ensure_plain!(
        op,
        written.len() == shape.len() && inferred.iter().zip(written).all(|(size, own)| *size == DYNAMIC || size == own),
        "specified type {} does not match the inferred type {}",
        result.quoted(cx),
        cx.tensor_type(&inferred, source.element(cx)?).quoted(cx)
    );
    Some(())
}

fn pad_body(op: Op<'_>) -> Checked {
    let (body, rank) = (op.body()?, op.result_at(0)?.ty().rank(op.cx())?);
    ensure_plain!(op, body.arguments().len() == rank, "expected the block to have {rank} arguments");
    for (ty, number) in body.argument_types().zip(1..) {
        ensure!(op, ty == Type::INDEX, "expected block argument {number} to be an index");
    }
    ensure!(op, yields_element(op)?, "expected yield type to match shape element type");
    Some(())
}
