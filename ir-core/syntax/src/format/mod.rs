//! The declarative assembly formats of ops. A format is compiled once, and then interpreted to parse and to print.

mod attribute;
mod compile;
mod directive;
mod form;
mod parse;
mod print;
mod properties;
mod resolution;
mod resolve;
mod spacing;

use ir::spec::{Arity, OpSpec, ValueSpec};
use ir::{DefName, OpName};

pub(crate) use directive::Directives;
pub use directive::{Directive, Filled, ParseDirective, PrintDirective, Slot, Slots};
pub use form::{FormKind, FormPart};
pub(crate) use parse::Memos;
use resolution::Resolution;

use crate::Tok;

pub(crate) struct OpFormat {
    elements: Vec<Element>,
    resolution: Resolution,
    /// By attribute: whether the format spells it, so that `attr-dict` does not.
    spelled_attrs: Vec<bool>,
    has_prop_dict: bool,
    /// Whether an attribute holds the sizes of some groups of operands.
    has_operand_sizes: bool,
    terminator: Option<OpName>,
}

struct Element {
    item: Item,
    /// Whether a blank is printed before it.
    is_spaced: bool,
}

/// What the constraint of a single value asks of its written type.
enum TypeClass {
    /// A dialect's type, whose prefix may be left out.
    Def(DefName),
    Builtin(ir::spec::Class),
    /// It may have a short form that only its C++ knows.
    Native,
}

enum Item {
    Token(Tok),
    Keyword(Box<str>),
    /// An empty literal, or one that holds a blank.
    Blank(bool),
    Newline,
    Attr(AttrVariable),
    Operands(Group),
    Types(Group, Option<TypeClass>),
    FunctionalType(Group, Group),
    Regions(Group),
    Successors(Group),
    AttrDict {
        has_keyword: bool,
    },
    PropDict,
    Custom(Box<Custom>),
    Optional(Box<Optional>),
    /// The clauses of an `oilist`. Each starts with its literal.
    Clauses(Vec<Vec<Element>>),
    /// A unit attribute that the literals around it stand for.
    Flag(usize),
}

/// A variable, or a directive such as `operands` that stands for all variables of a kind.
///
/// Values are numbered: the spec's operands, its results, `operands`, `results`. Regions and successors are numbered as
/// in the spec, with `regions` or `successors` last.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Group {
    index: usize,
    count: Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Count {
    One,
    Optional,
    Many,
    Nested,
}

#[derive(Clone, Copy)]
struct AttrVariable {
    index: usize,
    /// The dialect attribute whose prefix may be left out.
    stripped: Option<DefName>,
    is_qualified: bool,
    /// Whether the text may lack it at this place.
    may_be_absent: bool,
}

struct Custom {
    directive: Directive,
    arguments: Vec<Argument>,
}

enum Argument {
    Operands(Group),
    Types(Group),
    Attr(usize),
    Regions(Group),
    Successors(Group),
    AttrDict,
    Text(String),
}

struct Optional {
    then: Vec<Element>,
    otherwise: Vec<Element>,
    /// The group is printed if any of these is present.
    anchor: Vec<Presence>,
    /// Whether the anchor is in `otherwise`.
    is_inverted: bool,
}

#[derive(Clone, Copy)]
enum Presence {
    Values(Group),
    Attr(usize),
    Regions(Group),
    Successors(Group),
}

impl Count {
    fn of(arity: &Arity) -> Self {
        match arity {
            Arity::Single => Self::One,
            Arity::Optional => Self::Optional,
            Arity::Variadic => Self::Many,
            Arity::VariadicOfVariadic(_) => Self::Nested,
        }
    }
}

/// The index of the group `operands`. That of `results` follows it.
fn all_operands(spec: &OpSpec) -> usize {
    spec.operands.len() + spec.results.len()
}

fn value_spec(spec: &OpSpec, group: usize) -> Option<&ValueSpec> {
    spec.operands.get(group).or_else(|| spec.results.get(group - spec.operands.len()))
}

impl Item {
    fn is_layout(&self) -> bool {
        matches!(self, Self::Blank(_) | Self::Newline)
    }

    fn literal(&self) -> Option<&str> {
        match self {
            Self::Token(token) => token.spelling(),
            Self::Keyword(keyword) => Some(keyword),
            _ => None,
        }
    }

    /// Adds the parts of the op that it shows.
    fn add_shown(&self, parts: &mut Vec<Presence>) {
        match self {
            Self::Attr(AttrVariable { index, .. }) | Self::Flag(index) => parts.push(Presence::Attr(*index)),
            Self::Operands(group) | Self::Types(group, _) | Self::FunctionalType(group, _) => {
                parts.push(Presence::Values(*group));
            }
            Self::Regions(group) => parts.push(Presence::Regions(*group)),
            Self::Successors(group) => parts.push(Presence::Successors(*group)),
            Self::Custom(custom) => parts.extend(custom.arguments.iter().filter_map(Argument::presence)),
            Self::Optional(group) => {
                group.then.iter().chain(&group.otherwise).for_each(|inner| inner.item.add_shown(parts));
            }
            Self::Clauses(clauses) => clauses.iter().flatten().for_each(|inner| inner.item.add_shown(parts)),
            _ => {}
        }
    }
}

impl Argument {
    fn presence(&self) -> Option<Presence> {
        Some(match self {
            Self::Operands(group) | Self::Types(group) => Presence::Values(*group),
            Self::Attr(index) => Presence::Attr(*index),
            Self::Regions(group) => Presence::Regions(*group),
            Self::Successors(group) => Presence::Successors(*group),
            Self::AttrDict | Self::Text(_) => return None,
        })
    }
}
