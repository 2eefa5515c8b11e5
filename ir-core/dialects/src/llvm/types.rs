//! Making and reading the types of `llvm`, and which types it accepts.
//!
//! A literal struct's parameters are no name, its members and whether it is packed. A named struct has only its name,
//! so it can hold itself; its body is a declaration of the section.

use ir::{Attr, Context, FloatKind, Type, TypeKind, def_name};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::params::{int_at, param_at};

pub fn void(cx: &Context) -> Type {
    cx.dialect_type(def_name!("llvm.void"), &[])
}

pub fn pointer(cx: &Context, address_space: u32) -> Type {
    cx.dialect_type(def_name!("llvm.ptr"), &[Some(cx.integer_attr(address_space, Type::I64))])
}

pub fn array(cx: &Context, element: Type, length: u64) -> Type {
    let params = [cx.type_attr(element), cx.integer_attr(length.cast_signed(), Type::I64)];
    cx.dialect_type(def_name!("llvm.array"), &params.map(Some))
}

/// `result` is [`void`] for a function that returns nothing.
pub fn function(cx: &Context, result: Type, inputs: &[Type], is_variadic: bool) -> Type {
    let params = [cx.type_attr(result), type_list(cx, inputs), Attr::bool(is_variadic)];
    cx.dialect_type(def_name!("llvm.func"), &params.map(Some))
}

pub fn literal_struct(cx: &Context, members: &[Type], is_packed: bool) -> Type {
    cx.dialect_type(def_name!("llvm.struct"), &[None, Some(type_list(cx, members)), Some(Attr::bool(is_packed))])
}

/// Its body is declared under its type attribute: that of a literal struct, or unit if it is opaque.
pub fn named_struct(cx: &Context, name: &[u8]) -> Type {
    cx.dialect_type(def_name!("llvm.struct"), &[Some(cx.string_attr(name))])
}

pub(super) fn type_list(cx: &Context, types: &[Type]) -> Attr {
    cx.array_attr(types.iter().map(|ty| cx.type_attr(*ty)))
}

/// The types in an array of type attributes.
#[derive(Clone, Copy)]
pub struct TypeList<'a> {
    cx: &'a Context,
    items: &'a [Attr],
}

impl<'a> TypeList<'a> {
    pub(super) fn new(cx: &'a Context, array: Option<Attr>) -> Self {
        Self { cx, items: array.and_then(|array| array.as_array(cx)).unwrap_or_default() }
    }

    pub fn len(self) -> usize {
        self.items.len()
    }

    pub fn is_empty(self) -> bool {
        self.items.is_empty()
    }

    pub fn get(self, index: impl TryInto<usize>) -> Option<Type> {
        self.items.get(index.try_into().ok()?)?.as_type(self.cx)
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.items.iter().map(move |item| item.as_type(self.cx).unwrap_or(Type::UNKNOWN))
    }
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub result: Type,
    pub inputs: TypeList<'a>,
    pub is_variadic: bool,
}

#[derive(Clone, Copy)]
pub struct Struct<'a> {
    pub name: Option<&'a [u8]>,
    pub members: TypeList<'a>,
    pub is_packed: bool,
    /// Whether it is named and has no body.
    pub is_opaque: bool,
}

pub fn is_void(cx: &Context, ty: Type) -> bool {
    ty.is(cx, def_name!("llvm.void"))
}

pub fn is_pointer(cx: &Context, ty: Type) -> bool {
    ty.is(cx, def_name!("llvm.ptr"))
}

/// `None` if it is no pointer.
pub fn address_space(cx: &Context, ty: Type) -> Option<u32> {
    Some(int_at(cx, ty.params_of(cx, def_name!("llvm.ptr"))?, 0)? as u32)
}

/// The element type and the length.
pub fn as_array(cx: &Context, ty: Type) -> Option<(Type, u64)> {
    let &[Some(element), Some(length)] = ty.params_of(cx, def_name!("llvm.array"))? else { return None };
    Some((element.as_type(cx)?, length.as_int(cx)?.cast_unsigned()))
}

pub fn as_function(cx: &Context, ty: Type) -> Option<Function<'_>> {
    let &[Some(result), inputs, is_variadic] = ty.params_of(cx, def_name!("llvm.func"))? else { return None };
    let is_variadic = is_variadic == Some(Attr::TRUE);
    Some(Function { result: result.as_type(cx)?, inputs: TypeList::new(cx, inputs), is_variadic })
}

/// The members of a named struct may be unknown or opaque although the struct itself is exact.
pub fn as_struct(cx: &Context, ty: Type) -> Option<Struct<'_>> {
    let (name, body) = match *ty.params_of(cx, def_name!("llvm.struct"))? {
        [Some(name)] => (name.as_bytes(cx), cx.declared(cx.type_attr(ty)).and_then(|body| body.as_type(cx))),
        _ => (None, Some(ty)),
    };
    let params = body.and_then(|body| body.instance(cx)).map_or(&[][..], |body| &body.params);
    let (members, is_packed) = (params.get(1).copied().flatten(), params.get(2) == Some(&Some(Attr::TRUE)));
    Some(Struct { name, members: TypeList::new(cx, members), is_packed, is_opaque: body.is_none() })
}

/// The name of a target extension type.
pub(crate) fn target_name(cx: &Context, ty: Type) -> Option<&[u8]> {
    param_at(ty.params_of(cx, def_name!("llvm.target"))?, 0)?.as_bytes(cx)
}

