//! The checks of copies, prefetches, memory barriers and fences.

use ir::{Checked, Op, ensure, ensure_plain};
use verify::Hook;

use super::{CONSTANT, GENERIC, GLOBAL, LOCAL, SHARED, SHARED_CLUSTER, has, is_set, space};
use crate::enum_attrs::keyword;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("nvvm.cp.async.shared.global", copy),
    ("nvvm.cp.async.bulk.shared.cluster.global", |op| check_multicast(op, space(op, "dstMem")? == SHARED)),
    ("nvvm.cp.async.bulk.tensor.shared.cluster.global", tensor_load),
    ("nvvm.cp.async.bulk.tensor.prefetch", check_load_coordinates),
    ("nvvm.cp.async.bulk.tensor.global.shared.cta", tensor_store),
    ("nvvm.cp.async.bulk.tensor.reduce", tensor_reduce),
    ("nvvm.st.bulk", fill),
    ("nvvm.prefetch", prefetch),
    ("nvvm.mbarrier.arrive", barrier),
    ("nvvm.mbarrier.arrive.expect_tx", predicated_barrier),
    ("nvvm.mbarrier.arrive_drop", barrier),
    ("nvvm.mbarrier.arrive_drop.expect_tx", barrier),
    ("nvvm.mbarrier.complete_tx", check_barrier_scope),
    ("nvvm.mbarrier.expect_tx", check_barrier_scope),
    ("nvvm.mbarrier.test.wait", check_barrier_scope),
    ("nvvm.mbarrier.try_wait", check_barrier_scope),
    ("nvvm.fence.proxy", proxy_fence),
    ("nvvm.fence.proxy.acquire", one_way_fence),
    ("nvvm.fence.proxy.release", one_way_fence),
    ("nvvm.fence.proxy.sync_restrict", restricted_proxy_fence),
    ("nvvm.fence.sync_restrict", check_order),
];

fn copy(op: Op<'_>) -> Checked {
    let (modifier, size) = (keyword(op, "modifier")?, op.int_attr("size")?);
    ensure_plain!(op, matches!(modifier, "cg" | "ca"), "Only CG and CA cache modifiers are supported.");
    ensure_plain!(op, matches!(size, 4 | 8 | 16), "expected byte size to be either 4, 8 or 16.");
    ensure_plain!(op, modifier == "ca" || size == 16, "CG cache modifier is only support for 16 bytes copy.");
    Some(())
}

fn mode(op: Op<'_>) -> &str {
    keyword(op, "mode").unwrap_or("tile")
}

fn check_multicast(op: Op<'_>, is_for_one_block: bool) -> Checked {
    let fits = !is_for_one_block || !has(op, "multicastMask");
    ensure_plain!(op, fits, "Multicast is not supported with shared::cta mode.");
    Some(())
}

/// How many coordinates there are, if that suits the mode.
fn checked_rank(op: Op<'_>) -> Option<usize> {
    let (rank, mode) = (op.operand_group("coordinates").len(), mode(op));
    ensure_plain!(op, (1..=5).contains(&rank), "expects coordinates between 1 to 5 dimension");
    let fits = rank >= 3 || !mode.starts_with("im2col");
    ensure_plain!(op, fits, "to use {mode} mode, the tensor has to be at least 3-dimensional");
    Some(rank)
}

fn check_load_coordinates(op: Op<'_>) -> Checked {
    let (rank, given) = (checked_rank(op)?, op.operand_group("im2colOffsets").len());
    ensure_plain!(op, rank == 5 || mode(op) != "tile_gather4", "Gather4 mode expects 5 coordinates");
    let wanted = match mode(op) {
        "im2col" => rank - 2,
        "im2col_w" | "im2col_w_128" => 2,
        _ => 0,
    };
    ensure_plain!(op, given == wanted, " im2col offsets expected {wanted} (provided {given})");
    Some(())
}

fn tensor_load(op: Op<'_>) -> Checked {
    let is_for_one_block = is_set(op, "isCTAOnly");
    if has(op, "predicate") {
        ensure_plain!(op, !is_for_one_block, "Predicate is supported only for shared::cluster mode.");
        ensure_plain!(
            op,
            matches!(mode(op), "tile" | "im2col"),
            "Predicate is supported only for Tile and Im2col modes."
        );
    } else {
        let (scope, wanted) = if is_for_one_block { ("cta", SHARED) } else { ("cluster", SHARED_CLUSTER) };
        ensure_plain!(
            op,
            space(op, "dstMem")? == wanted,
            "Shared::{scope} destination requires address-space {wanted}."
        );
        check_multicast(op, is_for_one_block)?;
        ensure_plain!(
            op,
            !is_for_one_block || !op.has_attr("group"),
            "CTAGroup is not supported with shared::cta mode."
        );
    }
    check_load_coordinates(op)
}

fn tensor_store(op: Op<'_>) -> Checked {
    if has(op, "predicate") {
        ensure_plain!(op, mode(op) == "tile", "Inline-ptx lowering supported only for Tile mode.");
        ensure_plain!(op, !has(op, "l2CacheHint"), "Inline-ptx lowering unsupported with L2 cache-hint.");
    }
    let fits = mode(op) != "tile_scatter4" || op.operand_group("coordinates").len() == 5;
    ensure_plain!(op, fits, "Scatter4 mode expects 5 coordinates");
    checked_rank(op).map(drop)
}

