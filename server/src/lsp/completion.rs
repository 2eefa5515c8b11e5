//! `textDocument/completion`.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionList, CompletionParams, CompletionResponse,
    TextEdit,
};

use super::Server;
use super::client::Client;
use crate::ide;

pub(super) fn completion(server: &Server, params: CompletionParams) -> Option<CompletionResponse> {
    let (document, positions, offset) = server.place(&params.text_document_position_params)?;
    let (project, run_lines) = server.documents.get(&params.text_document_position_params.text_document.uri)?.lit();
    let of_passes = ide::lit::passes::completions(project, run_lines, offset);
    let completions = of_passes.or_else(|| ide::completions(document, offset, server.client.takes_snippets))?;
    let range = positions.range(completions.range);
    let convert = |(rank, item): (usize, ide::Completion)| CompletionItem {
        kind: Some(kind_of(server.client, item.kind)),
        detail: item.detail,
        sort_text: Some(format!("{rank:03}")),
        insert_text_format: item.snippet.is_some().then_some(lsp_types::InsertTextFormat::Snippet),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit {
            range,
            new_text: item.snippet.unwrap_or_else(|| item.text.clone()),
        })),
        label: item.text,
        ..Default::default()
    };
    Some(CompletionResponse::CompletionList(CompletionList {
        is_incomplete: true,
        items: completions.items.into_iter().enumerate().map(convert).collect(),
        ..Default::default()
    }))
}

fn kind_of(client: Client, kind: ide::CompletionKind) -> CompletionItemKind {
    let newer_or = |newer, older| if client.takes_any_completion_kind { newer } else { older };
    match kind {
        ide::CompletionKind::Dialect => CompletionItemKind::Module,
        ide::CompletionKind::Op => newer_or(CompletionItemKind::Operator, CompletionItemKind::Method),
        ide::CompletionKind::Value => CompletionItemKind::Variable,
        ide::CompletionKind::Block => CompletionItemKind::Reference,
        ide::CompletionKind::Symbol => CompletionItemKind::Function,
        ide::CompletionKind::Attribute => newer_or(CompletionItemKind::Constant, CompletionItemKind::Value),
        ide::CompletionKind::Keyword => CompletionItemKind::Keyword,
        ide::CompletionKind::Type => newer_or(CompletionItemKind::Struct, CompletionItemKind::Class),
        ide::CompletionKind::AttributeName => CompletionItemKind::Property,
        ide::CompletionKind::EnumCase => CompletionItemKind::Enum,
    }
}
