//! Which handles an op consumes, so that no later op may use them.

use ir::{Checked, NoteKind, Op, Report, Value, op_name, op_set};
use rustc_hash::FxHashSet;

use super::{implements, is_transform};

pub(super) const CONSUMED: &str = "transform.consumed";
pub(super) const READONLY: &str = "transform.readonly";

/// Whether the argument of a named sequence has this attribute.
pub(super) fn is_marked(sequence: Op<'_>, argument: usize, mark: &str) -> bool {
    sequence.array_attr("arg_attrs").and_then(|list| list.get(argument)?.entry(sequence.cx(), mark)).is_some()
}

pub(super) fn has_mark(sequence: Op<'_>, argument: usize) -> bool {
    is_marked(sequence, argument, CONSUMED) || is_marked(sequence, argument, READONLY)
}

/// Whether the op itself, and not one in its body, consumes the operand at `position`.
fn consumes_operand(op: Op<'_>, position: usize) -> bool {
    let consume_their_first = op_set![
        "transform.affine.simplify_bounded_affine_ops",
        "transform.affine.simplify_min_max_affine_ops",
        "transform.alternatives",
        "transform.apply_registered_pass",
        "transform.foreach_match",
        "transform.func.deduplicate_func_args",
        "transform.func.replace_func_signature",
        "transform.loop.promote_if_one_iteration",
        "transform.memref.alloca_to_global",
        "transform.nvgpu.create_async_groups",
        "transform.structured.fuse",
        "transform.structured.fuse_into_containing_op",
        "transform.structured.pack",
        "transform.structured.pack_greedily",
        "transform.structured.pad",
        "transform.structured.pad_tiling_interface",
        "transform.structured.replace",
        "transform.structured.split",
        "transform.structured.tile_using_for",
        "transform.structured.tile_using_forall",
        "transform.structured.vectorize",
        "transform.xegpu.set_desc_layout",
    ];
    if consume_their_first.contains(op.name()) {
        position == 0
    } else if op.is(op_name!("transform.apply_conversion_patterns")) {
        !op.has_attr("preserve_handles")
    } else if op.is(op_name!("transform.structured.bufferize_to_allocation")) {
        !op.has_attr("bufferize_destination_only")
    } else if op.is(op_name!("transform.include")) {
        super::sequences::callee(op).is_some_and(|callee| is_marked(callee, position, CONSUMED))
    } else {
        // A project's op says in C++ what it consumes, unless a trait does.
        let is_functional = implements(op, "FunctionalStyleTransformOpTrait");
        op.view.doubt_if(!is_functional && op.spec().is_some_and(|spec| spec.origin.is_some()));
        is_functional && !op.is(op_name!("transform.split_handle"))
    }
}

/// Whether `user` consumes `value`, by itself or by handing it to a body that does.
fn consumes<'a>(user: Op<'a>, value: Value<'a>) -> bool {
    let forwards = op_set!["transform.foreach", "transform.sequence", "transform.with_pdl_patterns"];
    let (mut pending, mut seen) = (vec![(user, value)], FxHashSet::default());
    while let Some((user, value)) = pending.pop() {
        for (position, _) in user.operands().enumerate().filter(|(_, operand)| *operand == value) {
            if !forwards.contains(user.name()) {
                if consumes_operand(user, position) {
                    return true;
                }
            } else if let Some(argument) = user.body().and_then(|body| body.argument(position))
                && seen.insert(argument.id)
            {
                pending.extend(visible_users(argument).map(|user| (user, argument)));
            }
        }
    }
    false
}

/// The users whose effects show in the value's own block. Only a sequence without a root passes on those of its body.
fn visible_users(value: Value<'_>) -> impl Iterator<Item = Op<'_>> {
    let owner = value.block().and_then(|block| block.parent_op());
    let is_transparent = |op: Op<'_>| {
        op_set!["transform.sequence", "transform.with_pdl_patterns"].contains(op.name()) && op.operands().is_empty()
    };
    value.users().filter(move |user| user.ancestors().take_while(|&op| Some(op) != owner).all(is_transparent))
}

pub(super) fn is_consumed_in_its_block(argument: Value<'_>) -> bool {
    visible_users(argument).any(|user| consumes(user, argument))
}

/// That at most one use may consume the value. `refuse` starts the error.
pub(super) fn consumed_once<'a>(value: Value<'a>, refuse: impl FnOnce(&str) -> Report<'a>) -> Checked {
    if value.users().len() < 2 {
        return Some(());
    }
    let mut users: Vec<Op<'a>> = value.users().collect();
    users.dedup();
    let consumers = users.into_iter().filter(|&user| !is_transform(user) || consumes(user, value));
    let mut uses = consumers.flat_map(|user| {
        user.operands().enumerate().filter(move |(_, operand)| *operand == value).map(move |(at, _)| (user, at))
    });
    let (Some(first), Some(second)) = (uses.next(), uses.next()) else { return Some(()) };
    let note = |report: Report<'a>, (user, at): (Op<'a>, usize)| {
        report.note(user.range(), format_args!("used here as operand #{at}"))
    };
    [first, second].into_iter().fold(refuse("has more than one potential consumer"), note).emit()
}

/// Each operand must be read or consumed. Two ops take that from elsewhere: a loop from its block's arguments, and an
/// include from the marks of its callee.
pub(super) fn effects_are_specified(op: Op<'_>) -> Checked {
    let has_effect: Vec<bool> = if op.is(op_name!("transform.foreach")) {
        vec![true; op.body()?.arguments().len()]
    } else if op.is(op_name!("transform.include")) {
        let callee = super::sequences::callee(op)?;
        op.operands().positions().map(|index| has_mark(callee, index)).collect()
    } else {
        return Some(());
    };
    let specified: FxHashSet<_> =
        op.operands().zip(has_effect).filter(|(_, has_effect)| *has_effect).map(|(value, _)| value.id).collect();
    let index = op.operands().position(|value| !specified.contains(&value.id))?;
    let report = op
        .error("TransformOpInterface requires memory effects on operands to be specified")
        .note(None, format_args!("no effects specified for operand #{index}"));
    if op.is(op_name!("transform.foreach")) {
        return report.emit();
    }
    let advice = format!("the callee needs an argument #{index} that is marked {{{READONLY}}} or {{{CONSUMED}}}");
    report.note_of(NoteKind::Ours, super::sequences::callee(op)?.range(), advice).emit()
}
