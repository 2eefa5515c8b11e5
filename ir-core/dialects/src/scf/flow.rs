//! How control and values flow through the regions of `scf`.

use ir::{Op, Region};
use smallvec::smallvec;
use verify::{Hooks, LoopTypes, RegionEdge, RegionEdges, Types};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .region_edges(["scf.execute_region", "scf.if", "scf.index_switch"], run_one_region)
        .region_edges("scf.for", |op, _| Some(smallvec![RegionEdge::enter(op.region_at(0)?, 1), RegionEdge::leave(op)]))
        .entry_operands("scf.for", |op, _| Some(op.operand_group("initArgs")))
        .loop_types("scf.for", for_types)
        .region_edges("scf.while", while_edges)
        .entry_operands("scf.while", |op, _| Some(op.operands()))
        .terminator_operands("scf.condition", |op| Some(op.operand_group("args")))
        .loop_types("scf.while", while_types)
        .loop_types("scf.forall", forall_types)
        .destination_inits("scf.forall", |op| Some(op.operand_group("outputs")));
}

fn run_one_region<'a>(op: Op<'a>, from: Option<Region<'a>>) -> Option<RegionEdges<'a>> {
    // Nothing is passed into these regions, so only the way out can be wrong.
    Some(from.map(|_| RegionEdge::leave(op)).into_iter().collect())
}

fn while_edges<'a>(op: Op<'a>, from: Option<Region<'a>>) -> Option<RegionEdges<'a>> {
    let (before, after) = (op.region_at(0)?, op.region_at(1)?);
    Some(match from == Some(before) {
        true => smallvec![RegionEdge::leave(op), RegionEdge::enter(after, 0)],
        false => smallvec![RegionEdge::enter(before, 0)],
    })
}

fn yielded(op: Op<'_>, region: usize) -> Option<Types> {
    Some(op.region_at(region)?.entry()?.last()?.operands().types().collect())
}

fn for_types(op: Op<'_>) -> Option<LoopTypes> {
    Some(LoopTypes {
        inits: op.operand_group("initArgs").types().collect(),
        iter_args: op.body()?.argument_types().skip(1).collect(),
        yielded: yielded(op, 0),
        results: Some(op.results().types().collect()),
    })
}

fn while_types(op: Op<'_>) -> Option<LoopTypes> {
    let (inits, iter_args) = (op.operands().types().collect(), op.body()?.argument_types().collect());
    Some(LoopTypes { inits, iter_args, yielded: yielded(op, 1), results: None })
}

fn forall_types(op: Op<'_>) -> Option<LoopTypes> {
    let inits: Types = op.operand_group("outputs").types().collect();
    let iter_args = op.body()?.argument_types().skip(op.dense_array_attr("staticLowerBound")?.len()).collect();
    Some(LoopTypes { inits, iter_args, ..LoopTypes::default() })
}
