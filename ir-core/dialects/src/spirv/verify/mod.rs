//! The hand-written verifiers of `spirv`.

mod arithmetic;
mod casts;
mod composites;
mod constants;
mod control_flow;
mod functions;
mod groups;
mod images;
mod matrices;
mod memory;
mod modules;

use ir::{Op, OpSet, Report, Rule, Type, Value, op_name};
use verify::{Hook, Hooks};

use super::types;
use crate::related_ops::{enclosing, made_by};

pub(super) fn register(hooks: &mut Hooks) {
    let parts: [fn(&mut Hooks); 11] = [
        arithmetic::register,
        casts::register,
        composites::register,
        constants::register,
        control_flow::register,
        functions::register,
        groups::register,
        images::register,
        matrices::register,
        memory::register,
        modules::register,
    ];
    parts.iter().for_each(|register| register(hooks));
}

/// Gives ops a verifier that is all of what MLIR has for them.
fn whole(hooks: &mut Hooks, ops: impl Into<ir::HookedOps>, hook: Hook) {
    let ops = ops.into();
    hooks.op(&ops, hook).complete(ops);
}

fn operand_type(op: Op<'_>, name: &str) -> Option<Type> {
    op.operand(name).map(Value::ty)
}

fn result_type(op: Op<'_>) -> Option<Type> {
    op.result_at(0).map(Value::ty)
}

/// As [`types::part`]. A named struct does not show whether we could read its members, so that is noted here.
fn part(op: Op<'_>, composite: Type, index: usize) -> Option<Type> {
    types::part(op.cx(), composite, index).inspect(|part| op.view.doubt_if(!part.is_exact()))
}

fn is_defined_by(value: Value<'_>, ops: &OpSet) -> bool {
    value.defining_op().is_some_and(|op| ops.contains(op.name()))
}

/// The low 32 bits of an integer `spirv.Constant`.
fn constant_int(value: Value<'_>) -> Option<i32> {
    Some(made_by(value, op_name!("spirv.Constant"))?.int_attr("value")? as i32)
}

fn enclosing_module(op: Op<'_>) -> Option<Op<'_>> {
    enclosing(op, op_name!("spirv.module"))
}

/// Reports a reference that names no symbol, or one of the wrong kind.
fn bad_reference<T>(report: Report<'_>) -> Option<T> {
    report.rule(Rule::InvalidSymbol).emit()
}
