//! `ptr`.

use std::mem::discriminant;

use ir::spec::Datum;
use ir::{Attr, Checked, Context, Inputs, Op, Type, def_name, ensure, ensure_plain};
use smallvec::smallvec;
use verify::Types;

use crate::Hooks;
use crate::llvm::natives::is_loadable;
use crate::llvm::verify::memory::can_be_atomic;
use crate::params::int_at;
use crate::requirements::require;
use crate::shaped::source_and_result;

/// What `index` of a `#ptr.spec` holds when it is not written.
const NO_INDEX: i64 = u32::MAX as i64;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.natives.push(("ptr::kOptionalSpecValue", |_, _| Datum::from(NO_INDEX)));
    hooks.syntax.verify_attr("ptr.spec", spec);
    hooks.syntax.verify_type("ptr.ptr_metadata", |cx, params| match params {
        [Some(ty)] if ty.as_type(cx).is_some_and(|ty| is_ptr(cx, ty)) => {
            Err("the ptr-like type has no metadata".into())
        }
        _ => Ok(()),
    });
    hooks.infer_results("ptr.ptr_add", sum_type);
    hooks.verify.whole_ops(&[
        ("ptr.from_ptr", |op| cast(op, op.result_at(0)?.ty(), "result type cannot be")),
        ("ptr.gather", |op| access(op, "ptrs", op.result_at(0)?.ty())),
        ("ptr.load", |op| access(op, "ptr", op.result_at(0)?.ty())),
        ("ptr.masked_load", |op| access(op, "ptr", op.result_at(0)?.ty())),
        ("ptr.masked_store", |op| access(op, "ptr", op.operand("value")?.ty())),
        ("ptr.ptr_diff", difference),
        ("ptr.scatter", |op| access(op, "ptrs", op.operand("value")?.ty())),
        ("ptr.store", |op| access(op, "ptr", op.operand("value")?.ty())),
        ("ptr.to_ptr", |op| cast(op, op.operand_at(0)?.ty(), "input value cannot be of type")),
    ]);
}

fn is_ptr(cx: &Context, ty: Type) -> bool {
    ty.is(cx, def_name!("ptr.ptr"))
}

fn spec(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let bits = |index: usize| int_at(cx, params, index);
    for (index, name) in ["size", "abi", "preferred", "index"].into_iter().enumerate() {
        if bits(index).is_some_and(|bits| bits % 8 != 0 && (name, bits) != ("index", NO_INDEX)) {
            return Err(format!("{name} entry must be divisible by 8"));
        }
    }
    require(bits(1) <= bits(2), "preferred alignment is expected to be at least as large as ABI alignment")
}

/// Whether both are vectors or both tensors.
fn have_one_container(cx: &Context, first: Type, second: Type) -> bool {
    discriminant(first.kind(cx)) == discriminant(second.kind(cx))
}

fn sum_type(inputs: &Inputs<'_>) -> Option<Types> {
    let (cx, base, offset) = (inputs.cx, inputs.operand("base")?, inputs.operand("offset")?);
    match (base.shape(cx), offset.shape(cx)) {
        _ if base == Type::UNKNOWN || offset == Type::UNKNOWN => None,
        (None, _) => Some(smallvec![offset.with_element(cx, base)]),
        (Some(first), Some(second)) if first != second => inputs.fail("shapes of base and offset must match"),
        (_, Some(_)) if !have_one_container(cx, base, offset) => inputs.fail("the shaped containers type must match"),
        _ => Some(smallvec![base]),
    }
}

fn difference(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    ensure_plain!(
        op,
        !source.is_shaped(cx) || have_one_container(cx, source, result),
        "expected the result to have the same container type as the operands when operands are shaped"
    );
    Some(())
}

/// A cast between a pointer and `other`, a type that is like one.
fn cast(op: Op<'_>, other: Type, fault: &str) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    ensure_plain!(op, !is_ptr(cx, other), "the {fault} `!ptr.ptr`");
    let pointer = if source == other { result } else { source };
    let fits = !other.is_memref(cx) || other.memory_space(cx) == pointer.param(cx, "memorySpace");
    ensure_plain!(op, fits, "expected the input and output to have the same memory space");
    Some(())
}

/// A load or store of a `ty` through the operand `pointer`.
fn access(op: Op<'_>, pointer: &str, ty: Type) -> Checked {
    let cx = op.cx();
    let is_atomic = op.enum_attr("ordering").is_some_and(|ordering| ordering != 0);
    let space = op.operand(pointer)?.ty().element_or_self(cx).param(cx, "memorySpace")?.instance(cx)?;
    if matches!(space.def.dialect(), "llvm" | "nvvm") {
        ensure_plain!(
            op,
            is_loadable(cx, ty) != Some(false),
            "type must be LLVM type with size, but got {}",
            ty.quoted(cx)
        );
        ensure_plain!(op, !is_atomic || can_be_atomic(cx, ty), "unsupported type {} for atomic access", ty.quoted(cx));
    }
    if let Some(alignment) = op.int_attr("alignment") {
        ensure_plain!(op, alignment > 0, "alignment must be positive");
        ensure_plain!(op, alignment.count_ones() == 1, "alignment must be a power of 2");
    }
    if !is_atomic {
        let has_scope = op.has_attr("syncscope") && op.spec()?.attributes.iter().any(|attr| attr.name == "syncscope");
        ensure!(op, !has_scope, "expected syncscope to be null for non-atomic access");
        return Some(());
    }
    let (ordering, unsupported) =
        (op.enum_keyword("ordering")?, if op.results().is_empty() { "acquire" } else { "release" });
    ensure!(op, ordering != unsupported && ordering != "acq_rel", "unsupported ordering '{ordering}'");
    ensure!(op, op.has_attr("alignment"), "expected alignment for atomic access");
    Some(())
}
