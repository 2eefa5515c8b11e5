//! Shapes, slices, and the ops that treat arrays as values.

use ir::{Checked, Op, Type, Value, Values, ensure, op_name};
use verify::Hooks;

use super::{innermost, length_count, open_lengths, source_of};
use crate::fir::syntax::range_bounds;
use crate::fir::types::{FirType, Kind};
use crate::related_ops::made_by;

const MAX_RANK: usize = 16;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("fir.shape", |op| has_rank(op, "shape", op.operands().len())),
        ("fir.shift", |op| has_rank(op, "shift", op.operands().len())),
        ("fir.shape_shift", |op| has_rank(op, "shape", tuple_count(op, "pairs", 2, "")?)),
        ("fir.slice", |op| has_rank(op, "slice", tuple_count(op, "triples", 3, " for triple")?)),
        ("fir.array_coor", addressed_array),
        ("fir.array_load", addressed_array),
        ("fir.array_merge_store", merge_store),
        ("fir.array_fetch", fetch),
        ("fir.array_access", access),
        ("fir.array_update", update),
        ("fir.array_modify", modify),
        ("fir.insert_on_range", insert_on_range),
        ("fir.pack_array", pack),
        ("fir.unpack_array", unpack),
    ]);
}

fn has_rank(op: Op<'_>, kind: &str, rank: usize) -> Checked {
    ensure!(op, FirType::of_result(op)?.shape_rank()? == rank, "{kind} type rank mismatch");
    Some(())
}

/// How many dimensions the operands `name` describe, with `size` operands for each.
fn tuple_count(op: Op<'_>, name: &str, size: usize, suffix: &str) -> Option<usize> {
    let count = op.operand_group(name).len();
    ensure!(op, (size..=size * MAX_RANK).contains(&count), "incorrect number of args{suffix}");
    ensure!(op, count.is_multiple_of(size), "requires a multiple of {size} args");
    Some(count / size)
}

fn has_lengths_of(op: Op<'_>, ty: FirType<'_>) -> Checked {
    ensure!(op, length_count(op) == open_lengths(innermost(ty)), "invalid type parameters");
    Some(())
}

fn takes_no_substring(op: Op<'_>) -> Checked {
    let has_one = source_of(op, "slice", op_name!("fir.slice")).is_some_and(|slice| slice.operand("substr").is_some());
    ensure!(op, !has_one, "{} cannot take a slice with substring", op.name_text().trim_start_matches("fir."));
    Some(())
}

fn addressed_array(op: Op<'_>) -> Checked {
    let memory = FirType::of_operand(op, "memref")?;
    let array = memory.stored();
    ensure!(op, array.kind == Kind::Array, "must be a reference to an array");
    if let Some(shape) = FirType::of_operand(op, "shape") {
        let rank = shape.shape_rank()?;
        ensure!(op, shape.kind != Kind::Shift || memory.is_box(), "shift can only be provided with fir.box memref");
        ensure!(op, array.is_assumed_rank() || array.rank() == rank, "rank of dimension mismatched");
        let are_indices_right = op.is(op_name!("fir.array_load")) || op.operand_group("indices").len() == rank;
        ensure!(op, are_indices_right, "number of indices do not match dim rank");
    }
    if let Some(slice) = FirType::of_operand(op, "slice") {
        takes_no_substring(op)?;
        ensure!(op, slice.shape_rank()? == array.rank(), "rank of dimension in slice mismatched");
    }
    has_lengths_of(op, memory)
}

/// The type that indices and fields lead to, if they fit.
fn follow<'a>(mut ty: FirType<'a>, mut path: Values<'a>) -> Option<FirType<'a>> {
    let is_integer = |step: Value<'_>| FirType::of(step).is_integer();
    while !path.is_empty() {
        ty = match ty.kind {
            Kind::Array => (0..ty.rank()).all(|_| path.next().is_some_and(is_integer)).then(|| ty.inner())??,
            Kind::Complex => is_integer(path.next()?).then(|| ty.inner())??,
            Kind::Tuple => ty.other(*ty.tuple_parts().get(usize::try_from(path.next()?.constant_int()?).ok()?)?),
            Kind::Record => {
                let step = path.next()?;
                let index = match made_by(step, op_name!("fir.field_index")) {
                    Some(field) => ty.fields().position(field.str_attr("field_id")?)?,
                    None => step.constant_int()?.try_into().ok()?,
                };
                let field = ty.fields().ty(index);
                step.view.doubt_if(field.is_none() && index < ty.fields().len());
                field?
            }
            _ => return None,
        };
    }
    Some(ty)
}

