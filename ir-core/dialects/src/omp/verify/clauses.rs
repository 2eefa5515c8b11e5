//! The rules of single clauses.

use ir::{Attr, Checked, Op, Type, Values, ensure, ensure_plain, op_name};
use rustc_hash::FxHashSet;

use super::declarations::{accumulator_type, privatizer_type};
use crate::omp::clauses::argument_counts;
use crate::omp::{declaration, keyword};

pub(super) fn entry_arguments(op: Op<'_>) -> Checked {
    let expected: usize = argument_counts(op).map(|(_, count)| count).sum();
    let found = op.body().map_or(0, |body| body.arguments().len());
    ensure!(op, found >= expected, "expected at least {expected} entry block argument(s)");
    Some(())
}

pub(super) fn allocate(op: Op<'_>) -> Checked {
    let is_paired = op.operand_group("allocate_vars").len() == op.operand_group("allocator_vars").len();
    ensure_plain!(op, is_paired, "expected equal sizes for allocate and allocator variables");
    Some(())
}

pub(super) fn align(op: Op<'_>) -> Checked {
    let align = op.int_attr("align")?;
    ensure_plain!(op, align.cast_unsigned().is_power_of_two(), "ALIGN value : {align} must be power of 2");
    Some(())
}

pub(super) fn num_teams(op: Op<'_>) -> Checked {
    let Some(lower) = op.operand("num_teams_lower") else { return Some(()) };
    let Some(upper) = op.operand("num_teams_upper") else {
        return op.error("expected num_teams upper bound to be defined if the lower bound is defined").emit();
    };
    ensure_plain!(op, lower.ty() == upper.ty(), "expected num_teams upper bound and lower bound to be the same type");
    Some(())
}

pub(super) fn dist_schedule(op: Op<'_>) -> Checked {
    let is_whole = op.operand("dist_schedule_chunk_size").is_none() || op.has_attr("dist_schedule_static");
    ensure!(op, is_whole, "chunk size set without dist_schedule_static being present");
    Some(())
}

pub(super) fn depend(op: Op<'_>) -> Checked {
    let (variables, kinds) = (op.operand_group("depend_vars").len(), list(op, "depend_kinds").len());
    ensure!(op, variables > 0 || kinds == 0, "unexpected depend values");
    ensure!(op, variables == kinds, "expected as many depend values as depend variables");
    Some(())
}

pub(super) fn hint(op: Op<'_>) -> Checked {
    let hint = op.int_attr("hint").unwrap_or(0);
    ensure!(op, hint & 3 != 3, "the hints omp_sync_hint_uncontended and omp_sync_hint_contended cannot be combined");
    ensure!(
        op,
        hint & 12 != 12,
        "the hints omp_sync_hint_nonspeculative and omp_sync_hint_speculative cannot be combined."
    );
    Some(())
}

pub(super) fn linear(op: Op<'_>) -> Checked {
    let count = op.operand_group("linear_vars").len();
    if count == 0 || count == list(op, "linear_var_types").len() {
        return Some(());
    }
    let note = "`linear_var_types` must hold a type for each linear variable; without it, MLIR's verifier aborts";
    op.error("Ill-formed type attributes for linear variables").note(None, note).emit()
}

pub(super) fn private(op: Op<'_>) -> Checked {
    let (cx, variables, symbols) = (op.cx(), op.operand_group("private_vars"), list(op, "private_syms"));
    ensure_plain!(
        op,
        variables.len() == symbols.len(),
        "inconsistent number of private variables and privatizer op symbols, private vars: {} vs. privatizer op symbols: {}",
        variables.len(),
        symbols.len()
    );
    for (variable, &symbol) in variables.zip(symbols) {
        let Some(privatizer) = declaration(op, symbol, op_name!("omp.private")) else {
            return op.error(format_args!("failed to lookup privatizer op with symbol: '{}'", symbol.show(cx))).emit();
        };
        let Some(expected) = privatizer_type(privatizer) else { continue };
        ensure_plain!(
            op,
            variable.ty() == expected,
            "type mismatch between a {} variable and its privatizer op, var type: {} vs. privatizer op type: {}",
            keyword(privatizer, "data_sharing_type")?,
            variable.ty().quoted(cx),
            expected.quoted(cx)
        );
    }
    Some(())
}

pub(super) fn simd(op: Op<'_>) -> Checked {
    ensure!(
        op,
        op.int_attr("simdlen").zip(op.int_attr("safelen")).is_none_or(|(simdlen, safelen)| simdlen <= safelen),
        "simdlen clause and safelen clause are both present, but the simdlen value is not less than or equal to safelen value"
    );
    let (aligned, alignments) = (op.operand_group("aligned_vars"), list(op, "alignments"));
    ensure!(op, !aligned.is_empty() || !op.has_attr("alignments"), "unexpected alignment values attribute");
    ensure!(op, aligned.len() == alignments.len(), "expected as many alignment values as aligned variables");
    ensure!(op, first_repeated(aligned).is_none(), "aligned variable used more than once");
    for alignment in alignments {
        ensure!(op, alignment.as_int(op.cx())? > 0, "alignment should be greater than 0");
    }
    ensure!(
        op,
        first_repeated(op.operand_group("nontemporal_vars")).is_none(),
        "nontemporal variable used more than once"
    );
    Some(())
}

