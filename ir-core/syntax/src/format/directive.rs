//! `custom<Name>(...)` directives: hand-written pieces of a declarative format.
//!
//! A hook reaches its arguments by position. It declares their kinds, and is not used for a format whose arguments
//! differ. An accessor panics if it is used on another kind than the one that the hook declared.

use ir::{Attr, Block, Checked, Op, Region, RegionId, Successor, Type, Values};
use rustc_hash::FxHashMap;

use super::parse::Parts;
use super::{Argument, Count, print};
use crate::{OpState, Parsed, Parser, Printer, Use};

/// At the head of an optional group, the group is present if the parser consumes a token.
pub type ParseDirective = for<'a> fn(&mut Parser<'a>, &mut Slots<'_, 'a>) -> Parsed;
/// `None` has the whole op printed in generic form.
pub type PrintDirective = for<'a> fn(&mut Printer<'a>, Filled<'_, 'a>) -> Checked;

/// The kind of a directive's argument, whatever its arity. `ref(x)` has the kind of `x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Operand,
    Type,
    /// An attribute or a property.
    Attr,
    Region,
    Successor,
    /// `attr-dict` or `prop-dict`, whose entries go straight to [`Slots::op`].
    AttrDict,
    /// A C++ expression in quotes.
    Text,
}

#[derive(Clone, Copy)]
pub struct Directive {
    pub(super) name: &'static str,
    slots: &'static [Slot],
    pub(super) parse: ParseDirective,
    pub(super) print: Option<PrintDirective>,
}

impl Directive {
    /// A directive with several lists of arguments is registered once for each.
    pub const fn new(name: &'static str, slots: &'static [Slot], parse: ParseDirective) -> Self {
        Self { name, slots, parse, print: None }
    }

    /// Without a printer, ops that show the directive are printed in generic form.
    pub const fn printed_by(self, print: PrintDirective) -> Self {
        Self { print: Some(print), ..self }
    }
}

/// By name, each with the dialect that it is for, or none if it is for all.
#[derive(Default)]
pub(crate) struct Directives(FxHashMap<&'static str, Vec<(Option<&'static str>, Directive)>>);

impl Directives {
    pub fn add(&mut self, dialect: Option<&'static str>, directive: Directive) {
        self.0.entry(directive.name).or_default().push((dialect, directive));
    }

    pub(super) fn find(&self, dialect: &str, name: &str, arguments: &[Argument]) -> Option<Directive> {
        let fits = |directive: &Directive| directive.slots.iter().copied().eq(arguments.iter().map(Argument::slot));
        let named = self.0.get(name)?;
        let of = |wanted| named.iter().find(|(owner, directive)| *owner == wanted && fits(directive));
        of(Some(dialect)).or_else(|| of(None)).map(|(_, directive)| *directive)
    }
}

impl Argument {
    fn slot(&self) -> Slot {
        match self {
            Self::Operands(_) => Slot::Operand,
            Self::Types(_) => Slot::Type,
            Self::Attr(_) => Slot::Attr,
            Self::Regions(_) => Slot::Region,
            Self::Successors(_) => Slot::Successor,
            Self::AttrDict => Slot::AttrDict,
            Self::Text(_) => Slot::Text,
        }
    }

    fn is_variadic(&self) -> bool {
        matches!(self, Self::Operands(group) | Self::Types(group) | Self::Regions(group) | Self::Successors(group)
            if matches!(group.count, Count::Many | Count::Nested))
    }
}

macro_rules! argument {
    ($arguments:expr, $kind:pat => $value:expr) => {
        match &$arguments {
            $kind => $value,
            other => panic!("a directive's hook declared this argument as {:?}", other.slot()),
        }
    };
}

/// The arguments of a directive that is being parsed. A list holds one item for a single variable, and a `ref` holds
/// what was parsed earlier.
pub struct Slots<'s, 'a> {
    pub op: &'s mut OpState<'a>,
    pub(super) arguments: &'s [Argument],
    pub(super) parts: &'s mut Parts,
}

impl Slots<'_, '_> {
    pub fn count(&self) -> usize {
        self.arguments.len()
    }

