//! When MLIR calls shapes compatible, and how it broadcasts them.

use ir::{Context, DYNAMIC, Type};
use smallvec::SmallVec;

pub type Shape = SmallVec<[i64; 4]>;

/// Whether they have one rank, and equal sizes wherever both are static.
pub fn compatible_dims(first: &[i64], second: &[i64]) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

/// Whether neither type is shaped, or both are and could have the same shape at run time.
pub fn compatible_shape(cx: &Context, first: Type, second: Type) -> bool {
    first.is_shaped(cx) == second.is_shaped(cx)
        && first.shape(cx).zip(second.shape(cx)).is_none_or(|(first, second)| compatible_dims(first, second))
}

/// As [`compatible_shape`] for all of the types at once. Scalable vectors go with nothing else.
pub fn compatible_shapes(cx: &Context, mut types: impl Iterator<Item = Type> + Clone) -> bool {
    let class = |ty: Type| (ty.is_shaped(cx), ty.is_scalable(cx));
    let first = types.clone().next().map(class);
    let mut known: Option<Shape> = None;
    types.all(|ty| {
        Some(class(ty)) == first
            && ty.shape(cx).is_none_or(|shape| {
                let known = known.get_or_insert_with(|| shape.into());
                let fits = compatible_dims(known, shape);
                known.iter_mut().zip(shape).for_each(|(known, &size)| *known = size.max(*known));
                fits
            })
    })
}

/// The shape that NumPy's rules give, if there is one. A dynamic size is taken to fit.
pub fn broadcast_shape(first: &[i64], second: &[i64]) -> Option<Shape> {
    let (longer, shorter) = if first.len() > second.len() { (first, second) } else { (second, first) };
    let mut shape = Shape::from(longer);
    for (size, &other) in shape.iter_mut().rev().zip(shorter.iter().rev()) {
        *size = match (*size, other) {
            (1, size) | (size, 1) => size,
            (DYNAMIC, 0) | (0, DYNAMIC) => DYNAMIC,
            (DYNAMIC, size) | (size, DYNAMIC) => size,
            _ if *size == other => other,
            _ => return None,
        };
    }
    Some(shape)
}
