//! The checks of the ops that pack values into registers or move them between lanes.

use ir::{Attr, Checked, Op, ensure};
use verify::Hook;

use crate::enum_attrs::keyword;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("amdgpu.packed_trunc_2xfp8", pack),
    ("amdgpu.packed_stoch_round_fp8", pack),
    ("amdgpu.packed_scaled_trunc", pack),
    ("amdgpu.scaled_ext_packed_matrix", unpack_matrix),
    ("amdgpu.dpp", permute),
    ("amdgpu.permlane_swap", swap),
];

fn pack(op: Op<'_>) -> Checked {
    ensure!(op, op.operand("existing")?.ty() == op.result_at(0)?.ty(), "existing values must have same type as result");
    Some(())
}

fn unpack_matrix(op: Op<'_>) -> Checked {
    let (block, lane, byte) =
        (op.int_attr("blockSize")?, op.int_attr("firstScaleLane")?, op.int_attr("firstScaleByte")?);
    if op.operand("source")?.ty().element(op.cx())?.bit_width(op.cx())? == 8 {
        let fits = block != 16 || matches!((lane, byte), (0, 0) | (16, 2));
        ensure!(
            op,
            fits,
            "blockSize of 16 can only have (firstScaleLane, firstScaleByte) be (0, 0) or (16, 2) for f8."
        );
    } else {
        let other = block / 16;
        let fits = byte == 0 || byte == other;
        ensure!(op, fits, "blockSize of {block} can only have firstScaleByte be 0 or {other} for f4 and f6.");
    }
    Some(())
}

fn permute(op: Op<'_>) -> Checked {
    let (cx, argument) = (op.cx(), op.attr("permArgument"));
    let fits = op.operand("src")?.ty().bit_width(cx).is_none_or(|width| width <= 64);
    ensure!(op, fits, "integer and floating point types larger than 64 bits are not supported");
    match keyword(op, "kind")? {
        "quad_perm" => {
            let lanes = argument.and_then(|lanes| lanes.as_array(cx)).unwrap_or_default();
            ensure!(op, lanes.len() == 4, "quad_perm attribute must have exactly 4 elements");
            let fits = lanes.iter().filter_map(|lane| lane.as_int(cx)).all(|lane| (0..4).contains(&lane));
            ensure!(op, fits, "Each element of quad_perm must be in the range [0, 3]");
        }
        kind @ ("row_shl" | "row_shr" | "row_ror") => {
            ensure!(op, argument.is_some(), "Attribute '{kind}' value not specified");
            ensure!(op, (1..16).contains(&argument?.as_int(cx)?), "Attribute value must be between 1 and 15");
        }
        _ => ensure!(
            op,
            argument? == Attr::UNIT,
            "Expected unit attribute for permArgument, but found non-trivial argument"
        ),
    }
    Some(())
}

fn swap(op: Op<'_>) -> Checked {
    ensure!(op, matches!(op.int_attr("row_length")?, 16 | 32), "row_length attribute must either be 16 or 32.");
    Some(())
}
