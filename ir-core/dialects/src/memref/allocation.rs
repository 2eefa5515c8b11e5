//! The ops that make memory: allocations, their scopes, and globals.

use ir::{Attr, Checked, Op, ensure, ensure_plain, listed, op_name};
use smallvec::smallvec;
use verify::{Hooks, RegionEdge};

use super::check_same_storage;
use crate::attr_classes::is_elements_attr;
use crate::related_ops::declaration;
use crate::shaped::{check_dynamic_sizes, layout_symbols, source_and_result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("memref.alloca", alloca_has_scope)
        .op(["memref.alloc", "memref.alloca"], alloc)
        .op("memref.realloc", realloc)
        .region_edges("memref.alloca_scope", |op, from| {
            Some(smallvec![if from.is_some() { RegionEdge::leave(op) } else { RegionEdge::enter(op.region_at(0)?, 0) }])
        })
        .op("memref.global", global)
        .symbol_uses("memref.get_global", get_global)
        .complete(["memref.alloc", "memref.alloca", "memref.realloc", "memref.alloca_scope"])
        .complete(["memref.alloca_scope.return", "memref.global", "memref.get_global"]);
}

fn alloca_has_scope(op: Op<'_>) -> Checked {
    let has_scope = op.ancestors().any(|ancestor| ancestor.has_trait("AutomaticAllocationScope"));
    ensure!(op, has_scope, "requires an ancestor op with AutomaticAllocationScope trait");
    Some(())
}

fn alloc(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    check_dynamic_sizes(op, ty, "dynamicSizes")?;
    let expected = layout_symbols(cx, ty)?;
    let given = op.operand_group("symbolOperands").len();
    ensure!(
        op,
        given == expected,
        "symbol operand count does not equal memref symbol count: expected {expected}, got {given}"
    );
    Some(())
}

fn realloc(op: Op<'_>) -> Checked {
    let (cx, (source, result)) = (op.cx(), source_and_result(op)?);
    for (role, ty) in [("source", source), ("result", result)] {
        ensure_plain!(op, ty.has_identity_layout(cx)?, "unsupported layout for {role} memref type {}", ty.quoted(cx));
    }
    check_same_storage(op, "source memref", source, result)?;
    let has_size = op.operand("dynamicResultSize").is_some();
    ensure_plain!(
        op,
        has_size != result.has_static_shape(cx),
        "{} dimension operand for result type {}",
        if has_size { "unnecessary" } else { "missing" },
        result.quoted(cx)
    );
    Some(())
}

fn global(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.type_attr("type")?);
    let is_static = ty.is_memref(cx) && ty.has_static_shape(cx);
    ensure!(op, is_static, "type should be static shaped memref, but got {}", ty.quoted(cx));
    let Some(value) = op.attr("initial_value").filter(|value| *value != Attr::UNIT) else { return Some(()) };
    ensure!(
        op,
        is_elements_attr(cx, value)?,
        "initial value should be a unit or elements attribute, but got {}",
        value.show(cx)
    );
    let (wanted, found) = (ty.element(cx)?, value.ty(cx)?.element(cx)?);
    ensure!(
        op,
        wanted == found,
        "initial value element expected to be of type {}, but was of type {}",
        wanted.quoted(cx),
        found.quoted(cx)
    );
    let (wanted, found) = (ty.shape(cx)?, value.ty(cx)?.shape(cx)?);
    ensure!(op, wanted == found, "initial value shape expected to be {} but was {}", listed(wanted), listed(found));
    Some(())
}

fn get_global(op: Op<'_>) -> Checked {
    let (cx, reference) = (op.cx(), op.attr("name")?);
    let name = reference.symbol_leaf(cx)?;
    let Some(global) = declaration(op, reference, op_name!("memref.global")) else {
        let message = format!("'{name}' does not reference a valid global memref");
        return op.op_error(message).rule(ir::Rule::InvalidSymbol).emit();
    };
    let (result, declared) = (op.result_at(0)?.ty(), global.type_attr("type")?);
    ensure!(
        op,
        result == declared,
        "result type {} does not match type {} of the global memref @{name}",
        result.quoted(cx),
        declared.quoted(cx)
    );
    Some(())
}
