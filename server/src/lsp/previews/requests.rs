//! `mlir/preview` and `mlir/setPipeline`.

use document::{IsCancelled, PrintedPreview, Setup};
use ir::TextRange;
use lsp_types::{Position, Range, TextDocumentIdentifier};
use ropey::Rope;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::worker::Live;
use crate::external::{Halt, Runs};
use crate::ide::previews::{Staged, staged};
use crate::lsp::transport::ResponseError;
use crate::lsp::{Server, parse};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PipelineParams {
    text_document: TextDocumentIdentifier,
    passes: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PreviewParams {
    text_document: TextDocumentIdentifier,
    step: Option<usize>,
    position: Option<Position>,
    #[serde(default)]
    generic: bool,
}

#[derive(Serialize)]
struct PreviewResult {
    version: i32,
    steps: Vec<StepName>,
    step: usize,
    text: String,
    map: Vec<Link>,
    stopped: Option<String>,
}

#[derive(Serialize)]
struct StepName {
    name: String,
    previewed: bool,
}

#[derive(Serialize)]
struct Link {
    source: Range,
    result: Range,
}

pub fn set_pipeline(server: &mut Server, id: &Value, params: &str) -> Result<(), ResponseError> {
    let PipelineParams { text_document, passes } = parse(params)?;
    let open = server
        .documents
        .get_mut(&text_document.uri)
        .ok_or_else(|| ResponseError::invalid_params("the document is not open"))?;
    if let Some(Err(error)) = passes.as_ref().map(|text| open.project().read_pipeline(text)) {
        let column = passes.unwrap_or_default()[..error.range.start as usize].chars().count() + 1;
        return Err(ResponseError::invalid_params(format!("column {column}: {}", crate::config::with_notes(&error))));
    }
    server.client.output.reply(id, Ok(()));
    open.choose_pipeline(passes);
    server.client.refresh_views();
    Ok(())
}

pub fn preview(server: &Server, id: &Value, params: &str) -> Result<(), ResponseError> {
    let params: PreviewParams = parse(params)?;
    let open = server
        .documents
        .get(&params.text_document.uri)
        .ok_or_else(|| ResponseError::invalid_params("the document is not open"))?;
    let version = open.version();
    open.previews().ask(id, open.text().clone(), move |live, is_cancelled| answer(live, &params, version, is_cancelled))
}

fn answer(
    live: &Live,
    params: &PreviewParams,
    version: i32,
    is_cancelled: IsCancelled<'_>,
) -> Result<PreviewResult, ResponseError> {
    let (analysis, positions) = (live.document.analysis(), live.positions());
    let pipeline = live.context.setup.pipeline.clone().unwrap_or_default();
    let wanted = params.step.unwrap_or(pipeline.steps.len());
    if wanted > pipeline.steps.len() {
        return Err(ResponseError::invalid_params(format!(
            "there is no step {wanted}: the pipeline has {}",
            pipeline.steps.len()
        )));
    }
    let function = params.position.map(|position| {
        analysis
            .function_at(positions.offset(position))
            .ok_or_else(|| ResponseError::invalid_params("no function is at that position"))
    });
    let (function, prefix) = (function.transpose()?, pipeline.prefix(wanted));
    let mut staged = staged(analysis, &prefix, function, params.generic, is_cancelled)?;
    if let Some(tool) = live.context.project.external_tool.as_ref().filter(|_| staged.is_beyond_us) {
        let setup = Setup { pipeline: Some(prefix), ..live.context.setup.clone() };
        let runs = Runs::new(tool, &setup, live.document.text(), TextRange::default(), is_cancelled);
        match runs.and_then(|runs| external_text(&runs, live, function, params.generic)) {
            Ok(text) => {
                staged = Staged { step: wanted, printed: PrintedPreview { text, map: vec![] }, ..Staged::default() }
            }
            Err(Halt::Trouble(why)) => staged.stopped = Some(why),
            Err(Halt::Cancelled) => return Err(lowering::Cancelled.into()),
        }
    }
    let PrintedPreview { text, map } = staged.printed;
    let result_text = Rope::from_str(&text);
    let in_result = live.context.client.positions(&result_text);
    let link = |(source, result)| Link { source: positions.range(source), result: in_result.range(result) };
    let name = |step: &lowering::Step| StepName { name: step.to_string(), previewed: step.pass.is_some() };
    Ok(PreviewResult {
        version,
        steps: pipeline.steps.iter().map(name).collect(),
        step: staged.step,
        text,
        map: map.into_iter().map(link).collect(),
        stopped: staged.stopped,
    })
}

/// The tool prints whole sections.
fn external_text(runs: &Runs<'_>, live: &Live, function: Option<TextRange>, generic: bool) -> Result<String, Halt> {
    let sections = live.document.analysis().sections().iter().map(|it| TextRange::new(it.start, it.end()));
    let texts = sections.filter(|section| function.is_none_or(|function| section.covers(function))).map(|section| {
        let ran = runs.section(section, generic)?;
        let error = ran.diagnostics.into_iter().find(|found| found.is_error()).map(|error| error.message);
        ran.ir.ok_or_else(|| Halt::Trouble(format!("the external tool fails: {}", error.unwrap_or_default())))
    });
    Ok(texts.collect::<Result<Vec<_>, _>>()?.join("// -----\n"))
}
