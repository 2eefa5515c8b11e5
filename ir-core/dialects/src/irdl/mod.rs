//! `irdl`.

mod syntax;
mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
}
