//! The types of `gpu`, none of which is defined in ODS.

use ir::spec::NativeFn;
use ir::{Attr, Context, Type, def_name};
use syntax::{Parsed, Parser, Tok};

use crate::Hooks;
use crate::def_syntax::{refuse_mnemonic, show_dimensions};
use crate::natives::{of_exact_type, of_type};
use crate::requirements::first_fault;

pub(super) fn register(hooks: &mut Hooks) {
    macro_rules! without_parameters {
        ($($name:literal $class:literal,)*) => {$(
            hooks.syntax.parse_type($name, |p| Ok(p.cx.dialect_type(def_name!($name), &[])));
            hooks.natives.push(($class, |cx, of| of_exact_type(of, |ty| ty.is(cx, def_name!($name)))));
            hooks.natives.push((concat!($class, "::get"), |cx, _| cx.dialect_type(def_name!($name), &[]).into()));
        )*};
    }
    without_parameters! {
        "gpu.async.token" "gpu::AsyncTokenType",
        "gpu.sparse.dntensor_handle" "gpu::SparseDnTensorHandleType",
        "gpu.sparse.spmat_handle" "gpu::SparseSpMatHandleType",
        "gpu.sparse.spgemmop_handle" "gpu::SparseSpGEMMOpHandleType",
    }
    hooks.natives.extend(MATRIX_NATIVES);
    hooks.syntax.parse_type("gpu.mma_matrix", parse_matrix);
    hooks.syntax.verify_type("gpu.mma_matrix", verify_matrix);
    hooks.syntax.print_type("gpu.mma_matrix", |_, cx, params, out| {
        let Some(Matrix { shape, element, role }) = Matrix::from_params(cx, params) else { return Ok(()) };
        write!(out, "<{}{}, \"{role}\">", show_dimensions(shape), element.show(cx))
    });
    hooks.syntax.parse_other_types("gpu", |p| refuse_mnemonic(p, "unknown gpu type: "));
}

const MATRIX_NATIVES: &[(&str, NativeFn)] = &[
    ("gpu::MMAMatrixType", |cx, of| of_exact_type(of, |ty| ty.is(cx, def_name!("gpu.mma_matrix")))),
    ("gpu::MMAMatrixType::getElementType", |cx, of| of_type(of, |ty| Matrix::of(cx, ty).map(|matrix| matrix.element))),
];

pub(super) fn token(cx: &Context) -> Type {
    cx.dialect_type(def_name!("gpu.async.token"), &[])
}

/// A `!gpu.mma_matrix`.
pub(super) struct Matrix<'a> {
    pub shape: &'a [i64],
    pub element: Type,
    /// `AOp`, `BOp` or `COp`.
    pub role: &'a str,
}

impl<'a> Matrix<'a> {
    pub fn of(cx: &'a Context, ty: Type) -> Option<Self> {
        Self::from_params(cx, ty.params_of(cx, def_name!("gpu.mma_matrix"))?)
    }

    fn from_params(cx: &'a Context, params: &[Option<Attr>]) -> Option<Self> {
        let &[Some(shape), Some(element), Some(role)] = params else { return None };
        Some(Self { shape: shape.as_dense_array(cx)?, element: element.as_type(cx)?, role: role.as_str(cx)? })
    }
}

/// `<16x16xf16, "AOp">`.
fn parse_matrix(p: &mut Parser<'_>) -> Parsed<Type> {
    let cx = p.cx;
    p.expect(Tok::Less)?;
    let shape = cx.dense_array_attr(Type::I64, p.dimension_list(false, true)?);
    let element = cx.type_attr(p.ty()?);
    p.expect(Tok::Comma)?;
    let role = cx.string_attr(p.string()?);
    p.expect(Tok::Greater)?;
    Ok(cx.dialect_type(def_name!("gpu.mma_matrix"), &[shape, element, role].map(Some)))
}

fn verify_matrix(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let Some(Matrix { shape, element, role }) = Matrix::from_params(cx, params) else { return Ok(()) };
    let is_valid_element = match element.integer_width(cx) {
        Some(width) => width == 32 || (width == 8 && element != Type::I8),
        None => [Type::F16, Type::F32, Type::F64].contains(&element),
    };
    first_fault([
        (matches!(role, "AOp" | "BOp" | "COp"), "operand expected to be one of AOp, BOp or COp"),
        (shape.len() == 2, "MMAMatrixType must have exactly two dimensions"),
        (is_valid_element, "MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64"),
    ])
}
