//! The ops that run the transforms in their regions.

use ir::{Checked, Op, Region, ensure, op_name};
use verify::{Hooks, RegionEdge, RegionEdges};

use super::consumption::{consumed_once, effects_are_specified};
use super::handles::{Kind, is_op_handle};
use super::{children_implement, implements};

const TOP_LEVEL: &str = "PossibleTopLevelTransformOpTrait";

pub(super) fn register(hooks: &mut Hooks) {
    let branching = ["transform.alternatives", "transform.foreach", "transform.sequence"];
    hooks
        .op_trait(TOP_LEVEL, top_level)
        .op_trait("TransformOpInterface", effects_are_specified)
        .op("transform.alternatives", alternatives)
        .op("transform.foreach", foreach_targets)
        .op("transform.foreach", foreach_results)
        .op("transform.sequence", sequence)
        .op("transform.with_pdl_patterns", with_pdl_patterns)
        .region_edges(branching, entries)
        .entry_operands(branching, |op, _| Some(op.operands()))
        .complete(branching)
        .complete("transform.with_pdl_patterns");
}

/// `transform.yield` forwards nothing, so only the ways in can be wrong. Without operands nothing is passed.
fn entries<'a>(op: Op<'a>, from: Option<Region<'a>>) -> Option<RegionEdges<'a>> {
    let is_passing = from.is_none() && !op.operands().is_empty();
    Some(op.regions().filter(|_| is_passing).map(|region| RegionEdge::enter(region, 0)).collect())
}

fn top_level(op: Op<'_>) -> Checked {
    ensure!(op, op.regions().len() > 0, "expects at least one region");
    ensure!(op, op.region_at(0)?.blocks().len() == 1, "expects a single-block region");
    let arguments = op.body()?.argument_types();
    let Some(root) = arguments.clone().next() else {
        return op.op_error("expects the entry block to have at least one argument").emit();
    };
    ensure!(
        op,
        is_op_handle(op, root),
        "expects the first entry block argument to be of type implementing TransformHandleTypeInterface"
    );
    ensure!(
        op,
        op.operands().types().next().is_none_or(|ty| ty == root),
        "expects the type of the block argument to match the type of the operand"
    );
    if let Some(index) = arguments.clone().position(|ty| Kind::of(op, ty).is_none()) {
        let message = "expects trailing entry block arguments to be of type implementing \
                       TransformHandleTypeInterface, TransformValueHandleTypeInterface or TransformParamTypeInterface";
        return op.op_error(message).note(None, format_args!("argument #{index} does not")).emit();
    }
    if op.operands().len() != arguments.len()
        && let Some(outer) = op.ancestors().find(|outer| outer.has_trait(TOP_LEVEL))
    {
        let report = op.op_error("expects operands to be provided for a nested op");
        return report.note(outer.range(), "nested in another possible top-level op").emit();
    }
    Some(())
}

fn yields_results(op: Op<'_>, terminator: Op<'_>, message: &str) -> Checked {
    if terminator.operands().types().eq(op.results().types()) {
        return Some(());
    }
    op.op_error(message).note(terminator.range(), "terminator").emit()
}

fn alternatives(op: Op<'_>) -> Checked {
    let message = "expects terminator operands to have the same type as results of the operation";
    op.regions().try_for_each(|region| yields_results(op, region.entry()?.terminator()?, message))
}

fn foreach_targets(op: Op<'_>) -> Checked {
    let body = op.body()?;
    ensure!(
        op,
        op.operands().types().zip(body.argument_types()).all(|(target, argument)| target == argument),
        "expects co-indexed targets and the body's block arguments to have the same op/value/param type"
    );
    ensure!(
        op,
        op.operands().len() == body.arguments().len(),
        "expects the same number of targets as the body has block arguments"
    );
    Some(())
}

fn foreach_results(op: Op<'_>) -> Checked {
    let yielded = op.body()?.terminator()?.operands();
    ensure!(
        op,
        op.results().types().zip(yielded.types()).all(|(result, yielded)| result == yielded),
        "expects co-indexed results and yield operands to have the same op/value/param type"
    );
    ensure!(
        op,
        op.results().len() == yielded.len(),
        "expects the same number of results as the yield terminator has operands"
    );
    Some(())
}

fn sequence(op: Op<'_>) -> Checked {
    ensure!(
        op,
        op.operand("root").is_some() || op.operands().is_empty(),
        "does not expect extra operands when used as top-level"
    );
    let body = op.body()?;
    for argument in body.arguments() {
        consumed_once(argument, |fault| op.op_error(format_args!("block argument #{} {fault}", argument.index())))?;
    }
    for child in body.ops() {
        let before_last = child.next().map(|_| child);
        children_implement(op, before_last.into_iter(), "children ops", "TransformOpInterface")?;
        for result in child.results() {
            consumed_once(result, |fault| child.error(format_args!("result #{} {fault}", result.index())))?;
        }
    }
    let Some(terminator) = body.terminator() else {
        return op.op_error("expects to have a terminator in the body").emit();
    };
    yields_results(op, terminator, "expects the types of the terminator operands to match the types of the result")
}

fn with_pdl_patterns(op: Op<'_>) -> Checked {
    let mut entry = None;
    for child in op.body()?.ops().filter(|child| !child.is(op_name!("pdl.pattern"))) {
        if !implements(child, TOP_LEVEL) {
            let report = op.op_error("expects only pattern and top-level transform ops in its body");
            return report.note(child.range(), "offending op").emit();
        }
        if let Some(first) = entry.replace(child) {
            let report = op.op_error("expects only one non-pattern op in its body");
            return report
                .note(first.range(), "first non-pattern op")
                .note(child.range(), "second non-pattern op")
                .emit();
        }
    }
    if let Some(outer) = op.ancestors().find(|outer| outer.is(op.name())) {
        return op.op_error("cannot be nested").note(outer.range(), "parent operation").emit();
    }
    ensure!(op, entry.is_some(), "expects at least one non-pattern op");
    Some(())
}
