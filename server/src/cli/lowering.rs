//! `lowering`: how each OpenMP construct of a file will be lowered.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use document::{Analysis, RunLines, Settings};
use ir::Diagnostic;
use serde::Serialize;

use super::input::Input;
use super::render::{self, Source};
use super::{Failure, Format, Status, output};
use crate::config::Workspace;
use crate::lowering_tree::{LoweringTree, Node, Obstacle};

#[derive(Args)]
pub struct LoweringArgs {
    /// A file, or - for standard input
    file: PathBuf,
    /// How the result is written
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Serialize)]
struct Place {
    line: u32,
}

pub fn run(workspace: Workspace, args: LoweringArgs) -> Result<Status, Failure> {
    let project = workspace.project_for(Some(&args.file))?;
    let input = Input::read(&args.file)?;
    let (text, _) = input.text();
    // A module that will not translate still has kernels to tell of.
    let settings = Settings { translate: false, ..project.setup_for(&RunLines::new(&text)).settings };
    let analysis = Analysis::new(project.toolkit.clone(), settings, &text);
    let source = Source::new(&input.name, &text);
    let tree = LoweringTree::new(&analysis, None, &|range| Place { line: source.line_and_column(range.start).0 });
    output::to_stdout(|out| match args.format {
        Format::Json => output::json(out, &tree),
        Format::Text => tree.constructs.iter().try_for_each(|node| write_tree(out, node, 0)),
    })?;
    let errors: Vec<Diagnostic> = analysis.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
    errors.iter().for_each(|error| render::concise::to_stderr(&source, error));
    Ok(if errors.is_empty() { Status::Clean } else { Status::FoundErrors })
}

fn write_tree(out: &mut dyn Write, node: &Node<Place>, depth: usize) -> io::Result<()> {
    let Node { place: Place { line }, op, treatment, handler, becomes, .. } = node;
    let indent = "  ".repeat(depth);
    writeln!(out, "{line:>5}  {indent}{op} [{treatment}, {handler}]: {becomes}")?;
    if let Some(kernel) = &node.kernel {
        write!(out, "{:>5}  {indent}  mode: {}", "", kernel.mode)?;
        match &kernel.obstacle {
            Some(Obstacle { place: Place { line }, op, reason }) => writeln!(out, ", as {op} on line {line} {reason}")?,
            None => writeln!(out)?,
        }
    }
    node.children.iter().try_for_each(|child| write_tree(out, child, depth + 1))
}
