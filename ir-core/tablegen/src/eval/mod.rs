//! Runs a [`Program`]. This file holds the statements and the accounting for limits.
//!
//! Fields and template arguments are bindings that are evaluated on first use, after all of a record's
//! classes and `let`s are applied. That gives late binding, and an overridden value costs nothing.

mod convert;
mod expression;
mod instantiate;
mod operator;

use rustc_hash::FxHashMap;

use crate::ast::{Check, Expr, Item, Program, Statement, StatementKind, VariableId};
use crate::error::{Fault, Faults, Result};
use crate::source::Position;
use crate::symbol::Symbol;
use crate::{ErrorKind, RecordId, Records, Value, limits};
use instantiate::{Binding, OpenRecord, State, Thunk};

/// Returns the messages of `dump` statements.
pub fn run(program: &Program, records: &mut Records, faults: &mut Faults) -> Vec<(Position, String)> {
    let mut evaluator = Evaluator {
        program,
        records,
        faults,
        dumps: Vec::new(),
        bindings: Vec::new(),
        statics: FxHashMap::default(),
        instances: FxHashMap::default(),
        unresolved: FxHashMap::default(),
        open: Vec::new(),
        extras: Vec::new(),
        defsets: Vec::new(),
        anonymous_count: 0,
        depth: 0,
        steps: 0,
        step_limit: 0,
    };
    for statement in &program.statements {
        evaluator.step_limit = limits::STEPS.min(evaluator.steps + limits::STATEMENT_STEPS);
        if let Err(fault) = evaluator.block(std::slice::from_ref(statement), Scope::default()) {
            evaluator.faults.push(*fault);
        }
    }
    evaluator.dumps
}

struct Evaluator<'a> {
    program: &'a Program,
    records: &'a mut Records,
    faults: &'a mut Faults,
    dumps: Vec<(Position, String)>,
    /// A stack. No value refers to a binding, so each construct drops the ones that it made.
    bindings: Vec<Binding<'a>>,
    statics: FxHashMap<VariableId, Value>,
    /// The same class with the same arguments is the same record.
    instances: FxHashMap<(usize, Vec<Option<Value>>), RecordId>,
    /// Why fields of anonymous records have no value. It is an error only if they are read.
    unresolved: FxHashMap<(RecordId, Symbol), Box<Fault>>,
    /// The records being built, innermost last.
    open: Vec<OpenRecord<'a>>,
    /// What the running `defm`s add to each record, innermost last.
    extras: Vec<(&'a [Item], Scope)>,
    defsets: Vec<Vec<Value>>,
    anonymous_count: usize,
    depth: usize,
    steps: usize,
    step_limit: usize,
}

/// Where an expression finds its variables and fields.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// The innermost variable, as an index of `bindings`.
    variable: Option<u32>,
    /// An index of `open`.
    record: Option<u32>,
}

fn fail<T>(at: Position, message: impl Into<String>) -> Result<T> {
    Err(Fault::new(ErrorKind::Evaluation, at, message))
}

impl<'a> Evaluator<'a> {
    fn spend(&mut self, steps: usize, at: Position) -> Result<()> {
        self.steps += steps;
        match self.step_limit {
            limit if self.steps <= limit => Ok(()),
            limits::STEPS => Err(Fault::limit(at, "the work for this input", limits::STEPS)),
            _ => Err(Fault::limit(at, "the work for this statement", limits::STATEMENT_STEPS)),
        }
    }

    fn nested<T>(&mut self, at: Position, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(1, at)?;
        if self.depth >= limits::RECURSION {
            return Err(Fault::limit(at, "recursion", limits::RECURSION));
        }
        self.depth += 1;
        let result = limits::with_stack(|| run(self));
        self.depth -= 1;
        result
    }

    /// Reports a failed statement and goes on. Only running out of steps ends the block.
    fn block(&mut self, statements: &'a [Statement], mut scope: Scope) -> Result<()> {
        let mark = self.bindings.len();
        let result = statements.iter().try_for_each(|statement| {
            match self.nested(statement.at, |this| this.statement(statement, &mut scope)) {
                Err(fault) if self.steps <= self.step_limit => {
                    self.faults.push(*fault);
                    self.spend(16, statement.at)
                }
                result => result,
            }
        });
        self.bindings.truncate(mark);
        result
    }

