//! The verifiers of `smt`'s ops.

use ir::{Checked, Op, Region, Values, def_name, ensure, op_set};
use verify::Hooks;

use super::sorts::{is_plain_sort, width};

pub(super) fn register(hooks: &mut Hooks) {
    let (comparisons, quantifiers) = (["smt.distinct", "smt.eq"], ["smt.exists", "smt.forall"]);
    hooks
        .op(comparisons, comparison)
        .op("smt.bv.extract", extract)
        .op("smt.bv.repeat", repeat)
        .op(quantifiers, pattern_options)
        .regions(quantifiers, quantifier)
        .regions("smt.solver", solver)
        .regions("smt.check", check)
        .complete(comparisons)
        .complete(quantifiers)
        .complete(["smt.bv.constant", "smt.bv.extract", "smt.bv.repeat", "smt.check", "smt.solver"]);
}

fn yielded(region: Region<'_>) -> Option<Values<'_>> {
    Some(region.entry()?.terminator()?.operands())
}

/// Of the input and the result.
fn widths(op: Op<'_>) -> Option<(i64, i64)> {
    width(op.cx(), op.operand_at(0)?.ty()).zip(width(op.cx(), op.result_at(0)?.ty()))
}

fn comparison(op: Op<'_>) -> Checked {
    let count = op.operands().len();
    ensure!(op, count >= 2, "'inputs' must have at least size 2, but got {count}");
    Some(())
}

fn extract(op: Op<'_>) -> Checked {
    // MLIR counts in 32 bits here.
    let ((input, length), low) = (widths(op)?, op.int_attr("lowBit")? as u32);
    let (input, length) = (input as u32, length as u32);
    let end = low.wrapping_add(length);
    ensure!(
        op,
        end <= input,
        "range to be extracted is too big, expected range starting at index {low} of length {length} requires input \
         width of at least {end}, but the input width is only {input}"
    );
    Some(())
}

fn repeat(op: Op<'_>) -> Checked {
    let (each, total) = widths(op)?;
    ensure!(
        op,
        total.checked_rem(each)? == 0,
        "result bit-vector width must be a multiple of the input bit-vector width"
    );
    Some(())
}

fn pattern_options(op: Op<'_>) -> Checked {
    ensure!(
        op,
        op.regions().len() == 1 || !op.has_attr("noPattern"),
        "patterns and the no_pattern attribute must not be specified at the same time"
    );
    Some(())
}

fn quantifier(op: Op<'_>) -> Checked {
    let (cx, variables) = (op.cx(), op.body()?.argument_types());
    ensure!(
        op,
        op.array_attr("boundVarNames").is_none_or(|names| names.len() == variables.len()),
        "number of bound variable names must match number of block arguments"
    );
    // The "by" is MLIR's.
    ensure!(
        op,
        variables.clone().all(|ty| is_plain_sort(cx, ty)),
        "bound variables must by any non-function SMT value"
    );
    let formula = yielded(op.region_at(0)?)?;
    ensure!(op, formula.len() == 1, "must have exactly one yielded value");
    ensure!(op, formula.get(0)?.ty().is(cx, def_name!("smt.bool")), "yielded value must be of '!smt.bool' type");

    let binders = op_set!["smt.exists", "smt.forall"];
    for (index, pattern) in op.regions().skip(1).enumerate() {
        ensure!(
            op,
            pattern.entry()?.argument_types().eq(variables.clone()),
            "block argument number and types of the 'body' and 'patterns' region #{index} must match"
        );
        ensure!(op, !yielded(pattern)?.is_empty(), "'patterns' region #{index} must have at least one yielded value");
        if let Some(inner) = pattern.walk().find(|inner| inner.dialect() != "smt" || binders.contains(inner.name())) {
            let (fault, culprit) = match inner.dialect() {
                "smt" => ("must not contain any variable binding operations", "violating"),
                _ => ("may only contain SMT dialect operations", "non-SMT"),
            };
            let report = op.op_error(format_args!("the 'patterns' region #{index} {fault}"));
            return report.note(inner.range(), format_args!("first {culprit} operation here")).emit();
        }
    }
    Some(())
}

fn solver(op: Op<'_>) -> Checked {
    ensure!(
        op,
        yielded(op.region_at(0)?)?.types().eq(op.results().types()),
        "types of yielded values must match return values"
    );
    ensure!(
        op,
        op.body()?.argument_types().eq(op.operands().types()),
        "block argument types must match the types of the 'inputs'"
    );
    Some(())
}

fn check(op: Op<'_>) -> Checked {
    for (region, name) in op.regions().zip(["sat", "unknown", "unsat"]) {
        ensure!(
            op,
            yielded(region)?.types().eq(op.results().types()),
            "types of yielded values in '{name}' region must match return values"
        );
    }
    Some(())
}
