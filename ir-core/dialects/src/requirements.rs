//! The verifier of a type or an attribute, as a list of conditions.

/// The message of the first condition that does not hold.
pub(crate) fn first_fault<'a>(conditions: impl IntoIterator<Item = (bool, &'a str)>) -> Result<(), String> {
    conditions.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, message)| Err(message.to_owned()))
}
