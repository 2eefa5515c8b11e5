//! What a `spirv.module` may hold, and the dialect's attributes on any op.
//!
//! MLIR checks all of a module's functions and entry points with the module. Here each checks itself, so that an edit
//! does not look at the others.

use ir::{Attr, Checked, Op, def_name, ensure_plain, op_name};
use verify::{Hooks, Slot};

use super::bad_reference;
use crate::enum_attrs::keyword_of;
use crate::function_syntax::signature_of;
use crate::spirv::attributes::names_storage_class;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .regions("spirv.module", |op| holds_only_own(op, "'spirv.module'"))
        .regions("spirv.func", function)
        .symbol_uses("spirv.EntryPoint", entry_point)
        .complete(["spirv.module", "spirv.EntryPoint"])
        .dialect_attribute("spirv", op_attribute)
        .slot_attribute("spirv", slot_attribute);
}

fn parent_module(op: Op<'_>) -> Option<Op<'_>> {
    op.parent().filter(|parent| parent.is(op_name!("spirv.module")))
}

fn holds_only_own(op: Op<'_>, holder: &str) -> Checked {
    let Some(foreign) = op.region_at(0)?.ops().find(|op| !op.name_text().starts_with("spirv.")) else {
        return Some(());
    };
    foreign.error(format_args!("{holder} can only contain spirv.* ops")).emit()
}

fn function(op: Op<'_>) -> Checked {
    parent_module(op)?;
    let cx = op.cx();
    let linkage = || keyword_of(cx, op.attr("linkage_attributes")?.param(cx, "linkage_type")?);
    ensure_plain!(
        op,
        op.body().is_some() || linkage() == Some("Import"),
        "'spirv.module' cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)"
    );
    holds_only_own(op, "functions in 'spirv.module'")
}

fn entry_point(op: Op<'_>) -> Checked {
    let (cx, module, name) = (op.cx(), parent_module(op)?, op.attr("fn")?);
    if !module.lookup_symbol_inside(name).is_some_and(|found| found.is(op_name!("spirv.func"))) {
        let message = format!("function '{}' not found in 'spirv.module'", name.symbol_leaf(cx)?);
        return bad_reference(op.error(message));
    }
    for &symbol in op.array_attr("interface")? {
        let (is_flat, shown) = (matches!(symbol.as_symbol_ref(cx), Some([_])), symbol.show(cx));
        ensure_plain!(op, is_flat, "expected symbol reference for interface specification instead of '{shown}");
        if !module.lookup_symbol_inside(symbol).is_some_and(|found| found.is(op_name!("spirv.GlobalVariable"))) {
            let message = format!("expected spirv.GlobalVariable symbol reference instead of'{shown}'");
            return bad_reference(op.error(message));
        }
    }
    let key = |op: Op<'_>| (op.attr("fn"), op.attr("execution_model"));
    let first = op.block()?.ops().find(|&other| other.is(op.name()) && key(other) == key(op))?;
    if first == op {
        return Some(());
    }
    op.error("duplicate of a previous EntryPointOp").emit()
}

fn op_attribute(op: Op<'_>, name: &str, value: Attr) -> Checked {
    let (def, wanted) = match name {
        "spirv.entry_point_abi" => {
            (def_name!("spirv.entry_point_abi"), "attribute must be an entry point ABI attribute")
        }
        "spirv.target_env" => (def_name!("spirv.target_env"), "must be a spirv::TargetEnvAttr"),
        _ => return op.error(format_args!("found unsupported '{name}' attribute on operation")).emit(),
    };
    ensure_plain!(op, value.is(op.cx(), def) || !value.is_exact(), "'{name}' {wanted}");
    Some(())
}

fn slot_attribute(op: Op<'_>, slot: Slot, name: &str, value: Attr) -> Checked {
    let cx = op.cx();
    ensure_plain!(
        op,
        matches!(slot, Slot::Argument(_)) || op.is(op_name!("spirv.ARM.Graph")),
        "cannot attach SPIR-V attributes to region result which is not part of a spirv::GraphARMOp type"
    );
    let (def, class) = match name {
        "spirv.interface_var_abi" => (def_name!("spirv.interface_var_abi"), "InterfaceVarABIAttr"),
        "spirv.decoration" => (def_name!("spirv.decoration"), "DecorationAttr"),
        _ => return op.error(format_args!("found unsupported '{name}' attribute on region argument")).emit(),
    };
    ensure_plain!(op, value.is(cx, def), "'{name}' must be a spirv::{class}");
    let ty = || match (slot, signature_of(op)?) {
        (Slot::Argument(index), (types, _)) | (Slot::Result(index), (_, types)) => types.get(index),
    };
    ensure_plain!(
        op,
        !names_storage_class(cx, value) || ty().is_none_or(|ty| ty.is_integer_or_index(cx) || ty.is_float(cx)),
        "'{name}' attribute cannot specify storage class when attaching to a non-scalar value"
    );
    Some(())
}
