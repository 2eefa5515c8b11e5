//! Values that share a name, as `%a#0` and `%a#1` do. One of them defines the name for all.
//!
//! Most are results. But the arguments of a region that hides the names around it are named like operands, so they may
//! have any numbers in any order.

use ir::{Ir, Owner, ValueId, ValueName};

#[inline]
pub(super) fn starts_group(ir: &Ir, value: ValueId) -> bool {
    let spelled = ir[value].spelled;
    spelled.is_written() && (spelled.number == 0 || starts_numbered_group(ir, value))
}

/// An argument that repeats another starts a group too, which makes it a redefinition.
fn starts_numbered_group(ir: &Ir, value: ValueId) -> bool {
    let number = ir[value].spelled.number;
    let namesake = |wanted| namesake_arguments(ir, value).find(|&other| ir[other].spelled.number == wanted);
    let first = namesake(0).or_else(|| namesake_arguments(ir, value).next());
    first.is_some_and(|first| first == value || namesake(number) != Some(value))
}

fn namesake_arguments(ir: &Ir, value: ValueId) -> impl Iterator<Item = ValueId> {
    let arguments = match ir[value].owner {
        Owner::Argument(block) if ir[block].parent().is_some_and(|it| ir[it].shadows_names) => ir[block].arguments(),
        _ => &[],
    };
    arguments.iter().copied().filter(move |&other| ir[other].spelled.name == ir[value].spelled.name)
}

/// The values that share the name of `first`.
pub(super) fn group_of(ir: &Ir, first: ValueId) -> impl Iterator<Item = ValueId> {
    let later = match ir[first].owner {
        Owner::Result(op) => &ir[op].results()[ir[first].index as usize + 1..],
        _ => &[],
    };
    let results = later.iter().copied().take_while(|&value| ir[value].spelled.number > 0);
    std::iter::once(first).chain(results).chain(namesake_arguments(ir, first).filter(move |&other| other != first))
}

/// `%name#2` is the third value of the group that `first` starts.
pub(super) fn member(ir: &Ir, first: ValueId, wanted: ValueName) -> Option<ValueId> {
    let is_wanted =
        |value: &ValueId| (ir[*value].spelled.name, ir[*value].spelled.number) == (wanted.name, wanted.number);
    match ir[first].owner {
        Owner::Result(op) => {
            ir[op].results().get(ir[first].index as usize + wanted.number as usize).copied().filter(is_wanted)
        }
        _ => namesake_arguments(ir, first).find(is_wanted),
    }
}
