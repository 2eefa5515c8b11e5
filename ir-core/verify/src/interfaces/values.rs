//! Interfaces that relate an op's operands to its results.

use ir::{Checked, DYNAMIC, Op, Type, ensure, ensure_plain, quoted_types};

use crate::checker::Checker;
use crate::constraints::derived_results;

pub(crate) fn cast(checker: &mut Checker<'_, '_>) -> Checked {
    let (op, cx) = (checker.op, checker.op.cx());
    ensure!(op, !op.results().is_empty(), "expected at least one result for cast operation");
    let is_compatible = checker.plan.hooks.cast_compatible?;
    if op.operands().len() == 1 && op.results().len() == 1 {
        let (from, to) = (op.operand_at(0)?.ty(), op.result_at(0)?.ty());
        let fits = is_compatible(cx, from, to);
        ensure!(op, fits, "operand type {} and result type {} are cast incompatible", from.quoted(cx), to.quoted(cx));
    }
    Some(())
}

pub(crate) fn shaped_dim(op: Op<'_>) -> Checked {
    ensure_plain!(op, op.results().len() == 1, "expected single op result");
    ensure_plain!(op, op.result_at(0)?.ty() == Type::INDEX, "expect index result type");
    Some(())
}

/// That a list of `length` entries has a value for each that is dynamic. `noun` is "offset", "size" and so on.
pub fn check_dynamic_list(op: Op<'_>, noun: &str, length: usize, entries: &[i64], values: usize) -> Checked {
    ensure_plain!(op, entries.len() == length, "expected {length} {noun} values, got {}", entries.len());
    let dynamic = entries.iter().filter(|&&entry| entry == DYNAMIC).count();
    ensure_plain!(op, values == dynamic, "expected {dynamic} dynamic {noun} values");
    Some(())
}

pub(crate) fn slice(checker: &mut Checker<'_, '_>) -> Checked {
    let op = checker.op;
    let [offsets, sizes, strides] =
        ["static_offsets", "static_sizes", "static_strides"].map(|name| op.dense_array_attr(name));
    let lists = [("offset", "offsets", offsets?), ("size", "sizes", sizes?), ("stride", "strides", strides?)];
    for (_, group, entries) in lists {
        let (values, dynamic) = (op.operand_group(group).len(), entries.iter().filter(|&&it| it == DYNAMIC).count());
        ensure_plain!(
            op,
            values == dynamic,
            "expected the number of '{group}' to match the number of dynamic entries in 'static_{group}' ({values} vs \
             {dynamic})"
        );
    }
    let lengths = lists.map(|(_, _, entries)| entries.len());
    let ranks = checker.plan.hooks.slice_ranks.map_or(Some(lengths), |model| model(op))?;
    let has_one_offset = lengths[0] == 1 && ranks[0] == 1;
    for (first, second) in [(0, 1), (1, 2)].into_iter().skip(usize::from(has_one_offset)) {
        ensure_plain!(
            op,
            lengths[first] == lengths[second],
            "expected mixed {} rank to match mixed {} rank ({} vs {}) so the rank of the result type is well-formed.",
            lists[first].1,
            lists[second].1,
            lengths[first],
            lengths[second]
        );
    }
    for ((noun, group, entries), rank) in lists.into_iter().zip(ranks) {
        check_dynamic_list(op, noun, rank, entries, op.operand_group(group).len())?;
    }
    for (_, group, entries) in &lists[..2] {
        if let Some(negative) = entries.iter().find(|&&entry| entry < 0 && entry != DYNAMIC) {
            return op.error(format_args!("expected {group} to be non-negative, but got {negative}")).emit();
        }
    }
    Some(())
}

pub(crate) fn destination_style(checker: &mut Checker<'_, '_>) -> Checked {
    let (op, cx) = (checker.op, checker.op.cx());
    let inits = checker.plan.hooks.destination_inits?(op)?;
    let typed = || inits.positions().zip(inits.types());
    for (number, ty) in typed() {
        ensure!(op, ty.is_tensor(cx) || ty.is_memref(cx), "expected that operand #{number} is a tensor or a memref");
    }
    let results = op.results().types().filter(|ty| ty.is_tensor(cx)).count();
    let outputs = inits.types().filter(|ty| ty.is_tensor(cx)).count();
    ensure!(
        op,
        results == outputs,
        "expected the number of tensor results ({results}) to be equal to the number of output tensors ({outputs})"
    );
    for ((number, init), result) in typed().zip(op.results().types()).filter(|((_, init), _)| init.is_tensor(cx)) {
        ensure!(
            op,
            init == result,
            "expected type of operand #{number} ({}) to match type of corresponding result ({})",
            init.quoted(cx),
            result.quoted(cx)
        );
    }
    Some(())
}

fn inferred_from_types(op: Op<'_>, infer: ir::InferResults) -> Option<crate::Types> {
    let operands: crate::Types = op.operands().types().collect();
    match ir::Inputs::new(op.cx(), op.info()?, &operands, op.data().attrs()).infer(infer) {
        Ok(types) => Some(types),
        Err(reason) => fail_inference(op, op.error(reason?)),
    }
}

fn fail_inference<T>(op: Op<'_>, reason: ir::Report<'_>) -> Option<T> {
    let summary = format_args!("'{}' op failed to infer returned types", op.name_text());
    reason.note_of(ir::NoteKind::FurtherError, op.range(), summary).emit()
}

pub(crate) fn inferred_results(checker: &mut Checker<'_, '_>) -> Checked {
    let (op, cx, hooks) = (checker.op, checker.op.cx(), &checker.plan.hooks);
    let inferred = match hooks.infer_from_types {
        Some(infer) => inferred_from_types(op, infer)?,
        None => hooks.infer_results.unwrap_or(derived_results)(op)?,
    };
    let fits = |(&inferred, actual): (&Type, Type)| {
        !inferred.differs_from(actual) || hooks.compatible_result.is_some_and(|fits| fits(cx, inferred, actual))
    };
    if inferred.len() == op.results().len() && inferred.iter().zip(op.results().types()).all(fits) {
        return Some(());
    }
    let (inferred, actual) = (quoted_types(cx, inferred), quoted_types(cx, op.results().types()));
    let reason = format_args!("inferred type(s) {inferred} are incompatible with return type(s) of operation {actual}");
    fail_inference(op, op.op_error(reason))
}
