//! `mlir/convertFromBytecode` and `mlir/convertToBytecode`, as `mlir-lsp-server` has them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use document::ExternalTool;
use lsp_types::TextDocumentIdentifier;
use serde_json::{Value, json};

use super::transport::ResponseError;
use super::uri::path_of;
use super::{Server, parse};
use crate::cli::input::read_bytes;
use crate::containment::contained;
use crate::external::bytecode;

pub(super) fn to_text(server: &Server, id: &Value, params: &str) -> Result<(), ResponseError> {
    let uri = parse::<TextDocumentIdentifier>(params)?.uri.to_string();
    // A client gives the file a scheme of its own, under which it shows the text.
    let place = uri.split_once(':').map_or("", |(_, place)| place);
    let file = format!("file:{}{place}", if place.starts_with("//") { "" } else { "//" });
    let path = path_of(&file.into()).filter(|path| path.is_file());
    let path = path.ok_or_else(|| ResponseError::failed(format!("{uri} is not a file")))?;
    answer_later(server, id, move |tool| {
        let bytes = read_bytes(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        bytecode::to_text(tool, &bytes)
    })
}

pub(super) fn from_text(server: &Server, id: &Value, params: &str) -> Result<(), ResponseError> {
    let open = server.documents.get(&parse::<TextDocumentIdentifier>(params)?.uri);
    let text = open.ok_or_else(|| ResponseError::failed("the document is not open"))?.text().clone();
    answer_later(server, id, move |tool| Ok(BASE64_STANDARD.encode(bytecode::from_text(tool, &text.to_string())?)))
}

/// The tool runs beside the server's own thread, so edits do not wait for it.
fn answer_later(
    server: &Server,
    id: &Value,
    convert: impl FnOnce(&ExternalTool) -> Result<String, String> + Send + 'static,
) -> Result<(), ResponseError> {
    let missing = "MLIR bytecode needs your own mlir-opt: name it in the `externalTool` setting, \
                   or start mlir-analyzer with --external-tool PROGRAM";
    let tool = server.workspace.flags.external_tool.clone().ok_or_else(|| ResponseError::failed(missing))?;
    let (output, id) = (server.client.output, id.clone());
    std::thread::spawn(move || {
        let outcome = contained(|| convert(&tool)).flatten();
        output.reply(&id, outcome.map(|converted| json!({ "output": converted })).map_err(ResponseError::failed));
    });
    Ok(())
}
