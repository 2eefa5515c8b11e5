//! Declarative rewrite rules as patterns. As in MLIR, they see an op's original operands and convert no type.
//!
//! Where C++ has a say, a rule is *undecided*. It is then taken to apply, and leaves a stand-in, so the IR is unknown.

mod build;
mod matching;

use ir::{Attr, OpName, Type};
use ods::rewrite::RewriteRule;
use rustc_hash::FxHashMap;

use super::UserTarget;
use super::rules::Builder;
use crate::Cause;
use crate::driver::{Match, Operands, Rewritten, Values};

/// What a symbol, or a part of a result pattern, stands for.
#[derive(Clone, PartialEq)]
enum Entity {
    Values(Values),
    /// An optional attribute may be absent.
    Attr(Option<Attr>),
    Type(Type),
    Unknown,
}

#[derive(Default)]
struct Bindings<'r> {
    symbols: FxHashMap<&'r str, Entity>,
    is_undecided: bool,
}

impl Bindings<'_> {
    /// Native code can bind symbols that we do not see.
    fn get(&self, symbol: &str) -> Entity {
        let one_of_several = || {
            let (name, index) = symbol.rsplit_once("__")?;
            let Entity::Values(values) = self.symbols.get(name)? else { return None };
            Some(Entity::Values(Values::from_slice(&[*values.get(index.parse::<usize>().ok()?)?])))
        };
        self.symbols.get(symbol).cloned().or_else(one_of_several).unwrap_or(Entity::Unknown)
    }
}

/// `(Op:$name__1 ...)` binds all results to `name`.
fn without_index(symbol: &str) -> &str {
    symbol.rsplit_once("__").filter(|(_, index)| index.parse::<usize>().is_ok()).map_or(symbol, |(name, _)| name)
}

impl UserTarget {
    /// They are tried before the target's other patterns: by benefit, and then in the order given.
    pub fn add_rewrite_rules(&mut self, mut rules: Vec<RewriteRule>) {
        rules.sort_by_key(|rule| std::cmp::Reverse(rule.benefit));
        for rule in rules.into_iter().rev() {
            self.patterns.add_with(Operands::Original, OpName::new(&rule.source.op), move |b, m| apply(b, m, &rule));
        }
    }
}

fn apply(b: &mut Builder<'_, '_>, m: &Match, rule: &RewriteRule) -> Rewritten {
    let bindings = b.read(m.op, |op| matching::bind(rule, op));
    build::replace(b, m.op, rule, bindings.ok_or(Cause::Declined("none of its rewrite rules matches it"))?)
}
