//! `builtin`'s ops. Its types and attributes are part of the syntax crate.

use ir::spec::{Datum, NativeFn};
use ir::{Checked, Op, OpName, ensure};

use crate::Hooks;
use crate::dlti::is_layout_spec;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.verify.op(OpName::MODULE, module).op(OpName::CAST, cast).complete(OpName::MODULE).complete(OpName::CAST);
    hooks.natives.extend(ITERATORS);
}

/// What ODS's constraint for a strictly sorted array calls. `begin` stands for the whole list, and any other
/// iterator for its distance from the end.
const ITERATORS: [(&str, NativeFn); 3] = [
    ("std::begin", |_, of| of.first().cloned().unwrap_or(Datum::Unknown)),
    ("std::end", |_, _| Datum::Int(0)),
    ("std::adjacent_find", |_, of| first_repeated(of).unwrap_or(Datum::Unknown)),
];

fn first_repeated<'a>(arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    let items: Vec<_> = arguments.first()?.items()?.map(|item| item.as_int()).collect::<Option<_>>()?;
    let first = items.windows(2).position(|pair| pair[0] == pair[1]).unwrap_or(items.len());
    Some(Datum::Int((items.len() - first) as i128))
}

fn module(op: Op<'_>) -> Checked {
    let cx = op.cx();
    // Only names matter here, so a value that we cannot read leaves no doubt.
    let attrs = || op.data().attrs().iter().map(|&(name, value)| (name.text(cx), value));
    let is_bare = |name: &&str| !name.contains('.') && !matches!(*name, "sym_name" | "sym_visibility");
    if let Some(name) = attrs().map(|(name, _)| name).filter(is_bare).min() {
        return op
            .op_error(format_args!("can only contain attributes with dialect-prefixed names, found: '{name}'"))
            .emit();
    }
    let mut layouts = attrs().filter(|&(_, value)| is_layout_spec(cx, value));
    let Some(((first, _), (second, _))) = layouts.next().zip(layouts.next()) else { return Some(()) };
    op.op_error("expects at most one data layout attribute")
        .note(op.range(), format_args!("'{first}' is a data layout attribute"))
        .note(op.range(), format_args!("'{second}' is a data layout attribute"))
        .emit()
}

fn cast(op: Op<'_>) -> Checked {
    ensure!(op, !op.results().is_empty(), "expected at least one result for cast operation");
    Some(())
}
