//! Variables, pointers into them, accesses, atomics and barriers.

use ir::{Checked, Op, Type, Value, def_name, ensure, ensure_plain, op_name, op_set};
use verify::Hooks;

use super::{bad_reference, constant_int, is_defined_by, operand_type, part, result_type, whole};
use crate::enum_attrs::keyword;
use crate::spirv::enums::has_bit;
use crate::spirv::types;

const INTEGER_ATOMICS: [&str; 11] = [
    "spirv.AtomicAnd",
    "spirv.AtomicIAdd",
    "spirv.AtomicIDecrement",
    "spirv.AtomicIIncrement",
    "spirv.AtomicISub",
    "spirv.AtomicOr",
    "spirv.AtomicSMax",
    "spirv.AtomicSMin",
    "spirv.AtomicUMax",
    "spirv.AtomicUMin",
    "spirv.AtomicXor",
];

pub(super) fn register(hooks: &mut Hooks) {
    whole(hooks, "spirv.Variable", variable);
    whole(hooks, "spirv.GlobalVariable", global);
    whole(hooks, "spirv.mlir.addressof", address_of);
    whole(hooks, ["spirv.AccessChain", "spirv.PtrAccessChain", "spirv.InBoundsPtrAccessChain"], access_chain);
    whole(hooks, ["spirv.Load", "spirv.Store"], |op| {
        points_to(op, accessed_type(op)?)?;
        alignment(op, "memory_access", "alignment")
    });
    whole(hooks, ["spirv.INTEL.SubgroupBlockRead", "spirv.INTEL.SubgroupBlockWrite"], |op| {
        let ty = accessed_type(op)?;
        points_to(op, if ty.is_vector(op.cx()) { ty.element(op.cx())? } else { ty })
    });
    whole(hooks, "spirv.CopyMemory", copy);
    whole(hooks, INTEGER_ATOMICS, |op| atomic(op, "integer", Type::is_integer));
    whole(hooks, "spirv.EXT.AtomicFAdd", |op| atomic(op, "float", Type::is_float));
    whole(hooks, ["spirv.ControlBarrier", "spirv.MemoryBarrier"], |op| ordering(op, "memory_semantics"));
}

fn pointee(op: Op<'_>, operand: &str) -> Option<Type> {
    types::pointee(op.cx(), operand_type(op, operand)?)
}

fn accessed_type(op: Op<'_>) -> Option<Type> {
    result_type(op).or_else(|| operand_type(op, "value"))
}

fn points_to(op: Op<'_>, ty: Type) -> Checked {
    ensure!(op, pointee(op, "ptr")? == ty, "mismatch in result type and pointer type");
    Some(())
}

fn alignment(op: Op<'_>, access: &str, alignment: &str) -> Checked {
    let bits = op.attr(access);
    let fault = match (has_bit(op.cx(), bits, "Aligned"), op.has_attr(alignment)) {
        (true, false) => "missing alignment value",
        (false, true) if bits.is_some() => {
            "invalid alignment specification with non-aligned memory access specification"
        }
        (false, true) => "invalid alignment specification without aligned memory access specification",
        _ => return Some(()),
    };
    op.op_error(fault).emit()
}

fn copy(op: Op<'_>) -> Checked {
    ensure!(op, pointee(op, "target")? == pointee(op, "source")?, "both operands must be pointers to the same type");
    alignment(op, "memory_access", "alignment")?;
    alignment(op, "source_memory_access", "source_alignment")
}

fn atomic(op: Op<'_>, noun: &str, is_allowed: fn(Type, &ir::Context) -> bool) -> Checked {
    let (cx, ty) = (op.cx(), pointee(op, "pointer")?);
    ensure!(op, is_allowed(ty, cx), "pointer operand must point to an {noun} value, found {}", ty.quoted(cx));
    ordering(op, "semantics")
}

fn ordering(op: Op<'_>, semantics: &str) -> Checked {
    let (orderings, bits) = (["Acquire", "Release", "AcquireRelease", "SequentiallyConsistent"], op.attr(semantics));
    ensure_plain!(
        op,
        orderings.iter().filter(|bit| has_bit(op.cx(), bits, bit)).count() <= 1,
        "expected at most one of these four memory constraints to be set: `Acquire`, `Release`,`AcquireRelease` or \
         `SequentiallyConsistent`"
    );
    Some(())
}

