//! Fortran's transformational intrinsics.

use ir::{Checked, Op, Severity, ensure, op_name};
use verify::Hooks;

use super::{may_have_same_extents, object};
use crate::fir::types::{FirType, Kind};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op(["hlfir.all", "hlfir.any"], logical_reduction)
        .op("hlfir.count", count)
        .op(["hlfir.sum", "hlfir.product", "hlfir.maxval", "hlfir.minval", "hlfir.maxloc", "hlfir.minloc"], mask)
        .op(["hlfir.sum", "hlfir.product"], numeric_reduction)
        .op(["hlfir.maxval", "hlfir.minval"], extremum)
        .op(["hlfir.maxloc", "hlfir.minloc"], location)
        .op("hlfir.dot_product", dot_product)
        .op(["hlfir.matmul", "hlfir.matmul_transpose"], matmul)
        .op("hlfir.transpose", transpose)
        .op(["hlfir.cshift", "hlfir.eoshift"], shift)
        .op("hlfir.reshape", reshape)
        .complete("hlfir.count");
}

/// Whether a reduction of the operand `name` leaves an array.
fn keeps_dimensions(op: Op<'_>, name: &str) -> Option<bool> {
    Some(op.operand("dim").is_some() && object(op, name)?.rank() > 1)
}

fn drops_one_dimension(op: Op<'_>, name: &str) -> Checked {
    let rank = FirType::of_result(op)?.rank();
    ensure!(op, rank > 0, "result must be an array");
    ensure!(op, rank + 1 == object(op, name)?.rank(), "result rank must be one less than {}", name.to_uppercase());
    Some(())
}

/// The result is a scalar that passes the test, or an expression with one dimension less than the operand `name`.
fn reduction(op: Op<'_>, name: &str, is_scalar: fn(FirType<'_>) -> bool, wanted: &str) -> Checked {
    let result = FirType::of_result(op)?;
    if result.kind == Kind::Expr && keeps_dimensions(op, name)? {
        return drops_one_dimension(op, name);
    }
    ensure!(op, is_scalar(result), "result must be of {wanted} type");
    Some(())
}

fn logical_reduction(op: Op<'_>) -> Checked {
    reduction(op, "mask", |ty| ty.kind == Kind::Logical, "logical")
}

fn count(op: Op<'_>) -> Checked {
    let wanted = if FirType::of_result(op)?.kind == Kind::Expr { "numerical array" } else { "numerical scalar" };
    reduction(op, "mask", |ty| ty.is_numeric(), wanted)
}

fn numeric_reduction(op: Op<'_>) -> Checked {
    reduction(op, "array", |ty| ty.is_numeric(), "numerical scalar")
}

fn mask(op: Op<'_>) -> Checked {
    let rank = object(op, "mask").map_or(0, FirType::rank);
    if rank == 0 || rank == object(op, "array")?.rank() {
        return Some(());
    }
    // Flang refuses the op, but calls this a warning, and tests expect it as one.
    op.error("MASK must be conformable to ARRAY").severity(Severity::Warning).emit()
}

fn extremum(op: Op<'_>) -> Checked {
    let result = FirType::of_result(op)?;
    if result.kind != Kind::Expr || result.scalar().kind != Kind::Char || keeps_dimensions(op, "array")? {
        return numeric_reduction(op);
    }
    ensure!(op, !result.is_array(), "result must be scalar character");
    Some(())
}

fn location(op: Op<'_>) -> Checked {
    let (result, has_dimension) = (FirType::of_result(op)?, op.operand("dim").is_some());
    if has_dimension && object(op, "array")?.rank() == 1 {
        ensure!(op, result.is_integer(), "result must be scalar integer");
        return Some(());
    }
    ensure!(op, result.kind == Kind::Expr, "result must be of numerical expr type");
    ensure!(op, result.is_array(), "result must be an array");
    ensure!(op, result.scalar().is_integer(), "result must have integer elements");
    if has_dimension {
        return drops_one_dimension(op, "array");
    }
    ensure!(op, result.rank() == 1, "result rank must be 1");
    Some(())
}

