//! `cuf`, Flang's dialect for CUDA Fortran.

mod syntax;
mod verify;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
}
