//! The C++ functions and classes of `llvm` that specs name.

use ir::spec::{Datum, NativeFn};
use ir::{Context, Type, def_name};

use super::types;
use crate::natives::{of_attr, of_type};

pub(super) const ALL: &[(&str, NativeFn)] = &[
    ("LLVM::isCompatibleType", |cx, of| of_type(of, |ty| types::is_compatible(cx, ty))),
    ("LLVM::isCompatibleOuterType", |cx, of| of_type(of, |ty| types::is_compatible_outer(cx, ty))),
    ("LLVM::isCompatibleVectorType", |cx, of| of_type(of, |ty| types::is_compatible_vector(cx, ty))),
    ("LLVM::isCompatibleFloatingPointType", |cx, of| of_type(of, |ty| types::is_compatible_float(cx, ty))),
    ("LLVM::isScalableVectorType", |cx, of| of_type(of, |ty| ty.is_scalable(cx))),
    ("LLVM::isLoadableType", |cx, of| of_type(of, |ty| is_loadable(cx, ty))),
    ("PointerElementTypeInterface", |cx, of| of_type(of, |ty| types::is_pointer_element(cx, ty))),
    ("LLVM::LLVMVoidType", |cx, of| of_type(of, |ty| types::is_void(cx, ty))),
    ("LLVM::LLVMTokenType", |cx, of| of_type(of, |ty| ty.is(cx, def_name!("llvm.token")))),
    ("LLVM::LLVMVoidType::get", |cx, _| types::void(cx).into()),
    ("LLVM::LLVMTokenType::get", |cx, _| cx.dialect_type(def_name!("llvm.token"), &[]).into()),
    ("LLVM::LLVMStructType::getLiteral", |cx, of| literal_struct(cx, of).map_or(Datum::Unknown, Datum::Type)),
    ("LLVM::getValAndBoolStructType", |cx, of| of_type(of, |ty| types::literal_struct(cx, &[ty, Type::I1], false))),
    ("LLVM::getVectorNumElements", |cx, of| of_type(of, |ty| element_count(cx, ty))),
    ("LLVM::getVectorBitWidth", |cx, of| of_type(of, |ty| Datum::Int(types::primitive_bits(cx, ty).into()))),
    ("LLVM::DINodeAttr", |cx, of| is_among(cx, of, |name| name.starts_with("di_") && !name.contains("expression"))),
    ("LLVM::DIScopeAttr", |cx, of| is_among(cx, of, |name| SCOPES.contains(&name) || LOCAL_SCOPES.contains(&name))),
    ("LLVM::DILocalScopeAttr", |cx, of| is_among(cx, of, |name| LOCAL_SCOPES.contains(&name))),
    ("LLVM::DITypeAttr", |cx, of| is_among(cx, of, |name| name.starts_with("di_") && name.ends_with("_type"))),
    ("LLVM::DIVariableAttr", |cx, of| is_among(cx, of, |name| name.starts_with("di_") && name.ends_with("_variable"))),
    ("LLVM::TBAANodeAttr", |cx, of| is_among(cx, of, |name| matches!(name, "tbaa_root" | "tbaa_type_desc"))),
];

const LOCAL_SCOPES: &[&str] = &["di_lexical_block", "di_lexical_block_file", "di_subprogram"];
const SCOPES: &[&str] = &[
    "di_common_block",
    "di_compile_unit",
    "di_composite_type",
    "di_derived_type",
    "di_file",
    "di_module",
    "di_namespace",
];

/// Whether an attribute is one of the dialect's, with a mnemonic that passes the test.
fn is_among<'a>(cx: &Context, arguments: &[Datum<'a>], test: fn(&str) -> bool) -> Datum<'a> {
    of_attr(arguments, |attr| {
        attr.instance(cx).and_then(|instance| instance.def.text().strip_prefix("llvm.")).is_some_and(test)
    })
}

/// LLVM's `ElementCount`, which can only be scaled and compared for equality. A scalable one is held negated.
fn element_count<'a>(cx: &Context, ty: Type) -> Option<Datum<'a>> {
    Some(Datum::Int(i128::from(ty.element_count(cx)?) * if ty.is_scalable(cx) { -1 } else { 1 }))
}

pub(crate) fn is_loadable(cx: &Context, ty: Type) -> Option<bool> {
    if !types::is_compatible_outer(cx, ty) {
        return types::is_pointer_element(cx, ty);
    }
    let is_sizeless = matches!(types::mnemonic(cx, ty), Some("void" | "func"))
        || types::as_struct(cx, ty).is_some_and(|found| found.is_opaque);
    Some(!is_sizeless && !types::is_register_only(cx, ty))
}

fn literal_struct(cx: &Context, arguments: &[Datum<'_>]) -> Option<Type> {
    let members: Vec<Type> = arguments.first()?.items()?.map(|item| item.as_type()).collect::<Option<_>>()?;
    Some(types::literal_struct(cx, &members, arguments.get(1).map_or(Some(false), Datum::truth)?))
}
