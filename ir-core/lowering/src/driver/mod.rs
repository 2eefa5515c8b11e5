//! MLIR's dialect conversion driver: a [`Target`], [`Patterns`], a [`Mode`] and a [`TypeConverter`] make a
//! [`Conversion`]. Unlike MLIR it goes on after the first stuck op, and keeps the reason for each.

mod blocks;
mod casts;
mod cloning;
mod commit;
mod foreign;
mod mapping;
mod materialize;
mod order;
mod patterns;
mod rewriter;
mod target;
mod undo;

use std::sync::Arc;

pub use blocks::{NewArgument, Slot};
pub(crate) use casts::remove_needless_casts;
use dialects::fold::{Fold, Folded, Update};
pub(crate) use foreign::NATIVE_CODE;
use ir::{Diagnostic, OpId, OpName, Rule, ValueId};
pub use materialize::{Materialized, Need, SameTypes, TypeConverter};
use patterns::Pattern;
pub use patterns::{Match, Operands, Patterns, Rewritten};
pub use rewriter::{Attrs, Point, Rewriter};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
pub use target::{Judge, Legality, Target, dispatch_name};
use undo::{Change, Checkpoint};

use crate::module::{ROOM_PER_OP, SPARE_ROOM};
use crate::{Cause, Module, Options, Stop, Stuck};

pub type Values = SmallVec<[ValueId; 4]>;

/// How many ops are converted between two looks at whether the run is cancelled.
const CANCELLATION_STRIDE: usize = 256;

/// Folds that change an op in place could go on for ever on a cycle of values in a graph region.
const MOST_FOLDS_IN_PLACE: usize = 1024;

/// The longest chain of patterns that each convert what the one before made.
const MOST_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Only an illegal op that is stuck is an error.
    Partial,
    /// An unknown op that is stuck is an error too.
    Full,
    /// Nothing is an error, and the IR stays as it is. The report says what could be converted.
    Analysis,
}

pub struct Conversion<'c, C> {
    pub mode: Mode,
    pub target: &'c Target<C>,
    pub patterns: &'c Patterns<C>,
    pub types: &'c C,
    /// MLIR's `allow-pattern-rollback`. Without it, users are rewired at once, so folds cascade.
    pub allows_rollback: bool,
}

impl<'c, C: TypeConverter> Conversion<'c, C> {
    pub fn partial(target: &'c Target<C>, patterns: &'c Patterns<C>, types: &'c C) -> Self {
        Self { mode: Mode::Partial, target, patterns, types, allows_rollback: true }
    }

    /// Converts `root` and all that it holds. If an op fails the conversion, the IR is restored.
    pub fn apply(&self, module: &mut Module<'_>, root: OpId) -> Result<(), Stop> {
        let mut rewriter = Rewriter::new(module, root, self.types);
        rewriter.delays_rewiring = self.allows_rollback;
        let enters = |op| !rewriter.read(op, |op| self.target.is_recursively_legal(op, self.types));
        let order = order::conversion_order(rewriter.ir(), root, enters);
        let (active, complaints) = (Vec::new(), FxHashSet::default());
        let mut driver = Driver { conversion: self, rewriter, active, complaints, excess: None };
        let mut outcome = Ok(());
        for (number, op) in order.into_iter().enumerate() {
            if number.is_multiple_of(CANCELLATION_STRIDE) && (driver.rewriter.module.is_cancelled)() {
                return Err(Stop::Cancelled);
            }
            outcome = outcome.and(driver.convert(op));
            if driver.excess.is_some() {
                break;
            }
        }
        if outcome.is_ok() && self.mode != Mode::Analysis {
            return driver.rewriter.commit();
        }
        driver.rewriter.roll_back(Checkpoint::default());
        outcome
    }
}

/// What a pass converts with.
pub struct Rules<C> {
    pub target: Target<C>,
    pub patterns: Patterns<C>,
}

impl<C: TypeConverter> Rules<C> {
    /// Runs a partial conversion.
    pub fn convert(&self, module: &mut Module<'_>, root: OpId, types: &C, options: &Options) -> Result<(), Stop> {
        let allows_rollback = options.flag("allow-pattern-rollback").unwrap_or(true);
        Conversion { allows_rollback, ..Conversion::partial(&self.target, &self.patterns, types) }.apply(module, root)
    }
}

