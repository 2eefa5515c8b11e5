//! `llvm`.

mod attributes;
mod dwarf;
pub(crate) mod fold;
mod keywords;
pub(crate) mod natives;
mod op_syntax;
mod type_syntax;
pub mod types;
pub(crate) mod verify;

use crate::Hooks;

/// Stands for an operand among the constant indices of `llvm.getelementptr`.
pub(crate) const DYNAMIC_INDEX: i64 = i32::MIN as i64;

pub(crate) fn register(hooks: &mut Hooks) {
    type_syntax::register(&mut hooks.syntax);
    attributes::register(&mut hooks.syntax);
    op_syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.natives.extend(natives::ALL);
}
