//! Ops on data that has one scale for each block of its last dimension.

use ir::{Checked, DYNAMIC, Op, Type, ensure};
use verify::{Hooks, compatible_dims, compatible_shape};

use super::{dims, signature};
use crate::shaped::may_be_equal;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op(ops![cast_from_block_scaled cast_to_block_scaled], cast)
        .op("tosa.cast_from_block_scaled", |op| scales(op, "input", op.operand_at(0)?.ty(), op.operand_at(1)?.ty()))
        .op("tosa.cast_to_block_scaled", |op| scales(op, "output", op.result_at(0)?.ty(), op.result_at(1)?.ty()))
        .op("tosa.matmul_t_block_scaled", matmul);
}

fn block_size(op: Op<'_>) -> Option<i64> {
    op.enum_attr("block_size").filter(|size| *size > 0)
}

fn cast(op: Op<'_>) -> Checked {
    let (cx, ([input], output), block) = (op.cx(), signature(op)?, block_size(op)?);
    ensure!(
        op,
        compatible_shape(cx, input, output),
        "require compatible shapes for input_data ({}) and output_data ({})",
        input.quoted(cx),
        output.quoted(cx)
    );
    let last = input.shape(cx).and_then(<[i64]>::last).copied().unwrap_or(DYNAMIC);
    let fits = last == DYNAMIC || last % block == 0;
    ensure!(op, fits, "expect last dimension of input_data ({last}) to be divisible by block_size ({block})");
    Some(())
}

fn scales(op: Op<'_>, side: &str, data: Type, scale: Type) -> Checked {
    let cx = op.cx();
    let ((&size, outer), (&count, scale_outer)) = (data.shape(cx)?.split_last()?, scale.shape(cx)?.split_last()?);
    ensure!(
        op,
        compatible_dims(outer, scale_outer),
        "require compatible shapes for {side}_data ({}) and {side}_scale ({}) except for the last dimension",
        data.quoted(cx),
        scale.quoted(cx)
    );
    let blocks = size / block_size(op)?;
    ensure!(
        op,
        size == DYNAMIC || may_be_equal(count, blocks),
        "expect last dimension of {side}_scale ({count}) to be equal to last dimension of {side}_data / block_size \
         ({blocks})"
    );
    Some(())
}

fn matmul(op: Op<'_>) -> Checked {
    let (cx, ([a, a_scale, b, b_scale], output), block) = (op.cx(), signature(op)?, block_size(op)?);
    let (first, second) = (a.element(cx)?, b.element(cx)?);
    ensure!(
        op,
        first == second,
        "expect A_data and B_data to have same element type, got {} and {}",
        first.quoted(cx),
        second.quoted(cx)
    );
    let joint = |what: &str, known: i64, size: i64| {
        ensure!(op, may_be_equal(known, size), "expected {what} to match size {known}, got {size}");
        Some(known.max(size))
    };
    let [a, a_scale, b, b_scale] = [a, a_scale, b, b_scale].map(|ty| dims::<3>(cx, ty));
    let (batch, height) = (joint("batch of a_scale", a[0], a_scale[0])?, joint("height of a_scale", a[1], a_scale[1])?);
    let channels = joint("channels of b_data", a[2], b[2])?;
    let (b_batch, width) = (joint("batch of b_scale", b[0], b_scale[0])?, joint("width of b_scale", b[1], b_scale[1])?);
    let blocks = joint("C/block_size of b_scale", a_scale[2], b_scale[2])?;
    ensure!(
        op,
        b_batch == 1 || may_be_equal(batch, b_batch),
        "expect B matrix batch size to be broadcast compatible with A, got D={b_batch} vs N={batch}"
    );
    if channels != DYNAMIC {
        ensure!(
            op,
            channels % block == 0,
            "expect C to be a multiple of block size, got C={channels}, block_size={block}"
        );
        ensure!(
            op,
            may_be_equal(blocks, channels / block),
            "expect scale operands dimension 2 to equal C/block_size ({channels}/{block}), got {blocks}"
        );
    }
    let (wanted, found) = ([if batch == DYNAMIC { b_batch } else { batch }, height, width], dims::<3>(cx, output));
    let show = |shape: [i64; 3]| ir::listed(&shape.map(syntax::show_size));
    ensure!(
        op,
        compatible_dims(&wanted, &found),
        "expected output shape {} to be compatible with expected output shape {}",
        show(found),
        show(wanted)
    );
    Some(())
}
