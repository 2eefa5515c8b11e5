//! Checking the names of ops and dialects in a target.

use ir::{OpName, Registry};

use super::{Checked, Word};
use crate::pipeline::with_nearest;

pub(super) struct Names<'a> {
    pub registry: &'a Registry,
    pub allows_unregistered_dialects: bool,
}

pub(super) enum Named {
    Dialect,
    Op(OpName),
}

impl Names<'_> {
    pub fn any(&self, word: &Word) -> Checked<Named> {
        let (name, mnemonic) = word.text.split_once('.').map_or((&*word.text, None), |(name, op)| (name, Some(op)));
        match self.registry.dialect(name) {
            None if !self.allows_unregistered_dialects => {
                let error = word.error(format!("the dialect '{name}' is not loaded"));
                let error = with_nearest(*error, name, self.registry.dialect_names().into_iter());
                Err(Box::new(error.with_note(None, "allow-unregistered-dialect = true lets a target name any dialect")))
            }
            _ if mnemonic.is_none() => Ok(Named::Dialect),
            Some(dialect) if self.registry.op_named(&word.text).is_none() => {
                let error = word.error(format!("the dialect '{name}' has no op '{}'", word.text));
                Err(with_nearest(*error, &word.text, dialect.source.op_names().into_iter()))
            }
            _ => Ok(Named::Op(OpName::new(&word.text))),
        }
    }

    pub fn op(&self, word: &Word) -> Checked<OpName> {
        match self.any(word)? {
            Named::Op(op) => Ok(op),
            Named::Dialect => Err(word.error(format!("expected the name of an op, not the dialect '{}'", word.text))),
        }
    }

    /// One op, or all ops of a loaded dialect.
    pub fn ops(&self, word: &Word) -> Checked<Vec<OpName>> {
        match self.registry.dialect(&word.text) {
            Some(dialect) => Ok(dialect.source.op_names().into_iter().map(OpName::new).collect()),
            None => Ok(vec![self.op(word)?]),
        }
    }
}
