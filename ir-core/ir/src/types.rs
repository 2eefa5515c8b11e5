//! Types. Equal types have equal ids.

use std::fmt;

use crate::{Attr, Context, DefName, FloatKind, Instance};

/// The size, stride or offset written `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// Set in the id of a type or attribute that is, or holds, something unknown or opaque.
pub(crate) const INEXACT: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// The type of a result that a broken or opaque op defines, or that we could not infer.
    Unknown,
    None,
    Index,
    Integer {
        width: u32,
        signedness: Signedness,
    },
    Float(FloatKind),
    Complex(Type),
    Tuple(Box<[Type]>),
    Function {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    /// `scalable` has an entry per dimension.
    Vector {
        shape: Box<[i64]>,
        scalable: Box<[bool]>,
        element: Type,
    },
    /// Unranked without a shape.
    Tensor {
        shape: Option<Box<[i64]>>,
        element: Type,
        encoding: Option<Attr>,
    },
    /// Unranked without a shape. The identity layout and the default space are `None`; see [`Context::memref_type`].
    MemRef {
        shape: Option<Box<[i64]>>,
        element: Type,
        layout: Option<Attr>,
        space: Option<Attr>,
    },
    Dialect(Instance),
    /// A type that we cannot read, as it was written, with its `!`.
    Opaque(Box<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

const fn signless(width: u32) -> TypeKind {
    TypeKind::Integer { width, signedness: Signedness::Signless }
}

impl Context {
    pub fn ty(&self, kind: TypeKind) -> Type {
        let exact = |types: &[Type]| types.iter().all(|ty| ty.is_exact());
        let exact_attr = |attr: &Option<Attr>| attr.is_none_or(Attr::is_exact);
        let is_exact = match &kind {
            TypeKind::Unknown | TypeKind::Opaque(_) => false,
            TypeKind::None | TypeKind::Index | TypeKind::Integer { .. } | TypeKind::Float(_) => true,
            TypeKind::Complex(element) | TypeKind::Vector { element, .. } => element.is_exact(),
            TypeKind::Tuple(types) => exact(types),
            TypeKind::Function { inputs, results } => exact(inputs) && exact(results),
            TypeKind::Tensor { element, encoding, .. } => element.is_exact() && exact_attr(encoding),
            TypeKind::MemRef { element, layout, space, .. } => {
                element.is_exact() && exact_attr(layout) && exact_attr(space)
            }
            TypeKind::Dialect(instance) => instance.params.iter().all(exact_attr),
        };
        Type(self.types.intern(kind) | if is_exact { 0 } else { INEXACT })
    }

    /// A signless integer type.
    pub fn integer_type(&self, width: u32) -> Type {
        match width {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.ty(signless(width)),
        }
    }

    pub fn function_type(&self, inputs: &[Type], results: &[Type]) -> Type {
        self.ty(TypeKind::Function { inputs: inputs.into(), results: results.into() })
    }

    /// A vector with no scalable dimension.
    pub fn vector_type(&self, shape: &[i64], element: Type) -> Type {
        self.ty(TypeKind::Vector { shape: shape.into(), scalable: vec![false; shape.len()].into(), element })
    }

    pub fn tensor_type(&self, shape: &[i64], element: Type) -> Type {
        self.ty(TypeKind::Tensor { shape: Some(shape.into()), element, encoding: None })
    }

    /// Drops an identity layout and memory space 0, which MLIR treats as unwritten.
    pub fn memref_type(&self, shape: Option<&[i64]>, element: Type, layout: Option<Attr>, space: Option<Attr>) -> Type {
        let is_identity =
            |layout: &Attr| layout.as_affine_map(self).is_some_and(|map| map.is_identity() && map.symbols == 0);
        let layout = layout.filter(|layout| !is_identity(layout));
        let space = space.filter(|space| space.as_int(self) != Some(0));
        self.ty(TypeKind::MemRef { shape: shape.map(Into::into), element, layout, space })
    }

    pub fn dialect_type(&self, def: DefName, params: &[Option<Attr>]) -> Type {
        self.ty(TypeKind::Dialect(Instance { def, params: params.into() }))
    }
}

impl Type {
    #[inline]
    pub fn id(self) -> u32 {
        self.0
    }

    pub const UNKNOWN: Type = Type(INEXACT);
    pub const NONE: Type = Type(1);
    pub const INDEX: Type = Type(2);
    pub const I1: Type = Type(3);
    pub const I8: Type = Type(4);
    pub const I16: Type = Type(5);
    pub const I32: Type = Type(6);
    pub const I64: Type = Type(7);
    pub const BF16: Type = Type(8);
    pub const F16: Type = Type(9);
    pub const F32: Type = Type(10);
    pub const F64: Type = Type(11);
    pub(crate) const FIXED: [TypeKind; 12] = [
        TypeKind::Unknown,
        TypeKind::None,
        TypeKind::Index,
        signless(1),
        signless(8),
        signless(16),
        signless(32),
        signless(64),
        TypeKind::Float(FloatKind::BF16),
        TypeKind::Float(FloatKind::F16),
        TypeKind::Float(FloatKind::F32),
        TypeKind::Float(FloatKind::F64),
    ];

    #[inline]
    pub fn kind(self, cx: &Context) -> &TypeKind {
        cx.types.get(self.0 & !INEXACT)
    }

    /// False if any part is unknown or opaque. Such a type may equal one that has another id.
    #[inline]
    pub fn is_exact(self) -> bool {
        self.0 & INEXACT == 0
    }

    /// Whether the types are surely different. An opaque type is equal to another or unknown, never unequal.
    #[inline]
    pub fn differs_from(self, other: Type) -> bool {
        self != other && self.is_exact() && other.is_exact()
    }

    pub fn show(self, cx: &Context) -> impl fmt::Display {
        fmt::from_fn(move |out| cx.spelling.write_type(cx, self, out))
    }

    /// The type in single quotes, as MLIR's diagnostics have it.
    pub fn quoted(self, cx: &Context) -> impl fmt::Display {
        fmt::from_fn(move |out| write!(out, "'{}'", self.show(cx)))
    }

    /// The width of an integer type of any signedness.
    pub fn integer_width(self, cx: &Context) -> Option<u32> {
        match self.kind(cx) {
            TypeKind::Integer { width, .. } => Some(*width),
            _ => None,
        }
    }

    pub fn signedness(self, cx: &Context) -> Option<Signedness> {
        match self.kind(cx) {
            TypeKind::Integer { signedness, .. } => Some(*signedness),
            _ => None,
        }
    }

    pub fn float_kind(self, cx: &Context) -> Option<FloatKind> {
        match self.kind(cx) {
            TypeKind::Float(kind) => Some(*kind),
            _ => None,
        }
    }

    /// The width of an integer or float type.
    pub fn bit_width(self, cx: &Context) -> Option<u32> {
        self.integer_width(cx).or_else(|| self.float_kind(cx).map(FloatKind::width))
    }

    pub fn is_integer(self, cx: &Context) -> bool {
        self.integer_width(cx).is_some()
    }

    pub fn is_signless_integer(self, cx: &Context) -> bool {
        self.signedness(cx) == Some(Signedness::Signless)
    }

    pub fn is_integer_or_index(self, cx: &Context) -> bool {
        self == Type::INDEX || self.is_integer(cx)
    }

    pub fn is_float(self, cx: &Context) -> bool {
        self.float_kind(cx).is_some()
    }

    pub fn is_vector(self, cx: &Context) -> bool {
        matches!(self.kind(cx), TypeKind::Vector { .. })
    }

    /// Ranked or not.
    pub fn is_tensor(self, cx: &Context) -> bool {
        matches!(self.kind(cx), TypeKind::Tensor { .. })
    }

    /// Ranked or not.
    pub fn is_memref(self, cx: &Context) -> bool {
        matches!(self.kind(cx), TypeKind::MemRef { .. })
    }

    /// Whether it is a builtin vector, tensor or memref.
    pub fn is_shaped(self, cx: &Context) -> bool {
        self.element(cx).is_some()
    }

    /// The element type of a vector, tensor or memref.
    pub fn element(self, cx: &Context) -> Option<Type> {
        match self.kind(cx) {
            TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } | TypeKind::MemRef { element, .. } => {
                Some(*element)
            }
            _ => None,
        }
    }

    pub fn element_or_self(self, cx: &Context) -> Type {
        self.element(cx).unwrap_or(self)
    }

    /// For a dialect's shaped type, the tensor of its shape and element type. Any other type stays as it is, and so does
    /// one that does not call its parameters `shape` and `elementType`.
    pub fn as_builtin_shaped(self, cx: &Context) -> Type {
        let tensor = || {
            let spec = cx.registry.type_def(self.instance(cx)?.def).filter(|spec| spec.has_trait("ShapedType"))?;
            let shape = match self.instance(cx)?.params.get(spec.parameter_index("shape")?)? {
                Some(sizes) => Some(sizes.as_int_array(cx)?.into()),
                None => None,
            };
            Some(cx.ty(TypeKind::Tensor {
                shape,
                element: self.param(cx, "elementType")?.as_type(cx)?,
                encoding: None,
            }))
        };
        tensor().unwrap_or(self)
    }

    pub fn complex_element(self, cx: &Context) -> Option<Type> {
        match self.kind(cx) {
            TypeKind::Complex(element) => Some(*element),
            _ => None,
        }
    }

    /// The dimensions of a vector, or of a ranked tensor or memref.
    pub fn shape(self, cx: &Context) -> Option<&[i64]> {
        match self.kind(cx) {
            TypeKind::Vector { shape, .. } => Some(shape),
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape.as_deref(),
            _ => None,
        }
    }

    pub fn rank(self, cx: &Context) -> Option<usize> {
        self.shape(cx).map(<[i64]>::len)
    }

    /// Which dimensions of a vector are scalable. Empty for other types.
    pub fn scalable_dims(self, cx: &Context) -> &[bool] {
        match self.kind(cx) {
            TypeKind::Vector { scalable, .. } => scalable,
            _ => &[],
        }
    }

    pub fn is_scalable(self, cx: &Context) -> bool {
        self.scalable_dims(cx).contains(&true)
    }

    pub fn has_static_shape(self, cx: &Context) -> bool {
        self.shape(cx).is_some_and(|shape| !shape.contains(&DYNAMIC))
    }

    /// The number of elements, if the shape is static and the product fits.
    pub fn element_count(self, cx: &Context) -> Option<i64> {
        self.shape(cx)?
            .iter()
            .try_fold(1i64, |count, &size| if size == DYNAMIC { None } else { count.checked_mul(size) })
    }

    /// The same container of another element type; `element` itself if this is no container.
    pub fn with_element(self, cx: &Context, element: Type) -> Type {
        let mut kind = self.kind(cx).clone();
        match &mut kind {
            TypeKind::Vector { element: old, .. }
            | TypeKind::Tensor { element: old, .. }
            | TypeKind::MemRef { element: old, .. } => *old = element,
            TypeKind::Unknown => return Type::UNKNOWN,
            _ => return element,
        }
        cx.ty(kind)
    }

    /// The inputs and results of a builtin function type.
    pub fn as_function(self, cx: &Context) -> Option<(&[Type], &[Type])> {
        match self.kind(cx) {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    pub fn instance(self, cx: &Context) -> Option<&Instance> {
        match self.kind(cx) {
            TypeKind::Dialect(instance) => Some(instance),
            _ => None,
        }
    }

    /// The parameters, if this is the dialect type `def`.
    pub fn params_of(self, cx: &Context, def: DefName) -> Option<&[Option<Attr>]> {
        self.instance(cx).filter(|instance| instance.def == def).map(|instance| &*instance.params)
    }

    pub fn is(self, cx: &Context, def: DefName) -> bool {
        self.params_of(cx, def).is_some()
    }

    /// The parameter of a dialect type that ODS calls `name`.
    pub fn param(self, cx: &Context, name: &str) -> Option<Attr> {
        let instance = self.instance(cx)?;
        instance.param(cx.registry.type_def(instance.def)?, name)
    }
}

/// Types in single quotes with commas between them, as MLIR's diagnostics list them.
pub fn quoted_types(cx: &Context, types: impl IntoIterator<Item = Type>) -> String {
    types.into_iter().map(|ty| ty.quoted(cx).to_string()).collect::<Vec<_>>().join(", ")
}

/// Numbers with commas between them, as MLIR's diagnostics list them.
pub fn listed(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
