//! Enums as hand-written syntax spells them. Each is held as its own attribute, inside types too.

use std::fmt::{self, Display};

use ir::{Attr, Context, DefName};
use syntax::{Parsed, Parser, Tok};

use crate::enum_attrs::{cases_of, enum_attr, enum_value};

/// A case as a bare word. `fault` words the error for one that the enum lacks.
pub(super) fn keyword(p: &mut Parser<'_>, def: DefName, fault: impl FnOnce(&str) -> String) -> Parsed<Attr> {
    let (start, word) = (p.range(), p.keyword()?);
    enum_attr(p.cx, def, word).map_or_else(|| p.fail_at(start, fault(word)), Ok)
}

/// As [`keyword`], with "unknown `noun`: word" for an error.
pub(super) fn known(p: &mut Parser<'_>, def: DefName, noun: &str) -> Parsed<Attr> {
    keyword(p, def, |word| format!("unknown {noun}: {word}"))
}

/// As [`keyword`], for the parts of images and the decorations of structs.
pub(super) fn property(p: &mut Parser<'_>, def: DefName) -> Parsed<Attr> {
    keyword(p, def, |word| format!("unknown attribute: '{word}'"))
}

/// As [`keyword`], for what MLIR calls the attribute `name`.
pub(super) fn bare(p: &mut Parser<'_>, def: DefName, name: &str) -> Parsed<Attr> {
    keyword(p, def, |word| format!("invalid {name} attribute specification: {word}"))
}

/// `"Case"`, or `"One|Other"` of a bit enum.
pub(super) fn quoted(p: &mut Parser<'_>, def: DefName, name: &str) -> Parsed<Attr> {
    let (cx, start) = (p.cx, p.range());
    let written = if p.at(Tok::String) { cx.string_attr(p.string()?) } else { p.attr_of_type(Some(ir::Type::NONE))? };
    let Some(bytes) = written.as_bytes(cx) else {
        if written == Attr::UNKNOWN {
            return p.give_up();
        }
        return p.fail_at(start, format_args!("expected {name} attribute specified as string"));
    };
    match str::from_utf8(bytes).ok().and_then(|text| value_of(cx, def, text)) {
        Some(value) => Ok(enum_value(cx, def, value)),
        None => p.fail_at(start, format_args!("invalid {name} attribute specification: {}", written.show(cx))),
    }
}

fn value_of(cx: &Context, def: DefName, text: &str) -> Option<u64> {
    let cases = cases_of(cx, def)?;
    let bit = |part: &str| cases.value_of(part.trim()).filter(|bit| cases.is_bit_enum && *bit != 0);
    cases.value_of(text).or_else(|| text.split('|').try_fold(0, |all, part| Some(all | bit(part)?)))
}

/// The case, or the cases with `|` between them.
pub(super) fn show(cx: &Context, attr: Attr) -> impl Display {
    let cases = attr.instance(cx).and_then(|instance| cases_of(cx, instance.def));
    fmt::from_fn(move |out| match cases.zip(attr.as_enum(cx)) {
        Some((cases, value)) => syntax::show_enum(cases, value.cast_unsigned()).fmt(out),
        None => attr.show(cx).fmt(out),
    })
}

/// Whether the attribute of a bit enum is there and has this bit.
pub(super) fn has_bit(cx: &Context, attr: Option<Attr>, bit: &str) -> bool {
    let common = |attr: Attr| Some(cases_of(cx, attr.instance(cx)?.def)?.value_of(bit)? & attr.as_enum(cx)? as u64);
    attr.and_then(common).is_some_and(|bits| bits != 0)
}
