//! The rules of convolutions and poolings. The maps that a name implies obey them, so only cached maps are looked at.

use ir::{AffineExpr, AffineMap, AffineOperator, Checked, Op, ensure_plain};
use rustc_hash::FxHashMap;

use super::maps::Indexing;
use super::{MEMOIZED_MAPS, inits, inputs};

pub(super) fn verify(op: Op<'_>) -> Checked {
    ensure_plain!(op, inputs(op)?.len() >= 2 && inits(op)?.len() == 1, "expected op with 2 inputs and 1 output");
    if !op.has_attr(MEMOIZED_MAPS) {
        return Some(());
    }
    let Indexing { maps, loops, .. } = Indexing::of(op)?;
    let [input, filter, .., output] = &maps[..] else { return None };
    let Some(slides) = sliding_loops(input) else {
        return op.error("unexpected input index map for convolutions").emit();
    };
    ensure_plain!(
        op,
        filter.is_projected_permutation(false) && output.is_projected_permutation(false),
        "expected output/filter indexing maps to be projected permutations"
    );
    let has_role = |dim: u32| {
        let [in_filter, in_output] = [filter, output].map(|map| map.results.contains(&AffineExpr::Dim(dim)));
        match slides.get(&dim) {
            Some(true) => in_filter != in_output,
            Some(false) => in_filter || in_output,
            None => in_filter && in_output,
        }
    };
    ensure_plain!(op, (0..loops as u32).all(has_role), "unexpected loop dimension for convolution op");
    Some(())
}

/// For each loop that indexes the input, whether it is in a sum. `None` unless each is used once, alone or scaled in a
/// sum of two.
fn sliding_loops(input: &AffineMap) -> Option<FxHashMap<u32, bool>> {
    let scaled = |term: &AffineExpr| match term {
        AffineExpr::Binary(AffineOperator::Mul, sides) => sides.left.as_dim(),
        _ => term.as_dim(),
    };
    let mut slides = FxHashMap::default();
    let mut add = |dim: u32, is_sliding: bool| slides.insert(dim, is_sliding).is_none().then_some(());
    for result in &input.results {
        match result {
            AffineExpr::Binary(AffineOperator::Add, sides) => {
                [&sides.left, &sides.right].into_iter().try_for_each(|term| add(scaled(term)?, true))?;
            }
            _ => add(result.as_dim()?, false)?,
        }
    }
    Some(slides)
}
