//! Loops, conditionals and multi-way branches.

use ir::{Attr, Checked, Op, Region, Type, Values, def_name, ensure, op_name};
use smallvec::smallvec;
use verify::{Hooks, LoopTypes, RegionEdge, RegionEdges};

use crate::fir::attributes::compared_values;
use crate::fir::syntax::{COMPARE_COUNTS, TARGET_COUNTS, group_of};
use crate::fir::types::{FirType, Kind};
use crate::scf::verify::if_else;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("fir.if", if_else),
        ("fir.result", result),
        ("fir.do_loop", do_loop),
        ("fir.iterate_while", iterate_while),
        ("fir.do_concurrent", concurrent),
        ("fir.do_concurrent.loop", concurrent_loop),
        ("fir.select", select),
        ("fir.select_rank", select),
        ("fir.select_case", select_case),
        ("fir.select_type", select_type),
    ]);
    hooks
        .region_edges("fir.if", if_edges)
        .loop_types(["fir.do_loop", "fir.iterate_while"], loop_types)
        .successor_operands(["fir.select", "fir.select_case", "fir.select_rank", "fir.select_type"], |op, case| {
            group_of(op, "targetArgs", TARGET_COUNTS, case).map(Into::into)
        });
}

fn if_edges<'a>(op: Op<'a>, from: Option<Region<'a>>) -> Option<RegionEdges<'a>> {
    Some(match from {
        Some(_) => smallvec![RegionEdge::leave(op)],
        None => op.regions().map(|region| RegionEdge::enter(region, 0)).collect(),
    })
}

fn result(op: Op<'_>) -> Checked {
    let (given, wanted) = (op.operands(), op.parent()?.results());
    ensure!(op, given.len() == wanted.len(), "parent of result must have same arity");
    ensure!(op, given.types().eq(wanted.types()), "types mismatch between result op and its parent");
    Some(())
}

