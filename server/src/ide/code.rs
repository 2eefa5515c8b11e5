//! One section's IR beside its text. Offsets here count from the start of the section.

use std::fmt::{self, Write};

use dialects::Toolkit;
use document::{Document, Section};
use ir::{BlockId, Context, Ir, OpId, TextRange, ValueId};
use ropey::Rope;
use syntax::{Token, lexer};

/// How far from a place we read, in bytes. A line may hold megabytes of weights.
const REACH: u32 = 4096;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub cx: &'a Context,
    pub ir: &'a Ir,
    pub toolkit: &'a Toolkit,
    section: &'a Section,
    document: &'a Document,
}

/// A few tokens and their text.
pub struct Window {
    pub start: u32,
    text: String,
    pub tokens: Vec<Token>,
}

impl<'a> Code<'a> {
    pub fn new(document: &'a Document, section: &'a Section) -> Self {
        Self { cx: section.cx(), ir: section.ir(), toolkit: document.analysis().toolkit(), section, document }
    }

    /// The section at an offset in the file, and the same place as an offset in that section.
    pub fn at(document: &'a Document, offset: u32) -> (Self, u32) {
        let section = document.analysis().section_at(offset);
        (Self::new(document, section), offset - section.start)
    }

    /// Each section that a range of the file touches, and its part of that range.
    pub fn touching(document: &'a Document, range: TextRange) -> impl Iterator<Item = (Self, TextRange)> {
        let sections = document.analysis().sections();
        let first = sections.partition_point(|section| section.start <= range.start) - 1;
        sections[first..].iter().take_while(move |section| section.start <= range.end).map(move |section| {
            let [start, end] =
                [range.start, range.end].map(|at| at.clamp(section.start, section.end()) - section.start);
            (Self::new(document, section), TextRange::new(start, end))
        })
    }

    pub fn in_file(self, range: TextRange) -> TextRange {
        range.moved(self.section.start)
    }

    pub fn whole(self) -> TextRange {
        TextRange::new(0, self.section.end() - self.section.start)
    }

    /// Counted from 1.
    pub fn line_number(self, offset: u32) -> usize {
        self.text().byte_to_line(self.file_offset(offset) as usize) + 1
    }

    /// What starts a new line that is like the one at `offset`: the same kind of break, and the same indentation.
    pub fn line_break_at(self, offset: u32) -> String {
        self.line_ending_at(offset).to_owned() + &self.indent_at(offset)
    }

    /// With its line break.
    pub fn line_around(self, offset: u32) -> TextRange {
        let line = document::line_around(self.text(), self.file_offset(offset));
        let [start, end] = [line.start, line.end].map(|at| at.saturating_sub(self.section.start));
        TextRange::new(start, end.min(self.whole().end))
    }

    /// The blanks that start the line of `offset`.
    pub fn indent_at(self, offset: u32) -> String {
        let start = self.text().byte_to_char(self.file_offset(self.line_around(offset).start) as usize);
        self.text().chars_at(start).take_while(|c| matches!(c, ' ' | '\t')).collect()
    }

