//! What the types of `spirv` hold. All but structs have the type that they are made of as their first parameter.
//!
//! | Type | The other parameters |
//! |---|---|
//! | `array`, `rtarray` | The length, if it has one, and any stride |
//! | `matrix` | The number of columns |
//! | `coopmatrix` | The shape, the scope and the use |
//! | `arm.tensor` | The shape, if it is ranked |
//! | `ptr` | The storage class |
//! | `image` | Those of [`ImageProperty`], and the format |

use ir::spec::{DefSpec, ParamKind, ParamSpec, TraitSpec};
use ir::{Attr, Context, DefName, Type, def_name};

use super::structs;
use crate::enum_attrs::keyword_of;
use crate::params::{held_type, param_at};

/// MLIR defines these types in C++ alone.
pub(super) fn specs() -> Vec<DefSpec> {
    let spec = |mnemonic: &str, class: &str| DefSpec {
        name: format!("spirv.{mnemonic}"),
        class_name: class.into(),
        has_custom_syntax: true,
        ..DefSpec::default()
    };
    let param = |name: &str, kind| ParamSpec { name: name.into(), kind, ..ParamSpec::default() };
    let shaped = |mnemonic, class| DefSpec {
        parameters: vec![
            param("elementType", ParamKind::Type(None)),
            param("shape", ParamKind::Array(Box::new(ParamKind::Int { width: 64, signed: true }))),
        ],
        traits: vec![TraitSpec { name: "ShapedType".into(), ..TraitSpec::default() }],
        ..spec(mnemonic, class)
    };
    vec![
        shaped("arm.tensor", "TensorArmType"),
        spec("array", "ArrayType"),
        shaped("coopmatrix", "CooperativeMatrixType"),
        spec("image", "ImageType"),
        spec("matrix", "MatrixType"),
        spec("ptr", "PointerType"),
        spec("rtarray", "RuntimeArrayType"),
        spec("sampled_image", "SampledImageType"),
        spec("struct", "StructType"),
    ]
}

fn param(cx: &Context, ty: Type, def: DefName, index: usize) -> Option<Attr> {
    param_at(ty.params_of(cx, def)?, index)
}

pub(super) fn is_own(cx: &Context, ty: Type) -> bool {
    ty.instance(cx).is_some_and(|instance| instance.def.dialect() == "spirv")
}

pub(super) fn pointer(cx: &Context, pointee: Type, storage: Attr) -> Type {
    cx.dialect_type(def_name!("spirv.ptr"), &[Some(cx.type_attr(pointee)), Some(storage)])
}

pub(super) fn pointee(cx: &Context, ty: Type) -> Option<Type> {
    held_type(cx, ty, def_name!("spirv.ptr"))
}

pub(super) fn storage_attr(cx: &Context, pointer: Type) -> Option<Attr> {
    param(cx, pointer, def_name!("spirv.ptr"), 1)
}

pub(super) fn storage(cx: &Context, pointer: Type) -> Option<&str> {
    keyword_of(cx, storage_attr(cx, pointer)?)
}

pub(super) fn is_physical_pointer(cx: &Context, ty: Type) -> bool {
    storage(cx, ty) == Some("PhysicalStorageBuffer")
}

pub(super) fn array(cx: &Context, element: Type, length: i64, stride: Option<Attr>) -> Type {
    let length = cx.integer_attr(length, Type::I64);
    cx.dialect_type(def_name!("spirv.array"), &[Some(cx.type_attr(element)), Some(length), stride])
}

pub(super) fn array_element(cx: &Context, ty: Type) -> Option<Type> {
    held_type(cx, ty, def_name!("spirv.array"))
}

pub(super) struct Matrix {
    pub element: Type,
    pub rows: i64,
    pub columns: i64,
}

pub(super) fn as_matrix(cx: &Context, ty: Type) -> Option<Matrix> {
    let column = held_type(cx, ty, def_name!("spirv.matrix"))?;
    Some(Matrix { element: column.element(cx)?, rows: column.element_count(cx)?, columns: length(cx, ty)? })
}

pub(super) fn cooperative_element(cx: &Context, ty: Type) -> Option<Type> {
    held_type(cx, ty, def_name!("spirv.coopmatrix"))
}

