//! The checks of `nvvm.wmma.*`, `nvvm.ldmatrix` and `nvvm.stmatrix`.

use ir::{Checked, Op, Type, ensure};
use verify::Hook;

use super::{GENERIC, GLOBAL, Registers, SHARED, extent, space};
use crate::enum_attrs::keyword;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("nvvm.wmma.load", load),
    ("nvvm.wmma.store", store),
    ("nvvm.wmma.mma", multiply),
    ("nvvm.ldmatrix", load_matrix),
    ("nvvm.stmatrix", store_matrix),
];

/// The registers of the fragment `a`, `b` or `c`, if the hardware has one of this element type in the op's shape.
fn fragment(op: Op<'_>, role: &str, element: &str) -> Option<Registers> {
    let shape = [op.int_attr("m")?, op.int_attr("n")?, op.int_attr("k")?];
    let is_usual = matches!(shape, [16, 16, 16] | [32, 8, 16] | [8, 32, 16]);
    let is_input = role != "c";
    Some(match (element, is_input) {
        ("f16", _) if is_usual => Registers(if is_input { 8 } else { 4 }, op.cx().vector_type(&[2], Type::F16)),
        ("s8" | "u8", true) if is_usual => Registers(shape[usize::from(role == "b")] as usize / 8, Type::I32),
        ("s32", false) if is_usual => Registers(8, Type::I32),
        ("f32", false) if is_usual || shape == [16, 16, 8] => Registers(8, Type::F32),
        ("tf32", true) if shape == [16, 16, 8] => Registers(4, Type::I32),
        ("f64", _) if shape == [8, 8, 4] => Registers(if is_input { 1 } else { 2 }, Type::F64),
        _ => return op.op_error("invalid attribute combination").emit(),
    })
}

fn check_result(op: Op<'_>, registers: Registers) -> Checked {
    let (cx, Registers(count, ty)) = (op.cx(), registers);
    let fits = op.result_at(0)?.ty() == registers.as_struct(cx);
    ensure!(op, fits, "expected destination type is a structure of {count} elements of type {}", ty.quoted(cx));
    Some(())
}

fn is_addressable(op: Op<'_>) -> Option<bool> {
    Some(matches!(space(op, "ptr")?, GENERIC | GLOBAL | SHARED))
}

fn load(op: Op<'_>) -> Checked {
    ensure!(op, is_addressable(op)?, "expected source pointer in memory space 0, 1, 3");
    match fragment(op, keyword(op, "frag")?, keyword(op, "eltype")?)? {
        Registers(1, Type::F64) => {
            ensure!(op, op.result_at(0)?.ty() == Type::F64, "expected destination type to be f64")
        }
        registers => check_result(op, registers)?,
    }
    Some(())
}

fn store(op: Op<'_>) -> Checked {
    ensure!(op, is_addressable(op)?, "expected operands to be a source pointer in memory space 0, 1, 3");
    let (Registers(count, ty), data) = (fragment(op, "c", keyword(op, "eltype")?)?, op.operand_group("args"));
    ensure!(op, data.len() == count, "expected {count} data operands");
    ensure!(op, data.types().all(|found| found == ty), "expected data operands of type {}", ty.quoted(op.cx()));
    Some(())
}

fn multiply(op: Op<'_>) -> Checked {
    let (input, sum) = (keyword(op, "eltypeA")?, keyword(op, "eltypeB")?);
    ensure!(op, matches!(input, "s8" | "u8") == (sum == "s32"), "invalid attribute combination");
    let parts = [fragment(op, "a", input)?, fragment(op, "b", input)?, fragment(op, "c", sum)?];
    let count: usize = parts.iter().map(|part| part.0).sum();
    ensure!(op, op.operands().len() == count, "expected {count} arguments");
    for (index, (found, wanted)) in op.operands().types().zip(parts.into_iter().flat_map(Registers::types)).enumerate()
    {
        ensure!(op, found == wanted, "expected argument {index} to be of type {}", wanted.quoted(op.cx()));
    }
    check_result(op, parts[2])
}

fn load_matrix(op: Op<'_>) -> Checked {
    const PACKED: &str = "b8x16.b4x16_p64 or b8x16.b6x16_p32";
    let (m, n, element) = (extent(op, "m")?, extent(op, "n")?, keyword(op, "eltType")?);
    let (layout, element_fits, elements) = match (m, n) {
        (8, 8) => (None, element == "b16", ["b16", ""]),
        (8, 16) => (Some("row"), element.starts_with("b8x16"), ["", PACKED]),
        (16, 16) => (Some("col"), element != "b16", ["b8, ", PACKED]),
        _ => return op.op_error("expected shape to be 8x8, 8x16 or 16x16").emit(),
    };
    let (number, numbers) = (op.int_attr("num")?, if m == 16 { "1 or 2" } else { "1, 2 or 4" });
    let fits = matches!(number, 1 | 2) || (number == 4 && m == 8);
    ensure!(op, fits, "expected num attribute to be {numbers} for {m}x{n} matrix");
    let fits = layout.is_none() || layout == keyword(op, "layout");
    ensure!(op, fits, "expected layout to be {} for {m}x{n} matrix", layout?);
    ensure!(op, element_fits, "expected element type to be {} for {m}x{n} matrix", elements.concat());
    match (number * m / 8) as usize {
        1 => ensure!(op, op.result_at(0)?.ty() == Type::I32, "expected destination type is i32"),
        count => ensure!(
            op,
            op.result_at(0)?.ty() == Registers(count, Type::I32).as_struct(op.cx()),
            "expected destination type is a structure of {count} elements of type i32"
        ),
    }
    Some(())
}

fn store_matrix(op: Op<'_>) -> Checked {
    ensure!(op, matches!(op.operand_group("sources").len(), 1 | 2 | 4), "expected num attribute to be 1, 2 or 4");
    let (m, element) = (extent(op, "m")?, keyword(op, "eltType")?);
    ensure!(op, matches!(m, 8 | 16) && extent(op, "n")? == 8, "expected shape to be 8x8 or 16x8");
    let wanted = if m == 8 { "B16" } else { "B8" };
    ensure!(op, element.eq_ignore_ascii_case(wanted), "expected element type to be {wanted} for {m}x8 matrix");
    ensure!(op, m == 8 || keyword(op, "layout")? == "col", "expected layout to be col for 16x8 matrix");
    Some(())
}
