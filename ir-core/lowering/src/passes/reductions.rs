//! The values that reductions start from.

use dialects::fold::{Int, float_attr, integer_attr, make_constant, storage_width};
use ir::{Attr, Context, FloatKind, Type};

#[derive(Clone, Copy)]
pub(super) enum Neutral {
    /// In an integer or a float type.
    Number(i8),
    Signed {
        is_least: bool,
    },
    Infinity {
        is_negative: bool,
    },
    /// The finite float furthest from zero.
    Largest {
        is_negative: bool,
    },
}

impl Neutral {
    /// A scalar, or a splat of a shaped type.
    pub fn of(self, cx: &Context, ty: Type) -> Attr {
        let (float, width) = (ty.element_or_self(cx).float_kind(cx), storage_width(cx, ty).unwrap_or(64));
        let infinity = |is_negative| if is_negative { f64::NEG_INFINITY } else { f64::INFINITY };
        match self {
            Self::Number(value) if float.is_some() => float_attr(cx, value.into(), ty),
            Self::Number(value) => integer_attr(cx, value.into(), ty),
            Self::Signed { is_least } => {
                let [least, greatest] = Int::new(0, width).bounds(true);
                make_constant(cx, ty, &[if is_least { least } else { greatest }])
            }
            Self::Infinity { is_negative } => float_attr(cx, infinity(is_negative), ty),
            Self::Largest { is_negative } => {
                // It is the number before infinity. An `f80` also stores the leading 1 of its significand.
                let step = if float == Some(FloatKind::F80) { (1 << 63) + 1 } else { 1 };
                let bits = float.unwrap_or(FloatKind::F64).from_f64(infinity(is_negative)).wrapping_sub(step);
                make_constant(cx, ty, &[Int::new(bits, width)])
            }
        }
    }
}
