//! Branches, and the layout of the blocks of loops and selections.

use ir::{Block, Checked, Op, Region, ensure, op_name};
use verify::Hooks;

use super::{operand_type, whole};
use crate::spirv::types;

pub(super) fn register(hooks: &mut Hooks) {
    whole(hooks, "spirv.BranchConditional", weights);
    whole(hooks, "spirv.Switch", switch);
    whole(hooks, "spirv.Unreachable", |op| {
        ensure!(op, !op.block()?.is_entry(), "cannot be used in reachable block");
        Some(())
    });
    whole(hooks, "spirv.EXT.EmitMeshTasks", mesh_tasks);
    hooks
        .successor_operands("spirv.Switch", |op, successor| match successor.checked_sub(1) {
            Some(case) => op.operand_subgroup("targetOperands", case).map(Into::into),
            None => Some(op.operand_group("defaultOperands").into()),
        })
        .regions("spirv.mlir.loop", loop_layout)
        .regions("spirv.mlir.selection", selection_layout)
        .complete(["spirv.Branch", "spirv.mlir.loop", "spirv.mlir.selection"]);
}

fn weights(op: Op<'_>) -> Checked {
    let Some(weights) = op.array_attr("branch_weights") else { return Some(()) };
    ensure!(op, weights.len() == 2, "must have exactly two branch weights");
    ensure!(op, weights.iter().any(|weight| weight.as_int(op.cx()) != Some(0)), "branch weights cannot both be zero");
    Some(())
}

fn switch(op: Op<'_>) -> Checked {
    let (cx, selector, targets) = (op.cx(), operand_type(op, "selector")?, op.data().successors().len() as i64 - 1);
    let literals = op.attr("literals").and_then(|literals| literals.ty(cx));
    let element = literals.map_or(Some(selector), |literals| literals.element(cx))?;
    ensure!(
        op,
        selector == element,
        "'selector' type ({}) should match literals type ({})",
        selector.quoted(cx),
        element.quoted(cx)
    );
    let count = literals.map_or(Some(0), |literals| literals.element_count(cx))?;
    ensure!(op, count == targets, "number of literals ({count}) should match number of targets ({targets})");
    Some(())
}

fn mesh_tasks(op: Op<'_>) -> Checked {
    let storage = operand_type(op, "payload").and_then(|payload| types::storage(op.cx(), payload));
    ensure!(
        op,
        storage.is_none_or(|storage| storage == "TaskPayloadWorkgroupEXT"),
        "payload must be a variable with a storage class of TaskPayloadWorkgroupEXT"
    );
    Some(())
}

fn only_op(block: Block<'_>) -> Option<Op<'_>> {
    block.last().filter(|op| op.previous().is_none())
}

/// That the last block, and no other, merges. A merge is a terminator, so only the ends of blocks are looked at.
fn merge_block(op: Op<'_>, region: Region<'_>) -> Checked {
    let is_merge = |op: Op<'_>| op.is(op_name!("spirv.mlir.merge"));
    let mut blocks = region.blocks();
    let ends_in_merge = only_op(blocks.next_back()?).is_some_and(is_merge);
    ensure!(op, ends_in_merge, "last block must be the merge block with only one 'spirv.mlir.merge' op");
    let merges_early = blocks.filter_map(Block::last).any(is_merge);
    ensure!(op, !merges_early, "should not have 'spirv.mlir.merge' op outside the merge block");
    Some(())
}

fn selection_layout(op: Op<'_>) -> Checked {
    let region = op.region_at(0)?;
    merge_block(op, region)?;
    ensure!(op, region.blocks().len() > 1, "must have a selection header block");
    Some(())
}

fn loop_layout(op: Op<'_>) -> Checked {
    let region = op.region_at(0)?;
    merge_block(op, region)?;
    let mut blocks = region.blocks().take(region.blocks().len() - 1);
    ensure!(op, blocks.len() > 0, "must have an entry block branching to the loop header block");
    ensure!(op, blocks.len() > 1, "must have a loop header block branched from the entry block");
    let (entry, header) = (blocks.next()?, blocks.next()?);
    let leads_to_header = |block: Block<'_>| block.successors().any(|successor| successor.id == header.id);
    let only_enters = only_op(entry).is_some_and(|op| op.is(op_name!("spirv.Branch"))) && leads_to_header(entry);
    ensure!(op, only_enters, "entry block must only have one 'spirv.Branch' op to the second block");
    ensure!(op, blocks.len() > 0, "requires a loop continue block branching to the loop header block");
    ensure!(
        op,
        leads_to_header(blocks.next_back()?),
        "second to last block must be the loop continue block that branches to the loop header block"
    );
    ensure!(
        op,
        !blocks.any(leads_to_header),
        "can only have the entry and loop continue block branching to the loop header block"
    );
    Some(())
}
