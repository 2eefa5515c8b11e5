//! Derived types. A `!fir.type` has only its name as a parameter, so it can refer to itself. Its members are a
//! declaration of the section, under that name: an array of the length parameters, the fields and whether it is packed.

use std::fmt::{self, Formatter};

use ir::{Attr, Context, Type};
use rustc_hash::FxHashSet;
use syntax::{Brackets, Parsed, Parser, Syntax, Tok};

use super::types::{FirType, Kind};
use crate::recursive_types::{is_being_printed, while_printing};

/// The length parameters or the fields of a derived type.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    cx: &'a Context,
    /// Names and types, in turns.
    items: &'a [Attr],
}

impl PartialEq for Members<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<'a> Members<'a> {
    pub fn len(self) -> usize {
        self.items.len() / 2
    }

    pub fn is_empty(self) -> bool {
        self.items.is_empty()
    }

    pub fn name(self, index: usize) -> Option<&'a str> {
        self.items.chunks(2).nth(index)?.first()?.as_str(self.cx)
    }

    /// `None` also for a type that is not fully known.
    pub fn ty(self, index: usize) -> Option<FirType<'a>> {
        let ty = self.items.chunks(2).nth(index)?.last()?.as_type(self.cx)?;
        ty.is_exact().then(|| FirType::new(self.cx, ty))
    }

    pub fn position(self, name: &str) -> Option<usize> {
        (0..self.len()).find(|index| self.name(*index) == Some(name))
    }

    pub fn types(self) -> impl Iterator<Item = FirType<'a>> {
        (0..self.len()).filter_map(move |index| self.ty(index))
    }

    fn have_new_names(self, seen: &mut FxHashSet<Attr>) -> bool {
        self.items.iter().step_by(2).all(|name| seen.insert(*name))
    }

    fn write(self, open: &str, close: &str, out: &mut Formatter<'_>) -> fmt::Result {
        for (index, member) in self.items.chunks(2).enumerate() {
            let (before, name) = (if index == 0 { open } else { "," }, self.name(index).unwrap_or_default());
            write!(out, "{before}{name}:{}", member[member.len() - 1].show(self.cx))?;
        }
        out.write_str(if self.is_empty() { "" } else { close })
    }
}

impl<'a> FirType<'a> {
    fn declared_part(self, index: usize) -> Option<Attr> {
        let body = (self.kind == Kind::Record).then(|| self.cx.declared(self.cx.type_attr(self.id)))??;
        body.as_array(self.cx)?.get(index).copied()
    }

    fn members(self, index: usize) -> Members<'a> {
        let items = self.declared_part(index).and_then(|list| list.as_array(self.cx));
        Members { cx: self.cx, items: items.unwrap_or_default() }
    }

    /// None, unless it is a derived type.
    pub fn length_parameters(self) -> Members<'a> {
        self.members(0)
    }

    pub fn fields(self) -> Members<'a> {
        self.members(1)
    }

    /// Whether a field passes the test, here or in a field of a derived type for which `enter` holds.
    pub fn has_field(self, enter: impl Fn(Self) -> bool, test: impl Fn(Self) -> bool) -> bool {
        let (mut pending, mut seen) = (smallvec::SmallVec::<[Self; 4]>::from_slice(&[self]), FxHashSet::default());
        while let Some(record) = pending.pop() {
            for field in enter(record).then(|| record.fields().types()).into_iter().flatten() {
                if test(field) {
                    return true;
                } else if field.kind == Kind::Record && seen.insert(field.id) {
                    pending.push(field);
                }
            }
        }
        false
    }

    pub fn has_dynamic_size(self) -> bool {
        let is_dynamic = |ty: Self| ty.has_dynamic_shape() || ty.has_dynamic_length();
        let is_parameterized = |ty: Self| !ty.length_parameters().is_empty();
        is_dynamic(self) || is_dynamic(self.scalar()) || self.scalar().has_field(is_parameterized, is_dynamic)
    }
}

/// `<name(len:i32){field:f32}>`, with `<{...}>` if it is packed, or `<name>`.
pub(super) fn parse(p: &mut Parser<'_>) -> Parsed<Type> {
    let (cx, start) = (p.cx, p.range());
    p.expect(Tok::Less)?;
    let ty = Kind::Record.with(cx, &[Some(cx.string_attr(p.keyword()?))]);
    let key = cx.type_attr(ty);
    let (lengths, fields, is_packed) = p.inside_declaration(key, |p| {
        let lengths = parse_members(p, Brackets::OptionalParen)?;
        let is_packed = p.eat(Tok::Less);
        let fields = parse_members(p, Brackets::OptionalBrace)?;
        if is_packed {
            p.expect(Tok::Greater)?;
        }
        p.expect(Tok::Greater).map(|()| (lengths, fields, is_packed))
    })?;
    if lengths.is_empty() && fields.is_empty() {
        if !p.is_inside_declaration(key) {
            p.lean_on_declaration(key);
        }
        return Ok(ty);
    }
    let lists = [&lengths, &fields].map(|list| cx.array_attr(list.iter().copied()));
    let body = cx.array_attr([lists[0], lists[1], Attr::bool(is_packed)]);
    if let Err(first) = p.declare(key, body)
        && first.is_exact()
        && body.is_exact()
        && first.as_array(cx).is_some_and(|first| !first.starts_with(&lists))
    {
        return p.fail_at(start, "cannot redefine record type members");
    }
    match fault_in(Members { cx, items: &lengths }, Members { cx, items: &fields }) {
        Some(message) => p.fail_at(start, message),
        None => Ok(ty),
    }
}

fn parse_members(p: &mut Parser<'_>, brackets: Brackets) -> Parsed<Vec<Attr>> {
    let (start, mut items) = (p.range(), Vec::new());
    p.list(brackets, |p| {
        items.extend([p.cx.string_attr(p.keyword()?), p.cx.type_attr(p.colon_type()?)]);
        Ok(())
    })?;
    if items.is_empty() && p.range() != start { p.fail_at(start, "expected valid keyword") } else { Ok(items) }
}

fn fault_in(lengths: Members<'_>, fields: Members<'_>) -> Option<&'static str> {
    use Kind::{BoxChar, Field, Len, Ref, Shape, ShapeShift, Shift, Slice, TypeDesc};
    let is_no_field = |ty: FirType<'_>| {
        matches!(ty.kind, BoxChar | Shape | ShapeShift | Shift | Slice | Field | Len | Ref | TypeDesc)
    };
    let mut names = FxHashSet::default();
    if lengths.types().any(|ty| !matches!(ty.kind, Kind::Integer | Kind::Int)) {
        Some("LEN parameter must be integral type")
    } else if fields.types().any(is_no_field) {
        Some("field parameter has invalid type")
    } else if !lengths.have_new_names(&mut names) {
        Some("LEN parameter cannot have duplicate name")
    } else {
        (!fields.have_new_names(&mut names)).then_some("field cannot have duplicate name")
    }
}

pub(super) fn print(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let ty = FirType::new(cx, Kind::Record.with(cx, params));
    write!(out, "<{}", ty.param(0).and_then(|name| name.as_str(cx)).unwrap_or_default())?;
    if !is_being_printed(ty.id) {
        let (open, close) = if ty.declared_part(2) == Some(Attr::TRUE) { ("<{", "}>") } else { ("{", "}") };
        while_printing(ty.id, || {
            ty.length_parameters().write("(", ")", out).and_then(|()| ty.fields().write(open, close, out))
        })?;
    }
    out.write_str(">")
}
