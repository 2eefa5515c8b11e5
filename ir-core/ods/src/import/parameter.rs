//! Parameters of types and attributes, whose kind is read from their C++ type.

use ir::spec::{Class, Expr, ParamKind, ParamSpec};
use tablegen::{DagArg, Record, Records};

use super::{Importer, code, text};
use crate::cpp::{normalized, unqualified};
use crate::index::Entity;

const MAX_TEMPLATES: usize = 16;

impl<'r> Importer<'_, 'r> {
    pub(super) fn parameter(&mut self, records: &'r Records, entry: &DagArg) -> Result<ParamSpec, String> {
        let name = entry.name.as_deref().ok_or("one of its parameters has no name")?;
        let mut spec = match (entry.value.as_str(), records.resolve(&entry.value)) {
            (Some(cpp_type), _) => self.bare_parameter(cpp_type),
            (None, Some(record)) => self.described_parameter(record),
            (None, None) => return Err(format!("its parameter '{name}' has no type")),
        };
        spec.name = name.to_owned();
        Ok(spec)
    }

    fn bare_parameter(&self, cpp_type: &str) -> ParamSpec {
        let kind = self.parameter_kind(cpp_type);
        let prints_bare = kind == ParamKind::String;
        ParamSpec { kind, type_name: cpp_type.trim().to_owned(), prints_bare, ..ParamSpec::default() }
    }

    fn described_parameter(&mut self, record: Record<'r>) -> ParamSpec {
        let mut spec = self.bare_parameter(code(record, "cppType").unwrap_or(text(record, "storageType")));
        spec.prints_bare &= code(record, "printer").is_none();
        spec.is_self_type = record.is_a("AttributeSelfTypeParameter");
        spec.has_custom_syntax = code(record, "parser").is_some();
        match &mut spec.kind {
            // The parser and printer that ODS gives these are an enum's usual ones, without quotes.
            ParamKind::Enum(enumeration) if record.is_a("EnumParameter") => {
                enumeration.prints_quoted &= code(record, "printer").is_none();
                enumeration.has_own_parser = std::mem::take(&mut spec.has_custom_syntax);
            }
            kind @ ParamKind::Unknown if record.is_a("TypeConstraint") => *kind = ParamKind::Type(None),
            _ => {}
        }
        if let Some(default) = code(record, "defaultValue") {
            spec.optional = true;
            if default.strip_suffix("()") != code(record, "cppStorageType") {
                let is_empty = |value: &Expr| *value == Expr::Null || *value == Expr::List(Vec::new());
                spec.default = Some(self.translator().snippet(default)).filter(|value| !is_empty(value));
            }
        }
        if record.is_a("Constraint") {
            spec.constraint = Some(self.constraint(record)).filter(|constraint| constraint.predicate != Expr::True);
        }
        spec
    }

    pub(super) fn parameter_kind(&self, cpp_type: &str) -> ParamKind {
        let cpp_type = cpp_type.trim().trim_start_matches("const ").trim_end_matches(['&', ' ']);
        if let Some((template, arguments)) = cpp_type.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
            if arguments.matches('<').count() > MAX_TEMPLATES {
                return ParamKind::Unknown;
            }
            let without_capacity =
                arguments.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ').strip_suffix(',');
            let element = self.parameter_kind(without_capacity.unwrap_or(arguments));
            return match unqualified(template) {
                "optional" => element,
                "ArrayRef" | "SmallVector" | "vector" => ParamKind::Array(element.into()),
                _ => ParamKind::Unknown,
            };
        }
        let class = || Some(self.index.class(cpp_type, self.scope));
        match (self.index.find(cpp_type, self.scope), normalized(cpp_type)) {
            (_, "Type") => ParamKind::Type(None),
            (_, "Attribute") => ParamKind::Attr(None),
            (_, "Location") => ParamKind::Attr(Some(Class::Builtin("LocationAttr".to_owned()))),
            (Some(Entity::Enum(info)), _) => ParamKind::Enum(self.enumeration(info).into()),
            (Some(Entity::Def(record) | Entity::Interface(record)), _) => {
                let is_type = record.is_a("TypeDef") || record.is_a("TypeInterface");
                if is_type { ParamKind::Type(class()) } else { ParamKind::Attr(class()) }
            }
            (Some(Entity::Builtin), name) if name.ends_with("Type") => ParamKind::Type(class()),
            (Some(Entity::Builtin | Entity::EnumAttr(_)), _) => ParamKind::Attr(class()),
            (_, name) if name.ends_with("Attr") => ParamKind::Attr(class()),
            (_, name) => scalar_kind(unqualified(name)).unwrap_or_default(),
        }
    }
}

fn scalar_kind(name: &str) -> Option<ParamKind> {
    let int = |width, signed| ParamKind::Int { width, signed };
    Some(match name {
        "bool" => ParamKind::Bool,
        "int" => int(32, true),
        "unsigned" | "unsigned int" => int(32, false),
        "long" | "long long" => int(64, true),
        "size_t" | "unsigned long" | "uintptr_t" => int(64, false),
        "APInt" => ParamKind::BigInt,
        "float" | "double" | "APFloat" => ParamKind::Float,
        "StringRef" | "string" => ParamKind::String,
        "AffineMap" => ParamKind::AffineMap,
        _ => {
            let width = name.trim_start_matches('u').strip_prefix("int")?.strip_suffix("_t")?;
            int(width.parse().ok()?, !name.starts_with('u'))
        }
    })
}
