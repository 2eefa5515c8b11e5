//! The options of the transforms that tile, pad, pack and bufferize.

use ir::{Checked, DYNAMIC, Op, Traits, ensure, listed};
use rustc_hash::FxHashSet;
use verify::Hooks;

use crate::shaped::is_permutation;

const MATERIALIZE: &str = "bufferization.materialize_in_destination";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("transform.affine.simplify_bounded_affine_ops", bounds),
        ("transform.bufferization.one_shot_bufferize", one_shot_bufferize),
        ("transform.gpu.map_forall_to_blocks", grid),
        ("transform.structured.bufferize_to_allocation", bufferize_to_allocation),
        ("transform.structured.continuous_tile_sizes", same_results),
        ("transform.structured.fuse", fuse),
        ("transform.structured.hoist_pad", |op| permutation(op, "transpose")),
        ("transform.structured.hoist_pad.build_packing_loop_nest", |op| permutation(op, "transpose")),
        ("transform.structured.interchange", |op| permutation(op, "iterator_interchange")),
        ("transform.structured.multitile_sizes", same_results),
        ("transform.structured.pack_greedily", pack_greedily),
        ("transform.structured.pack_transpose", pack_transpose),
        ("transform.structured.pad", pad),
        ("transform.structured.pad_tiling_interface", |_| Some(())),
        ("transform.structured.replace", replace),
        ("transform.structured.split", split),
        ("transform.structured.tile_using_for", tile_using_for),
        ("transform.structured.tile_using_forall", tile_using_forall),
        ("transform.structured.vectorize", |op| scalable_sizes(op, "static_vector_sizes", "vector sizes")),
    ]);
}

/// A dense array that is empty by default.
fn list<'a>(op: Op<'a>, name: &str) -> &'a [i64] {
    op.dense_array_attr(name).unwrap_or_default()
}

fn is_one_of(op: Op<'_>, name: &str, choices: &[&str]) -> bool {
    op.str_attr(name).is_none_or(|choice| choices.contains(&choice))
}

fn bounds(op: Op<'_>) -> Checked {
    let wanted = op.operand_group("bounded_values").len();
    for (name, side) in [("lower_bounds", "lower"), ("upper_bounds", "upper")] {
        let found = list(op, name).len();
        ensure!(op, found == wanted, "incorrect number of {side} bounds, expected {wanted} but found {found}");
    }
    Some(())
}

fn one_shot_bufferize(op: Op<'_>) -> Checked {
    ensure!(op, is_one_of(op, "memcpy_op", &["memref.copy", "linalg.copy"]), "unsupported memcpy op");
    let is_set = |name| op.attr(name) == Some(ir::Attr::TRUE);
    for name in ["print_conflicts", "dump_alias_sets"] {
        ensure!(op, !is_set(name) || is_set("test_analysis_only"), "'{name}' requires 'test_analysis_only'");
    }
    Some(())
}

fn grid(op: Op<'_>) -> Checked {
    ensure!(op, matches!(list(op, "grid_dims").len(), 0 | 3), "transform requires empty or size-3 grid_dims");
    Some(())
}

fn bufferize_to_allocation(op: Op<'_>) -> Checked {
    ensure!(op, is_one_of(op, "memcpy_op", &[MATERIALIZE, "memref.copy", "linalg.copy"]), "unsupported memcpy op");
    ensure!(op, is_one_of(op, "alloc_op", &["memref.alloc", "memref.alloca"]), "unsupported alloc op");
    Some(())
}

fn same_results(op: Op<'_>) -> Checked {
    let first = op.result_at(0)?.ty();
    ensure!(op, op.results().types().all(|ty| ty == first), "expects all results type to be the same");
    Some(())
}

/// A size of zero leaves its dimension untiled.
fn loop_count(sizes: &[i64]) -> usize {
    sizes.iter().filter(|&&size| size != 0).count()
}

fn fuse(op: Op<'_>) -> Checked {
    let (sizes, order) = (list(op, "static_tile_sizes"), list(op, "static_tile_interchange"));
    let (rank, mut seen) = (sizes.len(), FxHashSet::default());
    ensure!(op, order.len() <= rank, "interchange length exceeds iteration space dimensions ({rank}), found ");
    for &dimension in order.iter().filter(|&&dimension| dimension != DYNAMIC) {
        let is_inside = usize::try_from(dimension).is_ok_and(|dimension| dimension < rank);
        ensure!(op, is_inside, "expects interchange values to be in range [0, {rank}), found: {dimension}");
        ensure!(op, seen.insert(dimension), "found duplicate interchange value: {dimension}");
    }
    let loops = if op.has_attr("use_forall") { 1 } else { loop_count(sizes) };
    ensure!(op, op.result_group("loops").len() == loops, "expects {loops} loop results");
    Some(())
}

