//! The request for inlay hints.

use lsp_types::{InlayHint, InlayHintKind, InlayHintParams, Label, Tooltip};

use super::Server;
use crate::ide;
use crate::position::Positions;

pub(super) fn inlay_hints(server: &Server, params: InlayHintParams) -> Option<Vec<InlayHint>> {
    let (document, positions) = server.document(&params.text_document.uri)?;
    Some(
        ide::inlay_hints(document, positions.text_range(params.range))
            .into_iter()
            .map(|hint| to_lsp(&positions, hint))
            .collect(),
    )
}

pub(super) fn to_lsp(positions: &Positions<'_>, hint: ide::InlayHint) -> InlayHint {
    let is_type = hint.kind == ide::InlayKind::Type;
    InlayHint {
        position: positions.position(hint.offset),
        label: Label::String(hint.label),
        kind: is_type.then_some(InlayHintKind::Type),
        text_edits: None,
        tooltip: hint.tooltip.map(Tooltip::String),
        padding_left: (!is_type).then_some(true),
        padding_right: None,
        data: None,
    }
}
