//! The OpenMP clauses that an op still allows.

use ir::TextRange;

use super::{CompletionKind, Request};
use crate::ide::openmp::clauses_allowed_at;

impl Request<'_> {
    /// Returns whether the word is where a clause can start.
    pub(super) fn offer_clauses(&mut self, word: TextRange) -> bool {
        let Some(allowed) = clauses_allowed_at(self.code, word) else { return false };
        allowed
            .into_iter()
            .for_each(|(keyword, detail)| self.offer(&keyword, CompletionKind::Keyword, || Some(detail)));
        true
    }
}
