//! `func.func` to `llvm.func`. Only the entry block is retyped.

use ir::{Attr, AttrKind, NewOp, OpId, Type, def_name};

use super::{Convention, c_interface};
use crate::driver::{Match, NewArgument, Rewritten, Slot};
use crate::llvm::{Builder, Linkage, types};
use crate::{Cause, Types};

/// The attributes of a `func.func` that do not carry over as they are.
const NOT_CARRIED: [&str; 8] = [
    "sym_name",
    "function_type",
    "arg_attrs",
    "res_attrs",
    "no_inline",
    "llvm.linkage",
    "llvm.readnone",
    "func.varargs",
];

/// The argument attributes that hold a type.
const TYPED: [&str; 4] = ["llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca"];

pub(super) fn convert(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (cx, old, convention) = (b.cx, m.op, Convention::of(b, Some(m.op)));
    let (inputs, results) = signature(b, old)?;
    let written_attrs = b.attr(old, "arg_attrs").and_then(|attrs| attrs.as_array(cx)).unwrap_or_default();
    let (mut runs, mut params, mut param_attrs, mut loads) = (Vec::new(), Types::new(), Vec::new(), Vec::new());
    for (index, &input) in inputs.iter().enumerate() {
        let (mut run, attrs) = (convention.parameter_types(b, input)?, written_attrs.get(index));
        // A value that is to be passed through memory arrives as a pointer, and is loaded from it.
        let pointee = attrs.and_then(|attrs| TYPED[..2].iter().find_map(|name| attrs.entry(cx, name)?.as_type(cx)));
        if let (Some(pointee), [only]) = (pointee, &mut run[..])
            && !types::is_pointer(cx, *only)
        {
            *only = b.pointer_type();
            loads.push((params.len(), b.convert(pointee)?));
        }
        match attrs {
            Some(&attrs) if run.len() == 1 => param_attrs.push(convert_argument_attrs(b, attrs)?),
            Some(_) => param_attrs.extend(std::iter::repeat_n(cx.dictionary_attr([]), run.len())),
            None => {}
        }
        params.extend_from_slice(&run);
        runs.push(NewArgument::Types(run));
    }
    let is_variadic = b.attr(old, "func.varargs") == Some(Attr::TRUE);
    let ty = types::function(cx, convention.result_type(b, results)?, &params, is_variadic);
    let has_c_interface =
        convention == Convention::Descriptors && b.attr(old, "llvm.emit_c_interface") == Some(Attr::UNIT);
    if has_c_interface && is_variadic {
        return refuse(b, old, "C interface for variadic functions is not supported yet.");
    }

    let mut new = draft_like(b, old, b.required_attr(old, "sym_name")?, ty);
    carry_llvm_attrs(b, old, &mut new)?;
    if !param_attrs.is_empty() {
        new.set_attr(b.name("arg_attrs"), cx.array_attr(param_attrs));
    }
    if results.len() == 1 {
        carry(b, old, &mut new, "res_attrs");
    }
    let (body, new_body) = (b.region(old, 0)?, new.regions[0]);
    let entry = b.ir()[body].blocks().first().copied();
    if has_c_interface && entry.is_none() {
        new.set_attr(b.name("linkage"), b.linkage(Linkage::Private));
    }
    let new = b.create(new);
    b.inline_region(body, Slot::End(new_body))?;
    if let Some(entry) = entry {
        b.convert_signature(entry, &runs, &[]);
        b.elsewhere(b.start_of(entry), |b| {
            for (index, pointee) in loads {
                let pointer = b.ir()[entry].arguments()[index];
                let loaded = b.load(pointee, pointer);
                b.replace_value(pointer, loaded);
            }
        });
    }
    match entry {
        _ if !has_c_interface => {}
        Some(_) => c_interface::define_wrapper(b, old, new)?,
        None => c_interface::forward_to_wrapper(b, old, new, &params)?,
    }
    b.erase(old)
}

pub(super) fn signature<'a>(b: &Builder<'_, 'a>, function: OpId) -> Rewritten<(&'a [Type], &'a [Type])> {
    let ty = b.required_attr(function, "function_type")?.as_type(b.cx);
    ty.and_then(|ty| ty.as_function(b.cx)).ok_or(Cause::MALFORMED)
}

/// An `llvm.func` with the visibility and the discardable attributes of a `func.func`.
pub(super) fn draft_like(b: &mut Builder<'_, '_>, old: OpId, name: Attr, ty: Type) -> NewOp {
    let mut new = b.draft_function(name, ty);
    for (name, value) in b.attrs(old) {
        let text = name.text(b.cx);
        if !NOT_CARRIED.contains(&text) && (text, value.as_str(b.cx)) != ("sym_visibility", Some("public")) {
            new.set_attr(name, value);
        }
    }
    new
}

fn refuse(b: &mut Builder<'_, '_>, op: OpId, message: &'static str) -> Rewritten {
    b.error(op, message);
    Err(Cause::Declined("its attributes ask for what the pass does not support"))
}

fn carry_llvm_attrs(b: &mut Builder<'_, '_>, old: OpId, new: &mut NewOp) -> Rewritten {
    match b.attr(old, "llvm.linkage") {
        Some(linkage) if linkage.is(b.cx, def_name!("llvm.linkage")) => new.set_attr(b.name("linkage"), linkage),
        Some(_) => return refuse(b, old, "Contains llvm.linkage attribute not of type LLVM::LinkageAttr"),
        None => {}
    }
    match b.attr(old, "llvm.readnone") {
        Some(Attr::UNIT) => {
            let none = [Some(b.cx.integer_attr(0, Type::I64)); 6];
            new.set_attr(b.name("memory_effects"), b.cx.dialect_attr(def_name!("llvm.memory_effects"), &none));
            Ok(())
        }
        Some(_) => refuse(b, old, "Contains llvm.readnone attribute not of type UnitAttr"),
        None => Ok(()),
    }
}

fn convert_argument_attrs(b: &Builder<'_, '_>, attrs: Attr) -> Rewritten<Attr> {
    let entries = attrs.as_dictionary(b.cx).ok_or(Cause::MALFORMED)?.iter().map(|&(name, value)| {
        let ty = value.as_type(b.cx).filter(|_| TYPED.contains(&name.text(b.cx)));
        Ok((name, ty.map_or(Ok(value), |ty| b.convert(ty).map(|ty| b.cx.type_attr(ty)))?))
    });
    Ok(b.cx.attr(AttrKind::Dictionary(entries.collect::<Rewritten<_>>()?)))
}

pub(super) fn carry(b: &Builder<'_, '_>, old: OpId, new: &mut NewOp, name: &'static str) {
    new.attrs.extend(b.attr(old, name).map(|value| (b.name(name), value)));
}
