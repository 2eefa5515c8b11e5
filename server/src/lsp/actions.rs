//! `textDocument/codeAction`.

use ir::TextRange;
use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Uri, WorkspaceEdit};
use ropey::Rope;

use super::client::Client;
use super::{Server, diagnostics};
use crate::ide::{self, Action, ActionKind, Selection};

pub(super) fn code_actions(server: &Server, params: CodeActionParams) -> Option<Vec<CodeActionResponse>> {
    let uri = &params.text_document.uri;
    let open = server.documents.get(uri)?;
    let document = open.analyzed()?;
    let positions = server.client.positions(document.text());
    let range = positions.text_range(params.range);
    let touches = |found: TextRange| found.start <= range.end && range.start <= found.end;
    let diagnostics = open.shown().filter(|found| touches(found.range)).collect();
    let actions = ide::actions(&Selection { document, range, diagnostics }, |kind| is_wanted(&params, kind));
    Some(actions.into_iter().map(|(kind, action)| to_lsp(server.client, uri, document.text(), kind, action)).collect())
}

/// Asking for `refactor` also asks for `refactor.rewrite`.
pub(super) fn is_wanted(params: &CodeActionParams, kind: ActionKind) -> bool {
    let includes = |asked: &CodeActionKind| {
        let rest = name_of(kind).strip_prefix(&asked.to_string());
        asked.to_string().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    params.context.only.as_ref().is_none_or(|only| only.iter().any(includes))
}

pub(super) fn to_lsp(client: Client, uri: &Uri, text: &Rope, kind: ActionKind, action: Action) -> CodeActionResponse {
    let changes = [(uri.clone(), client.positions(text).edits(action.fix.edits))].into_iter().collect();
    CodeActionResponse::CodeAction(CodeAction {
        title: action.fix.title,
        kind: Some(name_of(kind).into()),
        diagnostics: action.resolves.map(|found| vec![diagnostics::to_lsp(client, uri, text, found)]),
        edit: Some(WorkspaceEdit { changes: Some(changes), ..Default::default() }),
        ..Default::default()
    })
}

fn name_of(kind: ActionKind) -> &'static str {
    match kind {
        ActionKind::QuickFix => "quickfix",
        ActionKind::Rewrite => "refactor.rewrite",
    }
}
