//! Named sequences, and the ops that call them.

use ir::{Attr, Checked, Op, Report, Rule, Severity, Traits, Type, ensure, ensure_plain, op_name};
use rustc_hash::FxHashSet;
use verify::Hooks;

use super::consumption::{CONSUMED, READONLY, has_mark, is_consumed_in_its_block, is_marked};
use super::handles::{are_same_kind, is_op_handle};
use super::is_transform;
use crate::function_syntax::signature_of;
use crate::related_ops::declaration;

const UNMARKED: &str = "must provide consumed/readonly status for arguments of external or called ops";

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("transform.named_sequence", placement)
        .op("transform.named_sequence", ending)
        .op("transform.named_sequence", marks)
        .op("transform.named_sequence", is_not_recursive)
        // A warning ends an op's checks, so it comes last.
        .symbol_uses("transform.named_sequence", needless_marks)
        .symbol_uses("transform.include", include)
        .symbol_uses("transform.collect_matching", collect_matching)
        .op("transform.foreach_match", pairs)
        .symbol_uses("transform.foreach_match", foreach_match)
        .complete([
            "transform.collect_matching",
            "transform.foreach_match",
            "transform.include",
            "transform.named_sequence",
        ]);
}

/// The sequence that a `transform.include` names.
pub(super) fn callee(op: Op<'_>) -> Option<Op<'_>> {
    declaration(op, op.attr("target")?, op_name!("transform.named_sequence"))
}

/// A cycle is reported once, at the last of its sequences.
fn is_not_recursive(op: Op<'_>) -> Checked {
    let (mut pending, mut seen) = (vec![op], FxHashSet::default());
    while let Some(caller) = pending.pop() {
        for called in caller.walk().filter(|inner| inner.is(op_name!("transform.include"))).filter_map(callee) {
            if called == op {
                let report = op.error("recursion not allowed in named sequences");
                return if caller == op { report } else { report.note(caller.range(), "operation on recursion stack") }
                    .emit();
            }
            if called.range().start < op.range().start && seen.insert(called.id) {
                pending.push(called);
            }
        }
    }
    Some(())
}

fn placement(op: Op<'_>) -> Checked {
    let table = op.ancestors().find(|outer| outer.has(Traits::SYMBOL_TABLE))?;
    if !table.has_attr("transform.with_named_sequence") {
        let message = "expects the parent symbol table to have the 'transform.with_named_sequence' attribute";
        return op.error(message).note(table.range(), "symbol table operation").emit();
    }
    let Some(outer) = op.ancestors().find(|&outer| is_transform(outer)) else { return Some(()) };
    op.error("cannot be defined inside another transform op").note(outer.range(), "ancestor transform op").emit()
}

fn ending(op: Op<'_>) -> Checked {
    let Some(body) = op.body() else { return Some(()) };
    let Some(last) = body.last() else { return op.error("expected a non-empty body block").emit() };
    if !last.is(op_name!("transform.yield")) {
        return op.error("expected 'transform.yield' as terminator").note(last.range(), "terminator").emit();
    }
    yields(last, signature_of(op)?.1, |message| last.error(message))
}

/// That a terminator passes exactly these types. `refuse` starts the error.
pub(super) fn yields<'a>(terminator: Op<'a>, results: &[Type], refuse: impl FnOnce(&str) -> Report<'a>) -> Checked {
    if terminator.operands().len() != results.len() {
        return refuse("expected terminator to have as many operands as the parent op has results").emit();
    }
    let mut pairs = terminator.operands().types().zip(results).enumerate();
    let Some((index, (found, wanted))) = pairs.find(|(_, (found, wanted))| found != *wanted) else { return Some(()) };
    let (found, wanted) = (found.quoted(terminator.cx()), wanted.quoted(terminator.cx()));
    refuse(&format!(
        "the type of the terminator operand #{index} must match the type of the corresponding parent op result \
         ({found} vs {wanted})"
    ))
    .emit()
}

fn marks(op: Op<'_>) -> Checked {
    for index in 0..signature_of(op)?.0.len() {
        let (is_consumed, is_readonly) = (is_marked(op, index, CONSUMED), is_marked(op, index, READONLY));
        ensure_plain!(op, !(is_consumed && is_readonly), "argument #{index} cannot be both readonly and consumed");
        match op.body() {
            None => ensure_plain!(op, is_consumed || is_readonly, "{UNMARKED}"),
            Some(body) => ensure_plain!(
                op,
                !is_readonly || !is_consumed_in_its_block(body.argument(index)?),
                "argument #{index} is consumed in the body but is not marked as such"
            ),
        }
    }
    Some(())
}

fn needless_marks(op: Op<'_>) -> Checked {
    for argument in op.body()?.arguments() {
        let index = argument.index();
        if is_marked(op, index, CONSUMED) && !is_consumed_in_its_block(argument) {
            let message = format!("op argument #{index} is not consumed in the body but is marked as consumed");
            op.error(message).severity(Severity::Warning).emit::<()>();
        }
    }
    Some(())
}

/// A sequence that is called must mark each argument. One without a body reports that by itself.
fn is_callable(sequence: Op<'_>) -> Checked {
    ensure_plain!(
        sequence,
        sequence.body().is_none() || (0..signature_of(sequence)?.0.len()).all(|index| has_mark(sequence, index)),
        "{UNMARKED}"
    );
    Some(())
}

fn first_other_kind(op: Op<'_>, types: impl Iterator<Item = Type>, others: &[Type]) -> Option<usize> {
    types.zip(others).position(|(ty, &other)| !are_same_kind(op, ty, other))
}

