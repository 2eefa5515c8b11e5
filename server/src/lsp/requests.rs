//! The requests that we answer. Each handler turns positions into offsets, calls one feature, and turns them back.

use document::Document;
use lsp_types::{
    BaseSymbolInformation, CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionList,
    CompletionOptions, CompletionParams, CompletionRequest, CompletionResponse, Contents, Definition, DefinitionParams,
    DefinitionRequest, DefinitionResponse, DocumentSymbol, DocumentSymbolParams, DocumentSymbolRequest,
    DocumentSymbolResponse, ErrorCodes, Hover, HoverParams, HoverRequest, InitializeResult, Location, MarkupContent,
    MarkupKind, PositionEncodingKind, ReferenceParams, ReferencesRequest, ServerCapabilities, ServerInfo,
    SymbolInformation, SymbolKind, TextDocumentPositionParams, TextDocumentSync, TextDocumentSyncKind,
    TextDocumentSyncOptions, TextEdit, Uri,
};
use serde_json::Value;

use super::client::Client;
use super::inlay_hints::inlay_hints;
use super::transport::ResponseError;
use super::{
    Server, actions, bytecode, control_flow, diagnostics, dumps, formatting, lenses, lowering, navigation, previews,
    ranges, semantic_tokens, signature_help, workspace_symbols,
};
use crate::ide;
use crate::position::{Encoding, Positions};

pub(super) fn dispatch(server: &Server, id: &Value, method: &str, params: &str) -> Result<(), ResponseError> {
    match method {
        "textDocument/hover" => server.answer_with_preview::<HoverRequest>(id, params, hover, previews::add_fate),
        "textDocument/definition" => server.answer::<DefinitionRequest>(id, params, definition),
        "textDocument/codeLens" => server.answer_with_preview::<lsp_types::CodeLensRequest>(
            id,
            params,
            lenses::code_lenses,
            previews::add_lenses,
        ),
        "workspace/executeCommand" => lenses::execute_command(server, id, params),
        "textDocument/formatting" => {
            server.answer::<lsp_types::DocumentFormattingRequest>(id, params, formatting::document)
        }
        "textDocument/rangeFormatting" => {
            server.answer::<lsp_types::DocumentRangeFormattingRequest>(id, params, formatting::range)
        }
        "mlir/dumpDiff" => server.answer::<dumps::DumpDiffRequest>(id, params, dumps::dump_diff),
        "mlir/controlFlow" => server.answer::<control_flow::ControlFlowRequest>(id, params, control_flow::control_flow),
        "mlir/convertFromBytecode" => bytecode::to_text(server, id, params),
        "mlir/convertToBytecode" => bytecode::from_text(server, id, params),
        "mlir/lowering" => server.answer::<lowering::LoweringRequest>(id, params, lowering::lowering),
        "textDocument/inlayHint" => {
            server.answer_with_preview::<lsp_types::InlayHintRequest>(id, params, inlay_hints, previews::add_casts)
        }
        "mlir/preview" => previews::preview(server, id, params),
        "textDocument/documentHighlight" => {
            server.answer::<lsp_types::DocumentHighlightRequest>(id, params, navigation::highlights)
        }
        "textDocument/prepareRename" => {
            server.answer_or_refuse::<lsp_types::PrepareRenameRequest>(id, params, navigation::prepare_rename)
        }
        "textDocument/rename" => server.answer_or_refuse::<lsp_types::RenameRequest>(id, params, navigation::rename),
        "textDocument/prepareCallHierarchy" => {
            server.answer::<lsp_types::CallHierarchyPrepareRequest>(id, params, navigation::prepare_calls)
        }
        "callHierarchy/incomingCalls" => {
            server.answer::<lsp_types::CallHierarchyIncomingCallsRequest>(id, params, navigation::incoming_calls)
        }
        "callHierarchy/outgoingCalls" => {
            server.answer::<lsp_types::CallHierarchyOutgoingCallsRequest>(id, params, navigation::outgoing_calls)
        }
        "textDocument/documentLink" => server.answer::<lsp_types::DocumentLinkRequest>(id, params, navigation::links),
        "textDocument/foldingRange" => server.answer::<lsp_types::FoldingRangeRequest>(id, params, ranges::folds),
        "textDocument/selectionRange" => {
            server.answer::<lsp_types::SelectionRangeRequest>(id, params, ranges::selections)
        }
        "textDocument/signatureHelp" => {
            server.answer::<lsp_types::SignatureHelpRequest>(id, params, signature_help::signature_help)
        }
        "textDocument/semanticTokens/full" => {
            server.answer::<lsp_types::SemanticTokensRequest>(id, params, semantic_tokens::full)
        }
        "textDocument/semanticTokens/full/delta" => {
            server.answer::<lsp_types::SemanticTokensDeltaRequest>(id, params, semantic_tokens::delta)
        }
        "textDocument/semanticTokens/range" => {
            server.answer::<lsp_types::SemanticTokensRangeRequest>(id, params, semantic_tokens::range)
        }
        "textDocument/diagnostic" => {
            server.answer::<lsp_types::DocumentDiagnosticRequest>(id, params, diagnostics::pull)
        }
        "workspace/symbol" => {
            server.answer::<lsp_types::WorkspaceSymbolRequest>(id, params, workspace_symbols::workspace_symbols)
        }
        "textDocument/references" => server.answer::<ReferencesRequest>(id, params, references),
        "textDocument/completion" => server.answer::<CompletionRequest>(id, params, completion),
        "textDocument/documentSymbol" => server.answer::<DocumentSymbolRequest>(id, params, outline),
        "textDocument/codeAction" => server.answer_with_preview::<lsp_types::CodeActionRequest>(
            id,
            params,
            actions::code_actions,
            previews::add_suggestion,
        ),
        _ => Err(ResponseError::new(ErrorCodes::MethodNotFound, format!("{method} is not supported"))),
    }
}

