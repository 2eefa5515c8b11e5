//! `check`: every diagnostic of files and folders, in a stable order.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use annotate_snippets::Renderer;
use anstream::{AutoStream, ColorChoice};
use clap::{Args, ValueEnum};
use document::{Analysis, Findings, PreviewCache, Project, RunLines, Setup};
use indicatif::ProgressBar;
use ir::{Diagnostic, Severity};
use rayon::prelude::*;

use super::input::{self, Input};
use super::render::{self, Source};
use super::{Failure, Status, gaps, output};
use crate::config::Workspace;
use crate::containment::{contained, panic_if_asked};
use crate::library::Care;
use crate::preview_findings::completed;

/// Fewer findings than this are rendered sooner than threads start.
const MANY_FINDINGS: usize = 256;

#[derive(Args)]
pub struct CheckArgs {
    /// Files, folders, or - for standard input
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// How findings are written
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also report what stops this conversion, such as 'convert-arith-to-llvm,convert-func-to-llvm'
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// The input is meant for translation to LLVM IR, so what stops that is an error
    #[arg(long)]
    translate: bool,
    #[command(flatten)]
    external: super::preview::ExternalArgs,
    /// Exit with status 1 if there are warnings
    #[arg(long)]
    deny_warnings: bool,
    /// Leave out excluded files even when they are named, as a pre-commit hook names them
    #[arg(long)]
    force_exclude: bool,
    /// Also name the ops of each file that are opaque, or whose hand-written verifier we lack
    #[arg(short, long)]
    verbose: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Each finding with an excerpt of the source
    Text,
    /// A line per finding and note
    Concise,
    /// One array of objects
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// What is kept of a file once its text and IR are gone.
#[derive(Default)]
struct Checked {
    /// Each diagnostic, in the chosen format.
    findings: Vec<(Severity, String)>,
    unchecked_ops: usize,
    /// The lines that `--verbose` adds.
    gaps: Vec<String>,
    /// Whether other dialects might have led to another result.
    may_lack_dialects: bool,
}

struct Checker {
    workspace: Workspace,
    format: Format,
    renderer: Renderer,
    is_verbose: bool,
}

pub fn run(mut workspace: Workspace, args: CheckArgs) -> Result<Status, Failure> {
    (workspace.flags.translate, workspace.flags.passes) = (args.translate, args.passes);
    workspace.flags.external_tool = args.external.tool()?;
    let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
    let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() };
    let mut checker = Checker { workspace, format: args.format, renderer, is_verbose: args.verbose };

    let mut files: Vec<_> = args.paths.iter().flat_map(|path| input::files(&checker.workspace, path)).collect();
    if args.force_exclude {
        files.retain(|file| !file.as_ref().is_ok_and(|path| checker.workspace.is_excluded(path) == Ok(true)));
    }
    let is_alone = files.len() == 1;
    if is_alone {
        checker.workspace.care = Care::Quick;
        files.iter().flatten().for_each(|path| join_the_pool(path));
    }
    // It is drawn only on a terminal.
    let progress = if is_alone { ProgressBar::hidden() } else { ProgressBar::new(files.len() as u64) };
    let check = |file: Result<PathBuf, Failure>| {
        progress.inc(1);
        checker.check(&file?, is_alone)
    };
    // One small file is done sooner than threads start.
    let results: Vec<_> =
        if is_alone { files.into_iter().map(check).collect() } else { files.into_par_iter().map(check).collect() };

    progress.finish_and_clear();

    let checked: Vec<&Checked> = results.iter().flatten().collect();
    let definitions = checker.definition_faults();
    let all: Vec<&Checked> = [&definitions].into_iter().chain(checked.iter().copied()).collect();
    output::to_stdout(|out| write_findings(out, args.format, &all))?;
    checked.iter().flat_map(|file| &file.gaps).for_each(|line| crate::stderr::write_line(line));
    let denied = if args.deny_warnings { count(&all, Severity::Warning) } else { 0 };
    let status = if count(&all, Severity::Error) + denied > 0 { Status::FoundErrors } else { Status::Clean };
    // A fault in a configuration is that of every file below it.
    let mut seen = rustc_hash::FxHashSet::default();
    let failures = results.iter().filter_map(|result| result.as_ref().err()).filter(|failure| seen.insert(*failure));
    let status = failures.map(|failure| output::fail(failure)).fold(status, Status::max);
    if !matches!(args.format, Format::Json | Format::Sarif) && !checked.is_empty() {
        crate::stderr::write_line(&summary(checked.len(), &all));
    }
    Ok(status)
}

/// This thread would only wait for the others, and it has the memory that they would first have to get.
fn join_the_pool(path: &Path) {
    if path.metadata().is_ok_and(|file| file.len() >= document::PARALLEL_FROM as u64) {
        // It fails only if the pool has started, which serves as well.
        let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    }
}

impl Checker {
    fn check(&self, path: &Path, exits_next: bool) -> Result<Checked, Failure> {
        let (project, input) = (self.workspace.project_for(Some(path))?, Input::read(path)?);
        let check = |project| {
            contained(|| self.check_input(&project, &input, exits_next))
                .map_err(|failure| format!("{}: {failure}", input.name))
        };
        match check(project)? {
            checked if checked.may_lack_dialects && self.workspace.look_again(path) => {
                check(self.workspace.project_for(Some(path))?)
            }
            checked => Ok(checked),
        }
    }

