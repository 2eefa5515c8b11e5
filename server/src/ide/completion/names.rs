//! Completing the names that a file defines: values, blocks, symbols and aliases.

use ir::{BlockId, OpId, OpName, Traits, Type, ValueId};

use super::{CompletionKind, Request};
use crate::ide::code::shortened;
use crate::ide::symbols;

/// How many ops before the cursor are looked at, and how many more at the start of each block that goes unfinished.
/// Far from the cursor, what is wanted is mostly among the constants and buffers at the top.
const NEAREST_OPS: usize = 4000;
const FIRST_OPS: usize = 1000;
const LONGEST_DETAIL: usize = 100;

impl Request<'_> {
    /// The values defined before the cursor, nearest first, as far out as isolation allows.
    pub(super) fn offer_values(&mut self) {
        let (ir, mut budget) = (self.code.ir, NEAREST_OPS);
        let mut block = self.code.block_at(self.start);
        let mut last = self.last_op_before_cursor(block);
        while let Some((region, owner)) = ir[block].parent().zip(ir.block_owner(block)) {
            let blocks = ir[region].blocks();
            let earlier = &blocks[..blocks.partition_point(|&other| ir[other].start < ir[block].start)];
            self.offer_values_in(block, last, &mut budget);
            for &other in earlier.iter().skip(1).rev() {
                if budget == 0 {
                    break;
                }
                budget -= 1;
                self.offer_values_in(other, ir[other].last(), &mut budget);
            }
            if let Some(&entry) = earlier.first() {
                self.offer_values_in(entry, ir[entry].last(), &mut budget);
            }
            self.offer_each(ir[owner].tentative());
            let is_isolated = self.code.cx.registry.traits(ir[owner].name).contains(Traits::ISOLATED);
            let Some(outer) = ir[owner].parent().filter(|_| !is_isolated) else { break };
            (block, last) = (outer, ir[owner].previous());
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

    /// The results of `last` and the ops before it, then the block's arguments.
    fn offer_values_in(&mut self, block: BlockId, mut last: Option<OpId>, budget: &mut usize) {
        let ir = self.code.ir;
        while let Some(op) = last.filter(|_| *budget > 0 && !self.is_full()) {
            self.offer_each(ir[op].results());
            (last, *budget) = (ir[op].previous(), *budget - 1);
        }
        self.offer_each(ir[block].arguments());
        if let Some(last) = last.filter(|_| !self.is_full()) {
            let first = ir.ops_in(block).take(FIRST_OPS).take_while(|&op| !ir.is_before(last, op));
            first.for_each(|op| self.offer_each(ir[op].results()));
        }
    }

    fn offer_each(&mut self, values: &[ValueId]) {
        let (cx, ir) = (self.code.cx, self.code.ir);
        for data in values.iter().map(|&value| &ir[value]) {
            let name = data.spelled.name.text(cx);
            let detail = || (data.ty != Type::UNKNOWN).then(|| shortened(data.ty.show(cx), LONGEST_DETAIL));
            match data.spelled.number {
                0 => self.offer(name, CompletionKind::Value, detail),
                number => self.offer(&format!("{name}#{number}"), CompletionKind::Value, detail),
            }
        }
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
        let typed = &self.typed.as_bytes()[1..];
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
        for op in ir.ops_in(ir.root_block()).filter(|&op| ir[op].name == OpName::DEFINITION) {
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
