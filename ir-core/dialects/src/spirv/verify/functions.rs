//! Functions and graphs, their calls and their returns.
//!
//! MLIR's functions walk their bodies to check the returns. Here each return looks up, so that an edit need not walk.

use ir::{Checked, Op, Type, def_name, ensure, ensure_plain, op_name};
use verify::{Hooks, check_entry_block};

use super::{bad_reference, whole};
use crate::enum_attrs::keyword_of;
use crate::function_syntax::signature_of;
use crate::related_ops::enclosing;
use crate::spirv::types::{array_element, is_physical_pointer, pointee};

pub(super) fn register(hooks: &mut Hooks) {
    whole(hooks, ["spirv.Return", "spirv.ReturnValue"], returns);
    whole(hooks, "spirv.ARM.GraphOutputs", outputs);
    hooks
        .function_type("spirv.func", function_type)
        .function_body("spirv.func", |op| check_entry_block(op, "function", signature_of(op)?.0))
        .function_type("spirv.ARM.Graph", |op| {
            ensure!(op, !signature_of(op)?.1.is_empty(), "there should be at least one result");
            Some(())
        })
        .function_body("spirv.ARM.Graph", graph)
        .symbol_uses("spirv.FunctionCall", call)
        .complete(["spirv.func", "spirv.ARM.Graph", "spirv.FunctionCall"]);
}

fn function_type(op: Op<'_>) -> Checked {
    let (inputs, results) = signature_of(op)?;
    ensure!(op, results.len() <= 1, "cannot have more than one result");
    inputs.iter().enumerate().try_for_each(|(index, &ty)| aliasing(op, index, ty))
}

/// An argument that leads to physical storage must say whether it may alias.
fn aliasing(op: Op<'_>, index: usize, ty: Type) -> Checked {
    let cx = op.cx();
    let Some(target) = pointee(cx, ty) else { return Some(()) };
    let decoration = || keyword_of(cx, op.array_attr("arg_attrs")?.get(index)?.entry(cx, "spirv.decoration")?);
    if pointee(cx, target).is_some() {
        ensure!(
            op,
            !is_physical_pointer(cx, target) || matches!(decoration(), Some("AliasedPointer" | "RestrictPointer")),
            "with a pointer points to a physical buffer pointer must be decorated either 'AliasedPointer' or \
             'RestrictPointer'"
        );
    } else if is_physical_pointer(cx, array_element(cx, target).unwrap_or(ty)) {
        let is_decorated = matches!(decoration(), Some("Aliased" | "Restrict"));
        ensure!(op, is_decorated, "with physical buffer pointer must be decorated either 'Aliased' or 'Restrict'");
    }
    Some(())
}

fn returns(op: Op<'_>) -> Checked {
    let (cx, (_, results)) = (op.cx(), signature_of(enclosing(op, op_name!("spirv.func"))?)?);
    match (op.operands().types().next(), results) {
        (None, [_]) => op.op_error("cannot be used in functions returning value").emit(),
        (Some(_), []) => op.op_error("returns 1 value but enclosing function requires 0 results").emit(),
        (Some(found), &[wanted]) if found != wanted => {
            let (found, wanted) = (found.quoted(cx), wanted.quoted(cx));
            op.op_error(format_args!(" return value's type ({found}) mismatch with function's result type ({wanted})"))
                .emit()
        }
        _ => Some(()),
    }
}

fn call(op: Op<'_>) -> Checked {
    let (cx, name) = (op.cx(), op.attr("callee")?);
    let (inputs, results) = match op.lookup_symbol(name) {
        Some(callee) if callee.is(op_name!("spirv.func")) => signature_of(callee)?,
        _ => {
            let message = format!("callee function '{}' not found in nearest symbol table", name.symbol_leaf(cx)?);
            return bad_reference(op.op_error(message));
        }
    };
    let (wanted, found) = (inputs.len(), op.operands().len());
    ensure!(
        op,
        found == wanted,
        "has incorrect number of operands for callee: expected {wanted}, but provided {found}"
    );
    if let Some(mismatch) = crate::func::verify::operand_mismatch(op, inputs) {
        return op.op_error(mismatch).emit();
    }
    let (wanted, found) = (results.len(), op.results().len());
    ensure!(
        op,
        found == wanted,
        "has incorrect number of results has for callee: expected {wanted}, but provided {found}"
    );
    for (found, &wanted) in op.results().types().zip(results) {
        let shown = (wanted.quoted(cx), found.quoted(cx));
        ensure!(op, found == wanted, "result type mismatch: expected {}, but provided {}", shown.0, shown.1);
    }
    Some(())
}

fn graph(op: Op<'_>) -> Checked {
    let (cx, (inputs, results)) = (op.cx(), signature_of(op)?);
    for (noun, types) in [("argument", inputs), ("result", results)] {
        for (index, ty) in types.iter().enumerate() {
            let is_tensor = ty.is(cx, def_name!("spirv.arm.tensor"));
            ensure!(op, is_tensor, "type of {noun} #{index} must be a TensorArmType, but got {}", ty.quoted(cx));
        }
    }
    check_entry_block(op, "graph", inputs)
}

fn outputs(op: Op<'_>) -> Checked {
    let (cx, (_, results)) = (op.cx(), signature_of(enclosing(op, op_name!("spirv.ARM.Graph"))?)?);
    // The graph reports results that no output could match.
    (!results.is_empty() && results.iter().all(|ty| ty.is(cx, def_name!("spirv.arm.tensor")))).then_some(())?;
    let (wanted, found) = (results.len(), op.operands().len());
    ensure!(
        op,
        found == wanted,
        "is returning {found} value(s) but enclosing spirv.ARM.Graph requires {wanted} result(s)"
    );
    for (index, (found, &wanted)) in op.operands().types().zip(results).enumerate() {
        ensure_plain!(
            op,
            found == wanted,
            "type of return operand {index} ({}) doesn't match graph result type ({})",
            found.quoted(cx),
            wanted.quoted(cx)
        );
    }
    Some(())
}
