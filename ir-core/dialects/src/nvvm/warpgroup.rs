//! The check of `nvvm.wgmma.mma_async`.

use ir::{Checked, Op, ensure};
use verify::Hook;

use super::extent;
use crate::enum_attrs::keyword;
use crate::llvm::types::as_struct;

pub(super) const ALL: &[(&str, Hook)] = &[("nvvm.wgmma.mma_async", multiply)];

/// Whether a warpgroup can compute a product with this many columns.
pub(crate) fn is_warpgroup_width(columns: i64, of_integers: bool) -> bool {
    (8..=256).contains(&columns) && columns % if of_integers && columns > 32 { 16 } else { 8 } == 0
}

fn multiply(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let Some(output) = as_struct(cx, op.result_at(0)?.ty()) else {
        return op.op_error("expected results to be struct").emit();
    };
    if let Some(odd) =
        output.members.iter().find(|ty| output.members.get(0).is_some_and(|first| ty.differs_from(first)))
    {
        return op
            .op_error(format_args!("all elements in struct must be same type but there is {}", odd.quoted(cx)))
            .emit();
    }
    let (a, b, d) = (keyword(op, "typeA")?, keyword(op, "typeB")?, keyword(op, "typeD")?);
    ensure!(op, matches!(d, "f32" | "f16" | "s32"), "does not support the given output type {d}");
    let negates = ["scaleA", "scaleB"].into_iter().any(|scale| keyword(op, scale) == Some("neg"));
    ensure!(op, d != "s32" || !negates, "has s32 output, scaleA and scaleB cannot be neg");
    let (is_supported, depth) = match a {
        "f16" | "bf16" => (b == a && d != "s32", 16),
        "tf32" => (b == a && d == "f32", 8),
        "u8" | "s8" => (matches!(b, "u8" | "s8") && d == "s32", 32),
        "b1" => (b == a && d == "s32", 256),
        "e4m3" | "e5m2" => (matches!(b, "e4m3" | "e5m2") && d != "s32", 32),
        _ => (false, 0),
    };
    ensure!(op, is_supported, "{d} += {a} * {b}, it is not supported.");
    ensure!(op, extent(op, "m")? == 64, "shape 'm' must be 64");
    ensure!(op, extent(op, "k")? == depth, "shape 'k' must be {depth} for input type {a}");
    let n = extent(op, "n")?;
    ensure!(op, is_warpgroup_width(n, d == "s32"), "has input type {a} n is set to {n}, it is not supported.");
    let (layout_a, layout_b) = (keyword(op, "layoutA")?, keyword(op, "layoutB")?);
    ensure!(
        op,
        matches!(a, "f16" | "bf16") || (layout_a, layout_b) == ("row", "col"),
        "given layouts layout_a = {layout_a} and layout_b = {layout_b} for input types {a} and {b} requires transpose. \
         However, this is only supported for: f16 and bf16"
    );
    let (wanted, found) = (n / if d == "f16" { 4 } else { 2 }, output.members.len());
    ensure!(op, wanted == found as i64, "results {wanted}, however output struct has {found} elements");
    ensure!(
        op,
        d == "s32" || keyword(op, "satfinite") != Some("satfinite"),
        " `satfinite` can be only used with s32 accumulator, however the current accumulator is {d}"
    );
    Some(())
}
