//! Hand-written inference of result types. The parser and the verifier share it, so it sees only types and attributes.

use std::cell::Cell;
use std::fmt::Display;

use smallvec::SmallVec;

use crate::view::segment;
use crate::{Attr, Context, Name, NamedAttr, OpInfo, Traits, Type, find_attr};

/// An `inferReturnTypes`. The inputs may not have been verified. `None` means that the types cannot be told, unless it
/// comes from [`Inputs::fail`].
pub type InferResults = fn(&Inputs<'_>) -> Option<SmallVec<[Type; 4]>>;

pub struct Inputs<'a> {
    pub cx: &'a Context,
    pub info: &'a OpInfo,
    /// The types of all operands.
    pub operands: &'a [Type],
    pub attrs: &'a [NamedAttr],
    failure: Cell<Option<String>>,
}

impl<'a> Inputs<'a> {
    pub fn new(cx: &'a Context, info: &'a OpInfo, operands: &'a [Type], attrs: &'a [NamedAttr]) -> Self {
        Self { cx, info, operands, attrs, failure: Cell::new(None) }
    }

    /// The error holds the reason if inference fails, and none if it is undecided.
    pub fn infer(self, infer: InferResults) -> Result<SmallVec<[Type; 4]>, Option<String>> {
        let is_sure =
            self.operands.iter().all(|ty| ty.is_exact()) && self.attrs.iter().all(|(_, attr)| attr.is_exact());
        infer(&self).ok_or_else(|| self.failure.take().filter(|_| is_sure))
    }

    /// Fails with exactly this message.
    #[cold]
    pub fn fail<T>(&self, message: impl Display) -> Option<T> {
        self.failure.set(Some(message.to_string()));
        None
    }

    /// The type of the operand that ODS calls `name`.
    pub fn operand(&self, name: &str) -> Option<Type> {
        self.operand_group(name)?.first().copied()
    }

    pub fn operand_group(&self, name: &str) -> Option<&'a [Type]> {
        let (spec, is_sized) = (&self.info.spec, self.info.traits.contains(Traits::SIZED_OPERANDS));
        let sizes = is_sized.then_some(Name::OPERAND_SEGMENT_SIZES);
        self.operands.get(segment(
            self.cx,
            self.attrs,
            &spec.operands,
            sizes,
            self.operands.len(),
            spec.operand_index(name)?,
        )?)
    }

    /// A written attribute. Defaults are not filled in.
    pub fn attr(&self, name: &str) -> Option<Attr> {
        find_attr(self.cx, self.attrs, name)
    }
}
