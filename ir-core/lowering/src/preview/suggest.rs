//! Finding an order of passes that lowers a file to the LLVM dialect.
//!
//! Each round runs the first pass that gets an op further and does not fail. A pass that fails is tried again in later
//! rounds, as another may have cleared its way.

use ir::{Context, Diagnostic, Ir, OpId, OpName, Rule, View, quoted_types};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cancelled, Ending, Preview, Verify};
use crate::driver::dispatch_name;
use crate::llvm::LlvmTypes;
use crate::module::room_for;
use crate::{Options, Passes, Pipeline, Step, handling_pass};

/// Passes that make ops of other dialects come first, so that each pass is needed once.
const ORDER: [&str; 12] = [
    "lower-affine",
    "convert-scf-to-cf",
    "convert-complex-to-llvm",
    "convert-math-to-llvm",
    "convert-index-to-llvm",
    "convert-arith-to-llvm",
    "convert-ub-to-llvm",
    "finalize-memref-to-llvm",
    "convert-func-to-llvm",
    "convert-cf-to-llvm",
    "convert-openmp-to-llvm",
    "reconcile-unrealized-casts",
];

/// Users' targets can undo each other's work for ever.
const MOST_STEPS: usize = 48;

pub struct Suggestion {
    /// It runs without an error, even if it does not lower everything.
    pub pipeline: Pipeline,
    /// An error for the first op of each name that is left, or else the first cast, with the number of its section.
    pub left: Vec<(usize, Diagnostic)>,
}

struct Search<'a> {
    sections: &'a [(&'a Context, &'a Ir)],
    verify: Verify<'a>,
    is_cancelled: &'a dyn Fn() -> bool,
    /// The IR of each section after the steps so far. Empty before the first.
    lowered: Vec<Ir>,
    /// Why the latest attempt at the ops of a name came to nothing.
    obstacles: FxHashMap<OpName, String>,
}

impl Passes {
    /// One pipeline for all sections of a file, which must have verified.
    pub fn suggest(
        &self,
        sections: &[(&Context, &Ir)],
        verify: Verify<'_>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Suggestion, Cancelled> {
        let mut pipeline = Pipeline::default();
        let refusals = sections.iter().map(|(cx, ir)| super::refusals(cx, ir).into_iter().next());
        let left: Vec<_> = refusals.enumerate().filter_map(|(number, error)| Some((number, error?))).collect();
        if !left.is_empty() {
            return Ok(Suggestion { pipeline, left });
        }
        let candidates = self.candidates(sections);
        let mut search = Search { sections, verify, is_cancelled, lowered: Vec::new(), obstacles: Default::default() };
        'rounds: while pipeline.steps.len() < MOST_STEPS {
            let mut names = FxHashSet::default();
            for (cx, ir) in search.irs() {
                let view = View::new(cx, ir);
                names.extend(ir.op_batches().flatten().map(|op| dispatch_name(view.op(op))));
            }
            for step in &candidates {
                let handled = names.iter().filter(|&&name| step.pass.as_ref().is_some_and(|pass| pass.handles(name)));
                if search.advance(step, &handled.copied().collect::<Vec<_>>())? {
                    pipeline.steps.push(step.clone());
                    continue 'rounds;
                }
            }
            break;
        }
        Ok(Suggestion { pipeline, left: search.left() })
    }

    /// The user's own targets, then MLIR's passes. Only some of those read the width of `index` from the data layout,
    /// so all are told it.
    fn candidates(&self, sections: &[(&Context, &Ir)]) -> Vec<Step> {
        let width_in =
            |(cx, ir): &(&Context, &Ir)| LlvmTypes::with_layout_of(cx, ir, ir.top_module(), &Options::default());
        let mut widths = sections.iter().map(|section| width_in(section).index_width);
        let width = widths.next().filter(|&first| first != 64 && widths.all(|other| other == first));
        let own = self.previewed().filter(|(_, pass)| pass.is_users_own()).map(|(name, _)| name);
        let step = |name: &str| {
            let with_width = width.and_then(|width| self.parse_flag(&format!("{name}=index-bitwidth={width}")).ok());
            with_width.or_else(|| self.parse_flag(name).ok())
        };
        own.chain(ORDER).filter_map(step).collect()
    }
}

