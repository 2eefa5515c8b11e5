//! Numbers, and the payloads of dense attributes.

use std::fmt::{self, Formatter};

use ir::{Attr, AttrKind, Context, DenseData, FloatKind, Signedness, Type};
use num_bigint::{BigInt, Sign};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Double;

use super::budget::{self, separated};
use super::show_string;
use crate::builtin::{ElementLayout, IntegerFormat, Number};

/// MLIR writes more elements than this as one hexadecimal string.
const MOST_ELEMENTS_LISTED: usize = 100;

/// A float as MLIR writes it: six digits if they are enough, else all that matter, else its bits.
pub fn float_text(kind: FloatKind, bits: u128) -> String {
    let value = kind.to_f64(bits);
    let reads_back = |text: &String| text.contains('.') && text.parse().is_ok_and(|read| kind.from_f64(read) == bits);
    if value.is_finite() {
        // For `rustc_apfloat` the width is how many zeros may stand in for an exponent, and `#` keeps trailing zeros.
        let (value, no_padding) = (Double::from_bits(value.to_bits().into()), 0);
        let digits = if kind == FloatKind::F32 { 9 } else { 17 };
        let short = Some(format!("{value:#no_padding$.6}")).filter(reads_back);
        if let Some(text) = short.or_else(|| Some(format!("{value:.digits$}")).filter(reads_back)) {
            return text;
        }
    }
    format!("0x{bits:X}")
}

/// Finding the digits takes quadratic time, so the budget is asked first.
pub(super) fn write_big_integer(out: &mut Formatter<'_>, value: &BigInt) -> fmt::Result {
    let digits = (value.bits() / 3) as usize;
    if budget::take(digits) < digits { budget::elide(out) } else { write!(out, "{value}") }
}

/// The items of a dense array, with commas between them.
pub fn write_dense_array_items(cx: &Context, element: Type, values: &[i64], out: &mut Formatter<'_>) -> fmt::Result {
    separated(out, ", ", values, |out, value| match (element.float_kind(cx), IntegerFormat::of(cx, element)) {
        (Some(kind), _) => out.write_str(&float_text(kind, value.cast_unsigned().into())),
        (_, Some(IntegerFormat { width: 1, .. })) => write!(out, "{}", *value != 0),
        (_, Some(IntegerFormat { signedness: Signedness::Unsigned, .. })) => write!(out, "{}", value.cast_unsigned()),
        _ => write!(out, "{value}"),
    })
}

/// What is inside `dense<...>`.
pub(super) fn write_dense(cx: &Context, attr: Attr, allow_hex: bool, out: &mut Formatter<'_>) -> fmt::Result {
    let AttrKind::DenseElements { ty, data } = attr.kind(cx) else { return budget::elide(out) };
    let ty = ty.as_builtin_shaped(cx);
    let shape = ty.shape(cx).unwrap_or_default();
    match (data, ElementLayout::of(cx, ty.element_or_self(cx))) {
        (DenseData::Strings(strings), _) => {
            write_nested(out, shape, strings.len(), |out, index| write!(out, "{}", show_string(&strings[index])))
        }
        (DenseData::Bytes(bytes), Some(layout)) => {
            let stride = layout.size * layout.parts;
            let count = bytes.len().checked_div(stride).unwrap_or(usize::from(!shape.contains(&0)));
            if allow_hex && count > MOST_ELEMENTS_LISTED && !layout.is_packed() {
                return write_hex_string(out, bytes);
            }
            write_nested(out, shape, count, |out, index| {
                let (real, imaginary) = bytes[index * stride..][..stride].split_at(layout.size);
                let [real, imaginary] =
                    [real, imaginary].map(|it| fmt::from_fn(move |out| write_number(out, layout, it)));
                if layout.parts == 1 { write!(out, "{real}") } else { write!(out, "({real},{imaginary})") }
            })
        }
        _ => budget::elide(out),
    }
}

fn write_hex_string(out: &mut Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    let (shown, mut buffer) = (budget::take(bytes.len()), [[0; 2]; 512]);
    out.write_str("\"0x")?;
    for chunk in bytes[..shown].chunks(buffer.len()) {
        for (pair, byte) in buffer.iter_mut().zip(chunk) {
            *pair = [byte >> 4, byte & 15].map(|digit| DIGITS[usize::from(digit)]);
        }
        out.write_str(str::from_utf8(buffer[..chunk.len()].as_flattened()).map_err(|_| fmt::Error)?)?;
    }
    if shown < bytes.len() {
        budget::elide(out)?;
    }
    out.write_str("\"")
}

/// `count` elements in the brackets that `shape` gives them, or a single one bare.
fn write_nested(
    out: &mut Formatter<'_>,
    shape: &[i64],
    count: usize,
    write: impl Fn(&mut Formatter<'_>, usize) -> fmt::Result,
) -> fmt::Result {
    if count == 1 {
        return write(out, 0);
    }
    // How many lists start at an element, which is how many end before it.
    let lists_at = |index: usize| {
        let spans = shape.iter().rev().scan(1usize, |span, size| {
            *span = span.saturating_mul(*size as usize);
            Some(*span)
        });
        spans.take_while(|span| index.is_multiple_of(*span)).count()
    };
    separated(out, ", ", 0..count, |out, index| {
        out.write_str(&"[".repeat(lists_at(index)))?;
        write(out, index)?;
        out.write_str(&"]".repeat(lists_at(index + 1)))
    })
}

fn write_number(out: &mut Formatter<'_>, layout: ElementLayout, bytes: &[u8]) -> fmt::Result {
    let bits = || bytes.iter().rfold(0u128, |high, low| high << 8 | u128::from(*low));
    match layout.number {
        Number::Float(kind) => out.write_str(&float_text(kind, bits() & u128::MAX >> (128 - kind.width()))),
        Number::Integer(IntegerFormat { width: 1, .. }) => write!(out, "{}", bits() != 0),
        Number::Integer(format) => {
            let mut value = BigInt::from_bytes_le(Sign::Plus, bytes);
            if format.extends_sign() && format.width > 0 && value.bits() == u64::from(format.width) {
                value -= BigInt::from(1) << format.width;
            }
            write_big_integer(out, &value)
        }
    }
}
