//! The command line. Each subcommand has a file, which holds its arguments too.

mod check;
mod input;
mod output;
mod print;
mod render;
mod serve;

use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use document::Project;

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
    /// Print the parsed IR
    Print(print::PrintArgs),
    /// Print the IR as conversion passes would leave it
    Preview(print::PreviewArgs),
}

#[derive(Args)]
struct DialectArgs {
    /// Accept ops, types and attributes of dialects that are not loaded
    #[arg(long, global = true)]
    allow_unregistered_dialect: bool,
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
    let mut project = Project::new(dialects::Toolkit::bundled());
    project.setup.settings.allow_unregistered_dialects = cli.dialects.allow_unregistered_dialect;
    let outcome = crate::containment::contained(|| match cli.command {
        None => serve::run(project, cli.serve),
        Some(Command::Serve(args)) => serve::run(project, args),
        Some(Command::Check(args)) => check::run(project, args),
        Some(Command::Print(args)) => print::print(project, args),
        Some(Command::Preview(args)) => print::preview(project, args),
    });
    ExitCode::from(outcome.flatten().unwrap_or_else(|failure| output::fail(&failure)) as u8)
}

/// Reads the value of `--passes`. Every pass in it must be one that we preview.
fn read_pipeline(project: &Project, text: &str) -> Result<lowering::Pipeline, Failure> {
    let pipeline = project.passes().parse(text).map_err(|error| {
        error.notes.iter().fold(format!("--passes: {}", error.message), |text, note| text + "; " + &note.message)
    })?;
    match pipeline.steps.iter().find(|step| step.pass.is_none()) {
        Some(step) => Err(format!("--passes: '{}' is not among the passes that can be previewed", step.name)),
        None => Ok(pipeline),
    }
}
