//! `dialects --coverage`: the syntax that we cannot read, by how often some files use it.

use std::io::{self, Write};
use std::path::PathBuf;

use document::{Analysis, Project, RunLines};
use ir::{Context, DefName, OpFlags};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use syntax::{Syntax, Tok};

use super::input::{self, Input};
use super::{Failure, Format, output};
use crate::config::Workspace;
use crate::stderr::printable;

#[derive(PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
struct Opaque {
    kind: &'static str,
    name: String,
    cause: String,
}

#[derive(Serialize)]
struct Row {
    uses: usize,
    #[serde(flatten)]
    opaque: Opaque,
}

const HAND_WRITTEN: &str = "its syntax is written in C++";

pub fn run(workspace: &Workspace, paths: &[PathBuf], format: Format) -> Result<(), Failure> {
    let files: Vec<_> = paths.iter().flat_map(|path| input::files(workspace, path)).collect();
    let of_file = |file: Result<PathBuf, Failure>| {
        let file = file?;
        let (project, input) = (workspace.project_for(Some(&file))?, Input::read(&file)?);
        crate::containment::contained(|| count(&project, &input.text().0))
    };
    let add = |mut all: FxHashMap<Opaque, usize>, more: FxHashMap<Opaque, usize>| {
        more.into_iter().for_each(|(opaque, uses)| *all.entry(opaque).or_default() += uses);
        Ok(all)
    };
    let counts = files.into_par_iter().map(of_file).try_reduce(FxHashMap::default, add)?;
    let mut rows: Vec<_> = counts.into_iter().map(|(opaque, uses)| Row { uses, opaque }).collect();
    rows.sort_by(|a, b| b.uses.cmp(&a.uses).then_with(|| a.opaque.cmp(&b.opaque)));
    output::to_stdout(|out| if format == Format::Json { output::json(out, &rows) } else { write_rows(out, &rows) })
}

fn write_rows(out: &mut dyn Write, rows: &[Row]) -> io::Result<()> {
    if rows.is_empty() {
        return writeln!(out, "All the syntax in these files is known.");
    }
    rows.iter().try_for_each(|Row { uses, opaque: Opaque { kind, name, cause } }| {
        writeln!(out, "{uses:>7}  {kind:<9}  {:<40}  {}", printable(name), printable(cause))
    })
}

fn count(project: &Project, text: &str) -> FxHashMap<Opaque, usize> {
    let analysis = Analysis::new(project.toolkit.clone(), project.setup_for(&RunLines::new(text)).settings, text);
    let mut spelled: FxHashMap<&str, usize> = FxHashMap::default();
    for section in analysis.sections() {
        let ir = section.ir();
        let ops = ir.op_batches().flatten().map(|op| &ir[op]);
        for op in ops.filter(|op| op.flags & (OpFlags::OPAQUE | OpFlags::IMPLICIT) == OpFlags::OPAQUE) {
            *spelled.entry(op.name_text(section.cx())).or_default() += 1;
        }
    }
    // Opaque ops keep no types or attributes, so those are counted in the text.
    let symbols = syntax::lexer::tokens(text).filter(|token| matches!(token.kind, Tok::Bang | Tok::Hash));
    let symbols = symbols.map(|token| &text[token.range.bytes()]).filter(|symbol| symbol.contains('.'));
    symbols.for_each(|symbol| *spelled.entry(symbol).or_default() += 1);

    let (cx, syntax) = (project.toolkit.new_context(), &project.toolkit.syntax);
    let mut counts = FxHashMap::default();
    for (opaque, uses) in spelled.into_iter().filter_map(|(name, uses)| Some((explain(&cx, syntax, name)?, uses))) {
        *counts.entry(opaque).or_default() += uses;
    }
    counts
}

/// `spelling` is an op's name, or a type's or an attribute's with its sigil. Unset if we can read it.
fn explain(cx: &Context, syntax: &Syntax, spelling: &str) -> Option<Opaque> {
    let found = |kind, name: &str, cause: &str| Some(Opaque { kind, name: name.into(), cause: cause.into() });
    let name = spelling.trim_start_matches(['!', '#']);
    let Some((dialect, _)) = name.split_once('.') else {
        return found("op", name, "the op around it does not say which dialect it is of").filter(|_| name == spelling);
    };
    if cx.registry.dialect(dialect).is_none() {
        return found("dialect", dialect, "it is not loaded");
    }
    match spelling.as_bytes()[0] {
        sigil @ (b'!' | b'#') => {
            let (def, is_type) = (DefName::new(name), sigil == b'!');
            let is_opaque = if is_type { syntax.is_opaque_type(cx, def) } else { syntax.is_opaque_attr(cx, def) };
            let spec = if is_type { cx.registry.type_def(def) } else { cx.registry.attr_def(def) };
            let cause = match spec.map(|spec| &spec.format) {
                Some(Some(_)) => "its format has a directive or a parameter that is written in C++",
                Some(None) => HAND_WRITTEN,
                None => "no record that was read has this mnemonic",
            };
            found(if is_type { "type" } else { "attribute" }, name, cause).filter(|_| is_opaque)
        }
        _ => match cx.registry.op_named(name) {
            None => found("op", name, "its record could not be read"),
            Some(op) if !syntax.is_opaque(op) => {
                found("op", name, "it holds a type or an attribute that we cannot read")
            }
            Some(op) => found("op", name, syntax.fault_in_format(op).as_deref().unwrap_or(HAND_WRITTEN)),
        },
    }
}
