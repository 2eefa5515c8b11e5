//! The declarative assembly formats of ops.

use ir::OpInfo;

use crate::{OpState, Parsed, Parser};

#[derive(Default)]
pub(crate) struct Hooks {}

pub(crate) struct OpFormat {}

impl OpFormat {
    /// `None` if the format needs something that we lack, which makes the op opaque.
    pub fn compile(_info: &OpInfo, _hooks: &crate::Hooks) -> Option<OpFormat> {
        None
    }

    pub fn parse<'a>(&'a self, p: &mut Parser<'a>, _op: &mut OpState<'a>) -> Parsed {
        p.give_up()
    }
}

impl<'a> Parser<'a> {
    /// Takes in the `<...>` of a registered op in generic form, once its other attributes are known.
    pub(crate) fn set_properties(&mut self, op: &mut OpState<'a>, properties: Option<ir::Attr>) -> Parsed {
        for &(name, value) in properties.and_then(|properties| properties.as_dictionary(self.cx)).unwrap_or_default() {
            op.new.set_attr(name, value);
        }
        Ok(())
    }
}
