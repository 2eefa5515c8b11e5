//! Which constructs may stand inside which.

use ir::{Checked, Op, ensure, ensure_plain, op_name};

use crate::omp::{enclosing, is_omp, keyword};

pub(super) fn teams(op: Op<'_>) -> Checked {
    ensure_plain!(
        op,
        op.parent()?.is(op_name!("omp.target")) || !op.ancestors().any(is_omp),
        "expected to be nested inside of omp.target or not nested in any OpenMP dialect operations"
    );
    Some(())
}

pub(super) fn sections(op: Op<'_>) -> Checked {
    let belongs = |child: &Op<'_>| child.is(op_name!("omp.section")) || child.is(op_name!("omp.terminator"));
    let stray = op.body()?.ops().find(|child| !belongs(child))?;
    op.op_error("expected omp.section op or terminator op inside region").note(stray.range(), "found this op").emit()
}

pub(super) fn workshare_loop(op: Op<'_>) -> Checked {
    ensure!(op, enclosing(op, op_name!("omp.workshare")).is_some(), "must be nested in an omp.workshare");
    Some(())
}

pub(super) fn workdistribute(op: Op<'_>) -> Checked {
    let region = op.region_at(0)?;
    ensure!(op, !region.is_empty(), "region cannot be empty");
    ensure!(op, region.entry()?.last().is_some(), "region must contain a structured block");
    let exits =
        region.blocks().filter_map(|block| block.last()).filter(|last| last.is(op_name!("omp.terminator"))).count();
    ensure!(op, exits < 2, "region must have exactly one terminator");
    ensure!(op, exits == 1, "region must be terminated with omp.terminator");
    for inner in region.walk() {
        ensure!(op, !inner.is(op_name!("omp.barrier")), "explicit barriers are not allowed in workdistribute region");
        ensure!(op, !inner.is(op_name!("omp.parallel")), "nested parallel constructs not allowed in workdistribute");
        ensure!(op, !inner.is(op_name!("omp.teams")), "nested teams constructs not allowed in workdistribute");
    }
    ensure!(op, op.parent()?.is(op_name!("omp.teams")), "workdistribute must be nested under teams");
    Some(())
}

pub(super) fn ordered(op: Op<'_>) -> Checked {
    let is_region = op.is(op_name!("omp.ordered.region"));
    let Some(loop_nest) = enclosing(op, op_name!("omp.loop_nest")) else {
        ensure!(op, is_region, "must be nested inside of a loop");
        return Some(());
    };
    let wrapper = loop_nest.parent()?;
    if wrapper.is(op_name!("omp.simd")) {
        return Some(());
    }
    ensure!(
        op,
        wrapper.is(op_name!("omp.wsloop")),
        "must be nested inside of a worksharing, simd or worksharing simd loop"
    );
    let Some(depth) = wrapper.int_attr("ordered") else {
        return op.op_error("the enclosing worksharing-loop region must have an ordered clause").emit();
    };
    let must = if is_region { "must not" } else { "must" };
    ensure!(op, is_region == (depth == 0), "the enclosing loop's ordered clause {must} have a parameter present");
    Some(())
}

pub(super) fn doacross(op: Op<'_>) -> Checked {
    let depth = op.int_attr("doacross_num_loops")?;
    ensure!(
        op,
        enclosing(op, op_name!("omp.wsloop")).and_then(|wsloop| wsloop.int_attr("ordered")) == Some(depth),
        "number of variables in depend clause does not match number of iteration variables in the doacross loop"
    );
    Some(())
}

pub(super) fn cancellation(op: Op<'_>) -> Checked {
    let is_cancel = op.is(op_name!("omp.cancel"));
    let Some(inner) = op.ancestors().find(|&around| is_omp(around)) else {
        return op.op_error(if is_cancel { "Orphaned cancel construct" } else { "Orphaned cancellation point" }).emit();
    };
    let (outer, kind) = (inner.parent()?, keyword(op, "cancel_directive")?);
    let (is_inside, region) = match kind {
        "parallel" => (inner.is(op_name!("omp.parallel")), "parallel"),
        "loop" => (outer.is(op_name!("omp.wsloop")), "worksharing-loop"),
        "sections" => (outer.is(op_name!("omp.sections")), "sections"),
        "taskgroup" => (inner.is(op_name!("omp.task")) || outer.is(op_name!("omp.taskloop")), "task"),
        _ => return None,
    };
    let subject = if is_cancel { "cancel" } else { "cancellation point" };
    ensure!(op, is_inside, "{subject} {kind} must appear inside a {region} region");
    if is_cancel && matches!(kind, "loop" | "sections") {
        let construct = if kind == "loop" { "worksharing" } else { kind };
        ensure_plain!(
            op,
            !outer.has_attr("nowait"),
            "A {construct} construct that is canceled must not have a nowait clause"
        );
        ensure_plain!(
            op,
            !outer.has_attr("ordered"),
            "A {construct} construct that is canceled must not have an ordered clause"
        );
    }
    Some(())
}

pub(super) fn scan(op: Op<'_>) -> Checked {
    let has_one = op.operand("inclusive_vars").is_some() != op.operand("exclusive_vars").is_some();
    ensure_plain!(op, has_one, "Exactly one of EXCLUSIVE or INCLUSIVE clause is expected");
    let scans = |name| enclosing(op, name).and_then(|wrapper| keyword(wrapper, "reduction_mod")) == Some("inscan");
    ensure_plain!(
        op,
        scans(op_name!("omp.wsloop")) || scans(op_name!("omp.simd")),
        "SCAN directive needs to be enclosed within a parent worksharing loop construct or SIMD construct with INSCAN reduction modifier"
    );
    Some(())
}
