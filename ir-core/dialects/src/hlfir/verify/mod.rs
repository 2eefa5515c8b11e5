//! The hand-written checks of `hlfir`.
//!
//! Those that Flang makes only under `--strict-intrinsic-verifier` or `--strict-fir-volatile-verifier` are left out,
//! so the ops that have some are not marked complete.

mod assignments;
mod expressions;
mod intrinsics;
mod variables;

use ir::{Checked, Op, ensure};
use verify::Hooks;

use crate::fir::types::{FirType, Kind};
use crate::fir::verify::length_count;
use crate::shaped::may_be_equal;

pub(super) fn register(hooks: &mut Hooks) {
    assignments::register(hooks);
    expressions::register(hooks);
    intrinsics::register(hooks);
    variables::register(hooks);
}

/// The array or scalar that the operand `name` stands for.
fn object<'a>(op: Op<'a>, name: &str) -> Option<FirType<'a>> {
    FirType::of_operand(op, name).map(FirType::object)
}

fn may_have_same_extents(a: FirType<'_>, b: FirType<'_>) -> bool {
    a.extents().iter().zip(b.extents()).all(|(a, b)| may_be_equal(*a, *b))
}

/// An op that makes an entity is given all the length parameters of its elements.
fn has_lengths_of(op: Op<'_>, element: FirType<'_>) -> Checked {
    let (wanted, message) = match element.length_parameters().len() {
        _ if element.kind == Kind::Char => (1, "must be provided one length parameter when the result is a character"),
        0 => (0, "must not be provided length parameters if the result type does not have length parameters"),
        count => (count, "must be provided the same number of length parameters as in the result derived type"),
    };
    ensure!(op, length_count(op) == wanted, "{message}");
    Some(())
}
