//! `convert-complex-to-llvm`. An op with no pattern is an error here.

use ir::{Attr, OpName, ValueId, op_name};

use super::Builtin;
use crate::driver::{Legality, Match, Rewritten};
use crate::llvm::{Builder, LazyRules, LlvmPatterns, LlvmTypes, Rules, standard_target};

pub(super) const PASS: Builtin = Builtin {
    name: "convert-complex-to-llvm",
    run: |module, root, options| RULES.apply(module, root, &LlvmTypes::new(module.cx, options)),
    handles: |op| RULES.patterns.handles(op),
};

static RULES: LazyRules =
    LazyRules::new(|| Rules::new(standard_target().dialect("complex", Legality::Illegal), &[add_patterns]));

/// The real part and the imaginary part.
type Parts = [ValueId; 2];

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    patterns.add("complex.constant", |b, m| b.rename(m, op_name!("llvm.mlir.constant"), &b.attrs(m.op)));
    patterns.add("complex.create", |b, m| {
        let result = b.pack(b.converted_result(m.op)?, &m.operands);
        b.replace(m.op, &[result])
    });
    for (name, member) in [("complex.re", 0), ("complex.im", 1)] {
        patterns.add(name, move |b, m| {
            let result = b.extract(m.exactly::<1>()?[0], &[member]);
            b.replace(m.op, &[result])
        });
    }
    patterns.add("complex.abs", |b, m| {
        let [re, im] = parts(b, m.exactly::<1>()?[0]);
        let norm = Floats { flags: b.fastmath_of(m.op), b }.sum_of_products([re, re], [im, im]);
        let result = b.like_last(op_name!("llvm.intr.sqrt"), &[norm], &[]);
        b.replace(m.op, &[result])
    });
    patterns.add("complex.add", |b, m| binary(b, m, |f, [a, b], [c, d]| [f.add(a, c), f.add(b, d)]));
    patterns.add("complex.sub", |b, m| binary(b, m, |f, [a, b], [c, d]| [f.sub(a, c), f.sub(b, d)]));
    patterns.add("complex.mul", |b, m| {
        binary(b, m, |f, [a, b], [c, d]| [f.difference_of_products([c, a], [d, b]), f.sum_of_products([b, c], [a, d])])
    });
    patterns.add("complex.div", |b, m| {
        let is_improved = b.types.options.text("complex-range") == Some("improved");
        binary(b, m, if is_improved { divide_with_range_reduction } else { divide })
    });
}

fn parts(b: &mut Builder<'_, '_>, complex: ValueId) -> Parts {
    [0, 1].map(|member| b.extract(complex, &[member]))
}

fn binary(
    b: &mut Builder<'_, '_>,
    m: &Match,
    formula: fn(&mut Floats<'_, '_, '_>, Parts, Parts) -> Parts,
) -> Rewritten {
    let [lhs, rhs] = m.exactly()?.map(|operand| parts(b, operand));
    let empty = b.poison(b.converted_result(m.op)?);
    let result = formula(&mut Floats { flags: b.fastmath_of(m.op), b }, lhs, rhs);
    let result = b.fill(empty, &result);
    b.replace(m.op, &[result])
}

/// The predicates of `llvm.fcmp` that division needs.
#[derive(Clone, Copy)]
enum Relation {
    Equal = 1,
    Less = 4,
    NotEqual = 6,
    Ordered = 7,
    Unordered = 14,
}

/// Float arithmetic under one op's fast-math flags.
struct Floats<'b, 'm, 'a> {
    b: &'b mut Builder<'m, 'a>,
    flags: (&'static str, Attr),
}

impl Floats<'_, '_, '_> {
    fn flagged(&mut self, name: OpName, operands: &[ValueId]) -> ValueId {
        self.b.like_last(name, operands, &[self.flags])
    }

    fn add(&mut self, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.flagged(op_name!("llvm.fadd"), &[lhs, rhs])
    }

    fn sub(&mut self, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.flagged(op_name!("llvm.fsub"), &[lhs, rhs])
    }

    fn mul(&mut self, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.flagged(op_name!("llvm.fmul"), &[lhs, rhs])
    }

    fn div(&mut self, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.flagged(op_name!("llvm.fdiv"), &[lhs, rhs])
    }

    fn sum_of_products(&mut self, first: Parts, second: Parts) -> ValueId {
        let [first, second] = [first, second].map(|[lhs, rhs]| self.mul(lhs, rhs));
        self.add(first, second)
    }

    fn difference_of_products(&mut self, first: Parts, second: Parts) -> ValueId {
        let [first, second] = [first, second].map(|[lhs, rhs]| self.mul(lhs, rhs));
        self.sub(first, second)
    }

    fn constant(&mut self, value: f64, like: ValueId) -> ValueId {
        let ty = self.b.ty(like);
        self.b.constant(dialects::fold::float_attr(self.b.cx, value, ty), ty)
    }

    fn is(&mut self, lhs: ValueId, relation: Relation, rhs: ValueId) -> ValueId {
        self.b.compare(op_name!("llvm.fcmp"), relation as i64, lhs, rhs)
    }

    /// The magnitude of each part, and whether it equals `bound`.
    fn magnitudes_equal(&mut self, parts: Parts, bound: ValueId) -> (Parts, Parts) {
        let [re, im] = parts.map(|part| {
            let magnitude = self.flagged(op_name!("llvm.intr.fabs"), &[part]);
            (magnitude, self.is(magnitude, Relation::Equal, bound))
        });
        ([re.0, im.0], [re.1, im.1])
    }

    fn both(&mut self, parts: Parts, relation: Relation, bound: ValueId) -> ValueId {
        let [re, im] = parts.map(|part| self.is(part, relation, bound));
        self.b.and(re, im)
    }

    fn either(&mut self, conditions: Parts) -> ValueId {
        self.b.like_last(op_name!("llvm.or"), &conditions, &[])
    }

    fn with_sign(&mut self, magnitude: ValueId, sign: ValueId) -> ValueId {
        self.b.like_last(op_name!("llvm.intr.copysign"), &[magnitude, sign], &[])
    }

    /// For each part, 1 if it is infinite and 0 if not, with its sign.
    fn directions(&mut self, parts: Parts, are_infinite: Parts, [zero, one]: Parts) -> Parts {
        [0, 1].map(|index| {
            let magnitude = self.b.select(are_infinite[index], one, zero);
            self.with_sign(magnitude, parts[index])
        })
    }

    fn choose(&mut self, condition: ValueId, then: Parts, otherwise: Parts) -> Parts {
        [0, 1].map(|index| self.b.select(condition, then[index], otherwise[index]))
    }
}

