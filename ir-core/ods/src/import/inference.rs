//! The type inference that ODS derives from an op's traits.

use ir::spec::{Expr, Function, OpSpec, ResultRule, TypeRelation};
use tablegen::Record;

use super::text;
use crate::translate::Translator;

pub(super) const INTERFACE: &str = "InferTypeOpInterface";

pub(super) fn relation(record: Record<'_>, translator: &mut Translator<'_, '_>) -> Option<TypeRelation> {
    let derived = |from, to, transformer| {
        let (from, to) = (text(record, from).to_owned(), text(record, to).to_owned());
        TypeRelation::Derived { from, to, transformer }
    };
    Some(match record.name() {
        "SameTypeOperands" => TypeRelation::SameOperands,
        "SameOperandsAndResultType" => TypeRelation::SameOperandsAndResults,
        _ if record.is_a("AllTypesMatch") => {
            TypeRelation::AllMatch(record.string_list("values").map(str::to_owned).collect())
        }
        _ if record.is_a("TypesMatchWith") => derived("lhs", "rhs", translator.snippet(text(record, "transformer"))),
        _ if record.is_a("ShapedTypeMatchesElementCountAndTypes") => {
            let of_subject = |function| Expr::Call(function, vec![Expr::Subject]);
            let arguments = vec![of_subject(Function::NumElements), of_subject(Function::ElementType)];
            derived("shaped", "elements", Expr::Call(Function::Repeat, arguments))
        }
        _ => return None,
    })
}

/// A rule for every result, or none at all. `is_hand_written` says that the op lists the interface itself.
pub(super) fn result_rules(op: &OpSpec, is_hand_written: bool) -> Vec<ResultRule> {
    if op.results.iter().any(|result| result.arity.is_variable()) {
        return Vec::new();
    }
    if op.has_trait("SameOperandsAndResultType") {
        let source = op.operands.iter().position(|operand| !operand.arity.is_variable());
        return source.map_or(Vec::new(), |source| vec![ResultRule::Operand(source, Expr::Subject); op.results.len()]);
    }
    if is_hand_written {
        return Vec::new();
    }
    let buildable = op.results.iter().map(|result| result.constraint.buildable.as_ref().map(|_| ResultRule::Buildable));
    let mut rules: Vec<_> = buildable.collect();
    // A result may depend on another that a later trait determines.
    while rules.contains(&None) {
        let before = rules.clone();
        for relation in &op.type_relations {
            apply(op, relation, &mut rules);
        }
        if rules == before {
            return Vec::new();
        }
    }
    rules.into_iter().flatten().collect()
}

fn apply(op: &OpSpec, relation: &TypeRelation, rules: &mut [Option<ResultRule>]) {
    let rule_from = |name: &str, transformer: &Expr| {
        let known_result = op.result_index(name).filter(|&index| rules[index].is_some());
        (op.operand_index(name).map(|index| ResultRule::Operand(index, transformer.clone())))
            .or_else(|| Some(ResultRule::Attribute(op.attribute_index(name)?, transformer.clone())))
            .or_else(|| Some(ResultRule::Result(known_result?, transformer.clone())))
    };
    let (rule, targets) = match relation {
        TypeRelation::Derived { from, to, transformer } => (rule_from(from, transformer), std::slice::from_ref(to)),
        TypeRelation::AllMatch(names) => {
            (names.iter().rev().find_map(|name| rule_from(name, &Expr::Subject)), &names[..])
        }
        TypeRelation::SameOperands | TypeRelation::SameOperandsAndResults => return,
    };
    for index in targets.iter().filter_map(|name| op.result_index(name)) {
        if rules[index].is_none() {
            rules[index].clone_from(&rule);
        }
    }
}
