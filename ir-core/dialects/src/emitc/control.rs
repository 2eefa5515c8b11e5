//! The verifiers of expressions and statements that hold regions.

use ir::{Checked, Op, ensure, ensure_plain, op_name};
use rustc_hash::FxHashMap;
use verify::Hooks;

use super::types::{is_opaque, is_scalar};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("emitc.do", do_while)
        .op("emitc.expression", expression)
        .regions("emitc.for", induction_variable)
        .op("emitc.switch", |op| crate::scf::verify::switch(op, op_name!("emitc.yield")))
        .op("emitc.yield", yielded)
        .complete(["emitc.do", "emitc.expression", "emitc.for", "emitc.if", "emitc.switch", "emitc.yield"]);
}

fn do_while(op: Op<'_>) -> Checked {
    let (cx, condition) = (op.cx(), op.region("conditionRegion")?.entry()?);
    let count = condition.ops().count();
    ensure!(
        op,
        count == 2,
        "condition region must contain exactly two operations: 'emitc.expression' followed by 'emitc.yield', but found \
         {count} operations"
    );
    let (first, last) = (condition.ops().next()?, condition.last()?);
    ensure!(
        op,
        first.is(op_name!("emitc.expression")),
        "expected first op in condition region to be 'emitc.expression', but got {}",
        first.name_text()
    );
    let value = first.result_at(0)?;
    ensure!(
        op,
        value.ty().integer_width(cx) == Some(1),
        "emitc.expression in condition region must return 'i1', but returns {}",
        value.ty().quoted(cx)
    );
    ensure!(
        op,
        last.is(op_name!("emitc.yield")),
        "expected last op in condition region to be 'emitc.yield', but got {}",
        last.name_text()
    );
    let count = last.operands().len();
    ensure!(op, count == 1, "expected condition region to return 1 value, but it returns {count} values");
    ensure_plain!(
        op,
        last.operand_at(0)? == value,
        "'emitc.yield' must return result of 'emitc.expression' from this condition region"
    );
    ensure!(op, op.body()?.terminator().is_none(), "body region must not contain terminator");
    Some(())
}

fn expression(op: Op<'_>) -> Checked {
    let body = op.body()?;
    let last = body.terminator().filter(|last| !last.operands().is_empty());
    ensure!(op, last.is_some(), "must yield a value at termination");
    let last = last.filter(|last| last.is(op_name!("emitc.yield")))?;
    let value = last.operand_at(0)?;
    let Some(root) = value.defining_op() else { return op.op_error("yielded value has no defining op").emit() };
    ensure!(op, root.parent()? == op, "yielded value not defined within expression");
    ensure!(op, value.ty() == op.result_at(0)?.ty(), "requires yielded type to match return type");
    for part in body.ops().filter(|part| *part != last) {
        ensure!(op, part.has_trait("CExpressionInterface"), "contains an unsupported operation");
        ensure!(op, part.results().len() == 1, "requires exactly one result for each operation");
        ensure!(op, part.result_at(0)?.users().len() > 0, "contains an unused operation");
    }
    // An op is emitted once for each path to it. Two visits show that there is more than one.
    let (mut pending, mut visits) = (vec![root], FxHashMap::<_, u32>::default());
    while let Some(part) = pending.pop() {
        let count = visits.entry(part.id).or_default();
        *count += 1;
        ensure!(
            op,
            *count == 1 || !has_side_effects(part),
            "requires exactly one use for operations with side effects"
        );
        if *count <= 2 {
            pending
                .extend(part.operands().filter_map(ir::Value::defining_op).filter(|from| from.block() == Some(body)));
        }
    }
    Some(())
}

fn has_side_effects(op: Op<'_>) -> bool {
    // An operator on any other type may be overloaded.
    let is_fundamental = |ty| is_scalar(op.cx(), ty) && !is_opaque(op.cx(), ty);
    match op.name().mnemonic() {
        "address_of" | "call" | "cast" | "conditional" => false,
        "call_opaque" | "load" => true,
        "apply" => op.str_attr("applicableOperator") == Some("*"),
        "constant" => !op.results().types().all(is_fundamental),
        _ => !op.operands().types().all(is_fundamental),
    }
}

fn induction_variable(op: Op<'_>) -> Checked {
    let body = op.body()?;
    ensure!(
        op,
        body.arguments().len() == 1,
        "expected body to have a single block argument for the induction variable"
    );
    let fits = body.argument(0)?.ty() == op.operand("lowerBound")?.ty();
    ensure!(op, fits, "expected induction variable to be same type as bounds and step");
    Some(())
}

fn yielded(op: Op<'_>) -> Checked {
    let results = op.parent().filter(|parent| !parent.is(op_name!("emitc.do")))?.results().len();
    match op.operands().is_empty() {
        true => ensure!(op, results == 0, "does not yield a value to be returned by parent"),
        false => ensure!(op, results == 1, "yields a value not returned by parent"),
    }
    Some(())
}
