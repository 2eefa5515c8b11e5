//! `memref`.

mod access;
mod allocation;
mod casts;
pub(crate) mod fold;
mod reshapes;
mod subview;
pub(crate) mod syntax;

use std::iter::repeat_n;

use ir::{Checked, Op, Type, ensure_plain};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.syntax.name_result_groups(&[
        ("memref.alloc", "alloc"),
        ("memref.alloca", "alloca"),
        ("memref.assume_alignment", "assume_align"),
        ("memref.cast", "cast"),
        ("memref.collapse_shape", "collapse_shape"),
        ("memref.dim", "dim"),
        ("memref.expand_shape", "expand_shape"),
        ("memref.extract_aligned_pointer_as_index", "intptr"),
        ("memref.extract_strided_metadata", "base_buffer offset sizes strides"),
        ("memref.memory_space_cast", "memspacecast"),
        ("memref.reinterpret_cast", "reinterpret_cast"),
        ("memref.reshape", "reshape"),
        ("memref.subview", "subview"),
        ("memref.transpose", "transpose"),
        ("memref.view", "view"),
    ]);
    syntax::register(&mut hooks.syntax);
    for register in [access::register, allocation::register, casts::register, reshapes::register, subview::register] {
        register(&mut hooks.verify);
    }
    hooks.infer_results("memref.distinct_objects", |inputs| Some(inputs.operands.into()));
    hooks.infer_results("memref.extract_strided_metadata", |inputs| {
        // The base buffer, the offset, the sizes and the strides.
        let (cx, source) = (inputs.cx, inputs.operand("source")?);
        let base = cx.memref_type(Some(&[]), source.element(cx)?, None, source.memory_space(cx));
        Some([base].into_iter().chain(repeat_n(Type::INDEX, 1 + 2 * source.rank(cx)?)).collect())
    });
}

/// That two memrefs, each with the words that MLIR has for it, are in one memory space.
fn check_same_space(op: Op<'_>, (first_role, first): (&str, Type), (second_role, second): (&str, Type)) -> Checked {
    let cx = op.cx();
    ensure_plain!(
        op,
        first.memory_space(cx) == second.memory_space(cx),
        "different memory spaces specified for {first_role} type {} and {second_role} memref type {}",
        first.quoted(cx),
        second.quoted(cx)
    );
    Some(())
}

/// That a result has the memory space and the element type of its source.
fn check_same_storage(op: Op<'_>, source_role: &str, source: Type, result: Type) -> Checked {
    let cx = op.cx();
    check_same_space(op, (source_role, source), ("result", result))?;
    ensure_plain!(
        op,
        source.element(cx) == result.element(cx),
        "different element types specified for {source_role} type {} and result memref type {}",
        source.quoted(cx),
        result.quoted(cx)
    );
    Some(())
}
