//! Evaluates spec expressions. A predicate holds, fails or is unknown (`None`), and a builder
//! that cannot finish gives the unknown type or attribute.

mod build;
mod classes;
mod datum;
mod functions;

use smallvec::SmallVec;

pub use datum::Datum;

use super::{AttrKind, AttrSpec, BinaryOp, DefSpec, Expr, ParamKind, Part, ValueSpec};
use crate::{Attr, Context, Instance, Op, Region, Type, Values};

/// What dialect code supplies for an `Expr::Native`, a `Class::Native` or a `Class::Interface`.
/// It is never given an unknown or opaque type or attribute, though one may be nested in its arguments.
pub type NativeFn = for<'a> fn(&'a Context, &[Datum<'a>]) -> Datum<'a>;

impl Expr {
    pub fn holds_for_type(&self, cx: &Context, ty: Type) -> Option<bool> {
        self.evaluate(cx, ty.into()).truth()
    }

    pub fn holds_for_attr(&self, cx: &Context, attr: Attr) -> Option<bool> {
        self.evaluate(cx, attr.into()).truth()
    }

    /// For a predicate trait of `op`'s own spec.
    pub fn holds_for_op(&self, op: Op<'_>) -> Option<bool> {
        Evaluator { cx: op.cx(), op: Some(op), elements: Vec::new() }.eval(self, &Datum::Op(op)).truth()
    }

    pub fn holds_for_region(&self, cx: &Context, region: Region<'_>) -> Option<bool> {
        self.evaluate(cx, Datum::Region(region)).truth()
    }

    /// For a `buildable` or a `value_type`.
    pub fn build_type(&self, cx: &Context) -> Type {
        self.evaluate(cx, Datum::Unknown).as_type().unwrap_or(Type::UNKNOWN)
    }

    /// For the default of an op's attribute.
    pub fn build_attr(&self, cx: &Context) -> Attr {
        self.evaluate(cx, Datum::Unknown).as_attr().unwrap_or(Attr::UNKNOWN)
    }

    /// Applies a transformer that gives one type.
    pub fn transform_type(&self, cx: &Context, from: Type) -> Type {
        self.evaluate(cx, from.into()).as_type().unwrap_or(Type::UNKNOWN)
    }

    pub fn evaluate<'a>(&'a self, cx: &'a Context, subject: Datum<'a>) -> Datum<'a> {
        Evaluator { cx, op: None, elements: Vec::new() }.eval(self, &subject)
    }
}

impl Attr {
    /// The type of a typed attribute, builtin or not. It is unknown for any other.
    pub fn type_of(self, cx: &Context) -> Type {
        functions::attr_type(cx, self).unwrap_or(Type::UNKNOWN)
    }
}

impl AttrSpec {
    /// Whether the attribute may be of the C++ class that stores this one. Its constraint asks for more.
    pub fn stores(&self, cx: &Context, attr: Attr) -> bool {
        match (&self.constraint.kind, attr.kind(cx)) {
            (_, crate::AttrKind::Unknown) | (AttrKind::Any | AttrKind::Property(_), _) => true,
            (AttrKind::Unit, _) => attr == Attr::UNIT,
            (AttrKind::SymbolName, _) => attr.as_bytes(cx).is_some(),
            // The class of an enum's attribute holds only its cases.
            (AttrKind::Enum(_), _) => self.constraint.predicate.holds_for_attr(cx, attr) != Some(false),
            (AttrKind::Def(name), _) => attr.instance(cx).map_or(!attr.is_exact(), |found| found.def.text() == name),
            (AttrKind::DenseArray(wanted), crate::AttrKind::DenseArray { element, .. }) => {
                !element.differs_from(wanted.build_type(cx))
            }
            (AttrKind::DenseArray(_), _) => false,
            (AttrKind::Class(class), _) => class.contains(cx, &attr.into()) != Some(false),
        }
    }
}

struct Evaluator<'a> {
    cx: &'a Context,
    op: Option<Op<'a>>,
    elements: Vec<Datum<'a>>,
}

