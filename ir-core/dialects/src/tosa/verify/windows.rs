//! Convolutions and pooling.

use ir::{Checked, DYNAMIC, FloatKind, Op, Type, ensure, listed, op_name};
use verify::Hooks;

use super::quantized::{stores_alike, zero_point};
use super::{array, dims, keeps_elements, signature};
use crate::shaped::may_be_equal;
use crate::tosa::types::stored;

pub(super) fn register(hooks: &mut Hooks) {
    let convolutions = ops![conv2d conv3d depthwise_conv2d transpose_conv2d];
    hooks
        .op(convolutions, convolution_elements)
        .op(convolutions, convolution_accumulator)
        .op(ops![conv2d conv3d depthwise_conv2d], convolution_sizes)
        .op("tosa.transpose_conv2d", transposed_sizes)
        .op("tosa.max_pool2d", keeps_elements)
        .op(ops![avg_pool2d max_pool2d], pooling_sizes)
        .op("tosa.avg_pool2d", average_elements);
}

/// What MLIR's messages call a spatial dimension, its axis, and its two ends.
struct Axis {
    size: &'static str,
    letter: char,
    before: &'static str,
    after: &'static str,
}

const AXES: [Axis; 3] = [
    Axis { size: "depth", letter: 'd', before: "front", after: "back" },
    Axis { size: "height", letter: 'y', before: "top", after: "bottom" },
    Axis { size: "width", letter: 'x', before: "left", after: "right" },
];

/// The entries of an attribute, none of which may be below `least`.
fn at_least<'a>(op: Op<'a>, name: &str, least: i64) -> Option<&'a [i64]> {
    let (values, noun) = (op.dense_array_attr(name)?, if name == "pad" { "padding" } else { name });
    let fits = values.iter().all(|&value| value >= least);
    ensure!(op, fits, "expect all {noun} values to be >= {least}, got {}", listed(values));
    Some(values)
}

/// That an output has a place for the first window and for each of the `steps` after it.
pub(super) fn output_size(op: Op<'_>, name: &str, steps: i128, output: i64) -> Checked {
    let size = steps + 1;
    let fits = output == DYNAMIC || size == output.into();
    ensure!(op, fits, "calculated output {name} did not match expected: calculated={size}, expected={output}");
    Some(())
}

fn convolution_elements(op: Op<'_>) -> Checked {
    let (cx, ([input, weight, bias, input_zp, weight_zp], output)) = (op.cx(), signature(op)?);
    let [input, weight, bias, output] = [input, weight, bias, output].map(|ty| stored(cx, ty));
    let require = |holds: bool, rule: &str, first: Type, second: Type| {
        ensure!(op, holds, "expect both {rule}, got {} and {}", first.quoted(cx), second.quoted(cx));
        Some(())
    };
    let are_floats = bias.is_float(cx) && output.is_float(cx);
    require(!are_floats || bias == output, "bias and result to have same element type", bias, output)?;
    let is_f8 = |ty: Type| matches!(ty.float_kind(cx), Some(FloatKind::F8E5M2 | FloatKind::F8E4M3FN));
    let fits = input == weight || !is_f8(input) && !is_f8(weight);
    require(fits, "input and weight to have same element type", input, weight)?;
    require(input.is_float(cx) == weight.is_float(cx), "input and weight to be float or not together", input, weight)?;
    stores_alike(op, "input", input, input_zp)?;
    stores_alike(op, "weight", weight, weight_zp)?;
    zero_point(op, "input", 3)?;
    zero_point(op, "weight", 4)
}

fn convolution_accumulator(op: Op<'_>) -> Checked {
    let (cx, input) = (op.cx(), stored(op.cx(), op.operand_at(0)?.ty()));
    let accumulator = op.type_attr("acc_type")?;
    let (tensor, wanted, fits) = match (input.integer_width(cx), input.float_kind(cx)) {
        (Some(8), _) => ("i8", "i32", accumulator == Type::I32),
        (Some(16), _) => ("i16", "i48", accumulator.integer_width(cx) == Some(48)),
        (_, Some(FloatKind::F8E5M2 | FloatKind::F8E4M3)) => ("f8", "f16", accumulator == Type::F16),
        _ => return float_accumulator(op, input, accumulator),
    };
    ensure!(op, fits, "accumulator type for {tensor} tensor is not {wanted}");
    Some(())
}

fn float_accumulator(op: Op<'_>, input: Type, accumulator: Type) -> Checked {
    let (wanted, fits) = match input {
        Type::F16 => ("f16/f32", matches!(accumulator, Type::F16 | Type::F32)),
        Type::BF16 | Type::F32 => ("f32", accumulator == Type::F32),
        _ => return Some(()),
    };
    ensure!(op, fits, "accumulator type for {} tensor is not {wanted}", input.show(op.cx()));
    Some(())
}

