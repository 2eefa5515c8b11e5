//! The directives of `acc.loop`.

use ir::{Checked, def_name};
use syntax::{Directive, Filled, Parsed, Parser, Printer, RegionStyle, Slot, Slots, Tok};

use super::clauses::FOUR_ATTRS;
use super::{array_at, device_list, opens, operand_groups, print_clause, print_operand_groups};
use crate::enum_attrs::{enum_attr, enum_value, keyword_of};
use crate::form_parts::{print_typed, typed_operand};
use crate::loop_control;

/// By the values of `#acc.gang_arg_type`.
const GANG_ARGUMENTS: [&str; 3] = ["num", "dim", "static"];

pub(super) const DIRECTIVES: &[Directive] = &[
    Directive::new("CombinedConstructsLoop", &[Slot::Attr], combined).printed_by(|out, filled| {
        out.text(keyword_of(filled.op.cx(), filled.attr(0)?)?.strip_suffix("_loop")?);
        Some(())
    }),
    Directive::new("GangClause", FOUR_ATTRS, gang).printed_by(print_gang),
    Directive::new("LoopControl", loop_control::SLOTS, control).printed_by(print_control),
];

fn combined<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let Some(construct) = ["kernels", "parallel", "serial"].into_iter().find(|name| p.eat_keyword(name)) else {
        return p.fail("expected compute construct name");
    };
    slots.set_attr(0, enum_attr(p.cx, def_name!("acc.combined_constructs"), &format!("{construct}_loop")));
    Ok(())
}

/// Nothing, or `([#acc.device_type<host>], {num=%a : i32, static=%b : i32})`.
fn gang<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !opens(p, slots, 5) {
        return Ok(());
    }
    let (cx, devices, mut roles) = (p.cx, device_list(p)?, Vec::new());
    if devices.is_empty() || p.eat(Tok::Comma) {
        operand_groups(p, slots, 3, |p, slots| {
            // MLIR wants a comma before every value but the very first, even at the start of a later group.
            while roles.is_empty() || p.eat(Tok::Comma) {
                let before = roles.len();
                for (role, keyword) in (0..).zip(GANG_ARGUMENTS) {
                    if p.eat_keyword(keyword) {
                        p.expect(Tok::Equal)?;
                        typed_operand(p, slots, 0)?;
                        roles.push(enum_value(cx, def_name!("acc.gang_arg_type"), role));
                    }
                }
                match roles.len() {
                    0 => return p.fail("expect at least one of num, dim or static values"),
                    count if count == before => return p.fail("new value expected after comma"),
                    _ => {}
                }
            }
            Ok(())
        })?;
    } else {
        slots.set_attr(3, cx.array_attr([]));
        slots.set_attr(4, cx.dense_array_attr(ir::Type::I32, []));
    }
    slots.set_attr(2, cx.array_attr(roles));
    slots.set_attr(5, cx.array_attr(devices));
    p.expect(Tok::RParen)
}

fn print_gang<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let (cx, devices) = (filled.op.cx(), array_at(filled, 5));
    if filled.values(0).is_empty() && !devices.is_empty() && !super::is_only_keyword(filled, 5, 3) {
        out.write(format_args!("({})", filled.attr(5)?.show(cx)));
        return Some(());
    }
    print_clause(out, filled, [5, 3], |out| {
        print_operand_groups(out, filled, 3, |out, index, values| {
            (index == 0 && values.len() == array_at(filled, 2).len()).then_some(())?;
            out.try_list(values.zip(array_at(filled, 2)), |out, (value, role)| {
                out.write(format_args!("{}=", GANG_ARGUMENTS.get(usize::try_from(role.as_enum(cx)?).ok()?)?));
                print_typed(out, value);
                Some(())
            })
        })
    })
}

/// `control(%i : i32) = ... {...}`, or only the body.
fn control<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if p.eat_keyword("control") {
        return loop_control::parse(p, slots);
    }
    p.region(&[]).map(|body| slots.regions(0).push(body))
}

fn print_control<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    if filled.values(1).is_empty() {
        out.region(filled.regions(0).next()?, RegionStyle::FULL);
        return Some(());
    }
    out.text("control");
    loop_control::print(out, filled)
}
