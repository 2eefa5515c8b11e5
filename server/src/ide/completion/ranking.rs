//! Putting first the values whose type is wanted at the cursor.

use ir::spec::{TypeConstraint, TypeRelation};
use ir::{Traits, Type, ValueId};
use rustc_hash::FxHashMap;
use syntax::{FormKind, Tok};

use super::Request;
use crate::ide::form::Writing;
use crate::ide::target::Target;

/// Further types all rank the same.
const MOST_TYPES_RANKED: usize = 32;

impl<'a> Request<'a> {
    /// The sort is stable, so among equals the nearest stay first.
    pub(super) fn rank(&self, values: &mut [ValueId]) {
        let Some(writing) = self.writing else { return };
        let code = self.code;
        let expected = writing.expected();
        let operand = expected.iter().find(|part| matches!(part.kind, FormKind::Operand | FormKind::Operands));
        let operands = writing.info.map_or(&[][..], |info| &info.spec.operands);
        let spec = match operand {
            Some(part) => operands.iter().find(|spec| spec.name == part.name),
            None => {
                operands.get(writing.values_written()).filter(|_| operands.iter().all(|it| !it.arity.is_variable()))
            }
        };
        let wanted = self.wanted_type(writing, spec.map_or("", |spec| &spec.name));
        let text = code.own_text(writing.op, code.op_range(writing.op).end);
        let fits = |constraint: &TypeConstraint, ty| constraint.predicate.holds_for_type(code.cx, ty) != Some(false);
        let mut ranks: FxHashMap<Type, u8> = wanted.map(|ty| (ty, 0)).into_iter().collect();
        values.sort_by_cached_key(|&value| {
            let (ty, is_full) = (code.ir[value].ty, ranks.len() > MOST_TYPES_RANKED);
            *ranks.entry(ty).or_insert_with(|| match spec {
                _ if is_full => 2,
                Some(spec) if !fits(&spec.constraint, ty) => 3,
                _ if wanted.is_none() && !code.places_of_type(&text, ty).is_empty() => 1,
                _ => 2,
            })
        });
    }

    /// What the op's text says of this operand, or else the function or the other operands that it must match.
    fn wanted_type(&self, writing: &Writing<'_>, name: &str) -> Option<Type> {
        let (code, ir, op, index) = (self.code, self.code.ir, writing.op, writing.values_written());
        let offset = self.start - ir.start_of(op);
        let here = ir[op].operands().iter().find(|operand| operand.spelled.offset == offset);
        if let Some(operand) = here.filter(|operand| operand.written_type != Type::UNKNOWN) {
            return Some(operand.written_type);
        }
        let info = writing.info?;
        if info.traits.contains(Traits::RETURN_LIKE) {
            return code.returned_types(ir.parent_op(op)?).get(index).copied();
        }
        let callee = writing.text.tokens.iter().rfind(|token| token.kind == Tok::Symbol);
        if let Some((Target::Symbol(callee), _)) = callee.and_then(|token| Target::at(code, token.range.start)) {
            return code.function_signature(callee)?.0.get(index).copied();
        }
        let matches_first = |relation: &TypeRelation| match relation {
            TypeRelation::SameOperands | TypeRelation::SameOperandsAndResults => true,
            TypeRelation::AllMatch(names) => {
                names.iter().any(|it| it == name)
                    && info.spec.operands.first().is_some_and(|it| names.contains(&it.name))
            }
            TypeRelation::Derived { .. } => false,
        };
        let earlier = ir[op].operands().iter().filter(|operand| operand.spelled.offset < offset);
        let mut types = earlier.filter_map(|operand| Some(ir[operand.value?].ty));
        types.find(|&ty| ty != Type::UNKNOWN).filter(|_| info.spec.type_relations.iter().any(matches_first))
    }
}
