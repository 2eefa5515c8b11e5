//! Converts values between types, and builds new ones within the limits on size.

use std::sync::Arc;

use super::{Evaluator, fail};
use crate::ast::Type;
use crate::error::{Fault, Result};
use crate::source::Position;
use crate::value::bits_of;
use crate::{Dag, RecordId, Value, limits};

/// Counts the elements and text in `value`, stopping early past a limit. `false` if it nests too deep.
fn measure(value: &Value, depth: usize, elements: &mut usize, bytes: &mut usize) -> bool {
    *elements += 1;
    if depth > limits::NESTING || *elements > limits::ELEMENTS {
        return depth <= limits::NESTING;
    }
    match value {
        Value::String(text) | Value::Code(text) => *bytes += text.len(),
        Value::Bits(bits) => *elements += bits.len(),
        Value::List(items) => return items.iter().all(|item| measure(item, depth + 1, elements, bytes)),
        Value::Dag(dag) => {
            *bytes += dag.args.iter().flat_map(|arg| &arg.name).chain(&dag.name).map(|name| name.len()).sum::<usize>();
            let mut parts = dag.args.iter().map(|arg| &arg.value).chain([&dag.operator]);
            return parts.all(|part| measure(part, depth + 1, elements, bytes));
        }
        _ => {}
    }
    true
}

