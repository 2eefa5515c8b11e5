//! The printers of `scf`.

use ir::{Checked, Op, Type, Value, Values, op_name};
use syntax::{Filled, Hooks, Printer, RegionStyle};

use super::FORALL_LISTS;
use crate::index_list::IndexList;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.print_op("scf.execute_region", execute_region);
    hooks.print_op("scf.for", for_loop);
    hooks.print_op("scf.forall", forall);
    hooks.print_op("scf.forall.in_parallel", in_parallel);
    hooks.print_op("scf.if", if_else);
    hooks.print_op("scf.parallel", parallel);
    hooks.print_op("scf.while", while_loop);
}

/// A region whose arguments the header has named, less the terminator that the parser would add.
pub(crate) fn body<'a>(
    p: &mut Printer<'a>,
    op: Op<'a>,
    index: usize,
    terminator: impl Into<Option<ir::OpName>>,
) -> Checked {
    p.text(" ");
    p.region(op.region_at(index)?, RegionStyle::eliding(terminator).without_entry_arguments());
    Some(())
}

/// `prefix(%argument = %init)`, or nothing if there are no inits.
pub(crate) fn assignments<'a>(
    p: &mut Printer<'a>,
    prefix: &str,
    arguments: impl Iterator<Item = Value<'a>>,
    inits: Values<'a>,
) {
    if !inits.is_empty() {
        p.write(format_args!("{prefix}("));
        p.list(arguments.zip(inits), |p, (argument, init)| {
            p.value(argument);
            p.text(" = ");
            p.value(init);
        });
        p.text(")");
    }
}

pub(crate) fn parenthesized_results(p: &mut Printer<'_>, op: Op<'_>) {
    if !op.results().is_empty() {
        p.text(" -> (");
        p.types(op.results().types());
        p.text(")");
    }
}

pub(crate) fn parenthesized<'a>(p: &mut Printer<'a>, prefix: &str, values: impl IntoIterator<Item = Value<'a>>) {
    p.write(format_args!("{prefix}("));
    p.values(values);
    p.text(")");
}

fn execute_region<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.optional_arrow_types(op.results().types());
    if op.has_attr("no_inline") {
        p.text(" no_inline");
    }
    body(p, op, 0, None)?;
    p.attr_dict(op, &["no_inline"]);
    Some(())
}

fn for_loop<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let mut arguments = op.body()?.arguments();
    let variable = arguments.next()?;
    p.text(if op.has_attr("unsignedCmp") { " unsigned " } else { " " });
    p.value(variable);
    for (word, value) in [" = ", " to ", " step "].into_iter().zip(op.operands()) {
        p.text(word);
        p.value(value);
    }
    assignments(p, " iter_args", arguments, op.operand_group("initArgs"));
    parenthesized_results(p, op);
    if variable.ty() != Type::INDEX {
        p.text("  : ");
        p.ty(variable.ty());
    }
    body(p, op, 0, op_name!("scf.yield"))?;
    p.attr_dict(op, &["unsignedCmp"]);
    Some(())
}

fn forall<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let [lower, upper, step] =
        FORALL_LISTS.map(|(entries, values)| op.dense_array_attr(entries).map(|entries| (entries, values)));
    let (lower, upper, step) = (lower?, upper?, step?);
    let mut arguments = op.body()?.arguments();
    parenthesized(p, " ", arguments.by_ref().take(lower.0.len()));
    let is_normalized = lower.0.iter().all(|&bound| bound == 0) && step.0.iter().all(|&step| step == 1);
    let lists: &[_] = if is_normalized { &[("in", upper)] } else { &[("=", lower), ("to", upper), ("step", step)] };
    for (word, (entries, values)) in lists {
        p.write(format_args!(" {word} ("));
        IndexList::print(p, entries, op.operand_group(values))?;
        p.text(")");
    }
    assignments(p, " shared_outs", arguments, op.operand_group("outputs"));
    parenthesized_results(p, op);
    body(p, op, 0, op.results().is_empty().then(|| op_name!("scf.forall.in_parallel")))?;
    p.attr_dict(op, &["operandSegmentSizes", "staticLowerBound", "staticUpperBound", "staticStep"]);
    Some(())
}

fn in_parallel<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    body(p, op, 0, None)?;
    p.attr_dict(op, &[]);
    Some(())
}

fn if_else<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    p.value(op.operand_at(0)?);
    parenthesized_results(p, op);
    branches(p, op, op_name!("scf.yield"))?;
    p.attr_dict(op, &[]);
    Some(())
}

pub(crate) fn branches<'a>(p: &mut Printer<'a>, op: Op<'a>, terminator: ir::OpName) -> Checked {
    body(p, op, 0, terminator)?;
    if !op.region_at(1)?.is_empty() {
        p.text(" else");
        body(p, op, 1, terminator)?;
    }
    Some(())
}

fn parallel<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    parenthesized(p, " ", op.body()?.arguments());
    for (word, group) in [(" = ", "lowerBound"), (" to ", "upperBound"), (" step ", "step")] {
        parenthesized(p, word, op.operand_group(group));
    }
    if !op.operand_group("initVals").is_empty() {
        parenthesized(p, " init ", op.operand_group("initVals"));
    }
    p.optional_arrow_types(op.results().types());
    body(p, op, 0, None)?;
    p.attr_dict(op, &["operandSegmentSizes"]);
    Some(())
}

fn while_loop<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    assignments(p, " ", op.body()?.arguments(), op.operands());
    p.text(" : ");
    p.functional_type(op.operands().types(), op.results().types());
    body(p, op, 0, None)?;
    p.text(" do ");
    p.region(op.region_at(1)?, RegionStyle::BLOCK_IMPLIED);
    p.attr_dict_with_keyword(op, &[]);
    Some(())
}

pub(super) fn switch_cases<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    for (value, region) in filled.attr(0)?.as_dense_array(p.cx)?.iter().zip(filled.regions(1)) {
        p.newline();
        p.write(format_args!("case {value} "));
        p.region(region, RegionStyle::BLOCK_IMPLIED);
    }
    Some(())
}
