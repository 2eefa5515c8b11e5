//! `check`: every diagnostic of files and folders, in a stable order.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use annotate_snippets::Renderer;
use anstream::{AutoStream, ColorChoice};
use clap::{Args, ValueEnum};
use document::{Analysis, Project, RunLines};
use ir::{Diagnostic, Severity};
use rayon::prelude::*;

use super::input::{self, Input};
use super::render::{self, Source};
use super::{Failure, Status, output};
use crate::containment::contained;

#[derive(Args)]
pub struct CheckArgs {
    /// Files, folders, or - for standard input
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also report what stops this conversion, such as 'convert-arith-to-llvm,convert-func-to-llvm'
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// The input is meant for translation to LLVM IR, so what stops that is an error
    #[arg(long)]
    translate: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// What is kept of a file once its text and IR are gone.
struct Checked {
    /// Each diagnostic, in the chosen format.
    findings: Vec<(Severity, String)>,
    unchecked_ops: usize,
}

struct Checker {
    project: Project,
    format: Format,
    renderer: Renderer,
}

pub fn run(mut project: Project, args: CheckArgs) -> Result<Status, Failure> {
    project.setup.settings.translate = args.translate;
    project.setup.pipeline = args.passes.map(|text| super::read_pipeline(&project, &text)).transpose()?;
    let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
    let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() };
    let checker = Checker { project, format: args.format, renderer };

    let files: Vec<_> = args.paths.iter().flat_map(|path| input::files(path)).collect();
    let is_alone = files.len() == 1;
    let check = |file: Result<PathBuf, Failure>| checker.check(&file?, is_alone);
    // One small file is done sooner than threads start.
    let results: Vec<_> =
        if is_alone { files.into_iter().map(check).collect() } else { files.into_par_iter().map(check).collect() };

    let checked: Vec<&Checked> = results.iter().flatten().collect();
    output::to_stdout(|out| write_findings(out, args.format, &checked))?;
    let status = if count(&checked, Severity::Error) > 0 { Status::FoundErrors } else { Status::Clean };
    let failures = results.iter().filter_map(|result| result.as_ref().err());
    let status = failures.map(|failure| output::fail(failure)).fold(status, Status::max);
    if args.format == Format::Text && !checked.is_empty() {
        crate::stderr::write_line(&summary(&checked));
    }
    Ok(status)
}

impl Checker {
    fn check(&self, path: &Path, exits_next: bool) -> Result<Checked, Failure> {
        let input = Input::read(path)?;
        contained(|| self.check_input(&input, exits_next)).map_err(|failure| format!("{}: {failure}", input.name))
    }

    fn check_input(&self, input: &Input, exits_next: bool) -> Checked {
        let (text, _) = input.text();
        let setup = self.project.setup_for(&RunLines::new(&text));
        let analysis = Analysis::new(self.project.toolkit.clone(), setup.settings, &text);
        let mut diagnostics = analysis.diagnostics();
        if let Some(pipeline) = &setup.pipeline {
            let found = document::preview_diagnostics(&analysis, pipeline, &|| false);
            diagnostics.extend(found.into_iter().flatten());
            diagnostics.sort();
        }
        let unchecked_ops = analysis.unchecked_ops();
        if exits_next {
            // The system takes the memory back faster than we could.
            std::mem::forget(analysis);
        }
        let source = std::cell::LazyCell::new(|| Source::new(&input.name, &text));
        let findings = diagnostics.iter().map(|diagnostic| (diagnostic.severity, self.render(&source, diagnostic)));
        Checked { findings: findings.collect(), unchecked_ops }
    }

    fn render(&self, source: &Source<'_>, diagnostic: &Diagnostic) -> String {
        match self.format {
            Format::Text => render::excerpts::render(source, diagnostic, &self.renderer),
            Format::Json => render::json::object(source, diagnostic),
        }
    }
}

fn write_findings(out: &mut dyn Write, format: Format, checked: &[&Checked]) -> io::Result<()> {
    let mut findings = checked.iter().flat_map(|file| &file.findings).map(|(_, text)| text);
    match format {
        Format::Text => findings.try_for_each(|text| writeln!(out, "{text}\n")),
        Format::Json => {
            write!(out, "[")?;
            findings.enumerate().try_for_each(|(n, text)| write!(out, "{}{text}", if n == 0 { "" } else { ",\n " }))?;
            writeln!(out, "]")
        }
    }
}

fn count(checked: &[&Checked], wanted: Severity) -> usize {
    checked.iter().flat_map(|file| &file.findings).filter(|(severity, _)| *severity == wanted).count()
}

fn summary(checked: &[&Checked]) -> String {
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let found = format!(
        "Checked {}: {}, {}.",
        counted(checked.len(), "file"),
        counted(count(checked, Severity::Error), "error"),
        counted(count(checked, Severity::Warning), "warning"),
    );
    match checked.iter().map(|file| file.unchecked_ops).sum() {
        0 => found,
        ops => format!("{found} {} went unchecked, as the dialect or the syntax is not known.", counted(ops, "op")),
    }
}
