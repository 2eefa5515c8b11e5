//! `textDocument/codeLens`, and the commands that lenses run. The server runs them, so editors need no code for them.

use lsp_types::{CodeLens, CodeLensParams, Command, ErrorCodes, ExecuteCommandParams, Location, ShowDocumentParams};
use serde_json::{Value, json};

use super::client::Client;
use super::transport::ResponseError;
use super::{Server, parse};
use crate::ide::{self, Lens, LensAction};
use crate::position::Positions;

const SHOW: &str = "mlir-analyzer.showLocation";
pub(super) const COMMANDS: &[&str] = &[SHOW];

pub(super) fn code_lenses(server: &Server, params: CodeLensParams) -> Option<Vec<CodeLens>> {
    let uri = params.text_document.uri;
    let (document, positions) = server.document(&uri)?;
    Some(ide::lenses(document).into_iter().map(|lens| to_lsp(server.client, &uri, positions, lens)).collect())
}

pub(super) fn to_lsp(client: Client, uri: &lsp_types::Uri, positions: Positions<'_>, lens: Lens) -> CodeLens {
    let Lens { range, title, tooltip, action } = lens;
    // A lens with an empty command is plain text.
    let (command, arguments) = match action {
        Some(LensAction::Show(range)) if client.shows_documents => {
            (SHOW, Some(vec![json!(Location { uri: uri.clone(), range: positions.range(range) })]))
        }
        _ => ("", None),
    };
    let command = Command { title, tooltip, command: command.into(), arguments };
    CodeLens { range: positions.range(range), command: Some(command), data: None }
}

pub(super) fn execute_command(server: &Server, id: &Value, params: &str) -> Result<(), ResponseError> {
    let ExecuteCommandParams { command, arguments, .. } = parse(params)?;
    let arguments = json!(arguments).to_string();
    match command.as_str() {
        SHOW => {
            let [Location { uri, range }] = parse(&arguments)?;
            let shown = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: Some(range) };
            server.client.output.request(&format!("show-{id}"), "window/showDocument", &shown);
        }
        _ => return Err(ResponseError::new(ErrorCodes::InvalidParams, format!("there is no command {command}"))),
    }
    server.client.output.reply(id, Ok(()));
    Ok(())
}
