//! Integer and floating-point literals, and the values that they have in a type.

use ir::{Attr, AttrKind, Context, Diagnostic, FloatKind, Rule, Signedness, TextRange, Type, TypeKind};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::might_implement;
use crate::{Parsed, Parser, Tok};

pub(super) const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

/// A token with the minus sign before it, if there is one.
#[derive(Clone, Copy)]
pub(super) struct Literal<'a> {
    pub kind: Tok,
    pub text: &'a str,
    pub range: TextRange,
    pub is_negative: bool,
}

/// Sign-extended, unless its type is unsigned or `i1`.
pub(super) enum Integer {
    Small(i128),
    Big(BigInt),
}

#[derive(Clone, Copy)]
pub(crate) struct IntegerFormat {
    pub width: u32,
    pub signedness: Signedness,
}

impl IntegerFormat {
    #[inline]
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        match *ty.kind(cx) {
            TypeKind::Index => Some(Self { width: 64, signedness: Signedness::Signed }),
            TypeKind::Integer { width, signedness } => Some(Self { width, signedness }),
            _ => None,
        }
    }

    /// The value of an integer token, if it is in range. A signless type takes both signed and unsigned values.
    #[inline]
    pub(super) fn value(self, literal: Literal<'_>) -> Option<Integer> {
        let small = magnitude(literal.text).and_then(|value| i128::try_from(value).ok());
        let Some(value) = small.filter(|_| self.width < 127) else { return self.wide_value(literal) };
        let modulus = 1i128 << self.width;
        let value = if literal.is_negative { modulus - value } else { value };
        let has_sign_bit = self.width > 0 && value >= modulus / 2;
        let is_in_range = (0..modulus).contains(&value) && self.allows(literal, has_sign_bit);
        is_in_range.then(|| Integer::Small(if has_sign_bit && self.extends_sign() { value - modulus } else { value }))
    }

    fn wide_value(self, literal: Literal<'_>) -> Option<Integer> {
        let value = big_magnitude(literal.text, self.width)?;
        let width = u64::from(self.width);
        let has_sign_bit = match literal.is_negative {
            true => value.bits() > 0 && (&value - 1u8).bits() < width,
            false => value.bits() == width,
        };
        if value.bits() > width || !self.allows(literal, has_sign_bit) {
            return None;
        }
        let value = if literal.is_negative { -value } else { value };
        let value = match (has_sign_bit, literal.is_negative, self.extends_sign()) {
            (true, false, true) => value - (BigInt::from(1) << width),
            (_, true, false) => value + (BigInt::from(1) << width),
            _ => value,
        };
        Some(value.to_i128().map_or(Integer::Big(value), Integer::Small))
    }

    fn allows(self, literal: Literal<'_>, has_sign_bit: bool) -> bool {
        if literal.is_negative { has_sign_bit } else { !has_sign_bit || self.signedness != Signedness::Signed }
    }

    pub fn extends_sign(self) -> bool {
        self.signedness == Signedness::Signed || self.signedness == Signedness::Signless && self.width != 1
    }
}

/// The value of an integer token.
#[inline]
pub(super) fn magnitude(text: &str) -> Option<u128> {
    match text.strip_prefix("0x") {
        Some(digits) => u128::from_str_radix(digits, 16).ok(),
        None => text.parse::<u64>().map(u128::from).or_else(|_| text.parse()).ok(),
    }
}

/// Converting is quadratic, so digits that cannot fit in `width` bits are refused by their number.
fn big_magnitude(text: &str, width: u32) -> Option<BigInt> {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    let might_fit = digits.trim_start_matches('0').len() <= width as usize / 3 + 1;
    might_fit.then(|| BigUint::parse_bytes(digits.as_bytes(), radix))?.map(BigInt::from)
}