/// Whether it is a target extension type that cannot be allocated, loaded or stored.
pub(super) fn is_register_only(cx: &Context, ty: Type) -> bool {
    target_name(cx, ty).is_some_and(|name| !name.starts_with(b"spirv.") && name != b"aarch64.svcount")
}

/// The mnemonic of one of the dialect's own types.
pub(super) fn mnemonic(cx: &Context, ty: Type) -> Option<&'static str> {
    ty.instance(cx)?.def.text().strip_prefix("llvm.")
}

/// The member of nested arrays and structs that `llvm.extractvalue` reaches. The error is MLIR's message.
pub(crate) fn member_at(cx: &Context, container: Type, position: &[i64]) -> Result<Type, String> {
    if !is_compatible(cx, container) {
        return Err(format!("expected LLVM IR Dialect type, got {}", container.quoted(cx)));
    }
    position.iter().try_fold(container, |ty, &index| {
        let member = match (as_array(cx, ty), as_struct(cx, ty)) {
            (Some((element, length)), _) => u64::try_from(index).is_ok_and(|index| index < length).then_some(element),
            (_, Some(found)) => found.members.get(index),
            _ if !ty.is_exact() => Some(Type::UNKNOWN),
            _ => return Err(format!("expected LLVM IR structure/array type, got: {}", ty.quoted(cx))),
        };
        member.ok_or_else(|| format!("position out of bounds: {index}"))
    })
}

fn is_builtin_float(cx: &Context, ty: Type) -> bool {
    use FloatKind::{BF16, F16, F32, F64, F80, F128};
    matches!(ty.float_kind(cx), Some(BF16 | F16 | F32 | F64 | F80 | F128))
}

/// A `!ptr.ptr` into one of LLVM's address spaces.
fn is_foreign_pointer(cx: &Context, ty: Type) -> bool {
    matches!(ty.params_of(cx, def_name!("ptr.ptr")), Some([Some(space)]) if space.is(cx, def_name!("llvm.address_space")))
}

pub(crate) fn is_compatible_float(cx: &Context, ty: Type) -> bool {
    is_builtin_float(cx, ty) || ty.is(cx, def_name!("llvm.ppc_fp128"))
}

pub(crate) fn is_compatible_vector(cx: &Context, ty: Type) -> bool {
    let TypeKind::Vector { shape, element, .. } = ty.kind(cx) else { return false };
    let is_scalar = |ty: Type| {
        ty.is_signless_integer(cx) || is_builtin_float(cx, ty) || is_pointer(cx, ty) || is_foreign_pointer(cx, ty)
    };
    shape.len() == 1 && (is_scalar(*element) || !element.is_exact())
}

/// Whether the dialect accepts the type, whatever it holds.
pub(crate) fn is_compatible_outer(cx: &Context, ty: Type) -> bool {
    match ty.kind(cx) {
        TypeKind::Integer { .. } => ty.is_signless_integer(cx),
        TypeKind::Float(_) => is_builtin_float(cx, ty),
        TypeKind::Vector { shape, .. } => shape.len() == 1,
        TypeKind::Dialect(_) => mnemonic(cx, ty).is_some() || is_foreign_pointer(cx, ty),
        _ => false,
    }
}

/// Small types are walked without remembering where we have been, which would allocate.
const UNTRACKED_STEPS: usize = 64;

/// Whether the dialect accepts the type and all that it holds. What is unknown or opaque is given the benefit of doubt.
pub fn is_compatible(cx: &Context, root: Type) -> bool {
    let (mut pending, mut seen, mut steps) = (SmallVec::<[Type; 16]>::from_slice(&[root]), FxHashSet::default(), 0);
    // A global's initializer asks once for each member.
    let (user, mut is_final) = (def_name!("llvm.struct"), true);
    while let Some(ty) = pending.pop() {
        steps += 1;
        if cx.has_accepted(user, ty)
            || matches!(ty.kind(cx), TypeKind::Unknown | TypeKind::Opaque(_))
            || steps > UNTRACKED_STEPS && !seen.insert(ty)
        {
            continue;
        }
        if !is_compatible_outer(cx, ty) {
            return false;
        }
        pending.extend(ty.element(cx));
        if let Some(found) = as_struct(cx, ty) {
            // It may yet be given a body.
            is_final &= !found.is_opaque;
            pending.extend(found.members.iter());
        } else if let Some(instance) = ty.instance(cx) {
            for &param in &instance.params {
                pending.extend(param.and_then(|param| param.as_type(cx)));
                pending.extend(TypeList::new(cx, param).items.iter().filter_map(|item| item.as_type(cx)));
            }
        }
    }
    if is_final && steps > 1 {
        cx.accept(user, root);
    }
    true
}

/// `getPrimitiveTypeSizeInBits`, which is 0 for pointers and aggregates.
pub(crate) fn primitive_bits(cx: &Context, ty: Type) -> u64 {
    let element = if ty.is_vector(cx) { ty.element_or_self(cx) } else { ty };
    let width = element.bit_width(cx).unwrap_or(if element.is(cx, def_name!("llvm.ppc_fp128")) { 128 } else { 0 });
    u64::from(width).saturating_mul(ty.element_count(cx).map_or(1, i64::unsigned_abs))
}

/// `PointerElementTypeInterface`, which only users' own types have. C++ may attach it without ODS knowing.
pub(super) fn is_pointer_element(cx: &Context, ty: Type) -> Option<bool> {
    let Some(def) = ty.instance(cx).and_then(|instance| cx.registry.type_def(instance.def)) else {
        return ty.is_exact().then_some(false);
    };
    if def.has_trait("PointerElementTypeInterface") { Some(true) } else { def.origin.is_none().then_some(false) }
}
