//! Tests that drive the built binary, as a shell and an editor do.

mod actions;
mod cli;
mod client;
mod completion;
mod configuration;
mod diagnostics;
mod dumps;
mod editor;
mod expectations;
mod formatting;
mod frames;
mod hover;
mod inlay_hints;
mod lit;
mod lowering;
mod navigation;
mod openmp;
mod outline;
mod previews;
mod protocol;
mod quick_fixes;
mod rename;
mod semantic_tokens;
mod signature_help;
mod structure;

const BINARY: &str = env!("CARGO_BIN_EXE_mlir-analyzer");
