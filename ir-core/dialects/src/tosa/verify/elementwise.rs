//! Constants, and ops that work element by element.

use ir::{Attr, AttrKind, Checked, DYNAMIC, Op, Type, ensure};
use verify::{Hooks, broadcast_shape, compatible_shape};

use super::quantized::{stores_alike, zero_point};
use super::{constant_scalar, keeps_elements, same_elements, signature};
use crate::tosa::types::{is_uniform, stored};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("tosa.const", constant)
        .op("tosa.clamp", clamp)
        .op("tosa.mul", product_elements)
        .op("tosa.mul", product_shapes)
        .op("tosa.negate", keeps_elements)
        .op("tosa.negate", negate)
        .op("tosa.select", select)
        .op("tosa.table", table);
}

fn constant(op: Op<'_>) -> Checked {
    let (cx, values, output) = (op.cx(), op.attr("values")?.ty(op.cx())?, op.result_at(0)?.ty());
    ensure!(op, values.is_tensor(cx), "expected tensors for attr/result type");
    let element = values.element(cx)?;
    ensure!(
        op,
        element == output.element(cx)? || element == stored(cx, output),
        "expected same attr/result element types"
    );
    Some(())
}

fn clamp(op: Op<'_>) -> Checked {
    let (cx, ([input], output)) = (op.cx(), signature(op)?);
    let [input, output] = [input, output].map(|ty| ty.element_or_self(cx));
    let [input, output] = [input, output].map(|ty| if is_uniform(cx, ty) { stored(cx, ty) } else { ty });
    ensure!(op, input == output, "input/output element types are incompatible.");
    let (min, max) = (op.attr("min_val")?, op.attr("max_val")?);
    let fits = |bound: Attr| bound.ty(cx) == Some(input);
    ensure!(op, fits(min) && fits(max), "min/max attributes types are incompatible with input/output element types.");
    let order = match (min.kind(cx), max.kind(cx), input.float_kind(cx)) {
        (AttrKind::Integer { value: min, .. }, AttrKind::Integer { value: max, .. }, _) => Some(min.cmp(max)),
        (AttrKind::Float { bits: min, .. }, AttrKind::Float { bits: max, .. }, Some(kind)) => {
            kind.to_f64(*min).partial_cmp(&kind.to_f64(*max))
        }
        _ => return None,
    };
    let (min, max) = (min.show(cx), max.show(cx));
    ensure!(op, order.is_some(), "min/max attributes should not be 'NaN', got min_val={min}, max_val={max}");
    ensure!(op, order?.is_le(), "expected min_val <= max_val, got min_val={min}, max_val={max}");
    Some(())
}

fn product_elements(op: Op<'_>) -> Checked {
    let (cx, ([a, b], output)) = (op.cx(), signature(op)?);
    let [a, b, output] = [a, b, output].map(|ty: Type| ty.element_or_self(cx));
    if let Some(width) = output.integer_width(cx) {
        ensure!(op, a == b && a.is_integer(cx), "requires the same element type for all operands");
        ensure!(op, a.integer_width(cx)? <= width, "invalid data type size for operands or result");
    } else {
        ensure!(op, a == output && b == output, "requires the same element type for all operands and results");
        ensure!(op, constant_scalar(op, 2).unwrap_or(0) == 0, "require shift to be 0 for float type");
    }
    Some(())
}

fn product_shapes(op: Op<'_>) -> Checked {
    let (cx, ([a, b], output)) = (op.cx(), signature(op)?);
    if let Some((first, second)) = a.shape(cx).zip(b.shape(cx)) {
        let (rank_a, rank_b) = (first.len(), second.len());
        ensure!(op, rank_a == rank_b, "a and b operands don't have matching ranks, got {rank_a} and {rank_b}");
        ensure!(
            op,
            first.iter().zip(second).all(|(&first, &second)| broadcast_shape(&[first], &[second]).is_some()),
            "a and b operands don't have broadcast-compatible shapes, got {} and {}",
            a.quoted(cx),
            b.quoted(cx)
        );
    }
    let result = output.rank(cx)?;
    for (name, operand) in [("a", a), ("b", b)] {
        let rank = operand.rank(cx).unwrap_or(result);
        ensure!(op, rank == result, "result type has different rank than {name}, got {result} vs {rank}");
    }
    Some(())
}

fn negate(op: Op<'_>) -> Checked {
    let ([input, input_zp, output_zp], output) = signature(op)?;
    ensure!(op, compatible_shape(op.cx(), input, output), "requires the same shape for input1 and output");
    stores_alike(op, "input1", input, input_zp)?;
    stores_alike(op, "output", output, output_zp)?;
    zero_point(op, "input1", 1)?;
    zero_point(op, "output", 2)
}

fn select(op: Op<'_>) -> Checked {
    let ([_, on_true, on_false], output) = signature(op)?;
    same_elements(op, on_true, output)?;
    same_elements(op, on_false, output)
}

fn table(op: Op<'_>) -> Checked {
    let ([input], output) = signature(op)?;
    let (input, output) = (input.shape(op.cx())?, output.shape(op.cx())?);
    ensure!(op, input.len() == output.len(), "expected input tensor rank to equal result tensor rank");
    for (dim, (&input, &output)) in input.iter().zip(output).enumerate() {
        let fits = output == DYNAMIC || output == input;
        ensure!(op, fits, "dim(result, {dim}) = {output} doesn't match dim(input, {dim}) = {input}");
    }
    Some(())
}
