//! Small parts that the hand-written forms of several dialects have.

use ir::{Attr, Checked, Context, Op, Type};
use syntax::{OpState, Parsed, Parser, Printer, Tok};

/// An attribute that passes the test, or one that is opaque.
pub(crate) fn attr_where(p: &mut Parser<'_>, test: impl FnOnce(Attr) -> bool) -> Parsed<Attr> {
    typed_attr_where(p, None, test)
}

/// As [`attr_where`]. `ty` is the type that the context gives it.
pub(crate) fn typed_attr_where(p: &mut Parser<'_>, ty: Option<Type>, test: impl FnOnce(Attr) -> bool) -> Parsed<Attr> {
    let (start, attr) = (p.range(), p.attr_of_type(ty)?);
    if !attr.is_exact() || test(attr) { Ok(attr) } else { p.fail_at(start, "invalid kind of attribute specified") }
}

/// An attribute for which `read`, such as [`Attr::as_type`], gives something.
pub(crate) fn attr_of_kind<'a, T>(p: &mut Parser<'a>, read: fn(Attr, &'a Context) -> Option<T>) -> Parsed<Attr> {
    let cx = p.cx;
    attr_where(p, |attr| read(attr, cx).is_some())
}

pub(crate) fn in_parens<'a, T>(p: &mut Parser<'a>, body: impl FnOnce(&mut Parser<'a>) -> Parsed<T>) -> Parsed<T> {
    p.expect(Tok::LParen)?;
    let value = body(p)?;
    p.expect(Tok::RParen).map(|()| value)
}

/// An optional `keyword(attribute)`, where `read` is as for [`attr_of_kind`].
pub(crate) fn parse_clause<'a, T>(
    p: &mut Parser<'a>,
    op: &mut OpState<'a>,
    (keyword, attribute): (&str, &'a str),
    read: fn(Attr, &'a Context) -> Option<T>,
) -> Parsed {
    if p.eat_keyword(keyword) {
        let value = in_parens(p, |p| attr_of_kind(p, read))?;
        p.add_attr(op, attribute, value);
    }
    Ok(())
}

/// The `@name` of the symbol that the op defines.
pub(crate) fn parse_name<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    p.symbol_name().map(|name| p.add_attr(op, "sym_name", name))
}

/// A keyword that stands for a unit attribute.
pub(crate) fn parse_flag<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, keyword: &str, attribute: &'a str) {
    if p.eat_keyword(keyword) {
        p.add_attr(op, attribute, Attr::UNIT);
    }
}

pub(crate) fn print_flag(out: &mut Printer<'_>, op: Op<'_>, keyword: &str, attribute: &str) {
    if op.has_attr(attribute) {
        out.write(format_args!(" {keyword}"));
    }
}

/// For a form that has no place for other attributes than these.
pub(crate) fn has_only(op: Op<'_>, shown: &[&str]) -> Checked {
    op.attrs().all(|(name, _)| shown.contains(&name.text(op.cx()))).then_some(())
}
