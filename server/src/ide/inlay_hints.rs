//! Text that the editor shows between the file's own: the types that an op's syntax hides.

use document::Document;
use ir::{Name, OpFlags, OpId, TextRange, Type, ValueId};

use super::code::{Code, shortened};

const LONGEST_LABEL: usize = 48;
const LONGEST_TOOLTIP: usize = 1000;

pub struct InlayHint {
    pub offset: u32,
    pub label: String,
    pub kind: InlayKind,
    /// Plain text.
    pub tooltip: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InlayKind {
    Type,
    Cast,
}

pub fn inlay_hints(document: &Document, range: TextRange) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    for (code, range) in Code::touching(document, range) {
        code.ops_touching(range).into_iter().for_each(|op| hidden_types(code, op, range, &mut hints));
    }
    hints.retain(|hint| range.touches(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

fn hidden_types(code: Code<'_>, op: OpId, range: TextRange, hints: &mut Vec<InlayHint>) {
    let (ir, cx) = (code.ir, code.cx);
    // A label spells the types of its arguments, so only those in the op's own text can be hidden.
    let entries = ir[op].regions().iter().filter_map(|&region| ir[region].blocks().first());
    let arguments = entries.filter(|&&block| ir[block].label == Name::EMPTY).flat_map(|&block| ir[block].arguments());
    let is_shown = |value: &ValueId| {
        let name = ir.spelled_range(cx, op, ir[*value].spelled);
        name.is_some_and(|name| range.touches(name.end)) && ir[*value].ty != Type::UNKNOWN
    };
    let values: Vec<ValueId> = ir[op].results().iter().chain(arguments).copied().filter(is_shown).collect();
    if values.is_empty() || ir[op].flags.intersects(OpFlags::GENERIC | OpFlags::GUESSED) {
        return;
    }
    let text = code.own_text(op, code.op_range(op).end);
    for group in values.chunk_by(|&a, &b| ir[a].spelled.offset == ir[b].spelled.offset).filter(|_| text.is_whole) {
        if group.iter().all(|&value| !code.places_of_type(&text, ir[value].ty).is_empty()) {
            continue;
        }
        let types: Vec<String> = group.iter().map(|&value| shortened(ir[value].ty.show(cx), LONGEST_TOOLTIP)).collect();
        let (types, name) = (types.join(", "), ir.value_range(cx, group[0]).unwrap_or_default());
        // Behind the count in `%name:2`.
        let count = (group.len() > 1).then(|| code.window(TextRange::new(name.end, ir.name_range(op).start)));
        let end = count.and_then(|window| window.tokens.get(1).copied()).map_or(name, |token| token.range);
        hints.push(InlayHint {
            offset: code.in_file(end).end,
            label: format!(": {}", shortened(&types, LONGEST_LABEL)),
            kind: InlayKind::Type,
            tooltip: (types.len() > LONGEST_LABEL).then_some(types),
        });
    }
}
