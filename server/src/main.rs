//! The `mlir-analyzer` binary: the command line, the language server and the editor features behind it.

mod cli;
mod config;
mod containment;
mod external;
mod ide;
mod library;
mod lowering_tree;
mod lsp;
mod position;
mod preview_findings;
mod stderr;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
