//! `dense`, `sparse` and `dense_resource` attributes.
//!
//! The type comes after the payload. So a payload is first scanned for its shape and for the few elements that decide
//! whether all fit a type; it is read a second time only to keep its values, or to find its first fault.

use ir::{Attr, AttrKind, Context, DenseData, Diagnostic, FloatKind, Rule, Signedness, TextRange, Type, listed};

use super::might_implement;
use super::numbers::{Integer, IntegerFormat, Literal};
use crate::{Brackets, Parsed, Parser, Tok, lexer};

/// Past either of these, a payload is kept only on request.
const MOST_NUMBERS_KEPT: usize = 1024;
const MOST_BYTES_KEPT: usize = 16 << 10;
/// Very wide integers take far more room as bytes than as text.
const MAX_PAYLOAD_BYTES: usize = u32::MAX as usize;

/// How the numbers of a [`DenseData::Bytes`] are laid out.
#[derive(Clone, Copy)]
pub(crate) struct ElementLayout {
    pub number: Number,
    /// The bytes that one number takes.
    pub size: usize,
    /// The numbers in one element: two if it is complex.
    pub parts: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Number {
    Integer(IntegerFormat),
    Float(FloatKind),
}

impl ElementLayout {
    pub fn of(cx: &Context, element: Type) -> Option<Self> {
        let (part, parts) = element.complex_element(cx).map_or((element, 1), |part| (part, 2));
        let (number, width) = match IntegerFormat::of(cx, part) {
            Some(format) => (Number::Integer(format), format.width),
            None => part.float_kind(cx).map(|kind| (Number::Float(kind), kind.width()))?,
        };
        Some(Self { number, size: width.div_ceil(8) as usize, parts })
    }

    /// Whether hexadecimal data has eight elements to a byte.
    pub fn is_packed(self) -> bool {
        self.parts == 1 && matches!(self.number, Number::Integer(IntegerFormat { width: 1, .. }))
    }
}

#[derive(Default)]
struct Payload<'a> {
    range: TextRange,
    /// Empty for a single element.
    shape: Vec<i64>,
    /// How many literals it holds.
    count: usize,
    /// Whether it is a lone string, which for numbers is their bytes in hexadecimal.
    is_string: bool,
    /// For each sort of literal, the one that is hardest to fit in a type.
    extremes: [Option<Literal<'a>>; 8],
}

impl Payload<'_> {
    /// Even an empty one needs a place in the text at hand, which may be only a part of the section.
    fn empty_at(keyword: TextRange) -> Self {
        Self { range: TextRange::empty(keyword.start), ..Self::default() }
    }
}

impl<'a> Payload<'a> {
    #[inline]
    fn add(&mut self, literal: Literal<'a>) {
        self.count += 1;
        let sort = match literal.kind {
            Tok::Float => 0,
            Tok::String => 1,
            Tok::Word => 2,
            // No type takes `-0`, though it is the smallest.
            _ if literal.is_negative && significant(literal.text).is_empty() => 3,
            _ => 4 + 2 * usize::from(literal.text.starts_with("0x")) + usize::from(literal.is_negative),
        };
        let is_larger = |old: Literal<'_>| {
            let (new, old) = (significant(literal.text), significant(old.text));
            let fold = |digit: u8| digit.to_ascii_lowercase();
            new.len() > old.len() || new.len() == old.len() && new.bytes().map(fold).gt(old.bytes().map(fold))
        };
        if self.extremes[sort].is_none_or(|old| sort >= 4 && is_larger(old)) {
            self.extremes[sort] = Some(literal);
        }
    }
}

fn significant(integer: &str) -> &str {
    integer.trim_start_matches(['0', 'x'])
}

