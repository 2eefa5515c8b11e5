//! The checks of `nvvm.convert.*`.

use ir::FloatKind::{self, F4E2M1FN, F6E2M3FN, F6E3M2FN, F8E4M3FN, F8E5M2, F8E8M0FNU};
use ir::{Checked, Op, ensure, ensure_plain};
use verify::Hook;

use super::{has, is_set};
use crate::enum_attrs::keyword;

const F4: &[FloatKind] = &[F4E2M1FN];
const F6: &[FloatKind] = &[F6E2M3FN, F6E3M2FN];
const F8: &[FloatKind] = &[F8E4M3FN, F8E5M2];

pub(super) const ALL: &[(&str, Hook)] = &[
    ("nvvm.convert.float.to.tf32", to_tf32),
    ("nvvm.convert.f32x2.to.f4x2", |op| check_format(op, F4)),
    ("nvvm.convert.f32x4.to.f4x4", |op| check_format(op, F4)),
    ("nvvm.convert.f4x2.to.f16x2", |op| check_format(op, F4)),
    ("nvvm.convert.f32x2.to.f6x2", |op| check_format(op, F6)),
    ("nvvm.convert.f32x4.to.f6x4", |op| check_format(op, F6)),
    ("nvvm.convert.f6x2.to.f16x2", |op| check_format(op, F6)),
    ("nvvm.convert.f16x2.to.f8x2", |op| check_format(op, F8)),
    ("nvvm.convert.f32x4.to.f8x4", |op| check_format(op, F8)),
    ("nvvm.convert.f8x2.to.f16x2", |op| check_format(op, F8)),
    ("nvvm.convert.f8x2.to.bf16x2", |op| check_format(op, &[F8E8M0FNU])),
    ("nvvm.convert.bf16x2.to.f8x2", bf16_to_f8),
    ("nvvm.convert.f32x2.to.f8x2", f32_to_f8),
    ("nvvm.convert.f32x2.to.f16x2", to_half),
    ("nvvm.convert.f32x2.to.bf16x2", to_half),
];

/// "conversions from A to B", as the op's name has them.
fn conversions(op: Op<'_>) -> String {
    format!("conversions from {}", op.name_text().trim_start_matches("nvvm.convert.").replace('.', " "))
}

fn rounding(op: Op<'_>) -> &str {
    keyword(op, "rnd").unwrap_or("none")
}

fn narrow_format(op: Op<'_>) -> Option<Option<FloatKind>> {
    Some(op.type_attr("dstTy").or_else(|| op.type_attr("srcType"))?.float_kind(op.cx()))
}

fn check_format(op: Op<'_>, allowed: &[FloatKind]) -> Checked {
    ensure!(
        op,
        narrow_format(op)?.is_some_and(|format| allowed.contains(&format)),
        "Only '{}' {} supported for {}.",
        allowed.iter().map(|format| format.keyword()).collect::<Vec<_>>().join("' and '"),
        if allowed.len() == 1 { "type is" } else { "types are" },
        conversions(op)
    );
    Some(())
}

fn to_tf32(op: Op<'_>) -> Checked {
    let is_supported = matches!(rounding(op), "rn" | "rz" | "rna");
    ensure_plain!(op, is_supported, "Only {{rn,rz,rna}} rounding modes supported for ConvertFloatToTF32Op.");
    ensure_plain!(op, rounding(op) != "rna" || !is_set(op, "relu"), "Relu not supported with rna rounding mode.");
    Some(())
}

fn check_directed_rounding(op: Op<'_>, subject: &str) -> Checked {
    ensure!(op, matches!(rounding(op), "rz" | "rp"), "Only RZ and RP rounding modes are supported for {subject}");
    Some(())
}

fn bf16_to_f8(op: Op<'_>) -> Checked {
    check_format(op, &[F8E8M0FNU])?;
    check_directed_rounding(op, "conversions from bf16x2 to f8x2.")
}

fn f32_to_f8(op: Op<'_>) -> Checked {
    if narrow_format(op)? == Some(F8E8M0FNU) {
        check_directed_rounding(op, "conversions from f32x2 to 'f8E8M0FNU' type")?;
        ensure!(op, !is_set(op, "relu"), "relu not supported for conversions to 'f8E8M0FNU' type");
        return Some(());
    }
    ensure!(
        op,
        F8.iter().any(|format| narrow_format(op) == Some(Some(*format))),
        "Only 'f8E4M3FN', 'f8E5M2', and 'f8E8M0FNU' types are supported for conversions from f32x2 to f8x2"
    );
    let subject = "conversions from f32x2 to 'f8E4M3FN' and 'f8E5M2' types";
    ensure!(op, rounding(op) == "rn", "Only RN rounding mode is supported for {subject}");
    ensure!(op, keyword(op, "sat") == Some("satfinite"), "Only SATFINITE saturation mode is supported for {subject}");
    Some(())
}

fn to_half(op: Op<'_>) -> Checked {
    let has_bits = has(op, "random_bits");
    match rounding(op) {
        "rs" => ensure!(op, has_bits, "random_bits is required for RS rounding mode."),
        "rn" | "rz" => ensure!(op, !has_bits, "random_bits not supported for RN and RZ rounding modes."),
        _ => op
            .op_error(format_args!("Only RN, RZ, and RS rounding modes are supported for {}.", conversions(op)))
            .emit()?,
    }
    Some(())
}
