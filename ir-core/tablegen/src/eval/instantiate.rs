//! Builds records from classes, and evaluates bindings on demand.

use std::sync::Arc;

use super::{Evaluator, Scope, fail};
use crate::ast::{Check, Expr, Item, LetMode, Parameter, Reference, Type, VariableId};
use crate::error::Result;
use crate::record::RecordData;
use crate::source::Position;
use crate::symbol::Symbol;
use crate::{RecordId, Value};

/// A variable or a field's value.
pub struct Binding<'a> {
    /// `None` for a field.
    variable: Option<VariableId>,
    outer: Option<u32>,
    state: State<'a>,
}

pub enum State<'a> {
    Pending(Thunk<'a>),
    Running,
    Done(Value),
}

#[derive(Clone, Copy)]
pub struct Thunk<'a> {
    value: &'a Expr,
    scope: Scope,
    ty: Option<&'a Type>,
    /// For a `let` that changes part of a field: how, and the binding of the earlier value.
    update: Option<(&'a LetMode, u32)>,
}

impl<'a> Thunk<'a> {
    pub fn pending(value: &'a Expr, scope: Scope, ty: Option<&'a Type>) -> State<'a> {
        State::Pending(Thunk { value, scope, ty, update: None })
    }
}

pub struct OpenRecord<'a> {
    pub id: RecordId,
    /// Whether it comes from `Class<arguments>` in a value.
    is_instance: bool,
    /// Each field's name, binding and type.
    fields: Vec<(Symbol, u32, &'a Type)>,
    checks: Vec<(&'a Check, Scope)>,
}

impl<'a> Evaluator<'a> {
    fn push(&mut self, variable: Option<VariableId>, outer: Option<u32>, state: State<'a>) -> u32 {
        self.bindings.push(Binding { variable, outer, state });
        self.bindings.len() as u32 - 1
    }

    pub(super) fn bind(&mut self, scope: Scope, variable: VariableId, state: State<'a>) -> Scope {
        self.steps += 1;
        Scope { variable: Some(self.push(Some(variable), scope.variable, state)), ..scope }
    }

    fn find(&mut self, variable: VariableId, scope: Scope) -> Option<u32> {
        let mut index = scope.variable?;
        while self.bindings[index as usize].variable != Some(variable) {
            self.steps += usize::from(index % 8 == 0);
            index = self.bindings[index as usize].outer?;
        }
        Some(index)
    }

    /// A variable's value, if that takes no evaluation.
    pub(super) fn known(&mut self, variable: VariableId, scope: Scope) -> Option<Value> {
        let index = self.find(variable, scope)?;
        match &self.bindings[index as usize].state {
            State::Done(value) => Some(value.clone()),
            _ => None,
        }
    }

    pub(super) fn local(&mut self, variable: VariableId, scope: Scope, at: Position) -> Result<Value> {
        match self.find(variable, scope) {
            Some(index) => self.force(index, at),
            None => fail(at, "this variable has no value here"),
        }
    }

    fn force(&mut self, index: u32, at: Position) -> Result<Value> {
        let state = &mut self.bindings[index as usize].state;
        let thunk = match state {
            State::Done(value) => return Ok(value.clone()),
            State::Running => return fail(at, "this value depends on itself"),
            State::Pending(thunk) => *thunk,
        };
        *state = State::Running;
        let result = self.run_thunk(thunk);
        self.bindings[index as usize].state = match &result {
            Ok(value) => State::Done(value.clone()),
            Err(_) => State::Pending(thunk),
        };
        result
    }

    fn run_thunk(&mut self, thunk: Thunk<'a>) -> Result<Value> {
        let at = thunk.value.at;
        let mut value = self.evaluate(thunk.value, thunk.scope)?;
        if let Some((mode, earlier)) = thunk.update {
            let earlier = self.nested(at, |this| this.force(earlier, at))?;
            value = match mode {
                LetMode::Bits(slices) => {
                    let indices = self.indices(slices, thunk.scope)?;
                    self.set_bits(&earlier, &indices, value, at)?
                }
                LetMode::Append if !earlier.is_unset() => self.concatenate(&[earlier, value], at)?,
                LetMode::Prepend if !earlier.is_unset() => self.concatenate(&[value, earlier], at)?,
                _ => value,
            };
        }
        match thunk.ty {
            Some(ty) => self.convert(value, ty, at),
            None => Ok(value),
        }
    }

    fn field_slot(&mut self, record: usize, name: Symbol) -> Option<usize> {
        let fields = &self.open[record].fields;
        self.steps += fields.len() / 32;
        fields.iter().position(|field| field.0 == name)
    }

    /// A field of any record, which may still be open.
    pub(super) fn field(&mut self, id: RecordId, name: Symbol, at: Position) -> Result<Value> {
        if let Ok(record) = self.open.binary_search_by_key(&id, |record| record.id) {
            if let Some(slot) = self.field_slot(record, name) {
                return self.force(self.open[record].fields[slot].1, at);
            }
        } else {
            let data = &self.records.data[id.0 as usize];
            self.steps += data.fields.len() / 32;
            if let Some(value) = data.field(name) {
                if value.is_unset()
                    && let Some(fault) = self.unresolved.get(&(id, name))
                {
                    return Err(fault.clone());
                }
                return Ok(value.clone());
            }
        }
        self.no_field(id, name, at)
    }

    fn no_field<T>(&self, id: RecordId, name: Symbol, at: Position) -> Result<T> {
        fail(at, format!("'{}' has no field '{}'", self.describe(id).0, self.records.symbols.text(name)))
    }

    pub(super) fn fresh_name(&mut self) -> Arc<str> {
        loop {
            let name = format!("anonymous_{}", self.anonymous_count);
            self.anonymous_count += 1;
            if !self.records.by_name.contains_key(&*name) {
                return name.into();
            }
        }
    }

    /// Defines a record, to which `fill` applies classes and items.
    pub(super) fn build(
        &mut self,
        name: Option<Arc<str>>,
        at: Position,
        fill: impl FnOnce(&mut Self, Option<u32>) -> Result<()>,
    ) -> Result<RecordId> {
        let anonymous = name.is_none();
        let name = name.unwrap_or_else(|| self.fresh_name());
        self.spend(16 + name.len() / 16, at)?;
        if self.records.by_name.contains_key(&name) {
            return fail(at, format!("'{name}' is already defined"));
        }
        let id = RecordId(self.records.data.len() as u32);
        // A record can refer to itself.
        self.records.by_name.insert(name.clone(), id);
        let (superclasses, fields) = (Vec::new(), Vec::new());
        self.records.data.push(RecordData { name: name.clone(), anonymous, position: at, superclasses, fields });
        let (mark, record) = (self.bindings.len(), self.open.len());
        self.open.push(OpenRecord { id, is_instance: false, fields: Vec::with_capacity(16), checks: Vec::new() });
        let result = fill(self, Some(record as u32)).and_then(|()| self.finish(record, at));
        self.open.pop();
        self.bindings.truncate(mark);
        match result {
            Ok(fields) => {
                self.records.data[id.0 as usize].fields = fields;
                self.records.order.push(id);
                Ok(id)
            }
            Err(mut fault) => {
                self.records.by_name.remove(&name);
                fault.record = Some(self.describe(id));
                Err(fault)
            }
        }
    }

    fn finish(&mut self, record: usize, at: Position) -> Result<Vec<(Symbol, Value)>> {
        let mut fields = Vec::with_capacity(self.open[record].fields.len());
        while let Some(&(name, binding, _)) = self.open[record].fields.get(fields.len()) {
            let value = match self.force(binding, at) {
                Err(fault) if fault.unresolved && self.open[record].is_instance => {
                    self.spend(16, at)?;
                    self.unresolved.insert((self.open[record].id, name), fault);
                    Value::Unset
                }
                result => result?,
            };
            fields.push((name, value));
        }
        for (check, scope) in std::mem::take(&mut self.open[record].checks) {
            self.check(check, scope)?;
        }
        Ok(fields)
    }

    /// Applies `items` to the scope's record. Nothing is evaluated yet.
    pub(super) fn apply(&mut self, items: &'a [Item], mut scope: Scope) -> Result<()> {
        let Some(record) = scope.record.map(|index| index as usize) else { return Ok(()) };
        self.steps += items.len();
        for item in items {
            match item {
                Item::Inherit(reference) => self.nested(reference.at, |this| {
                    let class = &this.program.classes[reference.index];
                    let inner = Scope { variable: None, ..scope };
                    let inner = this.bind_arguments(&class.parameters, reference, scope, inner)?;
                    this.inherit(reference.index, record, inner)
                })?,
                Item::Field(name, ty, value) => {
                    let slot = self.field_slot(record, *name);
                    let ty = slot.map_or(ty, |slot| self.open[record].fields[slot].2);
                    let binding = self.push(None, None, Thunk::pending(value, scope, Some(ty)));
                    match slot {
                        Some(slot) => self.open[record].fields[slot].1 = binding,
                        None => self.open[record].fields.push((*name, binding, ty)),
                    }
                }
                Item::Let(binding) => {
                    let Some(slot) = self.field_slot(record, binding.field) else {
                        return self.no_field(self.open[record].id, binding.field, binding.value.at);
                    };
                    let (_, earlier, ty) = self.open[record].fields[slot];
                    let update = (!matches!(binding.mode, LetMode::Replace)).then_some((&binding.mode, earlier));
                    let thunk = Thunk { value: &binding.value, scope, ty: Some(ty), update };
                    self.open[record].fields[slot].1 = self.push(None, None, State::Pending(thunk));
                }
                Item::Defvar(variable, value) => {
                    scope = self.bind(scope, *variable, Thunk::pending(value, scope, None));
                }
                Item::Check(check) => self.open[record].checks.push((check, scope)),
            }
        }
        Ok(())
    }

    /// Applies a class whose arguments `scope` binds.
    fn inherit(&mut self, class: usize, record: usize, scope: Scope) -> Result<()> {
        let class = &self.program.classes[class];
        let id = self.open[record].id.0 as usize;
        self.apply(&class.body, scope)?;
        let superclasses = &mut self.records.data[id].superclasses;
        self.steps += superclasses.len() / 32;
        if !superclasses.contains(&class.name) {
            superclasses.push(class.name);
        }
        Ok(())
    }

    fn check_arguments(&mut self, parameters: &[Parameter], reference: &Reference) -> Result<()> {
        let Some(rest) = parameters.get(reference.positional.len()..) else {
            return fail(reference.at, format!("too many template arguments: at most {} are taken", parameters.len()));
        };
        self.spend(reference.named.len() * parameters.len() / 8, reference.at)?;
        for (index, (name, value)) in reference.named.iter().enumerate() {
            let repeated = reference.named[..index].iter().any(|(earlier, _)| earlier == name);
            if repeated || rest.iter().all(|parameter| parameter.name != *name) {
                let name = self.records.symbols.text(*name);
                return fail(value.at, format!("template argument '{name}' is unknown or given twice"));
            }
        }
        Ok(())
    }

    /// Binds a parameter to its argument, or else to its default.
    fn bind_parameter(
        &mut self,
        scope: Scope,
        parameter: &'a Parameter,
        given: Option<State<'a>>,
        at: Position,
    ) -> Result<Scope> {
        let default = || Some(Thunk::pending(parameter.default.as_ref()?, scope, Some(&parameter.ty)));
        match given.or_else(default) {
            Some(state) => Ok(self.bind(scope, parameter.variable, state)),
            None => fail(at, format!("template argument '{}' has no value", self.records.symbols.text(parameter.name))),
        }
    }

    pub(super) fn bind_arguments(
        &mut self,
        parameters: &'a [Parameter],
        reference: &'a Reference,
        caller: Scope,
        mut scope: Scope,
    ) -> Result<Scope> {
        self.check_arguments(parameters, reference)?;
        for (index, parameter) in parameters.iter().enumerate() {
            let given = argument(reference, index, parameter);
            let given = given.map(|value| Thunk::pending(value, caller, Some(&parameter.ty)));
            scope = self.bind_parameter(scope, parameter, given, reference.at)?;
        }
        Ok(scope)
    }

    /// The anonymous record for `Class<arguments>`.
    pub(super) fn instance(&mut self, reference: &'a Reference, caller: Scope) -> Result<RecordId> {
        let parameters = &self.program.classes[reference.index].parameters;
        self.check_arguments(parameters, reference)?;
        let mut arguments = Vec::with_capacity(parameters.len());
        for (index, parameter) in parameters.iter().enumerate() {
            let given = argument(reference, index, parameter).map(|given| {
                let value = self.evaluate(given, caller)?;
                let value = self.convert(value, &parameter.ty, given.at)?;
                self.admit(value, given.at)
            });
            arguments.push(given.transpose()?);
        }
        self.steps += arguments.len();
        let key = (reference.index, arguments);
        if let Some(&id) = self.instances.get(&key) {
            return Ok(id);
        }
        let id = self.build(None, reference.at, |this, record| {
            let mut scope = Scope { variable: None, record };
            for (parameter, given) in parameters.iter().zip(&key.1) {
                scope = this.bind_parameter(scope, parameter, given.clone().map(State::Done), reference.at)?;
            }
            let record = this.open.len() - 1;
            this.open[record].is_instance = true;
            this.inherit(reference.index, record, scope)
        })?;
        self.instances.insert(key, id);
        Ok(id)
    }
}

fn argument<'a>(reference: &'a Reference, index: usize, parameter: &Parameter) -> Option<&'a Expr> {
    let named = || reference.named.iter().find(|(name, _)| *name == parameter.name);
    reference.positional.get(index).or_else(|| Some(&named()?.1))
}
