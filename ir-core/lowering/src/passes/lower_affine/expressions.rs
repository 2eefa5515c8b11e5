//! Affine expressions and index bases, as `arith` ops.

use ir::{AffineExpr, AffineOperator, DYNAMIC, Op, OpName, Type, ValueId, def_name, op_name};

use crate::Cause;
use crate::driver::{Match, Rewritten, Values};
use crate::llvm::Predicate;
use crate::passes::plain::Plain;

const NO_SIGNED_WRAP: i64 = 1;
const NO_WRAP: i64 = 3;

fn flagged(b: &mut Plain<'_, '_>, name: OpName, lhs: ValueId, rhs: ValueId, flags: i64) -> ValueId {
    let flags = b.cx.dialect_attr(def_name!("arith.overflow"), &[Some(b.cx.integer_attr(flags, Type::I64))]);
    b.like_last(name, &[lhs, rhs], &[("overflowFlags", flags)])
}

/// The operands of a map or set: `dims` dimensions, then the symbols.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'v> {
    pub dims: u32,
    pub values: &'v [ValueId],
}

impl Inputs<'_> {
    pub fn expand_all(self, b: &mut Plain<'_, '_>, exprs: &[AffineExpr]) -> Rewritten<Values> {
        exprs.iter().map(|expr| self.expand(b, expr)).collect()
    }

    /// The results, joined by `arith.minsi` or `arith.maxsi`.
    pub fn extremum(self, b: &mut Plain<'_, '_>, exprs: &[AffineExpr], join: OpName) -> Rewritten<ValueId> {
        self.expand_all(b, exprs)?.into_iter().reduce(|lhs, rhs| b.binary(join, lhs, rhs)).ok_or(Cause::MALFORMED)
    }

    pub fn expand(self, b: &mut Plain<'_, '_>, expr: &AffineExpr) -> Rewritten<ValueId> {
        let input = |position: u32| self.values.get(position as usize).copied().ok_or(Cause::MALFORMED);
        let (operator, sides) = match expr {
            AffineExpr::Dim(position) => return input(*position),
            AffineExpr::Symbol(position) => return input(self.dims + position),
            AffineExpr::Constant(value) => return Ok(b.index(*value)),
            AffineExpr::Binary(operator, sides) => (*operator, sides),
        };
        let divides = !matches!(operator, AffineOperator::Add | AffineOperator::Mul);
        if divides && sides.right.as_constant().is_some_and(|divisor| divisor <= 0) {
            let noun = if operator == AffineOperator::Mod { "modulo" } else { "division" };
            b.error(b.subject, format!("{noun} by non-positive value is not supported"));
            return Err(Cause::Declined("its map divides by a number that is not positive"));
        }
        let lhs = stacker::maybe_grow(64 << 10, 1 << 20, || self.expand(b, &sides.left))?;
        let rhs = stacker::maybe_grow(64 << 10, 1 << 20, || self.expand(b, &sides.right))?;
        Ok(match operator {
            AffineOperator::Add => b.binary(op_name!("arith.addi"), lhs, rhs),
            AffineOperator::Mul => flagged(b, op_name!("arith.muli"), lhs, rhs, NO_SIGNED_WRAP),
            AffineOperator::Mod => {
                let (remainder, zero) = (b.binary(op_name!("arith.remsi"), lhs, rhs), b.index(0));
                made_positive(b, remainder, rhs, zero, 0)
            }
            AffineOperator::FloorDiv => floor_quotient(b, lhs, rhs),
            AffineOperator::CeilDiv => ceiling_quotient(b, lhs, rhs),
        })
    }
}

fn made_positive(b: &mut Plain<'_, '_>, remainder: ValueId, modulus: ValueId, zero: ValueId, flags: i64) -> ValueId {
    let is_negative = b.cmpi(Predicate::Slt, remainder, zero);
    let raised = flagged(b, op_name!("arith.addi"), remainder, modulus, flags);
    b.select(is_negative, raised, remainder)
}

/// `a < 0 ? -1 - (-1 - a) / b : a / b`.
fn floor_quotient(b: &mut Plain<'_, '_>, lhs: ValueId, rhs: ValueId) -> ValueId {
    let [zero, minus_one] = [0, -1].map(|value| b.index(value));
    let is_negative = b.cmpi(Predicate::Slt, lhs, zero);
    let mirror = |b: &mut Plain<'_, '_>, value| {
        let mirrored = b.binary(op_name!("arith.subi"), minus_one, value);
        b.select(is_negative, mirrored, value)
    };
    let dividend = mirror(b, lhs);
    let quotient = b.binary(op_name!("arith.divsi"), dividend, rhs);
    mirror(b, quotient)
}

