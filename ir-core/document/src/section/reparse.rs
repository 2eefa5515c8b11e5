//! Following an edit by parsing as few ops as possible.
//!
//! We start in the innermost block around the edit, behind the last op that did not look at it, and parse until an op
//! starts where an old one does, in the same state. If the block's own bounds turn out to have changed, we try the
//! block around it. The last resort is `None`, for which the caller analyses the section afresh.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ir::{Attr, BlockId, Ir, Name, OpFlags, OpId, Read, Shift, TextRange};
use ropey::Rope;
use smallvec::SmallVec;
use syntax::{Boundary, Run, RunEnd};

use super::checks::Reach;
use super::{Edit, Environment, Section, Work};
use crate::text_between;

/// Text is copied out of the rope in windows of at least this size.
const WINDOW: u32 = 512;

/// A place in a block, behind `previous`.
#[derive(Clone, Copy)]
struct Place {
    block: BlockId,
    previous: Option<OpId>,
}

struct Reparse<'a> {
    section: &'a mut Section,
    environment: &'a Environment,
    text: &'a Rope,
    work: Work,
    reach: Reach,
    unbound: Vec<OpId>,
    /// The aliases that the ops being replaced defined, in order.
    removed_aliases: Vec<(Name, Attr)>,
    /// Ops that use an alias whose value has changed, by where they start.
    stale: BinaryHeap<Reverse<(u32, OpId)>>,
    touches_declarations: bool,
}

pub(super) fn follow(section: &mut Section, environment: &Environment, text: &Rope, edit: Edit) -> Option<Work> {
    let mut reparse = Reparse {
        section,
        environment,
        text,
        work: Work::default(),
        reach: Reach::default(),
        unbound: Vec::new(),
        removed_aliases: Vec::new(),
        stale: BinaryHeap::new(),
        touches_declarations: false,
    };
    let place = place_of(&reparse.section.ir, edit.old);
    let edges = edges_of(&reparse.section.ir, place.block);
    let damaged_until = reparse.make_room(place, edit)?;
    let mut parsed = reparse.parse_from(place, edges, edit.new_end(), damaged_until)?;
    let stale = reparse.stale.iter().filter_map(|Reverse((_, op))| reparse.section.ir.span(*op));
    reparse.is_worth_it(stale.fold(0, |bytes, span| span.range.len().saturating_add(bytes)))?;
    while let Some(Reverse((start, op))) = reparse.stale.pop() {
        let ir = &reparse.section.ir;
        if let Some(span) = ir.span(op).filter(|span| span.range.start == start && !parsed.covers(span.range)) {
            let place = Place { block: ir[op].parent()?, previous: ir[op].previous() };
            let place = if can_enter(ir, place.block, start) { place } else { place_of(ir, span.range) };
            parsed = reparse.parse_from(place, edges_of(ir, place.block), span.range.end, span.range.end)?;
        }
    }
    reparse.finish()
}

/// Where parsing must start for a change of `range`.
fn place_of(ir: &Ir, range: TextRange) -> Place {
    let last = range.start.checked_sub(1).and_then(|before| ir.last_op_starting_by(before));
    let mut around: SmallVec<[OpId; 8]> =
        last.into_iter().flat_map(|op| std::iter::once(op).chain(ir.ancestors(op))).collect();
    around.pop();
    let mut block = ir.root_block();
    loop {
        let child = around.pop().filter(|&op| ir[op].parent() == Some(block));
        let inner = child.filter(|&op| ir[op].previous().is_none_or(|previous| !has_seen(ir, previous, range.start)));
        let inner = inner
            .and_then(|op| ir.block_at(op, range.start).filter(|&inner| ir.block_at(op, range.end) == Some(inner)));
        match inner.filter(|&inner| can_enter(ir, inner, range.start)) {
            Some(inner) => block = inner,
            None => return Place { block, previous: last_unaffected(ir, child, range.start) },
        }
    }
}

fn has_seen(ir: &Ir, op: OpId, offset: u32) -> bool {
    ir.span(op).is_none_or(|span| span.examined >= offset)
}

fn last_unaffected(ir: &Ir, from: Option<OpId>, offset: u32) -> Option<OpId> {
    std::iter::successors(from, |&op| ir[op].previous()).find(|&op| !has_seen(ir, op, offset))
}