fn include(op: Op<'_>) -> Checked {
    let Some(target) = callee(op) else {
        return op.op_error("does not reference a named transform sequence").rule(Rule::InvalidSymbol).emit();
    };
    let (inputs, results) = signature_of(target)?;
    ensure_plain!(op, op.operands().len() == inputs.len(), "incorrect number of operands for callee");
    if let Some(mismatch) = crate::func::verify::operand_mismatch(op, inputs) {
        return op.op_error(mismatch).emit();
    }
    ensure_plain!(op, op.results().len() == results.len(), "incorrect number of results for callee");
    if let Some(index) = first_other_kind(op, op.results().types(), results) {
        let fault = "must implement the same transform dialect interface as the corresponding callee result";
        return op.op_error(format_args!("type of result #{index} {fault}")).emit();
    }
    is_callable(target)
}

/// The sequence that serves as a "matcher" or an "action".
fn resolve<'a>(op: Op<'a>, name: Attr, role: &str) -> Option<Op<'a>> {
    op.lookup_symbol(name).filter(|&found| found.has(Traits::FUNCTION) && is_transform(found)).or_else(|| {
        op.error(format_args!("unresolved {role} symbol {}", name.show(op.cx()))).rule(Rule::InvalidSymbol).emit()
    })
}

fn collect_matching(op: Op<'_>) -> Checked {
    let matcher = resolve(op, op.attr("matcher")?, "matcher")?;
    let ((inputs, results), count) = (signature_of(matcher)?, op.results().len());
    ensure_plain!(
        op,
        matches!(inputs, &[only] if is_op_handle(op, only)),
        "expected the matcher to take one operation handle argument"
    );
    ensure_plain!(op, is_marked(matcher, 0, READONLY), "expected the matcher argument to be marked readonly");
    ensure_plain!(
        op,
        results.len() == count,
        "expected the matcher to yield as many values as op has results ({count}), got {}",
        results.len()
    );
    let index = first_other_kind(op, op.results().types(), results)?;
    op.error(format_args!("mismatching type interfaces for matcher result and op result #{index}")).emit()
}

fn pairs(op: Op<'_>) -> Checked {
    let (matchers, actions) = (op.array_attr("matchers")?, op.array_attr("actions")?);
    ensure!(op, matchers.len() == actions.len(), "expected the same number of matchers and actions");
    ensure!(op, !matchers.is_empty(), "expected at least one match/action pair");
    Some(())
}

fn foreach_match(op: Op<'_>) -> Checked {
    let matchers = op.array_attr("matchers")?;
    matchers.iter().zip(op.array_attr("actions")?).try_for_each(|(&matcher, &action)| pair(op, matcher, action))?;
    let mut seen = FxHashSet::default();
    let repeated = matchers.iter().find(|&&matcher| !seen.insert(matcher))?.show(op.cx());
    op.error(format_args!("matcher {repeated} is used more than once, only the first match will apply"))
        .severity(Severity::Warning)
        .emit()
}

/// The operands go to the matcher, its results to the action, and the action's results to the op's.
fn pair(op: Op<'_>, matcher_name: Attr, action_name: Attr) -> Checked {
    let (matcher, action) = (resolve(op, matcher_name, "matcher")?, resolve(op, action_name, "action")?);
    is_callable(matcher)?;
    is_callable(action)?;
    let (matcher_name, action_name) = (matcher_name.show(op.cx()), action_name.show(op.cx()));
    let ((taken, matched), (acted_on, produced)) = (signature_of(matcher)?, signature_of(action)?);
    let blame = |sequence: Op<'_>, report: Report<'_>| -> Checked {
        report.note(sequence.range(), "symbol declaration").emit()
    };

    let (found, wanted) = (op.operands().len(), taken.len());
    if found != wanted {
        let fault = format!("doesn't match the number of matcher arguments ({wanted}) for {matcher_name}");
        return blame(matcher, op.error(format_args!("the number of operands ({found}) {fault}")));
    }
    for (index, (operand, &argument)) in op.operands().types().zip(taken).enumerate() {
        if is_marked(matcher, index, CONSUMED) {
            let message = format!("does not expect matcher symbol to consume its operand #{index}");
            return blame(matcher, op.op_error(message));
        }
        if !are_same_kind(op, operand, argument) {
            let place = format!("operand and matcher argument #{index} of matcher {matcher_name}");
            return blame(matcher, op.error(format_args!("mismatching type interfaces for {place}")));
        }
    }

    let (found, wanted) = (matched.len(), acted_on.len());
    ensure_plain!(
        op,
        found == wanted,
        "mismatching number of matcher results and action arguments between {matcher_name} ({found}) and \
         {action_name} ({wanted})"
    );
    if let Some(index) = first_other_kind(op, matched.iter().copied(), acted_on) {
        // The missing blank is MLIR's.
        let place = format!("action argument #{index}of matcher {matcher_name} and action {action_name}");
        return op.error(format_args!("mismatching type interfaces for matcher result and {place}")).emit();
    }

    let forwarded = op.result_group("forwarded_outputs");
    let (found, wanted) = (produced.len(), forwarded.len());
    if found != wanted {
        let fault = format!("doesn't match the number of extra op results ({wanted})");
        return blame(
            action,
            op.error(format_args!("the number of action results ({found}) for {action_name} {fault}")),
        );
    }
    let Some(index) = first_other_kind(op, forwarded.types(), produced) else { return Some(()) };
    let place = format!("action result #{index} of action {action_name} and op result");
    blame(action, op.error(format_args!("mismatching type interfaces for {place}")))
}
