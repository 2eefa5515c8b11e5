//! Conversions of numbers and of pointers.

use ir::{Checked, Op, Type, ensure, ensure_plain, op_name};
use verify::Hooks;

use super::{enclosing_module, whole};
use crate::enum_attrs::keyword;
use crate::shaped::source_and_result;
use crate::spirv::types::{bit_width, cooperative_element, is_physical_pointer, pointee, storage};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.complete(["spirv.ConvertFToS", "spirv.ConvertFToU", "spirv.ConvertSToF", "spirv.ConvertUToF"]);
    whole(hooks, ["spirv.FConvert", "spirv.SConvert", "spirv.UConvert"], resize);
    whole(hooks, "spirv.Bitcast", bitcast);
    whole(hooks, ["spirv.ConvertPtrToU", "spirv.ConvertUToPtr"], address);
    whole(hooks, "spirv.PtrCastToGeneric", to_generic);
    whole(hooks, ["spirv.GenericCastToPtr", "spirv.GenericCastToPtrExplicit"], from_generic);
}

fn resize(op: Op<'_>) -> Checked {
    let (cx, (from, to)) = (op.cx(), source_and_result(op)?);
    ensure!(op, from.is_vector(cx) == to.is_vector(cx), "incompatible operand and result types");
    let [from, to] = [from, to].map(|ty| cooperative_element(cx, ty).unwrap_or(ty).element_or_self(cx));
    ensure!(
        op,
        from.bit_width(cx)? != to.bit_width(cx)?,
        "expected the different bit widths for operand type and result type, but provided {} and {}",
        from.quoted(cx),
        to.quoted(cx)
    );
    Some(())
}

fn bitcast(op: Op<'_>) -> Checked {
    let (cx, (from, to)) = (op.cx(), source_and_result(op)?);
    ensure_plain!(op, from != to, "result type must be different from operand type");
    let [source, target] = [from, to].map(|ty| if pointee(cx, ty).is_some() { "pointer" } else { "non-pointer" });
    ensure_plain!(op, source == target, "unhandled bit cast conversion from {source} type to {target} type");
    let (from, to) = (bit_width(cx, from)?, bit_width(cx, to)?);
    ensure!(op, from == to, "mismatch in result type bitwidth {to} and operand type bitwidth {from}");
    Some(())
}

fn address(op: Op<'_>) -> Checked {
    let (cx, (from, to)) = (op.cx(), source_and_result(op)?);
    let (pointer, number, role) =
        if op.is(op_name!("spirv.ConvertPtrToU")) { (from, to, "operand") } else { (to, from, "result") };
    ensure_plain!(op, number.is_signless_integer(cx), "result must be a scalar type of unsigned integer");
    let is_physical = match enclosing_module(op).and_then(|module| keyword(module, "addressing_model")) {
        Some("Logical") => false,
        Some("PhysicalStorageBuffer64") => is_physical_pointer(cx, pointer),
        _ => true,
    };
    ensure_plain!(op, is_physical, "{role} must be a physical pointer");
    Some(())
}

fn is_specific(storage: &str) -> bool {
    matches!(storage, "Workgroup" | "CrossWorkgroup" | "Function")
}

const SPECIFIC: &str = "must point to the Workgroup, CrossWorkgroup, or Function Storage Class";

fn to_generic(op: Op<'_>) -> Checked {
    let (cx, (from, to)) = (op.cx(), source_and_result(op)?);
    ensure_plain!(op, is_specific(storage(cx, from)?), "pointer {SPECIFIC}");
    ensure_plain!(op, storage(cx, to)? == "Generic", "result type must be of storage class Generic");
    same_pointee(op, from, to)
}

fn from_generic(op: Op<'_>) -> Checked {
    let (cx, (from, to)) = (op.cx(), source_and_result(op)?);
    ensure_plain!(op, storage(cx, from)? == "Generic", "pointer type must be of storage class Generic");
    ensure_plain!(op, is_specific(storage(cx, to)?), "result {SPECIFIC}");
    same_pointee(op, from, to)
}

fn same_pointee(op: Op<'_>, from: Type, to: Type) -> Checked {
    let cx = op.cx();
    let (from, to) = (pointee(cx, from)?, pointee(cx, to)?);
    ensure!(
        op,
        from == to,
        "pointer operand's pointee type must have the same as the op result type, but found {} vs {}",
        from.quoted(cx),
        to.quoted(cx)
    );
    Some(())
}
