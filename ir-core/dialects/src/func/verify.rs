//! The verifiers of `func`.

use ir::{Checked, Op, Rule, ensure, ensure_plain, op_name, quoted_types};
use verify::Hooks;

use crate::function_syntax::signature_of;
use crate::related_ops::declaration;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("func.return", |op| returned_types(op, "return"))
        .symbol_uses("func.call", call)
        .symbol_uses("func.constant", constant)
        .complete(["func.func", "func.return", "func.call", "func.constant"]);
}

/// That a terminator passes the results of the function around it. `verb` is what the messages call that.
pub(crate) fn returned_types(op: Op<'_>, verb: &str) -> Checked {
    let (cx, function) = (op.cx(), op.parent()?);
    let (_, results) = signature_of(function)?;
    let (found, wanted) = (op.operands().len(), results.len());
    ensure!(
        op,
        found == wanted,
        "has {found} operands, but enclosing function (@{}) {verb}s {wanted}",
        function.symbol_name()?
    );
    for (index, (found, &wanted)) in op.operands().types().zip(results).enumerate() {
        ensure_plain!(
            op,
            found == wanted,
            "type of {verb} operand {index} ({}) doesn't match function result type ({}) in function @{}",
            found.quoted(cx),
            wanted.quoted(cx),
            function.symbol_name()?
        );
    }
    Some(())
}

/// The `func.func` that an attribute names.
fn function<'a>(op: Op<'a>, attribute: &str) -> Option<Op<'a>> {
    declaration(op, op.attr(attribute)?, op_name!("func.func"))
}

fn call(op: Op<'_>) -> Checked {
    let Some(callee) = function(op, "callee") else {
        let name = op.attr("callee")?.symbol_leaf(op.cx())?;
        return op
            .op_error(format_args!("'{name}' does not reference a valid function"))
            .rule(Rule::InvalidSymbol)
            .emit();
    };
    check_call(op, callee)
}

/// MLIR's words for the first operand of a call that lacks the type of its parameter.
pub(crate) fn operand_mismatch(op: Op<'_>, inputs: &[ir::Type]) -> Option<String> {
    let (index, (found, wanted)) = op.operands().types().zip(inputs).enumerate().find(|(_, (a, b))| a != *b)?;
    let (wanted, found) = (wanted.quoted(op.cx()), found.quoted(op.cx()));
    Some(format!(
        "operand type mismatch: expected operand type {wanted}, but provided {found} for operand number {index}"
    ))
}

/// That the operands and results of a call are those of the function.
pub(crate) fn check_call(op: Op<'_>, callee: Op<'_>) -> Checked {
    let cx = op.cx();
    let refuse = |report: ir::Report<'_>| {
        report.note_of(ir::NoteKind::Ours, callee.range(), "the callee is declared here").emit()
    };
    let (inputs, results) = signature_of(callee)?;
    if op.operands().len() != inputs.len() {
        return refuse(op.op_error("incorrect number of operands for callee"));
    }
    if let Some(mismatch) = operand_mismatch(op, inputs) {
        return refuse(op.op_error(mismatch));
    }
    if op.results().len() != results.len() {
        return refuse(op.op_error("incorrect number of results for callee"));
    }
    let Some(index) = op.results().types().zip(results).position(|(a, b)| a != *b) else { return Some(()) };
    op.op_error(format_args!("result type mismatch at index {index}"))
        .note(op.range(), format_args!("      op result types: {}", quoted_types(cx, op.results().types())))
        .note(op.range(), format_args!("function result types: {}", quoted_types(cx, results.iter().copied())))
        .emit()
}

fn constant(op: Op<'_>) -> Checked {
    let Some(function) = function(op, "value") else {
        let name = op.attr("value")?.symbol_leaf(op.cx())?;
        return op.op_error(format_args!("reference to undefined function '{name}'")).rule(Rule::InvalidSymbol).emit();
    };
    ensure!(
        op,
        function.type_attr("function_type")? == op.result_at(0)?.ty(),
        "reference to function with mismatched type"
    );
    Some(())
}
