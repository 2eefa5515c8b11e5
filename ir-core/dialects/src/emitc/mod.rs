//! `emitc`.

mod control;
mod symbols;
mod syntax;
mod types;
mod values;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    types::register(hooks);
    syntax::register(&mut hooks.syntax);
    control::register(&mut hooks.verify);
    symbols::register(&mut hooks.verify);
    values::register(&mut hooks.verify);
}
