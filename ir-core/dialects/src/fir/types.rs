//! Reading and making the types of `fir` and `hlfir`. Parameters are in the order that ODS gives.

use std::fmt;
use std::sync::LazyLock;

use ir::{Attr, Context, DYNAMIC, DefName, Op, Type, TypeKind, Value};

use crate::shaped::may_be_equal;

/// The length of `!fir.char<kind,?>`.
pub const UNKNOWN_LENGTH: i64 = DYNAMIC;

macro_rules! kinds {
    ($($kind:ident $name:literal,)*) => {
        /// The outermost class of a type, as far as Flang tells them apart.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($kind,)* Integer, Index, Float, Complex, Tuple, Function, None, Other }

        const NAMED_KINDS: &[(Kind, &str)] = &[$((Kind::$kind, $name)),*];
    };
}

kinds! {
    Ref "fir.ref",
    Array "fir.array",
    Box "fir.box",
    Heap "fir.heap",
    Char "fir.char",
    Record "fir.type",
    Shape "fir.shape",
    Expr "hlfir.expr",
    Logical "fir.logical",
    Ptr "fir.ptr",
    Class "fir.class",
    BoxChar "fir.boxchar",
    BoxProc "fir.boxproc",
    ShapeShift "fir.shapeshift",
    Shift "fir.shift",
    Slice "fir.slice",
    Field "fir.field",
    Len "fir.len",
    Int "fir.int",
    LlvmPtr "fir.llvm_ptr",
    TypeDesc "fir.tdesc",
    Vector "fir.vector",
    OpaquePtr "llvm.ptr",
}

static DEFS: LazyLock<Vec<DefName>> =
    LazyLock::new(|| NAMED_KINDS.iter().map(|(_, name)| DefName::new(name)).collect());

impl Kind {
    /// A type of this kind, which must be one that a dialect defines.
    pub fn with(self, cx: &Context, params: &[Option<Attr>]) -> Type {
        DEFS.get(self as usize).map_or(Type::UNKNOWN, |def| cx.dialect_type(*def, params))
    }

    /// A reference, pointer or box of `element`. Only some kinds can be volatile.
    pub fn of(self, cx: &Context, element: Type, is_volatile: bool) -> Type {
        let params = [Some(cx.type_attr(element)), Some(Attr::bool(is_volatile))];
        self.with(cx, &params[..if self.can_be_volatile() { 2 } else { 1 }])
    }

    pub fn can_be_volatile(self) -> bool {
        matches!(self, Self::Ref | Self::Box | Self::Class)
    }
}

pub fn number(cx: &Context, value: i64) -> Option<Attr> {
    Some(cx.integer_attr(value, Type::I64))
}

pub fn character(cx: &Context, kind: i64, length: i64) -> Type {
    Kind::Char.with(cx, &[number(cx, kind), number(cx, length)])
}

/// A type with its context. It is displayed in quotes, as messages have it.
#[derive(Clone, Copy)]
pub struct FirType<'a> {
    pub cx: &'a Context,
    pub id: Type,
    pub kind: Kind,
    params: &'a [Option<Attr>],
}

impl PartialEq for FirType<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Display for FirType<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.quoted(self.cx).fmt(out)
    }
}

impl<'a> FirType<'a> {
    pub fn new(cx: &'a Context, id: Type) -> Self {
        let mut params = &[][..];
        let kind = match id.kind(cx) {
            TypeKind::Dialect(instance) => {
                params = &instance.params;
                DEFS.iter().position(|def| *def == instance.def).map_or(Kind::Other, |index| NAMED_KINDS[index].0)
            }
            TypeKind::Integer { .. } => Kind::Integer,
            TypeKind::Index => Kind::Index,
            TypeKind::Float(_) => Kind::Float,
            TypeKind::Complex(_) => Kind::Complex,
            TypeKind::Tuple(_) => Kind::Tuple,
            TypeKind::Function { .. } => Kind::Function,
            TypeKind::None => Kind::None,
            _ => Kind::Other,
        };
        Self { cx, id, kind, params }
    }

    pub fn of(value: Value<'a>) -> Self {
        Self::new(value.view.cx, value.ty())
    }

    /// The type of the operand that ODS calls `name`, if it is there.
    pub fn of_operand(op: Op<'a>, name: &str) -> Option<Self> {
        op.operand(name).map(Self::of)
    }

    /// The type of the first result.
    pub fn of_result(op: Op<'a>) -> Option<Self> {
        op.result_at(0).map(Self::of)
    }

    pub fn of_attr(op: Op<'a>, name: &str) -> Option<Self> {
        op.type_attr(name).map(|ty| Self::new(op.cx(), ty))
    }

    pub fn other(self, id: Type) -> Self {
        Self::new(self.cx, id)
    }

    pub(super) fn param(self, index: usize) -> Option<Attr> {
        *self.params.get(index)?
    }

    fn type_param(self, index: usize) -> Option<Self> {
        self.param(index)?.as_type(self.cx).map(|ty| self.other(ty))
    }

