//! The requests that we answer. Each handler turns positions into offsets, calls one feature, and turns them back.

use document::Document;
use lsp_types::{ErrorCodes, TextDocumentPositionParams, Uri};
use serde_json::Value;

use super::transport::ResponseError;
use super::{
    Server, actions, bytecode, commands, completion, control_flow, diagnostics, dumps, formatting, hover, inlay_hints,
    lenses, lowering, navigation, previews, ranges, semantic_tokens, signature_help, symbols, workspace_symbols,
};
use crate::position::Positions;

pub(super) fn dispatch(server: &Server, id: &Value, method: &str, params: &str) -> Result<(), ResponseError> {
    match method {
        "textDocument/hover" => server.answer_with_preview(id, params, hover::hover, previews::add_fate),
        "textDocument/definition" => server.answer(id, params, navigation::definition),
        "textDocument/codeLens" => server.answer_with_preview(id, params, lenses::code_lenses, previews::add_lenses),
        "workspace/executeCommand" => commands::execute(server, id, params),
        "textDocument/formatting" => server.answer(id, params, formatting::document),
        "textDocument/rangeFormatting" => server.answer(id, params, formatting::range),
        "mlir/dumpDiff" => server.answer(id, params, dumps::dump_diff),
        "mlir/controlFlow" => server.answer(id, params, control_flow::control_flow),
        "mlir/convertFromBytecode" => bytecode::to_text(server, id, params),
        "mlir/convertToBytecode" => bytecode::from_text(server, id, params),
        "mlir/lowering" => server.answer(id, params, lowering::lowering),
        "textDocument/inlayHint" => {
            server.answer_with_preview(id, params, inlay_hints::inlay_hints, previews::add_casts)
        }
        "mlir/preview" => previews::preview(server, id, params),
        "textDocument/documentHighlight" => server.answer(id, params, navigation::highlights),
        "textDocument/prepareRename" => server.answer_or_refuse(id, params, navigation::prepare_rename),
        "textDocument/rename" => server.answer_or_refuse(id, params, navigation::rename),
        "textDocument/prepareCallHierarchy" => server.answer(id, params, navigation::prepare_calls),
        "callHierarchy/incomingCalls" => server.answer(id, params, navigation::incoming_calls),
        "callHierarchy/outgoingCalls" => server.answer(id, params, navigation::outgoing_calls),
        "textDocument/documentLink" => server.answer(id, params, navigation::links),
        "textDocument/foldingRange" => server.answer(id, params, ranges::folds),
        "textDocument/selectionRange" => server.answer(id, params, ranges::selections),
        "textDocument/signatureHelp" => server.answer(id, params, signature_help::signature_help),
        "textDocument/semanticTokens/full" => server.answer(id, params, semantic_tokens::full),
        "textDocument/semanticTokens/full/delta" => server.answer(id, params, semantic_tokens::delta),
        "textDocument/semanticTokens/range" => server.answer(id, params, semantic_tokens::range),
        "textDocument/diagnostic" => server.answer(id, params, diagnostics::pull),
        "workspace/symbol" => server.answer(id, params, workspace_symbols::workspace_symbols),
        "textDocument/references" => server.answer(id, params, navigation::references),
        "textDocument/completion" => server.answer(id, params, completion::completion),
        "textDocument/documentSymbol" => server.answer(id, params, symbols::outline),
        "textDocument/codeAction" => {
            server.answer_with_preview(id, params, actions::code_actions, previews::add_suggestion)
        }
        _ => Err(ResponseError::new(ErrorCodes::MethodNotFound, format!("{method} is not supported"))),
    }
}

impl Server {
    pub(super) fn document(&self, uri: &Uri) -> Option<(&Document, Positions<'_>)> {
        let document = self.documents.get(uri)?.analyzed()?;
        Some((document, self.client.positions(document.text())))
    }

    pub(super) fn place(&self, at: &TextDocumentPositionParams) -> Option<(&Document, Positions<'_>, u32)> {
        let (document, positions) = self.document(&at.text_document.uri)?;
        let offset = positions.offset(at.position);
        Some((document, positions, offset))
    }
}
