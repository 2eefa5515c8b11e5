//! Builtin types.

use ir::{Attr, AttrKind, DYNAMIC, FloatKind, Signedness, Type, TypeKind, listed};

use super::numbers::{MAX_INTEGER_WIDTH, magnitude};
use super::{implements, is_unreadable, might_implement};
use crate::{Brackets, Parsed, Parser, Tok, Types};

impl Parser<'_> {
    pub fn at_type(&self) -> bool {
        match self.peek() {
            Tok::LParen | Tok::Bang => true,
            Tok::Word => {
                let word = self.spelling();
                matches!(word, "index" | "none" | "memref" | "tensor" | "vector" | "complex" | "tuple")
                    || integer_keyword(word).is_some()
                    || FloatKind::from_keyword(word).is_some()
            }
            _ => false,
        }
    }

    pub fn optional_type(&mut self) -> Parsed<Option<Type>> {
        self.at_type().then(|| self.ty()).transpose()
    }

    /// Any type. Callers use [`Parser::ty`], which remembers spellings.
    pub(crate) fn uncached_type(&mut self) -> Parsed<Type> {
        match (self.peek(), self.spelling()) {
            (Tok::Bang, _) => self.extended_type(),
            (Tok::LParen, _) => self.signature().map(|(inputs, results)| self.cx.function_type(&inputs, &results)),
            (_, "memref") => self.memref_type(),
            (_, "tensor") => self.tensor_type(),
            (_, "vector") => self.vector_type(),
            (_, "complex") => self.complex_type(),
            (_, "tuple") => self.tuple_type(),
            _ => self.scalar_type(),
        }
    }

    fn scalar_type(&mut self) -> Parsed<Type> {
        let word = self.spelling();
        let kind = match (word, integer_keyword(word), FloatKind::from_keyword(word)) {
            ("index", ..) => TypeKind::Index,
            ("none", ..) => TypeKind::None,
            (_, _, Some(kind)) => TypeKind::Float(kind),
            (_, Some((signedness, digits)), _) => match digits.parse() {
                Ok(width @ ..=MAX_INTEGER_WIDTH) => TypeKind::Integer { width, signedness },
                Ok(_) => return self.error(format_args!("integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")),
                Err(_) => return self.error("invalid integer width"),
            },
            _ => return self.wrong_token("expected non-function type"),
        };
        self.bump();
        Ok(self.cx.ty(kind))
    }

    /// `complex<f32>`.
    fn complex_type(&mut self) -> Parsed<Type> {
        self.bump();
        self.expect_in(Tok::Less, " in complex type")?;
        let place = self.range();
        let element = self.ty()?;
        self.expect_in(Tok::Greater, " in complex type")?;
        if element.bit_width(self.cx).is_none() && !might_implement(self.cx, element, "FloatType") {
            return self.error_at(place, "invalid element type for complex");
        }
        Ok(self.cx.ty(TypeKind::Complex(element)))
    }

    /// `tuple<i32, f32>`.
    fn tuple_type(&mut self) -> Parsed<Type> {
        self.bump();
        let mut types = Types::new();
        self.list_in(Brackets::Angle, " in tuple type", |p| p.ty().map(|ty| types.push(ty)))?;
        Ok(self.cx.ty(TypeKind::Tuple(types.into_boxed_slice())))
    }

    /// `vector<2x[4]xf32>`.
    fn vector_type(&mut self) -> Parsed<Type> {
        let (cx, start) = (self.cx, self.range());
        self.bump();
        self.expect_in(Tok::Less, " in vector type")?;
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        while matches!(self.peek(), Tok::Integer | Tok::LSquare) {
            let is_scalable = self.eat(Tok::LSquare);
            shape.push(self.static_dimension()?);
            if is_scalable {
                self.expect_or(Tok::RSquare, "missing ']' closing scalable dimension")?;
            }
            scalable.push(is_scalable);
            self.dimension_separator(&mut shape)?;
            scalable.resize(shape.len(), false);
        }
        let element = self.ty()?;
        self.expect_in(Tok::Greater, " in vector type")?;
        if !self.is_number(element) && !might_implement(cx, element, "VectorElementTypeInterface") {
            return self.error_at(start, "failed to verify 'elementType': VectorElementTypeInterface instance");
        } else if shape.contains(&0) {
            let message = format!("vector types must have positive constant sizes but got {}", listed(&shape));
            return self.error_at(start, message);
        }
        Ok(cx.ty(TypeKind::Vector { shape: shape.into(), scalable: scalable.into(), element }))
    }

    /// `tensor<?x4xf32, encoding>` or `tensor<*xf32>`.
    fn tensor_type(&mut self) -> Parsed<Type> {
        self.bump();
        self.expect_in(Tok::Less, " in tensor type")?;
        let shape = self.optional_shape()?;
        let place = self.range();
        let element = self.ty()?;
        let encoding = if self.eat(Tok::Comma) { self.optional_attr(None)? } else { None };
        let (hooks, sizes) = (&self.syntax.hooks.defs, shape.as_deref().unwrap_or_default());
        if let Some(fault) = encoding.and_then(|encoding| hooks.encoding_fault(self.cx, encoding, sizes, element)) {
            return self.error(fault);
        }
        self.expect_in(Tok::Greater, " in tensor type")?;
        use TypeKind::{Function, MemRef, Tensor, Tuple};
        if matches!(element.kind(self.cx), TypeKind::None | Tuple(_) | Function { .. } | Tensor { .. } | MemRef { .. })
        {
            return self.error_at(place, "invalid tensor element type");
        } else if shape.is_none() && encoding.is_some() {
            return self.error("cannot apply encoding to unranked tensor");
        }
        Ok(self.cx.ty(TypeKind::Tensor { shape: shape.map(Into::into), element, encoding }))
    }

    /// `memref<?x4xf32, layout, space>` or `memref<*xf32, space>`.
    fn memref_type(&mut self) -> Parsed<Type> {
        let (cx, start) = (self.cx, self.range());
        self.bump();
        self.expect_in(Tok::Less, " in memref type")?;
        let shape = self.optional_shape()?;
        let place = self.range();
        let element = self.ty()?;
        let is_container =
            matches!(element.kind(cx), TypeKind::Complex(_) | TypeKind::Vector { .. } | TypeKind::MemRef { .. });
        if !is_container && !self.is_number(element) && !might_implement(cx, element, "MemRefElementTypeInterface") {
            return self.error_at(place, "invalid memref element type");
        }
        let (layout, space) = self.layout_and_space(shape.is_some())?;
        let rank = shape.as_ref().map_or(0, Vec::len);
        match layout.map(|layout| layout.kind(cx)) {
            Some(AttrKind::AffineMap(map)) if map.dims as usize != rank => {
                let message = format!("memref layout mismatch between rank and affine map: {rank} != {}", map.dims);
                return self.error_at(start, message);
            }
            Some(AttrKind::Strided { strides, .. }) if strides.len() != rank => {
                return self.error_at(start, "expected the number of strides to match the rank");
            }
            _ => {}
        }
        use AttrKind::{BigInteger, Dialect, Dictionary, Integer, Opaque, String, Unknown};
        match space.map(|space| space.kind(cx)) {
            None | Some(Integer { .. } | BigInteger { .. } | String { .. } | Dictionary(_)) => {}
            Some(Dialect(_) | Opaque { .. } | Unknown) => {}
            _ => return self.error_at(start, "unsupported memory space Attribute"),
        }
        Ok(cx.memref_type(shape.as_deref(), element, layout, space))
    }

    /// The rest of a memref type, after its element type.
    fn layout_and_space(&mut self, is_ranked: bool) -> Parsed<(Option<Attr>, Option<Attr>)> {
        let (mut layout, mut space) = (None, None);
        while !self.eat(Tok::Greater) {
            let context = if layout.or(space).is_none() { " or '>' in memref type" } else { " or '>'" };
            self.expect_in(Tok::Comma, context)?;
            let attr = self.attr()?;
            let is_layout = matches!(attr.kind(self.cx), AttrKind::AffineMap(_) | AttrKind::Strided { .. })
                || implements(self.cx, attr, "MemRefLayoutAttrInterface")
                || is_unreadable(self.cx, attr) && self.at(Tok::Comma);
            match (is_layout, space) {
                (false, None) => space = Some(attr),
                (false, Some(_)) => return self.error("multiple memory spaces specified in memref type"),
                _ if !is_ranked => return self.error("cannot have affine map for unranked memref type"),
                (true, Some(_)) => return self.error("expected memory space to be last in memref type"),
                (true, None) => layout = Some(attr),
            }
        }
        Ok((layout, space))
    }

    fn is_number(&self, ty: Type) -> bool {
        ty == Type::INDEX || ty.bit_width(self.cx).is_some() || might_implement(self.cx, ty, "FloatType")
    }

    /// `4x?x`, or `None` for `*x`.
    fn optional_shape(&mut self) -> Parsed<Option<Vec<i64>>> {
        if self.eat(Tok::Star) {
            self.x_in_dimension_list().map(|()| None)
        } else {
            self.dimension_list(true, true).map(Some)
        }
    }

    /// `4x?x8`, with an `x` behind each dimension if `trailing_x`. It may be empty.
    pub fn dimension_list(&mut self, allow_dynamic: bool, trailing_x: bool) -> Parsed<Vec<i64>> {
        let mut shape = Vec::new();
        while matches!(self.peek(), Tok::Integer | Tok::Question) || !trailing_x && !shape.is_empty() {
            if self.at(Tok::Question) && !allow_dynamic {
                return self.error("expected static shape");
            }
            shape.push(if self.eat(Tok::Question) { DYNAMIC } else { self.static_dimension()? });
            if !trailing_x && !self.at_x() {
                break;
            }
            self.dimension_separator(&mut shape)?;
        }
        Ok(shape)
    }

    fn static_dimension(&mut self) -> Parsed<i64> {
        // In `0xf32` the lexer sees a hexadecimal number.
        let digits = if self.spelling().starts_with("0x") { "0" } else { self.spelling() };
        let size = self.at(Tok::Integer).then(|| i64::try_from(magnitude(digits)?).ok()).flatten();
        let Some(size) = size else { return self.error("invalid dimension") };
        self.seek(self.range().start + digits.len() as u32);
        Ok(size)
    }

    /// An `x`. As `x4x8xf32` is one word, the sizes in it are taken at once, and not by lexing its tail for each.
    fn dimension_separator(&mut self, shape: &mut Vec<i64>) -> Parsed {
        let Some(mut rest) = self.spelling().strip_prefix('x') else { return self.x_in_dimension_list() };
        while let Some((Ok(size), tail)) = rest.split_once('x').map(|(size, tail)| (size.parse(), tail)) {
            shape.push(size);
            rest = tail;
        }
        self.seek(self.range().end - rest.len() as u32);
        Ok(())
    }

    pub fn x_in_dimension_list(&mut self) -> Parsed {
        if !self.at_x() {
            return self.wrong_token("expected 'x' in dimension list");
        }
        self.seek(self.range().start + 1);
        Ok(())
    }

    fn at_x(&self) -> bool {
        self.spelling().starts_with('x')
    }
}

/// The signedness and the digits of a word such as `ui8`.
fn integer_keyword(word: &str) -> Option<(Signedness, &str)> {
    let (signedness, digits) = match word.as_bytes() {
        [b'i', _, ..] => (Signedness::Signless, &word[1..]),
        [b's', b'i', _, ..] => (Signedness::Signed, &word[2..]),
        [b'u', b'i', _, ..] => (Signedness::Unsigned, &word[2..]),
        _ => return None,
    };
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some((signedness, digits))
}
