//! The outline of a file of dumps, and what a pass changed.

use std::time::Duration;

use document::{Document, Dump, Dumps, Outcome};
use ir::TextRange;

use super::code::Code;
use super::{OutlineItem, OutlineKind};

/// After this, a difference is still right, but may be longer than it need be.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct DumpDiff {
    pub previous: DumpSide,
    pub current: DumpSide,
    /// In unified format. Empty if nothing changed.
    pub diff: String,
}

pub struct DumpSide {
    pub title: String,
    /// Of its banner.
    pub range: TextRange,
    pub text: String,
}

/// Puts the symbols of each dump below an item for its pass. `symbols` are in text order.
pub(super) fn group_by_pass(document: &Document, symbols: Vec<OutlineItem>) -> Vec<OutlineItem> {
    let dumps = Dumps::of(document);
    let (mut items, mut symbols) = (Vec::new(), symbols.into_iter().peekable());
    for (dump, outcome) in dumps.all.iter().zip(dumps.outcomes()) {
        let range = TextRange::new(dump.section.start, dump.section.end());
        items.extend(std::iter::from_fn(|| symbols.next_if(|symbol| symbol.range.start < range.start)));
        let mark = if outcome == Outcome::Unchanged { " (no change)" } else { "" };
        let title = Some(dump.banner.title.as_str()).filter(|title| !title.is_empty()).unwrap_or("Dump");
        items.push(OutlineItem {
            name: format!("{title}{mark}"),
            op_name: subject(document, dump),
            kind: OutlineKind::Table,
            range,
            name_range: dump.banner.range,
            children: std::iter::from_fn(|| symbols.next_if(|symbol| symbol.range.start < range.end)).collect(),
        });
    }
    items.extend(symbols);
    items
}

/// What the pass ran on.
fn subject(document: &Document, dump: &Dump<'_>) -> String {
    let code = Code::new(document, dump.section);
    let printed = dump.op.map(|op| match code.symbol_name(op) {
        Some(name) => format!("{} @{}", code.op_name(op), String::from_utf8_lossy(name)),
        None => code.op_name(op).to_owned(),
    });
    dump.banner.scope.clone().or(printed).unwrap_or_default()
}

/// Unset outside a dump, and in the first dump of an op.
pub fn dump_diff(document: &Document, offset: u32) -> Option<DumpDiff> {
    let dumps = Dumps::of(document);
    let index = dumps.index_at(offset)?;
    let (earlier, old, new) = dumps.comparison(index)?;
    let side = |index: usize, text: String| {
        let banner = &dumps.all[index].banner;
        DumpSide { title: banner.title.clone(), range: banner.range, text }
    };
    let (previous, current) = (side(earlier, old), side(index, new));
    let lines = similar::TextDiff::configure().timeout(PATIENCE).diff_lines(&previous.text, &current.text);
    let diff = lines.unified_diff().header(&previous.title, &current.title).to_string();
    Some(DumpDiff { previous, current, diff })
}
