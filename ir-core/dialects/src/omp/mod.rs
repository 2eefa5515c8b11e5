//! OpenMP: syntax, verifiers, and what both they and the lowering need to know about constructs.

mod clauses;
mod kernel;
mod syntax;
mod verify;

use std::sync::LazyLock;

pub use clauses::*;
use ir::{LazyMap, Op, OpName, op_set};
pub use kernel::{Kernel, Obstacle, Shape};

use crate::Hooks;
pub use crate::enum_attrs::{enum_attr, keyword, keyword_of};
pub use crate::related_ops::{declaration, enclosing};

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
}

/// The unit attribute on each member of a composite construct.
pub const COMPOSITE: &str = "omp.composite";

/// Whether the op is of this dialect. It also holds for ops that a user's newer `.td` files add.
pub fn is_omp(op: Op<'_>) -> bool {
    static IS_OMP: LazyLock<LazyMap<OpName, bool>> = LazyLock::new(LazyMap::default);
    *IS_OMP.get_or_init(op.name(), || op.name().dialect() == "omp")
}

pub fn is_loop_wrapper(op: Op<'_>) -> bool {
    op_set!["omp.distribute", "omp.loop", "omp.simd", "omp.taskloop", "omp.workshare.loop_wrapper", "omp.wsloop"]
        .contains(op.name())
}

/// The op that a loop wrapper holds.
pub fn wrapped(wrapper: Op<'_>) -> Option<Op<'_>> {
    wrapper.body()?.ops().next()
}

/// The ops that give a loop handle its loop.
pub fn generators(handle: ir::Value<'_>) -> impl Iterator<Item = Op<'_>> {
    loop_uses(handle, &["cli", "generatees"])
}

/// An op for each use of a loop handle as one of the operands called `roles`.
fn loop_uses<'a>(handle: ir::Value<'a>, roles: &'static [&str]) -> impl Iterator<Item = Op<'a>> {
    let mut last = None;
    handle.users().filter(move |user| last.replace(user.id) != Some(user.id)).flat_map(move |user| {
        roles.iter().flat_map(move |role| variables(user, role)).filter(move |used| *used == handle).map(move |_| user)
    })
}
