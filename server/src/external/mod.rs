//! Running the user's own `*-opt` on the sections that we cannot preview, and on bytecode.
//!
//! Only the editor's settings or the command line name the program. It runs without a shell, in an empty folder of its
//! own, and reads one section from standard input.

mod arguments;
pub mod bytecode;
mod messages;
mod process;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use document::{ExternalTool, IsCancelled, Setup};
use ir::{Diagnostic, Rule, Severity, TextRange};
use process::Process;
pub use process::{Halt, end_all};
use ropey::Rope;

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

/// A bare name is looked up in `PATH`. Any other path counts from the current folder.
pub fn program(path: &Path) -> PathBuf {
    if path.components().count() > 1 { std::path::absolute(path).unwrap_or_else(|_| path.into()) } else { path.into() }
}

pub fn time_limit(seconds: f64) -> Result<Duration, String> {
    let limit = Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds > 0.0 && seconds <= 86400.0);
    limit.ok_or_else(|| "a time limit is a number of seconds, above 0 and up to 86400".into())
}

/// What the tool has made of one section.
pub struct Ran {
    /// Unset if it failed.
    pub ir: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The runs for one version of a file, which share one time limit.
pub struct Runs<'a> {
    process: Process<'a>,
    arguments: Vec<String>,
    text: &'a Rope,
    /// Where findings go that have no place in the text.
    fallback: TextRange,
}

impl<'a> Runs<'a> {
    pub fn new(
        tool: &'a ExternalTool,
        setup: &Setup,
        text: &'a Rope,
        fallback: TextRange,
        is_cancelled: IsCancelled<'a>,
    ) -> Result<Self, Halt> {
        let pipeline = setup.pipeline.clone().unwrap_or_default();
        arguments::check(&pipeline).map_err(Halt::Trouble)?;
        let process = Process { tool, deadline: Instant::now() + tool.time_limit, is_cancelled };
        let mut arguments =
            arguments::passes(&pipeline, || Ok(process.run(&["--list-passes".into()], b"")?.into_text()))?;
        arguments.extend(setup.settings.allow_unregistered_dialects.then(|| "--allow-unregistered-dialect".into()));
        Ok(Self { process, arguments, text, fallback })
    }

    pub fn section(&self, range: TextRange, generic: bool) -> Result<Ran, Halt> {
        let mut arguments = self.arguments.clone();
        arguments.extend(generic.then(|| "--mlir-print-op-generic".into()));
        let input = self.text.byte_slice(range.bytes()).to_string();
        let output = self.process.run(&arguments, input.as_bytes())?;
        let name = self.process.name();
        let mut diagnostics = messages::read(&output.err, &input, range.start, self.fallback);
        if !output.status.success() && !diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Halt::Trouble(self.process.failure(&output)));
        }
        diagnostics = diagnostics.into_iter().map(|found| found.with_note(None, format!("{name} says so"))).collect();
        Ok(Ran { ir: output.status.success().then(|| output.into_text()), diagnostics })
    }
}

/// The tool's findings about these sections take the place of ours. If it cannot run, a warning says why.
pub fn replace_findings(
    runs: Result<Runs<'_>, Halt>,
    sections: &[TextRange],
    place: TextRange,
    mut ours: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let theirs = runs.and_then(|runs| sections.iter().map(|&range| runs.section(range, false)).collect());
    match theirs {
        Ok::<Vec<Ran>, _>(theirs) => {
            ours.retain(|found| !sections.iter().any(|section| section.covers(found.range)));
            ours.extend(theirs.into_iter().flat_map(|ran| ran.diagnostics));
        }
        Err(Halt::Trouble(why)) => ours.push(trouble(place, &why)),
        Err(Halt::Cancelled) => {}
    }
    ours.sort();
    ours.dedup();
    ours
}

fn trouble(place: TextRange, why: &str) -> Diagnostic {
    Diagnostic::new(Rule::NotPreviewed, place, format!("there is no preview: {why}")).with_severity(Severity::Warning)
}
