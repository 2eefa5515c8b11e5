//! Hints about code that has no effect: unused values and private symbols, and unreachable blocks.
//!
//! They are worked out anew for each version of the text, so each has a limit that keeps it cheap.

use document::Document;
use ir::{BlockId, Diagnostic, OpFlags, OpId, RegionId, Rule, TextRange, Traits};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::Tok;

use super::code::Code;

/// A longer file gets hints only near the focus.
const MOST_LINES: usize = 1000;
const LINES_AROUND_FOCUS: usize = 40;
const MOST_HINTS: usize = 100;
/// Of a section in which uses of symbols are looked for.
const MOST_BYTES: u32 = 256 << 10;
const MOST_BLOCKS: usize = 1000;
/// Of an op with regions that is to count as pure.
const MOST_INNER_OPS: usize = 100;

/// `focus` is where the user last was.
pub fn unused_code(document: &Document, focus: u32) -> Vec<Diagnostic> {
    let text = document.text();
    let line = text.byte_to_line(text.len_bytes().min(focus as usize));
    let reach = if text.len_lines() <= MOST_LINES { MOST_LINES } else { LINES_AROUND_FOCUS };
    let [start, end] =
        [line.saturating_sub(reach), text.len_lines().min(line + reach + 1)].map(|it| text.line_to_byte(it));
    let mut hints = unused_code_in(document, TextRange::new(start as u32, end as u32));
    hints.sort_by_key(|hint| hint.range.start.abs_diff(focus));
    hints.truncate(MOST_HINTS);
    hints.sort();
    hints
}

fn unused_code_in(document: &Document, range: TextRange) -> Vec<Diagnostic> {
    let mut hints = Vec::new();
    for (code, range) in Code::touching(document, range) {
        let (first, mut purity) = (hints.len(), FxHashMap::default());
        for op in code.ops_touching(range).into_iter().take(20 * MOST_LINES).filter(|&op| !code.ir[op].is_guessed()) {
            hints.extend(unused_results(code, op, &mut purity));
            hints.extend(range.touches(code.ir.start_of(op)).then(|| unused_symbol(code, op)).flatten());
            for &region in code.ir[op].regions().iter().filter(|&&region| code.ir[region].blocks().len() > 1) {
                let Some(reached) = reachable_blocks(code, region) else { continue };
                let shown = code.blocks_touching(op, range).filter(|&block| code.ir[block].parent() == Some(region));
                hints.extend(
                    shown.filter(|block| !reached.contains(block)).filter_map(|block| unreachable(code, block)),
                );
            }
        }
        hints[first..].iter_mut().flat_map(Diagnostic::ranges_mut).for_each(|range| *range = code.in_file(*range));
    }
    hints
}

fn unused_results(code: Code<'_>, op: OpId, purity: &mut FxHashMap<ir::OpName, Purity>) -> Option<Diagnostic> {
    let (ir, results) = (code.ir, code.ir[op].results());
    if results.iter().any(|&result| !ir[result].users().is_empty()) {
        return None;
    }
    let (first, last) = (ir[*results.first()?].spelled, ir[*results.last()?].spelled);
    let (name, end) = (first.name.text(code.cx), ir.spelled_range(code.cx, op, last)?.end);
    let is_pure = |(index, inner): (usize, OpId)| {
        let kind = *purity.entry(ir[inner].name).or_insert_with(|| purity_of(code, inner));
        index < MOST_INNER_OPS && (kind == Purity::Pure || (kind == Purity::Terminator && inner != op))
    };
    if name.starts_with("%_") || !ir.walk(op).enumerate().all(is_pure) {
        return None;
    }
    Some(Diagnostic::new(Rule::UnusedValue, TextRange::new(ir.start_of(op), end), format!("'{name}' is never used")))
}

#[derive(Clone, Copy, PartialEq)]
enum Purity {
    /// It has no effects but those of the ops in it.
    Pure,
    /// The same, but it cannot be removed by itself.
    Terminator,
    Impure,
}

fn purity_of(code: Code<'_>, op: OpId) -> Purity {
    let Some(info) = code.cx.registry.op(code.ir[op].name) else { return Purity::Impure };
    let effects = info.spec.find_trait("MemoryEffectOpInterface");
    match effects.map_or(info.spec.has_trait("HasRecursiveMemoryEffects"), |effects| effects.arguments.is_empty()) {
        true if info.traits.contains(Traits::TERMINATOR) => Purity::Terminator,
        true => Purity::Pure,
        false => Purity::Impure,
    }
}

/// Any symbol of the same spelling outside the op counts as a use, as an opaque op may look it up by rules of its own.
fn unused_symbol(code: Code<'_>, op: OpId) -> Option<Diagnostic> {
    let name = code.symbol_name(op).filter(|_| code.whole().len() <= MOST_BYTES)?;
    ir::find_attr(code.cx, code.ir[op].attrs(), "sym_visibility")?.as_str(code.cx).filter(|&it| it == "private")?;
    // A dump of one op does not show the rest of its module.
    code.ir.parent_op(op).filter(|&parent| !code.ir[parent].flags.contains(OpFlags::STAND_IN))?;
    let own = code.op_range(op);
    let is_use = |at: u32| {
        let Some(window) = code.window_around(at) else { return false };
        let token = window.tokens.iter().find(|token| token.range.start == at && token.kind == Tok::Symbol);
        token.is_some_and(|token| syntax::lexer::unescape(window.text(token.range)) == name)
    };
    let outside = [TextRange::new(own.end, code.whole().end), TextRange::new(0, own.start)];
    if outside.into_iter().flat_map(|range| code.places_of_symbol(range, name)).any(is_use) {
        return None;
    }
    let message = format!("the private symbol '{}' is never used", super::symbols::spelled(name));
    Some(Diagnostic::new(Rule::UnusedSymbol, code.symbol_name_range(op)?, message))
}

/// Unset if a mistake in the region may hide a branch.
fn reachable_blocks(code: Code<'_>, region: RegionId) -> Option<FxHashSet<BlockId>> {
    let (ir, blocks) = (code.ir, code.ir[region].blocks());
    let mut pending = vec![*blocks.first().filter(|_| blocks.len() <= MOST_BLOCKS)?];
    let mut reached: FxHashSet<BlockId> = pending.iter().copied().collect();
    while let Some(block) = pending.pop() {
        let last = &ir[ir[block].last()?];
        let ends_block = code.cx.registry.op(last.name).is_none_or(|info| info.traits.contains(Traits::TERMINATOR));
        if last.flags.contains(OpFlags::BROKEN) || !ends_block {
            return None;
        }
        for successor in last.successors() {
            pending.extend(Some(successor.block?).filter(|&block| reached.insert(block)));
        }
    }
    Some(reached)
}

fn unreachable(code: Code<'_>, block: BlockId) -> Option<Diagnostic> {
    let label = code.ir.label_range(code.cx, block)?;
    let end = code.ir[block].last().and_then(|last| code.ir.span(last)).map_or(label.end, |span| span.range.end);
    let message = format!("no branch leads from the entry block to '{}'", code.ir[block].label.text(code.cx));
    Some(Diagnostic::new(Rule::UnreachableBlock, TextRange::new(label.start, end), message))
}