fn merge_store(op: Op<'_>) -> Checked {
    let is_loaded = source_of(op, "original", op_name!("fir.array_load")).is_some();
    ensure!(op, is_loaded, "operand #0 must be result of a fir.array_load op");
    let memory = FirType::of_operand(op, "memref")?;
    let arrays = [("origin", FirType::of_operand(op, "original")?), ("sequence", FirType::of_operand(op, "sequence")?)];
    if op.operand("slice").is_none() {
        for (role, array) in arrays {
            ensure!(op, array == memory.stored(), "type of {role} does not match memref element type");
        }
        return has_lengths_of(op, memory);
    }
    takes_no_substring(op)?;
    let fields = source_of(op, "slice", op_name!("fir.slice"))?.operand_group("fields");
    if !fields.is_empty() {
        ensure!(op, memory.stored().kind == Kind::Array, "referenced type is not an array");
        let part = follow(memory.stored().scalar(), fields);
        for (role, array) in arrays {
            ensure!(op, Some(array.scalar()) == part, "type of {role} does not match sliced memref type");
        }
    }
    Some(())
}

/// Characters, derived types and arrays may be passed by reference.
fn value_type(ty: FirType<'_>) -> FirType<'_> {
    let is_large = ty.kind == Kind::Ref && matches!(ty.dereferenced().kind, Kind::Char | Kind::Record | Kind::Array);
    if is_large { ty.dereferenced() } else { ty }
}

/// Checks that the indices select a part of the type `wanted`, and gives the array.
fn selects<'a>(op: Op<'a>, wanted: Option<Type>, role: &str, mismatch: &str) -> Option<FirType<'a>> {
    let (array, indices) = (FirType::of_operand(op, "sequence")?, op.operand_group("indices"));
    ensure!(op, indices.len() >= array.rank(), "number of indices != dimension of array");
    ensure!(op, indices.len() > array.rank() || wanted == Some(array.scalar().id), "{role} does not {mismatch}");
    let fits = follow(array, indices).is_some_and(|part| Some(part.id) == wanted);
    ensure!(op, fits, "{role} and/or indices do not type check");
    Some(array)
}

fn fetch(op: Op<'_>) -> Checked {
    let array = selects(op, Some(value_type(FirType::of_result(op)?).id), "return type", "match array")?;
    let is_loaded = source_of(op, "sequence", op_name!("fir.array_load")).is_some();
    ensure!(op, is_loaded, "argument #0 must be result of fir.array_load");
    has_lengths_of(op, array)
}

fn access(op: Op<'_>) -> Checked {
    let address = FirType::of_result(op)?;
    let part = address.pointee().filter(|_| address.kind == Kind::Ref && !address.is_volatile());
    has_lengths_of(op, selects(op, part.map(|part| part.id), "return type", "match array")?)
}

fn update(op: Op<'_>) -> Checked {
    let merged = FirType::of_operand(op, "merge")?;
    ensure!(op, !merged.is_reference(), "does not support reference type for merge");
    has_lengths_of(op, selects(op, Some(merged.id), "merged value", "have element type")?)
}

fn modify(op: Op<'_>) -> Checked {
    let rank = FirType::of_operand(op, "sequence")?.rank();
    ensure!(op, op.operand_group("indices").len() >= rank, "number of indices must match array dimension");
    Some(())
}

fn insert_on_range(op: Op<'_>) -> Checked {
    ensure!(op, !FirType::of_operand(op, "seq")?.has_dynamic_size(), "must have constant shape and size");
    let bounds = range_bounds(op.cx(), op.attr("coor")?)?;
    let (ranges, rest) = bounds.as_chunks();
    ensure!(op, !ranges.is_empty() && rest.is_empty(), "has uneven number of values in ranges");
    // The range runs through memory, so the last dimension in which its ends differ decides.
    let mut is_decided = false;
    for &[lower, upper] in ranges.iter().rev() {
        ensure!(op, lower >= 0 && upper >= 0, "negative range bound");
        ensure!(op, is_decided || lower <= upper, "empty range");
        is_decided |= lower < upper;
    }
    Some(())
}

fn pack(op: Op<'_>) -> Checked {
    let array = FirType::of_operand(op, "array")?;
    if !array.is_box() || length_count(op) > 0 {
        has_lengths_of(op, array.stored())?;
    }
    let is_pointless = op.has_attr("innermost") && array.stored().rank() == 1;
    ensure!(op, !is_pointless, "'innermost' is invalid for 1D arrays, use 'whole' instead");
    Some(())
}

fn unpack(op: Op<'_>) -> Checked {
    let pack = source_of(op, "temp", op_name!("fir.pack_array"))?;
    if op.has_attr("stack") == pack.has_attr("stack") {
        return Some(());
    }
    let report = op.op_error("the pack operation uses different memory for the temporary (stack vs heap)");
    report.note(pack.range(), "the array is packed here").emit()
}
