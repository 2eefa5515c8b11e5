//! `map`, `reduce`, `transpose` and `broadcast`, whose outputs have the shapes that their inputs and attributes imply.

use ir::{Checked, Op, Values, ensure, listed};
use verify::{Hooks, Shape};

use super::{inits, inputs, shape_of};
use crate::shaped::is_permutation;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("linalg.map", verify_map).op("linalg.reduce", verify_reduce);
    hooks.op("linalg.transpose", verify_transpose).op("linalg.broadcast", verify_broadcast);
}

fn verify_map(op: Op<'_>) -> Checked {
    let (cx, block, inputs) = (op.cx(), op.body()?, inputs(op)?);
    let (operands, arguments) = (op.operands().len(), block.arguments().len());
    ensure!(
        op,
        operands == arguments,
        "expects number of operands to match the arity of mapper, but got: {operands} and {arguments}"
    );
    for (input, argument) in inputs.types().zip(block.argument_types()) {
        let element = input.element(cx)?;
        let (shown, other) = (element.quoted(cx), argument.quoted(cx));
        ensure!(op, element == argument, "expected element type of input {shown} to match bbArg type {other}");
    }
    let output = shape_of(op, "init")?;
    for input in inputs.types() {
        let input = input.shape(cx)?;
        ensure!(
            op,
            input == output,
            "expected shape of input ({}) to match shape of output ({})",
            listed(input),
            listed(output)
        );
    }
    Some(())
}

/// The shape that all of `values` must have.
fn common_shape<'a>(op: Op<'a>, values: Values<'a>, noun: &str) -> Option<&'a [i64]> {
    let first = values.get(0)?.ty().shape(op.cx())?;
    for (index, ty) in values.types().enumerate() {
        ensure!(
            op,
            ty.shape(op.cx())? == first,
            "expects all {noun}s to have the same shapes. Shape at {noun}-index {index} is not equal to the shape at \
             {noun}-index 0."
        );
    }
    Some(first)
}

fn verify_reduce(op: Op<'_>) -> Checked {
    let (cx, dimensions, inputs, outputs) = (op.cx(), op.dense_array_attr("dimensions")?, inputs(op)?, inits(op)?);
    let (input, output) = (common_shape(op, inputs, "input")?, common_shape(op, outputs, "output")?);
    let rank = input.len() as i64;
    let are_in_range = dimensions.iter().all(|dim| (0..rank).contains(dim));
    ensure!(op, are_in_range, "dimensions for reduction should be in the range [0, {}].", rank - 1);
    let kept: Shape = (0..).zip(input).filter(|(dim, _)| !dimensions.contains(dim)).map(|(_, size)| *size).collect();
    let (kept_rank, output_rank) = (kept.len(), output.len());
    ensure!(
        op,
        kept_rank == output_rank,
        "number of dimensions after reduction {kept_rank} doesn't match the init rank {output_rank}"
    );
    ensure!(
        op,
        *kept == *output,
        "init dimensions [{}] doesn't match input dimensions after reduction [{}]",
        listed(output),
        listed(&kept)
    );
    let block = op.body()?;
    ensure!(op, block.arguments().len() == op.operands().len(), "mismatching number of operands and block arguments");
    for (noun, values, skipped) in [("input", inputs, 0), ("output", outputs, op.operands().len() - outputs.len())] {
        for (ty, argument) in values.types().zip(block.argument_types().skip(skipped)) {
            let element = ty.element(cx)?;
            ensure!(
                op,
                element == argument,
                "{noun} element type {} does not match corresponding block argument type {}",
                element.quoted(cx),
                argument.quoted(cx)
            );
        }
    }
    Some(())
}

fn verify_transpose(op: Op<'_>) -> Checked {
    let order = op.dense_array_attr("permutation")?;
    ensure!(op, is_permutation(order), "permutation is not valid");
    let (input, output) = (shape_of(op, "input")?, shape_of(op, "init")?);
    let rank = input.len();
    ensure!(op, rank == output.len(), "input rank {rank} does not match init rank {}", output.len());
    ensure!(op, rank == order.len(), "size of permutation {} does not match the argument rank {rank}", order.len());
    for (dim, (size, &from)) in output.iter().zip(order).enumerate() {
        let source = input[from as usize];
        ensure!(
            op,
            *size == source,
            "dim(result, {dim}) = {size} doesn't match dim(input, permutation[{dim}]) = {source}"
        );
    }
    Some(())
}

fn verify_broadcast(op: Op<'_>) -> Checked {
    let (added, input, output) = (op.dense_array_attr("dimensions")?, shape_of(op, "input")?, shape_of(op, "init")?);
    let rank = output.len() as i64;
    ensure!(
        op,
        input.len() + added.len() == output.len(),
        "input rank plus added dimensions does not match init rank. input rank: {}, dimensions size: {}, init rank: {rank}",
        input.len(),
        added.len()
    );
    for (index, dim) in added.iter().enumerate() {
        ensure!(
            op,
            (0..rank).contains(dim),
            "dimension {index} is out of range. expected range: [0, {}], got: {dim}",
            rank - 1
        );
    }
    let kept = (0..).zip(output).filter(|(dim, _)| !added.contains(dim));
    for (from, (source, (to, size))) in input.iter().zip(kept).enumerate() {
        ensure!(op, source == size, "input dim {from} should match init dim {to}. input: {source}, init: {size}");
    }
    Some(())
}
