//! The attributes of `fir` that have hand-written syntax, most of which ODS does not know.

use std::fmt::{self, Formatter};

use ir::{Attr, Context, DefName, FloatKind, Type, def_name};
use syntax::{Brackets, Hooks, Parsed, Parser, Syntax, Tok, show_enum};

use super::type_syntax::{attr_at, number_at};
use super::types::number;
use crate::def_syntax::{in_angles, print_params, refuse_mnemonic};
use crate::enum_attrs::cases_of;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_attr("fir.point", |p, _| Ok(p.cx.dialect_attr(def_name!("fir.point"), &[])));
    hooks.parse_attr("fir.lower", |p, _| Ok(p.cx.dialect_attr(def_name!("fir.lower"), &[])));
    hooks.parse_attr("fir.upper", |p, _| Ok(p.cx.dialect_attr(def_name!("fir.upper"), &[])));
    hooks.parse_attr("fir.interval", |p, _| Ok(p.cx.dialect_attr(def_name!("fir.interval"), &[])));
    hooks.parse_attr("fir.type_is", |p, _| parse_guard(p, def_name!("fir.type_is")));
    hooks.parse_attr("fir.class_is", |p, _| parse_guard(p, def_name!("fir.class_is")));
    hooks.print_attr("fir.type_is", print_params);
    hooks.print_attr("fir.class_is", print_params);
    hooks.parse_attr("fir.real", parse_real);
    hooks.print_attr("fir.real", |_, cx, params, out| {
        write!(out, "<{}, {}>", number_at(cx, params, 0), attr_at(params, 1).as_str(cx).unwrap_or_default())
    });
    hooks.parse_attr("fir.var_attrs", parse_variable_flags);
    hooks.print_attr("fir.var_attrs", print_variable_flags);
    hooks.parse_other_attrs("fir", |p, _| refuse_mnemonic(p, "unknown FIR attribute: "));
}

/// How many values a case of `fir.select_case` compares with, if the attribute is such a case.
pub(super) fn compared_values(cx: &Context, case: Attr) -> Option<usize> {
    let bounds = [def_name!("fir.point"), def_name!("fir.lower"), def_name!("fir.upper")];
    match case {
        Attr::UNIT => Some(0),
        _ if case.is(cx, def_name!("fir.interval")) => Some(2),
        _ => bounds.iter().any(|def| case.is(cx, *def)).then_some(1),
    }
}

fn parse_guard(p: &mut Parser<'_>, def: DefName) -> Parsed<Attr> {
    in_angles(p, Parser::ty).map(|ty| p.cx.dialect_attr(def, &[Some(p.cx.type_attr(ty))]))
}

/// `<4, 1.5>` or `<4, i x3FC00000>`. Nothing computes with the value, so it is kept as it is written.
fn parse_real(p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Attr> {
    p.expect(Tok::Less)?;
    let kind = p.sized_integer(32, true)?;
    p.expect(Tok::Comma)?;
    let start = p.range();
    if p.eat_keyword("i") {
        p.keyword()?;
    } else {
        p.float(FloatKind::F64)?;
    }
    let params = [number(p.cx, kind), Some(p.cx.string_attr(p.slice(p.range_from(start))))];
    p.expect(Tok::Greater).map(|()| p.cx.dialect_attr(def_name!("fir.real"), &params))
}

/// `<allocatable, target>`.
fn parse_variable_flags(p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Attr> {
    let (cx, mut flags) = (p.cx, 0);
    let Some(spec) = cases_of(cx, def_name!("fir.var_attrs")) else { return p.give_up() };
    p.list(Brackets::Angle, |p| {
        let (start, name) = (p.range(), p.keyword()?);
        let Some(flag) = spec.value_of(name) else {
            return p.fail_at(start, format_args!("Unknown fortran variable attribute: {name}"));
        };
        flags |= flag;
        Ok(())
    })?;
    Ok(cx.dialect_attr(def_name!("fir.var_attrs"), &[number(cx, flags.cast_signed())]))
}

fn print_variable_flags(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let flags = number_at(cx, params, 0).cast_unsigned();
    let text =
        cases_of(cx, def_name!("fir.var_attrs")).map(|spec| show_enum(spec, flags).to_string()).unwrap_or_default();
    write!(out, "<{}>", text.trim_matches('"'))
}
