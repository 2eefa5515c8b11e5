//! Constants, and those that are specialised when a module is loaded.

use ir::{Attr, AttrKind, Checked, DenseData, Op, Type, ensure, ensure_plain, op_name, op_set};
use rustc_hash::FxHashSet;
use verify::Hooks;

use super::{bad_reference, is_defined_by, part, result_type, whole};
use crate::attr_classes::{is_number_attr, is_splat_attr};
use crate::spirv::types;

pub(super) fn register(hooks: &mut Hooks) {
    whole(hooks, "spirv.Constant", constant);
    whole(hooks, "spirv.EXT.ConstantCompositeReplicate", replicated);
    whole(hooks, "spirv.SpecConstant", specialised);
    whole(hooks, "spirv.SpecConstantComposite", specialised_composite);
    whole(hooks, "spirv.EXT.SpecConstantCompositeReplicate", specialised_replicated);
    whole(hooks, "spirv.mlir.referenceof", reference);
    hooks.regions("spirv.SpecConstantOperation", wrapper).complete("spirv.SpecConstantOperation");
}

/// Aliases can nest arrays to any depth, and double them at each level. So there is no recursion, and no array is
/// looked at twice.
fn constant(op: Op<'_>) -> Checked {
    let (cx, mut pending, mut seen) = (op.cx(), Vec::new(), FxHashSet::default());
    let mut next = Some((op.attr("value")?, result_type(op)?));
    while let Some((value, ty)) = next {
        if types::cooperative_element(cx, ty).is_some() {
            splat(op, value)?;
        }
        match (value.as_array(cx), types::array_element(cx, ty)) {
            (None, _) => leaf(op, value, ty)?,
            (Some(_), None) => op.op_error("must have spirv.array result type for array value").emit()?,
            (Some(items), Some(element)) if seen.insert((value, ty)) => {
                pending.extend(items.iter().rev().map(|&item| (item, element)));
            }
            _ => {}
        }
        next = pending.pop();
    }
    Some(())
}

fn splat(op: Op<'_>, value: Attr) -> Checked {
    const FAULT: &str = "expected a splat dense attribute for cooperative matrix constant, but found";
    let cx = op.cx();
    ensure!(op, matches!(value.kind(cx), AttrKind::DenseElements { .. }), "{FAULT} <<NULL ATTRIBUTE>>");
    ensure!(op, is_splat_attr(cx, value) != Some(false), "{FAULT} {}", value.show(cx));
    Some(())
}

/// A value that is no array.
fn leaf(op: Op<'_>, value: Attr, ty: Type) -> Checked {
    let cx = op.cx();
    let has_elements = matches!(
        value.kind(cx),
        AttrKind::SparseElements { .. } | AttrKind::DenseElements { data: DenseData::Bytes(_) | DenseData::Unread, .. }
    );
    ensure!(op, has_elements || is_number_attr(cx, value), "cannot have attribute: {}", value.show(cx));
    let own = value.ty(cx)?;
    if own == ty {
        return Some(());
    }
    let (wanted, found) = (ty.quoted(cx), own.quoted(cx));
    ensure!(op, has_elements, "result type ({wanted}) does not match value type ({found})");
    ensure!(
        op,
        types::array_element(cx, ty).is_some(),
        "result or element type ({wanted}) does not match value type ({found}), must be the same or spirv.array"
    );
    let (mut element, mut count, own) = (ty, 1i64, own.as_builtin_shaped(cx));
    while let Some(inner) = types::array_element(cx, element) {
        (element, count) = (inner, count.checked_mul(types::length(cx, element)?)?);
    }
    ensure!(op, element.bit_width(cx).is_some(), "only support nested array result type");
    let (own_element, own_count) = (own.element(cx)?, own.element_count(cx)?);
    ensure!(
        op,
        element == own_element,
        "result element type ({}) does not match value element type ({})",
        element.quoted(cx),
        own_element.quoted(cx)
    );
    ensure!(
        op,
        count == own_count,
        "result number of elements ({count}) does not match value number of elements ({own_count})"
    );
    Some(())
}

