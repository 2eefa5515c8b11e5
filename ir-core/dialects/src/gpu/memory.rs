//! The checks of the ops that allocate, copy and load.

use ir::{Checked, Context, Op, Type, def_name, ensure, ensure_plain};
use verify::{Hooks, compatible_shape};

use super::types::Matrix;
use crate::enum_attrs::keyword_of;
use crate::shaped::{check_dynamic_sizes, has_unit_inner_stride, layout_symbols};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("gpu.alloc", alloc),
        ("gpu.memcpy", copy),
        ("gpu.dynamic_shared_memory", dynamic_shared_memory),
        ("gpu.subgroup_mma_load_matrix", load_matrix),
        ("gpu.subgroup_mma_store_matrix", store_matrix),
        ("gpu.subgroup_mma_compute", multiply_matrices),
    ]);
}

/// The keyword of a memref's `#gpu.address_space`, if it has one.
pub(crate) fn address_space(cx: &Context, memref: Type) -> Option<&str> {
    keyword_of(cx, memref.memory_space(cx).filter(|space| space.is(cx, def_name!("gpu.address_space")))?)
}

/// Whether a memref is in the memory that a workgroup shares, by name or by the number that NVIDIA and AMD give it.
pub(crate) fn is_workgroup_memory(cx: &Context, memref: Type) -> bool {
    memref.memory_space(cx).and_then(|space| space.as_int(cx)) == Some(3)
        || address_space(cx, memref) == Some("workgroup")
}

fn alloc(op: Op<'_>) -> Checked {
    let ty = op.result("memref")?.ty();
    check_dynamic_sizes(op, ty, "dynamicSizes")?;
    let fits = op.operand_group("symbolOperands").len() == layout_symbols(op.cx(), ty)?;
    ensure!(op, fits, "symbol operand count does not equal memref symbol count");
    Some(())
}

fn copy(op: Op<'_>) -> Checked {
    let (cx, from, to) = (op.cx(), op.operand("src")?.ty(), op.operand("dst")?.ty());
    ensure!(op, from.element(cx) == to.element(cx), "arguments have incompatible element type");
    ensure!(op, compatible_shape(cx, from, to), "arguments have incompatible shape");
    Some(())
}

fn dynamic_shared_memory(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    ensure!(op, address_space(cx, ty) == Some("workgroup"), "address space must be address_space<workgroup>");
    ensure!(op, !ty.has_static_shape(cx), "result memref type must be memref<?xi8, #gpu.address_space<workgroup>>");
    Some(())
}

fn matrix<'a>(op: Op<'a>, name: &str) -> Option<Matrix<'a>> {
    Matrix::of(op.cx(), op.operand(name)?.ty())
}

fn check_rows_are_dense(op: Op<'_>, name: &str, role: &str) -> Checked {
    let is_dense = has_unit_inner_stride(op.cx(), op.operand(name)?.ty())?;
    ensure_plain!(op, is_dense, "expected {role} memref most minor dim must have unit stride");
    Some(())
}

fn load_matrix(op: Op<'_>) -> Checked {
    check_rows_are_dense(op, "srcMemref", "source")
}

fn store_matrix(op: Op<'_>) -> Checked {
    check_rows_are_dense(op, "dstMemref", "destination")?;
    let is_accumulator = matrix(op, "src")?.role == "COp";
    ensure_plain!(op, is_accumulator, "expected the operand matrix being stored to have 'COp' operand type");
    Some(())
}

fn multiply_matrices(op: Op<'_>) -> Checked {
    let (a, b, c) = (matrix(op, "opA")?, matrix(op, "opB")?, matrix(op, "opC")?);
    ensure_plain!(op, [a.role, b.role, c.role] == ["AOp", "BOp", "COp"], "operands must be in the order AOp, BOp, COp");
    let (&[m, k], &[rows, n]) = (a.shape, b.shape) else { return None };
    ensure_plain!(op, k == rows && c.shape == [m, n], "operand shapes do not satisfy matmul constraints");
    Some(())
}
