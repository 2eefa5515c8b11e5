//! The verifiers of `affine`, and how values flow through its regions.

use ir::{AffineMap, Checked, Context, DYNAMIC, Op, Region, Signedness, Type, Values, ensure, ensure_plain, op_set};
use verify::{Hooks, LoopTypes, RegionEdge, RegionEdges};

use super::scope::Scope;
use super::{
    DMA_MAPS, FOR_BOUNDS, PARALLEL_BOUNDS, REDUCTIONS, condition_of, map_of, parallel_operands, take, trip_count,
};
use crate::shaped::{dynamic_count, is_ranked_memref};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("affine.apply", apply)
        .op("affine.delinearize_index", delinearize)
        .op("affine.dma_start", dma_start)
        .op("affine.dma_wait", dma_wait)
        .regions("affine.for", for_loop)
        .region_edges("affine.for", for_edges)
        .entry_operands("affine.for", |op, _| Some(op.operand_group("inits")))
        .loop_types("affine.for", for_types)
        .op("affine.if", if_else)
        .region_edges("affine.if", if_edges)
        .op("affine.linearize_index", linearize)
        .op("affine.load", load)
        .op(["affine.max", "affine.min"], extremum)
        .op("affine.parallel", parallel)
        .op("affine.prefetch", prefetch)
        .op("affine.store", store)
        .op(["affine.vector_load", "affine.vector_store"], vector_transfer)
        .op("affine.yield", yielding)
        .complete(["affine.apply", "affine.delinearize_index", "affine.dma_start", "affine.dma_wait", "affine.for"])
        .complete(["affine.if", "affine.linearize_index", "affine.load", "affine.max", "affine.min", "affine.store"])
        .complete(["affine.parallel", "affine.prefetch", "affine.vector_load", "affine.vector_store", "affine.yield"]);
}

/// That the first `dims` values can be dimensions, and the rest symbols.
fn check_inputs<'a>(op: Op<'a>, dims: u32, values: Values<'a>) -> Checked {
    if values.is_empty() {
        return Some(());
    }
    let scope = Scope::around(op);
    for (position, value) in (0..).zip(values) {
        let (verdict, noun) = if position < dims {
            (scope.is_dimension(value), "dimension id")
        } else {
            (scope.is_symbol(value), "symbol")
        };
        if verdict == Some(false) {
            let report = op.op_error(format_args!("operand cannot be used as a {noun}"));
            return report.note(value.range(), "the operand is defined here").emit();
        }
    }
    Some(())
}

fn check_operand_count(op: Op<'_>) -> Option<&AffineMap> {
    let map = map_of(op, "map")?;
    let fits = op.operands().len() == map.inputs();
    ensure!(op, fits, "operand count and affine map dimension and symbol count must match");
    Some(map)
}

fn apply(op: Op<'_>) -> Checked {
    let map = check_operand_count(op)?;
    ensure!(op, map.results.len() == 1, "mapping must produce one value");
    for value in op.operands().skip(map.dims as usize) {
        let scope = Scope::around(op);
        let is_only_dimension = scope.is_symbol(value) == Some(false) && scope.is_dimension(value) == Some(true);
        ensure_plain!(op, !is_only_dimension, "dimensional operand cannot be used as a symbol");
    }
    Some(())
}

fn extremum(op: Op<'_>) -> Checked {
    ensure!(op, !check_operand_count(op)?.results.is_empty(), "affine map expect at least one result");
    Some(())
}

fn element(op: Op<'_>) -> Option<Type> {
    op.operand("memref")?.ty().element(op.cx())
}

fn check_subscripts(op: Op<'_>) -> Checked {
    let (map, indices, rank) =
        (map_of(op, "map")?, op.operand_group("indices"), op.operand("memref")?.ty().rank(op.cx())?);
    ensure!(op, map.results.len() == rank, "affine map num results must equal memref rank");
    ensure!(op, map.inputs() == indices.len(), "expects as many subscripts as affine map inputs");
    check_inputs(op, map.dims, indices)
}

fn load(op: Op<'_>) -> Checked {
    ensure!(op, op.result_at(0)?.ty() == element(op)?, "result type must match element type of memref");
    check_subscripts(op)
}

fn store(op: Op<'_>) -> Checked {
    ensure!(
        op,
        op.operand_at(0)?.ty() == element(op)?,
        "value to store must have the same type as memref element type"
    );
    check_subscripts(op)
}

