//! Attributes. Equal attributes have equal ids.

use std::fmt;
use std::num::NonZeroU32;

use num_bigint::BigInt;

use crate::spec::DefSpec;
use crate::types::INEXACT;
use crate::{AffineMap, Context, DefName, IntegerSet, Name, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Attr(NonZeroU32);

pub type NamedAttr = (Name, Attr);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrKind {
    /// The value of an alias whose definition is broken, or a default that we could not read.
    Unknown,
    Unit,
    /// The value is sign-extended, unless the type is unsigned or `i1`.
    Integer {
        value: i128,
        ty: Type,
    },
    /// An integer that `i128` cannot hold.
    BigInteger {
        value: BigInt,
        ty: Type,
    },
    Float {
        bits: u128,
        ty: Type,
    },
    String {
        bytes: Box<[u8]>,
        ty: Option<Type>,
    },
    Type(Type),
    Array(Box<[Attr]>),
    /// Sorted by the text of the names.
    Dictionary(Box<[NamedAttr]>),
    /// `@a::@b`, as string attributes.
    SymbolRef(Box<[Attr]>),
    AffineMap(AffineMap),
    IntegerSet(IntegerSet),
    Strided {
        strides: Box<[i64]>,
        offset: i64,
    },
    /// `array<i32: 1, 2>`. Floats are held as their bits.
    DenseArray {
        element: Type,
        values: Box<[i64]>,
    },
    DenseElements {
        ty: Type,
        data: DenseData,
    },
    SparseElements {
        ty: Type,
        indices: Attr,
        values: Attr,
    },
    DenseResource {
        ty: Type,
        key: Box<str>,
    },
    Location(Location),
    Distinct {
        id: u64,
        referenced: Attr,
    },
    Dialect(Instance),
    /// An attribute that we cannot read, as it was written, with its `#`.
    Opaque {
        text: Box<str>,
        ty: Option<Type>,
    },
}

/// The elements of `dense<...>`. A splat holds one element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DenseData {
    /// Little-endian elements, each padded to whole bytes. A complex number is its two parts.
    Bytes(Box<[u8]>),
    Strings(Box<[Box<[u8]>]>),
    /// A large payload that was checked and then left in the text.
    Unread,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Unknown,
    /// `end` is a line and a column.
    File {
        file: Name,
        line: u32,
        column: u32,
        end: Option<(u32, u32)>,
    },
    Named {
        name: Name,
        child: Option<Attr>,
    },
    CallSite {
        callee: Attr,
        caller: Attr,
    },
    Fused {
        locations: Box<[Attr]>,
        metadata: Option<Attr>,
    },
}

/// A dialect's type or attribute. Parameters are in the order of its definition, each held as the nearest builtin
/// attribute: a number or enum as an `i64` integer, a list as an array. An absent optional parameter holds
/// [`crate::spec::ParamSpec::default_value`], so that equal instances have one form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub def: DefName,
    pub params: Box<[Option<Attr>]>,
}

impl Instance {
    pub(crate) fn param(&self, spec: &DefSpec, name: &str) -> Option<Attr> {
        *self.params.get(spec.parameters.iter().position(|parameter| parameter.name == name)?)?
    }
}

