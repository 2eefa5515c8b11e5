//! `spirv`.

mod attributes;
mod enums;
mod natives;
mod op_syntax;
mod structs;
mod type_syntax;
mod types;
mod verify;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    type_syntax::register(&mut hooks.syntax);
    attributes::register(&mut hooks.syntax);
    op_syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.natives.extend(natives::ALL);
    hooks.handwritten_types.push(("spirv", types::specs));
}
