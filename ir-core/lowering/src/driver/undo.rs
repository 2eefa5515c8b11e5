//! The undo log. Every change that a [`Rewriter`] makes is here until the conversion commits.

use ir::{Attr, BlockId, Name, OpId, Operand, RegionId, ValueId};
use smallvec::SmallVec;

use super::{Rewriter, Values};

pub(super) enum Change {
    CreatedOp(OpId),
    /// A new op that need not be legal: the cast of a materialization, or a constant that a folder made itself.
    CreatedUnchecked(OpId),
    CreatedBlock(BlockId),
    /// The ops from `first` to `last` were before `next` in `block`.
    MovedOps {
        first: OpId,
        last: OpId,
        block: BlockId,
        next: Option<OpId>,
    },
    /// `count` blocks that are now at `at` in `to` were at `position` in `from`.
    MovedBlocks {
        from: RegionId,
        position: u32,
        to: RegionId,
        at: u32,
        count: u32,
    },
    Arguments(BlockId, Box<Values>),
    Operands(OpId, Box<SmallVec<[Operand; 2]>>),
    Attribute(OpId, Name, Option<Attr>),
    /// One use was pointed elsewhere. Unlike `Operands`, this does not call for the op to be legalized again.
    Use(OpId, u32, ValueId),
    Successor(OpId, u32, BlockId),
}

/// The lengths of all that a rewriter appends to.
#[derive(Clone, Copy, Default)]
pub(super) struct Checkpoint {
    pub changes: usize,
    mappings: usize,
    gone: usize,
    replacements: usize,
    requests: usize,
}

impl<C> Rewriter<'_, '_, C> {
    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            changes: self.changes.len(),
            mappings: self.mapping.log_len(),
            gone: self.gone_in_order.len(),
            replacements: self.replacements.len(),
            requests: self.requests.len(),
        }
    }

    pub(super) fn roll_back(&mut self, to: Checkpoint) {
        self.mapping.roll_back(to.mappings);
        for op in self.gone_in_order.drain(to.gone..) {
            self.gone.remove(&op);
        }
        self.replacements.truncate(to.replacements);
        for request in self.requests.drain(to.requests..) {
            self.requested.remove(&request.cast);
        }
        let ir = &mut self.module.ir;
        for change in self.changes.drain(to.changes..).rev() {
            match change {
                Change::CreatedOp(op) | Change::CreatedUnchecked(op) => {
                    for successor in ir[op].successors().iter().filter_map(|successor| successor.block) {
                        self.predecessors.entry(successor).or_default().retain(|branch| *branch != op);
                    }
                    // Its uses are the newest of their lists, where dropping them one by one is cheap.
                    ir.set_operands(op, []);
                    ir.erase_op(op);
                }
                Change::CreatedBlock(block) => drop(ir.unlink_block(block)),
                Change::MovedOps { first, last, block, next } => super::blocks::move_run(ir, first, last, block, next),
                Change::MovedBlocks { from, position, to, at, count } => {
                    ir.move_blocks(to, at as usize..(at + count) as usize, from, position as usize);
                }
                Change::Arguments(block, arguments) => drop(ir.set_arguments(block, *arguments)),
                Change::Operands(op, operands) => drop(ir.set_operands(op, *operands)),
                Change::Attribute(op, name, value) => drop(ir.set_attr(op, name, value)),
                Change::Use(op, index, value) => ir.set_operand(op, index as usize, value),
                Change::Successor(op, index, block) => {
                    ir[op].extras_mut().successors[index as usize].block = Some(block);
                    self.predecessors.entry(block).or_default().push(op);
                }
            }
        }
    }
}
