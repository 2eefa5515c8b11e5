//! The ops that make descriptors and take them apart.

use ir::{Checked, Op, ensure, op_name};
use verify::Hooks;

use super::{length_count, source_of};
use crate::fir::types::{FirType, Kind};
use crate::related_ops::made_by;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("fir.embox", embox).complete("fir.box_addr");
    hooks.whole_ops(&[
        ("fir.emboxchar", embox_character),
        ("fir.emboxproc", embox_procedure),
        ("fir.unboxproc", unbox_procedure),
        ("fir.rebox", rebox),
        ("fir.rebox_assumed_rank", rebox_assumed_rank),
        ("fir.box_offset", box_offset),
    ]);
}

fn embox(op: Op<'_>) -> Checked {
    let object = FirType::of_operand(op, "memref")?.pointee()?;
    let (scalar, lengths) = (object.scalar(), length_count(op));
    match scalar.kind {
        _ if lengths == 0 => {}
        Kind::Record => ensure!(
            op,
            lengths == scalar.length_parameters().len(),
            "number of LEN params does not correspond to the !fir.type type"
        ),
        Kind::Char => ensure!(op, scalar.has_dynamic_length(), "CHARACTER already has static LEN"),
        _ => return op.op_error("LEN parameters require CHARACTER or derived type").emit(),
    }
    let are_integers = op.operand_group("typeparams").all(|length| FirType::of(length).is_integer());
    ensure!(op, are_integers, "LEN parameters must be integral type");
    for name in ["shape", "slice"] {
        ensure!(op, object.is_array() || op.operand(name).is_none(), "{name} must not be provided for a scalar");
    }
    let is_mold_unused = op.operand("sourceBox").is_some() && FirType::of_result(op)?.kind != Kind::Class;
    ensure!(op, !is_mold_unused, "source_box must be used with fir.class result type");
    Some(())
}

fn embox_character(op: Op<'_>) -> Checked {
    let buffer = FirType::of_operand(op, "memref")?;
    ensure!(op, buffer.dereferenced().kind == Kind::Char, "expects a reference to a character, but got {buffer}");
    Some(())
}

fn embox_procedure(op: Op<'_>) -> Checked {
    let host = FirType::of_operand(op, "host")?;
    let is_tuple = host.kind == Kind::Ref && host.dereferenced().kind == Kind::Tuple;
    ensure!(op, is_tuple, "expects the host's variables as a !fir.ref to a tuple, but got {host}");
    Some(())
}

fn unbox_procedure(op: Op<'_>) -> Checked {
    let host = FirType::of(op.result_at(1)?).pointee();
    ensure!(op, host.is_some_and(|host| host.kind == Kind::Tuple), "second output argument has bad type");
    Some(())
}

fn rebox(op: Op<'_>) -> Checked {
    let (from, to) = (FirType::of_operand(op, "box")?.stored(), FirType::of_result(op)?.stored());
    ensure!(op, !from.is_assumed_rank(), "box operand must not have unknown rank or type");
    ensure!(op, !to.is_assumed_rank(), "result type must not have unknown rank or type");
    let (shape, slice) = (FirType::of_operand(op, "shape"), FirType::of_operand(op, "slice"));
    let rank = shape.map_or(Some(from.rank()), FirType::shape_rank)?;
    let only_shifts = shape.is_none_or(|shape| shape.kind == Kind::Shift);
    if let Some(slice) = slice {
        ensure!(op, slice.shape_rank()? == from.rank(), "slice operand rank must match box operand rank");
        ensure!(op, only_shifts, "shape operand must absent or be a fir.shift when there is a slice");
        ensure!(op, rank == from.rank(), "shape operand and input box ranks must match when there is a slice");
        let fits = source_of(op, "slice", op_name!("fir.slice")).is_none_or(|slice| sliced_rank(slice) == to.rank());
        ensure!(op, fits, "result type rank and rank after applying slice operand must match");
    } else {
        let fits = !only_shifts || rank == from.rank();
        ensure!(op, fits, "shape operand and input box ranks must match when the shape is a fir.shift");
        ensure!(op, rank == to.rank(), "result type and shape operand ranks must match");
    }
    let (from, to) = (from.scalar(), to.scalar());
    let takes_part = from.kind == Kind::Char || (from.is_complex() && to.kind == Kind::Float);
    let fits = can_describe(to, from)
        || matches!((from.kind, to.kind), (Kind::Record, _) | (Kind::None, Kind::Record))
        || (slice.is_some() && takes_part);
    ensure!(op, fits, "op input and output element types must match for intrinsic types");
    Some(())
}

/// A dimension whose upper bound is undefined is indexed by a scalar, and so is dropped.
fn sliced_rank(slice: Op<'_>) -> usize {
    let upper_bounds = slice.operand_group("triples").skip(1).step_by(3);
    upper_bounds.filter(|bound| made_by(*bound, op_name!("fir.undefined")).is_none()).count()
}

/// Whether a box of `described` elements can stand for `actual` ones, derived types aside.
fn can_describe(described: FirType<'_>, actual: FirType<'_>) -> bool {
    described == actual || described.kind == Kind::None || described.may_have_length_of(actual)
}

/// Flang finds no element type in a box that directly holds a scalar of an intrinsic type.
fn compared_element(descriptor: FirType<'_>) -> Option<FirType<'_>> {
    let held = descriptor.inner()?;
    match held.kind {
        Kind::Array | Kind::Heap | Kind::Ptr => held.inner().map(FirType::scalar),
        kind => (kind == Kind::Record).then_some(held),
    }
}

fn rebox_assumed_rank(op: Op<'_>) -> Checked {
    let input = FirType::of_operand(op, "box")?;
    ensure!(op, input.dereferenced().is_box(), "input must be a box or box address");
    let fits = match (compared_element(input.dereferenced()), compared_element(FirType::of_result(op)?)) {
        (Some(from), Some(to)) => can_describe(to, from) || (from.kind == Kind::Record && to.kind == Kind::Record),
        (from, to) => to.map_or(from.is_none(), |to| to.kind == Kind::None),
    };
    ensure!(op, fits, "input and output element types are incompatible");
    Some(())
}

fn box_offset(op: Op<'_>) -> Checked {
    let descriptor = FirType::of_operand(op, "box_ref")?.pointee()?;
    let is_character = descriptor.kind == Kind::BoxChar;
    ensure!(
        op,
        descriptor.is_box() || is_character,
        "box_ref operand must have !fir.ref<!fir.box<T>> or !fir.ref<!fir.boxchar<k>> type"
    );
    if op.enum_keyword("field")? == "derived_type" {
        ensure!(op, !is_character, "cannot address derived_type field of a fir.boxchar");
        ensure!(
            op,
            matches!(descriptor.element().kind, Kind::Record | Kind::None),
            "can only address derived_type field of derived type or unlimited polymorphic fir.box"
        );
    }
    Some(())
}