    pub fn kind(&self, at: usize) -> Option<Slot> {
        self.arguments.get(at).map(Argument::slot)
    }

    pub fn is_variadic(&self, at: usize) -> bool {
        self.arguments[at].is_variadic()
    }

    pub fn operands(&mut self, at: usize) -> &mut Vec<Use> {
        argument!(self.arguments[at], Argument::Operands(group) => &mut self.parts.values[group.index].uses)
    }

    /// Adds one inner group to a variadic of variadics. The types of all inner groups form one list.
    pub fn add_operand_group(&mut self, at: usize, uses: impl IntoIterator<Item = Use>) {
        argument!(self.arguments[at], Argument::Operands(group) => self.parts.values[group.index].add_group(uses));
    }

    pub fn types(&mut self, at: usize) -> &mut Vec<Type> {
        argument!(self.arguments[at], Argument::Types(group) => &mut self.parts.values[group.index].types)
    }

    pub fn attr(&self, at: usize) -> Option<Attr> {
        argument!(self.arguments[at], Argument::Attr(index) => self.parts.attrs[*index])
    }

    pub fn attr_spec(&self, at: usize) -> &ir::spec::AttrSpec {
        argument!(self.arguments[at], Argument::Attr(index) => &self.op.info.spec.attributes[*index])
    }

    pub fn set_attr(&mut self, at: usize, value: impl Into<Option<Attr>>) {
        argument!(self.arguments[at], Argument::Attr(index) => self.parts.attrs[*index] = value.into());
    }

    /// A single region that is not added here is empty. No terminator is added.
    pub fn regions(&mut self, at: usize) -> &mut Vec<RegionId> {
        argument!(self.arguments[at], Argument::Regions(group) => &mut self.parts.regions[group.index])
    }

    pub fn successors(&mut self, at: usize) -> &mut Vec<Successor> {
        argument!(self.arguments[at], Argument::Successors(group) => &mut self.parts.successors[group.index])
    }

    pub fn text(&self, at: usize) -> &str {
        argument!(self.arguments[at], Argument::Text(text) => text)
    }
}

/// The arguments of a directive that is being printed.
#[derive(Clone, Copy)]
pub struct Filled<'s, 'a> {
    pub op: Op<'a>,
    pub(super) arguments: &'s [Argument],
}

impl<'s, 'a> Filled<'s, 'a> {
    pub fn count(self) -> usize {
        self.arguments.len()
    }

    pub fn kind(self, at: usize) -> Option<Slot> {
        self.arguments.get(at).map(Argument::slot)
    }

    pub fn is_variadic(self, at: usize) -> bool {
        self.arguments[at].is_variadic()
    }

    /// The operands of a [`Slot::Operand`], or the operands or results whose types a [`Slot::Type`] stands for.
    pub fn values(self, at: usize) -> Values<'a> {
        let group = argument!(self.arguments[at], Argument::Operands(group) | Argument::Types(group) => *group);
        print::values(self.op, group)
    }

    /// The inner groups of a variadic of variadics.
    pub fn value_groups(self, at: usize) -> Option<Vec<Values<'a>>> {
        let group = argument!(self.arguments[at], Argument::Operands(group) | Argument::Types(group) => *group);
        print::value_groups(self.op, group)
    }

    /// The attribute, or the default that MLIR stores when it is not written.
    pub fn attr(self, at: usize) -> Option<Attr> {
        argument!(self.arguments[at], Argument::Attr(index) => print::stored_attr(self.op, *index))
    }

    pub fn regions(self, at: usize) -> impl Iterator<Item = Region<'a>> + use<'a> {
        argument!(self.arguments[at], Argument::Regions(group) => print::regions(self.op, *group))
    }

    pub fn successors(self, at: usize) -> impl Iterator<Item = Block<'a>> + use<'a> {
        argument!(self.arguments[at], Argument::Successors(group) => print::successors(self.op, *group))
    }

    pub fn text(self, at: usize) -> &'s str {
        argument!(self.arguments[at], Argument::Text(text) => text)
    }
}
