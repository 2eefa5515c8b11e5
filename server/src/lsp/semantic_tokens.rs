//! Semantic tokens. Editors ask for a delta after every edit, so that must not cost a pass over a large file.

use std::hash::BuildHasher;
use std::ops::Range;

use document::Document;
use ir::TextRange;
use lsp_types::{
    Full, SemanticToken, SemanticTokens, SemanticTokensDelta, SemanticTokensDeltaParams, SemanticTokensDeltaResponse,
    SemanticTokensEdit, SemanticTokensFullDelta, SemanticTokensLegend, SemanticTokensOptions,
    SemanticTokensOptionsRange, SemanticTokensParams, SemanticTokensRangeParams,
};
use rayon::prelude::*;
use ropey::Rope;

use super::Server;
use crate::ide;
use crate::position::Encoding;

/// In the order of [`ide::TokenClass`].
const TYPES: [&str; 12] = [
    "function",
    "keyword",
    "variable",
    "parameter",
    "label",
    "method",
    "type",
    "enumMember",
    "property",
    "number",
    "string",
    "comment",
];
/// In a longer file, a delta looks only at the lines near the edits.
const MOST_LINES: usize = 1000;
const LINES_AROUND_EDITS: usize = 40;
const LINES_PER_THREAD: usize = 4096;

/// What the client was last sent, and what has been edited since.
#[derive(Default)]
pub struct SentTokens {
    id: u64,
    lines: Vec<Line>,
    /// How many lines at each end of the text no edit has touched.
    untouched: (usize, usize),
}

#[derive(Clone, Copy, PartialEq)]
struct Line {
    count: u32,
    hash: u32,
}

/// The tokens of some lines. In place of a distance, each has the number of its line.
#[derive(Default)]
struct Encoded {
    tokens: Vec<SemanticToken>,
    lines: Vec<Line>,
}

impl SentTokens {
    /// `new` is the part of `text` that an edit has written.
    pub fn follow_edit(&mut self, text: &Rope, new: TextRange) {
        if !self.lines.is_empty() {
            let (first, last) = (text.byte_to_line(new.start as usize), text.byte_to_line(new.end as usize));
            self.untouched = (self.untouched.0.min(first), self.untouched.1.min(text.len_lines() - last - 1));
        }
    }

    pub fn follow_new_text(&mut self) {
        self.untouched = (0, 0);
    }

    fn next_id(&mut self) -> Option<String> {
        (self.id, self.untouched) = (self.id + 1, (usize::MAX, usize::MAX));
        Some(self.id.to_string())
    }

    fn full(&mut self, document: &Document, encoding: Encoding) -> SemanticTokens {
        let Encoded { mut tokens, lines } = Encoded::new(document, encoding, 0..usize::MAX);
        make_relative(&mut tokens, 0);
        self.lines = lines;
        SemanticTokens { result_id: self.next_id(), data: tokens }
    }

    fn delta(&mut self, document: &Document, encoding: Encoding) -> Option<SemanticTokensEdit> {
        let (old_len, new_len) = (self.lines.len(), document.text().len_lines());
        let margin = if new_len <= MOST_LINES { MOST_LINES } else { LINES_AROUND_EDITS };
        let head = self.untouched.0.saturating_sub(margin).min(old_len.min(new_len));
        let tail = self.untouched.1.saturating_sub(margin).min(old_len.min(new_len) - head);
        let Encoded { mut tokens, lines } = Encoded::new(document, encoding, head..new_len - tail);
        let old = &self.lines[head..old_len - tail];
        let same_head = old.iter().zip(&lines).take_while(|(old, new)| old == new).count();
        let (old, new) = (&old[same_head..], &lines[same_head..]);
        let same_tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        let (old, new, first) = (&old[..old.len() - same_tail], &new[..new.len() - same_tail], head + same_head);
        if old.is_empty() && new.is_empty() {
            return None;
        }
        let integers = |lines: &[Line]| 5 * lines.iter().map(|line| line.count).sum::<u32>();
        let (start, mut delete_count, end) = (integers(&self.lines[..first]), integers(old), first + new.len());
        self.lines.splice(first..first + old.len(), new.iter().copied());
        tokens.retain(|token| (first..end).contains(&(token.delta_line as usize)));
        let previous = self.lines[..first].iter().rposition(|line| line.count > 0).unwrap_or(0);
        let last_line = make_relative(&mut tokens, previous as u32);
        let mut data: Vec<u32> = tokens.into_iter().flat_map(<[u32; 5]>::from).collect();
        // The next token counts its line from the last of these.
        if let Some(distance) = self.lines[end..].iter().position(|line| line.count > 0) {
            data.push((end + distance) as u32 - last_line);
            delete_count += 1;
        }
        Some(SemanticTokensEdit { start, delete_count, data: Some(data) })
    }
}

