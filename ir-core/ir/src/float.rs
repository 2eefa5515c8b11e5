//! The builtin floating-point formats, whose values are held as their bits.

use rustc_apfloat::ieee::{Double, Quad, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

macro_rules! float_kinds {
    ($($kind:ident $keyword:literal $width:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FloatKind { $($kind,)* }

        impl FloatKind {
            pub const ALL: &[FloatKind] = &[$(FloatKind::$kind,)*];

            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword { $($keyword => Some(Self::$kind),)* _ => None }
            }

            pub const fn keyword(self) -> &'static str {
                match self { $(Self::$kind => $keyword,)* }
            }

            pub const fn width(self) -> u32 {
                match self { $(Self::$kind => $width,)* }
            }
        }
    };
}

float_kinds! {
    F4E2M1FN "f4E2M1FN" 4,
    F6E2M3FN "f6E2M3FN" 6,
    F6E3M2FN "f6E3M2FN" 6,
    F8E5M2 "f8E5M2" 8,
    F8E4M3 "f8E4M3" 8,
    F8E4M3FN "f8E4M3FN" 8,
    F8E5M2FNUZ "f8E5M2FNUZ" 8,
    F8E4M3FNUZ "f8E4M3FNUZ" 8,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8,
    F8E3M4 "f8E3M4" 8,
    F8E8M0FNU "f8E8M0FNU" 8,
    BF16 "bf16" 16,
    F16 "f16" 16,
    TF32 "tf32" 19,
    F32 "f32" 32,
    F64 "f64" 64,
    F80 "f80" 80,
    F128 "f128" 128,
}

/// A format of at most 19 bits. `rustc_apfloat` has only four of these, so all are described here.
#[derive(Clone, Copy)]
struct Narrow {
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

/// Which bit patterns are not numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    /// Those with the highest exponent: infinities and NaNs.
    Ieee,
    NanIsAllOnes,
    NanIsNegativeZero,
    None,
}

impl FloatKind {
    /// The bits of the nearest value. MLIR also reads every decimal literal as an `f64` first.
    #[inline]
    pub fn from_f64(self, value: f64) -> u128 {
        match self {
            Self::F64 => value.to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F80 => convert::<Double, X87DoubleExtended>(value.to_bits().into()),
            Self::F128 => convert::<Double, Quad>(value.to_bits().into()),
            // A bare exponent, with neither a sign nor a zero.
            Self::F8E8M0FNU if value.is_nan() => 0xFF,
            Self::F8E8M0FNU => ((value.abs().to_bits() + (1 << 51)) >> 52).saturating_sub(1023 - 127).min(0xFF).into(),
            _ => self.narrow().encode(value, 1 << (self.width() - 1)).into(),
        }
    }

    /// The nearest `f64`, which is exact for all but `f80` and `f128`.
    pub fn to_f64(self, bits: u128) -> f64 {
        match self {
            Self::F64 => f64::from_bits(bits as u64),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F80 => f64::from_bits(convert::<X87DoubleExtended, Double>(bits) as u64),
            Self::F128 => f64::from_bits(convert::<Quad, Double>(bits) as u64),
            Self::F8E8M0FNU if bits == 0xFF => f64::NAN,
            Self::F8E8M0FNU => power_of_two(bits as i32 - 127),
            _ => self.narrow().decode(bits as u32, 1 << (self.width() - 1)),
        }
    }

    fn narrow(self) -> Narrow {
        let (fraction_bits, bias, specials) = match self {
            Self::F4E2M1FN => (1, 1, Specials::None),
            Self::F6E2M3FN => (3, 1, Specials::None),
            Self::F6E3M2FN => (2, 3, Specials::None),
            Self::F8E5M2 => (2, 15, Specials::Ieee),
            Self::F8E4M3 => (3, 7, Specials::Ieee),
            Self::F8E4M3FN => (3, 7, Specials::NanIsAllOnes),
            Self::F8E5M2FNUZ => (2, 16, Specials::NanIsNegativeZero),
            Self::F8E4M3FNUZ => (3, 8, Specials::NanIsNegativeZero),
            Self::F8E4M3B11FNUZ => (3, 11, Specials::NanIsNegativeZero),
            Self::F8E3M4 => (4, 3, Specials::Ieee),
            Self::BF16 => (7, 127, Specials::Ieee),
            Self::F16 => (10, 15, Specials::Ieee),
            _ => (10, 127, Specials::Ieee),
        };
        Narrow { fraction_bits, bias, specials }
    }
}

