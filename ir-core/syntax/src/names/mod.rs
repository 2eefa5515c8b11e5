//! Binding uses of `%names` to their definitions, as MLIR does.
//!
//! A use binds to the latest definition in scope, or else to the next one in the text, however deeply nested. Isolation
//! is a rule of the verifier, not a scope. Each unit is resolved by itself, except for a name that is also defined
//! outside all units: that one is resolved across the whole section. So we differ from MLIR only where a use would
//! bind forward into another unit, which is an error either way.

mod binder;
mod check;
mod focus;
mod groups;
mod index;

pub(crate) use binder::Binder;
pub use check::{check_names, merge_repeated_mismatches};
pub use index::Names;
