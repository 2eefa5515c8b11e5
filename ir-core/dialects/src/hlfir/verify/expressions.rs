//! The ops that make, measure and end expressions, and those on strings.

use ir::{Checked, Op, Value, ensure};
use verify::Hooks;

use super::has_lengths_of;
use crate::fir::types::{FirType, Kind};
use crate::fir::verify::shape_rank;
use crate::hlfir::types::{is_value, is_variable};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("hlfir.concat", strings),
        ("hlfir.char_extremum", strings),
        ("hlfir.cmpchar", comparison),
        ("hlfir.index", have_same_kind),
        ("hlfir.destroy", destroy),
        ("hlfir.elemental", elemental),
        ("hlfir.end_associate", end_associate),
        ("hlfir.eval_in_mem", evaluate_in_memory),
        ("hlfir.get_extent", extent),
        ("hlfir.shape_of", shape_of),
    ]);
}

fn character_kind(string: Value<'_>) -> Option<i64> {
    FirType::of(string).element().first_number()
}

fn strings(op: Op<'_>) -> Checked {
    let mut strings = op.operand_group("strings");
    ensure!(op, strings.len() >= 2, "must be provided at least two string operands");
    let kind = character_kind(op.result_at(0)?);
    let are_alike = strings.all(|string| character_kind(string) == kind);
    ensure!(op, are_alike, "strings must have the same KIND as the result type");
    Some(())
}

fn have_same_kind(op: Op<'_>) -> Checked {
    let are_alike = character_kind(op.operand_at(0)?) == character_kind(op.operand_at(1)?);
    ensure!(op, are_alike, "character arguments must have the same KIND");
    Some(())
}

fn comparison(op: Op<'_>) -> Checked {
    have_same_kind(op)?;
    ensure!(op, !op.enum_keyword("predicate")?.starts_with('u'), "expected signed predicate");
    Some(())
}

fn destroy(op: Op<'_>) -> Checked {
    let fits = !op.has_attr("finalize") || FirType::of_operand(op, "expr")?.scalar().kind == Kind::Record;
    ensure!(op, fits, "the element type must be finalizable, when 'finalize' is set");
    Some(())
}

fn elemental(op: Op<'_>) -> Checked {
    let fits = op.operand("mold").is_some() == FirType::of_result(op)?.is_polymorphic();
    ensure!(op, fits, "result must be polymorphic when mold is present and vice versa");
    Some(())
}

fn end_associate(op: Op<'_>) -> Checked {
    let ty = FirType::of_operand(op, "var")?;
    ensure!(
        op,
        is_variable(ty)
            || is_value(ty)
            || !(ty.is_polymorphic() || ty.element().has_field(|_| true, FirType::is_allocatable)),
        "that requires components deallocation must have var operand that is a Fortran entity"
    );
    Some(())
}

fn evaluate_in_memory(op: Op<'_>) -> Checked {
    let result = FirType::of_result(op)?;
    ensure!(op, shape_rank(op)? == result.rank(), "`shape` rank must match the result rank");
    has_lengths_of(op, result.scalar())
}

fn extent(op: Op<'_>) -> Checked {
    ensure!(op, op.int_attr("dim")? < shape_rank(op)? as i64, "dimension index out of bounds");
    Some(())
}

fn shape_of(op: Op<'_>) -> Checked {
    let rank = FirType::of_operand(op, "expr")?.rank();
    ensure!(op, rank > 0, "cannot get the shape of a shape-less expression");
    ensure!(op, FirType::of_result(op)?.shape_rank()? == rank, "result rank and expr rank do not match");
    Some(())
}
