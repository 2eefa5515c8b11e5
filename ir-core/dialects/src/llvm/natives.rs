//! The C++ functions and classes of `llvm` that specs name.

use ir::spec::{Datum, NativeFn};
use ir::{Context, Type, def_name};

use super::types;

pub(super) const ALL: &[(&str, NativeFn)] = &[
    ("LLVM::isCompatibleType", |cx, of| holds(cx, of, types::is_compatible)),
    ("LLVM::isCompatibleOuterType", |cx, of| holds(cx, of, types::is_compatible_outer)),
    ("LLVM::isCompatibleVectorType", |cx, of| holds(cx, of, types::is_compatible_vector)),
    ("LLVM::isCompatibleFloatingPointType", |cx, of| holds(cx, of, types::is_compatible_float)),
    ("LLVM::isScalableVectorType", |cx, of| holds(cx, of, |cx, ty| ty.is_scalable(cx))),
    ("LLVM::isLoadableType", |cx, of| of_type(of, |ty| is_loadable(cx, ty).map(Datum::Bool))),
    ("PointerElementTypeInterface", |cx, of| of_type(of, |ty| types::is_pointer_element(cx, ty).map(Datum::Bool))),
    ("LLVM::LLVMVoidType", |cx, of| holds(cx, of, types::is_void)),
    ("LLVM::LLVMTokenType", |cx, of| holds(cx, of, |cx, ty| ty.is(cx, def_name!("llvm.token")))),
    ("LLVM::LLVMVoidType::get", |cx, _| types::void(cx).into()),
    ("LLVM::LLVMTokenType::get", |cx, _| cx.dialect_type(def_name!("llvm.token"), &[]).into()),
    ("LLVM::LLVMStructType::getLiteral", |cx, of| literal_struct(cx, of).map_or(Datum::Unknown, Datum::Type)),
    ("LLVM::getValAndBoolStructType", |cx, of| {
        of_type(of, |ty| Some(types::literal_struct(cx, &[ty, Type::I1], false).into()))
    }),
    ("LLVM::getVectorNumElements", |cx, of| of_type(of, |ty| element_count(cx, ty))),
    ("LLVM::getVectorBitWidth", |cx, of| of_type(of, |ty| Some(Datum::Int(types::primitive_bits(cx, ty).into())))),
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

fn of_type<'a>(arguments: &[Datum<'a>], value: impl FnOnce(Type) -> Option<Datum<'a>>) -> Datum<'a> {
    arguments.first().and_then(Datum::as_type).and_then(value).unwrap_or(Datum::Unknown)
}

fn holds<'a>(cx: &Context, arguments: &[Datum<'a>], test: fn(&Context, Type) -> bool) -> Datum<'a> {
    of_type(arguments, |ty| Some(Datum::Bool(test(cx, ty))))
}

/// Whether an attribute is one of the dialect's, with a mnemonic that passes the test.
fn is_among<'a>(cx: &Context, arguments: &[Datum<'a>], test: fn(&str) -> bool) -> Datum<'a> {
    let Some(attr) = arguments.first().and_then(Datum::as_attr) else { return Datum::Unknown };
    Datum::Bool(attr.instance(cx).and_then(|instance| instance.def.text().strip_prefix("llvm.")).is_some_and(test))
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
