//! Bridging old and new types. Patterns never do this: the driver places a cast wherever a value is needed in another
//! type, and at the end asks the type converter to build those that are still needed.

use ir::{Context, Diagnostic, NewOp, OpId, OpName, Owner, Rule, Type, ValueId, quoted_types};

use super::casts::remove_needless_casts;
use super::rewriter::Replacement;
use super::undo::Change;
use super::{Match, Operands, Point, Rewriter, Rewritten, Values};
use crate::{Cause, Materialization, MaterializationKind, Stop, Types, ValuePlace};

pub trait TypeConverter: Sized {
    /// The types that stand for `ty`: one, several or none. `None` if it is unconvertible.
    fn convert(&self, cx: &Context, ty: Type) -> Option<Types>;

    /// Builds values of the types `need.to` at the insertion point.
    fn materialize(_rewriter: &mut Rewriter<'_, '_, Self>, _need: &Need<'_>) -> Materialized {
        Materialized::Cast
    }

    /// The error that MLIR prints on meeting this unconvertible type, if any.
    fn complaint(&self, _cx: &Context, _ty: Type) -> Option<String> {
        None
    }
}

/// The converter of a pass that changes no types.
pub struct SameTypes;

impl TypeConverter for SameTypes {
    fn convert(&self, _: &Context, ty: Type) -> Option<Types> {
        Some(smallvec::smallvec![ty])
    }
}

/// A materialization to build.
pub struct Need<'a> {
    pub kind: MaterializationKind,
    pub inputs: &'a [ValueId],
    pub to: &'a [Type],
    /// The type that the value had before the conversion.
    pub original: Type,
}

pub enum Materialized {
    /// The driver's cast stays.
    Cast,
    /// The driver's cast stays, and takes these values as its inputs.
    CastOf(Values),
    Built(Values),
    /// The conversion fails.
    Refused,
}

pub(super) struct Request {
    pub cast: OpId,
    kind: MaterializationKind,
    value: ValuePlace,
    original: Type,
}

impl<C> Rewriter<'_, '_, C> {
    fn have_types(&self, values: &[ValueId], types: &[Type]) -> bool {
        values.iter().map(|&value| self.ty(value)).eq(types.iter().copied())
    }

    /// The driver's cast whose results are exactly these values.
    fn cast_of(&self, values: &[ValueId]) -> Option<OpId> {
        let Owner::Result(op) = self.ir()[*values.first()?].owner else { return None };
        let data = &self.ir()[op];
        (data.name == OpName::CAST && data.results() == values && self.requested.contains(&op)).then_some(op)
    }

    /// One link of the chain from a value to what it has become.
    fn successor_of(&self, values: &[ValueId]) -> Option<Values> {
        if !self.delays_rewiring {
            return self.cast_of(values).map(|cast| self.operands(cast)).filter(|inputs| !inputs.is_empty());
        }
        if values.len() > 1 {
            let each = values.iter().flat_map(|value| {
                let value = std::slice::from_ref(value);
                self.mapping.get(value).unwrap_or(value)
            });
            let each: Values = each.copied().collect();
            if each[..] != *values {
                return Some(each);
            }
        }
        self.mapping.get(values).map(Values::from_slice)
    }

    fn chain(&self, value: ValueId) -> impl Iterator<Item = Values> {
        std::iter::successors(Some(Values::from_slice(&[value])), |values| self.successor_of(values))
    }

    /// The last values in the chain that have these types.
    fn find(&self, value: ValueId, types: &[Type]) -> Option<Values> {
        self.chain(value).filter(|values| self.have_types(values, types)).last()
    }

    /// What has replaced the value, leaving aside casts of that.
    pub fn latest(&self, value: ValueId) -> Values {
        let is_cast = |values: &Values| self.cast_of(values).is_some_and(|cast| !self.ir()[cast].operands().is_empty());
        self.chain(value).filter(|values| !is_cast(values)).last().unwrap_or_else(|| Values::from_slice(&[value]))
    }

    /// Directly after the last definition of the values.
    fn after_definitions(&self, values: &[ValueId]) -> Point {
        let ir = self.ir();
        let point = |&value: &ValueId| match ir[value].owner {
            Owner::Result(op) => self.after(op),
            Owner::Argument(block) => self.start_of(block),
            Owner::Tentative(_) | Owner::Undefined => self.at,
        };
        let later = |a: Point, b: Point| {
            let a_is_first = match (a.next, b.next) {
                _ if a.block != b.block => self.is_dominator(a.block, b.block),
                (Some(a), Some(b)) => ir.is_before(a, b),
                (_, b) => b.is_none(),
            };
            if a_is_first { b } else { a }
        };
        values.iter().map(point).reduce(later).unwrap_or(self.at)
    }

    /// Whether `first` dominates `second`, given that one of the two dominates the other.
    fn is_dominator(&self, first: ir::BlockId, second: ir::BlockId) -> bool {
        let ir = self.ir();
        let Some(region) = ir[first].parent() else { return true };
        let mut around = std::iter::successors(Some(second), |&block| ir[ir.block_owner(block)?].parent());
        let Some(second) = around.find(|&block| ir[block].parent() == Some(region)) else { return false };
        // Any walk from the entry meets a dominator before the blocks that it dominates.
        super::order::reachable_blocks(ir, region).into_iter().find(|&block| block == first || block == second)
            == Some(first)
    }

