//! Where the text has an `@`, and a hash of the name behind it. The IR keeps no places for the uses of symbols.

use std::hash::BuildHasher;

use ir::TextRange;
use ropey::Rope;

use crate::{character_start, text_between};

/// How much of a name is hashed.
const LONGEST_NAME: usize = 256;
/// How many bytes from an `@` decide its key.
const REACH: u32 = LONGEST_NAME as u32 + 8;
/// How much text is copied at a time.
const STRIDE: usize = 1 << 16;
/// The key of a name with an escape, which may spell any name.
const ANY: u32 = 0;

/// Split at the last edit, so that an edit nearby moves few of them, and changes the offsets of none.
#[derive(Default)]
pub(crate) struct SymbolMentions {
    /// Each offset and key, in text order.
    before: Vec<(u32, u32)>,
    /// The same from the end of the text backwards, with the distance from there for an offset.
    after: Vec<(u32, u32)>,
    text_len: u32,
}

impl SymbolMentions {
    pub fn new(text: &Rope) -> Self {
        let mut mentions = Self { text_len: text.len_bytes() as u32, ..Self::default() };
        mentions.read(text, TextRange::at(0, text.len_bytes()));
        mentions
    }

    /// Follows an edit that put `inserted` bytes in place of `old`, and left `text`.
    pub fn edit(&mut self, text: &Rope, old: TextRange, inserted: usize) {
        let (from, len) = (old.start.saturating_sub(REACH), self.text_len);
        let flipped = |(offset, key): (u32, u32)| (len - offset, key);
        let passed = self.after.partition_point(|&(distance, _)| len - distance >= old.end);
        self.before.extend(self.after.drain(passed..).rev().map(flipped));
        let behind = self.before.partition_point(|&(offset, _)| offset < old.end);
        self.after.extend(self.before.drain(behind..).rev().map(flipped));
        self.before.truncate(self.before.partition_point(|&(offset, _)| offset < from));
        self.text_len = text.len_bytes() as u32;
        self.read(text, TextRange::new(from, old.start + inserted as u32));
    }

    fn read(&mut self, text: &Rope, range: TextRange) {
        for from in (range.start..range.end).step_by(STRIDE) {
            let (start, end) = (character_start(text, from), range.end.min(from.saturating_add(STRIDE as u32)));
            let piece = text_between(text, start, end.saturating_add(REACH));
            let bytes = piece.as_bytes();
            for at in memchr::memchr_iter(b'@', &bytes[..(end - start) as usize]) {
                let rest = &bytes[at + 1..];
                self.before.push((start + at as u32, key(rest.strip_prefix(b"\"").unwrap_or(rest))));
            }
        }
    }

    /// Each place in `range` where `@name` is written, in any spelling, and a few where it is not.
    pub fn find(&self, range: TextRange, name: &[u8]) -> Vec<u32> {
        let (wanted, len) = (key(name), self.text_len);
        let matches = |&&(_, key): &&(u32, u32)| key == wanted || key == ANY;
        let [first, last] = [range.start, range.end].map(|at| self.before.partition_point(|it| it.0 < at));
        let before = self.before[first..last.max(first)].iter().filter(matches).map(|it| it.0);
        let [first, last] = [range.end, range.start].map(|at| self.after.partition_point(|it| len - it.0 >= at));
        let after = self.after[first..last.max(first)].iter().rev().filter(matches).map(|it| len - it.0);
        before.chain(after).collect()
    }
}

/// Of the start of `text` that a name without quotes could be made of.
fn key(text: &[u8]) -> u32 {
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
    let len = text.iter().take(LONGEST_NAME).take_while(is_plain).count();
    if text.get(len) == Some(&b'\\') { ANY } else { rustc_hash::FxBuildHasher.hash_one(&text[..len]) as u32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(mentions: &SymbolMentions, name: &str) -> Vec<u32> {
        mentions.find(TextRange::new(0, mentions.text_len), name.as_bytes())
    }

    #[test]
    fn only_the_places_of_a_name_are_left_to_resolve() {
        let others: String = (0..20_000).map(|number| format!("@f{number} @\"f.{number}\" ")).collect();
        let mentions = SymbolMentions::new(&Rope::from_str(&format!("@f @\"f\" @\"\\66\" {others}")));
        assert_eq!(find(&mentions, "f"), [0, 3, 8]);
        assert_eq!(mentions.before.len(), 40_003);
    }

    #[test]
    fn edits_leave_what_a_fresh_search_finds() {
        let (mut rng, mut text) = (fastrand::Rng::with_seed(1), Rope::new());
        let (mut mentions, long) = (SymbolMentions::new(&text), "a".repeat(LONGEST_NAME - 1));
        for _ in 0..1000 {
            let start = rng.usize(..=text.len_chars());
            let end = text.len_chars().min(start + rng.usize(..3));
            let old = TextRange::new(text.char_to_byte(start) as u32, text.char_to_byte(end) as u32);
            let new = ["@", "@a", "a", "\"", "\\", " ", "é", &format!("@{long}")][rng.usize(..8)].to_owned();
            text.remove(start..end);
            text.insert(start, &new);
            mentions.edit(&text, old, new.len());
            let fresh = SymbolMentions::new(&text);
            for name in ["a", "aa", &long] {
                assert_eq!(find(&mentions, name), find(&fresh, name));
            }
        }
    }
}
