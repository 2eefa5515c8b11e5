//! What each value has become: its replacements, and the casts made of those.

use ir::ValueId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Values;

#[derive(Default)]
pub(super) struct Mapping {
    /// A key of several values maps to the one value that packs them.
    next: FxHashMap<Values, Values>,
    targets: FxHashSet<ValueId>,
    log: Vec<(Values, Option<Values>)>,
}

impl Mapping {
    pub fn get(&self, values: &[ValueId]) -> Option<&[ValueId]> {
        self.next.get(values).map(|values| &values[..])
    }

    pub fn insert(&mut self, from: &[ValueId], to: &[ValueId]) {
        self.targets.extend(to);
        let old = self.next.insert(Values::from_slice(from), Values::from_slice(to));
        self.log.push((Values::from_slice(from), old));
    }

    /// Whether something may be mapped to the value, so that it can still gain users.
    pub fn is_target(&self, value: ValueId) -> bool {
        self.targets.contains(&value)
    }

    pub fn log_len(&self) -> usize {
        self.log.len()
    }

    /// Makes the entries so far permanent.
    pub fn forget_log(&mut self) {
        self.log.clear();
    }

    pub fn roll_back(&mut self, len: usize) {
        for (key, old) in self.log.drain(len..).rev() {
            match old {
                Some(old) => self.next.insert(key, old),
                None => self.next.remove(&key),
            };
        }
    }
}
