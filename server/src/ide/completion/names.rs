//! Completing the names that a file defines: values, blocks, symbols and aliases.

use ir::{BlockId, OpId, OpName, Owner, Type, ValueId};

use super::{CompletionKind, Goal, MOST_ITEMS, Request};
use crate::ide::code::{Code, shortened};
use crate::ide::symbols;

const LONGEST_DETAIL: usize = 100;
/// How many values are ranked.
const MOST_VALUES: usize = 3 * MOST_ITEMS;
/// How many top-level ops at each end of a section are searched for aliases.
const OUTERMOST_OPS: usize = 2000;

impl Request<'_> {
    /// The values defined before the cursor: those of the wanted type first, and else the nearest.
    pub(super) fn offer_values(&mut self) {
        let (code, cx, ir) = (self.code, self.code.cx, self.code.ir);
        if self.typed.starts_with(|first| first != '%') {
            return;
        }
        let (block, is_search) = (code.block_at(self.start), matches!(self.goal, Goal::Similar { .. }));
        let is_wanted = |value: ValueId| is_search || ir[value].spelled.name.text(cx).starts_with(self.typed);
        let mut values = code.values_in_scope(block, self.last_op_before_cursor(block), MOST_VALUES, is_wanted);
        self.rank(&mut values);
        for value in values {
            if !self.is_full() {
                self.offer(&code.value_name(value), CompletionKind::Value, || value_detail(code, value));
            }
        }
    }

    /// The op that the cursor is in does not count, as it cannot use its own results.
    fn last_op_before_cursor(&self, block: BlockId) -> Option<OpId> {
        let (code, ir) = (self.code, self.code.ir);
        let op =
            code.op_and_ancestors(ir.last_op_starting_by(self.start)?).find(|&op| ir[op].parent() == Some(block))?;
        let holds_cursor = ir.span(op)?.range.end > self.window.start;
        if holds_cursor { ir[op].previous() } else { Some(op) }
    }

    /// Nothing may branch to an entry block.
    pub(super) fn offer_blocks(&mut self) {
        let (cx, ir) = (self.code.cx, self.code.ir);
        let Some(region) = ir[self.code.block_at(self.start)].parent() else { return };
        for &block in ir[region].blocks().iter().skip(1) {
            self.offer(ir[block].label.text(cx), CompletionKind::Block, || None);
        }
    }

    /// Those of the nearest table, or behind `@table::` those of that one.
    pub(super) fn offer_symbols(&mut self) {
        let (code, ir) = (self.code, self.code.ir);
        let Some(op) = ir.op_at(self.start).or_else(|| ir.block_owner(code.block_at(self.start))) else { return };
        let tables: Vec<OpId> = if symbols::ends_with_scope(self.before) {
            code.resolve_symbol(op, self.window, &self.before[..self.before.len() - 2]).into_iter().collect()
        } else {
            code.tables_around(op).collect()
        };
        // In a large table, a misspelt name is only compared with those that start as it does.
        let typed = self.typed.trim_start_matches('@').as_bytes();
        let typed = if matches!(self.goal, Goal::Similar { .. }) {
            &typed[..usize::from(code.whole().len() > 1 << 16).min(typed.len())]
        } else {
            typed
        };
        for symbol in tables.into_iter().flat_map(|table| ir.blocks_of(table)).flat_map(|block| ir.ops_in(block)) {
            if self.is_full() {
                break;
            }
            if let Some(name) = code.symbol_name(symbol).filter(|name| name.starts_with(typed) && symbol != op) {
                self.offer(&symbols::spelled(name), CompletionKind::Symbol, || Some(code.op_name(symbol).to_owned()));
            }
        }
    }

    pub(super) fn offer_aliases(&mut self, sigil: char) {
        let (code, ir) = (self.code, self.code.ir);
        let kind = if sigil == '!' { CompletionKind::Type } else { CompletionKind::Attribute };
        if self.typed.starts_with(|first| first != sigil) {
            return;
        }
        let (block, exact) =
            (ir.root_block(), code.cx.existing_name(self.typed).and_then(|name| ir.alias_definition(name)));
        let last = std::iter::successors(ir[block].last(), |&op| ir[op].previous()).take(OUTERMOST_OPS);
        let ops = exact.into_iter().chain(ir.ops_in(block).take(OUTERMOST_OPS)).chain(last);
        for op in ops.filter(|&op| ir[op].name == OpName::DEFINITION) {
            if self.is_full() {
                break;
            }
            if code.op_name(op).starts_with(sigil) && ir.start_of(op) != self.start {
                self.offer(code.op_name(op), kind, || {
                    let window = code.window(code.header_range(op));
                    let value = window.text(window.range()).split_once('=')?.1;
                    Some(shortened(value.trim(), LONGEST_DETAIL))
                });
            }
        }
    }
}

/// As mlir-lsp-server has it: `arith.addi: i32`, or `arg #0: i32`.
fn value_detail(code: Code<'_>, value: ValueId) -> Option<String> {
    let data = &code.ir[value];
    let origin = match data.owner {
        Owner::Result(op) => code.op_name(op).to_owned(),
        Owner::Argument(_) => format!("arg #{}", data.index),
        _ => return None,
    };
    let is_typed = data.ty != Type::UNKNOWN;
    Some(if is_typed { format!("{origin}: {}", shortened(data.ty.show(code.cx), LONGEST_DETAIL)) } else { origin })
}
