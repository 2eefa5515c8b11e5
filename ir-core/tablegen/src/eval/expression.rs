//! Evaluates expressions, other than the operators that take plain values.

use std::sync::Arc;

use super::instantiate::State;
use super::{Evaluator, Scope, fail};
use crate::ast::{Expr, ExprKind, Slice, Type, VariableId};
use crate::error::Result;
use crate::source::Position;
use crate::{Dag, DagArg, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn evaluate(&mut self, expr: &'a Expr, scope: Scope) -> Result<Value> {
        match &expr.kind {
            ExprKind::Literal(value) => self.spend(1, expr.at).map(|()| value.clone()),
            ExprKind::Local(variable) if let Some(value) = self.known(*variable, scope) => {
                self.spend(1, expr.at).map(|()| value)
            }
            _ => self.nested(expr.at, |this| this.compute(expr, scope)),
        }
    }

    pub(super) fn int(&mut self, expr: &'a Expr, scope: Scope) -> Result<i64> {
        let value = self.evaluate(expr, scope)?;
        self.to_int(&value, expr.at)
    }

    pub(super) fn text(&mut self, expr: &'a Expr, scope: Scope) -> Result<Arc<str>> {
        let value = self.evaluate(expr, scope)?;
        self.to_text(&value, expr.at)
    }

    pub(super) fn list(&mut self, expr: &'a Expr, scope: Scope) -> Result<Arc<[Value]>> {
        match self.evaluate(expr, scope)? {
            Value::List(items) => Ok(items),
            other => self.mismatch(&other, "a list", expr.at),
        }
    }

    fn all(&mut self, exprs: &'a [Expr], scope: Scope) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.evaluate(expr, scope)?);
        }
        Ok(values)
    }

    fn with(&mut self, variables: &[(VariableId, &Value)], body: &'a Expr, mut scope: Scope) -> Result<Value> {
        let mark = self.bindings.len();
        for &(variable, value) in variables {
            scope = self.bind(scope, variable, State::Done(value.clone()));
        }
        let result = self.evaluate(body, scope);
        self.bindings.truncate(mark);
        result
    }

    fn compute(&mut self, expr: &'a Expr, scope: Scope) -> Result<Value> {
        let at = expr.at;
        let this = scope.record.map(|index| self.open[index as usize].id);
        match &expr.kind {
            ExprKind::Literal(value) => Ok(value.clone()),
            ExprKind::Local(variable) => self.local(*variable, scope, at),
            ExprKind::Static(variable) | ExprKind::Global(_, Some(variable)) => match self.statics.get(variable) {
                Some(value) => Ok(value.clone()),
                None => fail(at, "this variable's definition failed"),
            },
            ExprKind::Global(name, None) => self.record_named(name, at).map(Value::Record),
            ExprKind::Field(name) => match this {
                Some(id) => self.field(id, *name, at),
                None => fail(at, "a field is used outside a record"),
            },
            ExprKind::RecordName => self.to_text(&this.map_or(Value::Unset, Value::Record), at).map(Value::String),
            ExprKind::FreshName => Ok(Value::String(self.fresh_name())),
            ExprKind::List(items, ty) => {
                let mut items = self.all(items, scope)?;
                if let Some(ty) = ty {
                    items = items.into_iter().map(|item| self.convert(item, ty, at)).collect::<Result<_>>()?;
                }
                self.new_list(items, at)
            }
            ExprKind::Bits(parts) => {
                let mut bits = Vec::new();
                for part in self.all(parts, scope)?.into_iter().rev() {
                    match part {
                        Value::Bits(more) => bits.extend(more.iter()),
                        single => bits.push(self.convert(single, &Type::Bit, at)?.as_bool()),
                    }
                    self.check_length(bits.len(), at)?;
                }
                self.admit(Value::Bits(bits.into()), at)
            }
            ExprKind::Dag(parts) => {
                let operator = self.evaluate(&parts[0].0, scope)?;
                let args = parts[1..]
                    .iter()
                    .map(|(value, name)| Ok(DagArg { value: self.evaluate(value, scope)?, name: name.clone() }))
                    .collect::<Result<_>>()?;
                self.new_dag(Dag { operator, name: parts[0].1.clone(), args }, at)
            }
            ExprKind::Instance(reference) => self.instance(reference, scope).map(Value::Record),
            ExprKind::Access(record, name) => match self.evaluate(record, scope)? {
                Value::Record(id) => self.field(id, *name, at),
                other => self.mismatch(&other, "a record", at),
            },
            ExprKind::Index(list, index) => {
                let list = self.list(list, scope)?;
                match self.evaluate(index, scope)? {
                    Value::List(indices) => self.select(&list, &indices, at).and_then(|items| self.new_list(items, at)),
                    index => self.element(&list, &index, at).cloned(),
                }
            }
            ExprKind::ListSlice(list, slices) => {
                let (list, indices) = (self.list(list, scope)?, self.indices(slices, scope)?);
                self.new_list(self.select(&list, &indices, at)?, at)
            }
            ExprKind::BitSlice(value, slices) => {
                let bits = match self.evaluate(value, scope)? {
                    Value::Bits(bits) => bits,
                    other => crate::value::bits_of(self.to_int(&other, at)?, 64),
                };
                let indices = self.indices(slices, scope)?;
                Ok(Value::Bits(self.select(&bits, &indices, at)?.into_iter().rev().collect()))
            }
            ExprKind::Ranges(slices) => Ok(Value::List(self.indices(slices, scope)?.into())),
            ExprKind::Paste(pieces) => self.paste(pieces, scope, at),
            ExprKind::Cond(cases) => {
                for (condition, result) in cases {
                    if self.int(condition, scope)? != 0 {
                        return self.evaluate(result, scope);
                    }
                }
                fail(at, "no condition of this !cond holds")
            }
            ExprKind::Foreach(variable, operands) => match self.evaluate(&operands[0], scope)? {
                Value::Dag(dag) => self.map_dag(&dag, *variable, &operands[1], scope),
                Value::List(items) => {
                    let items = items.iter().map(|item| self.with(&[(*variable, item)], &operands[1], scope));
                    let items = items.collect::<Result<Vec<_>>>()?;
                    self.new_list(items, at)
                }
                other => self.mismatch(&other, "a list or dag", at),
            },
            ExprKind::Filter(variable, operands) => {
                let mut kept = Vec::new();
                for item in self.list(&operands[0], scope)?.iter() {
                    let keep = self.with(&[(*variable, item)], &operands[1], scope)?;
                    if self.to_int(&keep, at)? != 0 {
                        kept.push(item.clone());
                    }
                }
                self.new_list(kept, at)
            }
            ExprKind::Foldl { accumulator, element, operands } => {
                let start = self.evaluate(&operands[0], scope)?;
                self.list(&operands[1], scope)?.iter().try_fold(start, |sum, item| {
                    self.with(&[(*accumulator, &sum), (*element, item)], &operands[2], scope)
                })
            }
            ExprKind::Operator(name, ty, operands) => {
                let operands = self.all(operands, scope)?;
                let name = self.records.symbols.text(*name).clone();
                self.operator(&name, ty.as_ref(), &operands, at)
            }
        }
    }

    fn paste(&mut self, pieces: &'a [Expr], scope: Scope, at: Position) -> Result<Value> {
        let mut values = Vec::with_capacity(pieces.len());
        for piece in pieces {
            values.push(match (&piece.kind, values.first()) {
                (_, None | Some(Value::List(_))) => self.evaluate(piece, scope)?,
                (ExprKind::Global(name, _), _) => Value::String(name.clone()),
                _ => self.evaluate(piece, scope)?,
            });
        }
        match values.first() {
            Some(Value::List(_)) => self.concatenate(&values, at),
            _ => self.join(&values, "", at),
        }
    }

    /// `!foreach` on a dag maps its operator and, at any depth, its arguments.
    fn map_dag(&mut self, dag: &Dag, variable: VariableId, body: &'a Expr, scope: Scope) -> Result<Value> {
        let mut mapped = dag.clone();
        mapped.operator = self.with(&[(variable, &dag.operator)], body, scope)?;
        for arg in &mut mapped.args {
            arg.value = match &arg.value {
                Value::Dag(inner) => self.nested(body.at, |this| this.map_dag(inner, variable, body, scope))?,
                value => self.with(&[(variable, value)], body, scope)?,
            };
        }
        self.new_dag(mapped, body.at)
    }

    pub(super) fn indices(&mut self, slices: &'a [Slice], scope: Scope) -> Result<Vec<Value>> {
        let mut indices = Vec::new();
        for Slice { first, last } in slices {
            let at = first.at;
            match (self.evaluate(first, scope)?, last) {
                (Value::List(items), None) => indices.extend_from_slice(&items),
                (first, _) => {
                    let first = self.to_int(&first, at)?;
                    let last = last.as_ref().map_or(Ok(first), |last| self.int(last, scope))?;
                    let step = if first <= last { 1 } else { -1 };
                    indices.extend(self.range(first, i128::from(last) + i128::from(step), step, at)?);
                }
            }
            self.check_length(indices.len(), at)?;
            self.spend(indices.len(), at)?;
        }
        Ok(indices)
    }

    pub(super) fn index(&self, length: usize, index: &Value, at: Position) -> Result<usize> {
        let index = self.to_int(index, at)?;
        match usize::try_from(index) {
            Ok(index) if index < length => Ok(index),
            _ => fail(at, format!("index {index} is out of range for a length of {length}"))
                .map_err(|fault| fault.unresolved_if(true)),
        }
    }

    fn element<'v, T>(&self, items: &'v [T], index: &Value, at: Position) -> Result<&'v T> {
        Ok(&items[self.index(items.len(), index, at)?])
    }

    fn select<T: Clone>(&self, items: &[T], indices: &[Value], at: Position) -> Result<Vec<T>> {
        indices.iter().map(|index| self.element(items, index, at).cloned()).collect()
    }
}
