//! Reading the IR through handles.
//!
//! A check is written as if the IR were whole and stood still. Two things make that safe:
//! - Following a link that an edit can change is recorded as a [`Read`], and the live document runs the check again
//!   when that link changes. So a check must reach other ops only through handles, never through [`View::ir`].
//! - Meeting a broken or opaque op, or an unknown type or attribute, makes the view unsure, and an unsure view drops
//!   what the check reports. So one mistake gives one error, and a guess gives none.

mod op;
mod parts;
mod report;
mod symbols;

use std::cell::{Cell, RefCell};

pub(crate) use op::segment;
pub use op::{Op, Values};
pub use parts::{Block, Region, Value};
pub use report::{Checked, Report};

use crate::{Attr, BlockId, Context, Diagnostic, Ir, Name, OpFlags, OpId, RegionId, TextRange, Type, ValueId};

/// Something outside an op that its checks looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Read {
    /// The links of this op: what its operands are bound to, who uses its values, or which ops its blocks hold.
    Links(OpId),
    /// The op itself, seen from its regions. They may outlive it when its own text is edited.
    Header(OpId),
    /// Which ops have this string attribute as their `sym_name`.
    Symbol(Attr),
    /// The definition of this alias.
    Alias(Name),
}

/// A read is not recorded again if it is among this many before it. Checks go up the same ancestors many times.
const RECENT_READS: usize = 24;

pub struct View<'a> {
    pub cx: &'a Context,
    pub ir: &'a Ir,
    /// The op whose reads are being recorded.
    subject: Cell<Option<OpId>>,
    reads: RefCell<Vec<(Read, OpId)>>,
    unsure: Cell<bool>,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

impl<'a> View<'a> {
    pub fn new(cx: &'a Context, ir: &'a Ir) -> Self {
        Self {
            cx,
            ir,
            subject: Cell::new(None),
            reads: RefCell::default(),
            unsure: Cell::new(false),
            diagnostics: RefCell::default(),
        }
    }

    #[inline]
    pub fn op(&'a self, id: OpId) -> Op<'a> {
        let data = &self.ir[id];
        if data.flags.intersects(OpFlags::GUESSED.union(OpFlags::STAND_IN)) {
            self.doubt_op(id);
        }
        Op { view: self, id, data }
    }

    /// A check that a guess has silenced must run again when the guess is mended.
    #[cold]
    fn doubt_op(&self, id: OpId) {
        self.unsure.set(true);
        if !self.ir[id].regions().is_empty() {
            self.record(Read::Header(id));
        }
    }

    /// An op that was reached from one of its regions.
    #[inline]
    fn outer_op(&'a self, id: OpId) -> Op<'a> {
        if self.subject.get() != Some(id) && id != self.ir.root() {
            self.record(Read::Header(id));
        }
        self.op(id)
    }

    #[inline]
    pub fn value(&'a self, id: ValueId) -> Value<'a> {
        Value { view: self, id }
    }

    pub fn block(&'a self, id: BlockId) -> Block<'a> {
        Block { view: self, id }
    }

    pub fn region(&'a self, id: RegionId) -> Region<'a> {
        Region { view: self, id }
    }

    /// From now on, reads are recorded for `op`.
    #[inline]
    pub fn start_checking(&self, op: OpId) {
        self.subject.set(Some(op));
        self.unsure.set(false);
    }

    /// Forgets earlier doubts, before a check that does not build on what was read so far.
    #[inline]
    pub fn clear_doubt(&self) {
        self.unsure.set(false);
    }

    pub fn is_unsure(&self) -> bool {
        self.unsure.get()
    }

    #[inline]
    pub fn doubt_if(&self, condition: bool) {
        if condition {
            self.unsure.set(true);
        }
    }

    /// Reports whether or not the view is sure.
    pub fn push(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    #[inline]
    pub fn has_diagnostics(&self) -> bool {
        !self.diagnostics.borrow().is_empty()
    }

    #[inline]
    pub fn diagnostic_count(&self) -> usize {
        self.diagnostics.borrow().len()
    }

    /// Takes back all but the first `kept` diagnostics.
    pub fn retract_diagnostics(&self, kept: usize) {
        self.diagnostics.borrow_mut().truncate(kept);
    }

    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.take()
    }

    /// What was read, and for which op.
    pub fn take_reads(&self) -> Vec<(Read, OpId)> {
        self.reads.take()
    }

    /// For a check that reads [`View::ir`] itself.
    pub fn record(&self, read: Read) {
        let Some(subject) = self.subject.get() else { return };
        let mut reads = self.reads.borrow_mut();
        let own = reads.iter().rev().take(RECENT_READS).take_while(|(_, reader)| *reader == subject);
        if !own.map(|(earlier, _)| earlier).any(|earlier| *earlier == read) {
            reads.push((read, subject));
        }
    }

    /// Links inside the subject need no record, as any change there rechecks the ops around it.
    #[inline]
    pub fn record_links(&self, op: OpId) {
        if let Some(subject) = self.subject.get().filter(|&subject| subject != op) {
            let range = |op| self.ir.span(op).map(|span| span.range);
            if !range(subject).zip(range(op)).is_some_and(|(outer, inner)| TextRange::covers(outer, inner)) {
                self.record(Read::Links(op));
            }
        }
    }

    #[inline]
    fn sure_type(&self, ty: Type) -> Type {
        self.doubt_if(!ty.is_exact());
        ty
    }

    #[inline]
    fn sure_attr(&self, attr: Attr) -> Attr {
        self.doubt_if(!attr.is_exact());
        attr
    }
}
