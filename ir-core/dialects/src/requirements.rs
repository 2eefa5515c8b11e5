//! Verifiers, as tables of checks and lists of conditions.

use verify::{Hook, Hooks};

/// Gives each op a check that covers all of its verifier.
pub(crate) fn add_complete(hooks: &mut Hooks, checks: &[(&'static str, Hook)]) {
    for &(name, check) in checks {
        hooks.op(name, check).complete(name);
    }
}

/// The message of the first condition that does not hold.
pub(crate) fn first_fault<'a>(conditions: impl IntoIterator<Item = (bool, &'a str)>) -> Result<(), String> {
    conditions.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, message)| Err(message.to_owned()))
}
