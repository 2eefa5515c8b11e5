//! Affine expressions, maps and sets.
//!
//! Expressions are simplified as they are built, in the same way as MLIR's, since two layouts are the same type only if
//! they simplify alike. A chain of terms is as deep as it is long, so whatever recurses over one grows the stack.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use AffineExpr::{Binary, Constant, Dim, Symbol};
use AffineOperator as Operator;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    Dim(u32),
    Symbol(u32),
    Constant(i64),
    /// Made by [`AffineExpr::binary`].
    Binary(AffineOperator, Arc<AffineOperands>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOperator {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

/// The two sides of an operator, with the facts that would otherwise take a walk to find.
#[derive(Debug)]
pub struct AffineOperands {
    pub left: AffineExpr,
    pub right: AffineExpr,
    hash: u64,
    divisor: i64,
    depth: u32,
    is_symbolic: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dims: u32,
    pub symbols: u32,
    pub results: Vec<AffineExpr>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    pub dims: u32,
    pub symbols: u32,
    pub constraints: Vec<AffineConstraint>,
}

/// `expr == 0` or `expr >= 0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineConstraint {
    pub expr: AffineExpr,
    pub is_equality: bool,
}

impl AffineMap {
    pub fn identity(rank: u32) -> Self {
        Self { dims: rank, symbols: 0, results: (0..rank).map(Dim).collect() }
    }

    pub fn is_identity(&self) -> bool {
        self.results.len() == self.dims as usize && self.results.iter().zip(0..).all(|(r, n)| *r == Dim(n))
    }

    pub fn inputs(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    /// Whether the results are distinct dimensions, or zeros if those are allowed.
    pub fn is_projected_permutation(&self, allow_zeros: bool) -> bool {
        let mut seen = vec![false; self.dims as usize];
        let is_fresh = |result: &AffineExpr| match result {
            Dim(dim) => seen.get_mut(*dim as usize).is_some_and(|seen| !std::mem::replace(seen, true)),
            _ => allow_zeros && *result == Constant(0),
        };
        self.symbols == 0 && self.results.len() <= self.dims as usize && self.results.iter().all(is_fresh)
    }

    pub fn is_permutation(&self) -> bool {
        self.results.len() == self.dims as usize && self.is_projected_permutation(false)
    }
}

impl AffineExpr {
    /// `left operator right`, simplified.
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let simplified = with_stack_for(left.depth(), || match operator {
            Operator::Add => simpler_sum(&left, &right),
            Operator::Mul => simpler_product(&left, &right),
            Operator::Mod => simpler_remainder(&left, right.as_constant()?),
            Operator::FloorDiv | Operator::CeilDiv => simpler_quotient(operator, &left, right.as_constant()?),
        });
        simplified.unwrap_or_else(|| {
            let is_out_of_order = match (&left, &right) {
                (Dim(left), Dim(right)) | (Symbol(left), Symbol(right)) => left > right,
                _ => false,
            };
            if is_out_of_order && matches!(operator, Operator::Add | Operator::Mul) {
                Self::unsimplified(operator, right, left)
            } else {
                Self::unsimplified(operator, left, right)
            }
        })
    }

    fn unsimplified(operator: Operator, left: Self, right: Self) -> Self {
        let divisor = match operator {
            Operator::Mul => left.known_divisor().checked_mul(right.known_divisor()),
            Operator::Add | Operator::Mod => Some(gcd(left.known_divisor(), right.known_divisor())),
            Operator::FloorDiv | Operator::CeilDiv => {
                right.as_constant().and_then(|by| exact_quotient(left.known_divisor(), by)?.checked_abs())
            }
        };
        let operands = AffineOperands {
            hash: rustc_hash::FxBuildHasher.hash_one((&left, &right)),
            divisor: divisor.unwrap_or(1),
            depth: left.depth().max(right.depth()) + 1,
            is_symbolic: left.is_symbolic() && right.is_symbolic(),
            left,
            right,
        };
        Binary(operator, Arc::new(operands))
    }

    pub fn as_constant(&self) -> Option<i64> {
        if let Constant(value) = self { Some(*value) } else { None }
    }

    pub fn as_dim(&self) -> Option<u32> {
        if let Dim(position) = self { Some(*position) } else { None }
    }

    /// The two sides, if this is an application of `operator`.
    pub fn sides_of(&self, operator: Operator) -> Option<(&Self, &Self)> {
        match self {
            Binary(own, operands) if *own == operator => Some((&operands.left, &operands.right)),
            _ => None,
        }
    }

    /// The two sides, if this is `expr operator constant`.
    pub fn with_constant(&self, operator: Operator) -> Option<(&Self, i64)> {
        let (left, right) = self.sides_of(operator)?;
        Some((left, right.as_constant()?))
    }

    /// Whether it holds no dimension.
    pub fn is_symbolic(&self) -> bool {
        match self {
            Dim(_) => false,
            Symbol(_) | Constant(_) => true,
            Binary(_, operands) => operands.is_symbolic,
        }
    }

    /// How many operators deep it is.
    pub fn depth(&self) -> u32 {
        if let Binary(_, operands) = self { operands.depth } else { 0 }
    }

    /// The largest number known to divide every value.
    pub fn known_divisor(&self) -> i64 {
        match self {
            Dim(_) | Symbol(_) => 1,
            Constant(value) => value.checked_abs().unwrap_or(1),
            Binary(_, operands) => operands.divisor,
        }
    }

    /// Itself and every expression in it, operators before their operands.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = smallvec::SmallVec::<[&Self; 8]>::from_slice(&[self]);
        std::iter::from_fn(move || {
            let expr = pending.pop()?;
            if let Binary(_, operands) = expr {
                pending.extend([&operands.right, &operands.left]);
            }
            Some(expr)
        })
    }

    /// Puts expressions in place of the dimensions and symbols. Those past the end of their list stay.
    pub fn substitute(&self, dims: &[Self], symbols: &[Self]) -> Self {
        match self {
            Dim(position) => dims.get(*position as usize).unwrap_or(self).clone(),
            Symbol(position) => symbols.get(*position as usize).unwrap_or(self).clone(),
            Constant(_) => self.clone(),
            Binary(operator, operands) => with_stack_for(operands.depth, || {
                let (left, right) = (operands.left.substitute(dims, symbols), operands.right.substitute(dims, symbols));
                Self::binary(*operator, left, right)
            }),
        }
    }

    fn by_constant(&self, operator: Operator, constant: i64) -> Self {
        Self::binary(operator, self.clone(), Constant(constant))
    }
}

