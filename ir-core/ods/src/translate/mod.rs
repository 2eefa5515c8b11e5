//! Translates C++ snippets to spec expressions. What cannot be read becomes `Expr::Unknown`.

mod builders;
mod calls;
mod predicate;
mod simplify;

use std::collections::BTreeMap;

use ir::spec::{BinaryOp, Expr, Function, OpSpec, Part};

use crate::cpp::{self, Cpp, normalized};
use crate::index::Index;
pub use builders::{dense_array_element, integer_type, scalar_attr};
pub use simplify::with;
use simplify::{all_of, any_of, binary, choose, not};

/// Inlining variables and methods can multiply an expression, so its nodes are counted.
const MAX_NODES: usize = 100_000;

/// The C++ that specs could not express, with how often each piece was met.
#[derive(Debug, Default)]
pub struct Gaps {
    pub unread: BTreeMap<String, usize>,
    /// Names that only dialect code can supply.
    pub natives: BTreeMap<String, usize>,
}

/// The op whose trait is being translated.
#[derive(Clone, Copy)]
pub struct OpScope<'a> {
    pub spec: &'a OpSpec,
    /// Its `extraClassDeclaration`, whose inline methods a snippet may call.
    pub class_body: &'a str,
}

pub struct Translator<'a, 'r> {
    index: &'a Index<'r>,
    /// The namespace that the snippet would be compiled in.
    scope: &'a str,
    op: Option<OpScope<'a>>,
    gaps: &'a mut Gaps,
    variables: Vec<(String, Expr)>,
    /// The variables below this position belong to another subject.
    first_visible: usize,
    used_hidden_variable: bool,
    open_loops: usize,
    open_inlinings: usize,
    nodes: usize,
}

impl<'a, 'r> Translator<'a, 'r> {
    pub fn new(index: &'a Index<'r>, scope: &'a str, op: Option<OpScope<'a>>, gaps: &'a mut Gaps) -> Self {
        Self {
            index,
            scope,
            op,
            gaps,
            variables: vec![("$_self".to_owned(), Expr::Subject)],
            first_visible: 0,
            used_hidden_variable: false,
            open_loops: 0,
            open_inlinings: 0,
            nodes: 0,
        }
    }

    pub fn snippet(&mut self, text: &str) -> Expr {
        match cpp::parse_expression(text) {
            Some(parsed) => self.expr(&parsed),
            None => self.unread(text),
        }
    }

    fn unread(&mut self, what: &str) -> Expr {
        *self.gaps.unread.entry(what.split_whitespace().collect::<Vec<_>>().join(" ")).or_default() += 1;
        Expr::Unknown
    }

    fn native(&mut self, name: &str, arguments: Vec<Expr>) -> Expr {
        let name = normalized(name).to_owned();
        *self.gaps.natives.entry(name.clone()).or_default() += 1;
        Expr::Native(name, arguments)
    }

