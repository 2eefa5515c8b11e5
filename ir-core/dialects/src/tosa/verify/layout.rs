//! Ops that move elements without changing them.

use ir::{Checked, DYNAMIC, Op, ensure};
use verify::Hooks;

use super::{constant_shape, dims, keeps_elements, same_elements, signature};
use crate::shaped::{is_permutation, may_be_equal};
use crate::tosa::types::shape_rank;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op(ops![gather pad reshape scatter slice tile transpose], keeps_elements)
        .op("tosa.gather", gather)
        .op("tosa.pad", pad)
        .op("tosa.reshape", reshape)
        .op("tosa.scatter", scatter)
        .op("tosa.slice", slice)
        .op("tosa.tile", tile)
        .op("tosa.transpose", transpose);
}

fn pad(op: Op<'_>) -> Checked {
    let (cx, ([input, _, filler], output)) = (op.cx(), signature(op)?);
    same_elements(op, filler, output)?;
    let (input, output) = (input.shape(cx)?, output.shape(cx)?);
    let (rank, found) = (input.len(), output.len());
    ensure!(
        op,
        rank == found,
        "expect same input and output tensor rank, but got inputRank: {rank}, outputRank: {found}"
    );
    let padding = constant_shape(op, 1)?;
    let (wanted, found) = (2 * rank, padding.len());
    ensure!(op, wanted == found, "padding tensor must have {rank} * 2 = {wanted} elements, but got {found}");
    for (dim, ((&input, &output), &[before, after])) in input.iter().zip(output).zip(padding.as_chunks().0).enumerate()
    {
        ensure!(
            op,
            before >= -1 && after >= -1,
            "invalid padding values at dimension {dim}: values must be non-negative or -1 for dynamic padding, got \
             [{before}, {after}]"
        );
        let padded: i128 = [input, before, after].into_iter().map(i128::from).sum();
        ensure!(
            op,
            input == DYNAMIC || output == DYNAMIC || padded == output.into(),
            "mismatch in output shape at dimension {dim}: expected {input} + {before} + {after} = {padded}, \
             but got {output}"
        );
    }
    Some(())
}

fn reshape(op: Op<'_>) -> Checked {
    let (cx, ([input], output), sizes) = (op.cx(), signature(op)?, constant_shape(op, 1)?);
    ensure!(
        op,
        sizes.iter().filter(|size| **size == -1).count() <= 1,
        "expected at most one target dimension to be -1"
    );
    let shape = output.shape(cx)?;
    ensure!(op, sizes.len() == shape.len(), "new shape does not match result rank");
    for (&size, &written) in sizes.iter().zip(shape) {
        ensure!(op, size == -1 || may_be_equal(size, written), "new shape is inconsistent with result shape");
        ensure!(op, size >= -1 || size == DYNAMIC, "new shape has invalid tensor dimension size {size}");
    }
    let count = input.element_count(cx)?;
    let written = output.element_count(cx).unwrap_or(count);
    ensure!(op, count == written, "cannot reshape {count} elements into {written}");
    let least = sizes.iter().filter(|size| **size > 0).try_fold(1i64, |product, &size| product.checked_mul(size))?;
    let is_open = sizes.iter().any(|size| *size <= 0);
    ensure!(op, least == count || is_open && least < count, "cannot reshape {count} elements into {least}");
    Some(())
}

fn slice(op: Op<'_>) -> Checked {
    let (cx, ([input, start, size], output)) = (op.cx(), signature(op)?);
    let rank = input.rank(cx)?;
    let found = output.rank(cx).unwrap_or(rank);
    ensure!(op, rank == found, "expect input1 and output to have the same ranks, got {rank} and {found}");
    for (name, list) in [("start", start), ("size", size)] {
        ensure!(op, shape_rank(cx, list)? == rank as i64, "length of {name} is not equal to rank of input shape");
    }
    Some(())
}

fn tile(op: Op<'_>) -> Checked {
    let (cx, ([input, multiples], output)) = (op.cx(), signature(op)?);
    let count = usize::try_from(shape_rank(cx, multiples)?).ok()?;
    let (rank, result) = (input.rank(cx), output.rank(cx).unwrap_or(count));
    if let Some(rank) = rank {
        ensure!(op, rank == count, "expect 'multiples' to have rank {rank} but got {count}.");
        ensure!(op, rank == result, "expect same input and output tensor rank.");
    }
    ensure!(op, result == count, "expect 'multiples' array to have length {result} but got {count}.");
    let fits = constant_shape(op, 1)?.iter().all(|&multiple| multiple > 0 || multiple == -1);
    ensure!(op, fits, "expect element of 'multiples' to be positive integer or -1.");
    Some(())
}

fn transpose(op: Op<'_>) -> Checked {
    let (cx, ([input], output), order) = (op.cx(), signature(op)?, op.dense_array_attr("perms")?);
    let count = order.len();
    let [rank, result] = [input, output].map(|ty| ty.rank(cx).unwrap_or(count));
    ensure!(op, rank == count, "expected perms attribute to have size {rank} (input rank) but got size {count}");
    ensure!(op, input.rank(cx).is_none() || rank == result, "expected input tensor rank to equal result tensor rank");
    ensure!(op, result == count, "expected perms attribute to have size {result} (output rank) but got size {count}");
    ensure!(op, is_permutation(order), "expected valid permutation indices");
    if let Some((before, after)) = input.element_count(cx).zip(output.element_count(cx)) {
        let fits = before == after;
        ensure!(op, fits, "expected input1 and output to have same numbers of elements, got {before} and {after}");
    }
    let input = input.shape(cx)?;
    for (dim, (&from, &size)) in order.iter().zip(output.shape(cx)?).enumerate() {
        let wanted = *input.get(from as usize)?;
        ensure!(
            op,
            may_be_equal(size, wanted),
            "expected output tensor dim {dim} to match input dim {from} with value of {wanted}"
        );
    }
    Some(())
}

/// That the sizes of the tensor `name` are those known so far, which it adds to.
fn refine<const N: usize>(op: Op<'_>, name: &str, sizes: [i64; N], known: [&mut i64; N]) -> Checked {
    for (dim, (size, known)) in sizes.into_iter().zip(known).enumerate() {
        ensure!(op, may_be_equal(size, *known), "requires {name} dimension {dim} to have size {known}, got {size}");
        *known = size.max(*known);
    }
    Some(())
}

fn gather(op: Op<'_>) -> Checked {
    let (cx, ([values, indices], output)) = (op.cx(), signature(op)?);
    let ([mut batches, _, mut channels], mut width) = (dims(cx, values), DYNAMIC);
    refine(op, "indices", dims(cx, indices), [&mut batches, &mut width])?;
    refine(op, "output", dims(cx, output), [&mut batches, &mut width, &mut channels])
}

fn scatter(op: Op<'_>) -> Checked {
    let (cx, ([values, indices, input], output)) = (op.cx(), signature(op)?);
    same_elements(op, input, output)?;
    let ([mut batches, mut places, mut channels], mut width) = (dims(cx, values), DYNAMIC);
    refine(op, "indices", dims(cx, indices), [&mut batches, &mut width])?;
    refine(op, "input", dims(cx, input), [&mut batches, &mut width, &mut channels])?;
    refine(op, "values_out", dims(cx, output), [&mut batches, &mut places, &mut channels])?;
    ensure!(op, places == DYNAMIC || places >= width, "requires dimensions K >= W, got K={places} and W={width}");
    Some(())
}
