//! Atomic reads, writes, updates and captures, as far as OpenMP and OpenACC agree.

use ir::{Checked, Op, Type, ensure_plain};

use crate::pointers::pointee;

pub(crate) fn read(op: Op<'_>) -> Checked {
    ensure_plain!(
        op,
        op.operand("x")? != op.operand("v")?,
        "read and write must not be to the same location for atomic reads"
    );
    Some(())
}

pub(crate) fn write(op: Op<'_>) -> Checked {
    ensure_plain!(op, may_point_to(op, op.operand("expr")?.ty())?, "address must dereference to value type");
    Some(())
}

pub(crate) fn update(op: Op<'_>) -> Checked {
    let body = op.body()?;
    ensure_plain!(op, body.arguments().len() == 1, "the region must accept exactly one argument");
    ensure_plain!(
        op,
        may_point_to(op, body.argument(0)?.ty())?,
        "the type of the operand must be a pointer type whose element type is the same as that of the region argument"
    );
    Some(())
}

pub(crate) fn update_body(op: Op<'_>) -> Checked {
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

pub(crate) fn capture(op: Op<'_>) -> Checked {
    let mut ops = op.body()?.ops();
    let (Some(first), Some(second), Some(_), None) = (ops.next(), ops.next(), ops.next(), ops.next()) else {
        return op
            .error("expected three operations in atomic.capture region (one terminator, and two atomic ops)")
            .emit();
    };
    let (read, update) = ("AtomicReadOpInterface", "AtomicUpdateOpInterface");
    let mismatch = if first.has_trait(update) && second.has_trait(read) {
        "updated variable in atomic.update must be captured in second operation"
    } else if first.has_trait(read) && (second.has_trait(update) || second.has_trait("AtomicWriteOpInterface")) {
        "captured variable in atomic.read must be updated in second operation"
    } else {
        return first.error("invalid sequence of operations in the capture region").emit();
    };
    ensure_plain!(first, first.operand("x")? == second.operand("x")?, "{mismatch}");
    Some(())
}

fn may_point_to(op: Op<'_>, ty: Type) -> Option<bool> {
    Some(pointee(op.cx(), op.operand("x")?.ty()).is_none_or(|pointee| pointee == ty))
}
