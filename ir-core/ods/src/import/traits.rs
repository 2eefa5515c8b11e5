//! Native traits and interfaces.

use ir::spec::TraitSpec;
use rustc_hash::FxHashSet;
use tablegen::{Record, RecordId};

use super::{Importer, code, text};
use crate::cpp::unqualified;
use crate::index::{self, Entity};

/// The record's traits in order and once each, with lists opened and interfaces after their bases.
pub(super) fn flattened(owner: Record<'_>) -> Vec<Record<'_>> {
    enum Step<'r> {
        Open(Record<'r>),
        Emit(Record<'r>),
    }
    let mut seen = FxHashSet::<RecordId>::default();
    let mut flat = Vec::new();
    let mut pending: Vec<_> = owner.record_list("traits").map(Step::Open).collect();
    pending.reverse();
    while let Some(step) = pending.pop() {
        match step {
            Step::Emit(record) => flat.push(record),
            Step::Open(record) if seen.insert(record.id()) => {
                let is_list = record.is_a("TraitList");
                pending.extend((!is_list).then_some(Step::Emit(record)));
                let inner: Vec<_> = record.record_list(if is_list { "traits" } else { "baseInterfaces" }).collect();
                pending.extend(inner.into_iter().rev().map(Step::Open));
            }
            Step::Open(_) => {}
        }
    }
    flat
}

impl Importer<'_, '_> {
    /// The specs of those records that are native traits or interfaces, or side effects on an argument.
    pub(super) fn traits(&self, records: &[Record<'_>]) -> Vec<TraitSpec> {
        let mut traits: Vec<TraitSpec> = Vec::new();
        for spec in records.iter().filter_map(|record| self.trait_spec(*record)) {
            let has_effects = spec.name == "MemoryEffectOpInterface";
            match traits.iter_mut().find(|earlier| **earlier == spec || (has_effects && earlier.name == spec.name)) {
                Some(earlier) if has_effects => earlier.arguments.extend(spec.arguments),
                Some(_) => {}
                None => traits.push(spec),
            }
        }
        for spec in traits.iter_mut().filter(|spec| spec.name == "MemoryEffectOpInterface") {
            spec.arguments.sort();
            spec.arguments.dedup();
        }
        traits
    }

    fn trait_spec(&self, record: Record<'_>) -> Option<TraitSpec> {
        let effect_name = |effect: Record<'_>| unqualified(text(effect, "effect")).to_owned();
        if record.is_a("SideEffect") {
            let name = unqualified(text(record, "interfaceTrait").trim_end_matches("::Trait")).to_owned();
            return Some(TraitSpec { name, arguments: vec![effect_name(record)] });
        }
        if let Some(name) = code(record, "cppInterfaceName") {
            let computes_effects = name == "MemoryEffectOpInterface" && !record.is_a("SideEffectsTraitBase");
            let mut arguments: Vec<_> = record.record_list("effects").map(effect_name).collect();
            arguments.extend(computes_effects.then(|| "Unknown".to_owned()));
            return Some(TraitSpec { name: name.to_owned(), arguments });
        }
        let cpp_name = code(record, "trait")?;
        let (name, arguments) = cpp_name.split_once('<').unwrap_or((cpp_name, ""));
        let arguments = arguments.rsplit_once('>').map_or("", |(arguments, _)| arguments);
        let arguments = arguments.split(',').filter(|argument| !argument.trim().is_empty());
        let name = unqualified(name.trim_end_matches("::Trait").trim_end_matches("::Impl")).to_owned();
        Some(TraitSpec { name, arguments: arguments.map(|argument| self.trait_argument(argument)).collect() })
    }

    fn trait_argument(&self, argument: &str) -> String {
        let op_name = match self.index.find(argument, self.scope) {
            Some(Entity::Op(op)) => index::op_name(op),
            _ => None,
        };
        op_name.unwrap_or_else(|| argument.split_whitespace().collect())
    }
}
