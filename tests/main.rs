//! Tests that drive the built binary, as a shell and an editor do.

mod actions;
#[cfg(unix)]
mod bytecode;
mod capabilities;
#[cfg(unix)]
mod checkouts;
mod cli;
mod client;
mod completion;
mod configuration;
#[cfg(debug_assertions)]
mod containment;
mod control_flow;
mod diagnostics;
mod dialect_editing;
mod dialect_files;
mod dialect_formats;
mod dumps;
mod editor;
mod expectations;
mod formatting;
mod frames;
mod fuzz;
mod generated;
mod hover;
mod inlay_hints;
mod irdl_files;
mod known_projects;
mod lifecycle;
mod limits;
mod lit;
mod lowering;
#[path = "../ir-core/document/tests/document/mutation.rs"]
mod mutation;
mod navigation;
mod openmp;
mod outline;
mod previews;
mod protocol;
mod quick_fixes;
#[cfg(unix)]
mod readme;
mod reference;
mod rename;
mod rewrite_rules;
mod rules;
mod saved_files;
mod semantic_tokens;
mod signature_help;
mod structure;
#[path = "../server/src/lsp/uri.rs"]
mod uri;
mod uris;

const BINARY: &str = env!("CARGO_BIN_EXE_mlir-analyzer");

/// The binary, kept away from the user's cache and from any MLIR that is installed. On a busy machine too, its
/// first diagnostics are those with a project's dialects.
fn command() -> std::process::Command {
    let (mut command, scratch) = (std::process::Command::new(BINARY), env!("CARGO_TARGET_TMPDIR"));
    command
        .env("MLIR_ANALYZER_CACHE_DIR", format!("{scratch}/cache"))
        .env("MLIR_DIR", format!("{scratch}/no/mlir/here"))
        .env("MLIR_ANALYZER_IMPORT_WAIT_MS", "600000");
    command
}
