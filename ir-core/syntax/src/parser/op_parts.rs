//! What the parser of an op's custom form works with: operands, arguments, successors and attributes.

use ir::{
    Attr, Name, NewOp, OpInfo, OpName, Operand, RegionId, Successor, TextRange, Type, ValueName, WrittenLocation,
};
use smallvec::SmallVec;

use super::{Brackets, Parsed, Parser};
use crate::Tok;

/// A use of a value, whose offset counts from the start of the section.
pub type Use = ValueName;

/// An argument of a region's entry block, as an op's header declares it.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// [`ValueName::NONE`] where only a type is written.
    pub name: ValueName,
    pub ty: Type,
    /// A dictionary.
    pub attrs: Option<Attr>,
    pub location: Option<WrittenLocation>,
}

impl Argument {
    pub fn new(name: ValueName, ty: Type) -> Self {
        Self { name, ty, attrs: None, location: None }
    }
}

/// The op being parsed.
pub struct OpState<'a> {
    pub info: &'a OpInfo,
    pub name_range: TextRange,
    /// How many results the text before the `=` names.
    pub named_results: usize,
    pub new: NewOp,
    /// Whether the text has an attribute dictionary.
    pub(crate) has_dictionary: bool,
}

impl OpState<'_> {
    pub fn name(&self) -> OpName {
        self.info.name
    }

    /// `ty` is the type that the text gives the use, or [`Type::UNKNOWN`].
    #[inline]
    pub fn add_operand(&mut self, spelled: Use, ty: Type) {
        self.new.operands.push(Operand { value: None, written_type: ty, spelled });
    }

    /// Operands that all have one type.
    pub fn add_operands(&mut self, uses: &[Use], ty: Type) {
        uses.iter().for_each(|&spelled| self.add_operand(spelled, ty));
    }

    pub fn add_result(&mut self, ty: Type) {
        self.new.result_types.push(ty);
    }

    #[inline]
    pub fn add_results(&mut self, types: &[Type]) {
        types.iter().for_each(|&ty| self.add_result(ty));
    }

    pub fn add_region(&mut self, region: RegionId) {
        self.new.regions.push(region);
    }

    pub fn add_successor(&mut self, successor: Successor) {
        self.new.successors.push(successor);
    }
}

impl<'a> Parser<'a> {
    /// `%name` or `%name#1`.
    #[inline]
    pub fn operand(&mut self) -> Parsed<Use> {
        let mut spelled = self.value_name()?;
        if self.at(Tok::Hash) {
            spelled.number = self.result_number()?;
        }
        Ok(spelled)
    }

    #[cold]
    fn result_number(&mut self) -> Parsed<u32> {
        let Ok(number) = self.spelling()[1..].parse() else { return self.error("invalid SSA value result number") };
        self.bump();
        Ok(number)
    }

    #[inline(always)]
    pub(super) fn value_name(&mut self) -> Parsed<ValueName> {
        if !self.at(Tok::Value) {
            return self.wrong_token("expected SSA operand");
        }
        Ok(ValueName { offset: self.range().start, name: self.token_as_name(), number: 0 })
    }

    /// Consumes the current token.
    #[inline(never)]
    fn token_as_name(&mut self) -> Name {
        let name = self.known_name(self.bytes(self.range())).unwrap_or_else(|| self.new_name(self.spelling()));
        self.seek(self.range().end);
        name
    }

    pub fn optional_operand(&mut self) -> Parsed<Option<Use>> {
        if self.at(Tok::Value) { self.operand().map(Some) } else { Ok(None) }
    }

    /// Operands with commas between them. Without brackets there may be none.
    pub fn operands(&mut self, brackets: Brackets) -> Parsed<SmallVec<[Use; 4]>> {
        let mut uses = SmallVec::new();
        if brackets != Brackets::None || self.at(Tok::Value) {
            self.list_in(brackets, " in operand list", |p| p.operand().map(|spelled| uses.push(spelled)))?;
        }
        Ok(uses)
    }

    /// Exactly `count` operands.
    pub fn counted_operands(&mut self, brackets: Brackets, count: usize) -> Parsed<SmallVec<[Use; 4]>> {
        if brackets == Brackets::None && count > 0 && !self.at(Tok::Value) {
            let is_bracket = self.at(Tok::LParen) || self.at(Tok::LSquare);
            return if is_bracket { self.error("unexpected delimiter") } else { self.wrong_token("expected operand") };
        }
        let (start, uses) = (self.range(), self.operands(brackets)?);
        if uses.len() == count { Ok(uses) } else { self.fail_at(start, format_args!("expected {count} operands")) }
    }

    /// Adds operands with a type each. If the counts differ, the error is at `place`.
    pub fn add_typed_operands(
        &mut self,
        op: &mut OpState<'a>,
        uses: &[Use],
        types: &[Type],
        place: TextRange,
    ) -> Parsed {
        if uses.len() != types.len() {
            let (uses, types) = (uses.len(), types.len());
            let message = "number of operands and types do not match: got";
            return self.fail_at(place, format_args!("{message} {uses} operands and {types} types"));
        }
        uses.iter().zip(types).for_each(|(&spelled, &ty)| op.add_operand(spelled, ty));
        Ok(())
    }

    /// `%name` and an optional `loc(...)`. The caller supplies the type.
    pub fn untyped_argument(&mut self) -> Parsed<Argument> {
        self.argument_with(false, false)
    }

