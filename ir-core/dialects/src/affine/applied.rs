//! A map together with its operands, and the canonical form that folders give the two.

use ir::AffineExpr::{self, Constant, Dim, Symbol};
use ir::{AffineMap, Value, op_name};

use super::scope::Scope;
use super::{FOR_BOUNDS, constant_bound, linear, map_of};
use crate::fold::made_by;

/// How many `affine.apply` ops are composed into one map. Each can double its size.
const MOST_COMPOSED: usize = 64;
const MOST_PARTS: usize = 4096;

/// The least and the greatest value of a result, where known.
type Range = (Option<i128>, Option<i128>);

#[derive(Clone, PartialEq)]
pub(super) struct Applied<'a> {
    pub results: Vec<AffineExpr>,
    dims: Vec<Value<'a>>,
    symbols: Vec<Value<'a>>,
}

impl<'a> Applied<'a> {
    pub fn new(dims: u32, results: Vec<AffineExpr>, mut operands: impl Iterator<Item = Value<'a>>) -> Self {
        Self { results, dims: operands.by_ref().take(dims as usize).collect(), symbols: operands.collect() }
    }

    pub fn of(map: &AffineMap, operands: impl Iterator<Item = Value<'a>>) -> Self {
        Self::new(map.dims, map.results.clone(), operands)
    }

    pub fn map(&self) -> AffineMap {
        AffineMap { dims: self.dims.len() as u32, symbols: self.symbols.len() as u32, results: self.results.clone() }
    }

    pub fn operands(&self) -> impl Iterator<Item = Value<'a>> {
        self.dims.iter().chain(&self.symbols).copied()
    }

    /// Each operand, with the expression that stands for it.
    fn inputs(&self) -> impl Iterator<Item = (AffineExpr, Value<'a>)> {
        (0..).map(Dim).zip(self.dims.iter().copied()).chain((0..).map(Symbol).zip(self.symbols.iter().copied()))
    }

    /// The results, with what `replace` gives in place of each input.
    fn substituted(&self, mut replace: impl FnMut(AffineExpr, Value<'a>) -> AffineExpr) -> Vec<AffineExpr> {
        let new: Vec<AffineExpr> = self.inputs().map(|(input, value)| replace(input, value)).collect();
        let (dims, symbols) = new.split_at(self.dims.len());
        self.results.iter().map(|result| result.substitute(dims, symbols)).collect()
    }

    /// The results, as far as constant operands decide them.
    pub fn evaluated(&self) -> Vec<AffineExpr> {
        self.substituted(|input, value| value.constant_int().map_or(input, Constant))
    }

    fn push(&mut self, value: Value<'a>, is_symbol: bool) -> AffineExpr {
        let list = if is_symbol { &mut self.symbols } else { &mut self.dims };
        list.push(value);
        if is_symbol { Symbol(list.len() as u32 - 1) } else { Dim(list.len() as u32 - 1) }
    }

    fn empty() -> Self {
        Self { results: Vec::new(), dims: Vec::new(), symbols: Vec::new() }
    }

    /// Each operand is a symbol if it can be, is used, appears once, and is no constant.
    pub fn canonical(&self) -> Self {
        let (mut sorted, mut places) = (Self::empty(), rustc_hash::FxHashMap::default());
        let moves = |(input, value): &(AffineExpr, Value<'a>)| {
            let scope = Scope::of_value(*value);
            let is_symbol = scope.is_symbol(*value) == Some(true);
            if input.is_symbolic() { !is_symbol && scope.is_dimension(*value) == Some(true) } else { is_symbol }
        };
        let (moved, kept): (Vec<_>, Vec<_>) = self.inputs().partition(moves);
        for (inputs, has_moved) in [(kept, false), (moved, true)] {
            for (input, value) in inputs {
                let place = sorted.push(value, input.is_symbolic() != has_moved);
                places.insert(input, place);
            }
        }
        sorted.results = self.substituted(|input, _| places.remove(&input).unwrap_or(input));

        let used: rustc_hash::FxHashSet<_> =
            sorted.results.iter().flat_map(AffineExpr::parts).filter(|part| part.depth() == 0).collect();
        let (mut tight, mut seen) = (Self::empty(), rustc_hash::FxHashMap::default());
        let results = sorted.substituted(|input, value| match (input.is_symbolic(), value.constant_int()) {
            _ if !used.contains(&input) => Constant(0),
            (true, Some(constant)) => Constant(constant),
            (is_symbol, _) => seen.entry((value.id, is_symbol)).or_insert_with(|| tight.push(value, is_symbol)).clone(),
        });
        Self { results, ..tight }
    }

    /// With the maps of the `affine.apply` ops that make its operands worked in. `None` if that grows too large.
    pub fn composed(mut self) -> Option<Self> {
        let mut done = Vec::new();
        loop {
            let applies =
                self.inputs().filter_map(|(input, value)| Some((input, made_by(value, op_name!("affine.apply"))?)));
            let Some((input, apply)) = { applies }.find(|(input, _)| !done.contains(input)) else { break };
            let inner = Self::of(map_of(apply, "map")?, apply.operands()).canonical();
            let replacement = inner.substituted(|input, value| self.push(value, input.is_symbolic())).pop()?;
            self.results = self.substituted(|other, _| if other == input { replacement.clone() } else { other });
            done.push(input);
            if done.len() > MOST_COMPOSED || self.results.iter().flat_map(AffineExpr::parts).nth(MOST_PARTS).is_some() {
                return None;
            }
        }
        let canonical = self.canonical();
        Some(Self { results: canonical.results.iter().map(linear::simplified).collect(), ..canonical })
    }

    /// Drops the results that can never be the greatest (or the least), given the bounds of the loops around.
    pub fn drop_redundant(&mut self, wants_greatest: bool) {
        if self.operands().next().is_none() {
            return;
        }
        let of_input = |input: &AffineExpr, is_upper| {
            self.inputs().find(|(it, _)| it == input).and_then(|(_, value)| extreme(value, is_upper))
        };
        // For the least, the numbers are negated, so that the greatest wins either way.
        let end = |result, is_best| {
            linear::bound(result, is_best == wants_greatest, &of_input)
                .map(|it| i128::from(if wants_greatest { it } else { it.saturating_neg() }))
        };
        let ranges: Vec<_> = self.results.iter().map(|result| (end(result, false), end(result, true))).collect();
        let is_beaten = |position: usize| {
            let (worst, best) = ranges[position];
            let wins = |(other, &(least, most)): (usize, &Range)| {
                let is_later_twin = position < other && worst == best && least == most;
                other != position && best.is_some() && (least > best || least == best && !is_later_twin)
            };
            ranges.iter().enumerate().any(wins)
        };
        let kept = self.results.iter().zip(&ranges).enumerate().filter(|(position, _)| !is_beaten(*position));
        let exact = |(_, (result, range)): (_, (&AffineExpr, &Range))| match *range {
            (Some(least), Some(most)) if least == most => Constant(if wants_greatest { least } else { -least } as i64),
            _ => result.clone(),
        };
        self.results = kept.map(exact).collect();
    }
}

/// The first or last value of the variable of an `affine.for`.
fn extreme(value: Value<'_>, is_upper: bool) -> Option<i64> {
    let op = super::scope::loop_of(value)?;
    let [lower, upper] = FOR_BOUNDS.map(|(map, _)| constant_bound(op, map));
    if !is_upper {
        return lower;
    }
    let last = upper?.checked_sub(1)?;
    lower.map_or(Some(last), |lower| last.checked_sub(last.checked_sub(lower)?.checked_rem(op.int_attr("step")?)?))
}
