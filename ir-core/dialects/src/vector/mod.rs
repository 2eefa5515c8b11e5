//! `vector`.

mod casts;
mod contraction;
mod elements;
mod masks;
mod memory;
mod reductions;
mod slices;
mod transfer;

use ir::{Context, Op, Type, TypeKind};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    let parts = [
        casts::register,
        contraction::register,
        elements::register,
        masks::register,
        memory::register,
        reductions::register,
        slices::register,
        transfer::register,
    ];
    parts.iter().for_each(|register| register(hooks));
}

/// A size, and whether it is scalable.
type Dim = (i64, bool);

/// The parts of a vector type.
#[derive(Clone, Copy)]
struct Vector<'a> {
    ty: Type,
    shape: &'a [i64],
    scalable: &'a [bool],
    element: Type,
}

impl<'a> Vector<'a> {
    fn of(cx: &'a Context, ty: Type) -> Option<Self> {
        let TypeKind::Vector { shape, scalable, element } = ty.kind(cx) else { return None };
        Some(Self { ty, shape, scalable, element: *element })
    }

    fn operand(op: Op<'a>, name: &str) -> Option<Self> {
        Self::of(op.cx(), op.operand(name)?.ty())
    }

    fn result(op: Op<'a>) -> Option<Self> {
        Self::of(op.cx(), op.result_at(0)?.ty())
    }

    fn rank(self) -> usize {
        self.shape.len()
    }

    fn dims(self) -> impl DoubleEndedIterator<Item = Dim> + ExactSizeIterator + Clone {
        self.shape.iter().copied().zip(self.scalable.iter().copied())
    }

    fn dim(self, index: usize) -> Option<Dim> {
        Some((*self.shape.get(index)?, *self.scalable.get(index)?))
    }
}

fn vector_type(cx: &Context, dims: impl IntoIterator<Item = Dim>, element: Type) -> Type {
    let (shape, scalable): (Vec<_>, Vec<_>) = dims.into_iter().unzip();
    cx.ty(TypeKind::Vector { shape: shape.into(), scalable: scalable.into(), element })
}

/// With no dimensions, the element itself.
fn vector_or_scalar(cx: &Context, dims: impl IntoIterator<Item = Dim>, element: Type) -> Type {
    let mut dims = dims.into_iter().peekable();
    if dims.peek().is_none() { element } else { vector_type(cx, dims, element) }
}

/// The size of a scalar, unless that takes a data layout other than the default.
fn scalar_bits(op: Op<'_>, ty: Type) -> Option<i128> {
    if ty == Type::INDEX {
        return op.ancestors().all(|outer| !outer.has_attr("dlti.dl_spec")).then_some(64);
    }
    ty.bit_width(op.cx()).map(i128::from)
}

/// The size of the innermost one-dimensional vectors of a type, or of a scalar.
fn row_bits(op: Op<'_>, ty: Type) -> Option<i128> {
    let length = ty.shape(op.cx()).and_then(<[i64]>::last).map_or(1, |length| i128::from(*length));
    Some(scalar_bits(op, ty.element_or_self(op.cx()))? * length)
}
