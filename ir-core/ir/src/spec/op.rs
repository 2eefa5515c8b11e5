//! The spec of an op: its parts, traits, format and the relations between its types.

use serde::{Deserialize, Serialize};

use super::{AttrConstraint, AttrExpr, Constraint, Origin, TypeConstraint, TypeExpr, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OpSpec {
    /// With its dialect: "arith.addi".
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub operands: Vec<ValueSpec>,
    #[serde(skip_serializing_if = "is_default")]
    pub results: Vec<ValueSpec>,
    /// Attributes and properties in ODS order, without `operandSegmentSizes` and
    /// `resultSegmentSizes`, which the traits imply.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<AttrSpec>,
    #[serde(skip_serializing_if = "is_default")]
    pub regions: Vec<RegionSpec>,
    #[serde(skip_serializing_if = "is_default")]
    pub successors: Vec<SuccessorSpec>,
    /// Native traits and interfaces in MLIR's verification order. `OpInvariants` is not listed:
    /// it comes after the first `structural_traits` of them.
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Vec<TraitSpec>,
    /// How many of `traits` are verified before the op's constraints and predicates.
    #[serde(skip_serializing_if = "is_default")]
    pub structural_traits: usize,
    /// Predicate traits in order, as in "failed to verify that SUMMARY". They are checked after
    /// attributes, operands and results, and before regions and successors.
    #[serde(skip_serializing_if = "is_default")]
    pub predicates: Vec<Constraint>,
    /// How a format finds the types that it does not spell, in trait order.
    #[serde(skip_serializing_if = "is_default")]
    pub type_relations: Vec<TypeRelation>,
    /// One rule per result where ODS derives `inferReturnTypes`. An op that has
    /// `InferTypeOpInterface` and no rules infers its types in hand-written code.
    #[serde(skip_serializing_if = "is_default")]
    pub result_rules: Vec<ResultRule>,
    /// The declarative assembly format.
    #[serde(skip_serializing_if = "is_default")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub has_custom_syntax: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub has_verifier: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub has_region_verifier: bool,
    /// Which of `OpSpec::CHECKED_METHODS` hand-written code defines, in place of an interface's default.
    #[serde(skip_serializing_if = "is_default")]
    pub own_methods: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub has_folder: bool,
    /// The dialect whose prefix ops directly in this op's regions may leave out.
    #[serde(skip_serializing_if = "is_default")]
    pub default_dialect: Option<String>,
    /// Whether the generic form has inherent attributes in `{}` and not in `<{}>`.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks_properties: bool,
    /// An OpenMP op's clauses, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub clauses: Vec<ClauseUse>,
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
}

impl OpSpec {
    /// The methods of interfaces whose defaults the verifier relies on.
    pub const CHECKED_METHODS: [&str; 5] =
        ["areTypesCompatible", "isCompatibleReturnTypes", "isDeclaration", "verifyBody", "verifyType"];

    pub fn has_own_method(&self, name: &str) -> bool {
        self.own_methods.iter().any(|own| own == name)
    }

    pub fn find_trait(&self, name: &str) -> Option<&TraitSpec> {
        self.traits.iter().find(|spec| spec.name == name)
    }

    pub fn has_trait(&self, name: &str) -> bool {
        self.find_trait(name).is_some()
    }

    pub fn operand_index(&self, name: &str) -> Option<usize> {
        self.operands.iter().position(|spec| spec.name == name)
    }

    pub fn result_index(&self, name: &str) -> Option<usize> {
        self.results.iter().position(|spec| spec.name == name)
    }

    pub fn attribute_index(&self, name: &str) -> Option<usize> {
        self.attributes.iter().position(|spec| spec.name == name)
    }

    pub fn region_index(&self, name: &str) -> Option<usize> {
        self.regions.iter().position(|spec| spec.name == name)
    }
}

/// An operand or a result, or a group of them. A result's name may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ValueSpec {
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub arity: Arity,
    /// Applies to each value of the group.
    pub constraint: TypeConstraint,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arity {
    #[default]
    Single,
    Optional,
    Variadic,
    /// With the name of the attribute that holds the sizes of the inner groups.
    VariadicOfVariadic(String),
}

impl Arity {
    pub fn is_variable(&self) -> bool {
        *self != Self::Single
    }
}

/// An inherent attribute or a property.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AttrSpec {
    pub name: String,
    /// ODS's `isOptional`. An absent attribute is an error only if this is false and there is no
    /// `default`.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// MLIR stores the default when the op is created, unless the attribute is also `optional`.
    /// A format does not print an attribute that equals it.
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<AttrExpr>,
    pub constraint: AttrConstraint,
    /// Whether it is a native property, so that `attr-dict` neither reads nor prints it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_property: bool,
    /// The keyword of an enum property that a format writes as `keyword<cases>`.
    #[serde(skip_serializing_if = "is_default")]
    pub mnemonic: Option<String>,
    /// The `DefSpec::name` of an attribute that the generic form of an enum property accepts in
    /// place of the integer.
    #[serde(skip_serializing_if = "is_default")]
    pub attribute_form: Option<String>,
}

