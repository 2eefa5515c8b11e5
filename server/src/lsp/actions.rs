//! `textDocument/codeAction`.

use ir::TextRange;
use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, WorkspaceEdit};

use super::{Server, diagnostics};
use crate::ide::{self, Action, ActionKind, Selection};

pub(super) fn code_actions(server: &Server, params: CodeActionParams) -> Option<Vec<CodeActionResponse>> {
    let uri = params.text_document.uri;
    let open = server.documents.get(&uri)?;
    let document = open.analyzed()?;
    let positions = server.client.positions(document.text());
    let range = positions.text_range(params.range);
    let touches = |found: TextRange| found.start <= range.end && range.start <= found.end;
    let diagnostics = open.shown().filter(|found| touches(found.range)).collect();

    // Asking for `refactor` also asks for `refactor.rewrite`.
    let includes = |asked: &CodeActionKind, kind: ActionKind| {
        let rest = name_of(kind).strip_prefix(&asked.to_string());
        asked.to_string().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let is_wanted = |kind| params.context.only.as_ref().is_none_or(|only| only.iter().any(|it| includes(it, kind)));
    let convert = |(kind, Action { fix, resolves }): (ActionKind, Action)| {
        let changes = [(uri.clone(), positions.edits(fix.edits))].into_iter().collect();
        CodeActionResponse::CodeAction(CodeAction {
            title: fix.title,
            kind: Some(name_of(kind).into()),
            diagnostics: resolves.map(|found| vec![diagnostics::to_lsp(server.client, &uri, document.text(), found)]),
            edit: Some(WorkspaceEdit { changes: Some(changes), ..Default::default() }),
            ..Default::default()
        })
    };
    Some(ide::actions(&Selection { document, range, diagnostics }, is_wanted).into_iter().map(convert).collect())
}

fn name_of(kind: ActionKind) -> &'static str {
    match kind {
        ActionKind::QuickFix => "quickfix",
        ActionKind::Rewrite => "refactor.rewrite",
    }
}
