//! Whether a type or attribute is of a C++ class.

use super::{Datum, definition, native};
use crate::spec::Class;
use crate::{AttrKind as A, Context, DenseData, FloatKind, Type, TypeKind as T};

/// Interfaces that MLIR never attaches from outside a definition. Any other may be attached to a
/// type or attribute whose spec does not list it.
const SEALED_INTERFACES: &[&str] = &[
    "DataLayoutEntryInterface",
    "DeviceMappingAttrInterface",
    "DistributeLayoutAttr",
    "MemorySpaceAttrInterface",
    "PoisonAttrInterface",
    "PtrLikeTypeInterface",
    "TransformHandleTypeInterface",
    "TransformParamTypeInterface",
    "TransformValueHandleTypeInterface",
    "ValueSemantics",
    "VectorElementTypeInterface",
];

/// Builtin classes that a dialect's types or attributes can belong to as well.
const OPEN_CLASSES: &[&str] = &[
    "BaseMemRefType",
    "ElementsAttr",
    "FloatType",
    "LocationAttr",
    "MemRefLayoutAttrInterface",
    "ShapedType",
    "TensorType",
    "TypedAttr",
];

const FLOAT_CLASSES: &[(&str, FloatKind)] = &[
    ("Float32Type", FloatKind::F32),
    ("Float64Type", FloatKind::F64),
    ("Float16Type", FloatKind::F16),
    ("BFloat16Type", FloatKind::BF16),
    ("FloatTF32Type", FloatKind::TF32),
    ("Float80Type", FloatKind::F80),
    ("Float128Type", FloatKind::F128),
    ("Float4E2M1FNType", FloatKind::F4E2M1FN),
    ("Float6E2M3FNType", FloatKind::F6E2M3FN),
    ("Float6E3M2FNType", FloatKind::F6E3M2FN),
    ("Float8E5M2Type", FloatKind::F8E5M2),
    ("Float8E4M3Type", FloatKind::F8E4M3),
    ("Float8E4M3FNType", FloatKind::F8E4M3FN),
    ("Float8E5M2FNUZType", FloatKind::F8E5M2FNUZ),
    ("Float8E4M3FNUZType", FloatKind::F8E4M3FNUZ),
    ("Float8E4M3B11FNUZType", FloatKind::F8E4M3B11FNUZ),
    ("Float8E3M4Type", FloatKind::F8E3M4),
    ("Float8E8M0FNUType", FloatKind::F8E8M0FNU),
];

macro_rules! classes {
    ($names:ident, fn $test:ident($($parameter:ident: $ty:ty),*) on $kind:ident { $($name:literal => $pattern:pat $(if $guard:expr)?,)* }) => {
        const $names: &[&str] = &[$($name),*];

        fn $test(class: &str, $($parameter: $ty),*) -> Option<bool> {
            match class {
                $($name => Some(matches!($kind, $pattern $(if $guard)?)),)*
                _ => None,
            }
        }
    };
}

classes!(TYPE_CLASSES, fn type_is(kind: &T) on kind {
    "IntegerType" => T::Integer { .. },
    "IndexType" => T::Index,
    "FloatType" => T::Float(_),
    "NoneType" => T::None,
    "ComplexType" => T::Complex(_),
    "TupleType" => T::Tuple(_),
    "FunctionType" => T::Function { .. },
    "ShapedType" => T::Vector { .. } | T::Tensor { .. } | T::MemRef { .. },
    "VectorType" => T::Vector { .. },
    "FixedVectorType" => T::Vector { scalable, .. } if !scalable.contains(&true),
    "ScalableVectorType" => T::Vector { scalable, .. } if scalable.contains(&true),
    "TensorType" => T::Tensor { .. },
    "RankedTensorType" => T::Tensor { shape: Some(_), .. },
    "UnrankedTensorType" => T::Tensor { shape: None, .. },
    "BaseMemRefType" => T::MemRef { .. },
    "MemRefType" => T::MemRef { shape: Some(_), .. },
    "UnrankedMemRefType" => T::MemRef { shape: None, .. },
});

classes!(ATTR_CLASSES, fn attr_is(cx: &Context, kind: &A) on kind {
    "UnitAttr" => A::Unit,
    "IntegerAttr" => A::Integer { .. } | A::BigInteger { .. },
    "BoolAttr" => A::Integer { ty: Type::I1, .. },
    "FloatAttr" => A::Float { .. },
    "StringAttr" => A::String { .. },
    "TypeAttr" => A::Type(_),
    "ArrayAttr" => A::Array(_),
    "DictionaryAttr" => A::Dictionary(_),
    "SymbolRefAttr" => A::SymbolRef(_),
    "FlatSymbolRefAttr" => A::SymbolRef(path) if path.len() == 1,
    "AffineMapAttr" => A::AffineMap(_),
    "IntegerSetAttr" => A::IntegerSet(_),
    "StridedLayoutAttr" => A::Strided { .. },
    "MemRefLayoutAttrInterface" => A::AffineMap(_) | A::Strided { .. },
    "DenseArrayAttr" => A::DenseArray { .. },
    "DenseBoolArrayAttr" => A::DenseArray { element: Type::I1, .. },
    "DenseI8ArrayAttr" => A::DenseArray { element: Type::I8, .. },
    "DenseI16ArrayAttr" => A::DenseArray { element: Type::I16, .. },
    "DenseI32ArrayAttr" => A::DenseArray { element: Type::I32, .. },
    "DenseI64ArrayAttr" => A::DenseArray { element: Type::I64, .. },
    "DenseF32ArrayAttr" => A::DenseArray { element: Type::F32, .. },
    "DenseF64ArrayAttr" => A::DenseArray { element: Type::F64, .. },
    "ElementsAttr" => A::DenseElements { .. } | A::SparseElements { .. } | A::DenseResource { .. },
    "DenseElementsAttr" => A::DenseElements { .. },
    "DenseIntElementsAttr" => A::DenseElements { ty, .. } if element_of(cx, *ty).is_integer_or_index(cx),
    "DenseFPElementsAttr" => A::DenseElements { ty, .. } if element_of(cx, *ty).is_float(cx),
    "DenseIntOrFPElementsAttr" => A::DenseElements { data: DenseData::Bytes(_) | DenseData::Unread, .. },
    "DenseStringElementsAttr" => A::DenseElements { data: DenseData::Strings(_), .. },
    "SparseElementsAttr" => A::SparseElements { .. },
    "DenseResourceElementsAttr" => A::DenseResource { .. },
    "LocationAttr" => A::Location(_),
    "DistinctAttr" => A::Distinct { .. },
    "TypedAttr" => A::Integer { .. } | A::BigInteger { .. } | A::Float { .. } | A::String { .. }
        | A::DenseElements { .. } | A::SparseElements { .. } | A::DenseResource { .. },
});