fn simpler_sum(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let offset = left.with_constant(Operator::Add);
    match (left, right, offset) {
        (Constant(left), Constant(right), _) => return left.checked_add(*right).map(Constant),
        // Constants go last, and symbols before them.
        _ if left.as_constant().is_some() || left.is_symbolic() && !right.is_symbolic() => {
            return Some(right.clone() + left.clone());
        }
        (_, Constant(0), _) => return Some(left.clone()),
        (_, Constant(more), Some((rest, offset))) => {
            return Some(rest.by_constant(Operator::Add, offset.wrapping_add(*more)));
        }
        _ => {}
    }
    let [(term, first), (other, second)] = [left, right].map(|it| it.with_constant(Operator::Mul).unwrap_or((it, 1)));
    if term == other {
        return Some(term.by_constant(Operator::Mul, first.wrapping_add(second)));
    }
    if let Some((rest, offset)) = offset {
        return Some(rest.clone() + right.clone() + Constant(offset));
    }
    // `x - (x floordiv q) * q` is `x mod q`.
    let (product, factor) = right.sides_of(Operator::Mul)?;
    if let (Some((quotient, scale)), Constant(-1)) = (product.sides_of(Operator::Mul), factor) {
        let is_remainder = quotient.sides_of(Operator::FloorDiv)? == (left, scale);
        return is_remainder.then(|| AffineExpr::binary(Operator::Mod, left.clone(), scale.clone()));
    }
    let (dividend, divisor) = product.sides_of(Operator::FloorDiv)?;
    if let Some(divisor) = divisor.as_constant().filter(|divisor| *divisor > 0)
        && (dividend, factor) == (left, &Constant(-divisor))
    {
        return Some(left.by_constant(Operator::Mod, divisor));
    }
    let (rest, last) = left.sides_of(Operator::Add)?;
    Some(rest.clone() + with_stack_for(last.depth(), || simpler_sum(last, right))?)
}

