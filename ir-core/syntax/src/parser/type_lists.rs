//! Types as ops write them: alone, after a colon or an arrow, and in lists.

use ir::Type;
use smallvec::SmallVec;

use super::{Brackets, Parsed, Parser};
use crate::Tok;

pub type Types = SmallVec<[Type; 4]>;

impl Parser<'_> {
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
