//! How the types of `fir` are written. Flang checks the elements of only some of them while it parses.

use std::fmt::{self, Formatter};

use ir::{Attr, Context, Type};
use syntax::{Hooks, ParseType, Parsed, Parser, Syntax, Tok, show_size};

use super::record;
use super::types::{FirType, Kind, UNKNOWN_LENGTH, character, number};
use crate::def_syntax::{in_angles, refuse_mnemonic, show_dimensions};
use crate::form_parts::attr_of_kind;
use crate::params::{int_at, param_at};

pub(super) fn register(hooks: &mut Hooks) {
    let numbered: [(&str, ParseType); 7] = [
        ("fir.boxchar", |p| parse_numbered(p, Kind::BoxChar)),
        ("fir.int", |p| parse_numbered(p, Kind::Int)),
        ("fir.logical", |p| parse_numbered(p, Kind::Logical)),
        ("fir.shape", |p| parse_numbered(p, Kind::Shape)),
        ("fir.shapeshift", |p| parse_numbered(p, Kind::ShapeShift)),
        ("fir.shift", |p| parse_numbered(p, Kind::Shift)),
        ("fir.slice", |p| parse_numbered(p, Kind::Slice)),
    ];
    for (name, parse) in numbered {
        hooks.parse_type(name, parse);
        hooks.print_type(name, |_, cx, params, out| write!(out, "<{}>", number_at(cx, params, 0)));
    }
    let wrappers: [(&str, ParseType); 7] = [
        ("fir.box", |p| parse_wrapper(p, Kind::Box)),
        ("fir.boxproc", |p| parse_wrapper(p, Kind::BoxProc)),
        ("fir.class", |p| parse_wrapper(p, Kind::Class)),
        ("fir.heap", |p| parse_wrapper(p, Kind::Heap)),
        ("fir.ptr", |p| parse_wrapper(p, Kind::Ptr)),
        ("fir.ref", |p| parse_wrapper(p, Kind::Ref)),
        ("fir.tdesc", |p| parse_wrapper(p, Kind::TypeDesc)),
    ];
    for (name, parse) in wrappers {
        hooks.parse_type(name, parse);
        hooks.print_type(name, print_wrapper);
    }
    hooks.parse_type("fir.array", parse_array);
    hooks.print_type("fir.array", print_array);
    hooks.parse_type("fir.char", parse_character);
    hooks.print_type("fir.char", print_character);
    hooks.parse_type("fir.type", record::parse);
    hooks.print_type("fir.type", record::print);
    hooks.parse_type("fir.vector", parse_vector);
    hooks.print_type("fir.vector", |_, cx, params, out| {
        write!(out, "<{}:{}>", number_at(cx, params, 0), attr_at(params, 1).show(cx))
    });
    hooks.parse_other_types("fir", |p| refuse_mnemonic(p, "unknown fir type: "));
}

pub(super) fn attr_at(params: &[Option<Attr>], index: usize) -> Attr {
    param_at(params, index).unwrap_or(Attr::UNKNOWN)
}

pub(super) fn number_at(cx: &Context, params: &[Option<Attr>], index: usize) -> i64 {
    int_at(cx, params, index).unwrap_or_default()
}

/// A KIND or a rank. Flang reads it with a sign and keeps it without.
fn small_number(p: &mut Parser<'_>) -> Parsed<i64> {
    p.sized_integer(32, true).map(|value| i64::from(value as u32))
}

/// `<4>`.
fn parse_numbered(p: &mut Parser<'_>, kind: Kind) -> Parsed<Type> {
    in_angles(p, small_number).map(|value| kind.with(p.cx, &[number(p.cx, value)]))
}

