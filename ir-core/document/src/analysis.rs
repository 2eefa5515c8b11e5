//! A file as a list of sections, which know nothing of each other.

use std::ops::Range;
use std::sync::Arc;

use dialects::Toolkit;
use ir::{Diagnostic, Rule, TextRange};
use rayon::prelude::*;
use ropey::Rope;
use rustc_hash::FxHashSet;

use crate::dumps::{self, Piece};
use crate::lit::EXPECTATION_MARK;
use crate::marked_lines::MarkedLines;
use crate::section::{Edit, Environment};
use crate::{Expectation, FileCheck, Section, SectionKind, Settings, Work, character_start, markers, text_between};

/// Offsets have 32 bits.
pub const MAX_FILE_SIZE: usize = 2 << 30;

/// Below this many bytes, waking other threads costs more than it saves.
pub const PARALLEL_FROM: usize = 48 << 10;

pub struct Analysis {
    environment: Environment,
    /// Never empty, and without gaps.
    sections: Vec<Section>,
    pub(crate) expectations: MarkedLines<Expectation>,
    file_check: FileCheck,
    is_too_large: bool,
}

impl Analysis {
    pub fn new(toolkit: Arc<Toolkit>, settings: Settings, text: &str) -> Self {
        let (environment, is_too_large) = (Environment::new(&toolkit, settings), text.len() > MAX_FILE_SIZE);
        let text = if is_too_large { "" } else { text };
        let parse = || parse_sections(&environment, text, 0, false);
        let read_comments = || {
            let expectations = MarkedLines::new(EXPECTATION_MARK, text, Expectation::read);
            (expectations, FileCheck::new(&environment.settings.lit.check_runs, text))
        };
        let (sections, (expectations, file_check)) =
            if text.len() < PARALLEL_FROM { (parse(), read_comments()) } else { rayon::join(parse, read_comments) };
        Self { environment, sections, expectations, file_check, is_too_large }
    }

    pub fn file_check(&self) -> &FileCheck {
        &self.file_check
    }

    pub fn toolkit(&self) -> &Arc<Toolkit> {
        &self.environment.toolkit
    }

    pub fn settings(&self) -> &Settings {
        &self.environment.settings
    }

    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    pub fn section_at(&self, offset: u32) -> &Section {
        &self.sections[self.index_at(offset)]
    }

    fn index_at(&self, offset: u32) -> usize {
        self.sections.partition_point(|section| section.start <= offset) - 1
    }

