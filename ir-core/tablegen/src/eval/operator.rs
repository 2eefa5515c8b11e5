//! The bang operators whose operands are all evaluated first.

use std::cmp::Ordering;
use std::sync::Arc;

use regex_lite::Regex;

use super::{Evaluator, fail};
use crate::Value::{self, Code, Int, List, Record, Unset};
use crate::ast::Type;
use crate::error::Result;
use crate::source::Position;
use crate::{Dag, DagArg};

fn string(text: impl Into<Arc<str>>) -> Value {
    Value::String(text.into())
}

fn length(value: &Value) -> Option<usize> {
    match value {
        List(items) => Some(items.len()),
        Value::Dag(dag) => Some(dag.args.len()),
        _ => value.as_str().map(str::len),
    }
}

fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    match (left.as_str(), right.as_str()) {
        (Some(left), Some(right)) => Some(left.cmp(right)),
        _ => Some(left.as_int()?.cmp(&right.as_int()?)),
    }
}

/// A sort key by which, as in LLVM, `a2` precedes `a10`.
fn natural_order(name: &str) -> Vec<(u8, usize, &[u8])> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { b'0' } else { run[0] }, run.len(), run)).collect()
}

fn equal(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Record(left), Record(right)) => Some(left == right),
        _ => compare(left, right).map(Ordering::is_eq),
    }
}

/// `None` for an unknown operator or operands that it does not take.
fn scalar(name: &str, operands: &[Value]) -> Option<Value> {
    let fold = |combine: fn(i64, i64) -> i64| {
        let (first, rest) = operands.split_first().filter(|(_, rest)| !rest.is_empty())?;
        rest.iter().try_fold(first.as_int()?, |sum, next| Some(combine(sum, next.as_int()?))).map(Int)
    };
    let amount = |value: &Value| u32::try_from(value.as_int()?).ok();
    Some(match (name, operands) {
        ("add", _) => fold(i64::wrapping_add)?,
        ("mul", _) => fold(i64::wrapping_mul)?,
        ("and", _) => fold(|a, b| a & b)?,
        ("or", _) => fold(|a, b| a | b)?,
        ("xor", _) => fold(|a, b| a ^ b)?,
        ("sub", [_, _]) => fold(i64::wrapping_sub)?,
        ("div", [a, b]) => Int(a.as_int()?.checked_div(b.as_int()?)?),
        ("shl", [a, b]) => Int(a.as_int()?.checked_shl(amount(b)?)?),
        ("sra", [a, b]) => Int(a.as_int()?.checked_shr(amount(b)?)?),
        ("srl", [a, b]) => Int((a.as_int()? as u64).checked_shr(amount(b)?)? as i64),
        ("not", [a]) => Int((a.as_int()? == 0).into()),
        ("logtwo", [a]) => Int(a.as_int()?.checked_ilog2()?.into()),
        ("eq", [a, b]) => Value::Bit(equal(a, b)?),
        ("ne", [a, b]) => Value::Bit(!equal(a, b)?),
        ("lt", [a, b]) => Value::Bit(compare(a, b)?.is_lt()),
        ("le", [a, b]) => Value::Bit(compare(a, b)?.is_le()),
        ("gt", [a, b]) => Value::Bit(compare(a, b)?.is_gt()),
        ("ge", [a, b]) => Value::Bit(compare(a, b)?.is_ge()),
        ("size", [a]) => Int(length(a)? as i64),
        ("empty", [a]) => Int((length(a)? == 0).into()),
        ("initialized", [a]) => Int((!a.is_unset()).into()),
        ("head", [List(items)]) => items.first()?.clone(),
        ("tolower", [a]) => string(a.as_str()?.to_ascii_lowercase()),
        ("toupper", [a]) => string(a.as_str()?.to_ascii_uppercase()),
        ("substr", [text, start, rest @ ..]) if rest.len() <= 1 => {
            let tail = text.as_str()?.as_bytes().get(amount(start)? as usize..)?;
            let count = usize::try_from(rest.first().map_or(Some(i64::MAX), Value::as_int)?).ok()?;
            let part = String::from_utf8_lossy(&tail[..count.min(tail.len())]).into();
            if let Code(_) = text { Code(part) } else { Value::String(part) }
        }
        ("find", [text, needle, rest @ ..]) if rest.len() <= 1 => {
            let text = text.as_str()?;
            let start = rest.first().map_or(Some(0), amount)? as usize;
            let start = (start <= text.len()).then(|| text.ceil_char_boundary(start))?;
            Int(text[start..].find(needle.as_str()?).map_or(-1, |found| (start + found) as i64))
        }
        ("subst", [Record(target), Record(replacement), Record(id)]) => {
            Record(if id == target { *replacement } else { *id })
        }
        ("getdagop", [Value::Dag(dag)]) => dag.operator.clone(),
        ("getdagopname", [Value::Dag(dag)]) => dag.name.clone().map_or(Unset, Value::String),
        _ => return None,
    })
}

