//! What the user has said about a file.

use lowering::openmp;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub allow_unregistered_dialects: bool,
    /// Whether the file is meant for translation to LLVM IR.
    pub translate: bool,
    /// The side that OpenMP offloading is analysed for, in place of the one that each module states.
    pub side: Option<openmp::Side>,
    /// Whether large constants and resources are kept, as printing needs.
    pub keep_payloads: bool,
}

impl Settings {
    pub fn openmp(&self) -> openmp::Options {
        openmp::Options { translate: self.translate, side: self.side }
    }
}
