//! Ops that build composites and take them apart.

use ir::{Checked, Op, Type, ensure};
use verify::Hooks;

use super::{operand_type, part, result_type, whole};
use crate::spirv::types::{self, components};

pub(super) fn register(hooks: &mut Hooks) {
    whole(hooks, "spirv.CompositeConstruct", construct);
    whole(hooks, "spirv.CompositeExtract", extract);
    whole(hooks, "spirv.CompositeInsert", insert);
    whole(hooks, "spirv.VectorShuffle", shuffle);
}

fn construct(op: Op<'_>) -> Checked {
    let (cx, result, count) = (op.cx(), result_type(op)?, op.operands().len() as i64);
    let is_cooperative = types::cooperative_element(cx, result).is_some();
    let length = if is_cooperative { 1 } else { types::length(cx, result)? };
    if count != length {
        let given = if is_cooperative { count } else { joined_length(op, result)? };
        ensure!(op, given == length, "has incorrect number of operands: expected {length}, but provided {given}");
        return Some(());
    }
    for (index, found) in op.operands().types().enumerate() {
        let wanted = part(op, result, index)?;
        ensure!(
            op,
            found == wanted,
            "operand type mismatch: expected operand type {}, but provided {}",
            wanted.quoted(cx),
            found.quoted(cx)
        );
    }
    Some(())
}

/// How many components there are in the scalars and vectors that are joined into `result`.
fn joined_length(op: Op<'_>, result: Type) -> Option<i64> {
    let cx = op.cx();
    ensure!(
        op,
        result.is_vector(cx),
        "expected to return a vector or cooperative matrix when the number of constituents is less than what the \
         result needs"
    );
    let wanted = result.element(cx)?;
    op.operands().types().try_fold(0i64, |length, ty| {
        ensure!(
            op,
            ty.is_vector(cx) || ty.bit_width(cx).is_some(),
            "operand type mismatch: expected operand to have a scalar or vector type, but provided {}",
            ty.quoted(cx)
        );
        let found = ty.element_or_self(cx);
        ensure!(
            op,
            found == wanted,
            "operand element type mismatch: expected to be {}, but provided {}",
            wanted.quoted(cx),
            found.quoted(cx)
        );
        length.checked_add(components(cx, ty))
    })
}

fn indexed_part(op: Op<'_>) -> Option<Type> {
    match types::part_at(op.cx(), operand_type(op, "composite")?, op.attr("indices")?) {
        Ok(part) => part.is_exact().then_some(part),
        Err(message) => op.error(message?).emit(),
    }
}

fn extract(op: Op<'_>) -> Checked {
    let (cx, wanted, found) = (op.cx(), indexed_part(op)?, result_type(op)?);
    ensure!(
        op,
        found == wanted,
        "invalid result type: expected {} but provided {}",
        wanted.quoted(cx),
        found.quoted(cx)
    );
    Some(())
}

fn insert(op: Op<'_>) -> Checked {
    let (cx, wanted, found) = (op.cx(), indexed_part(op)?, operand_type(op, "object")?);
    ensure!(op, found == wanted, "object operand type should be {}, but found {}", wanted.quoted(cx), found.quoted(cx));
    let (composite, result) = (operand_type(op, "composite")?, result_type(op)?);
    ensure!(
        op,
        composite == result,
        "result type should be the same as the composite type, but found {} vs {}",
        composite.quoted(cx),
        result.quoted(cx)
    );
    Some(())
}

fn shuffle(op: Op<'_>) -> Checked {
    let (cx, selectors) = (op.cx(), op.array_attr("components")?);
    let (length, count) = (components(cx, result_type(op)?), selectors.len());
    ensure!(
        op,
        length == count as i64,
        "result type element count ({length}) mismatch with the number of component selectors ({count})"
    );
    let available = op.operands().types().map(|ty| components(cx, ty)).fold(0, i64::saturating_add);
    for selector in selectors {
        let index = selector.as_int(cx)? as u32;
        ensure!(
            op,
            i64::from(index) < available || index == u32::MAX,
            "component selector {index} out of range: expected to be in [0, {available}) or 0xffffffff"
        );
    }
    Some(())
}
