//! Reading and writing elements, and asking about a memref.

use dialects::affine::REDUCTIONS;
use ir::{Attr, DYNAMIC, NewOp, Type, ValueId, op_name};

use super::unranked::spill;
use super::*;
use crate::driver::Values;
use crate::llvm::{AtomicOrdering, Field, GepIndex};

/// `inbounds|nuw` of `llvm.getelementptr`.
const IN_BOUNDS: i32 = 7;

/// `nsw, nuw` of an integer op.
const NO_OVERFLOW: i32 = 3;

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    patterns.add("memref.assume_alignment", assume_alignment);
    patterns.add("memref.atomic_rmw", |b, m| {
        let kind = b.required_attr(m.op, "kind")?.as_int(b.cx).and_then(|kind| REDUCTIONS.get(kind as usize));
        let address = element_address(b, m, 1, 0)?;
        let old =
            b.atomic_update(kind.ok_or(Cause::MALFORMED)?, address, m.operands[0], AtomicOrdering::AcquireRelease)?;
        b.replace(m.op, &[old])
    });
    patterns.add("memref.dim", dim);
    patterns.add("memref.distinct_objects", distinct_objects);
    patterns.add("memref.extract_aligned_pointer_as_index", |b, m| {
        let [aligned] = MemRef::operand(b, m, 0)?.head(b, [Field::Aligned])?;
        let address = b.address_as_index(aligned);
        b.replace(m.op, &[address])
    });
    patterns.add("memref.extract_strided_metadata", metadata);
    patterns.add("memref.generic_atomic_rmw", generic_atomic);
    patterns.add("memref.load", |b, m| {
        let address = element_address(b, m, 0, IN_BOUNDS)?;
        b.replace_with(m.op, b.draft(op_name!("llvm.load"), &[address], &[b.converted_result(m.op)?], &hints(b, m)))
    });
    patterns.add("memref.prefetch", prefetch);
    patterns.add("memref.rank", |b, m| {
        let MemRef { ty, descriptor } = MemRef::operand(b, m, 0)?;
        let rank = if let Some(rank) = ty.rank(b.cx) { b.index(rank as i64) } else { b.extract(descriptor, &[0]) };
        b.replace(m.op, &[rank])
    });
    patterns.add("memref.store", |b, m| {
        let address = element_address(b, m, 1, IN_BOUNDS)?;
        b.replace_with(m.op, b.draft(op_name!("llvm.store"), &[m.operands[0], address], &[], &hints(b, m)))
    });
}

/// The attributes that a load or store hands on.
fn hints(b: &Builder<'_, '_>, m: &Match) -> Vec<(&'static str, Attr)> {
    let nontemporal = (b.attr(m.op, "nontemporal") == Some(Attr::TRUE)).then_some(("nontemporal", Attr::UNIT));
    alignment_of(b, m.op).into_iter().chain(nontemporal).collect()
}

/// The address of the first element.
fn start_address(b: &mut Builder<'_, '_>, memref: MemRef) -> Rewritten<ValueId> {
    let aligned = b.field(memref.descriptor, Field::Aligned);
    let offset = match layout_of(b, memref.ty)?.offset {
        0 => return Ok(aligned),
        DYNAMIC => b.field(memref.descriptor, Field::Offset),
        offset => b.index(offset),
    };
    Ok(b.gep(element_of(b, memref.ty)?, aligned, &[GepIndex::Value(offset)], 0))
}

/// The address that the memref at operand `position`, and the indices behind it, stand for.
fn element_address(b: &mut Builder<'_, '_>, m: &Match, position: usize, no_wrap: i32) -> Rewritten<ValueId> {
    let memref = MemRef::operand(b, m, position)?;
    let (start, mut sum) = (start_address(b, memref)?, None);
    let flags = (no_wrap != 0).then(|| ("overflowFlags", b.cx.integer_attr(NO_OVERFLOW, Type::I32)));
    for (dimension, (&index, stride)) in
        m.operands[position + 1..].iter().zip(layout_of(b, memref.ty)?.strides).enumerate()
    {
        let stride = match stride {
            1 => None,
            DYNAMIC => Some(b.field(memref.descriptor, Field::Stride(dimension))),
            stride => Some(b.index(stride)),
        };
        let term = stride.map_or(index, |stride| b.like_last(op_name!("llvm.mul"), &[index, stride], flags.as_slice()));
        sum = Some(sum.map_or(term, |sum| b.like_last(op_name!("llvm.add"), &[sum, term], flags.as_slice())));
    }
    let element = element_of(b, memref.ty)?;
    Ok(sum.map_or(start, |sum| b.gep(element, start, &[GepIndex::Value(sum)], no_wrap)))
}

fn prefetch(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let address = element_address(b, m, 0, 0)?;
    let flag = |name| b.cx.integer_attr(b.attr(m.op, name) == Some(Attr::TRUE), Type::I32);
    let attrs =
        [("rw", flag("isWrite")), ("hint", b.required_attr(m.op, "localityHint")?), ("cache", flag("isDataCache"))];
    b.replace_with(m.op, b.draft(op_name!("llvm.intr.prefetch"), &[address], &[], &attrs))
}

