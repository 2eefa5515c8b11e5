//! The three transforms of a Winograd convolution F(m, r), which turns tiles of `m + r - 1` inputs into `m` outputs.

use ir::{Checked, DYNAMIC, Op, ensure};
use verify::{Hooks, compatible_dims};

use super::shape_of;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("linalg.winograd_filter_transform", verify_filter);
    hooks.op("linalg.winograd_input_transform", verify_input);
    hooks.op("linalg.winograd_output_transform", verify_output);
}

/// `m`, `r` and the size of a tile.
fn sizes(op: Op<'_>) -> Option<(i64, i64, i64)> {
    let (m, r) = *[(2, 3), (4, 3), (2, 5)].get(usize::try_from(op.enum_attr("fmr")?).ok()?)?;
    Some((m, r, m + r - 1))
}

fn expect_output(op: Op<'_>, expected: &[i64]) -> Checked {
    ensure!(op, compatible_dims(expected, shape_of(op, "output")?), "the output shape is not expected");
    Some(())
}

fn verify_filter(op: Op<'_>) -> Checked {
    let (&[filters, height, width, channels], (_, r, tile)) = (shape_of(op, "filter")?, sizes(op)?) else {
        return None;
    };
    ensure!(op, height == r || height == 1, "expect filter height either equals to r or 1");
    ensure!(op, width == r || width == 1, "expect filter width either equals to r or 1");
    ensure!(op, height == r || width == r, "expect either filter height or width equals to r");
    let transformed = |size| if size == r { tile } else { 1 };
    expect_output(op, &[transformed(height), transformed(width), channels, filters])
}

fn verify_input(op: Op<'_>) -> Checked {
    let (&[batch, height, width, channels], (m, r, tile)) = (shape_of(op, "input")?, sizes(op)?) else { return None };
    let &[tile_height, tile_width, ..] = shape_of(op, "output")? else { return None };
    // The size of a tile along a dimension, and their number.
    let tiled = |size: i64, written: i64| match size {
        DYNAMIC => (tile, DYNAMIC),
        _ if written == 1 => (1, size),
        _ => (tile, (size - (r - 1)) / m),
    };
    let (rows, columns) = (tiled(height, tile_height), tiled(width, tile_width));
    expect_output(op, &[rows.0, columns.0, rows.1, columns.1, batch, channels])
}

fn verify_output(op: Op<'_>) -> Checked {
    let &[height, width, rows, columns, batch, filters] = shape_of(op, "value")? else { return None };
    let (m, _, tile) = sizes(op)?;
    let joined = |noun: &str, size: i64, tiles: i64| match (size, tiles) {
        (DYNAMIC, _) | (_, DYNAMIC) => Some(DYNAMIC),
        (1, _) => Some(tiles),
        _ if size == tile => tiles.checked_mul(m),
        _ => op.op_error(format_args!("expect input {noun} equals to input tile size")).emit(),
    };
    expect_output(op, &[batch, joined("height", height, rows)?, joined("width", width, columns)?, filters])
}
