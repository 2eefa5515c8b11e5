//! The places in a block from which parsing can start again.

use ir::{BlockId, Ir, OpId, TextRange};
use smallvec::SmallVec;

/// A place in a block, behind `previous`.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub block: BlockId,
    pub previous: Option<OpId>,
}

impl Place {
    /// Where parsing must start for a change of `range`.
    pub fn of(ir: &Ir, range: TextRange) -> Place {
        let mut around: SmallVec<[OpId; 8]> = ops_leading_to(ir, range.start).collect();
        around.pop();
        let mut block = ir.root_block();
        loop {
            let child = around.pop().filter(|&op| ir[op].parent() == Some(block));
            let inner =
                child.filter(|&op| ir[op].previous().is_none_or(|previous| !has_seen(ir, previous, range.start)));
            let inner = inner
                .and_then(|op| ir.block_at(op, range.start).filter(|&inner| ir.block_at(op, range.end) == Some(inner)));
            match inner.filter(|&inner| can_enter(ir, inner, range.start)) {
                Some(inner) => block = inner,
                None => return Place { block, previous: last_unaffected(ir, child, range.start) },
            }
        }
    }

    /// The ops behind it.
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = OpId> {
        let first = self.previous.map_or(ir[self.block].first(), |previous| ir[previous].next());
        std::iter::successors(first, |&op| ir[op].next())
    }

    pub fn offset(self, ir: &Ir) -> u32 {
        self.previous.and_then(|op| ir.span(op)).map_or_else(|| body_start(ir, self.block), |span| span.range.end)
    }
}

/// The last op that starts before `offset`, and those around it.
pub(super) fn ops_leading_to(ir: &Ir, offset: u32) -> impl Iterator<Item = OpId> {
    let last = offset.checked_sub(1).and_then(|before| ir.last_op_starting_by(before));
    std::iter::successors(last, |&op| ir.parent_op(op))
}

/// Whether the parser had looked at `offset` when it finished `op`.
pub(super) fn has_seen(ir: &Ir, op: OpId, offset: u32) -> bool {
    ir.span(op).is_none_or(|span| span.examined >= offset)
}

fn last_unaffected(ir: &Ir, from: Option<OpId>, offset: u32) -> Option<OpId> {
    std::iter::successors(from, |&op| ir[op].previous()).find(|&op| !has_seen(ir, op, offset))
}

/// Whether the op around `block` is the same whatever the block holds from `offset` on.
pub(super) fn can_enter(ir: &Ir, block: BlockId, offset: u32) -> bool {
    let data = &ir[block];
    data.parent().is_some_and(|region| !ir[region].inspected)
        && (data.looked_ahead == 0 || offset > body_start(ir, block) + data.looked_ahead)
}

pub(super) fn body_start(ir: &Ir, block: BlockId) -> u32 {
    ir.block_owner(block).map_or(0, |op| ir.start_of(op)) + ir[block].body
}

/// Where the label or `}` that ends the block starts.
pub(super) fn body_end(ir: &Ir, block: BlockId) -> Option<u32> {
    let region = &ir[ir[block].parent()?];
    let following = region
        .blocks()
        .partition_point(|&other| ir[other].start <= ir[block].start && ir[other].body <= ir[block].body);
    let end = region.blocks().get(following).map_or(region.braces?.end, |&next| ir[next].start);
    Some(ir.start_of(region.parent()?) + end)
}
