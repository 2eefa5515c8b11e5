//! The functions of MLIR's C++ API that expressions call. `None` is unknown.

use super::{Datum, decide, definition, parameter};
use crate::spec::Function;
use crate::{Attr, AttrKind, Context, Signedness, Type, TypeKind};

/// A repetition stands for a list of operands, so a longer one matches no op in a real file.
const MAX_REPETITIONS: usize = 1 << 24;

const MAX_TUPLE_MEMBERS: usize = 1 << 16;

pub(super) fn call<'a>(cx: &'a Context, function: Function, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    let (first, rest) = arguments.split_first()?;
    let list = || first.clone().unwrapped(cx);
    Some(match (function, first) {
        (_, Datum::Unknown) => return None,
        (Function::Repeat, _) => {
            Datum::Repeated(first.narrow().filter(|count| *count <= MAX_REPETITIONS)?, rest.first()?.as_type()?)
        }
        (Function::TypeOf, Datum::Attr(attr)) => attr_type(cx, *attr)?.into(),
        (Function::TypeOf | Function::Members, Datum::Values(_)) | (Function::TypeOf, Datum::Type(_)) => first.clone(),
        (Function::Value, Datum::Attr(attr)) if attr.instance(cx).is_some() => parameter(cx, first, "value")?,
        (Function::Value, Datum::Attr(_) | Datum::Null) => list(),
        (Function::Signed | Function::Unsigned, Datum::Attr(attr)) => {
            extended(cx, *attr, function == Function::Signed)?
        }
        (Function::IsPowerOfTwo, _) => first.narrow().is_some_and(u128::is_power_of_two).into(),
        (Function::Size, Datum::Region(region)) => count(region.blocks().len()),
        (Function::Size, _) => match list() {
            Datum::Str(text) => count(text.len()),
            list => count(list.length()?),
        },
        (Function::At, _) => list().item(rest.first()?.narrow()?)?,
        (Function::Contains, _) => decide(true, list().items()?.map(|item| item.equals(rest.first()?)))?.into(),
        (Function::DropFront, _) => Datum::List(list().items()?.skip(1).collect()),
        (Function::DropBack, _) => Datum::List(list().items()?.take(list().length()?.checked_sub(1)?).collect()),
        (Function::IsSorted, _) => {
            list().items()?.map(|item| item.as_int()).collect::<Option<Vec<_>>>()?.is_sorted().into()
        }
        (_, Datum::Type(ty)) => on_type(cx, function, *ty, rest)?,
        // Elements attributes, and `getElementTypeOrSelf`, answer for their type.
        (_, Datum::Attr(attr)) => call(cx, function, &[attr_type(cx, *attr)?.into()])?,
        _ => return None,
    })
}

fn count(length: usize) -> Datum<'static> {
    Datum::Int(length as i128)
}

pub(super) fn attr_type(cx: &Context, attr: Attr) -> Option<Type> {
    match (attr.kind(cx), definition(cx, &attr.into())) {
        (AttrKind::Opaque { ty, .. }, _) => *ty,
        (_, Some((_, def))) => {
            let self_type = def.parameters.iter().find(|spec| spec.is_self_type);
            parameter(cx, &attr.into(), self_type.map_or("type", |spec| &spec.name))?.as_type()
        }
        (_, None) => attr.ty(cx),
    }
}

fn extended(cx: &Context, attr: Attr, with_sign: bool) -> Option<Datum<'static>> {
    let AttrKind::Integer { value, ty } = attr.kind(cx) else { return None };
    let spare_bits = 128u32.checked_sub(ty.integer_width(cx).unwrap_or(64))?;
    let high = value.checked_shl(spare_bits)?;
    Some(Datum::Int(if with_sign {
        high >> spare_bits
    } else {
        (high.cast_unsigned() >> spare_bits).try_into().ok()?
    }))
}

