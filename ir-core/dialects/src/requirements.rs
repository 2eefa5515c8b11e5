//! Verifiers of types and attributes, whose error is MLIR's message.

use std::fmt::Display;

pub(crate) fn require(holds: bool, message: impl Display) -> Result<(), String> {
    if holds { Ok(()) } else { Err(message.to_string()) }
}

/// The message of the first condition that does not hold.
pub(crate) fn first_fault<'a>(conditions: impl IntoIterator<Item = (bool, &'a str)>) -> Result<(), String> {
    conditions.into_iter().try_for_each(|(holds, message)| require(holds, message))
}
