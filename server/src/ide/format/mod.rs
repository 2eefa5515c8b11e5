//! Formatting. It changes only blanks and tabs: at the start of a line, between tokens, and behind the last token.
//!
//! Each line asks the IR what it belongs to, so a range is formatted without a look at the lines around it.

mod indent;
mod spacing;

use std::borrow::Cow;
use std::sync::Arc;

use dialects::Toolkit;
use document::{Document, Section, SectionKind, Settings};
use ir::{BlockId, OpFlags, OpId, TextRange};
use spacing::Spacing;
use syntax::{Tok, Token, lexer};

pub type Edits = Vec<(TextRange, String)>;

/// At most one edit for each line, in text order.
pub fn format_text(toolkit: &Arc<Toolkit>, settings: Settings, text: &str) -> Edits {
    let line_start = |offset: u32| text[..offset as usize].rfind(['\n', '\r']).map_or(0, |before| before as u32 + 1);
    let format = |section: &Section| {
        format_section(section, TextRange::at(0, text.len()), &|range| text[range.bytes()].into(), &line_start)
    };
    document::map_unchecked_sections(toolkit, settings, text, format).into_iter().flatten().collect()
}

/// Formats the lines that `range` touches. A range that ends at the start of a line leaves that line out.
pub fn format_range(document: &Document, range: TextRange) -> Edits {
    let (text, sections) = (document.text(), document.analysis().sections());
    let line = |offset: u32| text.byte_to_line(offset as usize);
    let line_start = |offset: u32| text.line_to_byte(line(offset)) as u32;
    let end = text.line_to_byte(line(range.end.saturating_sub(1).max(range.start)) + 1) as u32;
    let lines = TextRange::new(line_start(range.start), end);
    let touched = sections[sections.partition_point(|section| section.end() <= lines.start)..].iter();
    let format = |section| format_section(section, lines, &|range| text.byte_slice(range.bytes()).into(), &line_start);
    touched.take_while(|section| section.start < lines.end).flat_map(format).collect()
}

fn format_section<'a>(
    section: &Section,
    lines: TextRange,
    slice: &dyn Fn(TextRange) -> Cow<'a, str>,
    line_start: &dyn Fn(u32) -> u32,
) -> Edits {
    if section.kind() == SectionKind::Log {
        return Vec::new();
    }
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
        started_ops: 0,
        misnested: section.misnested(),
        unbalanced_from: section.unbalanced_from().unwrap_or(u32::MAX),
        indents: Vec::new(),
        owner: None,
        nesting: Nesting::default(),
        spacing: Spacing::default(),
        body_end: 0,
        is_body_verbatim: false,
        change: None,
    };
    formatter.run()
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
    /// How many of `ops` have started by the last token.
    started_ops: usize,
    misnested: Vec<TextRange>,
    /// In the section.
    unbalanced_from: u32,
    indents: Vec<indent::Line>,
    /// That of the last token.
    owner: Option<Owner>,
    /// That of the last owner, which is mostly that of the next one too.
    nesting: Nesting,
    spacing: Spacing,
    /// Where the `<...>` of a dialect's type or attribute ends, if we are in one.
    body_end: u32,
    /// Whether the dialect is unknown, which makes that very text the value.
    is_body_verbatim: bool,
    /// The line from its first wrong gap to its last one so far, and what that should be.
    change: Option<(TextRange, String)>,
}

/// What the ops of a block have in common.
#[derive(Clone, Copy, Default)]
struct Nesting {
    block: Option<BlockId>,
    /// How many ops are around it, not counting the root.
    depth: usize,
    is_broken: bool,
}

/// The innermost op around a place.
#[derive(Clone, Copy)]
struct Owner {
    op: OpId,
    /// In the section.
    range: TextRange,
    depth: usize,
    has_regions: bool,
    /// Whether it, or an op around it, has a syntax error.
    is_broken: bool,
    is_opaque: bool,
}

