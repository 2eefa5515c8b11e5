//! How the types of `spirv` are written, apart from structs.

use std::fmt::{self, Formatter};

use ir::{Attr, Context, DYNAMIC, TextRange, Type, def_name};
use syntax::{Hooks, ParseType, Parsed, Parser, PrintDef, Syntax, Tok};

use super::types::{self, ImageProperty};
use super::{enums, structs};
use crate::def_syntax::{in_angles, refuse_mnemonic, show_dimensions};
use crate::params::{integer_array, type_holding};

pub(super) fn register(hooks: &mut Hooks) {
    let forms: [(&str, ParseType, PrintDef); 9] = [
        ("spirv.arm.tensor", |p| in_angles(p, tensor), print_with_shape),
        ("spirv.array", |p| in_angles(p, array), print_counted),
        ("spirv.coopmatrix", |p| in_angles(p, cooperative_matrix), print_with_shape),
        ("spirv.image", |p| in_angles(p, image), print_listed),
        ("spirv.matrix", |p| in_angles(p, matrix), print_counted),
        ("spirv.ptr", |p| in_angles(p, pointer), print_listed),
        ("spirv.rtarray", |p| in_angles(p, runtime_array), print_listed),
        ("spirv.sampled_image", |p| in_angles(p, sampled_image), print_listed),
        ("spirv.struct", structs::parse, structs::print),
    ];
    for (def, parse, print) in forms {
        hooks.parse_type(def, parse);
        hooks.print_type(def, print);
    }
    hooks.parse_other_types("spirv", |p| refuse_mnemonic(p, "unknown SPIR-V type: "));
}

/// A type in which `fault` finds nothing wrong.
fn checked_type(p: &mut Parser<'_>, fault: fn(&Context, Type) -> Option<String>) -> Parsed<Type> {
    let (start, ty) = (p.range(), p.ty()?);
    fault(p.cx, ty).filter(|_| ty.is_exact()).map_or(Ok(ty), |message| p.fail_at(start, message))
}

fn element(p: &mut Parser<'_>) -> Parsed<Type> {
    checked_type(p, |cx, ty| {
        let shown = ty.quoted(cx);
        Some(match ty.shape(cx).filter(|_| ty.is_vector(cx)) {
            Some([..=4]) => return None,
            Some([length]) => format!("vector length has to be less than or equal to 4 but found {length}"),
            Some(_) => format!("only 1-D vector allowed but found {shown}"),
            None if ty.is_float(cx) || types::is_scalar(cx, ty) || types::is_own(cx, ty) => return None,
            None if ty.is_integer(cx) => format!("only 1/8/16/32/64-bit integer type allowed but found {shown}"),
            None => format!("cannot use {shown} to compose SPIR-V types"),
        })
    })
}

fn element_attr(p: &mut Parser<'_>) -> Parsed<Option<Attr>> {
    element(p).map(|ty| Some(p.cx.type_attr(ty)))
}

/// Exactly `COUNT` sizes, each with its `x`, and where they start.
fn sizes<const COUNT: usize>(p: &mut Parser<'_>, fault: &str) -> Parsed<([i64; COUNT], TextRange)> {
    let (start, sizes) = (p.range(), p.dimension_list(false, true)?);
    sizes.try_into().map_or_else(|_| p.fail_at(start, fault), |sizes| Ok((sizes, start)))
}

/// An optional `, stride=4`.
fn stride(p: &mut Parser<'_>) -> Parsed<Option<Attr>> {
    if !p.eat(Tok::Comma) {
        return Ok(None);
    }
    p.expect_keyword("stride")?;
    p.expect(Tok::Equal)?;
    match (p.range(), p.sized_integer(32, false)?) {
        (start, 0) => p.fail_at(start, "ArrayStride must be greater than zero"),
        (_, stride) => Ok(Some(p.cx.integer_attr(stride, Type::I64))),
    }
}

/// `4 x f32, stride=4`.
fn array(p: &mut Parser<'_>) -> Parsed<Type> {
    match sizes(p, "expected single integer for array element count")? {
        ([0], start) => p.fail_at(start, "expected array length greater than 0"),
        // MLIR keeps 32 bits of the length.
        ([length], _) => Ok(types::array(p.cx, element(p)?, (length as u32).into(), stride(p)?)),
    }
}

fn runtime_array(p: &mut Parser<'_>) -> Parsed<Type> {
    Ok(p.cx.dialect_type(def_name!("spirv.rtarray"), &[element_attr(p)?, stride(p)?]))
}

/// `f32, Uniform`.
fn pointer(p: &mut Parser<'_>) -> Parsed<Type> {
    let pointee = element(p)?;
    p.expect(Tok::Comma)?;
    Ok(types::pointer(p.cx, pointee, enums::known(p, def_name!("spirv.storage_class"), "storage class")?))
}

