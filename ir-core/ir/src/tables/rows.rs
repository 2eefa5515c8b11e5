//! What the tables hold. Offsets in a row count from the start of the op that it belongs to.

use smallvec::SmallVec;

use super::{BlockId, OpId, RegionId, ValueId};
use crate::{Attr, Context, Name, NamedAttr, OpName, TextRange, Type};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct OpFlags: u16 {
        /// Its text has a syntax error. What it holds is a guess.
        const BROKEN = 1;
        /// Its syntax is one that we cannot read. What it holds is a guess.
        const OPAQUE = 1 << 1;
        /// It is not in the text: the outermost module, or a terminator that a custom form leaves out.
        const IMPLICIT = 1 << 2;
        /// It was written in generic form.
        const GENERIC = 1 << 3;
        /// Its own text declares section state, such as the body of a named struct.
        const DECLARES = 1 << 4;
        /// Its slot is free.
        const ERASED = 1 << 5;
        /// It is the innermost op with a region that lacks its `}`.
        const UNCLOSED = 1 << 6;
        /// It starts with a `}` that closes nothing.
        const STRAY_BRACE = 1 << 7;
        /// The outermost module of a dump that shows only one op of the real module. All else about that is unknown.
        const STAND_IN = 1 << 8;
        const GUESSED = Self::BROKEN.bits() | Self::OPAQUE.bits();
    }
}

#[derive(Clone, Debug)]
pub struct OpData {
    pub name: OpName,
    pub flags: OpFlags,
    /// The number of blanks before it, if it is the first thing on its line.
    pub indent: Option<u8>,
    /// Where its name is written.
    pub name_range: TextRange,
    pub location: Option<WrittenLocation>,
    pub(super) parent: Option<BlockId>,
    pub(super) previous: Option<OpId>,
    pub(super) next: Option<OpId>,
    /// Grows along the block.
    pub(super) order: u64,
    pub(super) operands: SmallVec<[Operand; 2]>,
    pub(super) only_result: Option<ValueId>,
    pub(super) attrs: SmallVec<[NamedAttr; 2]>,
    pub(super) extras: Option<Box<Extras>>,
}

/// A trailing `loc(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenLocation {
    Inline(Attr),
    /// It may be defined later, so [`super::Ir::location`] looks it up.
    Alias(Name),
}

/// What an op has only if it is in the text.
#[derive(Clone, Copy, Default)]
pub struct Writing {
    pub flags: OpFlags,
    pub indent: Option<u8>,
    pub name_range: TextRange,
    pub location: Option<WrittenLocation>,
}

/// What most ops lack.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub(super) results: Vec<ValueId>,
    pub(super) regions: SmallVec<[RegionId; 4]>,
    pub successors: Vec<Successor>,
    /// The name of an unregistered op, or the text of a `{-# #-}` block.
    pub spelling: Option<Name>,
    /// The `<...>` of an unregistered op. A registered op's properties are among its attributes.
    pub properties: Option<Attr>,
    /// The names in the header of a guessed op, which its regions may use as arguments.
    pub tentative: Vec<ValueId>,
}

impl OpData {
    pub fn parent(&self) -> Option<BlockId> {
        self.parent
    }

    pub fn previous(&self) -> Option<OpId> {
        self.previous
    }

    pub fn next(&self) -> Option<OpId> {
        self.next
    }

    #[inline]
    pub fn operands(&self) -> &[Operand] {
        &self.operands
    }

    #[inline]
    pub fn results(&self) -> &[ValueId] {
        match &self.extras {
            Some(extras) if self.only_result.is_none() => &extras.results,
            _ => self.only_result.as_slice(),
        }
    }

    /// The full name, of an unregistered op too. For messages, not for dispatch.
    pub fn name_text<'a>(&self, cx: &'a Context) -> &'a str {
        let spelling = self.alias().map(|(name, _)| name).or_else(|| self.extras()?.spelling);
        spelling.map_or_else(|| self.name.text(), |name| name.text(cx))
    }

    /// The alias that it defines, and its value. That of a type alias is a type attribute.
    #[inline]
    pub fn alias(&self) -> Option<NamedAttr> {
        if self.name == OpName::DEFINITION { self.attrs.first().copied() } else { None }
    }

    /// Whether it comes before `other`, which is in the same block.
    #[inline]
    pub fn is_before(&self, other: &OpData) -> bool {
        self.order < other.order
    }

    /// Inherent and discardable attributes alike, in no particular order. The definition of an alias has that as its one.
    #[inline]
    pub fn attrs(&self) -> &[NamedAttr] {
        &self.attrs
    }

    #[inline]
    pub fn attr(&self, name: Name) -> Option<Attr> {
        self.attrs.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    #[inline]
    pub fn regions(&self) -> &[RegionId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.regions)
    }

    #[inline]
    pub fn successors(&self) -> &[Successor] {
        self.extras.as_ref().map_or(&[], |extras| &extras.successors)
    }

    pub fn tentative(&self) -> &[ValueId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.tentative)
    }

    pub fn extras(&self) -> Option<&Extras> {
        self.extras.as_deref()
    }

    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// Whether it is broken or opaque.
    #[inline]
    pub fn is_guessed(&self) -> bool {
        self.flags.intersects(OpFlags::GUESSED)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// Unset only between parsing and name resolution.
    pub value: Option<ValueId>,
    /// The type that the text states or implies at this use.
    pub written_type: Type,
    pub spelled: ValueName,
}

