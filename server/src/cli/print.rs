//! `print` and `preview`: the IR of a file as it was parsed, or after some passes.
//!
//! As with `mlir-opt --split-input-file`, a section with an error prints nothing, and the others are still printed.

use std::cell::LazyCell;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::Args;
use document::{Analysis, RunLines, Section, Settings};
use ir::{Diagnostic, Ir};
use lowering::{Ending, Pipeline};
use syntax::PrintOptions;

use super::input::Input;
use super::render::{self, Source};
use super::{Failure, Status, output};
use crate::config::Workspace;

#[derive(Args)]
pub struct PrintArgs {
    /// A file, or - for standard input
    file: PathBuf,
    /// Print every op in generic form
    #[arg(long)]
    generic: bool,
}

#[derive(Args)]
pub struct PreviewArgs {
    /// Such as 'convert-arith-to-llvm,convert-func-to-llvm{index-bitwidth=32}' [default: the file's RUN line]
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    #[command(flatten)]
    print: PrintArgs,
}

pub fn print(workspace: Workspace, args: PrintArgs) -> Result<Status, Failure> {
    run(&workspace, &args, false)
}

pub fn preview(mut workspace: Workspace, args: PreviewArgs) -> Result<Status, Failure> {
    workspace.flags.passes = args.passes;
    run(&workspace, &args.print, true)
}

fn run(workspace: &Workspace, args: &PrintArgs, runs_passes: bool) -> Result<Status, Failure> {
    let project = workspace.project_for(Some(&args.file))?;
    let input = Input::read(&args.file)?;
    let (text, is_lossy) = input.text();
    if is_lossy {
        return Err(format!("{}: it is not valid UTF-8, so its strings may not be printed as they are", input.name));
    }
    let setup = project.setup_for(&RunLines::new(&text));
    if runs_passes && setup.pipeline.is_none() {
        return Err(format!("{}: no RUN line names passes that can be previewed; give --passes", input.name));
    }
    // What would stop a later translation does not stop printing.
    let settings = Settings { keep_payloads: true, translate: false, ..setup.settings };
    // The system takes the memory back faster than we could.
    let analysis = ManuallyDrop::new(Analysis::new(project.toolkit.clone(), settings, &text));

    let source = LazyCell::new(|| Source::new(&input.name, &text));
    let report = |diagnostic: &Diagnostic| {
        render::concise::lines(&source, diagnostic).iter().for_each(|line| crate::stderr::write_line(line));
    };
    let pipeline = setup.pipeline.as_ref().filter(|_| runs_passes);
    let printer = Printer { name: &input.name, analysis: &analysis, pipeline, generic: args.generic, report: &report };

    let errors: Vec<Diagnostic> = analysis.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
    errors.iter().for_each(report);
    let mut status = Status::Clean;
    for (number, section) in analysis.sections().iter().enumerate() {
        let has_error =
            errors.binary_search_by_key(&section.start, |it| analysis.section_at(it.range.start).start).is_ok();
        let printed = if has_error { Err(Status::FoundErrors) } else { printer.section(section) };
        status = status.max(printed.as_ref().err().copied().unwrap_or(Status::Clean));
        let separator = if number > 0 { "// -----\n" } else { "" };
        output::to_stdout(|out| write!(out, "{separator}{}", printed.unwrap_or_default()))?;
    }
    Ok(status)
}

struct Printer<'a> {
    name: &'a str,
    analysis: &'a Analysis,
    pipeline: Option<&'a Pipeline>,
    generic: bool,
    report: &'a dyn Fn(&Diagnostic),
}

impl Printer<'_> {
    /// An error has been reported.
    fn section(&self, section: &Section) -> Result<String, Status> {
        let Some(pipeline) = self.pipeline else { return self.ir(section, section.ir()) };
        let preview = document::preview(self.analysis, section, pipeline, &|| false).map_err(|_| Status::Failed)?;
        preview.diagnostics.iter().for_each(self.report);
        let printed = match preview.ending {
            Ending::Finished => self.ir(section, &preview.ir),
            Ending::Failed(_) => Err(Status::FoundErrors),
            Ending::Refused | Ending::NotPreviewed(_) => Err(Status::Failed),
        };
        if self.analysis.sections().len() == 1 {
            std::mem::forget(preview);
        }
        printed
    }

    fn ir(&self, section: &Section, ir: &Ir) -> Result<String, Status> {
        let options = PrintOptions { generic: self.generic };
        let printed = syntax::print(section.cx(), &self.analysis.toolkit().syntax, ir, ir.root(), options);
        printed.map_err(|cause| output::fail(&format!("{}: cannot print it: {cause}", self.name)))
    }
}
