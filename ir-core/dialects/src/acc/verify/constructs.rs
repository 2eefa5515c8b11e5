//! Compute and data constructs, and executable directives.

use ir::{Checked, Op, OpSet, ensure, ensure_plain, op_name, op_set};
use verify::Hooks;

use super::devices::{self, ASYNC, NUM_GANGS, NUM_WORKERS, VECTOR_LENGTH, WAIT, is_synchronized_one_way};
use crate::related_ops::made_by;

const ENTRY_OR_EXIT: &str = "expect data entry/exit operation or acc.getdeviceptr as defining op";
const ENTRY: &str = "expect data entry operation as defining op";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("acc.parallel", compute),
        ("acc.serial", compute),
        ("acc.kernels", compute),
        ("acc.data", data),
        ("acc.host_data", host_data),
        ("acc.enter_data", enter_data),
        ("acc.exit_data", |op| unstructured_data(op, "exit")),
        ("acc.declare", declare),
        ("acc.declare_enter", declare),
        ("acc.declare_exit", declare),
        ("acc.update", update),
        ("acc.wait", queues),
        ("acc.init", is_on_host),
        ("acc.shutdown", is_on_host),
        ("acc.set", set),
        ("acc.routine", devices::routine),
    ]);
}

/// The operands of `private`, `firstprivate` and `reduction` come from the ops of those names, once each.
pub(super) fn private_operands(op: Op<'_>) -> Checked {
    for (group, maker, clause) in [
        ("privateOperands", op_name!("acc.private"), "private"),
        ("firstprivateOperands", op_name!("acc.firstprivate"), "firstprivate"),
        ("reductionOperands", op_name!("acc.reduction"), "reduction"),
    ] {
        let mut seen = rustc_hash::FxHashSet::default();
        for variable in op.operand_group(group) {
            let is_made = made_by(variable, maker).is_some();
            ensure!(op, is_made, "expected {clause} as defining op");
            ensure!(op, seen.insert(variable.id), "{clause} operand appears more than once");
        }
    }
    Some(())
}

fn has_data(op: Op<'_>) -> bool {
    !op.operand_group("dataClauseOperands").is_empty()
}

fn takes_data_from(op: Op<'_>, makers: &OpSet, message: &str) -> Checked {
    let mut sources = op.operand_group("dataClauseOperands").map(|variable| variable.defining_op());
    ensure_plain!(op, sources.all(|source| source.is_some_and(|source| makers.contains(source.name()))), "{message}");
    Some(())
}

fn takes_mapped_data(op: Op<'_>) -> Checked {
    let makers = op_set![
        "acc.attach",
        "acc.copyin",
        "acc.create",
        "acc.deviceptr",
        "acc.getdeviceptr",
        "acc.nocreate",
        "acc.present"
    ];
    takes_data_from(op, makers, ENTRY_OR_EXIT)
}

fn compute(op: Op<'_>) -> Checked {
    let is_parallel = !op.is(op_name!("acc.serial"));
    if !op.is(op_name!("acc.kernels")) {
        private_operands(op)?;
    }
    if is_parallel {
        NUM_GANGS.has_groups(op, Some(3))?;
    }
    WAIT.has_groups(op, None)?;
    if is_parallel {
        NUM_WORKERS.has_one_each(op)?;
        VECTOR_LENGTH.has_one_each(op)?;
    }
    ASYNC.has_one_each(op)?;
    is_synchronized_one_way(op)?;
    takes_mapped_data(op)
}

fn data(op: Op<'_>) -> Checked {
    let has_clause = !op.operands().is_empty() || op.has_attr("defaultAttr");
    ensure_plain!(op, has_clause, "at least one operand or the default attribute must appear on the data operation");
    takes_mapped_data(op)?;
    is_synchronized_one_way(op)
}

fn host_data(op: Op<'_>) -> Checked {
    ensure_plain!(op, has_data(op), "at least one operand must appear on the host_data operation");
    takes_data_from(op, op_set!["acc.use_device"], ENTRY)
}

/// The `async` and `wait` of the ops that have them once for all devices.
fn queues(op: Op<'_>) -> Checked {
    let (is_queued, waits) = (op.operand("asyncOperand").is_some(), op.operand("waitOperands").is_some());
    ensure_plain!(op, !(is_queued && op.has_attr("async")), "async attribute cannot appear with asyncOperand");
    let has_both = waits && op.has_attr("wait") && !op.is(op_name!("acc.wait"));
    ensure_plain!(op, !has_both, "wait attribute cannot appear with waitOperands");
    ensure_plain!(op, waits || op.operand("waitDevnum").is_none(), "wait_devnum cannot appear without waitOperands");
    Some(())
}

fn unstructured_data(op: Op<'_>, name: &str) -> Checked {
    ensure_plain!(
        op,
        has_data(op),
        "at least one operand must be present in dataOperands on the {name} data operation"
    );
    queues(op)
}

fn enter_data(op: Op<'_>) -> Checked {
    unstructured_data(op, "enter")?;
    takes_data_from(op, op_set!["acc.attach", "acc.copyin", "acc.create"], ENTRY)
}

/// The token of an `acc.declare_exit` counts as an operand.
fn declare(op: Op<'_>) -> Checked {
    ensure_plain!(op, !op.operands().is_empty(), "at least one operand must appear on the declare operation");
    let makers = op_set![
        "acc.copyin",
        "acc.create",
        "acc.declare_device_resident",
        "acc.declare_link",
        "acc.deviceptr",
        "acc.getdeviceptr",
        "acc.present"
    ];
    takes_data_from(op, makers, "expect valid declare data entry operation or acc.getdeviceptr as defining op")
}

fn update(op: Op<'_>) -> Checked {
    ensure_plain!(op, has_data(op), "at least one value must be present in dataOperands");
    ASYNC.has_one_each(op)?;
    WAIT.has_groups(op, None)?;
    is_synchronized_one_way(op)?;
    takes_data_from(op, op_set!["acc.getdeviceptr", "acc.update_device"], ENTRY_OR_EXIT)
}

fn is_on_host(op: Op<'_>) -> Checked {
    let computing = op_set!["acc.kernels", "acc.loop", "acc.parallel", "acc.serial"];
    let is_nested = op.ancestors().any(|outer| computing.contains(outer.name()));
    ensure!(op, !is_nested, "cannot be nested in a compute operation");
    Some(())
}

fn set(op: Op<'_>) -> Checked {
    is_on_host(op)?;
    let sets = op.has_attr("device_type") || op.operand("defaultAsync").or(op.operand("deviceNum")).is_some();
    ensure!(op, sets, "at least one default_async, device_num, or device_type operand must appear");
    Some(())
}