impl<'a> Parser<'a> {
    /// `dense<[1, 2]> : tensor<2xi32>`.
    pub(super) fn dense_elements(&mut self, ty: Option<Type>) -> Parsed<Attr> {
        let start = self.range();
        self.bump();
        self.expect_in(Tok::Less, " after 'dense'")?;
        let payload = if self.at(Tok::Greater) { Payload::empty_at(start) } else { self.payload()? };
        self.expect(Tok::Greater)?;
        let spelled = self.range_from(start);
        let ty = self.elements_type(start, ty)?;
        let data = self.dense_data(&payload, ty.as_builtin_shaped(self.cx), start, self.options.keep_payloads)?;
        Ok(self.cx.attr(match data {
            Some(data) => AttrKind::DenseElements { ty, data },
            None => self.as_written(spelled, ty),
        }))
    }

    /// `dense_resource<key> : tensor<2xi32>`.
    pub(super) fn dense_resource(&mut self, ty: Option<Type>) -> Parsed<Attr> {
        let start = self.range();
        self.bump();
        self.expect_in(Tok::Less, " after 'dense_resource'")?;
        let key = self.resource_key()?;
        self.expect(Tok::Greater)?;
        let place = if ty.is_some() { start } else { self.range() };
        let ty = ty.map_or_else(|| self.colon_type(), Ok)?;
        if !self.might_be_shaped(ty) {
            return self.error_at(place, "`dense_resource` expected a shaped type");
        }
        Ok(self.cx.attr(AttrKind::DenseResource { ty, key }))
    }

    /// `sparse<[[0, 1]], [5]> : tensor<2x2xi32>`.
    pub(super) fn sparse_elements(&mut self, ty: Option<Type>) -> Parsed<Attr> {
        let (cx, start) = (self.cx, self.range());
        self.bump();
        self.expect_or(Tok::Less, "Expected '<' after 'sparse'")?;
        let (mut indices, mut values) = (Payload::empty_at(start), Payload::empty_at(start));
        if !self.at(Tok::Greater) {
            indices = Payload { is_string: false, ..self.payload()? };
            self.expect(Tok::Comma)?;
            values = self.payload()?;
        }
        self.expect(Tok::Greater)?;
        let spelled = self.range_from(start);
        let ty = self.elements_type(start, ty)?;
        let (Some(shape), Some(element)) = (ty.shape(cx), ty.element(cx)) else {
            return Ok(cx.attr(self.as_written(spelled, ty)));
        };
        let rank = shape.len() as i64;
        let lone_index = [i64::from(indices.count > 0), rank];
        let index_shape = if indices.shape.is_empty() { &lone_index } else { &indices.shape[..] };
        let value_shape = if values.shape.is_empty() { &index_shape[..1] } else { &values.shape[..] };
        let (index_type, value_type) = (cx.tensor_type(index_shape, Type::I64), cx.tensor_type(value_shape, element));
        let index_data = self.dense_data(&indices, index_type, indices.range, true)?;
        let value_data = self.dense_data(&values, value_type, values.range, self.options.keep_payloads)?;
        let (Some(DenseData::Bytes(index_bytes)), Some(value_data)) = (index_data, value_data) else {
            return Ok(cx.attr(self.as_written(spelled, ty)));
        };
        if value_shape.len() != 1 {
            return self.error_at(start, "expected 1-d tensor for sparse element values");
        } else if index_shape != [value_shape[0], rank] && (index_shape != value_shape || rank != 1) {
            let [shape, indices, values] = [shape, index_shape, value_shape].map(listed);
            let message = format!(
                "expected shape ([{shape}]); inferred shape of indices literal ([{indices}]); \
                 inferred shape of values literal ([{values}])"
            );
            return self.error_at(start, message);
        } else if let Some((number, index)) = first_outside(&index_bytes, shape) {
            let (index, ty) = (listed(&index), ty.quoted(cx));
            let message = format!(
                "sparse index #{number} is not contained within the value shape, with index=[{index}], and type={ty}"
            );
            return self.error_at(start, message);
        }
        let indices = cx.attr(AttrKind::DenseElements { ty: index_type, data: DenseData::Bytes(index_bytes) });
        let values = cx.attr(AttrKind::DenseElements { ty: value_type, data: value_data });
        Ok(cx.attr(AttrKind::SparseElements { ty, indices, values }))
    }

