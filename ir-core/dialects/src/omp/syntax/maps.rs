//! The map type and the member indices of `omp.map.info`.

use ir::spec::EnumSpec;
use ir::{Checked, Diagnostic, Rule, TextRange, def_name};
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slot, Slots, Tok};

use crate::enum_attrs::{cases_of, enum_value};
use crate::params::integer_array;

pub(super) const DIRECTIVES: &[Directive] = &[
    Directive::new("MapClause", &[Slot::Attr], map_type).printed_by(print_map_type),
    Directive::new("MembersIndex", &[Slot::Attr], members).printed_by(print_members),
];

/// In the order in which they are printed.
const WORDS: [&str; 21] = [
    "always",
    "implicit",
    "ompx_hold",
    "close",
    "present",
    "tofrom",
    "from",
    "to",
    "delete",
    "return_param",
    "storage",
    "private",
    "literal",
    "attach",
    "attach_always",
    "attach_none",
    "attach_auto",
    "ref_ptr",
    "ref_ptee",
    "ref_ptr_ptee",
    "is_device_ptr",
];

fn bits_of(cases: &EnumSpec, word: &str) -> Option<u64> {
    match word {
        "tofrom" => Some(cases.value_of("to")? | cases.value_of("from")?),
        "delete" => cases.value_of("del"),
        "private" => cases.value_of("priv"),
        "del" | "priv" => None,
        _ => cases.value_of(word),
    }
}

fn map_type<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let def = def_name!("omp.clause_map_flags");
    let Some(cases) = cases_of(p.cx, def) else { return p.give_up() };
    let mut bits = 0;
    p.list(Brackets::None, |p| {
        let (place, word) = (p.range(), p.keyword()?);
        match bits_of(cases, word) {
            Some(more) => bits |= more,
            None => p.warn(unknown_word(place, word)),
        }
        Ok(())
    })?;
    slots.set_attr(0, enum_value(p.cx, def, bits));
    Ok(())
}

fn unknown_word(place: TextRange, word: &str) -> Diagnostic {
    let warning = Diagnostic::new(Rule::OmpMapWord, place, format!("MLIR ignores the unknown map word '{word}'"));
    let meant = match word {
        "alloc" | "release" | "exit_release_or_enter_alloc" => "storage",
        "del" => "delete",
        "priv" => "private",
        _ => return warning.with_note(None, format!("the words are: {}", WORDS.join(", "))),
    };
    warning.with_note(None, format!("the word for it is '{meant}'")).with_fix(format!("Write `{meant}`"), place, meant)
}

fn print_map_type<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    let cases = cases_of(out.cx, def_name!("omp.clause_map_flags"))?;
    let mut left = slots.attr(0)?.as_enum(out.cx)?.cast_unsigned();
    out.text(if left == 0 { "none" } else { "" });
    let takes_bits =
        |word: &&str| bits_of(cases, word).filter(|bits| left & bits == *bits).map(|bits| left -= bits).is_some();
    out.list(WORDS.into_iter().filter(takes_bits), |out, word| out.text(word));
    (left == 0).then_some(())
}

/// `[0, 1], [2], ...`
fn members<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let cx = p.cx;
    let paths = p.collect(Brackets::None, |p| {
        p.expect(Tok::LSquare)?;
        let path = p.collect(Brackets::None, |p| p.sized_integer(64, true))?;
        p.expect(Tok::RSquare).map(|()| integer_array(cx, path))
    })?;
    slots.set_attr(0, cx.array_attr(paths));
    Ok(())
}

fn print_members<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>) -> Checked {
    let paths = slots.attr(0)?.as_array(out.cx)?.iter().map(|path| path.as_int_array(out.cx));
    let paths: Vec<_> = paths.collect::<Option<_>>()?;
    out.list(paths, |out, path| out.write(format_args!("{path:?}")));
    Some(())
}
