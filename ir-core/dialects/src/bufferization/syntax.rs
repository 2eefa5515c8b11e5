//! The hand-written syntax of `bufferization`.

use ir::{Checked, Op, Type};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, Tok};

use crate::form_parts::{add_form, in_parens, parenthesized, print_colon_type};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "bufferization.alloc_tensor", parse_alloc_tensor, print_alloc_tensor);
}

/// `(%size) copy(%tensor) size_hint = %hint : type`.
fn parse_alloc_tensor<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let sizes = in_parens(p, |p| p.operands(Brackets::None))?;
    let copy = p.eat_keyword("copy").then(|| in_parens(p, Parser::operand)).transpose()?;
    let mut hint = None;
    if p.eat_keyword("size_hint") {
        p.expect(Tok::Equal)?;
        hint = Some(p.operand()?);
    }
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    let (place, ty) = (p.range(), p.ty()?);
    if ty.is_exact() && !ty.is_tensor(p.cx) {
        return p.fail_at(place, "invalid kind of type specified");
    }
    op.add_operands(&sizes, Type::INDEX);
    op.add_operands(copy.as_slice(), ty);
    op.add_operands(hint.as_slice(), Type::INDEX);
    op.add_result(ty);
    p.set_operand_segments(op, [sizes.len(), copy.as_slice().len(), hint.as_slice().len()]);
    Ok(())
}

fn print_alloc_tensor<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    parenthesized(p, "", op.operand_group("dynamic_sizes"));
    for (name, before, after) in [("copy", " copy(", ")"), ("size_hint", " size_hint=", "")] {
        if let Some(value) = op.operand(name) {
            p.text(before);
            p.value(value);
            p.text(after);
        }
    }
    p.attr_dict(op, &["operandSegmentSizes"]);
    print_colon_type(p, op.result_at(0)?.ty());
    Some(())
}
