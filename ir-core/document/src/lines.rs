//! Reading the lines around many places of a rope.

use std::borrow::Cow;

use ir::TextRange;
use ropey::{Rope, str_utils};

/// It searches the rope only for what is outside the chunk that it read last, so places are best given in order.
pub struct Lines<'a> {
    text: &'a Rope,
    chunk: &'a str,
    chunk_start: u32,
    first_line: usize,
    /// A place in the chunk, and how many of its lines end before that.
    counted: (usize, usize),
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a Rope) -> Self {
        Self { text, chunk: "", chunk_start: 0, first_line: 0, counted: (0, 0) }
    }

    /// Counted from 0.
    pub fn number(&mut self, offset: u32) -> usize {
        let at = self.seek(offset);
        let at = self.chunk.floor_char_boundary(at);
        let (from, lines) = if self.counted.0 <= at { self.counted } else { (0, 0) };
        self.counted = (at, lines + str_utils::byte_to_line_idx(&self.chunk[from..], at - from));
        self.first_line + self.counted.1
    }

    /// The line that `offset` is in, with its line break.
    pub fn around(&mut self, offset: u32) -> TextRange {
        let (at, bytes) = (self.seek(offset), self.chunk.as_bytes());
        // A chunk never ends between a `\r` and its `\n`.
        let ends_line = |&index: &usize| !bytes[index..].starts_with(b"\r\n");
        let start = memchr::memchr2_iter(b'\n', b'\r', &bytes[..at]).rfind(ends_line);
        let end = memchr::memchr2_iter(b'\n', b'\r', &bytes[at..]).map(|index| at + index).find(ends_line);
        let mut bound = |line_break: Option<usize>, further: usize| match line_break {
            Some(index) => self.chunk_start + index as u32 + 1,
            None => self.text.line_to_byte(self.number(offset) + further) as u32,
        };
        TextRange::new(bound(start, 0), bound(end, 1))
    }

    /// The text, if that takes neither a search nor a copy.
    pub fn at_hand(&self, range: TextRange) -> Option<&'a str> {
        self.chunk.get(range.moved(self.chunk_start.wrapping_neg()).bytes())
    }

    /// Its ends are moved back to the starts of their characters.
    pub(crate) fn text(&self, range: TextRange) -> Cow<'a, str> {
        self.at_hand(range).map_or_else(|| crate::text_between(self.text, range.start, range.end).into(), Cow::from)
    }

    /// Makes the chunk the one with `offset`, and returns where in it that is. Past the text's end, it is that end.
    fn seek(&mut self, offset: u32) -> usize {
        let at = offset.wrapping_sub(self.chunk_start) as usize;
        if at < self.chunk.len() {
            return at;
        }
        let offset = self.text.len_bytes().min(offset as usize);
        let (chunk, start, _, first_line) = self.text.chunk_at_byte(offset);
        (self.chunk, self.chunk_start, self.first_line, self.counted) = (chunk, start as u32, first_line, (0, 0));
        offset - start
    }
}
