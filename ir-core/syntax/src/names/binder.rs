//! The rules of scope, applied to definitions and uses in text order.

use std::num::NonZeroU32;

use ir::{BlockId, Ir, Name, NameMap, OpId, Owner, ValueId, ValueName};
use smallvec::SmallVec;

use super::groups::{member, starts_group};

#[derive(Default)]
pub(crate) struct Binder {
    slots: NameMap<Slot>,
    definitions: Vec<Definition>,
    /// Uses that wait for a later definition. Those that got one are left in place, with `is_bound` set.
    waiting: Vec<Waiting>,
}

/// The heads of two linked lists.
#[derive(Clone, Copy, Default)]
struct Slot {
    definition: Option<Link>,
    waiting: Option<Link>,
}

/// An index, counted from 1 so that a missing one takes no room. A unit can have a million names.
#[derive(Clone, Copy)]
struct Link(NonZeroU32);

impl Link {
    /// To the item that is pushed next.
    fn behind<T>(items: &[T]) -> Self {
        Self(NonZeroU32::MIN.saturating_add(items.len() as u32))
    }

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

struct Definition {
    value: ValueId,
    position: u32,
    scope_end: u32,
    is_tentative: bool,
    hides: Option<Link>,
}

struct Waiting {
    op: OpId,
    operand: u32,
    is_bound: bool,
    next: Option<Link>,
}

/// What the regions around a block mean for the names in it.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// Where the names defined in the block go out of scope.
    end: u32,
    /// Definitions before this are hidden.
    visible_from: u32,
    /// Definitions before this may be hidden, for all we know, so defining them again is no error.
    sure_from: u32,
}

impl Scope {
    const OUTERMOST: Scope = Scope { end: u32::MAX, visible_from: 0, sure_from: 0 };

    pub fn of_block(ir: &Ir, block: Option<BlockId>) -> Scope {
        let blocks = std::iter::successors(block, |&block| ir[ir.block_owner(block)?].parent());
        let blocks: SmallVec<[BlockId; 8]> = blocks.collect();
        blocks.iter().rev().fold(Scope::OUTERMOST, |outer, &block| outer.inside(ir, block))
    }

    fn inside(self, ir: &Ir, block: BlockId) -> Scope {
        let Some((region, op)) = ir[block].parent().zip(ir.block_owner(block)) else { return self };
        let Some(braces) = ir[region].braces.map(|braces| braces.moved(ir.start_of(op))) else { return self };
        Scope {
            end: braces.end,
            visible_from: if ir[region].shadows_names { braces.start } else { self.visible_from },
            sure_from: if ir[op].is_guessed() { braces.start } else { self.sure_from },
        }
    }
}

impl Binder {
    /// Binds the names in a new unit, and lists the ops with an operand that it does not define. The unit's own
    /// results are not part of it.
    pub fn resolve_unit(&mut self, ir: &mut Ir, unit: OpId, unbound: &mut Vec<OpId>) {
        self.resolve_op(ir, unit, true, Scope::OUTERMOST);
        unbound.extend(self.finish().map(|(op, _)| op));
    }

    /// MLIR resolves an op's operands after its regions.
    #[inline(always)]
    fn resolve_op(&mut self, ir: &mut Ir, op: OpId, has_extras: bool, scope: Scope) -> u32 {
        let Some(end) = ir.span(op).map(|span| span.range.end) else { return 0 };
        if has_extras {
            stacker::maybe_grow(64 << 10, 1 << 20, || self.resolve_regions(ir, op, scope));
        }
        // Nearly every use is of a single value that is defined by now.
        if !ir.bind_operands(op, |spelled| self.latest(spelled.name, end, scope).filter(|_| spelled.number == 0)) {
            (0..ir[op].operands().len()).for_each(|operand| self.bind(ir, op, operand, end, scope));
        }
        end
    }

    #[inline]
    fn latest(&mut self, name: Name, position: u32, scope: Scope) -> Option<ValueId> {
        Some(lookup(&self.definitions, self.slots.get_mut(&name)?, position, scope.visible_from)?.value)
    }

