//! `acc.loop`.

use ir::{Checked, Op, ensure, ensure_plain};

use super::constructs::private_operands;
use super::devices::{GANG, TILE, VECTOR, WORKER, listed, repeated};
use crate::acc::any_device;
use crate::enum_attrs::keyword_of;

pub(super) fn check(op: Op<'_>) -> Checked {
    let rank = bounds(op)?;
    levels(op)?;
    modes(op)?;
    private_operands(op)?;
    ensure_plain!(op, !op.region_at(0)?.is_empty(), "expected non-empty body.");
    if op.has_attr("unstructured") {
        ensure_plain!(op, rank == 0, "unstructured acc.loop must not have induction variables");
    } else if rank == 0 {
        holds_loops(op)?;
    }
    Some(())
}

/// Gives the number of induction variables.
fn bounds(op: Op<'_>) -> Option<usize> {
    let rank = op.operand_group("upperbound").len();
    for name in ["step", "lowerbound"] {
        let fits = op.operand_group(name).len() == rank;
        ensure_plain!(op, fits, "number of upperbounds expected to be the same as number of {name}s");
    }
    let fits = rank == 0 || op.dense_array_attr("inclusiveUpperbound").is_none_or(|flags| flags.len() == rank);
    ensure_plain!(op, fits, "inclusiveUpperbound size is expected to be the same as upperbound size");
    if let Some(depths) = op.array_attr("collapse") {
        let devices = op.array_attr("collapseDeviceType");
        ensure!(op, devices.is_some(), "collapse device_type attr must be define when collapse attr is present");
        ensure!(op, devices?.len() == depths.len(), "collapse attribute count must match collapse device_type count");
    }
    lists_each_once(op, "collapseDeviceType").map(|()| rank)
}

fn lists_each_once(op: Op<'_>, name: &str) -> Checked {
    let Some(device) = repeated(listed(op, name).iter().copied()) else { return Some(()) };
    op.op_error(format_args!("duplicate device_type `{}` found in {name} attribute", keyword_of(op.cx(), device)?))
        .emit()
}

fn levels(op: Op<'_>) -> Checked {
    let (count, roles) = (op.operand_group(GANG.operands).len(), op.array_attr("gangOperandsArgType"));
    if count > 0 {
        ensure!(op, roles.is_some(), "gangOperandsArgType attribute must be defined when gang operands are present");
        ensure!(op, roles?.len() == count, "gangOperandsArgType attribute count must match gangOperands count");
    }
    lists_each_once(op, GANG.keyword)?;
    GANG.has_groups(op, None)?;
    for level in [WORKER, VECTOR] {
        lists_each_once(op, level.keyword)?;
        lists_each_once(op, level.devices)?;
        level.has_one_each(op)?;
    }
    TILE.has_groups(op, None)
}

fn modes(op: Op<'_>) -> Checked {
    let mut devices = ["auto_", "independent", "seq"].into_iter().flat_map(|mode| listed(op, mode)).copied();
    let are_apart = repeated(devices.clone()).is_none();
    ensure_plain!(op, are_apart, "only one of auto, independent, seq can be present at the same time");
    let everywhere = any_device(op.cx());
    let has_default = devices.any(|device| device == everywhere);
    ensure_plain!(op, has_default, "at least one of auto, independent, seq must be present");
    let lists = [GANG, WORKER, VECTOR].into_iter().flat_map(|level| [level.keyword, level.devices]);
    let is_shared = lists.flat_map(|name| listed(op, name)).any(|device| listed(op, "seq").contains(device));
    ensure_plain!(op, !is_shared, "gang, worker or vector cannot appear with seq");
    Some(())
}

/// A loop without bounds of its own stands for as many directly nested loops as it collapses.
fn holds_loops(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let depths = listed(op, "collapse").iter().filter_map(|depth| depth.as_int(cx));
    let has_default = listed(op, "collapseDeviceType").contains(&any_device(cx));
    let depth = depths.chain((!has_default).then_some(1)).map(i64::cast_unsigned).max().unwrap_or(1);
    let is_loop = |op: &Op<'_>| op.has_trait("LoopLikeOpInterface");
    let (mut outer, mut inner_loops) = (op, op.region_at(0)?.walk().filter(is_loop));
    for _ in 0..depth {
        let Some(inner) = inner_loops.next() else {
            return op.error("failed to find enough loop-like operations inside container-like acc.loop").emit();
        };
        let is_nested = inner.ancestors().find(is_loop) == Some(outer);
        ensure_plain!(op, is_nested, "found sibling loops inside container-like acc.loop");
        outer = inner;
    }
    Some(())
}