fn tensor_reduce(op: Op<'_>) -> Checked {
    ensure_plain!(op, mode(op) != "tile_scatter4", "Scatter mode unsupported for CpAsyncBulkTensorReduceOp");
    checked_rank(op).map(drop)
}

fn fill(op: Op<'_>) -> Checked {
    let value = op.int_attr("initVal")?.cast_unsigned();
    ensure!(op, value == 0, "only 0 is supported for initVal, got {value}");
    Some(())
}

fn prefetch(op: Op<'_>) -> Checked {
    let (space, eviction) = (space(op, "addr")?, keyword(op, "evictPriority"));
    let Some(level) = keyword(op, "cacheLevel") else {
        ensure!(op, op.has_attr("tensormap"), "requires specification of either cache level or tensormap");
        ensure!(op, matches!(space, GENERIC | CONSTANT), "prefetch tensormap requires a generic or constant pointer");
        ensure!(op, eviction.is_none(), "prefetch tensormap does not support eviction priority");
        let fits = space == GENERIC || !op.has_attr("in_param_space");
        ensure!(op, fits, "in_param_space can only be specified for a generic pointer");
        return Some(());
    };
    ensure!(op, !op.has_attr("tensormap"), "cannot specify both tensormap and cache level");
    let is_cached = matches!(space, GENERIC | GLOBAL | LOCAL);
    ensure!(op, is_cached, "prefetch to cache level requires a generic, global, or local pointer");
    if op.has_attr("uniform") {
        ensure!(op, level == "L1", "unsupported cache level, the only supported uniform cache level is L1");
        ensure!(op, space == GENERIC, "prefetch to uniform cache requires a generic pointer");
    }
    if let Some(eviction) = eviction {
        ensure!(op, level == "L2", "cache eviction priority supported only for cache level L2");
        ensure!(op, space == GLOBAL, "cache eviction priority requires a global pointer");
        let fits = matches!(eviction, "evict_normal" | "evict_last");
        ensure!(op, fits, "unsupported cache eviction priority, only evict_last and evict_normal are supported");
    }
    ensure!(op, !has(op, "predicate"), "predicate supported only on prefetch tensormap");
    Some(())
}

fn scope(op: Op<'_>) -> &str {
    keyword(op, "scope").unwrap_or("cta")
}

fn check_barrier_scope(op: Op<'_>) -> Checked {
    ensure_plain!(op, matches!(scope(op), "cta" | "cluster"), "mbarrier scope must be either CTA or Cluster");
    Some(())
}

fn barrier(op: Op<'_>) -> Checked {
    check_barrier_scope(op)?;
    let fits = op.results().is_empty() || space(op, "addr")? != SHARED_CLUSTER;
    ensure_plain!(op, fits, "mbarrier in shared_cluster space cannot return any value");
    Some(())
}

fn predicated_barrier(op: Op<'_>) -> Checked {
    if has(op, "predicate") {
        for (holds, fault) in [
            (scope(op) == "cta", "mbarrier scope must be CTA"),
            (space(op, "addr")? != SHARED_CLUSTER, "mbarrier in shared_cluster space is not supported"),
            (op.results().is_empty(), "return-value is not supported"),
            (!is_set(op, "relaxed"), "mbarrier with relaxed semantics is not supported"),
        ] {
            ensure_plain!(op, holds, "{fault} when using predicate");
        }
    }
    barrier(op)
}

fn proxy_fence(op: Op<'_>) -> Checked {
    match keyword(op, "kind")? {
        "tensormap" => op.op_error("tensormap proxy is not a supported proxy kind").emit()?,
        "generic" => op.op_error("generic proxy not a supported proxy kind").emit()?,
        "async.shared" => ensure!(op, op.has_attr("space"), "async_shared fence requires space attribute"),
        _ => ensure!(op, !op.has_attr("space"), "only async_shared fence can have space attribute"),
    }
    Some(())
}

/// Whether the proxy `name` is `wanted`, which is also its default.
fn is_proxy(op: Op<'_>, name: &str, wanted: &str) -> bool {
    keyword(op, name).is_none_or(|proxy| proxy == wanted)
}

fn one_way_fence(op: Op<'_>) -> Checked {
    for (name, wanted, shown) in [("fromProxy", "generic", "from_proxy"), ("toProxy", "tensormap", "to_proxy")] {
        ensure!(op, is_proxy(op, name, wanted), "uni-directional proxies only support {wanted} for {shown} attribute");
    }
    Some(())
}

fn check_order(op: Op<'_>) -> Checked {
    let fits = matches!(keyword(op, "order")?, "acquire" | "release");
    ensure!(op, fits, "only acquire and release semantics are supported");
    Some(())
}

fn restricted_proxy_fence(op: Op<'_>) -> Checked {
    check_order(op)?;
    ensure!(op, is_proxy(op, "fromProxy", "generic"), "only generic is support for from_proxy attribute");
    ensure!(op, is_proxy(op, "toProxy", "async"), "only async is supported for to_proxy attribute");
    Some(())
}
