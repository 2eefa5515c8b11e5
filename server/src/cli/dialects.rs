//! `dialects`: the dialects in effect, the operand structures of their clauses, and exporting them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, Subcommand};
use dialects::Toolkit;
use ir::Registry;
use ir::spec::ClauseField;
use serde::Serialize;

use super::gaps::{self, Gaps};
use super::render::{Source, concise};
use super::{Failure, Format, Status, coverage, input, output};
use crate::config::Workspace;

#[derive(Args)]
pub struct DialectsArgs {
    /// List the operand structures of OpenMP's clauses instead
    #[arg(long)]
    clauses: bool,
    /// Also name the ops that are opaque, or whose hand-written verifier we lack
    #[arg(short, long, conflicts_with_all = ["clauses", "coverage"])]
    verbose: bool,
    /// How the list is written
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// List the syntax that cannot be read instead, by how often these files and folders use it [default: .]
    #[arg(long, value_name = "PATH", num_args = 0.., default_missing_value = ".", conflicts_with = "clauses")]
    coverage: Option<Vec<PathBuf>>,
    #[command(subcommand)]
    command: Option<DialectsCommand>,
}

#[derive(Subcommand)]
enum DialectsCommand {
    /// Write the project's dialects and passes to one file, with which no .td files and no MLIR are needed
    Export {
        /// Or - for standard output [default: mlir-analyzer.dialects at the top of the checkout]
        file: Option<PathBuf>,
        /// Write nothing, and exit with status 1 if the file is out of date
        #[arg(long)]
        check: bool,
    },
}

pub fn run(workspace: Workspace, args: DialectsArgs) -> Result<Status, Failure> {
    if let Some(DialectsCommand::Export { file, check }) = args.command {
        return export(&workspace, file, check);
    } else if let Some(paths) = &args.coverage {
        coverage::run(&workspace, paths, args.format)?;
    } else {
        let project = workspace.project_for(None)?;
        output::to_stdout(|out| match args.clauses {
            true => write_clauses(out, &project.toolkit.registry, args.format),
            false => write_dialects(out, &project.toolkit, args.format, args.verbose),
        })?;
    }
    for file in workspace.definition_faults() {
        let name = input::shown_name(&file.path);
        let source = Source::new(&name, &file.text);
        file.diagnostics.iter().for_each(|found| concise::to_stderr(&source, found));
    }
    Ok(Status::Clean)
}

fn export(workspace: &Workspace, file: Option<PathBuf>, only_check: bool) -> Result<Status, Failure> {
    let request = workspace.request_for(None)?;
    let file = file.map_or_else(|| request.export_target(), Ok)?;
    let text = crate::library::export(&request)?;
    if file.as_os_str() == "-" {
        output::to_stdout(|out| out.write_all(text.as_bytes()))?;
    } else if !only_check {
        write_whole(&file, &text).map_err(|error| format!("{}: cannot write it: {error}", file.display()))?;
        crate::stderr::write_line(&format!("Wrote {}.", input::shown_name(&file)));
    } else if crate::library::read_text(&file).ok() != Some(text) {
        crate::stderr::write_line(&format!("{} is out of date.", input::shown_name(&file)));
        return Ok(Status::FoundErrors);
    }
    Ok(Status::Clean)
}

/// A link of that name is replaced and not followed, as a checkout could point it anywhere.
fn write_whole(path: &std::path::Path, text: &str) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let create = |path: &std::path::Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    file.write_all(text.as_bytes())?;
    Ok(file.persist(path).map(drop)?)
}

#[derive(Serialize)]
struct Dialect<'a> {
    name: &'a str,
    ops: usize,
    origin: &'a str,
    #[serde(flatten)]
    gaps: Gaps,
}

fn write_dialects(out: &mut dyn Write, toolkit: &Toolkit, format: Format, is_verbose: bool) -> io::Result<()> {
    let registry = &toolkit.registry;
    let row = |name| {
        let dialect = registry.dialect(name)?;
        let origin = dialect.spec().origin.as_ref().map_or("bundled", |origin| &origin.file);
        let ops = dialect.source.op_names();
        let gaps = if is_verbose { gaps::of_dialect(toolkit, &ops) } else { Gaps::new() };
        Some(Dialect { name, ops: ops.len(), origin, gaps })
    };
    let rows: Vec<_> = registry.dialect_names().into_iter().filter_map(row).collect();
    match format {
        Format::Json => output::json(out, &rows),
        Format::Text => rows.iter().try_for_each(|row| {
            writeln!(out, "{:<16}{:>5} ops  {}", row.name, row.ops, crate::stderr::printable(row.origin))?;
            gaps::lines(&row.gaps).try_for_each(|line| writeln!(out, "{line}"))
        }),
    }
}

#[derive(Serialize)]
struct Field<'a> {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    #[serde(skip_serializing_if = "<[i64]>::is_empty")]
    shape: &'a [i64],
}

fn write_clauses(out: &mut dyn Write, registry: &Registry, format: Format) -> io::Result<()> {
    let clauses = registry.dialect("omp").into_iter().flat_map(|dialect| &dialect.spec().clauses);
    let structures: BTreeMap<String, Vec<Field<'_>>> = clauses
        .map(|clause| (format!("{}ClauseOps", clause.name), clause.fields.iter().map(field).collect()))
        .collect();
    if format == Format::Json {
        return output::json(out, &structures);
    }
    for (name, fields) in &structures {
        writeln!(out, "{name}")?;
        for Field { name, ty, shape } in fields {
            let shape = if shape.is_empty() { String::new() } else { format!(" of shape {shape:?}") };
            writeln!(out, "  {name}: {ty}{shape}")?;
        }
    }
    Ok(())
}

/// As C++ has it.
fn field(field: &ClauseField) -> Field<'_> {
    let mut words = field.name.split('_');
    let mut name = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    }
    let ty = (0..field.rank).fold(field.element_type.clone(), |inner, _| format!("::llvm::SmallVector<{inner}>"));
    Field { name, ty, shape: &field.shape }
}
