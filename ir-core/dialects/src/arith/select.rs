//! `arith.select`.

use ir::{Checked, Op, Type, ensure};
use syntax::{Brackets, OpState, Parsed, Parser, Printer, Tok};

use crate::Hooks;
use crate::form_parts::add_form;

pub(super) fn register(hooks: &mut Hooks) {
    add_form(&mut hooks.syntax, "arith.select", parse, print);
    hooks.verify.op("arith.select", verify).complete("arith.select");
}

/// `%condition, %a, %b : type`, or `: condition type, type`.
fn parse<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let uses = p.counted_operands(Brackets::None, 3)?;
    p.optional_attr_dict(op)?;
    let first = p.colon_type()?;
    let (condition, ty) = if p.eat(Tok::Comma) { (first, p.ty()?) } else { (Type::I1, first) };
    op.add_result(ty);
    p.add_typed_operands(op, &uses, &[condition, ty, ty], op.name_range)
}

fn print<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let condition = Some(op.operand_at(0)?.ty()).filter(|ty| *ty != Type::I1);
    out.text(" ");
    out.values(op.operands());
    out.attr_dict(op, &[]);
    out.text(" : ");
    out.types(condition.into_iter().chain(op.results().types()));
    Some(())
}

fn verify(op: Op<'_>) -> Checked {
    let (cx, condition, result) = (op.cx(), op.operand_at(0)?.ty(), op.result_at(0)?.ty());
    if condition == Type::I1 {
        return Some(());
    }
    let found = condition.quoted(cx);
    ensure!(
        op,
        result.is_tensor(cx) || result.is_vector(cx),
        "expected condition to be a signless i1, but got {found}"
    );
    let expected = result.with_element(cx, Type::I1);
    ensure!(
        op,
        condition == expected,
        "expected condition type to have the same shape as the result type, expected {}, but got {found}",
        expected.quoted(cx)
    );
    Some(())
}
