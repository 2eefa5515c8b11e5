//! The verifiers of `llvm`.

mod attributes;
mod calls;
mod constants;
mod control_flow;
mod data_layout;
mod globals;
pub(crate) mod memory;
mod values;

use ir::{Op, Type, def_name, op_name};
use verify::Hooks;

use super::types::{self, Function};
use crate::related_ops::enclosing;

pub(super) fn register(hooks: &mut Hooks) {
    attributes::register(hooks);
    calls::register(hooks);
    constants::register(hooks);
    control_flow::register(hooks);
    globals::register(hooks);
    memory::register(hooks);
    values::register(hooks);
}

fn enclosing_function(op: Op<'_>) -> Option<Op<'_>> {
    enclosing(op, op_name!("llvm.func"))
}

/// The type of an `llvm.func`.
fn function_type(function: Op<'_>) -> Option<Function<'_>> {
    types::as_function(function.cx(), function.type_attr("function_type")?)
}

/// A member of a named struct can be unknown although the view saw only exact types.
fn doubted(op: Op<'_>, member: Type) -> Type {
    op.view.doubt_if(!member.is_exact());
    member
}

fn is_target_type(op: Op<'_>, ty: Type) -> bool {
    ty.is(op.cx(), def_name!("llvm.target"))
}

/// Whether it is a target extension type that has no zero and cannot be global. Only those of SPIR-V can.
fn lacks_zero(op: Op<'_>, ty: Type) -> bool {
    types::target_name(op.cx(), ty).is_some_and(|name| !name.starts_with(b"spirv."))
}
