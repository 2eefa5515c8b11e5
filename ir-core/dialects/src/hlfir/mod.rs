//! `hlfir`, the dialect to which Flang first lowers Fortran.

mod syntax;
mod types;
mod verify;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    types::register(hooks);
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
}
