//! Declarations and designators.

use ir::{Checked, Op, Type, ensure};
use verify::Hooks;

use super::{has_lengths_of, may_have_same_extents, object};
use crate::fir::types::{FirType, Kind, number};
use crate::fir::verify::{declaration, shape_rank};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("hlfir.designate", designate).complete(["hlfir.associate", "hlfir.forall_index", "hlfir.null"]);
    hooks.whole_ops(&[("hlfir.declare", declare), ("hlfir.parent_comp", parent_component)]);
}

/// The type of a declared variable, which must tell its bounds and lengths, and the type of its raw address.
fn declared_types(base: FirType<'_>, has_lower_bounds: bool) -> Option<[Type; 2]> {
    let (cx, held) = (base.cx, base.dereferenced());
    if base.is_box() && matches!(base.inner()?.kind, Kind::Heap | Kind::Ptr) {
        return Some([base.kind.of(cx, base.stored().id, base.is_volatile()); 2]);
    }
    let has_open_lengths = held.scalar().has_dynamic_length() || !held.scalar().length_parameters().is_empty();
    let variable = if held.is_box() {
        base.id
    } else if held.has_dynamic_length() {
        Kind::BoxChar.with(cx, &[number(cx, held.first_number()?)])
    } else if has_lower_bounds || held.has_dynamic_shape() || has_open_lengths {
        Kind::Box.of(cx, held.id, base.is_volatile())
    } else {
        base.id
    };
    Some([variable, base.id])
}

fn declare(op: Op<'_>) -> Checked {
    let base = FirType::of_operand(op, "memref")?;
    let has_lower_bounds = FirType::of_operand(op, "shape").is_some_and(|shape| shape.kind != Kind::Shape);
    let [variable, address] = declared_types(base, has_lower_bounds)?;
    ensure!(
        op,
        op.result_at(1)?.ty() == address,
        "second result type must match input memref type, unless it is a box with heap or pointer attribute"
    );
    ensure!(
        op,
        op.result_at(0)?.ty() == variable,
        "first result type is inconsistent with variable properties: expected {}",
        variable.quoted(op.cx())
    );
    let can_skip = base.is_box() || !op.has_attr("skip_rebox");
    ensure!(op, can_skip, "skip_rebox attribute must only be set when the input is a box");
    declaration(op)
}

/// How many subscripts a designator has, and how many of them are triplets.
#[derive(Clone, Copy)]
struct Subscripts {
    count: usize,
    triplets: usize,
}

fn is_shape_of_rank(shape: FirType<'_>, rank: usize) -> bool {
    shape.kind != Kind::Shift && shape.shape_rank() == Some(rank)
}

/// The type of the component `name`, and the rank of what is designated.
fn component<'a>(op: Op<'a>, base: FirType<'a>, name: &str, subscripts: Subscripts) -> Option<(FirType<'a>, usize)> {
    let record = base.scalar();
    ensure!(op, record.kind == Kind::Record, "component must be provided only when the memref is a derived type");
    let Some(index) = record.fields().position(name) else {
        return op
            .op_error(format_args!("component \"{name}\" is not a component of memref element type {record}"))
            .emit();
    };
    let field = record.fields().ty(index)?;
    let part = field.object();
    let is_element = subscripts.count > 0 && subscripts.triplets == 0;
    ensure!(
        op,
        !(base.is_array() && part.is_array()) || is_element,
        "indices must be provided and must not contain triplets when both memref and component are arrays"
    );
    if subscripts.count > 0 {
        ensure!(op, part.is_array(), "indices must not be provided if component appears and is not an array component");
        let shape = FirType::of_operand(op, "component_shape");
        ensure!(op, shape.is_some(), "component_shape must be provided when indexing a component");
        let fits = is_shape_of_rank(shape?, part.rank());
        ensure!(op, fits, "component_shape must be a fir.shape or fir.shapeshift with the rank of the component");
        ensure!(op, subscripts.count <= part.rank(), "indices number must match array component rank");
    }
    let own_rank = if subscripts.count > 0 { subscripts.triplets } else { part.rank() };
    Some((field, if base.is_array() { base.rank() } else { own_rank }))
}

fn designate(op: Op<'_>) -> Checked {
    let (base, result) = (object(op, "memref")?, FirType::of_result(op)?);
    let are_triplets = op.dense_array_attr("is_triplet")?;
    let subscripts =
        Subscripts { count: are_triplets.len(), triplets: are_triplets.iter().filter(|is| **is != 0).count() };
    let (part, rank) = match op.str_attr("component") {
        Some(name) => component(op, base, name, subscripts)?,
        None if subscripts.count == 0 => (base, base.rank()),
        None => {
            ensure!(op, subscripts.count == base.rank(), "indices number must match memref rank");
            (base, subscripts.triplets)
        }
    };
    let (mut element, bounds) = (part.element(), op.operand_group("substring").len());
    if bounds > 0 {
        let is_text = element.kind == Kind::Char;
        ensure!(op, is_text, "memref or component must have character type if substring indices are provided");
        ensure!(op, bounds == 2, "substring must contain 2 indices when provided");
    }
    if op.has_attr("complex_part") {
        let is_complex = element.kind == Kind::Complex;
        ensure!(op, is_complex, "memref or component must have complex type if complex_part is provided");
        element = element.inner()?;
    }
    ensure!(
        op,
        result.object().rank() == rank,
        "result type rank is not consistent with operands, expected rank {rank}"
    );
    let fits = result.element() == element || (result.element().kind == Kind::Char && element.kind == Kind::Char);
    ensure!(op, fits, "result element type is not consistent with operands, expected {element}");
    if result.is_box_address() {
        ensure!(
            op,
            part.is_box() && subscripts.count == 0 && bounds == 0 && !op.has_attr("complex_part"),
            "result type must only be a box address type if it designates a component that is a fir.box or fir.class \
             and if there are no indices, substrings, and complex part"
        );
        return Some(());
    }
    let shape = FirType::of_operand(op, "shape");
    ensure!(
        op,
        shape.is_some() == (rank > 0),
        "shape must be provided if and only if the result is an array that is not a box address"
    );
    let fits = shape.is_none_or(|shape| is_shape_of_rank(shape, rank));
    ensure!(op, fits, "shape must be a fir.shape or fir.shapeshift with the rank of the result");
    has_lengths_of(op, element)
}

fn parent_component(op: Op<'_>) -> Checked {
    let (base, result) = (object(op, "memref")?, FirType::of_result(op)?);
    let parent = result.object();
    ensure!(op, base.rank() == shape_rank(op)?, "must be provided a shape if and only if the base is an array");
    ensure!(op, base.rank() == parent.rank(), "result type rank must match input type rank");
    ensure!(op, may_have_same_extents(base, parent), "result type extents are inconsistent with memref type");
    let are_records = base.scalar().kind == Kind::Record && parent.scalar().kind == Kind::Record;
    ensure!(op, are_records, "result type and input type must be derived types");
    ensure!(op, result.kind != Kind::Class, "result type must not be polymorphic");
    ensure!(
        op,
        result.kind == Kind::Box || (parent.rank() == 0 && parent.length_parameters().is_empty()),
        "result type must be a fir.box if the result is an array or has length parameters"
    );
    Some(())
}
