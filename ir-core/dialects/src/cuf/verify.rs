//! The hand-written checks of `cuf`.

use ir::{Checked, Op, Traits, def_name, ensure, op_name};
use verify::Hooks;

use crate::enum_attrs::keyword;
use crate::fir::types::{FirType, Kind};
use crate::related_ops::enclosing;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("cuf.alloc", memory_kind),
        ("cuf.free", memory_kind),
        ("cuf.allocate", allocate),
        ("cuf.deallocate", deallocate),
        ("cuf.data_transfer", transfer),
        ("cuf.kernel", kernel),
        ("cuf.kernel_launch", stream),
        ("cuf.stream_cast", stream),
        ("cuf.register_kernel", register_kernel),
    ]);
}

fn memory_kind(op: Op<'_>) -> Checked {
    let is_fixed = matches!(keyword(op, "data_attr")?, "constant" | "texture");
    ensure!(op, !is_fixed, "expect device, managed, pinned or unified cuda attribute");
    Some(())
}

fn stream(op: Op<'_>) -> Checked {
    let handle = FirType::of_operand(op, "stream").filter(|ty| ty.kind == Kind::Ref)?.pointee()?;
    ensure!(op, handle.id.integer_width(op.cx()) == Some(64), "stream is expected to be an i64 reference");
    Some(())
}

/// Whether the operand `name` is absent, a box or the address of one.
fn is_boxed(op: Op<'_>, name: &str) -> bool {
    FirType::of_operand(op, name).is_none_or(|ty| ty.dereferenced().is_box())
}

fn error_message(op: Op<'_>) -> Checked {
    if let Some(message) = FirType::of_operand(op, "errmsg") {
        ensure!(op, message.dereferenced().kind == Kind::Box, "expect errmsg to be a reference to/or a box type value");
        ensure!(op, op.has_attr("hasStat"), "expect stat attribute when errmsg is provided");
    }
    Some(())
}

fn allocate(op: Op<'_>) -> Checked {
    let has_both = op.operand("pinned").is_some() && op.operand("stream").is_some();
    ensure!(op, !has_both, "pinned and stream cannot appears at the same time");
    ensure!(op, is_boxed(op, "box"), "expect box to be a reference to a class or box type value");
    ensure!(op, is_boxed(op, "source"), "expect source to be a reference to/or a class or box type value");
    error_message(op)?;
    stream(op)
}

fn deallocate(op: Op<'_>) -> Checked {
    ensure!(op, is_boxed(op, "box"), "expect box to be a reference to class or box type value");
    error_message(op)
}

fn transfer(op: Op<'_>) -> Checked {
    let (from, to) = (FirType::of_operand(op, "src")?, FirType::of_operand(op, "dst")?);
    let needs_no_shape = op.operand("shape").is_none() || from.is_reference() || to.is_reference();
    ensure!(op, needs_no_shape, "shape can only be specified on data transfer with references");
    let is_memory =
        |ty: FirType<'_>| ty.is_reference() || ty.is_box() || matches!(ty.kind, Kind::BoxChar | Kind::BoxProc);
    let is_constant = op.operand("src")?.defining_op().is_some_and(|source| source.has(Traits::CONSTANT));
    ensure!(
        op,
        (is_memory(from) && is_memory(to)) || (from.is_trivial() && is_constant),
        "expect src and dst to be references or descriptors or src to be a constant: {from} - {to}"
    );
    Some(())
}

fn kernel(op: Op<'_>) -> Checked {
    let [lower, upper, step] = ["lowerbound", "upperbound", "step"].map(|name| op.operand_group(name).len());
    ensure!(op, lower == upper && lower == step, "expect same number of values in lowerbound, upperbound and step");
    let kinds = op.array_attr("reduceAttrs").unwrap_or_default();
    let are_paired = kinds.len() == op.operand_group("reduceOperands").len();
    ensure!(op, are_paired, "expect same number of values in reduce operands and reduce attributes");
    let are_kinds = kinds.iter().all(|kind| kind.is(op.cx(), def_name!("fir.reduce_attr")));
    ensure!(op, are_kinds, "expect reduce attributes to be ReduceAttr");
    stream(op)
}

fn register_kernel(op: Op<'_>) -> Checked {
    let path = op.attr("name")?.as_symbol_ref(op.cx())?;
    let (module_name, kernel_name) = (*path.first()?, *path.last()?);
    ensure!(op, module_name != kernel_name, "expect a module and a kernel name");
    let host = enclosing(op, op_name!("builtin.module"))?;
    let module = match host.lookup_symbol_inside(module_name) {
        Some(binary) if binary.is(op_name!("gpu.binary")) => return Some(()),
        Some(module) if module.is(op_name!("gpu.module")) => module,
        _ => return op.op_error("gpu module not found").emit(),
    };
    match module.lookup_symbol_inside(kernel_name) {
        Some(function) if function.is(op_name!("gpu.func")) => {
            ensure!(op, function.has_attr("gpu.kernel"), "only kernel gpu.func can be registered");
        }
        Some(function) if function.is(op_name!("llvm.func")) => {
            ensure!(op, function.has_attr("gpu.kernel"), "only gpu.kernel llvm.func can be registered");
        }
        _ => return op.op_error("device function not found").emit(),
    }
    Some(())
}
