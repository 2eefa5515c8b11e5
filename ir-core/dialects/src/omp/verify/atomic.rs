//! What OpenMP adds to the rules of atomic ops: memory orders and hints.

use ir::{Checked, Op, ensure, ensure_plain};

use crate::atomic;
pub(super) use crate::atomic::update_body;
use crate::omp::keyword;

pub(super) fn read(op: Op<'_>) -> Checked {
    atomic::read(op)?;
    memory_order(op, "release", "reads")
}

pub(super) fn write(op: Op<'_>) -> Checked {
    atomic::write(op)?;
    memory_order(op, "acquire", "writes")
}

pub(super) fn update(op: Op<'_>) -> Checked {
    atomic::update(op)?;
    memory_order(op, "acquire", "updates")
}

pub(super) fn capture(op: Op<'_>) -> Checked {
    atomic::capture(op)?;
    for clause in ["hint", "memory_order"] {
        let is_clear = op.body()?.ops().take(2).all(|access| !access.has_attr(clause));
        ensure!(op, is_clear, "operations inside capture region must not have {clause} clause");
    }
    Some(())
}

fn memory_order(op: Op<'_>, barred: &str, accesses: &str) -> Checked {
    let is_barred = keyword(op, "memory_order").is_some_and(|order| order == barred || order == "acq_rel");
    ensure_plain!(op, !is_barred, "memory-order must not be acq_rel or {barred} for atomic {accesses}");
    Some(())
}