pub(super) fn simd_private(op: Op<'_>) -> Checked {
    for &symbol in list(op, "private_syms") {
        let Some(privatizer) = declaration(op, symbol, op_name!("omp.private")) else {
            return op.error(format_args!("Cannot find privatizer '{}'", symbol.show(op.cx()))).emit();
        };
        ensure_plain!(
            op,
            keyword(privatizer, "data_sharing_type")? != "firstprivate",
            "FIRSTPRIVATE cannot be used with SIMD"
        );
    }
    Some(())
}

/// Any of the three kinds of reduction, by the names of its variables, symbols and `byref` flags.
pub(super) fn reduction(op: Op<'_>, [variables, symbols, by_reference]: [&str; 3]) -> Checked {
    let (cx, variables) = (op.cx(), op.operand_group(variables));
    if variables.is_empty() {
        ensure!(op, !op.has_attr(symbols), "unexpected reduction symbol references");
        return Some(());
    }
    let symbols = list(op, symbols);
    ensure!(
        op,
        symbols.len() == variables.len(),
        "expected as many reduction symbol references as reduction variables"
    );
    ensure_plain!(
        op,
        op.dense_array_attr(by_reference).is_none_or(|flags| flags.len() == variables.len()),
        "expected as many reduction variable by reference attributes as reduction variables"
    );
    let repeated = first_repeated(variables);
    for (index, (variable, &symbol)) in variables.zip(symbols).enumerate() {
        ensure!(op, repeated != Some(index), "accumulator variable used more than once");
        let Some(declared) = declaration(op, symbol, op_name!("omp.declare_reduction")) else {
            let symbol = symbol.show(cx);
            return op
                .op_error(format_args!("expected symbol reference {symbol} to point to a reduction declaration"))
                .emit();
        };
        let Some(expected) = accumulator_type(declared) else { continue };
        ensure!(
            op,
            variable.ty() == expected,
            "expected accumulator ({}) to be the same type as reduction declaration ({})",
            variable.ty().quoted(cx),
            expected.quoted(cx)
        );
    }
    Some(())
}

pub(super) fn taskloop(op: Op<'_>) -> Checked {
    let mut reduced = op.operand_group("reduction_vars");
    ensure_plain!(
        op,
        reduced.is_empty() || !op.has_attr("nogroup"),
        "if a reduction clause is present on the taskloop directive, the nogroup clause must not be specified"
    );
    let joined: FxHashSet<_> = op.operand_group("in_reduction_vars").map(|variable| variable.id).collect();
    ensure_plain!(
        op,
        !reduced.any(|variable| joined.contains(&variable.id)),
        "the same list item cannot appear in both a reduction and an in_reduction clause"
    );
    ensure_plain!(
        op,
        op.operand("grainsize").is_none() || op.operand("num_tasks").is_none(),
        "the grainsize clause and num_tasks clause are mutually exclusive and may not appear on the same taskloop directive"
    );
    Some(())
}

pub(super) fn copyprivate(op: Op<'_>) -> Checked {
    let (cx, variables, symbols) = (op.cx(), op.operand_group("copyprivate_vars"), list(op, "copyprivate_syms"));
    ensure!(
        op,
        variables.len() == symbols.len(),
        "inconsistent number of copyprivate vars (= {}) and functions (= {}), both must be equal",
        variables.len(),
        symbols.len()
    );
    for (variable, &symbol) in variables.zip(symbols) {
        let name = symbol.show(cx);
        let is_function = |found: &Op<'_>| found.is(op_name!("func.func")) || found.is(op_name!("llvm.func"));
        let Some(function) = op.lookup_symbol(symbol).filter(is_function) else {
            return op.op_error(format_args!("expected symbol reference {name} to point to a copy function")).emit();
        };
        let &[first, second] = &parameter_types(function)?[..] else {
            return op.op_error(format_args!("expected copy function {name} to have 2 operands")).emit();
        };
        ensure!(op, first == second, "expected copy function {name} arguments to have the same type");
        ensure!(
            op,
            first == variable.ty(),
            "expected copy function arguments' type ({}) to be the same as copyprivate variable's type ({})",
            first.quoted(cx),
            variable.ty().quoted(cx)
        );
    }
    Some(())
}

fn parameter_types(function: Op<'_>) -> Option<verify::Types> {
    let (cx, ty) = (function.cx(), function.type_attr("function_type")?);
    match ty.as_function(cx) {
        Some((inputs, _)) => Some(inputs.into()),
        None => ty.param(cx, "params")?.as_array(cx)?.iter().map(|ty| -> Option<Type> { ty.as_type(cx) }).collect(),
    }
}

/// An optional array attribute.
fn list<'a>(op: Op<'a>, name: &str) -> &'a [Attr] {
    op.array_attr(name).unwrap_or_default()
}

/// The place of the first value that an earlier one equals.
fn first_repeated(mut values: Values<'_>) -> Option<usize> {
    let mut seen = FxHashSet::default();
    if values.len() < 2 { None } else { values.position(|value| !seen.insert(value.id)) }
}
