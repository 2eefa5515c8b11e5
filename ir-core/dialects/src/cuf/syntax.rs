//! The directives of `cuf.kernel`.

use ir::{Checked, Type};
use syntax::Slot::{self, Operand};
use syntax::{Brackets, Directive, Filled, Hooks, Parsed, Parser, Printer, Slots, Tok};

use crate::loop_control;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("cuf", Directive::new("CUFKernelValues", &[Operand, Slot::Type], sizes).printed_by(print_sizes));
    hooks.directive(
        "cuf",
        Directive::new("CUFKernelLoopControl", loop_control::SLOTS, loop_control::parse)
            .printed_by(loop_control::print),
    );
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
