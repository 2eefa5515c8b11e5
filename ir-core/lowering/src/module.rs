//! The copy of the IR that a pipeline changes, and where each of its ops came from.

use ir::{Context, Diagnostic, Id, Ir, OpId};

use crate::{Preview, StepReport};

/// How an op of a preview came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The op of the source IR that it stands for.
    pub source: OpId,
    /// The step of the pipeline that made it.
    pub step: u32,
    /// For a cast, its place in that step's [`StepReport::materializations`].
    pub materialization: Option<u32>,
}

/// What a [`crate::Pass`] works on.
pub struct Module<'a> {
    pub cx: &'a Context,
    pub ir: Ir,
    /// What the running step has found so far.
    pub report: StepReport,
    pub diagnostics: Vec<Diagnostic>,
    pub(crate) step: u32,
    pub(crate) origins: Origins,
    pub(crate) is_cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Module<'a> {
    pub(crate) fn new(cx: &'a Context, ir: Ir, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        let (report, origins) = (StepReport::default(), Origins::default());
        Self { cx, ir, report, diagnostics: Vec::new(), step: 0, origins, is_cancelled }
    }
}

/// An op with no entry is the source op of the same id.
#[derive(Clone, Default)]
pub(crate) struct Origins(Vec<Option<Origin>>);

impl Origins {
    pub fn get(&self, op: OpId) -> Option<Origin> {
        *self.0.get(op.index())?
    }

    pub fn source(&self, op: OpId) -> OpId {
        self.get(op).map_or(op, |origin| origin.source)
    }
}

impl Preview {
    /// `None` for an op that no step has replaced. It has the same id in the source IR.
    pub fn origin(&self, op: OpId) -> Option<Origin> {
        self.origins.get(op)
    }

    /// The op of the source IR that an op of the preview stands for.
    pub fn source_of(&self, op: OpId) -> OpId {
        self.origins.source(op)
    }

    /// Each op of the preview behind its source op, as `(source, result)`, in the layout order of the preview.
    pub fn source_map(&self) -> impl Iterator<Item = (OpId, OpId)> {
        self.ir.walk(self.ir.root()).map(|op| (self.source_of(op), op))
    }
}
