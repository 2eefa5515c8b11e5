//! What a step found, as data. Ids of source ops belong to the IR that the pipeline was given.

use ir::{Name, OpId, OpName, TextRange, Type};
use smallvec::SmallVec;

pub type Types = SmallVec<[Type; 4]>;

#[derive(Clone, Debug, Default)]
pub struct StepReport {
    /// The ops that were replaced, folded or changed until they were legal. In analysis mode, those that could be.
    pub converted: Vec<Subject>,
    /// The ops that are not legal and that nothing made so.
    pub stuck: Vec<Stuck>,
    /// The conversions between types that were still needed when the step ended.
    pub materializations: Vec<Materialization>,
    /// The place of an op that an opaque rule converted. If there is one, the IR after the step is not known.
    pub opaque: Option<TextRange>,
    /// How many diagnostics the preview had when the pass ended, and before the verifier ran.
    pub diagnostics_end: usize,
}

/// An op as a step met it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    /// The op of the source IR that it is, or stands for.
    pub source: OpId,
    /// It differs from the name of `source` if an earlier step made the op.
    pub name: OpName,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stuck {
    pub op: Subject,
    /// Its id in the IR that the step worked on.
    pub id: OpId,
    pub cause: Cause,
    /// Whether it fails the step. Otherwise it stays as it is.
    pub is_error: bool,
}

/// Why an op could not be made legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    NoPattern,
    UnconvertibleType(Type),
    /// A pattern's own reason, as a clause: "it does not handle vectors of several dimensions".
    Declined(&'static str),
    /// A pattern made an op of this name, which got stuck in turn.
    Product(OpName, Box<Cause>),
}

impl Cause {
    /// For an op that is not as its pattern expects, which the verifier rules out for the bundled dialects.
    pub const MALFORMED: Cause = Cause::Declined("it does not have the form that its pattern expects");
    pub const NOT_ONE_TO_ONE: Cause = Cause::Declined("its pattern needs each type to convert to exactly one");
    pub const SEVERAL_DIMENSIONS: Cause = Cause::Declined("its pattern does not handle vectors of several dimensions");

    /// The cause at the end of a chain of products.
    pub fn root(&self) -> &Cause {
        match self {
            Cause::Product(_, cause) => cause.root(),
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaterializationKind {
    /// A block argument was converted, and an op that was not still needs its old type.
    Argument,
    /// A result was converted, and an op that was not still needs its old type.
    Source,
    /// A converted op needs an operand in a type that its producer does not give.
    Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Materialization {
    pub kind: MaterializationKind,
    pub value: ValuePlace,
    pub from: Types,
    pub to: Types,
    /// An op that needs it.
    pub user: Subject,
    /// Whether it left a cast. Otherwise the type converter built other ops, or failed.
    pub is_cast: bool,
}

/// A value as the source text has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValuePlace {
    /// With its `%`. Empty if the text does not name the value.
    pub name: Name,
    /// Its definition, or else the name of the op that it stems from.
    pub range: TextRange,
}
