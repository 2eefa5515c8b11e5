//! Following an edit by parsing as few ops as possible.
//!
//! We start in the innermost block around the edit, behind the last op that did not look at it, and parse until an op
//! starts where an old one does, in the same state. If the block's own bounds turn out to have changed, we try the
//! block around it. The last resort is `None`, for which the caller analyses the section afresh.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ir::{Attr, BlockId, Diagnostic, Ir, Name, OpFlags, OpId, Read, Span, TextRange};
use ropey::Rope;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use syntax::{Boundary, Run, RunEnd};

use super::checks::Reach;
use super::old_bodies::{self, Offers, rest_of};
use super::place::{Place, body_end, can_enter, has_seen, ops_leading_to};
use super::{Edit, Environment, Section, Work};
use crate::text::push_text;

/// Text is copied out of the rope in windows of at least this size.
const WINDOW: u32 = 512;

/// Parsing this many bytes is always worth a try.
const TRIFLE: u32 = 16 << 10;

struct Reparse<'a> {
    section: &'a mut Section,
    environment: &'a Environment,
    text: &'a Rope,
    work: Work,
    /// How many bytes have been parsed, in vain or not.
    spent: u32,
    reach: Reach,
    unbound: Vec<OpId>,
    offers: Offers,
    /// How the blocks that are being changed used to end.
    old_edges: FxHashMap<BlockId, Edges>,
    /// The aliases that the ops being replaced defined, in order.
    removed_aliases: Vec<(Name, Attr)>,
    /// Ops that use an alias whose value has changed, by where they start.
    stale: BinaryHeap<Reverse<(u32, OpId)>>,
    touches_declarations: bool,
    /// The block of each run that has replaced old ops.
    blocks: Vec<BlockId>,
}

pub(super) fn follow(section: &mut Section, environment: &Environment, text: &Rope, edit: Edit) -> Option<Work> {
    let mut reparse = Reparse {
        section,
        environment,
        text,
        work: Work::default(),
        spent: 0,
        reach: Reach::default(),
        unbound: Vec::new(),
        offers: Offers::default(),
        old_edges: FxHashMap::default(),
        removed_aliases: Vec::new(),
        stale: BinaryHeap::new(),
        touches_declarations: false,
        blocks: Vec::new(),
    };
    reparse.is_worth_it(edit.old.len().max(edit.new_len))?;
    let place = Place::of(&reparse.section.ir, edit.old);
    reparse.offers.add(&reparse.section.ir, place, edit);
    let (changed_until, likely_end) = reparse.make_room(place, edit);
    reparse.parse_from(place, TextRange::new(edit.old.start, changed_until), likely_end)?;
    reparse.parse_stale_ops()?;
    reparse.finish()
}

/// All that the rest of a region can tell of a block's end.
#[derive(PartialEq)]
struct Edges {
    successors: SmallVec<[Option<BlockId>; 2]>,
    is_guessed: bool,
}

fn edges_of(ir: &Ir, block: BlockId) -> Edges {
    let last = ir[block].last().map(|op| &ir[op]);
    let has_others = ir[block].parent().is_some_and(|region| ir[region].blocks().len() > 1);
    let successors = last.iter().flat_map(|last| last.successors()).map(|successor| successor.block).collect();
    Edges { successors, is_guessed: has_others && last.is_some_and(|last| last.is_guessed()) }
}

