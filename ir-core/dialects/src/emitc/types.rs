//! The types of `emitc`, and which others it can emit.

use ir::{Attr, Context, Type, TypeKind, def_name};
use syntax::{Parsed, Parser, Tok};

use crate::Hooks;
use crate::def_syntax::print_shaped;
use crate::natives::of_exact_type;
use crate::params::{held_type, integer_array, list_at, type_at};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.natives.push(("emitc::isSupportedEmitCType", |cx, of| of_exact_type(of, |ty| is_supported(cx, ty))));
    hooks.natives.push(("emitc::isSupportedFloatType", |_, of| of_exact_type(of, is_float)));
    hooks.natives.push(("emitc::isIntegerIndexOrOpaqueType", |cx, of| of_exact_type(of, |ty| is_integer_like(cx, ty))));
    let syntax = &mut hooks.syntax;
    syntax.parse_type("emitc.array", parse_array);
    syntax.print_type("emitc.array", print_shaped);
    syntax.verify_type("emitc.lvalue", |cx, params| match type_at(cx, params, 0) {
        Some(ty) if ty.is_exact() && !is_supported(cx, ty) => {
            Err(format!("!emitc.lvalue must wrap supported emitc type, but got {}", ty.quoted(cx)))
        }
        Some(ty) if is_array(cx, ty) => Err("!emitc.lvalue cannot wrap !emitc.array type".to_owned()),
        _ => Ok(()),
    });
    syntax.verify_type("emitc.ptr", |cx, params| match type_at(cx, params, 0).and_then(|ty| held(cx, ty)) {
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

pub(super) fn pointee(cx: &Context, ty: Type) -> Option<Type> {
    held_type(cx, ty, def_name!("emitc.ptr"))
}

/// The type of the value that an lvalue holds.
pub(super) fn held(cx: &Context, ty: Type) -> Option<Type> {
    held_type(cx, ty, def_name!("emitc.lvalue"))
}

/// The sizes and the element type.
pub(super) fn as_array(cx: &Context, ty: Type) -> Option<(&[Attr], Type)> {
    let params = ty.params_of(cx, def_name!("emitc.array"))?;
    Some((list_at(cx, params, 0), type_at(cx, params, 1)?))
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

    Ok(cx.dialect_type(def_name!("emitc.array"), &[Some(integer_array(cx, sizes)), Some(cx.type_attr(element))]))
}
