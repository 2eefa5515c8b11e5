//! `textDocument/hover`.

use lsp_types::{Contents, Hover, HoverParams, MarkupContent, MarkupKind};

use super::Server;
use crate::ide;

pub(super) fn hover(server: &Server, params: HoverParams) -> Option<Hover> {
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
