//! From the name of an op as it is written to its spec and its syntax.

use ir::{Diagnostic, OpInfo, Rule, TextRange};

use super::surroundings::DefaultDialect;
use super::{Parsed, Parser};
use crate::{OpSyntax, Tok};

/// What the name of an op in custom form stands for.
#[derive(Clone, Copy)]
pub(super) enum Resolved<'a> {
    Known(&'a OpInfo, &'a OpSyntax),
    /// Its dialect is not loaded, its record could not be read, or we cannot tell which dialect it is of.
    Foreign,
    /// Its dialect lacks it, but other code may add it.
    Extension,
    Missing,
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn resolve_op(&mut self, spelling: &'a str) -> Resolved<'a> {
        self.known_ops.get(spelling.as_bytes()).unwrap_or_else(|| self.resolve_new_op(spelling))
    }

    #[inline(never)]
    fn resolve_new_op(&mut self, spelling: &'a str) -> Resolved<'a> {
        let has_dialect = spelling.bytes().any(|byte| byte == b'.');
        let default = if has_dialect { DefaultDialect::None } else { self.surroundings.default_dialect };
        let (registry, syntax) = (&self.cx.registry, self.syntax);
        let resolve = || {
            let name = match default {
                DefaultDialect::Unknown => return Resolved::Foreign,
                DefaultDialect::Named(dialect) => format!("{dialect}.{spelling}"),
                DefaultDialect::None => spelling.to_owned(),
            };
            match (registry.op_named(&name), name.split_once('.')) {
                (Some(info), _) => Resolved::Known(info, syntax.of_op(info)),
                (None, Some((dialect, _))) => match registry.dialect(dialect) {
                    None => Resolved::Foreign,
                    Some(dialect) if dialect.spec().may_be_unread(&name) => Resolved::Foreign,
                    Some(dialect) if self.may_be_extension(dialect, &name) => Resolved::Extension,
                    Some(_) => Resolved::Missing,
                },
                (None, None) => Resolved::Missing,
            }
        };
        if has_dialect {
            let resolved = resolve();
            self.known_ops.insert(spelling.as_bytes(), resolved)
        } else if let Some(&known) = self.known_short_ops.get(&(spelling, default)) {
            known
        } else {
            let resolved = resolve();
            *self.known_short_ops.entry((spelling, default)).or_insert(resolved)
        }
    }

    /// The full name of an op that another op's custom form mentions.
    pub fn op_name(&mut self) -> Parsed<&'a str> {
        if !self.at(Tok::Word) {
            return self.error("expected bare identifier or keyword");
        }
        let (range, spelling) = (self.range(), self.bump());
        match self.resolve_op(spelling) {
            Resolved::Known(info, _) => Ok(&info.spec.name),
            Resolved::Missing => self.unknown_op(spelling, range).map(|()| spelling),
            Resolved::Foreign | Resolved::Extension => {
                spelling.split_once('.').inspect(|(dialect, _)| self.note_unknown_dialect(dialect, range));
                Ok(spelling)
            }
        }
    }

    #[cold]
    pub(super) fn unknown_op(&mut self, spelling: &str, range: TextRange) -> Parsed {
        let message = match self.surroundings.default_dialect {
            _ if spelling.contains('.') => format!("custom op '{spelling}' is unknown"),
            DefaultDialect::Named(dialect) => {
                format!("custom op '{spelling}' is unknown (tried '{dialect}.{spelling}' as well)")
            }
            _ => format!("Dialect `' not found for custom op '{spelling}' (tried '.{spelling}' as well)"),
        };
        self.report(Diagnostic::new(Rule::UnknownOperation, range, message))
    }
}
