//! `memref.expand_shape`, `memref.collapse_shape` and `memref.reshape`.

use std::ops::Range;

use ir::{Checked, DYNAMIC, Op, Strided, Type, ensure, size_product};
use smallvec::{SmallVec, smallvec};
use verify::Hooks;

use crate::shaped::{check_output_shape, check_shape_operand, joint_size, reassociation, source_and_result};

/// For each collapsed dimension, its expanded ones.
type Spans = SmallVec<[Range<usize>; 4]>;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("memref.expand_shape", expand_shape)
        .op("memref.collapse_shape", collapse_shape)
        .op("memref.reshape", reshape)
        .complete(["memref.expand_shape", "memref.collapse_shape", "memref.reshape"]);
}

fn expand_shape(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let (from, shape) = (source.rank(cx)?, result.shape(cx)?);
    let to = shape.len();
    ensure!(op, from <= to, "has source rank {from} and result rank {to}. This is not an expansion ({from} > {to}).");
    let spans = check_groups(op, source.shape(cx)?, shape)?;
    let mut layout = None;
    if !source.has_identity_layout(cx)? {
        layout = Some(expanded_layout(&source.strided(cx)?, shape, &spans));
    }
    check_result(op, layout, "expanded")?;
    let written = check_output_shape(op, to, "bounds")?;
    let wrong = shape.iter().zip(written).position(|(size, written)| *size != DYNAMIC && size != written);
    wrong.map_or(Some(()), |dim| op.op_error(format_args!("invalid output shape provided at pos {dim}")).emit())
}

fn collapse_shape(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let (shape, to) = (source.shape(cx)?, result.rank(cx)?);
    let from = shape.len();
    ensure!(op, from >= to, "has source rank {from} and result rank {to}. This is not a collapse ({from} < {to}).");
    let spans = check_groups(op, result.shape(cx)?, shape)?;
    let mut layout = None;
    if !source.has_identity_layout(cx)? {
        let Strided { strides, offset } = source.strided(cx)?;
        let joined = spans.into_iter().map(|span| joint_stride(shape.get(span.clone())?, strides.get(span)?));
        layout = joined.collect::<Option<_>>().map(|strides| Strided { strides, offset });
        ensure!(op, layout.is_some(), "invalid source layout map or collapsing non-contiguous dims");
    }
    check_result(op, layout, "collapsed")
}

fn check_groups(op: Op<'_>, collapsed: &[i64], expanded: &[i64]) -> Option<Spans> {
    let groups = reassociation(op)?;
    let (found, expected) = (groups.len(), collapsed.len());
    ensure!(op, found == expected, "invalid number of reassociation groups: found {found}, expected {expected}");
    let (mut spans, mut next) = (Spans::new(), 0);
    for (number, (group, &size)) in groups.iter().zip(collapsed).enumerate() {
        let start = next;
        for &dim in group {
            ensure!(op, dim == next as i64, "reassociation indices must be contiguous");
            ensure!(op, next < expanded.len(), "reassociation index {dim} is out of bounds");
            next += 1;
        }
        let joint = joint_size(&expanded[start..next]);
        ensure!(
            op,
            (size == DYNAMIC) == (joint == DYNAMIC),
            "collapsed dim ({number}) must be dynamic if and only if reassociation group is dynamic"
        );
        ensure!(op, size == joint, "collapsed dim size ({size}) must equal reassociation group size ({joint})");
        spans.push(start..next);
    }
    if collapsed.is_empty() {
        let are_ones = expanded.iter().all(|size| *size == 1);
        ensure!(op, are_ones, "rank 0 memrefs can only be extended/collapsed with/from ones");
    } else {
        let rank = expanded.len();
        ensure!(op, next == rank, "expanded rank ({rank}) inconsistent with number of reassociation indices ({next})");
    }
    Some(spans)
}

/// That the result is the source in another shape, with `layout`.
fn check_result(op: Op<'_>, layout: Option<Strided>, adjective: &str) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let layout = layout.map(|layout| layout.to_attr(cx));
    let expected = cx.memref_type(result.shape(cx), source.element(cx)?, layout, source.memory_space(cx));
    let quoted = |ty: Type| ty.quoted(cx);
    ensure!(
        op,
        result == expected,
        "expected {adjective} type to be {} but found {}",
        quoted(expected),
        quoted(result)
    );
    Some(())
}

fn expanded_layout(source: &Strided, shape: &[i64], spans: &Spans) -> Strided {
    let mut strides = smallvec![1; shape.len()];
    for (span, &innermost) in spans.iter().zip(&source.strides) {
        span.clone().rfold(innermost, |stride, dim| {
            strides[dim] = stride;
            size_product(stride, shape[dim])
        });
    }
    Strided { strides, offset: source.offset }
}

/// The stride of some dimensions as one, unless they are known not to be contiguous.
fn joint_stride(sizes: &[i64], strides: &[i64]) -> Option<i64> {
    let innermost = sizes.iter().rposition(|size| *size != 1).unwrap_or(0);
    // A dynamic size may turn out to be 1, and then the stride of an outer dimension counts.
    let joint = if innermost > 0 && sizes[innermost] == DYNAMIC { DYNAMIC } else { *strides.get(innermost)? };
    let mut needed = joint;
    let is_contiguous = (1..sizes.len()).rev().all(|dim| {
        needed = size_product(needed, sizes[dim]);
        sizes[dim - 1] == 1 || needed == DYNAMIC || [DYNAMIC, needed].contains(&strides[dim - 1])
    });
    is_contiguous.then_some(joint)
}

fn reshape(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    ensure!(
        op,
        source.element(cx) == result.element(cx),
        "element types of source and destination memref types should be the same"
    );
    for (role, ty) in [("source", source), ("result", result)] {
        ensure!(op, ty.has_identity_layout(cx)?, "{role} memref type should have identity affine map");
    }
    check_shape_operand(op, result, "memref")
}
