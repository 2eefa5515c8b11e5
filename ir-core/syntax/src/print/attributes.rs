//! Builtin attributes and locations, as MLIR writes them.

use std::fmt::{self, Formatter, Write};

use ir::{Attr, AttrKind, Context, Location, Type};

use super::budget::{self, separated};
use super::elements::{float_text, write_dense, write_dense_array_items};
use super::{show_affine_map, show_integer_set, show_size};
use crate::Syntax;

/// Whether `: type` follows an attribute that has a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeSuffix {
    Always,
    /// Not if it is the `i64` or `f64` that a bare number has.
    UnlessDefault,
    Never,
}

impl Syntax {
    pub fn write_attr_with(
        &self,
        cx: &Context,
        attr: Attr,
        suffix: TypeSuffix,
        out: &mut Formatter<'_>,
    ) -> fmt::Result {
        budget::part(out, |out| {
            self.write_attr_kind(cx, attr, out)?;
            let ty = attr.ty(cx).or_else(|| crate::defs::own_type(cx, attr.instance(cx)?));
            let Some(ty) = ty.filter(|_| suffix != TypeSuffix::Never) else { return Ok(()) };
            let is_implied = match attr.kind(cx) {
                AttrKind::Unknown | AttrKind::Integer { ty: Type::I1, .. } => true,
                AttrKind::Integer { ty: Type::I64, .. } => suffix == TypeSuffix::UnlessDefault,
                &AttrKind::Float { ty: Type::F64, bits } if suffix == TypeSuffix::UnlessDefault => {
                    !float_text(ir::FloatKind::F64, bits).starts_with("0x")
                }
                _ => ty == Type::NONE,
            };
            if is_implied { Ok(()) } else { write!(out, " : {}", ty.show(cx)) }
        })
    }

    fn write_attr_kind(&self, cx: &Context, attr: Attr, out: &mut Formatter<'_>) -> fmt::Result {
        match attr.kind(cx) {
            AttrKind::Unknown => out.write_str("<<unknown attribute>>"),
            AttrKind::Unit => out.write_str("unit"),
            AttrKind::Integer { value, ty: Type::I1 } => write!(out, "{}", *value != 0),
            AttrKind::Integer { value, .. } => write!(out, "{value}"),
            AttrKind::BigInteger { value, .. } => super::elements::write_big_integer(out, value),
            AttrKind::Float { bits, ty } => {
                out.write_str(&float_text(ty.float_kind(cx).unwrap_or(ir::FloatKind::F64), *bits))
            }
            AttrKind::String { bytes, .. } => write!(out, "{}", show_string(bytes)),
            AttrKind::Type(ty) => write!(out, "{}", ty.show(cx)),
            AttrKind::Array(items) => {
                out.write_str("[")?;
                separated(out, ", ", items, |out, item| {
                    self.write_attr_with(cx, *item, TypeSuffix::UnlessDefault, out)
                })?;
                out.write_str("]")
            }
            AttrKind::Dictionary(entries) => write!(out, "{}", show_dictionary(cx, entries)),
            AttrKind::SymbolRef(path) => separated(out, "::", path, |out, name| {
                write!(out, "@{}", show_keyword_or_string(name.as_bytes(cx).unwrap_or_default()))
            }),
            AttrKind::AffineMap(map) => write!(out, "affine_map<{}>", show_affine_map(map)),
            AttrKind::IntegerSet(set) => write!(out, "affine_set<{}>", show_integer_set(set)),
            AttrKind::Strided { strides, offset } => {
                out.write_str("strided<[")?;
                separated(out, ", ", strides, |out, stride| write!(out, "{}", show_size(*stride)))?;
                if *offset == 0 { out.write_str("]>") } else { write!(out, "], offset: {}>", show_size(*offset)) }
            }
            AttrKind::DenseArray { element, values } => {
                write!(out, "array<{}{}", element.show(cx), if values.is_empty() { "" } else { ": " })?;
                write_dense_array_items(cx, *element, values, out)?;
                out.write_str(">")
            }
            AttrKind::DenseElements { .. } => {
                write!(out, "dense<{}>", fmt::from_fn(|out| write_dense(cx, attr, true, out)))
            }
            AttrKind::SparseElements { indices, values, .. } => {
                out.write_str("sparse<")?;
                if indices.ty(cx).and_then(|ty| ty.element_count(cx)) != Some(0) {
                    write_dense(cx, *indices, false, out)?;
                    out.write_str(", ")?;
                    write_dense(cx, *values, true, out)?;
                }
                out.write_str(">")
            }
            AttrKind::DenseResource { key, .. } => {
                write!(out, "dense_resource<{}>", show_keyword_or_string(key.as_bytes()))
            }
            AttrKind::Location(_) => write!(out, "loc({})", show_location(cx, attr)),
            AttrKind::Distinct { id, referenced: Attr::UNIT } => write!(out, "distinct[{id}]<>"),
            AttrKind::Distinct { id, referenced } => write!(out, "distinct[{id}]<{}>", referenced.show(cx)),
            AttrKind::Dialect(instance) => crate::defs::write_attr(self, cx, instance, out),
            AttrKind::Opaque { text, .. } => budget::verbatim(out, text),
        }
    }
}

