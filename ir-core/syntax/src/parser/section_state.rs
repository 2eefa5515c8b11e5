//! What an op's text takes from, or adds to, the rest of its section.

use ir::{Attr, Name, TextRange};
use rustc_hash::FxHashMap;

use super::{Mention, OuterAliases, Parser};

#[derive(Default)]
pub(super) struct Aliases<'a> {
    /// Those defined in the text being parsed.
    pub own: FxHashMap<Name, Attr>,
    /// Where earlier ones are found, when the parser's own tables do not have them.
    pub outer: Option<OuterAliases<'a>>,
}

impl<'a> Parser<'a> {
    /// The value of an alias such as `#map` or `!pair` that is defined above. A type comes as a type attribute, and the
    /// value of a broken definition is [`Attr::UNKNOWN`].
    pub fn alias(&mut self, spelling: &'a str) -> Option<Attr> {
        let name = self.name(spelling);
        self.side_effects += 1;
        if !matches!(self.attempt.mentions.last(), Some(Mention::Alias(last)) if *last == name) {
            self.attempt.mentions.push(Mention::Alias(name));
        }
        let outer = match self.aliases.outer {
            Some(outer) => outer(name),
            None => alias_before(self.ir, name, self.base),
        };
        outer.or_else(|| self.aliases.own.get(&name).copied())
    }

    pub fn note_unknown_dialect(&mut self, dialect: &str, range: TextRange) {
        let dialect = self.cx.name(dialect);
        self.side_effects += 1;
        if !self
            .attempt
            .mentions
            .iter()
            .any(|mention| matches!(mention, Mention::UnknownDialect(name, _) if *name == dialect))
        {
            self.attempt.mentions.push(Mention::UnknownDialect(dialect, range));
        }
    }

    /// Gives `key` a value for the whole section, as a named struct gives its name a body. The error is the value
    /// that it has already.
    pub fn declare(&mut self, key: Attr, value: Attr) -> Result<(), Attr> {
        self.side_effects += 1;
        self.attempt.declares = true;
        self.cx.declare(key, value)
    }

    /// For text that means what a declaration elsewhere says, such as a named type written without its body.
    pub fn lean_on_declaration(&mut self, key: Attr) -> Option<Attr> {
        self.side_effects += 1;
        self.attempt.declares = true;
        self.cx.note_that_declaration_order_matters();
        self.cx.declared(key)
    }

    /// Parses the body of a declaration that may mention itself.
    pub fn inside_declaration<T>(&mut self, key: Attr, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.scratch.open_declarations.push(key);
        let result = parse(self);
        self.scratch.open_declarations.pop();
        result
    }

    pub fn is_inside_declaration(&mut self, key: Attr) -> bool {
        self.note_side_effect();
        self.scratch.open_declarations.contains(&key)
    }

    /// For a type whose meaning depends on the types around it, so that its spelling is not remembered.
    pub fn note_side_effect(&mut self) {
        self.side_effects += 1;
    }
}

pub(super) fn alias_before(ir: &ir::Ir, name: Name, offset: u32) -> Option<Attr> {
    ir[ir.alias_definition(name).filter(|&op| ir.start_of(op) < offset)?].extras()?.alias_value
}
