//! The checks of copies, loads and the descriptors of tensors.

use ir::{Checked, Op, Type, Value, ensure, ensure_plain};
use verify::Hook;

use super::described;
use crate::gpu::is_workgroup_memory;
use crate::shaped::has_unit_inner_stride;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("nvgpu.device_async_copy", copy),
    ("nvgpu.ldmatrix", load_matrix),
    ("nvgpu.tma.async.load", |op| transfer(op, op.operand("dst")?.ty())),
    ("nvgpu.tma.async.store", |op| transfer(op, op.operand("src")?.ty())),
    ("nvgpu.tma.create.descriptor", create_descriptor),
    ("nvgpu.warpgroup.generate.descriptor", warpgroup_descriptor),
];

const SHARED: &str = "must have a memory space attribute of IntegerAttr(3) or gpu::AddressSpaceAttr(Workgroup)";
const NOT_SHARED: &str = "has incorrect address space, it must be shared memory address space.";
const NO_SWIZZLE: i64 = 0;
const SWIZZLE_128B: i64 = 3;

fn copy(op: Op<'_>) -> Checked {
    let (cx, from, to) = (op.cx(), op.operand("src")?.ty(), op.operand("dst")?.ty());
    let sides = [("source", from, "srcIndices"), ("destination", to, "dstIndices")];
    for (side, ty, _) in sides {
        ensure_plain!(op, has_unit_inner_stride(cx, ty)?, "{side} memref most minor dim must have unit stride");
    }
    ensure_plain!(op, is_workgroup_memory(cx, to), "destination memref {SHARED}");
    ensure_plain!(op, from.element(cx) == to.element(cx), "source and destination must have the same element type");
    for (side, ty, indices) in sides {
        let (rank, count) = (ty.rank(cx)?, op.operand_group(indices).len());
        ensure!(op, rank == count, "expected {rank} {side} indices, got {count}");
    }
    let (count, width) = (op.int_attr("dstElements")?, to.element(cx)?.bit_width(cx).filter(|width| *width > 0)?);
    let bytes = count.checked_mul(width.into())? / 8;
    ensure_plain!(
        op,
        matches!(bytes, 4 | 8 | 16),
        "Requested copy elements is {count} with width {width}. But copy elements could be one of {}.",
        ir::listed(&[32, 64, 128].into_iter().map(|bits| bits / width).filter(|it| *it > 0).collect::<Vec<_>>())
    );
    ensure!(
        op,
        bytes == 16 || !op.has_attr("bypassL1"),
        "bypassL1 does not satify alignment for {} with destination element {count}. Unset bypassL1, or set destination \
         element to {}",
        to.quoted(cx),
        128 / width
    );
    Some(())
}

fn load_matrix(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    ensure_plain!(
        op,
        is_workgroup_memory(cx, op.operand("srcMemref")?.ty()),
        "expected nvgpu.ldmatrix srcMemref {SHARED}"
    );
    let width = i64::from(ty.element(cx)?.bit_width(cx)?);
    ensure_plain!(op, width <= 32, "nvgpu.ldmatrix works for 32b or lower");
    let fits = width == 16 || !op.attr("transpose")?.as_bool()?;
    ensure_plain!(op, fits, "nvgpu.ldmatrix transpose works only at 16b granularity");
    let &[tiles, elements] = ty.shape(cx)? else { return op.error("results must be 2 dimensional vector").emit() };
    let wanted = 32_i64.checked_div(width)?;
    ensure_plain!(op, elements == wanted, "expected vector register shape[1] = {wanted}");
    ensure_plain!(op, tiles == op.int_attr("numTiles")?, "expected vector register shape[0] and numTiles to match");
    Some(())
}

fn option(op: Op<'_>, map: Value<'_>, name: &str) -> Option<i64> {
    map.ty().param(op.cx(), name)?.as_int(op.cx())
}

fn row_bytes(op: Op<'_>, tensor: Type) -> Option<i64> {
    Some(tensor.shape(op.cx())?.last()? * i64::from(tensor.element(op.cx())?.bit_width(op.cx())?) / 8)
}

/// The memref of a tensor map, if the hardware can work with the map.
fn checked_tensor(op: Op<'_>, map: Value<'_>) -> Option<Type> {
    let (cx, tensor) = (op.cx(), described(map, op)?);
    ensure_plain!(op, option(op, map, "interleave")? == 0, "Interleave options are not supported yet.");
    ensure_plain!(op, is_workgroup_memory(cx, tensor), "the tensor map descriptor {NOT_SHARED}");
    ensure_plain!(op, tensor.has_static_shape(cx), "the tensor map descriptor must be static shaped");
    for size in tensor.shape(cx)? {
        let fits = (1..=256).contains(size);
        ensure_plain!(op, fits, "the tensor map descriptor must have dimensions between 1 and 256 but it is {size}");
    }
    let swizzle = option(op, map, "swizzle").filter(|swizzle| (NO_SWIZZLE..=SWIZZLE_128B).contains(swizzle))?;
    if tensor.rank(cx)? > 1 && swizzle != NO_SWIZZLE {
        let (bytes, wanted) = (row_bytes(op, tensor)?, 16 << swizzle);
        ensure_plain!(
            op,
            bytes == wanted,
            "the tensormap descriptor must have last dimension of {wanted} bytes but it is {bytes} bytes"
        );
    }
    Some(tensor)
}

fn checked_count(op: Op<'_>, coordinates: &str) -> Option<usize> {
    let count = op.operand_group(coordinates).len();
    ensure_plain!(op, count <= 5, "Maximum 5 coordinates are supported.");
    Some(count)
}

fn transfer(op: Op<'_>, buffer: Type) -> Checked {
    let (cx, tensor) = (op.cx(), checked_tensor(op, op.operand("tensorMapDescriptor")?)?);
    let fits = tensor.element(cx) == buffer.element(cx);
    ensure_plain!(op, fits, "the element type of tensor map descriptor and memref must be same");
    ensure_plain!(op, is_workgroup_memory(cx, buffer), "the destination memref {NOT_SHARED}");
    ensure_plain!(op, buffer.has_static_shape(cx), "the destination memref must be static shaped");
    ensure_plain!(
        op,
        buffer.rank(cx) == tensor.rank(cx),
        "the shape of tensor map descriptor and memref must have same rank"
    );
    let fits = buffer.shape(cx) == tensor.shape(cx);
    ensure_plain!(op, fits, "memref and tensor map shapes mismatch {} != {}", tensor.quoted(cx), buffer.quoted(cx));
    let fits = row_bytes(op, tensor)? % 16 == 0;
    ensure_plain!(op, fits, "the bytes in the last dimension of the tensor map must be a multiple of 16");
    let fits = checked_count(op, "coordinates")? == tensor.rank(cx)?;
    ensure_plain!(op, fits, "number of coordinates do not match with the rank of tensor descriptor map.");
    Some(())
}

fn create_descriptor(op: Op<'_>) -> Checked {
    checked_count(op, "boxDimensions")?;
    checked_tensor(op, op.result_at(0)?).map(drop)
}

fn warpgroup_descriptor(op: Op<'_>) -> Checked {
    let map = op.operand("tensorMap")?;
    checked_tensor(op, map)?;
    let fits = option(op, map, "swizzle")? == SWIZZLE_128B;
    ensure_plain!(op, fits, "supports only swizzle_128b is supported for the time being");
    Some(())
}
