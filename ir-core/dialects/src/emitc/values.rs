//! The verifiers of operators, constants and variables.

use ir::{AttrKind, Checked, Context, Op, Type, def_name, ensure};
use verify::Hooks;

use super::types::{
    as_array, held, is_array, is_integer_like, is_opaque, is_pointer, is_pointer_wide, is_scalar, pointee,
};
use crate::attr_classes::is_number_attr;
use crate::params::param_at;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("emitc.add", add),
        ("emitc.apply", apply),
        ("emitc.assign", assign),
        ("emitc.call_opaque", call_opaque),
        ("emitc.constant", constant),
        ("emitc.literal", |op| is_not_empty(op, "value", op.attr("value")?)),
        ("emitc.sub", sub),
        ("emitc.subscript", subscript),
        ("emitc.variable", initial_value),
        ("emitc.verbatim", verbatim),
    ]);
    hooks.cast_compatible("emitc.cast", can_cast).complete([
        "emitc.address_of",
        "emitc.bitwise_and",
        "emitc.bitwise_left_shift",
        "emitc.bitwise_not",
        "emitc.bitwise_or",
        "emitc.bitwise_right_shift",
        "emitc.bitwise_xor",
        "emitc.cast",
        "emitc.cmp",
        "emitc.conditional",
        "emitc.dereference",
        "emitc.div",
        "emitc.load",
        "emitc.logical_and",
        "emitc.logical_not",
        "emitc.logical_or",
        "emitc.mul",
        "emitc.rem",
        "emitc.unary_minus",
        "emitc.unary_plus",
    ]);
}

fn is_not_empty(op: Op<'_>, name: &str, text: ir::Attr) -> Checked {
    ensure!(op, !text.as_bytes(op.cx())?.is_empty(), "{name} must not be empty");
    Some(())
}

fn can_cast(cx: &Context, from: Type, to: Type) -> bool {
    match as_array(cx, from) {
        Some((sizes, element)) => {
            matches!(sizes, [size] if size.as_int(cx) != Some(0)) && pointee(cx, to) == Some(element)
        }
        None => is_scalar(cx, from) && is_scalar(cx, to),
    }
}

/// Whether it can be added to a pointer.
fn is_offset(cx: &Context, ty: Type) -> bool {
    ty.is_integer(cx) || is_opaque(cx, ty)
}

fn add(op: Op<'_>) -> Checked {
    let (cx, left, right) = (op.cx(), op.operand("lhs")?.ty(), op.operand("rhs")?.ty());
    ensure!(op, !is_pointer(cx, left) || !is_pointer(cx, right), "requires that at most one operand is a pointer");
    let fits = |pointer, offset| !is_pointer(cx, pointer) || is_offset(cx, offset);
    ensure!(
        op,
        fits(left, right) && fits(right, left),
        "requires that one operand is an integer or of opaque type if the other is a pointer"
    );
    Some(())
}

fn sub(op: Op<'_>) -> Checked {
    let (cx, left, right, result) = (op.cx(), op.operand("lhs")?.ty(), op.operand("rhs")?.ty(), op.result_at(0)?.ty());
    if is_pointer(cx, right) {
        ensure!(op, is_pointer(cx, left), "rhs can only be a pointer if lhs is a pointer");
        ensure!(
            op,
            is_offset(cx, result) || result.is(cx, def_name!("emitc.ptrdiff_t")),
            "requires that the result is an integer, ptrdiff_t or of opaque type if lhs and rhs are pointers"
        );
    } else if is_pointer(cx, left) {
        ensure!(
            op,
            is_offset(cx, right),
            "requires that rhs is an integer, pointer or of opaque type if lhs is a pointer"
        );
    }
    Some(())
}

fn apply(op: Op<'_>) -> Checked {
    let (cx, operand, result) = (op.cx(), op.operand("operand")?.ty(), op.result("result")?.ty());
    let operator = op.attr("applicableOperator")?;
    is_not_empty(op, "applicable operator", operator)?;
    match operator.as_bytes(cx)? {
        b"&" => {
            ensure!(op, held(cx, operand).is_some(), "operand type must be an lvalue when applying `&`");
            ensure!(op, is_pointer(cx, result), "result type must be a pointer when applying `&`");
        }
        b"*" => ensure!(op, is_pointer(cx, operand), "operand type must be a pointer when applying `*`"),
        _ => return op.op_error("applicable operator is illegal").emit(),
    }
    Some(())
}