    fn statement(&mut self, statement: &'a Statement, scope: &mut Scope) -> Result<()> {
        let at = statement.at;
        match &statement.kind {
            StatementKind::Def { name, body } => {
                let name = name.as_ref().map(|name| self.text(name, *scope)).transpose()?;
                let id = self.build(name, at, |this, record| {
                    this.apply(body, Scope { record, ..*scope })?;
                    for index in (0..this.extras.len()).rev() {
                        let (items, scope) = this.extras[index];
                        this.apply(items, Scope { record, ..scope })?;
                    }
                    Ok(())
                })?;
                self.defsets.iter_mut().for_each(|members| members.push(Value::Record(id)));
                self.spend(self.defsets.len(), at)?;
            }
            StatementKind::Defm { name, multiclasses, extra } => {
                let name = Value::String(self.text(name, *scope)?);
                self.extras.push((extra, *scope));
                let result = multiclasses.iter().try_for_each(|reference| {
                    let multiclass = &self.program.multiclasses[reference.index];
                    let inner = self.bind(Scope::default(), multiclass.name, State::Done(name.clone()));
                    let inner = self.bind_arguments(&multiclass.parameters, reference, *scope, inner)?;
                    self.block(&multiclass.body, inner)
                });
                self.extras.pop();
                result?;
            }
            StatementKind::Defset(variable, ty, body) => {
                self.defsets.push(Vec::new());
                let result = self.block(body, *scope);
                let members = Value::List(self.defsets.pop().unwrap_or_default().into());
                result?;
                let members = self.convert(members, ty, at)?;
                self.statics.insert(*variable, members);
            }
            StatementKind::Defvar(variable, value) => {
                *scope = self.bind(*scope, *variable, Thunk::pending(value, *scope, None));
            }
            StatementKind::Static(variable, value) => {
                let value = self.evaluate(value, *scope)?;
                self.statics.insert(*variable, value);
            }
            StatementKind::Foreach(variable, list, body) => {
                for element in self.list(list, *scope)?.iter() {
                    let inner = self.bind(*scope, *variable, State::Done(element.clone()));
                    self.block(body, inner)?;
                    self.bindings.pop();
                }
            }
            StatementKind::If(condition, then, otherwise) => {
                let holds = self.int(condition, *scope)? != 0;
                self.block(if holds { then } else { otherwise }, *scope)?;
            }
            StatementKind::Block(body) => self.block(body, *scope)?,
            StatementKind::Check(check) => self.check(check, *scope)?,
        }
        Ok(())
    }

    fn check(&mut self, check: &'a Check, scope: Scope) -> Result<()> {
        match check {
            Check::Assert { condition, message } => {
                if self.int(condition, scope)? == 0 {
                    let message = format!("assertion failed: {}", self.message(message, scope)?);
                    let mut fault = Fault::new(ErrorKind::Assertion, condition.at, message);
                    fault.record = scope.record.map(|index| self.describe(self.open[index as usize].id));
                    self.faults.push(*fault);
                }
            }
            Check::Dump(message) => {
                let text = self.message(message, scope)?;
                if self.dumps.len() < limits::ERRORS {
                    self.dumps.push((message.at, text));
                }
            }
        }
        Ok(())
    }

    fn message(&mut self, message: &'a Expr, scope: Scope) -> Result<String> {
        let value = self.evaluate(message, scope)?;
        let text = value.as_str().map_or_else(|| self.records.represent(&value), str::to_owned);
        self.spend(text.len() / 16, message.at).map(|()| text)
    }

    fn describe(&self, id: RecordId) -> (String, Position) {
        let data = &self.records.data[id.0 as usize];
        (data.name[..data.name.floor_char_boundary(limits::MESSAGE_BYTES)].to_owned(), data.position)
    }
}
