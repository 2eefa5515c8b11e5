//! The ops that give the same memory another type, or say something about it.

use ir::{AffineExpr, AffineMap, Checked, Context, DYNAMIC, Op, Strided, Type, ensure, ensure_plain};
use verify::{Hooks, compatible_dims, compatible_shape};

use super::{check_same_space, check_same_storage};
use crate::shaped::{Slice, check_dynamic_sizes, may_be_equal, source_and_result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .cast_compatible("memref.cast", can_cast)
        .cast_compatible("memref.memory_space_cast", |cx, from, to| {
            (from.shape(cx), from.element(cx), from.layout(cx)) == (to.shape(cx), to.element(cx), to.layout(cx))
        })
        .slice_ranks("memref.reinterpret_cast", |op| op.result_at(0)?.ty().rank(op.cx()).map(|rank| [1, rank, rank]))
        .op("memref.reinterpret_cast", reinterpret_cast)
        .op("memref.view", view)
        .op("memref.transpose", transpose)
        .op("memref.assume_alignment", assume_alignment)
        .op("memref.distinct_objects", distinct_objects)
        .complete(["memref.cast", "memref.memory_space_cast", "memref.reinterpret_cast", "memref.view"])
        .complete(["memref.transpose", "memref.assume_alignment", "memref.distinct_objects"])
        .complete(["memref.extract_strided_metadata", "memref.extract_aligned_pointer_as_index"]);
}

fn can_cast(cx: &Context, from: Type, to: Type) -> bool {
    let layouts_fit = || match (from.strided(cx), to.strided(cx)) {
        (Some(first), Some(second)) => {
            may_be_equal(first.offset, second.offset) && compatible_dims(&first.strides, &second.strides)
        }
        _ => from.is_strided(cx).is_none() || to.is_strided(cx).is_none(),
    };
    (from.element(cx), from.memory_space(cx)) == (to.element(cx), to.memory_space(cx))
        && compatible_shape(cx, from, to)
        && match (from.shape(cx), to.shape(cx)) {
            (Some(_), Some(_)) => from.layout(cx) == to.layout(cx) || layouts_fit(),
            (first, second) => first.or(second).is_some(),
        }
}

fn reinterpret_cast(op: Op<'_>) -> Checked {
    let (cx, slice, (source, result)) = (op.cx(), Slice::of(op)?, source_and_result(op)?);
    check_same_storage(op, "source", source, result)?;
    let check = |noun: &str, found: &[i64], written: &[i64]| {
        let mut entries = found.iter().zip(written).enumerate();
        let Some((dim, (found, written))) =
            entries.find(|(_, (found, written))| found != written && **found != DYNAMIC)
        else {
            return Some(());
        };
        let written = if *written == DYNAMIC { "dynamic".to_owned() } else { written.to_string() };
        let place = if noun == "offset" { String::new() } else { format!(" in dim = {dim}") };
        op.error(format_args!("expected result type with {noun} = {written} instead of {found}{place}")).emit()
    };
    check("size", result.shape(cx)?, slice.sizes)?;
    ensure_plain!(
        op,
        result.is_strided(cx)?,
        "expected result type to have strided layout but found {}",
        result.quoted(cx)
    );
    let layout = result.strided(cx)?;
    check("offset", &[layout.offset], slice.offsets)?;
    check("stride", &layout.strides, slice.strides)
}

fn view(op: Op<'_>) -> Checked {
    let (cx, (base, view)) = (op.cx(), source_and_result(op)?);
    for (role, ty) in [("base", base), ("result", view)] {
        ensure_plain!(op, ty.has_identity_layout(cx)?, "unsupported map for {role} memref type {}", ty.quoted(cx));
    }
    check_same_space(op, ("base memref", base), ("view", view))?;
    check_dynamic_sizes(op, view, "sizes")
}

fn transpose(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let (map, shape, layout) = (op.attr("permutation")?.as_affine_map(cx)?, source.shape(cx)?, source.strided(cx)?);
    ensure!(op, map.is_permutation(), "expected a permutation map");
    ensure!(op, map.dims as usize == shape.len(), "expected a permutation map of same rank as the input");
    let permuted = |list: &[i64]| {
        map.results.iter().map(|dim| list.get(dim.as_dim()? as usize).copied()).collect::<Option<verify::Shape>>()
    };
    let (shape, layout) = (permuted(shape)?, Strided { strides: permuted(&layout.strides)?, ..layout });
    let transposed =
        cx.memref_type(Some(&shape), source.element(cx)?, Some(layout.to_attr(cx)), source.memory_space(cx));
    if result == transposed {
        return Some(());
    }
    let expected = canonical(cx, transposed)?;
    ensure!(
        op,
        canonical(cx, result)? == expected,
        "result type {} is not equivalent to the canonical transposed input type {}",
        result.quoted(cx),
        expected.quoted(cx)
    );
    Some(())
}

/// A strided memref with its layout as an affine map, or with none if it is contiguous. MLIR sees that only where the
/// strides are static, and leaves alone a layout that it takes for the identity or that has no strides.
fn canonical(cx: &Context, ty: Type) -> Option<Type> {
    let (shape, layout) = (ty.shape(cx)?, ty.strided(cx)?);
    if ty.has_identity_layout(cx)? || shape.is_empty() && layout.offset != 0 {
        return Some(ty);
    }
    let is_contiguous = layout == Strided::contiguous(shape) && !layout.strides.contains(&DYNAMIC);
    let map = (!is_contiguous).then(|| cx.affine_map_attr(linear_map(&layout)));
    Some(cx.memref_type(Some(shape), ty.element(cx)?, map, ty.memory_space(cx)))
}

/// Each dynamic part is a symbol, and the offset is the first. The terms are in the order that MLIR gives them.
fn linear_map(layout: &Strided) -> AffineMap {
    let mut symbols = 0;
    let mut part = |value: i64| match value {
        DYNAMIC => {
            symbols += 1;
            AffineExpr::Symbol(symbols - 1)
        }
        _ => AffineExpr::Constant(value),
    };
    let offset = part(layout.offset);
    let mut terms: Vec<_> =
        layout.strides.iter().zip(0..).map(|(stride, dim)| AffineExpr::Dim(dim) * part(*stride)).collect();
    terms.insert(if layout.strides.contains(&DYNAMIC) { 1 } else { terms.len() }, offset);
    let sum = terms.into_iter().fold(AffineExpr::Constant(0), |sum, term| sum + term);
    AffineMap { dims: layout.strides.len() as u32, symbols, results: vec![sum] }
}

fn assume_alignment(op: Op<'_>) -> Checked {
    ensure!(op, op.int_attr("alignment")?.count_ones() == 1, "alignment must be power of 2");
    Some(())
}

fn distinct_objects(op: Op<'_>) -> Checked {
    ensure!(op, !op.operands().is_empty(), "expected at least one operand");
    Some(())
}