fn replicated(op: Op<'_>) -> Checked {
    let (cx, result, mut value, mut lengths) = (op.cx(), result_type(op)?, op.attr("value")?, Vec::new());
    while let Some(items) = value.as_array(cx) {
        lengths.push(items.len() as i64);
        value = *items.first()?;
    }
    ensure_plain!(op, value.type_of(cx) != Type::UNKNOWN, "unknown value attribute type");
    let found = lengths.iter().rev().fold(value.type_of(cx), |ty, &length| types::array(cx, ty, length, None));
    ensure_plain!(op, types::is_composite(cx, result), "result type is not a composite type");
    // A named struct can be its own first member.
    let mut seen = FxHashSet::default();
    let firsts = std::iter::successors(Some(part(op, result, 0)?), |&ty| part(op, ty, 0));
    let allowed: Vec<Type> = firsts.take_while(|&ty| seen.insert(ty)).collect();
    ensure_plain!(
        op,
        allowed.contains(&found),
        "expected value attribute type {}, but got: {}",
        allowed.iter().map(|ty| ty.quoted(cx).to_string()).collect::<Vec<_>>().join(" or "),
        found.quoted(cx)
    );
    Some(())
}

fn specialised(op: Op<'_>) -> Checked {
    let (cx, value) = (op.cx(), op.attr("default_value")?);
    ensure!(op, op.int_attr("spec_id").is_none_or(|id| id >= 0), "SpecId cannot be negative");
    ensure!(op, is_number_attr(cx, value), "default value can only be a bool, integer, or float scalar");
    ensure!(op, types::is_scalar(cx, value.ty(cx)?), "default value bitwidth disallowed");
    Some(())
}

fn composite_type(op: Op<'_>) -> Option<Type> {
    let (cx, ty) = (op.cx(), op.type_attr("type")?);
    ensure_plain!(
        op,
        types::is_composite(cx, ty),
        "result type must be a composite type, but provided {}",
        ty.quoted(cx)
    );
    Some(ty)
}

/// The type of the `spirv.SpecConstant` that `symbol` names. `missing` is the error if it names nothing.
fn constituent_type(op: Op<'_>, symbol: Attr, missing: impl std::fmt::Display) -> Option<Type> {
    match op.lookup_symbol(symbol) {
        Some(found) if found.is(op_name!("spirv.SpecConstant")) => found.attr("default_value")?.ty(op.cx()),
        Some(_) => bad_reference(op.error("constituent is not a spec constant")),
        None => bad_reference(op.error(missing)),
    }
}

fn specialised_composite(op: Op<'_>) -> Checked {
    let (cx, ty, symbols) = (op.cx(), composite_type(op)?, op.array_attr("constituents")?);
    ensure_plain!(op, types::cooperative_element(cx, ty).is_none(), "unsupported composite type  {}", ty.quoted(cx));
    let (length, count) = (types::length(cx, ty)?, symbols.len() as i64);
    ensure_plain!(op, count == length, "has incorrect number of operands: expected {length}, but provided {count}");
    for (index, &symbol) in symbols.iter().enumerate() {
        // MLIR crashes on a constituent that is missing or of another kind.
        let found = constituent_type(op, symbol, format_args!("constituent {} not found", symbol.show(cx)))?;
        let wanted = part(op, ty, index)?;
        ensure_plain!(
            op,
            found == wanted,
            "has incorrect types of operands: expected {}, but provided {}",
            wanted.quoted(cx),
            found.quoted(cx)
        );
    }
    Some(())
}

fn specialised_replicated(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), composite_type(op)?);
    let missing = "splat spec constant reference defining constituent not found";
    let (found, wanted) = (constituent_type(op, op.attr("constituent")?, missing)?, part(op, ty, 0)?);
    ensure_plain!(
        op,
        found == wanted,
        "constituent has incorrect type: expected {}, but provided {}",
        wanted.quoted(cx),
        found.quoted(cx)
    );
    Some(())
}

fn reference(op: Op<'_>) -> Checked {
    let ty = match op.lookup_symbol(op.attr("spec_const")?) {
        Some(found) if found.is(op_name!("spirv.SpecConstant")) => found.attr("default_value")?.ty(op.cx())?,
        Some(found) if found.is(op_name!("spirv.SpecConstantComposite")) => found.type_attr("type")?,
        _ => bad_reference(op.op_error("expected spirv.SpecConstant or spirv.SpecConstantComposite symbol"))?,
    };
    ensure!(op, result_type(op)? == ty, "result type mismatch with the referenced specialization constant's type");
    Some(())
}

fn wrapper(op: Op<'_>) -> Checked {
    let mut ops = op.body()?.ops();
    let wrapped = ops.next()?;
    ensure!(op, ops.count() == 1, "expected exactly 2 nested ops");
    ensure!(op, wrapped.has_trait("UsableInSpecConstantOp"), "invalid enclosed op");
    let constants = op_set!["spirv.Constant", "spirv.mlir.referenceof", "spirv.SpecConstantOperation"];
    let are_constant = wrapped.operands().all(|value| is_defined_by(value, constants));
    ensure!(op, are_constant, "invalid operand, must be defined by a constant operation");
    Some(())
}
