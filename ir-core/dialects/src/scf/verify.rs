//! The verifiers of `scf`.

use ir::{Checked, Op, OpName, Region, Type, ensure, op_name};
use rustc_hash::FxHashSet;
use verify::{Hooks, check_dynamic_list};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("scf.execute_region", execute_region)
        .op("scf.for", for_counts)
        .regions("scf.for", for_types)
        .op("scf.forall", forall)
        .op("scf.forall", forall_mapping)
        .op("scf.forall.in_parallel", in_parallel)
        .op("scf.if", if_else)
        .op("scf.index_switch", |op| switch(op, op_name!("scf.yield")))
        .op("scf.parallel", parallel_bounds)
        .op("scf.parallel", parallel_results)
        .regions("scf.reduce", reduce)
        .op("scf.reduce.return", reduce_return)
        .op("scf.while", while_terminators)
        .complete(["scf.execute_region", "scf.for", "scf.forall", "scf.forall.in_parallel", "scf.if"])
        .complete(["scf.index_switch", "scf.parallel", "scf.reduce", "scf.reduce.return", "scf.while"]);
}

fn execute_region(op: Op<'_>) -> Checked {
    ensure!(op, op.body().is_some(), "region needs to have at least one block");
    ensure!(op, op.body()?.arguments().len() == 0, "region cannot have any arguments");
    Some(())
}

fn for_counts(op: Op<'_>) -> Checked {
    let fits = op.operand_group("initArgs").len() == op.results().len();
    ensure!(op, fits, "mismatch in number of loop-carried values and defined values");
    Some(())
}

fn for_types(op: Op<'_>) -> Checked {
    let mut arguments = op.body()?.argument_types();
    ensure!(op, arguments.len() > 0, "expected body to have a single block argument for the induction variable");
    let fits = arguments.next()? == op.operand_at(0)?.ty();
    ensure!(op, fits, "expected induction variable to be same type as bounds and step");
    // `LoopLikeOpInterface` has compared the carried values.
    Some(())
}

fn forall(op: Op<'_>) -> Checked {
    let rank = op.dense_array_attr("staticLowerBound")?.len();
    let (results, outputs) = (op.results().len(), op.operand_group("outputs"));
    ensure!(op, results == outputs.len(), "produces {results} results, but has only {} outputs", outputs.len());
    let mut arguments = op.body()?.argument_types();
    ensure!(op, arguments.len() == rank + outputs.len(), "region expects {rank} arguments");
    for (index, ty) in arguments.by_ref().take(rank).enumerate() {
        ensure!(op, ty == Type::INDEX, "expects {index}-th block argument to be an index");
    }
    for (index, (argument, output)) in arguments.zip(outputs.types()).enumerate() {
        ensure!(op, argument == output, "type mismatch between {index}-th output and corresponding block argument");
    }
    for (noun, (entries, values)) in ["lower bound", "upper bound", "step"].into_iter().zip(super::FORALL_LISTS) {
        check_dynamic_list(op, noun, rank, op.dense_array_attr(entries)?, op.operand_group(values).len())?;
    }
    Some(())
}

fn forall_mapping(op: Op<'_>) -> Checked {
    let (cx, mapping) = (op.cx(), op.array_attr("mapping").unwrap_or_default());
    let count = |interface: &str| {
        let defs = mapping.iter().filter_map(|attr| cx.registry.attr_def(attr.instance(cx)?.def));
        defs.filter(|def| def.has_trait(interface)).count()
    };
    if !mapping.is_empty() {
        let rank = op.dense_array_attr("staticLowerBound")?.len();
        ensure!(op, count("DeviceMappingAttrInterface") == rank, "mapping attribute size must match op rank");
        ensure!(
            op,
            count("DeviceMaskingAttrInterface") <= 1,
            "\"mapping\" supports at most one device masking attribute"
        );
    }
    Some(())
}

fn in_parallel(op: Op<'_>) -> Checked {
    let forall = op.parent()?;
    let rank = forall.dense_array_attr("staticLowerBound")?.len();
    for inner in op.body()?.ops() {
        ensure!(op, inner.has_trait("ParallelCombiningOpInterface"), "expected only ParallelCombiningOpInterface ops");
        if inner.is(op_name!("tensor.parallel_insert_slice")) {
            let destination = inner.operand("dest")?;
            let is_output = destination.argument_of() == forall.body() && destination.index() >= rank;
            ensure!(inner, is_output, "may only insert into an output block argument");
        }
    }
    Some(())
}

pub(crate) fn if_else(op: Op<'_>) -> Checked {
    ensure!(op, op.results().is_empty() || !op.region_at(1)?.is_empty(), "must have an else block if defining values");
    Some(())
}