/// `<f32>` or `<f32, volatile>`.
fn parse_wrapper(p: &mut Parser<'_>, kind: Kind) -> Parsed<Type> {
    let start = p.range();
    p.expect(Tok::Less)?;
    let element = FirType::new(p.cx, p.ty()?);
    let is_volatile = kind.can_be_volatile() && p.eat(Tok::Comma);
    if is_volatile {
        p.expect_keyword("volatile")?;
    }
    p.expect(Tok::Greater)?;
    match kind {
        _ if !element.id.is_exact() || can_hold(kind, element.kind) => Ok(kind.of(p.cx, element.id, is_volatile)),
        Kind::Ref => p.fail_at(start, format_args!("cannot build a reference to type: {element}")),
        _ => p.fail_at(start, "invalid element type"),
    }
}

fn can_hold(wrapper: Kind, element: Kind) -> bool {
    use Kind::*;
    match wrapper {
        Ref => !matches!(element, Shape | ShapeShift | Slice | Field | Len | Ref | TypeDesc),
        Box => !matches!(element, Box | Class),
        Class => matches!(element, Record | Array | Heap | Ptr | None | Integer | Float | Char | Logical | Complex),
        _ => true,
    }
}

fn print_wrapper(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let suffix = if attr_at(params, 1) == Attr::TRUE { ", volatile" } else { "" };
    write!(out, "<{}{suffix}>", attr_at(params, 0).show(cx))
}

/// `<4x?xf32` or `<*:f32`: the first two parameters of an array or an expression.
pub(crate) fn parse_shape(p: &mut Parser<'_>) -> Parsed<[Option<Attr>; 2]> {
    p.expect(Tok::Less)?;
    let extents =
        if p.eat(Tok::Star) { p.expect(Tok::Colon).map(|()| Vec::new()) } else { p.dimension_list(true, true) }?;
    Ok([Some(p.cx.dense_array_attr(Type::I64, extents)), Some(p.cx.type_attr(p.ty()?))])
}

/// What [`parse_shape`] reads, with `scalar` in place of no extents.
pub(crate) fn write_extents(
    cx: &Context,
    params: &[Option<Attr>],
    scalar: &str,
    out: &mut Formatter<'_>,
) -> fmt::Result {
    let extents = attr_at(params, 0).as_dense_array(cx).unwrap_or_default();
    let lead = if extents.is_empty() { scalar } else { "" };
    write!(out, "<{lead}{}{}", show_dimensions(extents), attr_at(params, 1).show(cx))
}

fn parse_array(p: &mut Parser<'_>) -> Parsed<Type> {
    let [shape, element] = parse_shape(p)?;
    let mut layout = None;
    if p.eat(Tok::Comma) {
        layout = Some(attr_of_kind(p, Attr::as_affine_map)?);
    }
    p.expect(Tok::Greater).map(|()| Kind::Array.with(p.cx, &[shape, element, layout]))
}

fn print_array(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    write_extents(cx, params, "*:", out)?;
    params.iter().skip(2).flatten().try_for_each(|layout| write!(out, ", {}", layout.show(cx)))?;
    out.write_str(">")
}

/// `<1>`, `<1,10>` or `<1,?>`.
fn parse_character(p: &mut Parser<'_>) -> Parsed<Type> {
    p.expect(Tok::Less)?;
    let kind = small_number(p)?;
    let length = match p.eat(Tok::Comma) {
        true if p.eat(Tok::Question) => UNKNOWN_LENGTH,
        true => p.integer()?,
        false => 1,
    };
    p.expect(Tok::Greater).map(|()| character(p.cx, kind, length))
}

fn print_character(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    match (number_at(cx, params, 0), number_at(cx, params, 1)) {
        (kind, 1) => write!(out, "<{kind}>"),
        (kind, length) => write!(out, "<{kind},{}>", show_size(length)),
    }
}

/// `<4:f32>`.
fn parse_vector(p: &mut Parser<'_>) -> Parsed<Type> {
    p.expect(Tok::Less)?;
    let params = [number(p.cx, p.integer()?), Some(p.cx.type_attr(p.colon_type()?))];
    p.expect(Tok::Greater).map(|()| Kind::Vector.with(p.cx, &params))
}
