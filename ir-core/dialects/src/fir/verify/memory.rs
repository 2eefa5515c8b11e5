//! Allocation, addressing and stores.

use ir::{AttrKind, Checked, DYNAMIC, Op, ensure, op_name};
use verify::Hooks;

use super::{length_count, open_lengths, shape_rank};
use crate::fir::types::{FirType, Kind, character};
use crate::related_ops::made_by;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("fir.alloca", allocation),
        ("fir.allocmem", allocation),
        ("fir.coordinate_of", coordinate),
        ("fir.copy", copy),
        ("fir.save_result", save_result),
        ("fir.store", store),
        ("fir.string_lit", string),
    ]);
}

fn allocation(op: Op<'_>) -> Checked {
    let (ty, address) = (FirType::of_attr(op, "in_type")?, FirType::of_result(op)?);
    let open_extents = ty.extents().iter().filter(|extent| **extent == DYNAMIC).count();
    let is_sized = !ty.is_assumed_rank()
        && open_extents <= op.operand_group("shape").len()
        && !ty.has_field(|_| true, FirType::has_dynamic_shape);
    ensure!(op, is_sized, "invalid type for allocation");
    let (scalar, lengths) = (ty.scalar(), length_count(op));
    let fits = lengths == open_lengths(scalar) || (lengths == 0 && scalar.kind == Kind::Record);
    ensure!(op, fits, "LEN params do not correspond to type");
    if op.is(op_name!("fir.alloca")) {
        ensure!(op, address.kind == Kind::Ref, "must be a !fir.ref type");
    } else {
        ensure!(op, address.kind == Kind::Heap, "must be a !fir.heap type");
        ensure!(op, !address.dereferenced().is_assumed_rank_box(), "cannot allocate !fir.box of unknown rank or type");
    }
    Some(())
}

/// Without a descriptor, the type alone must say where each part lies.
fn has_static_layout(op: Op<'_>, ty: FirType<'_>) -> Checked {
    ensure!(op, !ty.is_assumed_rank(), "cannot find coordinate in unknown shape");
    if let [leading @ .., _] = ty.extents() {
        let is_known = leading.is_empty() || !(leading.contains(&DYNAMIC) || ty.scalar().has_dynamic_size());
        ensure!(op, is_known, "cannot find coordinate with unknown extents");
    }
    let has_parts = matches!(ty.kind, Kind::Array | Kind::Tuple | Kind::Record)
        || ty.is_complex()
        || ty.char_length().is_some_and(|length| length != 1);
    ensure!(op, has_parts, "cannot apply to this element type");
    Some(())
}

fn coordinate(op: Op<'_>) -> Checked {
    let (base, path) = (FirType::of_operand(op, "ref")?, op.operand_group("coor"));
    let mut ty = base.stored();
    if base.is_reference() {
        has_static_layout(op, ty)?;
    }
    let mut indices_left = 0;
    for (position, step) in path.enumerate() {
        if indices_left == 0 && ty.kind == Kind::Array {
            indices_left = ty.rank();
            ensure!(op, indices_left > 0, "cannot apply to array of unknown rank");
        }

        if let Some(length) = made_by(step, op_name!("fir.len_param_index")) {
            if base.kind == Kind::Box {
                ensure!(op, position + 1 == path.len(), "len_param_index must be last argument");
                ensure!(op, position == 0, "too many operands for len_param_index case");
            }
            let fits = length.type_attr("on_type")? == ty.id;
            ensure!(op, fits, "len_param_index type not compatible with reference type");
            break;
        }
        ty = match (made_by(step, op_name!("fir.field_index")), ty.kind) {
            (Some(field), _) => {
                let fits = field.type_attr("on_type")? == ty.id;
                ensure!(op, fits, "field_index type not compatible with reference type");
                ensure!(op, ty.kind == Kind::Record, "field_index not applied to !fir.type");
                ty.fields().ty(ty.fields().position(field.str_attr("field_id")?)?)?
            }
            (None, Kind::Array) => {
                indices_left -= 1;
                if indices_left == 0 { ty.scalar() } else { ty }
            }
            (None, Kind::Tuple | Kind::Record) => break,
            (None, Kind::Complex) => ty.inner()?,
            (None, Kind::Char) => {
                ensure!(op, ty.char_length()? != 1, "cannot apply to character singleton");
                let single = ty.other(character(op.cx(), ty.first_number()?, 1));
                ensure!(op, FirType::of_result(op)?.dereferenced() == single, "character type mismatch");
                single
            }
            (None, _) => return op.op_error("invalid parameters (too many)").emit(),
        };
    }
    Some(())
}

fn copy(op: Op<'_>) -> Checked {
    let held = |name| FirType::of_operand(op, name).map(FirType::dereferenced);
    ensure!(op, held("source")? == held("destination")?, "source and destination must have the same value type");
    Some(())
}

fn fits_memory(op: Op<'_>) -> Option<bool> {
    Some(FirType::of_operand(op, "memref")?.pointee() == FirType::of_operand(op, "value"))
}

fn store(op: Op<'_>) -> Checked {
    ensure!(op, fits_memory(op)?, "store value type must match memory reference type");
    Some(())
}

fn save_result(op: Op<'_>) -> Checked {
    let (ty, lengths) = (FirType::of_operand(op, "value")?, length_count(op));
    ensure!(op, fits_memory(op)?, "value type must match memory reference type");
    ensure!(op, !ty.is_assumed_rank_box(), "cannot save !fir.box of unknown rank or type");
    let (fits, message) = match ty.kind {
        Kind::Box => (op.operands().len() == 2, "must not have shape or length operands if the value is a fir.box"),
        Kind::Array => (
            shape_rank(op)? == ty.rank(),
            "shape operand must be provided and have the value rank when the value is a fir.array",
        ),
        _ => (shape_rank(op)? == 0, "shape operand should only be provided if the value is a fir.array"),
    };
    ensure!(op, fits, "{message}");
    let (fits, message) = match ty.scalar().kind {
        Kind::Record => (
            lengths == ty.scalar().length_parameters().len(),
            "length parameters number must match with the value type length parameters",
        ),
        Kind::Char => (lengths <= 1, "no more than one length parameter must be provided for character value"),
        _ => (lengths == 0, "length parameters must not be provided for this value type"),
    };
    ensure!(op, fits, "{message}");
    Some(())
}

fn string(op: Op<'_>) -> Checked {
    let cx = op.cx();
    ensure!(op, op.int_attr("size")? >= 0, "size must be non-negative");
    match op.attr("xlist")?.kind(cx) {
        AttrKind::Array(codes) => {
            ensure!(op, codes.iter().all(|code| code.as_int(cx).is_some()), "values in initializer must be integers");
        }
        AttrKind::DenseElements { .. } => {}
        _ => return op.op_error("has unexpected attribute").emit(),
    }
    Some(())
}
