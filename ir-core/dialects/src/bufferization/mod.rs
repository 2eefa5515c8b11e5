//! `bufferization`.

mod syntax;
mod verify;

use std::iter::repeat_n;

use ir::Type;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.infer_results("bufferization.dealloc", |inputs| {
        Some(repeat_n(Type::I1, inputs.operand_group("retained")?.len()).collect())
    });
}
