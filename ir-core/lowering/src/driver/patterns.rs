//! Patterns, and what they are given.

use std::ops::Range;
use std::sync::Arc;

use ir::{OpId, OpMap, OpName, OpSet, ValueId};
use smallvec::SmallVec;

use super::{Rewriter, Values};
use crate::Cause;

/// A pattern that fails may have changed anything. The driver undoes it.
pub type Rewritten<T = ()> = Result<T, Cause>;

/// The op that a pattern is asked to rewrite.
pub struct Match {
    pub op: OpId,
    /// In converted types, unless the pattern was added as [`Operands::Original`] or [`Operands::Latest`].
    pub operands: Values,
    /// Where the values of each original operand end in `operands`. Only for [`Operands::Spread`].
    pub(super) ends: SmallVec<[u32; 4]>,
}

impl Match {
    /// The operands of an op that has exactly `N`.
    pub fn exactly<const N: usize>(&self) -> Rewritten<[ValueId; N]> {
        self.operands[..].try_into().map_err(|_| Cause::MALFORMED)
    }

    /// The values that stand for a run of the op's operands.
    pub fn part(&self, operands: Range<usize>) -> Rewritten<&[ValueId]> {
        let start_of = |index: usize| match index.checked_sub(1) {
            Some(previous) if !self.ends.is_empty() => self.ends.get(previous).map_or(usize::MAX, |&end| end as usize),
            _ => index,
        };
        self.operands.get(start_of(operands.start)..start_of(operands.end)).ok_or(Cause::MALFORMED)
    }
}

/// How a pattern wants the operands of its op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    /// In converted types, one value each. The pattern is not tried if a type converts to several, or to none.
    Converted,
    /// In converted types, with any number of values each.
    Spread,
    /// The values that have replaced them, whatever their types: MLIR's conversion pattern without a converter.
    Latest,
    /// As the op has them: MLIR's plain rewrite pattern.
    Original,
}

type Body<C> = dyn Fn(&mut Rewriter<'_, '_, C>, &Match) -> Rewritten + Send + Sync;

pub(super) struct Pattern<C> {
    pub operands: Operands,
    pub body: Box<Body<C>>,
}

/// The patterns of an op are tried from the last added to the first. `C` is their type converter.
pub struct Patterns<C> {
    by_op: OpMap<Vec<Arc<Pattern<C>>>>,
    by_dialect: Vec<(&'static str, Arc<Pattern<C>>)>,
}

impl<C> Default for Patterns<C> {
    fn default() -> Self {
        Self { by_op: OpMap::default(), by_dialect: Vec::new() }
    }
}

impl<C> Patterns<C> {
    /// Adds a pattern that takes [`Operands::Converted`].
    pub fn add(
        &mut self,
        ops: impl Into<OpSet>,
        body: impl Fn(&mut Rewriter<'_, '_, C>, &Match) -> Rewritten + Send + Sync + 'static,
    ) {
        self.add_with(Operands::Converted, ops, body);
    }

    pub fn add_with(
        &mut self,
        operands: Operands,
        ops: impl Into<OpSet>,
        body: impl Fn(&mut Rewriter<'_, '_, C>, &Match) -> Rewritten + Send + Sync + 'static,
    ) {
        let pattern = Arc::new(Pattern { operands, body: Box::new(body) });
        ops.into().iter().for_each(|name| self.by_op.get_or_default(name).push(pattern.clone()));
    }

    /// Adds a pattern for the ops of a dialect that have none of their own.
    pub fn add_for_dialect(
        &mut self,
        dialect: &'static str,
        body: impl Fn(&mut Rewriter<'_, '_, C>, &Match) -> Rewritten + Send + Sync + 'static,
    ) {
        self.by_dialect.push((dialect, Arc::new(Pattern { operands: Operands::Converted, body: Box::new(body) })));
    }

    pub fn handles(&self, name: OpName) -> bool {
        !self.of(name).is_empty()
    }

    pub(super) fn of(&self, name: OpName) -> &[Arc<Pattern<C>>] {
        let by_dialect = || self.by_dialect.iter().find(|(dialect, _)| *dialect == name.dialect());
        match self.by_op.get(name) {
            Some(patterns) => patterns,
            None => by_dialect().map_or(&[], |(_, pattern)| std::slice::from_ref(pattern)),
        }
    }
}