/// `3 x vector<4xf32>`.
fn matrix(p: &mut Parser<'_>) -> Parsed<Type> {
    let ([columns], start) = sizes(p, "expected single unsigned integer for number of columns")?;
    if !(2..=4).contains(&columns) {
        return p.fail_at(start, "matrix is expected to have 2, 3, or 4 columns");
    }
    let column = checked_type(p, |cx, ty| {
        let element = ty.element_or_self(cx);
        Some(match ty.shape(cx).filter(|_| ty.is_vector(cx)) {
            Some([2..=4]) if element.is_float(cx) => return None,
            Some([2..=4]) => format!("matrix columns' elements must be of Float type, got {}", element.quoted(cx)),
            Some([rows]) => format!(
                "matrix columns size has to be less than or equal to 4 and greater than or equal 2, but found {rows}"
            ),
            Some(_) => format!("only 1-D vector allowed but found {}", ty.quoted(cx)),
            None => format!("matrix must be composed using vector type, got {}", ty.quoted(cx)),
        })
    })?;
    let params = [p.cx.type_attr(column), p.cx.integer_attr(columns, Type::I64)];
    Ok(p.cx.dialect_type(def_name!("spirv.matrix"), &params.map(Some)))
}

/// `8x16xf32, Subgroup, MatrixA`.
fn cooperative_matrix(p: &mut Parser<'_>) -> Parsed<Type> {
    let (cx, (shape, _)) = (p.cx, sizes::<2>(p, "expected row and column count")?);
    let element = element_attr(p)?;
    let mut next = |def, name| p.expect(Tok::Comma).and_then(|()| enums::bare(p, def, name)).map(Some);
    let scope = next(def_name!("spirv.scope"), "scope <id>")?;
    let role = next(def_name!("spirv.coop_matrix_use_khr"), "use <id>")?;
    Ok(cx.dialect_type(def_name!("spirv.coopmatrix"), &[element, Some(integer_array(cx, shape)), scope, role]))
}

/// `2x3xf32`, `?x?xf32` or `*xf32`.
fn tensor(p: &mut Parser<'_>) -> Parsed<Type> {
    let shape = if p.eat(Tok::Star) { p.x_in_dimension_list().map(|()| None)? } else { Some(tensor_shape(p)?) };
    Ok(p.cx.dialect_type(def_name!("spirv.arm.tensor"), &[element_attr(p)?, shape]))
}

fn tensor_shape(p: &mut Parser<'_>) -> Parsed<Attr> {
    let (start, sizes) = (p.range(), p.dimension_list(true, true)?);
    if sizes.is_empty() {
        p.fail_at(start, "arm.tensors do not support rank zero")
    } else if sizes.contains(&0) {
        p.fail_at(start, "arm.tensors do not support zero dimensions")
    } else if sizes.contains(&DYNAMIC) && sizes.iter().any(|&size| size != DYNAMIC) {
        p.fail_at(start, "arm.tensor shape dimensions must be either fully dynamic or completed shaped")
    } else {
        Ok(integer_array(p.cx, sizes))
    }
}

/// `f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8`.
fn image(p: &mut Parser<'_>) -> Parsed<Type> {
    let mut params = vec![element_attr(p)?];
    for def in [
        def_name!("spirv.dim"),
        def_name!("spirv.image_depth_info"),
        def_name!("spirv.image_arrayed_info"),
        def_name!("spirv.image_sampling_info"),
        def_name!("spirv.image_sampler_use_info"),
        def_name!("spirv.image_format"),
    ] {
        p.expect(Tok::Comma)?;
        params.push(Some(enums::property(p, def)?));
    }
    Ok(p.cx.dialect_type(def_name!("spirv.image"), &params))
}

fn sampled_image(p: &mut Parser<'_>) -> Parsed<Type> {
    let image = checked_type(p, |cx, ty| match ImageProperty::Dim.of(cx, ty) {
        None => Some(format!("sampled image must be composed using image type, got {}", ty.quoted(cx))),
        Some(dim @ ("SubpassData" | "Buffer")) => {
            Some(format!("sampled image Dim must not be SubpassData or Buffer, got {dim}"))
        }
        Some(_) => None,
    })?;
    Ok(type_holding(p.cx, def_name!("spirv.sampled_image"), image))
}

/// The inner type, the enums and the stride that follow it, and the `>`.
fn write_tail(cx: &Context, inner: Option<Attr>, rest: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    write!(out, "{}", inner.unwrap_or(Attr::UNKNOWN).show(cx))?;
    for &param in rest.iter().flatten() {
        match param.as_int(cx) {
            Some(stride) => write!(out, ", stride={stride}")?,
            None => write!(out, ", {}", enums::show(cx, param))?,
        }
    }
    out.write_str(">")
}

fn print_listed(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let [inner, rest @ ..] = params else { return Ok(()) };
    out.write_str("<")?;
    write_tail(cx, *inner, rest, out)
}

fn print_counted(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let [inner, Some(count), rest @ ..] = params else { return Ok(()) };
    write!(out, "<{} x ", count.as_int(cx).unwrap_or_default())?;
    write_tail(cx, *inner, rest, out)
}

fn print_with_shape(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let [inner, shape, rest @ ..] = params else { return Ok(()) };
    out.write_str(if shape.is_some() { "<" } else { "<*x" })?;
    write!(out, "{}", show_dimensions(&shape.and_then(|shape| shape.as_int_array(cx)).unwrap_or_default()))?;
    write_tail(cx, *inner, rest, out)
}
