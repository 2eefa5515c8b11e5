//! The hand-written checks of `fir`.
//!
//! Those that Flang makes only under `--strict-fir-volatile-verifier` are left out, so the ops that have some are not
//! marked complete. Where Flang refuses an op without a word, we say what is wrong.

mod arrays;
mod boxes;
mod control;
mod conversions;
mod memory;
mod variables;

use ir::{Op, OpName};
pub(crate) use variables::declaration;
use verify::Hooks;

use super::types::{FirType, Kind};
use crate::related_ops::made_by;

pub(super) fn register(hooks: &mut Hooks) {
    arrays::register(hooks);
    boxes::register(hooks);
    control::register(hooks);
    conversions::register(hooks);
    memory::register(hooks);
    variables::register(hooks);
}

/// The op that defines the operand `name`, if it is a `wanted`.
fn source_of<'a>(op: Op<'a>, name: &str, wanted: OpName) -> Option<Op<'a>> {
    made_by(op.operand(name)?, wanted)
}

pub(crate) fn length_count(op: Op<'_>) -> usize {
    op.operand_group("typeparams").len()
}

/// The rank of the operand `shape`, or 0 without one.
pub(crate) fn shape_rank(op: Op<'_>) -> Option<usize> {
    FirType::of_operand(op, "shape").map_or(Some(0), FirType::shape_rank)
}

/// The type inside all references, arrays and vectors. It stops at a box.
fn innermost(mut ty: FirType<'_>) -> FirType<'_> {
    while let Some(inner) = ty.inner().filter(|_| ty.is_reference() || matches!(ty.kind, Kind::Array | Kind::Vector)) {
        ty = inner;
    }
    ty
}

/// How many length parameters must be given for a scalar of this type.
fn open_lengths(scalar: FirType<'_>) -> usize {
    scalar.length_parameters().len() + usize::from(scalar.has_dynamic_length())
}