impl<'a> Evaluator<'a> {
    fn eval(&mut self, expr: &'a Expr, subject: &Datum<'a>) -> Datum<'a> {
        let cx = self.cx;
        match expr {
            Expr::True => Datum::Bool(true),
            Expr::False => Datum::Bool(false),
            Expr::Unknown => Datum::Unknown,
            Expr::Subject => subject.clone(),
            Expr::Null => Datum::Null,
            Expr::Int(value) => Datum::from(*value),
            Expr::Float(value) => Datum::Float(*value),
            Expr::Str(text) => Datum::Str(text.as_bytes()),
            Expr::List(items) if items.iter().all(|item| matches!(item, Expr::Int(_))) => Datum::Literals(items),
            Expr::List(items) => Datum::List(items.iter().map(|item| self.eval(item, subject)).collect()),
            Expr::Part(part) => self.op.and_then(|op| part_of(op, *part)).into(),
            Expr::Element(level) => self.elements.get(*level).cloned().into(),
            Expr::With(value, body) => {
                let value = self.eval(value, subject);
                self.eval(body, &value)
            }
            Expr::Not(operand) => self.eval(operand, subject).truth().map(|truth| !truth).into(),
            Expr::And(terms) => decide(false, terms.iter().map(|term| self.eval(term, subject).truth())).into(),
            Expr::Or(terms) => decide(true, terms.iter().map(|term| self.eval(term, subject).truth())).into(),
            Expr::Binary(op, left, right) => binary(*op, &self.eval(left, subject), &self.eval(right, subject)).into(),
            Expr::If(condition, then, otherwise) => match self.eval(condition, subject).truth() {
                Some(truth) => self.eval(if truth { then } else { otherwise }, subject),
                None => Datum::Unknown,
            },
            Expr::Is(class) => class.contains(cx, subject).into(),
            Expr::Isa(value, class) => class.contains(cx, &self.eval(value, subject)).into(),
            Expr::All(list, test) => self.quantify(false, list, test, subject).into(),
            Expr::Any(list, test) => self.quantify(true, list, test, subject).into(),
            Expr::Call(function, arguments) => functions::call(cx, *function, &self.all(arguments, subject)).into(),
            Expr::Parameter(value, name) => parameter(cx, &self.eval(value, subject), name).into(),
            Expr::MakeType(name, arguments) => build::make_type(cx, name, &self.all(arguments, subject)).into(),
            Expr::MakeAttr(name, arguments) => build::make_attr(cx, name, &self.all(arguments, subject)).into(),
            Expr::Native(name, arguments) => native(cx, name, &self.all(arguments, subject)),
        }
    }

    fn all(&mut self, exprs: &'a [Expr], subject: &Datum<'a>) -> SmallVec<[Datum<'a>; 3]> {
        exprs.iter().map(|expr| self.eval(expr, subject)).collect()
    }

    fn quantify(&mut self, decisive: bool, list: &'a Expr, test: &'a Expr, subject: &Datum<'a>) -> Option<bool> {
        let list = self.eval(list, subject).unwrapped(self.cx);
        let verdicts = list.items()?.map(|item| {
            self.elements.push(item);
            let verdict = self.eval(test, subject).truth();
            self.elements.pop();
            verdict
        });
        decide(decisive, verdicts)
    }
}

