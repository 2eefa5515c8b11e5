//! Which ops depend on a key.
//!
//! Entries are dropped only when their key changes, so some name an op that no longer depends on it, or a reused id.
//! That costs a needless check, never a wrong result.

use std::hash::Hash;

use ir::OpId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) struct Dependents<K> {
    /// Those of the first analysis. They are sorted only when an edit asks, so checking a file never pays for that.
    first: Vec<(K, Option<OpId>)>,
    is_sorted: bool,
    later: FxHashMap<K, SmallVec<[OpId; 4]>>,
}

impl<K> Default for Dependents<K> {
    fn default() -> Self {
        Self { first: Vec::new(), is_sorted: false, later: FxHashMap::default() }
    }
}

impl<K: Hash + Ord + Copy> Dependents<K> {
    pub fn extend(&mut self, entries: Vec<(K, OpId)>) {
        if !self.is_sorted {
            // This takes over the memory of the entries.
            let mut entries: Vec<_> = entries.into_iter().map(|(key, op)| (key, Some(op))).collect();
            return if self.first.is_empty() { self.first = entries } else { self.first.append(&mut entries) };
        }
        for (key, op) in entries {
            let ops = self.later.entry(key).or_default();
            if ops.last() != Some(&op) {
                ops.push(op);
            }
        }
    }

    /// The caller visits these ops again, which files them anew.
    pub fn take(&mut self, key: K) -> SmallVec<[OpId; 4]> {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.first.sort_by_key(|(key, _)| *key);
        }
        let (mut ops, from) =
            (self.later.remove(&key).unwrap_or_default(), self.first.partition_point(|it| it.0 < key));
        ops.extend(self.first[from..].iter_mut().take_while(|it| it.0 == key).map_while(|it| it.1.take()));
        ops
    }
}