impl Evaluator<'_> {
    pub(super) fn mismatch<T>(&mut self, value: &Value, expected: &str, at: Position) -> Result<T> {
        let fault = self.wrong_type(value, expected, at);
        self.steps += fault.message.len();
        Err(fault)
    }

    fn wrong_type(&self, value: &Value, expected: &str, at: Position) -> Box<Fault> {
        let found = self.records.print_within(value, 200);
        Fault::new(crate::ErrorKind::Evaluation, at, format!("expected {expected}, found {found}"))
            .unresolved_if(value.is_unset())
    }

    pub(super) fn to_int(&self, value: &Value, at: Position) -> Result<i64> {
        value.as_int().ok_or_else(|| self.wrong_type(value, "an integer", at))
    }

    /// What `!cast<string>` gives.
    pub(super) fn to_text(&self, value: &Value, at: Position) -> Result<Arc<str>> {
        match value {
            Value::String(text) | Value::Code(text) => Ok(text.clone()),
            Value::Record(id) => Ok(self.records.data[id.0 as usize].name.clone()),
            _ => value.as_int().map(|int| int.to_string().into()).ok_or_else(|| self.wrong_type(value, "a string", at)),
        }
    }

    pub(super) fn record_named(&self, name: &str, at: Position) -> Result<RecordId> {
        self.records.by_name.get(name).map_or_else(|| fail(at, format!("'{name}' is not defined")), |&id| Ok(id))
    }

    /// Whether `value` is of type `ty` as it stands.
    pub(super) fn conforms(&self, value: &Value, ty: &Type) -> bool {
        match (value, ty) {
            (Value::Bits(bits), Type::Bits(width)) => bits.len() == *width,
            (_, Type::Bits(_)) => false,
            (Value::Record(id), Type::Class(class)) => self.records.data[id.0 as usize].is_a(*class),
            (Value::List(items), Type::List(element)) => items.iter().all(|item| self.conforms(item, element)),
            (Value::Unset, _)
            | (Value::Bit(_), Type::Bit)
            | (Value::Int(_), Type::Int)
            | (Value::String(_) | Value::Code(_), Type::String)
            | (Value::Dag(_), Type::Dag) => true,
            _ => false,
        }
    }

    pub(super) fn convert(&mut self, value: Value, ty: &Type, at: Position) -> Result<Value> {
        match (&value, ty) {
            (Value::List(items), _) => self.spend(items.len() / 4, at)?,
            (_, Type::Bits(width)) => self.spend(width / 8, at)?,
            _ => {}
        }
        if self.conforms(&value, ty) {
            return Ok(value);
        }
        let fits = |int: i64, width: usize| width >= 64 || int >> width == 0 || width > 0 && int >> (width - 1) == -1;
        match (&value, value.as_int(), ty) {
            (Value::Unset, _, Type::Bits(width)) => Ok(Value::Bits(vec![None; *width].into())),
            (Value::Bits(bits), _, Type::Bit) if bits.len() == 1 => Ok(bits[0].map_or(Value::Unset, Value::Bit)),
            (Value::Int(_), Some(int @ (0 | 1)), Type::Bit) => Ok(Value::Bit(int == 1)),
            (_, Some(int), Type::Int) => Ok(Value::Int(int)),
            (Value::Int(_) | Value::Bit(_), Some(int), Type::Bits(width)) if fits(int, *width) => {
                Ok(Value::Bits(bits_of(int, *width)))
            }
            (Value::List(items), _, Type::List(element)) => {
                let items = items.iter().map(|item| self.convert(item.clone(), element, at));
                let items = items.collect::<Result<Vec<_>>>()?;
                self.new_list(items, at)
            }
            _ => self.mismatch(&value, &format!("a value of type '{}'", self.type_name(ty)), at),
        }
    }

    fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Bit => "bit".into(),
            Type::Bits(width) => format!("bits<{width}>"),
            Type::Int => "int".into(),
            Type::String => "string".into(),
            Type::Dag => "dag".into(),
            Type::List(element) => format!("list<{}>", self.type_name(element)),
            Type::Class(name) => self.records.symbols.text(*name).to_string(),
        }
    }

    /// `let field{indices} = value`
    pub(super) fn set_bits(&mut self, field: &Value, indices: &[Value], value: Value, at: Position) -> Result<Value> {
        let (Value::Bits(old), Value::Bits(new)) = (field, self.convert(value, &Type::Bits(indices.len()), at)?) else {
            return self.mismatch(field, "bits", at);
        };
        let mut bits = old.to_vec();
        for (index, bit) in indices.iter().rev().zip(new.iter()) {
            bits[self.index(old.len(), index, at)?] = *bit;
        }
        Ok(Value::Bits(bits.into()))
    }

    pub(super) fn check_length(&self, length: usize, at: Position) -> Result<()> {
        if length > limits::ELEMENTS {
            return Err(Fault::limit(at, "the number of elements", limits::ELEMENTS));
        }
        Ok(())
    }

    /// Accounts for text that is about to be built.
    pub(super) fn reserve_text(&mut self, bytes: usize, at: Position) -> Result<()> {
        if bytes > limits::STRING_BYTES {
            return Err(Fault::limit(at, "the length of the text", limits::STRING_BYTES));
        }
        self.spend(bytes / 16, at)
    }

    /// Checks a value against the limits, as if nothing in it were shared, so that walking it is cheap.
    pub(super) fn admit(&mut self, value: Value, at: Position) -> Result<Value> {
        self.weigh(&value, at).map(|()| value)
    }

    pub(super) fn weigh(&mut self, value: &Value, at: Position) -> Result<()> {
        let (mut elements, mut bytes) = (0, 0);
        let shallow = measure(value, 0, &mut elements, &mut bytes);
        self.spend(elements, at)?;
        if !shallow {
            return Err(Fault::limit(at, "nesting", limits::NESTING));
        }
        self.check_length(elements, at)?;
        self.reserve_text(bytes, at)
    }

    pub(super) fn new_list(&mut self, items: impl IntoIterator<Item = Value>, at: Position) -> Result<Value> {
        self.admit(Value::List(items.into_iter().collect()), at)
    }

    pub(super) fn new_dag(&mut self, dag: Dag, at: Position) -> Result<Value> {
        self.admit(Value::Dag(Arc::new(dag)), at)
    }

    /// The integers from `start` up or down to `end`, which is left out. `step` is not zero.
    pub(super) fn range(&self, start: i64, end: i128, step: i64, at: Position) -> Result<Vec<Value>> {
        let (start, step) = (i128::from(start), i128::from(step));
        let count = ((end - start + step - step.signum()) / step).max(0);
        self.check_length(usize::try_from(count).unwrap_or(usize::MAX), at)?;
        Ok((0..count).map(|index| Value::Int((start + index * step) as i64)).collect())
    }

    /// Joins values as text. The result is code if any of them is.
    pub(super) fn join(&mut self, values: &[Value], separator: &str, at: Position) -> Result<Value> {
        let known: usize = values.iter().map(|value| value.as_str().map_or(4, str::len) + separator.len()).sum();
        self.reserve_text(known, at)?;
        let mut text = String::with_capacity(known);
        for (index, value) in values.iter().enumerate() {
            text.push_str(if index == 0 { "" } else { separator });
            if let Some(piece) = value.as_str() {
                text.push_str(piece);
            } else {
                let piece = self.to_text(value, at)?;
                self.reserve_text(text.len() + piece.len(), at)?;
                text.push_str(&piece);
            }
        }
        let is_code = values.iter().any(|value| matches!(value, Value::Code(_)));
        Ok(if is_code { Value::Code(text.into()) } else { Value::String(text.into()) })
    }

    /// Concatenates lists, dags or strings, going by the first of them.
    pub(super) fn concatenate(&mut self, values: &[Value], at: Position) -> Result<Value> {
        match values {
            [Value::List(_), ..] => {
                let mut items = Vec::new();
                for value in values {
                    let Value::List(more) = value else { return self.mismatch(value, "a list", at) };
                    items.extend_from_slice(more);
                    self.check_length(items.len(), at)?;
                }
                self.new_list(items, at)
            }
            [Value::Dag(first), rest @ ..] => {
                let mut dag = Dag::clone(first);
                for value in rest {
                    let Value::Dag(more) = value else { return self.mismatch(value, "a dag", at) };
                    if dag.operator.is_unset() {
                        dag.operator = more.operator.clone();
                    } else if !more.operator.is_unset() && more.operator != dag.operator {
                        return fail(at, "the concatenated dags have different operators");
                    }
                    dag.name = dag.name.or_else(|| more.name.clone());
                    dag.args.extend_from_slice(&more.args);
                    self.check_length(dag.args.len(), at)?;
                }
                self.new_dag(dag, at)
            }
            _ => self.join(values, "", at),
        }
    }
}
