//! Pipelines, and their text: `a,b{x=1 y=2}`, or `builtin.module(func.func(a),b)` as `--pass-pipeline` has it.

mod options;
mod parse;

use std::fmt;
use std::sync::Arc;

pub use options::Options;
pub(crate) use parse::with_nearest;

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
    /// The options as they were written, without braces.
    pub written_options: String,
    /// Unset for a pass that we do not preview.
    pub pass: Option<Arc<dyn Pass>>,
}

impl Step {
    /// As an argument of `mlir-opt`, not yet quoted for a shell. It leaves out the anchors.
    pub fn flag(&self) -> String {
        let separator = if self.written_options.is_empty() { "" } else { "=" };
        format!("--{}{separator}{}", self.name, self.written_options)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.anchors.iter().try_for_each(|anchor| write!(out, "{anchor}("))?;
        out.write_str(&self.name)?;
        if !self.written_options.is_empty() {
            write!(out, "{{{}}}", self.written_options)?;
        }
        out.write_str(&")".repeat(self.anchors.len()))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.steps.iter().map(Step::to_string).collect::<Vec<_>>().join(","))
    }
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
