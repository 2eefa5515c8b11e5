//! Privatizers, reductions, mappers and named critical sections.

use ir::{Checked, Op, Type, ensure, op_name};

use crate::omp::{declaration, keyword};
use crate::pointers::{is_pointer, pointee};
pub(super) use crate::recipes::privatizer_type;
use crate::recipes::{self, argument_types};

/// The type of the variables that a reduction takes. One without an `atomic` region takes any.
pub(super) fn accumulator_type(reduction: Op<'_>) -> Option<Type> {
    argument_types(reduction.region("atomicReductionRegion")?).next()
}

pub(super) fn privatizer(op: Op<'_>) -> Checked {
    let kind = keyword(op, "data_sharing_type")?;
    recipes::privatizer(op, op_name!("omp.yield"), kind != "private", format_args!("`{kind}` clauses"))
}

pub(super) fn reduction(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.type_attr("type")?);
    let accumulates =
        |pointer| is_pointer(cx, pointer) != Some(false) && pointee(cx, pointer).is_none_or(|held| held == ty);
    recipes::reduction(op, op_name!("omp.yield"), accumulates)
}

pub(super) fn mapper(op: Op<'_>) -> Checked {
    let ends_well = op.body()?.terminator()?.is(op_name!("omp.declare_mapper.info"));
    ensure!(op, ends_well, "expected terminator to be a DeclareMapperInfoOp");
    Some(())
}

pub(super) fn critical(op: Op<'_>) -> Checked {
    let name = op.attr("name")?;
    let is_declared = declaration(op, name, op_name!("omp.critical.declare")).is_some();
    ensure!(op, is_declared, "expected symbol reference {} to point to a critical declaration", name.show(op.cx()));
    Some(())
}
