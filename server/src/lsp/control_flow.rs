//! `mlir/controlFlow`.

use lsp_types::{Range, TextDocumentPositionParams};
use serde::Serialize;

use super::Server;
use crate::ide::{self, FlowBlock, FlowEdge};

#[derive(Serialize)]
pub(super) struct Graph {
    name: String,
    range: Range,
    blocks: Vec<Block>,
    edges: Vec<Edge>,
    truncated: bool,
}

#[derive(Serialize)]
struct Block {
    label: String,
    range: Range,
    lines: Vec<String>,
}

#[derive(Serialize)]
struct Edge {
    from: usize,
    to: usize,
    kind: EdgeKind,
    label: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum EdgeKind {
    Branch,
    Region,
}

pub(super) fn control_flow(server: &Server, params: TextDocumentPositionParams) -> Option<Graph> {
    let (document, positions, offset) = server.place(&params)?;
    let flow = ide::control_flow(document, offset)?;
    let block = |FlowBlock { label, range, lines }| Block { label, range: positions.range(range), lines };
    let edge = |FlowEdge { from, to, enters_region, label }| Edge {
        from,
        to,
        kind: if enters_region { EdgeKind::Region } else { EdgeKind::Branch },
        label,
    };
    Some(Graph {
        name: flow.name,
        range: positions.range(flow.range),
        blocks: flow.blocks.into_iter().map(block).collect(),
        edges: flow.edges.into_iter().map(edge).collect(),
        truncated: flow.is_truncated,
    })
}
