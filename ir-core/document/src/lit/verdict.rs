//! Holding diagnostics against expectations.

use ir::{Diagnostic, NoteKind, OpFlags, OpId, OpName, Rule, TextRange};
use ropey::Rope;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use syntax::{Tok, lexer};

use super::Verification;
use super::expectation::{Expectation, Expected, Place};
use super::reach::{Moment, Stage};
use crate::marked_lines::LONGEST_LINE;
use crate::{Analysis, PreviewFindings, Section, text_between};

/// Which diagnostics and expectations meet each other.
pub struct Matches<'a> {
    analysis: &'a Analysis,
    text: &'a Rope,
    placed: Vec<Placed<'a>>,
    /// For each diagnostic.
    pub is_expected: Vec<bool>,
}

struct Placed<'a> {
    expectation: &'a Expectation,
    /// Where it is written.
    range: TextRange,
    /// The line that it is about. Unset for `@unknown`.
    line: Option<usize>,
    is_met: bool,
}

/// The errors of one section.
#[derive(Default)]
struct Errors {
    /// Those at which MLIR stops, or may stop for all we know.
    stops: Vec<Moment>,
    lines: FxHashSet<usize>,
    has_unexpected: bool,
}

impl<'a> Matches<'a> {
    pub fn new(analysis: &'a Analysis, text: &'a Rope, found: &[Diagnostic]) -> Self {
        let mut placed = place(analysis, text);
        let section = |offset: u32| analysis.section_at(offset).start;
        let mut by_line: FxHashMap<_, SmallVec<[usize; 2]>> = FxHashMap::default();
        for (index, it) in placed.iter().enumerate() {
            by_line.entry((section(it.range.start), it.line)).or_default().push(index);
        }
        let mut meet = |kind: Expected, range: TextRange, message: &str| {
            let lines = [Some(line_of(text, range.start)), None];
            let mut is_expected = false;
            for &index in lines.iter().filter_map(|&line| by_line.get(&(section(range.start), line))).flatten() {
                let it = &mut placed[index];
                if it.expectation.kind == kind && it.expectation.matches(message) {
                    (it.is_met, is_expected) = (true, true);
                }
            }
            is_expected
        };
        let check = |found: &Diagnostic| {
            for note in &found.notes {
                let kind = if note.kind == NoteKind::FurtherError { Expected::Error } else { Expected::Note };
                meet(kind, note.range.unwrap_or(found.range), &note.message);
            }
            Expected::of(found.severity).is_some_and(|kind| meet(kind, found.range, &found.message))
        };
        let is_expected = found.iter().map(check).collect();
        Self { analysis, text, placed, is_expected }
    }

    /// With where each is written.
    pub fn unmet(&self) -> impl Iterator<Item = (&'a Expectation, TextRange)> {
        self.placed.iter().filter(|it| !it.is_met).map(|it| (it.expectation, it.range))
    }

    /// By the start of their section.
    fn errors(&self, found: &[Diagnostic]) -> FxHashMap<u32, Errors> {
        let mut all: FxHashMap<u32, Errors> = FxHashMap::default();
        for (error, &is_expected) in found.iter().zip(&self.is_expected).filter(|(found, _)| found.is_error()) {
            let section = self.analysis.section_at(error.range.start);
            let errors = all.entry(section.start).or_default();
            errors.lines.insert(line_of(self.text, error.range.start));
            errors.stops.extend(is_expected.then(|| Moment::of(section, error)));
            errors.has_unexpected |= !is_expected;
        }
        // Some verifiers fail with only a warning.
        let may_stop = |kind: Expected| matches!(kind, Expected::Error | Expected::Warning);
        for it in self.placed.iter().filter(|it| !it.is_met && may_stop(it.expectation.kind)) {
            let section = self.analysis.section_at(it.range.start);
            if let Some(errors) = all.get_mut(&section.start).filter(|errors| errors.has_unexpected) {
                errors.stops.extend(it.line.and_then(|line| self.unknown_check(section, line)));
            }
        }
        all
    }

    /// When MLIR makes a check that we lack, and that could report an error on `line`.
    fn unknown_check(&self, section: &Section, line: usize) -> Option<Moment> {
        let bound = |line: usize| self.text.line_to_byte(line.min(self.text.len_lines())) as u32;
        let (start, end) = (bound(line).max(section.start), bound(line.saturating_add(1)).min(section.end()));
        let text =
            |start: u32| text_between(self.text, start.max(end.saturating_sub(LONGEST_LINE as u32)).min(end), end);
        let offset = start.min(end) - section.start + lexer::tokens(&text(start)).next()?.range.start;
        let ir = section.ir();
        let op = ir.op_at(offset)?;
        if ir[op].flags.contains(OpFlags::BROKEN) {
            return None;
        }
        let ops = || std::iter::once(op).chain(ir.ancestors(op));
        // The line may be the middle of a type.
        let code = text(start.min(section.start + ir.start_of(op)));
        let is_hand_written = |token: syntax::Token| has_own_checks(section, token.kind, &code[token.range.bytes()]);
        if ops().any(|op| ir[op].flags.contains(OpFlags::OPAQUE)) || lexer::tokens(&code).any(is_hand_written) {
            return Some(Moment::new(section, Stage::Parsing, offset));
        }
        let is_unknown = |op: OpId| {
            let is_parsed = ir[op].name != OpName::DEFINITION && !ir[op].is_guessed();
            is_parsed && !section.is_op_fully_checked(self.analysis.toolkit(), op)
        };
        ops().any(is_unknown).then(|| Moment::new(section, Stage::Verifying, offset))
    }

