//! The strides and offset that a memref's layout stands for.

use crate::{AffineExpr, AffineOperator, AttrKind, Context, DYNAMIC, Type, TypeKind};

impl Type {
    /// Each may be [`DYNAMIC`]. `None` for an unranked memref, and for a layout that is not strided.
    pub fn strides_and_offset(self, cx: &Context) -> Option<(Vec<i64>, i64)> {
        let TypeKind::MemRef { shape: Some(shape), layout, .. } = self.kind(cx) else { return None };
        match layout.map(|layout| layout.kind(cx)) {
            None => Some((contiguous_strides(shape), 0)),
            Some(AttrKind::Strided { strides, offset }) => Some((strides.to_vec(), *offset)),
            Some(AttrKind::AffineMap(map)) if map.is_identity() => Some((contiguous_strides(shape), 0)),
            Some(AttrKind::AffineMap(map)) if map.results.len() == 1 => linear_terms(&map.results[0], shape.len()),
            Some(_) => None,
        }
    }
}

/// As in MLIR, a dimension of size 0 makes the strides before it dynamic.
fn contiguous_strides(shape: &[i64]) -> Vec<i64> {
    let (mut strides, mut running) = (vec![0; shape.len()], Some(1i64));
    for (stride, &size) in strides.iter_mut().zip(shape).rev() {
        *stride = running.unwrap_or(DYNAMIC);
        running = running.filter(|_| size > 0).and_then(|running| running.checked_mul(size));
    }
    strides
}

/// The factor of each dimension in a sum of products, and the rest.
fn linear_terms(expr: &AffineExpr, rank: usize) -> Option<(Vec<i64>, i64)> {
    // `None` stands for a number that depends on a symbol.
    let times = |a: Option<i64>, b: Option<i64>| a?.checked_mul(b?);
    let (mut strides, mut offset, mut pending) = (vec![Some(0i64); rank], Some(0i64), vec![(expr, Some(1))]);
    while let Some((expr, factor)) = pending.pop() {
        let (sum, term) = if let Some((left, right)) = expr.sides_of(AffineOperator::Add) {
            pending.extend([(left, factor), (right, factor)]);
            continue;
        } else if let Some((left, right)) = expr.sides_of(AffineOperator::Mul) {
            let (scaled, scale) = if left.is_symbolic() { (right, left) } else { (left, right) };
            pending.push((scaled, times(factor, scale.as_constant())));
            continue;
        } else if let Some(dimension) = expr.as_dim() {
            (strides.get_mut(dimension as usize)?, factor)
        } else if matches!(expr, AffineExpr::Symbol(_) | AffineExpr::Constant(_)) {
            (&mut offset, times(factor, expr.as_constant()))
        } else {
            return None;
        };
        *sum = sum.zip(term).and_then(|(sum, term)| sum.checked_add(term));
    }
    Some((strides.into_iter().map(|stride| stride.unwrap_or(DYNAMIC)).collect(), offset.unwrap_or(DYNAMIC)))
}
