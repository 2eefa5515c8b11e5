//! The syntax that loops, conditionals and other ops with regions share across dialects.

use ir::{BlockId, Checked, Ir, NewOp, Op, OpFlags, OpId, OpName, Type, Value, Values};
use syntax::{Argument, Brackets, OpState, Parsed, Parser, Printer, RegionStyle, Tok, Types, Use};

/// Adds a region whose `terminator` may be left out.
pub(crate) fn parse_region<'a>(
    p: &mut Parser<'a>,
    op: &mut OpState<'a>,
    arguments: &[Argument],
    terminator: OpName,
) -> Parsed {
    p.add_region(op, arguments).map(|region| p.ensure_terminator(region, terminator))
}

/// A region whose arguments the header has named, less the terminator that the parser would add.
pub(crate) fn print_region<'a>(
    p: &mut Printer<'a>,
    op: Op<'a>,
    index: usize,
    terminator: impl Into<Option<OpName>>,
) -> Checked {
    p.text(" ");
    p.region(op.region_at(index)?, RegionStyle::eliding(terminator).without_entry_arguments());
    Some(())
}

/// Adds a region, which is empty if none is written.
pub(crate) fn parse_optional_region<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, arguments: &[Argument]) -> Parsed {
    let region = p.optional_region(arguments)?;
    op.add_region(region.unwrap_or_else(|| p.empty_region()));
    Ok(())
}

/// Ends a block with an op that the text implies.
pub(crate) fn push_implicit(ir: &mut Ir, block: BlockId, new: NewOp) -> OpId {
    let op = ir.create_op(new);
    ir[op].flags = OpFlags::IMPLICIT;
    ir.push_op(block, op);
    op
}

pub(crate) fn set_types(arguments: &mut [Argument], types: &[Type]) {
    arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
}

/// What follows the condition of an `if`: `-> (i32) {...} else {...} {attributes}`.
pub(crate) fn parse_branches<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, terminator: OpName) -> Parsed {
    op.add_results(&p.optional_arrow_types()?);
    parse_region(p, op, &[], terminator)?;
    if p.eat_keyword("else") {
        parse_region(p, op, &[], terminator)?;
    } else {
        op.add_region(p.empty_region());
    }
    p.optional_attr_dict(op)
}

/// The two regions of an `if`.
pub(crate) fn print_branches<'a>(p: &mut Printer<'a>, op: Op<'a>, terminator: OpName) -> Checked {
    print_region(p, op, 0, terminator)?;
    if !op.region_at(1)?.is_empty() {
        p.text(" else");
        print_region(p, op, 1, terminator)?;
    }
    Some(())
}

/// `%i = %lower to %upper step %step`.
pub(crate) fn parse_counted_range(p: &mut Parser<'_>) -> Parsed<(Use, [Use; 3])> {
    let variable = p.operand()?;
    p.expect(Tok::Equal)?;
    let lower = p.operand()?;
    p.expect_keyword("to")?;
    let upper = p.operand()?;
    p.expect_keyword("step")?;
    Ok((variable, [lower, upper, p.operand()?]))
}

/// What [`parse_counted_range`] reads. Gives the type of the variable.
pub(crate) fn print_counted_range(p: &mut Printer<'_>, op: Op<'_>) -> Option<Type> {
    let variable = op.body()?.argument(0)?;
    p.value(variable);
    for (word, value) in [" = ", " to ", " step "].into_iter().zip(op.operands()) {
        p.text(word);
        p.value(value);
    }
    Some(variable.ty())
}

/// `(%i, %j)`.
pub(crate) fn induction_variables(p: &mut Parser<'_>) -> Parsed<Vec<Argument>> {
    let mut variables = p.arguments(Brackets::Paren, false)?;
    variables.iter_mut().for_each(|variable| variable.ty = Type::INDEX);
    Ok(variables)
}

/// `(%i) = (%lower) to (%upper) step (%step)`. Adds the bounds, and gives the variables.
pub(crate) fn parse_parallel_ranges<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<Vec<Argument>> {
    let variables = induction_variables(p)?;
    p.expect(Tok::Equal)?;
    for keyword in [None, Some("to"), Some("step")] {
        keyword.into_iter().try_for_each(|keyword| p.expect_keyword(keyword))?;
        op.add_operands(&p.counted_operands(Brackets::Paren, variables.len())?, Type::INDEX);
    }
    Ok(variables)
}

/// The arguments of a region, and their first values.
type Assignments = (Vec<Argument>, Vec<Use>);

/// An optional `iter_args(%a = %init) -> (f32)`: the arguments, their first values and the types of the results.
pub(crate) fn parse_iter_args(p: &mut Parser<'_>) -> Parsed<(Assignments, Types)> {
    if p.eat_keyword("iter_args") { Ok((p.assignments()?, p.arrow_types()?)) } else { Ok(Default::default()) }
}

/// `before(%argument = %init)`, or nothing if there are no inits.
pub(crate) fn print_assignments<'a>(
    p: &mut Printer<'a>,
    before: &str,
    arguments: impl Iterator<Item = Value<'a>>,
    inits: Values<'a>,
) {
    if !inits.is_empty() {
        p.write(format_args!("{before}("));
        p.list(arguments.zip(inits), |p, (argument, init)| {
            p.value(argument);
            p.text(" = ");
            p.value(init);
        });
        p.text(")");
    }
}

/// ` -> (f32)`, or nothing if there are no results.
pub(crate) fn print_result_list(p: &mut Printer<'_>, results: Values<'_>) {
    if !results.is_empty() {
        p.text(" -> (");
        p.types(results.types());
        p.text(")");
    }
}

/// `(inputs) -> results`, which gives `inputs` and the op's results their types. Gives those of the inputs.
pub(crate) fn parse_input_types<'a>(
    p: &mut Parser<'a>,
    op: &mut OpState<'a>,
    inputs: &[Use],
    place: ir::TextRange,
) -> Parsed<Types> {
    let (types, results) = p.signature()?;
    if types.len() != inputs.len() {
        let (wanted, found) = (inputs.len(), types.len());
        return p
            .fail_at(place, format_args!("expected as many input types as operands (expected {wanted} got {found})"));
    }
    op.add_results(&results);
    p.add_typed_operands(op, inputs, &types, place).map(|()| types)
}

/// `(%a = %init) : (i32) -> f32 {...} do {...}`.
pub(crate) fn parse_while<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (mut arguments, inits) = if p.at(Tok::LParen) { p.assignments()? } else { Default::default() };
    let start = p.range();
    p.expect(Tok::Colon)?;
    set_types(&mut arguments, &parse_input_types(p, op, &inits, start)?);
    p.add_region(op, &arguments)?;
    p.expect_keyword("do")?;
    p.add_region(op, &[])?;
    p.optional_attr_dict_with_keyword(op)
}
