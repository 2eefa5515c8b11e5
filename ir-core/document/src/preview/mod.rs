//! Running a pipeline on the sections of a file. Every place that leaves this module counts from the start of the file.

mod answers;
mod assembled;
mod cache;
mod outcome;
mod piece;
mod printed;
mod units;

pub use answers::{CastMark, Fate};
pub use assembled::print_in_pieces;
pub use cache::{PreviewCache, PreviewFindings};
use ir::{Context, Diagnostic, Ir, OpId, View};
use lowering::{Cancelled, Passes, Pipeline, Preview};
pub use outcome::FunctionSummary;
pub use printed::{PrintedPreview, print_preview};
use rayon::prelude::*;
use verify::{Scratch, Verifier};

use crate::{Analysis, Section};

/// Threads share the work of a preview, and each asks this now and then.
pub type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);

/// With fewer ops than this, waking other threads costs more than it saves.
const PARALLEL_FROM_OPS: usize = 4096;

/// Previews a whole section, which has no error.
pub fn preview(
    analysis: &Analysis,
    section: &Section,
    pipeline: &Pipeline,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Preview, Cancelled> {
    let verify = |cx: &Context, ir: &Ir| verify_all(&analysis.toolkit().verifier, cx, ir);
    let mut preview = pipeline.run(section.cx(), section.ir(), &verify, is_cancelled)?;
    preview.diagnostics.iter_mut().for_each(|diagnostic| move_by(diagnostic, section.start));
    Ok(preview)
}

/// A pipeline towards the LLVM dialect, and an error for each kind of op that it leaves. Sections with an error are
/// left out.
pub fn suggest_passes(
    analysis: &Analysis,
    passes: &Passes,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<(Pipeline, Vec<Diagnostic>), Cancelled> {
    let sections: Vec<&Section> = analysis.sound_sections().collect();
    let irs: Vec<(&Context, &Ir)> = sections.iter().map(|section| (&**section.cx(), section.ir())).collect();
    let verify = |cx: &Context, ir: &Ir| verify_all(&analysis.toolkit().verifier, cx, ir);
    let suggestion = passes.suggest(&irs, &verify, is_cancelled)?;
    let placed = |(number, mut error): (usize, Diagnostic)| {
        move_by(&mut error, sections[number].start);
        error
    };
    Ok((suggestion.pipeline, suggestion.left.into_iter().map(placed).collect()))
}

impl Analysis {
    /// The sections that have no error. As in MLIR, no pass runs on the others.
    pub fn sound_sections(&self) -> impl Iterator<Item = &Section> {
        let errors = self.diagnostics().into_iter().filter(Diagnostic::is_error);
        let spoilt: Vec<u32> = errors.map(|error| self.section_at(error.range.start).start).collect();
        self.sections().iter().filter(move |section| spoilt.binary_search(&section.start).is_err())
    }
}

fn move_by(diagnostic: &mut Diagnostic, distance: u32) {
    diagnostic.ranges_mut().for_each(|range| *range = range.moved(distance));
}

fn verify_all(verifier: &Verifier, cx: &Context, ir: &Ir) -> Vec<Diagnostic> {
    if ir.op_count() < PARALLEL_FROM_OPS {
        return verifier.verify_all(cx, ir);
    }
    let batches: Vec<_> = ir.op_batches().collect();
    let check = |scratch: &mut Scratch, ops| verify_ops(verifier, cx, ir, scratch, ops);
    // A bridge starts one job for each thread, so each builds the dominators of a long function once.
    let has_findings = batches.into_iter().par_bridge().map_init(Scratch::default, check).any(|it| !it.is_empty());
    // Only a walk meets the findings in MLIR's order.
    if has_findings { verifier.verify_all(cx, ir) } else { Vec::new() }
}

fn verify_ops(
    verifier: &Verifier,
    cx: &Context,
    ir: &Ir,
    scratch: &mut Scratch,
    ops: impl Iterator<Item = OpId>,
) -> Vec<Diagnostic> {
    let view = View::new(cx, ir);
    ops.for_each(|op| verifier.check_op(scratch, view.op(op)));
    view.take_diagnostics()
}
