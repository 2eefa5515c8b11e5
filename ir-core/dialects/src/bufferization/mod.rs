//! `bufferization`.

mod syntax;
mod verify;

use std::iter::repeat_n;

use ir::spec::Datum;
use ir::{Context, Type};

use crate::Hooks;
use crate::natives::of_type;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.infer_results("bufferization.dealloc", |inputs| {
        Some(repeat_n(Type::I1, inputs.operand_group("retained")?.len()).collect())
    });
    hooks.natives.push(("TensorLikeType", |cx, of| is_like(cx, of, Type::is_tensor)));
    hooks.natives.push(("BufferLikeType", |cx, of| is_like(cx, of, Type::is_memref)));
}

/// C++ attaches these interfaces to builtin types, and may do so to those of any dialect.
fn is_like<'a>(cx: &Context, arguments: &[Datum<'a>], test: fn(Type, &Context) -> bool) -> Datum<'a> {
    of_type(arguments, |ty| (test(ty, cx) || ty.is_exact() && ty.instance(cx).is_none()).then(|| test(ty, cx)))
}