impl Evaluator<'_> {
    pub(super) fn operator(
        &mut self,
        name: &str,
        ty: Option<&Type>,
        operands: &[Value],
        at: Position,
    ) -> Result<Value> {
        self.spend(operands.iter().filter_map(Value::as_str).map(|text| text.len() / 16).sum(), at)?;
        match (name, ty, operands) {
            ("listconcat", None, [List(_), _, ..]) | ("con", None, [Value::Dag(_), _, ..]) => {
                self.concatenate(operands, at)
            }
            ("strconcat", None, [_, _, ..]) if operands.iter().all(|value| value.as_str().is_some()) => {
                self.join(operands, "", at)
            }
            ("interleave", None, [List(items), Value::String(separator) | Code(separator)]) => {
                self.join(items, separator, at)
            }
            ("subst", None, [target, replacement, Value::String(text) | Code(text)])
                if let (Some(target), Some(replacement)) = (target.as_str(), replacement.as_str())
                    && !target.is_empty() =>
            {
                self.reserve_text(text.len() + text.matches(target).count().saturating_mul(replacement.len()), at)?;
                Ok(string(text.replace(target, replacement)))
            }
            ("repr", None, [value]) => {
                let text = self.records.represent(value);
                self.reserve_text(text.len(), at).map(|()| string(text))
            }
            ("match", None, [Value::String(text) | Code(text), pattern]) => {
                self.spend(text.len().saturating_mul(length(pattern).unwrap_or(0)) / 16, at)?;
                Ok(Value::Bit(self.regex(pattern, at)?.is_match(text)))
            }
            ("tail", None, [List(items)]) if !items.is_empty() => self.new_list(items[1..].iter().cloned(), at),
            ("listsplat", None, [item, count]) if let Some(count @ 0..) = count.as_int() => {
                let count = usize::try_from(count).unwrap_or(usize::MAX);
                self.check_length(count, at)?;
                self.new_list(std::iter::repeat_n(item.clone(), count), at)
            }
            ("listremove", None, [List(items), List(removed)]) => {
                self.weigh(&operands[0], at)?;
                self.spend(items.len().saturating_mul(removed.len()) / 4, at)?;
                let kept = items.iter().filter(|item| removed.iter().all(|other| equal(item, other) != Some(true)));
                self.new_list(kept.cloned(), at)
            }
            ("listflatten", None, [list @ List(items)]) => match items.first() {
                Some(List(_)) => self.concatenate(items, at),
                _ => Ok(list.clone()),
            },
            ("range", None, [_, ..]) if operands.len() <= 3 => {
                let (start, end) = match operands {
                    [List(items)] => (0, items.len() as i64),
                    [start, end, ..] => (self.to_int(start, at)?, self.to_int(end, at)?),
                    _ => (0, self.to_int(&operands[0], at)?),
                };
                match operands.get(2).map_or(Ok(1), |step| self.to_int(step, at))? {
                    0 => fail(at, "the step of !range is 0"),
                    step => self.new_list(self.range(start, end.into(), step, at)?, at),
                }
            }
            ("cast", Some(Type::String), [value]) if !value.is_unset() && value.as_str().is_none() => {
                self.to_text(value, at).map(Value::String)
            }
            ("cast", Some(ty @ Type::Class(_)), [Value::String(name) | Code(name)]) => {
                self.convert(Record(self.record_named(name, at)?), ty, at)
            }
            ("cast", Some(ty), [value]) => self.convert(value.clone(), ty, at),
            ("isa", Some(ty @ Type::Class(_)), [value]) => {
                Ok(Int((!value.is_unset() && self.conforms(value, ty)).into()))
            }
            ("isa", Some(ty), [value]) => {
                Ok(Int((!value.is_unset() && self.convert(value.clone(), ty, at).is_ok()).into()))
            }
            ("exists", Some(ty), [Value::String(name) | Code(name)]) => {
                let found = self.records.by_name.get(name);
                Ok(Int(found.is_some_and(|&id| self.conforms(&Record(id), ty)).into()))
            }
            ("instances", Some(ty), [] | [_]) => {
                self.spend(self.records.order.len(), at)?;
                let pattern = operands.first().map(|pattern| self.regex(pattern, at)).transpose()?;
                let mut found: Vec<_> = (self.records.iter())
                    .filter(|record| self.conforms(&Record(record.id()), ty))
                    .filter(|record| pattern.as_ref().is_none_or(|pattern| pattern.is_match(record.name())))
                    .collect();
                found.sort_by_cached_key(|record| natural_order(record.name()));
                let found: Vec<_> = found.iter().map(|record| Record(record.id())).collect();
                self.new_list(found, at)
            }
            ("dag", None, [operator, values @ (List(_) | Unset), names @ (List(_) | Unset)])
                if let Some(count) = length(values).or(length(names))
                    && length(names).is_none_or(|other| other == count) =>
            {
                let nth = |list: &Value, index: usize| list.as_list().map_or(Unset, |items| items[index].clone());
                let args = (0..count)
                    .map(|index| Ok(DagArg { value: nth(values, index), name: self.dag_name(&nth(names, index), at)? }))
                    .collect::<Result<_>>()?;
                self.new_dag(Dag { operator: operator.clone(), name: None, args }, at)
            }
            ("getdagop", Some(ty), [Value::Dag(dag)]) => self.convert(dag.operator.clone(), ty, at),
            ("getdagarg", Some(ty), [Value::Dag(dag), key]) => {
                let value = dag.args[self.dag_index(dag, key, at)?].value.clone();
                Ok(self.convert(value, ty, at).unwrap_or(Unset))
            }
            ("getdagname", None, [Value::Dag(dag), key]) => {
                Ok(dag.args[self.dag_index(dag, key, at)?].name.clone().map_or(Unset, Value::String))
            }
            ("setdagop" | "setdagopname", None, [Value::Dag(dag), new]) => {
                let mut dag = Dag::clone(dag);
                match name {
                    "setdagop" => dag.operator = new.clone(),
                    _ => dag.name = self.dag_name(new, at)?,
                }
                self.new_dag(dag, at)
            }
            ("setdagarg" | "setdagname", None, [Value::Dag(dag), key, new]) => {
                let (index, mut dag) = (self.dag_index(dag, key, at)?, Dag::clone(dag));
                match name {
                    "setdagarg" => dag.args[index].value = new.clone(),
                    _ => dag.args[index].name = self.dag_name(new, at)?,
                }
                self.new_dag(dag, at)
            }
            _ => scalar(name, operands).ok_or(()).or_else(|()| {
                let shown: Vec<_> = operands.iter().take(4).map(|value| self.records.print_within(value, 80)).collect();
                fail(at, format!("cannot evaluate !{name}({})", shown.join(", ")))
                    .map_err(|fault| fault.unresolved_if(operands.iter().any(Value::is_unset)))
            }),
        }
    }

    fn regex(&mut self, pattern: &Value, at: Position) -> Result<Regex> {
        let text = self.to_text(pattern, at)?;
        self.spend(64 + text.len(), at)?;
        Regex::new(&text).or_else(|error| fail(at, format!("invalid regular expression: {error}")))
    }

    fn dag_name(&self, name: &Value, at: Position) -> Result<Option<Arc<str>>> {
        (!name.is_unset()).then(|| self.to_text(name, at)).transpose()
    }

    fn dag_index(&mut self, dag: &Dag, key: &Value, at: Position) -> Result<usize> {
        let Some(name) = key.as_str() else { return self.index(dag.args.len(), key, at) };
        self.spend(dag.args.len() / 4, at)?;
        let found = dag.args.iter().position(|arg| arg.name.as_deref() == Some(name));
        found.map_or_else(|| fail(at, format!("the dag has no argument named '{name}'")), Ok)
    }
}
