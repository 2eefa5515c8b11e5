//! Formatting of a document or a range. MLIR has one style, so the editor's tab size does not count.

use ir::TextRange;
use lsp_types::{DocumentFormattingParams, DocumentRangeFormattingParams, TextEdit};

use super::Server;
use crate::ide;

pub(super) fn document(server: &Server, params: DocumentFormattingParams) -> Option<Vec<TextEdit>> {
    let (document, positions) = server.document(&params.text_document.uri)?;
    Some(positions.edits(ide::format_range(document, TextRange::at(0, document.text().len_bytes()))))
}

pub(super) fn range(server: &Server, params: DocumentRangeFormattingParams) -> Option<Vec<TextEdit>> {
    let (document, positions) = server.document(&params.text_document.uri)?;
    Some(positions.edits(ide::format_range(document, positions.text_range(params.range))))
}
