//! Running a pipeline.

mod excerpt;
mod explain;
mod report;
mod suggest;

pub use excerpt::Excerpt;
pub use explain::*;
use ir::{Context, Diagnostic, Ir, OpId, OpName, Rule, Type};
pub use report::*;
pub use suggest::Suggestion;

use crate::module::{Origins, room_for};
use crate::{Module, Pipeline, Step, Stop};

/// The result of a pipeline. Its ops have the places of their source ops, so any check of it points into the text.
pub struct Preview {
    /// The IR after the last step that succeeded, or the IR that failed the verifier.
    pub ir: Ir,
    pub ending: Ending,
    /// A report for each step that ran, a failed one included.
    pub steps: Vec<StepReport>,
    /// Errors, in the order they arose. A step can report one and still succeed, as in MLIR.
    pub diagnostics: Vec<Diagnostic>,
    pub(crate) origins: Origins,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// This step failed, or left IR that the verifier rejects.
    Failed(usize),
    /// We do not preview this step's pass, or not on this IR. The steps before it ran.
    NotPreviewed(usize),
    /// The IR has ops that we could not read, so no step ran. The diagnostics name them.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// Gives all findings about an IR.
pub type Verify<'a> = &'a dyn Fn(&Context, &Ir) -> Vec<Diagnostic>;

impl Preview {
    /// The step whose opaque rules leave the IR unknown, and the place of an op that they converted.
    pub fn opaque_step(&self) -> Option<(usize, ir::TextRange)> {
        self.steps.iter().enumerate().find_map(|(number, report)| Some((number, report.opaque?)))
    }
}

impl Pipeline {
    /// Runs the steps on a copy of `ir`, which must have verified.
    pub fn run(
        &self,
        cx: &Context,
        ir: &Ir,
        verify: Verify<'_>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Preview, Cancelled> {
        self.run_within(room_for(ir), cx, ir, verify, is_cancelled)
    }

    fn run_within(
        &self,
        room: usize,
        cx: &Context,
        ir: &Ir,
        verify: Verify<'_>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Preview, Cancelled> {
        let mut module = Module::new(cx, ir.clone(), room, is_cancelled);
        let mut steps = Vec::<StepReport>::new();
        module.diagnostics = refusals(cx, ir);
        let mut ending = if module.diagnostics.is_empty() { Ending::Finished } else { Ending::Refused };
        for (number, step) in self.steps.iter().enumerate() {
            if ending != Ending::Finished {
                break;
            }
            let Some(pass) = step.pass.as_ref().filter(|_| steps.last().is_none_or(|last| last.opaque.is_none()))
            else {
                ending = Ending::NotPreviewed(number);
                break;
            };
            (module.step, module.pass) = (number as u32, &step.name);
            let mut outcome = Ok(());
            for root in roots(cx, &module.ir, step) {
                // As in MLIR, a failure on one op does not keep a nested pass from the others.
                if outcome.is_ok() || (outcome == Err(Stop::Failed) && module.room > 0) {
                    outcome = pass.run(&mut module, root, &step.options).and(outcome);
                }
            }
            module.report.diagnostics_end = module.diagnostics.len();
            ending = match outcome {
                _ if is_cancelled() => return Err(Cancelled),
                Ok(()) if passes_verifier(&mut module, verify) => Ending::Finished,
                Ok(()) | Err(Stop::Failed) => Ending::Failed(number),
                Err(Stop::NotPreviewed) => Ending::NotPreviewed(number),
                Err(Stop::Cancelled) => return Err(Cancelled),
            };
            steps.push(std::mem::take(&mut module.report));
        }
        Ok(Preview { ir: module.ir, ending, steps, diagnostics: module.diagnostics, origins: module.origins })
    }
}

fn passes_verifier(module: &mut Module<'_>, verify: Verify<'_>) -> bool {
    let mut errors: Vec<Diagnostic> = verify(module.cx, &module.ir).into_iter().filter(Diagnostic::is_error).collect();
    // The ops made of one source op often share a fault.
    errors.dedup_by_key(|error| error.range);
    let is_valid = errors.is_empty();
    let errors = errors.into_iter();
    module.diagnostics.extend(errors.map(|error| error.with_note(None, format!("in the IR after {}", module.pass))));
    is_valid
}

/// An error for each op whose operands, results or meaning are a guess.
fn refusals(cx: &Context, ir: &Ir) -> Vec<Diagnostic> {
    let is_guess =
        |op: &OpId| ir[*op].is_guessed() || ir[*op].results().iter().any(|&result| ir[result].ty == Type::UNKNOWN);
    let refuse = |op: OpId| {
        let message = format!("cannot preview '{}': its syntax could not be read", ir[op].name_text(cx));
        Diagnostic::new(Rule::NotPreviewed, ir.name_range(op), message).with_note(None, "write the op in generic form")
    };
    // Only a walk meets them in order, but it is the slower way to learn that there is none.
    let has_any = ir.op_batches().flatten().any(|op| is_guess(&op));
    if has_any { ir.walk(ir.root()).filter(is_guess).map(refuse).collect() } else { Vec::new() }
}

/// The ops that a step's nesting selects.
fn roots(cx: &Context, ir: &Ir, step: &Step) -> Vec<OpId> {
    step.anchors.iter().fold(vec![ir.top_module()], |parents, anchor| {
        let wanted = OpName::existing(anchor);
        let children = parents.iter().flat_map(|&parent| ir.blocks_of(parent)).flat_map(|block| ir.ops_in(block));
        let is_isolated = |op: OpId| cx.registry.traits(ir[op].name).contains(ir::Traits::ISOLATED);
        children.filter(|&op| if anchor == "any" { is_isolated(op) } else { Some(ir[op].name) == wanted }).collect()
    })
}
