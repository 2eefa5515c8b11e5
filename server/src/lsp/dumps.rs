//! `mlir/dumpDiff`.

use lsp_types::{LspRequestMethod, MessageDirection, Range, Request, TextDocumentPositionParams};
use serde::{Deserialize, Serialize};

use super::Server;
use crate::ide;

pub(super) enum DumpDiffRequest {}

impl Request for DumpDiffRequest {
    type Params = TextDocumentPositionParams;
    type Result = Option<DumpDiff>;
    const METHOD: LspRequestMethod<'static> = LspRequestMethod::new("mlir/dumpDiff");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ClientToServer;
}

#[derive(Deserialize, Serialize)]
pub(super) struct DumpDiff {
    previous: Side,
    current: Side,
    diff: String,
}

#[derive(Deserialize, Serialize)]
struct Side {
    title: String,
    range: Range,
    text: String,
}

pub(super) fn dump_diff(server: &Server, params: TextDocumentPositionParams) -> Option<DumpDiff> {
    let (document, positions, offset) = server.place(&params)?;
    let ide::DumpDiff { previous, current, diff } = ide::dump_diff(document, offset)?;
    let side = |ide::DumpSide { title, range, text }| Side { title, range: positions.range(range), text };
    Some(DumpDiff { previous: side(previous), current: side(current), diff })
}
