//! Memory on the heap, on the stack and in globals.

use ir::{Attr, Context, DYNAMIC, OpId, Type, TypeKind, ValueId, op_name};

use super::*;
use crate::driver::{Slot, Values};
use crate::llvm::{Field, GepIndex, Linkage};

/// The least alignment that is asked of `aligned_alloc`.
const LEAST_ALIGNMENT: u64 = 16;

/// The allocated pointer of a global, which must never be freed.
const NOT_ALLOCATED: i64 = 0xdead_beef;

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    patterns.add("memref.alloc", |b, m| match b.types.options.flag("use-aligned-alloc") {
        Some(true) => aligned_alloc(b, m),
        _ => alloc(b, m),
    });
    patterns.add("memref.alloca", alloca);
    patterns.add("memref.alloca_scope", alloca_scope);
    patterns.add("memref.dealloc", |b, m| {
        let free = allocator(b, ["free", "_mlir_memref_to_llvm_free"], &[b.pointer_type()], types::void(b.cx))?;
        let allocated = MemRef::operand(b, m, 0)?.head(b, [Field::Allocated])?;
        b.call(free, &allocated)?;
        b.erase(m.op)
    });
    patterns.add("memref.get_global", get_global);
    patterns.add("memref.global", global);
}

/// `names` are those of the C function and of the generic one.
fn allocator(b: &mut Builder<'_, '_>, names: [&str; 2], params: &[Type], result: Type) -> Rewritten<OpId> {
    let is_generic = b.types.options.flag("use-generic-functions") == Some(true);
    b.runtime_function(names[usize::from(is_generic)], params, result)
}

/// The type, if it is convertible and has the identity layout.
fn contiguous(b: &Builder<'_, '_>, ty: Type) -> Rewritten<Type> {
    if ty.has_identity_layout(b.cx) != Some(true) {
        return Err(Cause::Declined("its pattern needs a memref with the identity layout"));
    }
    b.convert(ty).map(|_| ty)
}

/// The extents of a new memref with the identity layout.
struct Extents {
    ty: Type,
    sizes: Values,
    strides: Values,
    count: ValueId,
}

impl Extents {
    fn new(b: &mut Builder<'_, '_>, ty: Type, dynamic: &[ValueId]) -> Rewritten<Self> {
        let (shape, dynamic) = (shape_of(b, ty)?, &mut dynamic.iter());
        let sizes = shape.iter().map(|&size| static_or(b, size, dynamic)).collect::<Rewritten<Values>>()?;
        let (mut strides, mut known, mut count) = (Values::new(), Some(1i64), b.index(1));
        for (&entry, &size) in shape.iter().zip(&sizes).rev() {
            strides.push(count);
            let was_one = known == Some(1);
            known = known.filter(|_| entry != DYNAMIC).map(|known| known.wrapping_mul(entry));
            count = match known {
                _ if was_one => size,
                Some(known) => b.index(known),
                None => b.mul(count, size),
            };
        }
        strides.reverse();
        Ok(Self { ty, sizes, strides, count })
    }

    fn bytes(&self, b: &mut Builder<'_, '_>) -> Rewritten<ValueId> {
        Ok(b.bytes_of(element_of(b, self.ty)?, GepIndex::Value(self.count)))
    }

    /// Replaces the op by a descriptor.
    fn finish(self, b: &mut Builder<'_, '_>, op: OpId, allocated: ValueId, aligned: ValueId) -> Rewritten {
        let mut descriptor = b.pack(b.convert(self.ty)?, &[allocated, aligned]);
        descriptor = b.set_constant_field(descriptor, Field::Offset, 0);
        for (field, value) in (0..).map(Field::Size).zip(self.sizes).chain((0..).map(Field::Stride).zip(self.strides)) {
            descriptor = b.set_field(descriptor, field, value);
        }
        b.replace(op, &[descriptor])
    }
}

fn round_up(b: &mut Builder<'_, '_>, value: ValueId, alignment: ValueId) -> ValueId {
    let one = b.index(1);
    let slack = b.sub(alignment, one);
    let raised = b.add(value, slack);
    let excess = b.like_last(op_name!("llvm.urem"), &[raised, alignment], &[]);
    b.sub(raised, excess)
}

