//! Fourier transforms and `resize`.

use ir::{Checked, DYNAMIC, Op, ensure, listed, quoted_types};
use verify::{Hooks, compatible_dims, compatible_shapes};

use super::windows::output_size;
use super::{constant_shape, dims, signature};
use crate::shaped::may_be_equal;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("tosa.fft2d", complex_transform).op("tosa.rfft2d", real_transform).op("tosa.resize", resize);
}

fn powers_of_two(op: Op<'_>, height: i64, width: i64) -> Checked {
    for (name, size) in [("height", height), ("width", width)] {
        let fits = size == DYNAMIC || size.cast_unsigned().is_power_of_two();
        ensure!(op, fits, "expected {name} to be a power of two, got {size}");
    }
    Some(())
}

fn complex_transform(op: Op<'_>) -> Checked {
    let ([real, imaginary], _) = signature(op)?;
    let (real, imaginary) = (dims::<3>(op.cx(), real), dims::<3>(op.cx(), imaginary));
    // MLIR checks a size only where both parts give it.
    powers_of_two(op, real[1].min(imaginary[1]), real[2].min(imaginary[2]))
}

fn real_transform(op: Op<'_>) -> Checked {
    let (cx, ([input], output), outputs) = (op.cx(), signature(op)?, op.results().types());
    ensure!(
        op,
        compatible_shapes(cx, outputs.clone()),
        "expected output shapes to match, got {}",
        quoted_types(cx, outputs)
    );
    let (from, to) = (dims::<3>(cx, input), dims::<3>(cx, output));
    powers_of_two(op, from[1], from[2])?;
    ensure!(
        op,
        compatible_dims(&from[..2], &to[..2]),
        "expected batch and height dimensions of input/output to match, got input={} output={}",
        input.quoted(cx),
        output.quoted(cx)
    );
    let fits = from[2] == DYNAMIC || may_be_equal(from[2] / 2 + 1, to[2]);
    ensure!(op, fits, "expected output width to be equal to input_width / 2 + 1, got {}", to[2]);
    Some(())
}

fn resize(op: Op<'_>) -> Checked {
    let (cx, ([input], output)) = (op.cx(), signature(op)?);
    let (scales, offsets, borders) = (constant_shape(op, 1)?, constant_shape(op, 2)?, constant_shape(op, 3)?);
    ensure!(op, scales.iter().all(|&scale| scale > 0), "expect all scale values to be > 0, got {}", listed(&scales));
    let (inputs, outputs) = (input.shape(cx)?, output.shape(cx)?);
    for (at, (name, axis)) in [("height", 'y'), ("width", 'x')].into_iter().enumerate() {
        let size = *inputs.get(at + 1)?;
        // A size of 1 may be broadcast.
        if may_be_equal(size, 1) {
            continue;
        }
        let [size, up, down, offset, border] =
            [size, *scales.get(2 * at)?, *scales.get(2 * at + 1)?, *offsets.get(at)?, *borders.get(at)?]
                .map(i128::from);
        let span = (size - 1) * up - offset + border;
        ensure!(
            op,
            span % down == 0,
            "expected (input_{name} - 1) * scale_{axis}_n - offset_{axis} + border_{axis} to be wholly divisible by \
             scale_{axis}_d, got (({size} - 1) * {up} - {offset} + {border}) / {down}"
        );
        output_size(op, name, span / down, *outputs.get(at + 1)?)?;
    }
    Some(())
}