fn vector_transfer(op: Op<'_>) -> Checked {
    check_subscripts(op)?;
    let vector = op.result_at(0).or_else(|| op.operand_at(0))?.ty();
    ensure!(op, vector.element(op.cx()) == element(op), "requires memref and vector types of the same elemental type");
    Some(())
}

/// `role` is how MLIR's messages start.
fn check_indices<'a>(op: Op<'a>, role: &str, indices: Values<'a>) -> Checked {
    let scope = Scope::around(op);
    for index in indices {
        ensure!(op, index.ty() == Type::INDEX, "{role} to {} must have 'index' type", op.name().mnemonic());
        ensure!(op, scope.is_dimension(index) != Some(false), "{role} must be a valid dimension or symbol identifier");
    }
    Some(())
}

fn prefetch(op: Op<'_>) -> Checked {
    let (map, indices, rank) =
        (map_of(op, "map")?, op.operand_group("indices"), op.operand("memref")?.ty().rank(op.cx())?);
    ensure!(op, map.results.len() == rank, "affine.prefetch affine map num results must equal memref rank");
    ensure!(op, map.inputs() == indices.len(), "too few operands");
    check_indices(op, "index", indices)
}

/// Takes a memref and the inputs of its map off the front of `values`, and gives the inputs.
fn dma_indices<'a>(op: Op<'a>, values: &mut Values<'a>, map: &str, noun: &str) -> Option<Values<'a>> {
    let (cx, ty) = (op.cx(), values.next()?.ty());
    ensure!(op, is_ranked_memref(cx, ty), "expected DMA {noun} to be of memref type");
    take(values, map_of(op, map)?.inputs())
}

fn dma_start(op: Op<'_>) -> Checked {
    let mut values = op.operands();
    let sides = DMA_MAPS.into_iter().zip(["source", "destination", "tag"]);
    let indices: Vec<_> = sides.map(|(map, noun)| dma_indices(op, &mut values, map, noun)).collect::<Option<_>>()?;
    ensure!(op, matches!(values.len(), 1 | 3), "incorrect number of operands");
    ["src index", "dst index", "tag index"]
        .into_iter()
        .zip(indices)
        .try_for_each(|(role, it)| check_indices(op, role, it))
}

fn dma_wait(op: Op<'_>) -> Checked {
    check_indices(op, "index", dma_indices(op, &mut op.operands(), "tag_map", "tag")?)
}

fn for_loop(op: Op<'_>) -> Checked {
    let (mut arguments, results) = (op.body()?.argument_types(), op.results().len());
    let has_variable = arguments.next() == Some(Type::INDEX);
    ensure!(op, has_variable, "expected body to have a single index argument for the induction variable");
    for (map, group) in FOR_BOUNDS {
        check_inputs(op, map_of(op, map)?.dims, op.operand_group(group))?;
    }
    for ((map, _), side) in FOR_BOUNDS.into_iter().zip(["lower", "upper"]) {
        ensure!(op, !map_of(op, map)?.results.is_empty(), "expected {side} bound map to have at least one result");
    }
    if results > 0 {
        let inits = op.operand_group("inits").len();
        ensure!(op, inits == results, "mismatch between the number of loop-carried values and results");
        ensure!(op, arguments.len() == results, "mismatch between the number of basic block args and results");
    }
    Some(())
}

fn for_edges<'a>(op: Op<'a>, from: Option<Region<'a>>) -> Option<RegionEdges<'a>> {
    let (enters, leaves) = match (from, trip_count(op)) {
        (None, Some(trips)) => (trips > 0, trips == 0),
        (Some(_), Some(trips @ (0 | 1))) => (false, trips == 1),
        _ => (true, true),
    };
    let edges = [(enters, RegionEdge::enter(op.region_at(0)?, 1)), (leaves, RegionEdge::leave(op))];
    Some(edges.into_iter().filter_map(|(is_taken, edge)| is_taken.then_some(edge)).collect())
}

fn for_types(op: Op<'_>) -> Option<LoopTypes> {
    Some(LoopTypes {
        inits: op.operand_group("inits").types().collect(),
        iter_args: op.body()?.argument_types().skip(1).collect(),
        yielded: op.body()?.last().map(|last| last.operands().types().collect()),
        results: None,
    })
}

