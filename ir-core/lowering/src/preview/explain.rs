//! Reports in words: why an op is stuck, why a cast exists, and what is left when a pipeline ends.

use std::fmt;

use ir::{Context, Diagnostic, Name, OpId, OpName, Rule, quoted_types};
use rustc_hash::FxHashMap;

use super::{Cause, Materialization, MaterializationKind, Preview, Stuck};
use crate::module::first_user;
use crate::{Pipeline, handling_pass};

impl Cause {
    /// A clause about the stuck op, which it calls "it".
    pub fn describe(&self, cx: &Context) -> String {
        match self {
            Cause::NoPattern => "there is no pattern for it".into(),
            Cause::UnconvertibleType(ty) => format!("the type {} cannot be converted", ty.quoted(cx)),
            Cause::Declined(reason) => (*reason).into(),
            Cause::Product(name, cause) => {
                format!("its pattern makes '{name}', which is stuck: {}", cause.describe(cx))
            }
        }
    }
}

impl Stuck {
    /// The pass that would get the op, or the product that it is stuck on, further.
    pub fn remedy(&self, cx: &Context) -> Option<&'static str> {
        let (mut name, mut cause) = (self.op.name, &self.cause);
        while let Cause::Product(product, deeper) = cause {
            (name, cause) = (*product, deeper);
        }
        match cause {
            Cause::UnconvertibleType(ty) => ty.is_tensor(cx).then_some("one-shot-bufferize"),
            _ => handling_pass(name),
        }
    }

    /// Adds the reason why `pass` is stuck on the op, and the pass that is not.
    pub(crate) fn with_notes(&self, cx: &Context, pass: &str, diagnostic: Diagnostic) -> Diagnostic {
        let diagnostic = diagnostic.with_note(None, format!("in {pass}, {}", self.cause.describe(cx)));
        match self.remedy(cx).filter(|remedy| *remedy != pass) {
            Some(remedy) => diagnostic.with_note(None, format!("{remedy} would handle it")),
            None => diagnostic,
        }
    }
}

impl fmt::Display for MaterializationKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Argument => "argument",
            Self::Source => "source",
            Self::Target => "target",
        })
    }
}

impl Materialization {
    /// Its kind, value, types and user, in a sentence.
    pub fn describe(&self, cx: &Context) -> String {
        let [from, to] = [&self.from, &self.to].map(|types| match quoted_types(cx, types.iter().copied()) {
            text if text.is_empty() => "nothing".into(),
            text => text,
        });
        let value = if self.value.name == Name::EMPTY { "this value" } else { self.value.name.text(cx) };
        let user = match self.user.name {
            OpName::UNREGISTERED => "an unregistered op".into(),
            name => format!("'{name}'"),
        };
        match self.kind {
            MaterializationKind::Target => {
                format!("target materialization: {value} is still {from}, and {user} needs it as {to}")
            }
            kind => format!("{kind} materialization: {value} became {from}, and {user} still needs it as {to}"),
        }
    }
}

/// An op of [`Preview::ir`] that the pipeline has not lowered.
#[derive(Clone, Copy, Debug)]
pub enum Leftover<'a> {
    Op {
        op: OpId,
        /// The step that came closest to converting it, and why it did not.
        step: usize,
        stuck: &'a Stuck,
    },
    /// Every step found it legal, but translation to LLVM IR will not.
    Untranslatable { op: OpId },
    Cast {
        op: OpId,
        /// The step that made it, and why. Unset for a cast that the source has.
        made: Option<(usize, &'a Materialization)>,
        /// An op of the preview that keeps it alive. Unset if nothing does.
        user: Option<OpId>,
    },
}

impl Leftover<'_> {
    pub fn op(self) -> OpId {
        let (Self::Op { op, .. } | Self::Untranslatable { op } | Self::Cast { op, .. }) = self;
        op
    }
}

/// Whether the op is of a dialect that lowering ends in.
pub(super) fn is_lowered(op: OpName) -> bool {
    matches!(op, OpName::MODULE | OpName::DEFINITION) || matches!(op.dialect(), "llvm" | "omp" | "nvvm" | "rocdl")
}

/// Translation to LLVM IR takes some ops of these too.
const PARTLY_TRANSLATED: [&str; 11] =
    ["acc", "amx", "arm_neon", "arm_sme", "arm_sve", "gpu", "ptr", "spirv", "vcix", "x86vector", "xevm"];

