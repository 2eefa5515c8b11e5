//! Editor features for OpenMP.

mod clauses;
mod header;
mod outer_values;
mod treatment;

pub(super) use clauses::{clause_hover, clauses_allowed_at};
pub(super) use outer_values::outer_value_fixes;
pub(super) use treatment::{about_lowering, kernel_lenses};
