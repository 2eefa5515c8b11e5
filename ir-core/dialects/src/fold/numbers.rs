//! The numbers that folders compute with.

use std::cmp::Ordering;

use ir::FloatKind;
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};
use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

/// Some bits, with no sign of their own: an integer, or the encoding of a float.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Int {
    signed: BigInt,
    pub width: u32,
}

impl Int {
    /// The lowest `width` bits of the value.
    pub fn new(value: impl Into<BigInt>, width: u32) -> Self {
        let mut signed: BigInt = value.into();
        if signed.bits() >= u64::from(width) {
            let modulus = BigInt::one() << width;
            signed &= &modulus - 1;
            if width > 0 && signed.bit(u64::from(width) - 1) {
                signed -= modulus;
            }
        }
        Self { signed, width }
    }

    /// Another value of the same width, wrapped.
    pub fn with(&self, value: impl Into<BigInt>) -> Self {
        Self::new(value, self.width)
    }

    /// Another value of the same width, unless that is a signed overflow.
    pub(crate) fn checked(&self, value: BigInt) -> Option<Self> {
        Some(self.with(value.clone())).filter(|wrapped| wrapped.signed == value)
    }

    pub(crate) fn signed(&self) -> &BigInt {
        &self.signed
    }

    pub(crate) fn unsigned(&self) -> BigInt {
        if self.signed.is_negative() { &self.signed + (BigInt::one() << self.width) } else { self.signed.clone() }
    }

    pub(crate) fn extended(&self, is_signed: bool) -> BigInt {
        if is_signed { self.signed.clone() } else { self.unsigned() }
    }

    pub fn is_zero(&self) -> bool {
        self.signed.is_zero()
    }

    pub(crate) fn is_one(&self) -> bool {
        if self.width == 1 { !self.is_zero() } else { self.signed.is_one() }
    }

    pub(crate) fn is_all_ones(&self) -> bool {
        self.signed.to_i8() == Some(-1)
    }

    /// The least and the greatest value of this width.
    pub fn bounds(&self, is_signed: bool) -> [Self; 2] {
        let least = if is_signed { BigInt::one() << self.width.saturating_sub(1) } else { BigInt::zero() };
        [self.with(least.clone()), self.with(least - 1)]
    }

    pub(crate) fn order(&self, other: &Self, is_signed: bool) -> Ordering {
        self.extended(is_signed).cmp(&other.extended(is_signed))
    }

    /// Whether the predicate of this number holds, as `arith.cmpi`, `index.cmp` and `llvm.icmp` number them.
    pub(crate) fn compare(&self, predicate: i64, other: &Self) -> bool {
        Self::accepts(predicate, self.order(other, predicate < 6))
    }

    pub(crate) fn accepts(predicate: i64, order: Ordering) -> bool {
        match predicate {
            0 => order.is_eq(),
            1 => order.is_ne(),
            2 | 6 => order.is_lt(),
            3 | 7 => order.is_le(),
            4 | 8 => order.is_gt(),
            _ => order.is_ge(),
        }
    }

    /// The value as a distance to shift by, if it is below `limit`.
    pub(crate) fn shift_below(&self, limit: u32) -> Option<u32> {
        self.unsigned().to_u32().filter(|&distance| distance < limit)
    }

    /// The quotient, rounded up if `rounding` is positive, down if negative, and else towards zero. It may not fit.
    pub(crate) fn quotient(&self, divisor: &Self, is_signed: bool, rounding: i8) -> Option<BigInt> {
        let (n, d) = (self.extended(is_signed), divisor.extended(is_signed));
        let truncated = n.checked_div(&d)?;
        let is_cut_short = &truncated * &d != n && (n.sign() == d.sign()) == (rounding > 0);
        Some(truncated + if is_cut_short { rounding } else { 0 })
    }

    pub(crate) fn remainder(&self, divisor: &Self, is_signed: bool) -> Option<Self> {
        (!divisor.is_zero()).then(|| self.with(self.extended(is_signed) % divisor.extended(is_signed)))
    }

    /// The float that these bits encode.
    pub(crate) fn real(&self, kind: FloatKind) -> Real {
        let bits = self.unsigned().to_u128().unwrap_or_default();
        match kind {
            FloatKind::F128 => Quad::from_bits(bits),
            FloatKind::F80 => convert(X87DoubleExtended::from_bits(bits)),
            _ => convert(Double::from_bits(kind.to_f64(bits).to_bits().into())),
        }
    }

    /// The encoding of the nearest float of this kind.
    pub(crate) fn from_real(value: Real, kind: FloatKind) -> Self {
        let bits = match kind {
            FloatKind::F128 => value.to_bits(),
            FloatKind::F80 => convert::<_, X87DoubleExtended>(value).to_bits(),
            FloatKind::F32 => convert::<_, Single>(value).to_bits(),
            _ => kind.from_f64(f64::from_bits(convert::<_, Double>(value).to_bits() as u64)),
        };
        Self::new(bits, kind.width())
    }

    pub(crate) fn to_f64(&self, kind: FloatKind) -> f64 {
        kind.to_f64(self.unsigned().to_u128().unwrap_or_default())
    }
}

/// Every builtin float is exact in this format. It has over twice the digits of `f64`, so arithmetic in it rounds to
/// the same `f64`, or narrower float, as arithmetic in that type does.
pub type Real = Quad;

fn convert<From: FloatConvert<To>, To: Float>(value: From) -> To {
    value.convert(&mut false).value
}
