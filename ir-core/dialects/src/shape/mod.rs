//! `shape`.

mod inference;
mod syntax;
mod verify;

use ir::{Context, Type, def_name};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    inference::register(hooks);
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
}

fn is_size(cx: &Context, ty: Type) -> bool {
    ty.is(cx, def_name!("shape.size"))
}

fn is_shape(cx: &Context, ty: Type) -> bool {
    ty.is(cx, def_name!("shape.shape"))
}

fn is_size_or_index(cx: &Context, ty: Type) -> bool {
    ty == Type::INDEX || is_size(cx, ty)
}

/// The length of a one-dimensional tensor of indices.
fn extent_count(cx: &Context, ty: Type) -> Option<i64> {
    match ty.shape(cx)? {
        [count] if ty.is_tensor(cx) && ty.element(cx) == Some(Type::INDEX) => Some(*count),
        _ => None,
    }
}
