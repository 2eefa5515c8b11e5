//! Classes of builtin attributes that MLIR has as one, and we hold as several kinds.

use ir::{Attr, AttrKind, Context, DenseData, Type};
use num_bigint::BigInt;

use crate::fold::storage_width;

/// An `IntegerAttr` of any width. `value` must already be in the range of `ty`.
pub(crate) fn big_integer_attr(cx: &Context, value: BigInt, ty: Type) -> Attr {
    cx.attr(i128::try_from(&value).map_or(AttrKind::BigInteger { value, ty }, |value| AttrKind::Integer { value, ty }))
}

/// Whether it is an `IntegerAttr`.
pub(crate) fn is_integer_attr(cx: &Context, attr: Attr) -> bool {
    matches!(attr.kind(cx), AttrKind::Integer { .. } | AttrKind::BigInteger { .. })
}

/// Whether it is an `IntegerAttr` or a `FloatAttr`.
pub(crate) fn is_number_attr(cx: &Context, attr: Attr) -> bool {
    is_integer_attr(cx, attr) || matches!(attr.kind(cx), AttrKind::Float { .. })
}

/// Whether it is an `ElementsAttr`. `None` if it is a dialect's, which may implement that.
pub(crate) fn is_elements_attr(cx: &Context, attr: Attr) -> Option<bool> {
    match attr.kind(cx) {
        AttrKind::DenseElements { .. } | AttrKind::SparseElements { .. } | AttrKind::DenseResource { .. } => Some(true),
        AttrKind::Dialect(_) | AttrKind::Opaque { .. } | AttrKind::Unknown => None,
        _ => Some(false),
    }
}

/// Whether it is a `SplatElementsAttr`. `None` for dense elements that are not held as integers or floats.
pub(crate) fn is_splat_attr(cx: &Context, attr: Attr) -> Option<bool> {
    let AttrKind::DenseElements { ty, data } = attr.kind(cx) else { return Some(false) };
    let DenseData::Bytes(bytes) = data else { return None };
    Some(bytes.len() <= storage_width(cx, ty.as_builtin_shaped(cx))?.div_ceil(8) as usize)
}
