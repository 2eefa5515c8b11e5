//! Builtin types, as MLIR writes them.

use std::fmt::{self, Formatter};

use ir::{Attr, Context, DYNAMIC, Signedness, Spelling, Type, TypeKind};

use super::TypeSuffix;
use super::budget::{self, separated};
use crate::Syntax;

impl Spelling for Syntax {
    fn write_type(&self, cx: &Context, ty: Type, out: &mut Formatter<'_>) -> fmt::Result {
        budget::part(out, |out| self.write_type_kind(cx, ty.kind(cx), out))
    }

    fn write_attr(&self, cx: &Context, attr: Attr, out: &mut Formatter<'_>) -> fmt::Result {
        self.write_attr_with(cx, attr, TypeSuffix::Always, out)
    }
}

impl Syntax {
    fn write_type_kind(&self, cx: &Context, kind: &TypeKind, out: &mut Formatter<'_>) -> fmt::Result {
        match kind {
            TypeKind::Unknown => out.write_str("<<unknown type>>"),
            TypeKind::None => out.write_str("none"),
            TypeKind::Index => out.write_str("index"),
            TypeKind::Integer { width, signedness: Signedness::Signless } => write!(out, "i{width}"),
            TypeKind::Integer { width, signedness: Signedness::Signed } => write!(out, "si{width}"),
            TypeKind::Integer { width, signedness: Signedness::Unsigned } => write!(out, "ui{width}"),
            TypeKind::Float(kind) => out.write_str(kind.keyword()),
            TypeKind::Complex(element) => write!(out, "complex<{}>", element.show(cx)),
            TypeKind::Tuple(types) => write!(out, "tuple<{}>", show_types(cx, types)),
            TypeKind::Function { inputs, results } => write!(out, "{}", show_signature(cx, inputs, results)),
            TypeKind::Vector { shape, scalable, element } => {
                out.write_str("vector<")?;
                separated(out, "", shape.iter().zip(scalable), |out, (size, is_scalable)| {
                    if *is_scalable { write!(out, "[{size}]x") } else { write!(out, "{size}x") }
                })?;
                write!(out, "{}>", element.show(cx))
            }
            TypeKind::Tensor { shape, element, encoding } => {
                write!(out, "tensor<{}{}", show_shape(shape.as_deref()), element.show(cx))?;
                encoding.iter().try_for_each(|encoding| write!(out, ", {}", encoding.show(cx)))?;
                out.write_str(">")
            }
            TypeKind::MemRef { shape, element, layout, space } => {
                write!(out, "memref<{}{}", show_shape(shape.as_deref()), element.show(cx))?;
                for attr in layout.iter().chain(space) {
                    out.write_str(", ")?;
                    self.write_attr_with(cx, *attr, TypeSuffix::UnlessDefault, out)?;
                }
                out.write_str(">")
            }
            TypeKind::Dialect(instance) => crate::defs::write_type(self, cx, instance, out),
            TypeKind::Opaque(text) => budget::verbatim(out, text),
        }
    }
}

/// A size, stride or offset: a number or `?`.
pub fn show_size(size: i64) -> impl fmt::Display {
    fmt::from_fn(move |out| if size == DYNAMIC { out.write_str("?") } else { write!(out, "{size}") })
}

/// `4x?x`, or `*x` for no shape.
fn show_shape(shape: Option<&[i64]>) -> impl fmt::Display {
    fmt::from_fn(move |out| match shape {
        Some(shape) => separated(out, "", shape, |out, size| write!(out, "{}x", show_size(*size))),
        None => out.write_str("*x"),
    })
}

/// Types with commas between them.
pub fn show_types(cx: &Context, types: &[Type]) -> impl fmt::Display {
    fmt::from_fn(move |out| separated(out, ", ", types, |out, ty| write!(out, "{}", ty.show(cx))))
}

/// `(inputs) -> results`.
pub fn show_signature(cx: &Context, inputs: &[Type], results: &[Type]) -> impl fmt::Display {
    fmt::from_fn(move |out| match results {
        [only] if only.as_function(cx).is_none() => write!(out, "({}) -> {}", show_types(cx, inputs), only.show(cx)),
        _ => write!(out, "({}) -> ({})", show_types(cx, inputs), show_types(cx, results)),
    })
}
