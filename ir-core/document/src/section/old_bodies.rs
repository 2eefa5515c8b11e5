//! Keeping what a region holds when the op around it is reparsed.
//!
//! The parser is offered the unchanged start of each old region: all of it after an edit of the op's header, and all
//! but the end after an edit of its `}`. Once a run is accepted, what it skipped changes places with the stand-in. That
//! leaves the old op with only what is to be erased.

use ir::{BlockId, Ir, OpFlags, OpId, OpName, RegionId};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{OldBody, Run};

use super::Edit;
use super::place::{Place, body_start, can_enter, has_seen};

#[derive(Default)]
pub(super) struct Offers {
    /// In text order, with the offsets that they have after the edit.
    pub bodies: Vec<OldBody>,
    /// An op is looked at once, as the offsets in its rows are wrong once an edit of its own text has been followed.
    seen: FxHashSet<OpId>,
}

impl Offers {
    /// Offers the regions of the ops from `place` to the first behind `edit`, which `ir` has not followed yet.
    pub fn add(&mut self, ir: &Ir, place: Place, edit: Edit) {
        let is_reached = |&op: &OpId| ir[op].previous().is_none_or(|before| ir.start_of(before) < edit.old.end);
        let has_regions = |&op: &OpId| !ir[op].regions().is_empty();
        let mut pending: Vec<OpId> = place.ops(ir).take_while(is_reached).filter(has_regions).collect();
        while let Some(op) = pending.pop() {
            if self.seen.insert(op) {
                for body in ir[op].regions().iter().filter_map(|&region| unchanged_start(ir, region, edit)) {
                    pending.extend(rest_of(body).ops(ir).filter(has_regions));
                    self.bodies.push(body);
                }
            }
        }
        self.bodies.sort_unstable_by_key(|body| body.start);
    }
}

fn unchanged_start(ir: &Ir, region: RegionId, edit: Edit) -> Option<OldBody> {
    let data = &ir[region];
    data.braces.filter(|_| !data.labels_have_effects)?;
    let (entry, last) = (*data.blocks().first()?, *data.blocks().last()?);
    let start = body_start(ir, entry);
    let (changed_at, growth) = if start > edit.old.end { (u32::MAX, edit.growth()) } else { (edit.old.start, 0) };
    if body_start(ir, last) > changed_at || !can_enter(ir, last, changed_at) {
        return None;
    }
    // A broken op at the end may have reported a `}` that the region lacks too.
    let mut ops = std::iter::successors(ir[last].last(), |&op| ir[op].previous());
    let previous = ops.find(|&op| !has_seen(ir, op, changed_at) && !ir[op].flags.contains(OpFlags::BROKEN));
    let end = Place { block: last, previous }.offset(ir);
    Some(OldBody { entry, start: start.wrapping_add(growth), last, previous, end: end.wrapping_add(growth) })
}

/// Where the ops that are not kept start.
pub(super) fn rest_of(body: OldBody) -> Place {
    Place { block: body.last, previous: body.previous }
}

/// The old and the new op around each skipped body. Unset if parsing those bodies would have given something else.
pub(super) fn heirs(ir: &Ir, run: &Run) -> Option<Vec<(OpId, OpId)>> {
    let mut unplaced: FxHashMap<_, _> = run.skipped.iter().map(|&(body, block)| ((block, body.start), body)).collect();
    let mut heirs = Vec::new();
    if unplaced.is_empty() {
        return Some(heirs);
    }
    // The parser may have dropped a stand-in, so they are looked for among the new ops.
    for new in run.ops.iter().flat_map(|&op| ir.walk(op)) {
        for (index, &region) in ir[new].regions().iter().enumerate() {
            let &[block] = ir[region].blocks() else { continue };
            let Some(body) = unplaced.remove(&(block, body_start(ir, block))) else { continue };
            let (old, old_region) = (ir.block_owner(body.entry)?, ir[body.entry].parent()?);
            let spelling = |op: OpId| ir[op].extras().and_then(|extras| extras.spelling);
            // A broken definition may take in a region, from which its alias is then hidden.
            let is_in_definition =
                |op: OpId| std::iter::once(op).chain(ir.ancestors(op)).any(|op| ir[op].name == OpName::DEFINITION);
            let is_alike = spelling(old) == spelling(new)
                && !is_in_definition(old)
                && !is_in_definition(new)
                && ir[old].regions().get(index) == Some(&old_region)
                && ir[old_region].shadows_names == ir[region].shadows_names
                && !ir[region].inspected;
            heirs.push(is_alike.then_some((old, new))?);
        }
    }
    let is_whole = heirs.len() == run.skipped.len();
    heirs.dedup();
    let ops: FxHashSet<OpId> = heirs.iter().flat_map(|&(old, new)| [old, new]).collect();
    (is_whole && ops.len() == 2 * heirs.len()).then_some(heirs)
}

/// Puts the old blocks in the new region, with the stand-in's arguments and ops. The stand-in takes the old ones.
pub(super) fn swap(ir: &mut Ir, body: OldBody, stand_in: BlockId) {
    let Some((old_region, new_region)) = ir[body.entry].parent().zip(ir[stand_in].parent()) else { return };
    let old_ops: Vec<_> = rest_of(body).ops(ir).map(|op| (op, stand_in)).collect();
    let new_ops: Vec<_> = ir.ops_in(stand_in).map(|op| (op, body.last)).collect();
    for (op, block) in old_ops.into_iter().chain(new_ops) {
        ir.unlink_op(op);
        ir.push_op(block, op);
    }

    let new_arguments = ir.set_arguments(stand_in, ir[body.entry].arguments().into());
    ir.set_arguments(body.entry, new_arguments);
    ir[body.entry].argument_locations = std::mem::take(&mut ir[stand_in].argument_locations);

    let (start, new_body, looked_ahead) = (ir[stand_in].start, ir[stand_in].body, ir[stand_in].looked_ahead);
    let (blocks, distance) = (ir[old_region].blocks().to_vec(), new_body.wrapping_sub(ir[body.entry].body));
    let entry = &mut ir[body.entry];
    (entry.start, entry.body, entry.looked_ahead) = (start, new_body, looked_ahead);
    for &block in &blocks[1..] {
        let data = &mut ir[block];
        (data.start, data.body) = (data.start.wrapping_add(distance), data.body.wrapping_add(distance));
        data.looked_ahead = data.looked_ahead.max((new_body + looked_ahead).saturating_sub(data.body));
        for index in 0..ir[block].arguments().len() {
            let value = ir[block].arguments()[index];
            ir[value].spelled.offset = ir[value].spelled.offset.wrapping_add(distance);
        }
    }

    blocks.iter().rev().chain([&stand_in]).for_each(|&block| _ = ir.unlink_block(block));
    blocks.iter().for_each(|&block| ir.push_block(new_region, block));
    ir.push_block(old_region, stand_in);
}

/// Makes the ops that were parsed in a stand-in fit the region that they are now in.
pub(super) fn settle(ir: &mut Ir, body: OldBody) {
    let Some(region) = ir[body.last].parent() else { return };
    for op in rest_of(body).ops(ir).collect::<Vec<_>>() {
        for index in 0..ir[op].successors().len() {
            let name = ir[op].successors()[index].name;
            let target = ir[region].blocks().iter().copied().find(|&block| ir[block].label == name);
            ir[op].extras_mut().successors[index].block = target;
        }
        // Whether a terminator is implied depends on the op before it, which the parser did not see.
        if ir[op].flags.contains(OpFlags::IMPLICIT) {
            ir.erase_op(op);
        }
    }
}