impl Narrow {
    /// The bits of the largest number. `sign` is the mask of the sign bit.
    fn largest(self, sign: u32) -> u32 {
        match self.specials {
            Specials::Ieee => sign - (1 << self.fraction_bits) - 1,
            Specials::NanIsAllOnes => sign - 2,
            Specials::NanIsNegativeZero | Specials::None => sign - 1,
        }
    }

    /// The gap between neighbouring numbers with this biased exponent.
    fn step(self, exponent: i32) -> f64 {
        power_of_two(exponent - self.bias - self.fraction_bits as i32)
    }

    fn encode(self, value: f64, sign: u32) -> u32 {
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023 + self.bias).max(1);
        // The leading one of a normal number carries into the exponent, and so does rounding up.
        let steps = (value.abs() / self.step(exponent)).round_ties_even() as u32;
        let magnitude = (((exponent - 1) as u32) << self.fraction_bits).saturating_add(steps);
        let largest = self.largest(sign);
        let magnitude = match self.specials {
            Specials::NanIsNegativeZero if magnitude == 0 => return 0,
            Specials::Ieee if value.is_nan() => largest + 1 + (1 << (self.fraction_bits - 1)),
            Specials::None => magnitude.min(largest),
            _ => magnitude.min(largest + 1),
        };
        magnitude | if value.is_sign_negative() { sign } else { 0 }
    }

    fn decode(self, bits: u32, sign: u32) -> f64 {
        let magnitude = bits & (sign - 1);
        let exponent = (magnitude >> self.fraction_bits).max(1);
        let value = match self.specials {
            Specials::NanIsNegativeZero if bits == sign => f64::NAN,
            Specials::Ieee if magnitude == self.largest(sign) + 1 => f64::INFINITY,
            _ if magnitude > self.largest(sign) => f64::NAN,
            _ => f64::from(magnitude - ((exponent - 1) << self.fraction_bits)) * self.step(exponent as i32),
        };
        if bits & sign == 0 { value } else { -value }
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

fn convert<From: FloatConvert<To>, To: Float>(bits: u128) -> u128 {
    From::from_bits(bits).convert(&mut false).value.to_bits()
}

#[cfg(test)]
mod tests {
    use rustc_apfloat::ieee::{BFloat, Float8E4M3FN, Half};

    use super::*;

    #[test]
    fn every_number_of_a_narrow_format_survives_an_f64() {
        for kind in FloatKind::ALL.iter().filter(|kind| kind.width() <= 16) {
            for bits in (0..1 << kind.width()).filter(|bits| !kind.to_f64(*bits).is_nan()) {
                assert_eq!(kind.from_f64(kind.to_f64(bits)), bits, "{kind:?}");
            }
        }
    }

    #[test]
    fn rounding_agrees_with_apfloat() {
        for value in [0.1, -1.00048828125, 1.00146484375, 3e-8, 2.9e-8, 464.0, 465.0, 65519.0, 65520.0, 1e300, -1e-300]
        {
            let bits = f64::to_bits(value).into();
            assert_eq!(FloatKind::F16.from_f64(value), convert::<Double, Half>(bits), "{value}");
            assert_eq!(FloatKind::BF16.from_f64(value), convert::<Double, BFloat>(bits), "{value}");
            assert_eq!(FloatKind::F8E4M3FN.from_f64(value), convert::<Double, Float8E4M3FN>(bits), "{value}");
        }
    }
}
