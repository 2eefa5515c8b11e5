//! Declarations of variables and of derived types, and the recipes that DO CONCURRENT uses.

use ir::{Checked, Op, Type, def_name, ensure, op_name};
use verify::Hooks;

use super::length_count;
use crate::enum_attrs::keyword;
use crate::fir::types::{FirType, Kind};
use crate::recipes;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op_trait("FortranVariableStorageOpInterface", storage).op_trait("FirAliasTagOpInterface", alias_tags);
    hooks
        .regions("fir.local", locality)
        .regions("fir.declare_reduction", |op| recipes::reduction(op, op_name!("fir.yield"), |_| true));
    hooks.complete(["fir.local", "fir.declare_reduction"]);
    hooks.whole_ops(&[
        ("fir.declare", declaration),
        ("fir.dispatch", dispatch),
        ("fir.type_desc", type_descriptor),
        ("fir.type_info", type_info),
    ]);
}

/// What `fir.declare` and `hlfir.declare` share: the operands must say all that the type leaves open.
pub(crate) fn declaration(op: Op<'_>) -> Checked {
    let (base, variable) = (FirType::of_operand(op, "memref")?, FirType::of_result(op)?.object());
    let (is_boxed, lengths) = (base.dereferenced().is_box(), length_count(op));
    match variable.scalar().kind {
        Kind::Char => {
            ensure!(op, lengths <= 1, "of character entity must have at most one length parameter");
            ensure!(
                op,
                lengths == 1 || is_boxed,
                "must be provided exactly one type parameter when its base is a character that is not a box"
            );
        }
        Kind::Record => {
            let wanted = variable.scalar().length_parameters().len();
            ensure!(
                op,
                lengths >= wanted || is_boxed,
                "must be provided all the derived type length parameters when the base is not a box"
            );
            ensure!(op, lengths <= wanted, "has too many length parameters");
        }
        _ => ensure!(op, lengths == 0, "of numeric, logical, or assumed type entity must not have length parameters"),
    }
    if variable.is_array() {
        let shape = FirType::of_operand(op, "shape");
        ensure!(op, shape.is_none() || !base.is_box_address(), "for box address must not have a shape operand");
        ensure!(
            op,
            is_boxed || shape.is_some_and(|shape| shape.kind != Kind::Shift),
            "of array entity with a raw address base must have a shape operand that is a shape or shapeshift"
        );
        let rank = shape?.shape_rank()?;
        ensure!(op, rank > 0 && rank == variable.rank(), "has conflicting shape and base operand ranks");
    }
    Some(())
}

/// The place of a variable in a COMMON block or an EQUIVALENCE.
fn storage(op: Op<'_>) -> Checked {
    let offset = op.attr("storage_offset").map_or(Some(0), |offset| offset.as_int(op.cx()))?;
    let Some(bytes) = FirType::of_operand(op, "storage").map(FirType::dereferenced) else {
        ensure!(op, offset == 0, "storage offset specified without the storage reference");
        return Some(());
    };
    ensure!(op, bytes.rank() == 1, "storage must be a vector");
    ensure!(op, !bytes.has_dynamic_shape(), "storage must have known extent");
    ensure!(op, bytes.scalar().id == Type::I8, "storage must be an array of i8 elements");
    ensure!(op, offset <= *bytes.extents().first()?, "storage offset exceeds the storage size");
    Some(())
}

fn locality(op: Op<'_>) -> Checked {
    let kind = keyword(op, "locality_specifier_type")?;
    recipes::privatizer(op, op_name!("fir.yield"), kind != "local", format_args!("`{kind}` specifiers"))
}

fn alias_tags(op: Op<'_>) -> Checked {
    let tags = op.array_attr("tbaa").unwrap_or_default();
    let are_tags = tags.iter().all(|tag| tag.is(op.cx(), def_name!("llvm.tbaa_tag")));
    ensure!(op, are_tags, "expected op to return array of tbaa_tag attributes");
    Some(())
}

fn dispatch(op: Op<'_>) -> Checked {
    let (position, arguments) = (op.int_attr("pass_arg_pos")?, op.operand_group("args"));
    let Some(passed) = usize::try_from(position).ok().and_then(|position| arguments.get(position)) else {
        return op.op_error("pass_arg_pos must be smaller than the number of operands").emit();
    };
    ensure!(op, FirType::of(passed).is_polymorphic(), "pass_arg_pos must be a polymorphic operand");
    Some(())
}

fn type_descriptor(op: Op<'_>) -> Checked {
    let descriptor = FirType::of_result(op)?;
    ensure!(op, descriptor.kind == Kind::TypeDesc, "must be !fir.tdesc type");
    ensure!(op, descriptor.inner()? == FirType::of_attr(op, "in_type")?, "wrapped type mismatched");
    Some(())
}

fn type_info(op: Op<'_>) -> Checked {
    for entry in op.region_at(0)?.ops().filter(|entry| entry.next().is_some()) {
        ensure!(entry, entry.is(op_name!("fir.dt_entry")), "dispatch table must contain dt_entry");
    }
    for name in ["type", "parent_type"] {
        ensure!(op, FirType::of_attr(op, name)?.kind == Kind::Record, "{name} must be a fir.type");
    }
    Some(())
}
