//! The copy of the IR that a pipeline changes, and where each of its ops came from.

use std::cell::RefCell;

use ir::{Context, Diagnostic, Id, Ir, Name, OpId, OpName, Rule};
use rustc_hash::FxHashMap;

use crate::{Preview, StepReport, Subject};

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

/// Rules that grow, or that try each other in every order, would otherwise take any time and memory.
pub(crate) const SPARE_ROOM: usize = 1_000_000;
pub(crate) const ROOM_PER_OP: usize = 500;

pub(crate) fn room_for(source: &Ir) -> usize {
    SPARE_ROOM + ROOM_PER_OP * source.op_count()
}

/// What a [`crate::Pass`] works on.
pub struct Module<'a> {
    pub cx: &'a Context,
    pub ir: Ir,
    /// What the running step has found so far.
    pub report: StepReport,
    pub diagnostics: Vec<Diagnostic>,
    pub(crate) step: u32,
    /// The name of the running pass.
    pub(crate) pass: &'a str,
    pub(crate) origins: Origins,
    /// How many more ops and values the passes may make. Those that are rolled back count too.
    pub(crate) room: usize,
    pub(crate) is_cancelled: &'a dyn Fn() -> bool,
    /// Names by the address and length of their literal, which spares hashing their text and locking the context.
    names: RefCell<FxHashMap<(usize, usize), Name>>,
}

impl<'a> Module<'a> {
    pub(crate) fn new(cx: &'a Context, ir: Ir, room: usize, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        let (report, origins) = (StepReport::default(), Origins::default());
        Self {
            cx,
            ir,
            report,
            diagnostics: Vec::new(),
            step: 0,
            pass: "",
            origins,
            room,
            is_cancelled,
            names: RefCell::default(),
        }
    }

    pub fn name(&self, text: &'static str) -> Name {
        *self.names.borrow_mut().entry((text.as_ptr().addr(), text.len())).or_insert_with(|| self.cx.name(text))
    }

    /// Reports an error at `op`. It does not by itself fail the pass.
    pub fn error(&mut self, op: OpId, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(Rule::FailedConversion, self.ir.name_range(op), message));
    }

    /// Creates an op, in no block yet, that has the place and the origin of `subject`.
    pub fn create_for(&mut self, subject: OpId, new: ir::NewOp) -> OpId {
        let ir = &mut self.ir;
        let op = ir.create_op(new);
        self.room = self.room.saturating_sub(1 + ir[op].results().len());
        (ir[op].name_range, ir[op].location) = (ir[subject].name_range, ir[subject].location);
        if let Some(span) = ir.span(subject) {
            ir.set_span(op, span);
        }
        self.origins.set(op, Origin { source: self.origins.source(subject), step: self.step, materialization: None });
        op
    }

    pub fn subject(&self, op: OpId) -> Subject {
        Subject { source: self.origins.source(op), name: self.ir[op].name }
    }

    pub(crate) fn user_of(&self, cast: OpId) -> Option<OpId> {
        first_user(&self.ir, cast)
    }
}

/// Visits at least `root` and all that it holds, in no order. For a whole module that is far faster than a walk, which
/// jumps about in memory once passes have replaced ops.
pub(crate) fn for_each_op(ir: &Ir, root: OpId, visit: impl FnMut(OpId)) {
    if root == ir.top_module() { ir.op_batches().flatten().for_each(visit) } else { ir.walk(root).for_each(visit) }
}

/// The first op in the text that uses a result of `op`, preferring one that is not a cast.
pub(crate) fn first_user(ir: &Ir, op: OpId) -> Option<OpId> {
    let users = ir[op].results().iter().flat_map(|&result| ir[result].users()).copied();
    users.min_by_key(|&user| (ir[user].name == OpName::CAST, ir.start_of(user)))
}

/// An op with no entry is the source op of the same id.
#[derive(Clone, Default)]
pub(crate) struct Origins(Vec<Option<Origin>>);

impl Origins {
    pub fn get(&self, op: OpId) -> Option<Origin> {
        *self.0.get(op.index())?
    }

    pub fn set(&mut self, op: OpId, origin: Origin) {
        if self.0.len() <= op.index() {
            self.0.resize(op.index() + 1, None);
        }
        self.0[op.index()] = Some(origin);
    }

    pub fn set_materialization(&mut self, cast: OpId, index: u32) {
        if let Some(origin) = self.get(cast) {
            self.set(cast, Origin { materialization: Some(index), ..origin });
        }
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
}
