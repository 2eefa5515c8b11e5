//! Clauses that list variables, each with something that belongs to it.

use ir::{Checked, Value, def_name};
use syntax::Slot::{Attr as A, Operand as O, Type as T};
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slots, Tok};

use super::keywords::{case, print_case};
use crate::form_parts::{parenthesized, print_colon_type, print_typed, symbol_reference, typed_operand};

pub(super) const DIRECTIVES: &[Directive] = &[
    Directive::new("AlignedClause", &[O, T, A], aligned).printed_by(print_aligned),
    Directive::new("AllocateAndAllocator", &[O, T, O, T], allocate).printed_by(print_allocate),
    Directive::new("Copyprivate", &[O, T, A], copyprivate).printed_by(print_copyprivate),
    Directive::new("DependVarList", &[O, T, A], depend).printed_by(print_depend),
    Directive::new("LinearClause", &[O, T, O], linear).printed_by(print_linear),
    Directive::new("LoopTransformClis", &[O, O], loop_handles).printed_by(print_loop_handles),
];

/// Prints items with commas between them. Both lists must be equally long.
fn print_pairs<'a, B>(
    out: &mut Printer<'a>,
    variables: ir::Values<'a>,
    others: impl ExactSizeIterator<Item = B>,
    print: impl Fn(&mut Printer<'a>, Value<'a>, B) -> Checked,
) -> Checked {
    (!variables.is_empty() && variables.len() == others.len()).then_some(())?;
    out.try_list(variables.zip(others), |out, (variable, other)| print(out, variable, other))
}

/// `%variable : type -> alignment, ...`
fn aligned<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let alignments = p.collect(Brackets::None, |p| {
        typed_operand(p, slots, 0)?;
        p.expect(Tok::Arrow)?;
        p.attr()
    })?;
    slots.set_attr(2, p.cx.array_attr(alignments));
    Ok(())
}

fn print_aligned<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    print_pairs(out, slots.values(0), slots.attr(2)?.as_array(out.cx)?.iter(), |out, variable, &alignment| {
        print_typed(out, variable);
        out.text(" -> ");
        out.attr(alignment);
        Some(())
    })
}

/// `%allocator : type -> %variable : type, ...`
fn allocate<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    p.list(Brackets::None, |p| {
        typed_operand(p, slots, 2)?;
        p.expect(Tok::Arrow)?;
        typed_operand(p, slots, 0)
    })
}

fn print_allocate<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    print_pairs(out, slots.values(0), slots.values(2), |out, variable, allocator| {
        print_typed(out, allocator);
        out.text(" -> ");
        print_typed(out, variable);
        Some(())
    })
}

/// `%variable -> @function : type, ...`
fn copyprivate<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let functions = p.collect(Brackets::None, |p| {
        slots.operands(0).push(p.operand()?);
        p.expect(Tok::Arrow)?;
        let function = symbol_reference(p)?;
        slots.types(1).push(p.colon_type()?);
        Ok(function)
    })?;
    slots.set_attr(2, p.cx.array_attr(functions));
    Ok(())
}

fn print_copyprivate<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    print_pairs(out, slots.values(0), slots.attr(2)?.as_array(out.cx)?.iter(), |out, variable, &function| {
        out.value(variable);
        out.text(" -> ");
        out.attr(function);
        print_colon_type(out, variable.ty());
        Some(())
    })
}

/// `kind -> %variable : type, ...`
fn depend<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let kinds = p.collect(Brackets::None, |p| {
        let kind = case(p, def_name!("omp.clause_task_depend"))?;
        p.expect(Tok::Arrow)?;
        typed_operand(p, slots, 0).map(|()| kind)
    })?;
    slots.set_attr(2, p.cx.array_attr(kinds));
    Ok(())
}

fn print_depend<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    print_pairs(out, slots.values(0), slots.attr(2)?.as_array(out.cx)?.iter(), |out, variable, &kind| {
        print_case(out, kind)?;
        out.text(" -> ");
        print_typed(out, variable);
        Some(())
    })
}

/// `%variable = %step : type, ...`
fn linear<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    p.list(Brackets::None, |p| {
        slots.operands(0).push(p.operand()?);
        p.expect(Tok::Equal)?;
        slots.operands(2).push(p.operand()?);
        p.colon_type().map(|ty| slots.types(1).push(ty))
    })
}

fn print_linear<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    print_pairs(out, slots.values(0), slots.values(2), |out, variable, step| {
        out.value(variable);
        out.text(" = ");
        out.value(step);
        print_colon_type(out, variable.ty());
        Some(())
    })
}

/// `[(%generatee, ...)] <- (%applyee, ...)`
fn loop_handles<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !p.at(Tok::Less) {
        slots.operands(0).extend(p.operands(Brackets::Paren)?);
    }
    p.expect(Tok::Less)?;
    p.expect(Tok::Minus)?;
    slots.operands(1).extend(p.operands(Brackets::Paren)?);
    Ok(())
}

fn print_loop_handles<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    if !slots.values(0).is_empty() {
        out.text("(");
        out.values(slots.values(0));
        out.text(") ");
    }
    parenthesized(out, "<- ", slots.values(1));
    Some(())
}