    fn definition_faults(&self) -> Checked {
        let mut findings = Vec::new();
        for file in self.workspace.definition_faults() {
            let name = input::shown_name(&file.path);
            let source = Source::new(&name, &file.text);
            findings.extend(self.render_all(&source, &file.diagnostics));
        }
        Checked { findings, ..Checked::default() }
    }

    fn check_input(&self, project: &Project, input: &Input, exits_next: bool) -> Checked {
        let (text, _) = input.text();
        panic_if_asked(&text);
        let run_lines = RunLines::new(&text);
        let setup = project.setup_for(&run_lines);
        let source = std::cell::LazyCell::new(|| Source::new(&input.name, &text));
        let needs_whole = setup.pipeline.is_some() || self.is_verbose;
        let of_dumps = (!needs_whole).then(|| document::check_dumps(&project.toolkit, &setup.settings, &text));
        let mut gaps = Vec::new();
        let whole = || {
            let analysis = Analysis::new(project.toolkit.clone(), setup.settings.clone(), &text);
            let findings = Findings::of(&analysis, diagnostics_of(project, &setup, &analysis, || &source.text));
            if self.is_verbose {
                gaps = gaps::of_file(&input.name, &analysis);
            }
            if exits_next {
                // The system takes the memory back faster than we could.
                std::mem::forget(analysis);
            }
            findings
        };
        let Findings { mut diagnostics, unchecked_ops, uses_unknown_dialects } =
            of_dumps.flatten().unwrap_or_else(whole);
        let may_lack_dialects = uses_unknown_dialects || diagnostics.iter().any(Diagnostic::is_error);
        diagnostics.extend(run_lines.placed(&setup.warnings));
        diagnostics.sort();
        let findings = if diagnostics.is_empty() {
            Vec::new()
        } else {
            self.render_all(&source, &project.shown(&source.text, diagnostics))
        };
        Checked { findings, unchecked_ops, gaps, may_lack_dialects }
    }

    fn render_all(&self, source: &Source<'_>, all: &[Diagnostic]) -> Vec<(Severity, String)> {
        let render = |found: &Diagnostic| (found.severity, self.render(source, found));
        if all.len() < MANY_FINDINGS { all.iter().map(render).collect() } else { all.par_iter().map(render).collect() }
    }

    fn render(&self, source: &Source<'_>, diagnostic: &Diagnostic) -> String {
        match self.format {
            Format::Text => render::excerpts::render(source, diagnostic, &self.renderer),
            Format::Concise => {
                let lines = render::concise::lines(source, diagnostic);
                lines.iter().map(|line| crate::stderr::printable(line)).collect::<Vec<_>>().join("\n")
            }
            Format::Json => render::json::object(source, diagnostic),
            Format::Sarif => render::sarif::result(source, diagnostic),
            Format::Github => render::github::command(source, diagnostic),
        }
    }
}

/// The rope is made only if something needs it.
fn diagnostics_of<'a>(
    project: &Project,
    setup: &Setup,
    analysis: &Analysis,
    text: impl Fn() -> &'a ropey::Rope,
) -> Vec<Diagnostic> {
    let mut all = analysis.diagnostics();
    if analysis.has_expectations() {
        all = analysis.unexpected(text(), all);
    }
    if setup.pipeline.is_some() {
        let found = PreviewCache::new(project, setup).refresh(analysis, &|| false).unwrap_or_default();
        all.extend(completed(analysis.unexpected_in_preview(text(), found), setup, project, text(), &|| false));
    }
    all
}

fn write_findings(out: &mut dyn Write, format: Format, checked: &[&Checked]) -> io::Result<()> {
    let mut findings = checked.iter().flat_map(|file| &file.findings).map(|(_, text)| text);
    match format {
        Format::Text => findings.try_for_each(|text| writeln!(out, "{text}\n")),
        Format::Concise | Format::Github => findings.try_for_each(|text| writeln!(out, "{text}")),
        Format::Json | Format::Sarif => {
            let (head, tail) = if format == Format::Json { ("[".to_owned(), "]") } else { render::sarif::frame() };
            write!(out, "{head}")?;
            findings.enumerate().try_for_each(|(n, text)| write!(out, "{}{text}", if n == 0 { "" } else { ",\n " }))?;
            writeln!(out, "{tail}")
        }
    }
}

fn count(checked: &[&Checked], wanted: Severity) -> usize {
    checked.iter().flat_map(|file| &file.findings).filter(|(severity, _)| *severity == wanted).count()
}

fn summary(files: usize, checked: &[&Checked]) -> String {
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let found = format!(
        "Checked {}: {}, {}.",
        counted(files, "file"),
        counted(count(checked, Severity::Error), "error"),
        counted(count(checked, Severity::Warning), "warning"),
    );
    match checked.iter().map(|file| file.unchecked_ops).sum() {
        0 => found,
        ops => format!("{found} {} went unchecked, as the dialect or the syntax is not known.", counted(ops, "op")),
    }
}
