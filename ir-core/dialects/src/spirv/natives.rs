//! The C++ functions and classes of `spirv` that specs name.

use ir::spec::{Datum, NativeFn};
use ir::{Context, DefName, Op, Traits, Type, def_name, op_name};

use super::types::{self, ImageProperty};
use crate::natives::{of_attr, of_type};
use crate::params::held_type;

pub(super) const ALL: &[(&str, NativeFn)] = &[
    ("spirv::ArrayType", |cx, of| is(cx, of, def_name!("spirv.array"))),
    ("spirv::CooperativeMatrixType", |cx, of| is(cx, of, def_name!("spirv.coopmatrix"))),
    ("spirv::ImageType", |cx, of| is(cx, of, def_name!("spirv.image"))),
    ("spirv::MatrixType", |cx, of| is(cx, of, def_name!("spirv.matrix"))),
    ("spirv::PointerType", |cx, of| is(cx, of, def_name!("spirv.ptr"))),
    ("spirv::RuntimeArrayType", |cx, of| is(cx, of, def_name!("spirv.rtarray"))),
    ("spirv::SampledImageType", |cx, of| is(cx, of, def_name!("spirv.sampled_image"))),
    ("spirv::StructType", |cx, of| is(cx, of, def_name!("spirv.struct"))),
    ("spirv::TensorArmType", |cx, of| is(cx, of, def_name!("spirv.arm.tensor"))),
    ("spirv::VerCapExtAttr", |cx, of| of_attr(of, |attr| attr.is(cx, def_name!("spirv.vce")))),
    ("spirv::CooperativeMatrixType::getElementType", |cx, of| inner(cx, of, def_name!("spirv.coopmatrix"))),
    ("spirv::ImageType::getElementType", |cx, of| inner(cx, of, def_name!("spirv.image"))),
    ("spirv::PointerType::getPointeeType", |cx, of| inner(cx, of, def_name!("spirv.ptr"))),
    ("spirv::SampledImageType::getImageType", |cx, of| inner(cx, of, def_name!("spirv.sampled_image"))),
    ("spirv::MatrixType::getElementType", |cx, of| {
        of_type(of, |ty| types::as_matrix(cx, ty).map(|matrix| matrix.element))
    }),
    ("spirv::ImageType::getDim", |cx, of| property(cx, of, ImageProperty::Dim)),
    ("spirv::ImageType::getSamplerUseInfo", |cx, of| property(cx, of, ImageProperty::SamplerUse)),
    ("spirv::ImageType::getSamplingInfo", |cx, of| property(cx, of, ImageProperty::Sampling)),
    ("spirv::bitEnumContainsAny", |cx, of| share_a_bit(cx, of).into()),
    ("spirv::getUnaryOpResultType", |cx, of| of_type(of, |ty| booleans_for(cx, ty))),
    ("getParentOp", |_, of| first_op(of).and_then(Op::parent).map_or(Datum::Unknown, Datum::Op)),
    ("spirv::isDirectInModuleLikeOp", |_, of| first_op(of).map(|op| op.has(Traits::SYMBOL_TABLE)).into()),
    ("spirv::isNestedInFunctionOpInterface", |_, of| is_within(of, |op| op.has(Traits::FUNCTION))),
    ("spirv::isNestedInGraphARMOpInterface", |_, of| is_within(of, |op| op.is(op_name!("spirv.ARM.Graph")))),
];

fn first_op<'a>(arguments: &[Datum<'a>]) -> Option<Op<'a>> {
    if let [Datum::Op(op), ..] = arguments { Some(*op) } else { None }
}

fn is<'a>(cx: &Context, arguments: &[Datum<'a>], def: DefName) -> Datum<'a> {
    of_type(arguments, |ty| ty.is(cx, def))
}

fn inner<'a>(cx: &Context, arguments: &[Datum<'a>], def: DefName) -> Datum<'a> {
    of_type(arguments, |ty| held_type(cx, ty, def))
}

fn property<'a>(cx: &Context, arguments: &[Datum<'a>], property: ImageProperty) -> Datum<'a> {
    of_type(arguments, |image| property.attr(cx, image)?.as_enum(cx))
}

fn share_a_bit(cx: &Context, arguments: &[Datum<'_>]) -> Option<bool> {
    let [attr, bits] = arguments else { return None };
    Some(i128::from(attr.as_attr()?.as_enum(cx)?) & bits.as_int()? != 0)
}

/// `i1`, or a flat vector of it with as many elements as `ty`.
fn booleans_for(cx: &Context, ty: Type) -> Option<Type> {
    Some(if ty.is_vector(cx) { cx.vector_type(&[ty.element_count(cx)?], Type::I1) } else { Type::I1 })
}

/// Whether the op, or one around it below the nearest symbol table, passes the test.
fn is_within<'a>(arguments: &[Datum<'a>], test: fn(Op<'_>) -> bool) -> Datum<'a> {
    let around = |op: Op<'a>| std::iter::once(op).chain(op.ancestors()).take_while(|op| !op.has(Traits::SYMBOL_TABLE));
    first_op(arguments).map(|op| around(op).any(test)).into()
}
