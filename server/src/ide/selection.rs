//! The ever wider selections around a place: token, brackets, op, block, region and section.

use document::Document;
use ir::{OpId, TextRange};
use syntax::Tok;

use super::code::Code;
use super::op_text::nesting;

/// Each holds the one before, and the first touches `offset`.
pub fn selections(document: &Document, offset: u32) -> Vec<TextRange> {
    let (code, offset) = Code::at(document, offset);
    let (ir, mut ranges) = (code.ir, vec![code.whole()]);
    if let Some(window) = code.window_around(offset) {
        let touched = window.tokens.iter().filter(|token| token.range.touches(offset));
        ranges.extend(touched.max_by_key(|token| token.kind.spelling().is_none()).map(|token| token.range));
    }
    ir.op_at(offset).into_iter().for_each(|op| add_brackets(code, op, &mut ranges));
    for op in ir.op_at(offset).into_iter().flat_map(|op| code.op_and_ancestors(op)).filter(|&op| op != ir.root()) {
        let range = code.op_range(op);
        let braces = ir[op].regions().iter().filter_map(|&region| Some(ir[region].braces?.moved(range.start)));
        ranges.extend(braces.map(|braces| TextRange::new(braces.start, range.end.min(braces.end + 1))));
        ranges.extend(code.blocks_touching(op, TextRange::empty(offset)).filter_map(|block| {
            let mut backwards = std::iter::successors(ir[block].last(), |&op| ir[op].previous());
            let start = ir.label_range(code.cx, block).unwrap_or(ir.span(ir[block].first()?)?.range).start;
            Some(TextRange::new(start, backwards.find_map(|op| ir.span(op))?.range.end))
        }));
        ranges.push(range);
    }
    ranges.retain(|range| range.touches(offset));
    ranges.sort_by_key(|range| range.len());
    ranges.dedup_by(|wider, inner| wider == inner || !wider.covers(*inner));
    ranges.into_iter().map(|range| code.in_file(range)).collect()
}

/// Of each pair in the op's own text: what it holds, itself, and for `<>` the whole type or attribute.
fn add_brackets(code: Code<'_>, op: OpId, ranges: &mut Vec<TextRange>) {
    let (tokens, mut open) = (code.own_text(op, code.op_range(op).end).tokens, Vec::new());
    let span = |first: usize, last: usize| TextRange::new(tokens[first].range.start, tokens[last].range.end);
    for index in 0..tokens.len() {
        match nesting(&tokens, index) {
            1 => open.push(index),
            -1 if let Some(first) = open.pop() => {
                ranges.extend((first + 1 < index).then(|| span(first + 1, index - 1)));
                let has_name =
                    first > 0 && tokens[first].kind == Tok::Less && tokens[first - 1].kind.spelling().is_none();
                ranges.push(span(first - usize::from(has_name), index));
            }
            _ => {}
        }
    }
}
