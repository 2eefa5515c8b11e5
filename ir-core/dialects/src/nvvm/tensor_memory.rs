//! The checks of `nvvm.tcgen05.*`.

use ir::{Checked, Op, Type, ensure_plain};
use verify::Hook;

use super::{has, space};
use crate::enum_attrs::keyword;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("nvvm.tcgen05.cp", copy),
    ("nvvm.tcgen05.ld", load),
    ("nvvm.tcgen05.st", |op| check_access(op, "input", op.operand("val")?.ty())),
    ("nvvm.tcgen05.mma", multiply),
    ("nvvm.tcgen05.mma.sp", multiply),
    ("nvvm.tcgen05.mma.block_scale", scaled_multiply),
    ("nvvm.tcgen05.mma.sp.block_scale", scaled_multiply),
];

fn copy(op: Op<'_>) -> Checked {
    let multicast = keyword(op, "multicast").unwrap_or("none");
    let (holds, fault) = match keyword(op, "shape")? {
        "shape_64x128b" => {
            (multicast.starts_with("warpx2"), "Shape 64x128b requires multicast warpx2_01_23 or warpx2_02_13")
        }
        "shape_32x128b" => (multicast == "warpx4", "Shape 32x128b requires multicast warpx4"),
        _ => (multicast == "none", "Invalid multicast type"),
    };
    ensure_plain!(op, holds, "{fault} for tcgen05.cp Op");
    Some(())
}

fn load(op: Op<'_>) -> Checked {
    let fits = !has(op, "offset") || keyword(op, "shape")? == "shape_16x32bx2";
    ensure_plain!(op, fits, "offset argument is only supported for shape 16x32bx2");
    check_access(op, "result type", op.result_at(0)?.ty())
}

fn check_access(op: Op<'_>, role: &str, data: Type) -> Checked {
    let (shape, length) = (keyword(op, "shape")?, data.element_count(op.cx()).unwrap_or(1));
    ensure_plain!(op, shape != "shape_16x32bx2" || has(op, "offset"), "shape 16x32bx2 requires offset argument");
    let least = match shape {
        "shape_16x128b" => 2,
        "shape_16x256b" => 4,
        _ => 1,
    };
    ensure_plain!(
        op,
        length >= least,
        "invalid {role} length {length} for shape {shape} in {} Op",
        op.name().mnemonic()
    );
    Some(())
}

fn multiply(op: Op<'_>) -> Checked {
    if let Some(lanes) = op.operand("disableOutputLane") {
        let length = lanes.ty().element_count(op.cx())?;
        let fits = length == if keyword(op, "ctaGroup")? == "cta_1" { 4 } else { 8 };
        ensure_plain!(op, fits, "Disable Output Lane of length {length} is incompatible with CtaGroupAttr");
    }
    if op.has_attr("aShift") {
        let is_in_memory = space(op, "matrixA").is_some();
        ensure_plain!(op, is_in_memory, "A-shift can be applied only when matrix A is in tensor memory");
        let collects = matches!(keyword(op, "collectorOp"), Some("fill" | "use"));
        ensure_plain!(op, !collects, "Cannot use collector buffer operation fill or use with ashift");
    }
    Some(())
}

fn scaled_multiply(op: Op<'_>) -> Checked {
    match (keyword(op, "kind")?, keyword(op, "blockScale").unwrap_or("default")) {
        ("mxf4nvf4", scale) => ensure_plain!(op, scale != "default", "mxf4nvf4 requires block scale attribute"),
        (kind, scale) => ensure_plain!(op, scale != "block16", "{kind} kind does not support block16 attribute"),
    }
    Some(())
}
