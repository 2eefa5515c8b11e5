//! `async`, whose own name is a keyword of Rust.

mod syntax;
mod verify;

use ir::{Context, Type, def_name};

use crate::Hooks;
use crate::params::held_type;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
}

fn token(cx: &Context) -> Type {
    cx.dialect_type(def_name!("async.token"), &[])
}

/// The `T` of an `!async.value<T>`.
fn payload(cx: &Context, ty: Type) -> Option<Type> {
    held_type(cx, ty, def_name!("async.value"))
}
