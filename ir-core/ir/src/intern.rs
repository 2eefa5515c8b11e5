//! A concurrent, append-only interner. Reading takes no lock.

use std::borrow::Borrow;
use std::cell::Cell;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use crossbeam_utils::CachePadded;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 8;
const REPEATED: usize = 512;

thread_local! {
    /// By hash, items that this thread asked for again. Taking a lock for each of those would make threads take turns.
    /// An entry may be of another interner, so it is only a hint.
    static HINTS: [Cell<Slot>; REPEATED] = const { [const { Cell::new(Slot { hash: 0, index: 0 }) }; _] };
}

/// Each family of items has locks of its own, so that a thread that adds only those of one has them to itself.
pub(crate) struct Interner<T, const FAMILIES: usize = 1> {
    items: CachePadded<boxcar::Vec<T>>,
    shards: [[CachePadded<Mutex<HashTable<Slot>>>; SHARDS]; FAMILIES],
}

/// The hash is kept so that growing a table never reads the items.
#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    index: u32,
}

impl<T, const FAMILIES: usize> Default for Interner<T, FAMILIES> {
    fn default() -> Self {
        Self { items: CachePadded::new(boxcar::Vec::new()), shards: std::array::from_fn(|_| Default::default()) }
    }
}

impl<T> Interner<T> {
    pub fn find<K: Hash + Eq + ?Sized>(&self, key: &K) -> Option<u32>
    where
        T: Borrow<K>,
    {
        let hash = FxBuildHasher.hash_one(key) as u32;
        let table = self.shards[0][hash as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        table
            .find(spread(hash), |slot| slot.hash == hash && self.get(slot.index).borrow() == key)
            .map(|slot| slot.index)
    }

    pub fn intern<K: Hash + Eq + ?Sized, Q: Borrow<K> + Into<T>>(&self, key: Q) -> u32
    where
        T: Borrow<K>,
    {
        self.intern_in(0, key)
    }
}

impl<T, const FAMILIES: usize> Interner<T, FAMILIES> {
    #[inline]
    pub fn get(&self, index: u32) -> &T {
        &self.items[index as usize]
    }

    pub fn len(&self) -> usize {
        self.items.count()
    }

    /// Equal keys must be of the same family.
    pub fn intern_in<K: Hash + Eq + ?Sized, Q: Borrow<K> + Into<T>>(&self, family: usize, key: Q) -> u32
    where
        T: Borrow<K>,
    {
        let wanted: &K = key.borrow();
        let hash = FxBuildHasher.hash_one(wanted) as u32;
        let hint = (hash >> 8) as usize % REPEATED;
        let likely = HINTS.with(|hints| hints[hint].get());
        if likely.hash == hash && self.items.get(likely.index as usize).is_some_and(|item| item.borrow() == wanted) {
            return likely.index;
        }
        let mut table = self.shards[family][hash as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        let same = |slot: &Slot| slot.hash == hash && self.get(slot.index).borrow() == wanted;
        if let Some(slot) = table.find(spread(hash), same) {
            HINTS.with(|hints| hints[hint].set(*slot));
            return slot.index;
        }
        let index = self.items.push(key.into()) as u32;
        table.insert_unique(spread(hash), Slot { hash, index }, |slot| spread(slot.hash));
        index
    }
}

/// The table wants entropy in both its lowest and its highest bits, and the lowest ones chose the shard.
fn spread(hash: u32) -> u64 {
    (u64::from(hash) << 32) | (u64::from(hash) / SHARDS as u64)
}
