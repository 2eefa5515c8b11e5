//! The rules of contractions: which maps each takes, and that the body multiplies and adds.

use ir::{AffineExpr, AffineMap, Checked, Op, Value, ensure, ensure_plain, op_name};
use smallvec::SmallVec;
use verify::Hooks;

use super::maps::Indexing;
use super::structured::has_deferred_body;
use super::{inits, inputs, named};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.region_trait("ContractionOpInterface", verify_contraction);
    hooks.op("linalg.matmul", verify_matmul).op("linalg.contract", verify_contract);
    hooks.op(["linalg.batch_matmul", "linalg.batch_reduce_matmul"], verify_batched);
}

fn verify_contraction(op: Op<'_>) -> Checked {
    ensure_plain!(op, inputs(op)?.len() == 2 && inits(op)?.len() == 1, "expected op with 2 inputs and 1 output");
    if op.has_attr("indexing_maps") {
        let are_projections = Indexing::of(op)?.maps.iter().all(|map| map.is_projected_permutation(false));
        ensure_plain!(op, are_projections, "expected indexing maps to be projected permutations");
    }
    ensure_plain!(op, has_deferred_body(op) || multiplies_and_adds(op).is_some(), "expected add/mul op in the body");
    Some(())
}

fn multiplies_and_adds(op: Op<'_>) -> Checked {
    let block = op.body()?;
    let [first, second, accumulator] = [block.argument(0)?, block.argument(1)?, block.argument(2)?];
    let (add, [left, right]) = binary_source(uncast(block.last()?.operand_at(0)?))?;
    let (multiply, factors) = binary_source(if left == accumulator { right } else { left })?;
    let pairs = [
        (op_name!("arith.mulf"), op_name!("arith.addf")),
        (op_name!("arith.muli"), op_name!("arith.addi")),
        (op_name!("arith.andi"), op_name!("arith.ori")),
        (op_name!("complex.mul"), op_name!("complex.add")),
    ];
    let uses_arguments =
        [left, right].contains(&accumulator) && (factors == [first, second] || factors == [second, first]);
    (uses_arguments && pairs.contains(&(multiply.name(), add.name()))).then_some(())
}

/// Looks through ops with one operand and no effects. In a region that is not valid they may form a cycle.
fn uncast(value: Value<'_>) -> Value<'_> {
    let is_pure = |op: &Op<'_>| {
        op.spec()
            .and_then(|spec| spec.find_trait("MemoryEffectOpInterface"))
            .is_some_and(|effects| effects.arguments.is_empty())
    };
    let source = |value: &Value<'_>| value.defining_op().is_some_and(|op| op.operands().len() == 1 && is_pure(&op));
    let chain =
        std::iter::successors(Some(value), |value| source(value).then(|| value.defining_op()?.operand_at(0))?);
    chain.take(1000).last().unwrap_or(value)
}

fn binary_source(value: Value<'_>) -> Option<(Op<'_>, [Value<'_>; 2])> {
    let op = value.defining_op().filter(|op| op.operands().len() == 2)?;
    Some((op, [uncast(op.operand_at(0)?), uncast(op.operand_at(1)?)]))
}

fn uses(expr: &AffineExpr, dim: u32) -> bool {
    expr.parts().any(|part| part.as_dim() == Some(dim))
}

fn is_within(map: &AffineMap, usual: &AffineMap) -> bool {
    map.results.iter().all(|result| usual.results.contains(result))
}

/// Whether the results use these dimensions, one each.
fn follows(map: &AffineMap, dims: &[u32]) -> bool {
    map.results.len() == dims.len() && map.results.iter().zip(dims).all(|(result, &dim)| uses(result, dim))
}

fn verify_matmul(op: Op<'_>) -> Checked {
    for (map, usual) in Indexing::of(op)?.maps.iter().zip(&named::of(op.name())?.maps).take(2) {
        ensure!(op, is_within(map, usual), "Unexpected dim expression in map result.");
        let is_broadcast = map.results.len() < usual.results.len();
        ensure!(
            op,
            !is_broadcast || follows(map, &[map.dims.saturating_sub(1)]),
            "Invalid broadcast requested, should be (d2)."
        );
    }
    Some(())
}

fn verify_batched(op: Op<'_>) -> Checked {
    const BROADCASTS: [[&[u32]; 3]; 2] = [[&[3], &[0, 3], &[1, 3]], [&[3], &[0, 3], &[3, 2]]];
    let (maps, usual) = (Indexing::of(op)?.maps, &named::of(op.name())?.maps);
    ensure!(op, maps.len() == 3, "Indexing_map attribute must have 3 affine maps.");
    for ((map, usual), broadcasts) in maps.iter().zip(usual).zip(BROADCASTS) {
        ensure!(
            op,
            is_within(map, usual),
            "Unexpected result dim expression (outside the set of default result dims)."
        );
        ensure!(op, map.results.len() <= 3, "no. of result dim expressions exceeds 3.");
        if map.results.len() < 3 {
            ensure!(op, broadcasts.iter().any(|dims| follows(map, dims)), "Invalid broadcast requested.");
        } else {
            ensure!(op, uses(&map.results[0], 0), "Invalid batch dimension expression.");
        }
    }
    let dims: SmallVec<[u32; 4]> = usual.last()?.results.iter().filter_map(AffineExpr::as_dim).collect();
    let written = maps[2].results.len();
    ensure!(op, written == dims.len(), "expects {} dims, but got ({written}).", dims.len());
    ensure!(op, follows(&maps[2], &dims), "Invalid output map result dimension.");
    Some(())
}

fn verify_contract(op: Op<'_>) -> Checked {
    let (cx, maps) = (op.cx(), Indexing::of(op)?.maps);
    let loops = maps.first()?.dims;
    // For each loop, how many inputs and how many outputs it indexes.
    let mut counts = vec![[0; 2]; loops as usize];
    for ((map, ty), side) in maps.iter().zip(op.operands().types()).zip([0, 0, 1]) {
        ensure_plain!(op, map.is_projected_permutation(false), "provided affine_map is not a projected permutation");
        if ty.is_shaped(cx) {
            let fits = ty.rank(cx).unwrap_or(0) == map.results.len();
            ensure_plain!(op, fits, "ranks of shaped operand and results of corresponding affine_map differ");
        } else {
            let fits = map.results.is_empty();
            ensure_plain!(op, fits, "affine_map specifies shaped access while operand has non-shaped type");
        }
        ensure_plain!(op, map.dims == loops, "iteration spaces of provided affine_maps differ");
        map.results.iter().filter_map(AffineExpr::as_dim).for_each(|dim| counts[dim as usize][side] += 1);
    }
    for (dim, count) in counts.iter().enumerate() {
        ensure_plain!(op, *count != [0, 0], "iteration space dim at index {dim} not used to access any operand");
        ensure_plain!(
            op,
            *count != [1, 0],
            "iteration space dim at index {dim} is neither a contracting dim nor of parallel iteration type"
        );
    }
    ensure_plain!(op, counts.contains(&[2, 0]), "'indexing_maps' do not specify a contracting dimension");
    Some(())
}