    pub fn line_ending_at(self, offset: u32) -> &'static str {
        let end = self.line_around(offset).end;
        if self.text_of(TextRange::new(end.saturating_sub(2), end)) == "\r\n" { "\r\n" } else { "\n" }
    }

    pub fn text_of(self, range: TextRange) -> String {
        document::text_between(self.text(), self.file_offset(range.start), self.file_offset(range.end))
    }

    /// Whether an error starts in the op's own text.
    pub fn has_error_in(self, op: OpId) -> bool {
        let range = self.op_range(op);
        let is_own = |at: u32| range.touches(at) && self.ir.block_at(op, at).is_none();
        self.section.error_starts().any(is_own)
    }

    /// As a use must spell it.
    pub fn value_name(self, value: ValueId) -> String {
        let spelled = self.ir[value].spelled;
        match spelled.number {
            0 => spelled.name.text(self.cx).to_owned(),
            number => format!("{}#{number}", spelled.name.text(self.cx)),
        }
    }

    fn text(self) -> &'a Rope {
        self.document.text()
    }

    fn file_offset(self, offset: u32) -> u32 {
        self.section.end().min(self.section.start.saturating_add(offset))
    }

    /// The text from the start of `range`, as far as that is within reach.
    pub fn text_within_reach(self, range: TextRange) -> String {
        self.text_of(TextRange::new(range.start, range.end.min(range.start.saturating_add(2 * REACH))))
    }

    /// The tokens from the start of `range`, as far as they are within reach.
    pub fn window(self, range: TextRange) -> Window {
        let text = self.text_within_reach(range);
        let start = document::character_start(self.text(), self.file_offset(range.start)) - self.section.start;
        let tokens = lexer::tokens(&text).map(|token| Token { range: token.range.moved(start), ..token }).collect();
        Window { start, text, tokens }
    }

    /// The tokens around `offset`, from the start of its line or of the last op on that line. Unset far into a string
    /// or a comment.
    pub fn window_around(self, offset: u32) -> Option<Window> {
        self.window_behind(self.ir.last_op_starting_by(offset), offset)
    }

    /// As [`Code::window_around`], where `last` is the last op that starts by `offset`.
    pub fn window_behind(self, last: Option<OpId>, offset: u32) -> Option<Window> {
        let (line, op_start) = (self.line_around(offset), last.map_or(0, |op| self.ir.start_of(op)));
        let start = self.start_within_reach(line.start.max(op_start), offset)?;
        Some(self.window(TextRange::new(start, line.end)))
    }

    /// Where lexing can start, at or behind `from` and within reach of `offset`: not inside a string or a comment.
    fn start_within_reach(self, from: u32, offset: u32) -> Option<u32> {
        let mut start = offset.saturating_sub(REACH);
        if start <= from {
            return Some(from);
        }
        let marks = self.chunks(TextRange::new(from, offset)).flat_map(|(at, chunk)| {
            memchr::memchr3_iter(b'"', b'\\', b'/', chunk).map(move |distance| (at + distance as u32, chunk[distance]))
        });
        let (mut string_start, mut escaped, mut after_slash) = (None, None, None);
        for (at, mark) in marks {
            match (mark, string_start) {
                _ if escaped == Some(at) => {}
                (b'\\', Some(_)) => escaped = Some(at + 1),
                (b'"', Some(opened)) => {
                    (string_start, start) = (None, if opened < start { start.max(at + 1) } else { start })
                }
                (b'"', None) => string_start = Some(at),
                (b'/', None) if after_slash == Some(at) => return None,
                (b'/', None) => after_slash = Some(at + 1),
                _ => {}
            }
        }
        string_start.is_none_or(|opened| opened >= start).then_some(start)
    }

    /// Each place in `range` where `@name` is written, in any spelling, and a few where it is not.
    pub fn places_of_symbol(self, range: TextRange, name: &[u8]) -> impl Iterator<Item = u32> {
        let range = TextRange::new(self.file_offset(range.start), self.file_offset(range.end));
        self.document.places_of_symbol(range, name).into_iter().map(move |at| at - self.section.start)
    }

    /// Each place in `range` where `sigil` is followed by `name`, and a few where it is not.
    pub fn places_like(self, range: TextRange, sigil: u8, name: &'a [u8]) -> impl Iterator<Item = u32> {
        self.chunks(range).flat_map(move |(at, chunk)| {
            let may_match = move |&distance: &usize| {
                let rest = &chunk[distance + 1..];
                rest.starts_with(name) || name.starts_with(rest)
            };
            memchr::memchr_iter(sigil, chunk).filter(may_match).map(move |distance| at + distance as u32)
        })
    }

    /// The text of `range` where it lies, in pieces, each behind its offset.
    fn chunks(self, range: TextRange) -> impl Iterator<Item = (u32, &'a [u8])> {
        let (start, end) = (self.file_offset(range.start) as usize, self.file_offset(range.end) as usize);
        let (chunks, mut next, ..) = self.text().chunks_at_byte(start);
        chunks.map_while(move |chunk| {
            let at = next;
            next += chunk.len();
            let from = at.max(start);
            (from < end).then(|| (from as u32 - self.section.start, &chunk.as_bytes()[from - at..next.min(end) - at]))
        })
    }

    /// The innermost block whose body holds `offset`.
    pub fn block_at(self, offset: u32) -> BlockId {
        let mut ops = self.ir.last_op_starting_by(offset).into_iter().flat_map(|op| self.op_and_ancestors(op));
        ops.find_map(|op| self.ir.block_at(op, offset)).unwrap_or(self.ir.root_block())
    }

    pub fn op_and_ancestors(self, op: OpId) -> impl Iterator<Item = OpId> {
        std::iter::once(op).chain(self.ir.ancestors(op))
    }

    /// An op's text up to its first region.
    pub fn header_range(self, op: OpId) -> TextRange {
        let range = self.ir.range(op);
        let first_region = self.ir[op].regions().iter().filter_map(|&region| self.ir[region].braces).min();
        TextRange::new(range.start, first_region.map_or(range.end, |braces| range.start + braces.start))
    }

    /// The full name of an op, registered or not.
    pub fn op_name(self, op: OpId) -> &'a str {
        self.ir[op].name_text(self.cx)
    }
}

impl Window {
    /// The tokens up to each one that the offset touches, the later one first.
    pub fn up_to_touched(&self, offset: u32) -> impl Iterator<Item = &[Token]> {
        let touched = (0..self.tokens.len()).rev().filter(move |&index| self.tokens[index].range.touches(offset));
        touched.map(|index| &self.tokens[..=index])
    }

    pub fn text(&self, range: TextRange) -> &str {
        self.text.get(range.moved(self.start.wrapping_neg()).bytes()).unwrap_or_default()
    }

    pub fn range(&self) -> TextRange {
        TextRange::at(self.start, self.text.len())
    }
}

/// At most `limit` bytes of a value's text. Writing stops there, so a type that doubles sixty times costs nothing.
pub fn shortened(value: impl fmt::Display, limit: usize) -> String {
    struct Bounded(String, usize);
    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let fitting = text.floor_char_boundary(self.1 - self.0.len());
            self.0.push_str(&text[..fitting]);
            if fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
        }
    }
    let mut out = Bounded(String::new(), limit);
    if write!(out, "{value}").is_ok() { out.0 } else { out.0 + "…" }
}
