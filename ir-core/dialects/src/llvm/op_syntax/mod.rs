//! The hand-written syntax of the ops of `llvm`. Each parser has its printer beside it.

mod calls;
mod directives;
mod instructions;
mod symbols;

use ir::Op;
use syntax::{Hooks, Printer};

pub(super) fn register(hooks: &mut Hooks) {
    calls::register(hooks);
    directives::register(hooks);
    instructions::register(hooks);
    symbols::register(hooks);
}

/// The dictionary without `elided`, and without fast-math flags that are `none`.
fn print_attrs<'a>(out: &mut Printer<'a>, op: Op<'a>, elided: &[&str]) {
    let no_flags = (op.enum_attr("fastmathFlags") == Some(0)).then_some("fastmathFlags");
    out.attr_dict(op, &[elided, no_flags.as_slice()].concat());
}
