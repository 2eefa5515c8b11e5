//! Symbols as the text names them. Going by tokens finds them in opaque ops and at any depth of an attribute.

use ir::{Name, OpId, OpName, TextRange, Traits, View};
use syntax::{Tok, Token, lexer};

use super::code::{Code, Window};

impl<'a> Code<'a> {
    pub fn symbol_name(self, op: OpId) -> Option<&'a [u8]> {
        self.ir[op].attr(Name::SYM_NAME)?.as_bytes(self.cx)
    }

    /// Whether the ops in `op` may be symbols. An op that we do not know might be a table.
    pub fn may_be_table(self, op: OpId) -> bool {
        let name = self.ir[op].name;
        self.is_table(op) || (name == OpName::UNREGISTERED && !self.ir[op].regions().is_empty())
    }

    pub fn is_table(self, op: OpId) -> bool {
        self.cx.registry.traits(self.ir[op].name).contains(Traits::SYMBOL_TABLE)
    }

    /// The tables that a reference in the text of `op` may be to, innermost first.
    pub fn tables_around(self, op: OpId) -> impl Iterator<Item = OpId> {
        let nearest = self.ir.ancestors(op).position(|op| self.is_table(op)).map_or(1, |index| index + 2);
        // An alias stands outside the module whose symbols it names.
        let is_op = |op: &OpId| self.ir[*op].name != OpName::DEFINITION;
        let of_alias = (!is_op(&op)).then(|| self.ir.ops_in(self.ir.root_block()).find(is_op)).flatten();
        self.op_and_ancestors(op).take(nearest).chain(of_alias).filter(move |&op| self.may_be_table(op))
    }

    /// The op that `@a::@b` names, where `tokens` end with that reference and it is in the text of `op`.
    pub fn resolve_symbol(self, op: OpId, window: &Window, tokens: &[Token]) -> Option<OpId> {
        let mut first = tokens.len().checked_sub(1)?;
        while ends_with_scope(&tokens[..first]) {
            first -= 3;
        }
        let mut path = tokens[first..].iter().step_by(3).map(|token| lexer::unescape(window.text(token.range)));
        let (view, head) = (View::new(self.cx, self.ir), path.next()?);
        let inside = |table, name: &[u8]| Some(view.op(table).lookup_symbol_inside(self.cx.string_attr(name))?.id);
        // The parser takes the first symbol of an unknown op for its name, which it need not be.
        let is_own_name = self.ir[op].name != OpName::UNREGISTERED && self.symbol_name(op) == Some(&head);
        let head = if is_own_name { op } else { self.tables_around(op).find_map(|table| inside(table, &head))? };
        path.try_fold(head, |table, name| inside(table, &name))
    }

    /// Where an op's symbol name is written, if that is near its start.
    pub fn symbol_name_range(self, op: OpId) -> Option<TextRange> {
        let (name, header) = (self.symbol_name(op)?, self.header_range(op));
        let start = self.ir.name_range(op).end.min(header.end);
        let text = self.text_within_reach(TextRange::new(start, header.end));
        let spells_name = |token: &Token| {
            matches!(token.kind, Tok::Symbol | Tok::String) && lexer::unescape(&text[token.range.bytes()]) == name
        };
        lexer::tokens(&text).find(spells_name).map(|token| token.range.moved(start))
    }
}

/// Whether the tokens end with `@name::`.
pub fn ends_with_scope(tokens: &[Token]) -> bool {
    tokens.last_chunk().is_some_and(|last| last.map(|token: Token| token.kind) == [Tok::Symbol, Tok::Colon, Tok::Colon])
}

/// `@name`, in quotes if it needs them.
pub fn spelled(name: &[u8]) -> String {
    format!("@{}", syntax::show_keyword_or_string(name))
}
