//! Keeping names bound while ops come and go. Only the names that an edit defines or uses are looked at.

use ir::{BlockId, Context, Diagnostic, Ir, Name, OpFlags, OpId, Owner, RegionId, Rule, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::binder::{Binder, Scope};
use super::focus::Focus;
use super::groups::{group_of, starts_group};
use crate::is_unit;

/// The first value of each group of results, and each argument, by name.
type Definitions = FxHashMap<Name, SmallVec<[ValueId; 1]>>;

/// A name within a unit. The root op stands for all that is outside units.
type UnitName = (OpId, Name);

#[derive(Default)]
pub struct Names {
    /// What is defined outside units.
    outer: Definitions,
    /// A unit's definitions are listed when an edit first needs them.
    units: FxHashMap<OpId, Option<Definitions>>,
    /// The values that stand in for undefined names.
    undefined: FxHashMap<UnitName, ValueId>,
    /// Names whose definitions have changed.
    changed: FxHashSet<UnitName>,
    /// Ops that may have an unbound operand.
    unbound: Vec<OpId>,
    new_units: Vec<OpId>,
}

/// Sorts as MLIR meets them: by where an op ends, inner ops first, and its operands before its results.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    unit: OpId,
    position: u32,
    size: u32,
    what: What,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum What {
    Use { op: OpId, operand: usize, was: Option<ValueId> },
    Definition { offset: u32, value: ValueId },
}

impl Names {
    /// To be called before `op` is erased.
    pub fn remove(&mut self, ir: &Ir, op: OpId) {
        let unit = self.unit_around(ir, op);
        self.for_each_outside_units(ir, op, |names, op| {
            let is_unit = names.units.remove(&op).is_some();
            for value in own_values(ir, op, is_unit) {
                names.undefine(ir, unit, value);
            }
        });
        self.unbound.extend(ir.walk(op).flat_map(|op| ir.values_of(op)).flat_map(|value| ir[value].users()));
    }

    /// To be called once a parsed `op` is in its block.
    pub fn add(&mut self, cx: &Context, ir: &Ir, op: OpId) {
        // A file can have an alias for each op.
        if ir[op].alias().is_some() && !ir[op].is_guessed() {
            return;
        }
        let unit = self.unit_around(ir, op);
        self.for_each_outside_units(ir, op, |names, op| {
            let is_unit = unit == ir.root() && is_unit(cx, ir, op);
            if is_unit {
                names.units.insert(op, None);
                names.new_units.push(op);
            } else if !ir[op].operands().is_empty() {
                names.unbound.push(op);
            }
            for value in own_values(ir, op, is_unit) {
                names.define(ir, unit, value);
            }
        });
    }

    /// Runs `swap`, in which each old op of `heirs` hands ops to its new one. The new ones have been added, and the old
    /// ones are yet to be removed. What is handed over stays bound.
    pub fn hand_over(&mut self, ir: &mut Ir, heirs: &[(OpId, OpId)], swap: impl FnOnce(&mut Ir)) {
        let units = heirs.iter().filter(|(old, _)| self.units.contains_key(old));
        let units: Vec<_> = units.map(|&(old, new)| (old, new, values_in_unit(ir, new).collect::<Vec<_>>())).collect();
        swap(ir);
        for (old, new, added) in units {
            let definitions = self.units.insert(old, None).flatten();
            self.units.insert(new, definitions);
            let changed: Vec<_> = self.changed.extract_if(|key| key.0 == old).map(|key| (new, key.1)).collect();
            self.changed.extend(changed);
            let undefined = self.undefined.extract_if(|key, _| key.0 == old).map(|(key, value)| ((new, key.1), value));
            let undefined: Vec<_> = undefined.collect();
            self.undefined.extend(undefined);
            values_in_unit(ir, old).for_each(|value| self.undefine(ir, new, value));
            added.into_iter().for_each(|value| self.define(ir, new, value));
        }
        // A guess may hide the names around it, so it decides whether defining one of them again is an error.
        for &(_, new) in heirs.iter().filter(|&&(old, new)| ir[old].is_guessed() != ir[new].is_guessed()) {
            let unit = self.unit_around(ir, new);
            if unit == ir.root() && self.outer.is_empty() {
                continue;
            }
            for name in values_in_unit(ir, new).map(|value| ir[value].spelled.name) {
                if self.outer.contains_key(&name)
                    || self.definitions(ir, unit).get(&name).is_some_and(|it| it.len() > 1)
                {
                    self.changed.insert((unit, name));
                }
            }
        }
    }

    fn define(&mut self, ir: &Ir, unit: OpId, value: ValueId) {
        let name = ir[value].spelled.name;
        self.changed.insert((unit, name));
        if let Some(definitions) = self.listed(ir, unit) {
            definitions.entry(name).or_default().push(value);
        }
    }

    fn undefine(&mut self, ir: &Ir, unit: OpId, value: ValueId) {
        let name = ir[value].spelled.name;
        self.changed.insert((unit, name));
        if let Some(definitions) = self.listed(ir, unit)
            && let Some(values) = definitions.get_mut(&name)
        {
            values.retain(|other| *other != value);
            if values.is_empty() {
                definitions.remove(&name);
            }
        }
    }

    /// Visits `root` and the ops in it, but not those inside a unit that it is or holds. An op counts as a unit if it
    /// is listed as one before or after its visit.
    fn for_each_outside_units(&mut self, ir: &Ir, root: OpId, mut visit: impl FnMut(&mut Self, OpId)) {
        let mut pending: SmallVec<[OpId; 8]> = smallvec::smallvec![root];
        while let Some(op) = pending.pop() {
            let has_regions = !ir[op].regions().is_empty();
            let was_unit = has_regions && self.units.contains_key(&op);
            visit(self, op);
            if has_regions && !was_unit && !self.units.contains_key(&op) {
                pending.extend(ir.blocks_of(op).flat_map(|block| ir.ops_in(block)));
            }
        }
    }

    /// Binds all that the calls of `remove` and `add` have left open, and the operands of `unbound`. Returns the ops
    /// whose operands, or whose values' users or redefinitions, have changed, and how many bindings were looked at.
    /// `within` is a region that holds all that was removed and added.
    pub fn resolve(&mut self, ir: &mut Ir, unbound: Vec<OpId>, within: Option<RegionId>) -> (Vec<OpId>, usize) {
        self.unbound.extend(unbound);
        let is_in_unit =
            |&region: &RegionId| ir[region].parent().is_some_and(|op| self.unit_of_operands(ir, op) != ir.root());
        let focus = within.filter(is_in_unit).and_then(|region| Focus::on(ir, region));
        let mut events = self.events(ir, focus.as_ref());
        events.sort_unstable();
        let (mut binder, mut touched) = (Binder::default(), Vec::new());
        for events in events.chunk_by(|a, b| a.unit == b.unit) {
            for event in events {
                match event.what {
                    What::Use { op, operand, .. } => {
                        binder.bind(ir, op, operand, event.position, Scope::of_block(ir, ir[op].parent()));
                    }
                    What::Definition { value, .. } => {
                        let redefined = ir[value].redefines;
                        binder.define(ir, value, event.position, Scope::of_block(ir, defining_block(ir, value)));
                        if event.unit != ir.root() && focus.as_ref().is_some_and(|it| !it.holds(event.position)) {
                            // What it redefines has not changed, and may have been left out.
                            ir[value].redefines = redefined;
                        }
                        touched.extend(ir.value_holder(value).filter(|_| ir[value].redefines != redefined));
                    }
                }
            }
            for (op, operand) in binder.finish() {
                let key = (self.unit_of_operands(ir, op), ir[op].operands()[operand].spelled.name);
                let value =
                    *self.undefined.entry(key).or_insert_with(|| ir.create_value(Type::UNKNOWN, Owner::Undefined, 0));
                ir[value].spelled.name = key.1;
                ir.set_operand(op, operand, value);
            }
        }
        for event in &events {
            if let What::Use { op, operand, was } = event.what
                && let now = ir[op].operands()[operand].value
                && now != was
            {
                touched.push(op);
                touched.extend([was, now].into_iter().flatten().filter_map(|value| ir.value_holder(value)));
            }
        }
        self.undefined.retain(|_, value| {
            let is_used = !ir[*value].users().is_empty();
            if !is_used {
                ir.erase_value(*value);
            }
            is_used
        });
        (touched, events.len())
    }

    /// The uses to bind, and every definition that they could bind to.
    fn events(&mut self, ir: &mut Ir, focus: Option<&Focus>) -> Vec<Event> {
        let (root, changed) = (ir.root(), self.changed_names(ir));
        let mut uses: Vec<(OpId, usize)> = Vec::new();
        let mut candidates = std::mem::take(&mut self.unbound);
        for key in &changed {
            candidates.extend(self.undefined.get(key).into_iter().flat_map(|&value| ir.take_uses(value, None)));
            let focus = focus.filter(|_| !self.outer.contains_key(&key.1));
            for first in self.namesakes(ir, *key, focus) {
                let defined = definition_place(ir, first).map_or(0, |(position, ..)| position);
                let is_concerned = |user: &OpId| focus.is_none_or(|it| it.may_rebind(ir.range(*user).end, defined));
                for value in group_of(ir, first) {
                    for user in distinct_users(ir, value).filter(is_concerned) {
                        let operands = ir[user].operands().iter().enumerate();
                        uses.extend(
                            operands.filter(|(_, operand)| operand.value == Some(value)).map(|(at, _)| (user, at)),
                        );
                    }
                }
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        for op in candidates.into_iter().filter(|&op| ir.is_live(op)) {
            let operands = ir[op].operands().iter().enumerate();
            uses.extend(operands.filter(|(_, operand)| operand.value.is_none()).map(|(at, _)| (op, at)));
        }
        uses.sort_unstable();
        uses.dedup();
        let (mut events, mut wanted, mut wanted_everywhere) = (Vec::new(), changed, FxHashSet::default());
        for (op, operand) in uses {
            let (written, Some(span)) = (ir[op].operands()[operand], ir.span(op)) else { continue };
            let is_outer = self.outer.contains_key(&written.spelled.name);
            let unit = if is_outer { root } else { self.unit_of_operands(ir, op) };
            if is_outer {
                wanted_everywhere.insert(written.spelled.name);
            }
            wanted.insert((unit, written.spelled.name));
            let what = What::Use { op, operand, was: written.value };
            events.push(Event { unit, position: span.range.end, size: span.range.len(), what });
        }
        self.add_in_every_unit(ir, &wanted_everywhere, &mut wanted);
        for (unit, name) in wanted {
            let (shared, focus) = if self.outer.contains_key(&name) { (root, None) } else { (unit, focus) };
            let values = self.namesakes(ir, (unit, name), focus).into_iter();
            events.extend(values.filter_map(|value| definition_event(ir, shared, value)));
        }
        events
    }

    fn namesakes(&mut self, ir: &Ir, (unit, name): UnitName, focus: Option<&Focus>) -> Vec<ValueId> {
        let all = self.definitions(ir, unit).get(&name).map_or(&[][..], |values| values);
        focus.map_or_else(|| all.to_vec(), |focus| focus.definitions(ir, all))
    }

    /// A change to a name that is or was defined outside units counts for every unit.
    fn changed_names(&mut self, ir: &Ir) -> FxHashSet<UnitName> {
        let mut changed = std::mem::take(&mut self.changed);
        changed.retain(|(unit, _)| *unit == ir.root() || self.units.contains_key(unit));
        let is_outer = |(unit, name): &&UnitName| *unit == ir.root() || self.outer.contains_key(name);
        let mut everywhere: FxHashSet<Name> = changed.iter().filter(is_outer).map(|(_, name)| *name).collect();
        for unit in std::mem::take(&mut self.new_units) {
            if !self.outer.is_empty() && self.units.contains_key(&unit) {
                let names = values_in_unit(ir, unit).map(|value| ir[value].spelled.name);
                everywhere.extend(names.filter(|name| self.outer.contains_key(name)));
            }
        }
        self.add_in_every_unit(ir, &everywhere, &mut changed);
        changed.extend(self.undefined.keys().filter(|(_, name)| everywhere.contains(name)));
        changed
    }

    fn add_in_every_unit(&mut self, ir: &Ir, names: &FxHashSet<Name>, keys: &mut FxHashSet<UnitName>) {
        if names.is_empty() {
            return;
        }
        keys.extend(names.iter().map(|&name| (ir.root(), name)));
        for (&unit, definitions) in &mut self.units {
            let definitions = definitions.get_or_insert_with(|| list_definitions(ir, unit));
            if names.len() < definitions.len() {
                keys.extend(names.iter().filter(|name| definitions.contains_key(name)).map(|&name| (unit, name)));
            } else {
                keys.extend(definitions.keys().filter(|name| names.contains(name)).map(|&name| (unit, name)));
            }
        }
    }

    fn definitions(&mut self, ir: &Ir, unit: OpId) -> &Definitions {
        static NONE: Definitions = Definitions::with_hasher(rustc_hash::FxBuildHasher);
        match self.units.get_mut(&unit) {
            Some(definitions) => definitions.get_or_insert_with(|| list_definitions(ir, unit)),
            None if unit == ir.root() => &self.outer,
            None => &NONE,
        }
    }

    fn listed(&mut self, ir: &Ir, unit: OpId) -> Option<&mut Definitions> {
        if unit == ir.root() { Some(&mut self.outer) } else { self.units.get_mut(&unit)?.as_mut() }
    }

    fn unit_around(&self, ir: &Ir, op: OpId) -> OpId {
        ir.ancestors(op).find(|op| self.units.contains_key(op)).unwrap_or(ir.root())
    }

    /// A unit's own operands count as inside it.
    fn unit_of_operands(&self, ir: &Ir, op: OpId) -> OpId {
        if self.units.contains_key(&op) { op } else { self.unit_around(ir, op) }
    }

    /// One error per undefined name and unit, at its first use. A broken op has its error already.
    pub fn undefined_values(&self, cx: &Context, ir: &Ir) -> impl Iterator<Item = Diagnostic> {
        self.undefined.values().filter_map(|&value| {
            let users = distinct_users(ir, value).filter(|&op| !ir[op].flags.contains(OpFlags::BROKEN));
            let places = users.filter_map(|op| {
                let operands = ir[op].operands().iter().filter(|operand| operand.value == Some(value));
                ir.spelled_range(cx, op, operands.min_by_key(|operand| operand.spelled.offset)?.spelled)
            });
            let message = format!("use of undeclared SSA value name '{}'", ir[value].spelled.name.text(cx));
            Some(Diagnostic::new(Rule::UndefinedValue, places.min()?, message))
        })
    }
}

/// An op may use a value thousands of times, and its operands are to be read once.
fn distinct_users(ir: &Ir, value: ValueId) -> impl Iterator<Item = OpId> {
    let mut users = SmallVec::<[OpId; 8]>::from_slice(ir[value].users());
    users.sort_unstable();
    users.dedup();
    users.into_iter()
}

/// The named values that `op` adds to the unit around it.
fn own_values(ir: &Ir, op: OpId, is_unit: bool) -> impl Iterator<Item = ValueId> {
    let count = if is_unit { ir[op].results().len() } else { usize::MAX };
    ir.values_of(op).take(count).filter(|&value| starts_group(ir, value))
}

fn values_in_unit(ir: &Ir, unit: OpId) -> impl Iterator<Item = ValueId> {
    let values = ir.walk(unit).flat_map(|op| ir.values_of(op)).skip(ir[unit].results().len());
    values.filter(|&value| starts_group(ir, value))
}

fn list_definitions(ir: &Ir, unit: OpId) -> Definitions {
    let mut definitions = Definitions::default();
    values_in_unit(ir, unit).for_each(|value| definitions.entry(ir[value].spelled.name).or_default().push(value));
    definitions
}

pub(super) fn defining_block(ir: &Ir, value: ValueId) -> Option<BlockId> {
    match ir[value].owner {
        Owner::Argument(block) => Some(block),
        _ => ir[ir.value_holder(value)?].parent(),
    }
}

/// Sorts as the [`Event`] of the definition does.
pub(super) fn definition_place(ir: &Ir, value: ValueId) -> Option<(u32, u32, u32)> {
    let range = ir.span(ir.value_holder(value)?)?.range;
    let (position, size) = match ir[value].owner {
        Owner::Result(_) => (range.end, range.len()),
        // An empty block that lacks its `}` starts where its op ends.
        Owner::Argument(block) if ir[block].start == range.len() => (range.end, range.len() - 1),
        Owner::Argument(block) => (range.start + ir[block].start, u32::MAX - 1),
        _ => (range.start, u32::MAX),
    };
    Some((position, size, ir[value].index))
}

fn definition_event(ir: &Ir, unit: OpId, value: ValueId) -> Option<Event> {
    let (position, size, offset) = definition_place(ir, value)?;
    Some(Event { unit, position, size, what: What::Definition { offset, value } })
}