/// As in MLIR, the messages name `spirv.AccessChain` for its two variants as well.
fn access_chain(op: Op<'_>) -> Checked {
    let (cx, mut reached, mut position) = (op.cx(), pointee(op, "base_ptr")?, 0);
    for index in op.operand_group("indices") {
        ensure_plain!(
            op,
            types::is_composite(cx, reached),
            "'spirv.AccessChain' op cannot extract from non-composite type {} with index {position}",
            reached.quoted(cx)
        );
        position = if reached.is(cx, def_name!("spirv.struct")) { member_position(op, reached, index)? } else { 0 };
        reached = part(op, reached, position)?;
    }
    let wanted = types::pointer(cx, reached, types::storage_attr(cx, operand_type(op, "base_ptr")?)?);
    let found = result_type(op)?;
    ensure!(
        op,
        found == wanted,
        "invalid result type: expected {}, but provided {}",
        wanted.quoted(cx),
        found.quoted(cx)
    );
    Some(())
}

fn member_position(op: Op<'_>, within: Type, index: Value<'_>) -> Option<usize> {
    const FAULT: &str = "index must be an integer spirv.Constant to access element of spirv.struct";
    let (cx, source, position) = (op.cx(), index.defining_op(), constant_int(index));
    ensure_plain!(op, source.is_some(), "'spirv.AccessChain' op {FAULT}");
    ensure_plain!(op, position.is_some(), "'spirv.AccessChain' {FAULT}, but provided {}", source?.name_text());
    let position = i64::from(position?);
    ensure_plain!(
        op,
        (0..types::length(cx, within)?).contains(&position),
        "'spirv.AccessChain' op index {position} out of bounds for {}",
        within.quoted(cx)
    );
    position.try_into().ok()
}

fn variable(op: Op<'_>) -> Checked {
    let (cx, pointer) = (op.cx(), result_type(op)?);
    ensure!(
        op,
        keyword(op, "storage_class")? == "Function",
        "can only be used to model function-level variables. Use spirv.GlobalVariable for module-level variables."
    );
    let is_local = types::storage(cx, pointer)? == "Function";
    ensure!(op, is_local, "storage class must match result pointer's storage class");
    let sources = op_set!["spirv.Constant", "spirv.mlir.referenceof", "spirv.mlir.addressof"];
    let is_constant = op.operands().all(|initial| is_defined_by(initial, sources));
    ensure!(op, is_constant, "initializer must be the result of a constant or spirv.GlobalVariable op");
    for name in ["descriptor_set", "binding", "built_in"] {
        ensure!(op, !op.has_attr(name), "cannot have '{name}' attribute (only allowed in spirv.GlobalVariable)");
    }
    let held = types::pointee(cx, pointer)?;
    if types::is_physical_pointer(cx, types::array_element(cx, held).unwrap_or(held)) {
        let (aliases, restricts) = (op.has_attr("aliased_pointer"), op.has_attr("restrict_pointer"));
        ensure!(
            op,
            aliases || restricts,
            " with physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'"
        );
        ensure!(op, aliases != restricts, " with physical buffer pointer must have exactly one aliasing decoration");
    }
    Some(())
}

fn global(op: Op<'_>) -> Checked {
    let Some(storage) = types::storage(op.cx(), op.type_attr("type")?) else {
        return op.op_error("result must be of a !spv.ptr type").emit();
    };
    ensure!(op, !matches!(storage, "Generic" | "Function"), "storage class cannot be '{storage}'");
    match op.lookup_symbol(op.attr("initializer")?) {
        Some(found) if op_set!["spirv.SpecConstant", "spirv.SpecConstantComposite"].contains(found.name()) => Some(()),
        _ => {
            let message = "initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op";
            bad_reference(op.op_error(message))
        }
    }
}

fn address_of(op: Op<'_>) -> Checked {
    let ty = match op.lookup_symbol(op.attr("variable")?) {
        Some(found) if found.is(op_name!("spirv.GlobalVariable")) => found.type_attr("type")?,
        _ => bad_reference(op.op_error("expected spirv.GlobalVariable symbol"))?,
    };
    ensure!(op, result_type(op)? == ty, "result type mismatch with the referenced global variable's type");
    Some(())
}
