//! Removing casts that cancel out or that nothing needs.

use ir::{Ir, OpId, OpName, Owner, ValueId};
use rustc_hash::FxHashSet;

use super::Values;

/// Looks only at `casts`, though it sees through others. Returns those that remain.
pub(crate) fn remove_needless_casts(ir: &mut Ir, casts: &[OpId]) -> FxHashSet<OpId> {
    for &cast in casts.iter().rev() {
        for (old, new) in Values::from_slice(ir[cast].results()).into_iter().zip(round_trip(ir, cast)) {
            ir.take_uses(old, Some(new));
        }
    }
    let candidates: FxHashSet<OpId> = casts.iter().copied().collect();
    let users = |cast: OpId| ir[cast].results().iter().flat_map(|&result| ir[result].users());
    let mut pending: Vec<OpId> =
        casts.iter().copied().filter(|&cast| users(cast).any(|user| !candidates.contains(user))).collect();
    let mut live = FxHashSet::default();
    while let Some(cast) = pending.pop() {
        if live.insert(cast) {
            pending
                .extend(inputs(ir, cast).filter_map(|input| producer(ir, input)).filter(|op| candidates.contains(op)));
        }
    }
    ir.erase_ops(&casts.iter().copied().filter(|cast| !live.contains(cast)).collect::<Vec<_>>());
    live
}

/// The values up the chain of casts that already have the types that `cast` gives. Empty if there are none.
fn round_trip(ir: &Ir, cast: OpId) -> Values {
    let wanted = ir[cast].results().iter().map(|&result| ir[result].ty);
    let feeding = |&op: &OpId| {
        let source = producer(ir, inputs(ir, op).next()?)?;
        (ir[source].name == OpName::CAST && inputs(ir, op).eq(ir[source].results().iter().copied())).then_some(source)
    };
    // Casts can form a cycle in a graph region. Brent's method finds it: the landmark moves at each power of two.
    let mut landmark = None;
    for (steps, op) in (1usize..).zip(std::iter::successors(Some(cast), feeding)) {
        if landmark == Some(op) {
            break;
        } else if inputs(ir, op).map(|input| ir[input].ty).eq(wanted.clone()) {
            let is_cycle = inputs(ir, op).any(|input| producer(ir, input) == Some(cast));
            return inputs(ir, op).filter(|_| !is_cycle).collect();
        } else if steps.is_power_of_two() {
            landmark = Some(op);
        }
    }
    Values::new()
}

fn inputs(ir: &Ir, op: OpId) -> impl Iterator<Item = ValueId> {
    ir[op].operands().iter().filter_map(|operand| operand.value)
}

fn producer(ir: &Ir, value: ValueId) -> Option<OpId> {
    match ir[value].owner {
        Owner::Result(op) => Some(op),
        _ => None,
    }
}