fn assign(op: Op<'_>) -> Checked {
    let (cx, variable, value) = (op.cx(), op.operand("var")?, op.operand("value")?.ty());
    ensure!(op, variable.defining_op().is_some(), "cannot assign to block argument");
    let wanted = held(cx, variable.ty())?;
    ensure!(
        op,
        value == wanted,
        "requires value's type ({}) to match variable's type ({})",
        value.quoted(cx),
        wanted.quoted(cx)
    );
    Some(())
}

fn call_opaque(op: Op<'_>) -> Checked {
    let cx = op.cx();
    is_not_empty(op, "callee", op.attr("callee")?)?;
    for argument in op.array_attr("args").unwrap_or_default() {
        if let AttrKind::Integer { value, ty: Type::INDEX } = argument.kind(cx) {
            ensure!(op, (0..op.operands().len() as i128).contains(value), "index argument is out of range");
        }
        ensure!(op, argument.as_array(cx).is_none(), "array argument has no type");
    }
    for argument in op.array_attr("template_args").unwrap_or_default() {
        let is_builtin = argument.as_type(cx).is_some() || is_number_attr(cx, *argument);
        ensure!(op, is_builtin || argument.is(cx, def_name!("emitc.opaque")), "template argument has invalid type");
    }
    ensure!(op, !op.results().types().any(|result| is_array(cx, result)), "cannot return array type");
    Some(())
}

fn constant(op: Op<'_>) -> Checked {
    match op.attr("value")?.params_of(op.cx(), def_name!("emitc.opaque")) {
        Some(params) => is_not_empty(op, "value", param_at(params, 0)?),
        None => initial_value(op),
    }
}

fn initial_value(op: Op<'_>) -> Checked {
    let (cx, value, result) = (op.cx(), op.attr("value")?, op.result_at(0)?.ty());
    ensure!(op, value.as_bytes(cx).is_none(), "string attributes are not supported, use #emitc.opaque instead");
    let (found, wanted) = (value.ty(cx)?, held(cx, result).unwrap_or(result));
    ensure!(
        op,
        found == wanted || found == Type::INDEX && is_pointer_wide(cx, wanted),
        "requires attribute to either be an #emitc.opaque attribute or it's type ({}) to match the op's \
         result type ({})",
        found.quoted(cx),
        wanted.quoted(cx)
    );
    Some(())
}

fn subscript(op: Op<'_>) -> Checked {
    let (cx, base, indices) = (op.cx(), op.operand("value")?.ty(), op.operand_group("indices"));
    let (count, result) = (indices.len(), held(cx, op.result("result")?.ty())?);
    let misfit = indices.types().enumerate().find(|(_, index)| !is_integer_like(cx, *index));
    let (rule, element) = if let Some((sizes, element)) = as_array(cx, base) {
        let rank = sizes.len();
        ensure!(
            op,
            count == rank,
            "on array operand requires number of indices ({count}) to match the rank of the array type ({rank})"
        );
        ensure!(
            op,
            misfit.is_none(),
            "on array operand requires index operand {} to be integer-like, but got {}",
            misfit?.0,
            misfit?.1.quoted(cx)
        );
        ("array operand requires element", element)
    } else {
        let element = pointee(cx, base)?;
        ensure!(op, count == 1, "on pointer operand requires one index operand, but got {count}");
        ensure!(
            op,
            misfit.is_none(),
            "on pointer operand requires index operand to be integer-like, but got {}",
            misfit?.1.quoted(cx)
        );
        ("pointer operand requires pointee", element)
    };
    ensure!(
        op,
        element == result,
        "on {rule} type ({}) and result type ({}) to match",
        element.quoted(cx),
        result.quoted(cx)
    );
    Some(())
}

/// Without operands the text is no format, and its braces are its own.
fn verbatim(op: Op<'_>) -> Checked {
    let operands = Some(op.operands().len()).filter(|count| *count > 0)?;
    let (mut text, mut placeholders) = (op.attr("value")?.as_bytes(op.cx())?.iter(), 0);
    while text.any(|&byte| byte == b'{') {
        match text.next() {
            Some(b'{') => {}
            Some(b'}') => placeholders += 1,
            Some(_) => return op.op_error("expected '}' after unescaped '{'").emit(),
            None => return op.op_error("expected '}' after unescaped '{' at end of string").emit(),
        }
    }
    ensure!(op, placeholders == operands, "requires operands for each placeholder in the format string");
    Some(())
}
