//! The types of `smt`, and its bit-vector attribute, which holds its type behind its value.

use std::fmt;

use ir::spec::ParamKind;
use ir::{Attr, Context, Type, def_name};
use num_bigint::{BigInt, Sign};
use syntax::{Parsed, Parser, Syntax, show_param};

use crate::attr_classes::big_integer_attr;
use crate::def_syntax::in_angles;
use crate::natives::of_type;
use crate::params::{int_at, type_at};
use crate::requirements::require;

type Params<'a> = &'a [Option<Attr>];

pub(super) fn register(hooks: &mut crate::Hooks) {
    hooks.natives.push(("smt::isAnySMTValueType", |cx, of| of_type(of, |ty| is_sort(cx, ty))));
    hooks.natives.push(("smt::isAnyNonFuncSMTValueType", |cx, of| of_type(of, |ty| is_plain_sort(cx, ty))));
    let syntax = &mut hooks.syntax;
    syntax.parse_attr("smt.bv", parse_constant);
    syntax.print_attr("smt.bv", print_constant);
    syntax.verify_type("smt.bv", |cx, params| {
        let width = int_at(cx, params, 0);
        require(width.is_none_or(|width| width > 0), "bit-vector must have at least a width of one")
    });
    syntax.verify_type("smt.array", |cx, params| {
        require(all(cx, params, 0, is_sort), "domain must be any SMT value type")?;
        require(all(cx, params, 1, is_sort), "range must be any SMT value type")
    });
    syntax.verify_type("smt.func", |cx, params| {
        require(all(cx, params, 0, is_plain_sort), "domain types must be any non-function SMT type")?;
        require(all(cx, params, 1, is_plain_sort), "range type must be any non-function SMT type")
    });
    syntax.verify_type("smt.sort", |cx, params| {
        require(all(cx, params, 1, is_plain_sort), "sort parameter types must be any non-function SMT type")
    });
}

fn is_sort(cx: &Context, ty: Type) -> bool {
    ty.instance(cx).is_some_and(|instance| instance.def.dialect() == "smt")
}

pub(super) fn is_plain_sort(cx: &Context, ty: Type) -> bool {
    is_sort(cx, ty) && !ty.is(cx, def_name!("smt.func"))
}

pub(super) fn bit_vector(cx: &Context, width: i64) -> Type {
    cx.dialect_type(def_name!("smt.bv"), &[Some(cx.integer_attr(width, Type::I64))])
}

pub(super) fn width(cx: &Context, ty: Type) -> Option<i64> {
    int_at(cx, ty.params_of(cx, def_name!("smt.bv"))?, 0)
}

pub(super) fn type_of_constant(cx: &Context, constant: Attr) -> Option<Type> {
    type_at(cx, constant.params_of(cx, def_name!("smt.bv"))?, 1)
}

/// The number that has the same bits as `value` if the highest of `width` is a sign.
pub(super) fn signed(value: BigInt, width: u64) -> BigInt {
    if value.sign() == Sign::Plus && value.bits() == width { value - (BigInt::from(1) << width) } else { value }
}

/// Whether the type, or each of the types, in a parameter may pass the test.
fn all(cx: &Context, params: Params<'_>, index: usize, test: fn(&Context, Type) -> bool) -> bool {
    let Some(Some(param)) = params.get(index) else { return true };
    let types = param.as_array(cx).unwrap_or(std::slice::from_ref(param)).iter().filter_map(|ty| ty.as_type(cx));
    types.filter(|ty| ty.is_exact()).all(|ty| test(cx, ty))
}

/// `<number>`, which may be signed or unsigned.
fn parse_constant(p: &mut Parser<'_>, ty: Option<Type>) -> Parsed<Attr> {
    let (cx, place) = (p.cx, p.range());
    let value = in_angles(p, Parser::big_integer)?;
    if ty.is_some_and(|ty| !ty.is_exact()) {
        return p.give_up();
    }
    let Some((ty, width)) = ty.and_then(|ty| Some((ty, width(cx, ty)?.cast_unsigned()))) else {
        return p.error_at(place, "explicit bit-vector type required");
    };
    let needed = if value.sign() == Sign::Minus { (&value + 1u8).bits() + 1 } else { value.bits() };
    if needed > width {
        let ty = ty.quoted(cx);
        return p.error_at(place, format_args!("integer value out of range for given bit-vector type {ty}"));
    }
    let value = big_integer_attr(cx, signed(value, width), Type::I64);
    Ok(cx.dialect_attr(def_name!("smt.bv"), &[Some(value), Some(cx.type_attr(ty))]))
}

fn print_constant(syntax: &Syntax, cx: &Context, params: Params<'_>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Some(&Some(value)) = params.first() else { return Ok(()) };
    write!(out, "<{}>", show_param(syntax, cx, &ParamKind::BigInt, value))
}
