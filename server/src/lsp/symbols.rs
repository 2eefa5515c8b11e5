//! `textDocument/documentSymbol`, in its nested and its flat form.

use lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Location, SymbolInformation,
    SymbolKind, Uri,
};

use super::Server;
use crate::ide;
use crate::position::Positions;

pub(super) fn outline(server: &Server, params: DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
    let uri = params.text_document.uri;
    let (document, positions) = server.document(&uri)?;
    let symbols = nested_symbols(ide::outline(document), &positions);
    if server.client.shows_nested_symbols {
        return Some(DocumentSymbolResponse::DocumentSymbolList(symbols));
    }
    let mut flat = Vec::new();
    flatten_symbols(symbols, &uri, None, &mut flat);
    Some(DocumentSymbolResponse::SymbolInformationList(flat))
}

#[expect(deprecated, reason = "the struct has no default for its deprecated field")]
pub(super) fn nested_symbols(items: Vec<ide::OutlineItem>, positions: &Positions<'_>) -> Vec<DocumentSymbol> {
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
