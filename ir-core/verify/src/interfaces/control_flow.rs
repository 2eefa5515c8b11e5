//! Branches between blocks and between regions, and loops.

use std::fmt;

use ir::{Checked, Op, Traits, Type, Values, ensure, ensure_plain};

use crate::checker::Checker;
use crate::plan::Plan;
use crate::{RegionEdge, SuccessorOperands};

pub(crate) fn successor_operands<'a>(plan: &Plan, op: Op<'a>, successor: usize) -> Option<SuccessorOperands<'a>> {
    match plan.hooks.successor_operands {
        Some(model) => model(op, successor),
        None => Some(op.operands().narrowed(op.operand_segment((*plan.successor_groups.get(successor)?)?)?).into()),
    }
}

impl Checker<'_, '_> {
    fn fits_along_edge(&self, passed: Type, taken: Type) -> bool {
        passed == taken || self.plan.hooks.edge_compatible.is_some_and(|fits| fits(self.op.cx(), passed, taken))
    }
}

pub(crate) fn branch(checker: &mut Checker<'_, '_>) -> Checked {
    let op = checker.op;
    for (number, successor) in op.data().successors().iter().enumerate() {
        let Some((target, operands)) = successor.block.zip(successor_operands(checker.plan, op, number)) else {
            continue;
        };
        let taken = op.view.block(target).argument_types();
        let (passed, wanted) = (operands.produced + operands.forwarded.len(), taken.len());
        ensure_plain!(
            op,
            passed == wanted,
            "branch has {passed} operands for successor #{number}, but target block has {wanted}"
        );
        for (passed, (index, taken)) in operands.forwarded.types().zip(taken.enumerate().skip(operands.produced)) {
            let fits = checker.fits_along_edge(passed, taken);
            ensure_plain!(op, fits, "type mismatch for bb argument #{index} of successor #{number}");
        }
    }
    Some(())
}

pub(crate) fn branch_weights(op: Op<'_>) -> Checked {
    check_weights(op, op.dense_array_attr("branch_weights")?, "branch", "successors", op.data().successors().len())
}

pub(crate) fn region_weights(op: Op<'_>) -> Checked {
    check_weights(op, op.dense_array_attr("region_weights")?, "region", "regions", op.regions().len())
}

fn check_weights(op: Op<'_>, weights: &[i64], kind: &str, targets: &str, wanted: usize) -> Checked {
    let found = weights.len();
    if found > 0 {
        ensure_plain!(
            op,
            found == wanted,
            "expects number of {kind} weights to match number of {targets}: {found} vs {wanted}"
        );
        ensure_plain!(op, weights.iter().any(|&weight| weight != 0), "branch weights cannot all be zero");
    }
    Some(())
}

pub(crate) fn region_branch(checker: &mut Checker<'_, '_>) -> Checked {
    let (op, hooks) = (checker.op, &checker.plan.hooks);
    let edges_from = hooks.region_edges?;
    for edge in edges_from(op, None)? {
        let passed = hooks.entry_operands.map_or(Some(op.operands().narrowed(0..0)), |model| model(op, edge.to))?;
        check_edge(checker, op, passed, &edge)?;
    }
    for region in op.regions() {
        for last in region.blocks().filter_map(|block| block.last()) {
            let passed = match checker.verifier.plan(last).hooks.terminator_operands {
                Some(model) => model(last)?,
                None if last.has(Traits::RETURN_LIKE) => last.operands(),
                None => continue,
            };
            edges_from(op, Some(region))?.iter().try_for_each(|edge| check_edge(checker, last, passed, edge))?;
        }
    }
    Some(())
}

fn check_edge(checker: &Checker<'_, '_>, from: Op<'_>, passed: Values<'_>, edge: &RegionEdge<'_>) -> Checked {
    let (op, cx) = (checker.op, checker.op.cx());
    let refuse = |fault: fmt::Arguments<'_>| {
        let source = if from == op { "parent".to_owned() } else { format!("Operation {}", from.name_text()) };
        let target = edge.to.and_then(|to| to.index()).map_or("parent".to_owned(), |index| format!("Region #{index}"));
        let report = op.op_error(format_args!("along control flow edge from {source} to {target}: {fault}"));
        report.note(from.range(), "region branch point").emit()
    };
    let (found, wanted) = (passed.len(), edge.inputs.len());
    if found != wanted {
        return refuse(format_args!(
            "region branch point has {found} operands, but region successor needs {wanted} inputs"
        ));
    }
    let mut pairs = passed.types().zip(&edge.inputs).enumerate();
    let Some((index, (passed, taken))) = pairs.find(|(_, (passed, taken))| !checker.fits_along_edge(*passed, **taken))
    else {
        return Some(());
    };
    let (passed, taken) = (passed.quoted(cx), taken.quoted(cx));
    refuse(format_args!("successor operand type #{index} {passed} should match successor input type #{index} {taken}"))
}

pub(crate) fn loop_like(checker: &mut Checker<'_, '_>) -> Checked {
    let (op, cx) = (checker.op, checker.op.cx());
    let types = checker.plan.hooks.loop_types?(op)?;
    let (carried, yielded) = (&types.iter_args, types.yielded.as_deref().filter(|yielded| !yielded.is_empty()));
    let same_count = |names: &str, first: &[Type], second: &[Type]| {
        ensure!(op, first.len() == second.len(), "different number of {names}: {} != {}", first.len(), second.len());
        Some(())
    };
    same_count("inits and region iter_args", &types.inits, carried)?;
    yielded.iter().try_for_each(|yielded| same_count("region iter_args and yielded values", carried, yielded))?;
    types.results.iter().try_for_each(|results| same_count("loop results and region iter_args", results, carried))?;

    let same_type = |index: usize, (first, a): (&str, Type), (second, b): (&str, Type)| {
        let (shown_a, shown_b) = (a.quoted(cx), b.quoted(cx));
        ensure!(op, a == b, "{index}-th {first} and {index}-th {second} have different type: {shown_a} != {shown_b}");
        Some(())
    };
    for (index, (&init, &argument)) in types.inits.iter().zip(carried).enumerate() {
        same_type(index, ("init", init), ("region iter_arg", argument))?;
        if let Some(yielded) = yielded {
            same_type(index, ("region iter_arg", argument), ("yielded value", yielded[index]))?;
        }
    }
    for (index, (&argument, &result)) in carried.iter().zip(types.results.iter().flatten()).enumerate() {
        same_type(index, ("region iter_arg", argument), ("loop result", result))?;
    }
    Some(())
}

pub(crate) fn in_parallel(op: Op<'_>) -> Checked {
    ensure_plain!(op, op.regions().len() == 1, "expected single region op");
    ensure_plain!(op, op.region_at(0)?.blocks().len() == 1, "expected single block op region");
    Some(())
}
