//! `llvm`.

mod attributes;
mod dwarf;
pub(crate) mod fold;
mod natives;
mod type_syntax;
pub mod types;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    type_syntax::register(&mut hooks.syntax);
    attributes::register(&mut hooks.syntax);
    hooks.natives.extend(natives::ALL);
}
