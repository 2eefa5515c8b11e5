//! `mlir/lowering`: the tree that the `lowering` command prints, with ranges.

use lowering::openmp::Side;
use lsp_types::{LspRequestMethod, MessageDirection, Range, Request, TextDocumentIdentifier};
use serde::{Deserialize, Serialize};

use super::Server;
use crate::lowering_tree::LoweringTree;

pub(super) enum LoweringRequest {}

impl Request for LoweringRequest {
    type Params = LoweringParams;
    type Result = Option<LoweringTree<Place>>;
    const METHOD: LspRequestMethod<'static> = LspRequestMethod::new("mlir/lowering");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ClientToServer;
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LoweringParams {
    text_document: TextDocumentIdentifier,
    side: Option<Side>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Place {
    range: Range,
}

pub(super) fn lowering(server: &Server, params: LoweringParams) -> Option<LoweringTree<Place>> {
    let (document, positions) = server.document(&params.text_document.uri)?;
    Some(LoweringTree::new(document.analysis(), params.side, &|range| Place { range: positions.range(range) }))
}
