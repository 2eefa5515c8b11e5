//! Small parts that the hand-written forms of several dialects have.

use ir::{Attr, Checked, Context, DefName, HookedOps, Op, Type, Value};
use syntax::{Brackets, Hooks, OpState, ParseOp, Parsed, Parser, PrintOp, Printer, Slots, Tok};

pub(crate) const WRONG_ATTRIBUTE: &str = "invalid kind of attribute specified";

/// Gives ops a hand-written form.
pub(crate) fn add_form(hooks: &mut Hooks, ops: impl Into<HookedOps>, parse: ParseOp, print: PrintOp) {
    let ops = ops.into();
    hooks.parse_op(&ops, parse);
    hooks.print_op(ops, print);
}

/// An attribute that passes the test, or one that is opaque.
pub(crate) fn attr_where(p: &mut Parser<'_>, test: impl FnOnce(Attr) -> bool) -> Parsed<Attr> {
    typed_attr_where(p, None, test)
}

/// As [`attr_where`]. `ty` is the type that the context gives it.
pub(crate) fn typed_attr_where(p: &mut Parser<'_>, ty: Option<Type>, test: impl FnOnce(Attr) -> bool) -> Parsed<Attr> {
    let (start, attr) = (p.range(), p.attr_of_type(ty)?);
    if !attr.is_exact() || test(attr) { Ok(attr) } else { p.fail_at(start, WRONG_ATTRIBUTE) }
}

/// An attribute for which `read`, such as [`Attr::as_type`], gives something.
pub(crate) fn attr_of_kind<'a, T>(p: &mut Parser<'a>, read: fn(Attr, &'a Context) -> Option<T>) -> Parsed<Attr> {
    let cx = p.cx;
    attr_where(p, |attr| read(attr, cx).is_some())
}

/// The dialect attribute `def`, written in full.
pub(crate) fn attr_of_def(p: &mut Parser<'_>, def: DefName) -> Parsed<Attr> {
    let cx = p.cx;
    attr_where(p, |attr| attr.is(cx, def))
}

pub(crate) fn symbol_reference(p: &mut Parser<'_>) -> Parsed<Attr> {
    attr_of_kind(p, Attr::as_symbol_ref)
}

/// An attribute, and what `read` makes of it. The parser needs that to go on, so it gives up on one that is opaque.
pub(crate) fn attr_as<T>(
    p: &mut Parser<'_>,
    ty: Option<Type>,
    read: impl FnOnce(Attr) -> Option<T>,
) -> Parsed<(Attr, T)> {
    let (start, attr) = (p.range(), p.attr_of_type(ty)?);
    match read(attr) {
        Some(value) => Ok((attr, value)),
        None if attr.is_exact() => p.fail_at(start, WRONG_ATTRIBUTE),
        None => p.give_up(),
    }
}

/// `%value : type`, into the slot `at` and the one behind it.
pub(crate) fn typed_operand<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>, at: usize) -> Parsed {
    slots.operands(at).push(p.operand()?);
    p.colon_type().map(|ty| slots.types(at + 1).push(ty))
}

/// What [`typed_operand`] reads.
pub(crate) fn print_typed(out: &mut Printer<'_>, value: Value<'_>) {
    out.typed_values([value]);
}

/// `(%a, %b : i32, i32)`, whose operands are added and counted.
pub(crate) fn parse_operand_group<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<usize> {
    let (start, uses, types) = in_parens(p, |p| Ok((p.range(), p.operands(Brackets::None)?, p.colon_types()?)))?;
    p.add_typed_operands(op, &uses, &types, start).map(|()| uses.len())
}

/// `keyword(%a, %b : i32, i32)`, or nothing if there are no values.
pub(crate) fn print_operand_group(out: &mut Printer<'_>, keyword: &str, values: ir::Values<'_>) {
    if !values.is_empty() {
        out.write(format_args!("{keyword}("));
        out.typed_values(values);
        out.text(")");
    }
}

/// `before(%a, %b)`.
pub(crate) fn parenthesized<'v>(out: &mut Printer<'_>, before: &str, values: impl IntoIterator<Item = Value<'v>>) {
    out.write(format_args!("{before}("));
    out.values(values);
    out.text(")");
}

pub(crate) fn print_colon_type(out: &mut Printer<'_>, ty: Type) {
    out.text(" : ");
    out.ty(ty);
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

/// What [`parse_name`] reads, with a blank before it.
pub(crate) fn print_name(out: &mut Printer<'_>, op: Op<'_>) -> Checked {
    let name = op.attr("sym_name")?;
    out.text(" ");
    out.symbol_name(name);
    Some(())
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
