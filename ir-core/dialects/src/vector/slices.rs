//! `vector.extract_strided_slice` and `vector.insert_strided_slice`.

use std::iter::repeat_n;

use ir::{Checked, Op, ensure};

use super::{Vector, vector_type};
use crate::Hooks;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.verify.whole_ops(&[("vector.extract_strided_slice", extract), ("vector.insert_strided_slice", insert)]);
}

fn numbers(op: Op<'_>, name: &str) -> Option<Vec<i64>> {
    op.attr(name)?.as_int_array(op.cx())
}

/// That each value is an offset into its dimension if `least` is 0, or a size that fits in it if `least` is 1.
fn check_confined(op: Op<'_>, name: &str, values: impl Iterator<Item = i64>, shape: &[i64], least: i64) -> Checked {
    for (dim, (value, size)) in values.zip(shape).enumerate() {
        let end = size.saturating_add(least);
        let fits = (least..end).contains(&value);
        ensure!(op, fits, "expected {name} dimension {dim} to be confined to [{least}, {end})");
    }
    Some(())
}

fn check_unit_strides(op: Op<'_>, strides: &[i64]) -> Checked {
    ensure!(op, strides.iter().all(|stride| *stride == 1), "expected strides to be confined to [1, 2)");
    Some(())
}

/// That a slice has all of a scalable dimension.
fn check_whole(op: Op<'_>, dim: usize, size: i64, whole: i64) -> Checked {
    ensure!(
        op,
        size == whole,
        "expected size at idx={dim} to match the corresponding base size from the input vector ({size} vs {whole})"
    );
    Some(())
}

fn extract(op: Op<'_>) -> Checked {
    let (cx, source) = (op.cx(), Vector::operand(op, "source")?);
    let (offsets, sizes, strides) = (numbers(op, "offsets")?, numbers(op, "sizes")?, numbers(op, "strides")?);
    let have_one_length = offsets.len() == sizes.len() && offsets.len() == strides.len();
    ensure!(op, have_one_length, "expected offsets, sizes and strides attributes of same size");
    ensure!(op, offsets.len() <= source.rank(), "expected offsets attribute of rank no greater than vector rank");
    check_confined(op, "offsets", offsets.iter().copied(), source.shape, 0)?;
    check_confined(op, "sizes", sizes.iter().copied(), source.shape, 1)?;
    check_unit_strides(op, &strides)?;
    let ends = offsets.iter().zip(&sizes).map(|(offset, size)| offset.saturating_add(*size));
    check_confined(op, "sum(offsets, sizes)", ends, source.shape, 1)?;

    let dims = source.dims().enumerate().map(|(dim, (size, scalable))| (*sizes.get(dim).unwrap_or(&size), scalable));
    let expected = vector_type(cx, dims, source.element);
    ensure!(op, op.result_at(0)?.ty() == expected, "expected result type to be {}", expected.quoted(cx));
    let mut scalable = sizes.iter().zip(source.dims()).enumerate().filter(|(_, (_, (_, scalable)))| *scalable);
    scalable.try_for_each(|(dim, (&size, (whole, _)))| check_whole(op, dim, size, whole))
}

fn insert(op: Op<'_>) -> Checked {
    let (source, dest) = (Vector::operand(op, "valueToStore")?, Vector::operand(op, "dest")?);
    let (offsets, strides) = (numbers(op, "offsets")?, numbers(op, "strides")?);
    ensure!(op, offsets.len() == dest.rank(), "expected offsets of same size as destination vector rank");
    ensure!(op, strides.len() == source.rank(), "expected strides of same size as source vector rank");
    ensure!(op, source.rank() <= dest.rank(), "expected source rank to be no greater than destination rank");
    check_confined(op, "offsets", offsets.iter().copied(), dest.shape, 0)?;
    check_unit_strides(op, &strides)?;
    let leading = dest.rank() - source.rank();
    let sizes = repeat_n(&1, leading).chain(source.shape);
    let ends = offsets.iter().zip(sizes).map(|(offset, size)| offset.saturating_add(*size));
    check_confined(op, "sum(offsets, source vector shape)", ends, dest.shape, 1)?;

    for (dim, ((size, scalable), (whole, dest_scalable))) in source.dims().zip(dest.dims().skip(leading)).enumerate() {
        ensure!(op, scalable == dest_scalable, "mismatching scalable flags (at source vector idx={dim})");
        if scalable {
            check_whole(op, dim, size, whole)?;
        }
    }
    Some(())
}
