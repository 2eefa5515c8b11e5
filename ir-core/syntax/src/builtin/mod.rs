//! Builtin types, attributes and locations, with MLIR's messages and places.
//!
//! What is unknown or opaque may be anything, so it never causes an error.

mod affine;
mod attributes;
mod elements;
mod locations;
mod metadata;
mod numbers;
mod types;

use ir::{Attr, AttrKind, Context, Type, TypeKind};

pub use affine::{AffineValues, MAX_AFFINE_DEPTH};
pub(crate) use elements::{ElementLayout, Number};
pub(crate) use numbers::IntegerFormat;

/// Whether a type that is not builtin implements `interface`, or could for all we know.
fn might_implement(cx: &Context, ty: Type, interface: &str) -> bool {
    match ty.kind(cx) {
        TypeKind::Unknown | TypeKind::Opaque(_) => true,
        TypeKind::Dialect(instance) => cx.registry.type_def(instance.def).is_none_or(|def| def.has_trait(interface)),
        _ => false,
    }
}

/// Whether a dialect's attribute is known to implement `interface`.
fn implements(cx: &Context, attr: Attr, interface: &str) -> bool {
    attr.instance(cx).and_then(|it| cx.registry.attr_def(it.def)).is_some_and(|def| def.has_trait(interface))
}

fn is_unreadable(cx: &Context, attr: Attr) -> bool {
    matches!(attr.kind(cx), AttrKind::Unknown | AttrKind::Opaque { .. })
}
