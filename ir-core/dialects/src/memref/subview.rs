//! `memref.subview`.

use ir::{Checked, Op, Strided, ensure_plain, size_product, size_sum};
use rustc_hash::FxHashMap;
use verify::Hooks;

use super::check_same_space;
use crate::shaped::{Slice, is_rank_reduction, source_and_result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .slice_ranks("memref.subview", |op| op.operand_at(0)?.ty().rank(op.cx()).map(|rank| [rank; 3]))
        .op("memref.subview", subview)
        .complete("memref.subview");
}

fn subview(op: Op<'_>) -> Checked {
    let (cx, slice, (base, result)) = (op.cx(), Slice::of(op)?, source_and_result(op)?);
    check_same_space(op, ("base memref", base), ("subview", result))?;
    ensure_plain!(op, base.is_strided(cx)?, "base type {} is not strided", base.quoted(cx));
    let (layout, element, shape) = (sliced(&base.strided(cx)?, slice), base.element(cx)?, result.shape(cx)?);
    let found = result.quoted(cx);
    let mismatch = |part: &str| {
        let expected = cx.memref_type(Some(slice.sizes), element, Some(layout.to_attr(cx)), base.memory_space(cx));
        op.error(format_args!(
            "expected result type to be {} or a rank-reduced version. (mismatch of result {part}), but got {found}",
            expected.quoted(cx)
        ))
    };
    ensure_plain!(
        op,
        shape.len() <= slice.sizes.len(),
        "expected result rank to be smaller or equal to the source rank, but got {found}"
    );
    if !is_rank_reduction(slice.sizes, shape) {
        return mismatch("sizes").emit();
    }
    ensure_plain!(
        op,
        result.element(cx)? == element,
        "expected result element type to be {}, but got {found}",
        element.quoted(cx)
    );
    if !result.is_strided(cx)? || !is_reduced_layout(slice.sizes, &layout, &result.strided(cx)?) {
        return mismatch("layout").emit();
    }
    slice.check_bounds(op, base.shape(cx)?)
}

fn sliced(base: &Strided, slice: Slice<'_>) -> Strided {
    let scaled = |(stride, factor): (&i64, &i64)| size_product(*stride, *factor);
    Strided {
        offset: base.strides.iter().zip(slice.offsets).map(scaled).fold(base.offset, size_sum),
        strides: base.strides.iter().zip(slice.strides).map(scaled).collect(),
    }
}

/// Whether `reduced` is `full` without some dimensions of size 1. Where there is a choice, MLIR drops the first ones
/// whose stride `full` has more often than `reduced`.
fn is_reduced_layout(sizes: &[i64], full: &Strided, reduced: &Strided) -> bool {
    if full.offset != reduced.offset || full.strides.len() == reduced.strides.len() {
        return full == reduced;
    }
    let drops_all = sizes.iter().filter(|size| **size != 1).count() == reduced.strides.len();
    let mut surplus = FxHashMap::<i64, isize>::default();
    if !drops_all {
        full.strides.iter().for_each(|stride| *surplus.entry(*stride).or_default() += 1);
        reduced.strides.iter().for_each(|stride| *surplus.entry(*stride).or_default() -= 1);
    }
    let mut has_spare =
        |stride: i64| surplus.get_mut(&stride).is_some_and(|left| std::mem::replace(left, *left - 1) > 0);
    let kept =
        sizes.iter().zip(&full.strides).filter(|(size, stride)| **size != 1 || !(drops_all || has_spare(**stride)));
    kept.map(|(_, stride)| stride).eq(&reduced.strides)
}
