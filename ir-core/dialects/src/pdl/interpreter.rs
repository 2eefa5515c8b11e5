//! The verifiers of `pdl_interp`.

use ir::{Checked, Op, ensure};
use verify::Hooks;

use super::{joins_range, range_of};

pub(super) fn register(hooks: &mut Hooks) {
    let switches = [
        "pdl_interp.switch_attribute",
        "pdl_interp.switch_operand_count",
        "pdl_interp.switch_operation_name",
        "pdl_interp.switch_result_count",
        "pdl_interp.switch_type",
        "pdl_interp.switch_types",
    ];
    hooks
        .op(switches, switch)
        .op("pdl_interp.create_operation", create_operation)
        .op("pdl_interp.create_range", joins_range)
        .op("pdl_interp.foreach", foreach)
        .complete(switches)
        .complete(["pdl_interp.create_range", "pdl_interp.foreach"]);
}

fn switch(op: Op<'_>) -> Checked {
    let (cx, values) = (op.cx(), op.attr("caseValues")?);
    let wanted = match values.as_array(cx) {
        Some(values) => values.len(),
        None => usize::try_from(values.ty(cx)?.element_count(cx)?).ok()?,
    };
    let found = op.data().successors().len().checked_sub(1)?;
    ensure!(
        op,
        found == wanted,
        "expected number of cases to match the number of case values, got {found} but expected {wanted}"
    );
    Some(())
}

fn create_operation(op: Op<'_>) -> Checked {
    op.attr("inferredResultTypes")?;
    ensure!(
        op,
        op.operand_group("inputResultTypes").is_empty(),
        "with inferred results cannot also have explicit result types"
    );
    // An op that we lack may be registered in the user's tool.
    let name = op.str_attr("name")?;
    ensure!(
        op,
        op.cx().registry.op_named(name)?.spec.has_trait("InferTypeOpInterface"),
        "has inferred results, but the created operation '{name}' does not support result type inference (or is not \
         registered)"
    );
    Some(())
}

fn foreach(op: Op<'_>) -> Checked {
    let body = op.body()?;
    ensure!(op, body.arguments().len() == 1, "requires exactly one argument");
    ensure!(
        op,
        range_of(op.cx(), body.argument(0)?.ty()) == op.operand_at(0)?.ty(),
        "operand must be a range of loop variable type"
    );
    Some(())
}
