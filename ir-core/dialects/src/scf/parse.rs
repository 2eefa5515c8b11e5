//! The parsers of `scf`.

use ir::{Attr, OpName, Type, op_name};
use syntax::{Argument, Brackets, Directive, Hooks, OpState, Parsed, Parser, Slot, Slots, Tok};

use super::FORALL_LISTS;
use crate::index_list::IndexList;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_op("scf.execute_region", execute_region);
    hooks.parse_op("scf.for", for_loop);
    hooks.parse_op("scf.forall", forall);
    hooks.parse_op("scf.forall.in_parallel", in_parallel);
    hooks.parse_op("scf.if", if_else);
    hooks.parse_op("scf.parallel", parallel);
    hooks.parse_op("scf.while", while_loop);
    hooks.directive("scf", SWITCH_CASES);
}

pub(crate) const SWITCH_CASES: Directive =
    Directive::new("SwitchCases", &[Slot::Attr, Slot::Region], switch_cases).printed_by(super::print::switch_cases);

pub(crate) fn body<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, arguments: &[Argument], terminator: OpName) -> Parsed {
    p.add_region(op, arguments).map(|region| p.ensure_terminator(region, terminator))
}

pub(crate) fn set_types(arguments: &mut [Argument], types: &[Type]) {
    arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
}

/// `(%i, %j)`.
pub(crate) fn induction_variables(p: &mut Parser<'_>) -> Parsed<Vec<Argument>> {
    let mut variables = p.arguments(Brackets::Paren, false)?;
    variables.iter_mut().for_each(|variable| variable.ty = Type::INDEX);
    Ok(variables)
}

/// `-> i32 no_inline {...}`.
fn execute_region<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_results(&p.optional_arrow_types()?);
    if p.eat_keyword("no_inline") {
        p.add_attr(op, "no_inline", Attr::UNIT);
    }
    p.add_region(op, &[])?;
    p.optional_attr_dict(op)
}

/// `%i = %lower to %upper step %step`.
pub(crate) fn counted_range(p: &mut Parser<'_>) -> Parsed<(syntax::Use, [syntax::Use; 3])> {
    let variable = p.operand()?;
    p.expect(Tok::Equal)?;
    let lower = p.operand()?;
    p.expect_keyword("to")?;
    let upper = p.operand()?;
    p.expect_keyword("step")?;
    Ok((variable, [lower, upper, p.operand()?]))
}

/// `unsigned %i = %lower to %upper step %step iter_args(%a = %init) -> (f32) : i32 {...}`.
fn for_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    if p.eat_keyword("unsigned") {
        p.add_attr(op, "unsignedCmp", Attr::UNIT);
    }
    let (variable, bounds) = counted_range(p)?;
    let ((mut arguments, inits), types) =
        if p.eat_keyword("iter_args") { (p.assignments()?, p.arrow_types()?) } else { Default::default() };
    if inits.len() != types.len() {
        return p.fail_at(op.name_range, "mismatch in number of loop-carried values and defined values");
    }
    let ty = if p.eat(Tok::Colon) { p.ty()? } else { Type::INDEX };
    op.add_operands(&bounds, ty);
    p.add_typed_operands(op, &inits, &types, op.name_range)?;
    op.add_results(&types);
    set_types(&mut arguments, &types);
    arguments.insert(0, Argument::new(variable, ty));
    body(p, op, &arguments, op_name!("scf.yield"))?;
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
    body(p, op, &arguments, op_name!("scf.forall.in_parallel"))?;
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
    branches(p, op, op_name!("scf.yield"))
}

/// What follows the condition of an `if`.
pub(crate) fn branches<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, terminator: OpName) -> Parsed {
    op.add_results(&p.optional_arrow_types()?);
    body(p, op, &[], terminator)?;
    if p.eat_keyword("else") {
        body(p, op, &[], terminator)?;
    } else {
        op.add_region(p.empty_region());
    }
    p.optional_attr_dict(op)
}

/// `(%i) = (%lower) to (%upper) step (%step) init (%init) -> f32 {...}`.
fn parallel<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let variables = induction_variables(p)?;
    let rank = variables.len();
    p.expect(Tok::Equal)?;
    for keyword in [None, Some("to"), Some("step")] {
        keyword.into_iter().try_for_each(|keyword| p.expect_keyword(keyword))?;
        op.add_operands(&p.counted_operands(Brackets::Paren, rank)?, Type::INDEX);
    }
    let inits = if p.eat_keyword("init") { p.operands(Brackets::Paren)? } else { Default::default() };
    let types = p.optional_arrow_types()?;
    op.add_results(&types);
    body(p, op, &variables, op_name!("scf.reduce"))?;
    p.set_operand_segments(op, [rank, rank, rank, inits.len()]);
    p.optional_attr_dict(op)?;
    p.add_typed_operands(op, &inits, &types, op.name_range)
}

/// `(%a = %init) : (i32) -> f32 {...} do {...}`.
fn while_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (mut arguments, inits) = if p.at(Tok::LParen) { p.assignments()? } else { Default::default() };
    let start = p.range();
    p.expect(Tok::Colon)?;
    let (inputs, results) = p.signature()?;
    if inputs.len() != inits.len() {
        let (wanted, found) = (inits.len(), inputs.len());
        return p
            .fail_at(start, format_args!("expected as many input types as operands (expected {wanted} got {found})"));
    }
    p.add_typed_operands(op, &inits, &inputs, start)?;
    op.add_results(&results);
    set_types(&mut arguments, &inputs);
    p.add_region(op, &arguments)?;
    p.expect_keyword("do")?;
    p.add_region(op, &[])?;
    p.optional_attr_dict_with_keyword(op)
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
