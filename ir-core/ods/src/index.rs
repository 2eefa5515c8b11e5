//! What each C++ name in the records stands for, across all root files.

use ir::spec::Class;
use rustc_hash::FxHashMap;
use tablegen::{Record, Records};

use crate::cpp::{normalized, unqualified};

#[derive(Clone, Copy)]
pub enum Entity<'a> {
    Op(Record<'a>),
    /// A type or attribute of a dialect other than the builtin one.
    Def(Record<'a>),
    Interface(Record<'a>),
    Enum(Record<'a>),
    /// The class of integer attributes that ODS generates for an enum.
    EnumAttr(Record<'a>),
    Builtin,
}

pub struct Index<'a> {
    /// By normalized qualified name.
    entities: FxHashMap<String, Entity<'a>>,
}

impl<'a> Index<'a> {
    pub fn new(roots: &[&'a Records]) -> Self {
        let mut entities = FxHashMap::default();
        for name in Class::builtin_names() {
            entities.insert(name.to_owned(), Entity::Builtin);
        }
        let mut add = |namespace: &str, name: Option<&str>, entity| {
            entities.entry(join(normalized(namespace), name.unwrap_or_default())).or_insert(entity);
        };
        for records in roots {
            for op in records.derived_from("Op") {
                add(namespace(op), Some(op_class_name(op)), Entity::Op(op));
            }
            for def in records.derived_from("AttrOrTypeDef") {
                let entity = if dialect_name(def) == Some("builtin") { Entity::Builtin } else { Entity::Def(def) };
                add(dialect(def).map_or("", namespace), def.string("cppClassName"), entity);
            }
            for class in ["TypeInterface", "AttrInterface"] {
                for record in records.derived_from(class) {
                    add(namespace(record), record.string("cppInterfaceName"), Entity::Interface(record));
                }
            }
            for info in records.derived_from("EnumInfo").chain(records.derived_from("EnumAttrInfo")) {
                add(namespace(info), info.string("className"), Entity::Enum(info));
                if info.bit("genSpecializedAttr") == Some(true) {
                    add(namespace(info), info.string("specializedAttrClassName"), Entity::EnumAttr(info));
                }
            }
        }
        // An enum in a namespace of its own is brought into its dialect's by hand-written C++.
        for info in roots.iter().flat_map(|records| records.derived_from("EnumInfo")) {
            if let Some((outer, _)) = namespace(info).rsplit_once("::") {
                add(outer, info.string("className"), Entity::Enum(info));
            }
        }
        Self { entities }
    }

    /// Looks `path` up as C++ would from within `scope`, a normalized namespace.
    pub fn find(&self, path: &str, mut scope: &str) -> Option<Entity<'a>> {
        let name = normalized(path);
        if name.len() != path.trim().len() {
            scope = "";
        }
        while !scope.is_empty() {
            if let Some(entity) = self.entities.get(&join(scope, name)) {
                return Some(*entity);
            }
            scope = scope.rsplit_once("::").map_or("", |(outer, _)| outer);
        }
        self.entities.get(name).copied()
    }

    pub fn class(&self, path: &str, scope: &str) -> Class {
        match self.find(path, scope) {
            Some(Entity::Builtin) => Class::Builtin(unqualified(path).to_owned()),
            Some(Entity::EnumAttr(_)) => Class::Builtin("IntegerAttr".to_owned()),
            Some(Entity::Def(def)) => Class::Def(def_name(def)),
            Some(Entity::Interface(_)) => Class::Interface(unqualified(path).to_owned()),
            _ => Class::Native(self.qualified(path, scope)),
        }
    }

    /// The name of hand-written C++. A bare one gets its scope, since dialects reuse such names.
    pub fn qualified(&self, path: &str, scope: &str) -> String {
        let is_bare = !path.contains("::") && !matches!(self.find(path, scope), Some(Entity::Builtin));
        join(if is_bare { scope } else { "" }, normalized(path))
    }

    /// The value of an enum case such as `arith::FastMathFlags::none`.
    pub fn enum_case(&self, path: &str, scope: &str) -> Option<i64> {
        let (owner, symbol) = path.rsplit_once("::")?;
        let Entity::Enum(info) = self.find(owner, scope)? else { return None };
        info.record_list("enumerants").find(|case| case.string("symbol") == Some(symbol))?.int("value")
    }
}

fn join(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}::{name}") }
}

/// The record's normalized C++ namespace.
pub fn namespace(record: Record<'_>) -> &str {
    normalized(record.string("cppNamespace").unwrap_or_default())
}

/// The dialect of an op, a type or an attribute.
pub fn dialect(record: Record<'_>) -> Option<Record<'_>> {
    record.record("opDialect").or_else(|| record.record("dialect"))
}

pub fn dialect_name(record: Record<'_>) -> Option<&str> {
    dialect(record)?.string("name")
}

pub fn op_name(op: Record<'_>) -> Option<String> {
    Some(format!("{}.{}", dialect_name(op)?, op.string("opName")?))
}

fn op_class_name(op: Record<'_>) -> &str {
    match op.name().split_once('_') {
        Some((prefix, name)) if !prefix.is_empty() && !name.is_empty() => name,
        _ => op.name(),
    }
}

pub fn mnemonic(def: Record<'_>) -> Option<&str> {
    def.string("mnemonic").filter(|mnemonic| !mnemonic.is_empty())
}

pub fn def_name(def: Record<'_>) -> String {
    let name = mnemonic(def).or(def.string("cppClassName")).unwrap_or(def.name());
    format!("{}.{name}", dialect_name(def).unwrap_or_default())
}

/// Whether `method` is the getter that ODS generates for `name`.
pub fn is_getter(method: &str, name: &str) -> bool {
    let letters = |text: &str| text.replace('_', "").to_ascii_lowercase();
    method.strip_prefix("get").is_some_and(|rest| letters(rest) == letters(name))
}
