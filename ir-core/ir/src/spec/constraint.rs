//! Constraints on types, attributes and ops, and how a format reads a constrained attribute.

use serde::{Deserialize, Serialize};

use super::{EnumSpec, ParamKind, Predicate, TypeExpr, is_default};

/// A predicate with the words that MLIR's messages use for it. The default always holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Constraint {
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub predicate: Predicate,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TypeConstraint {
    /// As in "operand #0 must be SUMMARY, but got". It includes any "variadic of".
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub predicate: Predicate,
    /// The one type that satisfies the constraint, which a format may therefore leave out.
    #[serde(skip_serializing_if = "is_default")]
    pub buildable: Option<TypeExpr>,
    /// The `DefSpec::name` of the dialect type that the constraint's C++ class denotes. A format
    /// may write the type of a single value without that prefix. Never a builtin type.
    #[serde(skip_serializing_if = "is_default")]
    pub def: Option<String>,
    /// The constraint's C++ class if that is a builtin one. A format refuses a single value's type of another.
    #[serde(skip_serializing_if = "is_default")]
    pub builtin_class: Option<String>,
    /// Whether its C++ class is one that a project wrote by hand, which may parse a single value's type in its own way.
    #[serde(skip_serializing_if = "is_default")]
    pub has_native_class: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AttrConstraint {
    /// As in "attribute 'x' failed to satisfy constraint: SUMMARY".
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub predicate: Predicate,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: AttrKind,
    /// The attribute's type where ODS fixes it (`i64` for `I64Attr`, `none` for `StrAttr`). A
    /// format then leaves out the `: type`.
    #[serde(skip_serializing_if = "is_default")]
    pub value_type: Option<TypeExpr>,
}

/// How a format reads and writes an attribute.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum AttrKind {
    /// Any attribute, in its full syntax.
    #[default]
    Any,
    /// `UnitAttr` and `UnitProp`: present or absent, and unwritten when it anchors a group.
    Unit,
    /// `@name`, stored as a string.
    SymbolName,
    /// A keyword or string, stored as an integer of the constraint's `value_type`.
    Enum(Box<EnumSpec>),
    /// The dialect attribute of this `DefSpec::name`, which may be written without its prefix.
    Def(String),
    /// `[1, 2]`, stored as `array<T: 1, 2>` with this element type.
    DenseArray(TypeExpr),
    /// The full syntax, which must give an attribute of this storage class ("invalid kind of
    /// attribute specified"). `TypeAttr`, `StringAttr` and `ArrayAttr` are among these.
    Class(super::Class),
    /// A property that is not an attribute, written like a parameter of this kind. Its generic
    /// form is an integer, a boolean, a string, or an array (dense if of integers).
    Property(ParamKind),
}
