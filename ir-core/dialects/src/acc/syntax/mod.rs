//! The directives of `acc`, and the pieces that they are made of.

mod clauses;
mod loops;
mod routines;
mod variables;

use ir::{Attr, Checked, Type, Values, def_name};
use syntax::{Brackets, Filled, Hooks, Parsed, Parser, Printer, Slots, Tok};

use super::any_device;
use crate::form_parts::attr_of_def;

pub(super) fn register(hooks: &mut Hooks) {
    let directives = [clauses::DIRECTIVES, loops::DIRECTIVES, routines::DIRECTIVES, variables::DIRECTIVES];
    directives.into_iter().flatten().for_each(|directive| hooks.directive("acc", *directive));
}

/// One or more items, each with an optional `[#acc.device_type<host>]`. Gives their device types.
fn per_device<'a>(p: &mut Parser<'a>, mut item: impl FnMut(&mut Parser<'a>) -> Parsed) -> Parsed<Attr> {
    let devices = p.collect(Brackets::None, |p| item(p).and_then(|()| device_suffix(p)))?;
    Ok(p.cx.array_attr(devices))
}

fn device_suffix(p: &mut Parser<'_>) -> Parsed<Attr> {
    if !p.eat(Tok::LSquare) {
        return Ok(any_device(p.cx));
    }
    let device = attr_of_def(p, def_name!("acc.device_type"))?;
    p.expect(Tok::RSquare).map(|()| device)
}

/// Items in braces, each of which adds operands. Sets the device types at slot `at` and the counts after it.
fn operand_groups<'a>(
    p: &mut Parser<'a>,
    slots: &mut Slots<'_, 'a>,
    at: usize,
    mut group: impl FnMut(&mut Parser<'a>, &mut Slots<'_, 'a>) -> Parsed,
) -> Parsed {
    let mut counts = Vec::new();
    let devices = per_device(p, |p| {
        let before = slots.operands(0).len();
        p.expect(Tok::LBrace)?;
        group(p, slots)?;
        counts.push((slots.operands(0).len() - before) as i64);
        p.expect(Tok::RBrace)
    })?;
    slots.set_attr(at, devices);
    slots.set_attr(at + 1, p.cx.dense_array_attr(Type::I32, counts));
    Ok(())
}

/// The `(` of a clause. Without one the clause is only a keyword, which is recorded at slot `at`.
fn opens<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>, at: usize) -> bool {
    let opens = p.eat(Tok::LParen);
    if !opens {
        slots.set_attr(at, p.cx.array_attr([any_device(p.cx)]));
    }
    opens
}

/// An optional `[#acc.device_type<host>, ...]`.
fn device_list(p: &mut Parser<'_>) -> Parsed<Vec<Attr>> {
    if !p.eat(Tok::LSquare) {
        return Ok(Vec::new());
    }
    let devices = p.collect(Brackets::None, Parser::attr)?;
    p.expect(Tok::RSquare).map(|()| devices)
}

/// The device types for which a clause is only a keyword, with the comma that separates them from its values.
fn leading_devices(p: &mut Parser<'_>) -> Parsed<Attr> {
    let devices = device_list(p)?;
    if !devices.is_empty() {
        p.expect(Tok::Comma)?;
    }
    Ok(p.cx.array_attr(devices))
}

fn array_at<'a>(filled: Filled<'_, 'a>, at: usize) -> &'a [Attr] {
    filled.attr(at).and_then(|attr| attr.as_array(filled.op.cx())).unwrap_or_default()
}

/// Whether the clause has neither values, whose device types are at `values`, nor device types of its own.
fn is_only_keyword(filled: Filled<'_, '_>, at: usize, values: usize) -> bool {
    array_at(filled, at) == [any_device(filled.op.cx())] && array_at(filled, values).is_empty()
}

/// What [`per_device`] reads, for the device types at slot `at`.
fn print_per_device<'a, T>(
    out: &mut Printer<'a>,
    filled: Filled<'_, 'a>,
    at: usize,
    items: impl ExactSizeIterator<Item = T>,
    mut print: impl FnMut(&mut Printer<'a>, T) -> Checked,
) -> Checked {
    let (cx, devices) = (filled.op.cx(), array_at(filled, at));
    (!devices.is_empty() && devices.len() == items.len()).then_some(())?;
    out.try_list(items.zip(devices), |out, (item, &device)| {
        print(out, item)?;
        if device != any_device(cx) {
            out.write(format_args!(" [{}]", device.show(cx)));
        }
        Some(())
    })
}

/// What [`operand_groups`] reads. `print` is given the number of a group and its operands.
fn print_operand_groups<'a>(
    out: &mut Printer<'a>,
    filled: Filled<'_, 'a>,
    at: usize,
    mut print: impl FnMut(&mut Printer<'a>, usize, Values<'a>) -> Checked,
) -> Checked {
    let (mut rest, counts) = (filled.values(0), filled.attr(at + 1)?.as_dense_array(filled.op.cx())?);
    print_per_device(out, filled, at, counts.iter().enumerate(), |out, (index, count)| {
        let count = usize::try_from(*count).ok().filter(|count| (1..=rest.len()).contains(count))?;
        out.text("{");
        print(out, index, rest.narrowed(0..count))?;
        out.text("}");
        rest = rest.narrowed(count..rest.len());
        Some(())
    })?;
    rest.is_empty().then_some(())
}

/// A clause that [`opens`], or is only a keyword. `at` and `values` are as for [`is_only_keyword`].
fn print_clause<'a>(
    out: &mut Printer<'a>,
    filled: Filled<'_, 'a>,
    [at, values]: [usize; 2],
    print_values: impl FnOnce(&mut Printer<'a>) -> Checked,
) -> Checked {
    if is_only_keyword(filled, at, values) {
        return Some(());
    }
    out.text("(");
    if !array_at(filled, at).is_empty() {
        out.attr(filled.attr(at)?);
        out.text(", ");
    }
    print_values(out)?;
    out.text(")");
    Some(())
}
