//! What the passes that change no types share: builders of `arith`, `cf` and `scf` ops.

use ir::{Attr, BlockId, NewOp, OpName, Type, ValueId, op_name};

use crate::driver::{Rewriter, Rules, SameTypes};
use crate::llvm::Predicate;

pub(super) type Plain<'m, 'a> = Rewriter<'m, 'a, SameTypes>;
pub(super) type PlainRules = Rules<SameTypes>;

impl Plain<'_, '_> {
    pub(super) fn constant(&mut self, value: Attr, ty: Type) -> ValueId {
        self.build(op_name!("arith.constant"), &[], ty, &[("value", value)])
    }

    pub(super) fn index(&mut self, value: i64) -> ValueId {
        self.constant(self.cx.integer_attr(value, Type::INDEX), Type::INDEX)
    }

    pub(super) fn binary(&mut self, name: OpName, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.like_last(name, &[lhs, rhs], &[])
    }

    pub(super) fn cmpi(&mut self, predicate: Predicate, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.compare(op_name!("arith.cmpi"), predicate as i64, lhs, rhs)
    }

    pub(super) fn select(&mut self, condition: ValueId, then: ValueId, otherwise: ValueId) -> ValueId {
        self.like_last(op_name!("arith.select"), &[condition, then, otherwise], &[])
    }

    pub(super) fn draft_branch(&self, to: BlockId, operands: &[ValueId]) -> NewOp {
        self.draft_jump(op_name!("cf.br"), to, operands)
    }

    /// An `scf.parallel` without its region.
    pub(super) fn draft_parallel(&self, bounds: &[Vec<ValueId>; 3], inits: &[ValueId]) -> NewOp {
        let (rank, operands) = (bounds[0].len(), [&bounds.concat(), inits].concat());
        let types: Vec<Type> = inits.iter().map(|&init| self.ty(init)).collect();
        self.draft(op_name!("scf.parallel"), &operands, &types, &[self.segments(&[rank, rank, rank, inits.len()])])
    }
}
