//! What the user has said about a file.

#![expect(unpredictable_function_pointer_comparisons, reason = "a false difference only costs a fresh analysis")]

use lowering::openmp;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub allow_unregistered_dialects: bool,
    /// Whether the file is meant for translation to LLVM IR.
    pub translate: bool,
    /// The side that OpenMP offloading is analysed for, in place of the one that each module states.
    pub side: Option<openmp::Side>,
    /// Whether the file's pipeline has `omp-mark-declare-target`.
    pub marks_callees: bool,
    /// For the one check that is about another file. These crates have no file access of their own.
    pub is_missing_file: Option<fn(&str) -> bool>,
    /// Whether large constants and resources are kept, as printing needs.
    pub keep_payloads: bool,
    /// Whether the project pins a version of MLIR of its own, which may not be that of the bundled dialects.
    pub is_for_other_mlir: bool,
    /// The text of each IRDL file that a RUN line loads.
    pub irdl: Vec<std::sync::Arc<str>>,
    pub lit: crate::LitSettings,
}

impl Settings {
    pub fn openmp(&self) -> openmp::Options {
        let &Self { translate, side, marks_callees, is_missing_file, .. } = self;
        openmp::Options { translate, side, marks_callees, is_missing_file }
    }
}
