//! Folding and selection ranges.

use lsp_types::{FoldingRange, FoldingRangeKind, FoldingRangeParams, Range, SelectionRange, SelectionRangeParams};

use super::Server;
use crate::ide::{self, FoldKind};

pub(super) fn folds(server: &Server, params: FoldingRangeParams) -> Option<Vec<FoldingRange>> {
    let (document, _) = server.document(&params.text_document.uri)?;
    let convert = |fold: ide::Fold| FoldingRange {
        start_line: fold.first_line,
        end_line: fold.last_line,
        kind: match fold.kind {
            FoldKind::Code => None,
            FoldKind::Comment => Some(FoldingRangeKind::Comment),
            FoldKind::Section => Some(FoldingRangeKind::Region),
        },
        ..Default::default()
    };
    Some(ide::folds(document, server.client.most_folds).into_iter().map(convert).collect())
}

pub(super) fn selections(server: &Server, params: SelectionRangeParams) -> Option<Vec<SelectionRange>> {
    let (document, positions) = server.document(&params.text_document.uri)?;
    let chain = |position| {
        let ranges = ide::selections(document, positions.offset(position)).into_iter().rev();
        let innermost = ranges.fold(None, |parent: Option<SelectionRange>, range| {
            Some(SelectionRange { range: positions.range(range), parent: parent.map(Box::new) })
        });
        innermost.unwrap_or(SelectionRange { range: Range { start: position, end: position }, parent: None })
    };
    Some(params.positions.into_iter().map(chain).collect())
}