    /// For elements whose type we cannot read.
    fn as_written(&self, spelled: TextRange, ty: Type) -> AttrKind {
        AttrKind::Opaque { text: self.slice(spelled).into(), ty: Some(ty) }
    }

    fn might_be_shaped(&self, ty: Type) -> bool {
        ty.is_shaped(self.cx) || might_implement(self.cx, ty, "ShapedType")
    }

    fn elements_type(&mut self, place: TextRange, given: Option<Type>) -> Parsed<Type> {
        let ty = given.map_or_else(|| self.colon_type(), Ok)?;
        let builtin = ty.as_builtin_shaped(self.cx);
        if !self.might_be_shaped(ty) {
            return self.error_at(place, "elements literal must be a shaped type");
        } else if builtin.is_shaped(self.cx) && !builtin.has_static_shape(self.cx) {
            return self.error_at(place, "elements literal type must have static shape");
        }
        Ok(ty)
    }

    fn payload(&mut self) -> Parsed<Payload<'a>> {
        let start = self.range();
        let mut payload = Payload { is_string: self.at(Tok::String), ..Payload::default() };
        payload.shape = self.payload_item(&mut payload)?;
        payload.shape.reverse();
        payload.range = self.range_from(start);
        Ok(payload)
    }

    /// An element or a list. The result is its shape, innermost dimension first.
    #[inline]
    fn payload_item(&mut self, payload: &mut Payload<'a>) -> Parsed<Vec<i64>> {
        if self.at(Tok::LSquare) {
            return self.nested(|p| p.payload_list(payload));
        }
        self.payload_element(payload).map(|()| Vec::new())
    }

    fn payload_list(&mut self, payload: &mut Payload<'a>) -> Parsed<Vec<i64>> {
        let (mut shape, mut length) = (Vec::new(), 0);
        self.list(Brackets::Square, |p| {
            let item = p.payload_item(payload)?;
            if length == 0 {
                shape = item;
            } else if !item.iter().eq(&shape) {
                return p.error("tensor literal is invalid; ranks are not consistent between elements");
            }
            length += 1;
            Ok(())
        })?;
        shape.push(length);
        Ok(shape)
    }

    fn payload_element(&mut self, payload: &mut Payload<'a>) -> Parsed {
        let literal = self.peek_literal();
        match (literal.kind, literal.text) {
            (Tok::Integer | Tok::Float, _) => {}
            _ if literal.is_negative => return self.error("expected integer or floating point literal"),
            (Tok::String, _) | (_, "true" | "false") => {}
            (Tok::LParen, _) => {
                return self.nested(|p| {
                    p.bump();
                    p.payload_element(payload)?;
                    p.expect_in(Tok::Comma, " between complex elements")?;
                    p.payload_element(payload)?;
                    p.expect_in(Tok::RParen, " after complex elements")
                });
            }
            _ => return self.error("expected element literal of primitive type"),
        }
        payload.add(literal);
        self.bump();
        Ok(())
    }

    /// The literals of a payload that has been scanned.
    fn literals(&self, payload: &Payload<'a>) -> impl Iterator<Item = Literal<'a>> + use<'a> {
        let (text, start) = (self.slice(payload.range), payload.range.start);
        let mut previous = Tok::Eof;
        lexer::tokens(text).filter_map(move |token| {
            let is_negative = std::mem::replace(&mut previous, token.kind) == Tok::Minus;
            matches!(token.kind, Tok::Integer | Tok::Float | Tok::String | Tok::Word).then(|| Literal {
                kind: token.kind,
                text: &text[token.range.bytes()],
                range: token.range.moved(start),
                is_negative,
            })
        })
    }

    /// Checks a payload against its type. `None` if the type is one that we cannot read.
    fn dense_data(
        &mut self,
        payload: &Payload<'a>,
        ty: Type,
        place: TextRange,
        keep: bool,
    ) -> Parsed<Option<DenseData>> {
        let cx = self.cx;
        let (Some(shape), Some(element)) = (ty.shape(cx), ty.element(cx)) else { return Ok(None) };
        let layout = ElementLayout::of(cx, element);
        if let Some(layout) = layout.filter(|_| payload.is_string) {
            return self.hex_data(payload.range, ty, layout, place).map(Some);
        }
        let (count, expected) = (payload.count, if shape.contains(&0) { 0 } else { element_count(cx, ty) });
        let parts = layout.map_or(1, |layout| layout.parts);
        let (whole, wanted) =
            if payload.shape.is_empty() { (element, parts) } else { (ty, expected.saturating_mul(parts)) };
        let message = if !payload.shape.is_empty() && payload.shape != shape {
            let (written, shape) = (listed(&payload.shape), listed(shape));
            format!("inferred shape of elements literal ([{written}]) does not match type ([{shape}])")
        } else if count == 0 && expected != 0 {
            format!("parsed zero elements, but type ({}) expected at least 1", ty.quoted(cx))
        } else if count != wanted && expected != 0 && parts == 2 {
            format!("parsed {count} elements, but type ({}) expected {wanted} elements", whole.quoted(cx))
        } else if let Some(layout) = layout {
            return self.number_data(payload, layout, keep).map(Some);
        } else {
            match self.literals(payload).find(|literal| literal.kind != Tok::String) {
                None => return Ok(Some(self.string_data(payload))),
                Some(_) if might_implement(cx, element.complex_element(cx).unwrap_or(element), "FloatType") => {
                    return Ok(None);
                }
                Some(literal) => format!("expected string token, got {}", literal.text),
            }
        };
        self.error_at(place, message)
    }

    fn string_data(&self, payload: &Payload<'a>) -> DenseData {
        let mut strings: Vec<Box<[u8]>> = self.literals(payload).map(|it| lexer::unescape(it.text).into()).collect();
        if strings.windows(2).all(|pair| pair[0] == pair[1]) {
            strings.truncate(1);
        }
        DenseData::Strings(strings.into())
    }

    fn number_data(&mut self, payload: &Payload<'a>, layout: ElementLayout, keep: bool) -> Parsed<DenseData> {
        let size = payload.count.saturating_mul(layout.size);
        if !keep && (payload.count > MOST_NUMBERS_KEPT || size > MOST_BYTES_KEPT) {
            let mut extremes = payload.extremes.iter().flatten();
            if self.speculate(|p| extremes.try_for_each(|it| p.element_value(*it, layout).map(drop))).is_none() {
                self.literals(payload).try_for_each(|literal| self.element_value(literal, layout).map(drop))?;
            }
            return Ok(DenseData::Unread);
        }
        // A digit can stand for megabytes of a very wide type.
        let limit = MAX_PAYLOAD_BYTES.min(crate::most_printed(payload.range.len()));
        if size > limit {
            let message = format!("constant is larger than the limit of {limit} bytes");
            return self.report(Diagnostic::new(Rule::Limit, payload.range, message));
        }
        let mut bytes = Vec::with_capacity(size);
        for literal in self.literals(payload) {
            let end = bytes.len() + layout.size;
            match self.element_value(literal, layout)? {
                Integer::Small(value) => bytes.extend_from_slice(&value.to_le_bytes()[..layout.size.min(16)]),
                Integer::Big(value) => bytes.extend(value.to_signed_bytes_le()),
            }
            // Only a value that is narrower than its type is extended, so its last byte holds its sign.
            bytes.resize(end, if bytes.last().is_some_and(|byte| *byte >= 0x80) { 0xFF } else { 0 });
        }
        Ok(canonical(bytes, layout))
    }

    /// The value of an integer, or the bits of a float.
    #[inline]
    fn element_value(&mut self, literal: Literal<'_>, layout: ElementLayout) -> Parsed<Integer> {
        let format = match layout.number {
            Number::Float(kind) => {
                return self.float_bits(literal, kind).map(|bits| Integer::Small(bits.cast_signed()));
            }
            Number::Integer(format) => format,
        };
        let message = match literal.kind {
            _ if literal.is_negative && format.signedness == Signedness::Unsigned => {
                "expected unsigned integer elements, but parsed negative value"
            }
            Tok::Float => "expected integer elements, but parsed floating-point",
            Tok::Word if format.width == 1 => return Ok(Integer::Small((literal.text == "true").into())),
            Tok::Word => "expected i1 type for 'true' or 'false' values",
            _ => match format.value(literal) {
                Some(value) => return Ok(value),
                None => "integer constant out of range for type",
            },
        };
        self.error_at(literal.range, message)
    }

    /// `"0x0100"`: the bytes of all elements, or of one that all share.
    fn hex_data(&mut self, string: TextRange, ty: Type, layout: ElementLayout, place: TextRange) -> Parsed<DenseData> {
        let Some(digits) = hex_digits(self.slice(string)) else {
            return self.error_at(string, "expected string containing hex digits starting with `0x`");
        };
        let (count, size, stride) = (element_count(self.cx, ty), digits.len() / 2, layout.size * layout.parts);
        let (is_splat, whole) = match layout.is_packed() {
            true => (digits == "00" || digits.eq_ignore_ascii_case("ff"), count.div_ceil(8)),
            false => (size == stride, count.saturating_mul(stride)),
        };
        if !is_splat && size != whole {
            let message = format!("elements hex data size is invalid for provided type: {}", ty.quoted(self.cx));
            return self.error_at(place, message);
        } else if size > MOST_BYTES_KEPT && !self.options.keep_payloads {
            return Ok(DenseData::Unread);
        }
        let bytes = match layout.is_packed() {
            true => decode_hex(digits).flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1)).take(count).collect(),
            false => decode_hex(digits).collect(),
        };
        Ok(canonical(bytes, layout))
    }
}

