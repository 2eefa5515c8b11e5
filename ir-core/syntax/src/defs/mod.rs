//! The types and attributes of dialects.

use ir::{Attr, Type};

use crate::{Parsed, Parser};

#[derive(Default)]
pub(crate) struct Hooks {}

impl Parser<'_> {
    /// At a `!name`: an alias or a dialect's type.
    pub(crate) fn extended_type(&mut self) -> Parsed<Type> {
        self.give_up()
    }

    /// At a `#name`: an alias or a dialect's attribute. `ty` is the type that the context gives it.
    pub(crate) fn extended_attr(&mut self, _ty: Option<Type>) -> Parsed<Attr> {
        self.give_up()
    }
}
