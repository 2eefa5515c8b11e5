//! The values of spec expressions.

use std::rc::Rc;

use super::decide;
use crate::spec::Expr;
use crate::{Attr, AttrKind, Context, Op, Region, Type, TypeKind, Values};

/// Lists come in several borrowed forms so that checking valid IR allocates nothing.
#[derive(Clone)]
pub enum Datum<'a> {
    Unknown,
    /// An absent operand, attribute or parameter.
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(&'a [u8]),
    Type(Type),
    Attr(Attr),
    Op(Op<'a>),
    Region(Region<'a>),
    Ints(&'a [i64]),
    Bools(&'a [bool]),
    Types(&'a [Type]),
    Attrs(&'a [Attr]),
    /// The types of operands or results.
    Values(Values<'a>),
    /// Integer literals in a spec.
    Literals(&'a [Expr]),
    /// A type this many times.
    Repeated(usize, Type),
    List(Rc<[Datum<'a>]>),
}

impl<'a> Datum<'a> {
    /// As C++ converts it to `bool`.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Bool(truth) => Some(*truth),
            Self::Null => Some(false),
            Self::Int(value) => Some(*value != 0),
            // A string converts only as the content of a `std::optional`.
            Self::Type(_) | Self::Attr(_) | Self::Op(_) | Self::Str(_) => Some(true),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i128> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Bool(truth) => Some((*truth).into()),
            _ => None,
        }
    }

    pub fn as_type(&self) -> Option<Type> {
        if let Self::Type(ty) = self { Some(*ty) } else { None }
    }

    pub fn as_attr(&self) -> Option<Attr> {
        if let Self::Attr(attr) = self { Some(*attr) } else { None }
    }

    /// An integer that fits `T`.
    pub(super) fn narrow<T: TryFrom<i128>>(&self) -> Option<T> {
        self.as_int()?.try_into().ok()
    }

    pub(super) fn length(&self) -> Option<usize> {
        Some(match self {
            Self::Ints(items) => items.len(),
            Self::Bools(items) => items.len(),
            Self::Types(items) => items.len(),
            Self::Attrs(items) => items.len(),
            Self::Values(items) => items.len(),
            Self::Literals(items) => items.len(),
            Self::Repeated(count, _) => *count,
            Self::List(items) => items.len(),
            _ => return None,
        })
    }

    pub(super) fn item(&self, index: usize) -> Option<Self> {
        Some(match self {
            Self::Ints(items) => (*items.get(index)?).into(),
            Self::Bools(items) => (*items.get(index)?).into(),
            Self::Types(items) => (*items.get(index)?).into(),
            Self::Attrs(items) => (*items.get(index)?).into(),
            Self::Values(items) => items.get(index)?.ty().into(),
            Self::Literals(items) => match items.get(index)? {
                Expr::Int(value) => (*value).into(),
                _ => Self::Unknown,
            },
            Self::Repeated(count, ty) if index < *count => (*ty).into(),
            Self::List(items) => items.get(index)?.clone(),
            _ => return None,
        })
    }

    /// The elements, if it is a list.
    pub fn items(&self) -> Option<impl Iterator<Item = Self>> {
        Some((0..self.length()?).map(|index| self.item(index).into()))
    }

    pub(super) fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Type(a), Self::Type(b)) => (a == b || a.differs_from(*b)).then_some(a == b),
            (Self::Attr(a), Self::Attr(b)) => (a == b || (a.is_exact() && b.is_exact())).then_some(a == b),
            (Self::Str(a), Self::Str(b)) => Some(a == b),
            (Self::Int(_) | Self::Bool(_), _) => Some(self.as_int()? == other.as_int()?),
            (Self::Null, Self::Null) => Some(true),
            _ if self.length()? != other.length()? => Some(false),
            _ => decide(false, self.items()?.zip(other.items()?).map(|(a, b)| a.equals(&b))),
        }
    }

    /// What a builtin attribute wraps. Anything but an attribute stays as it is.
    pub(super) fn unwrapped(self, cx: &'a Context) -> Self {
        let Self::Attr(attr) = self else { return self };
        match attr.kind(cx) {
            AttrKind::Integer { value, .. } => Self::Int(*value),
            AttrKind::String { bytes, .. } => Self::Str(bytes),
            AttrKind::Type(ty) => (*ty).into(),
            AttrKind::Array(items) => Self::Attrs(items),
            AttrKind::DenseArray { element, values } if element.is_integer(cx) => Self::Ints(values),
            _ => Self::Unknown,
        }
    }

    /// Whether not even its class is known.
    pub(super) fn is_obscure(&self, cx: &Context) -> bool {
        matches!(self, Self::Unknown) || self.opaque_text(cx).is_some()
    }

    pub(super) fn opaque_text<'c>(&self, cx: &'c Context) -> Option<&'c str> {
        match self {
            Self::Type(ty) if let TypeKind::Opaque(text) = ty.kind(cx) => Some(text),
            Self::Attr(attr) if let AttrKind::Opaque { text, .. } = attr.kind(cx) => Some(text),
            _ => None,
        }
    }
}

impl From<bool> for Datum<'_> {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<i64> for Datum<'_> {
    fn from(value: i64) -> Self {
        Self::Int(value.into())
    }
}

impl From<Type> for Datum<'_> {
    fn from(ty: Type) -> Self {
        if ty == Type::UNKNOWN { Self::Unknown } else { Self::Type(ty) }
    }
}

impl From<Attr> for Datum<'_> {
    fn from(attr: Attr) -> Self {
        if attr == Attr::UNKNOWN { Self::Unknown } else { Self::Attr(attr) }
    }
}

impl<'a> From<&'a [Type]> for Datum<'a> {
    fn from(types: &'a [Type]) -> Self {
        Self::Types(types)
    }
}

/// `None` is unknown.
impl<'a, T: Into<Datum<'a>>> From<Option<T>> for Datum<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Into::into)
    }
}
