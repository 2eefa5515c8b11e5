//! `wasmssa`.

mod syntax;
mod verify;

use ir::{Context, Type, def_name};
use smallvec::smallvec;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.infer_results("wasmssa.local", |inputs| {
        Some(smallvec![local_of(inputs.cx, inputs.attr("type")?.as_type(inputs.cx)?)])
    });
    hooks.infer_results(["wasmssa.local_get", "wasmssa.local_tee"], |inputs| {
        Some(smallvec![held_by(inputs.cx, *inputs.operands.first()?)?])
    });
}

fn local_of(cx: &Context, held: Type) -> Type {
    cx.dialect_type(def_name!("wasmssa.local"), &[Some(cx.type_attr(held))])
}

/// The `T` of a `!wasmssa<local ref to T>`.
fn held_by(cx: &Context, local: Type) -> Option<Type> {
    (*local.params_of(cx, def_name!("wasmssa.local"))?.first()?)?.as_type(cx)
}
