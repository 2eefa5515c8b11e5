//! What may be typed at the cursor. The word there and the tokens before it decide, so the op need not parse.
//!
//! The work is bounded: candidates are made lazily, nearest first, and only until the list is full.

mod clauses;
mod dialects;
mod names;
mod op_parts;
mod ranking;
mod snippets;

use document::Document;
use ir::TextRange;
use rustc_hash::FxHashSet;
use syntax::{Tok, Token};

use super::code::{Code, Window};
use super::form::Writing;

const MOST_ITEMS: usize = 100;
const MOST_SIMILAR: usize = 3;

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
    /// The text with what must follow it, for editors that take snippets.
    pub snippet: Option<String>,
}

impl Completion {
    pub(super) fn new(text: &str, kind: CompletionKind, detail: Option<String>) -> Self {
        Self { text: text.to_owned(), kind, detail, snippet: None }
    }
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
    AttributeName,
    EnumCase,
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
    /// The op whose text the word is in, unless it is the op's name.
    writing: Option<&'a Writing<'a>>,
    goal: Goal,
    items: Vec<Completion>,
    offered: FxHashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// What goes on from the typed text.
    Continuations { with_snippets: bool },
    /// What is nearest to the typed text, and at most this many edits from it.
    Similar { distance: usize },
}

pub fn completions(document: &Document, offset: u32, with_snippets: bool) -> Option<Completions> {
    let (code, offset) = Code::at(document, offset);
    let window = code.window_around(offset)?;
    let range = word_at(&window, offset);
    // A snippet would repeat what already stands behind the name.
    let next = window.tokens.iter().find(|token| token.range.start >= range.end);
    let with_snippets = with_snippets && next.is_none_or(|next| next.kind == Tok::RBrace);
    let items = candidates(code, &window, TextRange::new(range.start, offset), Goal::Continuations { with_snippets })?;
    Some(Completions { range: code.in_file(range), items })
}

/// What the word in `range` may be a misspelling of. Nothing if it is right where it stands.
pub(super) fn similar_names(code: Code<'_>, range: TextRange) -> Vec<String> {
    let Some(window) = code.window_around(range.start) else { return Vec::new() };
    let word = window.text(range);
    let distance = word.rsplit('.').next().map_or(0, |last| last.len() / 3).clamp(1, 3);
    let items = candidates(code, &window, range, Goal::Similar { distance }).unwrap_or_default();
    items.into_iter().map(|item| item.text).filter(|text| text != word).take(MOST_SIMILAR).collect()
}

fn candidates(code: Code<'_>, window: &Window, word: TextRange, goal: Goal) -> Option<Vec<Completion>> {
    let before = &window.tokens[..window.tokens.partition_point(|token| token.range.end <= word.start)];
    let gap = window.text(TextRange::new(before.last().map_or(window.start, |token| token.range.end), word.start));
    let (typed, writing, items, offered) =
        (window.text(word), code.writing_at(word.start), Vec::new(), FxHashSet::default());
    let mut request =
        Request { code, window, start: word.start, typed, before, writing: writing.as_ref(), goal, items, offered };
    match (gap.trim_start().as_bytes(), typed.bytes().next(), &writing) {
        (b"\"", ..) if request.starts_op() => request.offer_ops(true),
        // What is left is the start of a comment or a string.
        ([b'/' | b'"' | b'@', ..], ..) => return None,
        (_, Some(b'%'), _) => request.offer_values(),
        (_, Some(b'^'), _) => request.offer_blocks(),
        (_, Some(b'@'), _) => request.offer_symbols(),
        (_, Some(b'#' | b'!'), _) => request.offer_aliases_and_dialect_items(),
        _ if matches!(goal, Goal::Continuations { .. }) && request.offer_clauses(word_at(window, word.end)) => {}
        _ if request.starts_op() => request.offer_ops(false),
        (.., Some(writing)) => request.offer_op_parts(writing),
        _ => request.offer_anything(),
    }
    Some(request.items)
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
            // A line may also go on with an op that starts above it.
            None => self
                .writing
                .is_none_or(|writing| self.code.ir[writing.op].is_guessed() && writing.open_brackets().is_empty()),
            Some((last, _)) if last.kind == Tok::LBrace => self.writing.is_none(),
            Some((last, results)) if last.kind == Tok::Equal => !results.is_empty() && results.iter().all(is_result),
            Some(_) => false,
        }
    }

    fn is_full(&self) -> bool {
        self.items.len() >= MOST_ITEMS
    }

    fn accepts(&self, text: &str) -> bool {
        match self.goal {
            Goal::Continuations { .. } => text.starts_with(self.typed),
            Goal::Similar { distance } => {
                text.len().abs_diff(self.typed.len()) <= distance && strsim::osa_distance(text, self.typed) <= distance
            }
        }
    }

    /// Adds an item, if it meets the goal and is the first of its name.
    fn offer(&mut self, text: &str, kind: CompletionKind, detail: impl FnOnce() -> Option<String>) {
        if text.is_empty() || self.is_full() || !self.accepts(text) || !self.offered.insert(text.to_owned()) {
            return;
        }
        if let Goal::Similar { distance } = &mut self.goal {
            let own = strsim::osa_distance(text, self.typed);
            if std::mem::replace(distance, own) > own {
                self.items.clear();
            }
        }
        self.items.push(Completion::new(text, kind, detail()));
    }
}
