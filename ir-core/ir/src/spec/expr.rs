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
    Float(f64),
    Str(String),
    List(Vec<Expr>),
    Part(Part),
    /// The element that an enclosing `All` or `Any` is at; 0 is the outermost.
    Element(usize),
    /// The second expression with the first as its subject.
    With(Box<Expr>, Box<Expr>),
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
    /// A method's receiver is its first argument.
    Call(Function, Vec<Expr>),
    /// The parameter of this name of a dialect type or attribute.
    Parameter(Box<Expr>, String),
    /// The type of this `DefSpec::name` or builtin class, with these parameters.
    MakeType(String, Vec<Expr>),
    /// The attribute of this `DefSpec::name` or builtin class, with these parameters.
    MakeAttr(String, Vec<Expr>),
    /// A C++ function, method or constant that dialect code may supply. Its name is as written,
    /// less any `mlir::`, and with the dialect's namespace if it had none: "LLVM::isCompatibleType",
    /// "spirv::ImageType::getDim".
    Native(String, Vec<Expr>),
}

impl Expr {
    /// The expressions directly within this one.
    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let (boxed, listed): ([Option<&Expr>; 3], &[Expr]) = match self {
            Self::Not(a) | Self::Isa(a, _) | Self::Parameter(a, _) => ([Some(a), None, None], &[]),
            Self::With(a, b) | Self::Binary(_, a, b) | Self::All(a, b) | Self::Any(a, b) => {
                ([Some(a), Some(b), None], &[])
            }
            Self::If(a, b, c) => ([Some(a), Some(b), Some(c)], &[]),
            Self::List(items) | Self::And(items) | Self::Or(items) | Self::Call(_, items) => ([None; 3], items),
            Self::MakeType(_, items) | Self::MakeAttr(_, items) | Self::Native(_, items) => ([None; 3], items),
            _ => ([None; 3], &[]),
        };
        boxed.into_iter().flatten().chain(listed)
    }
}

/// A part of the op under evaluation. An operand or result stands for its type, a variadic one for
/// a list of types, and an absent one for null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    /// By position in `OpSpec::operands`.
    Operand(usize),
    Result(usize),
    Attribute(usize),
    Region(usize),
    /// The types of all operands.
    Operands,
    Results,
    /// The op itself.
    Op,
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
    /// The type of an attribute. A type, or a list of types, is its own.
    TypeOf,
    /// A value that is equal for types of one class.
    ClassOf,
    /// These four take a type and perhaps a width.
    IsInteger,
    IsSignless,
    IsSigned,
    IsUnsigned,
    BitWidth,
    ElementType,
    ElementTypeOrSelf,
    HasRank,
    HasStaticShape,
    Rank,
    Shape,
    ScalableDims,
    NumElements,
    IsStrided,
    HasIdentityLayout,
    /// The inputs of a function type.
    Inputs,
    /// The results of a function type.
    Outputs,
    /// The members of a tuple type.
    Members,
    /// The members of a tuple type, with nested tuples opened.
    Leaves,
    /// A shaped type and its new element type.
    WithElementType,
    /// A shaped type and its new shape, with no scalable dimension.
    WithShape,
    /// A shaped type, a position and the new size there.
    WithDim,
    WithoutDim,
    /// `i1`, or a vector or tensor of it that has the argument's shape.
    BoolOfSameShape,
    /// What an attribute wraps: a number, a string, a type or a list.
    Value,
    /// An integer attribute's bits, extended with or without their sign.
    Signed,
    Unsigned,
    IsPowerOfTwo,
    /// The length of a list, a string or an array attribute, or the number of a region's blocks.
    Size,
    /// A list and a position.
    At,
    /// A list and an element.
    Contains,
    DropFront,
    DropBack,
    IsSorted,
    /// A count and an element.
    Repeat,
}
