//! The verifiers of functions, globals and fields, and of the ops that name them.

use std::fmt::Display;

use ir::{Checked, Op, OpName, Rule, def_name, ensure, ensure_plain, op_name};
use verify::Hooks;

use super::types::{held, initializer_type, is_array, is_supported};
use crate::attr_classes::{is_elements_attr, is_number_attr};
use crate::function_syntax::signature_of;
use crate::related_ops::{declaration, enclosing};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("emitc.func", function)
        .op("emitc.return", returned)
        .symbol_uses("emitc.call", |op| crate::func::verify::check_call(op, named_function(op, "callee")?))
        .symbol_uses("emitc.declare_func", |op| named_function(op, "sym_name").map(drop))
        .op(["emitc.global", "emitc.field"], |op| {
            ensure!(op, is_supported(op.cx(), op.type_attr("type")?), "expected valid emitc type");
            Some(())
        })
        .op("emitc.global", global)
        .symbol_uses("emitc.get_global", get_global)
        .op("emitc.field", field)
        .op("emitc.get_field", |op| {
            let is_in_class = enclosing(op, op_name!("emitc.class")).is_some();
            ensure!(op, is_in_class, " must be nested within an emitc.class operation");
            Some(())
        })
        .symbol_uses("emitc.get_field", get_field)
        .complete(["emitc.func", "emitc.return", "emitc.call", "emitc.declare_func"])
        .complete(["emitc.global", "emitc.get_global", "emitc.field", "emitc.get_field"]);
}

/// The op of this kind that an attribute names. `missing` is the error if there is none.
fn named<'a>(op: Op<'a>, attribute: &str, kind: OpName, missing: impl Display) -> Option<Op<'a>> {
    let found = declaration(op, op.attr(attribute)?, kind);
    found.or_else(|| op.op_error(missing).rule(Rule::InvalidSymbol).emit())
}

fn function(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let (inputs, results) = signature_of(op)?;
    ensure!(op, inputs.iter().all(|&input| held(cx, input).is_none()), "cannot have lvalue type as argument");
    ensure!(op, results.len() <= 1, "requires zero or exactly one result, but has {}", results.len());
    ensure!(op, !is_array(cx, *results.first()?), "cannot return array type");
    Some(())
}

fn returned(op: Op<'_>) -> Checked {
    let (cx, function) = (op.cx(), op.parent()?);
    let (name, (_, results)) = (function.symbol_name()?, signature_of(function)?);
    let (found, wanted) = (op.operands().len(), results.len());
    ensure!(op, found == wanted, "has {found} operands, but enclosing function (@{name}) returns {wanted}");
    let (found, wanted) = (op.operand_at(0)?.ty(), *results.first()?);
    ensure_plain!(
        op,
        found == wanted,
        "type of the return operand ({}) doesn't match function result type ({}) in function @{name}",
        found.quoted(cx),
        wanted.quoted(cx)
    );
    Some(())
}

fn named_function<'a>(op: Op<'a>, attribute: &str) -> Option<Op<'a>> {
    let name = op.attr(attribute)?.symbol_leaf(op.cx())?;
    named(op, attribute, op_name!("emitc.func"), format_args!("'{name}' does not reference a valid function"))
}

fn global(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.type_attr("type")?);
    if let Some(value) = op.attr("initial_value").filter(|value| !value.is(cx, def_name!("emitc.opaque"))) {
        let wanted = if is_number_attr(cx, value) {
            ty
        } else if is_elements_attr(cx, value) == Some(true) {
            ensure!(op, is_array(cx, ty), "expected array type, but got {}", ty.quoted(cx));
            initializer_type(cx, ty)
        } else {
            let rule = "initial value should be a integer, float, elements or opaque attribute";
            return op.op_error(format_args!("{rule}, but got {}", value.show(cx))).emit();
        };
        let found = value.ty(cx)?;
        ensure!(
            op,
            found == wanted,
            "initial value expected to be of type {}, but was of type {}",
            ty.quoted(cx),
            found.quoted(cx)
        );
    }
    let has_both = op.has_attr("static_specifier") && op.has_attr("extern_specifier");
    ensure!(op, !has_both, "cannot have both static and extern specifiers");
    Some(())
}

fn get_global(op: Op<'_>) -> Checked {
    let (cx, result) = (op.cx(), op.result("result")?.ty());
    let name = op.attr("name")?.symbol_leaf(cx)?;
    let global =
        named(op, "name", op_name!("emitc.global"), format_args!("'{name}' does not reference a valid emitc.global"))?;
    let wanted = global.type_attr("type")?;
    let (rule, found) = match is_array(cx, wanted) {
        true => ("array type expects result", Some(result)),
        false => ("non-array type expects result inner", held(cx, result)),
    };
    ensure!(op, found.is_some(), "on non-array type expects result type to be an lvalue type for the global @{name}");
    ensure!(
        op,
        found? == wanted,
        "on {rule} type {} to match type {} of the global @{name}",
        found?.quoted(cx),
        wanted.quoted(cx)
    );
    Some(())
}

fn field(op: Op<'_>) -> Checked {
    ensure!(op, op.parent()?.is(op_name!("emitc.class")), "field must be nested within an emitc.class operation");
    ensure!(op, !op.symbol_name()?.is_empty(), "field must have a non-empty symbol name");
    Some(())
}

fn get_field(op: Op<'_>) -> Checked {
    let (cx, found) = (op.cx(), op.result("result")?.ty());
    let name = op.attr("field_name")?.show(cx);
    let field =
        named(op, "field_name", op_name!("emitc.field"), format_args!("field '{name}' not found in the class"))?;
    let wanted = field.type_attr("type")?;
    ensure!(
        op,
        found == wanted,
        "result type {} does not match field '{name}' type {}",
        found.quoted(cx),
        wanted.quoted(cx)
    );
    Some(())
}
