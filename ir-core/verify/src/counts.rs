//! How many regions, results, successors and operands an op's spec allows.

use ir::{Checked, Op};

/// How many entries of a spec's list are single, and whether it has others.
fn expected(are_variable: impl Iterator<Item = bool>) -> (usize, bool) {
    are_variable
        .fold((0, false), |(singles, open), is_variable| (singles + usize::from(!is_variable), open || is_variable))
}

pub(crate) fn check(op: Op<'_>) -> Checked {
    let (spec, data) = (op.spec()?, op.data());

    let regions = expected(spec.regions.iter().map(|region| region.variadic));
    check_plain(op, "region", regions, data.regions().len())?;
    let results = expected(spec.results.iter().map(|result| result.arity.is_variable()));
    check_plain(op, "result", results, data.results().len())?;

    let found = data.successors().len();
    match expected(spec.successors.iter().map(|successor| successor.variadic)) {
        (least, true) => require!(op, found >= least, "requires at least {least} successors but found {found}"),
        (1, false) => require!(op, found == 1, "requires 1 successor but found {found}"),
        (count, false) => require!(op, found == count, "requires {count} successors but found {found}"),
    }

    let found = data.operands().len();
    match expected(spec.operands.iter().map(|operand| operand.arity.is_variable())) {
        (least, true) => require!(op, found >= least, "expected {least} or more operands, but found {found}"),
        (0, false) => require!(op, found == 0, "requires zero operands"),
        (1, false) => require!(op, found == 1, "requires a single operand"),
        (count, false) => require!(op, found == count, "expected {count} operands, but found {found}"),
    }
    Some(())
}

fn check_plain(op: Op<'_>, noun: &str, expected: (usize, bool), found: usize) -> Checked {
    match expected {
        (least, true) => require!(op, found >= least, "expected {least} or more {noun}s"),
        (0, false) => require!(op, found == 0, "requires zero {noun}s"),
        (1, false) => require!(op, found == 1, "requires one {noun}"),
        (count, false) => require!(op, found == count, "expected {count} {noun}s"),
    }
    Some(())
}
