//! Builtin attributes, apart from numbers, elements, affine structures and locations.

use ir::{Attr, AttrKind, DYNAMIC, Name, NamedAttr, Type};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::might_implement;
use super::numbers::{Integer, IntegerFormat};
use crate::{Brackets, Parsed, Parser, Tok, lexer};

/// Up to this many entries, a duplicate key is found faster by a scan than by a set.
const FEW_ENTRIES: usize = 32;

impl Parser<'_> {
    /// Any attribute.
    #[inline]
    pub fn attr(&mut self) -> Parsed<Attr> {
        self.attr_of_type(None)
    }

    /// Any attribute. If the context gives it a type, no `: type` follows.
    pub fn attr_of_type(&mut self, ty: Option<Type>) -> Parsed<Attr> {
        match self.peek() {
            Tok::Integer | Tok::Float | Tok::Minus => self.number_attr(ty),
            Tok::String => {
                let bytes = lexer::unescape(self.bump()).into();
                let ty = self.given_or_written_type(ty)?.filter(|ty| *ty != Type::NONE);
                Ok(self.cx.attr(AttrKind::String { bytes, ty }))
            }
            Tok::Symbol => self.symbol_ref(),
            _ => self.nested(|p| p.compound_attr(ty)),
        }
    }

    /// As in MLIR, `array`, `strided` and `distinct` do not start an optional attribute.
    pub fn optional_attr(&mut self, ty: Option<Type>) -> Parsed<Option<Attr>> {
        let is_present = match (self.peek(), self.spelling()) {
            (Tok::Integer | Tok::Float | Tok::Minus | Tok::String | Tok::Symbol, _) => true,
            (Tok::Hash | Tok::LSquare | Tok::LBrace, _) => true,
            (_, "true" | "false" | "unit" | "loc" | "affine_map" | "affine_set") => true,
            (_, "dense" | "dense_resource" | "sparse") => true,
            _ => self.at_type(),
        };
        is_present.then(|| self.attr_of_type(ty)).transpose()
    }

    fn compound_attr(&mut self, ty: Option<Type>) -> Parsed<Attr> {
        let cx = self.cx;
        match (self.peek(), self.spelling()) {
            (Tok::Hash, _) => self.extended_attr(ty),
            (Tok::LSquare, _) => {
                self.bump();
                let mut items = Vec::new();
                self.list_until(Tok::RSquare, |p| p.attr().map(|item| items.push(item)))?;
                Ok(cx.attr(AttrKind::Array(items.into())))
            }
            (Tok::LBrace, _) => {
                let mut entries = SmallVec::new();
                self.attr_dict(&mut entries)?;
                Ok(cx.dictionary_attr(entries))
            }
            (_, "true" | "false") => Ok(Attr::bool(self.bump() == "true")),
            (_, "unit") => {
                self.bump();
                Ok(Attr::UNIT)
            }
            (_, "affine_map") => {
                let map = self.keyword_around(Tok::Less, Self::affine_map, Tok::Greater, " in affine map")?;
                Ok(cx.affine_map_attr(map))
            }
            (_, "affine_set") => {
                let set = self.keyword_around(Tok::Less, Self::integer_set, Tok::Greater, " in integer set")?;
                Ok(cx.attr(AttrKind::IntegerSet(set)))
            }
            (_, "loc") => self.keyword_around(Tok::LParen, Self::location, Tok::RParen, " in inline location"),
            (_, "array") => self.dense_array(),
            (_, "dense") => self.dense_elements(ty),
            (_, "dense_resource") => self.dense_resource(ty),
            (_, "sparse") => self.sparse_elements(ty),
            (_, "strided") => self.strided_layout(),
            (_, "distinct") => self.distinct(ty),
            _ if self.at_type() => Ok(cx.type_attr(self.ty()?)),
            _ => self.wrong_token("expected attribute value"),
        }
    }

    /// The current token, and then a body in brackets.
    pub(super) fn keyword_around<T>(
        &mut self,
        open: Tok,
        body: impl FnOnce(&mut Self) -> Parsed<T>,
        close: Tok,
        context: &str,
    ) -> Parsed<T> {
        self.bump();
        self.expect_in(open, context)?;
        let body = body(self)?;
        self.expect_in(close, context).map(|()| body)
    }

    /// `{name = value, ...}`, added to `attrs`.
    pub fn attr_dict(&mut self, attrs: &mut SmallVec<[NamedAttr; 2]>) -> Parsed {
        let first = attrs.len();
        let mut later_names = FxHashSet::default();
        self.list_in(Brackets::Brace, " in attribute dictionary", |p| {
            let name = match p.peek() {
                Tok::Word => p.name(p.spelling()),
                Tok::String => p.cx.name(&String::from_utf8_lossy(&lexer::unescape(p.spelling()))),
                _ => return p.wrong_token("expected attribute name"),
            };
            if name == Name::EMPTY {
                return p.error("expected valid attribute name");
            }
            let own = &attrs[first..];
            if own.iter().take(FEW_ENTRIES).any(|(other, _)| *other == name)
                || own.len() >= FEW_ENTRIES && !later_names.insert(name)
            {
                return p.error(format_args!("duplicate key '{}' in dictionary attribute", name.text(p.cx)));
            }
            p.bump();
            attrs.push((name, if p.eat(Tok::Equal) { p.attr()? } else { Attr::UNIT }));
            Ok(())
        })
    }

    /// `@a::@b`.
    fn symbol_ref(&mut self) -> Parsed<Attr> {
        let mut path = vec![self.symbol_name()?];
        while self.at(Tok::Colon) && self.peek_next().0 == Tok::Colon {
            self.bump();
            self.bump();
            let Some(name) = self.optional_symbol_name() else {
                return self.error("expected nested symbol reference identifier");
            };
            path.push(name);
        }
        Ok(self.cx.attr(AttrKind::SymbolRef(path.into())))
    }

    /// `strided<[?, 1], offset: 4>`.
    fn strided_layout(&mut self) -> Parsed<Attr> {
        self.bump();
        self.expect_in(Tok::Less, " after 'strided'")?;
        let strides = self.collect(Brackets::Square, Self::stride)?.into();
        let mut offset = 0;
        if !self.eat(Tok::Greater) {
            self.expect(Tok::Comma)?;
            if !self.eat_keyword("offset") {
                return self.wrong_token("expected 'offset' after comma");
            }
            self.expect_in(Tok::Colon, " after 'offset'")?;
            offset = self.stride()?;
            self.expect(Tok::Greater)?;
        }
        Ok(self.cx.attr(AttrKind::Strided { strides, offset }))
    }

    fn stride(&mut self) -> Parsed<i64> {
        let start = self.range();
        if self.eat(Tok::Question) {
            return Ok(DYNAMIC);
        }
        let is_negative = self.eat(Tok::Minus);
        let Some(value) = self.peek_unsigned::<i64>() else {
            return self.error_at(start, "expected a 64-bit signed integer or '?'");
        };
        self.bump();
        Ok(if is_negative { -value } else { value })
    }

    /// `distinct[0]<attribute>`.
    fn distinct(&mut self, ty: Option<Type>) -> Parsed<Attr> {
        let (cx, start) = (self.cx, self.range());
        self.bump();
        self.expect_in(Tok::LSquare, " after 'distinct'")?;
        let id = self.peek_unsigned();
        self.expect_or(Tok::Integer, "expected distinct ID")?;
        let Some(id) = id else { return self.error("expected an unsigned 64-bit integer") };
        self.expect_in(Tok::RSquare, " to close distinct ID")?;
        self.expect_in(Tok::Less, " after distinct ID")?;
        let referenced = if self.at(Tok::Greater) { Attr::UNIT } else { self.attr_of_type(ty)? };
        self.expect_in(Tok::Greater, " to close distinct attribute")?;
        let key = cx.attr(AttrKind::Distinct { id, referenced: Attr::UNKNOWN });
        if referenced.is_exact()
            && let Err(first) = self.declare(key, referenced)
        {
            let message = format!("referenced attribute does not match previous definition: {}", first.show(cx));
            return self.error_at(start, message);
        }
        Ok(cx.attr(AttrKind::Distinct { id, referenced }))
    }

    /// `array<i32: 1, 2>`.
    fn dense_array(&mut self) -> Parsed<Attr> {
        let (cx, start) = (self.cx, self.range());
        self.bump();
        self.expect_in(Tok::Less, " after 'array'")?;
        let place = self.range();
        let element = self.ty()?;
        match element.bit_width(cx) {
            Some(width) if width != 1 && width % 8 != 0 => {
                return self.error_at(place, "element type bitwidth must be a multiple of 8");
            }
            None if !might_implement(cx, element, "FloatType") => {
                return self
                    .error_at(place, format_args!("expected integer or float type, got: {}", element.quoted(cx)));
            }
            _ => {}
        }
        let mut values = Some(Vec::new());
        if !self.eat(Tok::Greater) {
            self.expect_in(Tok::Colon, " after dense array type")?;
            values = self.collect(Brackets::None, |p| p.dense_array_item(element))?.into_iter().collect();
            self.expect_in(Tok::Greater, " to close an array attribute")?;
        }
        Ok(match values {
            Some(values) => cx.attr(AttrKind::DenseArray { element, values: values.into() }),
            None => cx.attr(AttrKind::Opaque { text: self.slice(self.range_from(start)).into(), ty: None }),
        })
    }

    /// `None` for a valid item that 64 bits cannot hold.
    fn dense_array_item(&mut self, element: Type) -> Parsed<Option<i64>> {
        if let Some(kind) = element.float_kind(self.cx) {
            return self.float(kind).map(|bits| (kind.width() <= 64).then_some(bits as i64));
        }
        let (format, literal) = (IntegerFormat::of(self.cx, element), self.peek_literal());
        let is_bool = matches!(literal.text, "true" | "false");
        if is_bool && format.is_some_and(|format| format.width != 1) {
            return self.error("expected i1 type for 'true' or 'false' values");
        } else if !(is_bool || literal.kind == Tok::Integer || literal.kind == Tok::Float && format.is_none()) {
            return self.error("expected integer literal");
        }
        self.bump();
        let Some(format) = format else { return Ok(None) };
        match format.value(literal) {
            _ if is_bool => Ok(Some((literal.text == "true").into())),
            _ if format.width == 1 => self.error("expected 'true' or 'false' values for i1 type"),
            Some(Integer::Small(value)) if format.width <= 64 => Ok(Some(value as i64)),
            Some(Integer::Small(value)) => Ok(value.try_into().ok()),
            Some(Integer::Big(_)) => Ok(None),
            None => self.error("integer constant out of range"),
        }
    }

    /// `[1, 2]`, as an op's format writes a dense array whose element type it knows.
    pub fn dense_array_body(&mut self, element: Type) -> Parsed<Attr> {
        let (kind, width) = (element.float_kind(self.cx), element.integer_width(self.cx).unwrap_or(64));
        let spare_bits = 64 - width.clamp(1, 64);
        let values = self.collect(Brackets::Square, |p| {
            if let Some(kind) = kind {
                return p.float(kind).map(|bits| bits as i64);
            }
            let start = p.range();
            let value = p.integer()?;
            let wrapped = if width == 1 { value & 1 } else { value << spare_bits >> spare_bits };
            if wrapped == value { Ok(value) } else { p.fail_at(start, "integer value too large") }
        })?;
        Ok(self.cx.attr(AttrKind::DenseArray { element, values: values.into() }))
    }
}
