//! Loop wrappers, and the composite constructs that are stacked from them.

use ir::{Checked, Op, OpFlags, TextRange, Traits, ensure, ensure_plain, op_name};

use crate::omp::{COMPOSITE, is_loop_wrapper, is_omp, wrapped};

pub(super) fn wrapper(op: Op<'_>) -> Checked {
    let mut ops = op.region_at(0)?.ops();
    let (Some(inner), None) = (ops.next(), ops.next()) else {
        return op.op_error("loop wrapper does not contain exactly one nested op").emit();
    };
    let is_loop = inner.is(op_name!("omp.loop_nest")) || is_loop_wrapper(inner);
    ensure!(op, is_loop, "nested in loop wrapper is not another loop wrapper or `omp.loop_nest`");
    Some(())
}

pub(super) fn standalone(op: Op<'_>) -> Checked {
    ensure!(op, !is_wrapped(op) && inner_wrapper(op).is_none(), "expected to be a standalone loop wrapper");
    Some(())
}

pub(super) fn simd(op: Op<'_>) -> Checked {
    marked_if(op, is_wrapped(op), "wrapper")
}

pub(super) fn innermost(op: Op<'_>) -> Checked {
    ensure!(op, inner_wrapper(op).is_none(), "must wrap an 'omp.loop_nest' directly");
    Some(())
}

pub(super) fn around_simd(op: Op<'_>) -> Checked {
    let inner = inner_wrapper(op);
    marked_if(op, inner.is_some() || op.is(op_name!("omp.wsloop")) && is_wrapped(op), "wrapper")?;
    ensure_plain!(
        op,
        inner.is_none_or(|inner| inner.is(op_name!("omp.simd"))),
        "only supported nested wrapper is 'omp.simd'"
    );
    Some(())
}

pub(super) fn distribute(op: Op<'_>) -> Checked {
    let inner = inner_wrapper(op);
    marked_if(op, inner.is_some(), "wrapper")?;
    let inner = inner.filter(|inner| !inner.is(op_name!("omp.simd")))?;
    ensure_plain!(
        op,
        inner.is(op_name!("omp.wsloop")),
        "only supported nested wrappers are 'omp.simd' and 'omp.wsloop'"
    );
    let parent = op.parent()?;
    ensure_plain!(
        op,
        parent.is(op_name!("omp.parallel")) && parent.has_attr(COMPOSITE),
        "an 'omp.wsloop' nested wrapper is only allowed when a composite 'omp.parallel' is the direct parent"
    );
    Some(())
}

pub(super) fn parallel(op: Op<'_>) -> Checked {
    let (mut distributes, mut other) = (0, None);
    for child in op.region_at(0)?.ops().filter(|&child| is_omp(child) && !child.has(Traits::TERMINATOR)) {
        if child.is(op_name!("omp.distribute")) {
            distributes += 1;
        } else {
            other = other.or(Some(child));
        }
    }
    ensure_plain!(op, distributes < 2, "multiple 'omp.distribute' nested inside of 'omp.parallel'");
    marked_if(op, distributes == 1, "operation")?;
    let other = other.filter(|_| distributes == 1)?;
    op.error(format_args!("unexpected OpenMP operation inside of composite 'omp.parallel': {}", other.name()))
        .note(other.range(), "move this op out of the construct, or into its loop")
        .emit()
}

fn inner_wrapper(op: Op<'_>) -> Option<Op<'_>> {
    wrapped(op).filter(|&inner| is_loop_wrapper(inner))
}

fn is_wrapped(op: Op<'_>) -> bool {
    op.parent().is_some_and(is_loop_wrapper)
}

fn marked_if(op: Op<'_>, is_composite: bool, noun: &str) -> Checked {
    if op.has_attr(COMPOSITE) == is_composite {
        return Some(());
    }
    ensure_plain!(op, is_composite, "'{COMPOSITE}' attribute present in non-composite {noun}");
    let report = op.error(format_args!("'{COMPOSITE}' attribute missing from composite {noun}"));
    match place_for_attributes(op) {
        Some(place) => report.fix(format!("Add `{COMPOSITE}`"), place, format!(" {{{COMPOSITE}}}")).emit(),
        None => report.emit(),
    }
}

/// Just behind the region of an op in custom form, if no dictionary can be there yet.
fn place_for_attributes(op: Op<'_>) -> Option<TextRange> {
    let (ir, data) = (op.view.ir, op.data());
    let whole = ir.span(op.id).filter(|_| !data.flags.contains(OpFlags::GENERIC))?.range;
    let end = whole.start + ir[*data.regions().last()?].braces?.end + 1;
    let is_in_dictionary = |&(name, _): &ir::NamedAttr| match name.text(op.cx()) {
        "operandSegmentSizes" => false,
        name => name == "linear_var_types" || op.spec().is_none_or(|spec| spec.attribute_index(name).is_none()),
    };
    let has_only_location = data.location.is_some() && !data.attrs().iter().any(is_in_dictionary);
    (end == whole.end || has_only_location).then(|| TextRange::empty(end))
}
