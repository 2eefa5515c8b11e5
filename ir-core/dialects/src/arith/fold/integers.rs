//! Integer arithmetic. For each op, identities come before constants.

use ir::{Op, OpName, Value, op_name};

use crate::fold::*;

const NO_SIGNED_WRAP: i64 = 1;
const NO_UNSIGNED_WRAP: i64 = 2;

pub(super) fn register(folders: &mut Folders) {
    let shifts = ["arith.shli", "arith.shrsi", "arith.shrui"];
    let divisions = ["arith.divsi", "arith.divui", "arith.ceildivsi", "arith.ceildivui", "arith.floordivsi"];
    folders.add("arith.subi", cancel);
    folders.add(["arith.addi", "arith.subi", "arith.ori", "arith.xori"], |op| keep(0, op, Int::is_zero));
    folders.add("arith.xori", cancel);
    folders.add(shifts, |op| keep(0, op, Int::is_zero));
    folders.add(["arith.muli", "arith.andi"], |op| keep(1, op, Int::is_zero));
    folders.add("arith.muli", |op| keep(0, op, Int::is_one));
    folders.add(divisions, |op| keep(0, op, Int::is_one));
    folders.add(["arith.remsi", "arith.remui"], |op| keep(0, op, Int::is_one).and_then(|_| filled(op, 0)));
    folders.add("arith.andi", |op| keep(0, op, Int::is_all_ones));
    folders.add("arith.ori", |op| keep(1, op, Int::is_all_ones).and_then(|_| filled(op, -1)));

    folders.add("arith.addi", |op| either_way(op, |a, b| lhs_beside(a, op_name!("arith.subi"), b)).map(Fold::from));
    folders.add("arith.subi", |op| {
        let (lhs, rhs) = sides(op)?;
        cofactor(made_by(lhs, op_name!("arith.addi"))?, rhs).map(Fold::from)
    });
    folders.add("arith.xori", |op| either_way(op, |a, b| cofactor(made_by(a, op.name())?, b)).map(Fold::from));
    folders.add("arith.andi", |op| either_way(op, ones_that_invert).and_then(|_| filled(op, 0)));
    folders
        .add("arith.andi", |op| either_way(op, |a, b| cofactor(made_by(a, op.name())?, b).map(|_| a)).map(Fold::from));
    folders.add("arith.ori", |op| either_way(op, |a, b| ones_that_invert(b, a)).map(Fold::from));
    folders.add("arith.divsi", |op| undo_product(op, NO_SIGNED_WRAP));
    folders.add("arith.divui", |op| undo_product(op, NO_UNSIGNED_WRAP));

    for &(name, formula) in FORMULAS {
        folders.add(name, move |op| compute(op, |[a, b]| formula(a, b)));
    }
    folders.add("arith.shli", |op| shift(op, |a, by| a.with(a.signed() << by)));
    folders.add("arith.shrsi", |op| shift(op, |a, by| a.with(a.signed() >> by)));
    folders.add("arith.shrui", |op| shift(op, |a, by| a.with(a.unsigned() >> by)));
    let extremes = [("maxsi", true, true), ("maxui", false, true), ("minsi", true, false), ("minui", false, false)];
    for (name, is_signed, is_maximum) in extremes {
        folders.add(OpName::new(&format!("arith.{name}")), move |op| extreme(op, is_signed, is_maximum));
    }
    folders.add("arith.addui_extended", add_extended);
    folders.add("arith.mulsi_extended", |op| multiply_extended(op, true));
    folders.add("arith.mului_extended", |op| multiply_extended(op, false));
}

type Formula = fn(&Int, &Int) -> Option<Int>;

const FORMULAS: &[(&str, Formula)] = &[
    ("arith.addi", |a, b| Some(a.with(a.signed() + b.signed()))),
    ("arith.subi", |a, b| Some(a.with(a.signed() - b.signed()))),
    ("arith.muli", |a, b| Some(a.with(a.signed() * b.signed()))),
    ("arith.andi", |a, b| Some(a.with(a.signed() & b.signed()))),
    ("arith.ori", |a, b| Some(a.with(a.signed() | b.signed()))),
    ("arith.xori", |a, b| Some(a.with(a.signed() ^ b.signed()))),
    ("arith.divsi", |a, b| a.checked(a.quotient(b, true, 0)?)),
    ("arith.divui", |a, b| Some(a.with(a.quotient(b, false, 0)?))),
    ("arith.floordivsi", |a, b| a.checked(a.quotient(b, true, -1)?)),
    ("arith.ceildivui", |a, b| Some(a.with(a.quotient(b, false, 1)?))),
    // MLIR works on magnitudes, and gives up on the least value, which has none.
    ("arith.ceildivsi", |a, b| {
        let has_magnitudes = a.is_zero() || a.checked(-a.signed()).and(b.checked(-b.signed())).is_some();
        a.checked(a.quotient(b, true, 1).filter(|_| has_magnitudes)?)
    }),
    ("arith.remsi", |a, b| a.remainder(b, true)),
    ("arith.remui", |a, b| a.remainder(b, false)),
];

