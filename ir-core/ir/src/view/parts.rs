//! The handles of values, blocks and regions.

use super::{Op, View};
use crate::{Attr, BlockId, OpData, OpId, OpName, Owner, RegionId, TextRange, Traits, Type, ValueId};

macro_rules! handles {
    ($($name:ident $id:ident)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name<'a> {
            pub view: &'a View<'a>,
            pub id: $id,
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }
    )*};
}

handles!(Value ValueId Block BlockId Region RegionId);

impl<'a> Value<'a> {
    #[inline]
    pub fn ty(self) -> Type {
        self.view.sure_type(self.view.ir[self.id].ty)
    }

    fn owner(self) -> Owner {
        let owner = self.view.ir[self.id].owner;
        self.view.doubt_if(matches!(owner, Owner::Undefined | Owner::Tentative(_)));
        owner
    }

    pub fn defining_op(self) -> Option<Op<'a>> {
        match self.owner() {
            Owner::Result(op) => Some(self.view.op(op)),
            _ => None,
        }
    }

    /// The block whose argument it is.
    pub fn argument_of(self) -> Option<Block<'a>> {
        match self.owner() {
            Owner::Argument(block) => Some(self.view.block(block)),
            _ => None,
        }
    }

    /// The block that it is an argument of, or that holds its op.
    pub fn block(self) -> Option<Block<'a>> {
        self.argument_of().or_else(|| self.defining_op()?.block())
    }

    /// Its place among the results or arguments of its owner.
    pub fn index(self) -> usize {
        self.view.ir[self.id].index as usize
    }

    /// An op for each use, in text order.
    pub fn users(self) -> impl ExactSizeIterator<Item = Op<'a>> {
        let ir = self.view.ir;
        match ir.value_holder(self.id) {
            Some(holder) => self.view.record_links(holder),
            None => self.view.doubt_if(true),
        }
        let mut users = smallvec::SmallVec::<[OpId; 4]>::from_slice(ir[self.id].users());
        users.sort_by_key(|&user| ir.name_range(user).start);
        users.into_iter().map(move |user| self.view.op(user))
    }

    /// The attribute that a constant op gives it.
    pub fn constant(self) -> Option<Attr> {
        let op = self.defining_op().filter(|op| op.has(Traits::CONSTANT))?;
        op.attr("value").or_else(|| op.attr(&op.spec()?.attributes.first()?.name))
    }

    pub fn constant_int(self) -> Option<i64> {
        self.constant()?.as_int(self.view.cx)
    }

    /// Where it is defined.
    pub fn range(self) -> Option<TextRange> {
        self.view.ir.value_range(self.view.cx, self.id)
    }
}

impl<'a> Block<'a> {
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'a>> + DoubleEndedIterator + Clone {
        self.view.ir[self.id].arguments().iter().map(move |&value| self.view.value(value))
    }

    pub fn argument(self, index: usize) -> Option<Value<'a>> {
        self.view.ir[self.id].arguments().get(index).map(|&value| self.view.value(value))
    }

    pub fn argument_types(self) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.arguments().map(Value::ty)
    }

    #[inline]
    pub fn ops(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.follow(self.view.ir[self.id].first(), OpData::next)
    }

    #[inline]
    pub fn last(self) -> Option<Op<'a>> {
        self.follow(self.view.ir[self.id].last(), OpData::previous).next()
    }

    /// The last op, if it might be a terminator.
    pub fn terminator(self) -> Option<Op<'a>> {
        self.last().filter(|op| op.might_have(Traits::TERMINATOR))
    }

    #[inline]
    pub(super) fn follow(
        self,
        first: Option<OpId>,
        step: impl Fn(&OpData) -> Option<OpId> + Copy,
    ) -> impl Iterator<Item = Op<'a>> + Clone {
        let ir = self.view.ir;
        if let Some(owner) = ir.block_owner(self.id) {
            self.view.record_links(owner);
        }
        let ops = std::iter::successors(first, move |&op| step(&ir[op]));
        ops.filter(|&op| ir[op].name != OpName::DEFINITION).map(move |op| self.view.op(op))
    }

    pub fn region(self) -> Option<Region<'a>> {
        self.view.ir[self.id].parent().map(|region| self.view.region(region))
    }

    pub fn parent_op(self) -> Option<Op<'a>> {
        self.region()?.parent_op()
    }

    pub fn is_entry(self) -> bool {
        self.region().and_then(Region::entry) == Some(self)
    }

    pub fn successors(self) -> impl Iterator<Item = Block<'a>> {
        self.last().into_iter().flat_map(Op::successors)
    }

    /// A block for each edge into this one. It costs a pass over the region's blocks.
    pub fn predecessors(self) -> impl Iterator<Item = Block<'a>> {
        let blocks = self.region().into_iter().flat_map(Region::blocks);
        blocks.flat_map(move |block| block.successors().filter(move |to| *to == self).map(move |_| block))
    }
}

impl<'a> Region<'a> {
    pub fn blocks(self) -> impl ExactSizeIterator<Item = Block<'a>> + DoubleEndedIterator + Clone {
        self.view.ir[self.id].blocks().iter().map(move |&block| self.view.block(block))
    }

    pub fn entry(self) -> Option<Block<'a>> {
        self.blocks().next()
    }

    pub fn is_empty(self) -> bool {
        self.blocks().len() == 0
    }

    /// The ops directly in its blocks.
    pub fn ops(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.blocks().flat_map(Block::ops)
    }

    /// The ops in it at any depth, parents first.
    pub fn walk(self) -> impl Iterator<Item = Op<'a>> {
        self.ops().flat_map(Op::walk)
    }

    pub fn parent_op(self) -> Option<Op<'a>> {
        self.view.ir[self.id].parent().map(|op| self.view.outer_op(op))
    }

    /// Its place among the regions of its op.
    pub fn index(self) -> Option<usize> {
        self.view.ir[self.view.ir[self.id].parent()?].regions().iter().position(|&region| region == self.id)
    }

    /// Whether `block` is in it at any depth.
    pub fn holds(self, block: Block<'_>) -> bool {
        let ir = self.view.ir;
        let mut around = std::iter::successors(Some(block.id), |&block| ir[ir.block_owner(block)?].parent());
        around.any(|block| ir[block].parent() == Some(self.id))
    }
}
