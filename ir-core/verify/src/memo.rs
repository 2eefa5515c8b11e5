//! Remembers what passed, as a file repeats few combinations of types and attributes many times.

use std::hash::{Hash, Hasher};

use ir::spec::TypeConstraint;
use ir::{NamedAttr, Op, OpName, Type};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

/// A newer entry takes the slot of an older one, so the table never grows.
const SLOTS: usize = 1024;

#[derive(Default)]
pub(crate) struct Memo {
    /// Indexes `signatures`, counted from 1. Small files never fill those.
    slots: Vec<u16>,
    signatures: Vec<Signature>,
    /// By the address of the constraint, which the context's registry keeps in place.
    verdicts: FxHashMap<(usize, Type), Option<bool>>,
}

/// All that the steps look at which a [`crate::plan::Plan`] does not list as contextual.
struct Signature {
    name: OpName,
    operand_count: usize,
    types: SmallVec<[Type; 4]>,
    attrs: SmallVec<[NamedAttr; 2]>,
}

#[inline]
fn types(op: Op<'_>) -> impl Iterator<Item = Type> {
    let (ir, data) = (op.view.ir, op.data());
    let operands = data.operands().iter().map(|operand| operand.value.map_or(Type::UNKNOWN, |value| ir[value].ty));
    operands.chain(data.results().iter().map(|&value| ir[value].ty))
}

impl Memo {
    /// Where to remember the op, unless one like it has passed.
    #[inline]
    pub fn miss(&self, op: Op<'_>) -> Option<usize> {
        let data = op.data();
        let mut hasher = FxHasher::default();
        data.name.hash(&mut hasher);
        types(op).for_each(|ty| ty.hash(&mut hasher));
        data.attrs().iter().for_each(|(_, attr)| attr.hash(&mut hasher));
        let slot = hasher.finish() as usize % SLOTS;
        let has_passed = self.index(slot).map(|index| &self.signatures[index]).is_some_and(|known| {
            known.name == data.name
                && known.operand_count == data.operands().len()
                && *known.attrs == *data.attrs()
                && known.types.iter().copied().eq(types(op))
        });
        (!has_passed || !is_plain(op)).then_some(slot)
    }

    pub fn remember(&mut self, slot: usize, op: Op<'_>) {
        if !is_plain(op) {
            return;
        }
        let data = op.data();
        let (operand_count, attrs) = (data.operands().len(), data.attrs().into());
        let signature = Signature { name: data.name, operand_count, types: types(op).collect(), attrs };
        match self.index(slot) {
            Some(index) => self.signatures[index] = signature,
            None => {
                self.signatures.push(signature);
                self.slots.resize(SLOTS, 0);
                self.slots[slot] = self.signatures.len() as u16;
            }
        }
    }

    #[inline]
    fn index(&self, slot: usize) -> Option<usize> {
        usize::from(*self.slots.get(slot)?).checked_sub(1)
    }

    pub fn verdict(
        &mut self,
        constraint: &TypeConstraint,
        ty: Type,
        evaluate: impl FnOnce() -> Option<bool>,
    ) -> Option<bool> {
        *self.verdicts.entry((std::ptr::from_ref(constraint).addr(), ty)).or_insert_with(evaluate)
    }
}

/// A signature says nothing of regions and successors.
#[inline]
fn is_plain(op: Op<'_>) -> bool {
    op.data().regions().is_empty() && op.data().successors().is_empty()
}
