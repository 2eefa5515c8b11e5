//! The order in which MLIR's driver visits ops.

use ir::{BlockId, Ir, OpId, OpName, RegionId};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// Parents come before their children. The inside of an op is listed only if `enters` says so.
pub(super) fn conversion_order(ir: &Ir, root: OpId, enters: impl Fn(OpId) -> bool) -> Vec<OpId> {
    let (mut order, mut pending) = (Vec::new(), vec![root]);
    while let Some(op) = pending.pop() {
        pending.extend(ir[op].next().filter(|_| op != root));
        if ir[op].name != OpName::DEFINITION {
            order.push(op);
        }
        if !ir[op].regions().is_empty() && enters(op) {
            let blocks = ir[op].regions().iter().flat_map(|&region| reachable_blocks(ir, region));
            pending.extend(blocks.rev().filter_map(|block| ir[block].first()));
        }
    }
    order
}

/// Depth first from the entry, with successors in the order they are listed.
pub(super) fn reachable_blocks(ir: &Ir, region: RegionId) -> SmallVec<[BlockId; 4]> {
    let blocks = ir[region].blocks();
    if blocks.len() <= 1 {
        return SmallVec::from_slice(blocks);
    }
    let (mut order, mut seen, mut pending) = (SmallVec::new(), FxHashSet::default(), vec![blocks[0]]);
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            order.push(block);
            let successors = ir[block].last().map_or(&[][..], |last| ir[last].successors());
            pending.extend(successors.iter().rev().filter_map(|successor| successor.block));
        }
    }
    order
}