/// Three-valued "or" if `decisive` is true, and "and" otherwise.
fn decide(decisive: bool, verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(!decisive);
    for verdict in verdicts {
        match verdict {
            Some(truth) if truth == decisive => return verdict,
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

fn native<'a>(cx: &'a Context, name: &str, arguments: &[Datum<'a>]) -> Datum<'a> {
    let function = cx.registry.native(name).filter(|_| !arguments.iter().any(|argument| argument.is_obscure(cx)));
    function.map_or(Datum::Unknown, |function| function(cx, arguments))
}

fn part_of(op: Op<'_>, part: Part) -> Option<Datum<'_>> {
    let spec = op.spec()?;
    Some(match part {
        Part::Operand(index) => group(spec.operands.get(index)?, op.operands().narrowed(op.operand_segment(index)?)),
        Part::Result(index) => group(spec.results.get(index)?, op.results().narrowed(op.result_segment(index)?)),
        Part::Attribute(index) => {
            let attribute = spec.attributes.get(index)?;
            let default = || Some(attribute.default.as_ref()?.build_attr(op.cx()));
            op.attr(&attribute.name).or_else(default).map_or(Datum::Null, Datum::from)
        }
        Part::Region(index) if !spec.regions.get(index)?.variadic => Datum::Region(op.region_at(index)?),
        Part::Region(_) => Datum::Unknown,
        Part::Operands => Datum::Values(op.operands()),
        Part::Results => Datum::Values(op.results()),
        Part::Op => Datum::Op(op),
    })
}

fn group<'a>(spec: &ValueSpec, values: Values<'a>) -> Datum<'a> {
    match spec.arity {
        super::Arity::Single | super::Arity::Optional => values.types().next().map_or(Datum::Null, Datum::from),
        _ => Datum::Values(values),
    }
}

fn binary<'a>(op: BinaryOp, left: &Datum<'a>, right: &Datum<'a>) -> Option<Datum<'a>> {
    if matches!(op, BinaryOp::Eq | BinaryOp::Ne) {
        return Some(Datum::Bool(left.equals(right)? == (op == BinaryOp::Eq)));
    }
    let (left, right) = (left.as_int()?, right.as_int()?);
    Some(match op {
        BinaryOp::Eq | BinaryOp::Ne => return None,
        BinaryOp::Lt => Datum::Bool(left < right),
        BinaryOp::Le => Datum::Bool(left <= right),
        BinaryOp::Gt => Datum::Bool(left > right),
        BinaryOp::Ge => Datum::Bool(left >= right),
        BinaryOp::Add => Datum::Int(left.checked_add(right)?),
        BinaryOp::Sub => Datum::Int(left.checked_sub(right)?),
        BinaryOp::Mul => Datum::Int(left.checked_mul(right)?),
        BinaryOp::Div => Datum::Int(left.checked_div(right)?),
        BinaryOp::Rem => Datum::Int(left.checked_rem(right)?),
        BinaryOp::BitAnd => Datum::Int(left & right),
        BinaryOp::BitOr => Datum::Int(left | right),
    })
}

/// A dialect type or attribute, with its definition.
fn definition<'a>(cx: &'a Context, value: &Datum<'_>) -> Option<(&'a Instance, &'a DefSpec)> {
    match value {
        Datum::Type(ty) => ty.instance(cx).and_then(|found| Some((found, cx.registry.type_def(found.def)?))),
        Datum::Attr(attr) => attr.instance(cx).and_then(|found| Some((found, cx.registry.attr_def(found.def)?))),
        _ => None,
    }
}

fn parameter<'a>(cx: &'a Context, value: &Datum<'_>, name: &str) -> Option<Datum<'a>> {
    let (instance, def) = definition(cx, value)?;
    let index = def.parameter_index(name)?;
    let spec = &def.parameters[index];
    Some(match (instance.params.get(index)?.or_else(|| spec.default_value(cx)), &spec.kind) {
        (Some(attr), kind) => parameter_value(cx, attr, kind),
        (None, ParamKind::Array(_)) => Datum::Ints(&[]),
        (None, ParamKind::Type(_) | ParamKind::Attr(_)) => Datum::Null,
        (None, _) => Datum::Unknown,
    })
}

/// What C++ would see where a parameter is held as `attr`.
fn parameter_value<'a>(cx: &'a Context, attr: Attr, kind: &ParamKind) -> Datum<'a> {
    match (kind, attr.as_array(cx)) {
        (ParamKind::Attr(_), _) => attr.into(),
        (ParamKind::Array(kind), Some(items)) => {
            Datum::List(items.iter().map(|item| parameter_value(cx, *item, kind)).collect())
        }
        _ => Datum::from(attr).unwrapped(cx),
    }
}
