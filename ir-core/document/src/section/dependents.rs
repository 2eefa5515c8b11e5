//! Which ops depend on a key.
//!
//! Entries are dropped only when their key changes, so some name an op that no longer depends on it, or a reused id.
//! That costs a needless check, never a wrong result.

use std::hash::Hash;

use ir::OpId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) struct Dependents<K> {
    /// Entries are filed by key only when an edit asks, so a file that is just checked never pays for that.
    unfiled: Vec<(K, OpId)>,
    by_key: FxHashMap<K, SmallVec<[OpId; 4]>>,
}

impl<K> Default for Dependents<K> {
    fn default() -> Self {
        Self { unfiled: Vec::new(), by_key: FxHashMap::default() }
    }
}

impl<K: Hash + Eq> Dependents<K> {
    pub fn extend(&mut self, mut entries: Vec<(K, OpId)>) {
        if self.unfiled.is_empty() { self.unfiled = entries } else { self.unfiled.append(&mut entries) }
    }

    /// The caller visits these ops again, which files them anew.
    pub fn take(&mut self, key: K) -> SmallVec<[OpId; 4]> {
        for (key, op) in std::mem::take(&mut self.unfiled) {
            let ops = self.by_key.entry(key).or_default();
            if ops.last() != Some(&op) {
                ops.push(op);
            }
        }
        self.by_key.remove(&key).unwrap_or_default()
    }
}
