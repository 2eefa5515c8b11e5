//! `PointerLikeType`, which C++ attaches to types from outside their definitions.

use ir::spec::Datum;
use ir::{Context, Type, TypeKind, def_name};

pub(super) fn is_pointer_like<'a>(cx: &'a Context, arguments: &[Datum<'a>]) -> Datum<'a> {
    arguments.first().and_then(|ty| is_pointer(cx, ty.as_type()?)).map_or(Datum::Unknown, Datum::Bool)
}

/// `None` for a type of a dialect that may have attached the interface.
pub(super) fn is_pointer(cx: &Context, ty: Type) -> Option<bool> {
    match ty.kind(cx) {
        TypeKind::MemRef { shape, .. } => Some(shape.is_some()),
        TypeKind::Dialect(_) if ty.is(cx, def_name!("llvm.ptr")) || pointee(cx, ty).is_some() => Some(true),
        TypeKind::Dialect(instance) => matches!(instance.def.dialect(), "llvm" | "omp").then_some(false),
        TypeKind::Unknown | TypeKind::Opaque(_) => None,
        _ => Some(false),
    }
}

/// The type that a pointer refers to, unless the pointer is opaque.
pub(super) fn pointee(cx: &Context, ty: Type) -> Option<Type> {
    let Some(instance) = ty.instance(cx) else { return ty.element(cx) };
    let typed = [def_name!("fir.ref"), def_name!("fir.ptr"), def_name!("fir.heap"), def_name!("fir.llvm_ptr")];
    (*instance.params.first().filter(|_| typed.contains(&instance.def))?)?.as_type(cx)
}