/// The first values of what a loop carries, among which the condition of `fir.iterate_while` counts.
fn inits(op: Op<'_>) -> Values<'_> {
    let operands = op.operands();
    if op.is(op_name!("fir.do_loop")) { op.operand_group("initArgs") } else { operands.narrowed(3..operands.len()) }
}

/// 1 if the first result is the last value of the induction variable.
fn final_values(op: Op<'_>) -> usize {
    op.has_attr("finalValue").into()
}

fn loop_types(op: Op<'_>) -> Option<LoopTypes> {
    let body = op.body()?;
    let yielded = body.last().filter(|last| last.is(op_name!("fir.result")))?.operands();
    Some(LoopTypes {
        inits: inits(op).types().collect(),
        iter_args: body.argument_types().skip(1).collect(),
        yielded: Some(yielded.types().skip(final_values(op)).collect()),
        results: None,
    })
}

fn has_loop_argument(op: Op<'_>, (index, ordinal): (usize, &str), ty: Type) -> Checked {
    let fits = op.body()?.argument_types().nth(index) == Some(ty);
    ensure!(op, fits, "expected body {ordinal} argument to be an index argument for the induction variable");
    Some(())
}

fn carries_results(op: Op<'_>) -> Checked {
    let (results, arguments) = (op.results().types().skip(final_values(op)), op.body()?.argument_types().skip(1));
    ensure!(op, inits(op).len() == results.len(), "mismatch in number of loop-carried values and defined values");
    ensure!(op, arguments.len() == results.len(), "mismatch in number of basic block args and defined values");
    for (index, ((init, argument), result)) in inits(op).types().zip(arguments).zip(results).enumerate() {
        ensure!(op, init == result, "types mismatch between {index}th iter operand and defined value");
        ensure!(op, argument == result, "types mismatch between {index}th iter region arg and defined value");
    }
    Some(())
}

fn has_reduction_kinds(op: Op<'_>, variables: &str, kinds: &str) -> Checked {
    let fits = op.operand_group(variables).len() == op.array_attr(kinds).unwrap_or_default().len();
    ensure!(op, fits, "mismatch in number of reduction variables and reduction attributes");
    Some(())
}

fn do_loop(op: Op<'_>) -> Checked {
    has_loop_argument(op, (0, "first"), Type::INDEX)?;
    if op.results().is_empty() {
        return Some(());
    }
    ensure!(op, !(op.has_attr("finalValue") && op.has_attr("unordered")), "unordered loop has no final value");
    carries_results(op)?;
    has_reduction_kinds(op, "reduceOperands", "reduceAttrs")
}

fn iterate_while(op: Op<'_>) -> Checked {
    has_loop_argument(op, (1, "second"), Type::I1)?;
    has_loop_argument(op, (0, "first"), Type::INDEX)?;
    for (index, &ty) in [Type::INDEX, Type::I1][1 - final_values(op)..].iter().enumerate() {
        ensure!(op, op.results().types().nth(index) == Some(ty), "result #{index} expected to be {}", ty.show(op.cx()));
    }
    carries_results(op)
}

fn concurrent(op: Op<'_>) -> Checked {
    let Some(last) = op.body()?.last() else { return op.op_error("body cannot be empty").emit() };
    ensure!(op, last.is(op_name!("fir.do_concurrent.loop")), "must be terminated by 'fir.do_concurrent.loop'");
    Some(())
}

fn concurrent_loop(op: Op<'_>) -> Checked {
    let [lower, upper, rank, locals, reductions] =
        ["lowerBound", "upperBound", "step", "local_vars", "reduce_vars"].map(|name| op.operand_group(name).len());
    ensure!(op, lower > 0, "needs at least one tuple element for lowerBound, upperBound and step");
    ensure!(
        op,
        lower == rank && upper == rank,
        "different number of tuple elements for lowerBound, upperBound or step"
    );
    let arguments = op.body()?.argument_types();
    let count = arguments.len();
    ensure!(
        op,
        count == rank + locals + reductions,
        "expects the same number of induction variables: {count} as bound and step values: {rank}"
    );
    let are_indices = arguments.take(rank).all(|ty| ty == Type::INDEX);
    ensure!(op, are_indices, "expects arguments for the induction variable to be of index type");
    has_reduction_kinds(op, "reduce_vars", "reduce_attrs")
}

/// The cases of a select, once there is one for each successor. Messages call the two `names`.
fn cases<'a>(op: Op<'a>, names: &str) -> Option<&'a [Attr]> {
    let (cases, count) = (op.array_attr("case_tags")?, op.data().successors().len());
    ensure!(op, count > 0, "must have at least one successor");
    ensure!(op, cases.len() == count, "number of {names} don't match");
    for (counts, role) in [(COMPARE_COUNTS, "compare"), (TARGET_COUNTS, "successor")] {
        let fits = op.dense_array_attr(counts).is_none_or(|counts| counts.len() == count);
        ensure!(op, fits, "incorrect number of {role} operand groups");
    }
    Some(cases)
}

fn select(op: Op<'_>) -> Checked {
    ensure!(op, FirType::of_operand(op, "selector")?.is_integer(), "must be an integer");
    let is_case = |case: &Attr| *case == Attr::UNIT || case.as_int(op.cx()).is_some();
    ensure!(op, cases(op, "cases and targets")?.iter().all(is_case), "invalid case alternative");
    Some(())
}

fn select_case(op: Op<'_>) -> Checked {
    let selector = FirType::of_operand(op, "selector")?;
    let is_discrete = selector.is_integer() || matches!(selector.kind, Kind::Logical | Kind::Char);
    ensure!(op, is_discrete, "must be an integer, character, or logical");
    let is_case = |case: &Attr| compared_values(op.cx(), *case).is_some();
    ensure!(op, cases(op, "conditions and successors")?.iter().all(is_case), "incorrect select case attribute type");
    Some(())
}

fn select_type(op: Op<'_>) -> Checked {
    let selector = FirType::of_operand(op, "selector")?;
    ensure!(op, selector.is_box(), "must be a fir.class or fir.box type");
    ensure!(op, selector.kind == Kind::Class || selector.inner()?.kind == Kind::None, "selector must be polymorphic");
    let is_default_early = op.array_attr("case_tags")?.iter().rev().skip(1).any(|case| *case == Attr::UNIT);
    ensure!(op, !is_default_early, "default must be the last attribute");
    let guards = [def_name!("fir.type_is"), def_name!("fir.class_is")];
    let is_case = |case: &Attr| *case == Attr::UNIT || guards.iter().any(|guard| case.is(op.cx(), *guard));
    ensure!(op, cases(op, "conditions and successors")?.iter().all(is_case), "invalid type-case alternative");
    Some(())
}
