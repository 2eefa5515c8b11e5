//! The checks of the ops on matrices in registers and in shared memory.

use ir::{Checked, Op, Type, ensure, ensure_plain};
use verify::Hook;

use super::layouts::Layout;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("xegpu.dpas", multiply),
    ("xegpu.convert_layout", convert),
    ("xegpu.load_matrix", |op| access(op, op.result_at(0)?.ty())),
    ("xegpu.store_matrix", |op| access(op, op.operand("data")?.ty())),
];

fn multiply(op: Op<'_>) -> Checked {
    let (cx, right, sum) = (op.cx(), op.operand("rhs")?.ty(), op.result_at(0)?.ty());
    ensure!(
        op,
        op.operand("acc").is_none_or(|acc| acc.ty() == sum),
        "Expecting the acc type to be the same as result."
    );
    match (op.operand("lhs")?.ty().shape(cx)?, right.shape(cx)?, sum.shape(cx)?) {
        ([_], [count], [_]) => {
            let packed = 32_u32.checked_div(right.element(cx)?.bit_width(cx)?)?;
            ensure!(op, count.checked_rem(packed.into())? == 0, "Expecting B operand to be a multiple of 32 bits.");
        }
        ([m, k], [depth, n, packed @ ..], [rows, columns]) if packed.len() <= 1 => {
            ensure!(op, depth.checked_mul(*packed.first().unwrap_or(&1))? == *k, "K-dimension mismatch.");
            ensure!(op, m == rows, "M-dimension mismatch.");
            ensure!(op, n == columns, "N-dimension mismatch.");
        }
        _ => op
            .op_error("expecting lhs and result to be a 2D vector, and rhs to be either 2D or 3D (packed) vector.")
            .emit()?,
    }
    Some(())
}

fn layout(op: Op<'_>, name: &str) -> Option<Layout> {
    Layout::of(op.cx(), op.attr(name)?)
}

fn convert(op: Op<'_>) -> Checked {
    let (input, target) = (layout(op, "input_layout")?, layout(op, "target_layout")?);
    let are_alike = input.is_for_workgroup == target.is_for_workgroup;
    ensure!(op, are_alike, "expected input layout and target layout be WgLayout or SgLayout at the same time.");
    let shape = op.operand("source")?.ty().shape(op.cx())?;
    for (role, layout) in [("input", input), ("target", target)] {
        ensure!(op, layout.distributes(shape), "invalid {role} layout, data cannot be evenly distributed.");
    }
    Some(())
}

fn access(op: Op<'_>, data: Type) -> Checked {
    let (cx, memory, is_block_io) = (op.cx(), op.operand("mem_desc")?.ty(), op.has_attr("subgroup_block_io"));
    let Some(shape) = data.shape(cx) else {
        ensure_plain!(op, !is_block_io, "subgroup_block_io are only allowed when result is a VectorType.");
        return Some(());
    };
    let &[rows, columns] = &memory.param(cx, "shape")?.as_int_array(cx)?[..] else {
        return op.error("mem_desc must be 2D.").emit();
    };
    let setting = |name| memory.param(cx, "mem_layout")?.param(cx, "attrs")?.entry(cx, name)?.as_int_array(cx);
    let strides = setting("stride").unwrap_or_else(|| vec![columns, 1]);
    if let Some(layout) = layout(op, "layout").filter(|layout| is_block_io && !layout.lane_data.is_empty()) {
        let is_contiguous = layout.lane_data.iter().rev().skip(1).all(|size| *size == 1);
        ensure_plain!(op, is_contiguous, "With subgroup_block_io, accessed data must be contiguous and coalesced.");
        let block = setting("block").filter(|block| !block.is_empty()).unwrap_or_else(|| vec![rows, columns]);
        for ((lanes, size), stride) in layout.lane_layout.into_iter().zip(block).zip(&strides) {
            ensure_plain!(op, lanes == size, "With subgroup_block_io, the block shape must match the lane layout.");
            let fits = lanes == 1 || *stride == 1;
            ensure_plain!(op, fits, "With subgroup_block_io, the distributed dimensions must be contiguous.");
        }
    }
    match *shape {
        [m, n] => ensure_plain!(op, m <= rows && n <= columns, "data shape must not exceed mem_desc shape."),
        _ => ensure_plain!(
            op,
            !is_block_io || strides.first() != Some(&1),
            "mem_desc should be row major when subgroup_block_io is set."
        ),
    }
    Some(())
}
