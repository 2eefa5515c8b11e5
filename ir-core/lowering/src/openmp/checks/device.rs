//! What goes wrong only on the device.

use dialects::omp::{enclosing, is_omp, keyword};
use ir::{Checked, Op, Rule, Traits, op_name, op_set};

use super::Site;
use crate::openmp::DeviceType;
use crate::openmp::selection::{DECLARE_TARGET, function_of, is_declaration, is_device_code};

/// Host code that only prepares and launches kernels is meant to vanish, so only other constructs are reported.
pub fn lost_construct(site: &Site<'_>) -> Checked {
    let op = site.op;
    let is_for_kernels = |op: Op<'_>| {
        let data = op_set![
            "omp.map.bounds",
            "omp.map.info",
            "omp.new_cli",
            "omp.target_data",
            "omp.target_enter_data",
            "omp.target_exit_data",
            "omp.target_update"
        ];
        data.contains(op.name())
    };
    let function = function_of(op);
    let is_inner = op.ancestors().any(|around| is_omp(around) && !is_for_kernels(around) && !is_declaration(around));
    if is_for_kernels(op) || op.has(Traits::TERMINATOR) || is_inner || !site.is_final() {
        return None;
    }
    if function.is_some_and(|function| function.has_attr(DECLARE_TARGET))
        || op.walk().any(|inner| inner.is(op_name!("omp.target")))
    {
        return None;
    }
    let fate = if op.regions().len() > 0 && function.is_some() { "runs once, as straight code," } else { "is dropped" };
    let report = op.report(Rule::OmpDropped, format_args!("'{}' {fate} on the device", op.name()));
    match function {
        Some(function) => {
            let way_out =
                "mark this function `omp.declare_target`: `any` or `nohost` to lower it, `host` to leave it out";
            report.note(function.range(), way_out).emit()
        }
        None => report.note(None, "only ops in an omp.target or in a device function are lowered there").emit(),
    }
}

pub fn flattened_variable(site: &Site<'_>) -> Checked {
    let op = Some(site.op).filter(|op| op.is(op_name!("omp.canonical_loop")) && site.is_final())?;
    let user = op.body()?.argument(0)?.users().find(|&user| !is_omp(user))?;
    site.failure(
        Rule::OmpDeviceClause,
        "the loop is flattened on the device, which leaves its induction variable undefined",
    )
    .note(user.range(), "used here")
    .note(None, "move the loop into device code, or keep the function out of the device module")
    .emit()
}

pub fn linear(site: &Site<'_>) -> Checked {
    site.is_device().then(|| site.op.operand("linear_vars"))??;
    site.failure(Rule::OmpDeviceClause, "`linear` on 'omp.wsloop' crashes translation for the device")
        .note(None, "compute the variable from the induction variable instead")
        .emit()
}

pub fn cancellation(site: &Site<'_>) -> Checked {
    (site.is_device() && keyword(site.op, "cancel_directive")? == "loop").then_some(())?;
    site.failure(Rule::OmpDeviceClause, "cancelling a loop crashes translation for the device")
        .note(None, "test a shared flag in the loop body instead")
        .emit()
}

pub fn call(site: &Site<'_>) -> Checked {
    let op = site.is_device().then_some(site.op)?;
    let callee = op.lookup_symbol(op.attr("callee")?)?;
    let (name, kind) = (callee.symbol_name()?, DeviceType::of(callee));
    if callee.is(op_name!("llvm.func")) {
        let is_erased = enclosing(op, op_name!("omp.target")).is_none()
            && function_of(op).is_none_or(|caller| DeviceType::of(caller) == Some(DeviceType::Host));
        (kind == Some(DeviceType::Host) && !is_erased).then_some(())?;
        site.failure(Rule::OmpHostCall, format_args!("@{name} is erased from the device module, but this call remains"))
            .note(callee.range(), "it has `device_type = (host)`; make that `any`, or remove the call")
            .emit()
    } else {
        let is_filtered = !site.options.marks_callees && kind.is_none_or(|kind| kind == DeviceType::Host);
        (is_filtered && callee.is(op_name!("func.func")) && is_device_code(op)).then_some(())?;
        op.report(Rule::OmpFilteredCall, format_args!("omp-function-filtering will delete this call to @{name}"))
            .note(
                callee.range(),
                "it is not marked for the device; run omp-mark-declare-target first, or mark it `any`",
            )
            .emit()
    }
}
