//! `mlir/lowering`: the tree that the `lowering` command prints, with ranges.

use lowering::openmp::Side;
use lsp_types::{Range, TextDocumentIdentifier};
use serde::{Deserialize, Serialize};

use super::Server;
use crate::lowering_tree::LoweringTree;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LoweringParams {
    text_document: TextDocumentIdentifier,
    side: Option<Side>,
}

#[derive(Clone, Serialize)]
pub(super) struct Place {
    range: Range,
}

pub(super) fn lowering(server: &Server, params: LoweringParams) -> Option<LoweringTree<Place>> {
    let (document, positions) = server.document(&params.text_document.uri)?;
    Some(LoweringTree::new(document.analysis(), params.side, &|range| Place { range: positions.range(range) }))
}