fn convolution_sizes(op: Op<'_>) -> Checked {
    let (cx, ([input, weight, bias], output)) = (op.cx(), signature(op)?);
    let (pads, strides, dilations) =
        (at_least(op, "pad", 0)?, at_least(op, "stride", 1)?, at_least(op, "dilation", 1)?);
    let output = output.shape(cx)?;
    if let Some((input, weight)) = input.shape(cx).zip(weight.shape(cx)) {
        let kernels = weight.get(usize::from(!op.is(op_name!("tosa.depthwise_conv2d")))..)?;
        for (at, axis) in AXES.iter().skip(AXES.len().checked_sub(strides.len())?).enumerate() {
            let (&input, &kernel) = (input.get(at + 1)?, kernels.get(at)?);
            if input == DYNAMIC || kernel == DYNAMIC {
                continue;
            }
            let [input, kernel, first, last, stride, dilation] =
                [input, kernel, *pads.get(2 * at)?, *pads.get(2 * at + 1)?, strides[at], *dilations.get(at)?]
                    .map(i128::from);
            let (span, Axis { size, letter, before, after }) =
                (input - 1 + first + last - (kernel - 1) * dilation, axis);
            ensure!(
                op,
                span % stride == 0,
                "expected input_{size} - 1 + pad_{before} + pad_{after} - (kernel_{size} - 1) * dilation_{letter} \
                 to be wholly divisible by stride_{letter}, got \
                 ({input} - 1 + {first} + {last} - ({kernel} - 1) * {dilation}) / {stride}"
            );
            output_size(op, size, span / stride, *output.get(at + 1)?)?;
        }
    }
    bias_channels(op, bias, *output.last()?)
}

fn bias_channels(op: Op<'_>, bias: Type, channels: i64) -> Checked {
    let [bias] = dims(op.cx(), bias);
    let fits = bias == 1 || may_be_equal(bias, channels);
    ensure!(op, fits, "bias channels expected to be equal to output channels ({channels}) or 1, got {bias}");
    Some(())
}

fn transposed_sizes(op: Op<'_>) -> Checked {
    let (cx, ([input, weight, bias], output)) = (op.cx(), signature(op)?);
    let (strides, pads) = (array::<2>(op, "stride")?, array::<4>(op, "out_pad")?);
    let fits = strides.iter().all(|&stride| stride >= 1);
    ensure!(op, fits, "expect all stride values to be >= 1, got [{}]", listed(&strides));
    let [inputs, kernels, outputs] = [input, weight, output].map(|ty| dims::<4>(cx, ty));
    let axes = || AXES[1..].iter().zip(['H', 'W']).enumerate();
    for (at, (axis, name)) in axes() {
        for (end, pad) in [(axis.before, pads[2 * at]), (axis.after, pads[2 * at + 1])] {
            let kernel = kernels[at + 1];
            let fits = kernel == DYNAMIC || pad > -kernel;
            ensure!(op, fits, "expected out_pad_{end} > -K{name}, but got: out_pad_{end}={pad} and K{name}={kernel}");
        }
    }
    for (at, (Axis { letter, before, after, .. }, name)) in axes() {
        let is_known = weight.shape(cx).is_some() && inputs[at + 1] != DYNAMIC && outputs[at + 1] != DYNAMIC;
        let [input, kernel, output, stride, first, last] =
            [inputs[at + 1], kernels[at + 1], outputs[at + 1], strides[at], pads[2 * at], pads[2 * at + 1]]
                .map(i128::from);
        ensure!(
            op,
            !is_known || output == (input - 1) * stride + first + last + kernel,
            "dimension mismatch: expected O{name} == (I{name} - 1) * stride_{letter} + out_pad_{before} + \
             out_pad_{after} + K{name}, but got {output} != ({input} - 1) * {stride} + {first} + {last} + {kernel}"
        );
    }
    bias_channels(op, bias, outputs[3])
}

fn pooling_sizes(op: Op<'_>) -> Checked {
    let (cx, ([input], output)) = (op.cx(), signature(op)?);
    let (kernels, strides, pads) = (at_least(op, "kernel", 1)?, at_least(op, "stride", 1)?, at_least(op, "pad", 0)?);
    let along = |at: usize| Some([*kernels.get(at)?, *strides.get(at)?, *pads.get(2 * at)?, *pads.get(2 * at + 1)?]);
    for (at, Axis { size, letter, before, after }) in AXES[1..].iter().enumerate().rev() {
        let [kernel, _, first, last] = along(at)?;
        ensure!(
            op,
            first < kernel && last < kernel,
            "expected {before}/{after} padding to be less than the {size} of the kernel, got pad_{before}={first}, \
             pad_{after}={last}, kernel_{letter}={kernel}"
        );
    }
    let (inputs, outputs) = (dims::<4>(cx, input), dims::<4>(cx, output));
    for (at, Axis { size, letter, before, after }) in AXES[1..].iter().enumerate() {
        if inputs[at + 1] == DYNAMIC || output.shape(cx).is_none() {
            continue;
        }
        let (input, [kernel, stride, first, last]) = (i128::from(inputs[at + 1]), along(at)?.map(i128::from));
        let span = input + first + last - kernel;
        ensure!(
            op,
            span % stride == 0,
            "expected input_{size} + pad_{before} + pad_{after} - kernel_{letter} to be wholly divisible by \
             stride_{letter}, got ({input} + {first} + {last} - {kernel}) / {stride}"
        );
        output_size(op, size, span / stride, outputs[at + 1])?;
    }
    Some(())
}

fn average_elements(op: Op<'_>) -> Checked {
    let (cx, ([input, input_zp, output_zp], output)) = (op.cx(), signature(op)?);
    let (element, accumulator) = (stored(cx, input), op.type_attr("acc_type")?);
    ensure!(op, !element.is_integer(cx) || accumulator == Type::I32, "accumulator type for integer tensor is not i32");
    float_accumulator(op, element, accumulator)?;
    stores_alike(op, "input", input, input_zp)?;
    stores_alike(op, "output", output, output_zp)?;
    zero_point(op, "input", 1)?;
    zero_point(op, "output", 2)
}