/// `a <= 0 ? -(-a / b) : (a - 1) / b + 1`.
fn ceiling_quotient(b: &mut Plain<'_, '_>, lhs: ValueId, rhs: ValueId) -> ValueId {
    let [zero, one] = [0, 1].map(|value| b.index(value));
    let is_low = b.cmpi(Predicate::Sle, lhs, zero);
    let adjust = |b: &mut Plain<'_, '_>, value, step| {
        let (negated, stepped) = (b.binary(op_name!("arith.subi"), zero, value), b.binary(step, value, one));
        b.select(is_low, negated, stepped)
    };
    let dividend = adjust(b, lhs, op_name!("arith.subi"));
    let quotient = b.binary(op_name!("arith.divsi"), dividend, rhs);
    adjust(b, quotient, op_name!("arith.addi"))
}

/// The stride of each of `indices` indices but the last.
fn strides(b: &mut Plain<'_, '_>, m: &Match, indices: usize, flags: i64) -> Rewritten<Vec<ValueId>> {
    let basis = b.required_attr(m.op, "static_basis")?.as_dense_array(b.cx).ok_or(Cause::MALFORMED)?;
    let mut values = b.group(m, "dynamic_basis")?.iter().rev().copied();
    let (mut strides, mut known, mut unknown) = (Vec::new(), 1i64, None);
    let times = |b: &mut Plain<'_, '_>, lhs: Option<ValueId>, rhs| {
        lhs.map_or(rhs, |lhs| flagged(b, op_name!("arith.muli"), lhs, rhs, flags))
    };
    for &size in basis.iter().rev().take(indices.saturating_sub(1)) {
        match size {
            DYNAMIC => unknown = Some(times(b, unknown, values.next().ok_or(Cause::MALFORMED)?)),
            _ => known = known.wrapping_mul(size),
        }
        strides.push(unknown.filter(|_| known == 1).unwrap_or_else(|| {
            let known = b.index(known);
            times(b, unknown, known)
        }));
    }
    strides.reverse();
    Ok(strides)
}

pub(super) fn delinearize(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let linear = *m.operands.first().ok_or(Cause::MALFORMED)?;
    let (strides, zero) = (strides(b, m, b.results(m.op).len(), NO_WRAP)?, b.index(0));
    let mut results = vec![b.binary(op_name!("arith.floordivsi"), linear, *strides.first().ok_or(Cause::MALFORMED)?)];
    for (position, &stride) in strides.iter().enumerate() {
        let remainder = b.binary(op_name!("arith.remsi"), linear, stride);
        let rest = made_positive(b, remainder, stride, zero, NO_SIGNED_WRAP);
        results.push(strides.get(position + 1).map_or(rest, |&next| b.binary(op_name!("arith.divsi"), rest, next)));
    }
    b.replace(m.op, &results)
}

/// How many of the loops around the op, from the inside, do not define its operand number `index`.
fn invariant_loops(op: Op<'_>, index: usize) -> usize {
    let home = op.operand_at(index).and_then(|value| value.block());
    let loops = op.ancestors().filter(|op| op.has_trait("LoopLikeOpInterface"));
    loops.take_while(|op| !op.regions().any(|region| home.is_some_and(|home| region.holds(home)))).count()
}

/// The terms that change least often are added first, so that their sum can be hoisted.
pub(super) fn linearize(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let indices = b.group(m, "multi_index")?;
    let is_disjoint = b.attr(m.op, "disjoint").is_some_and(|flag| flag.as_bool() != Some(false));
    let strides = strides(b, m, indices.len(), if is_disjoint { NO_WRAP } else { NO_SIGNED_WRAP })?;
    let mut terms = Vec::new();
    for (position, &index) in indices.iter().enumerate() {
        let scaled =
            strides.get(position).map(|&stride| flagged(b, op_name!("arith.muli"), index, stride, NO_SIGNED_WRAP));
        terms.push((scaled.unwrap_or(index), b.read(m.op, |op| invariant_loops(op, position))));
    }
    terms.sort_by_key(|&(_, loops)| std::cmp::Reverse(loops));
    let terms = terms.into_iter().map(|(term, _)| term);
    let sum = terms.reduce(|lhs, rhs| flagged(b, op_name!("arith.addi"), lhs, rhs, NO_SIGNED_WRAP));
    b.replace(m.op, sum.as_slice())
}
