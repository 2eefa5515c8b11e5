//! The checks of `bufferization`'s ops and attributes.

use ir::{Attr, AttrKind, Checked, Op, ensure, ensure_plain, op_name};
use verify::{Hooks, Slot, compatible_shape};

use crate::shaped::check_dynamic_sizes;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("bufferization.alloc_tensor", alloc_tensor)
        .op("bufferization.dealloc", dealloc)
        .destination_inits("bufferization.materialize_in_destination", |op| Some(op.operand_group("dest")))
        .op("bufferization.materialize_in_destination", materialize)
        .complete(["bufferization.alloc_tensor", "bufferization.dealloc", "bufferization.materialize_in_destination"])
        // The interface has no verifier, but its place among the traits is where MLIR compares the two types.
        .op_trait("BufferizableOpInterface", same_contents)
        .complete(["bufferization.to_buffer", "bufferization.to_tensor", "bufferization.clone"])
        .complete("bufferization.dealloc_tensor")
        .dialect_attribute("bufferization", op_attribute)
        .slot_attribute("bufferization", argument_attribute);
}

fn alloc_tensor(op: Op<'_>) -> Checked {
    let result = op.result_at(0)?.ty();
    let Some(copy) = op.operand("copy") else { return check_dynamic_sizes(op, result, "dynamic_sizes") };
    ensure_plain!(op, op.operand_group("dynamic_sizes").is_empty(), "dynamic sizes not needed when copying a tensor");
    ensure_plain!(op, copy.ty() == result, "expected that `copy` and return type match");
    Some(())
}

/// MLIR gives two errors, and tests expect both.
fn same_contents(op: Op<'_>) -> Checked {
    if !op.is(op_name!("bufferization.to_buffer")) && !op.is(op_name!("bufferization.to_tensor")) {
        return Some(());
    }
    let (cx, from, to) = (op.cx(), op.operand_at(0)?.ty(), op.result_at(0)?.ty());
    let elements = (from.element(cx)?, to.element(cx)?);
    let reason = match (from.shape(cx) == to.shape(cx), elements.0 == elements.1) {
        (true, true) => return Some(()),
        (false, _) => "shapes do not match",
        (_, false) => "element types do not match",
    };
    let _: Checked = op.error(reason).emit();
    op.op_error("failed to verify that specified tensor and buffer types match").emit()
}

fn dealloc(op: Op<'_>) -> Checked {
    let count = |name| op.operand_group(name).len();
    ensure!(
        op,
        count("memrefs") == count("conditions"),
        "must have the same number of conditions as memrefs to deallocate"
    );
    ensure!(
        op,
        count("retained") == op.results().len(),
        "must have the same number of updated conditions (results) as retained operands"
    );
    Some(())
}

fn materialize(op: Op<'_>) -> Checked {
    let (cx, source, dest) = (op.cx(), op.operand("source")?.ty(), op.operand("dest")?.ty());
    let is_memref = dest.is_memref(cx);
    ensure!(op, is_memref || dest.is_tensor(cx), "'dest' must be a tensor or a memref");
    if is_memref {
        ensure!(op, op.results().is_empty(), "memref 'dest' implies zero results");
    } else {
        ensure!(op, op.results().len() == 1, "tensor 'dest' implies exactly one tensor result");
        ensure!(op, op.result_at(0)?.ty() == dest, "result and 'dest' types must match");
        ensure!(op, !op.has_attr("restrict"), "'restrict' is valid only for memref destinations");
    }
    ensure!(
        op,
        op.has_attr("writable") == is_memref,
        "'writable' must be specified if and only if the destination is of memref type"
    );
    if let Some((from, to)) = source.rank(cx).zip(dest.rank(cx)) {
        ensure!(op, from == to, "rank mismatch between source and destination shape");
    }
    let fits = source.rank(cx) == dest.rank(cx) && compatible_shape(cx, source, dest);
    ensure!(op, fits, "source/destination shapes are incompatible");
    Some(())
}

fn op_attribute(op: Op<'_>, name: &str, _: Attr) -> Checked {
    ensure_plain!(
        op,
        name == "bufferization.manual_deallocation",
        "attribute '\"{name}\"' not supported as an op attribute by the bufferization dialect"
    );
    let effects = op.spec().and_then(|spec| spec.find_trait("MemoryEffectOpInterface"));
    let mut effects = effects.into_iter().flat_map(|interface| &interface.arguments);
    ensure!(
        op,
        effects.any(|effect| matches!(effect.as_str(), "Allocate" | "Free" | "Unknown")),
        "attribute '{name}' can be used only on ops that have an allocation and/or free side effect"
    );
    Some(())
}

fn argument_attribute(op: Op<'_>, slot: Slot, name: &str, value: Attr) -> Checked {
    let cx = op.cx();
    match (slot, name) {
        (Slot::Result(_), _) => {}
        (_, "bufferization.writable") => {
            ensure_plain!(op, value.as_bool().is_some(), "'{name}' is expected to be a boolean attribute");
            ensure_plain!(op, !op.region_at(0)?.is_empty(), "'{name}' is invalid on external functions");
        }
        (_, "bufferization.access") => {
            ensure_plain!(op, value.as_bytes(cx).is_some(), "'{name}' is expected to be a string attribute");
            let is_known = matches!(value.as_str(cx), Some("none" | "read" | "write" | "read-write"));
            ensure_plain!(op, is_known, "invalid value for '{name}'");
        }
        (_, "bufferization.buffer_layout") => {
            let might_be_layout =
                matches!(value.kind(cx), AttrKind::AffineMap(_) | AttrKind::Strided { .. } | AttrKind::Dialect(_));
            ensure_plain!(op, might_be_layout, "'{name}' is expected to be a memref layout attribute");
        }
        // MLIR names this attribute whichever one it was given.
        _ => {
            let message = "attribute 'bufferization.buffer_layout' not supported as a region arg attribute by the \
                           bufferization dialect";
            return op.error(message).note(None, format_args!("the attribute is '{name}'")).emit();
        }
    }
    Some(())
}
