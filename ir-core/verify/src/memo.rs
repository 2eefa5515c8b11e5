//! Remembers what passed, as a file repeats few combinations of types and attributes many times.

use ir::spec::{AttrConstraint, TypeConstraint};
use ir::{Attr, Op, Type};
use rustc_hash::FxHashMap;

/// A newer entry takes the slot of an older one, so the table never grows.
const SLOTS: usize = 1024;
const MOST_IDS: usize = 32;

#[derive(Default)]
pub(crate) struct Memo {
    /// Indexes `passed`, counted from 1. Small files never fill those.
    slots: Vec<u16>,
    passed: Vec<Signature>,
    /// The numbers of the op that was looked up last.
    latest: [u32; MOST_IDS],
    /// By the address of the constraint, which the context's registry keeps in place.
    verdicts: FxHashMap<(usize, Type), Option<bool>>,
    /// The same for attributes. Many come only once, as names do, so a constraint keeps just its latest.
    attr_verdicts: FxHashMap<usize, Option<(Attr, Option<bool>)>>,
}

/// All that the steps look at which a [`crate::plan::Plan`] does not list as contextual, as numbers.
#[derive(Clone, Copy)]
struct Signature {
    ids: [u32; MOST_IDS],
    len: usize,
}

pub(crate) struct Unseen {
    slot: usize,
    len: usize,
}

/// Gives `take` each number of the op's signature, until it returns false.
#[inline(always)]
fn spell_out(op: Op<'_>, mut take: impl FnMut(u32) -> bool) -> bool {
    let (ir, data) = (op.view.ir, op.data());
    let (operands, results, attrs) = (data.operands(), data.results(), data.attrs());
    // A count too large for its byte makes the signature too long to keep.
    take(usize::from(data.name) as u32)
        && take(u32::from_le_bytes(
            [operands.len(), results.len(), attrs.len(), data.regions().len()].map(|it| it as u8),
        ))
        && operands.iter().all(|operand| take(operand.value.map_or(Type::UNKNOWN, |value| ir[value].ty).id()))
        && results.iter().all(|&result| take(ir[result].ty.id()))
        && attrs.iter().all(|(name, value)| take(name.id()) && take(value.id()))
        && (data.extras().is_none()
            || take(data.successors().len() as u32)
                && data.regions().iter().all(|&region| take(ir[region].blocks().len() as u32)))
}

impl Memo {
    /// Whether an op with this signature has passed. If not, the error is for [`Memo::remember`], unless the op has too many parts.
    #[inline]
    pub fn look_up(&mut self, op: Op<'_>) -> Result<(), Option<Unseen>> {
        let (ids, mut len, mut hash) = (&mut self.latest, 0, 0u32);
        let fits = spell_out(op, |id| {
            ids.get_mut(len)
                .map(|slot| (*slot, len, hash) = (id, len + 1, (hash ^ id).wrapping_mul(0x9e37_79b9).rotate_left(15)))
                .is_some()
        });
        if !fits {
            return Err(None);
        }
        let slot = hash as usize % SLOTS;
        let is_same =
            |old: &Signature| old.len == len && old.ids[..len].iter().zip(&self.latest).all(|(old, new)| old == new);
        if self.index(slot).is_some_and(|index| is_same(&self.passed[index])) {
            return Ok(());
        }
        Err(Some(Unseen { slot, len }))
    }

    /// For the op that was looked up last.
    pub fn remember(&mut self, Unseen { slot, len }: Unseen) {
        let signature = Signature { ids: self.latest, len };
        match self.index(slot) {
            Some(index) => self.passed[index] = signature,
            None => {
                self.passed.push(signature);
                self.slots.resize(SLOTS, 0);
                self.slots[slot] = self.passed.len() as u16;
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

    pub fn attr_verdict(
        &mut self,
        constraint: &AttrConstraint,
        attr: Attr,
        evaluate: impl FnOnce() -> Option<bool>,
    ) -> Option<bool> {
        let latest = self.attr_verdicts.entry(std::ptr::from_ref(constraint).addr()).or_default();
        let (_, verdict) = latest.filter(|&(other, _)| other == attr).unwrap_or_else(|| (attr, evaluate()));
        *latest = Some((attr, verdict));
        verdict
    }
}