/// An op with a default region and then one for each of its `cases`.
pub(crate) fn switch(op: Op<'_>, terminator: ir::OpName) -> Checked {
    let (cases, regions) = (op.dense_array_attr("cases")?, op.regions().len() - 1);
    ensure!(op, cases.len() == regions, "has {regions} case regions but {} case values", cases.len());
    let mut seen = FxHashSet::default();
    for case in cases {
        ensure!(op, seen.insert(case), "has duplicate case value: {case}");
    }
    op.regions().enumerate().try_for_each(|(index, region)| switch_region(op, region, index, terminator))
}

fn switch_region(op: Op<'_>, region: Region<'_>, index: usize, terminator: ir::OpName) -> Checked {
    let (cx, last) = (op.cx(), region.entry()?.last()?);
    ensure!(op, last.is(terminator), "expected region to end with {}, but got {}", terminator.text(), last.name_text());
    let name = || index.checked_sub(1).map_or("default region".to_owned(), |case| format!("case region #{case}"));
    let (wanted, found) = (op.results().len(), last.operands().len());
    if wanted != found {
        let report =
            op.op_error(format_args!("expected each region to return {wanted} values, but {} returns {found}", name()));
        return report.note(last.range(), "see yield operation here").emit();
    }
    let mut pairs = op.results().types().zip(last.operands().types()).enumerate();
    let Some((number, (wanted, found))) = pairs.find(|(_, (wanted, found))| wanted != found) else { return Some(()) };
    op.op_error(format_args!("expected result #{number} of each region to be {}", wanted.quoted(cx)))
        .note(last.range(), format_args!("{} returns {} here", name(), found.quoted(cx)))
        .emit()
}

fn parallel_bounds(op: Op<'_>) -> Checked {
    let steps = op.operand_group("step");
    ensure!(op, !steps.is_empty(), "needs at least one tuple element for lowerBound, upperBound and step");
    ensure!(
        op,
        steps.filter_map(|step| step.constant_int()).all(|step| step > 0),
        "constant step operand must be positive"
    );
    let mut arguments = op.body()?.argument_types();
    let (found, wanted) = (arguments.len(), steps.len());
    ensure!(
        op,
        found == wanted,
        "expects the same number of induction variables: {found} as bound and step values: {wanted}"
    );
    ensure!(
        op,
        arguments.all(|ty| ty == Type::INDEX),
        "expects arguments for the induction variable to be of index type"
    );
    Some(())
}

fn parallel_results(op: Op<'_>) -> Checked {
    let reduce = terminator(op, 0, op_name!("scf.reduce"), "body")?;
    let (cx, results) = (op.cx(), op.results().len());
    for (noun, count) in
        [("reductions", reduce.regions().len()), ("initial values", op.operand_group("initVals").len())]
    {
        ensure!(
            op,
            results == count,
            "expects number of results: {results} to be the same as number of {noun}: {count}"
        );
    }
    for (index, (operand, result)) in reduce.operands().types().zip(op.results().types()).enumerate() {
        ensure!(
            reduce,
            operand == result,
            "expects type of {index}-th reduction operand: {} to be the same as the {index}-th result type: {}",
            operand.quoted(cx),
            result.quoted(cx)
        );
    }
    Some(())
}

fn reduce(op: Op<'_>) -> Checked {
    let (regions, operands) = (op.regions().len(), op.operands().len());
    ensure!(
        op,
        regions == operands,
        "expects number of reduction regions: {regions} to be the same as number of reduction operands: {operands}"
    );
    for (index, (region, ty)) in op.regions().zip(op.operands().types()).enumerate() {
        let (block, shown) = (region.entry()?, ty.quoted(op.cx()));
        let fits = block.argument_types().eq([ty, ty]);
        ensure!(op, fits, "expected two block arguments with type {shown} in the {index}-th reduction region");
        let returns = block.last()?.is(op_name!("scf.reduce.return"));
        ensure!(op, returns, "reduction bodies must be terminated with an 'scf.reduce.return' op");
    }
    Some(())
}

fn reduce_return(op: Op<'_>) -> Checked {
    let wanted = op.block()?.argument(0)?.ty();
    ensure!(
        op,
        op.operand_at(0)?.ty() == wanted,
        "must have type {} (the type of the reduction inputs)",
        wanted.quoted(op.cx())
    );
    Some(())
}

fn while_terminators(op: Op<'_>) -> Checked {
    terminator(op, 0, op_name!("scf.condition"), "the 'before' region")?;
    terminator(op, 1, op_name!("scf.yield"), "the 'after' region").map(drop)
}

/// The last op of a region's block, which must be a `wanted`.
fn terminator<'a>(op: Op<'a>, region: usize, wanted: OpName, place: &str) -> Option<Op<'a>> {
    let last = op.region_at(region)?.entry()?.last()?;
    if last.is(wanted) {
        return Some(last);
    }
    op.op_error(format_args!("expects {place} to terminate with '{wanted}'"))
        .note(last.range(), "terminator here")
        .emit()
}