impl Context {
    pub fn attr(&self, kind: AttrKind) -> Attr {
        let is_exact = match &kind {
            AttrKind::Unknown | AttrKind::Opaque { .. } => false,
            AttrKind::Integer { ty, .. }
            | AttrKind::BigInteger { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::Type(ty)
            | AttrKind::DenseElements { ty, .. }
            | AttrKind::SparseElements { ty, .. }
            | AttrKind::DenseResource { ty, .. } => ty.is_exact(),
            AttrKind::String { ty, .. } => ty.is_none_or(Type::is_exact),
            AttrKind::Array(items) => items.iter().all(|item| item.is_exact()),
            AttrKind::Dictionary(entries) => entries.iter().all(|(_, value)| value.is_exact()),
            AttrKind::Dialect(instance) => instance.params.iter().flatten().all(|param| param.is_exact()),
            _ => true,
        };
        let family = usize::from(matches!(kind, AttrKind::Location(_)));
        Attr::from_index(self.attrs.intern_in(family, kind), is_exact)
    }

    /// `value` must already be in the range of `ty`.
    pub fn integer_attr(&self, value: impl Into<i128>, ty: Type) -> Attr {
        self.attr(AttrKind::Integer { value: value.into(), ty })
    }

    pub fn string_attr(&self, text: impl AsRef<[u8]>) -> Attr {
        self.attr(AttrKind::String { bytes: text.as_ref().into(), ty: None })
    }

    pub fn type_attr(&self, ty: Type) -> Attr {
        self.attr(AttrKind::Type(ty))
    }

    pub fn array_attr(&self, items: impl IntoIterator<Item = Attr>) -> Attr {
        self.attr(AttrKind::Array(items.into_iter().collect()))
    }

    pub fn dictionary_attr(&self, entries: impl IntoIterator<Item = NamedAttr>) -> Attr {
        let mut entries: Box<[NamedAttr]> = entries.into_iter().collect();
        entries.sort_by_key(|(name, _)| name.text(self));
        self.attr(AttrKind::Dictionary(entries))
    }

    pub fn dense_array_attr(&self, element: Type, values: impl IntoIterator<Item = i64>) -> Attr {
        self.attr(AttrKind::DenseArray { element, values: values.into_iter().collect() })
    }

    /// `dense<[1, 2]> : ty`, where `ty` holds integers or indices. Each value wraps to the element's width.
    pub fn dense_ints_attr(&self, ty: Type, values: &[i64]) -> Option<Attr> {
        let width = dense_int_width(self, ty)?;
        let size = width.div_ceil(8) as usize;
        let mut bytes = Vec::new();
        for value in values {
            let extension = std::iter::repeat(if *value < 0 { u8::MAX } else { 0 });
            bytes.extend(value.to_le_bytes().into_iter().chain(extension).take(size));
            *bytes.last_mut()? &= u8::MAX >> (width.wrapping_neg() % 8);
        }
        if bytes.iter().skip(size).zip(&bytes).all(|(later, earlier)| later == earlier) {
            bytes.truncate(size);
        }
        Some(self.attr(AttrKind::DenseElements { ty, data: DenseData::Bytes(bytes.into()) }))
    }

    /// `@name`.
    pub fn symbol_ref_attr(&self, name: &str) -> Attr {
        self.attr(AttrKind::SymbolRef([self.string_attr(name)].into()))
    }

    pub fn affine_map_attr(&self, map: AffineMap) -> Attr {
        self.attr(AttrKind::AffineMap(map))
    }

    pub fn dialect_attr(&self, def: DefName, params: &[Option<Attr>]) -> Attr {
        self.attr(AttrKind::Dialect(Instance { def, params: params.into() }))
    }
}

impl Attr {
    #[inline]
    pub fn id(self) -> u32 {
        self.0.get()
    }

    pub const UNKNOWN: Attr = Attr::from_index(0, false);
    pub const UNIT: Attr = Attr::from_index(1, true);
    pub const FALSE: Attr = Attr::from_index(2, true);
    pub const TRUE: Attr = Attr::from_index(3, true);
    pub(crate) const FIXED: [AttrKind; 4] = [
        AttrKind::Unknown,
        AttrKind::Unit,
        AttrKind::Integer { value: 0, ty: Type::I1 },
        AttrKind::Integer { value: 1, ty: Type::I1 },
    ];

    /// Index 0 is inexact, so no id is zero.
    const fn from_index(index: u32, is_exact: bool) -> Attr {
        Attr(
            NonZeroU32::new(index | if is_exact { 0 } else { INEXACT })
                .expect("only the unknown attribute has index 0"),
        )
    }

    pub const fn bool(value: bool) -> Attr {
        if value { Attr::TRUE } else { Attr::FALSE }
    }

    #[inline]
    pub fn kind(self, cx: &Context) -> &AttrKind {
        cx.attrs.get(self.0.get() & !INEXACT)
    }

    /// False if any part is unknown or opaque.
    #[inline]
    pub fn is_exact(self) -> bool {
        self.0.get() & INEXACT == 0
    }

    pub fn show(self, cx: &Context) -> impl fmt::Display {
        fmt::from_fn(move |out| cx.spelling.write_attr(cx, self, out))
    }