/// The operand at `side`, if the right one is a constant that passes the test.
fn keep(side: usize, op: Op<'_>, test: fn(&Int) -> bool) -> Option<Fold> {
    splat(op.operand_at(1)?).filter(test)?;
    op.operand_at(side).map(Fold::from)
}

/// Zero, if both operands are the same.
fn cancel(op: Op<'_>) -> Option<Fold> {
    sides(op).filter(|(lhs, rhs)| lhs == rhs).and_then(|_| filled(op, 0))
}

fn either_way<'a>(op: Op<'a>, find: impl Fn(Value<'a>, Value<'a>) -> Option<Value<'a>>) -> Option<Value<'a>> {
    let (lhs, rhs) = sides(op)?;
    find(lhs, rhs).or_else(|| find(rhs, lhs))
}

/// The other operand of an op that has `known` as one of its two.
fn cofactor<'a>(op: Op<'a>, known: Value<'a>) -> Option<Value<'a>> {
    either_way(op, |other, this| (this == known).then_some(other))
}

/// The constant of all ones, if `inverted` is `value` xor that.
fn ones_that_invert<'a>(inverted: Value<'a>, value: Value<'a>) -> Option<Value<'a>> {
    let (lhs, ones) = sides(made_by(inverted, op_name!("arith.xori"))?)?;
    (lhs == value && splat(ones)?.is_all_ones()).then_some(ones)
}

/// `(a * b) / b` is `a` if the product cannot wrap.
fn undo_product(op: Op<'_>, flag: i64) -> Option<Fold> {
    let (lhs, rhs) = sides(op)?;
    let product = made_by(lhs, op_name!("arith.muli"))?;
    cofactor(product, rhs).filter(|_| product.enum_attr("overflowFlags").unwrap_or(0) & flag != 0).map(Fold::from)
}

/// MLIR asks only of the last distance that it is less than the width.
fn shift(op: Op<'_>, formula: fn(&Int, u32) -> Int) -> Option<Fold> {
    let (lhs, rhs) = sides(op)?;
    let last = elements(op.cx(), constant_of(rhs)?)?.pop().filter(|_| !is_poison(lhs))?;
    last.shift_below(last.width)?;
    compute(op, |[a, b]| Some(formula(a, b.shift_below(a.width).unwrap_or(a.width))))
}

fn extreme(op: Op<'_>, is_signed: bool, is_maximum: bool) -> Option<Fold> {
    let (lhs, rhs) = sides(op)?;
    let bound = splat(rhs).and_then(|number| number.bounds(is_signed).iter().position(|bound| *bound == number));
    match bound {
        _ if lhs == rhs => Some(rhs.into()),
        Some(bound) => Some(if bound == usize::from(is_maximum) { rhs } else { lhs }.into()),
        None => compute(op, |[a, b]| Some(if a.order(b, is_signed).is_gt() == is_maximum { a } else { b }.clone())),
    }
}

fn both(first: Folded, second: ir::Attr) -> Option<Fold> {
    Some(Fold::Results([first, Folded::Constant(second)].into()))
}

fn add_extended(op: Op<'_>) -> Option<Fold> {
    let (lhs, rhs) = sides(op)?;
    if splat(rhs).is_some_and(|rhs| rhs.is_zero()) {
        return both(Folded::Value(lhs.id), zero_attr(op.cx(), op.result_at(1)?.ty())?);
    }
    let sum = compute_result(op, 0, |[a, b]| Some(a.with(a.signed() + b.signed())))?;
    both(
        Folded::Constant(sum),
        compute_result(op, 1, |[a, b]| Some(Int::new((a.unsigned() + b.unsigned()) >> a.width, 1)))?,
    )
}

fn multiply_extended(op: Op<'_>, is_signed: bool) -> Option<Fold> {
    let (lhs, rhs) = sides(op)?;
    let zero = || zero_attr(op.cx(), lhs.ty());
    let half = |result: usize| {
        let shift = |a: &Int| a.width * result as u32;
        compute_result(op, result, |[a, b]| Some(a.with((a.extended(is_signed) * b.extended(is_signed)) >> shift(a))))
    };
    match splat(rhs) {
        Some(rhs) if rhs.is_zero() => both(Folded::Constant(zero()?), zero()?),
        Some(rhs) if rhs.is_one() && !is_signed => both(Folded::Value(lhs.id), zero()?),
        _ => both(Folded::Constant(half(0)?), half(1)?),
    }
}
