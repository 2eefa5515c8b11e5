//! The hand-written syntax of `smt`'s ops.

use ir::{AttrKind, Checked, Op, Signedness, TypeKind, def_name};
use num_bigint::{BigInt, Sign};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer};

use super::sorts::{bit_vector, signed, width};
use crate::attr_classes::big_integer_attr;
use crate::form_parts::{add_form, print_colon_type};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, ["smt.distinct", "smt.eq"], parse_comparison, print_operands);
    add_form(hooks, "smt.bv.repeat", parse_repeat, print_repeat);
    add_form(hooks, "smt.int.constant", parse_integer, print_integer);
}

/// `%a, %b : type`.
fn parse_comparison<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let inputs = p.operands(Brackets::None)?;
    p.optional_attr_dict(op)?;
    op.add_operands(&inputs, p.colon_type()?);
    op.add_result(p.cx.dialect_type(def_name!("smt.bool"), &[]));
    Ok(())
}

fn print_operands<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    p.values(op.operands());
    p.attr_dict(op, &[]);
    print_colon_type(p, op.operand_at(0)?.ty());
    Some(())
}

/// `4 times %input : type`.
fn parse_repeat<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (count_place, count) = (p.range(), p.big_integer()?);
    p.expect_keyword("times")?;
    if count.sign() != Sign::Plus {
        return p.fail_at(count_place, "integer must be positive");
    }
    let (input_place, input) = (p.range(), p.operand()?);
    p.optional_attr_dict(op)?;
    let ty = p.colon_type()?;
    op.add_operand(input, ty);
    let Some(width) = width(p.cx, ty) else {
        return if ty.is_exact() { p.fail_at(input_place, "input must have bit-vector type") } else { p.give_up() };
    };
    let Ok(count) = i64::try_from(count) else { return p.fail_at(count_place, "integer must fit into 63 bits") };
    let Some(total) = count.checked_mul(width) else {
        let message = "result bit-width (provided integer times bit-width of the input type) must fit into 63 bits";
        return p.fail_at(count_place, message);
    };
    op.add_result(bit_vector(p.cx, total));
    Ok(())
}

fn print_repeat<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (each, total) = (width(op.cx(), op.operand_at(0)?.ty())?, width(op.cx(), op.result_at(0)?.ty())?);
    p.write(format_args!(" {} times", total.checked_div(each).filter(|count| count * each == total)?));
    print_operands(p, op)
}

/// MLIR stores the number in an unsigned type with four bits for each digit, and one more if the highest is set.
fn parse_integer<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, start, value) = (p.cx, p.range(), p.big_integer()?);
    let is_hexadecimal = p.slice(p.range_from(start)).contains('x');
    let digits = if is_hexadecimal { value.bits().div_ceil(4) } else { value.magnitude().to_string().len() as u64 };
    let bits = if value.sign() == Sign::NoSign { 64 } else { (4 * digits).max(value.bits() + 1) };
    let Ok(width) = u32::try_from(bits) else { return p.give_up() };
    let stored = if value.sign() == Sign::Minus { value + (BigInt::from(1) << bits) } else { value };
    let ty = cx.ty(TypeKind::Integer { width, signedness: Signedness::Unsigned });
    p.add_attr(op, "value", big_integer_attr(cx, stored, ty));
    op.add_result(cx.dialect_type(def_name!("smt.int"), &[]));
    p.optional_attr_dict(op)
}

fn print_integer<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (value, ty) = match op.attr("value")?.kind(op.cx()) {
        AttrKind::Integer { value, ty } => (BigInt::from(*value), ty),
        AttrKind::BigInteger { value, ty } => (value.clone(), ty),
        _ => return None,
    };
    p.write(format_args!(" {}", signed(value, ty.integer_width(op.cx())?.into())));
    p.attr_dict(op, &["value"]);
    Some(())
}