fn element_of(cx: &Context, shaped: Type) -> Type {
    shaped.as_builtin_shaped(cx).element_or_self(cx)
}

pub(super) fn float_kind(class: &str) -> Option<FloatKind> {
    FLOAT_CLASSES.iter().find(|(name, _)| *name == class).map(|(_, kind)| *kind)
}

impl Class {
    /// The names that a `Class::Builtin` is decided for.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        TYPE_CLASSES.iter().chain(ATTR_CLASSES).chain(FLOAT_CLASSES.iter().map(|(name, _)| name)).copied()
    }

    /// MLIR's name for a class of types that is no interface, such as `builtin.vector`.
    pub fn type_name(&self) -> Option<String> {
        let builtin = match self {
            Self::Def(name) => return Some(name.clone()),
            Self::Builtin(name) => name.as_str(),
            _ => return None,
        };
        let name = match builtin {
            "IntegerType" => "integer",
            "IndexType" => "index",
            "NoneType" => "none",
            "ComplexType" => "complex",
            "TupleType" => "tuple",
            "FunctionType" => "function",
            "VectorType" | "FixedVectorType" | "ScalableVectorType" => "vector",
            "RankedTensorType" => "tensor",
            "UnrankedTensorType" => "unranked_tensor",
            "MemRefType" => "memref",
            "UnrankedMemRefType" => "unranked_memref",
            _ => float_kind(builtin)?.keyword(),
        };
        Some(format!("builtin.{name}"))
    }

    /// Whether a type or an attribute is of this class.
    pub fn contains<'a>(&self, cx: &'a Context, value: &Datum<'a>) -> Option<bool> {
        let instance = match value {
            Datum::Type(ty) => ty.instance(cx),
            Datum::Attr(attr) => attr.instance(cx),
            _ => return None,
        };
        let is_builtin = instance.is_none() && value.opaque_text(cx).is_none();
        let def = || definition(cx, value).map(|(_, def)| def);
        let supplied = |name| native(cx, name, std::slice::from_ref(value)).truth();
        match self {
            // No type that a hook adds to those of ODS is a float or a tensor.
            Self::Builtin(name)
                if matches!(name.as_str(), "FloatType" | "TensorType") && instance.is_some() && def().is_none() =>
            {
                Some(false)
            }
            Self::Builtin(name) if !is_builtin && OPEN_CLASSES.contains(&name.as_str()) => Some(def()?.has_trait(name)),
            Self::Builtin(name) => match value {
                Datum::Type(ty) => {
                    type_is(name, ty.kind(cx)).or_else(|| Some(ty.float_kind(cx) == Some(float_kind(name)?)))
                }
                _ => attr_is(name, cx, value.as_attr()?.kind(cx)),
            },
            Self::Def(name) => match value.opaque_text(cx) {
                Some(text) => {
                    let dialect = text.strip_prefix(['!', '#'])?.split(['.', '<']).next()?;
                    (name.split('.').next() != Some(dialect)).then_some(false)
                }
                None => Some(instance.is_some_and(|instance| instance.def.text() == name)),
            },
            Self::Interface(name) if def().is_some_and(|def| def.has_trait(name)) => Some(true),
            Self::Interface(name) => supplied(name).or_else(|| {
                SEALED_INTERFACES.contains(&name.as_str()).then_some(())?;
                // A user's own C++ may attach anything to the user's own types.
                if is_builtin {
                    Some(builtin_implements(cx, value, name))
                } else {
                    def()?.origin.is_none().then_some(false)
                }
            }),
            // A user's `.td` may name a class whose definition it does not include.
            Self::Native(name) => {
                supplied(name).or_else(|| (name.rsplit("::").next()? == def()?.class_name).then_some(true))
            }
        }
    }
}

fn builtin_implements(cx: &Context, value: &Datum<'_>, interface: &str) -> bool {
    value.as_type().is_some_and(|ty| match interface {
        "ValueSemantics" => ty.is_vector(cx) || ty.is_tensor(cx),
        "PtrLikeTypeInterface" => ty.is_memref(cx),
        "VectorElementTypeInterface" => ty.is_integer_or_index(cx) || ty.is_float(cx),
        _ => false,
    })
}
