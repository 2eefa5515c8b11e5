//! The hand-written checks of `acc`.

mod constructs;
mod data;
mod devices;
mod loops;
mod recipes;

use ir::{Op, Region};
use smallvec::smallvec;
use verify::{Hooks, RegionEdge, RegionEdges};

use crate::atomic;

pub(super) fn register(hooks: &mut Hooks) {
    constructs::register(hooks);
    data::register(hooks);
    recipes::register(hooks);
    hooks.op("acc.loop", loops::check).complete("acc.loop");
    hooks
        .op("acc.atomic.read", atomic::read)
        .op("acc.atomic.write", atomic::write)
        .op("acc.atomic.update", atomic::update)
        .regions("acc.atomic.update", atomic::update_body)
        .regions("acc.atomic.capture", atomic::capture)
        .complete(["acc.atomic.read", "acc.atomic.write", "acc.atomic.update", "acc.atomic.capture"]);
    hooks
        .region_edges(["acc.parallel", "acc.serial", "acc.kernels", "acc.loop"], edges)
        .region_edges(["acc.data", "acc.host_data", "acc.kernel_environment"], edges)
        .terminator_operands("acc.terminator", |op| Some(op.operands()));
}

/// A construct runs its body once, and a structured loop any number of times. Nothing is passed into the body.
fn edges<'a>(op: Op<'a>, from: Option<Region<'a>>) -> Option<RegionEdges<'a>> {
    let (enter, leave) = (RegionEdge::enter(op.region_at(0)?, usize::MAX), RegionEdge::leave(op));
    Some(match from {
        _ if op.is(ir::op_name!("acc.loop")) && !op.has_attr("unstructured") => smallvec![enter, leave],
        Some(_) => smallvec![leave],
        None => smallvec![enter],
    })
}
