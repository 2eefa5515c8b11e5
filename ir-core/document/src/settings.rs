//! What the user has said about a file.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub allow_unregistered_dialects: bool,
    /// Whether the file is meant for translation to LLVM IR.
    pub translate: bool,
    /// Whether large constants and resources are kept, as printing needs.
    pub keep_payloads: bool,
}