/// `{a = 1 : i32, b}`, in the order given.
pub fn show_dictionary(cx: &Context, entries: &[ir::NamedAttr]) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        out.write_str("{")?;
        separated(out, ", ", entries, |out, (name, value)| {
            write!(out, "{}", show_keyword_or_string(name.text(cx).as_bytes()))?;
            if *value == Attr::UNIT { Ok(()) } else { write!(out, " = {}", value.show(cx)) }
        })?;
        out.write_str("}")
    })
}

/// What is inside `loc(...)`.
pub fn show_location(cx: &Context, location: Attr) -> impl fmt::Display {
    fmt::from_fn(move |out| budget::part(out, |out| write_location(cx, location, out)))
}

fn write_location(cx: &Context, attr: Attr, out: &mut Formatter<'_>) -> fmt::Result {
    let Some(location) = attr.as_location(cx) else { return write!(out, "{}", attr.show(cx)) };
    match location {
        Location::Unknown => out.write_str("unknown"),
        Location::File { file, line, column, end } => {
            write!(out, "{}:{line}:{column}", show_string(file.text(cx).as_bytes()))?;
            match end {
                None => Ok(()),
                Some((end_line, end_column)) if end_line == line => write!(out, " to :{end_column}"),
                Some((end_line, end_column)) => write!(out, " to {end_line}:{end_column}"),
            }
        }
        Location::Named { name, child } => {
            write!(out, "{}", show_string(name.text(cx).as_bytes()))?;
            child.iter().try_for_each(|child| write!(out, "({})", show_location(cx, *child)))
        }
        Location::CallSite { callee, caller } => {
            write!(out, "callsite({} at {})", show_location(cx, *callee), show_location(cx, *caller))
        }
        Location::Fused { locations, metadata } => {
            out.write_str("fused")?;
            metadata.iter().try_for_each(|metadata| write!(out, "<{}>", metadata.show(cx)))?;
            out.write_str("[")?;
            separated(out, ", ", locations, |out, part| write!(out, "{}", show_location(cx, *part)))?;
            out.write_str("]")
        }
    }
}

/// A string in quotes, with its escapes.
pub fn show_string(bytes: &[u8]) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        let shown = budget::take(bytes.len());
        out.write_char('"')?;
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        for run in bytes[..shown].chunk_by(|left, right| is_plain(left) && is_plain(right)) {
            match run {
                b"\\" => out.write_str("\\\\")?,
                [byte] if !is_plain(byte) => write!(out, "\\{byte:02X}")?,
                _ => out.write_str(str::from_utf8(run).map_err(|_| fmt::Error)?)?,
            }
        }
        if shown < bytes.len() {
            budget::elide(out)?;
        }
        out.write_char('"')
    })
}

/// A name, in quotes unless it is one word.
pub fn show_keyword_or_string(name: &[u8]) -> impl fmt::Display {
    let is_word = name.first().is_some_and(|first| first.is_ascii_alphabetic() || *first == b'_')
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(byte));
    fmt::from_fn(move |out| match str::from_utf8(name) {
        Ok(word) if is_word => budget::verbatim(out, word),
        _ => write!(out, "{}", show_string(name)),
    })
}
