//! `preview`: the IR of a file after some passes, or the passes that would lower it.

use std::path::PathBuf;

use clap::Args;
use document::{Analysis, ExternalTool, Section};
use ir::{Severity, TextRange};
use lowering::{Ending, Pipeline};

use super::print::{Loaded, PrintArgs};
use super::{Failure, Status, output};
use crate::config::Workspace;
use crate::external::{self, Halt, Runs};
use crate::preview_findings::{place_of_step, stop_notice};

#[derive(Args)]
pub struct PreviewArgs {
    /// Such as 'convert-arith-to-llvm,convert-func-to-llvm{index-bitwidth=32}' [default: the file's RUN line]
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// Print an order of passes that lowers the file to the LLVM dialect, in place of any IR
    #[arg(long, conflicts_with_all = ["passes", "generic", "external_tool"])]
    suggest: bool,
    #[command(flatten)]
    external: ExternalArgs,
    #[command(flatten)]
    print: PrintArgs,
}

#[derive(Args)]
pub struct ExternalArgs {
    /// An mlir-opt of your own, which runs the pipelines that cannot be previewed
    #[arg(long, value_name = "PROGRAM")]
    external_tool: Option<PathBuf>,
    /// How long it may take for one file [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "external_tool")]
    external_time_limit: Option<f64>,
}

impl ExternalArgs {
    pub fn tool(&self) -> Result<Option<ExternalTool>, Failure> {
        let time_limit = self.external_time_limit.map_or(Ok(external::DEFAULT_TIME_LIMIT), external::time_limit)?;
        Ok(self.external_tool.as_ref().map(|path| ExternalTool { program: external::program(path), time_limit }))
    }
}

pub fn run(mut workspace: Workspace, args: PreviewArgs) -> Result<Status, Failure> {
    (workspace.flags.passes, workspace.flags.external_tool) = (args.passes, args.external.tool()?);
    Loaded::with(&workspace, &args.print, |file| match &file.setup.pipeline {
        _ if args.suggest => suggest(file),
        Some(pipeline) => file.print_sections(|analysis, section| preview(file, analysis, section, pipeline)),
        None => Err(format!("{}: no RUN line names passes that can be previewed; give --passes", file.name)),
    })
}

fn suggest(file: &Loaded<'_>) -> Result<Status, Failure> {
    let analysis = file.analyze();
    if !file.report_errors(&analysis).is_empty() {
        return Ok(Status::FoundErrors);
    }
    let Ok((pipeline, left)) = document::suggest_passes(&analysis, file.project.passes(), &|| false) else {
        return Ok(Status::Failed);
    };
    left.iter().for_each(|error| file.report(error));
    output::to_stdout(|out| writeln!(out, "{pipeline}"))?;
    Ok(if left.is_empty() { Status::Clean } else { Status::FoundErrors })
}

/// An error has been reported.
fn preview(file: &Loaded<'_>, analysis: &Analysis, section: &Section, pipeline: &Pipeline) -> Result<String, Status> {
    if let Some(printed) = document::print_in_pieces(analysis, section, pipeline, file.generic, &|| false) {
        return Ok(printed.text);
    }
    let preview = document::preview(analysis, section, pipeline, &|| false).map_err(|_| Status::Failed)?;
    let place = |step| place_of_step(&file.setup, step, &file.source().text);
    let is_beyond_us = matches!(preview.ending, Ending::Refused | Ending::NotPreviewed(_));
    if let Some(tool) = file.project.external_tool.as_ref().filter(|_| is_beyond_us || preview.opaque_step().is_some())
    {
        let runs = Runs::new(tool, &file.setup, &file.source().text, place(None), &|| false);
        return match runs.and_then(|runs| runs.section(TextRange::new(section.start, section.end()), file.generic)) {
            Ok(ran) => {
                ran.diagnostics.iter().for_each(|found| file.report(found));
                ran.ir.ok_or(Status::FoundErrors)
            }
            Err(Halt::Trouble(why)) => Err(output::fail(&format!("{}: {why}", file.name))),
            Err(Halt::Cancelled) => Err(Status::Failed),
        };
    }
    preview.diagnostics.iter().for_each(|found| file.report(found));
    let printed = match (preview.ending, preview.opaque_step()) {
        (Ending::Failed(_), _) => Err(Status::FoundErrors),
        (_, Some((step, range))) => {
            let name = &pipeline.steps[step].name;
            let message = format!("the IR after {name} is not known, as an opaque rule converts this op");
            file.report(&ir::Diagnostic::new(ir::Rule::NotPreviewed, range.moved(section.start), message));
            Err(Status::Failed)
        }
        (Ending::Finished, _) => file.print(analysis, section, &preview.ir),
        (Ending::NotPreviewed(step), _) if pipeline.steps[step].pass.is_none() => {
            let notice = stop_notice(&file.setup, step, place(Some(step)));
            notice.into_iter().for_each(|notice| file.report(&notice.with_severity(Severity::Error)));
            Err(Status::Failed)
        }
        (Ending::Refused | Ending::NotPreviewed(_), _) => Err(Status::Failed),
    };
    if analysis.sections().len() == 1 {
        std::mem::forget(preview);
    }
    printed
}
