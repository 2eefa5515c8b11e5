//! Assignments, and the trees of FORALL and WHERE that order them.

use ir::{Checked, Op, Region, ensure, op_name};
use verify::Hooks;

use crate::fir::types::{FirType, Kind};
use crate::fir::verify::shape_rank;
use crate::hlfir::types::{is_i1, is_logical_array, is_variable, yielded};

const TREE_NODE: &str = "OrderedAssignmentTreeOpInterface";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op_trait(TREE_NODE, tree_node);
    hooks.whole_ops(&[
        ("hlfir.assign", assign),
        ("hlfir.region_assign", region_assign),
        ("hlfir.elemental_addr", vector_subscript),
        ("hlfir.forall_mask", forall_mask),
        ("hlfir.where", masked),
        ("hlfir.elsewhere", masked),
    ]);
}

fn assign(op: Op<'_>) -> Checked {
    let (target, reallocates) = (FirType::of_operand(op, "lhs")?, op.has_attr("realloc"));
    let is_allocatable = target.is_box_address() && target.is_allocatable();
    ensure!(op, !reallocates || is_allocatable, "lhs must be an allocatable when `realloc` is set");
    ensure!(
        op,
        !op.has_attr("keep_lhs_length_if_realloc") || (reallocates && target.element().kind == Kind::Char),
        "`realloc` must be set and lhs must be a character allocatable when `keep_lhs_length_if_realloc` is set"
    );
    Some(())
}

fn tree_node(op: Op<'_>) -> Checked {
    let is_node = |child: Op<'_>| child.is(op_name!("fir.end")) || child.has_trait(TREE_NODE);
    let holds_nodes = op.region("body").is_none_or(|body| body.ops().all(is_node));
    ensure!(op, holds_nodes, "body region must only contain {TREE_NODE} operations or fir.end");
    Some(())
}

fn region_assign(op: Op<'_>) -> Checked {
    let (source, target) = (op.region_at(0)?, op.region_at(1)?);
    ensure!(op, yielded(source).is_some(), "right-hand side region must be terminated by an hlfir.yield");
    ensure!(
        op,
        yielded(target).is_some()
            || target.entry()?.last().is_some_and(|last| last.is(op_name!("hlfir.elemental_addr"))),
        "left-hand side region must be terminated by an hlfir.yield or hlfir.elemental_addr"
    );
    Some(())
}

fn vector_subscript(op: Op<'_>) -> Checked {
    let Some(address) = yielded(op.region_at(0)?) else {
        return op.op_error("body region must be terminated by an hlfir.yield").emit();
    };
    ensure!(
        op,
        is_variable(address) && !address.object().is_array(),
        "body must compute the address of a scalar entity"
    );
    ensure!(op, op.body()?.arguments().len() == shape_rank(op)?, "body number of indices must match shape rank");
    Some(())
}

fn forall_mask(op: Op<'_>) -> Checked {
    ensure!(op, yielded(op.region_at(0)?).is_some_and(is_i1), "mask region must yield a scalar i1");
    let parent = op.parent()?;
    let is_in_body = parent.is(op_name!("hlfir.forall")) && parent.region("body") == op.block()?.region();
    ensure!(op, is_in_body, "must be inside the body region of an hlfir.forall");
    Some(())
}

fn masked(op: Op<'_>) -> Checked {
    let is_mask = |region: Region<'_>| yielded(region).is_some_and(is_logical_array);
    let mask = op.region_at(0)?;
    if op.is(op_name!("hlfir.where")) {
        ensure!(op, is_mask(mask), "mask region must yield a logical array");
    } else {
        ensure!(op, mask.is_empty() || is_mask(mask), "mask region must yield a logical array when provided");
    }
    let has_forall = op.region("body")?.ops().any(|child| child.is(op_name!("hlfir.forall")));
    ensure!(op, !has_forall, "body region must not contain hlfir.forall");
    Some(())
}
