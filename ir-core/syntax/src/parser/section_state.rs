//! What an op's text takes from, or adds to, the rest of its section.

use ir::{Attr, Name, NameMap, TextRange};

use super::{Mention, OuterAliases, Parser};

#[derive(Default)]
pub(super) struct Aliases<'a> {
    /// Those defined in the text being parsed.
    pub own: NameMap<Attr>,
    /// Where earlier ones are found, when the parser's own tables do not have them.
    pub outer: Option<OuterAliases<'a>>,
}

/// What makes a type more than its spelling.
#[derive(Default)]
pub(super) struct Effects {
    counts: Counts,
    /// For each remembered type that has any, the aliases that it uses and whether it declares.
    repeatable: Vec<(Box<[Name]>, bool)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Counts {
    aliases: u32,
    declarations: u32,
    /// Those whose outcome may be another the next time.
    unrepeatable: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Watch {
    counts: Counts,
    mentions: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn watch_effects(&self) -> Watch {
        // An alias is not mentioned twice in a row, so the last mention may stand for a new one.
        Watch { counts: self.effects.counts, mentions: self.attempt.mentions.len().saturating_sub(1) }
    }

    pub(super) fn had_effects_since(&self, before: Watch) -> bool {
        self.effects.counts != before.counts
    }

    /// Notes something that a later look-up of the same text would not do.
    pub(super) fn note_unrepeatable(&mut self) {
        self.effects.counts.unrepeatable += 1;
    }

    /// `None` if they cannot be repeated, and `Some(None)` if there were none.
    pub(super) fn effects_since(&mut self, before: Watch) -> Option<Option<u32>> {
        let counts = self.effects.counts;
        if counts == before.counts {
            return Some(None);
        } else if counts.unrepeatable != before.counts.unrepeatable || !self.scratch.open_declarations.is_empty() {
            return None;
        }
        let aliases = self.attempt.mentions[before.mentions..].iter().filter_map(|mention| match mention {
            Mention::Alias(name) => Some(*name).filter(|_| counts.aliases != before.counts.aliases),
            Mention::UnknownDialect(..) => None,
        });
        self.effects.repeatable.push((aliases.collect(), counts.declarations != before.counts.declarations));
        Some(Some(self.effects.repeatable.len() as u32 - 1))
    }

    /// Gives the current op the effects of a remembered type. Inside a declaration, it could mean something else.
    pub(super) fn repeat_effects(&mut self, effects: u32) -> bool {
        let (aliases, declares) = &self.effects.repeatable[effects as usize];
        let is_same = self.scratch.open_declarations.is_empty();
        if is_same {
            self.attempt.mentions.extend(aliases.iter().map(|&name| Mention::Alias(name)));
            self.attempt.declares |= declares;
            self.effects.counts.aliases += u32::from(!aliases.is_empty());
            self.effects.counts.declarations += u32::from(*declares);
        }
        is_same
    }

    /// The value of an alias such as `#map` or `!pair` that is defined above. A type comes as a type attribute, and the
    /// value of a broken definition is [`Attr::UNKNOWN`].
    pub fn alias(&mut self, spelling: &'a str) -> Option<Attr> {
        let name = self.name(spelling);
        self.effects.counts.aliases += 1;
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
        self.note_unrepeatable();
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
        self.effects.counts.declarations += 1;
        self.attempt.declares = true;
        self.cx.declare(key, value)
    }

    /// For text that means what a declaration elsewhere says, such as a named type written without its body.
    pub fn lean_on_declaration(&mut self, key: Attr) -> Option<Attr> {
        self.note_unrepeatable();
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
        self.effects.counts.declarations += 1;
        self.scratch.open_declarations.contains(&key)
    }
}

pub(super) fn alias_before(ir: &ir::Ir, name: Name, offset: u32) -> Option<Attr> {
    ir[ir.alias_definition(name).filter(|&op| ir.range(op).end <= offset)?].alias().map(|(_, value)| value)
}