impl<'a> Parser<'a> {
    /// Takes a minus sign, and looks at the token behind it.
    #[inline]
    pub(super) fn peek_literal(&mut self) -> Literal<'a> {
        let is_negative = self.eat(Tok::Minus);
        Literal { kind: self.peek(), text: self.spelling(), range: self.range(), is_negative }
    }

    /// An integer, `true` or `false`. One above `i64::MAX` wraps, as it does for MLIR's unsigned parameters.
    pub fn integer(&mut self) -> Parsed<i64> {
        self.optional_integer()?.map_or_else(|| self.fail("expected integer value"), Ok)
    }

    pub fn optional_integer(&mut self) -> Parsed<Option<i64>> {
        let start = self.range();
        let Some(literal) = self.optional_integer_literal()? else { return Ok(None) };
        let value = magnitude(literal.text).and_then(|value| u64::try_from(value).ok());
        let value = match literal.is_negative {
            true => value.and_then(|value| 0i64.checked_sub_unsigned(value)),
            false => value.map(u64::cast_signed),
        };
        if value.is_some() { Ok(value) } else { self.fail_at(start, "integer value too large") }
    }

    pub fn big_integer(&mut self) -> Parsed<BigInt> {
        let Some(literal) = self.optional_integer_literal()? else { return self.fail("expected integer value") };
        match big_magnitude(literal.text, MAX_INTEGER_WIDTH) {
            Some(value) => Ok(if literal.is_negative { -value } else { value }),
            None => self.error_at(literal.range, "integer value too large"),
        }
    }

    fn optional_integer_literal(&mut self) -> Parsed<Option<Literal<'a>>> {
        let literal = self.peek_literal();
        let text = match (literal.kind, literal.text) {
            (Tok::Integer, text) => text,
            _ if literal.is_negative => return self.wrong_token("expected integer value"),
            (_, "true") => "1",
            (_, "false") => "0",
            _ => return Ok(None),
        };
        self.bump();
        Ok(Some(Literal { text, ..literal }))
    }

    /// The bits of a decimal or hexadecimal float.
    pub fn float(&mut self, kind: FloatKind) -> Parsed<u128> {
        let literal = self.peek_literal();
        let bits = self.float_bits(literal, kind)?;
        self.bump();
        Ok(bits)
    }

    #[inline]
    pub(super) fn float_bits(&mut self, literal: Literal<'_>, kind: FloatKind) -> Parsed<u128> {
        let message = match literal.kind {
            Tok::Float => match literal.text.parse::<f64>() {
                Ok(value) => return Ok(kind.from_f64(if literal.is_negative { -value } else { value })),
                Err(_) => "floating point value too large",
            },
            Tok::Integer if !literal.text.starts_with("0x") => {
                let message = "unexpected decimal integer literal for a floating point value";
                let error = Diagnostic::new(Rule::Syntax, literal.range, message)
                    .with_note(literal.range, "add a trailing dot to make the literal a float")
                    .with_fix("Make it a float", literal.range, format!("{}.0", literal.text));
                return self.report(error);
            }
            Tok::Integer if literal.is_negative => "hexadecimal float literal should not have a leading minus",
            Tok::Integer => match magnitude(literal.text).filter(|bits| 128 - bits.leading_zeros() <= kind.width()) {
                Some(bits) => return Ok(bits),
                None => "hexadecimal float constant out of range for type",
            },
            _ => "expected floating point literal",
        };
        self.error_at(literal.range, message)
    }

    /// `-1 : i32` or `1.5 : f32`.
    #[inline]
    pub(super) fn number_attr(&mut self, ty: Option<Type>) -> Parsed<Attr> {
        let (cx, literal) = (self.cx, self.peek_literal());
        let default = match literal.kind {
            Tok::Integer => Type::I64,
            Tok::Float => Type::F64,
            _ => return self.wrong_token("expected constant integer or floating point value"),
        };
        self.bump();
        let ty = self.given_or_written_type(ty)?.unwrap_or(default);
        if let Some(kind) = ty.float_kind(cx) {
            return Ok(cx.attr(AttrKind::Float { bits: self.float_bits(literal, kind)?, ty }));
        }
        let message = match IntegerFormat::of(cx, ty) {
            None if might_implement(cx, ty, "FloatType") => {
                let text = format!("{}{}", if literal.is_negative { "-" } else { "" }, literal.text);
                return Ok(cx.attr(AttrKind::Opaque { text: text.into(), ty: Some(ty) }));
            }
            _ if literal.kind == Tok::Float => return self.error("floating point value not valid for specified type"),
            None => "integer literal not valid for specified type",
            Some(format) if literal.is_negative && format.signedness == Signedness::Unsigned => {
                "negative integer literal not valid for unsigned integer type"
            }
            Some(format) => match format.value(literal) {
                Some(Integer::Small(value)) => return Ok(cx.integer_attr(value, ty)),
                Some(Integer::Big(value)) => return Ok(cx.attr(AttrKind::BigInteger { value, ty })),
                None => "integer constant out of range for attribute",
            },
        };
        self.error_at(literal.range, message)
    }

    /// The type that the context gives, or else the one behind a colon.
    #[inline]
    pub(super) fn given_or_written_type(&mut self, given: Option<Type>) -> Parsed<Option<Type>> {
        if given.is_none() && self.eat(Tok::Colon) { self.ty().map(Some) } else { Ok(given) }
    }

    /// The value of the current token, if it is an integer that fits.
    pub(super) fn peek_unsigned<T: TryFrom<u128>>(&self) -> Option<T> {
        self.at(Tok::Integer).then(|| magnitude(self.spelling())?.try_into().ok())?
    }
}
