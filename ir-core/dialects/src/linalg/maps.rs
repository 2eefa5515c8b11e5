//! How a structured op indexes its operands, and the check that their shapes agree.

use std::borrow::Cow;
use std::sync::LazyLock;

use ir::{AffineExpr, AffineMap, AffineOperator, Checked, DYNAMIC, Op, Type, ensure, ensure_plain, op_name};
use smallvec::SmallVec;
use syntax::show_affine_map;

use super::{MEMOIZED_MAPS, inits, inputs, named};

type Numbers = SmallVec<[i64; 8]>;

pub(super) struct Indexing<'a> {
    pub loops: usize,
    /// One per operand, if the op is valid.
    pub maps: SmallVec<[Cow<'a, AffineMap>; 5]>,
    /// What the symbols in the maps of a convolution stand for.
    steps: Numbers,
}

fn identity(rank: usize) -> Cow<'static, AffineMap> {
    static USUAL: LazyLock<Vec<AffineMap>> = LazyLock::new(|| (0..10).map(AffineMap::identity).collect());
    USUAL.get(rank).map_or_else(|| Cow::Owned(AffineMap::identity(rank as u32)), Cow::Borrowed)
}

fn projection(loops: usize, dims: impl Iterator<Item = usize>) -> Cow<'static, AffineMap> {
    Cow::Owned(AffineMap { dims: loops as u32, symbols: 0, results: dims.map(|d| AffineExpr::Dim(d as u32)).collect() })
}

/// A vector counts as one element, and so does what has no rank.
fn indexed_shape(cx: &ir::Context, ty: Type) -> &[i64] {
    ty.shape(cx).filter(|_| !ty.is_vector(cx)).unwrap_or_default()
}

impl<'a> Indexing<'a> {
    /// `None` for an op that is not one of `linalg`'s own, or that is too broken to tell.
    pub fn of(op: Op<'a>) -> Option<Self> {
        let (cx, name, count) = (op.cx(), op.name(), op.operands().len());
        let rank = |ty: Type| indexed_shape(cx, ty).len();
        let output_rank = || inits(op)?.types().next().map(rank);
        let written = |name: &str| {
            op.array_attr(name)?.iter().map(|map| map.as_affine_map(cx).map(Cow::Borrowed)).collect::<Option<_>>()
        };
        let without = |loops: usize| {
            let dropped = op.dense_array_attr("dimensions")?;
            Some(projection(loops, (0..loops).filter(|&dim| !dropped.contains(&(dim as i64)))))
        };
        let mut steps = Numbers::new();
        let (loops, maps) = if let Some(named) = named::of(name) {
            let loops = named.maps.first().map_or_else(output_rank, |map| Some(map.dims as usize))?;
            let replaced = if super::parse::matmuls().contains(name) { "indexing_maps" } else { MEMOIZED_MAPS };
            let maps = if op.has_attr(replaced) {
                written(replaced)?
            } else if named.maps.is_empty() {
                let map = |ty| if rank(ty) == 0 { projection(loops, 0..0) } else { identity(loops) };
                op.operands().types().map(map).collect()
            } else {
                steps = window_steps(op)?;
                named.maps.iter().map(Cow::Borrowed).collect()
            };
            (loops, maps)
        } else if name == op_name!("linalg.generic") {
            (op.array_attr("iterator_types")?.len(), written("indexing_maps")?)
        } else if name == op_name!("linalg.elementwise") {
            (output_rank()?, if op.has_attr("indexing_maps") { written("indexing_maps")? } else { SmallVec::new() })
        } else if name == op_name!("linalg.contract") {
            (op.array_attr("indexing_maps")?.last()?.as_affine_map(cx)?.dims as usize, written("indexing_maps")?)
        } else if name == op_name!("linalg.map") {
            (output_rank()?, std::iter::repeat_n(identity(output_rank()?), count).collect())
        } else if name == op_name!("linalg.broadcast") {
            (output_rank()?, [without(output_rank()?)?, identity(output_rank()?)].into_iter().collect())
        } else if name == op_name!("linalg.transpose") {
            let (loops, order) = (output_rank()?, op.dense_array_attr("permutation")?);
            let source = (0..loops).filter_map(|dim| order.iter().position(|&from| from == dim as i64));
            (loops, [projection(loops, source), identity(loops)].into_iter().collect())
        } else if name == op_name!("linalg.reduce") {
            let (loops, outputs) = (rank(inputs(op)?.types().next()?), inits(op)?.len());
            let inputs = std::iter::repeat_n(identity(loops), count - outputs);
            (loops, inputs.chain(std::iter::repeat_n(without(loops)?, outputs)).collect())
        } else {
            return None;
        };
        Some(Self { loops, maps, steps })
    }

