//! The runs of lines that an editor can fold away.

use std::collections::VecDeque;

use document::Document;
use ir::{OpId, OpName, TextRange};

use super::code::Code;

/// Lines count from 0. The first stays visible.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Fold {
    pub first_line: u32,
    pub last_line: u32,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FoldKind {
    Code,
    Comment,
    Section,
}

struct Folds<'a> {
    document: &'a Document,
    found: Vec<Fold>,
}

/// At most `most` folds, with outer ones preferred.
pub fn folds(document: &Document, most: usize) -> Vec<Fold> {
    let (sections, mut folds) = (document.analysis().sections(), Folds { document, found: Vec::new() });
    let mut pending: VecDeque<(Code<'_>, OpId)> = VecDeque::new();
    for (index, section) in sections.iter().enumerate() {
        let code = Code::new(document, section);
        // Before the first marker, there is no line to fold a section under.
        if index > 0 {
            folds.add(code, TextRange::new(0, code.whole().end.saturating_sub(1)), FoldKind::Section);
        }
        pending.push_back((code, code.ir.root()));
    }
    while let Some((code, op)) = pending.pop_front().filter(|_| folds.found.len() < most) {
        folds.add_regions(code, op);
        let inner = code.ir.blocks_of(op).flat_map(|block| code.ir.ops_in(block));
        pending.extend(inner.filter(|&inner| !code.ir[inner].regions().is_empty()).map(|inner| (code, inner)));
    }
    for code in sections.iter().map(|section| Code::new(document, section)) {
        if folds.found.len() < most {
            folds.add_definitions(code);
            folds.add_comments(code);
        }
    }
    folds.found.truncate(most);
    folds.found.sort();
    folds.found
}

impl Folds<'_> {
    fn line(&self, code: Code<'_>, offset: u32) -> u32 {
        self.document.text().byte_to_line(code.in_file(TextRange::empty(offset)).start as usize) as u32
    }

    fn add_lines(&mut self, first_line: u32, last_line: u32, kind: FoldKind) {
        self.found.extend((first_line < last_line).then_some(Fold { first_line, last_line, kind }));
    }

    fn add(&mut self, code: Code<'_>, range: TextRange, kind: FoldKind) {
        self.add_lines(self.line(code, range.start), self.line(code, range.end), kind);
    }

    /// The line of the `}` or of the next label stays visible.
    fn add_regions(&mut self, code: Code<'_>, op: OpId) {
        let ir = code.ir;
        let braces = ir[op].regions().iter().filter_map(|&region| Some(ir[region].braces?.moved(ir.start_of(op))));
        let labelled = ir.blocks_of(op).filter(|&block| ir[block].label != ir::Name::EMPTY);
        for range in braces.chain(labelled.filter_map(|block| code.block_range(block))) {
            self.add_lines(self.line(code, range.start), self.line(code, range.end).saturating_sub(1), FoldKind::Code);
        }
    }

    /// A run of aliases, or a `{-# #-}` block.
    fn add_definitions(&mut self, code: Code<'_>) {
        let (ir, mut first) = (code.ir, None);
        for op in ir.ops_in(ir.root_block()).filter(|&op| ir[op].name == OpName::DEFINITION) {
            let start = *first.get_or_insert_with(|| ir.start_of(op));
            if ir[op].next().is_none_or(|next| ir[next].name != OpName::DEFINITION) {
                self.add(code, TextRange::new(start, code.op_range(op).end), FoldKind::Code);
                first = None;
            }
        }
    }

    /// Runs of lines that hold only a comment. A section's marker starts the section's fold instead.
    fn add_comments(&mut self, code: Code<'_>) {
        let (text, marker) = (self.document.text(), Some(self.line(code, 0)).filter(|&line| line > 0));
        let mut lines: Vec<u32> = code.places_like(code.whole(), b'/', b"/").map(|at| self.line(code, at)).collect();
        lines.dedup();
        lines.retain(|&line| {
            let mut bytes = text.bytes_at(text.line_to_byte(line as usize));
            Some(line) != marker && bytes.find(|byte| !matches!(byte, b' ' | b'\t')) == Some(b'/')
        });
        for run in lines.chunk_by(|line, next| line + 1 == *next) {
            self.add_lines(run[0], run[run.len() - 1], FoldKind::Comment);
        }
    }
}
