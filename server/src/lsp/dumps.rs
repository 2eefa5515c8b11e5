//! `mlir/dumpDiff`.

use lsp_types::{Range, TextDocumentPositionParams};
use serde::Serialize;

use super::Server;
use crate::ide;

#[derive(Serialize)]
pub(super) struct DumpDiff {
    previous: Side,
    current: Side,
    diff: String,
}

#[derive(Serialize)]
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