struct Driver<'m, 'a, C> {
    conversion: &'m Conversion<'m, C>,
    rewriter: Rewriter<'m, 'a, C>,
    /// The patterns whose products are being legalized, with their ops' names. None is entered again, so cycles fail.
    active: Vec<(&'m Arc<Pattern<C>>, OpName)>,
    /// The unconvertible types that have been looked at for an error of their own.
    complaints: FxHashSet<ir::Type>,
    /// The limit that was passed, which ends the conversion.
    excess: Option<String>,
}

impl<'m, C: TypeConverter> Driver<'m, '_, C> {
    fn judge(&self, op: OpId) -> Option<bool> {
        self.rewriter.read(op, |op| self.conversion.target.judge(op, self.conversion.types))
    }

    fn is_settled(&self, op: OpId) -> bool {
        self.judge(op) == Some(true) || self.rewriter.is_gone(op)
    }

    /// Legalizes an op of the input, and reports what became of it.
    fn convert(&mut self, op: OpId) -> Result<(), Stop> {
        if self.is_settled(op) {
            return Ok(());
        }
        let legalized = self.legalize(op);
        self.rewriter.mapping.forget_log();
        if let Some(limit) = &self.excess {
            let module = &mut *self.rewriter.module;
            let message = format!("cannot preview {}: it is past the limit of {limit}", module.pass);
            module.diagnostics.push(Diagnostic::new(Rule::Limit, module.ir.name_range(op), message));
            return Err(Stop::Failed);
        }
        let subject = self.rewriter.module.subject(op);
        let Err(cause) = legalized else {
            self.rewriter.module.report.converted.push(subject);
            return Ok(());
        };
        let is_error = match self.conversion.mode {
            Mode::Partial => self.judge(op) == Some(false),
            Mode::Full => true,
            Mode::Analysis => false,
        };
        if let Cause::UnconvertibleType(ty) = *cause.root()
            && self.complaints.insert(ty)
            && let Some(complaint) = self.conversion.types.complaint(self.rewriter.cx, ty)
        {
            self.rewriter.error(op, complaint);
        }
        let stuck = Stuck { op: subject, id: op, cause, is_error };
        if is_error {
            let error = self.failure(&stuck);
            self.rewriter.module.diagnostics.push(error);
        }
        self.rewriter.module.report.stuck.push(stuck);
        if is_error { Err(Stop::Failed) } else { Ok(()) }
    }

    fn failure(&self, stuck: &Stuck) -> Diagnostic {
        let (cx, ir) = (self.rewriter.cx, self.rewriter.ir());
        let why = if self.conversion.mode == Mode::Partial { " that was explicitly marked illegal" } else { "" };
        let message = format!("failed to legalize operation '{}'{why}", ir[stuck.id].name_text(cx));
        let error = Diagnostic::new(Rule::FailedConversion, ir.name_range(stuck.id), message);
        stuck.with_notes(cx, self.rewriter.module.pass, error)
    }

    /// Makes an op that is not legal so, by its folder or else by a pattern.
    fn legalize(&mut self, op: OpId) -> Rewritten {
        if self.rewriter.ir()[op].parent().is_none() {
            return Err(Cause::NoPattern);
        }
        if self.fold(op) {
            return Ok(());
        }
        let name = self.rewriter.read(op, dispatch_name);
        let mut cause = Cause::NoPattern;
        for pattern in self.conversion.patterns.of(name).iter().rev() {
            if self.active.iter().any(|(active, root)| Arc::ptr_eq(active, pattern) && *root == name) {
                cause = Cause::Declined("its pattern leads back to it");
                continue;
            }
            if self.is_past_a_limit() {
                break;
            }
            let start = self.rewriter.checkpoint();
            self.active.push((pattern, name));
            let attempt = self.attempt(pattern, op, start);
            self.active.pop();
            match attempt {
                Ok(()) => return Ok(()),
                Err(failure) => cause = failure,
            }
            self.rewriter.roll_back(start);
        }
        Err(cause)
    }

