//! Completing what dialects define: ops, types and attributes. Before a dot, the dialects themselves are offered.

use ir::FloatKind;

use super::{Completion, CompletionKind, Goal, Request, snippets};

const BUILTIN_TYPES: [&str; 20] = [
    "index", "i1", "i8", "i16", "i32", "i64", "si8", "si16", "si32", "si64", "ui8", "ui16", "ui32", "ui64", "tensor",
    "memref", "vector", "complex", "tuple", "none",
];

impl Request<'_> {
    /// An op in generic form always has its dialect's prefix.
    pub(super) fn offer_ops(&mut self, is_generic: bool) {
        let default = self.code.default_dialect(self.code.block_at(self.start)).filter(|_| !is_generic);
        let (is_search, dialects) = (matches!(self.goal, Goal::Similar { .. }), self.code.cx.registry.dialect_names());
        match self.typed.split_once('.') {
            Some((dialect, _)) if is_search && !dialects.contains(&dialect) => {
                let similar = dialects.into_iter().filter(|known| strsim::osa_distance(known, dialect) <= 2);
                similar.for_each(|dialect| self.offer_ops_of(dialect, 0));
            }
            Some((dialect, _)) => self.offer_ops_of(dialect, 0),
            None if is_search => {
                default.into_iter().for_each(|dialect| self.offer_ops_of(dialect, dialect.len() + 1));
                let names = dialects.into_iter().map(|dialect| format!("{dialect}.{}", self.typed));
                let ops = names.filter(|name| self.code.cx.registry.op_named(name).is_some());
                self.items.extend(ops.map(|text| Completion::new(&text, CompletionKind::Op, None)));
            }
            None => {
                self.offer_dialects("");
                default.into_iter().for_each(|dialect| self.offer_ops_of(dialect, dialect.len() + 1));
            }
        }
        if is_generic {
            self.items.iter_mut().for_each(|item| item.snippet = None);
        }
    }

    fn offer_ops_of(&mut self, dialect: &str, omitted: usize) {
        let code = self.code;
        let Some(dialect) = code.cx.registry.dialect(dialect) else { return };
        for full in dialect.source.op_names() {
            // With a dot in it, a name is always read as one with a prefix.
            let Some(name) = full.get(omitted..).filter(|name| omitted == 0 || !name.contains('.')) else { continue };
            let count = self.items.len();
            self.offer(name, CompletionKind::Op, || None);
            if let (Goal::Continuations { with_snippets: true }, Some(item)) = (self.goal, self.items.get_mut(count)) {
                let info = code.cx.registry.op_named(full);
                item.snippet = info.and_then(|info| Some(snippets::snippet(name, &info.spec, &code.form_of(info)?)));
            }
        }
    }

    fn offer_dialects(&mut self, sigil: &str) {
        for name in self.code.cx.registry.dialect_names() {
            self.offer(&format!("{sigil}{name}"), CompletionKind::Dialect, || Some("dialect".into()));
        }
    }

    pub(super) fn offer_builtin_types(&mut self) {
        let floats = FloatKind::ALL.iter().rev().map(|kind| kind.keyword());
        BUILTIN_TYPES.into_iter().chain(floats).for_each(|name| self.offer(name, CompletionKind::Type, || None));
    }

    /// For a word that starts with `!` or `#`.
    pub(super) fn offer_aliases_and_dialect_items(&mut self) {
        let (sigil, name) = self.typed.split_at(1);
        let is_type = sigil == "!";
        let Some((dialect, _)) = name.split_once('.') else {
            self.offer_aliases(if is_type { '!' } else { '#' });
            return self.offer_dialects(sigil);
        };
        let Some(spec) = self.code.cx.registry.dialect(dialect).map(|dialect| dialect.spec()) else { return };
        let (defs, kind) =
            if is_type { (&spec.types, CompletionKind::Type) } else { (&spec.attributes, CompletionKind::Attribute) };
        for def in defs.iter().filter(|def| !def.lacks_mnemonic) {
            self.offer(&format!("{sigil}{}", def.name), kind, || None);
        }
    }
}
