//! The expressions that ODS's C++ snippets are translated to.
//!
//! One language serves predicates, type transformers, builders and default values. Its value may
//! be unknown, and unknown is never an error.

use serde::{Deserialize, Serialize};

/// An expression that holds, fails or is unknown.
pub type Predicate = Expr;
/// An expression that gives a type, or a list of types.
pub type TypeExpr = Expr;
/// An expression that gives an attribute.
pub type AttrExpr = Expr;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Expr {
    #[default]
    True,
    False,
    /// A snippet that could not be read.
    Unknown,
    /// What the expression is applied to.
    Subject,
    Null,
    Int(i64),
    Str(String),
    List(Vec<Expr>),
    /// The op's operand, result, attribute or region of this name.
    Named(String),
    /// The element that an enclosing `All`, `Any` or `Map` is at; 0 is the innermost.
    Element(u8),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Whether the subject is of a class.
    Is(Class),
    /// Whether a value is of a class.
    Isa(Box<Expr>, Class),
    /// A list and a predicate on its elements.
    All(Box<Expr>, Box<Expr>),
    Any(Box<Expr>, Box<Expr>),
    Map(Box<Expr>, Box<Expr>),
    /// A method's receiver is its first argument.
    Call(Function, Vec<Expr>),
    /// The parameter of this name of a dialect type or attribute.
    Parameter(Box<Expr>, String),
    /// The dialect type of this name with these parameters.
    MakeType(String, Vec<Expr>),
    /// The dialect attribute of this name with these parameters.
    MakeAttr(String, Vec<Expr>),
    /// A C++ function or method that dialect code may supply, by its name without a namespace.
    Native(String, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BinaryOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
}

/// A C++ class of types or attributes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    /// One of MLIR's builtin classes, by its C++ name: "IntegerType", "ShapedType", "StringAttr".
    Builtin(String),
    /// The dialect type or attribute of this `DefSpec::name`.
    Def(String),
    /// A type or attribute interface, by its C++ name without a namespace.
    Interface(String),
    /// A hand-written class, which dialect code may supply as a native predicate of this name.
    Native(String),
}

/// The part of MLIR's C++ API that evaluation knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Function {
    TypeOf,
}
