//! The verifiers of ops on whole tensors.

use ir::{Checked, DYNAMIC, Op, ensure, ensure_plain};
use verify::Hooks;

use super::encoding::Encoding;
use super::maps::level_sizes;
use crate::enum_attrs::keyword;
use crate::shaped::source_and_result;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("sparse_tensor.compress", compress),
        ("sparse_tensor.concatenate", concatenate),
        ("sparse_tensor.convert", convert),
        ("sparse_tensor.crd_translate", translate),
        ("sparse_tensor.lvl", level_size),
        ("sparse_tensor.reinterpret_map", reinterpret),
        ("sparse_tensor.reorder_coo", reorder),
        ("sparse_tensor.slice.offset", slice_dimension),
        ("sparse_tensor.slice.stride", slice_dimension),
    ]);
}

fn compress(op: Op<'_>) -> Checked {
    let levels = Encoding::of(op.cx(), op.operand("tensor")?.ty())?.levels.len();
    ensure!(op, levels == op.operand_group("lvlCoords").len() + 1, "incorrect number of coordinates");
    Some(())
}

fn concatenate(op: Op<'_>) -> Checked {
    let (cx, axis) = (op.cx(), op.int_attr("dimension")?.cast_unsigned());
    let result = op.result("result")?.ty().shape(cx)?;
    let inputs: Vec<&[i64]> = op.operands().types().map(|input| input.shape(cx)).collect::<Option<_>>()?;
    let rank = result.len();
    ensure_plain!(op, inputs.len() > 1, "Need at least two tensors to concatenate.");
    ensure_plain!(op, axis < rank as u64, "Concat-dimension is out of bounds for dimension-rank ({axis} >= {rank})");
    for (number, input) in inputs.iter().enumerate() {
        ensure_plain!(op, !input.contains(&DYNAMIC), "Input tensor ${number} has dynamic shape");
        ensure_plain!(
            op,
            input.len() == rank,
            "Input tensor ${number} has a different rank (rank={}) from the output tensor (rank={rank}).",
            input.len()
        );
    }
    for (dim, &size) in result.iter().enumerate() {
        let mut sizes = inputs.iter().map(|input| input[dim]);
        if dim as u64 == axis {
            ensure_plain!(
                op,
                size == DYNAMIC || sizes.map(i128::from).sum::<i128>() == size.into(),
                "The concatenation dimension of the output tensor should be the sum of all the concatenation \
                 dimensions of the input tensors."
            );
        } else {
            let size = if size == DYNAMIC { inputs[0][dim] } else { size };
            let fits = sizes.all(|other| other == size);
            ensure_plain!(op, fits, "All dimensions (expect for the concatenating one) should be equal.");
        }
    }
    Some(())
}

fn convert(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let (from, to) = (source.shape(cx)?, result.shape(cx)?);
    ensure_plain!(op, from.len() == to.len(), "unexpected conversion mismatch in rank");
    let is_slice = Encoding::of(cx, result).is_some_and(|encoding| !encoding.slices.is_empty());
    ensure_plain!(op, !is_slice, "cannot convert to a sparse tensor slice");
    for (dim, (&from, &to)) in from.iter().zip(to).enumerate() {
        ensure_plain!(op, from == to || to == DYNAMIC, "unexpected conversion mismatch in dimension {dim}");
    }
    Some(())
}

fn translate(op: Op<'_>) -> Checked {
    let encoding = Encoding::of_attr(op.cx(), op.attr("encoder")?)?;
    let (dims, levels) = (encoding.map.dims as usize, encoding.levels.len());
    let wanted = if keyword(op, "direction")? == "dim_to_lvl" { (dims, levels) } else { (levels, dims) };
    ensure_plain!(op, (op.operands().len(), op.results().len()) == wanted, "Coordinate rank mismatch with encoding");
    Some(())
}

fn level_size(op: Op<'_>) -> Checked {
    let level = op.operand("index")?.constant_int()?.cast_unsigned();
    let count = Encoding::of(op.cx(), op.operand("source")?.ty())?.levels.len();
    ensure_plain!(op, level < count as u64, "Level index exceeds the rank of the input sparse tensor");
    Some(())
}

fn same_widths(first: &Encoding<'_>, second: &Encoding<'_>) -> bool {
    (first.position_width, first.coordinate_width) == (second.position_width, second.coordinate_width)
}

fn reinterpret(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let (from, to) = (Encoding::of(cx, source)?, Encoding::of(cx, result)?);
    let rules = [
        ("Level rank", from.levels.len() == to.levels.len()),
        ("Level type", from.levels == to.levels),
        ("Crd/Pos width", same_widths(&from, &to)),
        ("Element type", source.element(cx) == result.element(cx)),
        ("Level size", level_sizes(&from.map, source.shape(cx)?) == level_sizes(&to.map, result.shape(cx)?)),
    ];
    let (broken, _) = rules.into_iter().find(|(_, holds)| !holds)?;
    op.error(format_args!("{broken} mismatch between source/dest tensors")).emit()
}

fn reorder(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    let (from, to) = (Encoding::of(cx, source)?, Encoding::of(cx, result)?);
    let is_coo = |encoding: &Encoding<'_>| {
        encoding.levels.split_first().is_some_and(|(first, rest)| {
            first.has_positions()
                && rest.iter().all(|level| level.is_singleton())
                && rest.last().unwrap_or(first).is_unique()
        })
    };
    ensure_plain!(op, is_coo(&from) && is_coo(&to), "Expected COO sparse tensors only");
    let fits = from.map == to.map || from.map.is_identity() && to.map.is_identity();
    ensure_plain!(op, fits, "Unmatched dim2lvl map between input and result COO");
    let fits = same_widths(&from, &to) && source.element(cx) == result.element(cx);
    ensure_plain!(op, fits, "Unmatched storage format between input and result COO");
    Some(())
}

fn slice_dimension(op: Op<'_>) -> Checked {
    let rank = op.operand("slice")?.ty().rank(op.cx())? as i64;
    ensure_plain!(op, (0..rank).contains(&op.int_attr("dim")?), "requested dimension out of bound");
    Some(())
}
