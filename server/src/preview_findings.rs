//! What a file's pipeline reports, for `check` and the editor alike.

use document::{Analysis, IsCancelled, PreviewFindings, Project, Setup};
use ir::{Diagnostic, Rule, Severity, TextRange};
use ropey::Rope;

use crate::external::{self, Runs};

/// Where findings about a step itself are shown: at its name on the RUN line, or else at the start of the file.
pub fn place_of_step(setup: &Setup, step: Option<usize>, text: &Rope) -> TextRange {
    let pipeline = setup.pipeline.as_ref().filter(|_| setup.is_from_run_line);
    let step = pipeline.and_then(|pipeline| pipeline.steps.get(step.unwrap_or(0)));
    step.and_then(|step| on_run_line(&step.name, text)).unwrap_or_default()
}

fn on_run_line(name: &str, text: &Rope) -> Option<TextRange> {
    text.lines().take(256).enumerate().filter(|(_, line)| line.len_bytes() <= 4096).find_map(|(number, line)| {
        let line = line.to_string();
        let command = line.find("RUN:")?;
        let mut words = line[command..].split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
        let word = words.find_map(|word| Some(word.trim_start_matches('-')).filter(|word| *word == name))?;
        let column = word.as_ptr().addr() - line.as_ptr().addr();
        Some(TextRange::at((text.line_to_byte(number) + column) as u32, name.len()))
    })
}

pub fn stop_notice(setup: &Setup, step: usize, place: TextRange) -> Option<Diagnostic> {
    let name = &setup.pipeline.as_ref()?.steps.get(step)?.name;
    let message = format!("the preview stops at '{name}', which is not among the passes that can be previewed");
    let notice = Diagnostic::new(Rule::NotPreviewed, place, message).with_severity(Severity::Info);
    Some(notice.with_note(None, "an external tool can run it: see --external-tool, or the setting externalTool"))
}

/// Adds what the external tool says about the rest of the pipeline, or else the pass at which the preview stops.
pub fn completed(
    found: PreviewFindings,
    setup: &Setup,
    project: &Project,
    text: &Rope,
    is_cancelled: IsCancelled<'_>,
) -> Vec<Diagnostic> {
    let PreviewFindings { mut diagnostics, stopped_at, unfinished, .. } = found;
    if unfinished.is_empty() {
        return diagnostics;
    }
    let place = place_of_step(setup, stopped_at, text);
    if let Some(tool) = &project.external_tool {
        let runs = Runs::new(tool, setup, text, place, is_cancelled);
        let found = external::replace_findings(runs, &unfinished, place, diagnostics);
        let whole = text.to_string();
        if !whole.contains("expected-") {
            return found;
        }
        // Beside a run of the tool, another analysis costs little.
        return Analysis::new(project.toolkit.clone(), setup.settings.clone(), &whole).without_expected(text, found);
    }
    diagnostics.extend(stopped_at.and_then(|step| stop_notice(setup, step, place)));
    diagnostics
}
