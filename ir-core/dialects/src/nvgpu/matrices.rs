//! The checks of matrix products by a warp or a warpgroup.

use ir::FloatKind::{BF16, F8E4M3FN, F8E5M2, F16, F32, TF32};
use ir::{Checked, Context, Op, Type, ensure, ensure_plain};
use verify::Hook;

use super::described;
use crate::nvvm::is_warpgroup_width;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("nvgpu.mma.sync", |op| warp_multiply(op, 1)),
    ("nvgpu.mma.sp.sync", sparse_multiply),
    ("nvgpu.warpgroup.mma", warpgroup_multiply),
    ("nvgpu.warpgroup.mma.store", store),
    ("nvgpu.warpgroup.mma.init.accumulator", accumulator),
];

const WARP_SIZE: i64 = 32;

fn sparse_multiply(op: Op<'_>) -> Checked {
    ensure!(op, matches!(op.int_attr("sparsitySelector"), None | Some(0 | 1)), "sparsity selector should be 0 or 1");
    let element = op.operand("matrixA")?.ty().element(op.cx())?;
    ensure_plain!(op, element != Type::F64, "f64 is not supported for sparse mode");
    warp_multiply(op, 2)
}

/// Matrix A holds one in `sparsity` of its elements.
fn warp_multiply(op: Op<'_>, sparsity: i64) -> Checked {
    let (cx, types) =
        (op.cx(), [op.operand("matrixA")?, op.operand("matrixB")?, op.operand("matrixC")?].map(|it| it.ty()));
    let element = types[0].element(cx)?;
    let is_supported = [Type::F64, Type::F32, Type::F16, Type::BF16].contains(&element)
        || matches!(element.integer_width(cx), Some(4 | 8));
    ensure_plain!(
        op,
        is_supported,
        "expected input data type (i4,i8,f16,bf16,tf32,f64) supported by {}",
        op.name_text()
    );
    for (name, ty) in ["A", "B", "C"].into_iter().zip(types) {
        ensure_plain!(op, ty.rank(cx)? == 2, "matrix{name} must be 2 dimensional vector");
    }
    let &[m, n, k, ..] = &op.attr("mmaShape")?.as_int_array(cx)?[..] else { return None };
    // A register holds 32 bits or one element, and a tile is 8 rows of four registers.
    let packed = (32 / i64::from(element.bit_width(cx)?)).max(1);
    let matrices = [
        ("A", m.checked_mul(k)?, (m / 8) * (k / (4 * packed)), packed, sparsity),
        ("B", k.checked_mul(n)?, (n / 8) * (k / (4 * packed)), packed, 1),
        ("C", m.checked_mul(n)?, (m / 8) * (n / 8), 2, 1),
    ];
    for ((name, elements, _, _, sparsity), ty) in matrices.into_iter().zip(types) {
        let fits = ty.element_count(cx)?.checked_mul(WARP_SIZE)? == elements / sparsity;
        ensure!(op, fits, "expected {elements} warp-wide matrix {name} elements");
    }
    ensure!(
        op,
        element == Type::F32 || !op.has_attr("tf32Enabled"),
        "expected tf32 tensor cores only for F32 operands"
    );
    for ((name, _, tiles, packed, sparsity), ty) in matrices.into_iter().zip(types) {
        ensure!(
            op,
            ty.shape(cx)? == [tiles / sparsity, packed],
            "expected matrix {name} to be shaped ({tiles} x {packed})"
        );
    }
    Some(())
}

fn is_supported_product(cx: &Context, [a, b, sum]: [Type; 3]) -> bool {
    let floats = (a.float_kind(cx), b.float_kind(cx), sum.float_kind(cx));
    let widths = (a.integer_width(cx), b.integer_width(cx), sum.integer_width(cx));
    matches!(widths, (Some(16), Some(16), Some(32)) | (Some(1), Some(1), Some(32)))
        || match floats {
            (Some(F16 | BF16), _, Some(F32 | F16)) | (Some(TF32), _, Some(F32)) => a == b,
            other => matches!(other, (Some(F8E5M2 | F8E4M3FN), Some(F8E5M2 | F8E4M3FN), Some(F32 | F16))),
        }
}

fn is_supported_width(cx: &Context, columns: i64, element: Type) -> bool {
    let is_integer = matches!(element.integer_width(cx), Some(1 | 8));
    let is_float = matches!(element.float_kind(cx), Some(BF16 | F16 | F32 | TF32 | F8E5M2 | F8E4M3FN));
    (is_integer || is_float) && is_warpgroup_width(columns, is_integer)
}

fn warpgroup_multiply(op: Op<'_>) -> Checked {
    let cx = op.cx();
    ensure!(
        op,
        !op.has_attr("transposeA") || op.has_attr("transposeB"),
        "supports non-transpose A (Row Major) and transpose B (Column Major) for the time being "
    );
    let [a, b, c] = ["descriptorA", "descriptorB", "matrixC"].map(|name| described(op.operand(name)?, op));
    let (a, b, c) = (a?, b?, c?);
    ensure!(op, c == described(op.result_at(0)?, op)?, "type of matrix C and matrix D must be the same");
    let (&[m, k], &[depth, n], &[rows, columns]) = (a.shape(cx)?, b.shape(cx)?, c.shape(cx)?) else {
        return op.op_error("has matrices A, B, C and D, they must be 2 dimensional").emit();
    };
    ensure!(op, k == depth, "2nd dim matrix-A ({k})!= 1st dim matrix-B ({depth} )");
    ensure!(op, m == rows, "1st dim matrix-A ( {m} )!= 1st dim matrix-C ( {rows} )");
    ensure!(op, n == columns, "2nd dim matrix-B ( {n} ) != 2nd dim matrix-C ( {columns} )");
    let elements @ [input, other, sum] = [a.element(cx)?, b.element(cx)?, c.element(cx)?];
    let product = || format!("{} += {} * {}", sum.quoted(cx), input.quoted(cx), other.quoted(cx));
    ensure!(op, is_supported_product(cx, elements), "{}, it is not supported.", product());
    ensure!(
        op,
        is_supported_width(cx, n, input),
        "has input type {} n is set to {n}, it is not supported",
        b.quoted(cx)
    );
    let is_lowered = sum == Type::F32 || [Type::F16, Type::BF16].contains(&input);
    ensure!(op, is_lowered, "hit a limitation: {}, it is not supported yet", product());
    Some(())
}

fn store(op: Op<'_>) -> Checked {
    let (cx, sums) = (op.cx(), described(op.operand("matrixD")?, op)?);
    ensure!(op, sums.element(cx)? == Type::F32, "hit a limitation: only f32 results for the time being");
    let (&[m, n, ..], &[rows, columns, ..]) = (sums.shape(cx)?, op.operand("dstMemref")?.ty().shape(cx)?) else {
        return None;
    };
    ensure!(
        op,
        (m, n) == (rows, columns),
        "results [{}][{n}] values. However, destination memref[{rows}][{columns}]  does not have same size as results",
        sums.quoted(cx)
    );
    Some(())
}

fn accumulator(op: Op<'_>) -> Checked {
    let (cx, sums) = (op.cx(), described(op.result_at(0)?, op)?);
    let &[m, n, ..] = sums.shape(cx)? else { return None };
    ensure!(
        op,
        m % 64 == 0 && is_supported_width(cx, n, sums.element(cx)?),
        "has type {}. It does not fit into warp-group level (wgmma) matrix multiplication instruction (or not supported yet)",
        sums.quoted(cx)
    );
    Some(())
}
