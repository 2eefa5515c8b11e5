//! What `--verbose` adds: the ops of a file or a dialect that get less than all of MLIR's checks.

use std::collections::BTreeMap;

use dialects::Toolkit;
use document::Analysis;
use ir::{OpFlags, OpInfo, OpName};
use rustc_hash::FxHashMap;
use serde::Serialize;
use verify::Coverage;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    Opaque,
    WithoutVerifier,
    PartlyVerified,
}

/// The names of ops, sorted. An op is listed only under its first gap.
pub type Gaps = BTreeMap<Gap, Vec<String>>;

pub fn of_dialect(toolkit: &Toolkit, op_names: &[&str]) -> Gaps {
    let gap = |name: &str| {
        let info = toolkit.registry.op_named(name)?;
        if toolkit.syntax.is_opaque(info) { Some(Gap::Opaque) } else { verifier_gap(toolkit, info) }
    };
    grouped(op_names.iter().filter_map(|name| Some((gap(name)?, name.to_string()))))
}

/// Lines about a file, with how often it has each op.
pub fn of_file(name: &str, analysis: &Analysis) -> Vec<String> {
    let toolkit = analysis.toolkit();
    let mut uses: FxHashMap<(&str, bool), usize> = FxHashMap::default();
    for section in analysis.sections() {
        let ops = section.ir().op_batches().flatten().map(|op| &section.ir()[op]);
        let unwritten_or_wrong = OpFlags::IMPLICIT | OpFlags::BROKEN;
        for op in ops.filter(|op| op.name != OpName::DEFINITION && !op.flags.intersects(unwritten_or_wrong)) {
            *uses.entry((op.name_text(section.cx()), op.flags.contains(OpFlags::OPAQUE))).or_default() += 1;
        }
    }
    let (mut parsed, mut found) = (0, Vec::new());
    for (&(op, is_opaque), &count) in &uses {
        let gap = match toolkit.registry.op_named(op) {
            _ if is_opaque => Some(Gap::Opaque),
            Some(info) => verifier_gap(toolkit, info),
            None => Some(Gap::WithoutVerifier),
        };
        parsed += if is_opaque { 0 } else { count };
        found.extend(gap.map(|gap| (gap, format!("{op} ({count})"))));
    }
    let head = format!("{name}: {parsed} of {} ops parsed", uses.values().sum::<usize>());
    std::iter::once(head).chain(lines(&grouped(found))).collect()
}

pub fn lines(gaps: &Gaps) -> impl Iterator<Item = String> {
    gaps.iter().map(|(gap, ops)| {
        let label = match gap {
            Gap::Opaque => "opaque",
            Gap::WithoutVerifier => "without their verifier",
            Gap::PartlyVerified => "partly verified",
        };
        crate::stderr::printable(&format!("  {label}: {}", ops.join(", "))).to_string()
    })
}

fn verifier_gap(toolkit: &Toolkit, info: &OpInfo) -> Option<Gap> {
    match toolkit.verifier.coverage(info) {
        Coverage::Whole => None,
        Coverage::Partial => Some(Gap::PartlyVerified),
        Coverage::Declarative => Some(Gap::WithoutVerifier),
    }
}

fn grouped(found: impl IntoIterator<Item = (Gap, String)>) -> Gaps {
    let mut gaps = Gaps::new();
    found.into_iter().for_each(|(gap, op)| gaps.entry(gap).or_default().push(op));
    gaps.values_mut().for_each(|ops| ops.sort());
    gaps
}
