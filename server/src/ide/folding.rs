//! The runs of lines that an editor can fold away.

use document::{Document, Lines};
use ir::{OpName, RegionId, TextRange};
use ropey::Rope;

use super::code::Code;

/// Lines count from 0. The first stays visible.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Fold {
    pub first_line: u32,
    pub last_line: u32,
    pub kind: FoldKind,
}

impl Fold {
    fn new(first_line: u32, last_line: u32, kind: FoldKind) -> Option<Self> {
        (first_line < last_line).then_some(Self { first_line, last_line, kind })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FoldKind {
    Code,
    Comment,
    Section,
}

struct Folds<'a> {
    text: &'a Rope,
    lines: Lines<'a>,
    found: Vec<Fold>,
}

/// At most `most` folds, with outer ones preferred.
pub fn folds(document: &Document, most: usize) -> Vec<Fold> {
    let sections = document.analysis().sections().iter().map(|section| Code::new(document, section));
    let text = document.text();
    let mut folds = Folds { text, lines: Lines::new(text), found: Vec::new() };
    // Before the first marker, there is no line to fold a section under.
    for code in sections.clone().skip(1) {
        folds.add(code, TextRange::new(0, code.whole().end.saturating_sub(1)), FoldKind::Section);
    }
    let mut of_regions = Vec::new();
    for code in sections.clone() {
        for (region, op) in code.ir.all_regions() {
            of_regions.extend(folds.of_region(code, region).map(|fold| (fold, code.ir, op)));
        }
    }
    if folds.found.len() + of_regions.len() > most {
        of_regions.sort_by_cached_key(|(fold, ir, op)| (ir.ancestors(*op).count(), fold.first_line));
    }
    folds.found.extend(of_regions.into_iter().map(|(fold, ..)| fold));
    for code in sections {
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
    fn line(&mut self, code: Code<'_>, offset: u32) -> u32 {
        self.lines.number(code.in_file(TextRange::empty(offset)).start) as u32
    }

    fn add(&mut self, code: Code<'_>, range: TextRange, kind: FoldKind) {
        let fold = Fold::new(self.line(code, range.start), self.line(code, range.end), kind);
        self.found.extend(fold);
    }

    /// The line of the `}` or of the next label stays visible.
    fn of_region(&mut self, code: Code<'_>, region: RegionId) -> impl Iterator<Item = Fold> {
        let (ir, data) = (code.ir, &code.ir[region]);
        let braces = data.braces.zip(data.parent()).map(|(braces, op)| braces.moved(ir.start_of(op)));
        let labelled = data.blocks().iter().filter(move |&&block| ir[block].label != ir::Name::EMPTY);
        let ranges = braces.into_iter().chain(labelled.filter_map(move |&block| code.block_range(block)));
        ranges.filter_map(move |range| {
            Fold::new(self.line(code, range.start), self.line(code, range.end).saturating_sub(1), FoldKind::Code)
        })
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
        let (text, marker) = (self.text, Some(self.line(code, 0)).filter(|&line| line > 0));
        let mut lines: Vec<u32> = code.places_like(code.whole(), b'/', b"/").map(|at| self.line(code, at)).collect();
        lines.dedup();
        lines.retain(|&line| {
            let mut bytes = text.bytes_at(text.line_to_byte(line as usize));
            Some(line) != marker && bytes.find(|byte| !matches!(byte, b' ' | b'\t')) == Some(b'/')
        });
        for run in lines.chunk_by(|line, next| line + 1 == *next) {
            self.found.extend(Fold::new(run[0], run[run.len() - 1], FoldKind::Comment));
        }
    }
}