impl Formatter<'_> {
    /// The edits count from the start of the file.
    fn run(mut self) -> Edits {
        let (text, mut edits) = (self.text, Vec::new());
        let mut at = text.len() - text.trim_start_matches('\u{feff}').len();
        while at < text.len() {
            let end = lexer::end_of_line(text.as_bytes(), at);
            self.format_line(at, end);
            if let Some((old, new)) = self.change.take().filter(|_| self.start + at as u32 >= self.from) {
                let (range, new) = difference(&text[old.bytes()], &new);
                edits.push((range.moved(self.section.start + self.start + old.start), new));
            }
            at = end + 1;
        }
        edits
    }

    fn format_line(&mut self, start: usize, end: usize) {
        let (text, mut at) = (&self.text[..end], start);
        // The last token of the line, whether its op is broken, and whether that is broken or opaque.
        let (mut previous, mut follows_broken, mut follows_guess) = (None::<Tok>, false, false);
        let mut open_brackets = 0u32;
        loop {
            let next = at + text.as_bytes()[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            let (gap, is_in_body) = (TextRange::new(at as u32, next as u32), (at as u32) < self.body_end);
            let token = Some(lexer::token_from(text, next)).filter(|it| it.range.start == gap.end && next < end);
            self.find_owner(gap.end, previous);
            let is_broken = self.owner.as_ref().is_some_and(|owner| owner.is_broken);
            let is_guess = is_broken || self.owner.as_ref().is_some_and(|owner| owner.is_opaque);
            let starts_op = self.owner.as_ref().is_some_and(|owner| owner.range.start == self.start + gap.end);
            let stays = is_in_body && self.is_body_verbatim || is_broken;
            let blanks = match (previous, token) {
                (None, _) if next < end => self.indent(gap, stays),
                _ if stays || follows_broken => None,
                _ if next == end => Some(0),
                (Some(_), _) if is_in_body || follows_guess || is_guess => None,
                (Some(before), Some(token)) => {
                    Some(self.spacing.wants_blank(before, token.kind, at < next, starts_op, &text[next..]).into())
                }
                _ => (at == next && text[next..].starts_with("//")).then_some(1),
            };
            if let Some(blanks) = blanks
                && (blanks != next - at || text.as_bytes()[at..next].contains(&b'\t'))
            {
                self.replace(gap, blanks);
            }
            // What is left is a comment, or holds something that only MLIR takes for a blank.
            let Some(token) = token else { break };
            match token.kind {
                Tok::LParen | Tok::LSquare | Tok::LBrace | Tok::Less if is_broken => open_brackets += 1,
                Tok::RParen | Tok::RSquare | Tok::RBrace | Tok::Greater => {
                    open_brackets = open_brackets.saturating_sub(1)
                }
                _ => {}
            }
            self.spacing.follow(token.kind, starts_op);
            if matches!(token.kind, Tok::Hash | Tok::Bang) {
                self.enter_body(token);
            }
            (at, previous) = (token.range.end as usize, Some(token.kind));
            (follows_broken, follows_guess) = (is_broken, is_guess);
        }
        // With a bracket open, a broken op goes on as far as lines are indented more than it is.
        if open_brackets > 0 {
            self.unbalanced_from = self.unbalanced_from.min(self.start + end as u32);
        }
    }

    fn replace(&mut self, gap: TextRange, blanks: usize) {
        let (old, new) = self.change.get_or_insert_with(|| (TextRange::at(gap.start, 0), String::new()));
        *new += &self.text[old.end as usize..gap.start as usize];
        new.extend(std::iter::repeat_n(' ', blanks));
        old.end = gap.end;
    }

    /// Within a line, the owner can change only where an op ends or a block starts.
    #[inline]
    fn find_owner(&mut self, at: u32, previous: Option<Tok>) {
        let offset = self.start + at;
        let may_start_block = matches!(previous, None | Some(Tok::LBrace | Tok::Colon));
        if !self.owner.as_ref().is_some_and(|it| offset < it.range.end && !(may_start_block && it.has_regions)) {
            self.owner = self.owner_at(offset);
        }
    }

    /// `offset` is in the section, and never less than the last time.
    fn owner_at(&mut self, offset: u32) -> Option<Owner> {
        let ir = self.section.ir();
        self.started_ops += self.ops[self.started_ops..].iter().take_while(|&&(start, _)| start <= offset).count();
        let &(_, last) = self.ops[..self.started_ops].last()?;
        let reaching = |op: OpId| Some((op, ir.span(op).filter(|span| offset < span.range.end)?.range));
        let (op, range) = reaching(last).or_else(|| ir.ancestors(last).find_map(reaching))?;
        let is_broken = |op: OpId| ir[op].flags.contains(OpFlags::BROKEN);
        if self.nesting.block != ir[op].parent() {
            let depth = ir.ancestors(op).skip(1).count();
            self.nesting = Nesting { block: ir[op].parent(), depth, is_broken: ir.ancestors(op).any(is_broken) };
        }
        let damage = self.misnested.get(self.misnested.partition_point(|range| range.end <= offset));
        Some(Owner {
            op,
            range,
            depth: self.nesting.depth,
            has_regions: !ir[op].regions().is_empty(),
            is_broken: damage.is_some_and(|damage| damage.start <= offset) || self.nesting.is_broken || is_broken(op),
            is_opaque: ir[op].flags.contains(OpFlags::OPAQUE),
        })
    }

    /// Notes where the body ends, if one follows the token. Like MLIR, this goes by characters and not by tokens.
    fn enter_body(&mut self, token: Token) {
        let is_in_body = token.range.start < self.body_end;
        let rest = &self.text[token.range.end as usize..];
        if !rest.starts_with('<') || is_in_body && self.is_body_verbatim {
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

/// The least that must be replaced. The texts differ only in blanks, so that starts and ends between characters.
fn difference(old: &str, new: &str) -> (TextRange, String) {
    let same = |(left, right): &(u8, u8)| left == right;
    let head = old.bytes().zip(new.bytes()).take_while(same).count();
    let tail = old[head..].bytes().rev().zip(new[head..].bytes().rev()).take_while(same).count();
    (TextRange::new(head as u32, (old.len() - tail) as u32), new[head..new.len() - tail].to_owned())
}