    /// `%name: type` and an optional `loc(...)`.
    pub fn typed_argument(&mut self) -> Parsed<Argument> {
        self.argument_with(true, false)
    }

    pub fn argument_with(&mut self, has_type: bool, allows_attrs: bool) -> Parsed<Argument> {
        let mut argument = Argument::new(self.value_name()?, Type::UNKNOWN);
        if self.at(Tok::Hash) {
            return self.error("result number not allowed in argument list");
        }
        if has_type {
            argument.ty = self.colon_type()?;
        }
        if allows_attrs {
            argument.attrs = self.optional_dictionary()?;
        }
        argument.location = self.trailing_location()?;
        Ok(argument)
    }

    /// Arguments with commas between them. Without brackets there may be none.
    pub fn arguments(&mut self, brackets: Brackets, have_types: bool) -> Parsed<Vec<Argument>> {
        let mut arguments = Vec::new();
        if brackets != Brackets::None || self.at(Tok::Value) {
            let item = |p: &mut Self| p.argument_with(have_types, false).map(|argument| arguments.push(argument));
            self.list_in(brackets, " in argument list", item)?;
        }
        Ok(arguments)
    }

    /// `(%argument = %operand, ...)`.
    pub fn assignments(&mut self) -> Parsed<(Vec<Argument>, Vec<Use>)> {
        if !self.eat(Tok::LParen) {
            return self.fail("expected '('");
        }
        let (mut arguments, mut uses) = (Vec::new(), Vec::new());
        self.list_until(Tok::RParen, |p| {
            arguments.push(p.untyped_argument()?);
            p.expect(Tok::Equal)?;
            p.operand().map(|spelled| uses.push(spelled))
        })?;
        Ok((arguments, uses))
    }

    /// `^name`.
    pub fn successor(&mut self) -> Parsed<Successor> {
        if !self.at(Tok::Label) {
            return self.wrong_token("expected block name");
        }
        Ok(Successor { block: None, offset: self.range().start, name: self.token_as_name() })
    }

    /// `^name` or `^name(%a, %b : type, type)`.
    pub fn successor_with_operands(&mut self) -> Parsed<(Successor, Vec<(Use, Type)>)> {
        let successor = self.successor()?;
        let mut operands = Vec::new();
        if self.eat(Tok::LParen) {
            let uses = self.operands(Brackets::None)?;
            if !uses.is_empty() {
                self.expect_in(Tok::Colon, " in operand list")?;
                let types = self.types(Brackets::None)?;
                if types.len() != uses.len() {
                    return self.error(format_args!("expected {} types to match operand list", uses.len()));
                }
                operands.extend(uses.into_iter().zip(types));
            }
            self.expect(Tok::RParen)?;
        }
        Ok((successor, operands))
    }

    /// An optional `{name = value, ...}`, added to the op.
    #[inline]
    pub fn optional_attr_dict(&mut self, op: &mut OpState<'a>) -> Parsed {
        if self.at(Tok::LBrace) { self.own_attr_dict(op) } else { Ok(()) }
    }

    /// An optional `attributes {name = value, ...}`, added to the op.
    pub fn optional_attr_dict_with_keyword(&mut self, op: &mut OpState<'a>) -> Parsed {
        if self.eat_keyword("attributes") { self.own_attr_dict(op) } else { Ok(()) }
    }

    fn own_attr_dict(&mut self, op: &mut OpState<'a>) -> Parsed {
        op.has_dictionary = true;
        self.attr_dict(&mut op.new.attrs)
    }

    /// An optional `{name = value, ...}`, as a dictionary attribute.
    pub fn optional_dictionary(&mut self) -> Parsed<Option<Attr>> {
        if !self.at(Tok::LBrace) {
            return Ok(None);
        }
        let mut entries = SmallVec::new();
        self.attr_dict(&mut entries)?;
        Ok(Some(self.cx.dictionary_attr(entries)))
    }

    /// Adds an attribute. As in MLIR, it is an error if the op ends up with two of one name.
    pub fn add_attr(&mut self, op: &mut OpState<'a>, name: &'a str, value: Attr) {
        op.new.attrs.push((self.name(name), value));
    }

    /// Sets `operandSegmentSizes`.
    pub fn set_operand_segments(&mut self, op: &mut OpState<'a>, sizes: impl IntoIterator<Item = usize>) {
        let sizes = self.segment_sizes(sizes);
        op.new.set_attr(Name::OPERAND_SEGMENT_SIZES, sizes);
    }

    /// An optional `loc(...)`. An alias in it may be defined later, so it is kept as a name.
    #[inline]
    pub fn trailing_location(&mut self) -> Parsed<Option<WrittenLocation>> {
        if self.eat_keyword("loc") { self.location_in_parens().map(Some) } else { Ok(None) }
    }

    fn location_in_parens(&mut self) -> Parsed<WrittenLocation> {
        self.expect_in(Tok::LParen, " in location")?;
        let location = if self.at(Tok::Hash) && self.bytes(self.range()).iter().all(|&byte| byte != b'.') {
            WrittenLocation::Alias(self.token_as_name())
        } else {
            WrittenLocation::Inline(self.location()?)
        };
        self.expect_in(Tok::RParen, " in location")?;
        Ok(location)
    }
}
