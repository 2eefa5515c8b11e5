//! The hand-written syntax of control flow and variables.

use ir::{Attr, Checked, Context, DYNAMIC, Op, Type};
use syntax::{Directive, Filled, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Slot, Slots, Tok};

use crate::form_parts::{add_form, print_colon_type};
use crate::region_syntax::{parse_input_types, parse_while, print_assignments};

/// No tensor has more dimensions, and a splat could claim any number.
const MAX_RANK: usize = 1 << 10;

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "tosa.cond_if", parse_if, print_if);
    add_form(hooks, "tosa.while_loop", parse_while, print_while);
    let variable = Directive::new("VariableOpTypeOrInitialValue", &[Slot::Attr; 3], parse_variable);
    hooks.directive("tosa", variable.printed_by(print_variable));
}

/// The numbers in the attribute of a constant shape or of a variable's shape.
pub(super) fn sizes(cx: &Context, attr: Attr) -> Option<smallvec::SmallVec<[i64; 8]>> {
    attr.as_dense_ints(cx).filter(|sizes| sizes.len() <= MAX_RANK).map(Iterator::collect)
}

pub(super) fn variable_type(variable: Op<'_>) -> Option<Type> {
    let mut shape = sizes(variable.cx(), variable.attr("var_shape")?)?;
    shape.iter_mut().filter(|size| **size == -1).for_each(|size| *size = DYNAMIC);
    Some(variable.cx().tensor_type(&shape, variable.type_attr("type")?))
}

/// `%c : type -> results {...} else {...}`, or `%c (%a = %x) : type (inputs) -> results {...} else {...}`.
fn parse_if<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let condition = p.operand()?;
    // The names before each `=` mean nothing: both regions declare their own arguments.
    let inputs = if p.at(Tok::LParen) { Some(p.assignments()?.1) } else { None };
    op.add_operand(condition, p.colon_type()?);
    match inputs {
        Some(inputs) => drop(parse_input_types(p, op, &inputs, p.range())?),
        None => op.add_results(&p.optional_arrow_types()?),
    }
    p.add_region(op, &[])?;
    if p.eat_keyword("else") {
        p.add_region(op, &[])?;
    } else {
        op.add_region(p.empty_region());
    }
    p.optional_attr_dict(op)
}

fn print_if<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (condition, inputs) = (op.operand("condition")?, op.operand_group("input_list"));
    p.text(" ");
    p.value(condition);
    print_assignments(p, " ", op.body()?.arguments(), inputs);
    print_colon_type(p, condition.ty());
    if inputs.is_empty() {
        p.optional_arrow_types(op.results().types());
    } else {
        p.text(" ");
        p.functional_type(inputs.types(), op.results().types());
    }
    for (before, region) in [" ", " else "].into_iter().zip(op.regions()) {
        p.text(before);
        p.region(region, RegionStyle::FULL);
    }
    p.attr_dict(op, &[]);
    Some(())
}

fn print_while<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    // The header gives the arguments the types of the inputs, but they need only be compatible.
    op.body()?.argument_types().eq(op.operands().types()).then_some(())?;
    print_assignments(p, " ", op.body()?.arguments(), op.operands());
    p.text(" : ");
    p.functional_type(op.operands().types(), op.results().types());
    p.text(" ");
    p.region(op.region_at(0)?, RegionStyle::FULL.without_entry_arguments());
    p.text(" do ");
    p.region(op.region_at(1)?, RegionStyle::FULL);
    p.attr_dict_with_keyword(op, &[]);
    Some(())
}

/// `= dense<1> : tensor<2xi8>` or `: tensor<2xi8>`.
fn parse_variable<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let cx = p.cx;
    let ty = if p.eat(Tok::Equal) {
        let value = p.attr()?;
        slots.set_attr(2, value);
        match value.ty(cx) {
            Some(ty) if value.is_exact() => ty,
            None if value.instance(cx).is_none() => return p.fail("expected Typed attr"),
            _ => return p.give_up(),
        }
    } else {
        p.colon_type()?
    };
    let Some((shape, element)) = ty.shape(cx).zip(ty.element(cx)) else {
        return match ty.is_shaped(cx) {
            true => p.fail("expected ranked type"),
            false if ty.is_exact() => p.fail("expected shaped type"),
            false => p.give_up(),
        };
    };
    let sizes: Vec<i64> = shape.iter().map(|&size| if size == DYNAMIC { -1 } else { size }).collect();
    slots.set_attr(0, cx.dense_ints_attr(cx.tensor_type(&[sizes.len() as i64], Type::INDEX), &sizes));
    slots.set_attr(1, cx.type_attr(element));
    Ok(())
}

fn print_variable<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let ty = variable_type(filled.op)?;
    match filled.attr(2) {
        Some(value) => {
            (value.ty(filled.op.cx())? == ty).then_some(())?;
            p.text("= ");
            p.attr(value);
        }
        None => {
            p.text(": ");
            p.ty(ty);
        }
    }
    Some(())
}
