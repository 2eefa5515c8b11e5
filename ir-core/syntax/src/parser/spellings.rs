//! What pieces of text turned out to mean, so that one that comes again is only looked up.
//!
//! That happens for half of all tokens, and a general hash map needs twice the instructions for it.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

const FEWEST_SLOTS: usize = 64;
/// Past this many, the table would fall out of the processor's cache, so it starts afresh.
const MOST_SLOTS: usize = 8192;
/// A spelling that finds no free slot this near takes that of another, so no text can make a look-up slow.
const PROBES: usize = 8;

pub(super) struct Spellings<'a, V> {
    /// A power of two of them, at most half in use. An entry is in the first free slot from that of its hash.
    slots: Vec<Option<(Spelling<'a>, V)>>,
    used: usize,
}

impl<V> Default for Spellings<'_, V> {
    fn default() -> Self {
        Self { slots: Vec::new(), used: 0 }
    }
}

impl<'a, V: Copy> Spellings<'a, V> {
    #[inline(always)]
    pub fn get(&self, text: &'a [u8]) -> Option<V> {
        let wanted = Spelling::new(text);
        for slot in self.probes(&wanted) {
            let (spelling, value) = self.slots.get(slot)?.as_ref()?;
            if *spelling == wanted {
                return Some(*value);
            }
        }
        None
    }

    #[cold]
    pub fn insert(&mut self, text: &'a [u8], value: V) -> V {
        if self.slots.len() == MOST_SLOTS && 2 * self.used >= MOST_SLOTS {
            self.slots.fill(None);
            self.used = 0;
        } else if 2 * self.used >= self.slots.len() {
            let larger = vec![None; FEWEST_SLOTS.max(2 * self.slots.len())];
            std::mem::replace(&mut self.slots, larger).into_iter().flatten().for_each(|entry| self.place(entry));
        }
        self.place((Spelling::new(text), value));
        self.used += 1;
        value
    }

    fn place(&mut self, entry: (Spelling<'a>, V)) {
        let is_open = |&slot: &usize| self.slots[slot].is_none_or(|(spelling, _)| spelling == entry.0);
        let slot = self.probes(&entry.0).find(is_open).or_else(|| self.probes(&entry.0).next());
        self.slots[slot.unwrap_or_default()] = Some(entry);
    }

    #[inline(always)]
    fn probes(&self, spelling: &Spelling<'_>) -> impl Iterator<Item = usize> + use<'a, V> {
        let (first, mask) = (spelling.hash(), self.slots.len().wrapping_sub(1));
        (0..PROBES).map(move |step| first.wrapping_add(step) & mask)
    }
}

/// Most spellings are so short that their two ends hold all of them, and compare as two numbers.
#[derive(Clone, Copy)]
struct Spelling<'a> {
    ends: [u64; 2],
    text: &'a [u8],
}

impl<'a> Spelling<'a> {
    #[inline(always)]
    fn new(text: &'a [u8]) -> Self {
        let ends = if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
            [u64::from_le_bytes(*first), u64::from_le_bytes(*last)]
        } else if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
            [u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into()]
        } else if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
            [u16::from_le_bytes(*first).into(), u16::from_le_bytes(*last).into()]
        } else {
            [text.first().copied().unwrap_or(0).into(), 0]
        };
        Self { ends, text }
    }

    #[inline]
    fn is_long(&self) -> bool {
        self.text.len() > size_of_val(&self.ends)
    }

    #[inline(always)]
    fn hash(&self) -> usize {
        if self.is_long() {
            return FxBuildHasher.hash_one(self.text) as usize;
        }
        // Every bit of a factor reaches the middle of a product.
        let [first, last] = self.ends.map(|end| end ^ 0x9e37_79b9_7f4a_7c15);
        let product = u128::from(first) * u128::from(last.wrapping_add(self.text.len() as u64));
        ((product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize
    }
}

impl PartialEq for Spelling<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.ends == other.ends && self.text.len() == other.text.len() && (!self.is_long() || self.text == other.text)
    }
}