fn on_type<'a>(cx: &'a Context, function: Function, ty: Type, rest: &[Datum<'a>]) -> Option<Datum<'a>> {
    let is_integer = |wanted: Option<Signedness>| {
        let has_width = rest.first().map_or(Some(true), |width| Some(ty.integer_width(cx) == Some(width.narrow()?)))?;
        Some(has_width && ty.signedness(cx).is_some_and(|found| wanted.is_none_or(|wanted| wanted == found)))
    };
    Some(match (function, ty.kind(cx)) {
        (Function::IsInteger, _) => is_integer(None).into(),
        (Function::IsSignless, _) => is_integer(Some(Signedness::Signless)).into(),
        (Function::IsSigned, _) => is_integer(Some(Signedness::Signed)).into(),
        (Function::IsUnsigned, _) => is_integer(Some(Signedness::Unsigned)).into(),
        (_, TypeKind::Opaque(_)) => return None,
        (_, TypeKind::Dialect(_)) => on_dialect_type(cx, function, ty)?,
        (Function::ClassOf, _) => Datum::Str(builtin_class(cx, ty).as_bytes()),
        (Function::BitWidth, _) => Datum::Int(ty.bit_width(cx)?.into()),
        (Function::ElementType, _) => ty.element(cx).or_else(|| ty.complex_element(cx))?.into(),
        (Function::ElementTypeOrSelf, _) => ty.element_or_self(cx).into(),
        (Function::BoolOfSameShape, TypeKind::MemRef { .. }) => Type::I1.into(),
        (Function::BoolOfSameShape, _) => ty.with_element(cx, Type::I1).into(),
        (Function::Inputs, TypeKind::Function { inputs: types, .. })
        | (Function::Outputs, TypeKind::Function { results: types, .. })
        | (Function::Members, TypeKind::Tuple(types)) => Datum::Types(types),
        (Function::Leaves, TypeKind::Tuple(_)) => leaves(cx, ty)?,
        (Function::HasIdentityLayout, TypeKind::MemRef { .. }) => ty.has_identity_layout(cx)?.into(),
        (Function::IsStrided, TypeKind::MemRef { .. }) => ty.is_strided(cx)?.into(),
        _ if !ty.is_shaped(cx) => return None,
        (Function::HasRank, _) => ty.shape(cx).is_some().into(),
        (Function::HasStaticShape, _) => ty.has_static_shape(cx).into(),
        (Function::Rank, _) => count(ty.rank(cx)?),
        (Function::Shape, _) => Datum::Ints(ty.shape(cx)?),
        (Function::ScalableDims, _) => Datum::Bools(ty.scalable_dims(cx)),
        (Function::NumElements, _) => ty.element_count(cx)?.into(),
        (Function::WithElementType, _) => ty.with_element(cx, rest.first()?.as_type()?).into(),
        _ => reshaped(cx, function, ty, rest)?.into(),
    })
}

/// Aliases can double a tuple at each level, so the walk is bounded.
fn leaves(cx: &Context, tuple: Type) -> Option<Datum<'static>> {
    let (mut pending, mut leaves) = (vec![tuple], Vec::new());
    for _ in 0..MAX_TUPLE_MEMBERS {
        match pending.pop().map(|ty| (ty, ty.kind(cx))) {
            None => return Some(Datum::List(leaves.into())),
            Some((_, TypeKind::Tuple(members))) => pending.extend(members.iter().rev()),
            Some((ty, _)) => leaves.push(ty.into()),
        }
    }
    None
}

/// A dialect's shaped types follow MLIR in what they call their parameters.
fn on_dialect_type(cx: &Context, function: Function, ty: Type) -> Option<Datum<'_>> {
    let (instance, def) = definition(cx, &ty.into())?;
    let is_shaped = def.has_trait("ShapedType") || def.has_trait("TensorType");
    let shape = || parameter(cx, &ty.into(), "shape");
    match function {
        Function::ClassOf => Some(Datum::Str(instance.def.text().as_bytes())),
        Function::ElementTypeOrSelf if !is_shaped => Some(ty.into()),
        Function::BoolOfSameShape if !is_shaped => Some(Type::I1.into()),
        Function::ElementType | Function::ElementTypeOrSelf => parameter(cx, &ty.into(), "elementType"),
        Function::Shape => shape(),
        Function::Rank => Some(count(shape()?.length()?)),
        _ => None,
    }
}

fn builtin_class(cx: &Context, ty: Type) -> &'static str {
    match ty.kind(cx) {
        TypeKind::Float(kind) => kind.keyword(),
        TypeKind::Integer { .. } => "integer",
        TypeKind::Index => "index",
        TypeKind::Complex(_) => "complex",
        TypeKind::Tuple(_) => "tuple",
        TypeKind::Function { .. } => "function",
        TypeKind::Vector { .. } => "vector",
        TypeKind::Tensor { shape: Some(_), .. } => "tensor",
        TypeKind::Tensor { shape: None, .. } => "unranked tensor",
        TypeKind::MemRef { shape: Some(_), .. } => "memref",
        TypeKind::MemRef { shape: None, .. } => "unranked memref",
        TypeKind::None | TypeKind::Unknown | TypeKind::Dialect(_) | TypeKind::Opaque(_) => "",
    }
}

fn reshaped(cx: &Context, function: Function, ty: Type, arguments: &[Datum<'_>]) -> Option<Type> {
    let mut sizes = ty.shape(cx).unwrap_or_default().to_vec();
    let mut flags = ty.scalable_dims(cx).to_vec();
    flags.resize(sizes.len(), false);
    match (function, arguments) {
        (Function::WithShape, [shape]) => {
            sizes = shape.items()?.map(|size| size.narrow()).collect::<Option<_>>()?;
            flags = vec![false; sizes.len()];
        }
        (Function::WithDim, [position, size]) => *sizes.get_mut(position.narrow::<usize>()?)? = size.narrow()?,
        (Function::WithoutDim, [position]) => {
            let position = position.narrow().filter(|position| *position < sizes.len())?;
            sizes.remove(position);
            flags.remove(position);
        }
        _ => return None,
    }
    let mut kind = ty.kind(cx).clone();
    match &mut kind {
        TypeKind::Vector { shape, scalable, .. } => (*shape, *scalable) = (sizes.into(), flags.into()),
        TypeKind::Tensor { shape, .. } => *shape = Some(sizes.into()),
        _ => return None,
    }
    Some(cx.ty(kind))
}
