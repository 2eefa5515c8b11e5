//! The commands of lenses and actions. The server runs them, so editors need no code for them.

use lsp_types::{Command, ExecuteCommandParams, Location, ShowDocumentParams, TextEdit};
use serde_json::{Value, json};

use super::edits::Version;
use super::transport::ResponseError;
use super::{Server, parse};

const SHOW: &str = "mlir-analyzer.showLocation";
const APPLY: &str = "mlir-analyzer.applyEdits";
pub(super) const ALL: [&str; 2] = [SHOW, APPLY];

pub(super) fn show(title: String, location: &Location) -> Command {
    Command { title, tooltip: None, command: SHOW.into(), arguments: Some(vec![json!(location)]) }
}

pub(super) fn apply(title: String, version: &Version, edits: &[TextEdit]) -> Command {
    Command { title, tooltip: None, command: APPLY.into(), arguments: Some(vec![json!(version), json!(edits)]) }
}

pub(super) fn execute(server: &Server, id: &Value, params: &str) -> Result<(), ResponseError> {
    let ExecuteCommandParams { command, arguments, .. } = parse(params)?;
    let (arguments, client) = (json!(arguments).to_string(), server.client);
    match command.as_str() {
        SHOW if client.shows_documents => {
            let [Location { uri, range }] = parse(&arguments)?;
            let shown = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: Some(range) };
            client.output.request("window/showDocument", &shown);
        }
        APPLY if client.applies_edits => {
            let (version, edits): (Version, _) = parse(&arguments)?;
            if server.version_of(version.uri.clone()).as_ref() != Some(&version) {
                return Err(ResponseError::failed("the document has changed since this action was offered"));
            }
            client.output.request("workspace/applyEdit", &json!({ "edit": version.workspace_edit(client, edits) }));
        }
        _ => return Err(ResponseError::invalid_params(format!("there is no command {command} for this client"))),
    }
    client.output.reply(id, Ok(()));
    Ok(())
}
