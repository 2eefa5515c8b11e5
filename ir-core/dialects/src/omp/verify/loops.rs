//! Loop nests, canonical loops and their transformations.

use ir::{Checked, Op, Value, ensure, op_name};
use rustc_hash::FxHashSet;

use crate::omp::{generators, is_loop_wrapper, loop_uses};

pub(super) fn loop_nest(op: Op<'_>) -> Checked {
    let bounds = op.operand_group("loop_lower_bounds");
    ensure!(op, !bounds.is_empty(), "must represent at least one loop");
    let loops = op.body().map_or(0, |body| body.arguments().len());
    ensure!(op, bounds.len() == loops, "number of range arguments and IVs do not match");
    ensure!(
        op,
        bounds.types().eq(op.body()?.argument_types()),
        "range argument type does not match corresponding IV type"
    );
    let collapsed = usize::try_from(op.int_attr("collapse_num_loops").unwrap_or(1)).ok()?;
    ensure!(op, collapsed <= loops, "collapse value is larger than the number of loops");
    let tiles = op.dense_array_attr("tile_sizes").unwrap_or_default();
    ensure!(op, tiles.len() <= loops, "too few canonical loops for tile dimensions");
    ensure!(op, is_loop_wrapper(op.parent()?), "expects parent op to be a loop wrapper");
    Some(())
}

pub(super) fn canonical_loop(op: Op<'_>) -> Checked {
    let body = op.body()?;
    ensure!(op, body.arguments().len() == 1, "Canonical loop region must have exactly one argument");
    let fits = body.argument(0)?.ty() == op.operand("tripCount")?.ty();
    ensure!(op, fits, "Region argument must be the same type as the trip count");
    Some(())
}

pub(super) fn new_cli(op: Op<'_>) -> Checked {
    let handle = op.result_at(0)?;
    let consumers = loop_uses(handle, &["applyee", "applyees"]);
    let generator = at_most_one(op, "generator", generators(handle))?;
    let consumer = at_most_one(op, "consumer", consumers)?.filter(|_| generator.is_none())?;
    op.op_error("CLI has no generator").note(consumer.range(), "see consumer here: ").emit()
}

fn at_most_one<'a>(op: Op<'a>, role: &str, mut users: impl Iterator<Item = Op<'a>>) -> Option<Option<Op<'a>>> {
    match (users.next(), users.next()) {
        // MLIR goes through a value's uses from the last to the first.
        (Some(earlier), Some(later)) => op
            .op_error(format_args!("CLI must have at most one {role}"))
            .note(later.range(), format_args!("first {role} here:"))
            .note(earlier.range(), format_args!("second {role} here:"))
            .emit(),
        (only, _) => Some(only),
    }
}

pub(super) fn tile(op: Op<'_>) -> Checked {
    let (applyees, generatees) = (op.operand_group("applyees"), op.operand_group("generatees"));
    ensure!(op, !applyees.is_empty(), "must apply to at least one loop");
    ensure!(op, op.operand_group("sizes").len() == applyees.len(), "there must be one tile size for each applyee");
    let is_doubled = generatees.is_empty() || generatees.len() == 2 * applyees.len();
    ensure!(op, is_doubled, "expecting two times the number of generatees than applyees");
    let mut outer_variables = FxHashSet::default();
    for (outer, inner) in applyees.zip(applyees.skip(1)) {
        let (outer, inner) = (tiled_loop(op, outer)?, tiled_loop(op, inner)?);
        let mut body = outer.region_at(0)?.ops();
        let is_perfect =
            body.next() == Some(inner) && body.next().is_some_and(|end| end.is(op_name!("omp.terminator")));
        ensure!(op, is_perfect && body.next().is_none(), "tiled loop nest must be perfectly nested");
        outer_variables.insert(outer.body()?.argument(0)?.id);
        ensure!(op, !outer_variables.contains(&inner.operand("tripCount")?.id), "tiled loop nest must be rectangular");
    }
    Some(())
}

/// A handle without a generator is reported where it is made.
fn tiled_loop<'a>(op: Op<'a>, handle: Value<'a>) -> Option<Op<'a>> {
    let generator = generators(handle).next()?;
    ensure!(op, generator.is(op_name!("omp.canonical_loop")), "currently only supports omp.canonical_loop as applyee");
    Some(generator)
}