/// Calls an allocator, and gives its pointer in the memref's address space.
fn allocate(b: &mut Builder<'_, '_>, function: OpId, arguments: &[ValueId], memref: Type) -> Rewritten<ValueId> {
    let (address, pointer) = (*b.call(function, arguments)?.first().ok_or(Cause::MALFORMED)?, pointer_of(b, memref)?);
    Ok(if b.ty(address) == pointer {
        address
    } else {
        b.build(op_name!("llvm.addrspacecast"), &[address], pointer, &[])
    })
}

fn alloc(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (cx, ty) = (b.cx, contiguous(b, b.result_type(m.op)?)?);
    let malloc = allocator(b, ["malloc", "_mlir_memref_to_llvm_alloc"], &[b.types.index], b.pointer_type())?;
    let extents = Extents::new(b, ty, &m.operands)?;
    let (bytes, element) = (extents.bytes(b)?, ty.element_or_self(cx));
    let alignment = match b.attr(m.op, "alignment").and_then(|bytes| bytes.as_int(cx)) {
        Some(bytes) => Some(b.index(bytes)),
        None if element.is_signless_integer(cx) || element == Type::INDEX || element.is_float(cx) => None,
        None => Some(b.bytes_of(b.convert(element)?, GepIndex::Constant(1))),
    };
    let bytes = alignment.map_or(bytes, |alignment| b.add(bytes, alignment));
    let allocated = allocate(b, malloc, &[bytes], ty)?;
    let aligned = alignment.map_or(allocated, |alignment| {
        let address = b.address_as_index(allocated);
        let address = round_up(b, address, alignment);
        b.build(op_name!("llvm.inttoptr"), &[address], b.ty(allocated), &[])
    });
    extents.finish(b, m.op, allocated, aligned)
}

/// The bytes of an element of a memref, in the default data layout.
fn element_bytes(cx: &Context, types: &LlvmTypes, ty: Type) -> Option<u64> {
    let (index, pointer) = (u64::from(types.index_width.div_ceil(8)), u64::from(types.pointer_width(0).div_ceil(8)));
    Some(match ty.kind(cx) {
        TypeKind::Index => index,
        TypeKind::Complex(part) => element_bytes(cx, types, *part).map(|part| part.next_power_of_two() + part)?,
        TypeKind::Vector { shape, element, .. } => {
            let (&length, outer) = shape.split_last().unwrap_or((&1, &[]));
            let row = element_bytes(cx, types, *element)?.checked_mul((length as u64).next_power_of_two())?;
            outer.iter().try_fold(row, |bytes, &count| bytes.checked_mul(count as u64))?
        }
        TypeKind::MemRef { shape: Some(shape), .. } => 2 * pointer + (1 + 2 * shape.len() as u64) * index,
        TypeKind::MemRef { .. } => index + pointer,
        _ => ty.bit_width(cx)?.div_ceil(8).into(),
    })
}

fn aligned_alloc(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (cx, ty) = (b.cx, contiguous(b, b.result_type(m.op)?)?);
    let names = ["aligned_alloc", "_mlir_memref_to_llvm_aligned_alloc"];
    let function = allocator(b, names, &[b.types.index; 2], b.pointer_type())?;
    let extents = Extents::new(b, ty, &m.operands)?;
    let bytes = extents.bytes(b)?;
    let each = element_bytes(cx, b.types, ty.element_or_self(cx));
    let each = each.ok_or(Cause::Declined("the size of its elements is not known"))?;
    let written = b.attr(m.op, "alignment").and_then(|bytes| bytes.as_int(cx)).map(i64::cast_unsigned);
    let multiple = written.unwrap_or(each.checked_next_power_of_two().unwrap_or(0).max(LEAST_ALIGNMENT));
    let alignment = b.index(multiple.cast_signed());
    let static_sizes = shape_of(b, ty)?.iter().filter(|&&size| size != DYNAMIC);
    let divisor = static_sizes.fold(each, |bytes, &size| bytes.wrapping_mul(size as u64));
    let bytes = if divisor.is_multiple_of(multiple) { bytes } else { round_up(b, bytes, alignment) };
    let address = allocate(b, function, &[alignment, bytes], ty)?;
    extents.finish(b, m.op, address, address)
}

