//! `llvm.emit_c_interface`: a function `_mlir_ciface_NAME` that takes each memref, and any struct result, by address.

use ir::{OpId, Type, ValueId, op_name};

use super::Convention;
use super::function::{carry, draft_like, signature};
use crate::driver::{Rewritten, Slot, Values};
use crate::llvm::{Builder, types};
use crate::{Cause, Types};

struct Wrapper {
    op: OpId,
    params: Types,
    /// The result, if it is a struct. Its address is then the first parameter.
    stored_result: Option<Type>,
}

fn declare_wrapper(b: &mut Builder<'_, '_>, old: OpId) -> Rewritten<Wrapper> {
    let (cx, (inputs, results)) = (b.cx, signature(b, old)?);
    let result = Convention::Descriptors.result_type(b, results)?;
    let stored_result = types::as_struct(cx, result).map(|_| result);
    let inputs = inputs.iter().map(|&ty| if ty.is_memref(cx) { Ok(b.pointer_type()) } else { b.convert(ty) });
    let params = stored_result.map(|_| Ok(b.pointer_type())).into_iter().chain(inputs).collect::<Rewritten<Types>>()?;
    let ty = types::function(cx, stored_result.map_or(result, |_| types::void(cx)), &params, false);
    let name = b.required_attr(old, "sym_name")?.as_bytes(cx).ok_or(Cause::MALFORMED)?;
    let mut new = draft_like(b, old, cx.string_attr([b"_mlir_ciface_", name].concat()), ty);
    if stored_result.is_none() {
        carry(b, old, &mut new, "res_attrs");
        carry(b, old, &mut new, "arg_attrs");
    } else if let Some(attrs) = b.attr(old, "arg_attrs").and_then(|attrs| attrs.as_array(cx)) {
        let none = cx.dictionary_attr([]);
        if attrs.iter().any(|&attrs| attrs != none) {
            new.set_attr(b.name("arg_attrs"), cx.array_attr([&[none], attrs].concat()));
        }
    }
    Ok(Wrapper { op: b.create(new), params, stored_result })
}

/// Gives a function its entry block, goes there, and returns the arguments.
fn enter(b: &mut Builder<'_, '_>, function: OpId, params: &[Type]) -> Rewritten<Values> {
    let entry = b.create_block(Slot::End(b.region(function, 0)?), params)?;
    b.at = b.end_of(entry);
    Ok(b.arguments(entry))
}

/// For a function with a body: the wrapper calls it.
pub(super) fn define_wrapper(b: &mut Builder<'_, '_>, old: OpId, new: OpId) -> Rewritten {
    let wrapper = declare_wrapper(b, old)?;
    let params = enter(b, wrapper.op, &wrapper.params)?;
    let (result_address, params) = params.split_at(usize::from(wrapper.stored_result.is_some()));
    let mut arguments = Values::new();
    for (&ty, &param) in signature(b, old)?.0.iter().zip(params) {
        if ty.is_memref(b.cx) {
            let descriptor = b.load(b.convert(ty)?, param);
            arguments.extend(b.spread(ty, descriptor));
        } else {
            arguments.push(param);
        }
    }
    let mut results = b.call(new, &arguments)?;
    if let (&[result], &[address]) = (&results[..], result_address) {
        b.store(result, address);
        results.clear();
    }
    b.emit(op_name!("llvm.return"), &results, &[]);
    Ok(())
}

/// For a declaration: it gets a body that calls the wrapper, which C code defines.
pub(super) fn forward_to_wrapper(b: &mut Builder<'_, '_>, old: OpId, new: OpId, params: &[Type]) -> Rewritten {
    let wrapper = declare_wrapper(b, old)?;
    let params = enter(b, new, params)?;
    let mut arguments: Values = wrapper.stored_result.map(|ty| slot_for(b, ty)).into_iter().collect();
    let mut rest = &params[..];
    for &ty in signature(b, old)?.0 {
        let run = rest.split_off(..Convention::Descriptors.parameter_types(b, ty)?.len()).ok_or(Cause::MALFORMED)?;
        if ty.is_memref(b.cx) {
            let descriptor = b.repack(ty, run).ok_or(Cause::UnconvertibleType(ty))?;
            let slot = slot_for(b, b.ty(descriptor));
            b.store(descriptor, slot);
            arguments.push(slot);
        } else {
            arguments.extend_from_slice(run);
        }
    }
    let mut results = b.call(wrapper.op, &arguments)?;
    results.extend(wrapper.stored_result.map(|ty| b.load(ty, arguments[0])));
    b.emit(op_name!("llvm.return"), &results, &[]);
    Ok(())
}

fn slot_for(b: &mut Builder<'_, '_>, ty: Type) -> ValueId {
    let one = b.index(1);
    b.alloca(ty, one)
}
