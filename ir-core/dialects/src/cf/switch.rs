//! The cases of `cf.switch`.

use ir::{Checked, Op, Successor, ensure};
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slot, Slots, Tok, Types, Use};
use verify::SuccessorOperands;

/// The flag's type; the default's block, operands and types; the values; the cases' blocks, operands and types.
pub(crate) const CASES: Directive = {
    use Slot::{Attr, Operand, Successor, Type};
    Directive::new("SwitchOpCases", &[Type, Successor, Operand, Type, Attr, Successor, Operand, Type], parse)
        .printed_by(print)
};

/// `: ^block(%a : i32)`.
fn destination(p: &mut Parser<'_>) -> Parsed<(Successor, Vec<Use>, Types)> {
    p.expect(Tok::Colon)?;
    target(p)
}

/// `^block(%a : i32)`. Unlike in a branch, the counts are compared later.
pub(crate) fn target(p: &mut Parser<'_>) -> Parsed<(Successor, Vec<Use>, Types)> {
    let block = p.successor()?;
    if !p.eat(Tok::LParen) {
        return Ok((block, Vec::new(), Types::new()));
    }
    let (uses, types) = (p.operands(Brackets::None)?.into_vec(), p.colon_types()?);
    p.expect(Tok::RParen).map(|()| (block, uses, types))
}

fn parse<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    p.expect_keyword("default")?;
    let (block, uses, types) = destination(p)?;
    slots.successors(1).push(block);
    slots.operands(2).extend(uses);
    slots.types(3).extend(types);
    let mut values = Vec::new();
    while p.eat(Tok::Comma) {
        values.push(p.integer()?);
        let (block, uses, types) = destination(p)?;
        slots.successors(5).push(block);
        slots.add_operand_group(6, uses);
        slots.types(7).extend(types);
    }
    if let Some(&flag) = slots.types(0).first().filter(|_| !values.is_empty()) {
        // A flag that is no integer breaks the op's constraint, which says so.
        slots.set_attr(4, p.cx.dense_ints_attr(p.cx.vector_type(&[values.len() as i64], flag), &values));
    }
    Ok(())
}

fn print<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    p.text("  default: ");
    p.successor_with_operands(filled.successors(1).next()?, filled.values(2));
    if let Some(values) = filled.attr(4) {
        for ((value, block), operands) in
            values.as_dense_ints(p.cx)?.zip(filled.successors(5)).zip(filled.value_groups(6)?)
        {
            p.text(",");
            p.newline();
            p.write(format_args!("  {value}: "));
            p.successor_with_operands(block, operands);
        }
    }
    p.newline();
    Some(())
}

pub(super) fn check(op: Op<'_>) -> Checked {
    let (cx, destinations) = (op.cx(), op.data().successors().len() - 1);
    let values = op.attr("case_values")?.ty(cx)?;
    let (flag, element) = (op.operand("flag")?.ty(), values.element(cx)?);
    ensure!(
        op,
        flag == element,
        "'flag' type ({}) should match case value type ({})",
        flag.quoted(cx),
        element.quoted(cx)
    );
    let count = values.element_count(cx)?;
    ensure!(
        op,
        usize::try_from(count) == Ok(destinations),
        "number of case values ({count}) should match number of case destinations ({destinations})"
    );
    Some(())
}

/// For any op with the operands and attributes of `cf.switch`.
pub(crate) fn successor_operands(op: Op<'_>, successor: usize) -> Option<SuccessorOperands<'_>> {
    let Some(case) = successor.checked_sub(1) else { return Some(op.operand_group("defaultOperands").into()) };
    op.operand_subgroup("caseOperands", case).map(Into::into)
}
