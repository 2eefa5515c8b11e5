//! Between byte offsets and lines and columns. Each costs the logarithm of the text's length, however long its lines.

use std::cell::RefCell;

use document::{Lines, character_start};
use lsp_types::{Position, Range, TextEdit};
use ropey::Rope;

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

/// Lines and columns count from 0. Many places are converted fastest by one of these, and in text order.
pub struct Positions<'a> {
    text: &'a Rope,
    encoding: Encoding,
    /// The length of the text if all of it is ASCII, and else 0.
    ascii_until: u32,
    lines: RefCell<Lines<'a>>,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a Rope, encoding: Encoding) -> Self {
        let ascii_until = if text.len_bytes() == text.len_chars() { text.len_bytes() as u32 } else { 0 };
        Self { text, encoding, ascii_until, lines: Lines::new(text).into() }
    }

    pub fn position(&self, offset: u32) -> Position {
        let mut lines = self.lines.borrow_mut();
        let (start, line) = (lines.start(offset), lines.number(offset) as u32);
        if self.ascii_until >= offset || lines.at_hand(ir::TextRange::new(start, offset)).is_some_and(str::is_ascii) {
            return Position { line, character: offset - start };
        }
        let before = self.text.byte_slice(start as usize..character_start(self.text, offset) as usize);
        let column = match self.encoding {
            Encoding::Utf8 => before.len_bytes(),
            Encoding::Utf16 => before.len_utf16_cu(),
            Encoding::Utf32 => before.len_chars(),
        };
        Position { line, character: column as u32 }
    }

    pub fn range(&self, range: ir::TextRange) -> Range {
        Range { start: self.position(range.start), end: self.position(range.end) }
    }

    /// The ends may come in either order.
    pub fn text_range(&self, range: Range) -> ir::TextRange {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        ir::TextRange::new(start.min(end), start.max(end))
    }

    pub fn edits(&self, edits: Vec<(ir::TextRange, String)>) -> Vec<TextEdit> {
        edits.into_iter().map(|(range, new_text)| TextEdit { range: self.range(range), new_text }).collect()
    }

    /// As LSP asks, a position past the end of its line is that end. One inside a character is that character's start.
    pub fn offset(&self, position: Position) -> u32 {
        let Some(line) = self.text.get_line(position.line as usize) else { return self.text.len_bytes() as u32 };
        let line_break = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
        let (line, column) = (line.slice(..line.len_chars() - line_break), position.character as usize);
        let char = match self.encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Encoding::Utf32 => column.min(line.len_chars()),
        };
        (self.text.line_to_byte(position.line as usize) + line.char_to_byte(char)) as u32
    }
}
