//! The output of `--mlir-print-ir-after-all` and its relatives.
//!
//! Between two banners there is one printed op, and then whatever else went to the same stream. That is told apart by
//! the printer's layout before anything is parsed, so a log can never spoil the IR.

mod check;
mod history;
mod pieces;
mod standalone;

pub use check::{Findings, check_dumps};
pub use history::{Banner, Dump, Dumps, Outcome};
pub(crate) use pieces::{Piece, keeps_body, pieces};

/// What a section holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    /// IR from the start of the file or from a `// -----` line.
    Source,
    /// A banner and the op below it.
    Dump,
    /// A module that follows a dump with no banner of its own, as a tool's final output does.
    Output,
    /// Text around dumps that is not IR. Its tables are empty.
    Log,
}
