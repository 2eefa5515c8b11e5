//! The checks of matrix products.

use ir::FloatKind::{F4E2M1FN, F8E4M3FN, F8E8M0FNU};
use ir::{Checked, Op, Type, ensure};
use verify::Hook;

use super::elements;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("amdgpu.wmma", wmma),
    ("amdgpu.scaled_wmma", scaled_wmma),
    ("amdgpu.mfma", mfma),
    ("amdgpu.sparse_mfma", sparse_mfma),
];

const WAVE_SIZE: i64 = 64;

/// The types of both factors and of the sum.
fn matrices(op: Op<'_>) -> Option<[Type; 3]> {
    Some([op.operand("sourceA")?.ty(), op.operand("sourceB")?.ty(), op.operand("destC")?.ty()])
}

fn float_width(op: Op<'_>, ty: Type) -> Option<u32> {
    Some(ty.element_or_self(op.cx()).float_kind(op.cx())?.width())
}

fn wmma(op: Op<'_>) -> Checked {
    let (cx, [a, b, sum]) = (op.cx(), matrices(op)?);
    let (shown_a, shown_b) = (a.quoted(cx), b.quoted(cx));
    ensure!(
        op,
        a.element_count(cx) == b.element_count(cx),
        "source vectors have different lengths: {shown_a} vs. {shown_b}"
    );
    let is_float = float_width(op, sum).is_some();
    let kind = if is_float { "float" } else { "int" };
    ensure!(op, float_width(op, a).is_some() == is_float, "expected {kind} sources with {kind} destination");
    let fits = float_width(op, a) == Some(8) || a.element(cx) == b.element(cx);
    ensure!(op, fits, "source element types must match (except for fp8/bf8) but have {shown_a} and {shown_b}");
    if is_float {
        ensure!(op, !op.has_attr("clamp"), "clamp flag is not supported for float types");
        let is_unsigned = op.has_attr("unsignedA") || op.has_attr("unsignedB");
        ensure!(op, !is_unsigned, "unsigned flags are not supported for float types");
    }
    Some(())
}

fn scaled_wmma(op: Op<'_>) -> Checked {
    let (cx, m) = (op.cx(), op.int_attr("m").filter(|m| matches!(m, 16 | 32))?);
    let [(length_a, a), (length_b, b), (sums, _)] = matrices(op)?.map(|ty| elements(cx, ty));
    let is_four_bits = |ty: Type| ty.float_kind(cx) == Some(F4E2M1FN);
    ensure!(op, sums == m / 2, "expected output vector of length {} but got {sums}", m / 2);
    ensure!(op, m == 16 || is_four_bits(a) || is_four_bits(b), "32x16x128 only supports fp4 element types");
    for (name, length, wanted) in [("A", length_a, 4 * m), ("B", length_b, 64)] {
        ensure!(op, length == wanted, "for {m}x16x128, source{name} must have {wanted} elements but got {length}");
    }
    ensure!(op, m == 16 || op.int_attr("a_first_scale_lane")? == 0, "for 32x16x128, a_first_scale_lane must be 0");
    let (scale_a, scale_b) = (op.operand("scaleA")?.ty().element(cx)?, op.operand("scaleB")?.ty().element(cx)?);
    let are_scales = [scale_a, scale_b].iter().all(|scale| matches!(scale.float_kind(cx), Some(F8E8M0FNU | F8E4M3FN)));
    ensure!(op, are_scales, "scale operands must have f8 element types (E8M0FNU or E4M3FN)");
    // Unless both scales are powers of two, exactly the matrices of four bits have the finer scale.
    let is_fine = [scale_a, scale_b].map(|scale| scale.float_kind(cx) == Some(F8E4M3FN));
    let [a_shown, b_shown, scale_a, scale_b] = [a, b, scale_a, scale_b].map(|ty| ty.quoted(cx));
    ensure!(
        op,
        is_fine == [false; 2] || is_fine == [a, b].map(is_four_bits),
        "invalid combination of matrix and scale types: sourceA={a_shown}, scaleA={scale_a}, sourceB={b_shown}, \
         scaleB={scale_b}"
    );
    Some(())
}

/// That each lane of the wave has its share of a factor and of the sum.
fn check_shares(op: Op<'_>, sources: i64, sums: i64) -> Checked {
    let rows = op.int_attr("m")?.checked_mul(op.int_attr("blocks").unwrap_or(1))?;
    for (role, columns, found) in [("source", "k", sources), ("result", "n", sums)] {
        let wanted = rows.checked_mul(op.int_attr(columns)?)? / WAVE_SIZE;
        ensure!(op, found == wanted, "expected {wanted} {role} values for this operation but got {found}");
    }
    Some(())
}

fn mfma(op: Op<'_>) -> Checked {
    let (cx, [a, b, sum]) = (op.cx(), matrices(op)?);
    let ((length, element), (sums, sum)) = (elements(cx, a), elements(cx, sum));
    let is_small = |ty| float_width(op, ty).is_some_and(|width| width <= 8);
    if is_small(a) {
        ensure!(op, is_small(b), "expected both source operands to have small-float elements if one does");
        ensure!(op, length == elements(cx, b).0, "expected both small-float source vectors to have the same length");
    } else {
        ensure!(op, a == b, "expected both non-small-float source operand types to match exactly");
    }
    // A wide integer stands for its bytes.
    let packed = element.integer_width(cx).filter(|width| matches!(width, 32 | 64)).map_or(1, |width| width / 8);
    check_shares(op, length.checked_mul(packed.into())?, sums)?;
    let [broadcast, block] = ["cbsz", "abid"].map(|name| op.int_attr(name).unwrap_or(0) as u32);
    if sum == Type::F64 {
        for (name, is_permuted) in [("B", op.enum_attr("blgp").unwrap_or(0) != 0), ("A", broadcast != 0)] {
            ensure!(op, !is_permuted, "double-precision ops do not support permuting lanes of {name}");
        }
    }
    ensure!(op, block < 1_u32.checked_shl(broadcast)?, "block ID for permuting A (abid) must be below 2 ** cbsz");
    let negates = ["negateA", "negateB", "negateC"].into_iter().any(|flag| op.has_attr(flag));
    ensure!(op, sum == Type::F64 || !negates, "negation flags only available for double-precision operations");
    Some(())
}

fn sparse_mfma(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let [(kept, sparse), (length, dense), (sums, _)] = matrices(op)?.map(|ty| elements(cx, ty));
    ensure!(
        op,
        length == kept.checked_mul(2)?,
        "expected dense source operand to have exactly double the number of elements of the sparse source operand"
    );
    let fits = sparse == dense || [sparse, dense].map(|ty| float_width(op, ty)) == [Some(8); 2];
    ensure!(op, fits, "expected source operands to have the same element type");
    let (bits, sets, choices, index) =
        if sparse.bit_width(cx)? == 8 { (8, 2, "0 or 1", Type::I16) } else { (16, 4, "between 0 and 3", Type::I8) };
    let fits = op.int_attr("cbsz").unwrap_or(0) != 0 || (0..sets).contains(&op.int_attr("abid").unwrap_or(0));
    ensure!(op, fits, "ABID must be {choices} for {bits}-bit source data");
    let (wanted, found) = (cx.vector_type(&[sets], index), op.operand("sparseIdx")?.ty());
    ensure!(
        op,
        elements(cx, found) == (sets, index),
        "expected {} sparse indices for {bits}-bit source data, but got {}",
        wanted.show(cx),
        found.quoted(cx)
    );
    check_shares(op, length, sums)
}
