//! Builtin types, attributes and locations.

use ir::{Attr, NamedAttr, Type};
use smallvec::SmallVec;

use crate::{Parsed, Parser};

impl Parser<'_> {
    /// Any type. Callers use [`Parser::ty`], which remembers spellings.
    pub(crate) fn uncached_type(&mut self) -> Parsed<Type> {
        self.extended_type()
    }

    /// Any attribute.
    pub fn attr(&mut self) -> Parsed<Attr> {
        self.extended_attr(None)
    }

    /// `{name = value, ...}`, added to `attrs`.
    pub fn attr_dict(&mut self, _attrs: &mut SmallVec<[NamedAttr; 2]>) -> Parsed {
        self.give_up()
    }

    /// What is inside `loc(...)`.
    pub fn location(&mut self) -> Parsed<Attr> {
        self.give_up()
    }

    /// A whole `{-# ... #-}` block.
    pub(crate) fn file_metadata(&mut self) -> Parsed {
        self.give_up()
    }
}
