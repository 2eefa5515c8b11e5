//! `print`: the IR of a file as it was parsed. `preview` prints in the same way.
//!
//! As with `mlir-opt --split-input-file`, a section with an error prints nothing, and the others are still printed.

use std::cell::OnceCell;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::Args;
use document::{Analysis, Project, RunLines, Section, Settings, Setup};
use ir::{Diagnostic, Ir};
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

pub fn print(workspace: Workspace, args: PrintArgs) -> Result<Status, Failure> {
    Loaded::with(&workspace, &args, |file| {
        file.print_sections(|analysis, section| file.print(analysis, section, section.ir()))
    })
}

/// A file that is to be printed.
pub(super) struct Loaded<'a> {
    pub name: &'a str,
    pub project: Project,
    pub setup: Setup,
    pub generic: bool,
    text: &'a str,
    source: OnceCell<Source<'a>>,
}

impl<'a> Loaded<'a> {
    pub fn with(
        workspace: &Workspace,
        args: &PrintArgs,
        work: impl FnOnce(&Loaded<'_>) -> Result<Status, Failure>,
    ) -> Result<Status, Failure> {
        let project = workspace.project_for(Some(&args.file))?;
        let input = Input::read(&args.file)?;
        let ((text, is_lossy), name) = (input.text(), &input.name);
        if is_lossy {
            return Err(format!("{name}: it is not valid UTF-8, so its strings may not be printed as they are"));
        }
        let setup = project.setup_for(&RunLines::new(&text));
        work(&Loaded { name, project, setup, generic: args.generic, text: &text, source: OnceCell::new() })
    }

    /// The system takes the memory back faster than we could.
    pub fn analyze(&self) -> ManuallyDrop<Analysis> {
        // What would stop a later translation does not stop printing.
        let settings = Settings { keep_payloads: true, translate: false, ..self.setup.settings.clone() };
        ManuallyDrop::new(Analysis::new(self.project.toolkit.clone(), settings, self.text))
    }

    pub fn source(&self) -> &Source<'a> {
        self.source.get_or_init(|| Source::new(self.name, self.text))
    }

    pub fn report(&self, diagnostic: &Diagnostic) {
        render::concise::to_stderr(self.source(), diagnostic);
    }

    pub fn report_errors(&self, analysis: &Analysis) -> Vec<Diagnostic> {
        let errors = analysis.diagnostics().into_iter().filter(Diagnostic::is_error);
        errors.inspect(|error| self.report(error)).collect()
    }

    /// `text_of` has reported its error.
    pub fn print_sections(
        &self,
        text_of: impl Fn(&Analysis, &Section) -> Result<String, Status>,
    ) -> Result<Status, Failure> {
        let analysis = self.analyze();
        let (errors, mut status) = (self.report_errors(&analysis), Status::Clean);
        for (number, section) in analysis.sections().iter().enumerate() {
            let has_error =
                errors.binary_search_by_key(&section.start, |it| analysis.section_at(it.range.start).start).is_ok();
            let printed = if has_error { Err(Status::FoundErrors) } else { text_of(&analysis, section) };
            status = status.max(printed.as_ref().err().copied().unwrap_or(Status::Clean));
            let separator = if number > 0 { "// -----\n" } else { "" };
            output::to_stdout(|out| write!(out, "{separator}{}", printed.unwrap_or_default()))?;
        }
        Ok(status)
    }

    pub fn print(&self, analysis: &Analysis, section: &Section, ir: &Ir) -> Result<String, Status> {
        let options = PrintOptions { generic: self.generic, ..PrintOptions::default() };
        let printed = syntax::print(section.cx(), &analysis.toolkit().syntax, ir, ir.root(), options);
        printed.map_err(|cause| output::fail(&format!("{}: cannot print it: {cause}", self.name)))
    }
}
