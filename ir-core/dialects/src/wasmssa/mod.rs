//! `wasmssa`.

mod syntax;
mod verify;

use ir::{Context, Type, def_name};
use smallvec::smallvec;

use crate::params::{held_type, type_holding};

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
    type_holding(cx, def_name!("wasmssa.local"), held)
}

/// The `T` of a `!wasmssa<local ref to T>`.
fn held_by(cx: &Context, local: Type) -> Option<Type> {
    held_type(cx, local, def_name!("wasmssa.local"))
}
