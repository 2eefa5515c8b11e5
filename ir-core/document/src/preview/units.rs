//! The pieces that a section's preview is made of, and which of their outcomes an edit leaves standing.

use std::sync::{Arc, Weak};

use ir::{Attr, Context, Diagnostic, Ir, Name, NamedAttr, OpId, OpName, Rule, TextRange, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::move_by;
use super::outcome::{Moment, Outcome};
use super::piece::{divided, is_function};
use crate::Section;

#[derive(Default)]
pub(super) struct SectionCache {
    /// A section that is analysed afresh has a new context, in which none of our ids holds.
    pub cx: Weak<Context>,
    /// Where it starts, if it has no error now.
    pub start: Option<u32>,
    /// The module's attributes, and then the aliases.
    frame: Vec<NamedAttr>,
    pub units: Vec<Unit>,
    /// It stands in for `units`.
    pub whole: Option<Unit>,
}

#[derive(Default)]
pub(super) struct Unit {
    /// In the file.
    pub range: TextRange,
    pub is_edited: bool,
    /// Unset for a whole section.
    pub op: Option<OpId>,
    symbol: Option<Attr>,
    header: Option<Header>,
    pub outcome: Option<Outcome>,
}

/// All that other pieces see of a function.
#[derive(PartialEq)]
struct Header {
    name: OpName,
    attrs: Vec<NamedAttr>,
    blocks: Vec<Vec<Type>>,
}

impl SectionCache {
    pub fn active(&self) -> &[Unit] {
        match &self.whole {
            _ if self.start.is_none() => &[],
            Some(whole) => std::slice::from_ref(whole),
            None => &self.units,
        }
    }

    pub fn active_mut(&mut self) -> &mut [Unit] {
        self.whole.as_mut().map_or(&mut self.units, std::slice::from_mut)
    }

    /// Makes `units` those of the section, and forgets the outcomes that may no longer hold.
    pub fn follow(&mut self, section: &Section) {
        let (cx, ir) = (section.cx(), section.ir());
        let aliases = ir.ops_in(ir.root_block()).filter_map(|op| ir[op].alias());
        let frame: Vec<NamedAttr> = ir[ir.top_module()].attrs().iter().copied().chain(aliases).collect();
        let mut old = std::mem::take(&mut self.units);
        old.retain(|_| frame == self.frame);
        (self.cx, self.frame) = (Arc::downgrade(cx), frame);
        let Some(ops) = divided(cx, ir) else { return };
        let (mut old, mut gone, mut new) = (old.into_iter().peekable(), FxHashMap::default(), Vec::new());
        for op in ops {
            let range = ir.range(op).moved(section.start);
            while let Some(unit) =
                old.next_if(|it| it.is_edited || (it.range.start <= range.start && it.range != range))
            {
                gone.extend(unit.symbol.map(|symbol| (symbol, unit.header)));
            }
            let unit = old.next_if(|unit| unit.range == range).unwrap_or_else(|| {
                new.push(self.units.len());
                Unit { range, symbol: ir[op].attr(Name::SYM_NAME), header: header(cx, ir, op), ..Unit::default() }
            });
            self.units.push(Unit { op: Some(op), ..unit });
        }
        gone.extend(old.filter_map(|unit| Some((unit.symbol?, unit.header))));
        let mut changed = FxHashSet::default();
        for unit in new.into_iter().map(|index| &self.units[index]) {
            let was = unit.symbol.and_then(|symbol| gone.remove(&symbol)).flatten();
            changed.extend(unit.symbol.filter(|_| was.is_none() || was != unit.header));
        }
        changed.extend(gone.into_keys());
        for unit in self.units.iter_mut().filter(|_| !changed.is_empty()) {
            unit.outcome.take_if(|outcome| outcome.reads.iter().any(|name| changed.contains(name)));
        }
    }

    pub fn decide_on_whole(&mut self, section: &Section) {
        let mut declared = FxHashMap::default();
        let mut is_entangled = |outcome: &Outcome| {
            outcome.reaches_outside
                || outcome.declares.iter().any(|&(name, ty)| *declared.entry(name).or_insert(ty) != ty)
        };
        let range = TextRange::new(section.start, section.end());
        let is_needed = self.units.is_empty() || self.units.iter().flat_map(|it| &it.outcome).any(&mut is_entangled);
        let kept = self.whole.take().filter(|whole| !whole.is_edited && whole.range == range);
        self.whole = is_needed.then(|| kept.unwrap_or(Unit { range, ..Unit::default() }));
    }

    /// Adds what the pieces report before the first of them ends, and returns that moment.
    pub fn report(&self, found: &mut Vec<Diagnostic>) -> Option<Moment> {
        let outcomes = || self.active().iter().filter_map(|unit| Some((unit.range, unit.outcome.as_ref()?)));
        let (end, mut has_notice) = (outcomes().map(|(_, outcome)| outcome.end).min()?, false);
        for (range, outcome) in outcomes() {
            for (_, diagnostic) in outcome.diagnostics.iter().filter(|(moment, _)| *moment <= end) {
                // What we cannot preview is no fault of the file, so one notice is enough.
                if diagnostic.rule != Rule::NotPreviewed || !std::mem::replace(&mut has_notice, true) {
                    let mut diagnostic = diagnostic.clone();
                    move_by(&mut diagnostic, range.start.wrapping_sub(outcome.start));
                    found.push(diagnostic);
                }
            }
        }
        Some(end)
    }
}

fn header(cx: &Context, ir: &Ir, op: OpId) -> Option<Header> {
    let types = |block: ir::BlockId| ir[block].arguments().iter().map(|&argument| ir[argument].ty).collect();
    is_function(cx, ir, op).then(|| Header {
        name: ir[op].name,
        attrs: ir[op].attrs().to_vec(),
        blocks: ir.blocks_of(op).map(types).collect(),
    })
}
