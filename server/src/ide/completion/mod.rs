//! What may be typed at the cursor. The word there and the tokens before it decide, so the op need not parse.
//!
//! The work is bounded: candidates are made lazily, nearest first, and only until the list is full.

mod clauses;
mod dialects;
mod names;

use document::Document;
use ir::TextRange;
use rustc_hash::FxHashSet;
use syntax::{Tok, Token};

use super::code::{Code, Window};

const MOST_ITEMS: usize = 100;

pub struct Completions {
    /// The whole word at the cursor, which an item replaces.
    pub range: TextRange,
    /// Best first. Typing more may bring others, so an editor must ask again.
    pub items: Vec<Completion>,
}

pub struct Completion {
    pub text: String,
    pub kind: CompletionKind,
    pub detail: Option<String>,
}

#[derive(Clone, Copy)]
pub enum CompletionKind {
    Dialect,
    Op,
    Value,
    Block,
    Symbol,
    Attribute,
    Type,
    Keyword,
}

/// The place being completed, and the list so far.
struct Request<'a> {
    code: Code<'a>,
    window: &'a Window,
    /// Where the word starts.
    start: u32,
    /// The word up to the cursor, with its sigil.
    typed: &'a str,
    /// The tokens of the window before the word.
    before: &'a [Token],
    items: Vec<Completion>,
    offered: FxHashSet<String>,
}

pub fn completions(document: &Document, offset: u32) -> Option<Completions> {
    let (code, offset) = Code::at(document, offset);
    let window = code.window_around(offset)?;
    let range = word_at(&window, offset);
    let before = &window.tokens[..window.tokens.partition_point(|token| token.range.end <= range.start)];
    let gap = window.text(TextRange::new(before.last().map_or(window.start, |token| token.range.end), range.start));
    let typed = window.text(TextRange::new(range.start, offset));
    let (items, offered) = (Vec::new(), FxHashSet::default());
    let mut request = Request { code, window: &window, start: range.start, typed, before, items, offered };
    match (gap.trim_start().as_bytes(), typed.bytes().next()) {
        (b"\"", _) if request.starts_op() => request.offer_ops(true),
        // What is left is the start of a comment or a string.
        ([b'/' | b'"' | b'@', ..], _) => return None,
        (_, Some(b'%')) => request.offer_values(),
        (_, Some(b'^')) => request.offer_blocks(),
        (_, Some(b'@')) => request.offer_symbols(),
        (_, Some(b'#' | b'!')) => request.offer_aliases_and_dialect_items(),
        _ if request.offer_clauses(range) => {}
        _ if request.starts_op() => request.offer_ops(false),
        _ => {
            if !before.last().is_some_and(|token| matches!(token.kind, Tok::Colon | Tok::Arrow | Tok::Less)) {
                request.offer_values();
            }
            request.offer_builtin_types();
            request.offer_aliases('!');
        }
    }
    Some(Completions { range: code.in_file(range), items: request.items })
}

/// With its sigil, and without the dimensions that run into an element type, as in `4x4xf32`.
fn word_at(window: &Window, offset: u32) -> TextRange {
    let in_word = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    let head = window.text(TextRange::new(window.start, offset));
    let tail = window.text(TextRange::new(offset, window.range().end));
    // Only names with these sigils may hold a dash.
    let in_name = |c: char| in_word(c) || c == '-';
    let name_length = |text: &str| text.len() - text.trim_start_matches(in_name).len();
    if let Some(rest) = head.trim_end_matches(in_name).strip_suffix(['%', '^', '#', '!']) {
        return TextRange::new(window.start + rest.len() as u32, offset + name_length(tail) as u32);
    }
    let mut rest = head.trim_end_matches(in_word);
    if rest.ends_with(['<', '?', '*', ']']) {
        let word = &head[rest.len()..];
        let dimensions = word.len() - word.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'x').len();
        rest = &head[..rest.len() + word[..dimensions].rfind('x').map_or(0, |last| last + 1)];
    }
    let start = rest.strip_suffix('@').unwrap_or(rest).len();
    let end = tail.len() - tail.trim_start_matches(in_word).len();
    TextRange::new(window.start + start as u32, offset + end as u32)
}

impl Request<'_> {
    /// Whether the word is where an op has its name.
    fn starts_op(&self) -> bool {
        let is_result = |token: &Token| matches!(token.kind, Tok::Value | Tok::Colon | Tok::Integer | Tok::Comma);
        match self.before.split_last() {
            None => true,
            Some((last, results)) if last.kind == Tok::Equal => !results.is_empty() && results.iter().all(is_result),
            Some(_) => false,
        }
    }

    fn is_full(&self) -> bool {
        self.items.len() >= MOST_ITEMS
    }

    /// Adds an item, if it goes on from what has been typed and is the first of its name.
    fn offer(&mut self, text: &str, kind: CompletionKind, detail: impl FnOnce() -> Option<String>) {
        if text.starts_with(self.typed) && !text.is_empty() && !self.is_full() && self.offered.insert(text.to_owned()) {
            self.items.push(Completion { text: text.to_owned(), kind, detail: detail() });
        }
    }
}
