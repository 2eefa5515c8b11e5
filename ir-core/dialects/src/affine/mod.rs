//! `affine`.

mod applied;
pub(crate) mod fold;
mod linear;
mod parse;
mod print;
mod scope;
mod verify;

use ir::{AffineMap, AttrKind, IntegerSet, Op, Values};

use crate::Hooks;

/// The kinds of reduction and of atomic update, in the order of their numbers.
pub const REDUCTIONS: [&str; 16] = [
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins", "minu",
    "mulf", "muli", "ori", "xori",
];

/// The map and the operand group of each bound of `affine.for`.
pub const FOR_BOUNDS: [(&str, &str); 2] =
    [("lowerBoundMap", "lowerBoundOperands"), ("upperBoundMap", "upperBoundOperands")];

/// The map of each side of `affine.parallel`, and the attribute that says how many of its results each loop takes.
pub const PARALLEL_BOUNDS: [(&str, &str); 2] =
    [("lowerBoundsMap", "lowerBoundsGroups"), ("upperBoundsMap", "upperBoundsGroups")];

/// The maps of `affine.dma_start`. Each follows a memref among the operands.
pub const DMA_MAPS: [&str; 3] = ["src_map", "dst_map", "tag_map"];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.handwritten_ops.extend(["affine.dma_start", "affine.dma_wait"]);
    parse::register(&mut hooks.syntax);
    print::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
}

pub(crate) fn map_of<'a>(op: Op<'a>, name: &str) -> Option<&'a AffineMap> {
    op.attr(name)?.as_affine_map(op.cx())
}

pub(crate) fn condition_of(op: Op<'_>) -> Option<&IntegerSet> {
    if let AttrKind::IntegerSet(set) = op.attr("condition")?.kind(op.cx()) { Some(set) } else { None }
}

/// Takes `count` values off the front, if there are so many.
fn take<'a>(values: &mut Values<'a>, count: usize) -> Option<Values<'a>> {
    let (all, rest) = (*values, values.len().checked_sub(count)?);
    *values = all.narrowed(count..count + rest);
    Some(all.narrowed(0..count))
}

/// The operands of the lower and of the upper bounds of `affine.parallel`.
fn parallel_operands(op: Op<'_>) -> Option<[Values<'_>; 2]> {
    let mut upper = op.operands();
    Some([take(&mut upper, map_of(op, PARALLEL_BOUNDS[0].0)?.inputs())?, upper])
}

fn constant_bound(op: Op<'_>, map: &str) -> Option<i64> {
    if let [only] = &map_of(op, map)?.results[..] { only.as_constant() } else { None }
}

/// How often an `affine.for` with constant bounds runs.
fn trip_count(op: Op<'_>) -> Option<u64> {
    let [lower, upper] = FOR_BOUNDS.map(|(map, _)| constant_bound(op, map));
    let step = op.int_attr("step").filter(|step| *step > 0)?;
    Some(upper?.max(lower?).abs_diff(lower?).div_ceil(step.cast_unsigned()))
}
