//! The syntax of each kind of parameter, which is that of MLIR's `FieldParser`s.

use std::fmt::{self, Display};

use ir::spec::{Class, ParamKind, ParamSpec};
use ir::{Attr, AttrKind, Context, DefName, FloatKind, Type};

use super::{Entity, show_enum, show_stripped_attr, show_stripped_type};
use crate::{Brackets, Parsed, Parser, Syntax, Tok, float_text, show_affine_map, write_dense_array_items};

impl Parser<'_> {
    /// A value of this kind, as [`ir::Instance`] holds it. An array has at least one element, and no brackets.
    pub fn param(&mut self, kind: &ParamKind) -> Parsed<Attr> {
        let cx = self.cx;
        Ok(match kind {
            ParamKind::Unknown => return self.give_up(),
            ParamKind::Bool => Attr::bool(self.sized_integer(1, false)? != 0),
            ParamKind::Int { width, signed } => cx.integer_attr(self.sized_integer(*width, *signed)?, Type::I64),
            ParamKind::BigInt => {
                let (value, ty) = (self.big_integer()?, Type::I64);
                cx.attr(
                    i128::try_from(&value)
                        .map_or(AttrKind::BigInteger { value, ty }, |value| AttrKind::Integer { value, ty }),
                )
            }
            ParamKind::Float => cx.attr(AttrKind::Float { bits: self.float(FloatKind::F64)?, ty: Type::F64 }),
            ParamKind::String => cx.string_attr(self.string()?),
            ParamKind::Type(Some(Class::Def(def))) => cx.type_attr(self.stripped_type(DefName::new(def))?),
            ParamKind::Type(class) => cx.type_attr(self.of_class(class.as_ref())?),
            ParamKind::Attr(Some(Class::Def(def))) => self.stripped_attr(DefName::new(def), None)?,
            ParamKind::Attr(class) => match class.as_ref().and_then(dense_element) {
                Some(element) if !self.at(Tok::Hash) => self.dense_array_body(element)?,
                _ => self.of_class(class.as_ref())?,
            },
            ParamKind::AffineMap => cx.affine_map_attr(self.affine_map()?),
            ParamKind::Enum(spec) => cx.integer_attr(self.enum_value(spec)?.cast_signed(), Type::I64),
            ParamKind::Array(element) => cx.array_attr(self.collect(Brackets::None, |p| p.param(element))?),
        })
    }

    /// As [`Parser::param`], but a `std::optional` may be absent.
    pub(super) fn declared_param(&mut self, spec: &ParamSpec) -> Parsed<Option<Attr>> {
        let start = self.range();
        match &spec.kind {
            ParamKind::Attr(class) if spec.is_std_optional() => match (self.optional_attr(None)?, class) {
                (Some(attr), Some(class)) => self.require_class(class, attr, start).map(Some),
                (attr, _) => Ok(attr),
            },
            ParamKind::Bool | ParamKind::Int { .. } if !self.at_integer_value() && spec.is_std_optional() => Ok(None),
            ParamKind::Enum(_) if !matches!(self.peek(), Tok::Word | Tok::String) && spec.is_std_optional() => Ok(None),
            kind => self.param(kind).map(Some),
        }
    }

    /// Whether [`Parser::sized_integer`] would find something to read.
    pub fn at_integer_value(&self) -> bool {
        matches!(self.peek(), Tok::Integer | Tok::Minus) || self.at_keyword("true") || self.at_keyword("false")
    }

    /// An integer that fits a C++ type of this width. An unsigned one above `i64::MAX` wraps.
    pub fn sized_integer(&mut self, width: u32, signed: bool) -> Parsed<i64> {
        let (start, width) = (self.range(), width.clamp(1, 64));
        let value = match self.spelling().parse() {
            Ok(value) if self.eat(Tok::Integer) => value,
            _ if self.eat_keyword("true") => 1,
            _ if self.eat_keyword("false") => 0,
            _ => i128::try_from(self.big_integer()?).unwrap_or(i128::MAX),
        };
        if !(-1 << (width - 1)..1 << (width - u32::from(signed))).contains(&value) {
            return self.fail_at(self.range_from(start), "integer value too large");
        }
        Ok(if signed { value } else { value & ((1 << width) - 1) } as i64)
    }

    fn of_class<T: Entity>(&mut self, class: Option<&Class>) -> Parsed<T> {
        let start = self.range();
        let value = match class {
            Some(Class::Native(_)) => self.in_full_or_give_up(T::TOKEN, |p| T::parse(p, None))?,
            _ => T::parse(self, None)?,
        };
        class.map_or(Ok(value), |class| self.require_class(class, value, start))
    }
}

/// The element type of a dense array, which is written `[1, 2]`.
fn dense_element(class: &Class) -> Option<Type> {
    let Class::Builtin(name) = class else { return None };
    Some(match name.strip_prefix("Dense")?.strip_suffix("ArrayAttr")? {
        "Bool" => Type::I1,
        "I8" => Type::I8,
        "I16" => Type::I16,
        "I32" => Type::I32,
        "I64" => Type::I64,
        "F32" => Type::F32,
        "F64" => Type::F64,
        _ => return None,
    })
}

/// What [`Parser::param`] reads.
pub fn show_param(syntax: &Syntax, cx: &Context, kind: &ParamKind, value: Attr) -> impl Display {
    fmt::from_fn(move |out| write_param(syntax, cx, kind, value, out))
}

fn write_param(
    syntax: &Syntax,
    cx: &Context,
    kind: &ParamKind,
    value: Attr,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    match (kind, value.kind(cx)) {
        (ParamKind::Int { signed: false, .. }, AttrKind::Integer { value, .. }) => (*value as u64).fmt(out),
        (ParamKind::Int { .. } | ParamKind::BigInt, AttrKind::Integer { value, .. }) => value.fmt(out),
        (ParamKind::BigInt, AttrKind::BigInteger { value, .. }) => value.fmt(out),
        (ParamKind::Enum(spec), AttrKind::Integer { value, .. }) => show_enum(spec, *value as u64).fmt(out),
        (ParamKind::Float, AttrKind::Float { bits, ty: Type::F64 }) => {
            out.write_str(&float_text(FloatKind::F64, *bits))
        }
        (ParamKind::AffineMap, AttrKind::AffineMap(map)) => show_affine_map(map).fmt(out),
        (ParamKind::Type(Some(Class::Def(_))), AttrKind::Type(ty)) => show_stripped_type(syntax, cx, *ty).fmt(out),
        (ParamKind::Attr(Some(Class::Def(_))), _) => show_stripped_attr(syntax, cx, value).fmt(out),
        (ParamKind::Attr(Some(class)), AttrKind::DenseArray { element, values }) if dense_element(class).is_some() => {
            out.write_str("[")?;
            write_dense_array_items(cx, *element, values, out)?;
            out.write_str("]")
        }
        (ParamKind::Array(kind), AttrKind::Array(items)) => items.iter().enumerate().try_for_each(|(index, item)| {
            out.write_str(if index == 0 { "" } else { ", " })?;
            write_param(syntax, cx, kind, *item, out)
        }),
        _ => value.show(cx).fmt(out),
    }
}
