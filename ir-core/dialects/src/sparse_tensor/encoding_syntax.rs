//! How encodings and their slices are written.

use std::borrow::Cow;
use std::fmt;

use ir::{AffineExpr, AffineMap, Attr, Context, TextRange, Type, def_name, listed};
use rustc_hash::FxHashSet;
use syntax::{Brackets, Hooks, Parsed, Parser, Syntax, Tok, show_affine_expr};

use super::encoding::Encoding;
use super::level::Level;
use crate::attr_classes::is_number_attr;

/// The offset, size or stride of a slice that is written `?`.
const UNKNOWN: i64 = -1;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_attr("sparse_tensor.encoding", parse_encoding);
    hooks.print_attr("sparse_tensor.encoding", print_encoding);
    hooks.parse_attr("sparse_tensor.slice", parse_slice);
    hooks.print_attr("sparse_tensor.slice", print_slice);
}

/// `<{ map = (i, j) -> (i : dense, j : compressed), posWidth = 32 }>`.
fn parse_encoding(p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Attr> {
    let start = p.range();
    p.expect(Tok::Less)?;
    p.expect(Tok::LBrace)?;
    let (mut encoding, mut inverse) = (Encoding::default(), None);
    while let Some(key) = p.optional_keyword() {
        if !matches!(key, "map" | "posWidth" | "crdWidth" | "explicitVal" | "implicitVal") {
            return p.fail_at(start, format_args!("unexpected key: {key}"));
        }
        p.expect(Tok::Equal)?;
        match key {
            "map" => inverse = MapReader::default().read(p, &mut encoding)?,
            "posWidth" => encoding.position_width = width(p, start, "position")?,
            "crdWidth" => encoding.coordinate_width = width(p, start, "index")?,
            "explicitVal" => encoding.explicit = Some(number(p, start, key)?),
            _ => encoding.implicit = Some(number(p, start, key)?),
        }
        if !p.eat(Tok::Comma) {
            break;
        }
    }
    p.expect(Tok::RBrace)?;
    p.expect(Tok::Greater)?;
    match encoding.check(inverse.as_ref()) {
        Ok(()) => Ok(encoding.into_attr(p.cx)),
        Err(message) => p.fail_at(start, message),
    }
}

fn known_attr(p: &mut Parser<'_>) -> Parsed<Attr> {
    let attr = p.attr()?;
    if attr.is_exact() { Ok(attr) } else { p.give_up() }
}

fn width(p: &mut Parser<'_>, start: TextRange, noun: &str) -> Parsed<u32> {
    match known_attr(p)?.as_int(p.cx) {
        Some(width) => Ok(width as u32),
        None => p.fail_at(start, format_args!("expected an integral {noun} bitwidth")),
    }
}

fn number(p: &mut Parser<'_>, start: TextRange, key: &str) -> Parsed<Attr> {
    let value = known_attr(p)?;
    let is_number = is_number_attr(p.cx, value) || value.is(p.cx, def_name!("complex.number"));
    if is_number { Ok(value) } else { p.fail_at(start, format_args!("expected a numeric value for {key}")) }
}

/// The names that a map has declared so far.
#[derive(Default)]
struct MapReader<'a> {
    all: FxHashSet<&'a str>,
    symbols: Vec<&'a str>,
    levels: Vec<&'a str>,
    dims: Vec<&'a str>,
}

impl<'a> MapReader<'a> {
    /// `[symbol] {level} (dim = expr : slice) -> (level = expr : format)`. Returns the inverse map if it is written.
    fn read(mut self, p: &mut Parser<'a>, encoding: &mut Encoding<'_>) -> Parsed<Option<AffineMap>> {
        let symbol = |p: &mut Parser<'a>| self.declare(p).map(|name| self.symbols.push(name));
        p.list_in(Brackets::OptionalSquare, " in symbol binding list", symbol)?;
        let level = |p: &mut Parser<'a>| self.declare(p).map(|name| self.levels.push(name));
        p.list_in(Brackets::OptionalBrace, " in level declaration list", level)?;
        let (mut inverse, mut slices, mut results) = (Vec::new(), Vec::new(), Vec::new());
        p.list_in(Brackets::Paren, " in dimension-specifier list", |p| {
            self.declare(p).map(|name| self.dims.push(name))?;
            if p.eat(Tok::Equal) {
                inverse.push(self.expression(p, &self.levels)?);
            }
            slices.push(if p.eat(Tok::Colon) { Some(slice_of_dimension(p)?) } else { None });
            Ok(())
        })?;
        p.expect(Tok::Arrow)?;
        let place = p.range();
        p.list_in(Brackets::Paren, " in level-specifier list", |p| {
            self.level_name(p, results.len())?;
            results.push(self.expression(p, &self.dims)?);
            p.expect(Tok::Colon)?;
            Level::parse(p).map(|level| encoding.levels.push(level))
        })?;
        let (declared, levels, symbols) = (self.levels.len(), results.len(), self.symbols.len() as u32);
        if declared != 0 && declared != levels {
            let rule = "Level-rank mismatch between forward-declarations and specifiers.";
            return p.fail_at(
                place,
                format_args!("{rule} Declared {declared} level-variables; but got {levels} level-specifiers."),
            );
        }
        if slices.iter().any(Option::is_some) {
            encoding.slices =
                slices.iter().map(|slice| slice.unwrap_or_else(|| slice_attr(p.cx, [UNKNOWN; 3]))).collect();
        }
        encoding.map = Cow::Owned(AffineMap { dims: self.dims.len() as u32, symbols, results });
        Ok((!inverse.is_empty()).then_some(AffineMap { dims: levels as u32, symbols, results: inverse }))
    }

