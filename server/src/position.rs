//! Between byte offsets and lines and columns. Each costs the logarithm of the text's length, however long its lines.

use document::{character_start, line_around};
use lsp_types::{Position, Range, TextEdit};
use ropey::Rope;

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

/// Lines and columns count from 0.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub text: &'a Rope,
    pub encoding: Encoding,
}

impl Positions<'_> {
    pub fn position(self, offset: u32) -> Position {
        let is_ascii = self.text.len_bytes() == self.text.len_chars();
        let offset =
            if is_ascii { offset.min(self.text.len_bytes() as u32) } else { character_start(self.text, offset) };
        let before = line_around(self.text, offset).start as usize..offset as usize;
        let column = match self.encoding {
            Encoding::Utf16 if !is_ascii => self.text.byte_slice(before).len_utf16_cu(),
            Encoding::Utf32 if !is_ascii => self.text.byte_slice(before).len_chars(),
            _ => before.len(),
        };
        Position { line: self.text.byte_to_line(offset as usize) as u32, character: column as u32 }
    }

    pub fn range(self, range: ir::TextRange) -> Range {
        Range { start: self.position(range.start), end: self.position(range.end) }
    }

    /// As [`Self::range`], but faster for many ranges in text order.
    pub fn ranges_in_order(self) -> impl FnMut(ir::TextRange) -> Range {
        let mut lines = document::Lines::new(self.text);
        let mut position = move |offset: u32| {
            let start = lines.around(offset).start;
            match lines.at_hand(ir::TextRange::new(start, offset)).filter(|before| before.is_ascii()) {
                Some(_) => Position { line: lines.number(offset) as u32, character: offset - start },
                None => self.position(offset),
            }
        };
        move |range| Range { start: position(range.start), end: position(range.end) }
    }

    /// The ends may come in either order.
    pub fn text_range(self, range: Range) -> ir::TextRange {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        ir::TextRange::new(start.min(end), start.max(end))
    }

    pub fn edits(self, edits: Vec<(ir::TextRange, String)>) -> Vec<TextEdit> {
        edits.into_iter().map(|(range, new_text)| TextEdit { range: self.range(range), new_text }).collect()
    }

    /// As LSP asks, a position past the end of its line is that end. One inside a character is that character's start.
    pub fn offset(self, position: Position) -> u32 {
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
