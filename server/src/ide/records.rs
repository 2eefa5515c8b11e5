//! The `.td` record behind the name of an op, a type, an attribute or an enum case.

use document::Document;
use ir::spec::{AttrKind, DefSpec, EnumSpec, OpSpec, Origin, ParamKind};
use ir::{DefName, Registry, TextRange};
use syntax::{Tok, Token};

use super::code::{Code, Window};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RecordName {
    Op(String),
    Type(String),
    Attribute(String),
    /// By the enum's C++ name and the case's keyword.
    Case(String, String),
}

pub struct Record {
    pub name: RecordName,
    /// That of the op, type or attribute in which it was met.
    pub dialect: String,
    /// Unset for a bundled spec.
    pub origin: Option<Origin>,
    /// Of the name, in the file.
    pub range: TextRange,
}

pub fn record_at(document: &Document, offset: u32) -> Option<Record> {
    let (code, offset) = Code::at(document, offset);
    let window = code.window_around(offset)?;
    window.up_to_touched(offset).find_map(|tokens| of_last_token(code, &window, tokens))
}

fn of_last_token(code: Code<'_>, window: &Window, tokens: &[Token]) -> Option<Record> {
    let (&token, before) = tokens.split_last()?;
    let (registry, op) = (&*code.cx.registry, code.ir.op_at(token.range.start)?);
    let op_spec = registry.op(code.ir[op].name).map(|info| &info.spec);
    let record = |name, owner: &str, origin: Option<&Origin>| {
        let dialect = owner.split('.').next()?.to_owned();
        Some(Record { name, dialect, origin: origin.cloned(), range: code.in_file(token.range) })
    };
    if let Some(def) = def_named(registry, window, token) {
        let name = if token.kind == Tok::Bang { RecordName::Type } else { RecordName::Attribute };
        return record(name(def.name.clone()), &def.name, def.origin.as_ref());
    } else if !matches!(token.kind, Tok::Word | Tok::String) {
        return None;
    } else if code.ir.name_range(op) == token.range {
        return op_spec.and_then(|spec| record(RecordName::Op(spec.name.clone()), &spec.name, spec.origin.as_ref()));
    }
    let keyword = window.text(token.range).trim_matches('"');
    let defs = before.iter().rev().filter_map(|token| def_named(registry, window, *token));
    let in_defs = defs.flat_map(|def| enums_of_def(def).map(|cases| (&def.name, cases)));
    let in_op = op_spec.into_iter().flat_map(|spec| enums_of_op(registry, spec).map(|cases| (&spec.name, cases)));
    let (owner, cases) = in_defs.chain(in_op).find(|(_, cases)| cases.value_of(keyword).is_some())?;
    record(RecordName::Case(cases.name.clone(), keyword.to_owned()), owner, cases.origin_of(keyword))
}

fn def_named<'a>(registry: &'a Registry, window: &Window, token: Token) -> Option<&'a DefSpec> {
    let name = window.text(token.range).get(1..).filter(|_| matches!(token.kind, Tok::Bang | Tok::Hash))?;
    let dialect = registry.dialect(name.split_once('.')?.0)?.spec();
    if token.kind == Tok::Bang { &dialect.types } else { &dialect.attributes }.iter().find(|def| def.name == name)
}

fn enums_of_def(def: &DefSpec) -> impl Iterator<Item = &EnumSpec> {
    def.parameters.iter().filter_map(|parameter| enum_of(&parameter.kind))
}

fn enum_of(kind: &ParamKind) -> Option<&EnumSpec> {
    match kind {
        ParamKind::Enum(cases) => Some(cases),
        ParamKind::Array(element) => enum_of(element),
        _ => None,
    }
}

fn enums_of_op<'a>(registry: &'a Registry, op: &'a OpSpec) -> impl Iterator<Item = &'a EnumSpec> {
    op.attributes.iter().flat_map(|attribute| match &attribute.constraint.kind {
        AttrKind::Enum(cases) => vec![&**cases],
        AttrKind::Property(kind) => Vec::from_iter(enum_of(kind)),
        AttrKind::Def(name) => registry.attr_def(DefName::new(name)).into_iter().flat_map(enums_of_def).collect(),
        _ => Vec::new(),
    })
}

impl RecordName {
    /// As the text has it.
    pub fn spelling(&self) -> String {
        match self {
            Self::Op(name) | Self::Case(_, name) => name.clone(),
            Self::Type(name) => format!("!{name}"),
            Self::Attribute(name) => format!("#{name}"),
        }
    }
}

/// Every record of these specs that has an origin.
pub fn origins(dialect: &ods::ImportedDialect) -> Vec<(RecordName, Origin)> {
    let (spec, no_registry) = (&dialect.spec, Registry::default());
    let mut all: Vec<_> =
        dialect.ops.values().map(|op| (RecordName::Op(op.name.clone()), op.origin.as_ref())).collect();
    all.extend(spec.types.iter().map(|def| (RecordName::Type(def.name.clone()), def.origin.as_ref())));
    all.extend(spec.attributes.iter().map(|def| (RecordName::Attribute(def.name.clone()), def.origin.as_ref())));
    let in_defs = spec.types.iter().chain(&spec.attributes).flat_map(enums_of_def);
    for cases in in_defs.chain(dialect.ops.values().flat_map(|op| enums_of_op(&no_registry, op))) {
        let name = |keyword: &str| RecordName::Case(cases.name.clone(), keyword.to_owned());
        all.extend(cases.cases.iter().map(|case| (name(&case.keyword), cases.origin_of(&case.keyword))));
    }
    all.into_iter().filter_map(|(name, origin)| Some((name, origin?.clone()))).collect()
}
