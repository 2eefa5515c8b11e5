//! The directives of `cuf.kernel`.

use ir::{Checked, Type};
use syntax::Slot::{self, Operand};
use syntax::{Brackets, Directive, Filled, Hooks, Parsed, Parser, Printer, RegionStyle, Slots, Tok};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("cuf", Directive::new("CUFKernelValues", &[Operand, Slot::Type], sizes).printed_by(print_sizes));
    let slots = &[Slot::Region, Operand, Slot::Type, Operand, Slot::Type, Operand, Slot::Type];
    hooks.directive("cuf", Directive::new("CUFKernelLoopControl", slots, loops).printed_by(print_loops));
}

/// `*`, `%x` or `(%x, %y)`.
fn sizes<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let uses = if p.eat(Tok::Star) {
        Vec::new()
    } else if p.eat(Tok::LParen) {
        let uses = p.collect(Brackets::None, Parser::operand)?;
        p.expect(Tok::RParen).map(|()| uses)?
    } else {
        vec![p.operand()?]
    };
    *slots.types(1) = vec![Type::I32; uses.len()];
    *slots.operands(0) = uses;
    Ok(())
}

fn print_sizes<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let (open, close) = match filled.values(0).len() {
        0 => ("*", ""),
        1 => ("", ""),
        _ => ("(", ")"),
    };
    out.text(open);
    out.values(filled.values(0));
    out.text(close);
    Some(())
}

/// `(%i : index) = (%lower : index) to (%upper : index) step (%step : index) {...}`.
fn loops<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    p.expect(Tok::LParen)?;
    let variables = p.arguments(Brackets::None, true)?;
    p.expect(Tok::RParen)?;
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

fn print_loops<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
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
