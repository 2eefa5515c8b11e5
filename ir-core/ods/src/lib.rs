//! MLIR's Operation Definition Specification: TableGen records to specs, and the bundled specs.
//!
//! C++ snippets in the records are parsed and translated, never run. One that cannot be read
//! becomes an unknown, and a record that cannot be imported costs only itself.

mod bundled;
mod cpp;
mod formats;
mod import;
mod index;
pub mod rewrite;
mod spec_file;
mod translate;

pub use bundled::{bundled, bundled_passes};
pub use formats::{FormatRule, matches_pattern, with_formats};
pub use import::{Import, ImportedDialect, Origins, Problem, import};
pub use spec_file::{SpecFile, encode};
pub use translate::Gaps;
