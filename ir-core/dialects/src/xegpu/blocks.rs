//! The checks of the ops on descriptors of contiguous blocks.

use ir::{Checked, Op, Severity, Type, ensure, listed};
use verify::Hook;

use super::types::Descriptor;
use super::{READS, WRITES, check_hints};

pub(super) const ALL: &[(&str, Hook)] = &[
    ("xegpu.create_nd_tdesc", create),
    ("xegpu.update_nd_offset", update),
    ("xegpu.prefetch_nd", prefetch),
    ("xegpu.load_nd", load),
    ("xegpu.store_nd", store),
];

fn checked_block(op: Op<'_>, ty: Type) -> Option<Descriptor> {
    let block = Descriptor::of(op.cx(), ty)?;
    ensure!(op, block.chunk.is_none(), "Expects a non-scattered TensorDesc.");
    Some(block)
}

fn descriptor_type(op: Op<'_>) -> Option<Type> {
    Some(op.operand("TensorDesc")?.ty())
}

fn offset_count(op: Op<'_>) -> usize {
    op.dense_array_attr("const_offsets").map_or(0, <[i64]>::len)
}

fn check_offsets(op: Op<'_>, block: &Descriptor) -> Checked {
    let fits = [0, block.shape.len()].contains(&offset_count(op));
    ensure!(op, fits, "Mismatched ranks between offsets and tensor descriptor");
    Some(())
}

fn create(op: Op<'_>) -> Checked {
    let (cx, source, ty) = (op.cx(), op.operand("source")?.ty(), op.result_at(0)?.ty());
    let block = Descriptor::of(cx, ty)?;
    block.check_space(op)?;
    let [rank, strides] = ["const_shape", "const_strides"]
        .map(|name| op.dense_array_attr(name).map(<[i64]>::len).or(source.rank(cx)).unwrap_or(0));
    let is_shaped = !source.is_integer(cx) || (rank > 0 && strides > 0);
    ensure!(op, is_shaped, "expecting strides and shape to be present for integer source.");
    ensure!(
        op,
        rank == strides && [0, rank].contains(&offset_count(op)),
        "Expecting the rank of shape, strides, offsets, and source (if source is a memref) should match with each other."
    );
    ensure!(
        op,
        block.shape.len() <= rank,
        "Expecting the TensorDesc rank is not greater than the ranks of shape, strides, offsets or the memref source."
    );
    let fits = source.element(cx).is_none_or(|element| element == block.element);
    ensure!(op, fits, "TensorDesc should have the same element type with the source if it is a memref.");
    checked_block(op, ty).map(drop)
}

fn update(op: Op<'_>) -> Checked {
    ensure!(op, checked_block(op, descriptor_type(op)?)?.shape.len() == offset_count(op), "Invalid number of offsets.");
    Some(())
}

fn prefetch(op: Op<'_>) -> Checked {
    let block = checked_block(op, descriptor_type(op)?)?;
    check_hints(op, READS)?;
    check_offsets(op, &block)
}

fn checked_access(op: Op<'_>, hints: [&str; 2]) -> Option<Descriptor> {
    let block = checked_block(op, descriptor_type(op)?)?;
    ensure!(op, block.shape.len() <= 2, "Expects a 1D or 2D TensorDesc.");
    check_hints(op, hints).map(|()| block)
}

/// That a value is either one lane's share of the block or has the shape that `whole` works out.
fn check_value(
    op: Op<'_>,
    role: &str,
    value: Type,
    block: &Descriptor,
    whole: impl FnOnce() -> Option<Vec<i64>>,
) -> Checked {
    let (shape, shown) = (value.shape(op.cx())?, descriptor_type(op)?.quoted(op.cx()));
    let elements = block.shape.iter().copied().try_fold(block.array_length, i64::checked_mul)?;
    if let &[share] = shape
        && share < elements
    {
        block.check_has_no_layout(op)?;
        let fits = elements.checked_rem(share)? == 0;
        ensure!(op, fits, "{role} shape [{share}] is not a valid distribution for tensor descriptor {shown}");
        return Some(());
    }
    ensure!(op, whole()? == shape, "{role} shape [{}] is not consistent with tensor descriptor {shown}", listed(shape));
    check_offsets(op, block)
}

fn load(op: Op<'_>) -> Checked {
    let (block, value) = (checked_access(op, READS)?, op.result_at(0)?.ty());
    let warn = |message| op.error(message).severity(Severity::Warning).emit::<()>().unwrap_or(());
    check_value(op, "Result", value, &block, || {
        let mut shape = block.shape.clone();
        if let Some(order) = op.dense_array_attr("transpose") {
            match order.iter().map(|dim| shape.get(usize::try_from(*dim).ok()?).copied()).collect() {
                Some(transposed) => shape = transposed,
                None => warn("Invalid transpose attr. It is ignored."),
            }
        }
        match shape[..] {
            _ if !op.has_attr("packed") => {}
            [rows, columns] => {
                let packed = *value.shape(op.cx())?.last()?;
                shape = vec![rows.checked_div(packed)?, columns, packed];
            }
            _ => warn("Invalid Packed Attr. It is ignored (available for 2D TensorDesc only)."),
        }
        Some((block.array_length > 1).then_some(block.array_length).into_iter().chain(shape).collect())
    })
}

fn store(op: Op<'_>) -> Checked {
    let block = checked_access(op, WRITES)?;
    ensure!(op, block.array_length <= 1, "array length is not supported by store_nd.");
    check_value(op, "Value", op.operand("value")?.ty(), &block, || Some(block.shape.clone()))
}
