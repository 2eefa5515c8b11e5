//! `func`.

pub(crate) mod verify;

pub(crate) use self::verify::returned_types;
use crate::{Hooks, function_syntax};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.syntax.parse_op("func.func", function_syntax::parse_function);
    hooks.syntax.print_op("func.func", function_syntax::print_function);
    verify::register(&mut hooks.verify);
}
