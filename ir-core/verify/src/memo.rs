//! Remembers what passed, as a file repeats few combinations of types and attributes many times.

use std::hash::{Hash, Hasher};

use ir::spec::TypeConstraint;
use ir::{Op, OpName, Type};
use rustc_hash::{FxHashMap, FxHasher};

/// A newer entry takes the slot of an older one, so the table never grows.
const SLOTS: usize = 1024;
const MOST_IDS: usize = 20;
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
    /// How many operands, results, attributes, successors and regions it has, and how many blocks each region has.
    counts: [u8; 5 + MOST_REGIONS],
    /// The types of its operands and results, then the name and value of each attribute. As numbers, they compare at once.
    ids: [u32; MOST_IDS],
}

impl Signature {
    /// An op with very many parts has none.
    #[inline]
    pub fn of(op: Op<'_>) -> Option<Self> {
        let (ir, data) = (op.view.ir, op.data());
        let (operands, results, attrs) = (data.operands(), data.results(), data.attrs());
        if operands.len() + results.len() + 2 * attrs.len() > MOST_IDS {
            return None;
        }
        let (mut counts, mut ids, mut hasher, mut length) = ([0; _], [0; _], FxHasher::default(), 0);
        counts[..3].copy_from_slice(&[operands.len() as u8, results.len() as u8, attrs.len() as u8]);
        if data.extras().is_some() {
            let blocks = data.regions().iter().map(|&region| ir[region].blocks().len());
            for (index, count) in (3..).zip([data.successors().len(), data.regions().len()].into_iter().chain(blocks)) {
                *counts.get_mut(index)? = count.try_into().ok()?;
            }
        }
        data.name.hash(&mut hasher);
        let mut push = |id: u32| {
            (ids[length], length) = (id, length + 1);
            id.hash(&mut hasher);
        };
        operands.iter().for_each(|operand| push(operand.value.map_or(Type::UNKNOWN, |value| ir[value].ty).id()));
        results.iter().for_each(|&result| push(ir[result].ty.id()));
        for (name, value) in attrs {
            push(name.id());
            push(value.id());
        }
        Some(Self { name: data.name, slot: hasher.finish() as u16 % SLOTS as u16, counts, ids })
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
