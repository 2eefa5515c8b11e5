//! Where the IR below a banner ends, and what follows it.

use ir::TextRange;
use ropey::Rope;

use super::SectionKind;
use crate::section::Edit;
use crate::text_between;

/// The text of one section.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub kind: SectionKind,
    pub range: TextRange,
    /// Whether its op was printed without the module around it.
    pub is_fragment: bool,
    /// From the second line of a printed op to the first `}` that starts a line, counted from the start of the piece.
    pub body: TextRange,
}

impl Piece {
    pub fn new(kind: SectionKind, range: TextRange) -> Self {
        Self { kind, range, is_fragment: false, body: TextRange::default() }
    }
}

/// The pieces of `range`, which reaches from a banner to the next marker.
pub(crate) fn pieces(text: &str, range: TextRange) -> Vec<Piece> {
    let text = &text[..range.end as usize];
    let mut pieces = vec![printed(text, SectionKind::Dump, range.start as usize)];
    let mut log_start = pieces[0].range.end;
    let (mut at, mut follows_blank) = (log_start as usize, true);
    let log = |start: u32, end: u32| (start < end).then(|| Piece::new(SectionKind::Log, TextRange::new(start, end)));
    while let Some((line, next)) = line_at(text, at) {
        if !follows_blank || !(is_module(line) || is_alias(line)) {
            (at, follows_blank) = (next, line.is_empty());
            continue;
        }
        let output = printed(text, SectionKind::Output, at);
        if !output.is_fragment {
            pieces.extend(log(log_start, output.range.start).into_iter().chain([output]));
            log_start = output.range.end;
        }
        at = output.range.end as usize;
    }
    pieces.extend(log(log_start, range.end));
    pieces
}

/// Aliases, an op, and more aliases and resources, as the printer lays them out.
fn printed(text: &str, kind: SectionKind, start: usize) -> Piece {
    let mut piece = Piece { is_fragment: true, ..Piece::new(kind, TextRange::default()) };
    let (mut at, mut has_op, mut is_in_header) = (start, false, false);
    while let Some((line, next)) = line_at(text, at) {
        let line = line.trim_start_matches('\u{feff}');
        let is_first_op = !has_op && !is_beside_op(line) && !is_alias(line);
        let goes_on = is_in_header && line.starts_with([' ', '\t']);
        let is_definition = is_alias(line) && !(has_op && starts_output(text, at));
        if line.starts_with("{-#") {
            at = line_starting_with(text, next, "#-}").and_then(|end| line_at(text, end)).map_or(text.len(), |it| it.1);
        } else if is_first_op && kind == SectionKind::Output && !is_module(line) {
            break;
        } else if is_first_op || goes_on || line.starts_with('}') || is_symbol(line) {
            piece.is_fragment &= !(is_first_op && is_module(line));
            let code = line.rsplit_once("{ //").map_or(line, |(before, _)| &line[..=before.len()]);
            is_in_header = !code.ends_with('{') && !line.starts_with('}');
            (has_op, at) = (true, next);
            if code.ends_with('{') {
                at = line_starting_with(text, next, "}").unwrap_or(text.len());
                if is_first_op && at < text.len() {
                    piece.body = TextRange::new((next - start) as u32, (at - start) as u32);
                }
            }
        } else if is_beside_op(line) || is_definition {
            (at, is_in_header) = (next, false);
        } else {
            break;
        }
    }
    Piece { range: TextRange::new(start as u32, at as u32), ..piece }
}

/// The aliases behind an op follow it directly, so those behind a blank line are of the next.
fn starts_output(text: &str, line_start: usize) -> bool {
    ["\n\n", "\n\r\n", "\r\r"].iter().any(|blank| text[..line_start].ends_with(blank))
}

/// Without the blanks at its end, and where the next line starts.
fn line_at(text: &str, start: usize) -> Option<(&str, usize)> {
    let end = syntax::lexer::end_of_line(text.as_bytes(), start);
    let next = if text[end..].starts_with("\r\n") { end + 2 } else { text.len().min(end + 1) };
    (start < text.len()).then(|| (text[start..end].trim_end(), next))
}

fn line_starting_with(text: &str, from: usize, prefix: &str) -> Option<usize> {
    let found = memchr::memmem::find_iter(&text.as_bytes()[from..], prefix);
    found.map(|distance| from + distance).find(|&at| text[..at].ends_with(['\n', '\r']))
}

fn is_beside_op(line: &str) -> bool {
    line.is_empty() || line.trim_start().starts_with("//")
}

fn is_alias(line: &str) -> bool {
    line.starts_with(['#', '!']) && line.split_once(' ').is_some_and(|(_, rest)| rest.starts_with("= "))
}

fn is_module(line: &str) -> bool {
    ["module {", "module @", "module attributes ", "\"builtin.module\"("].iter().any(|start| line.starts_with(start))
}

/// A further op, such as `func.func private @f`, which someone has added below a dump.
fn is_symbol(line: &str) -> bool {
    let mut words = line.split(' ');
    let is_op_name = |word: &str| word.contains('.') && word.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    words.next().is_some_and(is_op_name) && words.take(2).any(|word| word.starts_with('@'))
}

/// Whether an edit, which has left `text`, is one inside `body` that cannot have moved the end of its piece.
pub(crate) fn keeps_body(text: &Rope, body: TextRange, edit: Edit) -> bool {
    // At its very start, an edit could part the `\r` from the `\n`, or join them.
    body.start < edit.old.start && edit.old.end < body.end && {
        let around = text_between(text, edit.old.start - 1, edit.new_end() + 1);
        line_starting_with(&around, 0, "}").is_none()
    }
}
