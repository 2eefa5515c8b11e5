//! Semantic tokens. Editors ask for a delta after every edit, so that must not cost a pass over a large file.

use std::hash::BuildHasher;
use std::ops::Range;

use document::Document;
use ir::TextRange;
use lsp_types::{
    Full, SemanticTokensDelta, SemanticTokensDeltaParams, SemanticTokensEdit, SemanticTokensFullDelta,
    SemanticTokensLegend, SemanticTokensOptions, SemanticTokensOptionsRange, SemanticTokensParams,
    SemanticTokensRangeParams,
};
use rayon::prelude::*;
use ropey::Rope;
use serde::Serialize;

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

/// The five numbers of LSP. Until [`Tokens::make_relative`], the first is the number of its line.
type Token = [u32; 5];

/// In the runs that threads made, as joining those would double the memory.
#[derive(Default)]
struct Tokens(Vec<Vec<Token>>);

impl Serialize for Tokens {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().flat_map(|run| run.as_flattened()))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SemanticTokens {
    #[serde(skip_serializing_if = "Option::is_none")]
    result_id: Option<String>,
    data: Tokens,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum FullOrDelta {
    Full(SemanticTokens),
    Delta(SemanticTokensDelta),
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
        let (mut tokens, lines) = encode(document, encoding, 0..usize::MAX);
        tokens.make_relative(0);
        self.lines = lines;
        SemanticTokens { result_id: self.next_id(), data: tokens }
    }

    fn delta(&mut self, document: &Document, encoding: Encoding) -> Option<SemanticTokensEdit> {
        let (old_len, new_len) = (self.lines.len(), document.text().len_lines());
        let margin = if new_len <= MOST_LINES { MOST_LINES } else { LINES_AROUND_EDITS };
        let head = self.untouched.0.saturating_sub(margin).min(old_len.min(new_len));
        let tail = self.untouched.1.saturating_sub(margin).min(old_len.min(new_len) - head);
        let (mut tokens, lines) = encode(document, encoding, head..new_len - tail);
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
        tokens.0.iter_mut().for_each(|run| run.retain(|&[line, ..]| (first..end).contains(&(line as usize))));
        let previous = self.lines[..first].iter().rposition(|line| line.count > 0).unwrap_or(0);
        let last_line = tokens.make_relative(previous as u32);
        let mut data: Vec<u32> = tokens.0.concat().into_flattened();
        // The next token counts its line from the last of these.
        if let Some(distance) = self.lines[end..].iter().position(|line| line.count > 0) {
            data.push((end + distance) as u32 - last_line);
            delete_count += 1;
        }
        Some(SemanticTokensEdit { start, delete_count, data: Some(data) })
    }
}

fn encode(document: &Document, encoding: Encoding, lines: Range<usize>) -> (Tokens, Vec<Line>) {
    let end = lines.end.min(document.text().len_lines());
    let of_run = |first: usize| encode_run(document, encoding, first..end.min(first + LINES_PER_THREAD));
    let (runs, lines): (_, Vec<_>) = if end.saturating_sub(lines.start) <= LINES_PER_THREAD {
        [of_run(lines.start)].into_iter().unzip()
    } else {
        (lines.start..end).into_par_iter().step_by(LINES_PER_THREAD).map(of_run).unzip()
    };
    (Tokens(runs), lines.concat())
}

fn encode_run(document: &Document, encoding: Encoding, numbers: Range<usize>) -> (Vec<Token>, Vec<Line>) {
    let (mut encoded, mut lines, first) = (Vec::new(), Vec::new(), numbers.start);
    ide::semantic_tokens(document, numbers, |line, tokens| {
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
            encoded.push([(first + lines.len()) as u32, start, length, class, modifiers]);
            previous = token.bytes.start;
        }
        lines.push(Line { count: tokens.len() as u32, hash: (hash >> 32 ^ hash) as u32 });
    });
    (encoded, lines)
}

impl Tokens {
    /// Turns numbers of lines into distances, the first from `line`. Returns the line of the last token.
    fn make_relative(&mut self, mut line: u32) -> u32 {
        for [own, ..] in self.0.iter_mut().flatten() {
            (*own, line) = (*own - line, *own);
        }
        line
    }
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

pub(super) fn delta(server: &Server, params: SemanticTokensDeltaParams) -> Option<FullOrDelta> {
    let open = server.documents.get(&params.text_document.uri)?;
    let (document, mut sent) = (open.analyzed()?, open.sent_tokens.borrow_mut());
    if sent.lines.is_empty() || params.previous_result_id != sent.id.to_string() {
        return Some(FullOrDelta::Full(sent.full(document, server.client.encoding)));
    }
    let edits = Vec::from_iter(sent.delta(document, server.client.encoding));
    Some(FullOrDelta::Delta(SemanticTokensDelta { result_id: sent.next_id(), edits }))
}

/// Whole lines are sent.
pub(super) fn range(server: &Server, params: SemanticTokensRangeParams) -> Option<SemanticTokens> {
    let ((document, _), range) = (server.document(&params.text_document.uri)?, params.range);
    let lines = range.start.line as usize..range.end.line as usize + usize::from(range.end.character > 0);
    let (mut tokens, _) = encode(document, server.client.encoding, lines);
    tokens.make_relative(0);
    Some(SemanticTokens { result_id: None, data: tokens })
}
