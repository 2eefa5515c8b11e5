//! The types of `emitc`, and which others it can emit.

use std::fmt;

use ir::spec::Datum;
use ir::{Attr, Context, DefName, Type, TypeKind, def_name};
use syntax::{Parsed, Parser, Syntax, Tok};

use crate::Hooks;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.natives.push(("emitc::isSupportedEmitCType", |cx, of| holds(cx, of, is_supported)));
    hooks.natives.push(("emitc::isSupportedFloatType", |cx, of| holds(cx, of, |_, ty| is_float(ty))));
    hooks.natives.push(("emitc::isIntegerIndexOrOpaqueType", |cx, of| holds(cx, of, is_integer_like)));
    let syntax = &mut hooks.syntax;
    syntax.parse_type("emitc.array", parse_array);
    syntax.print_type("emitc.array", print_array);
    syntax.verify_type("emitc.lvalue", |cx, params| match wrapped(cx, params) {
        Some(ty) if ty.is_exact() && !is_supported(cx, ty) => {
            Err(format!("!emitc.lvalue must wrap supported emitc type, but got {}", ty.quoted(cx)))
        }
        Some(ty) if is_array(cx, ty) => Err("!emitc.lvalue cannot wrap !emitc.array type".to_owned()),
        _ => Ok(()),
    });
    syntax.verify_type("emitc.ptr", |cx, params| match wrapped(cx, params).and_then(|ty| held(cx, ty)) {
        Some(_) => Err("pointers to lvalues are not allowed".to_owned()),
        None => Ok(()),
    });
    syntax.verify_type("emitc.opaque", |cx, params| match params.first().and_then(|text| (*text)?.as_bytes(cx)) {
        Some([]) => Err("expected non empty string in !emitc.opaque type".to_owned()),
        Some([.., b'*']) => {
            Err("pointer not allowed as outer type with !emitc.opaque, use !emitc.ptr instead".to_owned())
        }
        _ => Ok(()),
    });
}

fn holds<'a>(cx: &Context, arguments: &[Datum<'a>], test: fn(&Context, Type) -> bool) -> Datum<'a> {
    arguments.first().and_then(Datum::as_type).filter(|ty| ty.is_exact()).map(|ty| test(cx, ty)).into()
}

/// The type that is the last of these parameters.
fn wrapped(cx: &Context, params: &[Option<Attr>]) -> Option<Type> {
    (*params.last()?)?.as_type(cx)
}

fn inside(cx: &Context, ty: Type, def: DefName) -> Option<Type> {
    wrapped(cx, ty.params_of(cx, def)?)
}

pub(super) fn pointee(cx: &Context, ty: Type) -> Option<Type> {
    inside(cx, ty, def_name!("emitc.ptr"))
}

/// The type of the value that an lvalue holds.
pub(super) fn held(cx: &Context, ty: Type) -> Option<Type> {
    inside(cx, ty, def_name!("emitc.lvalue"))
}

/// The sizes and the element type.
pub(super) fn as_array(cx: &Context, ty: Type) -> Option<(&[Attr], Type)> {
    let params = ty.params_of(cx, def_name!("emitc.array"))?;
    Some(((*params.first()?)?.as_array(cx)?, wrapped(cx, params)?))
}

pub(super) fn is_array(cx: &Context, ty: Type) -> bool {
    ty.is(cx, def_name!("emitc.array"))
}

pub(super) fn is_pointer(cx: &Context, ty: Type) -> bool {
    ty.is(cx, def_name!("emitc.ptr"))
}

pub(super) fn is_opaque(cx: &Context, ty: Type) -> bool {
    ty.is(cx, def_name!("emitc.opaque"))
}

pub(super) fn is_pointer_wide(cx: &Context, ty: Type) -> bool {
    [def_name!("emitc.size_t"), def_name!("emitc.ssize_t"), def_name!("emitc.ptrdiff_t")]
        .iter()
        .any(|&def| ty.is(cx, def))
}

fn is_float(ty: Type) -> bool {
    matches!(ty, Type::F16 | Type::BF16 | Type::F32 | Type::F64)
}

pub(super) fn is_integer_like(cx: &Context, ty: Type) -> bool {
    matches!(ty.integer_width(cx), Some(1 | 8 | 16 | 32 | 64))
        || ty == Type::INDEX
        || is_pointer_wide(cx, ty)
        || is_opaque(cx, ty)
}

/// A number, a pointer or an opaque type: what an array can hold and a cast can convert.
pub(super) fn is_scalar(cx: &Context, ty: Type) -> bool {
    is_float(ty) || is_integer_like(cx, ty) || is_pointer(cx, ty)
}

pub(super) fn is_supported(cx: &Context, ty: Type) -> bool {
    // Aliases can nest types to any depth and share them, so this neither recurses nor visits a type twice.
    let mut pending = smallvec::SmallVec::<[Type; 4]>::from_slice(&[ty]);
    let mut tuples = rustc_hash::FxHashSet::default();
    while let Some(ty) = pending.pop() {
        let members = match ty.kind(cx) {
            TypeKind::Tuple(members) if tuples.insert(ty) => &**members,
            TypeKind::Tuple(_) => &[],
            TypeKind::Tensor { element, .. } if ty.has_static_shape(cx) => std::slice::from_ref(element),
            _ => {
                match pointee(cx, ty).or_else(|| Some(as_array(cx, ty)?.1)) {
                    Some(inner) => pending.push(inner),
                    None if is_scalar(cx, ty) => {}
                    None => return false,
                }
                &[]
            }
        };
        if members.iter().any(|&member| is_array(cx, member)) {
            return false;
        }
        pending.extend_from_slice(members);
    }
    true
}

/// The type of the attribute that initializes a global or a field: a tensor for an array.
pub(super) fn initializer_type(cx: &Context, ty: Type) -> Type {
    let Some((sizes, element)) = as_array(cx, ty) else { return ty };
    cx.tensor_type(&sizes.iter().filter_map(|size| size.as_int(cx)).collect::<Vec<_>>(), element)
}

/// `<2x4xi32>`.
fn parse_array(p: &mut Parser<'_>) -> Parsed<Type> {
    let (cx, start) = (p.cx, p.range());
    p.expect(Tok::Less)?;
    let sizes = p.dimension_list(false, true)?;
    let (place, element) = (p.range(), p.ty()?);
    if element.is_exact() && !is_scalar(cx, element) {
        return p.fail_at(place, format_args!("invalid array element type '{}'", element.quoted(cx)));
    }
    p.expect(Tok::Greater)?;
    if sizes.is_empty() {
        return p.fail_at(start, "shape must not be empty");
    }
    let sizes = cx.array_attr(sizes.into_iter().map(|size| cx.integer_attr(size, Type::I64)));
    Ok(cx.dialect_type(def_name!("emitc.array"), &[Some(sizes), Some(cx.type_attr(element))]))
}

fn print_array(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let [Some(sizes), Some(element)] = params else { return Err(fmt::Error) };
    out.write_str("<")?;
    sizes.as_int_array(cx).into_iter().flatten().try_for_each(|size| write!(out, "{size}x"))?;
    write!(out, "{}>", element.show(cx))
}
