//! MLIR's verifier, one op at a time.
//!
//! [`Verifier::check_op`] costs as much as the op's own text, however large its function or module is. For that,
//! each rule is checked on the op that it is about: dominance and isolation on the user, the rules of blocks on the
//! op that ends one, a redefinition on the later symbol.
//!
//! An op's checks run in MLIR's order, use MLIR's words, and stop at the first that fails:
//! 1. what the op must be by itself: discardable attributes, counts, ODS constraints, traits and its `verify`;
//! 2. its blocks, then the traits that look into regions, and its `verifyRegions`;
//! 3. its place: ending a block, isolation, the uniqueness of its symbol, the symbols it uses, and dominance.

/// Returns from the check with an error about a trait or constraint unless the condition holds.
macro_rules! require {
    ($op:expr, $holds:expr, $($message:tt)+) => {
        match $holds {
            true => {}
            false => return $op.op_error(format_args!($($message)+)).rule(ir::Rule::Constraint).emit(),
        }
    };
}

mod checker;
mod constraints;
mod counts;
mod dominance;
mod dominators;
mod hooks;
mod interfaces;
mod memo;
mod plan;
mod shapes;
mod structure;
mod symbols;
mod traits;

use checker::Checker;
pub use constraints::check_segment_sizes;
pub use hooks::*;
pub use interfaces::{check_dynamic_list, check_entry_block};
use ir::{Context, Diagnostic, Ir, LazyMap, Op, OpInfo, OpName, View};
use plan::Plan;
pub use shapes::*;

pub struct Verifier {
    hooks: Hooks,
    plans: LazyMap<OpName, Plan>,
}

/// What one thread remembers between checks. It holds ids, so it belongs to one [`Context`] and one [`Ir`].
#[derive(Default)]
pub struct Scratch {
    memo: memo::Memo,
    dominators: dominators::Dominators,
    /// How many ops had their constraints evaluated, because no op like them had passed.
    pub ops_evaluated: usize,
    /// How many attributes of those ops had their constraints evaluated.
    pub attrs_evaluated: usize,
}

/// How many of MLIR's checks on one kind of op we have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Whole,
    /// Some of its hand-written checks, or those of a trait, may be missing.
    Partial,
    /// Those of ODS, and nothing of its hand-written verifier.
    Declarative,
}

impl Scratch {
    /// To be called whenever a region is erased, or its blocks or their edges change.
    pub fn forget_control_flow(&mut self) {
        self.dominators = Default::default();
    }
}

impl Verifier {
    pub fn new(hooks: Hooks) -> Self {
        Self { hooks, plans: LazyMap::default() }
    }

    /// Checks one op, and none inside it. The caller has called [`View::start_checking`].
    pub fn check_op(&self, scratch: &mut Scratch, op: Op<'_>) {
        if !op.data().is_guessed() && !op.is(OpName::DEFINITION) {
            Checker::new(self, scratch, op).check();
        }
    }

    /// Checks every op. The IR need not have spans.
    pub fn verify_all(&self, cx: &Context, ir: &Ir) -> Vec<Diagnostic> {
        let (view, mut scratch) = (View::new(cx, ir), Scratch::default());
        for op in ir.walk(ir.root()) {
            self.check_op(&mut scratch, view.op(op));
        }
        view.take_diagnostics()
    }

    /// Whether we know every check that MLIR makes on this op, so that our silence means that it is valid.
    pub fn is_complete(&self, op: Op<'_>) -> bool {
        let view = View::new(op.cx(), op.view.ir);
        let op = view.op(op.id);
        !view.is_unsure() && Checker::new(self, &mut Scratch::default(), op).is_complete()
    }

    pub fn coverage(&self, info: &OpInfo) -> Coverage {
        let (plan, spec) = (self.plans.get_or_init(info.name, || Plan::new(&self.hooks, Some(info))), &info.spec);
        let has_hooks = !plan.hooks.verify.is_empty() || !plan.hooks.regions.is_empty();
        if plan.covers(spec) {
            Coverage::Whole
        } else if (spec.has_verifier || spec.has_region_verifier) && !has_hooks {
            Coverage::Declarative
        } else {
            Coverage::Partial
        }
    }

    /// The argument and result types of a `FunctionOpInterface` op.
    pub fn signature(&self, op: Op<'_>) -> Option<Signature> {
        interfaces::signature(&self.plan(op).hooks, op)
    }

    /// What a `BranchOpInterface` op passes to a successor.
    pub fn successor_operands<'a>(&self, op: Op<'a>, successor: usize) -> Option<SuccessorOperands<'a>> {
        interfaces::successor_operands(self.plan(op), op, successor)
    }

    #[inline]
    fn plan(&self, op: Op<'_>) -> &Plan {
        self.plans.get_or_init(op.name(), || Plan::new(&self.hooks, op.info()))
    }
}
