//! The hand-written syntax of `ml_program`.

use ir::{Checked, def_name};
use syntax::{Brackets, Directive, Filled, Hooks, Parsed, Parser, Printer, Slot, Slots, Tok};

use crate::form_parts::add_form;
use crate::function_syntax::{optional_visibility, parse_function, print_function};

pub(super) fn register(hooks: &mut Hooks) {
    use Slot::{Attr, Operand, Type};
    add_form(hooks, ["ml_program.func", "ml_program.subgraph"], parse_function, print_function);
    for directive in [
        Directive::new("SymbolVisibility", &[Attr], parse_visibility).printed_by(print_visibility),
        Directive::new("TokenOrdering", &[Operand, Type], parse_ordering).printed_by(print_ordering),
        Directive::new("TypedInitialValue", &[Attr, Attr], parse_initial_value).printed_by(print_initial_value),
    ] {
        hooks.directive("ml_program", directive);
    }
}

fn parse_visibility<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let Some(visibility) = optional_visibility(p) else {
        return p.fail("expected 'public', 'private', or 'nested'");
    };
    slots.set_attr(0, visibility);
    Ok(())
}

fn print_visibility<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    p.text(filled.attr(0).map_or(Some("public"), |visibility| visibility.as_str(filled.op.cx()))?);
    Some(())
}

/// An optional `ordering(%token -> type)`, with `()` for no tokens.
fn parse_ordering<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !p.eat_keyword("ordering") {
        slots.types(1).push(p.cx.dialect_type(def_name!("ml_program.token"), &[]));
        return Ok(());
    }
    p.expect(Tok::LParen)?;
    if p.eat(Tok::LParen) {
        p.expect(Tok::RParen)?;
    } else {
        slots.operands(0).extend(p.operands(Brackets::None)?);
    }
    p.expect(Tok::Arrow)?;
    slots.types(1).push(p.ty()?);
    p.expect(Tok::RParen)
}

fn print_ordering<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    p.text(if filled.values(0).is_empty() { " ordering(()" } else { " ordering(" });
    p.values(filled.values(0));
    p.text(" -> ");
    p.types(filled.values(1).types());
    p.text(")");
    Some(())
}

/// An optional `(value)`, and `: type`.
fn parse_initial_value<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if p.eat(Tok::LParen) {
        slots.set_attr(1, p.attr()?);
        p.expect(Tok::RParen)?;
    }
    slots.set_attr(0, p.cx.type_attr(p.colon_type()?));
    Ok(())
}

fn print_initial_value<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    if let Some(value) = filled.attr(1) {
        p.text("(");
        p.attr(value);
        p.text(")");
    }
    p.text(" : ");
    p.attr(filled.attr(0)?);
    Some(())
}
