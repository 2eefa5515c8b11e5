//! The types of `tosa`, and how its ops see element types.

use ir::{Context, Signedness, Type, TypeKind, def_name};

use crate::Hooks;
use crate::natives::of_exact_type;
use crate::params::int_at;
use crate::quant::{Granularity, Quantized};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.natives.push(("tosa::isa_tosa_shape_type", |cx, of| of_exact_type(of, |ty| shape_rank(cx, ty).is_some())));
    hooks.syntax.verify_type("tosa.shape", |cx, params| match int_at(cx, params, 0) {
        Some(rank @ ..0) => Err(format!("invalid rank (must be >= 0): {rank}")),
        _ => Ok(()),
    });
}

/// The number in `!tosa.shape<4>`.
pub(super) fn shape_rank(cx: &Context, ty: Type) -> Option<i64> {
    int_at(cx, ty.params_of(cx, def_name!("tosa.shape"))?, 0)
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
