//! What is kept of a piece's preview once its IR is gone.

use ir::{Attr, Context, Diagnostic, Name, Rule, Severity, TextRange};
use lowering::{Ending, Leftover, Pipeline, Preview};

use super::piece::{Piece, is_function, top_level_in};

/// A moment in the run of a pipeline. A module's run ends at the first moment at which that of a piece does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Moment {
    Start,
    Step(usize, Phase),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Before,
    Pass,
    Verifier,
}

/// What a pipeline does to one function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionSummary {
    pub range: TextRange,
    pub name_range: TextRange,
    /// Of the function by itself. Another function can stop the pipeline earlier.
    pub ending: Ending,
    /// How many of the ops in the text are converted, and leave nothing behind that is not.
    pub converted: usize,
    /// How many ops of the result are not converted.
    pub left: usize,
    pub casts: usize,
}

/// Its places count from the start of the section, as it was when the piece ran.
pub(super) struct Outcome {
    /// Where the piece started then.
    pub start: u32,
    pub end: Moment,
    pub diagnostics: Vec<(Moment, Diagnostic)>,
    pub functions: Vec<FunctionSummary>,
    pub leftovers: usize,
    /// For the first leftovers, once they have been shown. Their places count from the start of the piece.
    pub hints: Option<Vec<Diagnostic>>,
    pub reads: Vec<Attr>,
    /// The name and type of each function that a pass has added to the module.
    pub declares: Vec<(Attr, Attr)>,
    /// Whether something was reported about the rest of the module, which a piece cannot speak for.
    pub reaches_outside: bool,
}

pub(super) fn leftovers_in(preview: &Preview, range: TextRange, translates: bool) -> Vec<Leftover<'_>> {
    let mut leftovers = preview.leftovers(translates);
    leftovers.retain(|leftover| range.covers(preview.ir.name_range(leftover.op())));
    leftovers
}

impl Piece<'_> {
    pub fn outcome(&self, cx: &Context, pipeline: &Pipeline, translates: bool) -> Outcome {
        let (preview, ir) = (&self.preview, &self.preview.ir);
        let leftovers = leftovers_in(preview, self.range, translates);
        let moment_of = |index: usize| match preview.steps.iter().position(|step| index < step.diagnostics_end) {
            Some(step) => Moment::Step(step, Phase::Pass),
            None => Moment::Step(preview.steps.len().saturating_sub(1), Phase::Verifier),
        };
        let end = match preview.ending {
            Ending::Finished => Moment::End,
            Ending::Refused => Moment::Start,
            Ending::NotPreviewed(step) => Moment::Step(step, Phase::Before),
            Ending::Failed(_) => moment_of(preview.diagnostics.len().saturating_sub(1)),
        };
        // Another symbol's own piece reports that it is stuck or unreadable.
        let stuck = preview.steps.iter().flat_map(|step| &step.stuck).filter(|stuck| stuck.is_error);
        let stuck = stuck.map(|stuck| stuck.op.source).filter(|&op| op != self.source.top_module());
        let stuck = stuck.map(|op| self.source.name_range(op));
        let elsewhere: Vec<TextRange> = stuck.filter(|range| !self.range.covers(*range)).collect();
        let mut diagnostics = Vec::new();
        for (index, found) in preview.diagnostics.iter().enumerate() {
            if found.rule != Rule::NotPreviewed && !elsewhere.contains(&found.range) {
                diagnostics.push((moment_of(index), found.clone()));
            } else if found.rule == Rule::NotPreviewed && self.range.covers(found.range) {
                diagnostics.push((end, found.clone().with_severity(Severity::Info)));
            }
        }
        if let (Some((step, range)), Ending::NotPreviewed(next)) = (preview.opaque_step(), preview.ending) {
            let [name, next] = [step, next].map(|step| &pipeline.steps[step].name);
            let message = format!("the preview stops before {next}: {name} converts this op by an opaque rule");
            let notice = Diagnostic::new(Rule::NotPreviewed, range, message).with_severity(Severity::Info);
            diagnostics.extend(self.range.covers(range).then_some((end, notice)));
        }
        let reaches_outside =
            diagnostics.iter_mut().flat_map(|(_, found)| found.ranges_mut()).any(|range| !self.range.covers(*range));
        let function_type = cx.name("function_type");
        let made = top_level_in(ir, self.range).filter(|&op| ir.range(op) != self.range);
        Outcome {
            start: self.range.start,
            end,
            diagnostics,
            functions: self.functions(cx, &leftovers),
            leftovers: leftovers.len(),
            hints: None,
            reads: self.reads.clone(),
            declares: made.filter_map(|op| ir[op].attr(Name::SYM_NAME).zip(ir[op].attr(function_type))).collect(),
            reaches_outside,
        }
    }

    fn functions(&self, cx: &Context, leftovers: &[Leftover<'_>]) -> Vec<FunctionSummary> {
        let (source, preview) = (&*self.source, &self.preview);
        let ops = top_level_in(source, self.range).flat_map(|op| source.walk(op));
        let summary = |op| FunctionSummary {
            range: source.range(op),
            name_range: source.name_range(op),
            ending: preview.ending,
            converted: 0,
            left: 0,
            casts: 0,
        };
        let has_body = |&op: &ir::OpId| source.blocks_of(op).next().is_some() && is_function(cx, source, op);
        let mut functions: Vec<FunctionSummary> = ops.filter(has_body).map(summary).collect();
        let mut count = |op, counter: fn(&mut FunctionSummary) -> &mut usize| {
            let place = source.name_range(op);
            let started = functions.partition_point(|function| function.range.start <= place.start);
            if let Some(function) = functions[..started].last_mut().filter(|function| function.range.covers(place)) {
                *counter(function) += 1;
            }
        };
        let mut counted = rustc_hash::FxHashSet::default();
        for leftover in leftovers {
            let op = preview.source_of(leftover.op());
            if matches!(leftover, Leftover::Cast { .. }) {
                count(op, |function| &mut function.casts);
            } else {
                count(op, |function| &mut function.left);
                counted.insert(op);
            }
        }
        let converted = preview.steps.iter().flat_map(|step| &step.converted);
        for subject in converted.filter(|it| it.name != ir::OpName::CAST && source.span(it.source).is_some()) {
            if counted.insert(subject.source) {
                count(subject.source, |function| &mut function.converted);
            }
        }
        functions
    }
}
