//! `tosa`.

mod bare_enums;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    bare_enums::register(&mut hooks.syntax);
}
