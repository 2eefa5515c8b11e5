//! `!name` and `#name`: aliases, and the way from a dialect's name to the definition that reads the rest.

use std::fmt;

use ir::{Attr, DefName, Diagnostic, Rule, TextRange, Type};
use smallvec::SmallVec;

use super::hooks::Body;
use super::{Entity, own_type};
use crate::{Parsed, Parser, Tok};

/// `!dialect.data` or `!dialect<data>`.
struct Symbol<'a> {
    dialect: &'a str,
    /// The first token.
    name: TextRange,
    data: TextRange,
}

impl<'a> Parser<'a> {
    /// At a `!name`: an alias or a dialect's type.
    pub(crate) fn extended_type(&mut self) -> Parsed<Type> {
        match self.symbol()? {
            Some(symbol) => self.dialect_symbol(&symbol, None),
            None => Ok(self.alias_use()?.as_type(self.cx).unwrap_or(Type::UNKNOWN)),
        }
    }

    /// At a `#name`: an alias or a dialect's attribute. `ty` is the type that the context gives it.
    pub(crate) fn extended_attr(&mut self, ty: Option<Type>) -> Parsed<Attr> {
        if ty.is_some() { self.new_extended_attr(ty) } else { self.repeated_attr(None, |p| p.new_extended_attr(None)) }
    }

    fn new_extended_attr(&mut self, ty: Option<Type>) -> Parsed<Attr> {
        let cx = self.cx;
        let attr: Attr = match self.symbol()? {
            Some(symbol) => {
                let ty = if self.eat(Tok::Colon) { Some(self.ty()?) } else { ty };
                self.dialect_symbol(&symbol, ty)?
            }
            None => self.alias_use()?,
        };
        if let Some(expected) = ty.filter(|_| attr.is_exact())
            && let Some(found) = attr.ty(cx).or_else(|| own_type(cx, attr.instance(cx)?))
            && found.differs_from(expected)
        {
            let (expected, found) = (expected.quoted(cx), found.quoted(cx));
            return self
                .error(format_args!("attribute type different than expected: expected {expected}, but got {found}"));
        }
        Ok(attr)
    }

    fn alias_use(&mut self) -> Parsed<Attr> {
        let range = self.range();
        let spelling = self.bump();
        self.alias(spelling).map_or_else(
            || {
                let message = format!("undefined symbol alias id '{}'", &spelling[1..]);
                self.report(Diagnostic::new(Rule::UndefinedAlias, range, message))
            },
            Ok,
        )
    }

