//! The ops that give the same elements another shape or type.

use ir::{Checked, DYNAMIC, Op, Type, ensure};
use verify::{Hooks, compatible_shape};

use crate::shaped::{Groups, check_output_shape, check_shape_operand, joint_size, reassociation, source_and_result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .cast_compatible("tensor.cast", |cx, from, to| {
            from.element(cx) == to.element(cx) && compatible_shape(cx, from, to)
        })
        .cast_compatible("tensor.bitcast", |cx, from, to| {
            let width = |ty: Type| ty.element(cx)?.bit_width(cx);
            width(from) == width(to) && compatible_shape(cx, from, to)
        })
        .op("tensor.expand_shape", expand_shape)
        .op("tensor.collapse_shape", collapse_shape)
        .op("tensor.reshape", reshape)
        .complete(["tensor.cast", "tensor.bitcast", "tensor.expand_shape", "tensor.collapse_shape", "tensor.reshape"]);
}

fn expand_shape(op: Op<'_>) -> Checked {
    let (source, result) = source_and_result(op)?;
    check_output_shape(op, result.rank(op.cx())?, "dims")?;
    check_collapse(op, &reassociation(op)?, result, source)
}

fn collapse_shape(op: Op<'_>) -> Checked {
    let (groups, (source, result)) = (reassociation(op)?, source_and_result(op)?);
    ensure!(op, groups.iter().all(|group| !group.is_empty()), "reassociation indices must not be empty");
    check_collapse(op, &groups, source, result)
}

fn check_collapse(op: Op<'_>, groups: &Groups, expanded: Type, collapsed: Type) -> Checked {
    let cx = op.cx();
    let (mut rest, sizes) = (expanded.shape(cx)?, collapsed.shape(cx)?);
    let rank = rest.len();
    ensure!(
        op,
        rank >= sizes.len(),
        "expected the expanded type, {} to have a higher (or same) rank than the collapsed type, {}.",
        expanded.quoted(cx),
        collapsed.quoted(cx)
    );
    ensure!(
        op,
        sizes.len() == groups.len(),
        "expected collapsed rank ({}) to equal the number of reassociation maps ({}).",
        sizes.len(),
        groups.len()
    );
    // MLIR holds dimensions as unsigned 32-bit numbers.
    let covered = groups.iter().flatten().map(|dim| (*dim as u32).wrapping_add(1) as usize).max().unwrap_or(rank);
    ensure!(
        op,
        covered == rank,
        "expected reassociation map #0 to have size equal to the expanded rank ({rank}), but it is  {covered}."
    );
    let mut dims = 0..;
    let broken = groups.iter().position(|group| group.iter().any(|dim| Some(*dim as u32) != dims.next()));
    ensure!(op, broken.is_none(), "expected reassociation map #{} to be valid and contiguous.", broken?);
    for (dim, (group, &size)) in groups.iter().zip(sizes).enumerate() {
        match joint_size(rest.split_off(..group.len())?) {
            DYNAMIC => ensure!(
                op,
                size == DYNAMIC,
                "expected dimension {dim} of collapsed type to be dynamic since one or more of the corresponding \
                 dimensions in the expanded type is dynamic"
            ),
            joint => {
                ensure!(op, size == joint, "expected dimension {dim} of collapsed type to be static value of {joint}")
            }
        }
    }
    let element = expanded.element(cx)?;
    ensure!(
        op,
        collapsed.element(cx)? == element,
        "expected collapsed type to be {}, but got {}",
        cx.tensor_type(sizes, element).quoted(cx),
        collapsed.quoted(cx)
    );
    Some(())
}

fn reshape(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    ensure!(
        op,
        source.element(cx) == result.element(cx),
        "element types of source and destination tensor types should be the same"
    );
    let counts = source.element_count(cx).zip(result.element_count(cx));
    ensure!(
        op,
        counts.is_none_or(|(before, after)| before == after),
        "source and destination tensor should have the same number of elements"
    );
    check_shape_operand(op, result, "tensor")
}
