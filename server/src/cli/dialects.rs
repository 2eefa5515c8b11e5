//! `dialects`: the dialects in effect, or the operand structures of their clauses.

use std::collections::BTreeMap;
use std::io::{self, Write};

use clap::Args;
use ir::Registry;
use ir::spec::ClauseField;
use serde::Serialize;

use super::{Failure, Format, Status, output};
use crate::config::Workspace;

#[derive(Args)]
pub struct DialectsArgs {
    /// List the operand structures of OpenMP's clauses instead
    #[arg(long)]
    clauses: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(workspace: Workspace, args: DialectsArgs) -> Result<Status, Failure> {
    let project = workspace.project_for(None)?;
    let write = if args.clauses { write_clauses } else { write_dialects };
    output::to_stdout(|out| write(out, &project.toolkit.registry, args.format))?;
    Ok(Status::Clean)
}

#[derive(Serialize)]
struct Dialect<'a> {
    name: &'a str,
    ops: usize,
    origin: &'a str,
}

fn write_dialects(out: &mut dyn Write, registry: &Registry, format: Format) -> io::Result<()> {
    let row = |name| {
        let dialect = registry.dialect(name)?;
        let origin = dialect.spec().origin.as_ref().map_or("bundled", |origin| &origin.file);
        Some(Dialect { name, ops: dialect.source.op_names().len(), origin })
    };
    let rows: Vec<_> = registry.dialect_names().into_iter().filter_map(row).collect();
    match format {
        Format::Json => output::json(out, &rows),
        Format::Text => {
            rows.iter().try_for_each(|row| writeln!(out, "{:<16}{:>5} ops  {}", row.name, row.ops, row.origin))
        }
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
