//! What a pattern reads and changes the IR with.
//!
//! As in MLIR, a replaced op stays in place and keeps its users until the conversion commits. So folders and later
//! patterns still see the original producers of their operands.

use std::cell::Cell;

use ir::{Attr, BlockId, Context, Ir, Name, NamedAttr, NewOp, Op, OpId, OpName, Operand, Type, ValueId, View};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::mapping::Mapping;
use super::materialize::Request;
use super::undo::Change;
use super::{Match, Rewritten, Values};
use crate::{Cause, Module};

/// Attributes by name. Each name is interned once per run.
pub type Attrs<'a> = &'a [(&'static str, Attr)];

/// Before `next`, or at the end of `block`.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub block: BlockId,
    pub next: Option<OpId>,
}

#[derive(Clone, Copy)]
pub(super) enum Replacement {
    Op(OpId),
    Value(ValueId),
    /// An argument that its block no longer lists.
    Argument(ValueId),
}

pub struct Rewriter<'m, 'a, C> {
    pub cx: &'a Context,
    /// The type converter, with any options of the patterns.
    pub types: &'m C,
    /// Where new ops go. A pattern starts just before its op.
    pub at: Point,
    /// The op that new ops take their origin and place from.
    pub subject: OpId,
    pub(super) module: &'m mut Module<'a>,
    /// Unset for MLIR's `allow-pattern-rollback=false`, which rewires users at once and shares no casts.
    pub(super) delays_rewiring: bool,
    pub(super) changes: Vec<Change>,
    pub(super) mapping: Mapping,
    /// The ops that were replaced or erased, with all that they held.
    pub(super) gone: FxHashSet<OpId>,
    pub(super) gone_in_order: Vec<OpId>,
    pub(super) replacements: Vec<Replacement>,
    pub(super) requests: Vec<Request>,
    pub(super) requested: FxHashSet<OpId>,
    /// The ops that may branch to each block.
    pub(super) predecessors: FxHashMap<BlockId, SmallVec<[OpId; 2]>>,
    /// Where a block of a long region was last found. The next one is usually beside it.
    pub(super) last_position: Cell<usize>,
}

impl<'m, 'a, C> Rewriter<'m, 'a, C> {
    /// For changes inside `root`. They take effect with [`Rewriter::commit`].
    pub fn new(module: &'m mut Module<'a>, root: OpId, types: &'m C) -> Self {
        let ir = &module.ir;
        let mut predecessors = FxHashMap::<_, SmallVec<_>>::default();
        crate::module::for_each_op(ir, root, |op| {
            for block in ir[op].successors().iter().filter_map(|successor| successor.block) {
                predecessors.entry(block).or_default().push(op);
            }
        });
        Self {
            cx: module.cx,
            types,
            at: Point { block: ir.root_block(), next: None },
            subject: root,
            module,
            delays_rewiring: true,
            changes: Vec::new(),
            mapping: Mapping::default(),
            gone: FxHashSet::default(),
            gone_in_order: Vec::new(),
            replacements: Vec::new(),
            requests: Vec::new(),
            requested: FxHashSet::default(),
            predecessors,
            last_position: Cell::new(0),
        }
    }

    pub fn ir(&self) -> &Ir {
        &self.module.ir
    }

    /// Reads an op through the handles that verifiers and folders use.
    pub fn read<T>(&self, op: OpId, read: impl FnOnce(Op<'_>) -> T) -> T {
        read(View::new(self.cx, self.ir()).op(op))
    }

    pub fn name(&self, text: &'static str) -> Name {
        self.module.name(text)
    }

    pub fn ty(&self, value: ValueId) -> Type {
        self.ir()[value].ty
    }

    pub fn attr(&self, op: OpId, name: &'static str) -> Option<Attr> {
        self.ir()[op].attr(self.name(name))
    }

    pub fn required_attr(&self, op: OpId, name: &'static str) -> Rewritten<Attr> {
        self.attr(op, name).ok_or(Cause::MALFORMED)
    }

    pub fn attrs(&self, op: OpId) -> SmallVec<[NamedAttr; 2]> {
        SmallVec::from_slice(self.ir()[op].attrs())
    }

    /// The op's own operands, before any conversion.
    pub fn operands(&self, op: OpId) -> Values {
        self.ir()[op].operands().iter().filter_map(|operand| operand.value).collect()
    }

    pub fn operand_types(&self, op: OpId) -> crate::Types {
        self.operands(op).iter().map(|&value| self.ty(value)).collect()
    }

    /// What the pattern was given for the operands that ODS calls `name`.
    pub fn group<'g>(&self, matched: &'g Match, name: &str) -> Rewritten<&'g [ValueId]> {
        let segment = self.read(matched.op, |op| op.operand_segment(op.spec()?.operand_index(name)?));
        matched.part(segment.ok_or(Cause::MALFORMED)?)
    }

    pub fn results(&self, op: OpId) -> Values {
        Values::from_slice(self.ir()[op].results())
    }

    pub fn result_types(&self, op: OpId) -> crate::Types {
        self.ir()[op].results().iter().map(|&value| self.ty(value)).collect()
    }

    /// The type of the op's first result, before any conversion.
    pub fn result_type(&self, op: OpId) -> Rewritten<Type> {
        self.ir()[op].results().first().map(|&value| self.ty(value)).ok_or(Cause::MALFORMED)
    }

    /// Whether the op has been replaced or erased.
    pub fn is_gone(&self, op: OpId) -> bool {
        self.gone.contains(&op)
    }

    /// Reports an error at `op`. It is not undone, and does not by itself fail the pass.
    pub fn error(&mut self, op: OpId, message: impl Into<String>) {
        self.module.error(op, message);
    }

    pub fn before(&self, op: OpId) -> Point {
        Point { block: self.ir()[op].parent().unwrap_or(self.at.block), next: Some(op) }
    }

    pub fn after(&self, op: OpId) -> Point {
        Point { next: self.ir()[op].next(), ..self.before(op) }
    }

    pub fn start_of(&self, block: BlockId) -> Point {
        Point { block, next: self.ir()[block].first() }
    }

    pub fn end_of(&self, block: BlockId) -> Point {
        Point { block, next: None }
    }

    /// Builds at another point, and comes back.
    pub fn elsewhere<T>(&mut self, point: Point, build: impl FnOnce(&mut Self) -> T) -> T {
        let here = std::mem::replace(&mut self.at, point);
        let built = build(self);
        self.at = here;
        built
    }

    /// An op to add more to, and then [`Rewriter::create`].
    pub fn draft(&self, name: OpName, operands: &[ValueId], results: &[Type], attrs: Attrs<'_>) -> NewOp {
        let mut new = NewOp::new(name).with_operands(operands.iter().copied()).with_results(results.iter().copied());
        new.attrs.extend(attrs.iter().map(|&(name, value)| (self.name(name), value)));
        new
    }

    /// The `operandSegmentSizes` of groups of these lengths.
    pub fn segments(&self, lengths: &[usize]) -> (&'static str, Attr) {
        ("operandSegmentSizes", self.cx.dense_array_attr(Type::I32, lengths.iter().map(|&length| length as i64)))
    }

    pub fn create(&mut self, new: NewOp) -> OpId {
        let op = self.insert(new);
        self.changes.push(Change::CreatedOp(op));
        op
    }

    /// Creates an op with one result.
    pub fn build(&mut self, name: OpName, operands: &[ValueId], ty: Type, attrs: Attrs<'_>) -> ValueId {
        self.create_value(self.draft(name, operands, &[], attrs), ty)
    }

    /// Creates the op with one result, of this type.
    pub fn create_value(&mut self, mut new: NewOp, ty: Type) -> ValueId {
        new.result_types = smallvec::smallvec![ty];
        let op = self.create(new);
        self.ir()[op].results()[0]
    }

    /// An op whose result has the type of its last operand.
    pub fn like_last(&mut self, name: OpName, operands: &[ValueId], attrs: Attrs<'_>) -> ValueId {
        let ty = operands.last().map_or(Type::UNKNOWN, |&last| self.ty(last));
        self.build(name, operands, ty, attrs)
    }

    /// A comparison op of this name, whose predicate has this number.
    pub fn compare(&mut self, name: OpName, predicate: i64, lhs: ValueId, rhs: ValueId) -> ValueId {
        let ty = self.ty(lhs).with_element(self.cx, Type::I1);
        self.build(name, &[lhs, rhs], ty, &[("predicate", self.cx.integer_attr(predicate, Type::I64))])
    }

    /// A branch with one destination.
    pub fn draft_jump(&self, name: OpName, to: BlockId, operands: &[ValueId]) -> NewOp {
        NewOp { successors: vec![to.into()], ..self.draft(name, operands, &[], &[]) }
    }

    /// Creates an op with no result.
    pub fn emit(&mut self, name: OpName, operands: &[ValueId], attrs: Attrs<'_>) -> OpId {
        self.create(self.draft(name, operands, &[], attrs))
    }

    pub(super) fn insert(&mut self, new: NewOp) -> OpId {
        let op = self.module.create_for(self.subject, new);
        let ir = &mut self.module.ir;
        ir.insert_op(self.at.block, self.at.next, op);
        for block in ir[op].successors().iter().filter_map(|successor| successor.block) {
            self.predecessors.entry(block).or_default().push(op);
        }
        op
    }

    pub fn set_operands(&mut self, op: OpId, operands: &[ValueId]) {
        let old = self.module.ir.set_operands(op, operands.iter().copied().map(Operand::from));
        self.changes.push(Change::Operands(op, Box::new(old)));
    }

    pub fn set_attr(&mut self, op: OpId, name: Name, value: Option<Attr>) {
        let old = self.module.ir.set_attr(op, name, value);
        self.changes.push(Change::Attribute(op, name, old));
    }

    /// Replaces each result of the op by one value, of any type.
    pub fn replace(&mut self, op: OpId, values: &[ValueId]) -> Rewritten {
        self.replace_spread(op, values.iter().map(std::slice::from_ref))
    }

    /// Creates an op, whose results replace those of `op`.
    pub fn replace_with(&mut self, op: OpId, new: NewOp) -> Rewritten {
        let new = self.create(new);
        self.replace(op, &self.results(new))
    }

    /// Replaces each result of the op by any number of values.
    pub fn replace_spread<'v>(&mut self, op: OpId, runs: impl ExactSizeIterator<Item = &'v [ValueId]>) -> Rewritten {
        let results = self.results(op);
        if runs.len() != results.len() || self.is_gone(op) {
            return Err(Cause::MALFORMED);
        }
        results.into_iter().zip(runs).for_each(|(result, values)| self.redirect(result, values));
        self.replacements.push(Replacement::Op(op));
        self.gone_in_order.extend(self.module.ir.walk(op).filter(|&op| self.gone.insert(op)));
        Ok(())
    }

    /// A result that is still used gets a materialization from nothing.
    pub fn erase(&mut self, op: OpId) -> Rewritten {
        self.replace_spread(op, std::iter::repeat_n(&[][..], self.ir()[op].results().len()))
    }

    /// Replaces the uses of a value, except those that come before the replacement in its block.
    pub fn replace_value(&mut self, value: ValueId, by: ValueId) {
        self.redirect(value, &[by]);
        self.replacements.push(Replacement::Value(value));
    }
}
