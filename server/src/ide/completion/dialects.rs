//! Completing what dialects define: ops, types and attributes. Before a dot, the dialects themselves are offered.

use ir::{FloatKind, OpFlags};

use super::{CompletionKind, Request};

const BUILTIN_TYPES: [&str; 12] =
    ["index", "i1", "i8", "i16", "i32", "i64", "tensor", "memref", "vector", "complex", "tuple", "none"];

impl Request<'_> {
    /// An op in generic form always has its dialect's prefix.
    pub(super) fn offer_ops(&mut self, is_generic: bool) {
        match (self.typed.split_once('.'), self.default_dialect().filter(|_| !is_generic)) {
            (Some((dialect, _)), _) => self.offer_ops_of(dialect, 0),
            (None, default) => {
                self.offer_dialects("");
                default.into_iter().for_each(|dialect| self.offer_ops_of(&dialect, dialect.len() + 1));
            }
        }
    }

    /// The dialect whose prefix ops here may leave out.
    fn default_dialect(&self) -> Option<String> {
        let (code, ir) = (self.code, self.code.ir);
        let owner = ir.block_owner(code.block_at(self.start))?;
        let custom = code.op_and_ancestors(owner).find(|&op| !ir[op].flags.contains(OpFlags::GENERIC))?;
        code.cx.registry.op(ir[custom].name)?.spec.default_dialect.clone()
    }

    fn offer_ops_of(&mut self, dialect: &str, omitted: usize) {
        let Some(dialect) = self.code.cx.registry.dialect(dialect) else { return };
        for name in dialect.source.op_names().into_iter().filter_map(|name| name.get(omitted..)) {
            // With a dot in it, a name is always read as one with a prefix.
            if omitted == 0 || !name.contains('.') {
                self.offer(name, CompletionKind::Op, || None);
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
