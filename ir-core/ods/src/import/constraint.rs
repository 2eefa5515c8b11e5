//! Constraints on values, attributes and properties.

use ir::spec::{
    AttrConstraint, AttrKind, AttrSpec, Class, Constraint, Expr, Function, ParamKind, TypeConstraint, TypeExpr,
};
use tablegen::Record;

use super::{Importer, Origins, code, flag, text};
use crate::cpp::{normalized, unqualified};
use crate::index::def_name;
use crate::translate::{dense_array_element, integer_type, scalar_attr, with};

impl<'r> Importer<'_, 'r> {
    pub(super) fn constraint(&mut self, record: Record<'r>) -> Constraint {
        let summary = record.string("summary").unwrap_or(record.name()).trim().to_owned();
        Constraint { summary, predicate: self.translator().predicate(record) }
    }

    pub(super) fn type_constraint(&mut self, record: Record<'r>) -> TypeConstraint {
        let key = (record.id(), self.scope);
        if let Some(known) = self.type_constraints.get(&key) {
            return known.clone();
        }
        let Constraint { summary, predicate } = self.constraint(record);
        let is_group = record.is_a("Variadic") || record.is_a("Optional");
        let single = record.record("baseType").filter(|_| is_group).unwrap_or(record);
        let mut constraint =
            TypeConstraint { summary, predicate, buildable: self.buildable(single), ..Default::default() };
        let class = code(record, "cppType").unwrap_or(text(record, "cppClassName"));
        match self.index.class(class, self.scope) {
            Class::Def(name) => constraint.def = Some(name),
            Class::Builtin(name) if !is_group => constraint.builtin_class = Some(name),
            Class::Native(_) if self.origins == Origins::Keep => {
                constraint.has_native_class = !matches!(unqualified(class), "" | "Type")
            }
            _ => {}
        }
        self.type_constraints.insert(key, constraint.clone());
        constraint
    }

    fn buildable(&mut self, ty: Record<'r>) -> Option<TypeExpr> {
        Some(self.translator().snippet(code(ty, "builderCall")?))
    }

    /// An attribute or a property.
    pub(super) fn attribute(&mut self, name: &str, record: Record<'r>) -> AttrSpec {
        let key = (record.id(), self.scope);
        if !self.attributes.contains_key(&key) {
            let spec = if record.is_a("Property") { self.property(record) } else { self.plain_attribute(record) };
            self.attributes.insert(key, spec);
        }
        AttrSpec { name: name.to_owned(), ..self.attributes[&key].clone() }
    }

    fn plain_attribute(&mut self, record: Record<'r>) -> AttrSpec {
        let Constraint { summary, predicate } = self.constraint(record);
        let kind = self.attribute_kind(record);
        let value_type = match &kind {
            AttrKind::Enum(spec) => Some(integer_type(spec.width.into())),
            _ => record.record("valueType").and_then(|ty| self.buildable(ty)),
        };
        let default = code(record, "defaultValue").filter(|_| kind != AttrKind::Unit).map(|value| {
            let builder = code(record, "constBuilderCall");
            builder.map_or(Expr::Unknown, |builder| self.translator().snippet(&builder.replace("$0", value)))
        });
        AttrSpec {
            optional: flag(record, "isOptional") || kind == AttrKind::Unit,
            default,
            constraint: AttrConstraint { summary, predicate, kind, value_type },
            ..AttrSpec::default()
        }
    }

    fn attribute_kind(&self, record: Record<'r>) -> AttrKind {
        let base = innermost(record, "baseAttr");
        let storage = code(record, "storageType").unwrap_or("Attribute");
        match base.name() {
            "UnitAttr" => AttrKind::Unit,
            "SymbolNameAttr" => AttrKind::SymbolName,
            _ if base.is_a("EnumAttrInfo") => AttrKind::Enum(self.enumeration(base).into()),
            _ if normalized(storage) == "Attribute" => AttrKind::Any,
            _ => match (dense_array_element(unqualified(storage)), self.index.class(storage, self.scope)) {
                (Some(element), _) => AttrKind::DenseArray(element),
                (None, Class::Def(name)) => AttrKind::Def(name),
                (None, class) => AttrKind::Class(class),
            },
        }
    }

    fn property(&mut self, record: Record<'r>) -> AttrSpec {
        let base = innermost(record, "baseProperty");
        let storage = text(record, "storageType");
        let is_unit = matches!(base.name(), "UnitProp" | "UnitProperty") && storage == "bool";
        let optional = is_unit || storage.contains("optional<");
        let kind = self.parameter_kind(storage);
        let value_type = match &kind {
            ParamKind::Bool if !is_unit => Some(integer_type(1)),
            ParamKind::Int { width, .. } => Some(integer_type((*width).into())),
            ParamKind::Enum(spec) => Some(integer_type(spec.width.into())),
            _ => None,
        };
        let default = code(record, "defaultValue").filter(|_| !optional).map(|value| {
            match (self.translator().snippet(value), &value_type) {
                (value, Some(ty)) => scalar_attr(ty.clone(), &value),
                (value @ Expr::Str(_), None) => Expr::MakeAttr("StringAttr".to_owned(), vec![value]),
                _ => Expr::Unknown,
            }
        });
        let Constraint { summary, predicate } = self.constraint(record);
        let constraint = AttrConstraint {
            summary,
            // The C++ is about the stored value, and a spec's subject is the attribute that holds it.
            predicate: with(Expr::Call(Function::Value, vec![Expr::Subject]), predicate),
            kind: if is_unit { AttrKind::Unit } else { AttrKind::Property(kind) },
            value_type,
        };
        AttrSpec {
            optional,
            default,
            constraint,
            is_property: true,
            mnemonic: code(base, "mnemonic").map(str::to_owned),
            attribute_form: base.record("attrForm").filter(|form| form.is_a("AttrDef")).map(def_name),
            ..AttrSpec::default()
        }
    }
}

/// Follows a chain of wrappers. A record may name itself, so the walk is bounded.
pub(super) fn innermost<'r>(record: Record<'r>, field: &str) -> Record<'r> {
    std::iter::successors(Some(record), |wrapper| wrapper.record(field)).take(64).last().unwrap_or(record)
}
