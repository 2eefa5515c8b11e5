//! Values.

use super::Parser;
use crate::Value;
use crate::ast::{Expr, ExprKind, Reference, Slice, Type};
use crate::error::Result;
use crate::lexer::Kind;
use crate::symbol::Symbol;
use crate::value::bits_of;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.paste(false)
    }

    pub(super) fn literal(&self, value: Value) -> Expr {
        Expr { at: self.position(), kind: ExprKind::Literal(value) }
    }

    pub(super) fn at_end_of_name(&self) -> bool {
        self.at(b':') || self.at(b';') || self.at(b'{')
    }

    /// `a # b # c`. In the name of a record, a global stands for its spelling and `{` starts the body.
    pub(super) fn paste(&mut self, is_name: bool) -> Result<Expr> {
        let at = self.position();
        let mut first = self.scoped(|parser| parser.suffixed(is_name))?;
        if is_name && let ExprKind::Global(name, _) = &first.kind {
            first.kind = ExprKind::Literal(Value::String(name.clone()));
        }
        if !self.at(b'#') {
            return Ok(first);
        }
        let mut pieces = vec![first];
        while self.eat(b'#') && !self.at_end_of_name() {
            pieces.push(self.scoped(|parser| parser.suffixed(true))?);
        }
        Ok(Expr { at, kind: ExprKind::Paste(pieces) })
    }

    /// `value.field[1, 2]{3-0}`
    fn suffixed(&mut self, is_name: bool) -> Result<Expr> {
        let mut value = Expr { at: self.position(), kind: self.simple()? };
        loop {
            let at = self.position();
            let kind = if self.eat(b'.') {
                ExprKind::Access(Box::new(value), self.name()?)
            } else if self.eat(b'[') {
                let mut slices = self.separated(b']', Self::slice)?;
                let single = slices.len() == 1 && self.tokens[self.next - 2].kind != Kind::Punct(b',');
                match slices.pop_if(|slice| single && slice.last.is_none()) {
                    Some(slice) => ExprKind::Index(Box::new(value), Box::new(slice.first)),
                    None => ExprKind::ListSlice(Box::new(value), slices),
                }
            } else if !is_name && self.eat(b'{') {
                ExprKind::BitSlice(Box::new(value), self.separated(b'}', Self::slice)?)
            } else {
                return Ok(value);
            };
            self.deepen()?;
            value = Expr { at, kind };
        }
    }

    /// `1`, `1...3` or `1-3`
    pub(super) fn slice(&mut self) -> Result<Slice> {
        let first = self.expression()?;
        let last = if self.eat_kind(Kind::Ellipsis) || self.eat(b'-') {
            Some(self.expression()?)
        } else if let Kind::Int(negated @ ..=0) = *self.peek() {
            self.advance();
            Some(self.literal(Value::Int(negated.wrapping_neg())))
        } else {
            None
        };
        Ok(Slice { first, last })
    }

    fn simple(&mut self) -> Result<ExprKind> {
        let (start, at, kind) = (self.next, self.position(), self.peek().clone());
        self.advance();
        Ok(match kind {
            Kind::Int(value) => ExprKind::Literal(Value::Int(value)),
            Kind::Binary(value, width) => ExprKind::Literal(Value::Bits(bits_of(value, width.into()))),
            Kind::String(mut text) => {
                if let Kind::String(_) = self.peek() {
                    let mut joined = text.to_string();
                    while let Kind::String(more) = self.peek() {
                        joined.push_str(more);
                        self.advance();
                    }
                    text = joined.into();
                }
                ExprKind::Literal(Value::String(text))
            }
            Kind::Code(text) => ExprKind::Literal(Value::Code(text)),
            Kind::Keyword(word @ ("true" | "false")) => ExprKind::Literal(Value::Int((word == "true").into())),
            Kind::Punct(b'?') => ExprKind::Literal(Value::Unset),
            Kind::Punct(b'{') => ExprKind::Bits(self.separated(b'}', Self::expression)?),
            Kind::Punct(b'[') => ExprKind::List(self.separated(b']', Self::expression)?, self.optional_type()?),
            Kind::Punct(b'(') => {
                let mut parts = vec![self.dag_part()?];
                parts.extend(self.separated(b')', Self::dag_part)?);
                ExprKind::Dag(parts)
            }
            Kind::Name(name) if self.at(b'<') => {
                ExprKind::Instance(Reference { at, ..self.arguments(self.class_named(name)?)? })
            }
            Kind::Name(name) => self.bind(name)?,
            Kind::Bang(name) => self.operator(name)?,
            _ => {
                self.next = start;
                return self.expected("a value");
            }
        })
    }

    fn optional_type(&mut self) -> Result<Option<Type>> {
        self.eat(b'<').then(|| self.type_argument()).transpose()
    }

    /// `value`, `value:$name` or `$name`
    fn dag_part(&mut self) -> Result<(Expr, Option<std::sync::Arc<str>>)> {
        let bare = matches!(self.peek(), Kind::DagName(_));
        let value = if bare { self.literal(Value::Unset) } else { self.expression()? };
        if !bare && !self.eat(b':') {
            return Ok((value, None));
        }
        let Kind::DagName(name) = *self.peek() else { return self.expected("a $name") };
        self.advance();
        Ok((value, Some(self.symbols.text(name).clone())))
    }

    fn bind(&mut self, name: Symbol) -> Result<ExprKind> {
        self.spend(self.variables.len() / 8)?;
        let index = self.variables.iter().rposition(|variable| variable.name == name);
        if index.is_none_or(|index| index < self.context.body_start) && self.fields.contains(&name) {
            return Ok(ExprKind::Field(name));
        }
        if let Some(variable) = index.map(|index| self.variables[index]) {
            self.name_uses += usize::from(variable.uses_name);
            let kind = if variable.is_static { ExprKind::Static } else { ExprKind::Local };
            return Ok(kind(variable.id));
        }
        let text = self.symbols.text(name);
        Ok(match self.context.multiclass {
            Some(variable) if &**text == "NAME" => {
                self.name_uses += 1;
                ExprKind::Local(variable)
            }
            None if self.context.in_class && &**text == "NAME" => ExprKind::RecordName,
            _ => ExprKind::Global(text.clone(), self.globals.get(&name).copied()),
        })
    }

    /// `<1, size = 2>` or nothing, after the name of a class or multiclass.
    pub(super) fn arguments(&mut self, index: usize) -> Result<Reference> {
        let at = self.tokens[self.next - 1].at;
        let mut reference = Reference { index, at, positional: Vec::new(), named: Vec::new() };
        if self.eat(b'<') {
            self.separated(b'>', |parser| {
                if *parser.peek_second() == Kind::Punct(b'=') {
                    let name = parser.name()?;
                    parser.advance();
                    reference.named.push((name, parser.expression()?));
                } else if reference.named.is_empty() {
                    reference.positional.push(parser.expression()?);
                } else {
                    return parser.expected("a named argument");
                }
                Ok(())
            })?;
        }
        Ok(reference)
    }

    fn then_comma<T>(&mut self, parse: fn(&mut Self) -> Result<T>) -> Result<T> {
        let parsed = parse(self)?;
        self.expect(b',').map(|()| parsed)
    }

    /// `<type>(operands)`, after the operator's name.
    fn operator(&mut self, name: Symbol) -> Result<ExprKind> {
        let ty = self.optional_type()?;
        self.expect(b'(')?;
        let kind = match &**self.symbols.text(name) {
            "if" => {
                let first = (self.then_comma(Self::expression)?, self.then_comma(Self::expression)?);
                ExprKind::Cond(vec![first, (self.literal(Value::Bit(true)), self.expression()?)])
            }
            "cond" => {
                let case = |parser: &mut Self| {
                    let condition = parser.expression()?;
                    parser.expect(b':')?;
                    Ok((condition, parser.expression()?))
                };
                return self.separated(b')', case).map(ExprKind::Cond);
            }
            text @ ("foreach" | "filter") => {
                let element = self.then_comma(Self::name)?;
                let sequence = self.then_comma(Self::expression)?;
                let kind = if text == "filter" { ExprKind::Filter } else { ExprKind::Foreach };
                kind(self.declare(element), Box::new([sequence, self.expression()?]))
            }
            "foldl" => {
                let (start, list) = (self.then_comma(Self::expression)?, self.then_comma(Self::expression)?);
                let names = (self.then_comma(Self::name)?, self.then_comma(Self::name)?);
                let (accumulator, element) = (self.declare(names.0), self.declare(names.1));
                ExprKind::Foldl { accumulator, element, operands: Box::new([start, list, self.expression()?]) }
            }
            _ => return Ok(ExprKind::Operator(name, ty, self.separated(b')', Self::expression)?)),
        };
        self.expect(b')').map(|()| kind)
    }
}
