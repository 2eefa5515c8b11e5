//! The folders of `affine`.

use ir::AffineExpr::{self, Constant};
use ir::{
    AffineConstraint, AffineMap, AffineOperator, AttrKind, DYNAMIC, IntegerSet, Op, Type, Value, def_name, op_name,
};

use super::applied::Applied;
use super::{FOR_BOUNDS, PARALLEL_BOUNDS, condition_of, map_of, parallel_operands, trip_count};
use crate::fold::shaped::{Mixed, element_at, flat_position, index_constant, splat_element};
use crate::fold::{Fold, Folded, Folders, Update, made_by};
use crate::memref::fold::past_ranked_casts;

pub(crate) fn register(folders: &mut Folders) {
    folders.add("affine.apply", apply);
    folders.add(["affine.delinearize_index", "affine.linearize_index"], constant_basis);
    folders.add("affine.delinearize_index", delinearize);
    folders.add(["affine.dma_start", "affine.dma_wait", "affine.load", "affine.prefetch"], |op| {
        past_ranked_casts(op, None)
    });
    folders.add("affine.for", loop_bounds);
    folders.add("affine.for", idle_loop);
    folders.add("affine.if", condition);
    folders.add("affine.linearize_index", linearize);
    folders.add("affine.load", constant_global);
    folders.add("affine.max", |op| extremum(op, true));
    folders.add("affine.min", |op| extremum(op, false));
    folders.add("affine.parallel", parallel_bounds);
    folders.add("affine.store", |op| past_ranked_casts(op, op.operand_at(0)));
}

fn apply(op: Op<'_>) -> Option<Fold> {
    let map = map_of(op, "map")?;
    match map.results.first()? {
        AffineExpr::Dim(position) => return op.operand_at(*position as usize).map(Fold::from),
        AffineExpr::Symbol(position) => return op.operand_at((map.dims + position) as usize).map(Fold::from),
        _ => {}
    }
    let result = Applied::of(map, op.operands()).evaluated().pop()?;
    let is_undefined = |part: &AffineExpr| match part {
        AffineExpr::Binary(operator, sides) => matches!(
            (operator, &sides.left, &sides.right),
            (AffineOperator::Mod, Constant(_), Constant(..=0)) | (_, Constant(_), Constant(0))
        ),
        _ => false,
    };
    if result.parts().any(is_undefined) {
        return Some(op.cx().dialect_attr(def_name!("ub.poison"), &[]).into());
    }
    // A product with 0 does not count unless its other side is known too.
    Some(index_constant(op, result.as_constant().filter(|_| is_known(op, map, &map.results[0]))?))
}

/// Whether all the operands that an expression names are constants.
fn is_known(op: Op<'_>, map: &AffineMap, expr: &AffineExpr) -> bool {
    let is_constant = |position: u32| op.operand_at(position as usize).and_then(Value::constant_int).is_some();
    expr.parts().all(|part| match *part {
        AffineExpr::Dim(position) => is_constant(position),
        AffineExpr::Symbol(position) => is_constant(map.dims + position),
        _ => true,
    })
}

/// The greatest or least of the results, if all are constants.
fn best(results: &[AffineExpr], wants_greatest: bool) -> Option<i64> {
    let numbers = results.iter().map(AffineExpr::as_constant).collect::<Option<Vec<_>>>()?.into_iter();
    if wants_greatest { numbers.max() } else { numbers.min() }
}

fn extremum(op: Op<'_>, wants_greatest: bool) -> Option<Fold> {
    let map = map_of(op, "map")?;
    let pairs = Applied::of(map, op.operands()).evaluated().into_iter().zip(&map.results);
    let results: Vec<_> =
        pairs.map(|(new, old)| if new.depth() == 0 && is_known(op, map, old) { new } else { old.clone() }).collect();
    // MLIR means to fold a map that gives its one symbol, but looks for a dimension.
    if map.symbols == 1 && results == [AffineExpr::Dim(0)] {
        return op.operand_at(0).map(Fold::from);
    } else if let Some(value) = best(&results, wants_greatest) {
        return Some(index_constant(op, value));
    }
    (results != map.results)
        .then(|| Update::default().with_attr("map", op.cx().affine_map_attr(AffineMap { results, ..*map })).into())
}

