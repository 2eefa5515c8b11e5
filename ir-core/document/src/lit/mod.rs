//! The comments of a lit test: expectations for `--verify-diagnostics`, and directives for FileCheck.

mod directive;
mod expectation;
mod file_check;
mod reach;
mod verdict;

pub(crate) use expectation::MARK as EXPECTATION_MARK;
pub use expectation::{Expectation, Expected};
pub use file_check::{CheckRun, CheckRuns, FileCheck, Variable};
pub use verdict::Matches;

use crate::Split;

/// What the RUN lines say about how the file is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LitSettings {
    pub split: Split,
    pub verification: Verification,
    /// Whether `--verify-diagnostics=only-expected` lets other diagnostics pass.
    pub is_lenient: bool,
    pub check_runs: CheckRuns,
}

/// What becomes of expectations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verification {
    /// They are only comments.
    Off,
    /// They may be met by a tool or a pass that we do not know, so an unmet one proves nothing.
    #[default]
    Open,
    /// They must be met by the parser, the verifier or the previewed pipeline.
    ByPipeline,
    /// They must be met by the parser or the verifier.
    ByVerifier,
}
