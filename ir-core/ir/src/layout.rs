//! Memref layouts, seen as strides and an offset.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{AffineExpr, AffineOperator, Attr, AttrKind, Context, DYNAMIC, Type, TypeKind};

/// Where a memref's elements are. Any part may be [`DYNAMIC`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strided {
    pub strides: SmallVec<[i64; 4]>,
    pub offset: i64,
}

/// The product of two sizes, strides or offsets. Zero times anything is zero.
pub fn size_product(first: i64, second: i64) -> i64 {
    match (first, second) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => first.wrapping_mul(second),
    }
}

pub fn size_sum(first: i64, second: i64) -> i64 {
    if first == DYNAMIC || second == DYNAMIC { DYNAMIC } else { first.wrapping_add(second) }
}

impl Strided {
    /// The identity layout. As in MLIR, strides outside a dimension of size 0 are dynamic.
    pub fn contiguous(shape: &[i64]) -> Self {
        let (mut strides, mut next): (SmallVec<_>, _) = (shape.into(), 1);
        for stride in strides.iter_mut().rev() {
            let size = std::mem::replace(stride, next);
            next = size_product(next, if size > 0 { size } else { DYNAMIC });
        }
        Self { strides, offset: 0 }
    }

    pub fn to_attr(&self, cx: &Context) -> Attr {
        cx.attr(AttrKind::Strided { strides: self.strides[..].into(), offset: self.offset })
    }

    /// Adds up the factor of each dimension. A division that does not cancel out makes it no strided layout.
    fn of_expr(expr: &AffineExpr, rank: usize) -> Option<Self> {
        let mut layout = Self { strides: smallvec![0; rank], offset: 0 };
        let mut other_terms = FxHashMap::<AffineExpr, i64>::default();
        let mut add_other = |term, factor| {
            let total = other_terms.entry(term).or_default();
            *total = size_sum(*total, factor);
        };
        let mut pending: SmallVec<[_; 8]> = smallvec![(expr, 1)];
        while let Some((expr, factor)) = pending.pop() {
            if let Some(dim) = expr.as_dim() {
                let stride = layout.strides.get_mut(dim as usize)?;
                *stride = size_sum(*stride, factor);
            } else if let Some(value) = expr.as_constant() {
                layout.offset = size_sum(layout.offset, size_product(value, factor));
            } else if let Some((left, right)) = expr.sides_of(AffineOperator::Add) {
                pending.extend([(left, factor), (right, factor)]);
            } else if let Some((left, right)) = expr.sides_of(AffineOperator::Mul) {
                pending.push((left, size_product(factor, right.as_constant().unwrap_or(DYNAMIC))));
            } else if let Some((left, modulus @ 1..)) = expr.with_constant(AffineOperator::Mod) {
                let quotient =
                    AffineExpr::binary(AffineOperator::FloorDiv, left.clone(), AffineExpr::Constant(modulus));
                add_other(quotient, size_product(factor, -modulus));
                pending.push((left, factor));
            } else {
                add_other(expr.clone(), factor);
            }
        }
        for (term, _) in other_terms.iter().filter(|(_, factor)| **factor != 0) {
            layout.offset = matches!(term, AffineExpr::Symbol(_)).then_some(DYNAMIC)?;
        }
        Some(layout)
    }
}

impl Type {
    /// The layout of a memref, unless it is the identity.
    pub fn layout(self, cx: &Context) -> Option<Attr> {
        if let TypeKind::MemRef { layout, .. } = self.kind(cx) { *layout } else { None }
    }

    /// The memory space of a memref, unless it is the default.
    pub fn memory_space(self, cx: &Context) -> Option<Attr> {
        if let TypeKind::MemRef { space, .. } = self.kind(cx) { *space } else { None }
    }

    pub fn encoding(self, cx: &Context) -> Option<Attr> {
        if let TypeKind::Tensor { encoding, .. } = self.kind(cx) { *encoding } else { None }
    }

    /// The strides and offset of a ranked memref, if its layout is known to have them.
    pub fn strided(self, cx: &Context) -> Option<Strided> {
        let shape = self.shape(cx).filter(|_| self.is_memref(cx))?;
        match self.layout(cx).map(|layout| layout.kind(cx)) {
            None => Some(Strided::contiguous(shape)),
            Some(AttrKind::Strided { strides, offset }) => {
                Some(Strided { strides: strides[..].into(), offset: *offset })
            }
            Some(AttrKind::AffineMap(map)) if map.is_identity() => Some(Strided::contiguous(shape)),
            Some(AttrKind::AffineMap(map)) if map.results.len() == 1 => Strided::of_expr(&map.results[0], shape.len()),
            _ => None,
        }
    }

    /// `None` if the layout is a dialect's.
    pub fn has_identity_layout(self, cx: &Context) -> Option<bool> {
        match self.layout(cx).map(|layout| layout.kind(cx)) {
            None => Some(true),
            Some(AttrKind::AffineMap(map)) => Some(map.is_identity()),
            // MLIR asks the layout's map, which is `(d0) -> (d0)` for a single unit stride.
            Some(AttrKind::Strided { strides, offset }) => Some(**strides == [1] && *offset == 0),
            _ => None,
        }
    }

    /// `None` if the layout is a dialect's, whose strides only that dialect's code knows.
    pub fn is_strided(self, cx: &Context) -> Option<bool> {
        match self.layout(cx).map(|layout| layout.kind(cx)) {
            None | Some(AttrKind::Strided { .. }) => Some(self.is_memref(cx) && self.rank(cx).is_some()),
            Some(AttrKind::AffineMap(_)) => Some(self.strided(cx).is_some()),
            _ => None,
        }
    }
}
