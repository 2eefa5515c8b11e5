//! MLIR's verifier, one op at a time.

mod hooks;

pub use hooks::*;
use ir::{Checked, Context, Diagnostic, Ir, Op, OpId, OpName, View};

pub struct Verifier {
    hooks: Hooks,
}

/// What one thread remembers between checks. It belongs to one [`Context`] and one [`Ir`].
#[derive(Default)]
pub struct Scratch {}

impl Scratch {
    /// To be called whenever a region is erased, or its blocks or their edges change.
    pub fn forget_control_flow(&mut self) {}
}

impl Verifier {
    pub fn new(hooks: Hooks) -> Self {
        Self { hooks }
    }

    /// Checks one op, and none inside it. The caller has called [`View::start_checking`].
    pub fn check_op<'a>(&self, view: &'a View<'a>, _scratch: &mut Scratch, op: OpId) {
        if !view.ir[op].is_guessed() && view.ir[op].name != OpName::DEFINITION {
            self.run_hooks(view.op(op));
        }
    }

    fn run_hooks(&self, op: Op<'_>) -> Checked {
        let hooks = self.hooks.ops.get(op.name())?;
        hooks.verify.iter().chain(&hooks.regions).chain(&hooks.symbol_uses).try_for_each(|hook| hook(op))
    }

    /// Checks every op. The IR need not have spans.
    pub fn verify_all(&self, cx: &Context, ir: &Ir) -> Vec<Diagnostic> {
        let (view, mut scratch) = (View::new(cx, ir), Scratch::default());
        for op in ir.walk(ir.root()) {
            view.clear_doubt();
            self.check_op(&view, &mut scratch, op);
        }
        view.take_diagnostics()
    }

    /// Whether we know every check that MLIR makes on this op, so that our silence means that it is valid.
    pub fn is_complete(&self, op: Op<'_>) -> bool {
        self.hooks.ops.get(op.name()).is_some_and(|hooks| hooks.is_complete)
    }
}
