//! `vector.transfer_read` and `vector.transfer_write`.

use std::iter::repeat_n;

use ir::{AffineExpr, AffineMap, Attr, Checked, Context, Op, TextRange, Type, ensure, find_attr, op_name};
use smallvec::SmallVec;
use syntax::{Brackets, OpState, Parsed, Parser, Printer, Tok};

use super::{Vector, row_bits, vector_type};
use crate::Hooks;
use crate::form_parts::add_form;
use crate::shaped::check_index_count;

pub(super) fn register(hooks: &mut Hooks) {
    add_form(&mut hooks.syntax, ["vector.transfer_read", "vector.transfer_write"], parse, print);
    hooks
        .verify
        .whole_ops(&[("vector.transfer_read", verify), ("vector.transfer_write", verify)])
        .destination_inits("vector.transfer_read", |op| Some(op.operands().narrowed(0..0)))
        .destination_inits("vector.transfer_write", |op| Some(op.operand_group("base")));
}

/// The map that is meant where none is written. `None` if the base has too few dimensions for it.
fn default_map(cx: &Context, base: Type, vector: Vector<'_>) -> Option<AffineMap> {
    let dims = u32::try_from(base.rank(cx)?).ok()?;
    let inner = Vector::of(cx, base.element(cx)?).map_or(0, Vector::rank);
    let first = dims.checked_sub(vector.rank().checked_sub(inner)?.try_into().ok()?)?;
    Some(AffineMap { dims, symbols: 0, results: (first..dims).map(AffineExpr::Dim).collect() })
}

/// A mask follows the order of the base's dimensions, and has none for those that are broadcast.
fn mask_type(cx: &Context, vector: Vector<'_>, map: &AffineMap) -> Option<Type> {
    let mut dims = Vec::new();
    for (position, result) in map.results.iter().enumerate().filter(|(_, result)| !result.is_symbolic()) {
        dims.push((result.as_dim()?, vector.dim(position)?));
    }
    dims.sort_by_key(|(source, _)| *source);
    dims.dedup_by_key(|(source, _)| *source);
    let only = dims.is_empty().then_some((1, false));
    Some(vector_type(cx, dims.into_iter().map(|(_, dim)| dim).chain(only), Type::I1))
}

fn is_write(op: Op<'_>) -> bool {
    op.is(op_name!("vector.transfer_write"))
}

fn transferred(op: Op<'_>) -> Option<Vector<'_>> {
    if is_write(op) { Vector::operand(op, "valueToStore") } else { Vector::result(op) }
}

fn permutation_map(op: Op<'_>) -> Option<&AffineMap> {
    op.attr("permutation_map")?.as_affine_map(op.cx())
}

pub(super) fn expected_mask(op: Op<'_>) -> Option<Type> {
    mask_type(op.cx(), transferred(op)?, permutation_map(op)?)
}

/// `%base[%i], %padding, %mask : base, vector` or `%vector, %base[%i], %mask : vector, base`.
fn parse<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, is_write) = (p.cx, op.name() == op_name!("vector.transfer_write"));
    let stored =
        if is_write { Some(p.operand().and_then(|value| p.expect(Tok::Comma).map(|()| value))?) } else { None };
    let (base, indices) = (p.operand()?, p.operands(Brackets::Square)?);
    let padding = if is_write { None } else { Some(p.expect(Tok::Comma).and_then(|()| p.operand())?) };
    let mask = if p.eat(Tok::Comma) { Some((p.range(), p.operand()?)) } else { None };
    p.optional_attr_dict(op)?;
    let place = p.range();
    let (base_type, vector) = parse_types(p, is_write)?;
    let element = base_type.element_or_self(cx);
    let map = complete_attributes(p, op, base_type, vector, place)?;

    op.add_operands(stored.as_slice(), vector.ty);
    op.add_operand(base, base_type);
    op.add_operands(&indices, Type::INDEX);
    op.add_operands(padding.as_slice(), element);
    if let Some((mask_place, mask)) = mask {
        if element.is_vector(cx) {
            return p.fail_at(mask_place, "does not support masks with vector element type");
        } else if vector.rank() != map.results.len() {
            return p.fail_at(place, "expected the same rank for the vector and the results of the permutation map");
        }
        op.add_operand(mask, mask_type(cx, vector, map).unwrap_or(Type::UNKNOWN));
    }
    let (indices, masks) = (indices.len(), usize::from(mask.is_some()));
    p.set_operand_segments(op, if is_write { [1, 1, indices, masks] } else { [1, indices, 1, masks] });
    if !is_write {
        op.add_result(vector.ty);
    } else if base_type.is_tensor(cx) {
        op.add_result(base_type);
    }
    Ok(())
}

