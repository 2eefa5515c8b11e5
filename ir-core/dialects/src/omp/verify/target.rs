//! Target regions, data regions and their maps.

use ir::{Checked, Op, Value, ensure, ensure_plain, op_name};
use rustc_hash::FxHashMap;

use crate::omp::clauses::MapType;
use crate::omp::{Kernel, clause_arguments, declaration};
use crate::related_ops::made_by;

pub(super) fn target(op: Op<'_>) -> Checked {
    are_maps(op, "has_device_addr", "has_device_addr_vars")?;
    maps(op)?;
    let fits = op.dense_array_attr("private_maps")?.len() == op.operand_group("private_vars").len();
    ensure_plain!(op, fits, "sizes of `private` operand range and `private_maps` attribute mismatch");
    Some(())
}

pub(super) fn data(op: Op<'_>) -> Checked {
    ensure_plain!(
        op,
        ["map_vars", "use_device_ptr_vars", "use_device_addr_vars"].iter().any(|name| op.operand(name).is_some()),
        "At least one of map, use_device_ptr_vars, or use_device_addr_vars operand must be present"
    );
    are_maps(op, "use_device_ptr", "use_device_ptr_vars")?;
    are_maps(op, "use_device_addr", "use_device_addr_vars")?;
    maps(op)
}

pub(super) fn map_info(op: Op<'_>) -> Checked {
    let is_declared = |mapper| declaration(op, mapper, op_name!("omp.declare_mapper")).is_some();
    ensure_plain!(op, op.attr("mapper_id").is_none_or(is_declared), "invalid mapper id");
    are_maps(op, "members", "members")
}

pub(super) fn map_bounds(op: Op<'_>) -> Checked {
    ensure_plain!(op, op.operand("extent").or(op.operand("upper_bound")).is_some(), "expected extent or upperbound.");
    Some(())
}

fn are_maps(op: Op<'_>, clause: &str, operands: &str) -> Checked {
    let is_map = |value: Value<'_>| made_by(value, op_name!("omp.map.info")).is_some();
    ensure!(op, op.operand_group(operands).all(is_map), "'{clause}' arguments must be defined by 'omp.map.info' ops");
    Some(())
}

pub(super) fn maps(op: Op<'_>) -> Checked {
    let mut goes_to_device = FxHashMap::default();
    for entry in op.operand_group("map_vars") {
        let Some(map) = entry.defining_op() else { return op.error("missing map operation").emit() };
        if !map.is(op_name!("omp.map.info")) {
            ensure_plain!(op, op.is(op_name!("omp.declare_mapper.info")), "map argument is not a map entry operation");
            continue;
        }
        let kind = MapType::of(map)?;
        let (to, from, delete) = (kind.has("to"), kind.has("from"), kind.has("del"));
        let fault = if op.is(op_name!("omp.target")) || op.is(op_name!("omp.target_data")) {
            delete.then_some("to, from, tofrom and alloc map types are permitted")
        } else if op.is(op_name!("omp.target_enter_data")) {
            (from || delete).then_some("to and alloc map types are permitted")
        } else if op.is(op_name!("omp.target_exit_data")) {
            to.then_some("from, release and delete map types are permitted")
        } else if !op.is(op_name!("omp.target_update")) {
            None
        } else if delete || !(to || from) {
            Some("at least one of to or from map types must be specified, other map types are not permitted")
        } else if to && from || goes_to_device.insert(map.operand("var_ptr")?.id, to) == Some(!to) {
            Some("either to or from map types can be specified, not both")
        } else {
            let has_modifier = kind.has("always") || kind.has("close") || kind.has("implicit");
            has_modifier.then_some("present, mapper and iterator map type modifiers are permitted")
        };
        if let Some(message) = fault {
            return op.error(message).note(map.range(), "the map is made here").emit();
        }
    }
    Some(())
}

pub(super) fn body(op: Op<'_>) -> Checked {
    let mut teams = op.region_at(0)?.ops().filter(|child| child.is(op_name!("omp.teams")));
    ensure_plain!(op, teams.nth(1).is_none(), "target containing multiple 'omp.teams' nested ops");
    let mut kernel = None;
    for argument in clause_arguments(op, "host_eval_vars") {
        for user in argument.users() {
            host_eval_use(kernel.get_or_insert_with(|| Kernel::of(op)), argument, user)?;
        }
    }
    Some(())
}

fn host_eval_use<'a>(kernel: &Kernel<'a>, argument: Value<'a>, user: Op<'a>) -> Checked {
    let is_operand = |name: &str| user.operand(name) == Some(argument);
    let (is_legal, place) = if user.is(op_name!("omp.teams")) {
        let is_bound = ["num_teams_lower", "num_teams_upper", "thread_limit"].into_iter().any(is_operand);
        (is_bound, "'num_teams' and 'thread_limit' in 'omp.teams'")
    } else if user.is(op_name!("omp.parallel")) {
        let is_spmd = kernel.captured.ancestors().any(|around| around == user) && kernel.has_spmd_part();
        (is_spmd && is_operand("num_threads"), "'num_threads' in 'omp.parallel' when representing target SPMD")
    } else if user.is(op_name!("omp.loop_nest")) {
        let is_counted = kernel.has_trip_count() && user == kernel.captured;
        (is_counted, "loop bounds and steps in 'omp.loop_nest' when trip count must be evaluated in the host")
    } else {
        let message = format_args!("host_eval argument illegal use in '{}' operation", user.name_text());
        return kernel.target.op_error(message).note(user.range(), "used here; map the value instead").emit();
    };
    if is_legal {
        return Some(());
    }
    let report = kernel.target.op_error(format_args!("host_eval argument only legal as {place}"));
    let report = report.note(user.range(), "used here");
    match kernel.obstacle().filter(|_| !user.is(op_name!("omp.teams"))) {
        Some(obstacle) => {
            report.note(obstacle.op.range(), format_args!("'{}' {}", obstacle.op.name(), obstacle.reason)).emit()
        }
        None => report.emit(),
    }
}
