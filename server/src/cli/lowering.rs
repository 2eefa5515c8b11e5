//! `lowering`: how each OpenMP construct of a file will be lowered.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use document::{Analysis, RunLines, Settings};
use ir::{Diagnostic, Op, View};
use lowering::openmp::{self, Construct};
use serde::Serialize;

use super::input::Input;
use super::render::{self, Source};
use super::{Failure, Format, Status, output};
use crate::config::Workspace;

#[derive(Args)]
pub struct LoweringArgs {
    /// A file, or - for standard input
    file: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Default, Serialize)]
struct Report {
    kernels: Vec<Kernel>,
    constructs: Vec<Node>,
}

#[derive(Clone, Serialize)]
struct Kernel {
    line: u32,
    mode: &'static str,
    has_trip_count: bool,
    obstacle: Option<Obstacle>,
}

#[derive(Clone, Serialize)]
struct Obstacle {
    line: u32,
    op: String,
    reason: &'static str,
}

#[derive(Serialize)]
struct Node {
    line: u32,
    op: String,
    side: &'static str,
    treatment: &'static str,
    handler: &'static str,
    becomes: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    kernel: Option<Kernel>,
    children: Vec<Node>,
}

pub fn run(workspace: Workspace, args: LoweringArgs) -> Result<Status, Failure> {
    let project = workspace.project_for(Some(&args.file))?;
    let input = Input::read(&args.file)?;
    let (text, _) = input.text();
    // A module that will not translate still has kernels to tell of.
    let settings = Settings { translate: false, ..project.setup_for(&RunLines::new(&text)).settings };
    let analysis = Analysis::new(project.toolkit.clone(), settings, &text);
    let (source, mut report) = (Source::new(&input.name, &text), Report::default());
    for section in analysis.sections() {
        let view = View::new(section.cx(), section.ir());
        let line_of = |op: Op<'_>| source.line_and_column(section.start + op.range().start).0;
        for construct in openmp::constructs(view.op(section.ir().root()), analysis.settings().openmp()) {
            report.constructs.push(node(&construct, &line_of, &mut report.kernels));
        }
    }
    output::to_stdout(|out| match args.format {
        Format::Json => output::json(out, &report),
        Format::Text => report.constructs.iter().try_for_each(|node| write_tree(out, node, 0)),
    })?;
    let errors: Vec<Diagnostic> = analysis.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
    errors
        .iter()
        .flat_map(|error| render::concise::lines(&source, error))
        .for_each(|line| crate::stderr::write_line(&line));
    Ok(if errors.is_empty() { Status::Clean } else { Status::FoundErrors })
}

fn node(construct: &Construct<'_>, line_of: &dyn Fn(Op<'_>) -> u32, kernels: &mut Vec<Kernel>) -> Node {
    let (lowering, line) = (construct.lowering, line_of(construct.lowering.op));
    let kernel = lowering.kernel.map(|kernel| Kernel {
        line,
        mode: kernel.mode.name(),
        has_trip_count: kernel.has_trip_count,
        obstacle: kernel.obstacle.map(|it| Obstacle {
            line: line_of(it.op),
            op: it.op.name_text().into(),
            reason: it.reason,
        }),
    });
    kernels.extend(kernel.clone());
    Node {
        line,
        op: lowering.op.name_text().into(),
        side: lowering.side.name(),
        treatment: lowering.treatment.name(),
        handler: lowering.handler.name,
        becomes: lowering.handler.summary,
        kernel,
        children: construct.children.iter().map(|child| node(child, line_of, kernels)).collect(),
    }
}

fn write_tree(out: &mut dyn Write, node: &Node, depth: usize) -> io::Result<()> {
    let Node { line, op, treatment, becomes, .. } = node;
    let indent = "  ".repeat(depth);
    writeln!(out, "{line:>5}  {indent}{op} [{treatment}]: {becomes}")?;
    if let Some(kernel) = &node.kernel {
        write!(out, "{:>5}  {indent}  mode: {}", "", kernel.mode)?;
        match &kernel.obstacle {
            Some(Obstacle { line, op, reason }) => writeln!(out, ", as {op} on line {line} {reason}")?,
            None => writeln!(out)?,
        }
    }
    node.children.iter().try_for_each(|child| write_tree(out, child, depth + 1))
}
