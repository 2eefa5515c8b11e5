//! Pipelines, and their text: `a,b{x=1 y=2}`, or `builtin.module(func.func(a),b)` as `--pass-pipeline` has it.

mod options;
mod parse;

use std::sync::Arc;

pub use options::Options;

use crate::Pass;

/// Passes to run, in order. [`crate::Passes::parse`] makes one from text.
#[derive(Clone, Default)]
pub struct Pipeline {
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Step {
    pub name: String,
    /// Where the name is in the text that the step was read from.
    pub range: ir::TextRange,
    /// The op names that lead from the module to the ops that it runs on. `any` is any isolated op.
    pub anchors: Vec<String>,
    pub options: Options,
    /// Unset for a pass that we know but do not preview.
    pub pass: Option<Arc<dyn Pass>>,
}

impl Pipeline {
    /// The first `count` steps, for the IR after one of them.
    pub fn prefix(&self, count: usize) -> Pipeline {
        Pipeline { steps: self.steps.iter().take(count).cloned().collect() }
    }

    /// Whether every step is previewed.
    pub fn is_previewed(&self) -> bool {
        self.steps.iter().all(|step| step.pass.is_some())
    }
}
