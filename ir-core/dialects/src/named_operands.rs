//! An optional `{"name" = %value, ...}`, whose names go in an array attribute and whose values are operands.

use ir::Checked;
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slot, Slots, Tok};

use crate::form_parts::attr_of_kind;

pub(crate) const fn directive(name: &'static str) -> Directive {
    Directive::new(name, &[Slot::Operand, Slot::Attr], parse).printed_by(print)
}

fn parse<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let mut names = Vec::new();
    if p.eat(Tok::LBrace) {
        names = p.collect(Brackets::None, |p| {
            let name = attr_of_kind(p, ir::Attr::as_bytes)?;
            p.expect(Tok::Equal)?;
            slots.operands(0).push(p.operand()?);
            Ok(name)
        })?;
        p.expect(Tok::RBrace)?;
    }
    slots.set_attr(1, p.cx.array_attr(names));
    Ok(())
}

fn print<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let (names, values) = (filled.attr(1)?.as_array(filled.op.cx())?, filled.values(0));
    if !names.is_empty() {
        p.text("{");
        p.list(names.iter().zip(values), |p, (&name, value)| {
            p.attr(name);
            p.text(" = ");
            p.value(value);
        });
        p.text("}");
    }
    (names.len() == values.len()).then_some(())
}