fn alloca(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let ty = contiguous(b, b.result_type(m.op)?)?;
    let extents = Extents::new(b, ty, &m.operands)?;
    let attrs: Vec<_> =
        [("elem_type", b.cx.type_attr(element_of(b, ty)?))].into_iter().chain(alignment_of(b, m.op)).collect();
    let address = b.build(op_name!("llvm.alloca"), &[extents.count], pointer_of(b, ty)?, &attrs);
    extents.finish(b, m.op, address, address)
}

fn alloca_scope(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (region, types, (before, mut exit)) = (b.region(m.op, 0)?, b.result_types(m.op), b.split_block(m.op)?);
    if !types.is_empty() {
        let onward = b.draft_jump(op_name!("llvm.br"), exit, &[]);
        exit = b.create_block(Slot::Before(exit), &types)?;
        b.elsewhere(b.end_of(exit), |b| b.create(onward));
    }
    let (entry, last) = (b.entry(region)?, b.terminator(*b.ir()[region].blocks().last().ok_or(Cause::MALFORMED)?)?);
    b.inline_region(region, Slot::Before(exit))?;
    b.at = b.end_of(before);
    let saved = b.save_stack();
    b.create(b.draft_jump(op_name!("llvm.br"), entry, &[]));
    b.at = b.after(last);
    b.restore_stack(saved);
    b.subject = last;
    b.replace_with(last, b.draft_jump(op_name!("llvm.br"), exit, &b.operands(last)))?;
    b.replace(m.op, &b.arguments(exit))
}

/// Arrays of arrays, one level for each dimension.
fn storage_type(b: &Builder<'_, '_>, memref: Type) -> Rewritten<Type> {
    let sizes = shape_of(b, memref)?.iter().rev();
    Ok(sizes.fold(element_of(b, memref)?, |inner, &size| types::array(b.cx, inner, size as u64)))
}

fn global(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let cx = b.cx;
    let ty = contiguous(b, b.required_attr(m.op, "type")?.as_type(cx).ok_or(Cause::MALFORMED)?)?;
    let (storage, initial) = (storage_type(b, ty)?, b.attr(m.op, "initial_value"));
    let is_public = b.attr(m.op, "sym_visibility").is_none_or(|visibility| visibility.as_str(cx) == Some("public"));
    let mut attrs = vec![
        ("sym_name", b.required_attr(m.op, "sym_name")?),
        ("global_type", cx.type_attr(storage)),
        ("linkage", b.linkage(if is_public { Linkage::External } else { Linkage::Private })),
        ("addr_space", cx.integer_attr(space_of(b, ty)?, Type::I32)),
    ];
    attrs.extend(b.attr(m.op, "constant").map(|flag| ("constant", flag)).into_iter().chain(alignment_of(b, m.op)));
    if let Some(value) = initial.filter(|value| *value != Attr::UNIT) {
        let scalar = dialects::fold::element_at(cx, value, 0).filter(|_| ty.rank(cx) == Some(0));
        attrs.push(("value", scalar.unwrap_or(value)));
    }
    let (_, regions) = b.create_with_regions(b.draft(op_name!("llvm.mlir.global"), &[], &[], &attrs), 1);
    if initial == Some(Attr::UNIT) {
        let block = b.create_block(Slot::End(regions[0]), &[])?;
        b.at = b.end_of(block);
        let undefined = b.build(op_name!("llvm.mlir.undef"), &[], storage, &[]);
        b.emit(op_name!("llvm.return"), &[undefined], &[]);
    }
    b.erase(m.op)
}

fn get_global(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (cx, ty) = (b.cx, contiguous(b, b.result_type(m.op)?)?);
    let (extents, pointer) = (Extents::new(b, ty, &[])?, pointer_of(b, ty)?);
    // MLIR computes the size though nothing uses it.
    extents.bytes(b)?;
    let address =
        b.build(op_name!("llvm.mlir.addressof"), &[], pointer, &[("global_name", b.required_attr(m.op, "name")?)]);
    let first = b.gep(storage_type(b, ty)?, address, &vec![GepIndex::Constant(0); extents.sizes.len() + 1], 0);
    let width = b.types.pointer_width(space_of(b, ty)?);
    let marker = b.constant(cx.integer_attr(NOT_ALLOCATED, Type::INDEX), cx.integer_type(width));
    let allocated = b.build(op_name!("llvm.inttoptr"), &[marker], pointer, &[]);
    extents.finish(b, m.op, allocated, first)
}