    /// Places a cast of `inputs` that stands for `value` in the types `to`.
    fn request(&mut self, kind: MaterializationKind, value: ValueId, inputs: &[ValueId], to: &[Type]) -> Values {
        let ir = self.ir();
        let range = ir.value_range(self.cx, value).unwrap_or_default();
        let place = ValuePlace { name: ir[value].spelled.name, range };
        let is_target = kind == MaterializationKind::Target;
        let subject = ir.value_holder(value).filter(|_| !is_target).unwrap_or(self.subject);
        let point = self.after_definitions(if inputs.is_empty() { std::slice::from_ref(&value) } else { inputs });
        let new = NewOp::new(OpName::CAST).with_operands(inputs.iter().copied()).with_results(to.iter().copied());
        let outer_subject = std::mem::replace(&mut self.subject, subject);
        let cast = self.elsewhere(point, |rewriter| rewriter.insert(new));
        self.subject = outer_subject;
        let start = self.ir().start_of(cast);
        if kind == MaterializationKind::Argument && range.start >= start {
            self.module.ir[cast].name_range = range.moved(start.wrapping_neg());
        }
        self.changes.push(Change::CreatedUnchecked(cast));
        self.requested.insert(cast);
        self.requests.push(Request { cast, kind, value: place, original: self.ty(value) });
        self.results(cast)
    }

    /// A value of the old type, for users that were not converted.
    fn request_old(&mut self, value: ValueId, inputs: &[ValueId]) -> ValueId {
        let is_argument = matches!(self.ir()[value].owner, Owner::Argument(_));
        let kind = if is_argument { MaterializationKind::Argument } else { MaterializationKind::Source };
        self.request(kind, value, inputs, &[self.ty(value)])[0]
    }

    /// Records that `value` is now `values`.
    pub(super) fn redirect(&mut self, value: ValueId, values: &[ValueId]) {
        let ty = [self.ty(value)];
        if !self.delays_rewiring {
            if !self.ir()[value].users().is_empty() {
                let new = if self.have_types(values, &ty) { values[0] } else { self.request_old(value, values) };
                self.rewire_now(value, new);
            }
            return;
        }
        // In a graph region, an op can turn out to stand for itself.
        if values.is_empty() || values.iter().any(|&new| self.leads_to(new, value)) {
            let stand_in = self.request_old(value, &[]);
            return self.mapping.insert(&[value], &[stand_in]);
        }
        // Skipping a link of the same type keeps a long run of folds from making every lookup long.
        let onward = self.mapping.get(values).filter(|next| self.have_types(values, &ty) && self.have_types(next, &ty));
        self.mapping.insert(&[value], &Values::from_slice(onward.unwrap_or(values)));
    }

    pub(super) fn leads_to(&self, from: ValueId, to: ValueId) -> bool {
        self.chain(from).any(|values| values.contains(&to))
    }

    /// Whether `user` comes too early to use `value`, which is so for the op that makes a replacement from the original.
    fn precedes(&self, user: OpId, value: ValueId) -> bool {
        let ir = self.ir();
        matches!(ir[value].owner, Owner::Result(op) if ir[op].parent() == ir[user].parent() && !ir.is_before(op, user))
    }

    pub(super) fn rewire_now(&mut self, old: ValueId, new: ValueId) {
        let is_argument = matches!(self.ir()[old].owner, Owner::Argument(_));
        for user in self.ir()[old].users().to_vec().into_iter().rev() {
            let position = self.ir()[user].operands().iter().position(|operand| operand.value == Some(old));
            if let Some(index) = position.filter(|_| !(is_argument && self.precedes(user, new))) {
                self.module.ir.set_operand(user, index, new);
                self.changes.push(Change::Use(user, index as u32, old));
            }
        }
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
}

impl<C: TypeConverter> Rewriter<'_, '_, C> {
    pub fn convert_spread(&self, ty: Type) -> Rewritten<Types> {
        self.types.convert(self.cx, ty).ok_or(Cause::UnconvertibleType(ty))
    }

    /// The one type that `ty` becomes.
    pub fn convert(&self, ty: Type) -> Rewritten<Type> {
        match self.convert_spread(ty)?[..] {
            [converted] => Ok(converted),
            _ => Err(Cause::NOT_ONE_TO_ONE),
        }
    }

    /// The converted type of the op's first result.
    pub fn converted_result(&self, op: OpId) -> Rewritten<Type> {
        self.convert(self.result_type(op)?)
    }

    /// The value in its converted types. There is one cast per value and type, which later requests share.
    pub fn converted_value(&mut self, value: ValueId) -> Rewritten<Values> {
        let types = self.convert_spread(self.ty(value))?;
        if types.is_empty() {
            return Ok(Values::new());
        }
        Ok(self.find(value, &types).unwrap_or_else(|| {
            let inputs = self.latest(value);
            let cast = self.request(MaterializationKind::Target, value, &inputs, &types);
            self.mapping.insert(&inputs, &cast);
            cast
        }))
    }

    pub(super) fn prepare(&mut self, op: OpId, wanted: Operands) -> Rewritten<Match> {
        let mut matched = Match { op, operands: Values::new(), ends: Default::default() };
        for operand in self.operands(op) {
            let values = match wanted {
                Operands::Converted | Operands::Spread => self.converted_value(operand)?,
                Operands::Latest => self.latest(operand),
                Operands::Original => Values::from_slice(&[operand]),
            };
            matched.operands.extend_from_slice(&values);
            if wanted == Operands::Spread {
                matched.ends.push(matched.operands.len() as u32);
            } else if values.len() != 1 {
                return Err(Cause::NOT_ONE_TO_ONE);
            }
        }
        Ok(matched)
    }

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
