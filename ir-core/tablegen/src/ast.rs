//! The parsed program. Every name but a record's is already bound to what it means.

use std::sync::Arc;

use crate::Value;
use crate::source::Position;
use crate::symbol::Symbol;

/// One declaration of a template argument, `defvar` or iteration variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub u32);

#[derive(Default)]
pub struct Program {
    pub statements: Vec<Statement>,
    pub classes: Vec<Class>,
    pub multiclasses: Vec<Multiclass>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bit,
    Bits(usize),
    Int,
    String,
    Dag,
    List(Arc<Type>),
    Class(Symbol),
}

pub struct Class {
    pub name: Symbol,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Item>,
}

pub struct Multiclass {
    /// Its `NAME`.
    pub name: VariableId,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
}

pub struct Parameter {
    pub name: Symbol,
    pub variable: VariableId,
    pub ty: Type,
    pub default: Option<Expr>,
}

/// A class or multiclass, by its index in the [`Program`], with template arguments.
pub struct Reference {
    pub index: usize,
    pub at: Position,
    pub positional: Vec<Expr>,
    pub named: Vec<(Symbol, Expr)>,
}

/// One step in building a record.
pub enum Item {
    Inherit(Reference),
    Field(Symbol, Type, Expr),
    /// The bindings of a top-level `let` are shared by all records under it.
    Let(Arc<Let>),
    Defvar(VariableId, Expr),
    Check(Check),
}

pub struct Let {
    pub field: Symbol,
    pub mode: LetMode,
    pub value: Expr,
}

pub enum LetMode {
    Replace,
    Append,
    Prepend,
    Bits(Vec<Slice>),
}

pub enum Check {
    Assert { condition: Expr, message: Expr },
    Dump(Expr),
}

pub struct Statement {
    pub at: Position,
    pub kind: StatementKind,
}

pub enum StatementKind {
    Def {
        name: Option<Expr>,
        body: Vec<Item>,
    },
    /// `extra` is applied to every record that the multiclasses define.
    Defm {
        name: Expr,
        multiclasses: Vec<Reference>,
        extra: Vec<Item>,
    },
    Defset(VariableId, Type, Vec<Statement>),
    Defvar(VariableId, Expr),
    /// A `defvar` that runs at most once, so that classes can refer to it.
    Static(VariableId, Expr),
    Foreach(VariableId, Expr, Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Block(Vec<Statement>),
    Check(Check),
}

pub struct Expr {
    pub at: Position,
    pub kind: ExprKind,
}

pub enum ExprKind {
    Literal(Value),
    Local(VariableId),
    Static(VariableId),
    /// A global variable, or else a record. After a `#` it stands for its own spelling.
    Global(Arc<str>, Option<VariableId>),
    /// A field of the record being built.
    Field(Symbol),
    /// The name of the record being built.
    RecordName,
    /// A new `anonymous_N`.
    FreshName,
    List(Vec<Expr>, Option<Type>),
    Bits(Vec<Expr>),
    /// The operator, then the arguments.
    Dag(Vec<(Expr, Option<Arc<str>>)>),
    Instance(Reference),
    Access(Box<Expr>, Symbol),
    Index(Box<Expr>, Box<Expr>),
    ListSlice(Box<Expr>, Vec<Slice>),
    BitSlice(Box<Expr>, Vec<Slice>),
    Ranges(Vec<Slice>),
    Paste(Vec<Expr>),
    /// Conditions with their results. `!if` is one too.
    Cond(Vec<(Expr, Expr)>),
    Foreach(VariableId, Box<[Expr; 2]>),
    Filter(VariableId, Box<[Expr; 2]>),
    Foldl {
        accumulator: VariableId,
        element: VariableId,
        operands: Box<[Expr; 3]>,
    },
    /// An operator that evaluates all of its operands.
    Operator(Symbol, Option<Type>, Vec<Expr>),
}

/// An index, a list of indices, or an inclusive range that runs either way.
pub struct Slice {
    pub first: Expr,
    pub last: Option<Expr>,
}
