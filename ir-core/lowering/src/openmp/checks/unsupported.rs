//! Clauses and ops that translation refuses or discards with a message of its own.

use std::sync::LazyLock;

use dialects::omp::{COMPOSITE, Clause, keyword};
use ir::{Checked, Name, Op, OpMap, OpName, Rule, op_name};

use super::Site;

/// A clause, or a use of one, that is not implemented.
#[derive(Clone, Copy)]
struct Refusal {
    /// As MLIR's message names it.
    name: &'static str,
    /// The name of its operand structure.
    clause: &'static str,
    applies: fn(Op<'_>) -> bool,
    way_out: &'static str,
}

const fn refusal(name: &'static str, clause: &'static str, way_out: &'static str) -> Refusal {
    Refusal { name, clause, applies: |_| true, way_out }
}

const ALLOCATE: Refusal =
    refusal("allocate", "Allocate", "remove the clause; the variables then use the default allocator");
const BARE: Refusal = refusal("ompx_bare", "Bare", "remove the clause; the kernel then starts the OpenMP runtime");
const DEPEND: Refusal = refusal("depend", "Depend", "put the op, without the clause, in an omp.task that has it");
const IN_REDUCTION: Refusal =
    refusal("in_reduction", "InReduction", "combine the results with omp.atomic.update instead");
const NOWAIT: Refusal =
    refusal("nowait", "Nowait", "remove the clause, or use an empty omp.task with the same dependences");
const ORDER: Refusal = refusal("order", "Order", "remove the clause; it only allows the iterations more freedom");
const PRIVATE: Refusal = refusal("privatization", "Private", "allocate the private copy inside the region");
const REDUCTION: Refusal =
    refusal("reduction", "Reduction", "use omp.wsloop, or combine the results with omp.atomic.update");
const SIMD_LEVEL: Refusal =
    refusal("parallelization-level", "ParallelizationLevel", "remove `par_level_simd`, and do not vectorize the loop");
const TASK_REDUCTION: Refusal =
    refusal("task_reduction", "TaskReduction", "combine the results with omp.atomic.update instead");
const MODIFIER: Refusal = Refusal {
    applies: |op| keyword(op, "reduction_mod").is_some_and(|modifier| modifier != "defaultmod"),
    ..refusal(
        "reduction with modifier",
        "Reduction",
        "only a reduction without `mod: inscan` or `mod: task` is translated",
    )
};
const COLLAPSE: Refusal =
    refusal("collapse", "Collapse", "inside omp.taskloop, write one loop over the product of the ranges");

/// In the order of MLIR's messages. The entry of `omp.loop_nest` is asked for only inside a task loop.
const REFUSED: &[(&str, &[Refusal])] = &[
    ("omp.distribute", &[ALLOCATE, ORDER]),
    ("omp.loop_nest", &[COLLAPSE]),
    ("omp.ordered.region", &[SIMD_LEVEL]),
    ("omp.parallel", &[ALLOCATE, MODIFIER]),
    ("omp.sections", &[ALLOCATE, PRIVATE, MODIFIER]),
    ("omp.simd", &[MODIFIER]),
    ("omp.single", &[ALLOCATE, PRIVATE]),
    ("omp.target", &[ALLOCATE, BARE, IN_REDUCTION]),
    ("omp.target_enter_data", &[DEPEND]),
    ("omp.target_exit_data", &[DEPEND]),
    ("omp.target_update", &[DEPEND]),
    ("omp.task", &[ALLOCATE, IN_REDUCTION]),
    ("omp.taskgroup", &[ALLOCATE, TASK_REDUCTION]),
    ("omp.taskloop", &[ALLOCATE, IN_REDUCTION, REDUCTION, MODIFIER]),
    ("omp.taskwait", &[DEPEND, NOWAIT]),
    ("omp.teams", &[ALLOCATE, PRIVATE]),
    ("omp.wsloop", &[ALLOCATE, ORDER, MODIFIER]),
];

fn refusals(op: Op<'_>) -> impl Iterator<Item = &'static Refusal> {
    static BY_OP: LazyLock<OpMap<&[Refusal]>> = LazyLock::new(|| {
        let mut by_op = OpMap::default();
        REFUSED.iter().for_each(|&(name, refusals)| by_op.insert_all(name, refusals));
        by_op
    });
    BY_OP.get(op.name()).copied().unwrap_or_default().iter().filter(move |refusal| (refusal.applies)(op))
}

/// What to do instead, if translation refuses the clause of this structure's name on the op.
pub fn way_around_clause(op: Op<'_>, clause: &str) -> Option<&'static str> {
    refusals(op).find(|refusal| refusal.clause == clause).map(|refusal| refusal.way_out)
}

pub fn clauses(site: &Site<'_>) -> Checked {
    let op = site.op;
    let is_clause_attr =
        |(name, _): ir::NamedAttr| name != Name::OPERAND_SEGMENT_SIZES && name.text(op.cx()) != COMPOSITE;
    if op.operands().is_empty() && !op.attrs().any(is_clause_attr) {
        return Some(());
    }
    for refusal in refusals(op) {
        if Clause::named(op, refusal.clause).is_some_and(Clause::is_present) {
            let message =
                format_args!("not yet implemented: Unhandled clause {} in {} operation", refusal.name, op.name());
            site.failure(Rule::OmpClause, message).note(None, refusal.way_out).emit::<()>();
        }
    }
    Some(())
}

pub fn hint(site: &Site<'_>) -> Checked {
    Clause::named(site.op, "Hint").filter(|hint| hint.is_present())?;
    site.op
        .report(Rule::OmpHint, "hint clause discarded")
        .note(None, "the op is translated as if it had no hint")
        .emit()
}

pub fn op(site: &Site<'_>) -> Checked {
    not_implemented(site, "no pass removes it, so the code has to do without it")
}

pub fn needs_pass(site: &Site<'_>) -> Checked {
    site.options.translate.then_some(())?;
    let pass = match site.op.name() {
        name if name == op_name!("omp.loop") => "omp-generic-loop-conversion",
        name if name == op_name!("omp.workdistribute") => "lower-workdistribute",
        _ => "lower-workshare",
    };
    not_implemented(site, &format!("run `fir-opt --{pass}` first"))
}

fn not_implemented(site: &Site<'_>, way_out: &str) -> Checked {
    site.failure(Rule::Untranslatable, format_args!("not yet implemented: {}", site.op.name()))
        .note(None, way_out)
        .emit()
}

/// Only dialects that are sure to lack a translation are listed, as a user's own may have one.
pub fn lacks_translation(name: OpName) -> bool {
    const DIALECTS: [&str; 17] = [
        "affine",
        "arith",
        "async",
        "bufferization",
        "cf",
        "complex",
        "fir",
        "func",
        "hlfir",
        "index",
        "linalg",
        "math",
        "memref",
        "scf",
        "tensor",
        "tosa",
        "vector",
    ];
    name == OpName::CAST || DIALECTS.contains(&name.dialect())
}

/// Of such ops inside one another, only the outermost is reported.
pub fn foreign(site: &Site<'_>) -> Checked {
    let op = site.op;
    (site.options.translate && lacks_translation(op.name())).then_some(())?;
    (!op.ancestors().any(|around| lacks_translation(around.name()) || super::is_declaration(around))).then_some(())?;
    let report = if op.is(OpName::CAST) {
        site.failure(Rule::Untranslatable, format_args!("LLVM Translation failed for operation: {}", op.name()))
            .note(None, "convert the ops on both sides of the cast, then run reconcile-unrealized-casts")
    } else {
        let missing = "missing `LLVMTranslationDialectInterface` registration for dialect for op";
        site.failure(Rule::Untranslatable, format_args!("cannot be converted to LLVM IR: {missing}: {}", op.name()))
            .note(None, "convert it to the llvm dialect first")
    };
    report.emit()
}