pub fn initialize(client: Client) -> InitializeResult {
    let capabilities = ServerCapabilities {
        position_encoding: Some(match client.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
            Encoding::Utf32 => PositionEncodingKind::UTF32,
        }),
        text_document_sync: Some(TextDocumentSync::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::Incremental),
            ..Default::default()
        })),
        code_action_provider: Some(true.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        document_range_formatting_provider: Some(true.into()),
        code_lens_provider: Some(Default::default()),
        execute_command_provider: Some(lsp_types::ExecuteCommandOptions {
            commands: lenses::COMMANDS.iter().map(|&command| command.into()).collect(),
            ..Default::default()
        }),
        inlay_hint_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        rename_provider: Some(if client.prepares_renames {
            lsp_types::RenameOptions { prepare_provider: Some(true), ..Default::default() }.into()
        } else {
            true.into()
        }),
        call_hierarchy_provider: Some(true.into()),
        document_link_provider: Some(Default::default()),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        signature_help_provider: Some(lsp_types::SignatureHelpOptions {
            trigger_characters: Some("(, ".chars().map(String::from).collect()),
            ..Default::default()
        }),
        semantic_tokens_provider: Some(semantic_tokens::options().into()),
        diagnostic_provider: client.pulls_diagnostics.then(|| lsp_types::DiagnosticOptions::default().into()),
        workspace_symbol_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some("%@^#!.".chars().map(String::from).collect()),
            ..Default::default()
        }),
        ..Default::default()
    };
    let server_info = ServerInfo { name: "mlir-analyzer".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    InitializeResult { capabilities, server_info: Some(server_info) }
}

impl Server {
    pub(super) fn document(&self, uri: &Uri) -> Option<(&Document, Positions<'_>)> {
        let document = self.documents.get(uri)?.analyzed()?;
        Some((document, self.client.positions(document.text())))
    }

    pub(super) fn place(&self, at: &TextDocumentPositionParams) -> Option<(&Document, Positions<'_>, u32)> {
        let (document, positions) = self.document(&at.text_document.uri)?;
        Some((document, positions, positions.offset(at.position)))
    }
}

fn hover(server: &Server, params: HoverParams) -> Option<Hover> {
    let (document, positions, offset) = server.place(&params.text_document_position_params)?;
    let uri = &params.text_document_position_params.text_document.uri;
    let (project, run_lines) = server.documents.get(uri)?.lit();
    let in_code = || ide::hover(document, offset, &|record| server.origin_of(uri, record));
    let hover = ide::lit::passes::hover(project, run_lines, offset).or_else(in_code)?;
    let contents = if server.client.shows_markdown {
        MarkupContent { kind: MarkupKind::Markdown, value: hover.markdown() }
    } else {
        MarkupContent { kind: MarkupKind::PlainText, value: hover.plain_text() }
    };
    Some(Hover { contents: Contents::MarkupContent(contents), range: Some(positions.range(hover.range)) })
}

