//! `func`.

pub(crate) mod verify;

use crate::form_parts::add_form;
use crate::{Hooks, function_syntax};

pub(crate) fn register(hooks: &mut Hooks) {
    add_form(&mut hooks.syntax, "func.func", function_syntax::parse_function, function_syntax::print_function);
    verify::register(&mut hooks.verify);
}
