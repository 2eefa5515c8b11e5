//! Declarative rewrite rules (DRR) as plain data. What a rule leaves to C++ is kept as unknown.

use ir::spec::{AttrExpr, Origin, Predicate, TypeExpr};
use serde::{Deserialize, Serialize};

/// One `Pattern` record. A rule with `either` becomes one of these for each order of the operands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RewriteRule {
    /// Empty for an anonymous record.
    pub name: String,
    pub origin: Option<Origin>,
    /// Of two rules for an op, that with the higher one is tried first.
    pub benefit: i64,
    pub source: OpMatcher,
    pub conditions: Vec<Condition>,
    /// The last values that they give replace the matched op's results.
    pub results: Vec<Maker>,
    /// Whether C++ runs after the results are made.
    pub has_supplements: bool,
}

/// An entry of an op's `arguments`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    /// By position in `OpSpec::operands`.
    Operand(usize),
    Attribute(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpMatcher {
    pub op: String,
    /// The symbol for its results.
    pub symbol: Option<String>,
    pub arguments: Vec<(Argument, Matcher)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Matcher {
    /// The predicate is about an attribute, or about the type of each value.
    Leaf {
        symbol: Option<String>,
        predicate: Predicate,
    },
    DefinedBy(OpMatcher),
    Variadic {
        symbol: Option<String>,
        items: Vec<Matcher>,
    },
    Native,
}

/// A predicate on the type of a symbol's values. Any other constraint has an unknown one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub symbol: String,
    pub predicate: Predicate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Maker {
    /// `name`, or `name__1` for one of its values.
    Symbol(String),
    Constant(AttrExpr),
    Type(TypeExpr),
    Op(OpMaker),
    Variadic(Vec<Maker>),
    Native {
        symbol: Option<String>,
        arguments: Vec<Maker>,
        returns: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpMaker {
    pub op: String,
    pub symbol: Option<String>,
    pub arguments: Vec<(Argument, Maker)>,
    /// How many results the op declares.
    pub results: usize,
    /// From a `returnType` directive. A value stands for its type.
    pub types: Option<Vec<Maker>>,
}
