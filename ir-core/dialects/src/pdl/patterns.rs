//! The verifiers of `pdl`.

use ir::spec::Arity;
use ir::{Checked, Op, OpId, Value, def_name, ensure, op_name, op_set};
use rustc_hash::FxHashSet;
use verify::Hooks;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("pdl.apply_native_constraint", native_constraint),
        ("pdl.apply_native_rewrite", native_rewrite),
        ("pdl.attribute", attribute),
        ("pdl.operand", is_bound),
        ("pdl.operands", is_bound),
        ("pdl.operation", operation),
        ("pdl.range", super::joins_range),
        ("pdl.replace", replace),
        ("pdl.results", results),
        ("pdl.type", |op| if op.has_attr("constantType") { Some(()) } else { is_bound(op) }),
        ("pdl.types", |op| if op.has_attr("constantTypes") { Some(()) } else { is_bound(op) }),
    ]);
    hooks.regions("pdl.pattern", pattern).regions("pdl.rewrite", rewrite).complete(["pdl.pattern", "pdl.rewrite"]);
}

fn users(op: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    op.results().flat_map(Value::users)
}

fn is_in_matcher(op: Op<'_>) -> bool {
    op.parent().is_some_and(|parent| parent.is(op_name!("pdl.pattern")))
}

fn is_in_rewrite(op: Op<'_>) -> bool {
    op.parent().is_some_and(|parent| parent.is(op_name!("pdl.rewrite")))
}

fn takes_results(op: Op<'_>) -> bool {
    op_set!["pdl.result", "pdl.results"].contains(op.name())
}

/// What a matcher defines must be used by something that binds it. Taking its results does not.
fn is_bound(op: Op<'_>) -> Checked {
    if !is_in_matcher(op) {
        return Some(());
    }
    let (mut pending, mut seen) = (vec![op], FxHashSet::default());
    while let Some(used) = pending.pop() {
        for user in users(used) {
            if !takes_results(user) {
                return Some(());
            }
            pending.extend(seen.insert(user.id).then_some(user));
        }
    }
    op.op_error("expected a bindable user when defined in the matcher body of a `pdl.pattern`").emit()
}

fn native_constraint(op: Op<'_>) -> Checked {
    ensure!(op, !op.operands().is_empty(), "expected at least one argument");
    ensure!(
        op,
        !op.results().types().any(|ty| ty.is(op.cx(), def_name!("pdl.operation"))),
        "returning an operation from a constraint is not supported"
    );
    Some(())
}

fn native_rewrite(op: Op<'_>) -> Checked {
    ensure!(op, op.operands().len() + op.results().len() > 0, "expected at least one argument or result");
    Some(())
}

fn attribute(op: Op<'_>) -> Checked {
    if op.has_attr("value") {
        ensure!(op, op.operands().is_empty(), "expected only one of [`type`, `value`] to be set");
        return Some(());
    }
    ensure!(op, !is_in_rewrite(op), "expected constant value when specified within a `pdl.rewrite`");
    is_bound(op)
}

fn operation(op: Op<'_>) -> Checked {
    let is_created = is_in_rewrite(op);
    ensure!(op, !is_created || op.has_attr("opName"), "must have an operation name when nested within a `pdl.rewrite`");
    let (names, values) = (op.array_attr("attributeValueNames")?.len(), op.operand_group("attributeValues").len());
    ensure!(
        op,
        names == values,
        "expected the same number of attribute values and attribute names, got {names} names and {values} values"
    );
    if is_created { has_known_result_types(op) } else { is_bound(op) }
}

fn has_known_result_types(op: Op<'_>) -> Checked {
    let name = op.str_attr("opName")?;
    let spec = &op.cx().registry.op_named(name)?.spec;
    if spec.has_trait("InferTypeOpInterface") || users(op).any(|user| replaces_earlier_op(user, op)) {
        return Some(());
    }
    let types = op.operand_group("typeValues");
    let reason = if types.is_empty() {
        spec.results.iter().find(|result| result.arity == Arity::Single)?;
        format!(
            "operation is created in a non-inferrable context, but '{name}' does not implement InferTypeOpInterface"
        )
    } else {
        format!("result type #{} was not constrained", types.into_iter().position(|ty| !is_constrained(op, ty))?)
    };
    // MLIR trusts an op whose dialect is not loaded. Those of the ops beside the pattern are sure to be.
    let (dialect, table) = (name.split_once('.')?.0, op.parent()?.parent()?.parent()?);
    std::iter::once(table).chain(table.region_at(0)?.ops()).find(|other| other.dialect() == dialect)?;
    op.op_error("must have inferable or constrained result types when nested within `pdl.rewrite`")
        .note(None, reason)
        .emit()
}

