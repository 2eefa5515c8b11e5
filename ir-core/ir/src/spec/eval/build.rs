//! Builds the types and attributes that expressions describe. `None` is unknown.

use super::Datum;
use super::classes::float_kind;
use crate::spec::{DefSpec, ParamKind, ParamSpec};
use crate::{Attr, AttrKind, Context, DefName, Signedness, Type, TypeKind};

pub(super) fn make_type(cx: &Context, name: &str, arguments: &[Datum<'_>]) -> Option<Type> {
    let types = |list: &Datum<'_>| list.items()?.map(|item| item.as_type()).collect::<Option<_>>();
    let kind = match (name, arguments) {
        ("IndexType", []) => return Some(Type::INDEX),
        ("NoneType", []) => return Some(Type::NONE),
        ("IntegerType", [width] | [width, Datum::Null]) => return Some(cx.integer_type(width.narrow()?)),
        ("IntegerType", [width, Datum::Bool(is_signed)]) => {
            let signedness = if *is_signed { Signedness::Signed } else { Signedness::Unsigned };
            TypeKind::Integer { width: width.narrow()?, signedness }
        }
        ("ComplexType", [element]) => TypeKind::Complex(element.as_type()?),
        ("TupleType", [members]) => TypeKind::Tuple(types(members)?),
        ("FunctionType", [inputs, results]) => TypeKind::Function { inputs: types(inputs)?, results: types(results)? },
        ("VectorType", [shape, element]) => return Some(cx.vector_type(&integers(shape)?, element.as_type()?)),
        ("VectorType", [shape, element, scalable]) => {
            let shape = integers(shape)?;
            let scalable: Box<[bool]> = scalable.items()?.map(|flag| flag.truth()).collect::<Option<_>>()?;
            (scalable.len() == shape.len()).then_some(TypeKind::Vector {
                shape,
                scalable,
                element: element.as_type()?,
            })?
        }
        ("RankedTensorType", [shape, element]) => return Some(cx.tensor_type(&integers(shape)?, element.as_type()?)),
        ("UnrankedTensorType", [element]) => {
            TypeKind::Tensor { shape: None, element: element.as_type()?, encoding: None }
        }
        ("MemRefType", [shape, element]) => {
            return Some(cx.memref_type(Some(&integers(shape)?), element.as_type()?, None, None));
        }
        _ if name.contains('.') => {
            let def = DefName::new(name);
            return Some(cx.dialect_type(def, &parameters(cx, cx.registry.type_def(def)?, arguments)?));
        }
        _ => TypeKind::Float(float_kind(name)?),
    };
    Some(cx.ty(kind))
}

pub(super) fn make_attr(cx: &Context, name: &str, arguments: &[Datum<'_>]) -> Option<Attr> {
    Some(match (name, arguments) {
        ("UnitAttr", []) => Attr::UNIT,
        ("BoolAttr", [truth]) => Attr::bool(truth.truth()?),
        ("IntegerAttr", [Datum::Type(ty), value]) => integer(cx, *ty, value.as_int()?)?,
        ("FloatAttr", [Datum::Type(ty), value]) => cx.attr(AttrKind::Float { bits: float_bits(*ty, value)?, ty: *ty }),
        ("StringAttr", [Datum::Str(text)]) => cx.string_attr(text),
        ("TypeAttr", [Datum::Type(ty)]) => cx.type_attr(*ty),
        ("ArrayAttr", [items]) => cx.array_attr(items.items()?.map(|item| item.as_attr()).collect::<Option<Vec<_>>>()?),
        ("DictionaryAttr", [entries]) if entries.length() == Some(0) => cx.dictionary_attr([]),
        ("DenseArrayAttr", [Datum::Type(element), values]) if element.is_integer(cx) => {
            cx.dense_array_attr(*element, integers(values)?)
        }
        ("DenseIntElementsAttr", [Datum::Type(ty), values]) => cx.dense_ints_attr(*ty, &integers(values)?)?,
        _ if name.contains('.') => {
            let def = DefName::new(name);
            cx.dialect_attr(def, &parameters(cx, cx.registry.attr_def(def)?, arguments)?)
        }
        _ => return None,
    })
}

fn integers(list: &Datum<'_>) -> Option<Box<[i64]>> {
    match list {
        // An `ArrayRef` can be made from a single element.
        Datum::Int(_) => Some([list.narrow()?].into()),
        _ => list.items()?.map(|item| item.narrow()).collect(),
    }
}

/// Wraps `value` into the range of `ty`.
fn integer(cx: &Context, ty: Type, value: i128) -> Option<Attr> {
    let spare_bits = 128u32.checked_sub(ty.integer_width(cx).unwrap_or(64))?;
    let high = value.checked_shl(spare_bits)?;
    let is_unsigned = ty == Type::I1 || ty.signedness(cx) == Some(Signedness::Unsigned);
    let value = if is_unsigned { (high.cast_unsigned() >> spare_bits).try_into().ok()? } else { high >> spare_bits };
    Some(cx.integer_attr(value, ty))
}

fn float_bits(ty: Type, value: &Datum<'_>) -> Option<u128> {
    let value = if let Datum::Float(value) = value { *value } else { f64::from(value.narrow::<i32>()?) };
    match ty {
        Type::F32 => Some((value as f32).to_bits().into()),
        Type::F64 => Some(value.to_bits().into()),
        _ => None,
    }
}

/// Parameters that the arguments do not reach take their defaults.
fn parameters(cx: &Context, def: &DefSpec, arguments: &[Datum<'_>]) -> Option<Vec<Option<Attr>>> {
    if arguments.len() > def.parameters.len() {
        return None;
    }
    let value = |(index, spec): (usize, &ParamSpec)| match arguments.get(index) {
        None | Some(Datum::Null) => spec.optional.then(|| spec.default_value(cx)),
        Some(empty) if spec.optional && empty.length() == Some(0) && spec.default.is_none() => Some(None),
        Some(argument) => held(cx, &spec.kind, argument).map(Some),
    };
    def.parameters.iter().enumerate().map(value).collect()
}

/// The attribute that holds a parameter's value.
fn held(cx: &Context, kind: &ParamKind, value: &Datum<'_>) -> Option<Attr> {
    Some(match (kind, value) {
        (ParamKind::Bool, _) => Attr::bool(value.truth()?),
        (ParamKind::Enum(_), _) if value.length() == Some(0) => cx.integer_attr(0, Type::I64),
        (ParamKind::Int { .. } | ParamKind::Enum(_), _) => integer(cx, Type::I64, value.as_int()?)?,
        (ParamKind::String, Datum::Str(text)) => cx.string_attr(text),
        (ParamKind::Type(_), Datum::Type(ty)) => cx.type_attr(*ty),
        (ParamKind::Attr(_), Datum::Attr(attr)) => *attr,
        (ParamKind::Array(kind), _) => {
            cx.array_attr(value.items()?.map(|item| held(cx, kind, &item)).collect::<Option<Vec<_>>>()?)
        }
        _ => return None,
    })
}

impl ParamSpec {
    /// What the parameter holds when it is not written: nothing if it has no `default`.
    pub fn default_value(&self, cx: &Context) -> Option<Attr> {
        let value = self.default.as_ref()?.evaluate(cx, Datum::Unknown);
        Some(held(cx, &self.kind, &value).unwrap_or(Attr::UNKNOWN))
    }
}
