//! The ops that take a part out of a tensor, or put one in.

use ir::{Checked, Op, Type, TypeKind, Values, ensure, ensure_plain};
use verify::Hooks;

use crate::shaped::{Slice, has_index_per_dimension, is_rank_reduction, source_and_result};

const INSERT_SLICES: [&str; 2] = ["tensor.insert_slice", "tensor.parallel_insert_slice"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("tensor.extract", extract)
        .op("tensor.insert", insert)
        .destination_inits(["tensor.insert", "tensor.insert_slice"], destination)
        .slice_ranks("tensor.extract_slice", |op| op.operand("source")?.ty().rank(op.cx()).map(|rank| [rank; 3]))
        .op("tensor.extract_slice", |op| source_and_result(op).and_then(|(whole, part)| check_slice(op, whole, part)))
        .slice_ranks(INSERT_SLICES, |op| op.operand("dest")?.ty().rank(op.cx()).map(|rank| [rank; 3]))
        .op("tensor.parallel_insert_slice", is_in_parallel)
        .op(INSERT_SLICES, |op| check_slice(op, op.operand("dest")?.ty(), op.operand("source")?.ty()))
        .op("tensor.gather", gather)
        .op("tensor.scatter", scatter)
        .complete(["tensor.extract", "tensor.insert", "tensor.extract_slice", "tensor.gather", "tensor.scatter"])
        .complete(INSERT_SLICES);
}

fn destination(op: Op<'_>) -> Option<Values<'_>> {
    Some(op.operand_group("dest"))
}

fn extract(op: Op<'_>) -> Checked {
    ensure!(op, has_index_per_dimension(op, "tensor")?, "incorrect number of indices for extract_element");
    Some(())
}

fn insert(op: Op<'_>) -> Checked {
    ensure!(op, has_index_per_dimension(op, "dest")?, "incorrect number of indices");
    Some(())
}

/// `like` with another shape.
fn reshaped(op: Op<'_>, like: Type, shape: &[i64]) -> Option<Type> {
    let cx = op.cx();
    Some(cx.ty(TypeKind::Tensor { shape: Some(shape.into()), element: like.element(cx)?, encoding: like.encoding(cx) }))
}

fn check_slice(op: Op<'_>, whole: Type, part: Type) -> Checked {
    let (cx, slice) = (op.cx(), Slice::of(op)?);
    let (shape, element) = (part.shape(cx)?, whole.element(cx)?);
    ensure_plain!(op, shape.len() <= slice.sizes.len(), "expected rank to be smaller or equal to the other rank. ");
    ensure_plain!(
        op,
        is_rank_reduction(slice.sizes, shape),
        "expected type to be {} or a rank-reduced version. (size mismatch) ",
        reshaped(op, whole, slice.sizes)?.quoted(cx)
    );
    ensure_plain!(op, part.element(cx)? == element, "expected element type to be {}", element.quoted(cx));
    slice.check_bounds(op, whole.shape(cx)?)
}

fn is_in_parallel(op: Op<'_>) -> Checked {
    let parent = op.parent()?;
    let is_inside = parent.has_trait("InParallelOpInterface");
    ensure_plain!(op, is_inside, "expected InParallelOpInterface parent, got:{}", parent.name_text());
    Some(())
}

fn gather(op: Op<'_>) -> Checked {
    let (whole, part) = source_and_result(op)?;
    let dims = check_indexed_dims(op, "gather_dims", "source")?;
    check_gathered(op, dims, whole, ("result", part))
}

fn scatter(op: Op<'_>) -> Checked {
    let dims = check_indexed_dims(op, "scatter_dims", "dest")?;
    ensure!(op, op.has_attr("unique"), "requires 'unique' attribute to be set");
    check_gathered(op, dims, op.operand("dest")?.ty(), ("source", op.operand("source")?.ty()))
}

/// The attribute `name`, which lists the dimensions of the operand `whole` that the indices select from.
fn check_indexed_dims<'a>(op: Op<'a>, name: &str, whole: &str) -> Option<&'a [i64]> {
    let (cx, dims) = (op.cx(), op.dense_array_attr(name)?);
    let (rank, indices) = (op.operand(whole)?.ty().rank(cx)?, op.operand("indices")?.ty().shape(cx)?);
    ensure!(op, !dims.is_empty(), "{name} must be non-empty");
    ensure!(op, dims.len() <= rank, "{name} overflow {whole} rank");
    let has_all_coordinates = indices.last() == Some(&(dims.len() as i64));
    ensure!(op, has_all_coordinates, "{name} length must match the size of last dimension of indices");
    for &dim in dims {
        ensure!(op, dim >= 0, "{name} value must be non-negative");
        ensure!(op, dim < rank as i64, "{name} value must be smaller than {whole} rank");
    }
    ensure!(op, dims.is_sorted_by(|first, second| first < second), "{name} values must be strictly increasing");
    Some(dims)
}

/// That `part` holds a piece of `whole` for each index, in which the indexed `dims` have size 1 or are left out.
fn check_gathered(op: Op<'_>, dims: &[i64], whole: Type, (role, part): (&str, Type)) -> Checked {
    let cx = op.cx();
    let (shape, (_, batch)) = (whole.shape(cx)?, op.operand("indices")?.ty().shape(cx)?.split_last()?);
    let gathered = |indexed: Option<i64>| {
        let piece =
            shape.iter().zip(0..).filter_map(|(size, dim)| dims.binary_search(&dim).map_or(Some(*size), |_| indexed));
        reshaped(op, whole, &batch.iter().copied().chain(piece).collect::<Vec<_>>())
    };
    let (full, reduced) = (gathered(Some(1))?, gathered(None)?);
    ensure!(
        op,
        part == full || part == reduced,
        "{role} type mismatch: expected {} or its rank-reduced variant {} (got: {})",
        full.quoted(cx),
        reduced.quoted(cx),
        part.quoted(cx)
    );
    Some(())
}