fn simpler_product(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    match (left, right) {
        (Constant(left), Constant(right)) => left.checked_mul(*right).map(Constant),
        _ if !left.is_symbolic() && !right.is_symbolic() => None,
        _ if left.as_constant().is_some() || !right.is_symbolic() => Some(right.clone() * left.clone()),
        (_, Constant(0)) => Some(Constant(0)),
        (_, Constant(1)) => Some(left.clone()),
        _ => {
            let (rest, factor) = left.with_constant(Operator::Mul)?;
            Some(match right {
                Constant(more) => rest.by_constant(Operator::Mul, factor.wrapping_mul(*more)),
                _ => rest.clone() * right.clone() * Constant(factor),
            })
        }
    }
}

fn simpler_quotient(operator: Operator, dividend: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if let Constant(dividend) = *dividend {
        let (quotient, remainder) = (dividend.checked_div(divisor)?, dividend % divisor);
        let is_negative = (remainder < 0) != (divisor < 0);
        return Some(Constant(match operator {
            Operator::FloorDiv if remainder != 0 && is_negative => quotient - 1,
            Operator::CeilDiv if remainder != 0 && !is_negative => quotient + 1,
            _ => quotient,
        }));
    } else if divisor == 1 {
        return Some(dividend.clone());
    } else if let Some((rest, factor)) = dividend.with_constant(Operator::Mul) {
        return Some(rest.by_constant(Operator::Mul, exact_quotient(factor, divisor)?));
    }
    let (left, right) = dividend.sides_of(Operator::Add).filter(|_| operator == Operator::FloorDiv)?;
    (is_multiple(left, divisor) || is_multiple(right, divisor))
        .then(|| left.by_constant(operator, divisor) + right.by_constant(operator, divisor))
}

fn simpler_remainder(dividend: &AffineExpr, modulus: i64) -> Option<AffineExpr> {
    let rest = match (dividend, dividend.sides_of(Operator::Add), dividend.with_constant(Operator::Mod)) {
        _ if modulus < 1 => return None,
        (Constant(value), ..) => return Some(Constant(value.rem_euclid(modulus))),
        _ if is_multiple(dividend, modulus) => return Some(Constant(0)),
        (_, Some((left, right)), _) if is_multiple(left, modulus) => right,
        (_, Some((left, right)), _) if is_multiple(right, modulus) => left,
        (_, _, Some((inner, wider))) if wider >= 1 && wider % modulus == 0 => inner,
        _ => return None,
    };
    Some(rest.by_constant(Operator::Mod, modulus))
}

fn is_multiple(expr: &AffineExpr, of: i64) -> bool {
    exact_quotient(expr.known_divisor(), of).is_some()
}

fn exact_quotient(dividend: i64, divisor: i64) -> Option<i64> {
    (dividend.checked_rem(divisor)? == 0).then(|| dividend / divisor)
}

pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Shallow expressions, which are nearly all, need not ask how much stack is left.
const SHALLOW: u32 = 16;

fn with_stack_for<T>(depth: u32, recurse: impl FnOnce() -> T) -> T {
    if depth < SHALLOW { recurse() } else { stacker::maybe_grow(128 << 10, 2 << 20, recurse) }
}

impl PartialEq for AffineOperands {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && with_stack_for(self.depth, || self.right == other.right && self.left == other.left)
    }
}

impl Eq for AffineOperands {}

impl Hash for AffineOperands {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Drop for AffineOperands {
    fn drop(&mut self) {
        let sides = [&mut self.left, &mut self.right].map(|side| std::mem::replace(side, Constant(0)));
        with_stack_for(self.depth, || drop(sides));
    }
}

impl Add for AffineExpr {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::binary(Operator::Add, self, other)
    }
}

impl Mul for AffineExpr {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::binary(Operator::Mul, self, other)
    }
}

impl Neg for AffineExpr {
    type Output = Self;
    fn neg(self) -> Self {
        self * Constant(-1)
    }
}

impl Sub for AffineExpr {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}