/// `(a + bi) / (c + di)` by the textbook formula.
fn divide(f: &mut Floats<'_, '_, '_>, [a, b]: Parts, [c, d]: Parts) -> Parts {
    let norm = f.sum_of_products([c, c], [d, d]);
    [f.sum_of_products([a, c], [b, d]), f.difference_of_products([b, c], [a, d])].map(|part| f.div(part, norm))
}

/// Smith's method, with the special cases of C's Annex G where that gives two NaNs.
fn divide_with_range_reduction(f: &mut Floats<'_, '_, '_>, lhs: Parts, rhs: Parts) -> Parts {
    let [if_real_is_smaller, if_real_is_larger] = smith_quotients(f, lhs, rhs);
    let ([a, b], [c, d]) = (lhs, rhs);

    let zero = f.constant(0.0, c);
    let (rhs_magnitudes, rhs_are_zero) = f.magnitudes_equal(rhs, zero);
    let lhs_are_numbers = lhs.map(|part| f.is(part, Relation::Ordered, zero));
    let lhs_is_number = f.either(lhs_are_numbers);
    let rhs_is_zero = f.b.and(rhs_are_zero[0], rhs_are_zero[1]);
    let is_by_zero = f.b.and(lhs_is_number, rhs_is_zero);
    let infinity = f.constant(f64::INFINITY, c);
    let signed_infinity = f.with_sign(infinity, c);
    let by_zero = lhs.map(|part| f.mul(signed_infinity, part));

    let rhs_is_finite = f.both(rhs_magnitudes, Relation::NotEqual, infinity);
    let (lhs_magnitudes, lhs_are_infinite) = f.magnitudes_equal(lhs, infinity);
    let lhs_is_infinite = f.either(lhs_are_infinite);
    let is_of_infinity = f.b.and(lhs_is_infinite, rhs_is_finite);
    let one = f.constant(1.0, c);
    let [x, y] = f.directions(lhs, lhs_are_infinite, [zero, one]);
    let re = f.sum_of_products([x, c], [y, d]);
    let re = f.mul(infinity, re);
    let [subtrahend, minuend] = [f.mul(x, d), f.mul(y, c)];
    let im = f.sub(minuend, subtrahend);
    let of_infinity = [re, f.mul(infinity, im)];

    let lhs_is_finite = f.both(lhs_magnitudes, Relation::NotEqual, infinity);
    let rhs_are_infinite = rhs_magnitudes.map(|magnitude| f.is(magnitude, Relation::Equal, infinity));
    let rhs_is_infinite = f.either(rhs_are_infinite);
    let is_by_infinity = f.b.and(lhs_is_finite, rhs_is_infinite);
    let [x, y] = f.directions(rhs, rhs_are_infinite, [zero, one]);
    let re = f.sum_of_products([a, x], [b, y]);
    let re = f.mul(zero, re);
    let im = f.difference_of_products([b, x], [a, y]);
    let by_infinity = [re, f.mul(zero, im)];

    let real_is_smaller = f.is(rhs_magnitudes[0], Relation::Less, rhs_magnitudes[1]);
    let plain = f.choose(real_is_smaller, if_real_is_smaller, if_real_is_larger);
    let cases = [(is_by_infinity, by_infinity), (is_of_infinity, of_infinity), (is_by_zero, by_zero)];
    let special = cases.into_iter().fold(plain, |otherwise, (condition, then)| f.choose(condition, then, otherwise));
    let is_nan = f.both(plain, Relation::Unordered, zero);
    f.choose(is_nan, special, plain)
}

/// The quotient, scaled by the imaginary part of the divisor, and then by its real part.
fn smith_quotients(f: &mut Floats<'_, '_, '_>, [a, b]: Parts, [c, d]: Parts) -> [Parts; 2] {
    [(c, d, false), (d, c, true)].map(|(small, large, real_is_larger)| {
        let ratio = f.div(small, large);
        let scaled = f.mul(ratio, small);
        let denominator = f.add(large, scaled);
        let scaled = f.mul(if real_is_larger { b } else { a }, ratio);
        let re = if real_is_larger { f.add(a, scaled) } else { f.add(scaled, b) };
        let re = f.div(re, denominator);
        let scaled = f.mul(if real_is_larger { a } else { b }, ratio);
        let im = if real_is_larger { f.sub(b, scaled) } else { f.sub(scaled, a) };
        [re, f.div(im, denominator)]
    })
}
