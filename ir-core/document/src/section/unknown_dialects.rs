//! Where dialects that are not loaded are used. Only the first use of each is reported.

use ir::{Context, Diagnostic, Ir, Name, OpFlags, OpId, Rule, TextRange};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct UnknownDialects {
    dialects: FxHashMap<Name, Uses>,
}

#[derive(Default)]
struct Uses {
    /// Counted from the start of each op.
    places: FxHashMap<OpId, TextRange>,
    /// Unset from when that op is removed until the next `extend`.
    first: Option<OpId>,
}

impl Uses {
    fn place(&self, ir: &Ir, op: OpId) -> TextRange {
        self.places[&op].moved(ir.start_of(op))
    }
}

impl UnknownDialects {
    pub fn extend(&mut self, ir: &Ir, uses: Vec<(Name, OpId, TextRange)>) {
        for (dialect, op, range) in uses {
            let uses = self.dialects.entry(dialect).or_default();
            uses.places.insert(op, range);
            uses.first = uses.first.and_then(|first| [first, op].into_iter().min_by_key(|&op| uses.place(ir, op)));
        }
        self.dialects.retain(|_, uses| {
            uses.first = uses.first.or_else(|| uses.places.keys().copied().min_by_key(|&op| uses.place(ir, op)));
            uses.first.is_some()
        });
    }

    /// A call of `extend` must follow.
    pub fn remove(&mut self, op: OpId) {
        for uses in self.dialects.values_mut() {
            uses.places.remove(&op);
            uses.first.take_if(|first| *first == op);
        }
    }

    pub fn first_uses<'a>(&self, cx: &'a Context, ir: &Ir) -> impl Iterator<Item = (&'a str, Diagnostic)> {
        self.dialects.iter().filter_map(move |(dialect, uses)| {
            let (dialect, op) = (dialect.text(cx), uses.first?);
            let name = ir[op].name_text(cx);
            if cx.registry.dialect(dialect).is_some() {
                let message = format!("custom op '{name}' is unknown");
                let advice = "if an extension adds it, give its .td file with --td, or allow it with \
                              --allow-unregistered-dialect";
                let diagnostic = Diagnostic::new(Rule::UnknownDialect, uses.place(ir, op), message);
                return Some((dialect, diagnostic.with_note(None, advice)));
            }
            let message = if name.split('.').next() != Some(dialect) {
                format!("type or attribute created with unregistered dialect '{dialect}'")
            } else if ir[op].flags.contains(OpFlags::GENERIC) {
                format!("operation being parsed with an unregistered dialect '{dialect}'")
            } else {
                format!("Dialect `{dialect}' not found for custom op '{name}'")
            };
            let advice = "give the dialect's .td file with --td, or allow it with --allow-unregistered-dialect";
            Some((dialect, Diagnostic::new(Rule::UnknownDialect, uses.place(ir, op), message).with_note(None, advice)))
        })
    }
}
