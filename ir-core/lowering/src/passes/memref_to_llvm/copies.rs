//! Copies and casts.

use ir::{Type, ValueId, op_name};

use super::unranked::{Pointee, spill};
use super::*;
use crate::llvm::{Field, GepIndex};

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    patterns.add("memref.cast", cast);
    patterns.add("memref.copy", |b, m| {
        let sides = [MemRef::operand(b, m, 0)?, MemRef::operand(b, m, 1)?];
        if sides.iter().all(|side| is_contiguous(b, side.ty)) {
            copy_bytes(b, sides)?
        } else {
            copy_elements(b, sides)?
        }
        b.erase(m.op)
    });
    patterns.add("memref.memory_space_cast", space_cast);
}

/// MLIR counts this room in 64 bits, whatever the width of `index`.
fn spill_descriptor(b: &mut Builder<'_, '_>, memref: MemRef) -> ValueId {
    let one = b.constant(b.cx.integer_attr(1, Type::INDEX), Type::I64);
    spill(b, memref.descriptor, one)
}

fn cast(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (source, result) = (MemRef::operand(b, m, 0)?, b.result_type(m.op)?);
    let converted = b.convert(result)?;
    let cast = match (source.ty.rank(b.cx), result.rank(b.cx)) {
        (Some(_), Some(_)) if b.ty(source.descriptor) == converted => source.descriptor,
        (Some(rank), None) => {
            let (address, rank) = (spill_descriptor(b, source), b.index(rank as i64));
            b.pack(converted, &[rank, address])
        }
        (None, Some(_)) => {
            let address = b.extract(source.descriptor, &[1]);
            b.load(converted, address)
        }
        _ => return Err(Cause::Declined("its pattern needs a rank on one side, and descriptors that match")),
    };
    b.replace(m.op, &[cast])
}

/// Whether the elements follow one another in row-major order. The strides of leading sizes of 1 do not matter.
fn is_contiguous(b: &Builder<'_, '_>, memref: Type) -> bool {
    let Some((shape, layout)) = memref.shape(b.cx).zip(memref.strided(b.cx)) else { return false };
    let dense = Strided::contiguous(shape).strides;
    let mut significant = shape.iter().zip(layout.strides.iter().zip(&dense)).skip_while(|(size, _)| **size == 1);
    memref.has_identity_layout(b.cx) == Some(true)
        || shape.iter().all(|&size| size > 0) && significant.all(|(_, (stride, dense))| stride == dense)
}

fn copy_bytes(b: &mut Builder<'_, '_>, sides: [MemRef; 2]) -> Rewritten {
    let (element, mut count) = (element_of(b, sides[0].ty)?, b.index(1));
    for dimension in 0..shape_of(b, sides[0].ty)?.len() {
        let size = b.field(sides[0].descriptor, Field::Size(dimension));
        count = b.mul(count, size);
    }
    let each = b.bytes_of(element, GepIndex::Constant(1));
    let bytes = b.mul(count, each);
    let [from, to] = sides.map(|side| {
        let [aligned, offset] = [Field::Aligned, Field::Offset].map(|field| b.field(side.descriptor, field));
        b.gep(element, aligned, &[GepIndex::Value(offset)], 0)
    });
    b.memcpy(to, from, bytes);
    Ok(())
}

fn without_rank(b: &mut Builder<'_, '_>, memref: MemRef) -> Rewritten<ValueId> {
    let (cx, Some(rank)) = (b.cx, memref.ty.rank(b.cx)) else { return Ok(memref.descriptor) };
    let (rank, address) = (b.integer(rank as i64, b.types.index), spill_descriptor(b, memref));
    Ok(b.pack(b.convert(cx.memref_type(None, memref.ty.element_or_self(cx), None, None))?, &[rank, address]))
}

/// Calls the runtime, which takes the addresses of two unranked descriptors.
fn copy_elements(b: &mut Builder<'_, '_>, [source, target]: [MemRef; 2]) -> Rewritten {
    let (saved, unranked, one) = (b.save_stack(), [without_rank(b, source)?, without_rank(b, target)?], b.index(1));
    let [from, to] = unranked.map(|descriptor| spill(b, descriptor, one));
    let (each, pointer) = (b.bytes_of(element_of(b, source.ty)?, GepIndex::Constant(1)), b.pointer_type());
    let copy = b.runtime_function("memrefCopy", &[b.types.index, pointer, pointer], types::void(b.cx))?;
    b.call(copy, &[each, from, to])?;
    b.restore_stack(saved);
    Ok(())
}

fn space_cast(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (source, ty) = (MemRef::operand(b, m, 0)?, b.result_type(m.op)?);
    let (converted, pointer) = (b.convert(ty)?, pointer_of(b, ty)?);
    let moved = |b: &mut Builder<'_, '_>, address| b.build(op_name!("llvm.addrspacecast"), &[address], pointer, &[]);
    if ty.rank(b.cx).is_some() {
        let mut fields = b.spread(ty, source.descriptor);
        fields[..2].iter_mut().for_each(|address| *address = moved(b, *address));
        let descriptor = b.repack(ty, &fields).ok_or(Cause::UnconvertibleType(converted))?;
        return b.replace(m.op, &[descriptor]);
    }
    let (rank, old) = (b.extract(source.descriptor, &[0]), Pointee::of(b, source)?);
    let (descriptor, new, bytes) = Pointee::allocate(b, ty, rank)?;
    let fields = [Field::Allocated, Field::Aligned];
    let addresses = fields.map(|field| old.get(b, field)).map(|address| moved(b, address));
    fields.into_iter().zip(addresses).for_each(|(field, address)| new.set(b, field, address));
    let [from, to] = [old, new].map(|pointee| pointee.address_of(b, Field::Offset));
    let skipped = b.index((2 * b.types.pointer_width(space_of(b, ty)?).div_ceil(8)).into());
    let rest = b.sub(bytes, skipped);
    b.memcpy(to, from, rest);
    b.replace(m.op, &[descriptor])
}
