//! Which ops may remain after a conversion.

use std::sync::Arc;

use ir::{LazyMap, Op, OpMap, OpName, OpSet};

/// Says legal, illegal, or nothing. `C` is the conversion's type converter.
pub type Judge<C> = Arc<dyn Fn(Op<'_>, &C) -> Option<bool> + Send + Sync>;

pub enum Legality<C> {
    Legal,
    Illegal,
    /// The newest judge is asked first. If all abstain, the op is unknown.
    Dynamic(Vec<Judge<C>>),
}

impl<C> Legality<C> {
    pub fn when(judge: impl Fn(Op<'_>, &C) -> Option<bool> + Send + Sync + 'static) -> Self {
        Self::Dynamic(vec![Arc::new(judge)])
    }

    /// This entry, declared over an earlier one: judges stack, and anything else replaces.
    fn over(&self, earlier: Option<&Self>) -> Self {
        match (self, earlier) {
            (Self::Legal, _) => Self::Legal,
            (Self::Illegal, _) => Self::Illegal,
            (Self::Dynamic(new), Some(Self::Dynamic(old))) => Self::Dynamic([&old[..], new].concat()),
            (Self::Dynamic(new), _) => Self::Dynamic(new.clone()),
        }
    }

    fn judge(&self, op: Op<'_>, types: &C) -> Option<bool> {
        match self {
            Self::Legal => Some(true),
            Self::Illegal => Some(false),
            Self::Dynamic(judges) => judges.iter().rev().find_map(|judge| judge(op, types)),
        }
    }
}

/// An op is judged by the first entry that exists: its own, its dialect's, or the fallback.
pub struct Target<C> {
    ops: OpMap<Legality<C>>,
    dialects: Vec<(String, Legality<C>)>,
    fallback: Option<Legality<C>>,
    recursive: OpMap<Legality<C>>,
    /// Each op's place in `dialects`, so that its name is read once.
    dialect_of: LazyMap<OpName, Option<usize>>,
}

impl<C> Default for Target<C> {
    /// Every op is unknown.
    fn default() -> Self {
        let (ops, recursive) = Default::default();
        Self { ops, dialects: Vec::new(), fallback: None, recursive, dialect_of: LazyMap::default() }
    }
}

impl<C> Target<C> {
    pub fn ops(mut self, ops: impl Into<OpSet>, legality: Legality<C>) -> Self {
        for name in ops.into().iter() {
            self.ops.insert(name, legality.over(self.ops.get(name)));
        }
        self
    }

    pub fn dialect(mut self, name: &str, legality: Legality<C>) -> Self {
        let earlier = self.find_dialect(name).map(|index| self.dialects.remove(index).1);
        self.dialects.push((name.into(), legality.over(earlier.as_ref())));
        Self { dialect_of: LazyMap::default(), ..self }
    }

    pub fn fallback(self, legality: Legality<C>) -> Self {
        Self { fallback: Some(legality.over(self.fallback.as_ref())), ..self }
    }

    /// Nothing inside one of these ops is visited if the op is legal, and `condition` does not call it illegal.
    pub fn recursive(mut self, ops: impl Into<OpSet>, condition: Legality<C>) -> Self {
        for name in ops.into().iter() {
            self.recursive.insert(name, condition.over(self.recursive.get(name)));
        }
        self
    }

    /// Whether the op is legal, or `None` if it is unknown.
    pub fn judge(&self, op: Op<'_>, types: &C) -> Option<bool> {
        let by_dialect = || {
            let find = || self.find_dialect(op.dialect());
            let index = if op.is_registered() { *self.dialect_of.get_or_init(op.name(), find) } else { find() };
            index.map(|index| &self.dialects[index].1)
        };
        self.ops.get(dispatch_name(op)).or_else(by_dialect).or(self.fallback.as_ref())?.judge(op, types)
    }

    pub(super) fn is_recursively_legal(&self, op: Op<'_>, types: &C) -> bool {
        self.recursive.get(dispatch_name(op)).is_some_and(|condition| condition.judge(op, types) != Some(false))
            && self.judge(op, types) == Some(true)
    }

    fn find_dialect(&self, name: &str) -> Option<usize> {
        self.dialects.iter().position(|(dialect, _)| dialect == name)
    }
}

/// Targets and patterns can name ops that have no spec.
pub fn dispatch_name(op: Op<'_>) -> OpName {
    if op.is_registered() { op.name() } else { OpName::existing(op.name_text()).unwrap_or(OpName::UNREGISTERED) }
}