fn permutation(op: Op<'_>, name: &str) -> Checked {
    let values = list(op, name);
    ensure!(op, is_permutation(values), "expects {name} to be a permutation, found {}", listed(values));
    Some(())
}

fn valid_permutation(op: Op<'_>, name: &str) -> Checked {
    ensure!(op, is_permutation(list(op, name)), "\"{name}\" is not a valid permutation");
    Some(())
}

fn pack_greedily(op: Op<'_>) -> Checked {
    valid_permutation(op, "matmul_inner_dims_order")?;
    let mut pairs = list(op, "static_matmul_packed_sizes").iter().zip(list(op, "matmul_padded_sizes_next_multiple_of"));
    ensure!(
        op,
        pairs.all(|(&size, &multiple)| size == 0 || multiple == 0),
        "at most one of the packed_size and the padded_sizes_next_multiple_of can be nonzero for the matmul strategy"
    );
    Some(())
}

fn pack_transpose(op: Op<'_>) -> Checked {
    valid_permutation(op, "inner_perm")?;
    valid_permutation(op, "outer_perm")?;
    ensure!(
        op,
        !list(op, "inner_perm").is_empty() || !list(op, "outer_perm").is_empty(),
        " at least one of \"inner_perm\" or \"outer_perm\" must be specified"
    );
    Some(())
}

fn pad(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let integers = |name| op.attr(name).map_or(Some(Vec::new()), |attr| attr.as_int_array(cx));
    let (flags, dimensions) = (integers("nofold_flags")?, integers("padding_dimensions")?);
    ensure!(
        op,
        flags.iter().all(|flag| matches!(flag, 0 | 1)),
        "expects nofold_flags to contain booleans (0/1), found [{}]",
        listed(&flags)
    );
    ensure!(
        op,
        dimensions.iter().all(|&dimension| dimension >= 0),
        "expects padding_dimensions to contain positive integers, found [{}]",
        listed(&dimensions)
    );
    let multiples = list(op, "static_pad_to_multiple_of").len();
    ensure!(op, multiples == 0 || multiples == dimensions.len(), "expects as many multiples as padding_dimensions");
    for order in op.array_attr("transpose_paddings").unwrap_or_default() {
        ensure!(
            op,
            is_permutation(&order.as_int_array(cx)?),
            "expects transpose_paddings to be a permutation, found {}",
            order.show(cx)
        );
    }
    ensure!(op, is_one_of(op, "copy_back_op", &[MATERIALIZE, "linalg.copy", "none"]), "invalid copy_back_op");
    Some(())
}

fn replace(op: Op<'_>) -> Checked {
    ensure!(op, op.region_at(0)?.blocks().len() == 1, "expected one block");
    let mut children = op.body()?.ops();
    let (Some(replacement), None) = (children.next(), children.next()) else {
        return op.op_error("expected one operation in block").emit();
    };
    ensure!(replacement, replacement.operands().is_empty(), "expected replacement without operands");
    ensure!(
        replacement,
        replacement.regions().len() == 0 || replacement.has(Traits::ISOLATED),
        "expect op that is isolated from above"
    );
    Some(())
}

fn split(op: Op<'_>) -> Checked {
    ensure!(
        op,
        (op.int_attr("static_chunk_sizes")? == DYNAMIC) == op.operand("dynamic_chunk_sizes").is_some(),
        "expects either a dynamic or a static split point to be provided"
    );
    Some(())
}

fn scalable_sizes(op: Op<'_>, name: &str, noun: &str) -> Checked {
    let (sizes, flags) = (list(op, name).len(), list(op, "scalable_sizes").len());
    ensure!(op, sizes == flags, "expected same number of {noun} ({sizes}) and scalable sizes ({flags})");
    Some(())
}

fn tile_using_for(op: Op<'_>) -> Checked {
    scalable_sizes(op, "static_sizes", "sizes")?;
    let (wanted, found) = (loop_count(list(op, "static_sizes")), op.result_group("loops").len());
    ensure!(
        op,
        wanted == found,
        "expected number of loops to tile ({wanted}) to match number of `loops` results ({found})"
    );
    Some(())
}

fn tile_using_forall(op: Op<'_>) -> Checked {
    let mut is_specified = false;
    for name in ["num_threads", "tile_sizes"] {
        let is_listed = !list(op, &format!("static_{name}")).is_empty();
        let is_packed = op.operand(&format!("packed_{name}")).is_some();
        ensure!(op, !(is_listed && is_packed), "{name} and packed_{name} are mutually exclusive");
        is_specified |= is_listed || is_packed;
    }
    ensure!(op, is_specified, "either (packed_)num_threads or (packed_)tile_sizes must be specified");
    Some(())
}