impl AttrSpec {
    pub fn is_required(&self) -> bool {
        !self.optional && self.default.is_none()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RegionSpec {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub variadic: bool,
    /// As in "region #0 ('name') failed to verify constraint: SUMMARY".
    pub constraint: Constraint,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SuccessorSpec {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub variadic: bool,
}

/// A native trait or an interface, by its C++ name without a namespace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct TraitSpec {
    pub name: String,
    /// Template arguments. An op class is given as its op name ("scf.yield"); one that could not
    /// be resolved keeps its C++ name, which has no dot. `MemoryEffectOpInterface` has the op's effects
    /// here: "Allocate", "Free", "Read", "Write", or "Unknown" if hand-written code decides.
    pub arguments: Vec<String>,
}

/// Reads `Name` or `Name argument argument`.
impl From<String> for TraitSpec {
    fn from(mut name: String) -> Self {
        let arguments = name.split(' ').skip(1).map(str::to_owned).collect();
        name.truncate(name.find(' ').unwrap_or(name.len()));
        Self { name, arguments }
    }
}

impl From<TraitSpec> for String {
    fn from(spec: TraitSpec) -> Self {
        let words = spec.arguments.iter();
        words.fold(spec.name, |text, word| text + " " + word)
    }
}

/// A trait from which a format works out a type that it does not spell. A name counts as a source
/// only if the format spells its type, or it is an attribute in the format. A later relation
/// overrides an earlier one, and any relation overrides a buildable type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TypeRelation {
    /// `AllTypesMatch`: these operands, results and attributes have one type.
    AllMatch(Vec<String>),
    /// `SameTypeOperands`.
    SameOperands,
    /// `SameOperandsAndResultType`.
    SameOperandsAndResults,
    /// `TypesMatchWith`: `transformer`, whose subject is the type of `from` (a list of types if
    /// that is variadic), gives the type or the list of types of `to`.
    Derived { from: String, to: String, transformer: TypeExpr },
}

/// How the derived `inferReturnTypes` finds one result's type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ResultRule {
    /// From the `buildable` of the result's own constraint.
    Buildable,
    /// The transformer applied to the type of this entry of `operands`.
    Operand(usize, TypeExpr),
    /// The transformer applied to the type of this entry of `attributes`.
    Attribute(usize, TypeExpr),
    /// The transformer applied to the inferred type of this other result.
    Result(usize, TypeExpr),
}

/// The operand structure of an OpenMP clause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClauseSpec {
    /// "Aligned" for the structure `AlignedClauseOps`.
    pub name: String,
    pub fields: Vec<ClauseField>,
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClauseField {
    /// The name of the op's operand or attribute, in snake case.
    pub name: String,
    /// The name of the element's C++ type, such as `::mlir::Value`.
    pub element_type: String,
    /// How many vectors are around the element.
    #[serde(skip_serializing_if = "is_default")]
    pub rank: u32,
    /// The declared shape of a ranked elements attribute.
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Vec<i64>,
}

/// A clause on an op.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClauseUse {
    /// A `ClauseSpec::name`.
    pub name: String,
    /// The keywords that open the clause in a format.
    #[serde(skip_serializing_if = "is_default")]
    pub keywords: Vec<String>,
}
