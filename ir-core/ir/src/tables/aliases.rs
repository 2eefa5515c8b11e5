//! The definitions of each alias, by its name with the `#` or `!`. There may be one for each op, so entries are small.

use std::collections::hash_map::Entry;

use super::OpId;
use crate::{Name, NameMap};

/// A name is in one of the two tables.
#[derive(Clone, Default)]
pub(super) struct Aliases {
    single: NameMap<OpId>,
    repeated: NameMap<Vec<OpId>>,
}

impl Aliases {
    /// In text order.
    #[inline]
    pub fn definitions(&self, name: Name) -> &[OpId] {
        self.single.get(&name).map(std::slice::from_ref).or_else(|| Some(self.repeated.get(&name)?)).unwrap_or_default()
    }

    pub fn has_repeats(&self) -> bool {
        !self.repeated.is_empty()
    }

    #[inline]
    pub fn add(&mut self, name: Name, op: OpId, comes_earlier: impl Fn(&OpId) -> bool) {
        let all = match (self.repeated.get_mut(&name), self.single.entry(name)) {
            (Some(all), _) => all,
            (None, Entry::Occupied(first)) => self.repeated.entry(name).or_insert(vec![first.remove()]),
            (None, Entry::Vacant(entry)) => {
                entry.insert(op);
                return;
            }
        };
        all.insert(all.partition_point(comes_earlier), op);
    }

    pub fn remove(&mut self, name: Name, op: OpId) {
        let Some(all) = self.repeated.get_mut(&name) else {
            self.single.remove(&name);
            return;
        };
        all.retain(|other| *other != op);
        if let [only] = all[..] {
            self.repeated.remove(&name);
            self.single.insert(name, only);
        }
    }
}
