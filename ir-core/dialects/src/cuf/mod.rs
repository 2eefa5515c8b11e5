//! `cuf`, Flang's dialect for CUDA Fortran.

mod syntax;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
}