    fn declare(&mut self, p: &mut Parser<'a>) -> Parsed<&'a str> {
        let (place, name) = (p.range(), identifier(p)?);
        if self.all.insert(name) {
            Ok(name)
        } else {
            p.fail_at(place, format_args!("redefinition of identifier '{name}'"))
        }
    }

    fn expression(&self, p: &mut Parser<'a>, variables: &[&'a str]) -> Parsed<AffineExpr> {
        let symbols = self.symbols.iter().copied().zip((0..).map(AffineExpr::Symbol));
        p.affine_expr(symbols.chain(variables.iter().copied().zip((0..).map(AffineExpr::Dim))))
    }

    /// The `name =` that each level has if levels were declared.
    fn level_name(&self, p: &mut Parser<'a>, position: usize) -> Parsed {
        if self.levels.is_empty() {
            return Ok(());
        }
        let (place, name) = (p.range(), identifier(p)?);
        if self.levels.get(position) == Some(&name) {
            return p.expect(Tok::Equal);
        }
        // MLIR counts from "0th".
        let ordinal = |n: usize| format!("{n}{}", ["th", "st", "nd"].get(n).unwrap_or(&"th"));
        let message = match self.levels.iter().position(|level| *level == name) {
            Some(declared) => format!(
                "Level-variable ordering mismatch. The variable '{name}' was forward-declared as the {} level; but is \
                 bound by the {} specification.",
                ordinal(declared),
                ordinal(position)
            ),
            None => format!("use of undeclared identifier '{name}'"),
        };
        p.fail_at(place, message)
    }
}

fn identifier<'a>(p: &mut Parser<'a>) -> Parsed<&'a str> {
    p.optional_keyword().map_or_else(|| p.fail("expected bare identifier"), Ok)
}

fn slice_of_dimension(p: &mut Parser<'_>) -> Parsed<Attr> {
    let (place, attr) = (p.range(), known_attr(p)?);
    if attr.is(p.cx, def_name!("sparse_tensor.slice")) {
        Ok(attr)
    } else {
        p.fail_at(place, "expected SparseTensorDimSliceAttr")
    }
}

fn print_encoding(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let encoding = Encoding::new(cx, params).ok_or(fmt::Error)?;
    let map = &encoding.map;
    out.write_str("<{ map = ")?;
    if map.symbols > 0 {
        write!(out, "[{}]", listed(&(0..map.symbols).map(|symbol| format!("s{symbol}")).collect::<Vec<_>>()))?;
    }
    let dim = |dim: usize| match encoding.slices.get(dim) {
        Some(slice) => format!("d{dim} : {}", slice.show(cx)),
        None => format!("d{dim}"),
    };
    let level = |(expr, level)| format!("{} : {level}", show_affine_expr(expr));
    let dims: Vec<String> = (0..map.dims as usize).map(dim).collect();
    let levels: Vec<String> = map.results.iter().zip(&encoding.levels).map(level).collect();
    write!(out, "({}) -> ({})", dims.join(", "), levels.join(", "))?;
    for (key, width) in [("posWidth", encoding.position_width), ("crdWidth", encoding.coordinate_width)] {
        if width != 0 {
            write!(out, ", {key} = {width}")?;
        }
    }
    for (key, value) in [("explicitVal", encoding.explicit), ("implicitVal", encoding.implicit)] {
        value.into_iter().try_for_each(|value| write!(out, ", {key} = {}", value.show(cx)))?;
    }
    out.write_str(" }>")
}

fn slice_attr(cx: &Context, parts: [i64; 3]) -> Attr {
    cx.dialect_attr(def_name!("sparse_tensor.slice"), &parts.map(|part| Some(cx.integer_attr(part, Type::I64))))
}

/// `(offset, size, stride)`.
fn parse_slice(p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Attr> {
    let (start, mut parts) = (p.range(), [UNKNOWN; 3]);
    for (part, before) in parts.iter_mut().zip([Tok::LParen, Tok::Comma, Tok::Comma]) {
        p.expect(before)?;
        match p.optional_integer()? {
            Some(..0) => return p.fail("expect positive value or ? for slice offset/size/stride"),
            Some(value) => *part = value,
            None => p.expect(Tok::Question)?,
        }
    }
    p.expect(Tok::RParen)?;
    match parts {
        [_, 0, _] => p.fail_at(start, "expect positive value or ? for slice size"),
        [_, _, 0] => p.fail_at(start, "expect positive value or ? for slice stride"),
        _ => Ok(slice_attr(p.cx, parts)),
    }
}

fn print_slice(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let value = |part: &Option<Attr>| (*part)?.as_int(cx).filter(|value| *value != UNKNOWN);
    let parts: Vec<_> = params.iter().map(|part| syntax::show_size(value(part).unwrap_or(ir::DYNAMIC))).collect();
    write!(out, "({})", listed(&parts))
}