fn if_else(op: Op<'_>) -> Checked {
    let set = condition_of(op)?;
    let fits = op.operands().len() == set.dims as usize + set.symbols as usize;
    ensure!(op, fits, "operand count and condition integer set dimension and symbol count must match");
    check_inputs(op, set.dims, op.operands())
}

fn if_edges<'a>(op: Op<'a>, from: Option<Region<'a>>) -> Option<RegionEdges<'a>> {
    // Nothing is passed into the regions, so only the ways out can be wrong.
    let leaves = from.is_some() || op.region_at(1)?.is_empty();
    Some(leaves.then(|| RegionEdge::leave(op)).into_iter().collect())
}

fn reduces(cx: &Context, kind: &str, ty: Type) -> bool {
    match kind {
        "assign" => true,
        "addf" | "mulf" | "maximumf" | "minimumf" => ty.is_float(cx),
        "addi" | "muli" | "andi" | "ori" => ty.is_integer(cx),
        "maxs" | "mins" => ty.signedness(cx) == Some(Signedness::Signed),
        "maxu" | "minu" => ty.signedness(cx) == Some(Signedness::Unsigned),
        _ => false,
    }
}

fn parallel(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let [lower, upper] = PARALLEL_BOUNDS.map(|(_, groups)| op.attr(groups)?.as_dense_ints(cx));
    let (lower, upper, steps, loops) = (lower?, upper?, op.array_attr("steps")?.len(), op.body()?.arguments().len());
    ensure!(
        op,
        [lower.len(), upper.len(), loops] == [steps; 3],
        "the number of region arguments ({loops}) and the number of map groups for lower ({}) and upper bound ({}), \
         and the number of steps ({steps}) must all match",
        lower.len(),
        upper.len()
    );
    for ((map, _), (groups, side)) in PARALLEL_BOUNDS.into_iter().zip([(lower, "lower"), (upper, "upper")]) {
        ensure!(op, groups.clone().all(|size| size != 0), "expected {side} bound map to have at least one result");
        let total = groups.fold(0u32, |total, size| total.wrapping_add(size as u32));
        ensure!(
            op,
            total as usize == map_of(op, map)?.results.len(),
            "expected {side} bounds map to have {total} results"
        );
    }
    let reductions = op.attr("reductions")?.as_int_array(cx)?;
    ensure!(op, reductions.len() == op.results().len(), "a reduction must be specified for each output");
    for (kind, ty) in reductions.into_iter().zip(op.results().types()) {
        ensure!(op, reduces(cx, REDUCTIONS.get(kind as usize)?, ty), "result type cannot match reduction attribute");
    }
    let mut sides = PARALLEL_BOUNDS.into_iter().zip(parallel_operands(op)?);
    sides.try_for_each(|((map, _), values)| check_inputs(op, map_of(op, map)?.dims, values))
}

fn yielding(op: Op<'_>) -> Checked {
    let parent = op.parent()?;
    let is_affine = op_set!["affine.for", "affine.if", "affine.parallel"].contains(parent.name());
    ensure!(op, is_affine, "only terminates affine.if/for/parallel regions");
    let (wanted, found) = (parent.results().types(), op.operands().types());
    ensure!(op, wanted.len() == found.len(), "parent of yield must have same number of results as the yield operands");
    ensure!(op, wanted.eq(found), "types mismatch between yield op and its parent");
    Some(())
}

/// `message` is for a number of indices that does not fit the basis.
fn check_basis<'a>(op: Op<'a>, indices: usize, message: &str) -> Option<&'a [i64]> {
    let basis = op.dense_array_attr("static_basis")?;
    ensure!(op, indices == basis.len() || indices == basis.len() + 1, "{message}");
    ensure!(
        op,
        dynamic_count(basis) == op.operand_group("dynamic_basis").len(),
        "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry) -- this \
         can only happen due to an incorrect fold/rewrite"
    );
    Some(basis)
}

fn delinearize(op: Op<'_>) -> Checked {
    let message = "should return an index for each basis element and up to one extra index";
    let is_positive = check_basis(op, op.results().len(), message)?.iter().all(|&size| size > 0 || size == DYNAMIC);
    ensure!(op, is_positive, "no basis element may be statically non-positive");
    Some(())
}

fn linearize(op: Op<'_>) -> Checked {
    let message = "should be passed a basis element for each index except possibly the first";
    check_basis(op, op.operand_group("multi_index").len(), message).map(drop)
}