    /// The KIND of a character, the rank of a shape or slice, or the length of a vector.
    pub fn first_number(self) -> Option<i64> {
        self.param(0)?.as_int(self.cx)
    }

    /// The rank of a shape, a shift or a slice.
    pub fn shape_rank(self) -> Option<usize> {
        self.first_number()?.try_into().ok()
    }

    pub fn is_reference(self) -> bool {
        matches!(self.kind, Kind::Ref | Kind::Ptr | Kind::Heap | Kind::LlvmPtr)
    }

    /// Whether it is a `!fir.box` or a `!fir.class`.
    pub fn is_box(self) -> bool {
        matches!(self.kind, Kind::Box | Kind::Class)
    }

    pub fn is_box_address(self) -> bool {
        self.pointee().is_some_and(Self::is_box)
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Integer | Kind::Index | Kind::Int)
    }

    pub fn is_complex(self) -> bool {
        self.id.complex_element(self.cx).is_some_and(|part| part.is_float(self.cx))
    }

    pub fn is_numeric(self) -> bool {
        self.is_integer() || self.kind == Kind::Float || self.is_complex()
    }

    /// Whether values of it are held in registers.
    pub fn is_trivial(self) -> bool {
        self.is_numeric() || matches!(self.kind, Kind::Logical | Kind::Vector) || self.id.is_vector(self.cx)
    }

    pub fn is_volatile(self) -> bool {
        self.kind.can_be_volatile() && self.param(1) == Some(Attr::TRUE)
    }

    /// The type directly inside a reference, box, array, expression, vector, descriptor or complex type.
    pub fn inner(self) -> Option<Self> {
        match self.kind {
            Kind::Array | Kind::Expr | Kind::Vector => self.type_param(1),
            Kind::Complex => self.id.complex_element(self.cx).map(|part| self.other(part)),
            Kind::Other => None,
            _ => self.type_param(0),
        }
    }

    pub fn tuple_parts(self) -> &'a [Type] {
        match self.id.kind(self.cx) {
            TypeKind::Tuple(parts) => parts,
            _ => &[],
        }
    }

    pub fn pointee(self) -> Option<Self> {
        self.is_reference().then(|| self.inner())?
    }

    pub fn dereferenced(self) -> Self {
        self.pointee().unwrap_or(self)
    }

    /// What a reference or a box gives access to, or else the type itself.
    pub fn stored(self) -> Self {
        match self.kind {
            Kind::Box | Kind::Class => self.inner().map_or(self, Self::dereferenced),
            Kind::BoxChar => self.other(character(self.cx, self.first_number().unwrap_or(1), UNKNOWN_LENGTH)),
            _ => self.dereferenced(),
        }
    }

    /// The Fortran object behind any reference and box: an array, an expression or a scalar.
    pub fn object(self) -> Self {
        self.dereferenced().stored()
    }

    /// The element of an array or expression, or else the type itself.
    pub fn scalar(self) -> Self {
        if matches!(self.kind, Kind::Array | Kind::Expr) { self.inner().unwrap_or(self) } else { self }
    }

    /// The Fortran element type behind any reference, box and array.
    pub fn element(self) -> Self {
        self.object().scalar()
    }

    /// The extents of an array or expression. An array of assumed rank has none.
    pub fn extents(self) -> &'a [i64] {
        self.param(0).and_then(|shape| shape.as_dense_array(self.cx)).unwrap_or_default()
    }

    pub fn rank(self) -> usize {
        self.extents().len()
    }

    /// Whether it is an array type, or an expression that is no scalar.
    pub fn is_array(self) -> bool {
        self.kind == Kind::Array || self.rank() > 0
    }

    pub fn is_assumed_rank(self) -> bool {
        self.kind == Kind::Array && self.rank() == 0
    }

    pub fn is_assumed_rank_box(self) -> bool {
        self.is_box() && self.stored().is_assumed_rank()
    }

    pub fn has_dynamic_shape(self) -> bool {
        self.is_assumed_rank() || self.extents().contains(&DYNAMIC)
    }

    pub fn char_length(self) -> Option<i64> {
        self.param(1).filter(|_| self.kind == Kind::Char)?.as_int(self.cx)
    }

    pub fn has_dynamic_length(self) -> bool {
        self.char_length() == Some(UNKNOWN_LENGTH)
    }

    /// Whether both are characters whose lengths may be equal.
    pub fn may_have_length_of(self, other: Self) -> bool {
        self.char_length().zip(other.char_length()).is_some_and(|(a, b)| may_be_equal(a, b))
    }

    /// Whether it is a box with the ALLOCATABLE attribute, or the address of one.
    pub fn is_allocatable(self) -> bool {
        let held = self.dereferenced();
        held.is_box() && held.inner().is_some_and(|inner| inner.kind == Kind::Heap)
    }

    /// Whether it is a `CLASS`, or an object of assumed type.
    pub fn is_polymorphic(self) -> bool {
        match self.kind {
            Kind::Expr => self.param(2) == Some(Attr::TRUE),
            _ => {
                self.dereferenced().kind == Kind::Class || (self.object() != self && self.element().kind == Kind::None)
            }
        }
    }
}
