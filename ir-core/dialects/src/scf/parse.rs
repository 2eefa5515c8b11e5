//! The parsers of `scf`.

use ir::{Type, op_name};
use syntax::{Argument, Brackets, Directive, Hooks, OpState, Parsed, Parser, Slot, Slots, Tok};

use super::FORALL_LISTS;
use crate::form_parts::parse_flag;
use crate::index_list::IndexList;
use crate::region_syntax::{
    induction_variables, parse_branches, parse_counted_range, parse_iter_args, parse_parallel_ranges, parse_region,
    parse_while, set_types,
};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_op("scf.execute_region", execute_region);
    hooks.parse_op("scf.for", for_loop);
    hooks.parse_op("scf.forall", forall);
    hooks.parse_op("scf.forall.in_parallel", in_parallel);
    hooks.parse_op("scf.if", if_else);
    hooks.parse_op("scf.parallel", parallel);
    hooks.parse_op("scf.while", parse_while);
    hooks.directive("scf", SWITCH_CASES);
}

pub(crate) const SWITCH_CASES: Directive =
    Directive::new("SwitchCases", &[Slot::Attr, Slot::Region], switch_cases).printed_by(super::print::switch_cases);

/// `-> i32 no_inline {...}`.
fn execute_region<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_results(&p.optional_arrow_types()?);
    parse_flag(p, op, "no_inline", "no_inline");
    p.add_region(op, &[])?;
    p.optional_attr_dict(op)
}

/// `unsigned %i = %lower to %upper step %step iter_args(%a = %init) -> (f32) : i32 {...}`.
fn for_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_flag(p, op, "unsigned", "unsignedCmp");
    let (variable, bounds) = parse_counted_range(p)?;
    let ((mut arguments, inits), types) = parse_iter_args(p)?;
    if inits.len() != types.len() {
        return p.fail_at(op.name_range, "mismatch in number of loop-carried values and defined values");
    }
    let ty = if p.eat(Tok::Colon) { p.ty()? } else { Type::INDEX };
    op.add_operands(&bounds, ty);
    p.add_typed_operands(op, &inits, &types, op.name_range)?;
    op.add_results(&types);
    set_types(&mut arguments, &types);
    arguments.insert(0, Argument::new(variable, ty));
    parse_region(p, op, &arguments, op_name!("scf.yield"))?;
    p.optional_attr_dict(op)
}

/// `(%i) in (%n) shared_outs(%out = %t) -> (tensor<4xf32>) {...}`, or with `= (0) to (%n) step (1)`.
fn forall<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let mut arguments = induction_variables(p)?;
    let list = |p: &mut Parser<'a>| IndexList::parse(p, Brackets::Paren);
    let lists = if p.eat_keyword("in") {
        let repeated = |entry| IndexList { entries: vec![entry; arguments.len()], ..IndexList::default() };
        [repeated(0), list(p)?, repeated(1)]
    } else {
        [
            p.expect(Tok::Equal).and_then(|()| list(p))?,
            p.expect_keyword("to").and_then(|()| list(p))?,
            p.expect_keyword("step").and_then(|()| list(p))?,
        ]
    };
    for (list, (name, _)) in lists.iter().zip(FORALL_LISTS) {
        op.add_operands(&list.values, Type::INDEX);
        p.add_attr(op, name, list.attr(p.cx));
    }
    let start = p.range();
    let ((mut shared, outputs), types) =
        if p.eat_keyword("shared_outs") { (p.assignments()?, p.optional_arrow_types()?) } else { Default::default() };
    p.add_typed_operands(op, &outputs, &types, start)?;
    p.set_operand_segments(op, lists.iter().map(|list| list.values.len()).chain([outputs.len()]));
    op.add_results(&types);
    set_types(&mut shared, &types);
    arguments.extend(shared);
    parse_region(p, op, &arguments, op_name!("scf.forall.in_parallel"))?;
    p.optional_attr_dict(op)
}

fn in_parallel<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let region = p.add_region(op, &[])?;
    p.ensure_block(region);
    p.optional_attr_dict(op)
}

/// `%condition -> (i32) {...} else {...}`.
fn if_else<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_operand(p.operand()?, Type::I1);
    parse_branches(p, op, op_name!("scf.yield"))
}

/// `(%i) = (%lower) to (%upper) step (%step) init (%init) -> f32 {...}`.
fn parallel<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let variables = parse_parallel_ranges(p, op)?;
    let rank = variables.len();
    let inits = if p.eat_keyword("init") { p.operands(Brackets::Paren)? } else { Default::default() };
    let types = p.optional_arrow_types()?;
    op.add_results(&types);
    parse_region(p, op, &variables, op_name!("scf.reduce"))?;
    p.set_operand_segments(op, [rank, rank, rank, inits.len()]);
    p.optional_attr_dict(op)?;
    p.add_typed_operands(op, &inits, &types, op.name_range)
}

/// `case 1 {...} case 2 {...}`.
fn switch_cases<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let mut values = Vec::new();
    while p.eat_keyword("case") {
        values.push(p.integer()?);
        slots.regions(1).push(p.region(&[])?);
    }
    slots.set_attr(0, p.cx.dense_array_attr(Type::I64, values));
    Ok(())
}
