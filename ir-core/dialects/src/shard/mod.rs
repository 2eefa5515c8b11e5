//! `shard`.

mod collectives;
mod grid;
mod syntax;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    grid::register(&mut hooks.verify);
    collectives::register(&mut hooks.verify);
}
