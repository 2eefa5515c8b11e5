//! Bridging old and new types. Patterns never do this: the driver places a cast wherever a value is needed in another
//! type, and at the end asks the type converter to build those that are still needed.

use ir::{Context, NewOp, OpId, OpName, Owner, Type, ValueId};

use super::undo::Change;
use super::{Match, Operands, Point, Rewriter, Rewritten, Values};
use crate::{Cause, MaterializationKind, Types, ValuePlace};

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
    pub kind: MaterializationKind,
    pub value: ValuePlace,
    pub original: Type,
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

    pub(super) fn chain(&self, value: ValueId) -> impl Iterator<Item = Values> {
        std::iter::successors(Some(Values::from_slice(&[value])), |values| self.successor_of(values))
    }

    /// The last values in the chain that have these types.
    pub(super) fn find(&self, value: ValueId, types: &[Type]) -> Option<Values> {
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
    pub(super) fn request_old(&mut self, value: ValueId, inputs: &[ValueId]) -> ValueId {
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

    /// Whether `user` comes too early to use `value`, as is the op that makes a replacement from the original.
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
}
