//! `textDocument/codeAction`.

use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse};
use ropey::Rope;

use super::client::Client;
use super::edits::Version;
use super::{Server, commands, diagnostics};
use crate::ide::{self, Action, ActionKind, Selection};

pub(super) fn code_actions(server: &Server, params: CodeActionParams) -> Option<Vec<CodeActionResponse>> {
    let version = server.version_of(params.text_document.uri.clone())?;
    let open = server.documents.get(&version.uri)?;
    let document = open.analyzed()?;
    let positions = server.client.positions(document.text());
    let range = positions.text_range(params.range);
    let diagnostics = open.shown_at(range);
    let actions = ide::actions(&Selection { document, range, diagnostics }, |kind| is_wanted(&params, kind));
    Some(
        actions
            .into_iter()
            .map(|(kind, action)| to_lsp(server.client, &version, document.text(), kind, action))
            .collect(),
    )
}

/// Asking for `refactor` also asks for `refactor.rewrite`.
pub(super) fn is_wanted(params: &CodeActionParams, kind: ActionKind) -> bool {
    let includes = |asked: &CodeActionKind| {
        let rest = name_of(kind).strip_prefix(&asked.to_string());
        asked.to_string().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    params.context.only.as_ref().is_none_or(|only| only.iter().any(includes))
}

pub(super) fn to_lsp(
    client: Client,
    version: &Version,
    text: &Rope,
    kind: ActionKind,
    action: Action,
) -> CodeActionResponse {
    let (title, edits) = (action.fix.title, client.positions(text).edits(action.fix.edits));
    // A command could do nothing in a client that applies no edits. `mlir-lsp-server` gives such a one literals too.
    if !client.takes_action_literals && client.applies_edits {
        return CodeActionResponse::Command(commands::apply(title, version, &edits));
    }
    CodeActionResponse::CodeAction(CodeAction {
        title,
        kind: Some(name_of(kind).into()),
        diagnostics: action.resolves.map(|found| vec![diagnostics::to_lsp(client, &version.uri, text, found)]),
        edit: Some(version.clone().workspace_edit(client, edits)),
        ..Default::default()
    })
}

pub(super) fn kinds() -> Vec<CodeActionKind> {
    [ActionKind::QuickFix, ActionKind::Rewrite].map(|kind| name_of(kind).into()).into()
}

fn name_of(kind: ActionKind) -> &'static str {
    match kind {
        ActionKind::QuickFix => "quickfix",
        ActionKind::Rewrite => "refactor.rewrite",
    }
}
