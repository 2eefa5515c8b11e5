//! The ranked descriptor in memory that an unranked one points at.

use ir::{Type, ValueId};

use super::{MemRef, pointer_of};
use crate::driver::Rewritten;
use crate::llvm::{Builder, Field, GepIndex};

/// The first fields of a descriptor, in order.
pub(super) const HEAD: [Field; 3] = [Field::Allocated, Field::Aligned, Field::Offset];

#[derive(Clone, Copy)]
pub(super) struct Pointee {
    pub address: ValueId,
    /// The type of its two pointers.
    pub pointer: Type,
}

impl Pointee {
    pub fn of(b: &mut Builder<'_, '_>, unranked: MemRef) -> Rewritten<Self> {
        Ok(Self { pointer: pointer_of(b, unranked.ty)?, address: b.extract(unranked.descriptor, &[1]) })
    }

    /// A new unranked descriptor of this rank, which points at room on the stack. Also gives the bytes of that room.
    pub fn allocate(b: &mut Builder<'_, '_>, ty: Type, rank: ValueId) -> Rewritten<(ValueId, Self, ValueId)> {
        let descriptor = b.pack(b.convert(ty)?, &[rank]);
        let bytes = b.pointee_bytes(ty, descriptor)?;
        let address = b.alloca(Type::I8, bytes);
        Ok((b.insert_value(descriptor, &[1], address), Self { address, pointer: pointer_of(b, ty)? }, bytes))
    }

    /// The address of one of the fields of [`HEAD`].
    pub fn address_of(self, b: &mut Builder<'_, '_>, field: Field) -> ValueId {
        match HEAD.iter().position(|&other| other == field) {
            Some(position @ 1..) => b.gep(self.pointer, self.address, &[GepIndex::Constant(position as i32)], 0),
            _ => self.address,
        }
    }

    pub fn get(self, b: &mut Builder<'_, '_>, field: Field) -> ValueId {
        let address = self.address_of(b, field);
        b.load(if field == Field::Offset { b.types.index } else { self.pointer }, address)
    }

    pub fn set(self, b: &mut Builder<'_, '_>, field: Field, value: ValueId) {
        let address = self.address_of(b, field);
        b.store(value, address);
    }
}

impl MemRef {
    /// Fields of [`HEAD`], whether or not the memref has a rank.
    pub(super) fn head<const N: usize>(self, b: &mut Builder<'_, '_>, fields: [Field; N]) -> Rewritten<[ValueId; N]> {
        if self.ty.rank(b.cx).is_some() {
            return Ok(fields.map(|field| b.field(self.descriptor, field)));
        }
        let pointee = Pointee::of(b, self)?;
        Ok(fields.map(|field| pointee.get(b, field)))
    }
}

/// Stores a value in new room on the stack, and gives its address. `one` is the constant 1.
pub(super) fn spill(b: &mut Builder<'_, '_>, value: ValueId, one: ValueId) -> ValueId {
    let address = b.alloca(b.ty(value), one);
    b.store(value, address);
    address
}
