//! Specs of a dialect's types, attributes and enums.

use serde::{Deserialize, Serialize};

use super::{Class, Constraint, Expr, Origin, TraitSpec, is_default};

/// A `TypeDef` or an `AttrDef`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DefSpec {
    /// "dialect.mnemonic", or "dialect.ClassName" when there is no mnemonic.
    pub name: String,
    /// The C++ class without its namespace, as MLIR's messages name it.
    pub class_name: String,
    /// Whether only the dialect's hand-written parser can produce it.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks_mnemonic: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub parameters: Vec<ParamSpec>,
    /// What follows the mnemonic. With neither this nor custom syntax, nothing does.
    #[serde(skip_serializing_if = "is_default")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub has_custom_syntax: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub has_verifier: bool,
    /// Native traits, interfaces with their bases, and any C++ base class (`LocationAttr`).
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Vec<TraitSpec>,
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
}

impl DefSpec {
    pub fn mnemonic(&self) -> &str {
        self.name.split_once('.').map_or(&self.name, |(_, rest)| rest)
    }

    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|spec| spec.name == name)
    }

    pub fn parameter_index(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|spec| spec.name == name)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ParamSpec {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: ParamKind,
    /// The type's name as in "failed to parse X parameter 'y' which is to be a `TYPE`".
    #[serde(skip_serializing_if = "is_default")]
    pub type_name: String,
    /// Whether a format may leave it out. It then has `default`.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// `None` on an optional parameter means the empty value: null, zero, false, "" or `[]`.
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<Expr>,
    /// As in "failed to verify 'name': SUMMARY".
    #[serde(skip_serializing_if = "is_default")]
    pub constraint: Option<Constraint>,
    /// Whether it is the attribute's own type, written as a trailing `: type`.
    #[serde(skip_serializing_if = "is_default")]
    pub is_self_type: bool,
    /// Whether hand-written code parses it, so that `kind` tells its value but not its syntax.
    #[serde(skip_serializing_if = "is_default")]
    pub has_custom_syntax: bool,
    /// Whether a string is printed without quotes, as MLIR does for a bare C++ string type.
    #[serde(skip_serializing_if = "is_default")]
    pub prints_bare: bool,
}

impl ParamSpec {
    /// Whether being absent differs from being zero, and the parser accepts no text at all.
    pub fn is_std_optional(&self) -> bool {
        self.type_name.contains("optional<")
    }
}

/// What a parameter holds, read from its C++ type. A `std::optional<T>` has the kind of `T`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ParamKind {
    #[default]
    Unknown,
    Bool,
    Int {
        width: u32,
        signed: bool,
    },
    /// An `APInt`.
    BigInt,
    Float,
    String,
    /// A type of this class, or of any. A `Class::Def` may be written without its prefix.
    Type(Option<Class>),
    /// An attribute of this class, or of any. A `Class::Def` may be written without its prefix.
    Attr(Option<Class>),
    AffineMap,
    Enum(Box<EnumSpec>),
    /// Elements with commas between them. A property also has square brackets around them.
    Array(Box<ParamKind>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EnumSpec {
    /// The C++ name without its namespace.
    pub name: String,
    /// The C++ namespace, which some of MLIR's messages include.
    #[serde(skip_serializing_if = "is_default")]
    pub namespace: String,
    /// As in "expected keyword for SUMMARY".
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    pub width: u32,
    pub cases: Vec<EnumCase>,
    /// Whether a value is a union of cases. A case may then be 0 or a group of bits.
    #[serde(skip_serializing_if = "is_default")]
    pub is_bit_enum: bool,
    /// What is printed between the cases of a bit enum: "|" or ",", perhaps with spaces.
    #[serde(skip_serializing_if = "is_default")]
    pub separator: String,
    /// Whether groups are printed in place of their bits, the last declared first.
    #[serde(skip_serializing_if = "is_default")]
    pub prints_groups: bool,
    /// Whether a union of several cases is printed as one quoted string.
    #[serde(skip_serializing_if = "is_default")]
    pub prints_quoted: bool,
    /// Whether the parser that ODS gives an `EnumAttrInfo` reads it, which words its errors differently.
    #[serde(skip_serializing_if = "is_default")]
    pub has_own_parser: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
    /// One for each case, or none.
    #[serde(skip_serializing_if = "is_default")]
    pub case_origins: Vec<Origin>,
}

impl EnumSpec {
    pub fn origin_of(&self, keyword: &str) -> Option<&Origin> {
        self.case_origins.get(self.cases.iter().position(|case| case.keyword == keyword)?)
    }

    pub fn value_of(&self, keyword: &str) -> Option<u64> {
        let case = self.cases.iter().find(|case| case.keyword == keyword)?;
        Some(case.value)
    }

    pub fn keyword_of(&self, value: u64) -> Option<&str> {
        let case = self.cases.iter().find(|case| case.value == value)?;
        Some(&case.keyword)
    }
}

/// Stored as a pair, since some enums have hundreds of cases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "(String, u64)", into = "(String, u64)")]
pub struct EnumCase {
    /// The spelling in IR. One that is not an identifier is written in quotes.
    pub keyword: String,
    pub value: u64,
}

impl From<(String, u64)> for EnumCase {
    fn from((keyword, value): (String, u64)) -> Self {
        Self { keyword, value }
    }
}

impl From<EnumCase> for (String, u64) {
    fn from(case: EnumCase) -> Self {
        (case.keyword, case.value)
    }
}
