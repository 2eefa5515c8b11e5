//! `PointerLikeType` and `MappableType`, which C++ attaches to types from outside their definitions.
//!
//! OpenMP and OpenACC each have a `PointerLikeType`. They differ only in whether an unranked memref is one.

use ir::{Context, Type, TypeKind, def_name};

use crate::Hooks;
use crate::fir::types::{FirType, Kind};
use crate::natives::of_type;
use crate::params::type_at;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.natives.push(("PointerLikeType", |cx, of| of_type(of, |ty| is_pointer(cx, ty))));
    hooks.natives.push(("MappableType", |cx, of| of_type(of, |ty| is_mappable(cx, ty))));
}

/// `None` for a type of a dialect that may have attached the interface.
pub(crate) fn is_pointer(cx: &Context, ty: Type) -> Option<bool> {
    match ty.kind(cx) {
        TypeKind::MemRef { shape, .. } => shape.is_some().then_some(true),
        TypeKind::Dialect(_) if ty.is(cx, def_name!("llvm.ptr")) || pointee(cx, ty).is_some() => Some(true),
        TypeKind::Dialect(instance) => {
            matches!(instance.def.dialect(), "acc" | "fir" | "hlfir" | "llvm" | "omp").then_some(false)
        }
        TypeKind::Unknown | TypeKind::Opaque(_) => None,
        _ => Some(false),
    }
}

/// Only Flang's descriptors and references are known to be.
pub(crate) fn is_mappable(cx: &Context, ty: Type) -> Option<bool> {
    match FirType::new(cx, ty).kind {
        Kind::Box | Kind::Class | Kind::Ref | Kind::Ptr | Kind::Heap => Some(true),
        _ => is_pointer(cx, ty).map(|_| false),
    }
}

/// The type that a pointer refers to, unless the pointer is opaque.
pub fn pointee(cx: &Context, ty: Type) -> Option<Type> {
    let Some(instance) = ty.instance(cx) else { return ty.element(cx) };
    let typed = [def_name!("fir.ref"), def_name!("fir.ptr"), def_name!("fir.heap"), def_name!("fir.llvm_ptr")];
    typed.contains(&instance.def).then(|| type_at(cx, &instance.params, 0))?
}
