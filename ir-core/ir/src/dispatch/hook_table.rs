//! What code registers for ops at start-up. A file uses few of those ops, so their names are not even interned.

use smallvec::SmallVec;

use super::{OpName, OpSet};

const USUAL_ENTRIES: usize = 4096;

/// The ops that a hook is for.
#[derive(Clone)]
pub struct HookedOps(SmallVec<[&'static str; 4]>);

/// Each look-up is a search, so its result is to be kept.
pub struct HookTable<V> {
    entries: Vec<(&'static str, V)>,
}

impl<V> Default for HookTable<V> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<V: Copy> HookTable<V> {
    pub fn add(&mut self, ops: HookedOps, hook: V) {
        // Room that stays untouched costs nothing, while growing by steps would touch twice the memory.
        if self.entries.capacity() == 0 {
            self.entries.reserve(USUAL_ENTRIES);
        }
        self.entries.extend(ops.0.iter().map(|&name| (name, hook)));
    }

    /// In the order in which they were added.
    pub fn all(&self, op: OpName) -> impl DoubleEndedIterator<Item = V> {
        let wanted = op.text();
        self.entries.iter().filter(move |(name, _)| *name == wanted).map(|(_, hook)| *hook)
    }

    pub fn last(&self, op: OpName) -> Option<V> {
        self.all(op).next_back()
    }
}

impl From<&'static str> for HookedOps {
    fn from(name: &'static str) -> Self {
        Self::from([name])
    }
}

impl<const COUNT: usize> From<[&'static str; COUNT]> for HookedOps {
    fn from(names: [&'static str; COUNT]) -> Self {
        Self(SmallVec::from_slice(&names))
    }
}

impl From<OpName> for HookedOps {
    fn from(name: OpName) -> Self {
        name.text().into()
    }
}

impl From<&OpSet> for HookedOps {
    fn from(set: &OpSet) -> Self {
        set.iter().collect()
    }
}

impl From<&HookedOps> for HookedOps {
    fn from(ops: &HookedOps) -> Self {
        ops.clone()
    }
}

impl FromIterator<OpName> for HookedOps {
    fn from_iter<I: IntoIterator<Item = OpName>>(names: I) -> Self {
        Self(names.into_iter().map(OpName::text).collect())
    }
}
