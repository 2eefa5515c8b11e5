//! The checks of `nvvm.mma.*`.

use ir::{Checked, Op, Type, ensure, listed};
use smallvec::{SmallVec, smallvec};
use verify::Hook;

use super::mma_syntax::{INPUT_TYPES, MATRICES, is_sparse, ptx_type};
use super::{Registers, extent};
use crate::enum_attrs::keyword;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("nvvm.mma.sync", multiply),
    ("nvvm.mma.sp.sync", multiply),
    ("nvvm.mma.block_scale", scaled_multiply),
    ("nvvm.mma.sp.block_scale", scaled_multiply),
];

type Choices = SmallVec<[Registers; 2]>;

/// What one instruction takes and gives.
struct Variant {
    a: Registers,
    b: Registers,
    sums: Choices,
    results: Choices,
}

fn shape(op: Op<'_>) -> Option<[i64; 3]> {
    Some([extent(op, "m")?, extent(op, "n")?, extent(op, "k")?])
}

/// How many columns of a type fill a tile of 8 rows, if there are instructions with 16 rows for it.
fn tile_depth(input: &str, is_sparse: bool) -> Option<i64> {
    match input {
        "tf32" => Some(4),
        "f16" | "bf16" => Some(8),
        "s8" | "u8" => Some(16),
        "e4m3" | "e5m2" | "e3m2" | "e2m3" | "e2m1" if is_sparse => Some(32),
        "s4" | "u4" => Some(32),
        "b1" if !is_sparse => Some(128),
        _ => None,
    }
}

fn variant(op: Op<'_>, input: &str, shape: [i64; 3]) -> Option<Variant> {
    let (half, is_sparse) = (op.cx().vector_type(&[2], Type::F16), is_sparse(op.name()));
    let is_integer = matches!(input, "s4" | "u4" | "s8" | "u8" | "b1");
    let sums = |rows: usize| -> Choices {
        match input {
            "f64" => smallvec![Registers(2, Type::F64)],
            _ if is_integer => smallvec![Registers(rows / 4, Type::I32)],
            _ => smallvec![Registers(32 / rows, half), Registers(64 / rows, Type::F32)],
        }
    };
    let register = match input {
        "f16" => half,
        "f64" => Type::F64,
        _ => Type::I32,
    };
    let depth = tile_depth(input, is_sparse);
    let (a, b) = match shape {
        [8, 8, 4] if input == "f16" => (2, 2),
        [8, 8, 4] if input == "f64" => (1, 1),
        [8, 8, k] if is_integer && k == depth? => (1, 1),
        [16, 8, k] if k % depth? == 0 => match (k / depth?, is_sparse) {
            (tiles @ (1 | 2), false) => (2 * tiles as usize, tiles as usize),
            (2, true) => (2, 2),
            (4, true) if !input.starts_with('e') => (4, 4),
            _ => return None,
        },
        _ => return None,
    };
    let sums = sums(shape[0] as usize);
    let results = sums.iter().copied().filter(|sum| sum.1 != half || !matches!(input, "tf32" | "bf16")).collect();
    Some(Variant { a: Registers(a, register), b: Registers(b, register), sums, results })
}

fn multiply(op: Op<'_>) -> Checked {
    let (cx, input, shape, result) = (op.cx(), keyword(op, INPUT_TYPES[0])?, shape(op)?, op.result_at(0)?.ty());
    if shape[0] == 16 {
        if tile_depth(input, is_sparse(op.name())).is_none() {
            return op.error(format_args!("invalid shape or multiplicand type: {input}")).emit();
        }
        let types = [op.operand_group("operandC").types().next(), Some(result)].map(|ty| ptx_type(cx, ty?, true));
        ensure!(op, !matches!(types, [Some(c), Some(d)] if c != d), "ctype does not match dtype");
    }
    let Some(Variant { a, b, sums, results }) = variant(op, input, shape) else {
        return op.op_error(format_args!("unimplemented variant for MMA shape <{}>", listed(&shape))).emit();
    };
    for ((matrix, group), choices) in MATRICES.into_iter().zip([&[a], &[b], &sums[..]]) {
        let found = op.operand_group(group).types();
        ensure!(
            op,
            choices.iter().any(|choice| choice.types().eq(found.clone())),
            "Could not match types for the {matrix} operands; expected one of {} but got {}",
            choices.iter().map(|choice| format!("{}x{}", choice.0, choice.1.show(cx))).collect::<Vec<_>>().join(" "),
            syntax::show_types(cx, &found.collect::<Vec<_>>())
        );
    }
    let results: verify::Types = results.iter().map(|choice| choice.as_struct(cx)).collect();
    ensure!(
        op,
        results.contains(&result),
        "Could not match allowed types for the result; expected one of {} but got {}",
        syntax::show_types(cx, &results),
        result.show(cx)
    );
    match input {
        "b1" => ensure!(op, op.has_attr("b1Op"), "op requires b1Op attribute"),
        "s4" | "u4" | "s8" | "u8" => {
            ensure!(op, op.has_attr("intOverflowBehavior"), "op requires intOverflowBehavior attribute");
        }
        _ => {}
    }
    ensure!(
        op,
        (keyword(op, "layoutA")?, keyword(op, "layoutB")?) == ("row", "col") || (shape, input) == ([8, 8, 4], "f16"),
        "requires layoutA = #nvvm.mma_layout<row> and layoutB = #nvvm.mma_layout<col> for shape <{}> with element types \
         {input} and {}. Only m8n8k4 with f16 supports other layouts.",
        listed(&shape),
        keyword(op, INPUT_TYPES[1])?
    );
    Some(())
}

fn scaled_multiply(op: Op<'_>) -> Checked {
    let (is_sparse, [m, n, k]) = (is_sparse(op.name()), shape(op)?);
    ensure!(op, !is_sparse || op.has_attr("orderedMetadata"), "'orderedMetadata' attribute is mandatory");
    let (depth, prefix) = if is_sparse { (64, "sparse ") } else { (32, "") };
    ensure!(
        op,
        (m, n) == (16, 8) && (k == depth || k == 2 * depth),
        "unsupported Geom for {prefix}mma with block scaling"
    );
    let (kind, size, format) = (keyword(op, "kind")?, keyword(op, "scaleVecSize")?, keyword(op, "blockScaleFormat")?);
    let require = |holds: bool, subject: &str, suffix: &str| {
        ensure!(op, holds, "unsupported {subject} for mma.m16n8k{k}{suffix}");
        Some(())
    };
    if k == depth {
        let holds = (kind, size, format) == ("mxf8f6f4", "x1", "ue8m0");
        return require(holds, "Kind, ScaleVecSize and BlockScaleFormat attributes", "");
    }
    let are_four_bits = INPUT_TYPES.iter().all(|input| keyword(op, input) == Some("e2m1"));
    require(are_four_bits, "MMATypes attribute", ".(mxf4nvf4|mxf4)")?;
    require(kind != "mxf8f6f4", "Kind attribute", "")?;
    if kind == "mxf4" {
        require(size == "x2", "ScaleVecSize attribute", ".mxf4")?;
        return require(format == "ue8m0", "BlockScaleFormat attribute", ".mxf4");
    }
    let holds = matches!((size, format), ("x2", "ue8m0") | ("x4", "ue4m3"));
    require(holds, "ScaleVecSize and BlockScaleFormat attributes", ".mxf4nvf4")
}
