//! Calls and returns.

use ir::{NewOp, Type, ValueId, op_name};

use super::Convention;
use crate::Cause;
use crate::driver::{Match, Rewritten, Values};
use crate::llvm::{Builder, Field, types};

const UNRANKED_AND_BARE: Cause = Cause::Declined("an unranked memref cannot be a bare pointer");

fn is_unranked(b: &Builder<'_, '_>, ty: Type) -> bool {
    ty.is_memref(b.cx) && ty.rank(b.cx).is_none()
}

pub(super) fn convert_call(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let callee = b.attr(m.op, "callee").and_then(|callee| b.read(m.op, |op| Some(op.lookup_symbol(callee)?.id)));
    let (convention, result_types) = (Convention::of(b, callee), b.result_types(m.op));
    let result_type = convention.result_type(b, &result_types)?;
    let mut arguments = Values::new();
    for (ty, &operand) in b.operand_types(m.op).into_iter().zip(&m.operands) {
        match convention {
            _ if !ty.is_memref(b.cx) => arguments.push(operand),
            Convention::Descriptors => arguments.extend(b.spread(ty, operand)),
            Convention::BarePointers if is_unranked(b, ty) => return Err(UNRANKED_AND_BARE),
            Convention::BarePointers => arguments.push(b.field(operand, Field::Aligned)),
        }
    }
    let mut call = b.draft_call(&arguments, result_type);
    b.attrs(m.op).into_iter().for_each(|(name, value)| call.set_attr(name, value));
    let call = b.create(call);
    let mut results = b.results(call);
    if let ([packed], count @ 2..) = (&results[..], result_types.len()) {
        results = b.unpack(*packed, count);
    }
    for (result, ty) in results.iter_mut().zip(result_types) {
        if is_unranked(b, ty) {
            *result = copy_unranked(b, ty, *result, Place::Stack)?;
        } else if convention == Convention::BarePointers && ty.is_memref(b.cx) {
            *result = b.static_descriptor(ty, *result, *result)?;
        }
    }
    b.replace(m.op, &results)
}

pub(super) fn convert_return(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let function = b.ir().ancestors(m.op).find(|&op| b.ir()[op].name == op_name!("llvm.func"));
    let (convention, types) = (Convention::of(b, function), b.operand_types(m.op));
    let mut values = m.operands.clone();
    for (value, &ty) in values.iter_mut().zip(&types).filter(|(_, ty)| ty.is_memref(b.cx)) {
        *value = match convention {
            Convention::Descriptors if is_unranked(b, ty) => copy_unranked(b, ty, *value, Place::Heap)?,
            Convention::BarePointers if is_unranked(b, ty) => return Err(UNRANKED_AND_BARE),
            Convention::BarePointers if b.types.bare_pointer(b.cx, ty).is_some() => b.field(*value, Field::Allocated),
            _ => *value,
        };
    }
    if values.len() > 1 {
        values = Values::from_slice(&[b.pack(convention.result_type(b, &types)?, &values)]);
    }
    b.replace_with(m.op, NewOp { attrs: b.attrs(m.op), ..b.draft(op_name!("llvm.return"), &values, &[], &[]) })
}

#[derive(PartialEq)]
enum Place {
    Heap,
    Stack,
}

/// An unranked memref points at a descriptor in its maker's frame. So a callee copies that to the heap, and its caller
/// copies it back and frees it.
fn copy_unranked(b: &mut Builder<'_, '_>, ty: Type, unranked: ValueId, to: Place) -> Rewritten<ValueId> {
    let (bytes, pointer) = (b.pointee_bytes(ty, unranked)?, b.pointer_type());
    let copy = if to == Place::Heap {
        let malloc = b.runtime_function("malloc", &[b.types.index], pointer)?;
        *b.call(malloc, &[bytes])?.first().ok_or(Cause::MALFORMED)?
    } else {
        b.alloca(Type::I8, bytes)
    };
    let original = b.extract(unranked, &[1]);
    b.memcpy(copy, original, bytes);
    if to == Place::Stack {
        let free = b.runtime_function("free", &[pointer], types::void(b.cx))?;
        b.call(free, &[original])?;
    }
    let empty = b.poison(b.convert(ty)?);
    let rank = b.extract(unranked, &[0]);
    Ok(b.fill(empty, &[rank, copy]))
}
