//! The casts of `quant`.

use ir::{Checked, DYNAMIC, Op, Type, ensure_plain};
use verify::Hooks;

use super::types::{Granularity, Quantized};
use crate::shaped::source_and_result;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[("quant.dcast", cast), ("quant.qcast", cast), ("quant.scast", cast)]);
}

fn cast(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let (from, to) = (source.element_or_self(cx), result.element_or_self(cx));
    let (quantized, other) = Quantized::of(cx, from).zip(Some(to)).or_else(|| Quantized::of(cx, to).zip(Some(from)))?;
    if other.is_integer(cx) {
        let is_storage = quantized.storage.is_some_and(|storage| storage.ty == other);
        ensure_plain!(op, is_storage, "storage type in quantized type expected to match integer type");
    } else {
        let is_expressed = quantized.expressed == Some(other);
        ensure_plain!(op, is_expressed, "expressed type in quantized type expected to match float type");
    }
    match quantized.granularity {
        Granularity::Axis(axis) => per_axis(op, source, axis, quantized.scales.len()),
        Granularity::Blocks(blocks) => per_block(op, source, blocks, quantized.shape),
        Granularity::Unscaled | Granularity::Tensor => Some(()),
    }
}

fn per_axis(op: Op<'_>, container: Type, axis: i64, scales: usize) -> Checked {
    ensure_plain!(op, container.is_tensor(op.cx()), "scalar types may not use per-axis quantization");
    let Some(shape) = container.shape(op.cx()) else { return Some(()) };
    let Some(&size) = shape.get(usize::try_from(axis).ok()?) else {
        return op.error("quantized dimension must be less than tensor rank").emit();
    };
    let fits = size == DYNAMIC || size == scales as i64;
    ensure_plain!(op, fits, "quantized dimension size does not match number of scales");
    Some(())
}

fn per_block(op: Op<'_>, container: Type, blocks: &[i64], scales: &[i64]) -> Checked {
    ensure_plain!(op, container.is_tensor(op.cx()), "scalar types may not use sub-channel quantization");
    let Some(shape) = container.shape(op.cx()) else {
        return op.error("tensor containing the sub-channel quantized type must be ranked").emit();
    };
    let rank = shape.len();
    let mut counts = vec![1; rank];
    for &[axis, block] in blocks.as_chunks().0 {
        let axis = usize::try_from(axis).ok()?;
        ensure_plain!(op, axis < rank, "quantized dimension {axis} must be less than tensor rank {rank}");
        let size = shape[axis];
        ensure_plain!(
            op,
            size == DYNAMIC || size % block == 0,
            "tensor dimension size {size} at axis {axis} must be divisible by the corresponding block size {block}"
        );
        counts[axis] = if size == DYNAMIC { DYNAMIC } else { size / block };
    }
    ensure_plain!(
        op,
        !shape.contains(&0),
        "tensor dimension size of zero is not allowed with sub-channel quantization"
    );
    ensure_plain!(op, scales.len() == rank, "Rank of scales {} must match the rank of the tensor {rank}", scales.len());
    for (axis, (count, &size)) in counts.into_iter().zip(scales).enumerate() {
        // MLIR shows the expected size in both places.
        ensure_plain!(
            op,
            count == DYNAMIC || count == size,
            "dimension size {count} of scales tensor at axis {axis} should match (tensor dimension at axis / block \
             sizes at axis) = {count}"
        );
    }
    Some(())
}
