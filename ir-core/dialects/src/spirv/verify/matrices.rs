//! Ops on matrices, cooperative or not.

use ir::{Checked, Op, ensure, ensure_plain};
use verify::Hooks;

use super::{operand_type, result_type, whole};
use crate::spirv::enums::has_bit;
use crate::spirv::types::{self, Matrix, components};

pub(super) fn register(hooks: &mut Hooks) {
    whole(hooks, "spirv.MatrixTimesScalar", times_scalar);
    whole(hooks, "spirv.MatrixTimesVector", times_vector);
    whole(hooks, "spirv.VectorTimesMatrix", vector_times);
    whole(hooks, "spirv.MatrixTimesMatrix", times_matrix);
    whole(hooks, "spirv.Transpose", transpose);
    whole(hooks, "spirv.KHR.CooperativeMatrixLoad", |op| access(op, "MakePointerAvailable"));
    whole(hooks, "spirv.KHR.CooperativeMatrixStore", |op| access(op, "MakePointerVisible"));
    whole(hooks, "spirv.KHR.CooperativeMatrixMulAdd", multiply_add);
}

fn matrix(op: Op<'_>, name: &str) -> Option<Matrix> {
    types::as_matrix(op.cx(), operand_type(op, name)?)
}

fn times_scalar(op: Op<'_>) -> Checked {
    let cooperative = types::cooperative_element(op.cx(), operand_type(op, "matrix")?);
    let fits = operand_type(op, "scalar")? == cooperative.or_else(|| Some(matrix(op, "matrix")?.element))?;
    ensure!(op, fits, "input matrix components' type and scaling value must have the same type");
    Some(())
}

fn times_vector(op: Op<'_>) -> Checked {
    let (cx, Matrix { element, rows, columns }, result) = (op.cx(), matrix(op, "matrix")?, result_type(op)?);
    let (given, produced) = (components(cx, operand_type(op, "vector")?), components(cx, result));
    ensure!(op, given == columns, "matrix columns ({columns}) must match vector operand size ({given})");
    ensure!(op, produced == rows, "result size ({produced}) must match the matrix rows ({rows})");
    ensure!(op, result.element(cx)? == element, "matrix and result element types must match");
    Some(())
}

fn vector_times(op: Op<'_>) -> Checked {
    let (cx, Matrix { element, rows, columns }, result) = (op.cx(), matrix(op, "matrix")?, result_type(op)?);
    ensure!(
        op,
        components(cx, operand_type(op, "vector")?) == rows,
        "number of components in vector must equal the number of components in each column in matrix"
    );
    let fits = components(cx, result) == columns;
    ensure!(op, fits, "number of columns in matrix must equal the number of components in result");
    let fits = result.element(cx)? == element;
    ensure!(op, fits, "matrix must be a matrix with the same component type as the component type in result");
    Some(())
}

fn times_matrix(op: Op<'_>) -> Checked {
    let (left, right) = (matrix(op, "leftmatrix")?, matrix(op, "rightmatrix")?);
    let result = types::as_matrix(op.cx(), result_type(op)?)?;
    let fits = left.columns == right.rows;
    ensure_plain!(op, fits, "left matrix columns' count must be equal to the right matrix rows' count");
    ensure_plain!(op, right.columns == result.columns, "right and result matrices must have equal columns' count");
    ensure_plain!(op, right.element == result.element, "right and result matrices' component type must be the same");
    ensure_plain!(op, left.element == result.element, "left and result matrices' component type must be the same");
    ensure_plain!(op, left.rows == result.rows, "left and result matrices must have equal rows' count");
    Some(())
}

fn transpose(op: Op<'_>) -> Checked {
    let (from, to) = (matrix(op, "matrix")?, types::as_matrix(op.cx(), result_type(op)?)?);
    ensure_plain!(op, from.rows == to.columns, "input matrix rows count must be equal to output matrix columns count");
    ensure_plain!(op, from.columns == to.rows, "input matrix columns count must be equal to output matrix rows count");
    ensure_plain!(op, from.element == to.element, "input and output matrices must have the same component type");
    Some(())
}

fn access(op: Op<'_>, forbidden: &str) -> Checked {
    let (cx, bits) = (op.cx(), op.attr("memory_operand"));
    let pointee = types::pointee(cx, operand_type(op, "pointer")?)?;
    ensure!(
        op,
        types::is_scalar(cx, pointee) || pointee.is_vector(cx),
        "Pointer must point to a scalar or vector type but provided {}",
        pointee.quoted(cx)
    );
    ensure!(op, !has_bit(cx, bits, forbidden), "not compatible with memory operand '{forbidden}'");
    match (has_bit(cx, Some(bits?), "Aligned"), op.has_attr("alignment")) {
        (true, false) => op.op_error("missing value for the 'Aligned' memory operand").emit(),
        (false, true) => op.op_error("found alignment attribute for non-'Aligned' memory operand").emit(),
        _ => Some(()),
    }
}

fn multiply_add(op: Op<'_>) -> Checked {
    let operand = |index: usize, wanted: &str| {
        let (matrix, scope, role) = types::as_cooperative(op.cx(), op.operand_at(index)?.ty())?;
        ensure!(op, role == wanted, "operand #{index} must be of use '{wanted}'");
        Some((matrix, scope))
    };
    let [(a, scope), (b, b_scope), (c, c_scope)] =
        [operand(0, "MatrixA")?, operand(1, "MatrixB")?, operand(2, "MatrixAcc")?];
    ensure!(op, scope == b_scope && scope == c_scope, "matrix scope mismatch");
    for (dimension, fits) in [('M', a.rows == c.rows), ('N', b.columns == c.columns), ('K', a.columns == b.rows)] {
        ensure!(op, fits, "matrix size mismatch on dimension '{dimension}'");
    }
    ensure!(
        op,
        !op.has_attr("matrix_operands") || [a, b, c].iter().all(|matrix| matrix.element.is_integer(op.cx())),
        "Matrix Operands require all matrix element types to be Integer Types"
    );
    Some(())
}
