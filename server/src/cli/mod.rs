//! The command line. Each subcommand has a file, which holds its arguments too.

mod check;
mod coverage;
mod dialects;
mod explain;
mod fmt;
mod gaps;
pub mod input;
mod lowering;
mod output;
mod passes;
mod preview;
mod print;
mod render;
mod serve;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::config::{ConfigFile, Flags, Workspace};

/// A language server and linter for MLIR's textual IR.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// Without one, the language server starts.
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::ServeArgs,
    #[command(flatten)]
    dialects: DialectArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Speak the Language Server Protocol on stdin and stdout
    Serve(serve::ServeArgs),
    /// Report every diagnostic of files and folders
    Check(check::CheckArgs),
    /// Say what a rule means, with an example and the way out
    Explain(explain::ExplainArgs),
    /// Format files in place
    Fmt(fmt::FmtArgs),
    /// Print the parsed IR
    Print(print::PrintArgs),
    /// Print the IR as conversion passes would leave it
    Preview(preview::PreviewArgs),
    /// Show how each OpenMP construct will be lowered, and each kernel's mode
    Lowering(lowering::LoweringArgs),
    /// List the known passes, and which can be previewed
    Passes(passes::PassesArgs),
    /// List the dialects in effect, or export them
    Dialects(dialects::DialectsArgs),
    /// Print the JSON schema of mlir-analyzer.toml
    Schema,
    /// Print a script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct DialectArgs {
    /// Accept ops, types and attributes of dialects that are not loaded
    #[arg(long, global = true)]
    allow_unregistered_dialect: bool,
    /// Import dialects from this .td file or folder [default: those found in the checkout]
    #[arg(long, value_name = "FILE", global = true)]
    td: Vec<PathBuf>,
    /// Look for included .td files in this folder first
    #[arg(short = 'I', value_name = "DIR", global = true)]
    include: Vec<PathBuf>,
    /// Load the dialects that this file defines in IRDL
    #[arg(long, value_name = "FILE", global = true)]
    irdl_file: Vec<PathBuf>,
    /// Analyse OpenMP offloading for 'host' or 'device' [default: what each module says]
    #[arg(long = "as", value_name = "SIDE", global = true)]
    side: Option<::lowering::openmp::Side>,
}

/// How a listing is written.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// The exit status. Of several, the greatest holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    FoundErrors = 1,
    Failed = 2,
}

/// Why a command, or its work on one file, could not be done.
type Failure = String;

pub fn run() -> ExitCode {
    let cli = Cli::parse_from(std::env::args_os().map(serve::with_two_dashes));
    let workspace = Workspace::new(Flags {
        allow_unregistered_dialect: cli.dialects.allow_unregistered_dialect,
        side: cli.dialects.side,
        td: cli.dialects.td,
        include: cli.dialects.include,
        irdl: cli.dialects.irdl_file,
        ..Flags::default()
    });
    let outcome = crate::containment::contained(|| match cli.command {
        None => serve::run(workspace, cli.serve),
        Some(Command::Serve(args)) => serve::run(workspace, args),
        Some(Command::Check(args)) => check::run(workspace, args),
        Some(Command::Explain(args)) => explain::run(args),
        Some(Command::Fmt(args)) => fmt::run(workspace, args),
        Some(Command::Print(args)) => print::print(workspace, args),
        Some(Command::Preview(args)) => preview::run(workspace, args),
        Some(Command::Lowering(args)) => lowering::run(workspace, args),
        Some(Command::Passes(args)) => passes::run(workspace, args),
        Some(Command::Dialects(args)) => dialects::run(workspace, args),
        Some(Command::Schema) => {
            let schema = schemars::schema_for!(ConfigFile);
            output::to_stdout(|out| writeln!(out, "{:#}", schema.as_value())).map(|()| Status::Clean)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "mlir-analyzer", &mut script);
            output::to_stdout(|out| out.write_all(&script)).map(|()| Status::Clean)
        }
    });
    ExitCode::from(outcome.flatten().unwrap_or_else(|failure| output::fail(&failure)) as u8)
}
