//! The end of a conversion: users get their replacements, and the casts that are still needed are built.

use ir::{Diagnostic, OpId, Rule, ValueId, quoted_types};

use super::casts::remove_needless_casts;
use super::materialize::Request;
use super::rewriter::Replacement;
use super::{Materialized, Need, Rewriter, TypeConverter, Values};
use crate::{Materialization, Stop};

impl<C: TypeConverter> Rewriter<'_, '_, C> {
    /// Makes all changes final, removes the casts that turned out needless, and builds and reports the others.
    pub fn commit(mut self) -> Result<(), Stop> {
        self.rewire();
        let mut requests = std::mem::take(&mut self.requests);
        requests.retain(|request| !self.ir()[request.cast].flags.contains(ir::OpFlags::ERASED));
        let casts: Vec<OpId> = requests.iter().map(|request| request.cast).collect();
        let live = remove_needless_casts(&mut self.module.ir, &casts);
        let mut outcome = Ok(());
        for request in requests.iter().filter(|request| live.contains(&request.cast)) {
            outcome = outcome.and(self.materialize(request));
        }
        outcome
    }

    /// The value of the same type that the remaining users of a replaced value get.
    fn replacement(&mut self, value: ValueId) -> Option<ValueId> {
        if self.ir()[value].users().iter().all(|&user| self.is_gone(user)) && !self.mapping.is_target(value) {
            return None;
        }
        if let Some(found) = self.find(value, &[self.ty(value)]).filter(|found| found[0] != value) {
            return Some(found[0]);
        }
        let inputs = self.chain(value).skip(1).last()?;
        let cast = self.request_old(value, &inputs);
        self.mapping.insert(&inputs, &[cast]);
        Some(cast)
    }

    /// Points users at replacements, in the order that those were made, and erases what was replaced.
    fn rewire(&mut self) {
        let (mut ops, mut arguments) = (Vec::new(), Vec::new());
        for replacement in std::mem::take(&mut self.replacements) {
            let values = match replacement {
                Replacement::Op(op) => self.results(op),
                Replacement::Value(value) | Replacement::Argument(value) => Values::from_slice(&[value]),
            };
            for old in values {
                match (self.delays_rewiring.then(|| self.replacement(old)).flatten(), replacement) {
                    (Some(new), Replacement::Value(_)) => self.rewire_now(old, new),
                    (Some(new), _) => drop(self.module.ir.take_uses(old, Some(new))),
                    (None, _) => {}
                }
            }
            match replacement {
                Replacement::Op(op) => ops.push(op),
                Replacement::Argument(value) => arguments.push(value),
                Replacement::Value(_) => {}
            }
        }
        let ir = &mut self.module.ir;
        ir.erase_ops(&ops);
        arguments.into_iter().for_each(|value| ir.erase_value(value));
    }

    fn materialize(&mut self, request: &Request) -> Result<(), Stop> {
        let &Request { cast, kind, value, original } = request;
        let (inputs, from, to) = (self.operands(cast), self.operand_types(cast), self.result_types(cast));
        let user = self.module.user_of(cast).unwrap_or(cast);
        (self.at, self.subject) = (self.before(cast), cast);
        let built = C::materialize(self, &Need { kind, inputs: &inputs, to: &to, original });
        let is_cast = matches!(built, Materialized::Cast | Materialized::CastOf(_));
        let index = self.module.report.materializations.len() as u32;
        let explained = Materialization { kind, value, from, to, user: self.module.subject(user), is_cast };
        let mut outcome = Ok(());
        match built {
            Materialized::Cast => {}
            Materialized::CastOf(inputs) => self.set_operands(cast, &inputs),
            Materialized::Built(values) => {
                for (old, new) in self.results(cast).into_iter().zip(values) {
                    self.module.ir.take_uses(old, Some(new));
                }
                self.module.ir.erase_op(cast);
            }
            Materialized::Refused => {
                let error = self.unresolved(cast, user, &explained);
                self.module.diagnostics.push(error);
                outcome = Err(Stop::Failed);
            }
        }
        if is_cast {
            self.module.origins.set_materialization(cast, index);
        }
        self.module.report.materializations.push(explained);
        outcome
    }

    fn unresolved(&self, cast: OpId, user: OpId, explained: &Materialization) -> Diagnostic {
        let (cx, ir) = (self.cx, self.ir());
        let [from, to] = [&explained.from, &explained.to].map(|types| quoted_types(cx, types.iter().copied()));
        let message = format!(
            "failed to legalize unresolved materialization from ({from}) to ({to}) that remained live after conversion"
        );
        Diagnostic::new(Rule::FailedConversion, ir.name_range(cast), message)
            .with_note(ir.name_range(user), format!("see existing live user here: '{}'", ir[user].name_text(cx)))
            .with_note(explained.value.range, explained.describe(cx))
            .with_note(None, format!("the type converter has no {} materialization for it", explained.kind))
    }
}
