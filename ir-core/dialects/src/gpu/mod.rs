//! `gpu`.

mod attributes;
mod directives;
mod kernel_syntax;
mod kernels;
mod memory;
mod subgroups;
mod types;

pub(crate) use memory::{address_space, is_workgroup_memory};

use crate::Hooks;

/// How many leading arguments of a kernel's body, behind those of its signature, are workgroup memory.
const WORKGROUP_COUNT: &str = "workgroup_attributions";

pub(crate) fn register(hooks: &mut Hooks) {
    types::register(hooks);
    attributes::register(hooks);
    directives::register(&mut hooks.syntax);
    kernel_syntax::register(&mut hooks.syntax);
    kernels::register(&mut hooks.verify);
    memory::register(&mut hooks.verify);
    subgroups::register(hooks);
}
