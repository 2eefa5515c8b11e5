//! New descriptors of the same memory.

use ir::{DYNAMIC, NewOp, OpName, ValueId, op_name};

use super::unranked::{HEAD, Pointee};
use super::*;
use crate::driver::Slot;
use crate::llvm::{Field, GepIndex, Predicate};

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    patterns.add(["memref.collapse_shape", "memref.expand_shape", "memref.subview"], |_, _| {
        Err(Cause::Declined("it must first be expanded into arithmetic on strides"))
    });
    patterns.add("memref.reinterpret_cast", reinterpret);
    patterns.add("memref.reshape", |b, m| match MemRef::operand(b, m, 1)?.ty.has_static_shape(b.cx) {
        true => reshape(b, m),
        false => reshape_to_unranked(b, m),
    });
    patterns.add("memref.transpose", transpose);
    patterns.add("memref.view", view);
}

/// A descriptor for the op's result, which so far has only the pointers of its first operand.
fn with_same_pointers(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten<ValueId> {
    let empty = b.poison(b.converted_result(m.op)?);
    let pointers = MemRef::operand(b, m, 0)?.head(b, [Field::Allocated, Field::Aligned])?;
    Ok(b.fill(empty, &pointers))
}

fn reinterpret(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let list = |entries, group| -> Rewritten<_> {
        let entries = b.required_attr(m.op, entries)?.as_dense_array(b.cx).ok_or(Cause::MALFORMED)?;
        Ok((entries.iter(), b.group(m, group)?.iter()))
    };
    let mut lists =
        [list("static_offsets", "offsets")?, list("static_sizes", "sizes")?, list("static_strides", "strides")?];
    let extents =
        (0..lists[1].0.len()).flat_map(|dimension| [(1, Field::Size(dimension)), (2, Field::Stride(dimension))]);
    let mut descriptor = with_same_pointers(b, m)?;
    for (list, field) in [(0, Field::Offset)].into_iter().chain(extents) {
        let (entries, values) = &mut lists[list];
        let value = static_or(b, *entries.next().ok_or(Cause::MALFORMED)?, values)?;
        descriptor = b.set_field(descriptor, field, value);
    }
    b.replace(m.op, &[descriptor])
}

fn reshape(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (ty, shape, empty) = (b.result_type(m.op)?, b.operands(m.op)[1], with_same_pointers(b, m)?);
    let (mut descriptor, mut running) = (b.set_constant_field(empty, Field::Offset, 0), None);
    for (dimension, (&size, stride)) in shape_of(b, ty)?.iter().zip(layout_of(b, ty)?.strides).enumerate().rev() {
        let stride = running.filter(|_| stride == DYNAMIC).unwrap_or_else(|| b.index(stride));
        let size = if size == DYNAMIC { load_size(b, shape, dimension) } else { b.index(size) };
        descriptor = b.set_field(descriptor, Field::Size(dimension), size);
        descriptor = b.set_field(descriptor, Field::Stride(dimension), stride);
        running = Some(b.mul(stride, size));
    }
    b.replace(m.op, &[descriptor])
}

/// Reads the unconverted `shape` with a `memref.load`, which is legalized in turn.
fn load_size(b: &mut Builder<'_, '_>, shape: ValueId, dimension: usize) -> ValueId {
    let position = b.index(dimension as i64);
    let size = b.build(op_name!("memref.load"), &[shape, position], b.ty(shape).element_or_self(b.cx), &[]);
    if b.ty(size) == b.types.index { size } else { b.build(OpName::CAST, &[size], b.types.index, &[]) }
}

/// A loop, from the last dimension to the first, fills in the sizes and strides.
fn reshape_to_unranked(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (shape, index) = (MemRef::operand(b, m, 1)?, b.types.index);
    let rank = b.field(shape.descriptor, Field::Size(0));
    let (descriptor, pointee, _) = Pointee::allocate(b, b.result_type(m.op)?, rank)?;
    let head = MemRef::operand(b, m, 0)?.head(b, HEAD)?;
    HEAD.into_iter().zip(head).for_each(|(field, value)| pointee.set(b, field, value));
    let prefix = types::literal_struct(b.cx, &[pointee.pointer, pointee.pointer, index, index], false);
    let sizes = b.gep(prefix, pointee.address, &[0, 3].map(GepIndex::Constant), 0);
    let strides = b.gep(index, sizes, &[GepIndex::Value(rank)], 0);
    let (wanted, one) = (b.field(shape.descriptor, Field::Aligned), b.index(1));
    let last = b.sub(rank, one);

    // MLIR puts the loop, and what follows the op, at the end of the region.
    let (_, after) = b.split_block(b.ir()[m.op].next().ok_or(Cause::MALFORMED)?)?;
    b.move_to_end(after)?;
    let (header, body) = (b.create_block(Slot::Before(after), &[index; 2])?, b.create_block(Slot::Before(after), &[])?);
    b.create(b.draft_jump(op_name!("llvm.br"), header, &[last, one]));
    let [dimension, stride] = b.arguments(header)[..] else { return Err(Cause::MALFORMED) };
    b.at = b.end_of(header);
    let zero = b.index(0);
    let goes_on = b.icmp(Predicate::Sge, dimension, zero);
    let branch = b.draft(op_name!("llvm.cond_br"), &[goes_on], &[], &[b.segments(&[1, 0, 0])]);
    b.create(NewOp { successors: vec![body.into(), after.into()], ..branch });

    b.at = b.end_of(body);
    let address = b.gep(element_of(b, shape.ty)?, wanted, &[GepIndex::Value(dimension)], 0);
    let size = b.load(index, address);
    for (list, value) in [(sizes, size), (strides, stride)] {
        let address = b.gep(index, list, &[GepIndex::Value(dimension)], 0);
        b.store(value, address);
    }
    let (stride, dimension) = (b.mul(stride, size), b.sub(dimension, one));
    b.create(b.draft_jump(op_name!("llvm.br"), header, &[dimension, stride]));
    b.replace(m.op, &[descriptor])
}

fn transpose(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let ([source], map) =
        (m.exactly()?, b.required_attr(m.op, "permutation")?.as_affine_map(b.cx).ok_or(Cause::MALFORMED)?);
    if map.is_identity() {
        return b.replace(m.op, &[source]);
    }
    let extents = map
        .results
        .iter()
        .filter_map(|result| result.as_dim())
        .enumerate()
        .flat_map(|(to, from)| [Field::Size, Field::Stride].map(|field| (field(to), field(from as usize))));
    let mut descriptor = b.poison(b.ty(source));
    for (to, from) in HEAD.into_iter().zip(HEAD).chain(extents) {
        let value = b.field(source, from);
        descriptor = b.set_field(descriptor, to, value);
    }
    b.replace(m.op, &[descriptor])
}

fn view(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let [source, shift, ref sizes @ ..] = m.operands[..] else { return Err(Cause::MALFORMED) };
    let ty = b.result_type(m.op)?;
    let (empty, allocated) = (b.poison(b.convert(ty)?), b.field(source, Field::Allocated));
    let (mut descriptor, aligned) = (b.set_field(empty, Field::Allocated, allocated), b.field(source, Field::Aligned));
    let aligned = b.gep(element_of(b, MemRef::operand(b, m, 0)?.ty)?, aligned, &[GepIndex::Value(shift)], 0);
    descriptor = b.set_field(descriptor, Field::Aligned, aligned);
    descriptor = b.set_constant_field(descriptor, Field::Offset, 0);
    let (sizes, mut inner) = (&mut sizes.iter().rev(), None);
    for (dimension, (&size, stride)) in shape_of(b, ty)?.iter().zip(layout_of(b, ty)?.strides).enumerate().rev() {
        let size = static_or(b, size, sizes)?;
        descriptor = b.set_field(descriptor, Field::Size(dimension), size);
        let stride = match inner {
            Some((size, running)) if stride == DYNAMIC => b.mul(running, size),
            _ => b.index(stride),
        };
        descriptor = b.set_field(descriptor, Field::Stride(dimension), stride);
        inner = Some((size, stride));
    }
    b.replace(m.op, &[descriptor])
}