fn dot_product(op: Op<'_>) -> Checked {
    ensure!(op, object(op, "lhs")?.rank() == 1 && object(op, "rhs")?.rank() == 1, "both arrays must have rank 1");
    let result = FirType::of_result(op)?;
    let fits = result.is_numeric() || result.kind == Kind::Logical;
    ensure!(op, fits, "the result must be of scalar numerical or logical type");
    Some(())
}

fn matmul(op: Op<'_>) -> Checked {
    let (left, right, transposes) = (object(op, "lhs")?, object(op, "rhs")?, op.is(op_name!("hlfir.matmul_transpose")));
    let fits = (left.rank() == 2 || (left.rank() == 1 && !transposes)) && matches!(right.rank(), 1 | 2);
    ensure!(op, fits, "array must have either rank 1 or rank 2");
    ensure!(op, left.rank() == 2 || right.rank() == 2, "at least one array must have rank 2");
    let are_alike = (left.scalar().kind == Kind::Logical) == (right.scalar().kind == Kind::Logical);
    ensure!(op, transposes || are_alike, "if one array is logical, so should the other be");
    Some(())
}

fn transpose(op: Op<'_>) -> Checked {
    let are_matrices = object(op, "array")?.rank() == 2 && FirType::of_result(op)?.rank() == 2;
    ensure!(op, are_matrices, "input and output arrays should have rank 2");
    Some(())
}

/// Characters may differ in length. If they differ in KIND, Flang says so before it gives the `message`.
fn have_same_elements(op: Op<'_>, a: FirType<'_>, b: FirType<'_>, message: &str) -> Checked {
    let (a, b) = (a.scalar(), b.scalar());
    if a.kind == Kind::Char && b.kind == Kind::Char {
        if a.first_number() == b.first_number() {
            return Some(());
        }
        op.op_error("character KIND mismatch").emit::<()>();
    }
    ensure!(op, a == b, "{message}");
    Some(())
}

fn shift(op: Op<'_>) -> Checked {
    let (array, result) = (object(op, "array")?, FirType::of_result(op)?);
    have_same_elements(op, array, result, "input and output arrays should have the same element type")?;
    ensure!(op, array.rank() == result.rank(), "input and output arrays should have the same rank");
    ensure!(op, may_have_same_extents(array, result), "output array's shape conflicts with the input array's shape");
    let fits_lanes = |name: &str, given: FirType<'_>| {
        let fits = !given.is_array() || given.rank() + 1 == array.rank();
        ensure!(op, fits, "{name}'s rank must be 1 less than the input array's rank");
        Some(())
    };
    fits_lanes("SHIFT", object(op, "shift")?)?;
    let boundary = op.is(op_name!("hlfir.eoshift")).then(|| object(op, "boundary"))??;
    if !FirType::of_operand(op, "array")?.is_polymorphic() {
        have_same_elements(op, array, boundary, "ARRAY and BOUNDARY operands must have the same element type")?;
    }
    fits_lanes("BOUNDARY", boundary)
}

fn is_integer_vector(op: Op<'_>, name: &str, given: FirType<'_>) -> Checked {
    ensure!(op, given.rank() == 1, "{name} must be an array of rank 1");
    ensure!(op, given.scalar().kind == Kind::Integer, "{name} must be an integer array");
    Some(())
}

fn reshape(op: Op<'_>) -> Checked {
    let (array, shape, result) = (object(op, "array")?, object(op, "shape")?, FirType::of_result(op)?);
    have_same_elements(op, array, result, "ARRAY and the result must have the same element type")?;
    let are_alike = result.is_polymorphic() == FirType::of_operand(op, "array")?.is_polymorphic();
    ensure!(op, are_alike, "ARRAY must be polymorphic iff result is polymorphic");
    is_integer_vector(op, "SHAPE", shape)?;
    ensure!(op, !shape.has_dynamic_shape(), "SHAPE must have known size");
    ensure!(op, shape.extents() == [result.rank() as i64], "SHAPE's extent must match the result rank");
    if let Some(pad) = object(op, "pad") {
        have_same_elements(op, array, pad, "ARRAY and PAD must be of the same type")?;
    }
    is_integer_vector(op, "ORDER", object(op, "order")?)
}
