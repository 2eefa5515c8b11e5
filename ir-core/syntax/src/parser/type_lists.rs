//! Types as ops write them: alone, after a colon or an arrow, and in lists.

use ir::{TextRange, Type};
use smallvec::SmallVec;

use super::{Brackets, Parsed, Parser};
use crate::Tok;

pub type Types = SmallVec<[Type; 4]>;

/// Longer types are parsed each time. The types in them would each be searched for their end too.
const LONGEST_REMEMBERED: usize = 4000;

/// What a spelling was parsed as.
#[derive(Clone, Copy)]
pub(super) struct KnownType {
    ty: Type,
    /// What parsing it meant for its op, for [`Parser::repeat_effects`].
    effects: Option<u32>,
}

impl Parser<'_> {
    /// Any type. Types repeat, so a spelling that was parsed before is only looked up.
    pub fn ty(&mut self) -> Parsed<Type> {
        let Some(range) = self.likely_type_range() else { return self.nested(Self::uncached_type) };
        // Near the limit on depth, the same spelling could be too deep.
        if let Some(known) = self.known_types.get(self.slice(range)).filter(|_| self.depth < super::MAX_DEPTH / 4)
            && known.effects.is_none_or(|effects| self.repeat_effects(effects))
        {
            self.seek(range.end);
            return Ok(known.ty);
        }
        self.new_type(range)
    }

    fn new_type(&mut self, likely_range: TextRange) -> Parsed<Type> {
        let before = self.watch_effects();
        let ty = self.nested(Self::uncached_type);
        if let Some(effects) = self.effects_since(before)
            && let Ok(ty) = ty
            && self.last_end == likely_range.end
        {
            self.known_types.insert(self.slice(likely_range), KnownType { ty, effects });
        }
        ty
    }

    /// A name and any `<...>` behind it, by counting brackets alone. A wrong guess is never remembered.
    #[inline]
    fn likely_type_range(&self) -> Option<TextRange> {
        let name = self.range();
        let rest = self.text_from(name.end).as_bytes();
        if !matches!(self.peek(), Tok::Word | Tok::Bang) {
            return None;
        } else if rest.first() != Some(&b'<') {
            return Some(name);
        }
        let (rest, mut depth, mut length) = (&rest[..rest.len().min(LONGEST_REMEMBERED)], 1, 1);
        while depth > 0 {
            length += memchr::memchr2(b'<', b'>', &rest[length..])? + 1;
            depth += if rest[length - 1] == b'<' { 1 } else { -1 };
        }
        Some(TextRange::new(name.start, name.end + length as u32))
    }

    /// `: type`.
    pub fn colon_type(&mut self) -> Parsed<Type> {
        self.expect(Tok::Colon)?;
        self.ty()
    }

    /// Types with commas between them.
    pub fn types(&mut self, brackets: Brackets) -> Parsed<Types> {
        let mut types = Types::new();
        self.list(brackets, |p| p.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// `: type, type`.
    pub fn colon_types(&mut self) -> Parsed<Types> {
        self.expect(Tok::Colon)?;
        self.types(Brackets::None)
    }

    pub fn optional_colon_types(&mut self) -> Parsed<Types> {
        if self.at(Tok::Colon) { self.colon_types() } else { Ok(Types::new()) }
    }

    /// What follows the arrow of a function type: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Parsed<Types> {
        if self.at(Tok::LParen) { self.types(Brackets::Paren) } else { Ok([self.ty()?].into_iter().collect()) }
    }

    /// `-> type` or `-> (type, type)`.
    pub fn arrow_types(&mut self) -> Parsed<Types> {
        self.expect(Tok::Arrow)?;
        self.result_types()
    }

    pub fn optional_arrow_types(&mut self) -> Parsed<Types> {
        if self.at(Tok::Arrow) { self.arrow_types() } else { Ok(Types::new()) }
    }

    /// The inputs and results of a function type, which is not interned. `None` if it is another type.
    pub fn function_parts(&mut self) -> Parsed<Option<(Types, Types)>> {
        if !self.at(Tok::LParen) {
            let ty = self.ty()?;
            if ty == Type::UNKNOWN {
                return self.give_up();
            }
            return Ok(ty.as_function(self.cx).map(|(inputs, results)| (inputs.into(), results.into())));
        }
        let inputs = self.types(Brackets::Paren)?;
        self.expect_or(Tok::Arrow, "expected '->' in function type")?;
        Ok(Some((inputs, self.result_types()?)))
    }

    /// `(inputs) -> results`.
    pub fn signature(&mut self) -> Parsed<(Types, Types)> {
        let start = self.mark();
        if let Some(parts) = self.function_parts()? {
            return Ok(parts);
        }
        self.reset(start);
        self.type_of_class(&ir::spec::Class::Builtin("FunctionType".to_owned()))?;
        self.give_up()
    }
}