    fn is_past_a_limit(&mut self) -> bool {
        if self.rewriter.module.room == 0 {
            self.excess = Some(format!("{SPARE_ROOM} new ops and values, and {ROOM_PER_OP} more for each source op"));
        } else if self.active.len() == MOST_DEPTH {
            self.excess = Some(format!("{MOST_DEPTH} patterns that each convert what the one before made"));
        }
        self.excess.is_some()
    }

    fn start_at(&mut self, op: OpId) {
        (self.rewriter.at, self.rewriter.subject) = (self.rewriter.before(op), op);
    }

    fn attempt(&mut self, pattern: &Pattern<C>, op: OpId, start: Checkpoint) -> Rewritten {
        self.start_at(op);
        let matched = self.rewriter.prepare(op, pattern.operands)?;
        (pattern.body)(&mut self.rewriter, &matched)?;
        self.legalize_products(start)
    }

    /// Legalizes the ops that were changed since `start`, and then those that were made. Unknown is not enough.
    fn legalize_products(&mut self, start: Checkpoint) -> Rewritten {
        let made = start.changes..self.rewriter.changes.len();
        for wants_new in [false, true] {
            for index in made.clone() {
                let product = match self.rewriter.changes[index] {
                    Change::Operands(op, _) | Change::Attribute(op, ..) if !wants_new => op,
                    Change::CreatedOp(op) if wants_new => op,
                    _ => continue,
                };
                if !self.is_settled(product) {
                    let name = self.rewriter.read(product, dispatch_name);
                    self.legalize(product).map_err(|cause| Cause::Product(name, Box::new(cause)))?;
                }
            }
        }
        Ok(())
    }

    /// Whether folding has made the op legal. Changes in place stay even if not, unless they lead to a constant that
    /// cannot be made legal.
    fn fold(&mut self, op: OpId) -> bool {
        let start = self.rewriter.checkpoint();
        for folds in 0..MOST_FOLDS_IN_PLACE {
            match self.rewriter.read(op, dialects::fold::fold) {
                None => return folds > 0 && self.judge(op) == Some(true),
                Some(Fold::InPlace(update)) => self.update(op, *update),
                Some(Fold::Results(results)) => {
                    let constants = self.rewriter.checkpoint();
                    if self.replace_by_fold(op, &results).is_some() && self.legalize_products(constants).is_ok() {
                        return true;
                    }
                    break;
                }
            }
        }
        self.rewriter.roll_back(start);
        false
    }

    fn replace_by_fold(&mut self, op: OpId, results: &[Folded]) -> Option<()> {
        self.start_at(op);
        let (rewriter, mut values) = (&mut self.rewriter, Values::new());
        for (folded, old) in results.iter().zip(rewriter.results(op)) {
            values.push(match *folded {
                Folded::Value(value) if rewriter.leads_to(value, old) => return None,
                Folded::Value(value) => value,
                Folded::Constant(value) => {
                    let ty = rewriter.ty(old);
                    let constant = dialects::fold::constant_op(rewriter.cx, rewriter.ir()[op].name, value, ty)?;
                    rewriter.create_value(constant, ty)
                }
            });
        }
        rewriter.replace(op, &values).ok()
    }

    fn update(&mut self, op: OpId, update: Update) {
        let rewriter = &mut self.rewriter;
        if let Some(operands) = update.operands {
            rewriter.set_operands(op, &operands);
        }
        for (name, value) in update.attrs {
            rewriter.set_attr(op, rewriter.name(name), value);
        }
        for (result, number) in update.index_results {
            let value = [("value", rewriter.cx.integer_attr(number, ir::Type::INDEX))];
            let constant = rewriter.draft(ir::op_name!("arith.constant"), &[], &[ir::Type::INDEX], &value);
            (rewriter.at, rewriter.subject) = (rewriter.before(op), op);
            let constant = rewriter.insert(constant);
            rewriter.changes.push(Change::CreatedUnchecked(constant));
            rewriter.rewire_now(result, rewriter.results(constant)[0]);
        }
        if let (true, &[first, second]) = (update.swaps_regions, rewriter.ir()[op].regions()) {
            let [firsts, seconds] = [first, second].map(|region| rewriter.ir()[region].blocks().len());
            rewriter.move_blocks(first, 0..firsts, second, seconds);
            rewriter.move_blocks(second, 0..seconds, first, 0);
        }
    }
}
