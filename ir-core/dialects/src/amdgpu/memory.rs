//! The checks of buffers, and of transfers between global and workgroup memory.

use ir::{Attr, AttrKind, Checked, Context, Inputs, Op, Strided, Type, def_name, ensure};
use smallvec::smallvec;
use verify::{Hook, Types};

use super::elements;
use crate::enum_attrs::enum_attr;
use crate::gpu::{address_space, is_workgroup_memory};
use crate::params::type_at;
use crate::shaped::has_unit_inner_stride;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("amdgpu.fat_raw_buffer_cast", buffer_cast),
    ("amdgpu.raw_buffer_load", buffer_access),
    ("amdgpu.raw_buffer_store", buffer_access),
    ("amdgpu.raw_buffer_atomic_cmpswap", buffer_access),
    ("amdgpu.raw_buffer_atomic_fadd", buffer_access),
    ("amdgpu.raw_buffer_atomic_fmax", buffer_access),
    ("amdgpu.raw_buffer_atomic_smax", buffer_access),
    ("amdgpu.raw_buffer_atomic_umin", buffer_access),
    ("amdgpu.gather_to_lds", gather),
    ("amdgpu.transpose_load", transpose_load),
    ("amdgpu.make_dma_base", transfer_base),
    ("amdgpu.make_gather_dma_base", transfer_base),
    ("amdgpu.make_dma_descriptor", descriptor),
    ("amdgpu.make_gather_dma_descriptor", gather_descriptor),
];

fn is_global(cx: &Context, memref: Type) -> bool {
    memref.memory_space(cx).is_none_or(|space| space.as_int(cx) == Some(1))
        || address_space(cx, memref) == Some("global")
}

fn buffer_space(cx: &Context) -> Option<Attr> {
    enum_attr(cx, def_name!("amdgpu.address_space"), "fat_raw_buffer")
}

fn is_transferable(width: u32) -> bool {
    matches!(width, 8 | 16 | 32 | 64)
}

/// The memref as a buffer. `None` if its offset is to be reset, and its layout has none.
fn as_buffer(cx: &Context, source: Type, resets_offset: bool) -> Option<Type> {
    let (shape, mut layout) = (source.shape(cx)?, source.layout(cx));
    if let Some(old) = layout.filter(|_| resets_offset) {
        let AttrKind::Strided { strides, .. } = old.kind(cx) else { return None };
        let reset = Strided { strides: strides[..].into(), offset: 0 };
        let is_identity =
            (source.has_static_shape(cx) || shape.len() <= 1) && reset.strides == Strided::contiguous(shape).strides;
        layout = (!is_identity).then(|| reset.to_attr(cx));
    }
    Some(cx.memref_type(Some(shape), source.element(cx)?, layout, buffer_space(cx)))
}

pub(super) fn infer_buffer(op: &Inputs<'_>) -> Option<Types> {
    Some(smallvec![as_buffer(op.cx, *op.operands.first()?, op.attr("resetOffset").is_some())?])
}

fn buffer_cast(op: Op<'_>) -> Checked {
    let (cx, source, found) = (op.cx(), op.operand("source")?.ty(), op.result_at(0)?.ty());
    let Some(wanted) = as_buffer(cx, source, op.has_attr("resetOffset")) else {
        source.shape(cx)?;
        return op.op_error(format_args!("source type {} can't have its offset reset", source.quoted(cx))).emit();
    };
    ensure!(op, found == wanted, "expected result type to be {} but got {}", wanted.quoted(cx), found.quoted(cx));
    Some(())
}

fn buffer_access(op: Op<'_>) -> Checked {
    let ty = op.operand("memref")?.ty();
    ensure!(op, is_global(op.cx(), ty), "Buffer ops must operate on a memref in global memory");
    let rank = ty.rank(op.cx())?;
    ensure!(op, op.operand_group("indices").len() == rank, "Expected {rank} indices to memref");
    Some(())
}

