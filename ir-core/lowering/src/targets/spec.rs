//! A target as the user wrote it. Nothing in it has been checked.

use ir::{Diagnostic, Rule, TextRange};

use crate::MaterializationKind;
use crate::driver::Mode;

/// Each list of names holds ops and whole dialects.
#[derive(Clone, Debug)]
pub struct TargetSpec {
    pub mode: Mode,
    pub legal: Vec<Word>,
    pub illegal: Vec<Word>,
    pub legal_if_types_are: Vec<Word>,
    /// Legal ops whose insides are not visited.
    pub recursively_legal: Vec<Word>,
    /// For ops that no list names. Without it they are unknown.
    pub other_ops: Option<Verdict>,
    /// The first that matches holds. A type that none matches stays as it is.
    pub types: Vec<TypeRule>,
    /// The op that builds each kind. A kind that is not here does not exist.
    pub materializations: Vec<(MaterializationKind, Word)>,
    pub renames: Vec<(Word, Word)>,
    /// Ops that are legal if their types are, and that are rebuilt with converted types if not.
    pub retyped: Vec<Word>,
    pub opaque: Vec<OpaqueRule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Legal,
    Illegal,
    LegalIfTypesAre,
}

#[derive(Clone, Debug)]
pub struct TypeRule {
    /// A type, in which each `$name` stands for any text with balanced brackets.
    pub from: Word,
    /// Any number of types, with commas between them. Unset if the type is unconvertible.
    pub to: Option<Word>,
}

/// A pattern in C++, of which only the names of the ops that it makes are known.
#[derive(Clone, Debug)]
pub struct OpaqueRule {
    pub ops: Vec<Word>,
    pub produces: Vec<Word>,
}

/// A string of the configuration, and its place there.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub range: TextRange,
}

impl Word {
    pub(super) fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::new(Rule::Configuration, self.range, message))
    }
}
