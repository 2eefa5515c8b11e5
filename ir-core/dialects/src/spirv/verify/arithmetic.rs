//! Extended arithmetic, shifts, dot products, `Select` and the GL instructions.

use ir::{Checked, Op, ensure, ensure_plain};
use verify::Hooks;

use super::{operand_type, part, result_type, whole};
use crate::enum_attrs::keyword;
use crate::spirv::types::{bit_width, components, length};

pub(super) fn register(hooks: &mut Hooks) {
    whole(hooks, ["spirv.IAddCarry", "spirv.ISubBorrow", "spirv.SMulExtended", "spirv.UMulExtended"], extended);
    whole(hooks, ["spirv.ShiftLeftLogical", "spirv.ShiftRightArithmetic", "spirv.ShiftRightLogical"], shift);
    whole(hooks, ["spirv.SDot", "spirv.SUDot", "spirv.UDot"], dot_product);
    whole(hooks, ["spirv.SDotAccSat", "spirv.SUDotAccSat", "spirv.UDotAccSat"], dot_product);
    whole(hooks, "spirv.Select", select);
    whole(hooks, "spirv.VectorTimesScalar", scale);
    whole(hooks, "spirv.GL.FrexpStruct", split_float);
    whole(hooks, "spirv.GL.Ldexp", join_float);
}

fn extended(op: Op<'_>) -> Checked {
    let result = result_type(op)?;
    ensure!(op, length(op.cx(), result)? == 2, "expected result struct type containing two members");
    let (low, high) = (part(op, result, 0)?, part(op, result, 1)?);
    let are_equal = op.operands().types().chain([high]).all(|ty| ty == low);
    ensure!(op, are_equal, "expected all operand types and struct member types are the same");
    Some(())
}

fn shift(op: Op<'_>) -> Checked {
    let (cx, base, result) = (op.cx(), operand_type(op, "operand1")?, result_type(op)?);
    ensure_plain!(
        op,
        base == result,
        "expected the same type for the first operand and result, but provided {} and {}",
        base.quoted(cx),
        result.quoted(cx)
    );
    Some(())
}

fn dot_product(op: Op<'_>) -> Checked {
    let (cx, factor) = (op.cx(), operand_type(op, "vector1")?);
    match (factor.integer_width(cx), keyword(op, "format")) {
        (Some(width), Some(format)) => ensure!(
            op,
            width == 32,
            "with specified Packed Vector Format ({format}) requires integer vector operands to be 32-bits wide"
        ),
        (Some(_), None) => op.op_error("requires Packed Vector Format attribute for integer vector operands").emit()?,
        (None, format) => {
            let shown = factor.quoted(cx);
            ensure!(op, format.is_none(), "with invalid format attribute for vector operands of type {shown}");
        }
    }
    let (needed, found) = (bit_width(cx, factor)?, bit_width(cx, result_type(op)?)?);
    ensure!(
        op,
        needed <= found,
        "result type has insufficient bit-width ({found} bits) for the specified vector operand type ({needed} bits)"
    );
    Some(())
}

fn select(op: Op<'_>) -> Checked {
    let (cx, condition, result) = (op.cx(), operand_type(op, "condition")?, result_type(op)?);
    if condition.is_vector(cx) {
        ensure!(op, result.is_vector(cx), "result expected to be of vector type when condition is of vector type");
        ensure!(
            op,
            components(cx, result) == components(cx, condition),
            "result should have the same number of elements as the condition when condition is of vector type"
        );
    }
    Some(())
}

fn scale(op: Op<'_>) -> Checked {
    let result = result_type(op)?;
    ensure!(op, operand_type(op, "vector")? == result, "vector operand and result type mismatch");
    let fits = operand_type(op, "scalar")? == result.element(op.cx())?;
    ensure!(op, fits, "scalar operand and result element type match");
    Some(())
}

fn split_float(op: Op<'_>) -> Checked {
    const MEMBER: &str = "member one of the resulting struct type must";
    let (cx, operand, result) = (op.cx(), operand_type(op, "operand")?, result_type(op)?);
    ensure_plain!(op, length(cx, result)? == 2, "result type must be a struct type with two memebers");
    let (significand, exponent) = (part(op, result, 0)?, part(op, result, 1)?);
    ensure_plain!(
        op,
        significand == operand,
        "member zero of the resulting struct type must be the same type as the operand"
    );
    // MLIR's message for a vector lacks a blank.
    let (number, blank) = if exponent.is_vector(cx) { (exponent.element(cx)?, "") } else { (exponent, " ") };
    let is_word = number.integer_width(cx) == Some(32);
    ensure_plain!(op, is_word, "{MEMBER}{blank}be a scalar or vector of 32 bit integer type");
    let fits = exponent.element_count(cx) == operand.element_count(cx);
    ensure_plain!(op, fits, "{MEMBER} have the same number of components as the operand type");
    Some(())
}

fn join_float(op: Op<'_>) -> Checked {
    let (cx, significand, exponent) = (op.cx(), operand_type(op, "x")?, operand_type(op, "exp")?);
    ensure!(op, significand.is_float(cx) == exponent.is_integer(cx), "operands must both be scalars or vectors");
    let fits = components(cx, significand) == components(cx, exponent);
    ensure!(op, fits, "operands must have the same number of elements");
    Some(())
}
