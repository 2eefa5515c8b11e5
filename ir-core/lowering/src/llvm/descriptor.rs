//! The structs that stand for memrefs.

use ir::{Type, ValueId};

use super::{Builder, address_space, types};
use crate::Cause;
use crate::driver::{Rewritten, Values};

/// A member of a ranked memref's descriptor. An unranked one holds a rank, then the address of a ranked one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Allocated,
    Aligned,
    Offset,
    Size(usize),
    Stride(usize),
}

impl Field {
    fn position(self) -> smallvec::SmallVec<[i64; 2]> {
        match self {
            Field::Allocated => smallvec::smallvec![0],
            Field::Aligned => smallvec::smallvec![1],
            Field::Offset => smallvec::smallvec![2],
            Field::Size(dimension) => smallvec::smallvec![3, dimension as i64],
            Field::Stride(dimension) => smallvec::smallvec![4, dimension as i64],
        }
    }
}

impl Builder<'_, '_> {
    pub fn field(&mut self, descriptor: ValueId, field: Field) -> ValueId {
        self.extract(descriptor, &field.position())
    }

    pub fn set_field(&mut self, descriptor: ValueId, field: Field, value: ValueId) -> ValueId {
        self.insert_value(descriptor, &field.position(), value)
    }

    pub fn set_constant_field(&mut self, descriptor: ValueId, field: Field, value: i64) -> ValueId {
        let value = self.index(value);
        self.set_field(descriptor, field, value)
    }

    /// The descriptor of a memref whose shape, strides and offset are all static.
    pub fn static_descriptor(&mut self, memref: Type, allocated: ValueId, aligned: ValueId) -> Rewritten<ValueId> {
        let ir::Strided { strides, offset } = memref.strided(self.cx).ok_or(Cause::UnconvertibleType(memref))?;
        let mut descriptor = self.pack(self.convert(memref)?, &[allocated, aligned]);
        descriptor = self.set_constant_field(descriptor, Field::Offset, offset);
        for (dimension, (&size, stride)) in memref.shape(self.cx).unwrap_or_default().iter().zip(strides).enumerate() {
            descriptor = self.set_constant_field(descriptor, Field::Size(dimension), size);
            descriptor = self.set_constant_field(descriptor, Field::Stride(dimension), stride);
        }
        Ok(descriptor)
    }

    /// The members of a descriptor as functions pass them: all sizes come before all strides.
    pub fn spread(&mut self, memref: Type, descriptor: ValueId) -> Values {
        let Some(rank) = memref.rank(self.cx) else { return self.unpack(descriptor, 2) };
        let mut values = self.unpack(descriptor, 3);
        values
            .extend((0..rank).map(Field::Size).chain((0..rank).map(Field::Stride)).map(|f| self.field(descriptor, f)));
        values
    }

    /// The descriptor of a memref that was passed spread out, or as a bare pointer. `None` if `values` are neither.
    pub fn repack(&mut self, memref: Type, values: &[ValueId]) -> Option<ValueId> {
        let (cx, rank) = (self.cx, memref.rank(self.cx));
        if let [pointer] = *values {
            let is_bare = types::is_pointer(cx, self.ty(pointer)) && self.types.bare_pointer(cx, memref).is_some();
            return is_bare.then(|| self.static_descriptor(memref, pointer, pointer).ok())?;
        }
        if !values.iter().map(|&value| self.ty(value)).eq(self.types.spread_memref(cx, memref)?) {
            return None;
        }
        let (head, extents) = values.split_at(values.len().min(3));
        let mut descriptor = self.pack(self.convert(memref).ok()?, head);
        let (sizes, strides) = extents.split_at(rank.unwrap_or(0));
        for (dimension, (&size, &stride)) in sizes.iter().zip(strides).enumerate() {
            descriptor = self.set_field(descriptor, Field::Size(dimension), size);
            descriptor = self.set_field(descriptor, Field::Stride(dimension), stride);
        }
        Some(descriptor)
    }

    /// The bytes of the ranked descriptor that an unranked one points at: two pointers and `2 * rank + 1` indices.
    pub fn pointee_bytes(&mut self, memref: Type, unranked: ValueId) -> Rewritten<ValueId> {
        let space = address_space(self.cx, memref).ok_or(Cause::UnconvertibleType(memref))?;
        let bytes = [self.types.index_width, self.types.pointer_width(space)].map(|bits| i64::from(bits.div_ceil(8)));
        let [one, two, index_bytes, pointer_bytes] = [1, 2, bytes[0], bytes[1]].map(|value| self.index(value));
        let pointers = self.mul(two, pointer_bytes);
        let rank = self.extract(unranked, &[0]);
        let extents = self.mul(two, rank);
        let indices = self.add(extents, one);
        let indices = self.mul(indices, index_bytes);
        Ok(self.add(pointers, indices))
    }
}
