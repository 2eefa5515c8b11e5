//! Casts, and ops on aggregates and vectors.

use ir::{Checked, Op, Type, ensure, ensure_plain};
use verify::Hooks;

use super::doubted;
use crate::llvm::types;
use crate::shaped::source_and_result;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op(["llvm.sext", "llvm.zext"], extension)
        .op("llvm.bitcast", bitcast)
        .op("llvm.extractvalue", extract)
        .op("llvm.insertvalue", insert)
        .op("llvm.shufflevector", shuffle)
        .op("llvm.intr.sincos", sine_and_cosine)
        .complete(["llvm.sext", "llvm.zext", "llvm.bitcast", "llvm.extractvalue", "llvm.insertvalue"])
        .complete(["llvm.shufflevector", "llvm.intr.sincos"]);
}

fn extension(op: Op<'_>) -> Checked {
    let (cx, (from, to)) = (op.cx(), source_and_result(op)?);
    if from.is_vector(cx) {
        ensure_plain!(op, to.is_vector(cx), "input type is a vector but output type is an integer");
        let is_same_shape = from.shape(cx) == to.shape(cx) && from.is_scalable(cx) == to.is_scalable(cx);
        ensure_plain!(op, is_same_shape, "input and output vectors are of incompatible shape");
    } else {
        ensure_plain!(op, !to.is_vector(cx), "input type is an integer but output type is a vector");
    }
    let width = |ty: Type| ty.element_or_self(cx).integer_width(cx);
    ensure_plain!(
        op,
        width(to)? > width(from)?,
        "integer width of the output type is smaller or equal to the integer width of the input type"
    );
    Some(())
}

fn bitcast(op: Op<'_>) -> Checked {
    let (cx, (from, to)) = (op.cx(), source_and_result(op)?);
    let [from_space, to_space] = [from, to].map(|ty| types::address_space(cx, ty.element_or_self(cx)));
    ensure!(op, from_space.is_some() == to_space.is_some(), "can only cast pointers from and to pointers");
    if to_space.is_some() {
        ensure!(op, from.is_vector(cx) || !to.is_vector(cx), "cannot cast pointer to vector of pointers");
        ensure!(op, to.is_vector(cx) || !from.is_vector(cx), "cannot cast vector of pointers to pointer");
        ensure!(
            op,
            from_space == to_space,
            "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead"
        );
    }
    Some(())
}

/// The types of the container and of its member at the op's position.
fn container_and_member(op: Op<'_>) -> Option<(Type, Type)> {
    let container = op.operand("container")?.ty();
    match types::member_at(op.cx(), container, op.dense_array_attr("position")?) {
        Ok(member) => Some((container, doubted(op, member))),
        Err(message) => op.op_error(message).emit(),
    }
}

fn extract(op: Op<'_>) -> Checked {
    let (cx, (container, member), result) = (op.cx(), container_and_member(op)?, op.result_at(0)?.ty());
    let [shown, wanted, found] = [container, member, result].map(|ty| ty.quoted(cx));
    ensure!(
        op,
        result == member,
        "Type mismatch: extracting from {shown} should produce {wanted} but this op returns {found}"
    );
    Some(())
}

fn insert(op: Op<'_>) -> Checked {
    let (cx, (container, member), value) = (op.cx(), container_and_member(op)?, op.operand("value")?.ty());
    ensure!(op, value == member, "Type mismatch: cannot insert {} into {}", value.quoted(cx), container.quoted(cx));
    Some(())
}

fn shuffle(op: Op<'_>) -> Checked {
    let is_splat = op.dense_array_attr("mask")?.iter().all(|index| *index == 0);
    ensure!(
        op,
        is_splat || !op.operand("v1")?.ty().is_scalable(op.cx()),
        "expected a splat operation for scalable vectors"
    );
    Some(())
}

fn sine_and_cosine(op: Op<'_>) -> Checked {
    let (cx, (input, result)) = (op.cx(), source_and_result(op)?);
    let is_pair =
        types::as_struct(cx, result).is_some_and(|pair| pair.members.iter().map(|ty| doubted(op, ty)).eq([input; 2]));
    ensure!(
        op,
        is_pair,
        "expected result type to be an homogeneous struct with two elements matching the operand type, but got {}",
        result.quoted(cx)
    );
    Some(())
}
