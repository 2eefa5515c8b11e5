//! Previews that follow edits. Each top-level op runs as a piece of its own, and runs again only if its text, the
//! module's attributes, an alias or a symbol that it reads has changed.
//!
//! A section runs as a whole if its ops share values, or if its pieces turn out to affect each other.

use std::sync::Arc;

use ir::{Diagnostic, Rule, Severity, TextRange};
use lowering::{Cancelled, Pass, Pipeline, Preview};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::outcome::{Moment, Phase, leftovers_in};
use super::piece::Runner;
use super::units::{SectionCache, Unit};
use super::{IsCancelled, move_by};
use crate::{Analysis, Project, Section, Setup};

/// Nobody reads more hints than this, and each is sent again on every edit.
const MOST_HINTS: usize = 500;
/// How many pieces keep their IR until the next edit, for questions about them.
const MOST_RECENT: usize = 4;

pub struct PreviewCache {
    pipeline: Pipeline,
    translates: bool,
    /// The user's own that the pipeline lacks, which hints can recommend.
    targets: Vec<(String, Arc<dyn Pass>)>,
    /// One for each section of the analysis.
    pub(super) sections: Vec<SectionCache>,
    /// By the piece's range in the file.
    recent: Vec<(TextRange, Preview)>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct PreviewFindings {
    pub diagnostics: Vec<Diagnostic>,
    /// The step that we do not preview, if some section gets as far as that.
    pub stopped_at: Option<usize>,
    /// The sections on which the pipeline cannot be previewed to its end.
    pub unfinished: Vec<TextRange>,
    /// How many pieces ran. Tests assert it, since timings vary.
    pub pieces_run: usize,
}

impl PreviewCache {
    pub fn new(project: &Project, setup: &Setup) -> Self {
        let translates = setup.settings.translate || setup.translates_result;
        let (pipeline, mut targets) = (setup.pipeline.clone().unwrap_or_default(), project.targets.clone());
        targets.retain(|(name, _)| pipeline.steps.iter().all(|step| step.name != *name));
        Self { pipeline, translates, targets, sections: vec![], recent: vec![] }
    }

    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Follows an edit that put `new_len` bytes in place of `old`. Call [`PreviewCache::refresh`] before asking anything.
    pub fn edit(&mut self, old: TextRange, new_len: usize) {
        self.recent.clear();
        for unit in self.sections.iter_mut().flat_map(|section| section.units.iter_mut().chain(&mut section.whole)) {
            if old.end < unit.range.start {
                unit.range = unit.range.moved((new_len as u32).wrapping_sub(old.len()));
            } else if old.start <= unit.range.end {
                unit.is_edited = true;
            }
        }
    }

