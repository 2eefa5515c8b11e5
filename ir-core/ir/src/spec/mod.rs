//! Dialects as data: what ODS says of ops, types, attributes, enums and passes.
//!
//! Specs are plain values that hold no interned ids, so they outlive every document. They are
//! stored as JSON, where a field at its default is left out.

mod constraint;
mod def;
mod eval;
mod expr;
mod op;
mod pass;

use serde::{Deserialize, Serialize};

pub use constraint::{AttrConstraint, AttrKind, Constraint, TypeConstraint};
pub use def::{DefSpec, EnumCase, EnumSpec, ParamKind, ParamSpec};
pub use eval::{Datum, NativeFn};
pub use expr::{AttrExpr, BinaryOp, Class, Expr, Function, Part, Predicate, TypeExpr};
pub use op::{
    Arity, AttrSpec, ClauseField, ClauseSpec, ClauseUse, OpSpec, RegionSpec, ResultRule, SuccessorSpec, TraitSpec,
    TypeRelation, ValueSpec,
};
pub use pass::{PassOption, PassSpec};

/// A dialect without its ops, which are decoded one by one on first use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DialectSpec {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub allows_unknown_ops: bool,
    /// Whether hand-written code parses the dialect's types, so that it may know some that
    /// `types` lacks.
    #[serde(skip_serializing_if = "is_default")]
    pub has_custom_type_parser: bool,
    /// As `has_custom_type_parser`, for attributes.
    #[serde(skip_serializing_if = "is_default")]
    pub has_custom_attribute_parser: bool,
    /// Whether hand-written code checks the dialect's discardable attributes on other ops.
    #[serde(skip_serializing_if = "is_default")]
    pub has_attribute_verifier: bool,
    /// Whether types, attributes and ops can be added at run time.
    #[serde(skip_serializing_if = "is_default")]
    pub is_extensible: bool,
    /// How the names of ops, types and attributes end whose records could not be read. An empty one stands for any name.
    #[serde(skip_serializing_if = "is_default")]
    pub unread: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub types: Vec<DefSpec>,
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<DefSpec>,
    /// Enums in the dialect's C++ namespace that no entry of `types` or `attributes` holds.
    #[serde(skip_serializing_if = "is_default")]
    pub enums: Vec<EnumSpec>,
    /// OpenMP's clause structures, sorted by record name.
    #[serde(skip_serializing_if = "is_default")]
    pub clauses: Vec<ClauseSpec>,
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
}

impl DialectSpec {
    /// Whether the dialect may well define this name, although the specs lack it.
    pub fn may_be_unread(&self, name: &str) -> bool {
        self.unread.iter().any(|ending| name.ends_with(ending))
    }
}

/// Where a spec was written, and its documentation. Bundled specs have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