/// The types of the base and of the vector.
fn parse_types<'a>(p: &mut Parser<'a>, is_write: bool) -> Parsed<(Type, Vector<'a>)> {
    let (cx, place) = (p.cx, p.range());
    let [first, second] = p.colon_types()?[..] else { return p.fail_at(place, "requires two types") };
    let (base, vector) = if is_write { (second, first) } else { (first, second) };
    if base == Type::UNKNOWN || vector == Type::UNKNOWN {
        return p.give_up();
    }
    match (base.rank(cx).is_some() && !base.is_vector(cx), Vector::of(cx, vector)) {
        (true, Some(vector)) => Ok((base, vector)),
        (is_base, None) if is_base || is_write => p.fail_at(place, "requires vector type"),
        _ => p.fail_at(place, "requires memref or ranked tensor type"),
    }
}

/// Adds the attributes that the text may leave out, and gives the permutation map.
fn complete_attributes<'a>(
    p: &mut Parser<'a>,
    op: &mut OpState<'a>,
    base: Type,
    vector: Vector<'_>,
    types: TextRange,
) -> Parsed<&'a AffineMap> {
    let cx = p.cx;
    if find_attr(cx, &op.new.attrs, "permutation_map").is_none() {
        let Some(map) = default_map(cx, base, vector) else {
            return p.fail_at(types, "expected a custom permutation_map when rank(source) != rank(destination)");
        };
        p.add_attr(op, "permutation_map", cx.affine_map_attr(map));
    }
    let map = match find_attr(cx, &op.new.attrs, "permutation_map") {
        Some(attr) if let Some(map) = attr.as_affine_map(cx) => map,
        Some(Attr::UNKNOWN) => return p.give_up(),
        _ => return p.fail_at(op.name_range, "expected 'permutation_map' to be an affine map"),
    };
    if find_attr(cx, &op.new.attrs, "in_bounds").is_none() {
        p.add_attr(op, "in_bounds", cx.array_attr(repeat_n(Attr::FALSE, map.results.len())));
    }
    Ok(map)
}

fn print<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (cx, base, vector, map) = (op.cx(), op.operand("base")?, transferred(op)?, permutation_map(op)?);
    let (before, types) = if is_write(op) { (2, [vector.ty, base.ty()]) } else { (1, [base.ty(), vector.ty]) };
    let indices = op.operand_group("indices");
    p.text(" ");
    p.values(op.operands().take(before));
    p.text("[");
    p.values(indices);
    p.text("]");
    for value in op.operands().skip(before + indices.len()) {
        p.text(", ");
        p.value(value);
    }
    let mut elided = SmallVec::<[&str; 3]>::from_slice(&["operandSegmentSizes"]);
    elided.extend((default_map(cx, base.ty(), vector).as_ref() == Some(map)).then_some("permutation_map"));
    elided.extend((!op.array_attr("in_bounds")?.contains(&Attr::TRUE)).then_some("in_bounds"));
    p.attr_dict(op, &elided);
    p.text(" : ");
    p.types(types);
    Some(())
}