    /// What the pipeline reports, beyond the analysis. What was done before a cancellation is kept.
    pub fn refresh(
        &mut self,
        analysis: &Analysis,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<PreviewFindings, Cancelled> {
        let mut old: FxHashMap<_, _> = self.sections.drain(..).map(|cache| (cache.cx.as_ptr(), cache)).collect();
        let mut sound = analysis.sound_sections().peekable();
        for section in analysis.sections() {
            let mut cache = old.remove(&Arc::as_ptr(section.cx())).unwrap_or_default();
            cache.start = sound.next_if(|next| next.start == section.start).map(|section| section.start);
            if cache.start.is_some() {
                cache.follow(section);
            }
            self.sections.push(cache);
        }
        let mut findings = PreviewFindings::default();
        findings.pieces_run += self.run_stale(analysis, is_cancelled, |cache| &mut cache.units)?;
        for (cache, section) in self.sections.iter_mut().zip(analysis.sections()) {
            cache.decide_on_whole(section);
        }
        findings.pieces_run += self.run_stale(analysis, is_cancelled, |cache| cache.whole.as_mut_slice())?;
        let mut hints = 0;
        for (number, section) in analysis.sections().iter().enumerate() {
            match self.sections[number].report(&mut findings.diagnostics) {
                Some(Moment::End) => self.add_hints(analysis, number, &mut hints, &mut findings, is_cancelled)?,
                Some(end @ (Moment::Start | Moment::Step(_, Phase::Before))) => {
                    findings.unfinished.push(TextRange::new(section.start, section.end()));
                    let is_unknown = |step: &usize| self.pipeline.steps[*step].pass.is_none();
                    let step = if let Moment::Step(step, _) = end { Some(step) } else { None };
                    findings.stopped_at = findings.stopped_at.or(step.filter(is_unknown));
                }
                _ => {}
            }
        }
        findings.diagnostics.sort();
        findings.diagnostics.dedup();
        Ok(findings)
    }

    fn run_stale(
        &mut self,
        analysis: &Analysis,
        is_cancelled: IsCancelled<'_>,
        units: fn(&mut SectionCache) -> &mut [Unit],
    ) -> Result<usize, Cancelled> {
        let (pipeline, translates, verifier) = (&self.pipeline, self.translates, &analysis.toolkit().verifier);
        let sections = self.sections.iter_mut().zip(analysis.sections()).filter(|(cache, _)| cache.start.is_some());
        let all = sections.flat_map(|(cache, section)| units(cache).iter_mut().map(move |unit| (section, unit)));
        let stale: Vec<_> = all.filter(|(_, unit)| unit.outcome.is_none()).collect();
        let run = |(section, unit): (&Section, &mut Unit)| {
            let piece = Runner { verifier, section, pipeline, is_cancelled }.run(unit.op)?;
            unit.outcome = Some(piece.outcome(section.cx(), pipeline, translates));
            Ok((unit.range, piece.preview))
        };
        let count = stale.len();
        if count <= MOST_RECENT {
            self.recent.extend(stale.into_iter().map(run).collect::<Result<Vec<_>, _>>()?);
        } else {
            stale.into_par_iter().try_for_each(|stale| run(stale).map(drop))?;
        }
        Ok(count)
    }

    /// The preview of a unit of a section, whose places count from the start of that section.
    pub(super) fn piece<T>(
        &mut self,
        analysis: &Analysis,
        (section, unit): (usize, usize),
        is_cancelled: IsCancelled<'_>,
        read: impl FnOnce(&Pipeline, &Preview, Vec<lowering::Leftover<'_>>) -> T,
    ) -> Result<T, Cancelled> {
        let (unit, section) = (&self.sections[section].active()[unit], &analysis.sections()[section]);
        let preview = match self.recent.iter().position(|(range, _)| *range == unit.range) {
            Some(index) => self.recent.remove(index).1,
            None => {
                let verifier = &analysis.toolkit().verifier;
                Runner { verifier, section, pipeline: &self.pipeline, is_cancelled }.run(unit.op)?.preview
            }
        };
        let range = unit.range.moved(section.start.wrapping_neg());
        let answer = read(&self.pipeline, &preview, leftovers_in(&preview, range, self.translates));
        self.recent.drain(..self.recent.len().saturating_sub(MOST_RECENT));
        self.recent.push((unit.range, preview));
        Ok(answer)
    }

    /// `seen` counts the leftovers of the file so far. The first that is past the limit says so.
    fn add_hints(
        &mut self,
        analysis: &Analysis,
        section: usize,
        seen: &mut usize,
        findings: &mut PreviewFindings,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<(), Cancelled> {
        let (cx, translates, targets) = (analysis.sections()[section].cx(), self.translates, self.targets.clone());
        for index in 0..self.sections[section].active().len() {
            let unit = &self.sections[section].active()[index];
            let Some(outcome) = unit.outcome.as_ref().filter(|it| it.leftovers > 0 && *seen <= MOST_HINTS) else {
                continue;
            };
            let start = unit.range.start;
            let hints = match outcome.hints.clone() {
                Some(hints) => hints,
                None => self.piece(analysis, (section, index), is_cancelled, |pipeline, preview, leftovers| {
                    let explain = |leftover: lowering::Leftover<'_>| {
                        let mut hint = preview.explain(cx, pipeline, leftover);
                        let op = lowering::driver::dispatch_name(ir::View::new(cx, &preview.ir).op(leftover.op()));
                        for (name, _) in targets.iter().filter(|(_, target)| target.handles(op)) {
                            hint = hint.with_note(None, format!("{name} would handle it"));
                        }
                        move_by(&mut hint, analysis.sections()[section].start.wrapping_sub(start));
                        hint.with_severity(if translates { Severity::Warning } else { Severity::Hint })
                    };
                    leftovers.into_iter().take(MOST_HINTS + 1).map(explain).collect::<Vec<_>>()
                })?,
            };
            for mut hint in hints.iter().take(MOST_HINTS + 1 - *seen).cloned() {
                move_by(&mut hint, start);
                *seen += 1;
                if *seen > MOST_HINTS {
                    let message = format!("more is left from here on; only the first {MOST_HINTS} are shown");
                    hint =
                        Diagnostic::new(Rule::UnconvertedOperation, hint.range, message).with_severity(hint.severity);
                }
                findings.diagnostics.push(hint);
            }
            if let Some(outcome) = &mut self.sections[section].active_mut()[index].outcome {
                outcome.hints = Some(hints);
            }
        }
        Ok(())
    }
}
