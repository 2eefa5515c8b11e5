//! Statements and record bodies, and recovery from a broken statement.

use std::sync::Arc;

use super::{Parser, Variable};
use crate::Value;
use crate::ast::{
    Check, Class, Expr, ExprKind, Item, Let, LetMode, Multiclass, Parameter, Reference, Statement, StatementKind,
    VariableId,
};
use crate::error::Result;
use crate::lexer::Kind;
use crate::symbol::Symbol;

impl Parser<'_> {
    /// `None` for a declaration, which leaves nothing to run, and for a broken statement.
    pub(super) fn statement_or_recover(&mut self) -> Option<Statement> {
        let start = self.next;
        let result = self.statement();
        self.fields.clear();
        result.unwrap_or_else(|mut fault| {
            if let Some([keyword, name]) = self.tokens.get(start..start + 2)
                && let (Kind::Keyword("def" | "defm" | "class"), Kind::Name(symbol)) = (&keyword.kind, &name.kind)
            {
                fault.record = Some((self.symbols.text(*symbol).to_string(), name.at));
            }
            self.faults.push(*fault);
            self.recover(start);
            None
        })
    }

    /// Moves to the first statement after the error, or to the end of the enclosing block.
    fn recover(&mut self, start: usize) {
        let error = self.next.max(start + 1);
        let mut braces = 0usize;
        self.next = start;
        loop {
            let token = &self.tokens[self.next];
            let past = self.next >= error;
            match token.kind {
                Kind::End => return,
                Kind::Punct(b'{') => braces += 1,
                Kind::Punct(b'}') if braces == 0 && past && self.context.in_block => return,
                Kind::Punct(b'}') => braces = braces.saturating_sub(1),
                Kind::Keyword(
                    "assert" | "class" | "def" | "defm" | "defset" | "deftype" | "defvar" | "dump" | "foreach" | "if"
                    | "let" | "multiclass",
                ) if past && (braces == 0 || token.unindented) => return,
                _ => {}
            }
            self.advance();
        }
    }

    fn statement(&mut self) -> Result<Option<Statement>> {
        let Kind::Keyword(keyword) = *self.peek() else { return self.expected("a statement") };
        let repeats = self.context.in_loop || self.context.multiclass.is_some();
        if repeats && matches!(keyword, "class" | "multiclass" | "deftype") {
            return self.expected("a statement that can be in a loop or multiclass");
        }
        self.advance();
        let at = self.position();
        let kind = match keyword {
            "class" => return self.scoped(Self::class).map(|()| None),
            "multiclass" => return self.scoped(Self::multiclass).map(|()| None),
            "deftype" => return self.deftype().map(|()| None),
            "def" => self.scoped(|parser| {
                let name = parser.record_name()?.map(|name| parser.qualify(name));
                Ok(StatementKind::Def { name, body: parser.record_body()? })
            })?,
            "defm" => self.defm()?,
            "defset" => {
                let (ty, name) = (self.ty()?, self.name()?);
                self.expect(b'=')?;
                let body = self.scoped(Self::block)?;
                StatementKind::Defset(self.declare_global(name)?, ty, body)
            }
            "defvar" => {
                let kind = if repeats { StatementKind::Defvar } else { StatementKind::Static };
                let (variable, value) = self.defvar(!repeats)?;
                kind(variable, value)
            }
            "foreach" => self.scoped(Self::foreach)?,
            "if" => {
                let condition = self.expression()?;
                self.expect_keyword("then")?;
                let then = self.scoped(Self::block)?;
                let otherwise = self.eat_kind(Kind::Keyword("else")).then(|| self.scoped(Self::block));
                StatementKind::If(condition, then, otherwise.transpose()?.unwrap_or_default())
            }
            "let" => self.scoped(|parser| {
                loop {
                    let binding = parser.let_binding()?;
                    parser.lets.push(binding);
                    if !parser.eat(b',') {
                        parser.expect_keyword("in")?;
                        return parser.block().map(StatementKind::Block);
                    }
                }
            })?,
            "assert" | "dump" => StatementKind::Check(self.check(keyword)?),
            _ => {
                self.next -= 1;
                return self.expected("a statement");
            }
        };
        Ok(Some(Statement { at, kind }))
    }

    /// `{ statements }`, or one statement.
    fn block(&mut self) -> Result<Vec<Statement>> {
        if !self.eat(b'{') {
            return Ok(self.statement_or_recover().into_iter().collect());
        }
        self.context.in_block = true;
        let mut statements = Vec::new();
        while !self.at(b'}') && *self.peek() != Kind::End {
            statements.extend(self.statement_or_recover());
        }
        if let Err(fault) = self.expect(b'}') {
            self.faults.push(*fault);
        }
        Ok(statements)
    }

    fn class(&mut self) -> Result<()> {
        let name = self.name()?;
        let index = *self.classes.entry(name).or_insert(self.program.classes.len());
        match self.program.classes.get(index) {
            None => {
                self.program.classes.push(Class { name, parameters: Vec::new(), body: Vec::new() });
                self.class_fields.push(Vec::new());
            }
            Some(declared) if declared.body.is_empty() && declared.parameters.is_empty() => {}
            Some(_) => return Err(self.bad_name(name, "is already defined")),
        }
        self.context.in_class = true;
        let parsed = self.parameters().and_then(|parameters| Ok((parameters, self.record_body()?)));
        let (parameters, body) = parsed.inspect_err(|_| {
            self.classes.remove(&name);
        })?;
        self.program.classes[index] = Class { name, parameters, body };
        self.class_fields[index] = self.fields.drain().collect();
        Ok(())
    }

    fn multiclass(&mut self) -> Result<()> {
        let symbol = self.name()?;
        if self.multiclasses.contains_key(&symbol) {
            return Err(self.bad_name(symbol, "is already defined"));
        }
        let name = self.new_variable();
        self.context.multiclass = Some(name);
        let parameters = self.parameters()?;
        let mut body = Vec::new();
        let at = self.position();
        if self.eat(b':') {
            let name = Expr { at, kind: ExprKind::Local(name) };
            body.push(Statement { at, kind: self.defm_parents(name)? });
        }
        if self.at(b'{') {
            body.extend(self.block()?);
        } else {
            self.expect(b';')?;
        }
        self.multiclasses.insert(symbol, self.program.multiclasses.len());
        self.program.multiclasses.push(Multiclass { name, parameters, body });
        Ok(())
    }

    /// `<int a, int b = a>` or nothing.
    fn parameters(&mut self) -> Result<Vec<Parameter>> {
        if !self.eat(b'<') {
            return Ok(Vec::new());
        }
        self.separated(b'>', |parser| {
            let (ty, name) = (parser.ty()?, parser.name()?);
            let default = parser.eat(b'=').then(|| parser.expression()).transpose()?;
            Ok(Parameter { name, variable: parser.declare(name), ty, default })
        })
    }

    fn deftype(&mut self) -> Result<()> {
        let name = self.name()?;
        if self.aliases.contains_key(&name) || self.classes.contains_key(&name) {
            return Err(self.bad_name(name, "is already defined"));
        }
        self.expect(b'=')?;
        let ty = self.ty()?;
        self.aliases.insert(name, ty);
        self.expect(b';')
    }

    /// The name of a `def` or `defm`, and whether it uses `NAME`.
    fn record_name(&mut self) -> Result<Option<(Expr, bool)>> {
        if self.at_end_of_name() || self.eat(b'?') {
            return Ok(None);
        }
        let uses = self.name_uses;
        Ok(Some((self.paste(true)?, self.name_uses > uses)))
    }

    fn qualify(&self, (name, uses_name): (Expr, bool)) -> Expr {
        let Some(prefix) = self.context.multiclass.filter(|_| !uses_name) else { return name };
        let at = name.at;
        Expr { at, kind: ExprKind::Paste(vec![Expr { at, kind: ExprKind::Local(prefix) }, name]) }
    }

    fn defm(&mut self) -> Result<StatementKind> {
        let fresh = (Expr { at: self.position(), kind: ExprKind::FreshName }, false);
        let name = self.record_name()?.unwrap_or(fresh);
        self.expect(b':')?;
        let defm = self.defm_parents(self.qualify(name))?;
        self.expect(b';').map(|()| defm)
    }

    /// `Multiclass<1>, Other, Class`
    fn defm_parents(&mut self, name: Expr) -> Result<StatementKind> {
        let (mut multiclasses, mut extra) = (Vec::<Reference>::new(), Vec::new());
        while multiclasses.is_empty() || self.eat(b',') {
            let parent = self.name()?;
            if !multiclasses.is_empty() && (self.classes.contains_key(&parent) || !extra.is_empty()) {
                extra.push(Item::Inherit(self.arguments(self.class_named(parent)?)?));
            } else {
                let index = self.multiclasses.get(&parent).copied();
                let index = index.ok_or_else(|| self.bad_name(parent, "is not a multiclass"))?;
                multiclasses.push(self.arguments(index)?);
            }
        }
        self.apply_lets(&mut extra)?;
        Ok(StatementKind::Defm { name, multiclasses, extra })
    }

    fn apply_lets(&mut self, items: &mut Vec<Item>) -> Result<()> {
        self.spend(self.lets.len() * 8)?;
        items.extend(self.lets.iter().cloned().map(Item::Let));
        Ok(())
    }

    fn declare_global(&mut self, name: Symbol) -> Result<VariableId> {
        if self.globals.contains_key(&name) {
            return Err(self.bad_name(name, "is already defined"));
        }
        let id = self.new_variable();
        self.globals.insert(name, id);
        Ok(id)
    }

    /// `name = value;`
    fn defvar(&mut self, is_static: bool) -> Result<(VariableId, Expr)> {
        let (name, uses) = (self.name()?, self.name_uses);
        self.expect(b'=')?;
        let value = self.expression()?;
        self.expect(b';')?;
        if self.context.depth == 0 {
            return Ok((self.declare_global(name)?, value));
        }
        let id = self.new_variable();
        self.variables.push(Variable { name, id, is_static, uses_name: self.name_uses > uses });
        Ok((id, value))
    }

    /// `i = 0...3 in body`
    fn foreach(&mut self) -> Result<StatementKind> {
        let name = self.name()?;
        self.expect(b'=')?;
        let at = self.position();
        let slices = if self.eat(b'{') { self.separated(b'}', Self::slice)? } else { vec![self.slice()?] };
        self.expect_keyword("in")?;
        self.context.in_loop = true;
        let variable = self.declare(name);
        Ok(StatementKind::Foreach(variable, Expr { at, kind: ExprKind::Ranges(slices) }, self.block()?))
    }

    /// `field = value`, `field{3-0} = value` or `append field = value`
    fn let_binding(&mut self) -> Result<Arc<Let>> {
        let mut field = self.name()?;
        let mode = match (&**self.symbols.text(field), self.peek()) {
            ("append", Kind::Name(_)) => LetMode::Append,
            ("prepend", Kind::Name(_)) => LetMode::Prepend,
            (_, &Kind::Punct(open @ (b'{' | b'<'))) => {
                self.advance();
                LetMode::Bits(self.separated(if open == b'{' { b'}' } else { b'>' }, Self::slice)?)
            }
            _ => LetMode::Replace,
        };
        if let LetMode::Append | LetMode::Prepend = mode {
            field = self.name()?;
        }
        self.expect(b'=')?;
        Ok(Arc::new(Let { field, mode, value: self.expression()? }))
    }

    fn check(&mut self, keyword: &str) -> Result<Check> {
        let first = self.expression()?;
        let check = if keyword == "dump" {
            Check::Dump(first)
        } else {
            self.expect(b',')?;
            Check::Assert { condition: first, message: self.expression()? }
        };
        self.expect(b';').map(|()| check)
    }

    /// `: Parent<1>, Other { items }`
    fn record_body(&mut self) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        self.context.body_start = self.variables.len();
        while self.eat(if items.is_empty() { b':' } else { b',' }) {
            let name = self.name()?;
            let index = self.class_named(name)?;
            items.push(Item::Inherit(self.arguments(index)?));
            self.spend(self.class_fields[index].len())?;
            self.fields.extend(&self.class_fields[index]);
        }
        self.apply_lets(&mut items)?;
        if !self.eat(b';') {
            self.expect(b'{')?;
            while !self.eat(b'}') {
                items.push(self.item()?);
            }
        }
        Ok(items)
    }

    fn item(&mut self) -> Result<Item> {
        let item = match *self.peek() {
            Kind::Keyword(keyword @ ("assert" | "dump")) => {
                self.advance();
                return self.check(keyword).map(Item::Check);
            }
            Kind::Keyword("defvar") => {
                self.advance();
                return self.defvar(false).map(|(variable, value)| Item::Defvar(variable, value));
            }
            Kind::Keyword("let") => {
                self.advance();
                Item::Let(self.let_binding()?)
            }
            _ => {
                self.eat_kind(Kind::Keyword("field"));
                let (ty, name) = (self.ty()?, self.name()?);
                self.fields.insert(name);
                let value = if self.eat(b'=') { self.expression()? } else { self.literal(Value::Unset) };
                Item::Field(name, ty, value)
            }
        };
        self.expect(b';').map(|()| item)
    }
}