    /// Syntax, verifier and FileCheck findings, in text order, whether or not the file expects them.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        if self.is_too_large {
            let message = format!("the file is larger than the limit of {} GiB", MAX_FILE_SIZE >> 30);
            return vec![Diagnostic::new(Rule::Limit, TextRange::default(), message)];
        }
        let (mut all, mut unknown_dialects) = (Vec::new(), FxHashSet::default());
        for section in &self.sections {
            let first = all.len();
            all.extend(section.diagnostics());
            if !self.settings().allow_unregistered_dialects {
                let unreported = section.unknown_dialects().filter(|(dialect, _)| unknown_dialects.insert(*dialect));
                all.extend(unreported.map(|(_, diagnostic)| diagnostic));
            }
            all[first..]
                .iter_mut()
                .flat_map(Diagnostic::ranges_mut)
                .for_each(|range| *range = range.moved(section.start));
        }
        all.extend(self.file_check.warnings());
        all.sort();
        all.dedup();
        all
    }

    /// Whether some op, type or attribute is of a dialect that is not loaded, allowed or not.
    pub fn uses_unknown_dialects(&self) -> bool {
        self.sections.iter().any(|section| section.unknown_dialects().next().is_some())
    }

    /// How many ops have a syntax that we cannot read.
    pub fn unchecked_ops(&self) -> usize {
        self.sections.iter().map(Section::unchecked_ops).sum()
    }

    /// `text` has had `old` replaced by `new_len` bytes.
    pub(crate) fn edit(&mut self, text: &Rope, old: TextRange, new_len: usize) -> Work {
        if self.is_too_large || text.len_bytes() > MAX_FILE_SIZE {
            *self = Self::new(self.toolkit().clone(), self.settings().clone(), &String::from(text));
            return Work::default();
        }
        let edit = Edit { old, new_len: new_len as u32 };
        self.expectations.edit(text, old, new_len, Expectation::read);
        self.file_check.edit(text, old, new_len);
        let near = self.index_at(old.start.saturating_sub(markers::REACH))..self.index_at(old.end + 1) + 1;
        let (index, mut work) = (self.index_at(old.start), Work::default());
        let mut moved_from = index + 1;
        let section = &self.sections[index];
        if old.end <= section.end()
            && section.survives(&self.environment, text, edit)
            && self.keeps_markers(text, edit, near.clone())
        {
            let section = &mut self.sections[index];
            let edit = Edit { old: old.moved(section.start.wrapping_neg()), ..edit };
            work = section.edit(&self.environment, text, edit);
        } else {
            let near = self.whole_parts(near);
            let (start, end) = (self.sections[near.start].start, self.sections[near.end - 1].end());
            let precedes_dump = self.sections.get(near.end).is_some_and(|next| next.kind() == SectionKind::Dump);
            let changed = text_between(text, start, end.wrapping_add(edit.growth()));
            let fresh = parse_sections(&self.environment, &changed, start, precedes_dump);
            fresh.iter().for_each(|section| work += section.work_of_parsing());
            moved_from = near.start + fresh.len();
            self.sections.splice(near, fresh);
        }
        for section in &mut self.sections[moved_from..] {
            section.start = section.start.wrapping_add(edit.growth());
        }
        work
    }

    /// The range widened to the markers around it.
    fn whole_parts(&self, near: Range<usize>) -> Range<usize> {
        let start = self.sections[..=near.start].iter().rposition(Section::starts_part).unwrap_or(0);
        start..near.end + self.sections[near.end..].iter().take_while(|section| !section.starts_part()).count()
    }

    /// Whether the markers around an edit are the old ones. Those of `near` after the first are all that could differ.
    fn keeps_markers(&self, text: &Rope, edit: Edit, near: Range<usize>) -> bool {
        let moved = |start: u32| if start <= edit.old.start { start } else { start.wrapping_add(edit.growth()) };
        let old = self.sections[near].iter().skip(1).filter(|it| it.starts_part()).map(|section| moved(section.start));
        let after = edit.old.start.saturating_sub(markers::REACH);
        let window_start = character_start(text, after);
        let window = text_between(text, window_start, edit.new_end() + markers::REACH + 8);
        let new = self.settings().lit.split.section_starts(&window).map(|start| window_start + start);
        old.eq(new.filter(|&start| after < start && start <= edit.new_end() + 1))
    }
}

/// For a job that needs only the syntax of a file: `read` gets each section with its names unresolved and its ops
/// unchecked. The section is then dropped, so only a few are in memory at a time.
pub fn map_unchecked_sections<T: Send>(
    toolkit: &Arc<Toolkit>,
    settings: Settings,
    text: &str,
    read: impl Fn(&Section) -> T + Sync,
) -> Vec<T> {
    let (environment, text) = (Environment::new(toolkit, settings), if text.len() > MAX_FILE_SIZE { "" } else { text });
    map_pieces(&environment, text, 0, false, |piece| {
        read(&Section::unchecked(&environment, &text[piece.range.bytes()], piece.range.start, *piece).0)
    })
}

fn parse_sections(environment: &Environment, text: &str, start: u32, precedes_dump: bool) -> Vec<Section> {
    map_pieces(environment, text, start, precedes_dump, |piece| {
        Section::new(environment, &text[piece.range.bytes()], start + piece.range.start, *piece)
    })
}

/// `text` reaches from `start` to a marker or to the end of the file.
fn map_pieces<T: Send>(
    environment: &Environment,
    text: &str,
    start: u32,
    precedes_dump: bool,
    parse: impl Fn(&Piece) -> T + Sync + Send,
) -> Vec<T> {
    let split = &environment.settings.lit.split;
    let mut pieces = Vec::new();
    for part in split.parts(text) {
        let rest = &text[part.end as usize..];
        if split.is_banner(&text[part.bytes()]) {
            pieces.extend(dumps::pieces(text, part));
        } else if start + part.start == 0 && (split.is_banner(rest) || rest.is_empty() && precedes_dump) {
            pieces.push(Piece::new(SectionKind::Log, part));
        } else {
            pieces.push(Piece::new(SectionKind::Source, part));
        }
    }
    if pieces.len() == 1 || text.len() < PARALLEL_FROM {
        pieces.iter().map(parse).collect()
    } else {
        pieces.par_iter().map(parse).collect()
    }
}