impl Reparse<'_> {
    /// Removes the ops that the edit has hit, and moves all that follows. An op with regions is only cut back to the
    /// text that it has left, so that they can be kept. Returns up to where ops must be replaced, and where they end.
    fn make_room(&mut self, place: Place, edit: Edit) -> (u32, u32) {
        let (ir, old) = (&self.section.ir, edit.old);
        let mut hit: Vec<OpId> =
            place.ops(ir).take_while(|&op| ir.span(op).is_some_and(|span| span.range.start < old.end)).collect();
        let end = hit.last().map_or(0, |&op| ir.range(op).end).max(old.end);
        if hit.iter().any(|&op| !ir[op].regions().is_empty()) {
            hit = ops_leading_to(ir, old.start).take_while(|&op| Some(op) != ir.block_owner(place.block)).collect();
            hit.extend(ir.ops_starting_in(old).into_iter().filter(|&(start, _)| start < old.end).map(|(_, op)| op));
        }
        let mut changed_until = edit.new_end();
        for op in hit {
            let ir = &mut self.section.ir;
            let Some(Span { mut range, examined }) = ir.span(op).filter(|span| span.range.end > old.start) else {
                continue;
            };
            if ir[op].regions().is_empty() || old.covers(range) {
                self.remove(op);
                continue;
            } else if range.start >= old.start {
                (range.start, changed_until) = (old.end, edit.new_end() + 1);
            } else if range.end <= old.end {
                range.end = old.start;
            }
            ir.set_span(op, Span { range, examined });
        }
        let Section { ir, syntax_errors, checks, .. } = &mut *self.section;
        ir.shift(place.block, edit.shift());
        syntax_errors.values_mut().flat_map(Diagnostic::ranges_mut).for_each(|range| edit.move_range(range));
        self.reach.ops.extend(checks.follow(edit));
        (changed_until, end.wrapping_add(edit.growth()))
    }

    /// Replacing most of a large section piece by piece is slower than starting afresh.
    fn is_worth_it(&self, bytes: u32) -> Option<()> {
        (self.spent.saturating_add(bytes) < self.section.len / 3 + TRIFLE).then_some(())
    }

    fn parse_stale_ops(&mut self) -> Option<()> {
        let ir = &self.section.ir;
        let cost = |op: OpId| {
            let bodies = ir[op].regions().iter().filter_map(|&region| ir[region].braces).map(TextRange::len);
            WINDOW + ir.range(op).len().saturating_sub(bodies.sum())
        };
        self.is_worth_it(self.stale.iter().fold(0, |bytes, &Reverse((_, op))| cost(op).saturating_add(bytes)))?;
        while let Some(Reverse((start, op))) = self.stale.pop() {
            let ir = &self.section.ir;
            if let Some(Span { range, .. }) = ir.span(op).filter(|span| span.range.start == start) {
                let place = Place { block: ir[op].parent()?, previous: ir[op].previous() };
                let place = if can_enter(ir, place.block, start) { place } else { Place::of(ir, range) };
                let changed = TextRange::at(start, 1);
                self.offers.add(ir, place, Edit::none(changed));
                self.parse_from(place, changed, range.end)?;
            }
        }
        Some(())
    }

    /// Replaces the ops from `place` up to at least the end of `changed`.
    fn parse_from(&mut self, mut place: Place, changed: TextRange, likely_end: u32) -> Option<()> {
        let mut changed_until = changed.end;
        loop {
            let (run, kept) = self.parse_run(place, changed_until, likely_end.max(changed_until))?;
            let heirs = old_bodies::heirs(&self.section.ir, &run);
            let fits = self.fits(place, &run);
            let ir = &mut self.section.ir;
            match heirs {
                Some(heirs) if fits => return self.replace(place, run, kept, &heirs),
                Some(_) => {
                    let owner = ir.span(ir.block_owner(place.block)?)?.range;
                    changed_until = changed_until.max(owner.end);
                    ir.erase_ops(&run.ops);
                    // Only its own block is in question, not one inside the op.
                    place = Place::of(ir, TextRange::new(owner.start, changed_until));
                    self.offers.add(ir, place, Edit::none(changed));
                }
                None => {
                    ir.erase_ops(&run.ops);
                    self.offers.bodies.clear();
                }
            }
        }
    }

    /// Also returns the first old op that stays.
    fn parse_run(&mut self, place: Place, changed_until: u32, likely_end: u32) -> Option<(Run, Option<OpId>)> {
        let (start, mut window) = (place.offset(&self.section.ir), String::new());
        let (mut wanted, mut skipped) = (likely_end.saturating_sub(start) + WINDOW, 0);
        loop {
            self.is_worth_it(0)?;
            wanted = wanted.min(self.section.len - start);
            // Where the text looks too long, a short try shows whether an old body spares us most of it.
            let is_try = self.is_worth_it(wanted - skipped).is_none();
            let end = start + if is_try { wanted.min(skipped + TRIFLE) } else { wanted };
            let (section, copied) = (&mut *self.section, start + window.len() as u32);
            push_text(&mut window, self.text, section.start + copied, section.start + end.max(copied));

            let mut old = place.ops(&section.ir).next();
            let meets_old_op = |ir: &Ir, boundary: Boundary| {
                let passed = |&op: &OpId| ir.span(op).is_none_or(|span| span.range.start < boundary.offset);
                old = std::iter::successors(old, |&op| ir[op].next()).find(|op| !passed(op));
                let same_state = |op: OpId| ir[op].indent == boundary.indent && has_seen(ir, op, boundary.examined);
                boundary.offset >= changed_until
                    && old.is_some_and(|op| ir.start_of(op) == boundary.offset && same_state(op))
            };
            let (source, bodies) = (self.environment.source(&section.cx, &window, start, false), &self.offers.bodies);
            let mut run = syntax::parse_run(source, &mut section.ir, place.block, place.previous, bodies, meets_old_op);
            let skipped_now: u32 = run.skipped.iter().map(|(body, _)| body.end - body.start).sum();
            self.work.ops_parsed += run.findings.ops_parsed;
            self.spent += (run.examined - start).saturating_sub(skipped_now);
            if place.previous.is_none() && start > 0 && window.starts_with('-') {
                // The `{` before it may have become a `{-#`.
                run.end = RunEnd::Escaped;
            }
            if end == section.len || run.examined < start + window.len() as u32 {
                let kept = old.filter(|_| run.end == RunEnd::Stopped);
                return Some((run, kept));
            }

            section.ir.erase_ops(&run.ops);
            if skipped_now > skipped {
                (wanted, skipped) = (wanted.max(run.examined - start + WINDOW), skipped_now);
            } else if is_try {
                return None;
            } else {
                wanted = (wanted - skipped).saturating_mul(8).saturating_add(skipped);
            }
        }
    }

    /// Whether the block, with the run in it, is what parsing the op around it would give.
    fn fits(&self, place: Place, run: &Run) -> bool {
        let ir = &self.section.ir;
        // Whether a block with no label exists at all can depend on its having an op.
        let is_empty = place.previous.is_none() && run.ops.is_empty() && ir[place.block].label == Name::EMPTY;
        match run.end {
            _ if place.block == ir.root_block() => true,
            RunEnd::Stopped => true,
            RunEnd::BlockEnd => !is_empty && body_end(ir, place.block) == Some(run.stopped_at),
            RunEnd::Escaped => false,
        }
    }

    /// `heirs` pairs the old and the new ops around the bodies that the run has skipped.
    fn replace(&mut self, place: Place, run: Run, kept: Option<OpId>, heirs: &[(OpId, OpId)]) -> Option<()> {
        let places = || std::iter::once(place).chain(run.skipped.iter().map(|&(body, _)| rest_of(body)));
        places().for_each(|place| self.note_edges(place.block));
        let Section { ir, cx, names, .. } = &mut *self.section;
        let replaced: Vec<OpId> = place.ops(ir).take_while(|&old| Some(old) != kept).collect();
        self.reach.text.push(TextRange::new(place.offset(ir), run.stopped_at));
        let mut added_aliases = Vec::new();
        for &op in &run.ops {
            ir.insert_op(place.block, kept, op);
            names.add(cx, ir, op);
            added_aliases.extend(ir[op].alias());
            for op in ir.walk(op) {
                self.reach.ops.push(op);
                self.reach.changes.extend(ir[op].attr(Name::SYM_NAME).map(Read::Symbol));
                self.touches_declarations |= ir[op].flags.contains(OpFlags::DECLARES);
            }
        }
        names
            .hand_over(ir, heirs, |ir| run.skipped.iter().for_each(|&(body, block)| old_bodies::swap(ir, body, block)));
        self.reach.changes.extend(heirs.iter().flat_map(|&(old, _)| [Read::Header(old), Read::Links(old)]));
        replaced.into_iter().for_each(|old| self.remove(old));

        run.skipped.iter().for_each(|&(body, _)| old_bodies::settle(&mut self.section.ir, body));
        places().try_for_each(|place| self.follow_block(place))?;
        self.reach.ops.extend(kept);
        self.blocks.push(place.block);
        self.reach.changes.extend(self.section.ir.block_owner(place.block).map(Read::Links));
        self.follow_aliases(added_aliases);
        self.unbound.extend(self.section.record(run.findings));
        (self.offers, self.old_edges) = Default::default();
        Some(())
    }

    /// To be called before the block is changed.
    fn note_edges(&mut self, block: BlockId) {
        self.old_edges.entry(block).or_insert_with(|| edges_of(&self.section.ir, block));
    }

    /// Ends a block whose ops behind `place` have changed, and schedules the checks that can tell.
    fn follow_block(&mut self, place: Place) -> Option<()> {
        let Section { ir, cx, checks, .. } = &mut *self.section;
        let region = ir[place.block].parent()?;
        let terminator = syntax::ensure_terminator(cx, ir, region);
        self.reach.ops.extend(terminator.into_iter().flat_map(|op| ir.walk(op)).chain(place.previous));
        if self.old_edges[&place.block] != edges_of(ir, place.block) {
            checks.scratch.forget_control_flow();
            let ops = ir[region].blocks().iter().flat_map(|&block| ir.ops_in(block));
            self.reach.ops.extend(ops.flat_map(|op| ir.walk(op)));
        }
        Some(())
    }

    /// Schedules the users of the aliases that now mean something else.
    fn follow_aliases(&mut self, mut added: Vec<(Name, Attr)>) {
        let mut removed = std::mem::take(&mut self.removed_aliases);
        added.sort_by_key(|(name, _)| *name);
        removed.sort_by_key(|(name, _)| *name);
        let values = |aliases: &[(Name, Attr)], name: Name| {
            let from = aliases.partition_point(|(other, _)| *other < name);
            aliases[from..].iter().take_while(|(other, _)| *other == name).copied().collect::<SmallVec<[_; 1]>>()
        };
        let Section { ir, alias_users, .. } = &mut *self.section;
        for &(name, _) in added.iter().chain(&removed) {
            self.reach.ops.extend(ir.alias_definitions(name));
            if values(&added, name) != values(&removed, name) {
                self.reach.changes.push(Read::Alias(name));
                self.stale.extend(alias_users.take(name).into_iter().map(|op| Reverse((ir.start_of(op), op))));
            }
        }
    }

    fn remove(&mut self, root: OpId) {
        self.section.ir[root].parent().into_iter().for_each(|block| self.note_edges(block));
        let Section { ir, names, syntax_errors, unknown_dialects, checks, .. } = &mut *self.section;
        names.remove(ir, root);
        self.removed_aliases.extend(ir[root].alias());
        if !ir[root].regions().is_empty() {
            checks.scratch.forget_control_flow();
        }
        let mut holders = Vec::new();
        for op in ir.walk(root) {
            syntax_errors.remove(&op);
            unknown_dialects.remove(op);
            checks.forget(op);
            self.reach.changes.extend(ir[op].attr(Name::SYM_NAME).map(Read::Symbol));
            self.touches_declarations |= ir[op].flags.contains(OpFlags::DECLARES);
            holders.extend(ir[op].operands().iter().filter_map(|operand| ir.value_holder(operand.value?)));
        }
        ir.erase_op(root);
        self.reach.changes.extend(holders.into_iter().filter(|&holder| ir.is_live(holder)).map(Read::Links));
    }

    fn finish(mut self) -> Option<Work> {
        let Section { ir, cx, names, checks, garbage, .. } = self.section;
        if self.touches_declarations && cx.declaration_order_matters() {
            return None;
        }
        let within = if let [block] = self.blocks[..] { ir[block].parent() } else { None };
        let (touched, names_resolved) = names.resolve(ir, self.unbound, within);
        self.reach.changes.extend(touched.into_iter().map(Read::Links));
        let ops_checked = checks.check_again(self.environment, cx, ir, self.reach);
        *garbage += self.spent as usize + ops_checked;
        Some(Work { names_resolved, ops_checked, ..self.work })
    }
}
