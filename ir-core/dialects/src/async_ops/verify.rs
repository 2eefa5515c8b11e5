//! The hand-written checks of `async`.

use ir::{Checked, Op, Region, Rule, ensure, op_name};
use smallvec::smallvec;
use verify::{Hooks, RegionEdge, RegionEdges};

use super::{payload, token};
use crate::func::verify::check_call;
use crate::function_syntax::signature_of;
use crate::related_ops::declaration;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .region_edges("async.execute", edges)
        .entry_operands("async.execute", |op, _| Some(op.operand_group("bodyOperands")))
        .edge_compatible("async.execute", |cx, a, b| payload(cx, a).unwrap_or(a) == payload(cx, b).unwrap_or(b))
        .terminator_operands("async.yield", |op| Some(op.operands()))
        .regions("async.execute", execute)
        .op("async.await", awaited)
        .op("async.func", function)
        .op("async.return", returned_types)
        .symbol_uses("async.call", call)
        .complete(["async.execute", "async.yield", "async.await", "async.func", "async.return", "async.call"]);
}

fn edges<'a>(op: Op<'a>, from: Option<Region<'a>>) -> Option<RegionEdges<'a>> {
    Some(smallvec![match from {
        Some(_) => RegionEdge { to: None, inputs: op.result_group("bodyResults").types().collect() },
        None => RegionEdge::enter(op.region_at(0)?, 0),
    }])
}

fn execute(op: Op<'_>) -> Checked {
    let payloads = op.operand_group("bodyOperands").types().map(|ty| payload(op.cx(), ty));
    let fits = op.body()?.argument_types().map(Some).eq(payloads);
    ensure!(op, fits, "async body region argument types do not match the execute operation arguments types");
    Some(())
}

fn awaited(op: Op<'_>) -> Checked {
    let (cx, result) = (op.cx(), op.result_at(0)?.ty());
    let operand = op.operand_at(0)?.ty();
    ensure!(op, operand != token(cx), "awaiting on a token must have empty result");
    let wanted = payload(cx, operand)?;
    ensure!(
        op,
        result == wanted,
        "result type {} does not match async value type {}",
        result.quoted(cx),
        wanted.quoted(cx)
    );
    Some(())
}

fn function(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let (_, results) = signature_of(op)?;
    ensure!(op, !results.is_empty(), "result is expected to be at least of size 1, but got 0");
    for (place, &ty) in (1..).zip(results) {
        let is_token = ty == token(cx);
        let is_async = is_token || payload(cx, ty).is_some();
        ensure!(op, is_async, "result type must be async value type or async token type, but got {}", ty.quoted(cx));
        ensure!(
            op,
            !is_token || place == 1,
            " results' (optional) async token type is expected to appear as the 1st return value, but got {place}"
        );
    }
    Some(())
}

fn returned_types(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let (_, results) = signature_of(op.parent()?)?;
    let values = results.strip_prefix(&[token(cx)]).unwrap_or(results);
    let payloads: verify::Types = values.iter().map(|ty| payload(cx, *ty)).collect::<Option<_>>()?;
    ensure!(
        op,
        op.operands().types().eq(payloads),
        "operand types do not match the types returned from the parent FuncOp"
    );
    Some(())
}

fn call(op: Op<'_>) -> Checked {
    let reference = op.attr("callee")?;
    if let Some(callee) = declaration(op, reference, op_name!("async.func")) {
        return check_call(op, callee);
    }
    let name = reference.symbol_leaf(op.cx())?;
    op.op_error(format_args!("'{name}' does not reference a valid async function")).rule(Rule::InvalidSymbol).emit()
}
