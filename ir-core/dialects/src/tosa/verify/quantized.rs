//! Zero points, and the ops whose rules are all about them.

use ir::{AttrKind, Checked, DYNAMIC, DenseData, Op, Type, ensure};
use verify::Hooks;

use super::{constant_scalar, dims, signature};
use crate::tosa::types::{is_uniform, stored};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("tosa.matmul", matmul).op("tosa.rescale", rescale_elements).op("tosa.rescale", rescale_factors);
}

/// That a tensor and its zero point are stored in one type.
pub(super) fn stores_alike(op: Op<'_>, name: &str, tensor: Type, zero_point: Type) -> Checked {
    let cx = op.cx();
    let (tensor, zero_point) = (stored(cx, tensor), stored(cx, zero_point));
    ensure!(
        op,
        tensor == zero_point,
        "expect both {name} and its zero point are the same element type, got {} and {}",
        tensor.quoted(cx),
        zero_point.quoted(cx)
    );
    Some(())
}

/// That the zero point at `index` is zero, unless it has eight bits.
pub(super) fn zero_point(op: Op<'_>, name: &str, index: usize) -> Checked {
    let is_byte = op.operand_at(index)?.ty().element(op.cx())?.integer_width(op.cx()) == Some(8);
    let fits = is_byte || is_zero(op, index) != Some(false);
    ensure!(op, fits, "{name} zero point must be zero for non-int8 integer types");
    Some(())
}

fn is_zero(op: Op<'_>, index: usize) -> Option<bool> {
    let (cx, constant) = (op.cx(), op.operand_at(index)?.constant()?);
    let AttrKind::DenseElements { ty, data: DenseData::Bytes(bytes) } = constant.kind(cx) else { return None };
    let Some(kind) = ty.element(cx)?.float_kind(cx) else { return Some(constant.as_dense_ints(cx)?.next()? == 0) };
    let first = bytes.get(..kind.width().div_ceil(8) as usize)?;
    Some(kind.to_f64(first.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))) == 0.0)
}

fn matmul(op: Op<'_>) -> Checked {
    let (cx, ([a, b, a_zp, b_zp], _)) = (op.cx(), signature(op)?);
    let (first, second) = (a.element(cx)?, b.element(cx)?);
    ensure!(
        op,
        is_uniform(cx, first) == is_uniform(cx, second),
        "expect operands to be both quantized or both not quantized, got {} and {}",
        first.quoted(cx),
        second.quoted(cx)
    );
    if is_uniform(cx, first) {
        let (first, second) = (stored(cx, a).bit_width(cx)?, stored(cx, b).bit_width(cx)?);
        ensure!(op, first == second, "expect quantized operands to have same widths, got {first} and {second}");
    }
    for (name, tensor, zero_point) in [("a", a, a_zp), ("b", b, b_zp)] {
        let (tensor, zero_point) = (stored(cx, tensor), stored(cx, zero_point));
        ensure!(
            op,
            tensor == zero_point,
            "expect input {name} and {name}_zp have the same element type, got {} and {}",
            tensor.quoted(cx),
            zero_point.quoted(cx)
        );
    }
    zero_point(op, "a", 2)?;
    zero_point(op, "b", 3)
}

fn rescale_elements(op: Op<'_>) -> Checked {
    let (cx, ([input, _, _, input_zp, output_zp], output)) = (op.cx(), signature(op)?);
    let sides = [("input", input, input_zp), ("output", output, output_zp)];
    let sides = sides.map(|(name, tensor, zero_point)| (name, stored(cx, tensor), stored(cx, zero_point)));
    for (name, tensor, _) in sides {
        ensure!(op, tensor.is_integer(cx), "expect {name} to have integer element type, got {}", tensor.quoted(cx));
    }
    for (name, tensor, zero_point) in sides {
        ensure!(
            op,
            tensor.integer_width(cx) == zero_point.integer_width(cx),
            "expected {name} and {name}_zp to both be integer of the same bitwidth, but got {} vs. {}",
            tensor.quoted(cx),
            zero_point.quoted(cx)
        );
    }
    for (name, flag, index, ty) in
        [("input", "input_unsigned", 3, input_zp), ("output", "output_unsigned", 4, output_zp)]
    {
        let width = ty.element(cx)?.integer_width(cx).filter(|width| (1..=64).contains(width) && *width != 8);
        let Some((value, width)) = constant_scalar(op, index).filter(|value| *value != 0).zip(width) else { continue };
        // The flag, not the type, says how the bits are read.
        let (is_unsigned, spare) = (op.attr(flag)?.as_bool()?, 64 - width);
        let high = value << spare;
        let value = if is_unsigned { (high.cast_unsigned() >> spare).cast_signed() } else { high >> spare };
        ensure!(op, is_unsigned && width == 16, "expect {name}_zp of 0, got {value}");
        ensure!(op, value == 32768, "expect {name}_zp of 0 or 32768 for unsigned int16 {name}, got {value}");
    }
    Some(())
}

fn rescale_factors(op: Op<'_>) -> Checked {
    let (cx, ([input, multiplier, shift], _)) = (op.cx(), signature(op)?);
    let (is_wide, element) = (op.attr("scale32")?.as_bool()?, multiplier.element(cx)?);
    let width = if is_wide { 32 } else { 16 };
    ensure!(
        op,
        element.integer_width(cx) == Some(width),
        "expect i{width} element type for multiplier for scale32={is_wide}, got {}",
        element.quoted(cx)
    );
    let shape = input.shape(cx)?;
    let channels = if op.attr("per_channel")?.as_bool()? { shape.last().copied() } else { Some(1) };
    ensure!(op, channels.is_some(), "requires input to be at least rank 1 when per_channel is true, but got rank 0");
    for (name, factors) in [("multiplier", multiplier), ("shift", shift)] {
        let ([count], channels) = (dims(cx, factors), channels?);
        let fits = count == DYNAMIC || count == channels;
        ensure!(op, fits, "expect shape of {{ {channels} }} for {name} input, got {{ {count} }}");
    }
    Some(())
}
