//! The directives of `acc.routine`.

use ir::Checked;
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slot, Slots, Tok};

use super::{array_at, device_list, device_suffix, leading_devices, opens, per_device, print_clause, print_per_device};
use crate::acc::any_device;

pub(super) const DIRECTIVES: &[Directive] = &[
    Directive::new("BindName", &[Slot::Attr; 4], names).printed_by(print_names),
    Directive::new("RoutineGangClause", &[Slot::Attr; 3], gang).printed_by(print_gang),
    Directive::new("DeviceTypeArrayAttr", &[Slot::Attr], devices).printed_by(print_devices),
];

/// `@symbol, "text" [#acc.device_type<host>]`. Symbols and strings are kept apart, each with their device types.
fn names<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (cx, mut lists) = (p.cx, [const { Vec::new() }; 4]);
    p.list(Brackets::None, |p| {
        let name = p.attr()?;
        let at = usize::from(name.as_symbol_ref(cx).is_none());
        if at == 0 || name.as_bytes(cx).is_some() {
            lists[at].push(name);
        }
        device_suffix(p).map(|device| lists[at + 2].push(device))
    })?;
    lists.into_iter().enumerate().for_each(|(at, list)| slots.set_attr(at, cx.array_attr(list)));
    Ok(())
}

fn print_names<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let mut lists = (0..2).filter(|at| !array_at(filled, *at).is_empty()).peekable();
    lists.peek()?;
    out.try_list(lists, |out, at| print_attrs(out, filled, [at, at + 2], ""))
}

fn print_attrs<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>, [at, devices]: [usize; 2], before: &str) -> Checked {
    print_per_device(out, filled, devices, array_at(filled, at).iter(), |out, attr| {
        out.text(before);
        out.attr(*attr);
        Some(())
    })
}

/// Nothing, or `([#acc.device_type<host>], dim: 1 : i64)`.
fn gang<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !opens(p, slots, 0) {
        return Ok(());
    }
    slots.set_attr(0, leading_devices(p)?);
    let mut dimensions = Vec::new();
    let devices = per_device(p, |p| {
        p.expect_keyword("dim")?;
        p.expect(Tok::Colon)?;
        p.attr().map(|dimension| dimensions.push(dimension))
    })?;
    slots.set_attr(1, p.cx.array_attr(dimensions));
    slots.set_attr(2, devices);
    p.expect(Tok::RParen)
}

fn print_gang<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    print_clause(out, filled, [0, 2], |out| print_attrs(out, filled, [1, 2], "dim: "))
}

/// Nothing, or `([#acc.device_type<host>])`.
fn devices<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !opens(p, slots, 0) {
        return Ok(());
    }
    let devices = device_list(p)?;
    if !devices.is_empty() {
        p.expect(Tok::RParen)?;
    }
    slots.set_attr(0, p.cx.array_attr(devices));
    Ok(())
}

fn print_devices<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let (cx, devices) = (filled.op.cx(), array_at(filled, 0));
    if devices != [any_device(cx)] {
        out.write(format_args!("({})", filled.attr(0).filter(|_| !devices.is_empty())?.show(cx)));
    }
    Some(())
}
