//! The records that reading produces.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::source::{Files, Position};
use crate::symbol::{Symbol, Symbols};
use crate::{Dag, Location, Source, Value};

/// A record within the [`Records`] that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RecordId(pub(crate) u32);

#[derive(Debug)]
pub(crate) struct RecordData {
    pub name: Arc<str>,
    pub anonymous: bool,
    pub position: Position,
    /// Each class follows its own superclasses.
    pub superclasses: Vec<Symbol>,
    pub fields: Vec<(Symbol, Value)>,
}

/// Every `def`, named or anonymous.
#[derive(Debug, Default)]
pub struct Records {
    pub(crate) symbols: Symbols,
    pub(crate) files: Files,
    /// Also holds records that failed, which `order` and `by_name` leave out.
    pub(crate) data: Vec<RecordData>,
    pub(crate) order: Vec<RecordId>,
    pub(crate) by_name: FxHashMap<Arc<str>, RecordId>,
}

impl Records {
    /// All records in definition order. An anonymous one precedes the record that first uses it.
    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        self.order.iter().map(|&id| self.get(id))
    }

    pub fn get(&self, id: RecordId) -> Record<'_> {
        Record { records: self, id }
    }

    pub fn find(&self, name: &str) -> Option<Record<'_>> {
        self.by_name.get(name).map(|&id| self.get(id))
    }

    /// The record that `value` refers to, if it is a reference.
    pub fn resolve(&self, value: &Value) -> Option<Record<'_>> {
        value.as_record().map(|id| self.get(id))
    }

    /// The records that derive from `class`, in definition order.
    pub fn derived_from<'a>(&'a self, class: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let class = self.symbols.find(class);
        self.iter().filter(move |record| class.is_some_and(|class| record.data().is_a(class)))
    }

    /// The files that were read, the root first.
    pub fn sources(&self) -> &[Source] {
        self.files.sources()
    }
}

impl RecordData {
    pub fn is_a(&self, class: Symbol) -> bool {
        self.superclasses.contains(&class)
    }

    pub fn field(&self, name: Symbol) -> Option<&Value> {
        self.fields.iter().find(|(field, _)| *field == name).map(|(_, value)| value)
    }
}

/// A view of one record. The typed getters give `None` for a field that is absent, unset or of another type.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    records: &'a Records,
    id: RecordId,
}

impl<'a> Record<'a> {
    fn data(self) -> &'a RecordData {
        &self.records.data[self.id.0 as usize]
    }

    fn text(self, symbol: Symbol) -> &'a str {
        self.records.symbols.text(symbol)
    }

    pub fn id(self) -> RecordId {
        self.id
    }

    pub fn records(self) -> &'a Records {
        self.records
    }

    /// An anonymous record is named `anonymous_N`, though not with the number that LLVM would give it.
    pub fn name(self) -> &'a str {
        &self.data().name
    }

    pub fn is_anonymous(self) -> bool {
        self.data().anonymous
    }

    /// Where the definition names the record.
    pub fn location(self) -> Location {
        self.records.files.locate(self.data().position)
    }

    /// All superclasses, each after its own.
    pub fn superclasses(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.data().superclasses.iter().map(move |&name| self.text(name))
    }

    pub fn is_a(self, class: &str) -> bool {
        self.records.symbols.find(class).is_some_and(|class| self.data().is_a(class))
    }

    /// The fields in declaration order.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.data().fields.iter().map(move |(name, value)| (self.text(*name), value))
    }

    pub fn value(self, field: &str) -> Option<&'a Value> {
        self.data().field(self.records.symbols.find(field)?)
    }

    /// A `string` or `code` field.
    pub fn string(self, field: &str) -> Option<&'a str> {
        self.value(field)?.as_str()
    }

    pub fn int(self, field: &str) -> Option<i64> {
        self.value(field)?.as_int()
    }

    pub fn bit(self, field: &str) -> Option<bool> {
        self.value(field)?.as_bool()
    }

    pub fn list(self, field: &str) -> Option<&'a [Value]> {
        self.value(field)?.as_list()
    }

    pub fn dag(self, field: &str) -> Option<&'a Dag> {
        self.value(field)?.as_dag()
    }

    pub fn record(self, field: &str) -> Option<Record<'a>> {
        self.records.resolve(self.value(field)?)
    }

    /// The records in a list field; none if there is no such list.
    pub fn record_list(self, field: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let items = self.list(field).unwrap_or_default();
        items.iter().filter_map(move |item| self.records.resolve(item))
    }

    /// The strings in a list field; none if there is no such list.
    pub fn string_list(self, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.list(field).unwrap_or_default().iter().filter_map(Value::as_str)
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.records, other.records)
    }
}

impl Eq for Record<'_> {}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
