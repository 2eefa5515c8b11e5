//! The checks of the ops that access memory at a vector of offsets.

use ir::{Checked, Op, Type, ensure, ensure_plain, listed};
use verify::Hook;

use super::types::Descriptor;
use super::{READS, WRITES, check_hints};

pub(super) const ALL: &[(&str, Hook)] = &[
    ("xegpu.create_tdesc", create),
    ("xegpu.update_offset", update),
    ("xegpu.prefetch", prefetch),
    ("xegpu.load", |op| access(op, op.operand("source")?.ty(), op.result_at(0)?.ty(), READS)),
    ("xegpu.store", |op| access(op, op.operand("dest")?.ty(), op.operand("value")?.ty(), WRITES)),
];

fn checked_chunk(op: Op<'_>, descriptor: &Descriptor) -> Option<i64> {
    descriptor.chunk.or_else(|| op.op_error("Expects a scattered TensorDesc.").emit())
}

/// The shape of an operand. A scalar counts as one element.
fn shape_of<'a>(op: Op<'a>, name: &str) -> Option<&'a [i64]> {
    Some(op.operand(name)?.ty().shape(op.cx()).unwrap_or(&[1]))
}

/// A shape without the dimension of its chunks, if it has one.
fn addresses(shape: &[i64], chunk: i64) -> &[i64] {
    shape.split_last().filter(|_| chunk > 1).map_or(shape, |(_, rest)| rest)
}

fn create(op: Op<'_>) -> Checked {
    let descriptor = Descriptor::of(op.cx(), op.result_at(0)?.ty())?;
    let chunk = checked_chunk(op, &descriptor)?;
    descriptor.check_space(op)?;
    let wanted = [shape_of(op, "offsets")?, (chunk != 1).then_some(chunk).as_slice()].concat();
    ensure!(op, wanted == descriptor.shape, "Incorrect TensorDesc shape. Expected is [{}]", listed(&wanted));
    Some(())
}

fn update(op: Op<'_>) -> Checked {
    let descriptor = Descriptor::of(op.cx(), op.operand("TensorDesc")?.ty())?;
    let fits = addresses(&descriptor.shape, checked_chunk(op, &descriptor)?) == shape_of(op, "offsets")?;
    ensure!(op, fits, "Offsets should match TensorDesc except the chunk size dim.");
    Some(())
}

/// That the addresses come from either a descriptor or the op's offsets.
fn check_addresses(op: Op<'_>, memory: Type, hints: [&str; 2]) -> Checked {
    let has_offsets = op.operand("offsets").is_some();
    match Descriptor::of(op.cx(), memory) {
        Some(descriptor) => {
            ensure!(op, !has_offsets, "offsets not allowed.");
            checked_chunk(op, &descriptor)?;
        }
        None => ensure!(op, has_offsets, "Expects offsets."),
    }
    check_hints(op, hints)
}

fn prefetch(op: Op<'_>) -> Checked {
    let source = op.operand("source")?.ty();
    check_addresses(op, source, READS)?;
    let is_integer = source.is_integer(op.cx());
    let rule = if is_integer { "is required" } else { "only allowed" };
    ensure!(op, op.has_attr("offset_align_byte") == is_integer, "offset_align_byte {rule} with integer source.");
    Some(())
}

fn access(op: Op<'_>, memory: Type, value: Type, hints: [&str; 2]) -> Checked {
    let cx = op.cx();
    check_addresses(op, memory, hints)?;
    let (descriptor, element) = (Descriptor::of(cx, memory), value.element_or_self(cx));
    let fits = memory.element(cx).is_none_or(|stored| stored == element);
    ensure_plain!(op, fits, "Value should have the same element type as MemRef.");
    let chunk = descriptor.as_ref().map_or(op.int_attr("chunk_size"), |descriptor| descriptor.chunk).unwrap_or(1);
    let is_vector = |name| op.operand(name).is_some_and(|operand| operand.ty().is_vector(cx));
    let is_for_one_lane = !is_vector("mask") && !is_vector("offsets");
    let Some(shape) = value.shape(cx) else {
        ensure!(op, chunk <= 1, "Expecting chunk size == 1 for scalar result");
        let wanted = if descriptor.is_some() { "a vector type result" } else { "scalar mask and offsets" };
        ensure!(op, is_for_one_lane, "Expecting {wanted}.");
        return Some(());
    };
    let mask = shape_of(op, "mask")?;
    if let Some(descriptor) = descriptor {
        ensure!(op, element == descriptor.element, "Value should have the same element type as TensorDesc.");
        ensure!(
            op,
            addresses(&descriptor.shape, chunk) == mask,
            "Mask should match TensorDesc except the chunk size dim."
        );
        if shape == [chunk] {
            return descriptor.check_has_no_layout(op);
        }
        ensure!(
            op,
            shape == descriptor.shape,
            "Value shape [{}] is neither a valid distribution for SIMT nor consistent with the tensor descriptor for SIMD {}",
            listed(shape),
            memory.quoted(cx)
        );
        return Some(());
    }
    ensure!(op, is_for_one_lane || is_vector("mask"), "Expecting a vector type mask.");
    let count = value.element_count(cx)?;
    let is_one_chunk = is_for_one_lane || (chunk > 1 && shape.len() == 1);
    ensure!(op, !is_one_chunk || count == chunk, "value elements must match chunk size {chunk}");
    let has_one_flag = mask.iter().all(|size| *size == 1);
    let fits = is_for_one_lane || if has_one_flag { chunk > 1 || count == 1 } else { addresses(shape, chunk) == mask };
    ensure!(op, fits, "Mask should match value except the chunk size dim.");
    Some(())
}