    /// The type of a builtin typed attribute.
    pub fn ty(self, cx: &Context) -> Option<Type> {
        match self.kind(cx) {
            AttrKind::Unknown => Some(Type::UNKNOWN),
            AttrKind::Integer { ty, .. }
            | AttrKind::BigInteger { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::DenseElements { ty, .. }
            | AttrKind::SparseElements { ty, .. }
            | AttrKind::DenseResource { ty, .. } => Some(*ty),
            AttrKind::String { ty, .. } | AttrKind::Opaque { ty, .. } => Some(ty.unwrap_or(Type::NONE)),
            _ => None,
        }
    }

    /// The value of an integer attribute. An unsigned one above `i64::MAX` wraps, as in MLIR.
    pub fn as_int(self, cx: &Context) -> Option<i64> {
        match self.kind(cx) {
            AttrKind::Integer { value, .. } => {
                i64::try_from(*value).ok().or_else(|| u64::try_from(*value).ok().map(u64::cast_signed))
            }
            _ => None,
        }
    }

    pub fn as_bool(self) -> Option<bool> {
        (self == Attr::TRUE || self == Attr::FALSE).then_some(self == Attr::TRUE)
    }

    pub fn as_bytes(self, cx: &Context) -> Option<&[u8]> {
        match self.kind(cx) {
            AttrKind::String { bytes, .. } => Some(bytes),
            _ => None,
        }
    }

    pub fn as_str(self, cx: &Context) -> Option<&str> {
        str::from_utf8(self.as_bytes(cx)?).ok()
    }

    pub fn as_type(self, cx: &Context) -> Option<Type> {
        match self.kind(cx) {
            AttrKind::Type(ty) => Some(*ty),
            _ => None,
        }
    }

    pub fn as_array(self, cx: &Context) -> Option<&[Attr]> {
        match self.kind(cx) {
            AttrKind::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_dictionary(self, cx: &Context) -> Option<&[NamedAttr]> {
        match self.kind(cx) {
            AttrKind::Dictionary(entries) => Some(entries),
            _ => None,
        }
    }

    /// The entry of a dictionary.
    pub fn entry(self, cx: &Context, name: &str) -> Option<Attr> {
        find_attr(cx, self.as_dictionary(cx)?, name)
    }

    pub fn as_dense_array(self, cx: &Context) -> Option<&[i64]> {
        match self.kind(cx) {
            AttrKind::DenseArray { values, .. } => Some(values),
            _ => None,
        }
    }

    /// The elements of a `dense<...>` of integers no wider than 64 bits, sign-extended unless unsigned or `i1`.
    pub fn as_dense_ints(self, cx: &Context) -> Option<impl ExactSizeIterator<Item = i64> + Clone> {
        let AttrKind::DenseElements { ty, data: DenseData::Bytes(bytes) } = self.kind(cx) else { return None };
        let width = dense_int_width(cx, *ty).filter(|width| (1..=64).contains(width))?;
        let is_unsigned = width == 1 || ty.element(cx)?.signedness(cx) == Some(crate::Signedness::Unsigned);
        let (size, spare) = (width.div_ceil(8) as usize, if is_unsigned { 0 } else { 64 - width });
        let elements = 0..usize::try_from(ty.element_count(cx)?).ok()?;
        Some(elements.map(move |index| {
            let element = bytes.chunks(size).nth(index).unwrap_or(bytes);
            element.iter().rev().fold(0i64, |value, &byte| value << 8 | i64::from(byte)) << spare >> spare
        }))
    }

    /// The values of an array of integer attributes.
    pub fn as_int_array(self, cx: &Context) -> Option<Vec<i64>> {
        self.as_array(cx)?.iter().map(|item| item.as_int(cx)).collect()
    }

    pub fn as_symbol_ref(self, cx: &Context) -> Option<&[Attr]> {
        match self.kind(cx) {
            AttrKind::SymbolRef(path) => Some(path),
            _ => None,
        }
    }

    /// The last name of a symbol reference, without its `@`.
    pub fn symbol_leaf(self, cx: &Context) -> Option<&str> {
        self.as_symbol_ref(cx)?.last()?.as_str(cx)
    }

    pub fn as_affine_map(self, cx: &Context) -> Option<&AffineMap> {
        match self.kind(cx) {
            AttrKind::AffineMap(map) => Some(map),
            _ => None,
        }
    }

    pub fn as_location(self, cx: &Context) -> Option<&Location> {
        match self.kind(cx) {
            AttrKind::Location(location) => Some(location),
            _ => None,
        }
    }

    pub fn instance(self, cx: &Context) -> Option<&Instance> {
        match self.kind(cx) {
            AttrKind::Dialect(instance) => Some(instance),
            _ => None,
        }
    }

    /// The parameters, if this is the dialect attribute `def`.
    pub fn params_of(self, cx: &Context, def: DefName) -> Option<&[Option<Attr>]> {
        self.instance(cx).filter(|instance| instance.def == def).map(|instance| &*instance.params)
    }

    pub fn is(self, cx: &Context, def: DefName) -> bool {
        self.params_of(cx, def).is_some()
    }

    /// The parameter of a dialect attribute that ODS calls `name`.
    pub fn param(self, cx: &Context, name: &str) -> Option<Attr> {
        let instance = self.instance(cx)?;
        instance.param(cx.registry.attr_def(instance.def)?, name)
    }

    /// The number behind an enum, whether it is stored as an integer or wrapped in a dialect attribute.
    pub fn as_enum(self, cx: &Context) -> Option<i64> {
        match self.instance(cx).map(|instance| &*instance.params) {
            Some([Some(value)]) => value.as_int(cx),
            _ => self.as_int(cx),
        }
    }
}

fn dense_int_width(cx: &Context, ty: Type) -> Option<u32> {
    ty.element(cx).and_then(|element| if element == Type::INDEX { Some(64) } else { element.integer_width(cx) })
}

pub fn find_attr(cx: &Context, attrs: &[NamedAttr], name: &str) -> Option<Attr> {
    attrs.iter().find(|(key, _)| key.text(cx) == name).map(|(_, value)| *value)
}