fn verify(op: Op<'_>) -> Checked {
    let (cx, base, vector, map) = (op.cx(), op.operand("base")?.ty(), transferred(op)?, permutation_map(op)?);
    check_index_count(op, base, "indices")?;
    let broadcasts = map.results.contains(&AffineExpr::Constant(0));
    ensure!(op, !(broadcasts && is_write(op)), "should not have broadcast dimensions");
    ensure!(op, !op.has_attr("masked"), "masked attribute has been removed. Use in_bounds instead.");
    ensure!(op, !base.is_vector(cx), "requires source to be a memref or ranked tensor type");
    let element = base.element(cx)?;
    check_elements(op, element, vector, map)?;
    ensure!(op, map.symbols == 0, "requires permutation_map without symbols");
    let has_inputs = map.inputs() == base.rank(cx)?;
    ensure!(op, has_inputs, "requires a permutation_map with input dims of the same rank as the source type");
    if let Some(mask) = op.operand("mask")
        && let Some(inferred) = mask_type(cx, vector, map)
    {
        let (shown, found) = (inferred.quoted(cx), mask.ty().quoted(cx));
        ensure!(op, mask.ty() == inferred, "inferred mask type ({shown}) and mask operand type ({found}) don't match");
    }
    let flags = op.array_attr("in_bounds")?.len();
    ensure!(
        op,
        flags == map.results.len(),
        "expects the in_bounds attr of same rank as permutation_map results: {} vs inBounds of size: {flags}",
        op.attr("permutation_map")?.show(cx)
    );
    if !is_write(op) {
        check_padding(op, element)?;
    }
    check_permutation(op, map)
}

/// That the vector is made of whole elements of the base.
fn check_elements(op: Op<'_>, element: Type, vector: Vector<'_>, map: &AffineMap) -> Checked {
    let inner = Vector::of(op.cx(), element).map(Vector::rank);
    if element != vector.element
        && let Some((whole, part)) = row_bits(op, vector.ty).zip(row_bits(op, element))
    {
        ensure!(
            op,
            whole.checked_rem(part)? == 0,
            "requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the {}",
            if inner.is_some() { "minor 1-D vector of the source" } else { "source element type" }
        );
    }
    let Some(outer) = vector.rank().checked_sub(inner.unwrap_or(0)) else {
        return op.op_error("requires source vector element and vector result ranks to match.").emit();
    };
    let has_results = map.results.len() == outer;
    ensure!(op, has_results, "requires a permutation_map with result dims of the same rank as the vector type");
    ensure!(op, inner.is_none() || op.operand("mask").is_none(), "does not support masks with vector element type");
    Some(())
}

fn check_padding(op: Op<'_>, element: Type) -> Checked {
    let (cx, padding) = (op.cx(), op.operand("padding")?.ty());
    if element.is_vector(cx) {
        ensure!(op, padding == element, "requires source element type and padding type to match.");
        return Some(());
    }
    let may_be_element = padding.is_integer_or_index(cx) || padding.is_float(cx) || padding.instance(cx).is_some();
    ensure!(op, may_be_element, "requires valid padding vector elemental type");
    ensure!(op, padding == element, "requires formal padding and source of the same elemental type");
    Some(())
}

fn check_permutation(op: Op<'_>, map: &AffineMap) -> Checked {
    let mut is_used = SmallVec::<[bool; 8]>::from_elem(false, map.inputs());
    for result in map.results.iter().filter(|result| **result != AffineExpr::Constant(0)) {
        let Some(dim) = result.as_dim() else {
            let rule = "at most one dim or the zero constant can appear in each result";
            return op.op_error(format_args!("requires a projected permutation_map ({rule})")).emit();
        };
        ensure!(
            op,
            !std::mem::replace(is_used.get_mut(dim as usize)?, true),
            "requires a permutation_map that is a permutation (found one dim used more than once)"
        );
    }
    Some(())
}
