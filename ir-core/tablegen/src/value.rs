//! Fully resolved values. Cloning one shares its contents.

use std::sync::Arc;

use crate::RecordId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// `?`
    #[default]
    Unset,
    Bit(bool),
    /// Least significant first; `None` is an unset bit.
    Bits(Arc<[Option<bool>]>),
    Int(i64),
    String(Arc<str>),
    /// A string written as `[{ ... }]`, or built from one.
    Code(Arc<str>),
    List(Arc<[Value]>),
    Dag(Arc<Dag>),
    Record(RecordId),
}

/// `(operator:$name value:$name, ...)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dag {
    pub operator: Value,
    pub name: Option<Arc<str>>,
    pub args: Vec<DagArg>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DagArg {
    pub value: Value,
    /// Without the `$`.
    pub name: Option<Arc<str>>,
}

impl Value {
    pub fn is_unset(&self) -> bool {
        matches!(self, Value::Unset)
    }

    /// The number in an int, a bit, or bits that are all set.
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Value::Int(value) => Some(*value),
            Value::Bit(bit) => Some(i64::from(*bit)),
            Value::Bits(bits) if bits.len() <= 64 => {
                bits.iter().rev().try_fold(0, |high, bit| Some(high << 1 | i64::from((*bit)?)))
            }
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.as_int().map(|value| value != 0)
    }

    /// The text of a string or of code.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::String(text) | Value::Code(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        match self {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_dag(&self) -> Option<&Dag> {
        match self {
            Value::Dag(dag) => Some(dag),
            _ => None,
        }
    }

    pub fn as_record(&self) -> Option<RecordId> {
        match self {
            Value::Record(id) => Some(*id),
            _ => None,
        }
    }
}

pub(crate) fn bits_of(value: i64, width: usize) -> Arc<[Option<bool>]> {
    (0..width).map(|bit| Some(bit < 64 && value >> bit & 1 == 1)).collect()
}
