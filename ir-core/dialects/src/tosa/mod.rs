//! `tosa`.

/// The full names of some of the dialect's ops.
macro_rules! ops {
    ($($name:ident)*) => { [$(concat!("tosa.", stringify!($name))),*] };
}

mod bare_enums;
mod syntax;
mod types;
mod verify;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    bare_enums::register(&mut hooks.syntax);
    syntax::register(&mut hooks.syntax);
    types::register(hooks);
    verify::register(&mut hooks.verify);
}
