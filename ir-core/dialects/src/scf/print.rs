//! The printers of `scf`.

use ir::{Checked, Op, Type, op_name};
use syntax::{Filled, Hooks, Printer, RegionStyle};

use super::FORALL_LISTS;
use crate::form_parts::{parenthesized, print_flag};
use crate::index_list::IndexList;
use crate::region_syntax::{print_assignments, print_branches, print_counted_range, print_region, print_result_list};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.print_op("scf.execute_region", execute_region);
    hooks.print_op("scf.for", for_loop);
    hooks.print_op("scf.forall", forall);
    hooks.print_op("scf.forall.in_parallel", in_parallel);
    hooks.print_op("scf.if", if_else);
    hooks.print_op("scf.parallel", parallel);
    hooks.print_op("scf.while", while_loop);
}

fn execute_region<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.optional_arrow_types(op.results().types());
    print_flag(p, op, "no_inline", "no_inline");
    print_region(p, op, 0, None)?;
    p.attr_dict(op, &["no_inline"]);
    Some(())
}

fn for_loop<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(if op.has_attr("unsignedCmp") { " unsigned " } else { " " });
    let ty = print_counted_range(p, op)?;
    print_assignments(p, " iter_args", op.body()?.arguments().skip(1), op.operand_group("initArgs"));
    print_result_list(p, op.results());
    if ty != Type::INDEX {
        p.text("  : ");
        p.ty(ty);
    }
    print_region(p, op, 0, op_name!("scf.yield"))?;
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
    print_assignments(p, " shared_outs", arguments, op.operand_group("outputs"));
    print_result_list(p, op.results());
    print_region(p, op, 0, op.results().is_empty().then(|| op_name!("scf.forall.in_parallel")))?;
    p.attr_dict(op, &["operandSegmentSizes", "staticLowerBound", "staticUpperBound", "staticStep"]);
    Some(())
}

fn in_parallel<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_region(p, op, 0, None)?;
    p.attr_dict(op, &[]);
    Some(())
}

fn if_else<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    p.value(op.operand_at(0)?);
    print_result_list(p, op.results());
    print_branches(p, op, op_name!("scf.yield"))?;
    p.attr_dict(op, &[]);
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
    print_region(p, op, 0, None)?;
    p.attr_dict(op, &["operandSegmentSizes"]);
    Some(())
}

fn while_loop<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_assignments(p, " ", op.body()?.arguments(), op.operands());
    p.text(" : ");
    p.functional_type(op.operands().types(), op.results().types());
    print_region(p, op, 0, None)?;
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
