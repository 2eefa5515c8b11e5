//! The folders of `memref`.

use ir::{AffineMap, Context, DYNAMIC, Op, Type, Value, op_name, op_set};

use crate::fold::shaped::{Mixed, dim, is_as_static, past_casts, rank, reassociating, unchanged, with_operand};
use crate::fold::{Fold, Folders, Update, made_by};

pub(crate) fn register(folders: &mut Folders) {
    let readers =
        ["memref.cast", "memref.dealloc", "memref.dma_start", "memref.dma_wait", "memref.load", "memref.prefetch"];
    folders.add(readers, |op| past_ranked_casts(op, None));
    folders.add(["memref.atomic_rmw", "memref.store"], |op| past_ranked_casts(op, op.operand_at(0)));
    folders.add("memref.assume_alignment", |op| {
        made_by(op.operand_at(0)?, op.name()).filter(|inner| inner.attr("alignment") == op.attr("alignment"))?;
        unchanged(op)
    });
    folders.add("memref.collapse_shape", |op| reassociating(op, op_name!("memref.expand_shape")));
    folders.add("memref.copy", |op| past_vague_casts(op).map(Fold::from));
    folders
        .add("memref.dim", |op| dim(op, |source, _, nth| size_of(source, nth).or_else(|| past_ranked_casts(op, None))));
    folders.add("memref.expand_shape", |op| reassociating(op, op_name!("memref.collapse_shape")));
    folders.add("memref.extract_strided_metadata", metadata);
    folders.add("memref.memory_space_cast", |op| {
        Some(Update::operands(made_by(op.operand_at(0)?, op.name())?.operands()).into())
    });
    folders.add("memref.rank", rank);
    folders.add("memref.reinterpret_cast", reinterpret);
    folders.add("memref.subview", subview);
    folders.add("memref.transpose", transpose);
    folders.add("memref.view", |op| {
        let is_whole = op.operand_at(0)?.ty().has_static_shape(op.cx()) && op.operand_at(1)?.constant_int() == Some(0);
        unchanged(op).filter(|_| is_whole)
    });
}

/// The op, reading past the casts of ranked memrefs. A `stored` value keeps its type.
pub(crate) fn past_ranked_casts<'a>(op: Op<'a>, stored: Option<Value<'a>>) -> Option<Fold> {
    let may_skip = |source: Value<'a>, result| Some(result) != stored && source.ty().rank(op.cx()).is_some();
    past_casts(op, op_name!("memref.cast"), may_skip).map(Fold::from)
}

/// The offset, sizes and strides of a ranked memref.
fn extents(cx: &Context, memref: Type) -> Option<Vec<i64>> {
    let layout = memref.strided(cx)?;
    Some([&[layout.offset], memref.shape(cx)?, &layout.strides].concat())
}

/// The op, reading past the casts that only forget what is static.
fn past_vague_casts(op: Op<'_>) -> Option<Update> {
    past_casts(op, op_name!("memref.cast"), |source, result| {
        extents(op.cx(), source.ty())
            .zip(extents(op.cx(), result.ty()))
            .is_some_and(|(from, to)| is_as_static(&from, &to))
    })
}

/// The operand that gave a memref its `nth` dynamic size.
fn size_of(memref: Value<'_>, nth: usize) -> Option<Fold> {
    let makers = op_set!["memref.alloc", "memref.alloca", "memref.subview", "memref.view"];
    let maker = memref.defining_op().filter(|maker| makers.contains(maker.name()))?;
    let group = if maker.spec()?.operand_index("sizes").is_some() { "sizes" } else { "dynamicSizes" };
    maker.operand_group(group).get(nth).map(Fold::from)
}

fn metadata(op: Op<'_>) -> Option<Fold> {
    let known = op.results().skip(1).zip(extents(op.cx(), op.operand_at(0)?.ty())?);
    let is_used = |result: Value<'_>| !op.view.ir[result.id].users().is_empty();
    let constants: Vec<_> =
        known.filter(|&(result, it)| it != DYNAMIC && is_used(result)).map(|(result, it)| (result.id, it)).collect();
    let update = past_vague_casts(op).or_else(|| (!constants.is_empty()).then(Update::default))?;
    Some(Update { index_results: constants, ..update }.into())
}

fn reinterpret(op: Op<'_>) -> Option<Fold> {
    let source = op.operand_at(0)?;
    let keeps_start = |inner: &Op<'_>| {
        op_set!["memref.cast", "memref.reinterpret_cast"].contains(inner.name())
            || inner.is(op_name!("memref.subview"))
                && Mixed::slice(*inner).is_some_and(|[offsets, ..]| Mixed::are_all(&offsets, 0))
    };
    if let Some(inner) = source.defining_op().filter(keeps_start) {
        return Some(with_operand(op, 0, inner.operand_at(0)?).into());
    }
    unchanged(op)
        .filter(|_| source.ty().has_static_shape(op.cx()) && op.dense_array_attr("static_offsets") == Some(&[0]))
}

fn subview(op: Op<'_>) -> Option<Fold> {
    let (same, source) = (unchanged(op)?, op.operand_at(0)?);
    if !extents(op.cx(), source.ty())?.contains(&DYNAMIC) {
        return Some(same);
    }
    let ([offsets, sizes, strides], [_, outer, _]) = (Mixed::slice(op)?, Mixed::slice(made_by(source, op.name())?)?);
    (Mixed::are_all(&offsets, 0) && Mixed::are_all(&strides, 1) && sizes == outer).then_some(same)
}

fn transpose(op: Op<'_>) -> Option<Fold> {
    let (cx, outer) = (op.cx(), crate::affine::map_of(op, "permutation")?);
    unchanged(op).filter(|_| outer.is_identity()).or_else(|| {
        let inner = made_by(op.operand_at(0)?, op.name())?;
        let first = &crate::affine::map_of(inner, "permutation")?.results;
        let results = outer.results.iter().map(|result| result.substitute(first, &[])).collect();
        Some(
            Update::operands(inner.operands())
                .with_attr("permutation", cx.affine_map_attr(AffineMap { results, ..*outer }))
                .into(),
        )
    })
}
