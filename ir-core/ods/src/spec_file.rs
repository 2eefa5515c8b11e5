//! A dialect's specs as text that diffs and can be decoded one op at a time.
//!
//! Each line is a kind, a name and JSON, separated by tabs; lines are sorted. A constraint stands
//! on a line of its own, named by a hash of its text, and its users refer to it as `"@name"`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use ir::DialectSource;
use ir::spec::{DialectSpec, OpSpec};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::ImportedDialect;

const REFERENCE: &str = "\"constraint\":\"@";

/// Encodes a dialect for [`SpecFile`] to read.
pub fn encode(dialect: &ImportedDialect) -> serde_json::Result<String> {
    let mut spec = dialect.spec.clone();
    let mut lines = Lines::default();
    for def in spec.types.drain(..) {
        lines.add("type", &def.name, &def)?;
    }
    for def in spec.attributes.drain(..) {
        lines.add("attribute", &def.name, &def)?;
    }
    for (position, enumeration) in spec.enums.drain(..).enumerate() {
        let is_repeated = lines.0.contains_key(&("enum", enumeration.name.clone()));
        let name = if is_repeated { format!("{} {position}", enumeration.name) } else { enumeration.name.clone() };
        lines.add("enum", &name, &enumeration)?;
    }
    for (position, clause) in spec.clauses.drain(..).enumerate() {
        lines.add("clause", &format!("{position:03}"), &clause)?;
    }
    lines.add("dialect", &spec.name, &spec)?;
    for (name, op) in &dialect.ops {
        lines.add("op", name, op)?;
    }
    Ok(lines.0.iter().map(|((kind, name), json)| format!("{kind}\t{name}\t{json}\n")).collect())
}

#[derive(Default)]
struct Lines(BTreeMap<(&'static str, String), String>);

impl Lines {
    fn add(&mut self, kind: &'static str, name: &str, spec: &impl Serialize) -> serde_json::Result<()> {
        let mut json = serde_json::to_value(spec)?;
        self.share_constraints(&mut json);
        self.0.insert((kind, name.to_owned()), json.to_string());
        Ok(())
    }

    fn share_constraints(&mut self, json: &mut Value) {
        let groups = json.as_object_mut().into_iter().flat_map(|spec| spec.values_mut());
        let parts = groups.filter_map(Value::as_array_mut).flatten();
        for constraint in parts.filter_map(|part| part.get_mut("constraint")) {
            let text = constraint.to_string();
            let mut hash = text.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(16_777_619) ^ u32::from(byte));
            while *self.0.entry(("constraint", format!("{hash:08x}"))).or_insert_with(|| text.clone()) != text {
                hash = hash.wrapping_add(1);
            }
            *constraint = format!("@{hash:08x}").into();
        }
    }
}

/// An encoded dialect. Nothing is read until it is asked for.
pub struct SpecFile {
    text: Cow<'static, str>,
    lines: OnceLock<Vec<Line>>,
}

/// Places in the text.
struct Line {
    kind: Range<usize>,
    name: Range<usize>,
    json: Range<usize>,
}

impl SpecFile {
    pub fn new(text: impl Into<Cow<'static, str>>) -> Self {
        Self { text: text.into(), lines: OnceLock::new() }
    }

    /// Decodes all of it.
    pub fn to_dialect(&self) -> ImportedDialect {
        let ops = self.decode_all::<OpSpec>("op").into_iter().map(|op| (op.name.clone(), op));
        ImportedDialect { spec: self.spec(), ops: ops.collect() }
    }

    fn at(&self, range: &Range<usize>) -> &str {
        &self.text[range.clone()]
    }

    fn lines(&self, kind: &str) -> &[Line] {
        let lines = self.lines.get_or_init(|| {
            let (text, mut next) = (self.text.as_bytes(), 0);
            let split = |end: usize| {
                let start = std::mem::replace(&mut next, end + 1);
                let mut tabs = (start..end).filter(|&at| text[at] == b'\t');
                let (first, second) = (tabs.next()?, tabs.next()?);
                Some(Line { kind: start..first, name: first + 1..second, json: second + 1..end })
            };
            memchr::memchr_iter(b'\n', text).chain([text.len()]).filter_map(split).collect()
        });
        let first = lines.partition_point(|line| self.at(&line.kind) < kind);
        &lines[first..lines.partition_point(|line| self.at(&line.kind) <= kind).max(first)]
    }

    fn find(&self, kind: &str, name: &str) -> Option<&Line> {
        let lines = self.lines(kind);
        lines.get(lines.binary_search_by(|line| self.at(&line.name).cmp(name)).ok()?)
    }

    fn decode<T: DeserializeOwned>(&self, line: &Line) -> Option<T> {
        let mut pieces = self.at(&line.json).split(REFERENCE);
        let mut json = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('"')?;
            json.extend(["\"constraint\":", self.at(&self.find("constraint", name)?.json), rest]);
        }
        serde_json::from_str(&json).ok()
    }

    fn decode_all<T: DeserializeOwned>(&self, kind: &str) -> Vec<T> {
        self.lines(kind).iter().filter_map(|line| self.decode(line)).collect()
    }
}

impl DialectSource for SpecFile {
    fn spec(&self) -> DialectSpec {
        DialectSpec {
            types: self.decode_all("type"),
            attributes: self.decode_all("attribute"),
            enums: self.decode_all("enum"),
            clauses: self.decode_all("clause"),
            ..self.decode_all("dialect").pop().unwrap_or_default()
        }
    }

    fn op_names(&self) -> Vec<&str> {
        self.lines("op").iter().map(|line| self.at(&line.name)).collect()
    }

    fn op(&self, name: &str) -> Option<OpSpec> {
        self.decode(self.find("op", name)?)
    }
}
