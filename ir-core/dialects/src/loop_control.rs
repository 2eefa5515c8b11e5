//! The bounds and body of a loop nest, as `acc.loop` and `cuf.kernel` write them.

use ir::Checked;
use syntax::Slot::{self, Operand, Region, Type};
use syntax::{Brackets, Filled, Parsed, Parser, Printer, RegionStyle, Slots, Tok};

use crate::form_parts::in_parens;

/// The body, and then the lower bounds, the upper bounds and the steps.
pub(crate) const SLOTS: &[Slot] = &[Region, Operand, Type, Operand, Type, Operand, Type];

/// `(%i : index) = (%lower : index) to (%upper : index) step (%step : index) {...}`.
pub(crate) fn parse<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let variables = in_parens(p, |p| p.arguments(Brackets::None, true))?;
    p.expect(Tok::Equal)?;
    for (at, keyword) in [(1, None), (3, Some("to")), (5, Some("step"))] {
        keyword.into_iter().try_for_each(|keyword| p.expect_keyword(keyword))?;
        p.expect(Tok::LParen)?;
        slots.operands(at).extend(p.counted_operands(Brackets::None, variables.len())?);
        slots.types(at + 1).extend(p.colon_types()?);
        p.expect(Tok::RParen)?;
    }
    p.region(&variables).map(|body| slots.regions(0).push(body))
}

pub(crate) fn print<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let body = filled.regions(0).next()?;
    let variables = body.entry()?.arguments();
    (variables.len() > 0 && variables.len() == filled.values(1).len()).then_some(())?;
    out.text("(");
    out.list(variables, |out, variable| out.typed_values([variable]));
    for (at, before) in [(1, ") = ("), (3, ") to ("), (5, ") step (")] {
        out.text(before);
        out.typed_values(filled.values(at));
    }
    out.text(") ");
    out.region(body, RegionStyle::FULL.without_entry_arguments());
    Some(())
}
