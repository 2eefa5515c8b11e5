//! The ops that match payload IR and navigate it.

use ir::{Checked, Op, ensure, op_name};
use verify::Hooks;

use super::handles::is_op_handle;
use super::implements;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("transform.get_operand", |op| positions(op, "raw_position_list")),
        ("transform.get_result", |op| positions(op, "raw_position_list")),
        ("transform.irdl.collect_matching", irdl_body),
        ("transform.match.structured", structured),
        ("transform.match.structured.body", body),
        ("transform.match.structured.dim", dim),
        ("transform.match.structured.init", operand),
        ("transform.match.structured.input", operand),
        ("transform.match.structured.result", result),
    ]);
    hooks.op_trait("StructuredOpPredicateOpTrait", predicate);
}

fn positions(op: Op<'_>, list: &str) -> Checked {
    let list = op.dense_array_attr(list)?;
    if op.has_attr("is_all") {
        ensure!(op, !op.has_attr("is_inverted"), "cannot request both 'all' and 'inverted' values in the list");
        ensure!(op, list.is_empty(), "cannot both request 'all' and specific values in the list");
    } else {
        ensure!(op, !list.is_empty(), "must request specific values in the list if 'all' is not specified");
    }
    // MLIR compares only neighbours.
    ensure!(op, list.windows(2).all(|pair| pair[0] != pair[1]), "expected the listed values to be unique");
    Some(())
}

fn irdl_body(op: Op<'_>) -> Checked {
    let mut children = op.body()?.ops();
    let (Some(dialect), None) = (children.next(), children.next()) else {
        return op.op_error("expects a single operation in the body").emit();
    };
    ensure!(op, dialect.is(op_name!("irdl.dialect")), "expects the body operation to be irdl.dialect");
    let definitions = dialect.region_at(0)?.ops();
    let count = |name| definitions.clone().filter(|definition| definition.is(name)).count();
    ensure!(op, count(op_name!("irdl.operation")) == 1, "expects IRDL to contain exactly one operation");
    ensure!(
        op,
        count(op_name!("irdl.type")) + count(op_name!("irdl.attribute")) == 0,
        "IRDL types and attributes are not yet supported"
    );
    Some(())
}

fn structured(op: Op<'_>) -> Checked {
    let body = op.body()?;
    ensure!(op, body.arguments().len() == 1, "expected one body argument");
    ensure!(
        op,
        is_op_handle(op, body.argument(0)?.ty()),
        "expected body argument to implement TransformHandleTypeInterface"
    );
    let child = body.ops().find(|&child| child.next().is_some() && !implements(child, "MatchOpInterface"))?;
    op.op_error("expects nested operations to implement MatchOpInterface")
        .note(child.range(), "offending operation")
        .emit()
}

fn predicate(op: Op<'_>) -> Checked {
    let parent = op.parent()?;
    ensure!(
        op,
        parent.is(op_name!("transform.match.structured")),
        "expects parent op to be 'transform.match.structured'"
    );
    ensure!(
        op,
        op.operand_at(0)? == parent.body()?.argument(0)?,
        "expected predicate to apply to the surrounding structured op"
    );
    Some(())
}

fn body(op: Op<'_>) -> Checked {
    let forms = ["reduction_position", "passthrough", "elementwise", "contraction"];
    ensure!(
        op,
        forms.iter().filter(|form| op.has_attr(form)).count() <= 1,
        "only one of {{\"{}\"}} is allowed",
        forms.join("\", \"")
    );
    ensure!(op, op.array_attr("contraction")?.len() == 2, "expects \"contraction\" to contain two elements");
    Some(())
}

fn dim(op: Op<'_>) -> Checked {
    ensure!(
        op,
        !(op.has_attr("parallel") && op.has_attr("reduction")),
        "cannot request the same dimension to be both parallel and reduction"
    );
    positions(op, "raw_dim_list")
}

fn operand(op: Op<'_>) -> Checked {
    ensure!(
        op,
        !(op.has_attr("permutation") && op.has_attr("projected_permutation")),
        "\"permutation\" and \"projected_permutation\" are mutually exclusive"
    );
    ensure!(
        op,
        op.dense_array_attr("raw_position_list")?.len() <= 1 || op.results().is_empty(),
        "cannot bind multiple inputs/inits to the same value"
    );
    positions(op, "raw_position_list")
}

fn result(op: Op<'_>) -> Checked {
    let (any, single) = (op.has_attr("any"), op.has_attr("single"));
    ensure!(
        op,
        (any || single) == is_op_handle(op, op.result_at(0)?.ty()),
        "expects either the any/single keyword or the type value handle result type"
    );
    ensure!(op, !(any && single), "'any' and 'single' are mutually exclusive");
    Some(())
}
