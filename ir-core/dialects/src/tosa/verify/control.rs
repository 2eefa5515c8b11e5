//! Control flow and variables.

use ir::{Checked, Op, Rule, Type, Values, ensure, op_name};
use verify::{Hooks, compatible_shape};

use crate::related_ops::declaration;
use crate::tosa::syntax::variable_type;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("tosa.cond_if", conditional)
        .op("tosa.while_loop", while_loop)
        .op("tosa.variable_read", |op| variable_use(op, "'output1'", op.result_at(0)?.ty()))
        .op("tosa.variable_write", |op| variable_use(op, "'input1'", op.operand_at(0)?.ty()));
}

fn same_tensor(op: Op<'_>, (first, a): (&str, Type), (second, b): (&str, Type)) -> Checked {
    let cx = op.cx();
    let require = |holds: bool, what: &str, a: Type, b: Type| {
        ensure!(op, holds, "require same {what} for {first} ({}) and {second} ({})", a.quoted(cx), b.quoted(cx));
        Some(())
    };
    let (element, other) = (a.element_or_self(cx), b.element_or_self(cx));
    require(element == other, "element type", element, other)?;
    require(compatible_shape(cx, a, b), "shapes", a, b)
}

fn same_tensors(
    op: Op<'_>,
    (first, types): (&str, impl ExactSizeIterator<Item = Type>),
    (second, values): (&str, Values<'_>),
) -> Checked {
    let (a, b) = (types.len(), values.len());
    ensure!(op, a == b, "require same number of values in {first} ({a}) and {second} ({b})");
    types.zip(values.types()).try_for_each(|(a, b)| same_tensor(op, (first, a), (second, b)))
}

fn yielded(op: Op<'_>, region: usize) -> Option<Values<'_>> {
    op.region_at(region)?.entry()?.last().filter(|last| last.is(op_name!("tosa.yield"))).map(Op::operands)
}

/// That both regions take the op's inputs.
fn takes_inputs(op: Op<'_>, names: [&str; 2]) -> Checked {
    names.into_iter().zip(op.regions()).try_for_each(|(name, region)| {
        same_tensors(op, (name, region.entry()?.argument_types()), ("'input_list'", op.operand_group("input_list")))
    })
}

fn has_one_element(op: Op<'_>, name: &str, ty: Type) -> Checked {
    let cx = op.cx();
    ensure!(op, ty.element_count(cx).unwrap_or(1) == 1, "{name} must be a size 1 tensor, got {}", ty.quoted(cx));
    Some(())
}

fn conditional(op: Op<'_>) -> Checked {
    takes_inputs(op, ["'then_graph' arguments", "'else_graph' arguments"])?;
    for (region, name) in ["'then_graph' results", "'else_graph' results"].into_iter().enumerate() {
        same_tensors(op, (name, yielded(op, region)?.types()), ("'output_list'", op.results()))?;
    }
    has_one_element(op, "'condition'", op.operand_at(0)?.ty())
}

fn while_loop(op: Op<'_>) -> Checked {
    let cx = op.cx();
    same_tensors(op, ("'input_list'", op.operands().types()), ("'output_list'", op.results()))?;
    takes_inputs(op, ["'cond_graph' arguments", "'body_graph' arguments"])?;
    same_tensors(op, ("'body_graph' results", yielded(op, 1)?.types()), ("'input_list'", op.operands()))?;
    let conditions = yielded(op, 0)?;
    ensure!(op, conditions.len() == 1, "require 'cond_graph' only have one result");
    let ty = conditions.get(0)?.ty();
    has_one_element(op, "'cond_graph' result", ty)?;
    let is_boolean = ty.element_or_self(cx).integer_width(cx) == Some(1);
    ensure!(op, is_boolean, "'cond_graph' result must be a boolean tensor, got {}", ty.quoted(cx));
    Some(())
}

fn variable_use(op: Op<'_>, role: &str, ty: Type) -> Checked {
    let Some(variable) = declaration(op, op.attr("name")?, op_name!("tosa.variable")) else {
        let report = op.op_error(format_args!("'{}' has not been declared by 'tosa.variable'", op.str_attr("name")?));
        return report.rule(Rule::InvalidSymbol).emit();
    };
    same_tensor(op, (role, ty), ("the input tensor", variable_type(variable)?))
}