    /// The expectations that MLIR is sure to miss too. `is_whole` says whether we know all that runs on a section.
    fn missed(&self, errors: &FxHashMap<u32, Errors>, is_whole: impl Fn(&Section) -> bool) -> Vec<Diagnostic> {
        let is_sure = |it: &&Placed<'_>| {
            let (section, Some(line)) = (self.analysis.section_at(it.range.start), it.line) else { return false };
            // Beside an error, MLIR may have notes and further errors that we leave out.
            let is_apart = |errors: &Errors| {
                !errors.has_unexpected && !errors.lines.contains(&line) && it.expectation.kind != Expected::Note
            };
            errors.get(&section.start).is_none_or(is_apart)
                && is_whole(section)
                && section.is_fully_checked(self.analysis.toolkit())
                && self.unknown_check(section, line).is_none()
        };
        let report = |it: &Placed<'_>| {
            let message =
                format!("expected {} \"{}\" was not produced", it.expectation.kind.name(), it.expectation.text);
            Diagnostic::new(Rule::UnmetExpectation, it.range, message)
        };
        self.placed.iter().filter(|it| !it.is_met).filter(is_sure).map(report).collect()
    }

    /// Drops what is expected and what MLIR would not come to.
    fn remaining(&self, found: Vec<Diagnostic>, errors: &FxHashMap<u32, Errors>) -> Vec<Diagnostic> {
        let is_reached = |error: &Diagnostic| {
            let section = self.analysis.section_at(error.range.start);
            let (stops, moment) = (&errors[&section.start].stops, Moment::of(section, error));
            let is_lenient = self.analysis.settings().lit.is_lenient;
            stops.iter().all(|&stop| !is_lenient && moment.is_reached_despite(stop, section))
        };
        let unexpected = found.into_iter().zip(&self.is_expected).filter(|(_, is_expected)| !**is_expected);
        unexpected.map(|(found, _)| found).filter(|found| !found.is_error() || is_reached(found)).collect()
    }
}

impl Analysis {
    /// Whether [`Self::unexpected`] has anything to do.
    pub fn has_expectations(&self) -> bool {
        !self.expectations.items().is_empty() && self.settings().lit.verification != Verification::Off
    }

    /// Of this analysis's diagnostics, those that the file does not expect, and an error for what it expects in vain.
    pub fn unexpected(&self, text: &Rope, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let is_whole = self.settings().lit.verification == Verification::ByVerifier;
        self.judge(text, found, |_| is_whole)
    }

    /// As [`Self::unexpected`], for what a preview adds.
    pub fn unexpected_in_preview(&self, text: &Rope, mut found: PreviewFindings) -> PreviewFindings {
        let is_whole = self.has_expectations() && self.settings().lit.verification == Verification::ByPipeline;
        let own = if is_whole { self.diagnostics() } else { Vec::new() };
        let reported = own.iter().chain(&found.diagnostics).filter(|it| it.severity != ir::Severity::Hint);
        let places = reported.map(|it| it.range).chain(found.unfinished.iter().copied());
        let in_doubt: FxHashSet<u32> = places.map(|place| self.section_at(place.start).start).collect();
        found.diagnostics = self.judge(text, found.diagnostics, |it| is_whole && !in_doubt.contains(&it.start));
        found
    }

    /// As [`Self::unexpected`], for diagnostics that may be only some of those which the file expects.
    pub fn without_expected(&self, text: &Rope, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        self.judge(text, found, |_| false)
    }

    fn judge(&self, text: &Rope, found: Vec<Diagnostic>, is_whole: impl Fn(&Section) -> bool) -> Vec<Diagnostic> {
        if !self.has_expectations() {
            return found;
        }
        let matches = Matches::new(self, text, &found);
        let errors = matches.errors(&found);
        let mut remaining = matches.remaining(found, &errors);
        remaining.extend(matches.missed(&errors, is_whole));
        remaining.sort();
        remaining
    }
}

fn line_of(text: &Rope, offset: u32) -> usize {
    text.byte_to_line(text.len_bytes().min(offset as usize))
}

fn place<'a>(analysis: &'a Analysis, text: &Rope) -> Vec<Placed<'a>> {
    let (starts, items) = (analysis.expectations.starts(), analysis.expectations.items());
    let lines: Vec<usize> = starts.iter().map(|&start| line_of(text, start)).collect();
    let runs = lines.chunk_by(|line, next| line + 1 == *next);
    let targets = runs.flat_map(|run| run.iter().map(|&line| (line, run[0].saturating_sub(1), run[run.len() - 1] + 1)));
    let placed = starts.iter().zip(items).zip(targets).map(|((&start, expectation), (own, above, below))| {
        let line = match expectation.place {
            Place::Distance(distance) => Some(own.wrapping_add_signed(distance)),
            Place::Above => Some(above),
            Place::Below => Some(below.min(text.len_lines() - 1)),
            Place::Unknown => None,
        };
        Placed { expectation, range: expectation.range.moved(start), line, is_met: false }
    });
    placed.collect()
}

/// Whether the token starts a type, an attribute or resources that C++ parses or verifies, of which we may know only a part.
fn has_own_checks(section: &Section, kind: Tok, spelling: &str) -> bool {
    let registry = &section.cx().registry;
    let name = || ir::DefName::existing(&spelling[1..]);
    let spec = match kind {
        Tok::Bang => name().and_then(|name| registry.type_def(name)),
        Tok::Hash => name().and_then(|name| registry.attr_def(name)),
        _ => return kind == Tok::MetadataBegin,
    };
    let has_directive = |format: &String| format.contains("custom<");
    spec.map_or(spelling.contains('.'), |spec| {
        spec.has_verifier || spec.has_custom_syntax || spec.format.as_ref().is_some_and(has_directive)
    })
}