/// Whether `user` puts `created` in the place of an op whose types are known by then.
fn replaces_earlier_op<'a>(user: Op<'a>, created: Op<'a>) -> bool {
    user.is(op_name!("pdl.replace"))
        && user.operands().skip(1).any(|value| value.defining_op() == Some(created))
        && user.operand_at(0).and_then(Value::defining_op).is_none_or(|replaced| {
            replaced.block() != created.block() || replaced.range().start < created.range().start
        })
}

fn is_constrained<'a>(created: Op<'a>, ty: Value<'a>) -> bool {
    let Some(definition) = ty.defining_op() else { return true };
    let is_matched = |user: Op<'a>| {
        user.block() != created.block() && op_set!["pdl.operand", "pdl.operands", "pdl.operation"].contains(user.name())
    };
    definition.is(op_name!("pdl.apply_native_rewrite"))
        || op_set!["pdl.type", "pdl.types"].contains(definition.name())
            && (definition.has_attr("constantType")
                || definition.has_attr("constantTypes")
                || ty.users().any(is_matched))
}

fn replace(op: Op<'_>) -> Checked {
    ensure!(
        op,
        op.operand("replOperation").is_none() || op.operand_group("replValues").is_empty(),
        "expected no replacement values to be provided when the replacement operation is present"
    );
    Some(())
}

fn results(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    ensure!(
        op,
        op.has_attr("index") || !ty.is(cx, def_name!("pdl.value")),
        "expected `pdl.range<value>` result type when no index is specified, but got: {}",
        ty.quoted(cx)
    );
    Some(())
}

fn pattern(op: Op<'_>) -> Checked {
    let body = op.body()?;
    let terminator = body.terminator()?;
    if !terminator.is(op_name!("pdl.rewrite")) {
        let report = op.op_error("expected body to terminate with `pdl.rewrite`");
        return report.note(terminator.range(), "see terminator defined here").emit();
    }
    if let Some(foreign) = op.walk().find(|inner| inner.dialect() != "pdl") {
        let report = op.op_error("expected only `pdl` operations within the pattern body");
        return report.note(foreign.range(), "see non-`pdl` operation defined here").emit();
    }
    ensure!(
        op,
        body.ops().any(|child| child.is(op_name!("pdl.operation"))),
        "the pattern must contain at least one `pdl.operation`"
    );

    let matches_ir = op_set!["pdl.operand", "pdl.operands", "pdl.operation", "pdl.result", "pdl.results"];
    let is_rewritten =
        |child: &Op<'_>| users(*child).any(|user| user.is(op_name!("pdl.rewrite")) || is_in_rewrite(user));
    let mut rewritten = body.ops().filter(|child| matches_ir.contains(child.name())).filter(is_rewritten);
    let connected = component(rewritten.next()?);
    let apart = rewritten.find(|child| !connected.contains(&child.id))?;
    op.op_error("the operations must form a connected component")
        .note(apart.range(), "see a disconnected value / operation here")
        .emit()
}

/// The ops of a matcher that can be reached from `start` through users, operands and the ops that results come from.
fn component(start: Op<'_>) -> FxHashSet<OpId> {
    let (mut pending, mut seen) = (vec![start], FxHashSet::default());
    while let Some(op) = pending.pop() {
        if !is_in_matcher(op) || op.is(op_name!("pdl.rewrite")) || !seen.insert(op.id) {
            continue;
        }
        if op.is(op_name!("pdl.operation")) {
            pending.extend(op.operand_group("operandValues").filter_map(Value::defining_op));
        } else if takes_results(op) {
            pending.extend(op.operands().filter_map(Value::defining_op));
        }
        pending.extend(users(op));
    }
    seen
}

fn rewrite(op: Op<'_>) -> Checked {
    let has_body = op.body().is_some();
    if op.has_attr("name") {
        ensure!(op, !has_body, "expected rewrite region to be empty when rewrite is external");
    } else {
        ensure!(op, has_body, "expected rewrite region to be non-empty if external name is not specified");
        ensure!(
            op,
            op.operand_group("externalArgs").is_empty(),
            "expected no external arguments when the rewrite is specified inline"
        );
    }
    Some(())
}