    /// Consumes a dialect's symbol, but not an alias.
    fn symbol(&mut self) -> Parsed<Option<Symbol<'a>>> {
        let (name, identifier) = (self.range(), &self.spelling()[1..]);
        let pretty = ir::dialect_prefix(identifier).map(|dialect| (dialect, &identifier[dialect.len() + 1..]));
        let has_body = self.text_from(name.end).starts_with('<');
        if pretty.is_none() && !has_body {
            return Ok(None);
        }
        self.bump();
        let end = if has_body { self.balanced_body()?.end } else { name.end };
        Ok(Some(match pretty {
            Some((dialect, rest)) => Symbol { dialect, name, data: TextRange::new(name.end - rest.len() as u32, end) },
            None => Symbol { dialect: identifier, name, data: TextRange::new(name.end + 1, end - 1) },
        }))
    }

    /// At a `<`, consumes raw text up to the matching `>`.
    pub fn balanced_body(&mut self) -> Parsed<TextRange> {
        let start = self.range().start;
        let text = self.text_from(start).as_bytes();
        let mut open = SmallVec::<[u8; 16]>::from_slice(b"<");
        let mut index = 1;
        while let Some(&innermost) = open.last() {
            let byte = text.get(index).copied().unwrap_or(0);
            let offset = start + index as u32;
            index += 1;
            match (byte, innermost) {
                (b'<' | b'[' | b'(' | b'{', _) => open.push(byte),
                (b'-', _) if text.get(index) == Some(&b'>') => index += 1,
                (b'>', b'<') | (b']', b'[') | (b')', b'(') | (b'}', b'{') => open.truncate(open.len() - 1),
                (b'>' | b']' | b')' | b'}' | 0, _) => {
                    self.examine(offset);
                    return self
                        .error(format_args!("unbalanced '{}' character in pretty dialect name", innermost as char));
                }
                (b'"', _) => {
                    self.seek(offset);
                    if !self.at(Tok::String) {
                        return self.error("expected string");
                    }
                    index = (self.range().end - start) as usize;
                }
                _ => {}
            }
        }
        let range = TextRange::at(start, index);
        self.seek(range.end);
        Ok(range)
    }

    /// Goes back to read the symbol's data. Like MLIR, it does not mind if some is left over.
    fn dialect_symbol<T: Entity>(&mut self, symbol: &Symbol<'a>, ty: Option<Type>) -> Parsed<T> {
        if self.cx.registry.dialect(symbol.dialect).is_some() {
            let behind = self.mark();
            self.seek(symbol.data.start);
            let result = self.outside_op(|p| p.by_mnemonic(symbol, ty));
            if result.is_err() && self.has_error() {
                return result;
            }
            self.reset(behind);
            if result.is_ok() {
                return result;
            }
        } else if symbol.dialect.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && !symbol.dialect.contains('-')
        {
            self.note_unknown_dialect(symbol.dialect, symbol.name);
        } else {
            return self.error_at(symbol.name, format_args!("invalid dialect namespace '\"{}\"'", symbol.dialect));
        }
        let text = show_symbol(T::SIGIL, symbol.dialect, self.slice(symbol.data)).to_string();
        Ok(T::opaque(self.cx, text, ty))
    }

    fn by_mnemonic<T: Entity>(&mut self, symbol: &Symbol<'a>, ty: Option<Type>) -> Parsed<T> {
        let (cx, hooks, dialect) = (self.cx, &self.syntax.hooks.defs, symbol.dialect);
        let Some(spec) = cx.registry.dialect(dialect).map(ir::Dialect::spec) else { return self.give_up() };
        let (defs, has_own_parser) = T::defined_by(spec);
        let mnemonic = if self.at(Tok::Word) { self.spelling() } else { "" };
        let existing = if self.range().end == symbol.name.end {
            DefName::existing(&self.slice(symbol.name)[1..])
        } else {
            let name: SmallVec<[u8; 64]> = dialect.bytes().chain([b'.']).chain(mnemonic.bytes()).collect();
            str::from_utf8(&name).ok().and_then(DefName::existing)
        };
        let declared = || defs.iter().find(|def| def.mnemonic() == mnemonic).map(|def| DefName::new(&def.name));
        if let Some(def) = existing.or_else(declared)
            && !matches!(hooks.syntax_of::<T>(cx, def).body, Body::Undefined)
        {
            self.bump();
            return self.def_body(def, ty);
        }
        if let Some(parse) = T::table(hooks).fallbacks.get(dialect) {
            return T::call(*parse, self, ty);
        }
        if has_own_parser || spec.is_extensible || spec.may_be_unread(mnemonic) {
            return self.give_up();
        }
        let range = self.range();
        if defs.is_empty() {
            return self.error_at(range, format_args!("dialect '{dialect}' provides no {} parsing hook", T::NOUN));
        }
        self.keyword()?;
        // The second blank before "type" is MLIR's.
        let blank = if T::TOKEN == Tok::Bang { " " } else { "" };
        self.error_at(range, format_args!("unknown {blank}{} `{mnemonic}` in dialect `{dialect}`", T::NOUN))
    }
}

/// In the pretty form, if the data is a name and perhaps a `<...>`.
pub(super) fn show_symbol(sigil: char, dialect: &str, data: &str) -> impl fmt::Display {
    let rest = data.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.' || c == '_');
    let is_pretty = data.starts_with(|c: char| c.is_ascii_alphabetic())
        && (rest.is_empty() || rest.starts_with('<') && rest.ends_with('>'));
    fmt::from_fn(move |out| {
        if is_pretty { write!(out, "{sigil}{dialect}.{data}") } else { write!(out, "{sigil}{dialect}<{data}>") }
    })
}
