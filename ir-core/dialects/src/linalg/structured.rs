//! What all structured ops must satisfy, and the ops inside their bodies.

use ir::{Checked, Op, OpFlags, ensure, ensure_plain};
use verify::Hooks;

use super::body::argument_type;
use super::maps::Indexing;
use super::{inits, inputs};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.region_trait("LinalgOp", verify_structured);
    hooks.op_trait("FillOpInterface", verify_fill).op_trait("ConvolutionOpInterface", super::convolution::verify);
    // These have no rules beyond those of `LinalgOp`.
    for interface in ["IndexingMapOpInterface", "RelayoutOpInterface", "AggregatedOpInterface"] {
        hooks.op_trait(interface, |_| Some(()));
    }
    hooks.op("linalg.yield", verify_yield).op("linalg.index", verify_index);
}

/// Whether the parser left out a body that it knew to be sound.
pub(super) fn has_deferred_body(op: Op<'_>) -> bool {
    let is_unwritten = |region: ir::Region<'_>| region.is_empty() && op.view.ir[region.id].braces.is_none();
    !op.data().flags.contains(OpFlags::GENERIC) && op.region_at(0).is_some_and(is_unwritten)
}

fn verify_structured(op: Op<'_>) -> Checked {
    let (cx, types) = (op.cx(), op.operands().types());
    let is_pure = types.clone().any(|ty| ty.is_tensor(cx)) != types.clone().any(|ty| ty.is_memref(cx));
    ensure!(op, is_pure || op.operands().is_empty(), "expected to have pure tensor or buffer semantics");
    Indexing::of(op)?.verify(op)?;
    if has_deferred_body(op) {
        return Some(());
    }
    let Some(block) = op.body() else { return op.op_error("expects to have 1 region with 1 block").emit() };
    ensure!(
        op,
        block.arguments().len() == types.len(),
        "expected as many non-induction variable region arguments as the number of input/output operands"
    );
    for (number, (operand, argument)) in types.zip(block.argument_types()).enumerate() {
        let expected = argument_type(cx, operand);
        ensure!(
            op,
            argument == expected,
            "expected type of bb argument #{number} ({}) to match element or self type of the corresponding operand ({})",
            argument.quoted(cx),
            expected.quoted(cx)
        );
    }
    Some(())
}

fn verify_fill(op: Op<'_>) -> Checked {
    let (cx, inputs, outputs) = (op.cx(), inputs(op)?, inits(op)?);
    ensure_plain!(op, inputs.len() == 1 && outputs.len() == 1, "expected op with 1 input and 1 output");
    let (value, element) = (inputs.get(0)?.ty(), outputs.get(0)?.ty().element_or_self(cx));
    ensure_plain!(op, !value.is_tensor(cx) && !value.is_memref(cx), "expected op with scalar input");
    ensure!(
        op,
        value == element,
        "expected fill value type ({}) to match output element type ({})",
        value.quoted(cx),
        element.quoted(cx)
    );
    Some(())
}

fn structured_parent(op: Op<'_>) -> Option<Op<'_>> {
    let parent = op.parent()?;
    ensure!(op, parent.has_trait("LinalgOp"), "expected parent op with LinalgOp interface");
    Some(parent)
}

fn verify_yield(op: Op<'_>) -> Checked {
    ensure!(op, op.parent()?.regions().len() == 1, "expected single non-empty parent region");
    let (cx, outputs) = (op.cx(), inits(structured_parent(op)?)?);
    ensure!(
        op,
        op.operands().len() == outputs.len(),
        "expected number of yield values ({}) to match the number of inits / outs operands of the enclosing LinalgOp ({})",
        op.operands().len(),
        outputs.len()
    );
    for (number, (yielded, output)) in (1..).zip(op.operands().types().zip(outputs.types())) {
        let expected = argument_type(cx, output);
        ensure!(
            op,
            yielded == expected,
            "type of yield operand {number} ({}) doesn't match the element type of the enclosing linalg.generic op ({})",
            yielded.quoted(cx),
            expected.quoted(cx)
        );
    }
    Some(())
}

fn verify_index(op: Op<'_>) -> Checked {
    let (loops, dim) = (Indexing::of(structured_parent(op)?)?.loops, op.int_attr("dim")?);
    ensure!(
        op,
        dim < loops as i64,
        "expected dim ({dim}) to be lower than the number of loops ({loops}) of the enclosing LinalgOp"
    );
    Some(())
}
