//! Matching a rule's source pattern. `None` means that it surely does not match.

use ir::spec::{Expr, Predicate};
use ir::{Context, Op, Value};
use ods::rewrite::{Argument, Matcher, OpMatcher, RewriteRule};

use super::{Bindings, Entity, without_index};

pub(super) fn bind<'r>(rule: &'r RewriteRule, op: Op<'_>) -> Option<Bindings<'r>> {
    let mut search = Search { cx: op.cx(), bindings: Bindings::default(), values: Vec::new() };
    search.op(&rule.source, op)?;
    for condition in &rule.conditions {
        let Entity::Values(ids) = search.bindings.get(&condition.symbol) else {
            search.require(None)?;
            continue;
        };
        let values: Vec<_> = search.values.iter().copied().filter(|value| ids.contains(&value.id)).collect();
        search.require_of_types(&condition.predicate, &values)?;
    }
    Some(search.bindings)
}

struct Search<'r, 'a> {
    cx: &'a Context,
    bindings: Bindings<'r>,
    /// All that symbols stand for.
    values: Vec<Value<'a>>,
}

impl<'r, 'a> Search<'r, 'a> {
    fn require(&mut self, verdict: Option<bool>) -> Option<()> {
        self.bindings.is_undecided |= verdict.is_none();
        (verdict != Some(false)).then_some(())
    }

    fn require_of_types(&mut self, predicate: &Predicate, values: &[Value<'a>]) -> Option<()> {
        self.bindings.is_undecided |= *predicate == Expr::Unknown;
        values.iter().try_for_each(|value| self.require(predicate.holds_for_type(self.cx, value.ty())))
    }

    /// A symbol that comes twice stands for one thing.
    fn bind(&mut self, symbol: &'r Option<String>, entity: Entity) -> Option<()> {
        let Some(symbol) = symbol else { return Some(()) };
        let earlier = self.bindings.symbols.insert(without_index(symbol), entity.clone());
        match (earlier, entity) {
            (Some(Entity::Attr(Some(a))), Entity::Attr(Some(b))) if !a.is_exact() || !b.is_exact() => {
                self.require(None)
            }
            (earlier, entity) => self.require(Some(earlier.is_none_or(|earlier| earlier == entity))),
        }
    }

    fn bind_values(&mut self, symbol: &'r Option<String>, values: &[Value<'a>]) -> Option<()> {
        self.values.extend(values);
        self.bind(symbol, Entity::Values(values.iter().map(|value| value.id).collect()))
    }

    fn op(&mut self, matcher: &'r OpMatcher, op: Op<'a>) -> Option<()> {
        self.require(Some(op.name_text() == matcher.op))?;
        self.bind_values(&matcher.symbol, &op.results().collect::<Vec<_>>())?;
        if op.data().is_guessed() || !op.is_registered() {
            return self.require(None);
        }
        matcher.arguments.iter().try_for_each(|(argument, matcher)| match argument {
            Argument::Operand(group) => {
                self.operands(matcher, &op.operands().narrowed(op.operand_segment(*group)).collect::<Vec<_>>())
            }
            Argument::Attribute(name) => self.attribute(matcher, op, name),
        })
    }

    fn operands(&mut self, matcher: &'r Matcher, values: &[Value<'a>]) -> Option<()> {
        match matcher {
            Matcher::Leaf { symbol, predicate } => {
                self.require_of_types(predicate, values)?;
                self.bind_values(symbol, values)
            }
            Matcher::DefinedBy(matcher) => match values.first()?.defining_op()? {
                op if op.name_text() == crate::driver::NATIVE_CODE => self.require(None),
                op => self.op(matcher, op),
            },
            Matcher::Variadic { symbol, items } => {
                self.require(Some(items.len() == values.len()))?;
                items.iter().zip(values).try_for_each(|(item, value)| self.operands(item, &[*value]))?;
                self.bind_values(symbol, values)
            }
            Matcher::Native => self.require(None),
        }
    }

    fn attribute(&mut self, matcher: &'r Matcher, op: Op<'a>, name: &str) -> Option<()> {
        let Matcher::Leaf { symbol, predicate } = matcher else { return self.require(None) };
        let default = || op.spec()?.attributes.iter().find(|spec| spec.name == name)?.default.as_ref();
        let attr = op.attr(name).or_else(|| Some(default()?.build_attr(self.cx)));
        if *predicate != Expr::True {
            self.require(attr.and_then(|attr| predicate.holds_for_attr(op.cx(), attr)))?;
        }
        self.bind(symbol, Entity::Attr(attr))
    }
}
