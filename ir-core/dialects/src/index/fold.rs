//! The folders of `index`. A fold must hold whether `index` turns out to have 32 bits or 64.

use std::cmp::Ordering;

use ir::{Attr, Op, Type, op_name};

use crate::fold::*;

type Formula = fn(&Int, &Int) -> Option<Int>;

const FORMULAS: &[(&str, Formula)] = &[
    ("index.add", |a, b| Some(a.with(a.signed() + b.signed()))),
    ("index.sub", |a, b| Some(a.with(a.signed() - b.signed()))),
    ("index.mul", |a, b| Some(a.with(a.signed() * b.signed()))),
    ("index.and", |a, b| Some(a.with(a.signed() & b.signed()))),
    ("index.or", |a, b| Some(a.with(a.signed() | b.signed()))),
    ("index.xor", |a, b| Some(a.with(a.signed() ^ b.signed()))),
    ("index.divs", |a, b| Some(a.with(a.quotient(b, true, 0)?))),
    ("index.divu", |a, b| Some(a.with(a.quotient(b, false, 0)?))),
    ("index.ceildivs", |a, b| Some(a.with(a.quotient(b, true, 1)?))),
    ("index.ceildivu", |a, b| Some(a.with(a.quotient(b, false, 1)?))),
    ("index.floordivs", |a, b| Some(a.with(a.quotient(b, true, -1)?))),
    ("index.rems", |a, b| a.remainder(b, true)),
    ("index.remu", |a, b| a.remainder(b, false)),
    ("index.maxs", |a, b| Some(a.with(a.signed().max(b.signed()).clone()))),
    ("index.mins", |a, b| Some(a.with(a.signed().min(b.signed()).clone()))),
    ("index.maxu", |a, b| Some(a.with(a.unsigned().max(b.unsigned())))),
    ("index.minu", |a, b| Some(a.with(a.unsigned().min(b.unsigned())))),
    ("index.shl", |a, b| Some(a.with(a.signed() << b.shift_below(32)?))),
    ("index.shrs", |a, b| Some(a.with(a.signed() >> b.shift_below(32)?))),
    ("index.shru", |a, b| Some(a.with(a.unsigned() >> b.shift_below(32)?))),
];

pub(crate) fn register(folders: &mut Folders) {
    for &(name, formula) in FORMULAS {
        folders.add(name, move |op| {
            let (a, b) = sides(op).and_then(|(lhs, rhs)| splat(lhs).zip(splat(rhs)))?;
            let result = formula(&a, &b).filter(|wide| formula(&narrow(&a), &narrow(&b)) == Some(narrow(wide)))?;
            Some(make_constant(op.cx(), Type::INDEX, &[result]).into())
        });
    }
    folders.add(["index.add", "index.sub", "index.mul"], |op| {
        let ((lhs, rhs), is_product) = (sides(op)?, op.is(op_name!("index.mul")));
        match rhs.constant_int()? {
            0 if is_product => filled(op, 0),
            constant => (constant == i64::from(is_product)).then(|| lhs.into()),
        }
    });
    folders.add("index.casts", |op| cast(op, true));
    folders.add("index.castu", |op| cast(op, false));
    folders.add("index.cmp", |op| compare(op).map(|holds| Attr::bool(holds).into()));
}

fn narrow(number: &Int) -> Int {
    Int::new(number.signed().clone(), 32)
}

fn cast(op: Op<'_>, is_signed: bool) -> Option<Fold> {
    let (number, ty) = (splat(op.operand_at(0)?)?, op.result_at(0)?.ty());
    let width = storage_width(op.cx(), ty)?;
    let resize = |number: &Int| Int::new(number.extended(is_signed), width);
    let result = resize(&number);
    (ty == Type::INDEX || result == resize(&narrow(&number))).then(|| make_constant(op.cx(), ty, &[result]).into())
}

fn compare(op: Op<'_>) -> Option<bool> {
    let ((lhs, rhs), predicate) = (sides(op)?, op.enum_attr("pred")?);
    let at_width = |width: u32| {
        let constant = |value| splat(value).map(|number| Int::new(number.signed().clone(), width));
        let rhs = constant(rhs)?;
        if let Some(lhs) = constant(lhs) {
            return Some(lhs.compare(predicate, &rhs));
        }
        let limit = lhs.defining_op()?;
        decide_on_range(predicate, range_of(limit, constant(limit.operand_at(1)?)?)?, &rhs)
    };
    let agreed = at_width(64).filter(|&wide| at_width(32) == Some(wide));
    agreed.or_else(|| (lhs == rhs).then(|| Int::accepts(predicate, Ordering::Equal)))
}

/// The ends of what a minimum or maximum with a constant can be, and whether they are in signed order.
fn range_of(limit: Op<'_>, constant: Int) -> Option<([Int; 2], bool)> {
    let names = [op_name!("index.minu"), op_name!("index.mins"), op_name!("index.maxu"), op_name!("index.maxs")];
    let position = names.iter().position(|&name| limit.is(name))?;
    let (is_signed, is_maximum) = (position % 2 == 1, position >= 2);
    let mut ends = constant.bounds(is_signed);
    ends[usize::from(!is_maximum)] = constant;
    Some((ends, is_signed))
}

fn decide_on_range(predicate: i64, (ends, is_signed): ([Int; 2], bool), rhs: &Int) -> Option<bool> {
    // Seen in the other order, a range that crosses the change of sign may be anything.
    let ends_for =
        |signed: bool| if ends[0].order(&ends[1], signed).is_le() { ends.clone() } else { rhs.bounds(signed) };
    if predicate < 2 {
        let excludes = |signed: bool| {
            let [low, high] = ends_for(signed);
            rhs.order(&low, signed).is_lt() || rhs.order(&high, signed).is_gt()
        };
        let is_sure = ends[0] == ends[1] || excludes(is_signed) && excludes(!is_signed);
        return is_sure.then(|| ends[0].compare(predicate, rhs));
    }
    let [low, high] = ends_for(predicate < 6).map(|end| end.compare(predicate, rhs));
    (low == high).then_some(low)
}
