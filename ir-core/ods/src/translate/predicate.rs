//! Assembles a `Pred` record into the C++ condition that ODS would generate.
//!
//! Substitution and concatenation act on text, so text is what must be assembled.

use ir::spec::{Expr, Part};
use tablegen::Record;

use super::Translator;
use crate::cpp;

/// Stands in for a piece that does not parse, so that the rest of the condition still does.
pub const UNREADABLE: &str = "$_unreadable";

const MAX_DEPTH: usize = 64;
const MAX_BYTES: usize = 1 << 20;

impl Translator<'_, '_> {
    /// The `predicate` of a constraint. In an op's trait, `$_self` is the op.
    pub fn predicate(&mut self, constraint: Record<'_>) -> Expr {
        let Some(predicate) = constraint.record("predicate") else { return Expr::True };
        let text = self.condition(predicate, 0);
        let subject = if self.op.is_some() && constraint.is_a("Trait") { Expr::Part(Part::Op) } else { Expr::Subject };
        self.bound(&["$_self".to_owned()], vec![subject], |this| this.snippet(&text))
    }

    fn condition(&mut self, predicate: Record<'_>, depth: usize) -> String {
        self.nodes += 1;
        if depth > MAX_DEPTH || self.nodes > super::MAX_NODES {
            return UNREADABLE.to_owned();
        }
        let text = |field| predicate.string(field).unwrap_or_default();
        if predicate.is_a("CPred") {
            return self.checked(text("predExpr").to_owned());
        }
        let children: Vec<_> =
            predicate.record_list("children").map(|child| self.condition(child, depth + 1)).collect();
        let condition = match (predicate.record("kind").map_or("", Record::name), &children[..]) {
            ("PredCombinerTrue", _) | ("PredCombinerAnd", []) => "true".to_owned(),
            ("PredCombinerFalse", _) | ("PredCombinerOr", []) => "false".to_owned(),
            ("PredCombinerAnd" | "PredCombinerOr", [only]) => only.clone(),
            ("PredCombinerAnd", _) => format!("({})", children.join(" && ")),
            ("PredCombinerOr", _) => format!("({})", children.join(" || ")),
            ("PredCombinerNot", [child]) => format!("!{child}"),
            ("PredCombinerSubstLeaves", [child]) => child.replace(text("pattern"), text("replacement")),
            ("PredCombinerConcat", [child]) => self.checked(format!("({}{child}{})", text("prefix"), text("suffix"))),
            _ => UNREADABLE.to_owned(),
        };
        if condition.len() > MAX_BYTES { UNREADABLE.to_owned() } else { condition }
    }

    fn checked(&mut self, text: String) -> String {
        if cpp::parse_expression(&text).is_some() {
            return text;
        }
        self.unread(&text);
        UNREADABLE.to_owned()
    }
}
