//! `convert-index-to-llvm`.

use ir::{OpName, op_name};

use super::Builtin;
use crate::Cause;
use crate::driver::{Legality, Match, Rewritten};
use crate::llvm::{Builder, LazyRules, LlvmPatterns, LlvmTypes, Predicate, Rules, add_renames, dialect_target};

pub(super) const PASS: Builtin = Builtin {
    name: "convert-index-to-llvm",
    run: |module, root, options| RULES.apply(module, root, &LlvmTypes::new(module.cx, options)),
    handles: |op| RULES.patterns.handles(op),
};

static RULES: LazyRules =
    LazyRules::new(|| Rules::new(dialect_target().dialect("index", Legality::Illegal), &[add_patterns]));

const RENAMES: &[(&str, &str)] = &[
    ("index.add", "llvm.add"),
    ("index.and", "llvm.and"),
    ("index.bool.constant", "llvm.mlir.constant"),
    ("index.divs", "llvm.sdiv"),
    ("index.divu", "llvm.udiv"),
    ("index.maxs", "llvm.intr.smax"),
    ("index.maxu", "llvm.intr.umax"),
    ("index.mins", "llvm.intr.smin"),
    ("index.minu", "llvm.intr.umin"),
    ("index.mul", "llvm.mul"),
    ("index.or", "llvm.or"),
    ("index.rems", "llvm.srem"),
    ("index.remu", "llvm.urem"),
    ("index.shl", "llvm.shl"),
    ("index.shrs", "llvm.ashr"),
    ("index.shru", "llvm.lshr"),
    ("index.sub", "llvm.sub"),
    ("index.xor", "llvm.xor"),
];

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    add_renames(patterns, RENAMES);
    patterns.add("index.constant", |b, m| {
        constant(b, m, b.required_attr(m.op, "value")?.as_int(b.cx).ok_or(Cause::MALFORMED)?)
    });
    patterns.add("index.sizeof", |b, m| constant(b, m, b.types.index_width.into()));
    patterns.add("index.cmp", |b, m| {
        let [lhs, rhs] = m.exactly()?;
        let predicate = b.required_attr(m.op, "pred")?.as_enum(b.cx).ok_or(Cause::MALFORMED)?;
        let result = b.compare(op_name!("llvm.icmp"), predicate, lhs, rhs);
        b.replace(m.op, &[result])
    });
    patterns.add("index.casts", |b, m| cast(b, m, op_name!("llvm.sext")));
    patterns.add("index.castu", |b, m| cast(b, m, op_name!("llvm.zext")));
    patterns.add("index.ceildivs", ceil_divide_signed);
    patterns.add("index.ceildivu", ceil_divide_unsigned);
    patterns.add("index.floordivs", floor_divide_signed);
}

fn constant(b: &mut Builder<'_, '_>, m: &Match, value: i64) -> Rewritten {
    let result = b.integer(value, b.types.index);
    b.replace(m.op, &[result])
}

fn cast(b: &mut Builder<'_, '_>, m: &Match, extension: OpName) -> Rewritten {
    let [input] = m.exactly()?;
    match b.resizing(b.ty(input), b.converted_result(m.op)?, extension) {
        Some(name) => b.rename(m, name, &[]),
        None => b.replace(m.op, &[input]),
    }
}

/// `(n + (d > 0 ? -1 : 1)) / d + 1` for a positive quotient, and `-(-n / d)` otherwise.
fn ceil_divide_signed(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let [n, d] = m.exactly()?;
    let [zero, one, minus_one] = [0, 1, -1].map(|value| b.integer(value, b.types.index));
    let d_is_positive = b.icmp(Predicate::Sgt, d, zero);
    let nudge = b.select(d_is_positive, minus_one, one);
    let nudged = b.add(n, nudge);
    let quotient = b.like_last(op_name!("llvm.sdiv"), &[nudged, d], &[]);
    let if_positive = b.add(quotient, one);
    let negated = b.sub(zero, n);
    let quotient = b.like_last(op_name!("llvm.sdiv"), &[negated, d], &[]);
    let otherwise = b.sub(zero, quotient);
    let n_is_positive = b.icmp(Predicate::Sgt, n, zero);
    let signs_agree = b.icmp(Predicate::Eq, n_is_positive, d_is_positive);
    let is_not_zero = b.icmp(Predicate::Ne, n, zero);
    let is_positive = b.and(signs_agree, is_not_zero);
    let result = b.select(is_positive, if_positive, otherwise);
    b.replace(m.op, &[result])
}

/// `n == 0 ? 0 : (n - 1) / d + 1`.
fn ceil_divide_unsigned(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let [n, d] = m.exactly()?;
    let [zero, one] = [0, 1].map(|value| b.integer(value, b.types.index));
    let less = b.sub(n, one);
    let quotient = b.like_last(op_name!("llvm.udiv"), &[less, d], &[]);
    let rounded = b.add(quotient, one);
    let is_zero = b.icmp(Predicate::Eq, n, zero);
    let result = b.select(is_zero, zero, rounded);
    b.replace(m.op, &[result])
}

/// `-1 - ((d < 0 ? 1 : -1) - n) / d` for a negative quotient, and `n / d` otherwise.
fn floor_divide_signed(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let [n, d] = m.exactly()?;
    let [zero, one, minus_one] = [0, 1, -1].map(|value| b.integer(value, b.types.index));
    let d_is_negative = b.icmp(Predicate::Slt, d, zero);
    let nudge = b.select(d_is_negative, one, minus_one);
    let nudged = b.sub(nudge, n);
    let quotient = b.like_last(op_name!("llvm.sdiv"), &[nudged, d], &[]);
    let if_negative = b.sub(minus_one, quotient);
    let otherwise = b.like_last(op_name!("llvm.sdiv"), &[n, d], &[]);
    let n_is_negative = b.icmp(Predicate::Slt, n, zero);
    let signs_differ = b.icmp(Predicate::Ne, n_is_negative, d_is_negative);
    let is_not_zero = b.icmp(Predicate::Ne, n, zero);
    let is_negative = b.and(signs_differ, is_not_zero);
    let result = b.select(is_negative, if_negative, otherwise);
    b.replace(m.op, &[result])
}
