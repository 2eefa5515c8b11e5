//! What translation does with each op.

use std::sync::LazyLock;

use dialects::omp::{COMPOSITE, is_loop_wrapper, wrapped};
use ir::{Checked, Op, OpMap, nest, op_name};

use super::checks::{Site, device, kernels, maps, operands, unsupported};
use super::{Overrides, Treatment};

type Check = fn(&Site<'_>) -> Checked;

pub struct Handler {
    /// It never changes, so scripts can match it.
    pub name: &'static str,
    /// What the op becomes.
    pub summary: &'static str,
    /// They are independent, and all of them run.
    pub(super) checks: &'static [Check],
    /// Overrides the handlers of the inner ops that are part of the construct.
    pub(super) claim: fn(Op<'_>, &mut Overrides) -> Checked,
}

const fn handler(name: &'static str, summary: &'static str, checks: &'static [Check]) -> Handler {
    Handler { name, summary, checks, claim: |_, _| None }
}

impl Handler {
    const fn claiming(self, claim: fn(Op<'_>, &mut Overrides) -> Checked) -> Self {
        Self { claim, ..self }
    }

    /// The handler of an op that nothing overrides.
    pub(super) fn select(op: Op<'_>, treatment: Treatment) -> &'static Self {
        static BY_OP: LazyLock<OpMap<&Handler>> = LazyLock::new(|| {
            let mut by_op = OpMap::default();
            for (names, handler) in LOWERED {
                by_op.insert_all(names.iter().copied().collect::<ir::OpSet>(), handler);
            }
            by_op
        });
        match treatment {
            Treatment::Lowered => BY_OP.get(op.name()).copied().unwrap_or(&UNKNOWN),
            Treatment::Declaration => &DECLARATION,
            Treatment::ClausesOnly => &DEVICE_DATA,
            Treatment::Flattened => &FLATTEN,
            Treatment::Dropped => &DROP,
            Treatment::Skipped => &SKIP,
        }
    }

    pub(super) fn claims_children(op: Op<'_>) -> bool {
        is_loop_wrapper(op)
            || op.is(op_name!("omp.atomic.capture"))
            || op.is(op_name!("omp.parallel")) && op.has_attr(COMPOSITE)
    }
}

static UNKNOWN: Handler = handler("unknown", "not known, as MLIR 22 does not have this op", &[]);
static DECLARATION: Handler =
    handler("declaration", "nothing by itself; it is expanded where a lowered op names it", &[]);
static DEVICE_DATA: Handler = handler("device-data", "its body, with no runtime calls", &[maps::consumed]);
static FLATTEN: Handler =
    handler("flatten", "its body, once, as straight code", &[device::lost_construct, device::flattened_variable]);
static DROP: Handler = handler("drop", "nothing, as it is outside device code", &[device::lost_construct]);
static SKIP: Handler = handler("skip", "nothing, as translation skips a nested module", &[]);

const CLAUSES: Check = unsupported::clauses;
const DECLARED: Check = operands::declarations;
const PLACE: Check = operands::inside_function;
const WSLOOP: &[Check] = &[CLAUSES, DECLARED, PLACE, operands::schedule_chunk, device::linear];

static LOWERED: &[(&[&str], Handler)] = &[
    (
        &["omp.target"],
        handler(
            "kernel",
            "an outlined kernel, which the host launches",
            &[CLAUSES, DECLARED, PLACE, maps::consumed, kernels::location, kernels::trip_count, kernels::private_maps],
        ),
    ),
    (
        &["omp.target_data"],
        handler(
            "data-region",
            "runtime calls that map data before its body and unmap it after",
            &[PLACE, maps::consumed],
        ),
    ),
    (
        &["omp.target_enter_data", "omp.target_exit_data", "omp.target_update"],
        handler("data-motion", "a runtime call that maps, unmaps or copies data", &[CLAUSES, maps::consumed]),
    ),
    (
        &["omp.target_allocmem", "omp.target_freemem"],
        handler("device-memory", "a call to omp_target_alloc or omp_target_free", &[]),
    ),
    (
        &["omp.map.info", "omp.map.bounds", "omp.declare_mapper.info"],
        handler("map", "no code; the op that uses it reads it", &[maps::used_as_value]),
    ),
    (
        &["omp.teams"],
        handler(
            "teams",
            "a league of teams that each run its body",
            &[CLAUSES, DECLARED, PLACE, operands::team_limits],
        ),
    ),
    (
        &["omp.parallel"],
        handler("parallel", "an outlined function that a team of threads runs", &[CLAUSES, DECLARED, PLACE])
            .claiming(claim_distributed_loop),
    ),
    (
        &["omp.distribute"],
        handler("distribute", "a loop whose iterations are shared out among teams", &[CLAUSES, DECLARED, PLACE])
            .claiming(claim_shared_loop),
    ),
    (
        &["omp.wsloop"],
        handler("worksharing-loop", "a loop whose iterations are shared out among threads", WSLOOP)
            .claiming(claim_shared_loop),
    ),
    (
        &["omp.taskloop"],
        handler(
            "taskloop",
            "tasks that each run some of the iterations",
            &[CLAUSES, DECLARED, PLACE, operands::task_loop_step],
        )
        .claiming(claim_task_loop),
    ),
    (&["omp.simd"], handler("simd", "a loop with vectorization metadata", &[CLAUSES, DECLARED, PLACE])),
    (&["omp.loop_nest", "omp.canonical_loop"], handler("loop", "one canonical loop", &[])),
    (&["omp.new_cli"], handler("loop-handle", "no code; it names a loop", &[])),
    (
        &["omp.tile", "omp.unroll_heuristic"],
        handler("loop-transformation", "a change to the loops that it names", &[operands::loops_come_first]),
    ),
    (&["omp.sections"], handler("sections", "a worksharing loop over its sections", &[CLAUSES, DECLARED, PLACE])),
    (&["omp.section"], handler("section", "one iteration of the loop over the sections", &[])),
    (&["omp.single"], handler("single", "a body that one thread of the team runs", &[CLAUSES, PLACE])),
    (
        &["omp.master", "omp.masked"],
        handler("masked", "a body that only the chosen thread runs", &[PLACE, operands::filter]),
    ),
    (&["omp.critical"], handler("critical", "a body under a lock", &[PLACE])),
    (&["omp.ordered.region"], handler("ordered", "a body that runs in the order of the iterations", &[CLAUSES, PLACE])),
    (&["omp.ordered"], handler("doacross", "a runtime call that waits for an iteration, or posts one", &[])),
    (
        &["omp.task"],
        handler(
            "task",
            "an outlined function that the runtime schedules",
            &[CLAUSES, DECLARED, PLACE, kernels::task_operands],
        ),
    ),
    (&["omp.taskgroup"], handler("taskgroup", "a body that waits for its tasks", &[CLAUSES, PLACE])),
    (
        &["omp.barrier", "omp.flush", "omp.taskwait", "omp.taskyield"],
        handler("runtime-call", "one call into the runtime", &[CLAUSES]),
    ),
    (
        &["omp.cancel", "omp.cancellation_point"],
        handler("cancellation", "a runtime call and a branch out of the construct", &[device::cancellation]),
    ),
    (
        &["omp.atomic.read", "omp.atomic.write"],
        handler("atomic-access", "an atomic load or store", &[unsupported::hint, operands::atomic_type]),
    ),
    (
        &["omp.atomic.update"],
        handler(
            "atomic-update",
            "an atomicrmw, or a loop around cmpxchg",
            &[unsupported::hint, operands::atomic_type, operands::atomic_update],
        ),
    ),
    (
        &["omp.atomic.capture"],
        handler("atomic-capture", "one atomic update that also stores the old or new value", &[unsupported::hint])
            .claiming(claim_atomics),
    ),
    (
        &["omp.threadprivate"],
        handler("threadprivate", "the address of this thread's copy of a global", &[operands::threadprivate]),
    ),
    (&super::checks::EXITS, handler("exit", "a branch to the end of the construct", &[operands::terminator])),
    (
        &["omp.loop"],
        handler(
            "needs-pass",
            "other loop constructs, but only through omp-generic-loop-conversion",
            &[unsupported::needs_pass],
        ),
    ),
    (
        &["omp.workdistribute", "omp.workshare", "omp.workshare.loop_wrapper"],
        handler("needs-pass", "other constructs, but only through a pass of Flang's", &[unsupported::needs_pass]),
    ),
    (
        &["omp.allocate_dir", "omp.scan"],
        handler("not-implemented", "an error, as it has no translation", &[unsupported::op]),
    ),
];

static COMPOSITE_DISTRIBUTE: Handler = handler(
    "composite-distribute",
    "no loop of its own; the omp.wsloop inside also shares out among teams",
    &[CLAUSES, DECLARED],
);
static COMPOSITE_WSLOOP: Handler =
    handler("composite-worksharing-loop", "one loop that is shared out among both teams and threads", WSLOOP)
        .claiming(claim_shared_loop);
static COMPOSITE_SIMD: Handler =
    handler("composite-simd", "vectorization metadata on the loop of the construct around it", &[CLAUSES, DECLARED]);
static SHARED_LOOP: Handler =
    handler("shared-loop", "one canonical loop whose bounds the runtime chooses", &[operands::induction_variable]);
static TASK_LOOP: Handler = handler("task-loop", "one canonical loop over the iterations of a task", &[CLAUSES]);
static CAPTURED: Handler = handler("captured-atomic", "a part of the capture around it", &[operands::atomic_update]);

fn claim_distributed_loop(parallel: Op<'_>, overrides: &mut Overrides) -> Checked {
    let [_, distribute, wsloop] = nest!("omp.parallel" > "omp.distribute" > "omp.wsloop").starting_at(parallel)?;
    overrides.push(distribute, &COMPOSITE_DISTRIBUTE);
    overrides.push(wsloop, &COMPOSITE_WSLOOP);
    Some(())
}

fn claim_shared_loop(wrapper: Op<'_>, overrides: &mut Overrides) -> Checked {
    let mut inner = wrapped(wrapper)?;
    if inner.is(op_name!("omp.simd")) {
        overrides.push(inner, &COMPOSITE_SIMD);
        inner = wrapped(inner)?;
    }
    inner.is(op_name!("omp.loop_nest")).then(|| overrides.push(inner, &SHARED_LOOP))
}

fn claim_task_loop(taskloop: Op<'_>, overrides: &mut Overrides) -> Checked {
    if let Some([_, simd]) = nest!("omp.taskloop" > "omp.simd").starting_at(taskloop) {
        overrides.push(simd, &COMPOSITE_SIMD);
    }
    nest!("omp.taskloop" > "omp.loop_nest").starting_at(taskloop).map(|[_, inner]| overrides.push(inner, &TASK_LOOP))
}

fn claim_atomics(capture: Op<'_>, overrides: &mut Overrides) -> Checked {
    capture.body()?.ops().take(2).for_each(|atomic| overrides.push(atomic, &CAPTURED));
    Some(())
}
