//! The types of `tosa`, and how its ops see element types.

use ir::{Context, Signedness, Type, TypeKind, def_name};

use crate::Hooks;
use crate::quant::{Granularity, Quantized};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.natives.push(("tosa::isa_tosa_shape_type", |cx, of| {
        let ty = of.first().and_then(|ty| ty.as_type()).filter(|ty| ty.is_exact());
        ty.map(|ty| shape_rank(cx, ty).is_some()).into()
    }));
    hooks.syntax.verify_type("tosa.shape", |cx, params| match params.first().and_then(|rank| (*rank)?.as_int(cx)) {
        Some(rank @ ..0) => Err(format!("invalid rank (must be >= 0): {rank}")),
        _ => Ok(()),
    });
}

/// The number in `!tosa.shape<4>`.
pub(super) fn shape_rank(cx: &Context, ty: Type) -> Option<i64> {
    (*ty.params_of(cx, def_name!("tosa.shape"))?.first()?)?.as_int(cx)
}

/// Whether it is quantized with one scale for the whole tensor.
pub(super) fn is_uniform(cx: &Context, element: Type) -> bool {
    Quantized::of(cx, element).is_some_and(|quantized| quantized.granularity == Granularity::Tensor)
}

/// The element type, or the integer type that stores it if it is quantized. Here `u8` is stored in `ui8`.
pub(super) fn stored(cx: &Context, ty: Type) -> Type {
    let element = ty.element_or_self(cx);
    let Some(storage) = Quantized::of(cx, element).and_then(|quantized| quantized.storage) else { return element };
    match storage.ty.integer_width(cx).filter(|_| !storage.is_signed) {
        Some(width) => cx.ty(TypeKind::Integer { width, signedness: Signedness::Unsigned }),
        None => storage.ty,
    }
}
