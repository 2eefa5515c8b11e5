//! The folders of `llvm`. They run only in conversions for which the dialect is not legal.

use ir::{AttrKind, Op, Type, Value, op_name};

use super::DYNAMIC_INDEX;
use crate::fold::*;

/// A constant index has 29 bits.
const CONSTANT_INDICES: std::ops::Range<i64> = -(1 << 28)..1 << 28;
/// Insertions could form a cycle in a graph region.
const LONGEST_CHAIN: usize = 1 << 16;

pub(crate) fn register(folders: &mut Folders) {
    folders.add("llvm.icmp", compare);
    folders.add("llvm.extractvalue", extract);
    folders.add("llvm.getelementptr", offset);
    folders.add(["llvm.bitcast", "llvm.addrspacecast"], chained_cast);
    folders.add("llvm.zext", |op| on_integers(op, |[a]| Some(a.unsigned())));
    folders.add("llvm.or", |op| on_integers(op, |[a, b]| Some(a.signed() | b.signed())));
    folders.add("llvm.shl", |op| on_integers(op, |[a, b]| Some(a.signed() << b.shift_below(a.width)?)));
}

fn on_integers<const N: usize>(op: Op<'_>, formula: fn([Int; N]) -> Option<num_bigint::BigInt>) -> Option<Fold> {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    let width = ty.integer_width(cx)?;
    let numbers = op.operands().map(splat).collect::<Option<smallvec::SmallVec<[Int; 2]>>>()?;
    Some(make_constant(cx, ty, &[Int::new(formula(numbers.into_vec().try_into().ok()?)?, width)]).into())
}

/// A value equals itself, and a stack slot is never null.
fn compare(op: Op<'_>) -> Option<Fold> {
    let ((lhs, rhs), is_unequal) = (sides(op)?, op.enum_attr("predicate").filter(|&predicate| predicate < 2)?);
    let is_slot_and_null = |slot, null| {
        made_by(slot, op_name!("llvm.alloca")).is_some() && made_by(null, op_name!("llvm.mlir.zero")).is_some()
    };
    if lhs == rhs {
        filled(op, 1 - is_unequal)
    } else if is_slot_and_null(lhs, rhs) {
        filled(op, is_unequal)
    } else {
        is_slot_and_null(rhs, lhs).then(|| Update::operands([rhs, lhs]).into())
    }
}

fn chained_cast(op: Op<'_>) -> Option<Fold> {
    let (operand, ty) = (op.operand_at(0)?, op.result_at(0)?.ty());
    if operand.ty() == ty {
        return Some(operand.into());
    }
    let source = made_by(operand, op.name())?.operand_at(0)?;
    Some(if source.ty() == ty { source.into() } else { Update::operands([source]).into() })
}

fn extract(op: Op<'_>) -> Option<Fold> {
    let (cx, container, wanted) = (op.cx(), op.operand_at(0)?, op.dense_array_attr("position")?);
    if let Some(outer) = made_by(container, op.name()) {
        let position = cx.dense_array_attr(Type::I64, [outer.dense_array_attr("position")?, wanted].concat());
        return Some(Update::operands(outer.operands()).with_attr("position", position).into());
    }
    extract_constant(op, container, wanted).or_else(|| extract_inserted(container, wanted))
}

fn extract_constant(op: Op<'_>, container: Value<'_>, position: &[i64]) -> Option<Fold> {
    let (cx, constant, ty) = (op.cx(), constant_of(container)?, op.result_at(0)?.ty());
    let is_dense = matches!(constant.kind(cx), AttrKind::DenseElements { ty: all, .. } if all.element(cx) == Some(ty));
    let numbers = elements(cx, constant).filter(|_| is_dense)?;
    let index = match position {
        _ if numbers.len() == 1 => 0,
        &[index] => index as usize,
        _ => return None,
    };
    Some(make_constant(cx, ty, numbers.get(index..=index)?).into())
}

/// Follows the insertions that built a container, to the wanted member or as far as they leave it alone.
fn extract_inserted(container: Value<'_>, position: &[i64]) -> Option<Fold> {
    let (mut current, mut wanted, mut earliest) = (container, position, container);
    for _ in 0..LONGEST_CHAIN {
        let Some(insertion) = made_by(current, op_name!("llvm.insertvalue")) else { break };
        let ((before, inserted), at) = (sides(insertion)?, insertion.dense_array_attr("position")?);
        match wanted.strip_prefix(at) {
            Some([]) => return Some(inserted.into()),
            Some(rest) => (current, wanted) = (inserted, rest),
            None if at.starts_with(wanted) => break,
            None if wanted.len() == position.len() => (current, earliest) = (before, before),
            None => current = before,
        }
    }
    (earliest != container).then(|| Update::operands([earliest]).into())
}

/// An offset of zero vanishes, and constant operands become constant indices.
fn offset(op: Op<'_>) -> Option<Fold> {
    let (mut dynamic, mut raw) = (op.operands(), op.dense_array_attr("rawConstantIndices")?.to_vec());
    let base = dynamic.next()?;
    let mut operands = vec![base];
    for index in raw.iter_mut().filter(|index| **index == DYNAMIC_INDEX) {
        let value = dynamic.next()?;
        match constant_of(value).and_then(|constant| constant.as_int(op.cx())) {
            Some(constant) if CONSTANT_INDICES.contains(&constant) => *index = constant,
            _ => operands.push(value),
        }
    }
    if raw == [0] && base.ty() == op.result_at(0)?.ty() {
        return Some(base.into());
    }
    let has_changed = operands.len() < op.operands().len();
    has_changed.then(|| {
        Update::operands(operands).with_attr("rawConstantIndices", op.cx().dense_array_attr(Type::I32, raw)).into()
    })
}
