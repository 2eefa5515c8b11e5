//! Formatting. It changes only blanks and tabs: at the start of a line, between tokens, and behind the last token.
//!
//! Each line asks the IR what it belongs to, so a range is formatted without a look at the lines around it.

mod indent;
mod spacing;

use std::borrow::Cow;

use document::{Analysis, Document, Section, SectionKind};
use ir::{OpFlags, OpId, TextRange};
use spacing::Spacing;
use syntax::{Tok, Token, lexer};

pub type Edits = Vec<(TextRange, String)>;

/// At most one edit for each line, in text order.
pub fn format_text(analysis: &Analysis, text: &str) -> Edits {
    let whole = TextRange::at(0, text.len());
    format(analysis, whole, &|range| text[range.bytes()].into(), &|offset| {
        text[..offset as usize].rfind(['\n', '\r']).map_or(0, |before| before as u32 + 1)
    })
}

/// Formats the lines that `range` touches. A range that ends at the start of a line leaves that line out.
pub fn format_range(document: &Document, range: TextRange) -> Edits {
    let text = document.text();
    let line = |offset: u32| text.byte_to_line(offset as usize);
    let line_start = |offset: u32| text.line_to_byte(line(offset)) as u32;
    let end = text.line_to_byte(line(range.end.saturating_sub(1).max(range.start)) + 1) as u32;
    let lines = TextRange::new(line_start(range.start), end);
    format(document.analysis(), lines, &|range| text.byte_slice(range.bytes()).into(), &line_start)
}

fn format<'a>(
    analysis: &Analysis,
    lines: TextRange,
    slice: &dyn Fn(TextRange) -> Cow<'a, str>,
    line_start: &dyn Fn(u32) -> u32,
) -> Edits {
    let mut edits = Vec::new();
    let sections = analysis.sections();
    let touched = sections[sections.partition_point(|section| section.end() <= lines.start)..].iter();
    for section in touched.take_while(|it| it.start < lines.end).filter(|it| it.kind() != SectionKind::Log) {
        let (ir, from) = (section.ir(), lines.start.saturating_sub(section.start));
        // Where an op starts, we are sure to be outside the body of any type.
        let start = ir.last_op_starting_by(from).map_or(0, |op| ir.start_of(op));
        let text = slice(TextRange::new(section.start + start, section.end().min(lines.end)));
        let indent_before = |op_start: u32| {
            let at = section.start + op_start;
            indent::width(&slice(TextRange::new(line_start(at), at)))
        };
        let formatter = Formatter {
            section,
            text: &text,
            start,
            from,
            indent_before: &indent_before,
            ops: ir.ops_starting_in(TextRange::at(start, text.len())),
            misnested: section.misnested(),
            indents: Vec::new(),
            owner: None,
            spacing: Spacing::default(),
            body_end: 0,
            is_body_verbatim: false,
        };
        edits.extend(formatter.run().into_iter().map(|(range, new)| (range.moved(section.start + start), new)));
    }
    edits
}

/// Offsets count from the start of `text`, unless they are said to be in the section.
struct Formatter<'a> {
    section: &'a Section,
    text: &'a str,
    /// Where `text` starts in the section, and where the first line to format does.
    start: u32,
    from: u32,
    /// The indentation of the line that an op starts on, if that is before `from`.
    indent_before: &'a dyn Fn(u32) -> usize,
    /// Those that start in `text`, behind where they start in the section.
    ops: Vec<(u32, OpId)>,
    misnested: Vec<TextRange>,
    indents: Vec<indent::Line>,
    /// That of the last token.
    owner: Option<Owner>,
    spacing: Spacing,
    /// Where the `<...>` of a dialect's type or attribute ends, if we are in one.
    body_end: u32,
    /// Whether the dialect is unknown, which makes that very text the value.
    is_body_verbatim: bool,
}

/// The innermost op around a place.
#[derive(Clone, Copy)]
struct Owner {
    op: OpId,
    /// In the section.
    range: TextRange,
    /// Whether it, or an op around it, has a syntax error.
    is_broken: bool,
    is_opaque: bool,
}

