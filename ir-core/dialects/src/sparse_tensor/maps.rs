//! The maps from dimensions to levels that MLIR can invert: permutations, and splits of dimensions into blocks.

use std::collections::BTreeMap;

use ir::AffineExpr::{self, Constant, Dim};
use ir::AffineOperator::{FloorDiv, Mod};
use ir::{AffineMap, DYNAMIC};

/// Where the parts of a dimension are among the levels.
struct Split {
    /// The level of `d floordiv size`.
    outer: u32,
    /// The level of `d mod size`.
    inner: Option<u32>,
    /// 0 for a dimension that is a level as it is.
    size: i64,
}

/// By dimension. `None` unless the map splits some dimensions into blocks and leaves the others alone.
fn splits(map: &AffineMap) -> Option<BTreeMap<u32, Split>> {
    let mut splits = BTreeMap::new();
    for (result, level) in map.results.iter().zip(0..) {
        let part = |operator| result.with_constant(operator).filter(|(_, size)| *size > 0);
        if let Some((dim, size)) = part(Mod) {
            let split: &mut Split = splits.get_mut(&dim.as_dim()?)?;
            (split.size == size).then(|| split.inner.get_or_insert(level))?;
        } else {
            let (dim, size) = part(FloorDiv).unwrap_or((result, 0));
            splits.insert(dim.as_dim()?, Split { outer: level, inner: None, size }).is_none().then_some(())?;
        }
    }
    splits.values().any(|split| split.inner.is_some()).then_some(splits)
}

/// The size of each block, if the map has blocks.
pub(super) fn block_sizes(map: &AffineMap) -> Option<Vec<i64>> {
    Some(splits(map)?.into_values().filter(|split| split.inner.is_some()).map(|split| split.size).collect())
}

/// The map from levels to dimensions that MLIR infers. It lists the dimensions that are not split first.
pub(super) fn inverse(map: &AffineMap) -> Option<AffineMap> {
    (map.symbols == 0).then_some(())?;
    let levels = || map.results.iter().zip(0..).filter_map(|(result, level)| Some((result.as_dim()?, Dim(level))));
    let results = if map.is_permutation() {
        levels().collect::<BTreeMap<_, _>>().into_values().collect()
    } else {
        let joined = |split: Split| Some(Dim(split.outer) * Constant(split.size) + Dim(split.inner?));
        levels().map(|(_, level)| level).chain(splits(map)?.into_values().filter_map(joined)).collect()
    };
    Some(AffineMap { dims: map.results.len() as u32, symbols: 0, results })
}

/// The size of each level: one more than the coordinate of the last element.
pub(super) fn level_sizes(map: &AffineMap, shape: &[i64]) -> Vec<i64> {
    let last = |(&size, dim): (&i64, u32)| if size == DYNAMIC { Dim(dim) } else { Constant(size - 1) };
    let last: Vec<AffineExpr> = shape.iter().zip(0..).map(last).collect();
    let size = |level: AffineExpr| match level.as_constant() {
        Some(coordinate) => coordinate.saturating_add(1),
        None => level.with_constant(Mod).map_or(DYNAMIC, |(_, size)| size),
    };
    map.results.iter().map(|level| size(level.substitute(&last, &[]))).collect()
}
