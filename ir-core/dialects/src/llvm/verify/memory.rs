//! Allocation, addressing, and plain and atomic accesses.

use ir::{Checked, Context, Op, Type, ensure, op_name};
use verify::Hooks;

use super::doubted;
use crate::llvm::{DYNAMIC_INDEX, types};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("llvm.alloca", alloca)
        .op("llvm.getelementptr", element_pointer)
        .op("llvm.load", |op| access(op, op.result_at(0)?.ty(), "release"))
        .op("llvm.store", |op| access(op, op.operand("value")?.ty(), "acquire"))
        .op("llvm.atomicrmw", read_modify_write)
        .op("llvm.cmpxchg", compare_exchange)
        .op("llvm.fence", fence)
        .op(["llvm.intr.masked.gather", "llvm.intr.masked.scatter"], masked_pointers)
        .op_trait("DereferenceableOpInterface", dereferenceable)
        .complete(["llvm.alloca", "llvm.getelementptr", "llvm.load", "llvm.store", "llvm.atomicrmw", "llvm.cmpxchg"])
        .complete(["llvm.intr.memcpy", "llvm.intr.memcpy.inline", "llvm.intr.memmove"])
        .complete(["llvm.intr.memset", "llvm.intr.memset.inline"])
        .complete(["llvm.fence", "llvm.intr.masked.gather", "llvm.intr.masked.scatter"]);
}

fn alloca(op: Op<'_>) -> Checked {
    ensure!(
        op,
        !types::is_register_only(op.cx(), op.type_attr("elem_type")?),
        "this target extension type cannot be used in alloca"
    );
    Some(())
}

fn element_pointer(op: Op<'_>) -> Checked {
    /// The bit that `inbounds` sets beside that of `nusw`.
    const INBOUNDS_FLAG: i64 = 1;
    let (cx, indices) = (op.cx(), op.dense_array_attr("rawConstantIndices")?);
    let dynamic = indices.iter().filter(|index| **index == DYNAMIC_INDEX).count();
    ensure!(
        op,
        dynamic == op.operand_group("dynamicIndices").len(),
        "expected as many dynamic indices as specified in 'rawConstantIndices'"
    );
    ensure!(op, op.enum_attr("noWrapFlags") != Some(INBOUNDS_FLAG), "'inbounds_flag' cannot be used directly.");
    let mut ty = op.type_attr("elem_type")?;
    for (place, &index) in indices.iter().enumerate().skip(1) {
        ty = if let Some(found) = types::as_struct(cx, ty) {
            ensure!(op, index != DYNAMIC_INDEX, "expected index {place} indexing a struct to be constant");
            let member = found.members.get(index);
            ensure!(op, member.is_some(), "index {place} indexing a struct is out of bounds");
            doubted(op, member?)
        } else if let Some((element, _)) = types::as_array(cx, ty) {
            element
        } else {
            ensure!(op, ty.is_vector(cx), "type {} cannot be indexed (index #{place})", ty.quoted(cx));
            ty.element(cx)?
        };
    }
    Some(())
}

/// A pointer's size depends on the data layout, and is taken to fit.
pub(crate) fn can_be_atomic(cx: &Context, ty: Type) -> bool {
    let bits = types::primitive_bits(cx, ty);
    types::is_pointer(cx, ty)
        || (ty.is_integer(cx) || types::is_compatible_float(cx, ty)) && bits >= 8 && bits.is_power_of_two()
}

fn is_weak(ordering: &str) -> bool {
    matches!(ordering, "not_atomic" | "unordered")
}

fn access(op: Op<'_>, ty: Type, unsupported: &str) -> Checked {
    if op.enum_attr("ordering").is_none_or(|ordering| ordering == 0) {
        ensure!(op, !op.has_attr("syncscope"), "expected syncscope to be null for non-atomic access");
        return Some(());
    }
    let ordering = op.enum_keyword("ordering")?;
    ensure!(op, can_be_atomic(op.cx(), ty), "unsupported type {} for atomic access", ty.quoted(op.cx()));
    ensure!(op, ordering != unsupported && ordering != "acq_rel", "unsupported ordering '{ordering}'");
    ensure!(op, op.has_attr("alignment"), "expected alignment for atomic access");
    Some(())
}

fn read_modify_write(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.operand("val")?.ty());
    match op.enum_keyword("bin_op")? {
        "xchg" => ensure!(op, can_be_atomic(cx, ty), "unexpected LLVM IR type for 'xchg' bin_op"),
        name if !name.starts_with('f') => {
            ensure!(op, matches!(ty.integer_width(cx), Some(8 | 16 | 32 | 64)), "expected LLVM IR integer type");
        }
        _ if types::is_compatible_vector(cx, ty) => {
            ensure!(op, !ty.is_scalable(cx), "expected LLVM IR fixed vector type");
            ensure!(
                op,
                types::is_compatible_float(cx, ty.element(cx)?),
                "expected LLVM IR floating point type for vector element"
            );
        }
        _ => ensure!(op, types::is_compatible_float(cx, ty), "expected LLVM IR floating point type"),
    }
    ensure!(op, !is_weak(op.enum_keyword("ordering")?), "expected at least 'monotonic' ordering");
    Some(())
}

fn compare_exchange(op: Op<'_>) -> Checked {
    ensure!(op, can_be_atomic(op.cx(), op.operand("val")?.ty()), "unexpected LLVM IR type");
    let (success, failure) = (op.enum_keyword("success_ordering")?, op.enum_keyword("failure_ordering")?);
    ensure!(op, !is_weak(success) && !is_weak(failure), "ordering must be at least 'monotonic'");
    ensure!(op, !matches!(failure, "release" | "acq_rel"), "failure ordering cannot be 'release' or 'acq_rel'");
    Some(())
}

fn fence(op: Op<'_>) -> Checked {
    let ordering = op.enum_keyword("ordering")?;
    ensure!(
        op,
        !is_weak(ordering) && ordering != "monotonic",
        "can be given only acquire, release, acq_rel, and seq_cst orderings"
    );
    Some(())
}

fn masked_pointers(op: Op<'_>) -> Checked {
    let (cx, pointers) = (op.cx(), op.operand("ptrs")?.ty());
    let (data, number) =
        if op.is(op_name!("llvm.intr.masked.gather")) { (op.result_at(0)?, 1) } else { (op.operand("value")?, 2) };
    let wanted = data.ty().with_element(cx, pointers.element_or_self(cx));
    ensure!(op, pointers == wanted, "expected operand #{number} type to be {}", wanted.quoted(cx));
    Some(())
}

fn dereferenceable(op: Op<'_>) -> Checked {
    let gives_pointer = || op.results().len() == 1 && op.results().types().all(|ty| types::is_pointer(op.cx(), ty));
    ensure!(op, !op.has_attr("dereferenceable") || gives_pointer(), "expected op to return a single LLVM pointer type");
    Some(())
}
