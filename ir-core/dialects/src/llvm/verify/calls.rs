//! Calls of all kinds.

use ir::{Attr, Checked, Context, Location, Op, Rule, Traits, def_name, ensure, ensure_plain, op_name};
use rustc_hash::FxHashSet;
use verify::Hooks;

use super::function_type;
use crate::llvm::types::{self, Function};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("llvm.invoke", variadic_type)
        .op("llvm.invoke", unwinds_to_landing_pad)
        .op("llvm.call_intrinsic", intrinsic_name)
        .op(["llvm.call", "llvm.invoke", "llvm.call_intrinsic", "llvm.intr.assume"], bundles)
        .op("llvm.inline_asm", inline_assembly)
        .symbol_uses("llvm.call", variadic_type)
        .symbol_uses("llvm.call", callee)
        .complete(["llvm.call", "llvm.invoke", "llvm.call_intrinsic", "llvm.intr.assume", "llvm.inline_asm"]);
}

fn intrinsic_name(op: Op<'_>) -> Checked {
    ensure!(op, op.str_attr("intrin")?.starts_with("llvm."), "intrinsic name must start with 'llvm.'");
    Some(())
}

fn inline_assembly(op: Op<'_>) -> Checked {
    let kind = crate::llvm::keywords::TAIL_CALL.named("tail_call_kind").of(op)?;
    ensure!(op, kind != "musttail", "tail call kind 'musttail' is not supported by this operation");
    Some(())
}

fn bundles(op: Op<'_>) -> Checked {
    let (tags, wanted) =
        (op.array_attr("op_bundle_tags").unwrap_or_default(), op.dense_array_attr("op_bundle_sizes")?.len());
    ensure_plain!(
        op,
        tags.iter().all(|tag| tag.as_bytes(op.cx()).is_some()),
        "operand bundle tag must be a StringAttr"
    );
    ensure_plain!(op, tags.len() == wanted, "expected {wanted} operand bundle tags, but actually got {}", tags.len());
    Some(())
}

fn unwinds_to_landing_pad(op: Op<'_>) -> Checked {
    let first = op.successors().nth(1)?.ops().next();
    ensure_plain!(op, first.is_some(), "must have at least one operation in unwind destination");
    ensure_plain!(
        op,
        first?.is(op_name!("llvm.landingpad")),
        "first operation in unwind destination should be a llvm.landingpad operation"
    );
    Some(())
}

fn variadic_type(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let Some(function) = op.type_attr("var_callee_type").and_then(|ty| types::as_function(cx, ty)) else {
        return Some(());
    };
    let arguments = op.operand_group("callee_operands").types().skip(usize::from(!op.has_attr("callee")));
    ensure!(op, function.is_variadic, "expected var_callee_type to be a variadic function type");
    ensure!(
        op,
        function.inputs.len() <= arguments.len(),
        "expected var_callee_type to have at most {} parameters",
        arguments.len()
    );
    for (wanted, found) in function.inputs.iter().zip(arguments) {
        ensure!(
            op,
            wanted == found,
            "var_callee_type parameter type mismatch: {} != {}",
            wanted.quoted(cx),
            found.quoted(cx)
        );
    }
    match (function.result, op.results().types().next()) {
        (wanted, None) => ensure!(op, types::is_void(cx, wanted), "expected var_callee_type to return void"),
        (wanted, Some(found)) => {
            ensure!(
                op,
                wanted == found,
                "var_callee_type return type mismatch: {} != {}",
                wanted.quoted(cx),
                found.quoted(cx)
            );
        }
    }
    Some(())
}

fn callee(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let Some(reference) = op.attr("callee") else {
        let pointer = op.operands().types().next();
        ensure!(op, pointer.is_some(), "must have either a `callee` attribute or at least an operand");
        ensure!(
            op,
            types::is_pointer(cx, pointer?),
            "indirect call expects a pointer as callee: {}",
            pointer?.quoted(cx)
        );
        return Some(());
    };
    let refuse = |fault: &str| {
        op.op_error(format_args!("'{}' does not reference a {fault}", reference.symbol_leaf(cx)?))
            .rule(Rule::InvalidSymbol)
            .emit()
    };
    match op.lookup_symbol(reference) {
        Some(function) if function.is(op_name!("llvm.func")) => {
            debug_location(op, function)?;
            signature(op, function_type(function)?)
        }
        Some(indirect) if indirect.is(op_name!("llvm.mlir.ifunc")) => {
            let ty = indirect.type_attr("i_func_type")?;
            let function = types::as_function(cx, ty);
            ensure!(op, function.is_some(), "callee does not have a functional type: {}", ty.quoted(cx));
            signature(op, function?)
        }
        Some(_) => refuse("valid LLVM function or IFunc"),
        None => refuse("symbol in the current scope"),
    }
}

fn signature(op: Op<'_>, function: Function<'_>) -> Checked {
    let (cx, arguments) = (op.cx(), op.operand_group("callee_operands"));
    let (found, wanted) = (arguments.len(), function.inputs.len());
    if function.is_variadic {
        ensure!(op, op.has_attr("var_callee_type"), "missing var_callee_type attribute for vararg call");
        ensure!(
            op,
            found >= wanted,
            "incorrect number of operands ({found}) for varargs callee (expecting at least: {wanted})"
        );
    } else {
        ensure!(op, found == wanted, "incorrect number of operands ({found}) for callee (expecting: {wanted})");
    }
    for (index, (found, wanted)) in arguments.types().zip(function.inputs.iter()).enumerate() {
        ensure!(
            op,
            found == wanted,
            "operand type mismatch for operand {index}: {} != {}",
            found.quoted(cx),
            wanted.quoted(cx)
        );
    }
    let (wanted, is_void) = (function.result, types::is_void(cx, function.result));
    let Some(found) = op.results().types().next() else {
        ensure!(op, is_void, "expected function call to produce a value");
        return Some(());
    };
    ensure!(op, !is_void, "calling function with void result must not produce values");
    ensure!(op, found == wanted, "result type mismatch: {} != {}", found.quoted(cx), wanted.quoted(cx));
    Some(())
}

/// LLVM cannot inline a call without a location between functions that have debug info.
fn debug_location(op: Op<'_>, callee: Op<'_>) -> Checked {
    let cx = op.cx();
    if op.location().and_then(|location| location.as_location(cx)) == Some(&Location::Unknown) {
        let is_described =
            |function: Op<'_>| function.location().is_some_and(|location| names_subprogram(cx, location));
        let caller = op.ancestors().find(|parent| parent.has(Traits::FUNCTION));
        ensure_plain!(
            op,
            !(caller.is_some_and(is_described) && is_described(callee) && callee.body().is_some()),
            "inlinable function call in a function with a DISubprogram location must have a debug location"
        );
    }
    Some(())
}

fn names_subprogram(cx: &Context, location: Attr) -> bool {
    let (mut pending, mut seen) = (vec![location], FxHashSet::default());
    while let Some(location) = pending.pop() {
        match location.as_location(cx).filter(|_| seen.insert(location)) {
            Some(Location::Fused { metadata: Some(scope), .. }) if scope.is(cx, def_name!("llvm.di_subprogram")) => {
                return true;
            }
            Some(Location::Fused { locations, .. }) => pending.extend(locations),
            Some(Location::Named { child, .. }) => pending.extend(child),
            Some(Location::CallSite { callee, caller }) => pending.extend([callee, caller]),
            _ => {}
        }
    }
    false
}
