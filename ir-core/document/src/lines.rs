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
        let (from, lines) = self.counted;
        let between = |from: usize, to: usize| str_utils::byte_to_line_idx(&self.chunk[from..], to - from);
        self.counted = (at, if from <= at { lines + between(from, at) } else { lines - between(at, from) });
        self.first_line + self.counted.1
    }

    /// The line that `offset` is in, with its line break.
    pub fn around(&mut self, offset: u32) -> TextRange {
        let (at, start) = (self.seek(offset), self.start(offset));
        let mut breaks = memchr::memchr2_iter(b'\n', b'\r', &self.chunk.as_bytes()[at..]).map(|index| at + index);
        let end = breaks.find(|&index| self.ends_line(index)).map(|index| self.chunk_start + index as u32 + 1);
        TextRange::new(start, end.unwrap_or_else(|| self.text.line_to_byte(self.number(offset) + 1) as u32))
    }

    /// Where the line that `offset` is in starts.
    pub fn start(&mut self, offset: u32) -> u32 {
        let at = self.seek(offset);
        match memchr::memchr2_iter(b'\n', b'\r', &self.chunk.as_bytes()[..at]).rfind(|&index| self.ends_line(index)) {
            Some(index) => self.chunk_start + index as u32 + 1,
            None => self.text.line_to_byte(self.number(offset)) as u32,
        }
    }

    /// For a `\r` or `\n` in the chunk, which never ends between the two.
    fn ends_line(&self, index: usize) -> bool {
        !self.chunk.as_bytes()[index..].starts_with(b"\r\n")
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
