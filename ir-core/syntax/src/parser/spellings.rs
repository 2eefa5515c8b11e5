//! What pieces of text turned out to mean, so that one that comes again is only looked up.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

/// Past this many, the table would fall out of the processor's cache, so it starts afresh.
const MOST_ENTRIES: usize = 7 << 9;

pub(super) struct Spellings<'a, V>(FxHashMap<Spelling<'a>, V>);

impl<V> Default for Spellings<'_, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<'a, V: Copy> Spellings<'a, V> {
    #[inline]
    pub fn get(&self, text: &'a str) -> Option<V> {
        self.0.get(&Spelling::new(text)).copied()
    }

    #[cold]
    pub fn insert(&mut self, text: &'a str, value: V) -> V {
        if self.0.len() == MOST_ENTRIES {
            self.0.clear();
        }
        self.0.insert(Spelling::new(text), value);
        value
    }
}

/// Most spellings are so short that their two ends hold all of them, and compare as two numbers.
struct Spelling<'a> {
    ends: [u64; 2],
    text: &'a str,
}

impl<'a> Spelling<'a> {
    #[inline]
    fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends = if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            [u64::from_le_bytes(*first), u64::from_le_bytes(*last)]
        } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            [u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into()]
        } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            [u16::from_le_bytes(*first).into(), u16::from_le_bytes(*last).into()]
        } else {
            [bytes.first().copied().unwrap_or(0).into(), 0]
        };
        Self { ends, text }
    }

    #[inline]
    fn is_long(&self) -> bool {
        self.text.len() > size_of_val(&self.ends)
    }
}

impl Hash for Spelling<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        if self.is_long() {
            hasher.write(self.text.as_bytes());
        } else {
            // A product's low bits ignore the high bits of its factors, so both halves of it are used.
            let [first, last] = self.ends.map(|end| end ^ 0x9e37_79b9_7f4a_7c15);
            let product = u128::from(first) * u128::from(last.wrapping_add(self.text.len() as u64));
            hasher.write_u64(product as u64 ^ (product >> 64) as u64);
        }
    }
}

impl PartialEq for Spelling<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.ends == other.ends && self.text.len() == other.text.len() && (!self.is_long() || self.text == other.text)
    }
}

impl Eq for Spelling<'_> {}