/// Of a type with a static shape. No payload is as long as a count that does not fit.
fn element_count(cx: &Context, ty: Type) -> usize {
    ty.element_count(cx).and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX)
}

/// Clears the padding of each number and keeps one element of a splat, so that equal constants are equal attributes.
fn canonical(mut bytes: Vec<u8>, layout: ElementLayout) -> DenseData {
    if let Number::Integer(format) = layout.number
        && format.width % 8 != 0
    {
        let last_bytes = bytes.iter_mut().skip(layout.size - 1).step_by(layout.size);
        last_bytes.for_each(|byte| *byte &= (1 << (format.width % 8)) - 1);
    }
    let stride = layout.size * layout.parts;
    if bytes.get(stride..).is_some_and(|rest| bytes.starts_with(rest)) {
        bytes.truncate(stride);
    }
    DenseData::Bytes(bytes.into())
}

/// The first of the `i64` indices in `bytes` that is outside `shape`, with its number.
fn first_outside(bytes: &[u8], shape: &[i64]) -> Option<(usize, Vec<u64>)> {
    let mut coordinates: Vec<u64> = bytes.as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes)).collect();
    if let [splat] = coordinates[..] {
        coordinates = vec![splat; shape.len()];
    }
    let is_outside = |index: &[u64]| index.iter().zip(shape).any(|(at, size)| *at >= size.cast_unsigned());
    let (number, index) = coordinates.chunks(shape.len().max(1)).enumerate().find(|(_, index)| is_outside(index))?;
    Some((number, index.to_vec()))
}

/// The digits of a string token that holds whole bytes in hexadecimal.
pub(super) fn hex_digits(token: &str) -> Option<&str> {
    let digits = token.strip_prefix("\"0x")?.strip_suffix('"')?;
    // Without an early exit, the loop is vectorized.
    let are_digits = digits.bytes().fold(true, |all, byte| all & byte.is_ascii_hexdigit());
    (are_digits && digits.len() % 2 == 0).then_some(digits)
}

pub(super) fn decode_hex(digits: &str) -> impl DoubleEndedIterator<Item = u8> {
    let value = |digit: u8| (digit & 0xF) + 9 * (digit >> 6);
    digits.as_bytes().as_chunks().0.iter().map(move |[high, low]| value(*high) << 4 | value(*low))
}