fn definition(server: &Server, params: DefinitionParams) -> Option<DefinitionResponse> {
    let at = params.text_document_position_params;
    let (document, positions, offset) = server.place(&at)?;
    let mut locations = navigation::sources(document, &at.text_document.uri, offset);
    if locations.is_empty() {
        locations.extend(server.record_location(&at.text_document.uri, document, offset));
    }
    let locate = |range| Location { uri: at.text_document.uri, range: positions.range(range) };
    locations.extend(ide::definition(document, offset).map(locate));
    (!locations.is_empty()).then_some(DefinitionResponse::Definition(Definition::LocationList(locations)))
}

fn references(server: &Server, params: ReferenceParams) -> Option<Vec<Location>> {
    let at = params.text_document_position_params;
    let (document, positions, offset) = server.place(&at)?;
    let ranges = ide::references(document, offset, params.context.include_declaration)?;
    let locate = |range| Location { uri: at.text_document.uri.clone(), range: positions.range(range) };
    Some(ranges.into_iter().map(locate).collect())
}

fn completion(server: &Server, params: CompletionParams) -> Option<CompletionResponse> {
    let (document, positions, offset) = server.place(&params.text_document_position_params)?;
    let (project, run_lines) = server.documents.get(&params.text_document_position_params.text_document.uri)?.lit();
    let of_passes = ide::lit::passes::completions(project, run_lines, offset);
    let completions = of_passes.or_else(|| ide::completions(document, offset, server.client.takes_snippets))?;
    let range = positions.range(completions.range);
    let convert = |(rank, item): (usize, ide::Completion)| CompletionItem {
        kind: Some(match item.kind {
            ide::CompletionKind::Dialect => CompletionItemKind::Module,
            ide::CompletionKind::Op => CompletionItemKind::Operator,
            ide::CompletionKind::Value => CompletionItemKind::Variable,
            ide::CompletionKind::Block => CompletionItemKind::Reference,
            ide::CompletionKind::Symbol => CompletionItemKind::Function,
            ide::CompletionKind::Attribute => CompletionItemKind::Constant,
            ide::CompletionKind::Keyword => CompletionItemKind::Keyword,
            ide::CompletionKind::Type => CompletionItemKind::Struct,
            ide::CompletionKind::AttributeName => CompletionItemKind::Property,
            ide::CompletionKind::EnumCase => CompletionItemKind::Enum,
        }),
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

fn outline(server: &Server, params: DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
    let uri = params.text_document.uri;
    let (document, positions) = server.document(&uri)?;
    let symbols = nested_symbols(ide::outline(document), positions);
    if server.client.shows_nested_symbols {
        return Some(DocumentSymbolResponse::DocumentSymbolList(symbols));
    }
    let mut flat = Vec::new();
    flatten_symbols(symbols, &uri, None, &mut flat);
    Some(DocumentSymbolResponse::SymbolInformationList(flat))
}

#[expect(deprecated, reason = "the struct has no default for its deprecated field")]
pub(super) fn nested_symbols(items: Vec<ide::OutlineItem>, positions: Positions<'_>) -> Vec<DocumentSymbol> {
    let convert = |item: ide::OutlineItem| DocumentSymbol {
        name: item.name,
        detail: Some(item.op_name),
        kind: symbol_kind(&item.kind),
        tags: None,
        deprecated: None,
        range: positions.range(item.range),
        selection_range: positions.range(item.name_range),
        children: (!item.children.is_empty()).then(|| nested_symbols(item.children, positions)),
    };
    items.into_iter().map(convert).collect()
}

#[expect(deprecated, reason = "the struct has no default for its deprecated field")]
pub(super) fn flatten_symbols(
    symbols: Vec<DocumentSymbol>,
    uri: &Uri,
    parent: Option<&str>,
    flat: &mut Vec<SymbolInformation>,
) {
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        let container_name = parent.map(str::to_owned);
        flat.push(SymbolInformation {
            deprecated: None,
            location: Location { uri: uri.clone(), range },
            base_symbol_information: BaseSymbolInformation { name: name.clone(), kind, tags: None, container_name },
        });
        flatten_symbols(children.unwrap_or_default(), uri, Some(&name), flat);
    }
}

pub(super) fn symbol_kind(kind: &ide::OutlineKind) -> SymbolKind {
    match kind {
        ide::OutlineKind::Table => SymbolKind::Namespace,
        ide::OutlineKind::Function => SymbolKind::Function,
        ide::OutlineKind::Other => SymbolKind::Variable,
    }
}
