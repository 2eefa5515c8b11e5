//! The clauses that several constructs share, such as `async`, `wait` and `num_gangs`.

use ir::{Attr, Checked};
use syntax::Slot::{self, Operand, Type};
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slots, Tok};

use super::{
    array_at, leading_devices, opens, operand_groups, per_device, print_clause, print_operand_groups, print_per_device,
};
use crate::form_parts::{print_operand_group, print_typed, typed_operand};

const ONE_ATTR: &[Slot] = &[Operand, Type, Slot::Attr];
const TWO_ATTRS: &[Slot] = &[Operand, Type, Slot::Attr, Slot::Attr];
pub(super) const FOUR_ATTRS: &[Slot] = &[Operand, Type, Slot::Attr, Slot::Attr, Slot::Attr, Slot::Attr];

pub(super) const DIRECTIVES: &[Directive] = &[
    Directive::new("DeviceTypeOperands", ONE_ATTR, operands).printed_by(print_operands),
    Directive::new("DeviceTypeOperandsWithKeywordOnly", TWO_ATTRS, optional_operands)
        .printed_by(print_optional_operands),
    Directive::new("DeviceTypeOperandsWithSegment", TWO_ATTRS, groups).printed_by(print_groups),
    Directive::new("NumGangs", TWO_ATTRS, groups).printed_by(print_groups),
    Directive::new("WaitClause", FOUR_ATTRS, wait).printed_by(print_wait),
    Directive::new("OperandWithKeywordOnly", ONE_ATTR, flag_or_operands).printed_by(print_flag_or_operands),
    Directive::new("OperandsWithKeywordOnly", ONE_ATTR, flag_or_operands).printed_by(print_flag_or_operands),
];

/// `%a : i32, %b : i32 [#acc.device_type<host>]`.
fn operands<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    per_device(p, |p| typed_operand(p, slots, 0)).map(|devices| slots.set_attr(2, devices))
}

fn print_operands<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    print_per_device(out, filled, 2, filled.values(0), |out, value| {
        print_typed(out, value);
        Some(())
    })
}

/// Nothing, or operands in parentheses. MLIR reads a list of device types before them, but does not keep it.
fn optional_operands<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !opens(p, slots, 3) {
        return Ok(());
    }
    leading_devices(p)?;
    operands(p, slots)?;
    p.expect(Tok::RParen)
}

fn print_optional_operands<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    print_clause(out, filled, [3, 2], |out| print_operands(out, filled).filter(|()| array_at(filled, 3).is_empty()))
}

fn group<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    p.list(Brackets::None, |p| typed_operand(p, slots, 0))
}

/// `{%a : i32, %b : i32}, {%c : i32} [#acc.device_type<host>]`.
fn groups<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    operand_groups(p, slots, 2, group)
}

fn print_groups<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    print_operand_groups(out, filled, 2, |out, _, values| {
        out.list(values, print_typed);
        Some(())
    })
}

/// Nothing, or `([#acc.device_type<host>], {devnum: %device : i32, %queue : i32})`.
fn wait<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !opens(p, slots, 5) {
        return Ok(());
    }
    slots.set_attr(5, leading_devices(p)?);
    let mut name_devices = Vec::new();
    operand_groups(p, slots, 2, |p, slots| {
        let names_device = p.eat_keyword("devnum");
        name_devices.push(Attr::bool(names_device));
        if names_device {
            p.expect(Tok::Colon)?;
        }
        group(p, slots)
    })?;
    slots.set_attr(4, p.cx.array_attr(name_devices));
    p.expect(Tok::RParen)
}

fn print_wait<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    print_clause(out, filled, [5, 2], |out| {
        print_operand_groups(out, filled, 2, |out, index, values| {
            out.text(if *array_at(filled, 4).get(index)? == Attr::TRUE { "devnum: " } else { "" });
            out.list(values, print_typed);
            Some(())
        })
    })
}

/// Nothing, which sets the flag, or `(%a, %b : i32, i32)`.
fn flag_or_operands<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !p.eat(Tok::LParen) {
        slots.set_attr(2, Attr::UNIT);
        return Ok(());
    }
    if slots.is_variadic(0) {
        *slots.operands(0) = p.collect(Brackets::None, Parser::operand)?;
        slots.types(1).extend(p.colon_types()?);
    } else {
        typed_operand(p, slots, 0)?;
    }
    p.expect(Tok::RParen)
}

fn print_flag_or_operands<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    print_operand_group(out, "", filled.values(0));
    (filled.attr(2).is_some() == filled.values(0).is_empty()).then_some(())
}
