//! The folders of `arith`.

mod casts;
mod floats;
mod integers;

use std::cmp::Ordering;

use ir::{Attr, Op, Type, Value, op_name, op_set};
use rustc_apfloat::Float;

use crate::fold::*;

pub(crate) fn register(folders: &mut Folders) {
    integers::register(folders);
    floats::register(folders);
    casts::register(folders);
    folders.add("arith.cmpi", compare_integers);
    folders.add("arith.cmpf", compare_floats);
    folders.add("arith.select", select);
}

const EQUAL: i64 = 0;
const NOT_EQUAL: i64 = 1;

fn compare_integers(op: Op<'_>) -> Option<Fold> {
    let (cx, (lhs, rhs), predicate) = (op.cx(), sides(op)?, op.enum_attr("predicate")?);
    if lhs == rhs {
        return filled(op, Int::accepts(predicate, Ordering::Equal).into());
    }
    let is_boolean = |value: &Value<'_>| value.ty().element_or_self(cx) == Type::I1;
    let extended = || lhs.defining_op().filter(|op| op_set!["arith.extsi", "arith.extui"].contains(op.name()));
    let truth = match (predicate, splat(rhs)) {
        (NOT_EQUAL, Some(rhs)) if rhs.is_zero() => extended().map_or(Some(lhs), |op| op.operand_at(0)),
        (EQUAL, Some(rhs)) if rhs.is_one() => Some(lhs),
        _ => None,
    };
    if let Some(truth) = truth.filter(is_boolean) {
        return Some(truth.into());
    }
    constant_of(lhs)?;
    if constant_of(rhs).is_none() {
        let mirrored = [0, 1, 4, 5, 2, 3, 8, 9, 6, 7].get(predicate as usize)?;
        return Some(Update::operands([rhs, lhs]).with_attr("predicate", cx.integer_attr(*mirrored, Type::I64)).into());
    }
    if is_poison(lhs) || is_poison(rhs) {
        return None;
    }
    compute(op, |[a, b]| Some(Int::new(a.compare(predicate, b), 1)))
}

/// Only scalars fold. One NaN decides, whatever the other side is.
fn compare_floats(op: Op<'_>) -> Option<Fold> {
    let (lhs, rhs) = sides(op).filter(|(lhs, _)| lhs.ty().is_float(op.cx()))?;
    let order = match (real_splat(lhs), real_splat(rhs)) {
        (Some(lhs), Some(rhs)) => lhs.partial_cmp(&rhs),
        (Some(only), None) | (None, Some(only)) if only.is_nan() => None,
        _ => return None,
    };
    // Predicates 1 to 7 are false for a NaN, and 8 to 14 are the same tests but true for one.
    let holds = match (op.enum_attr("predicate")?, order) {
        (predicate, None) => predicate >= 8,
        (0 | 14, _) => false,
        (1 | 8, Some(order)) => order.is_eq(),
        (2 | 9, Some(order)) => order.is_gt(),
        (3 | 10, Some(order)) => order.is_ge(),
        (4 | 11, Some(order)) => order.is_lt(),
        (5 | 12, Some(order)) => order.is_le(),
        (6 | 13, Some(order)) => order.is_ne(),
        _ => true,
    };
    Some(Attr::bool(holds).into())
}

fn select(op: Op<'_>) -> Option<Fold> {
    let (condition, then, otherwise) = (op.operand_at(0)?, op.operand_at(1)?, op.operand_at(2)?);
    let compared = made_by(condition, op_name!("arith.cmpi"))
        .filter(|&comparison| [Some((then, otherwise)), Some((otherwise, then))].contains(&sides(comparison)));
    let is = |value, test: fn(&Int) -> bool| splat(value).is_some_and(|number| test(&number));
    let chosen = match compared.and_then(|comparison| comparison.enum_attr("predicate")) {
        _ if then == otherwise || is(condition, Int::is_one) => then,
        _ if is(condition, Int::is_zero) || is_poison(then) => otherwise,
        _ if is_poison(otherwise) => then,
        _ if then.ty() == Type::I1 && is(then, Int::is_one) && is(otherwise, Int::is_zero) => condition,
        Some(EQUAL) => otherwise,
        Some(NOT_EQUAL) => then,
        _ if is_poison(condition) => return None,
        _ => return compute(op, |[condition, a, b]| Some(if condition.is_zero() { b } else { a }.clone())),
    };
    Some(chosen.into())
}
