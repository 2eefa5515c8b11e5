//! Works out where the type of each operand and result comes from, given what a format spells.

use ir::spec::{Expr, OpSpec, TypeRelation};
use ir::{InferResults, OpInfo};

use super::{Count, Group, all_operands, value_spec};
use crate::Hooks;

/// What a format binds, by the index of its [`Group`].
pub(super) struct Seen {
    pub operands: Vec<bool>,
    pub types: Vec<bool>,
    pub attrs: Vec<bool>,
    pub regions: Vec<bool>,
    pub successors: Vec<bool>,
}

impl Seen {
    pub fn new(spec: &OpSpec) -> Self {
        Self {
            operands: vec![false; all_operands(spec) + 1],
            types: vec![false; all_operands(spec) + 2],
            attrs: vec![false; spec.attributes.len()],
            regions: vec![false; spec.regions.len() + 1],
            successors: vec![false; spec.successors.len() + 1],
        }
    }
}

pub(super) struct Resolution {
    /// For each of the spec's operands and results.
    pub values: Vec<(Count, Source)>,
    pub has_all_operands: bool,
    pub has_all_operand_types: bool,
    pub results: Results,
}

#[derive(Clone, Copy)]
pub(super) enum Results {
    Each,
    /// The format has `type(results)`.
    All,
    /// By hand-written code, which we may lack.
    Inferred(Option<InferResults>),
}

#[derive(Clone)]
pub(super) enum Source {
    Written,
    /// The type or types written for another group.
    Same(Group),
    Derived(Group, Expr),
    /// The type of an attribute, and what is applied to it.
    Attr(usize, Expr),
    Built(Expr),
    Unknown,
}

impl Resolution {
    pub fn new(info: &OpInfo, seen: &Seen, hooks: &Hooks) -> Result<Self, String> {
        let (spec, all) = (&info.spec, all_operands(&info.spec));
        expect_bound(spec.operands.iter().map(|operand| &operand.name), &seen.operands)?;
        expect_bound(spec.regions.iter().map(|region| &region.name), &seen.regions)?;
        expect_bound(spec.successors.iter().map(|successor| &successor.name), &seen.successors)?;
        let mut sources: Vec<Source> = (spec.operands.iter().chain(&spec.results))
            .map(|value| value.constraint.buildable.clone().map_or(Source::Unknown, Source::Built))
            .collect();
        spec.type_relations.iter().for_each(|relation| apply(relation, spec, seen, &mut sources));
        let values = (spec.operands.iter().chain(&spec.results).zip(sources).zip(&seen.types))
            .map(|((value, source), &is_seen)| {
                (Count::of(&value.arity), if is_seen { Source::Written } else { source })
            })
            .collect();
        let is_hand_written = spec.result_rules.is_empty() && spec.has_trait("InferTypeOpInterface");
        let results = if seen.types[all + 1] {
            Results::All
        } else if is_hand_written && !spec.results.is_empty() && !seen.types[spec.operands.len()..all].contains(&true) {
            Results::Inferred(hooks.inference.last(info.name))
        } else {
            Results::Each
        };
        Ok(Self { values, has_all_operands: seen.operands[all], has_all_operand_types: seen.types[all], results })
    }
}

/// The last entry of `seen` is for the directive that binds them all.
fn expect_bound<'a>(names: impl Iterator<Item = &'a String>, seen: &[bool]) -> Result<(), String> {
    let has_all = seen.last() == Some(&true);
    match names.zip(seen).find(|(_, is_seen)| **is_seen == has_all) {
        Some((name, _)) if has_all => Err(format!("'${name}' is bound twice")),
        Some((name, _)) => Err(format!("the format lacks '${name}'")),
        None => Ok(()),
    }
}

fn apply(relation: &TypeRelation, spec: &OpSpec, seen: &Seen, sources: &mut [Source]) {
    let value_index = |name: &str| spec.operands.iter().chain(&spec.results).position(|value| value.name == name);
    let group = |index| Some(Group { index, count: Count::of(&value_spec(spec, index)?.arity) });
    let source = |name: &str, transformer: &Expr| match value_index(name) {
        Some(index) if !seen.types[index] => None,
        Some(index) if *transformer == Expr::Subject => group(index).map(Source::Same),
        Some(index) => Some(Source::Derived(group(index)?, transformer.clone())),
        None => Some(Source::Attr(spec.attribute_index(name).filter(|&at| seen.attrs[at])?, transformer.clone())),
    };
    let same_among = |count: usize| {
        let first = seen.types[..count].iter().position(|&is_seen| is_seen);
        (first.and_then(group).map(Source::Same), (0..count).collect())
    };
    let (source, targets): (Option<Source>, Vec<usize>) = match relation {
        TypeRelation::AllMatch(names) => (
            names.iter().rev().find_map(|name| source(name, &Expr::Subject)),
            names.iter().filter_map(|name| value_index(name)).collect(),
        ),
        TypeRelation::SameOperands => same_among(spec.operands.len()),
        TypeRelation::SameOperandsAndResults => same_among(all_operands(spec)),
        TypeRelation::Derived { from, to, transformer } => (source(from, transformer), Vec::from_iter(value_index(to))),
    };
    if let Some(source) = source {
        targets.into_iter().for_each(|target| sources[target] = source.clone());
    }
}