impl Preview {
    /// The casts that remain, and the ops that remain though some step did not find them legal, in layout order.
    /// If the result is to be translated, so are the ops that translation does not take.
    pub fn leftovers(&self, translates: bool) -> Vec<Leftover<'_>> {
        let mut causes = FxHashMap::<OpId, (usize, &Stuck)>::default();
        for (step, report) in self.steps.iter().enumerate() {
            // An id may have belonged to another op before a later step made this one.
            let is_current = |stuck: &&Stuck| self.origin(stuck.id).is_none_or(|origin| (origin.step as usize) < step);
            for stuck in report.stuck.iter().filter(is_current) {
                let known = causes.entry(stuck.id).or_insert((step, stuck));
                if known.1.cause == Cause::NoPattern {
                    *known = (step, stuck);
                }
            }
        }
        let leftover = |op: OpId| match self.ir[op].name {
            OpName::MODULE => None,
            OpName::CAST => {
                Some(Leftover::Cast { op, made: self.materialization_of(op), user: first_user(&self.ir, op) })
            }
            name => match causes.get(&op) {
                Some((_, stuck)) if stuck.cause == Cause::NoPattern && !stuck.is_error && is_lowered(name) => None,
                Some(&(step, stuck)) => Some(Leftover::Op { op, step, stuck }),
                None if !translates || name == OpName::UNREGISTERED || is_lowered(name) => None,
                None => (!PARTLY_TRANSLATED.contains(&name.dialect())).then_some(Leftover::Untranslatable { op }),
            },
        };
        self.ir.walk(self.ir.root()).filter_map(leftover).collect()
    }

    /// The step that made a cast of the preview, and why.
    pub fn materialization_of(&self, cast: OpId) -> Option<(usize, &Materialization)> {
        let origin = self.origin(cast)?;
        let step = origin.step as usize;
        Some((step, self.steps.get(step)?.materializations.get(origin.materialization? as usize)?))
    }

    /// A hint about a leftover of `pipeline`, with its causes as notes.
    pub fn explain(&self, cx: &Context, pipeline: &Pipeline, leftover: Leftover<'_>) -> Diagnostic {
        let ir = &self.ir;
        let pass = |step: usize| pipeline.steps.get(step).map_or("", |step| &step.name);
        match leftover {
            Leftover::Op { op, step, stuck } => {
                let message = format!("'{}' is not converted", ir[op].name_text(cx));
                let hint = Diagnostic::new(Rule::UnconvertedOperation, ir.name_range(op), message);
                let hint = stuck.with_notes(cx, pass(step), hint);
                match self.origin(op) {
                    Some(origin) => hint.with_note(None, format!("{} made it", pass(origin.step as usize))),
                    None => hint,
                }
            }
            Leftover::Untranslatable { op } => {
                let message = format!("'{}' is not converted", ir[op].name);
                let hint = Diagnostic::new(Rule::UnconvertedOperation, ir.name_range(op), message);
                let remedy = handling_pass(ir[op].name).map(|pass| format!("; {pass} would handle it"));
                hint.with_note(None, format!("no pass of the pipeline is for it{}", remedy.unwrap_or_default()))
            }
            Leftover::Cast { op, made, user } => {
                let inputs = || ir[op].operands().iter().filter_map(|operand| operand.value);
                let from = quoted_types(cx, inputs().map(|input| ir[input].ty));
                let to = quoted_types(cx, ir[op].results().iter().map(|&result| ir[result].ty));
                let message = format!("a cast from ({from}) to ({to}) remains");
                let mut hint = Diagnostic::new(Rule::RemainingCast, ir.name_range(op), message);
                if let Some((step, why)) = made {
                    hint = hint.with_note(why.value.range, format!("{} made it: {}", pass(step), why.describe(cx)));
                }
                let Some(user) = user else {
                    return hint.with_note(None, "nothing uses it, so reconcile-unrealized-casts would remove it");
                };
                let producer = inputs().next().and_then(|input| ir.value_holder(input));
                let is_target = made.is_some_and(|(_, why)| why.kind == MaterializationKind::Target);
                let keeper = producer.filter(|_| is_target).unwrap_or(user);
                let remedy = handling_pass(ir[keeper].name).map(|pass| format!("; {pass} would handle that op"));
                let note = format!("'{}' keeps it alive{}", ir[keeper].name_text(cx), remedy.unwrap_or_default());
                hint.with_note(ir.name_range(keeper), note)
            }
        }
    }
}
