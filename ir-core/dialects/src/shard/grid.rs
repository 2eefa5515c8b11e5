//! Grids of devices, questions about them, and shardings over them.

use ir::{Checked, DYNAMIC, Op, Rule, ensure, ensure_plain, op_name};
use rustc_hash::FxHashSet;
use verify::Hooks;

use crate::related_ops::declaration;

pub(super) fn register(hooks: &mut Hooks) {
    let queries = ["shard.grid_shape", "shard.process_multi_index"];
    let users = ["shard.neighbors_linear_indices", "shard.process_linear_index", "shard.update_halo"];
    hooks
        .whole_ops(&[("shard.grid", grid), ("shard.sharding", sharding)])
        .symbol_uses("shard.sharding", shard_offsets)
        .symbol_uses(queries, result_per_axis)
        .symbol_uses(users, |op| grid_shape(op).map(drop))
        .destination_inits("shard.update_halo", |op| Some(op.operand_group("destination")))
        .complete(queries)
        .complete(users);
}

fn grid(op: Op<'_>) -> Checked {
    let shape = op.dense_array_attr("shape")?;
    ensure!(op, !shape.is_empty(), "rank of grid is expected to be a positive integer");
    let are_sizes = shape.iter().all(|&size| size >= 0 || size == DYNAMIC);
    ensure!(op, are_sizes, "dimension size of a grid is expected to be non-negative or dynamic");
    Some(())
}

/// The shape of the grid that the op names.
fn grid_shape(op: Op<'_>) -> Option<&[i64]> {
    let reference = op.attr("grid")?;
    let Some(grid) = declaration(op, reference, op_name!("shard.grid")) else {
        let name = reference.symbol_leaf(op.cx())?;
        return op.error(format_args!("Undefined required grid symbol \"{name}\".")).rule(Rule::InvalidSymbol).emit();
    };
    grid.dense_array_attr("shape")
}

/// The grid's size along each axis that the attribute `name` lists.
pub(super) fn axis_sizes(op: Op<'_>, name: &str) -> Option<Vec<i64>> {
    let (shape, axes) = (grid_shape(op)?, op.dense_array_attr(name).unwrap_or_default());
    let mut seen = FxHashSet::default();
    ensure_plain!(op, axes.iter().all(|axis| seen.insert(axis)), "Grid axes contains duplicate elements.");
    let size = |&axis: &i64| {
        let size = usize::try_from(axis).ok().and_then(|axis| shape.get(axis));
        ensure_plain!(
            op,
            size.is_some(),
            "0-based grid axis index {axis} is out of bounds. The referenced grid \"{}\" is of rank {}.",
            op.attr("grid")?.symbol_leaf(op.cx())?,
            shape.len()
        );
        size.copied()
    };
    axes.iter().map(size).collect()
}

fn result_per_axis(op: Op<'_>) -> Checked {
    let (listed, found) = (axis_sizes(op, "axes")?.len(), op.results().len());
    let expected = if listed == 0 { grid_shape(op)?.len() } else { listed };
    ensure_plain!(op, found == expected, "Unexpected number of results {found}. Expected {expected}.");
    Some(())
}

/// The axes of the grid for each dimension that is split at all.
fn split_axes(op: Op<'_>) -> Option<Vec<&[i64]>> {
    let lists = op.attr("split_axes")?.param(op.cx(), "axes")?.as_array(op.cx())?;
    Some(lists.iter().filter_map(|axes| axes.as_dense_array(op.cx())).filter(|axes| !axes.is_empty()).collect())
}

fn sharding(op: Op<'_>) -> Checked {
    let (split, mut seen) = (split_axes(op)?, FxHashSet::default());
    for &axis in split.iter().copied().flatten() {
        ensure_plain!(op, axis >= 0, "grid axis is expected to be non-negative");
        ensure_plain!(op, seen.insert(axis), "grid axis duplicated");
    }
    let [halos, offsets] = ["static_halo_sizes", "static_sharded_dims_offsets"]
        .map(|name| op.dense_array_attr(name).map_or(0, <[i64]>::len));
    ensure!(op, halos == 0 || offsets == 0, "halo sizes and shard offsets are mutually exclusive");
    ensure_plain!(op, halos == 0 || halos == 2 * split.len(), "halo sizes must be specified for all split axes.");
    Some(())
}

fn shard_offsets(op: Op<'_>) -> Checked {
    let shape = grid_shape(op)?;
    let Some(offsets) = op.dense_array_attr("static_sharded_dims_offsets").filter(|offsets| !offsets.is_empty()) else {
        return Some(());
    };
    let is_static = !shape.contains(&DYNAMIC);
    ensure_plain!(op, is_static, "sharded dims offsets are not allowed for device grids with dynamic shape.");
    let mut offsets = offsets.iter();
    for axes in split_axes(op)? {
        // MLIR adds up the sizes of the axes, where one would expect their product.
        let shards =
            axes.iter().try_fold(0i64, |sum, &axis| sum.checked_add(*shape.get(usize::try_from(axis).ok()?)?))?;
        let mut least = 0;
        for _ in 0..=shards {
            let Some(&offset) = offsets.next() else { return op.error("sharded dims offsets has wrong size.").emit() };
            ensure_plain!(op, offset == DYNAMIC || offset >= least, "sharded dims offsets must be non-decreasing.");
            least = least.max(offset);
        }
    }
    Some(())
}
