//! A parser for the C++ expressions that ODS embeds.
//!
//! It covers expressions and lambdas whose bodies are declarations, `if` and `return`. Anything
//! else is unreadable, which costs only that snippet.

mod lexer;
mod parser;

pub use parser::{parse_body, parse_expression};

#[derive(Clone, Debug, PartialEq)]
pub enum Cpp {
    Int(i64),
    Float(f64),
    Str(String),
    Name(Name),
    /// `object.name` or `object->name`.
    Member(Box<Cpp>, Name),
    Call(Box<Cpp>, Vec<Cpp>),
    Index(Box<Cpp>, Box<Cpp>),
    /// `{a, b}`
    List(Vec<Cpp>),
    Unary(&'static str, Box<Cpp>),
    Binary(&'static str, Box<Cpp>, Box<Cpp>),
    /// `a ? b : c`, or an `if` whose branches both return.
    If(Box<Cpp>, Box<Cpp>, Box<Cpp>),
    Lambda(Vec<String>, Box<Cpp>),
    /// A local variable, its value and the statements after it.
    Let(String, Box<Cpp>, Box<Cpp>),
}

/// A possibly qualified name, or a placeholder such as `$_self`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    pub path: String,
    pub template_arguments: Vec<String>,
}

/// The last segment of a qualified name.
pub fn unqualified(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path).trim()
}

/// A name without the leading `::` and `mlir::` that writers add or omit freely.
pub fn normalized(path: &str) -> &str {
    let path = path.trim().trim_start_matches("::");
    if path == "mlir" { "" } else { path.strip_prefix("mlir::").unwrap_or(path) }
}

/// The expression that the inline method `name()` in a class body returns.
pub fn inline_method(class_body: &str, name: &str) -> Option<Cpp> {
    class_body.match_indices(name).find_map(|(at, _)| {
        let (before, after) = (&class_body[..at], &class_body[at + name.len()..]);
        if before.ends_with(|c: char| c.is_alphanumeric() || c == '_') {
            return None;
        }
        let after = after.trim_start().strip_prefix("()")?.trim_start();
        parse_body(after.strip_prefix("const").unwrap_or(after))
    })
}
