//! What can go wrong while reading.

use std::fmt;

use crate::Location;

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
