//! Clauses that are mostly keywords: kinds, modifiers and hints.

use ir::spec::AttrKind;
use ir::{Attr, Checked, DefName, Type, def_name};
use syntax::Slot::{Attr as A, Operand as O, Type as T};
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slots, Tok};

use crate::form_parts::{print_typed, typed_operand};
use crate::omp::{enum_attr, keyword_of};

pub(super) const DIRECTIVES: &[Directive] = &[
    Directive::new("ClauseAttr", &[A], clause_attr).printed_by(|out, slots| print_case(out, slots.attr(0)?)),
    Directive::new("CaptureType", &[A], capture).printed_by(|out, slots| print_case(out, slots.attr(0)?)),
    Directive::new("OrderClause", &[A, A], order).printed_by(print_order),
    Directive::new("ScheduleClause", &[A, A, A, O, T], schedule).printed_by(print_schedule),
    Directive::new("GrainsizeClause", &[A, O, T], |p, slots| {
        granularity(p, slots, "grainsize", def_name!("omp.grainsizetype"))
    })
    .printed_by(print_granularity),
    Directive::new("NumTasksClause", &[A, O, T], |p, slots| {
        granularity(p, slots, "num_tasks", def_name!("omp.numtaskstype"))
    })
    .printed_by(print_granularity),
    Directive::new("SynchronizationHint", &[A], hint).printed_by(print_hint),
];

/// A keyword that must be a case of the enum attribute `def`.
pub(super) fn case(p: &mut Parser<'_>, def: DefName) -> Parsed<Attr> {
    let (place, word) = (p.range(), p.keyword()?);
    enum_attr(p.cx, def, word).map_or_else(|| p.fail_at(place, format_args!("invalid clause value: '{word}'")), Ok)
}

pub(super) fn print_case(out: &mut Printer<'_>, attr: Attr) -> Checked {
    out.text(keyword_of(out.cx, attr)?);
    Some(())
}

fn clause_attr<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let AttrKind::Def(def) = &slots.attr_spec(0).constraint.kind else { return p.give_up() };
    slots.set_attr(0, case(p, DefName::new(def))?);
    Ok(())
}

/// MLIR skips an unknown kind, and its verifier then misses the attribute.
fn capture<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    slots.set_attr(0, enum_attr(p.cx, def_name!("omp.variable_capture_kind"), p.keyword()?));
    Ok(())
}

/// `[modifier:] kind`
fn order<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if let Some(modifier) = enum_attr(p.cx, def_name!("omp.order_mod"), p.spelling()) {
        p.bump();
        p.expect(Tok::Colon)?;
        slots.set_attr(1, modifier);
    }
    slots.set_attr(0, case(p, def_name!("omp.orderkind"))?);
    Ok(())
}

fn print_order<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    if let Some(modifier) = slots.attr(1) {
        print_case(out, modifier)?;
        out.text(":");
    }
    print_case(out, slots.attr(0)?)
}

/// `kind [= %chunk : type] [, modifier] [, simd]`
fn schedule<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (name, word) = (slots.op.name_range, p.keyword()?);
    let Some(kind) = enum_attr(p.cx, def_name!("omp.schedulekind"), word) else {
        return p.fail_at(name, " expected schedule kind");
    };
    slots.set_attr(0, kind);
    if matches!(word, "static" | "dynamic" | "guided") && p.eat(Tok::Equal) {
        typed_operand(p, slots, 3)?;
    }
    let mut words = Vec::new();
    while p.eat(Tok::Comma) {
        words.push(p.keyword()?);
    }
    if words.len() > 2 {
        return p.fail_at(name, " unexpected modifier(s)");
    }
    let cx = p.cx;
    let modifier = |word: &str| enum_attr(cx, def_name!("omp.sched_mod"), word);
    if let Some(unknown) = words.iter().find(|word| modifier(word).is_none()) {
        return p.fail_at(name, format_args!(" unknown modifier type: {unknown}"));
    }
    let first = match words[..] {
        [] => return Ok(()),
        ["simd"] => "none",
        [first] | [first, "simd"] if first != "simd" => first,
        _ => return p.fail_at(name, " incorrect modifier order"),
    };
    slots.set_attr(1, modifier(first));
    slots.set_attr(2, words.contains(&"simd").then_some(Attr::UNIT));
    Ok(())
}

fn print_schedule<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    print_case(out, slots.attr(0)?)?;
    if let Some(chunk) = slots.values(3).next() {
        out.text(" = ");
        print_typed(out, chunk);
    }
    if let Some(modifier) = slots.attr(1) {
        out.text(", ");
        print_case(out, modifier)?;
    }
    out.text(if slots.attr(2).is_some() { ", simd" } else { "" });
    Some(())
}

/// `[strict,] %value : type`
fn granularity<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>, clause: &str, modifiers: DefName) -> Parsed {
    if let Some(word) = p.optional_keyword() {
        let Some(modifier) = enum_attr(p.cx, modifiers, word) else {
            return p.fail(format_args!("invalid {clause} modifier : '{word}'"));
        };
        slots.set_attr(0, modifier);
        p.expect(Tok::Comma)?;
    }
    typed_operand(p, slots, 1)
}

fn print_granularity<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    if let Some(modifier) = slots.attr(0) {
        print_case(out, modifier)?;
        out.text(", ");
    }
    let value = slots.values(1).next()?;
    out.value(value);
    out.text(": ");
    out.ty(value.ty());
    Some(())
}

/// By their bit.
const HINTS: [&str; 4] = ["uncontended", "contended", "nonspeculative", "speculative"];

fn hint<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let mut bits = 0;
    if !p.eat_keyword("none") {
        p.list(Brackets::None, |p| {
            let word = p.keyword()?;
            let Some(bit) = HINTS.iter().position(|hint| *hint == word) else {
                return p.fail(format_args!("{word} is not a valid hint"));
            };
            bits |= 1 << bit;
            Ok(())
        })?;
    }
    slots.set_attr(0, p.cx.integer_attr(bits, Type::I64));
    Ok(())
}

fn print_hint<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    let bits = slots.attr(0)?.as_int(out.cx).filter(|bits| (0..1 << HINTS.len()).contains(bits))?;
    out.text(if bits == 0 { "none" } else { "" });
    out.list(HINTS.iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1), |out, (hint, _)| out.text(hint));
    Some(())
}
