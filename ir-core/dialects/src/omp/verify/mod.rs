//! The hand-written verifiers. A check of a clause that several ops share is added to each, in MLIR's order.

mod atomic;
mod clauses;
mod composite;
mod declarations;
mod loops;
mod nesting;
mod target;

use verify::Hooks;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op_trait("BlockArgOpenMPOpInterface", clauses::entry_arguments);
    hooks.region_trait("LoopWrapperInterface", composite::wrapper);

    hooks.op("omp.teams", nesting::teams).op("omp.teams", clauses::num_teams);
    hooks.op("omp.distribute", clauses::dist_schedule);
    hooks.op(
        ["omp.distribute", "omp.parallel", "omp.sections", "omp.single", "omp.taskloop", "omp.teams"],
        clauses::allocate,
    );
    hooks.op("omp.parallel", clauses::private);
    hooks.op("omp.simd", clauses::simd).op("omp.simd", composite::simd).op("omp.simd", clauses::simd_private);
    hooks.op(["omp.simd", "omp.wsloop"], clauses::linear);
    hooks.op(["omp.loop", "omp.parallel", "omp.sections", "omp.taskloop", "omp.teams", "omp.wsloop"], |op| {
        clauses::reduction(op, ["reduction_vars", "reduction_syms", "reduction_byref"])
    });
    let data_motion = ["omp.target_enter_data", "omp.target_exit_data", "omp.target_update"];
    hooks.op(data_motion, clauses::depend).op(["omp.target", "omp.task"], clauses::depend);
    hooks.op(["omp.task", "omp.taskloop"], |op| {
        clauses::reduction(op, ["in_reduction_vars", "in_reduction_syms", "in_reduction_byref"])
    });
    hooks.op("omp.taskgroup", |op| {
        clauses::reduction(op, ["task_reduction_vars", "task_reduction_syms", "task_reduction_byref"])
    });
    hooks.op("omp.taskloop", clauses::taskloop).op("omp.single", clauses::copyprivate);
    hooks.op("omp.allocate_dir", clauses::align);

    hooks.op("omp.target", target::target).regions("omp.target", target::body);
    hooks.op("omp.target_data", target::data).op(data_motion, target::maps).op("omp.declare_mapper.info", target::maps);
    hooks.op("omp.map.info", target::map_info).op("omp.map.bounds", target::map_bounds);

    hooks.regions("omp.parallel", composite::parallel).regions("omp.distribute", composite::distribute);
    hooks.regions(["omp.taskloop", "omp.wsloop"], composite::around_simd).regions("omp.simd", composite::innermost);
    hooks.regions(["omp.loop", "omp.workshare.loop_wrapper"], composite::standalone);

    hooks.op("omp.loop_nest", loops::loop_nest).op("omp.canonical_loop", loops::canonical_loop);
    hooks.op("omp.new_cli", loops::new_cli).op("omp.tile", loops::tile);

    hooks.op(["omp.ordered", "omp.ordered.region"], nesting::ordered).op("omp.ordered", nesting::doacross);
    hooks.op(["omp.cancel", "omp.cancellation_point"], nesting::cancellation).op("omp.scan", nesting::scan);
    hooks.op("omp.workshare.loop_wrapper", nesting::workshare_loop).op("omp.workdistribute", nesting::workdistribute);
    hooks.regions("omp.sections", nesting::sections);

    hooks.op("omp.atomic.read", atomic::read).op("omp.atomic.write", atomic::write);
    hooks.op("omp.atomic.update", atomic::update).regions("omp.atomic.update", atomic::update_body);
    hooks.regions("omp.atomic.capture", atomic::capture);
    let hinted =
        ["omp.atomic.capture", "omp.atomic.read", "omp.atomic.update", "omp.atomic.write", "omp.critical.declare"];
    hooks.op(hinted, clauses::hint);

    hooks.regions("omp.private", declarations::privatizer).regions("omp.declare_reduction", declarations::reduction);
    hooks.regions("omp.declare_mapper", declarations::mapper).symbol_uses("omp.critical", declarations::critical);

    hooks.complete(data_motion).complete(hinted).complete([
        "omp.allocate_dir",
        "omp.cancel",
        "omp.cancellation_point",
        "omp.canonical_loop",
        "omp.critical",
        "omp.declare_mapper",
        "omp.declare_mapper.info",
        "omp.declare_reduction",
        "omp.distribute",
        "omp.loop",
        "omp.loop_nest",
        "omp.map.bounds",
        "omp.map.info",
        "omp.new_cli",
        "omp.ordered",
        "omp.ordered.region",
        "omp.parallel",
        "omp.private",
        "omp.scan",
        "omp.section",
        "omp.sections",
        "omp.simd",
        "omp.single",
        "omp.target",
        "omp.target_allocmem",
        "omp.target_data",
        "omp.task",
        "omp.taskgroup",
        "omp.taskloop",
        "omp.teams",
        "omp.tile",
        "omp.unroll_heuristic",
        "omp.workdistribute",
        "omp.workshare.loop_wrapper",
        "omp.wsloop",
    ]);
}
