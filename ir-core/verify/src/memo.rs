//! Remembers what passed, as a file repeats few combinations of types and attributes many times.

use std::hash::{Hash, Hasher};

use ir::spec::TypeConstraint;
use ir::{NamedAttr, Op, OpName, Type};
use rustc_hash::{FxHashMap, FxHasher};

/// A newer entry takes the slot of an older one, so the table never grows.
const SLOTS: usize = 1024;
const MOST_TYPES: usize = 8;
const MOST_ATTRS: usize = 6;
const MOST_REGIONS: usize = 5;

#[derive(Default)]
pub(crate) struct Memo {
    /// Indexes `signatures`, counted from 1. Small files never fill those.
    slots: Vec<u16>,
    signatures: Vec<Signature>,
    /// By the address of the constraint, which the context's registry keeps in place.
    verdicts: FxHashMap<(usize, Type), Option<bool>>,
}

/// All that the steps look at which a [`crate::plan::Plan`] does not list as contextual.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Signature {
    name: OpName,
    slot: u16,
    /// How many operands, successors and regions it has, and how many blocks each region has.
    counts: [u8; 3 + MOST_REGIONS],
    /// Those of its operands, then those of its results.
    types: [Option<Type>; MOST_TYPES],
    attrs: [Option<NamedAttr>; MOST_ATTRS],
}

impl Signature {
    /// An op with very many parts has none.
    #[inline]
    pub fn of(op: Op<'_>) -> Option<Self> {
        let (ir, data) = (op.view.ir, op.data());
        let (operands, results) = (data.operands(), data.results());
        if operands.len() + results.len() > MOST_TYPES || data.attrs().len() > MOST_ATTRS {
            return None;
        }
        let (mut counts, mut types, mut attrs, mut hasher) = ([0; _], [None; _], [None; _], FxHasher::default());
        counts[0] = operands.len() as u8;
        if data.extras().is_some() {
            let blocks = data.regions().iter().map(|&region| ir[region].blocks().len());
            for (index, count) in (1..).zip([data.successors().len(), data.regions().len()].into_iter().chain(blocks)) {
                *counts.get_mut(index)? = count.try_into().ok()?;
            }
        }
        data.name.hash(&mut hasher);
        for (slot, operand) in types.iter_mut().zip(operands) {
            slot.insert(operand.value.map_or(Type::UNKNOWN, |value| ir[value].ty)).hash(&mut hasher);
        }
        for (slot, &result) in types[operands.len()..].iter_mut().zip(results) {
            slot.insert(ir[result].ty).hash(&mut hasher);
        }
        for (slot, attr) in attrs.iter_mut().zip(data.attrs()) {
            slot.insert(*attr).1.hash(&mut hasher);
        }
        Some(Self { name: data.name, slot: hasher.finish() as u16 % SLOTS as u16, counts, types, attrs })
    }
}

impl Memo {
    #[inline]
    pub fn has_passed(&self, signature: &Signature) -> bool {
        self.index(signature).is_some_and(|index| self.signatures[index] == *signature)
    }

    pub fn remember(&mut self, signature: Signature) {
        match self.index(&signature) {
            Some(index) => self.signatures[index] = signature,
            None => {
                self.signatures.push(signature);
                self.slots.resize(SLOTS, 0);
                self.slots[usize::from(signature.slot)] = self.signatures.len() as u16;
            }
        }
    }

    #[inline]
    fn index(&self, signature: &Signature) -> Option<usize> {
        usize::from(*self.slots.get(usize::from(signature.slot))?).checked_sub(1)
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
