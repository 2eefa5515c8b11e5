//! A hash map for names that may come by the million, as `%1`, `%2` or `#loc1`, `#loc2` do.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;

use crate::Name;

/// Names with neighbouring numbers get neighbouring slots, so going through them in order seldom misses the cache.
pub type NameMap<V> = HashMap<Name, V, BuildHasherDefault<NameHasher>>;

#[derive(Default)]
pub struct NameHasher(u64);

/// The bits of a name's id that hold the last four bits of its number.
const PLACE_IN_RUN: u32 = 0b11_1100;

impl Hasher for NameHasher {
    #[inline]
    fn write_u32(&mut self, id: u32) {
        // The table takes the slot from the lowest bits, and tells entries apart by the highest.
        let place = u64::from((id & PLACE_IN_RUN) >> 2);
        self.0 = FxBuildHasher.hash_one(id & !PLACE_IN_RUN).wrapping_add(place | place << 60);
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("a name hashes as its id");
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