fn canonical_bound(mut bound: Applied<'_>, is_lower: bool) -> Option<Applied<'_>> {
    if let Some(value) = best(&bound.evaluated(), is_lower) {
        return Some(Applied::new(0, vec![Constant(value)], std::iter::empty()));
    }
    // MLIR prunes a lower bound after composing it, and an upper bound before.
    if !is_lower {
        bound.drop_redundant(false);
    }
    bound = bound.composed()?.canonical();
    if is_lower {
        bound.drop_redundant(true);
    }
    bound.results.dedup();
    Some(bound)
}

fn loop_bounds(op: Op<'_>) -> Option<Fold> {
    let (mut update, mut operands, mut sizes, inits) =
        (Update::default(), Vec::new(), Vec::new(), op.operand_group("inits"));
    for ((name, group), is_lower) in FOR_BOUNDS.into_iter().zip([true, false]) {
        let (old, values) = (map_of(op, name)?, op.operand_group(group));
        let new = canonical_bound(Applied::of(old, values), is_lower).filter(|new| new.map() != *old);
        update.attrs.extend(new.as_ref().map(|new| (name, Some(op.cx().affine_map_attr(new.map())))));
        let values: Vec<_> = new.map_or_else(|| values.collect(), |new| new.operands().collect());
        sizes.push(values.len() as i64);
        operands.extend(values);
    }
    update.attrs.first()?;
    let sizes = op.cx().dense_array_attr(Type::I32, sizes.into_iter().chain([inits.len() as i64]));
    let operands = Update::operands(operands.into_iter().chain(inits)).operands;
    Some(Update { operands, ..update }.with_attr("operandSegmentSizes", sizes).into())
}

/// The results of a loop that never runs, or that only yields.
fn idle_loop(op: Op<'_>) -> Option<Fold> {
    let (inits, body, trips) =
        (Some(op.operand_group("inits")).filter(|&inits| !inits.is_empty())?, op.body()?, trip_count(op));
    if trips == Some(0) {
        return Some(Fold::Results(inits.map(|init| Folded::Value(init.id)).collect()));
    }
    let only = body.ops().next().filter(|first| first.is(op_name!("affine.yield")))?;
    let result = |(position, yielded): (usize, Value<'_>)| match yielded.argument_of() == Some(body) {
        true if yielded.index() == position + 1 || trips == Some(1) => {
            Some(inits.get(yielded.index().checked_sub(1)?)?.id)
        }
        true => None,
        false => trips.map(|_| yielded.id),
    };
    only.operands().enumerate().map(|it| result(it).map(Folded::Value)).collect::<Option<_>>().map(Fold::Results)
}

fn condition(op: Op<'_>) -> Option<Fold> {
    let set = condition_of(op)?;
    let old = Applied::new(set.dims, set.constraints.iter().map(|it| it.expr.clone()).collect(), op.operands());
    let has_apply = op.operands().any(|value| made_by(value, op_name!("affine.apply")).is_some());
    let new =
        Some(if has_apply { old.clone().composed()? } else { old.clone() }.canonical()).filter(|new| *new != old)?;
    let AffineMap { dims, symbols, results } = new.map();
    let constraints =
        results.into_iter().zip(&set.constraints).map(|(expr, old)| AffineConstraint { expr, ..*old }).collect();
    let set = op.cx().attr(AttrKind::IntegerSet(IntegerSet { dims, symbols, constraints }));
    Some(Update::operands(new.operands()).with_attr("condition", set).into())
}

fn parallel_bounds(op: Op<'_>) -> Option<Fold> {
    let [lower, upper] = parallel_operands(op)?;
    let old =
        [Applied::of(map_of(op, PARALLEL_BOUNDS[0].0)?, lower), Applied::of(map_of(op, PARALLEL_BOUNDS[1].0)?, upper)];
    let new = Some([old[0].clone().composed()?, old[1].clone().composed()?]).filter(|new| *new != old)?;
    let update = Update::operands(new.iter().flat_map(Applied::operands));
    let sides = PARALLEL_BOUNDS.into_iter().zip(&new);
    Some(
        sides
            .fold(update, |update, ((name, _), side)| update.with_attr(name, op.cx().affine_map_attr(side.map())))
            .into(),
    )
}

fn constant_global(op: Op<'_>) -> Option<Fold> {
    let (cx, memref) = (op.cx(), op.operand_at(0)?);
    let name = made_by(memref, op_name!("memref.get_global"))?.attr("name")?;
    let value = op.lookup_symbol(name).filter(|global| global.has_attr("constant"))?.attr("initial_value")?;
    let indexed = || {
        let indices = map_of(op, "map")?.results.iter().map(AffineExpr::as_constant);
        element_at(cx, value, flat_position(memref.ty().shape(cx)?, indices)?)
    };
    splat_element(cx, value).or_else(indexed).map(Fold::from)
}

/// Moves constants from the operands of a basis to its attribute.
fn constant_basis(op: Op<'_>) -> Option<Fold> {
    let (cx, dynamic) = (op.cx(), op.operand_group("dynamic_basis"));
    dynamic.into_iter().find_map(Value::constant_int)?;
    let basis =
        Mixed::list(op, "static_basis", "dynamic_basis")?.into_iter().map(|size| size.constant().unwrap_or(DYNAMIC));
    let (indices, kept) =
        (op.operands().take(dynamic.positions().start), dynamic.filter(|size| size.constant_int().is_none()));
    let sizes = cx.dense_array_attr(Type::I32, [indices.len() as i64, kept.clone().count() as i64]);
    let update = Update::operands(indices.chain(kept)).with_attr("static_basis", cx.dense_array_attr(Type::I64, basis));
    Some(
        if op.has_attr("operandSegmentSizes") { update.with_attr("operandSegmentSizes", sizes) } else { update }.into(),
    )
}

/// The sizes of all but the outermost of `indices` dimensions, if the whole basis is static.
fn inner_sizes(op: Op<'_>, indices: usize) -> Option<&[i64]> {
    let basis = op.dense_array_attr("static_basis").filter(|basis| !basis.contains(&DYNAMIC))?;
    basis.get((basis.len() + 1).checked_sub(indices)?..)
}

fn delinearize(op: Op<'_>) -> Option<Fold> {
    let (linear, count) = (op.operand_at(0)?, op.results().len());
    if count == 1 {
        return Some(linear.into());
    }
    let (mut rest, mut digits) = (linear.constant_int()?, Vec::new());
    for &size in inner_sizes(op, count)?.iter().rev() {
        digits.push(rest.checked_rem_euclid(size)?);
        rest = rest.checked_div_euclid(size)?;
    }
    let digits = [rest].into_iter().chain(digits.into_iter().rev());
    Some(Fold::Results(digits.map(|digit| Folded::Constant(op.cx().integer_attr(digit, Type::INDEX))).collect()))
}

fn linearize(op: Op<'_>) -> Option<Fold> {
    let mut indices = op.operand_group("multi_index");
    let (count, Some(first)) = (indices.len(), indices.next()) else { return Some(index_constant(op, 0)) };
    if count == 1 {
        return Some(first.into());
    }
    let step = |total: i64, (index, &size): (Value<'_>, &i64)| {
        Some(total.wrapping_mul(size).wrapping_add(index.constant_int()?))
    };
    Some(index_constant(op, indices.zip(inner_sizes(op, count)?).try_fold(first.constant_int()?, step)?))
}