/// `operands` are the constant `true`, and then those of the bundle.
fn assume(b: &mut Builder<'_, '_>, tag: &str, operands: [ValueId; 3]) {
    let cx = b.cx;
    let attrs = [
        ("op_bundle_sizes", cx.dense_array_attr(Type::I32, [2])),
        ("op_bundle_tags", cx.array_attr([cx.string_attr(tag)])),
    ];
    b.emit(op_name!("llvm.intr.assume"), &operands, &attrs);
}

fn assume_alignment(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (start, truth) = (start_address(b, MemRef::operand(b, m, 0)?)?, b.constant(Attr::TRUE, Type::I1));
    let alignment = b.index(b.required_attr(m.op, "alignment")?.as_int(b.cx).ok_or(Cause::MALFORMED)?);
    assume(b, "align", [truth, start, alignment]);
    b.replace(m.op, &m.operands)
}

fn distinct_objects(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    if m.operands.len() > 1 {
        let memrefs = b.operand_types(m.op).into_iter().zip(&m.operands);
        let starts = memrefs.map(|(ty, &descriptor)| start_address(b, MemRef { ty, descriptor }));
        let (starts, truth) = (starts.collect::<Rewritten<Values>>()?, b.constant(Attr::TRUE, Type::I1));
        for (position, &first) in starts.iter().enumerate() {
            starts[position + 1..].iter().for_each(|&second| assume(b, "separate_storage", [truth, first, second]));
        }
    }
    b.replace(m.op, &m.operands)
}

fn dim(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (cx, [descriptor, index], ty) = (b.cx, m.exactly()?, MemRef::operand(b, m, 0)?.ty);
    let known = b.read(m.op, |op| usize::try_from(op.operand_at(1)?.constant_int()?).ok());
    let size = match ty.shape(cx).map(|shape| known.and_then(|known| Some((known, *shape.get(known)?)))) {
        Some(Some((dimension, DYNAMIC))) => b.field(descriptor, Field::Size(dimension)),
        Some(Some((_, size))) => b.index(size),
        Some(None) => {
            let (one, sizes) = (b.index(1), b.extract(descriptor, &[3]));
            let spilled = spill(b, sizes, one);
            let address = b.gep(b.ty(sizes), spilled, &[GepIndex::Constant(0), GepIndex::Value(index)], 0);
            b.load(b.types.index, address)
        }
        None => {
            // The sizes follow the offset, which is the last field of a descriptor of rank 0.
            let scalar = b.convert(cx.memref_type(Some(&[]), ty.element_or_self(cx), None, None))?;
            let pointee = b.extract(descriptor, &[1]);
            // MLIR gives this address the memref's own space.
            let offset = b.draft_gep(scalar, pointee, &[0, 2].map(GepIndex::Constant), 0);
            let offset = b.create_value(offset, pointer_of(b, ty)?);
            let one = b.index(1);
            let position = b.add(one, index);
            let address = b.gep(b.types.index, offset, &[GepIndex::Value(position)], 0);
            b.load(b.types.index, address)
        }
    };
    b.replace(m.op, &[size])
}

fn metadata(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let source = MemRef::operand(b, m, 0)?;
    let ([allocated, aligned], rank) =
        (source.head(b, [Field::Allocated, Field::Aligned])?, shape_of(b, source.ty)?.len());
    let mut results = vec![b.static_descriptor(b.result_type(m.op)?, allocated, aligned)?];
    let fields = [Field::Offset].into_iter().chain((0..rank).map(Field::Size)).chain((0..rank).map(Field::Stride));
    results.extend(fields.map(|field| b.field(source.descriptor, field)));
    b.replace(m.op, &results)
}

/// A loop that computes the new value and tries to swap it in.
fn generic_atomic(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (cx, ty, body, (_, after)) =
        (b.cx, b.converted_result(m.op)?, b.entry(b.region(m.op, 0)?)?, b.split_block(m.op)?);
    let retry = b.create_block(crate::driver::Slot::Before(after), &[ty])?;
    let address = element_address(b, m, 0, 0)?;
    let first = b.load(ty, address);
    b.create(b.draft_jump(op_name!("llvm.br"), retry, &[first]));

    b.at = b.end_of(retry);
    let current = b.arguments(retry)[0];
    let updated = *b.copy_body(body, &[current])?.first().ok_or(Cause::MALFORMED)?;
    if b.operands(b.terminator(body)?).contains(&updated) {
        b.error(m.op, "result not defined in region");
        return Err(Cause::Declined("its body yields a value from outside"));
    }
    let orderings =
        [("success_ordering", AtomicOrdering::AcquireRelease), ("failure_ordering", AtomicOrdering::Monotonic)];
    let attrs = orderings.map(|(name, ordering)| (name, cx.integer_attr(ordering as i64, Type::I64)));
    let pair = types::literal_struct(cx, &[ty, Type::I1], false);
    let pair = b.build(op_name!("llvm.cmpxchg"), &[address, current, updated], pair, &attrs);
    let [found, is_done] = [0, 1].map(|member| b.extract(pair, &[member]));
    let branch = b.draft(op_name!("llvm.cond_br"), &[is_done, found], &[], &[b.segments(&[1, 0, 1])]);
    b.create(NewOp { successors: vec![after.into(), retry.into()], ..branch });
    b.replace(m.op, &[found])
}
