//! `tensor`. All of its ops have declarative formats.

mod construction;
pub(crate) mod fold;
mod reshapes;
mod slices;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    for register in [construction::register, reshapes::register, slices::register] {
        register(&mut hooks.verify);
    }
}
