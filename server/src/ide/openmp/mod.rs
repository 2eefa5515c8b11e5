//! Editor features for OpenMP.

mod treatment;

pub(super) use treatment::{about_lowering, kernel_lenses};