impl Search<'_> {
    fn irs(&self) -> impl Iterator<Item = (&Context, &Ir)> {
        self.sections.iter().enumerate().map(|(number, &(cx, ir))| (cx, self.lowered.get(number).unwrap_or(ir)))
    }

    fn ops(&self) -> impl Iterator<Item = (usize, &Context, &Ir, OpId)> {
        let sections = self.irs().enumerate();
        sections.flat_map(|(number, (cx, ir))| ir.walk(ir.root()).map(move |op| (number, cx, ir, op)))
    }

    /// Runs the step, and keeps its result if it has converted one of the ops that it is for.
    fn advance(&mut self, step: &Step, handled: &[OpName]) -> Result<bool, Cancelled> {
        if handled.is_empty() {
            return Ok(false);
        }
        let pipeline = Pipeline { steps: vec![step.clone()] };
        let rooms = self.sections.iter().map(|(_, source)| room_for(source));
        let run = |((cx, ir), room): ((_, &Ir), usize)| {
            pipeline.run_within(room.saturating_sub(ir.op_count()), cx, ir, self.verify, self.is_cancelled)
        };
        let previews = self.irs().zip(rooms).map(run);
        let previews = previews.collect::<Result<Vec<Preview>, _>>()?;
        for (preview, (cx, _)) in previews.iter().zip(self.sections) {
            let stuck = preview.steps.iter().flat_map(|report| &report.stuck);
            for stuck in stuck.filter(|stuck| handled.contains(&stuck.op.name)) {
                self.obstacles.insert(stuck.op.name, format!("in {}, {}", step.name, stuck.cause.describe(cx)));
            }
        }
        if let Some(failed) = previews.iter().find(|it| it.ending != Ending::Finished || it.opaque_step().is_some()) {
            let why =
                failed.diagnostics.first().map_or("the result of its opaque rules is not known", |it| &it.message);
            self.obstacles.extend(handled.iter().map(|&name| (name, format!("{} cannot be used: {why}", step.name))));
            return Ok(false);
        }
        let mut converted = previews.iter().flat_map(|preview| &preview.steps).flat_map(|report| &report.converted);
        let is_progress = converted.any(|op| handled.contains(&op.name) || op.name == OpName::UNREGISTERED);
        if is_progress {
            self.lowered = previews.into_iter().map(|preview| preview.ir).collect();
        }
        Ok(is_progress)
    }

    /// While other ops are left, casts are only a consequence.
    fn left(&self) -> Vec<(usize, Diagnostic)> {
        let (mut seen, mut left) = (FxHashSet::default(), Vec::new());
        for (number, cx, ir, op) in self.ops() {
            let (name, text) = (ir[op].name, ir[op].name_text(cx));
            if name != OpName::CAST && !super::is_lowered(name) && seen.insert(text) {
                let message = format!("no previewed pass lowers '{text}'");
                let remedy = handling_pass(name).filter(|pass| !ORDER.contains(pass));
                let notes = self.obstacles.get(&name).cloned().into_iter();
                let notes = notes.chain(remedy.map(|pass| format!("{pass} would handle it")));
                let error = Diagnostic::new(Rule::FailedConversion, ir.name_range(op), message);
                left.push((number, notes.fold(error, |error, note| error.with_note(None, note))));
            }
        }
        let cast = self.ops().find(|&(_, _, ir, op)| ir[op].name == OpName::CAST).filter(|_| left.is_empty());
        left.extend(cast.map(|(number, cx, ir, op)| {
            let to = quoted_types(cx, ir[op].results().iter().map(|&result| ir[result].ty));
            let message = format!("no previewed pass removes the cast to ({to})");
            (number, Diagnostic::new(Rule::FailedConversion, ir.name_range(op), message))
        }));
        left
    }
}
