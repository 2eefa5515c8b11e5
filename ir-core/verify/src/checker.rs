//! The order of one op's checks.

use ir::{Checked, Op, Traits};

use crate::memo::Unseen;
use crate::plan::{Action, Plan, Step};
use crate::{Hook, Scratch, Verifier};

pub(crate) struct Checker<'a, 'v> {
    pub verifier: &'v Verifier,
    pub plan: &'v Plan,
    pub scratch: &'v mut Scratch,
    pub op: Op<'a>,
    /// Whether a constraint neither held nor failed.
    pub is_undecided: bool,
    /// How many diagnostics the view had before this op.
    earlier: usize,
}

impl<'a, 'v> Checker<'a, 'v> {
    #[inline]
    pub fn new(verifier: &'v Verifier, scratch: &'v mut Scratch, op: Op<'a>) -> Self {
        let earlier = op.view.diagnostic_count();
        Self { verifier, plan: verifier.plan(op), scratch, op, is_undecided: false, earlier }
    }

    pub fn check(&mut self) -> Checked {
        let op = self.op;
        self.stage(Self::check_successors_end_block)?;
        let fits_spec = self.check_by_itself().is_some();
        if self.has_reported() {
            return if self.plan.traits.contains(Traits::TERMINATOR) { self.yield_to_parent() } else { None };
        }
        if !op.data().regions().is_empty() || !self.plan.after_regions.is_empty() {
            self.stage(Self::check_blocks)?;
            if fits_spec && self.run(&self.plan.after_regions).is_none() && self.has_reported() {
                return self.yield_to_terminators();
            }
        }
        if op.data().next().is_none() && self.stage(Self::check_ends_block).is_none() {
            return self.yield_to_parent();
        }
        let is_in_doubt = !self.sees_operands_plainly();
        if is_in_doubt {
            self.stage(Self::check_isolation)?;
        }
        self.stage(Self::check_symbol_is_unique)?;
        if fits_spec {
            self.stage(|this| run_hooks(&this.plan.hooks.symbol_uses, op))?;
        }
        if is_in_doubt { self.stage(Self::check_dominance) } else { Some(()) }
    }

    /// `None` after an error, and if the op may not fit its spec, so that nothing can build on that.
    #[inline(always)]
    fn check_by_itself(&mut self) -> Checked {
        match self.scratch.memo.look_up(self.op) {
            Ok(()) if self.plan.contextual.is_empty() => Some(()),
            Ok(()) => self.run(&self.plan.contextual),
            Err(signature) => self.check_unseen(signature),
        }
    }

    #[inline(never)]
    fn check_unseen(&mut self, signature: Option<Unseen>) -> Checked {
        self.scratch.ops_evaluated += 1;
        self.stage(Self::check_is_known)?;
        self.stage(Self::check_dialect_attributes)?;
        self.run(&self.plan.before_regions)?;
        if let Some(signature) = signature
            && self.op.is_registered()
            && !self.op.data().attrs().iter().any(|attr| self.dialect_hook(attr.0).is_some())
        {
            self.scratch.memo.remember(signature);
        }
        Some(())
    }

    fn run(&mut self, steps: &'v [Step]) -> Checked {
        for step in steps {
            let op = self.op;
            op.view.clear_doubt();
            let checked = match &step.action {
                Action::Hook(hook) => hook(op),
                Action::Hooks(hooks) => run_hooks(hooks, op),
                Action::Planned(check) => check(self),
                Action::WithOps(check, ops) => check(op, ops),
            };
            if checked.is_none() && (step.is_essential || self.has_reported()) {
                return None;
            }
        }
        Some(())
    }

    /// Runs a check on which nothing builds: only an error stops the checks behind it.
    #[inline]
    fn stage(&mut self, check: impl FnOnce(&mut Self) -> Checked) -> Checked {
        self.op.view.clear_doubt();
        check(self).or_else(|| (!self.has_reported()).then_some(()))
    }

    #[inline]
    fn has_reported(&self) -> bool {
        self.op.view.diagnostic_count() > self.earlier
    }

    /// A fault between an op and the end of its block often shows on both. MLIR looks at the parent first.
    #[cold]
    fn yield_to_parent(&mut self) -> Checked {
        self.yield_to(self.op.parent()?, |parent| parent.check_by_itself())
    }

    /// MLIR looks at an op's regions only after the ops in them.
    #[cold]
    fn yield_to_terminators(&mut self) -> Checked {
        for last in self.op.regions().flat_map(|region| region.blocks()).filter_map(|block| block.last()) {
            let is_terminator = last.has(Traits::TERMINATOR);
            self.yield_to(last, |last| if is_terminator { last.check_by_itself() } else { last.check_ends_block() })?;
        }
        None
    }

    /// Takes this op's error back, and gives `None`, if the other op has one of its own to report.
    fn yield_to(&mut self, other: Op<'a>, check: impl FnOnce(&mut Checker<'a, '_>) -> Checked) -> Checked {
        if other.data().is_guessed() {
            return Some(());
        }
        let mut checker = Checker::new(self.verifier, self.scratch, other);
        // The memo would skip reading its operands, and this op must be checked again when they change.
        other.view.record_links(other.id);
        checker.stage(check).or_else(|| {
            other.view.retract_diagnostics(self.earlier);
            None
        })
    }

    pub fn is_complete(&mut self) -> bool {
        let op = self.op;
        let Some(spec) = op.spec() else { return false };
        let cx = op.cx();
        let is_unchecked = |(name, _): &ir::NamedAttr| {
            let Some((dialect, _)) = name.text(cx).split_once('.') else { return false };
            let may_verify = cx.registry.dialect(dialect).is_none_or(|dialect| dialect.spec().has_attribute_verifier);
            may_verify && self.dialect_hook(*name).is_none()
        };
        // Specs do not say which dialects verify the attributes of arguments and results.
        let slots = ["arg_attrs", "res_attrs"].into_iter().filter_map(|name| op.attr(name)?.as_array(cx)).flatten();
        let mut slot_attrs = slots.filter_map(|slot| slot.as_dictionary(cx)).flatten();
        if op.attrs().any(|attr| is_unchecked(&attr)) || slot_attrs.any(|(name, _)| name.text(cx).contains('.')) {
            return false;
        }
        let is_exact = op.operands().types().chain(op.results().types()).all(ir::Type::is_exact);
        if !is_exact || op.view.is_unsure() {
            return false;
        }
        self.check_constraints();
        !self.is_undecided && self.plan.covers(spec)
    }
}

#[inline]
fn run_hooks(hooks: &[Hook], op: Op<'_>) -> Checked {
    hooks.iter().try_for_each(|hook| {
        op.view.clear_doubt();
        hook(op)
    })
}
