//! Atomic reads, writes, updates and captures.

use ir::{Checked, Op, Type, ensure, ensure_plain, op_name};

use crate::omp::keyword;
use crate::omp::pointers::pointee;

pub(super) fn read(op: Op<'_>) -> Checked {
    ensure_plain!(
        op,
        op.operand("x")? != op.operand("v")?,
        "read and write must not be to the same location for atomic reads"
    );
    memory_order(op, "release", "reads")
}

pub(super) fn write(op: Op<'_>) -> Checked {
    ensure_plain!(op, may_point_to(op, op.operand("expr")?.ty())?, "address must dereference to value type");
    memory_order(op, "acquire", "writes")
}

pub(super) fn update(op: Op<'_>) -> Checked {
    let body = op.body()?;
    ensure_plain!(op, body.arguments().len() == 1, "the region must accept exactly one argument");
    ensure_plain!(
        op,
        may_point_to(op, body.argument(0)?.ty())?,
        "the type of the operand must be a pointer type whose element type is the same as that of the region argument"
    );
    memory_order(op, "acquire", "updates")
}

pub(super) fn update_body(op: Op<'_>) -> Checked {
    let body = op.body()?;
    let yielded = body.terminator()?.operands();
    ensure_plain!(op, yielded.len() == 1, "only updated value must be returned");
    ensure_plain!(
        op,
        yielded.get(0)?.ty() == body.argument(0)?.ty(),
        "input and yielded value must have the same type"
    );
    Some(())
}

pub(super) fn capture(op: Op<'_>) -> Checked {
    let mut ops = op.body()?.ops();
    let (Some(first), Some(second), Some(_), None) = (ops.next(), ops.next(), ops.next(), ops.next()) else {
        return op
            .error("expected three operations in atomic.capture region (one terminator, and two atomic ops)")
            .emit();
    };
    let (read, update) = (op_name!("omp.atomic.read"), op_name!("omp.atomic.update"));
    let mismatch = if first.is(update) && second.is(read) {
        "updated variable in atomic.update must be captured in second operation"
    } else if first.is(read) && (second.is(update) || second.is(op_name!("omp.atomic.write"))) {
        "captured variable in atomic.read must be updated in second operation"
    } else {
        return first.error("invalid sequence of operations in the capture region").emit();
    };
    ensure_plain!(first, first.operand("x")? == second.operand("x")?, "{mismatch}");
    for clause in ["hint", "memory_order"] {
        let is_clear = !first.has_attr(clause) && !second.has_attr(clause);
        ensure!(op, is_clear, "operations inside capture region must not have {clause} clause");
    }
    Some(())
}

fn may_point_to(op: Op<'_>, ty: Type) -> Option<bool> {
    Some(pointee(op.cx(), op.operand("x")?.ty()).is_none_or(|pointee| pointee == ty))
}

fn memory_order(op: Op<'_>, barred: &str, accesses: &str) -> Checked {
    let is_barred = keyword(op, "memory_order").is_some_and(|order| order == barred || order == "acq_rel");
    ensure_plain!(op, !is_barred, "memory-order must not be acq_rel or {barred} for atomic {accesses}");
    Some(())
}
