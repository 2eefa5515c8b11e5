//! Running every per-op check, and running it again where an edit reaches.

use std::sync::{Mutex, OnceLock};

use dialects::Toolkit;
use ir::{Context, Diagnostic, Ir, Op, OpId, OpName, Read, TextRange, View, op_name};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use verify::Scratch;

use super::{Dependents, Edit, Environment};

#[derive(Default)]
pub(super) struct Checks {
    /// Their ranges move with the text. An op is checked again when text that one of them points at is reparsed.
    findings: FxHashMap<OpId, Vec<Diagnostic>>,
    readers: Dependents<Read>,
    /// Each op that was an `omp.target` when it was checked. Since then it may have been erased, and its id reused.
    kernels: FxHashSet<OpId>,
    /// The ops on which MLIR makes checks that we lack. Worked out on first use, and then kept up to date.
    partly_checked: OnceLock<FxHashSet<OpId>>,
    pub scratch: Scratch,
}

/// What an edit has done, as far as checks can tell.
#[derive(Default)]
pub(super) struct Reach {
    /// Ops that are new, or next to something new.
    pub ops: Vec<OpId>,
    /// For `Read::Links`, the op itself and those around it are checked too.
    pub changes: Vec<Read>,
    /// The text that was reparsed.
    pub text: Vec<TextRange>,
}

#[derive(Default)]
struct Outcome {
    findings: Vec<(OpId, Vec<Diagnostic>)>,
    reads: Vec<(Read, OpId)>,
    kernels: Vec<OpId>,
}

/// All that is checked about one op. An error in its names makes the rest moot.
#[inline]
fn check_op(environment: &Environment, scratch: &mut Scratch, op: Op<'_>) {
    op.view.start_checking(op.id);
    if syntax::names::check_names(op) && !op.view.has_diagnostics() {
        environment.toolkit.verifier.check_op(scratch, op);
    }
    if !op.view.has_diagnostics() {
        lowering::openmp::check_op(op, environment.settings.openmp());
    }
}

/// Whether our silence about the op means that it is valid.
pub(super) fn is_fully_checked(toolkit: &Toolkit, cx: &Context, ir: &Ir, op: OpId) -> bool {
    match &ir[op] {
        data if data.is_guessed() => false,
        data => data.name == OpName::DEFINITION || toolkit.verifier.is_complete(View::new(cx, ir).op(op)),
    }
}

fn check(
    environment: &Environment,
    cx: &Context,
    ir: &Ir,
    scratch: &mut Scratch,
    ops: impl Iterator<Item = OpId>,
) -> Outcome {
    let (view, mut findings, mut kernels) = (View::new(cx, ir), Vec::new(), Vec::new());
    let target = op_name!("omp.target");
    ops.map(|op| view.op(op)).for_each(|op| {
        check_op(environment, scratch, op);
        if op.is(target) {
            kernels.push(op.id);
        }
        if view.has_diagnostics() {
            findings.push((op.id, view.take_diagnostics()));
        }
    });
    Outcome { findings, reads: view.take_reads(), kernels }
}

impl Checks {
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.values().flatten()
    }

    pub fn kernels(&self, ir: &Ir) -> impl Iterator<Item = OpId> {
        self.kernels.iter().copied().filter(|&op| ir.is_live(op) && ir[op].name == op_name!("omp.target"))
    }

    pub fn are_complete(&self, toolkit: &Toolkit, cx: &Context, ir: &Ir) -> bool {
        let find = || ir.op_batches().flatten().filter(|&op| !is_fully_checked(toolkit, cx, ir, op)).collect();
        !self.partly_checked.get_or_init(find).iter().any(|&op| ir.is_live(op))
    }

    /// To be called for each op that is erased.
    pub fn forget(&mut self, op: OpId) {
        self.findings.remove(&op);
        if let Some(partly_checked) = self.partly_checked.get_mut() {
            partly_checked.remove(&op);
        }
    }

    /// Moves the findings behind an edit. Returns the ops with a finding that points at the edited text.
    pub fn follow(&mut self, edit: Edit) -> Vec<OpId> {
        let touched = self.pointing_at(vec![edit.old]);
        let ranges = self.findings.values_mut().flatten().flat_map(Diagnostic::ranges_mut);
        ranges.for_each(|range| edit.move_range(range));
        touched
    }

    fn pointing_at(&mut self, mut text: Vec<TextRange>) -> Vec<OpId> {
        text.sort_unstable();
        // With no range inside another, their ends are in order too.
        text.dedup_by(|later, earlier| earlier.covers(*later));
        let is_touched = |range: &mut TextRange| {
            text.get(text.partition_point(|it| it.end < range.start)).is_some_and(|it| it.start <= range.end)
        };
        let is_any_touched = |found: &mut Vec<_>| found.iter_mut().flat_map(Diagnostic::ranges_mut).any(is_touched);
        self.findings.iter_mut().filter_map(|(&op, found)| is_any_touched(found).then_some(op)).collect()
    }

    pub fn check_all(&mut self, environment: &Environment, cx: &Context, ir: &Ir, parallel: bool) {
        if !parallel {
            let outcome = check(environment, cx, ir, &mut Scratch::default(), ir.op_batches().flatten());
            return self.keep(outcome);
        }
        // Each thread takes one batch after another, so that all end together and each keeps what it has learnt.
        let batches = Mutex::new(ir.op_batches().collect::<Vec<_>>().into_iter());
        let ops = || std::iter::from_fn(|| batches.lock().ok()?.next()).flatten();
        let check_some = |_| check(environment, cx, ir, &mut Scratch::default(), ops());
        let outcomes: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().map(check_some).collect();
        outcomes.into_iter().for_each(|outcome| self.keep(outcome));
    }

    /// Returns how many ops were checked.
    pub fn check_again(&mut self, environment: &Environment, cx: &Context, ir: &Ir, reach: Reach) -> usize {
        let mut around: FxHashSet<OpId> = FxHashSet::default();
        let changes: FxHashSet<Read> = reach.changes.into_iter().collect();
        for change in &changes {
            if let Read::Links(op) = *change
                && ir.is_live(op)
            {
                // Once an op is in the set, so are those around it.
                let _ = std::iter::once(op).chain(ir.ancestors(op)).all(|op| around.insert(op));
            }
        }
        let mut ops = reach.ops;
        ops.extend(around);
        ops.extend(changes.into_iter().flat_map(|change| self.readers.take(change)));
        ops.extend(self.pointing_at(reach.text));
        // In the order of their rows, thousands of ops miss the cache far less.
        ops.sort_unstable();
        ops.dedup();
        ops.retain(|&op| ir.is_live(op));
        ops.iter().for_each(|op| drop(self.findings.remove(op)));
        if let Some(partly_checked) = self.partly_checked.get_mut() {
            for &op in &ops {
                let is_whole = is_fully_checked(&environment.toolkit, cx, ir, op);
                let _ = if is_whole { partly_checked.remove(&op) } else { partly_checked.insert(op) };
            }
        }
        let outcome = check(environment, cx, ir, &mut self.scratch, ops.iter().copied());
        self.keep(outcome);
        ops.len()
    }

    fn keep(&mut self, outcome: Outcome) {
        self.findings.extend(outcome.findings);
        self.readers.extend(outcome.reads);
        self.kernels.extend(outcome.kernels);
    }
}
