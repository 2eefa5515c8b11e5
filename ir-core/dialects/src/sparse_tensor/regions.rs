//! The verifiers of ops whose regions compute on single elements.

use ir::{Checked, Op, Type, ensure_plain, op_name};
use verify::Hooks;

use super::encoding::Encoding;
use super::iteration::yielded;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("sparse_tensor.binary", binary),
        ("sparse_tensor.unary", unary),
        ("sparse_tensor.reduce", |op| {
            let ty = op.operand("x")?.ty();
            formula(op, 0, "reduce", &[ty, ty], ty)
        }),
        ("sparse_tensor.select", |op| formula(op, 0, "select", &[op.operand("x")?.ty()], Type::I1)),
        ("sparse_tensor.foreach", for_each),
    ]);
}

/// That a region, unless it is empty, takes `inputs` and yields `output`.
fn formula(op: Op<'_>, region: usize, name: &str, inputs: &[Type], output: Type) -> Checked {
    let Some(body) = op.region_at(region)?.entry() else { return Some(()) };
    let count = inputs.len();
    ensure_plain!(op, body.arguments().len() == count, "{name} region must have exactly {count} arguments");
    for ((found, &wanted), number) in body.argument_types().zip(inputs).zip(1..) {
        ensure_plain!(op, found == wanted, "{name} region argument {number} type mismatch");
    }
    let values = yielded(body);
    ensure_plain!(op, values.is_some(), "{name} region must end with sparse_tensor.yield");
    ensure_plain!(op, values?.types().eq([output]), "{name} region yield type mismatch");
    Some(())
}

fn binary(op: Op<'_>) -> Checked {
    let (x, y, output) = (op.operand("x")?.ty(), op.operand("y")?.ty(), op.result("output")?.ty());
    formula(op, 0, "overlap", &[x, y], output)?;
    let sides = [(1, "left", "left_identity", "first", x), (2, "right", "right_identity", "second", y)];
    for (region, side, flag, ordinal, input) in sides {
        formula(op, region, side, &[input], output)?;
        ensure_plain!(
            op,
            input == output || !op.has_attr(flag) || !op.region_at(region)?.is_empty(),
            "{side}=identity requires {ordinal} argument to have the same type as the output"
        );
    }
    Some(())
}

fn unary(op: Op<'_>) -> Checked {
    let output = op.result("output")?.ty();
    formula(op, 0, "present", &[op.operand("x")?.ty()], output)?;
    formula(op, 1, "absent", &[], output)?;
    // What stands for the absent entries must be the same for all of them.
    let absent = op.region_at(1)?.entry()?;
    let value = yielded(absent)?.get(0)?;
    let is_local = value.block() == op.block() || value.block() == Some(absent);
    match value.defining_op() {
        None => ensure_plain!(op, !is_local, "absent region cannot yield linalg argument"),
        Some(source) => {
            let fits = !is_local || source.is(op_name!("arith.constant"));
            ensure_plain!(op, fits, "absent region cannot yield locally computed value");
        }
    }
    Some(())
}

fn for_each(op: Op<'_>) -> Checked {
    let (cx, tensor, body) = (op.cx(), op.operand("tensor")?.ty(), op.body()?);
    let (rank, inits, results) = (tensor.rank(cx)?, op.operand_group("initArgs"), op.results());
    if let Some(order) = op.attr("order") {
        let levels = Encoding::of(cx, tensor).map_or(rank, |encoding| encoding.levels.len());
        let fits = order.as_affine_map(cx)?.dims as usize == levels;
        ensure_plain!(op, fits, "Level traverse order does not match tensor's level rank");
    }
    ensure_plain!(op, body.arguments().len() == rank + 1 + inits.len(), "Unmatched number of arguments in the block");
    ensure_plain!(op, results.len() == inits.len(), "Mismatch in number of init arguments and results");
    ensure_plain!(op, results.types().eq(inits.types()), "Mismatch in types of init arguments and results");
    ensure_plain!(op, yielded(body)?.types().eq(results.types()), "Mismatch in types of yield values and results");
    for (dim, ty) in body.argument_types().take(rank).enumerate() {
        ensure_plain!(op, ty == Type::INDEX, "Expecting Index type for argument at index {dim}");
    }
    let (wanted, found) = (tensor.element(cx)?, body.argument(rank)?.ty());
    ensure_plain!(
        op,
        wanted == found,
        "Unmatched element type between input tensor and block argument, expected:{}, got: {}",
        wanted.show(cx),
        found.show(cx)
    );
    Some(())
}