/// Whether the op around `block` is the same whatever the block holds from `offset` on.
fn can_enter(ir: &Ir, block: BlockId, offset: u32) -> bool {
    let data = &ir[block];
    data.parent().is_some_and(|region| !ir[region].inspected)
        && (data.looked_ahead == 0 || offset > body_start(ir, block) + data.looked_ahead)
}

fn body_start(ir: &Ir, block: BlockId) -> u32 {
    ir.block_owner(block).map_or(0, |op| ir.start_of(op)) + ir[block].body
}

/// Where the label or `}` that ends the block starts.
fn body_end(ir: &Ir, block: BlockId) -> Option<u32> {
    let region = &ir[ir[block].parent()?];
    let following = region
        .blocks()
        .partition_point(|&other| ir[other].start <= ir[block].start && ir[other].body <= ir[block].body);
    let end = region.blocks().get(following).map_or(region.braces?.end, |&next| ir[next].start);
    Some(ir.start_of(region.parent()?) + end)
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

impl Place {
    fn next(self, ir: &Ir) -> Option<OpId> {
        self.previous.map_or(ir[self.block].first(), |previous| ir[previous].next())
    }

    fn offset(self, ir: &Ir) -> u32 {
        self.previous.and_then(|op| ir.span(op)).map_or_else(|| body_start(ir, self.block), |span| span.range.end)
    }
}

impl Reparse<'_> {
    /// Removes the ops that start before the edit ends, and moves all that follows. Returns where they now end.
    fn make_room(&mut self, place: Place, edit: Edit) -> Option<u32> {
        let ir = &self.section.ir;
        let spans =
            std::iter::successors(place.next(ir), |&op| ir[op].next()).map_while(|op| Some((op, ir.span(op)?.range)));
        let doomed: Vec<_> = spans.take_while(|(_, range)| range.start < edit.old.end).collect();
        let end = doomed.last().map_or(0, |(_, range)| range.end).max(edit.old.end);
        self.is_worth_it(end - place.offset(ir))?;
        doomed.into_iter().for_each(|(op, _)| self.remove(op));
        let shift = Shift { from: edit.old.end, by: edit.growth() };
        self.section.ir.shift(place.block, shift);
        for range in self.section.syntax_errors.values_mut().flat_map(ir::Diagnostic::ranges_mut) {
            shift.apply(&mut range.start);
            shift.apply(&mut range.end);
        }
        Some(end.wrapping_add(shift.by))
    }

    /// Replacing most of a large section piece by piece is slower than starting afresh.
    fn is_worth_it(&self, bytes: u32) -> Option<()> {
        (bytes < self.section.len / 3 + (16 << 10)).then_some(())
    }

    /// Replaces ops from `place` up to at least `changed_until`. Returns the range that was parsed.
    fn parse_from(
        &mut self,
        mut place: Place,
        mut edges: Edges,
        mut changed_until: u32,
        likely_end: u32,
    ) -> Option<TextRange> {
        loop {
            let start = place.offset(&self.section.ir);
            let (run, kept) = self.parse_run(place, changed_until, likely_end.max(changed_until))?;
            if self.fits(place, &run) {
                let parsed = TextRange::new(start, run.stopped_at);
                self.replace(place, run, kept, edges);
                return Some(parsed);
            }
            let ir = &mut self.section.ir;
            run.ops.into_iter().for_each(|op| ir.erase_op(op));
            let mut range = ir.span(ir.block_owner(place.block)?)?.range;
            changed_until = changed_until.max(range.end);
            // Only its own block is in question, not one inside the op.
            range.end = changed_until;
            place = place_of(ir, range);
            edges = edges_of(ir, place.block);
            self.is_worth_it(changed_until - place.offset(&self.section.ir))?;
        }
    }

    /// Also returns the first old op that stays.
    fn parse_run(&mut self, place: Place, changed_until: u32, likely_end: u32) -> Option<(Run, Option<OpId>)> {
        let start = place.offset(&self.section.ir);
        let mut size = likely_end.saturating_sub(start) + WINDOW;
        loop {
            let section = &mut *self.section;
            let end = section.len.min(start.saturating_add(size));
            let window = text_between(self.text, section.start + start, section.start + end);
            let mut old = place.next(&section.ir);
            let meets_old_op = |ir: &Ir, boundary: Boundary| {
                let passed = |&op: &OpId| ir.span(op).is_none_or(|span| span.range.start < boundary.offset);
                old = std::iter::successors(old, |&op| ir[op].next()).find(|op| !passed(op));
                let same_state = |op: OpId| ir[op].indent == boundary.indent && has_seen(ir, op, boundary.examined);
                boundary.offset >= changed_until
                    && old.is_some_and(|op| ir.start_of(op) == boundary.offset && same_state(op))
            };
            let source = self.environment.source(&section.cx, &window, start, false);
            let mut run = syntax::parse_run(source, &mut section.ir, place.block, place.previous, meets_old_op);
            self.work.ops_parsed += run.findings.ops_parsed;
            section.garbage += (run.examined - start) as usize;
            if place.previous.is_none() && start > 0 && window.starts_with('-') {
                // The `{` before it may have become a `{-#`.
                run.end = RunEnd::Escaped;
            }
            if end == section.len || run.examined < start + window.len() as u32 {
                let kept = old.filter(|_| run.end == RunEnd::Stopped);
                return Some((run, kept));
            }
            run.ops.into_iter().for_each(|op| section.ir.erase_op(op));
            self.is_worth_it(size)?;
            size = size.saturating_mul(8);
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

    fn replace(&mut self, place: Place, run: Run, kept: Option<OpId>, edges: Edges) {
        while let Some(old) = place.next(&self.section.ir).filter(|&old| Some(old) != kept) {
            self.remove(old);
        }
        let Section { ir, cx, names, checks, .. } = &mut *self.section;
        let mut added_aliases = Vec::new();
        for &op in &run.ops {
            ir.insert_op(place.block, kept, op);
            names.add(cx, ir, op);
            added_aliases.extend(alias_of(ir, op));
            self.reach.changes.extend(ir[op].attr(Name::SYM_NAME).map(Read::Symbol));
            for op in ir.walk(op) {
                self.reach.ops.push(op);
                self.touches_declarations |= ir[op].flags.contains(OpFlags::DECLARES);
            }
        }
        let region = ir[place.block].parent();
        let terminator = region.filter(|_| kept.is_none()).and_then(|region| syntax::ensure_terminator(cx, ir, region));
        self.reach.ops.extend(terminator.into_iter().flat_map(|op| ir.walk(op)));
        self.reach.ops.extend(place.previous.into_iter().chain(kept));
        self.reach.changes.extend(ir.block_owner(place.block).map(Read::Links));
        if edges != edges_of(ir, place.block) {
            checks.scratch.forget_control_flow();
            let blocks = region.iter().flat_map(|&region| ir[region].blocks());
            self.reach.ops.extend(blocks.flat_map(|&block| ir.ops_in(block)).flat_map(|op| ir.walk(op)));
        }
        self.follow_aliases(added_aliases);
        self.unbound.extend(self.section.record(run.findings));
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
        let Section { ir, names, syntax_errors, unknown_dialects, checks, .. } = &mut *self.section;
        names.remove(ir, root);
        self.removed_aliases.extend(alias_of(ir, root));
        self.reach.changes.extend(ir[root].attr(Name::SYM_NAME).map(Read::Symbol));
        if !ir[root].regions().is_empty() {
            checks.scratch.forget_control_flow();
        }
        let range = ir.range(root);
        for op in ir.walk(root) {
            syntax_errors.remove(&op);
            unknown_dialects.remove(op);
            checks.forget(op);
            self.touches_declarations |= ir[op].flags.contains(OpFlags::DECLARES);
            let holders = ir[op].operands().iter().filter_map(|operand| ir.value_holder(operand.value?));
            let is_outside = |&holder: &OpId| ir.span(holder).is_some_and(|span| !range.covers(span.range));
            self.reach.changes.extend(holders.filter(is_outside).map(Read::Links));
        }
        ir.erase_op(root);
    }

    fn finish(mut self) -> Option<Work> {
        let Section { ir, cx, names, checks, garbage, .. } = self.section;
        if self.touches_declarations && cx.declaration_order_matters() {
            return None;
        }
        let (touched, names_resolved) = names.resolve(ir, self.unbound);
        self.reach.changes.extend(touched.into_iter().map(Read::Links));
        let ops_checked = checks.check_again(self.environment, cx, ir, self.reach);
        *garbage += ops_checked;
        Some(Work { names_resolved, ops_checked, ..self.work })
    }
}

fn alias_of(ir: &Ir, op: OpId) -> Option<(Name, Attr)> {
    ir[op].alias()
}