/// A cooperative matrix, with its scope and its use.
pub(super) fn as_cooperative(cx: &Context, ty: Type) -> Option<(Matrix, Attr, &str)> {
    let &[element, shape, scope, role] = ty.params_of(cx, def_name!("spirv.coopmatrix"))? else { return None };
    let [rows, columns] = shape?.as_array(cx)? else { return None };
    let matrix = Matrix { element: element?.as_type(cx)?, rows: rows.as_int(cx)?, columns: columns.as_int(cx)? };
    Some((matrix, scope?, keyword_of(cx, role?)?))
}

/// The places of an image's parameters.
#[derive(Clone, Copy)]
pub(super) enum ImageProperty {
    Dim = 1,
    Arrayed = 3,
    Sampling = 4,
    SamplerUse = 5,
}

impl ImageProperty {
    pub fn attr(self, cx: &Context, image: Type) -> Option<Attr> {
        param(cx, image, def_name!("spirv.image"), self as usize)
    }

    pub fn of(self, cx: &Context, image: Type) -> Option<&str> {
        keyword_of(cx, self.attr(cx, image)?)
    }
}

pub(super) fn is_scalar(cx: &Context, ty: Type) -> bool {
    matches!(ty.bit_width(cx), Some(16 | 32 | 64)) || matches!(ty.integer_width(cx), Some(1 | 8))
}

pub(super) fn is_composite(cx: &Context, ty: Type) -> bool {
    match ty.instance(cx).map(|instance| instance.def.text().strip_prefix("spirv.")) {
        Some(mnemonic) => mnemonic.is_some_and(|mnemonic| !matches!(mnemonic, "ptr" | "image" | "sampled_image")),
        None => {
            let has_valid_length = ty.is_vector(cx) && matches!(ty.shape(cx), Some([2 | 3 | 4 | 8 | 16]));
            has_valid_length && is_scalar(cx, ty.element_or_self(cx))
        }
    }
}

/// How many parts a composite has, if that is known before it runs.
pub(super) fn length(cx: &Context, ty: Type) -> Option<i64> {
    match ty.instance(cx).map(|instance| (instance.def.mnemonic(), &*instance.params)) {
        Some(("array" | "matrix", [_, length, ..])) => (*length)?.as_int(cx),
        Some(("struct", _)) => structs::members(cx, ty).map(|members| members.len() as i64),
        Some(("coopmatrix", _)) => None,
        _ => ty.as_builtin_shaped(cx).element_count(cx),
    }
}

/// One for a scalar.
pub(super) fn components(cx: &Context, ty: Type) -> i64 {
    ty.element_count(cx).unwrap_or(1)
}

/// The type of a part of a composite. Only a struct looks at the index.
pub(super) fn part(cx: &Context, ty: Type, index: usize) -> Option<Type> {
    match (structs::members(cx, ty), ty.instance(cx)) {
        _ if !is_composite(cx, ty) => None,
        (Some(members), _) => members.get(index)?.as_type(cx),
        (None, Some(instance)) => held_type(cx, ty, instance.def),
        (None, None) => ty.element(cx),
    }
}

/// The part that an array of indices reaches. The error is MLIR's message, unless it cannot be told.
pub(super) fn part_at(cx: &Context, composite: Type, indices: Attr) -> Result<Type, Option<String>> {
    let fault = |message: String| Some(message).filter(|_| indices.is_exact());
    let items = indices.as_array(cx);
    let items = items.ok_or_else(|| fault("expected a 32-bit integer array attribute for 'indices'".into()))?;
    if items.is_empty() {
        return Err(fault("expected at least one index for spirv.CompositeExtract".into()));
    } else if let Some(item) = items.iter().find(|item| item.as_int(cx).is_none()) {
        return Err(fault(format!("expected an 32-bit integer for index, but found '{}'", item.show(cx))));
    }
    items.iter().filter_map(|item| item.as_int(cx)).try_fold(composite, |ty, index| {
        let (index, shown) = (index as i32, ty.quoted(cx));
        if !is_composite(cx, ty) {
            let message = format!("cannot extract from non-composite type {shown} with index {index}");
            return Err(Some(message).filter(|_| ty.is_exact()));
        } else if length(cx, ty).is_some_and(|length| !(0..length).contains(&index.into())) {
            return Err(Some(format!("index {index} out of bounds for {shown}")));
        }
        part(cx, ty, index as usize).ok_or(None)
    })
}

/// The size of a scalar, a vector or a pointer.
pub(super) fn bit_width(cx: &Context, ty: Type) -> Option<i64> {
    let of_numbers = || components(cx, ty).checked_mul(ty.element_or_self(cx).bit_width(cx)?.into());
    if pointee(cx, ty).is_some() { Some(64) } else { of_numbers() }
}
