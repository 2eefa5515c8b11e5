//! Rules about sizes, slices and reshapes that ops on tensors and on memrefs share.

use ir::{AttrKind, Checked, Context, DYNAMIC, Op, Type, ensure, ensure_plain, size_product, size_sum};
use smallvec::SmallVec;

/// The dimensions of the expanded type that each dimension of the collapsed type stands for.
pub(crate) type Groups = SmallVec<[Vec<i64>; 4]>;

pub(crate) fn dynamic_count(sizes: &[i64]) -> usize {
    sizes.iter().filter(|size| **size == DYNAMIC).count()
}

/// Whether two sizes can be equal at run time.
pub(crate) fn may_be_equal(first: i64, second: i64) -> bool {
    first == second || first == DYNAMIC || second == DYNAMIC
}

/// Whether each is a different number below `count`.
pub(crate) fn are_distinct_positions(positions: &[i64], count: usize) -> bool {
    let mut seen = SmallVec::<[bool; 16]>::from_elem(false, count);
    let mut is_new = |position: i64| Some(!std::mem::replace(seen.get_mut(usize::try_from(position).ok()?)?, true));
    positions.iter().all(|&position| is_new(position) == Some(true))
}

pub(crate) fn is_permutation(order: &[i64]) -> bool {
    are_distinct_positions(order, order.len())
}

pub(crate) fn is_ranked_memref(cx: &Context, ty: Type) -> bool {
    ty.is_memref(cx) && ty.rank(cx).is_some()
}

/// That there is a value for each dynamic size of `ty`.
pub(crate) fn check_dynamic_sizes(op: Op<'_>, ty: Type, operands: &str) -> Checked {
    let (given, expected) = (op.operand_group(operands).len(), dynamic_count(ty.shape(op.cx())?));
    ensure!(op, given == expected, "incorrect number of dynamic sizes, has {given}, expected {expected}");
    Some(())
}

/// The types of an op's first operand and first result.
pub(crate) fn source_and_result(op: Op<'_>) -> Option<(Type, Type)> {
    Some((op.operand_at(0)?.ty(), op.result_at(0)?.ty()))
}

/// Whether the op has as many `indices` as the operand `shaped` has dimensions.
pub(crate) fn has_index_per_dimension(op: Op<'_>, shaped: &str) -> Option<bool> {
    Some(op.operand(shaped)?.ty().rank(op.cx())? == op.operand_group("indices").len())
}

/// What an `OffsetSizeAndStrideOpInterface` op says of its slice.
#[derive(Clone, Copy)]
pub(crate) struct Slice<'a> {
    pub offsets: &'a [i64],
    pub sizes: &'a [i64],
    pub strides: &'a [i64],
}

impl<'a> Slice<'a> {
    pub fn of(op: Op<'a>) -> Option<Self> {
        let [offsets, sizes, strides] =
            ["static_offsets", "static_sizes", "static_strides"].map(|name| op.dense_array_attr(name));
        Some(Self { offsets: offsets?, sizes: sizes?, strides: strides? })
    }

    pub fn check_bounds(self, op: Op<'_>, shape: &[i64]) -> Checked {
        let dims = shape.iter().zip(self.offsets).zip(self.sizes.iter().zip(self.strides)).enumerate();
        for (dim, ((&bound, &offset), (&size, &stride))) in dims.filter(|(_, ((bound, _), _))| **bound != DYNAMIC) {
            ensure_plain!(op, offset < bound, "offset {dim} is out-of-bounds: {offset} >= {bound}");
            let last = size_sum(offset, size_product(size_sum(size, -1), stride));
            ensure_plain!(op, last < bound, "slice along dimension {dim} runs out-of-bounds: {last} >= {bound}");
        }
        Some(())
    }
}

/// Whether dropping some dimensions of size 1 from `full` gives `reduced`.
pub(crate) fn is_rank_reduction(full: &[i64], reduced: &[i64]) -> bool {
    let mut kept = reduced.iter().peekable();
    full.iter().all(|size| kept.next_if_eq(&size).is_some() || *size == 1) && kept.next().is_none()
}

pub(crate) fn reassociation(op: Op<'_>) -> Option<Groups> {
    op.array_attr("reassociation")?.iter().map(|group| group.as_int_array(op.cx())).collect()
}

/// The size that some dimensions have together. It is dynamic if any of them is.
pub(crate) fn joint_size(sizes: &[i64]) -> i64 {
    if sizes.contains(&DYNAMIC) { DYNAMIC } else { sizes.iter().copied().fold(1, size_product) }
}

/// The `output_shape` of an `expand_shape`. The two dialects call its entries by different nouns.
pub(crate) fn check_output_shape<'a>(op: Op<'a>, rank: usize, noun: &str) -> Option<&'a [i64]> {
    let sizes = op.dense_array_attr("static_output_shape")?;
    ensure!(
        op,
        sizes.len() == rank,
        "expected number of static shape {noun} to be equal to the output rank ({rank}) but found {} inputs instead",
        sizes.len()
    );
    let (dynamic, values) = (dynamic_count(sizes), op.operand_group("output_shape").len());
    ensure!(
        op,
        dynamic == values,
        "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has {dynamic} dynamic \
         dims while output_shape has {values} values"
    );
    Some(sizes)
}

/// That the `shape` operand of a `reshape` has an entry for each dimension of the result. `noun` names the container.
pub(crate) fn check_shape_operand(op: Op<'_>, result: Type, noun: &str) -> Checked {
    let Some(rank) = result.rank(op.cx()) else { return Some(()) };
    let length = *op.operand("shape")?.ty().shape(op.cx())?.first()?;
    ensure!(
        op,
        length != DYNAMIC,
        "cannot use shape operand with dynamic length to reshape to statically-ranked {noun} type"
    );
    ensure!(op, length == rank as i64, "length of shape operand differs from the result's {noun} rank");
    Some(())
}

/// How many symbols the layout of a memref has, unless it is a dialect's.
pub(crate) fn layout_symbols(cx: &Context, ty: Type) -> Option<usize> {
    Some(match ty.layout(cx).map(|layout| layout.kind(cx)) {
        _ if ty.has_identity_layout(cx)? => 0,
        Some(AttrKind::AffineMap(map)) => map.symbols as usize,
        Some(AttrKind::Strided { strides, offset }) => dynamic_count(strides) + usize::from(*offset == DYNAMIC),
        _ => return None,
    })
}

/// That the operands `indices` are as many as `shaped` has dimensions.
pub(crate) fn check_index_count(op: Op<'_>, shaped: Type, indices: &str) -> Checked {
    let rank = shaped.rank(op.cx())?;
    ensure!(op, op.operand_group(indices).len() == rank, "requires {rank} indices");
    Some(())
}

/// Whether neighbours in a memref's last dimension are neighbours in memory. `None` if the layout is a dialect's.
pub(crate) fn has_unit_inner_stride(cx: &Context, memref: Type) -> Option<bool> {
    let has_unit_stride =
        || memref.strided(cx).is_some_and(|layout| layout.strides.last().is_none_or(|last| *last == 1));
    Some(memref.has_identity_layout(cx)? || has_unit_stride())
}
