//! What can go wrong while reading.

use std::fmt;

use crate::source::{Files, Position};
use crate::{Location, limits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub location: Location,
    /// The record that the error cost, and where it is defined.
    pub record: Option<(String, Location)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The callback had no file for this path, given as the `include` spells it.
    MissingInclude(String),
    /// A statement could not be parsed, and was skipped.
    Syntax,
    /// A record or statement could not be evaluated, and was dropped.
    Evaluation,
    /// An `assert` failed. Its record is kept.
    Assertion,
    /// The input went past one of the reader's limits.
    Limit,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)?;
        match &self.record {
            Some((name, location)) => write!(f, " (in '{name}' at {location})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// An [`Error`] whose lines and columns are not worked out yet.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// LLVM would leave the expression unresolved, which it allows in an anonymous record's unused field.
    pub unresolved: bool,
    pub kind: ErrorKind,
    pub message: String,
    pub at: Position,
    pub record: Option<(String, Position)>,
}

pub(crate) type Result<T> = std::result::Result<T, Box<Fault>>;

impl Fault {
    pub fn new(kind: ErrorKind, at: Position, message: impl Into<String>) -> Box<Self> {
        let mut message = message.into();
        message.truncate(message.floor_char_boundary(limits::MESSAGE_BYTES));
        message.shrink_to_fit();
        Box::new(Self { kind, message, at, record: None, unresolved: false })
    }

    pub fn unresolved_if(mut self: Box<Self>, unresolved: bool) -> Box<Self> {
        self.unresolved = unresolved;
        self
    }

    pub fn limit(at: Position, what: &str, limit: usize) -> Box<Self> {
        Self::new(ErrorKind::Limit, at, format!("{what} exceeds the limit of {limit}"))
    }
}

#[derive(Default)]
pub(crate) struct Faults(Vec<Fault>);

impl Faults {
    pub fn push(&mut self, fault: Fault) {
        if self.0.len() < limits::ERRORS {
            self.0.push(fault);
        }
    }

    pub fn into_errors(self, files: &Files) -> Vec<Error> {
        let locate = |fault: Fault| Error {
            kind: fault.kind,
            message: fault.message,
            location: files.locate(fault.at),
            record: fault.record.map(|(name, at)| (name, files.locate(at))),
        };
        self.0.into_iter().map(locate).collect()
    }
}
