//! Float arithmetic. For each op, identities come before constants.

use ir::Op;
use rustc_apfloat::Float;

use crate::fold::*;

/// `nnan` and `nsz`.
const NO_NANS_OR_SIGNED_ZEROS: i64 = 2 | 8;

type Test = fn(Real) -> bool;
type Formula = fn(Real, Real) -> Real;

fn is_one(value: Real) -> bool {
    value == Real::from_u128(1).value
}

/// Each op, the right operand that leaves the left one as it is, and what it computes.
const BINARY: &[(&str, Test, Formula)] = &[
    ("arith.addf", Real::is_neg_zero, |a, b| (a + b).value),
    ("arith.subf", Real::is_pos_zero, |a, b| (a - b).value),
    ("arith.mulf", is_one, |a, b| (a * b).value),
    ("arith.divf", is_one, |a, b| (a / b).value),
    ("arith.remf", |_| false, |a, b| a.c_fmod(b).value),
    ("arith.maximumf", Real::is_neg_infinity, Real::maximum),
    ("arith.minimumf", Real::is_pos_infinity, Real::minimum),
    ("arith.maxnumf", Real::is_nan, |a, b| {
        if a.is_nan() {
            b
        } else if b.is_nan() {
            a
        } else {
            a.maximum(b)
        }
    }),
    ("arith.minnumf", Real::is_nan, |a, b| {
        if a.is_nan() {
            b
        } else if b.is_nan() {
            a
        } else {
            a.minimum(b)
        }
    }),
];

pub(super) fn register(folders: &mut Folders) {
    folders.add(["arith.maximumf", "arith.minimumf", "arith.maxnumf", "arith.minnumf"], |op| {
        sides(op).filter(|(lhs, rhs)| lhs == rhs).map(|(lhs, _)| lhs.into())
    });
    folders.add("arith.mulf", |op| {
        let rhs = op.operand_at(1).filter(|&rhs| real_splat(rhs).is_some_and(Real::is_zero))?;
        (op.enum_attr("fastmath")? & NO_NANS_OR_SIGNED_ZEROS == NO_NANS_OR_SIGNED_ZEROS).then(|| rhs.into())
    });
    for &(name, is_identity, formula) in BINARY {
        folders.add(name, move |op| match sides(op)? {
            (lhs, rhs) if real_splat(rhs).is_some_and(is_identity) => Some(lhs.into()),
            _ => compute_real(op, |[a, b]| formula(a, b)),
        });
    }
    folders.add("arith.negf", negate);
}

fn negate(op: Op<'_>) -> Option<Fold> {
    match made_by(op.operand_at(0)?, op.name()) {
        Some(inner) => inner.operand_at(0).map(Fold::from),
        None => compute_real(op, |[a]| -a),
    }
}
