//! Small parts that the hand-written syntax of several dialects' types and attributes has.

use std::fmt::{self, Display, Formatter};

use ir::{Attr, Context};
use syntax::{Parsed, Parser, Syntax, Tok, show_size};

use crate::params::integer_array;

pub(crate) fn in_angles<'a, T>(p: &mut Parser<'a>, body: impl FnOnce(&mut Parser<'a>) -> Parsed<T>) -> Parsed<T> {
    p.expect(Tok::Less)?;
    let value = body(p)?;
    p.expect(Tok::Greater).map(|()| value)
}

/// Refuses a mnemonic that the dialect lacks. The message is `before` and then the mnemonic.
pub(crate) fn refuse_mnemonic<T>(p: &mut Parser<'_>, before: &str) -> Parsed<T> {
    let (start, mnemonic) = (p.range(), p.keyword()?);
    p.fail_at(start, format_args!("{before}{mnemonic}"))
}

/// `8x16xf32`, as two parameters.
pub(crate) fn parse_shaped(p: &mut Parser<'_>, allows_dynamic: bool) -> Parsed<[Option<Attr>; 2]> {
    let shape = integer_array(p.cx, p.dimension_list(allows_dynamic, true)?);
    Ok([shape, p.cx.type_attr(p.ty()?)].map(Some))
}

/// `<8x16xf32, #attribute>`: what [`parse_shaped`] reads, and the other parameters that are present.
pub(crate) fn print_shaped(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let [Some(shape), Some(element), attrs @ ..] = params else { return Ok(()) };
    write!(out, "<{}{}", show_dimensions(&shape.as_int_array(cx).unwrap_or_default()), element.show(cx))?;
    attrs.iter().flatten().try_for_each(|attr| write!(out, ", {}", attr.show(cx)))?;
    out.write_str(">")
}

/// `4x?x`.
pub(crate) fn show_dimensions(sizes: &[i64]) -> impl Display {
    fmt::from_fn(move |out| sizes.iter().try_for_each(|&size| write!(out, "{}x", show_size(size))))
}

/// `<first, second>`: the parameters that are present, each as a type or an attribute.
pub(crate) fn print_params(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    out.write_str("<")?;
    write_list(params.iter().flatten().map(|param| param.show(cx)), out)?;
    out.write_str(">")
}

/// Items with commas between them.
pub(crate) fn write_list(items: impl Iterator<Item = impl Display>, out: &mut Formatter<'_>) -> fmt::Result {
    items.enumerate().try_for_each(|(index, item)| write!(out, "{}{item}", if index == 0 { "" } else { ", " }))
}