    fn expr(&mut self, cpp: &Cpp) -> Expr {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return Expr::Unknown;
        }
        match cpp {
            Cpp::Int(value) => Expr::Int(*value),
            Cpp::Float(value) => Expr::Float(*value),
            Cpp::Str(text) => Expr::Str(text.clone()),
            Cpp::Name(name) => self.name(&name.path),
            Cpp::List(items) => Expr::List(self.exprs(items)),
            Cpp::Call(callee, arguments) => self.call(callee, arguments),
            Cpp::Index(list, position) => Expr::Call(Function::At, vec![self.expr(list), self.expr(position)]),
            Cpp::Unary(mark, operand) => match (*mark, self.expr(operand)) {
                ("!", operand) => not(operand),
                ("-", Expr::Float(value)) => Expr::Float(-value),
                ("-", operand) => binary(BinaryOp::Sub, Expr::Int(0), operand),
                ("~", operand) => binary(BinaryOp::Sub, Expr::Int(-1), operand),
                (_, operand) => operand,
            },
            Cpp::Binary(mark, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.operator(mark, left, right)
            }
            Cpp::If(condition, then, otherwise) => choose(self.expr(condition), self.expr(then), self.expr(otherwise)),
            Cpp::Let(name, value, body) => {
                let value = self.expr(value);
                self.bound(std::slice::from_ref(name), vec![value], |this| this.expr(body))
            }
            // `getProperties().name`
            Cpp::Member(_, field) => self.part(|name| name == field.path).unwrap_or_else(|| self.unread(&field.path)),
            Cpp::Lambda(..) => self.unread("a lambda as a value"),
        }
    }

    /// Leaves out context arguments, which specs have no use for.
    fn exprs(&mut self, items: &[Cpp]) -> Vec<Expr> {
        items.iter().filter(|item| !is_context(item)).map(|item| self.expr(item)).collect()
    }

    fn operator(&mut self, mark: &str, left: Expr, right: Expr) -> Expr {
        let op = match (mark, &right) {
            ("&&", _) => return all_of(vec![left, right]),
            ("||", _) => return any_of(vec![left, right]),
            ("<<", Expr::Int(bits @ 0..63)) => return binary(BinaryOp::Mul, left, Expr::Int(1 << bits)),
            ("==", _) => BinaryOp::Eq,
            ("!=", _) => BinaryOp::Ne,
            ("<", _) => BinaryOp::Lt,
            ("<=", _) => BinaryOp::Le,
            (">", _) => BinaryOp::Gt,
            (">=", _) => BinaryOp::Ge,
            ("+", _) => BinaryOp::Add,
            ("-", _) => BinaryOp::Sub,
            ("*", _) => BinaryOp::Mul,
            ("/", _) => BinaryOp::Div,
            ("%", _) => BinaryOp::Rem,
            ("&", _) => BinaryOp::BitAnd,
            ("|", _) => BinaryOp::BitOr,
            _ => return self.unread(mark),
        };
        binary(op, left, right)
    }

    fn name(&mut self, path: &str) -> Expr {
        if let Some(position) = self.variables.iter().rposition(|(name, _)| name == path) {
            self.used_hidden_variable |= position < self.first_visible;
            let value = self.variables[position].1.clone();
            self.nodes += simplify::size(&value);
            return value;
        }
        match normalized(path) {
            "true" => Expr::True,
            "false" => Expr::False,
            "nullptr" | "std::nullopt" => Expr::Null,
            "$_op" | "this" => Expr::Part(Part::Op),
            "ShapedType::kDynamic" => Expr::Int(i64::MIN),
            "IntegerType::Signless" => Expr::Null,
            "IntegerType::Signed" => Expr::True,
            "IntegerType::Unsigned" => Expr::False,
            predicate::UNREADABLE => Expr::Unknown,
            _ => match path.strip_prefix('$') {
                Some(wanted) => self.part(|name| name == wanted).unwrap_or_else(|| self.unread(path)),
                None => match self.index.enum_case(path, self.scope) {
                    Some(value) => Expr::Int(value),
                    None => self.native(&self.index.qualified(path, self.scope), Vec::new()),
                },
            },
        }
    }

    /// The op's operand, result, attribute or region whose name is wanted.
    fn part(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Expr> {
        let op = self.op?.spec;
        let part = (op.operands.iter().position(|spec| is_wanted(&spec.name)).map(Part::Operand))
            .or_else(|| op.results.iter().position(|spec| is_wanted(&spec.name)).map(Part::Result))
            .or_else(|| op.attributes.iter().position(|spec| is_wanted(&spec.name)).map(Part::Attribute))
            .or_else(|| op.regions.iter().position(|spec| is_wanted(&spec.name)).map(Part::Region))?;
        Some(Expr::Part(part))
    }

    fn bound(&mut self, names: &[String], values: Vec<Expr>, body: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let outer = self.variables.len();
        self.variables.extend(names.iter().cloned().zip(values));
        let result = body(self);
        self.variables.truncate(outer);
        result
    }

    /// Applies a lambda. One that needs nothing but its argument takes that as its subject, so that
    /// the argument is stored and evaluated once.
    fn apply(&mut self, parameters: &[String], body: &Cpp, mut arguments: Vec<Expr>) -> Expr {
        if parameters.len() == 1 && arguments.len() == 1 {
            let outer = (self.first_visible, self.used_hidden_variable);
            (self.first_visible, self.used_hidden_variable) = (self.variables.len(), false);
            let applied = self.bound(parameters, vec![Expr::Subject], |this| this.expr(body));
            let is_closed = !self.used_hidden_variable;
            (self.first_visible, self.used_hidden_variable) = outer;
            if is_closed {
                return simplify::with(arguments.remove(0), applied);
            }
        }
        self.bound(parameters, arguments, |this| this.expr(body))
    }
}

fn is_context(cpp: &Cpp) -> bool {
    match cpp {
        Cpp::Name(name) => matches!(&*name.path, "$_ctxt" | "$_ctx" | "context"),
        Cpp::Call(callee, _) => {
            matches!(&**callee, Cpp::Name(name) | Cpp::Member(_, name) if name.path == "getContext")
        }
        _ => false,
    }
}