fn gather(op: Op<'_>) -> Checked {
    let (cx, from, to) = (op.cx(), op.operand("src")?.ty(), op.operand("dst")?.ty());
    let is_contiguous = has_unit_inner_stride(cx, to)? || (to.is_strided(cx)? && to.shape(cx)?.last() == Some(&1));
    ensure!(op, is_contiguous, "destination type inner most dim must be contiguous");
    ensure!(op, from.element(cx) == to.element(cx), "source and destination element types must match");
    let (count, element) = elements(cx, op.type_attr("transferType")?);
    let fits = matches!(count.checked_mul(element.bit_width(cx)?.into())?, 8 | 16 | 32 | 96 | 128);
    ensure!(op, fits, "Transfering type size must be 8, 16, 32, 96 or 128 bits");
    let is_buffer =
        from.memory_space(cx).is_some_and(|space| space.as_int(cx) == Some(7) || Some(space) == buffer_space(cx));
    ensure!(op, is_buffer || is_global(cx, from), "source memory address space must be global or fat raw buffer");
    ensure!(op, is_workgroup_memory(cx, to), "destination memory address space must be Workgroup");
    Some(())
}

fn transpose_load(op: Op<'_>) -> Checked {
    let cx = op.cx();
    ensure!(op, is_workgroup_memory(cx, op.operand("src")?.ty()), "source memory address space must be Workgroup");
    let (count, element) = elements(cx, op.result_at(0)?.ty());
    let wanted = match element.bit_width(cx)? {
        4 | 6 => 16,
        8 => 8,
        16 => 4,
        width => op.op_error(format_args!("Unsupported element type size for transpose load: {width} bits")).emit()?,
    };
    ensure!(op, count == wanted, "Transferring type size mismatch: expected num of elements: {wanted}");
    Some(())
}

pub(super) fn gather_base(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let (Some(element), Some(index)) = (type_at(cx, params, 0), type_at(cx, params, 1)) else { return Ok(()) };
    if let Some(width) = element.bit_width(cx).filter(|width| !is_transferable(*width)) {
        let (element, bytes) = (element.quoted(cx), width / 8);
        return Err(format!("element type must be 1, 2, 4, or 8 bytes wide but type {element} is {bytes} bytes wide."));
    }
    match index {
        Type::I16 | Type::I32 => Ok(()),
        _ => Err(format!("index type must be i16 or i32 but index type is {}.", index.quoted(cx))),
    }
}

fn transfer_base(op: Op<'_>) -> Checked {
    let (cx, local) = (op.cx(), op.operand("lds")?.ty());
    ensure!(op, is_workgroup_memory(cx, local), "lds memref must have workgroup address space attribute.");
    ensure!(op, is_global(cx, op.operand("global")?.ty()), "global memref must have global address space attribute.");
    let width = local.element(cx)?.bit_width(cx)?;
    ensure!(
        op,
        is_transferable(width),
        "element type must be 1, 2, 4, or 8 bytes long but type was {width} bits long."
    );
    Some(())
}

fn base_type(op: Op<'_>, parameter: &str) -> Option<Type> {
    op.operand("base")?.ty().param(op.cx(), parameter)?.as_type(op.cx())
}

fn descriptor(op: Op<'_>) -> Checked {
    let (strides, rank) =
        (op.dense_array_attr("global_static_strides")?, op.dense_array_attr("global_static_sizes")?.len());
    ensure!(op, !strides.is_empty(), "strides must not be empty.");
    ensure!(op, strides.last() == Some(&1), "strides for the innermost dimension must be 1.");
    ensure!(op, rank <= 5, "tensor and tile must be at most of rank 5.");
    ensure!(op, rank == strides.len(), "strides and sizes must have same rank.");
    ensure!(op, rank == op.dense_array_attr("shared_static_sizes")?.len(), "tensor must have same rank as tile.");
    let width = base_type(op, "elementType")?.bit_width(op.cx())?;
    ensure!(op, is_transferable(width), "element type width must be 1, 2, 4 or 8 bytes, but was {width} bits long");
    let is_local =
        op.operand("atomic_barrier_address").is_none_or(|barrier| is_workgroup_memory(op.cx(), barrier.ty()));
    ensure!(op, is_local, "atomic barrier address must be in LDS.");
    let fits = op.operand("early_timeout").is_none() || op.operand("workgroup_mask").is_some();
    ensure!(op, fits, "early timeout does not apply when workgroup_mask is not set.");
    Some(())
}

fn gather_descriptor(op: Op<'_>) -> Checked {
    let rank = op.dense_array_attr("global_static_sizes")?.len();
    ensure!(op, rank <= 2, "tensor and tile must be at most of rank two in gather mode.");
    let fits = op.operand("indices")?.ty().element(op.cx())? == base_type(op, "indexType")?;
    ensure!(op, fits, "indices' element type must match base's element type.");
    descriptor(op)
}