/// `%name#number`, and where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueName {
    pub name: Name,
    pub number: u32,
    pub offset: u32,
}

impl ValueName {
    pub const NONE: ValueName = ValueName { name: Name::EMPTY, number: 0, offset: 0 };

    pub fn is_written(&self) -> bool {
        self.name != Name::EMPTY
    }
}

impl From<ValueId> for Operand {
    fn from(value: ValueId) -> Self {
        Operand { value: Some(value), written_type: Type::UNKNOWN, spelled: ValueName::NONE }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Successor {
    /// Unset if no block has the name.
    pub block: Option<BlockId>,
    pub name: Name,
    pub offset: u32,
}

impl From<BlockId> for Successor {
    fn from(block: BlockId) -> Self {
        Successor { block: Some(block), name: Name::EMPTY, offset: 0 }
    }
}

#[derive(Clone, Debug)]
pub struct ValueData {
    pub ty: Type,
    pub owner: Owner,
    /// Its place among the results or arguments of its owner.
    pub index: u32,
    pub spelled: ValueName,
    /// The definition of the same name that was in scope here, which is an error.
    pub redefines: Option<ValueId>,
    pub(super) users: SmallVec<[OpId; 4]>,
}

impl ValueData {
    #[inline]
    pub(super) fn new(ty: Type, owner: Owner, index: u32, spelled: ValueName) -> Self {
        Self { ty, owner, index, spelled, redefines: None, users: SmallVec::new() }
    }

    /// An entry for each use, in no particular order.
    pub fn users(&self) -> &[OpId] {
        &self.users
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Result(OpId),
    Argument(BlockId),
    /// One of [`Extras::tentative`].
    Tentative(OpId),
    /// It stands in for a name that nothing defines.
    Undefined,
}

#[derive(Clone, Debug)]
pub struct BlockData {
    /// With its `^`. Empty for an entry block with no label.
    pub label: Name,
    /// Where its label starts, or its body if it has none.
    pub start: u32,
    /// Just behind its `:` or `{`.
    pub body: u32,
    /// How far into the body the parser had looked before it began on it.
    pub looked_ahead: u32,
    pub(super) parent: Option<RegionId>,
    pub(super) first: Option<OpId>,
    pub(super) last: Option<OpId>,
    pub(super) arguments: SmallVec<[ValueId; 4]>,
    /// The locations written on arguments, by argument.
    pub argument_locations: Vec<(ValueId, WrittenLocation)>,
}

impl BlockData {
    pub fn parent(&self) -> Option<RegionId> {
        self.parent
    }

    pub fn first(&self) -> Option<OpId> {
        self.first
    }

    pub fn last(&self) -> Option<OpId> {
        self.last
    }

    pub fn arguments(&self) -> &[ValueId] {
        &self.arguments
    }
}

#[derive(Clone, Debug, Default)]
pub struct RegionData {
    /// From its `{` to just before its `}`. Unset for a region that is not written out.
    pub braces: Option<TextRange>,
    /// The terminator that the custom form adds when the text has none.
    pub implicit_terminator: Option<OpName>,
    /// Whether the parser of its op read or changed its ops, or a label is wrong, so that they cannot be reparsed alone.
    pub inspected: bool,
    /// Whether a label behind the first gave its op more than a block, such as the use of an alias.
    pub labels_have_effects: bool,
    /// Whether it hides the value names of the regions around it.
    pub shadows_names: bool,
    pub(super) parent: Option<OpId>,
    pub(super) blocks: SmallVec<[BlockId; 4]>,
}

impl RegionData {
    pub fn parent(&self) -> Option<OpId> {
        self.parent
    }

    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }
}

/// An op to create. Its regions exist already and belong to no op.
#[derive(Clone, Debug)]
pub struct NewOp {
    pub name: OpName,
    pub operands: SmallVec<[Operand; 2]>,
    pub result_types: SmallVec<[Type; 4]>,
    pub attrs: SmallVec<[NamedAttr; 2]>,
    pub regions: SmallVec<[RegionId; 4]>,
    pub successors: Vec<Successor>,
}

impl NewOp {
    pub fn new(name: OpName) -> Self {
        Self {
            name,
            operands: SmallVec::new(),
            result_types: SmallVec::new(),
            attrs: SmallVec::new(),
            regions: SmallVec::new(),
            successors: Vec::new(),
        }
    }

    pub fn with_operands(mut self, values: impl IntoIterator<Item = ValueId>) -> Self {
        self.operands.extend(values.into_iter().map(Operand::from));
        self
    }

    pub fn with_results(mut self, types: impl IntoIterator<Item = Type>) -> Self {
        self.result_types.extend(types);
        self
    }

    pub fn with_attr(mut self, name: Name, value: Attr) -> Self {
        self.set_attr(name, value);
        self
    }

    pub fn set_attr(&mut self, name: Name, value: Attr) {
        match self.attrs.iter_mut().find(|(key, _)| *key == name) {
            Some((_, old)) => *old = value,
            None => self.attrs.push((name, value)),
        }
    }
}