    fn resolve_regions(&mut self, ir: &mut Ir, op: OpId, outer: Scope) {
        let start = ir.start_of(op);
        for index in 0..ir[op].tentative().len() {
            self.define(ir, ir[op].tentative()[index], start, outer);
        }
        let mut blocks: SmallVec<[BlockId; 4]> = ir.blocks_of(op).collect();
        blocks.sort_by_key(|&block| ir[block].start);
        for block in blocks {
            let scope = outer.inside(ir, block);
            for index in 0..ir[block].arguments().len() {
                self.define(ir, ir[block].arguments()[index], start + ir[block].start, scope);
            }
            let mut next = ir[block].first();
            while let Some(op) = next {
                let data = &ir[op];
                let (has_extras, first_result) = (data.extras().is_some(), data.results().first().copied());
                next = data.next();
                let end = self.resolve_op(ir, op, has_extras, scope);
                if let Some(first) = first_result {
                    self.define(ir, first, end, scope);
                }
                for index in 1..if has_extras { ir[op].results().len() } else { 0 } {
                    self.define(ir, ir[op].results()[index], end, scope);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn define(&mut self, ir: &mut Ir, value: ValueId, position: u32, scope: Scope) {
        let (spelled, owner) = (ir[value].spelled, ir[value].owner);
        if !starts_group(ir, value) {
            return;
        }
        let slot = self.slots.entry(spelled.name).or_default();
        let earlier = lookup(&self.definitions, slot, position, scope.visible_from.max(scope.sure_from));
        let (scope_end, is_tentative) = match owner {
            Owner::Tentative(op) => (ir.span(op).map_or(position, |span| span.range.end), true),
            _ => (scope.end, false),
        };
        ir[value].redefines =
            earlier.filter(|earlier| !is_tentative && !earlier.is_tentative).map(|earlier| earlier.value);
        let hides = slot.definition.replace(Link::behind(&self.definitions));
        self.definitions.push(Definition { value, position, scope_end, is_tentative, hides });
        let mut next = if is_tentative { None } else { slot.waiting.take() };
        while let Some(waiting) = next.map(|link| &mut self.waiting[link.index()]) {
            let operand = waiting.operand as usize;
            bind_to_group(ir, waiting.op, operand, ir[waiting.op].operands()[operand].spelled, value);
            (waiting.is_bound, next) = (true, waiting.next);
        }
    }

    pub(super) fn bind(&mut self, ir: &mut Ir, op: OpId, operand: usize, position: u32, scope: Scope) {
        let spelled = ir[op].operands()[operand].spelled;
        if !spelled.is_written() {
            return;
        }
        match self.latest(spelled.name, position, scope) {
            Some(value) => bind_to_group(ir, op, operand, spelled, value),
            None => {
                let slot = self.slots.entry(spelled.name).or_default();
                let next = slot.waiting.replace(Link::behind(&self.waiting));
                self.waiting.push(Waiting { op, operand: operand as u32, is_bound: false, next });
            }
        }
    }

    /// Forgets everything, and gives the operands that found no definition.
    pub(super) fn finish(&mut self) -> impl Iterator<Item = (OpId, usize)> {
        // Clearing costs the capacity, which one large unit must not impose on all the small ones after it.
        let used = self.slots.len();
        self.slots.clear();
        self.slots.shrink_to(used * 4 + 64);
        self.definitions.clear();
        self.waiting.drain(..).filter(|waiting| !waiting.is_bound).map(|waiting| (waiting.op, waiting.operand as usize))
    }
}

/// The latest definition in scope. A tentative one counts only if there is no other.
#[inline]
fn lookup<'d>(definitions: &'d [Definition], slot: &mut Slot, position: u32, from: u32) -> Option<&'d Definition> {
    let at = |link: Option<Link>| link.map(|link| &definitions[link.index()]);
    while let Some(ended) = at(slot.definition).filter(|definition| definition.scope_end < position) {
        slot.definition = ended.hides;
    }
    let latest = at(slot.definition).filter(|definition| definition.position >= from)?;
    if !latest.is_tentative {
        return Some(latest);
    }
    let older = std::iter::successors(Some(latest), |definition| at(definition.hides));
    older
        .take_while(|definition| definition.position >= from)
        .find(|definition| !definition.is_tentative)
        .or(Some(latest))
}

/// If the group that `first` starts has no value of the wanted number, the operand is left on `first`.
#[inline]
fn bind_to_group(ir: &mut Ir, op: OpId, operand: usize, wanted: ValueName, first: ValueId) {
    ir.set_operand(op, operand, if wanted.number == 0 { first } else { member(ir, first, wanted).unwrap_or(first) });
}