impl Encoded {
    fn new(document: &Document, encoding: Encoding, lines: Range<usize>) -> Self {
        let end = lines.end.min(document.text().len_lines());
        if end.saturating_sub(lines.start) <= LINES_PER_THREAD {
            return Self::on_one_thread(document, encoding, lines);
        }
        let of_run = |first: usize| Self::on_one_thread(document, encoding, first..end.min(first + LINES_PER_THREAD));
        let runs: Vec<Self> = (lines.start..end).into_par_iter().step_by(LINES_PER_THREAD).map(of_run).collect();
        let tokens = Vec::with_capacity(runs.iter().map(|run| run.tokens.len()).sum());
        let mut all = Self { tokens, lines: Vec::new() };
        for run in runs {
            all.tokens.extend(run.tokens);
            all.lines.extend(run.lines);
        }
        all
    }

    fn on_one_thread(document: &Document, encoding: Encoding, lines: Range<usize>) -> Self {
        let (mut encoded, first) = (Self::default(), lines.start);
        ide::semantic_tokens(document, lines, |line, tokens| {
            let is_ascii = line.is_ascii();
            let units = |bytes: Range<usize>| match encoding {
                Encoding::Utf16 if !is_ascii => line[bytes].encode_utf16().count() as u32,
                Encoding::Utf32 if !is_ascii => line[bytes].chars().count() as u32,
                _ => bytes.len() as u32,
            };
            let (mut previous, mut hash) = (0, 0);
            for token in tokens {
                let (start, length) = (units(previous..token.bytes.start), units(token.bytes.clone()));
                let (class, modifiers) = (token.class as u32, u32::from(token.is_definition));
                hash = rustc_hash::FxBuildHasher.hash_one((hash, start, length, class, modifiers));
                encoded.tokens.push([(first + encoded.lines.len()) as u32, start, length, class, modifiers].into());
                previous = token.bytes.start;
            }
            encoded.lines.push(Line { count: tokens.len() as u32, hash: (hash >> 32 ^ hash) as u32 });
        });
        encoded
    }
}

/// Turns numbers of lines into distances, the first from `line`. Returns the line of the last token.
fn make_relative(tokens: &mut [SemanticToken], mut line: u32) -> u32 {
    for token in tokens {
        (token.delta_line, line) = (token.delta_line - line, token.delta_line);
    }
    line
}

pub(super) fn options() -> SemanticTokensOptions {
    SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: TYPES.map(String::from).into(),
            token_modifiers: vec!["declaration".into()],
        },
        range: Some(SemanticTokensOptionsRange::Bool(true)),
        full: Some(Full::SemanticTokensFullDelta(SemanticTokensFullDelta { delta: Some(true) })),
        ..Default::default()
    }
}

pub(super) fn full(server: &Server, params: SemanticTokensParams) -> Option<SemanticTokens> {
    let open = server.documents.get(&params.text_document.uri)?;
    Some(open.sent_tokens.borrow_mut().full(open.analyzed()?, server.client.encoding))
}

pub(super) fn delta(server: &Server, params: SemanticTokensDeltaParams) -> Option<SemanticTokensDeltaResponse> {
    let open = server.documents.get(&params.text_document.uri)?;
    let (document, mut sent) = (open.analyzed()?, open.sent_tokens.borrow_mut());
    if sent.lines.is_empty() || params.previous_result_id != sent.id.to_string() {
        return Some(SemanticTokensDeltaResponse::SemanticTokens(sent.full(document, server.client.encoding)));
    }
    let edits = Vec::from_iter(sent.delta(document, server.client.encoding));
    Some(SemanticTokensDeltaResponse::SemanticTokensDelta(SemanticTokensDelta { result_id: sent.next_id(), edits }))
}

/// Whole lines are sent.
pub(super) fn range(server: &Server, params: SemanticTokensRangeParams) -> Option<SemanticTokens> {
    let ((document, _), range) = (server.document(&params.text_document.uri)?, params.range);
    let lines = range.start.line as usize..range.end.line as usize + usize::from(range.end.character > 0);
    let mut tokens = Encoded::new(document, server.client.encoding, lines).tokens;
    make_relative(&mut tokens, 0);
    Some(SemanticTokens { result_id: None, data: tokens })
}