impl Formatter<'_> {
    fn run(mut self) -> Edits {
        let (mut edits, mut line) = (Vec::new(), String::new());
        let mut at = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        while at < self.text.len() {
            let end = lexer::end_of_line(self.text.as_bytes(), at);
            line.clear();
            self.write_line(at, end, &mut line);
            if self.start + at as u32 >= self.from {
                edits.extend(difference(&self.text[at..end], &line).map(|(range, new)| (range.moved(at as u32), new)));
            }
            at = end + 1;
        }
        edits
    }

    fn write_line(&mut self, start: usize, end: usize, out: &mut String) {
        let (text, mut previous) = (&self.text[..end], None::<(Token, Option<Owner>)>);
        let mut at = start;
        loop {
            let next = end - text[at..].trim_start_matches([' ', '\t']).len();
            let (gap, is_in_body) = (&text[at..next], (at as u32) < self.body_end);
            let is_verbatim = is_in_body && self.is_body_verbatim;
            let token = Some(lexer::token_from(text, next)).filter(|it| it.range.start == next as u32 && next < end);
            let owner = self.owner_at(next as u32, previous.map(|(token, _)| token.kind));
            let is_broken = |owner: Option<Owner>| owner.is_some_and(|owner| owner.is_broken);
            let is_guess = |owner: Option<Owner>| owner.is_some_and(|owner| owner.is_broken || owner.is_opaque);
            let starts_op = owner.is_some_and(|owner| owner.range.start == self.start + next as u32);
            match (previous, token) {
                (None, _) if next < end => {
                    let new = self.indent(start as u32, gap, next as u32, owner, is_verbatim || is_broken(owner));
                    *out += &new.map_or(gap.into(), |width| Cow::from(" ".repeat(width)));
                }
                _ if is_verbatim || is_broken(owner) || previous.is_some_and(|(_, owner)| is_broken(owner)) => {
                    *out += gap
                }
                _ if next == end => {}
                (Some((_, before)), _) if is_in_body || is_guess(before) || is_guess(owner) => *out += gap,
                (Some((before, _)), Some(token)) => {
                    *out += self.spacing.between(before.kind, token.kind, !gap.is_empty(), starts_op, &text[next..])
                }
                _ => *out += if gap.is_empty() && text[next..].starts_with("//") { " " } else { gap },
            }
            // What is left is a comment, or holds something that only MLIR takes for a blank.
            let Some(token) = token else { return *out += &text[next..] };
            *out += &text[token.range.bytes()];
            self.spacing.follow(token.kind, starts_op);
            self.enter_body(token);
            (at, previous) = (token.range.end as usize, Some((token, owner)));
        }
    }

    /// Within a line, the owner can change only where an op ends or a block starts.
    fn owner_at(&mut self, at: u32, previous: Option<Tok>) -> Option<Owner> {
        let (ir, offset) = (self.section.ir(), self.start + at);
        let may_start_block = matches!(previous, None | Some(Tok::LBrace | Tok::Colon));
        let goes_on =
            |owner: &Owner| offset < owner.range.end && (!may_start_block || ir[owner.op].regions().is_empty());
        if self.owner.as_ref().is_some_and(goes_on) {
            return self.owner;
        }
        let last = self.ops[..self.ops.partition_point(|&(start, _)| start <= offset)].last();
        let mut ops = last.into_iter().flat_map(|&(_, op)| std::iter::once(op).chain(ir.ancestors(op)));
        let found = ops.find_map(|op| Some((op, ir.span(op).filter(|span| offset < span.range.end)?.range)));
        let damage = self.misnested.get(self.misnested.partition_point(|range| range.end <= offset));
        self.owner = found.map(|(op, range)| Owner {
            op,
            range,
            is_broken: damage.is_some_and(|damage| damage.start <= offset)
                || std::iter::once(op).chain(ir.ancestors(op)).any(|op| ir[op].flags.contains(OpFlags::BROKEN)),
            is_opaque: ir[op].flags.contains(OpFlags::OPAQUE),
        });
        self.owner
    }

    /// Notes where the body ends, if one follows the token. Like MLIR, this goes by characters and not by tokens.
    fn enter_body(&mut self, token: Token) {
        let is_in_body = token.range.start < self.body_end;
        let rest = &self.text[token.range.end as usize..];
        if !matches!(token.kind, Tok::Hash | Tok::Bang) || !rest.starts_with('<') || is_in_body && self.is_body_verbatim
        {
            return;
        }
        let dialect = self.text[token.range.bytes()][1..].split('.').next().unwrap_or_default();
        let is_unknown = self.section.cx().registry.dialect(dialect).is_none();
        if !is_in_body {
            // In an op that we cannot read, the `<` may never be closed.
            let op_end = self.owner.map_or(0, |owner| owner.range.end - self.start).max(token.range.end);
            let rest = &rest[..rest.floor_char_boundary((op_end - token.range.end) as usize)];
            self.body_end = token.range.end + body_length(rest) as u32;
        }
        self.is_body_verbatim = is_unknown;
    }
}

/// From a `<` to behind its `>`, or to the end of the text.
fn body_length(text: &str) -> usize {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0usize);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => at = lexer::token_from(text, at).range.end as usize - 1,
            b'-' if bytes.get(at + 1) == Some(&b'>') => at += 1,
            b'<' => depth += 1,
            b'>' if depth == 1 => return at + 1,
            b'>' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// The least that must be replaced. The lines differ only in blanks, so that starts and ends between characters.
fn difference(old: &str, new: &str) -> Option<(TextRange, String)> {
    let same = |(left, right): &(u8, u8)| left == right;
    let head = old.bytes().zip(new.bytes()).take_while(same).count();
    let tail = old[head..].bytes().rev().zip(new[head..].bytes().rev()).take_while(same).count();
    (old != new)
        .then(|| (TextRange::new(head as u32, (old.len() - tail) as u32), new[head..new.len() - tail].to_owned()))
}
