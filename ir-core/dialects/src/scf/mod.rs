//! `scf`.

mod flow;
pub(crate) mod fold;
pub(crate) mod parse;
pub(crate) mod print;
pub(crate) mod verify;

use crate::Hooks;

/// The lower bounds, upper bounds and steps of `scf.forall`: each an attribute, and the operands for its gaps.
const FORALL_LISTS: [(&str, &str); 3] = [
    ("staticLowerBound", "dynamicLowerBound"),
    ("staticUpperBound", "dynamicUpperBound"),
    ("staticStep", "dynamicStep"),
];

pub(crate) fn register(hooks: &mut Hooks) {
    parse::register(&mut hooks.syntax);
    print::register(&mut hooks.syntax);
    flow::register(&mut hooks.verify);
    verify::register(&mut hooks.verify);
}