    pub fn verify(&self, op: Op<'a>) -> Checked {
        let (cx, maps, operands) = (op.cx(), self.maps.len(), op.operands().len());
        ensure!(
            op,
            maps == operands,
            "expected the number of indexing_map ({maps}) to be equal to the number of input/output operands ({operands})"
        );
        let shapes: SmallVec<[&[i64]; 5]> = op.operands().types().map(|ty| indexed_shape(cx, ty)).collect();
        for (number, (map, shape)) in self.maps.iter().zip(&shapes).enumerate() {
            ensure!(op, map.symbols == 0, "unexpected symbols in indexing_map #{number}");
            let (rank, results) = (shape.len(), map.results.len());
            ensure!(
                op,
                rank == results,
                "expected operand #{number} rank ({rank}) to match the result rank of indexing_map ({results})"
            );
        }
        let ranges = self.loop_ranges(op, &shapes)?;
        if !ranges.contains(&DYNAMIC) {
            let last: Numbers = ranges.iter().map(|range| range - 1).collect();
            for (number, shape) in shapes.iter().enumerate() {
                self.verify_bounds(op, number, shape, &last)?;
            }
        }
        for (number, map) in self.maps.iter().enumerate() {
            let loops = self.loops;
            ensure!(
                op,
                map.dims as usize == loops,
                "expected indexing_map #{number} to have {loops} dim(s) to match the number of loops"
            );
        }
        Some(())
    }

    /// A loop's range is the size of the first dimension that it indexes by itself.
    fn loop_ranges(&self, op: Op<'a>, shapes: &[&[i64]]) -> Option<Numbers> {
        let dims = self.maps.iter().map(|map| map.dims).max().unwrap_or(0);
        let mut ranges: SmallVec<[Option<i64>; 8]> = smallvec::smallvec![None; dims as usize];
        for (result, size) in self.maps.iter().zip(shapes).flat_map(|(map, shape)| map.results.iter().zip(*shape)) {
            if let Some(dim) = result.as_dim() {
                ranges.get_mut(dim as usize)?.get_or_insert(*size);
            }
        }
        ranges.into_iter().collect::<Option<_>>().or_else(|| {
            let results = self.maps.iter().flat_map(|map| self.shown(map).results).collect();
            let all = AffineMap { dims, symbols: 0, results };
            op.op_error(format_args!("invalid indexing maps are non-invertible: ({})", show_affine_map(&all))).emit()
        })
    }

    fn verify_bounds(&self, op: Op<'a>, number: usize, shape: &[i64], last: &[i64]) -> Checked {
        let map = &self.maps[number];
        for (dim, (result, &size)) in map.results.iter().zip(shape).enumerate() {
            if size == DYNAMIC || size == 0 {
                continue;
            }
            let (start, end) = (self.evaluate(result, &[])?, self.evaluate(result, last)?);
            ensure!(
                op,
                start.min(end) >= 0,
                "unexpected result less than 0 at expression #{dim} in {}",
                show_affine_map(&self.shown(map))
            );
            let needed = start.max(end).checked_add(1)?;
            let (fits, bound) = if result.as_dim().is_some() {
                (needed == size, "")
            } else {
                (needed <= size, "greater than or equal to ")
            };
            ensure!(
                op,
                fits,
                "inferred input/output operand #{number} has shape's dimension #{dim} to be {bound}{needed}, but found {size}"
            );
        }
        Some(())
    }

    /// Dimensions past the end of `point` are zero.
    fn evaluate(&self, expr: &AffineExpr, point: &[i64]) -> Option<i64> {
        const DEEPEST: u32 = 200;
        let (operator, sides) = match expr {
            AffineExpr::Dim(dim) => return Some(point.get(*dim as usize).copied().unwrap_or(0)),
            AffineExpr::Symbol(symbol) => return Some(self.steps.get(*symbol as usize).copied().unwrap_or(1)),
            AffineExpr::Constant(value) => return Some(*value),
            AffineExpr::Binary(..) if expr.depth() > DEEPEST => return None,
            AffineExpr::Binary(operator, sides) => (*operator, sides),
        };
        let (left, right) = (self.evaluate(&sides.left, point)?, self.evaluate(&sides.right, point)?);
        match operator {
            AffineOperator::Add => left.checked_add(right),
            AffineOperator::Mul => left.checked_mul(right),
            _ => AffineExpr::binary(operator, AffineExpr::Constant(left), AffineExpr::Constant(right)).as_constant(),
        }
    }

    /// With strides and dilations put in.
    fn shown(&self, map: &AffineMap) -> AffineMap {
        let step = |symbol| AffineExpr::Constant(self.steps.get(symbol).copied().unwrap_or(1));
        let steps: [AffineExpr; 6] = std::array::from_fn(step);
        AffineMap { results: map.results.iter().map(|result| result.substitute(&[], &steps)).collect(), ..*map }
    }
}

/// Strides and dilations, interleaved. Their shapes and element types are ODS constraints.
fn window_steps(op: Op<'_>) -> Option<Numbers> {
    let mut steps = Numbers::new();
    for (first, name) in ["strides", "dilations"].into_iter().enumerate() {
        let Some(attr) = op.attr(name).filter(|_| op.spec().is_some_and(|spec| spec.attribute_index(name).is_some()))
        else {
            continue;
        };
        let values = attr.as_dense_ints(op.cx())?;
        ensure_plain!(
            op,
            attr.ty(op.cx())?.element(op.cx()) == Some(Type::I64),
            "incorrect element type for index attribute '{name}'"
        );
        steps.resize(6, 1);

        steps.iter_mut().skip(first).step_by(2).zip(values.cycle()).for_each(|(step, value)| *step = value);
    }
    Some(steps)
}
