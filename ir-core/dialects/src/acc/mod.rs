//! `acc`, the dialect for OpenACC.
//!
//! Most clauses can be given once for each type of device. Such a clause is several attributes: the device types for
//! which it is only a keyword, those for which it has operands, and how many operands each of the latter has.

mod syntax;
mod verify;

use ir::{Attr, Context, def_name};

use crate::Hooks;
use crate::enum_attrs::enum_value;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
}

/// `#acc.device_type<none>`, which stands for a clause that no `device_type` precedes.
fn any_device(cx: &Context) -> Attr {
    enum_value(cx, def_name!("acc.device_type"), 0)
}
