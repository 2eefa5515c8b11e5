//! Tokens to a [`Program`]. This file holds the cursor, scopes and types.

mod expression;
mod statement;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::{Let, Program, Type, VariableId};
use crate::error::{Fault, Faults, Result};
use crate::lexer::{Kind, Token};
use crate::source::Position;
use crate::symbol::{Symbol, Symbols};
use crate::{ErrorKind, limits};

pub fn parse(tokens: Vec<Token>, symbols: &Symbols, faults: &mut Faults) -> Program {
    let mut parser = Parser {
        tokens,
        next: 0,
        symbols,
        faults,
        program: Program::default(),
        classes: FxHashMap::default(),
        class_fields: Vec::new(),
        multiclasses: FxHashMap::default(),
        aliases: FxHashMap::default(),
        globals: FxHashMap::default(),
        variables: Vec::new(),
        variable_count: 0,
        lets: Vec::new(),
        fields: FxHashSet::default(),
        context: Context::default(),
        name_uses: 0,
        steps: 0,
    };
    while *parser.peek() != Kind::End {
        if let Some(statement) = parser.statement_or_recover() {
            parser.program.statements.push(statement);
        }
    }
    parser.program
}

struct Parser<'a> {
    tokens: Vec<Token>,
    next: usize,
    symbols: &'a Symbols,
    faults: &'a mut Faults,
    program: Program,
    classes: FxHashMap<Symbol, usize>,
    /// For each class, the names of all its fields.
    class_fields: Vec<Vec<Symbol>>,
    multiclasses: FxHashMap<Symbol, usize>,
    aliases: FxHashMap<Symbol, Type>,
    globals: FxHashMap<Symbol, VariableId>,
    /// The variables in scope, innermost last.
    variables: Vec<Variable>,
    variable_count: u32,
    /// The bindings of the enclosing `let` statements.
    lets: Vec<Arc<Let>>,
    /// The fields that the record being parsed has so far.
    fields: FxHashSet<Symbol>,
    context: Context,
    /// Counts uses of a multiclass's `NAME`: a record name without one gets it as a prefix.
    name_uses: usize,
    /// Counts the work that can grow faster than the input.
    steps: usize,
}

#[derive(Clone, Copy, Default)]
struct Context {
    depth: usize,
    in_block: bool,
    in_loop: bool,
    in_class: bool,
    /// The `NAME` of the enclosing multiclass.
    multiclass: Option<VariableId>,
    /// Variables from this index on hide fields; fields hide the others.
    body_start: usize,
}

#[derive(Clone, Copy)]
struct Variable {
    name: Symbol,
    id: VariableId,
    is_static: bool,
    uses_name: bool,
}

impl Parser<'_> {
    fn peek(&self) -> &Kind {
        &self.tokens[self.next].kind
    }

    fn peek_second(&self) -> &Kind {
        self.tokens.get(self.next + 1).map_or(&Kind::End, |token| &token.kind)
    }

    fn position(&self) -> Position {
        self.tokens[self.next].at
    }

    fn advance(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    fn at(&self, punct: u8) -> bool {
        matches!(self.peek(), Kind::Punct(found) if *found == punct)
    }

    fn eat_kind(&mut self, kind: Kind) -> bool {
        let found = *self.peek() == kind;
        self.next += usize::from(found);
        found
    }

    fn eat(&mut self, punct: u8) -> bool {
        let found = self.at(punct);
        self.next += usize::from(found);
        found
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let message = match self.peek() {
            Kind::Invalid(problem) => (*problem).to_owned(),
            _ => format!("expected {what}"),
        };
        Err(Fault::new(ErrorKind::Syntax, self.position(), message))
    }

    fn expect(&mut self, punct: u8) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { self.expected(&format!("'{}'", char::from(punct))) }
    }

    fn expect_keyword(&mut self, word: &'static str) -> Result<()> {
        if self.eat_kind(Kind::Keyword(word)) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    fn name(&mut self) -> Result<Symbol> {
        let Kind::Name(name) = *self.peek() else { return self.expected("a name") };
        self.advance();
        Ok(name)
    }

    /// An error about the name that was just read.
    fn bad_name(&self, name: Symbol, problem: &str) -> Box<Fault> {
        let at = self.tokens[self.next.saturating_sub(1)].at;
        Fault::new(ErrorKind::Evaluation, at, format!("'{}' {problem}", self.symbols.text(name)))
    }

    /// Items up to `close`, with commas between them and perhaps after them.
    fn separated<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(b',') {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    fn deepen(&mut self) -> Result<()> {
        self.context.depth += 1;
        if self.context.depth > limits::NESTING {
            return Err(Fault::limit(self.position(), "nesting", limits::NESTING));
        }
        Ok(())
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > limits::STEPS {
            return Err(Fault::limit(self.position(), "the work of parsing", limits::STEPS));
        }
        Ok(())
    }

    /// Runs `parse` one level deeper, then drops the variables, `let`s and context that it set up.
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (context, variables, lets) = (self.context, self.variables.len(), self.lets.len());
        let result = self.deepen().and_then(|()| limits::with_stack(|| parse(self)));
        self.context = context;
        self.variables.truncate(variables);
        self.lets.truncate(lets);
        result
    }

    fn new_variable(&mut self) -> VariableId {
        self.variable_count += 1;
        VariableId(self.variable_count)
    }

    fn declare(&mut self, name: Symbol) -> VariableId {
        let id = self.new_variable();
        self.variables.push(Variable { name, id, is_static: false, uses_name: false });
        id
    }

    fn class_named(&self, name: Symbol) -> Result<usize> {
        self.classes.get(&name).copied().ok_or_else(|| self.bad_name(name, "is not a class"))
    }

    /// `list<bits<4>>`
    fn ty(&mut self) -> Result<Type> {
        let ty = match *self.peek() {
            Kind::Keyword("bit") => Type::Bit,
            Kind::Keyword("int") => Type::Int,
            Kind::Keyword("string" | "code") => Type::String,
            Kind::Keyword("dag") => Type::Dag,
            Kind::Keyword("list") => {
                self.advance();
                self.expect(b'<')?;
                return Ok(Type::List(Arc::new(self.scoped(Self::type_argument)?)));
            }
            Kind::Keyword("bits") => {
                self.advance();
                self.expect(b'<')?;
                let Kind::Int(width @ 0..) = *self.peek() else { return self.expected("a width") };
                if width > limits::ELEMENTS as i64 {
                    return Err(Fault::limit(self.position(), "the width", limits::ELEMENTS));
                }
                self.advance();
                return self.expect(b'>').map(|()| Type::Bits(width as usize));
            }
            Kind::Name(name) => {
                self.advance();
                return match self.aliases.get(&name) {
                    Some(ty) => Ok(ty.clone()),
                    None => self.class_named(name).map(|_| Type::Class(name)),
                };
            }
            _ => return self.expected("a type"),
        };
        self.advance();
        Ok(ty)
    }

    /// `int>`
    fn type_argument(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        self.expect(b'>')?;
        // Aliases can nest a type deeper than its spelling.
        let levels = std::iter::successors(Some(&ty), |ty| match ty {
            Type::List(element) => Some(&**element),
            _ => None,
        });
        if levels.count() > limits::NESTING {
            return Err(Fault::limit(self.position(), "nesting", limits::NESTING));
        }
        Ok(ty)
    }
}
