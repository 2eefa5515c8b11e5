//! IRDL's constraints. Each is also a variable: once a value has satisfied it, no other value does.

use ir::{Attr, AttrKind, Context, DefName, Instance, TypeKind};

/// Those within a constraint are given by their position in the definition. A name starts with its `!` or `#`.
pub(super) enum Constraint {
    Unknown,
    Any,
    /// As it is printed, since each document interns its own attributes.
    Is(String),
    AnyOf(Vec<usize>),
    AllOf(Vec<usize>),
    Base(String),
    Parametric(String, Vec<usize>),
}

/// Whether it surely holds, or else the message if it surely fails.
pub(super) type Verdict = Result<bool, String>;

/// Shared constraints can make a search exponential. Past this many steps for one value, it is undecided.
const MOST_STEPS: usize = 400;

pub(super) struct Solver<'a> {
    cx: &'a Context,
    constraints: &'a [Constraint],
    bound: Vec<Option<Attr>>,
    steps: usize,
}

impl<'a> Solver<'a> {
    pub fn new(cx: &'a Context, constraints: &'a [Constraint]) -> Self {
        Self { cx, constraints, bound: vec![None; constraints.len()], steps: 0 }
    }

    pub fn check(&mut self, constraint: usize, value: Attr) -> Verdict {
        let before = self.bound.clone();
        self.steps = 0;
        let verdict = self.variable(constraint, value);
        // MLIR may have taken another branch, and bound other variables.
        if verdict == Ok(false) {
            self.bound = before;
        }
        verdict
    }

    fn variable(&mut self, index: usize, value: Attr) -> Verdict {
        self.steps += 1;
        let Some(constraint) = self.constraints.get(index).filter(|_| value.is_exact() && self.steps <= MOST_STEPS)
        else {
            return Ok(false);
        };
        match self.bound[index] {
            Some(bound) if bound == value => Ok(true),
            Some(bound) => Err(format!("expected '{}' but got '{}'", bound.show(self.cx), value.show(self.cx))),
            None => self.constraint(constraint, value).inspect(|is_sure| self.bound[index] = is_sure.then_some(value)),
        }
    }

    fn all(&mut self, mut pairs: impl Iterator<Item = (usize, Attr)>) -> Verdict {
        let mut is_sure = true;
        let verdict = pairs.try_for_each(|(index, value)| self.variable(index, value).map(|sure| is_sure &= sure));
        verdict.map(|()| is_sure)
    }

    fn constraint(&mut self, constraint: &Constraint, value: Attr) -> Verdict {
        let (cx, shown) = (self.cx, value.show(self.cx));
        match constraint {
            Constraint::Unknown => Ok(false),
            Constraint::Any => Ok(true),
            Constraint::Is(expected) if shown.to_string() == *expected => Ok(true),
            Constraint::Is(expected) => Err(format!("expected '{expected}' but got '{shown}'")),
            Constraint::AnyOf(choices) => (choices.iter().find_map(|&choice| self.variable(choice, value).ok()))
                .ok_or_else(|| format!("'{shown}' does not satisfy the constraint")),
            Constraint::AllOf(parts) => self.all(parts.iter().map(|&part| (part, value))),
            Constraint::Base(base) | Constraint::Parametric(base, _)
                if base.starts_with('!') && value.as_type(cx).is_none() =>
            {
                Err(format!("expected type, got attribute '{shown}"))
            }
            Constraint::Base(base) => has_base(cx, base, value),
            Constraint::Parametric(base, parameters) => {
                let (is_type, name) = (base.starts_with('!'), &base[1..]);
                let noun = if is_type { "type" } else { "attribute" };
                match instance(cx, is_type, value).filter(|instance| instance.def.text() == name) {
                    Some(Instance { params, .. }) if params.len() == parameters.len() => {
                        self.all(parameters.iter().copied().zip(params.iter().flatten().copied()))
                    }
                    Some(Instance { params, .. }) => Err(format!(
                        "attribute '{name}' expects {} parameters but got {}",
                        params.len(),
                        parameters.len()
                    )),
                    None => {
                        // For an attribute, MLIR's message has the two halves of the name the wrong way round.
                        let swapped = name.split_once('.').filter(|_| !is_type).map(|(a, b)| format!("{b}.{a}"));
                        Err(format!("expected base {noun} '{}' but got '{shown}'", swapped.as_deref().unwrap_or(name)))
                    }
                }
            }
        }
    }
}

fn instance(cx: &Context, is_type: bool, value: Attr) -> Option<&Instance> {
    if is_type { value.as_type(cx)?.instance(cx) } else { value.instance(cx) }
}

fn has_base(cx: &Context, base: &str, value: Attr) -> Verdict {
    let (is_type, wanted) = (base.starts_with('!'), &base[1..]);
    let found = match instance(cx, is_type, value) {
        Some(instance) => Some(instance.def.text().to_owned()),
        None => builtin_name(cx, is_type, value).map(|name| format!("builtin.{name}")),
    };
    let def = DefName::new(wanted);
    let spec = if is_type { cx.registry.type_def(def) } else { cx.registry.attr_def(def) };
    match found {
        Some(found) if found == wanted => Ok(true),
        // A definition in C++ may register another name than its mnemonic.
        Some(found) if spec.is_some() || def.dialect() == "builtin" => {
            Err(format!("expected base {} '{wanted}' but got '{found}'", if is_type { "type" } else { "attribute" }))
        }
        _ => Ok(false),
    }
}

fn builtin_name(cx: &Context, is_type: bool, value: Attr) -> Option<String> {
    let name = match value.kind(cx) {
        AttrKind::Type(ty) if is_type => match ty.kind(cx) {
            TypeKind::None | TypeKind::Index | TypeKind::Float(_) => return Some(ty.show(cx).to_string()),
            TypeKind::Integer { .. } => "integer",
            TypeKind::Complex(_) => "complex",
            TypeKind::Tuple(_) => "tuple",
            TypeKind::Function { .. } => "function",
            TypeKind::Vector { .. } => "vector",
            TypeKind::Tensor { shape: None, .. } => "unranked_tensor",
            TypeKind::Tensor { .. } => "tensor",
            TypeKind::MemRef { shape: None, .. } => "unranked_memref",
            TypeKind::MemRef { .. } => "memref",
            _ => return None,
        },
        AttrKind::Type(_) => "type",
        AttrKind::Unit => "unit",
        AttrKind::Integer { .. } | AttrKind::BigInteger { .. } => "integer",
        AttrKind::Float { .. } => "float",
        AttrKind::String { .. } => "string",
        AttrKind::Array(_) => "array",
        AttrKind::Dictionary(_) => "dictionary",
        AttrKind::SymbolRef(_) => "symbol_ref",
        AttrKind::AffineMap(_) => "affine_map",
        AttrKind::IntegerSet(_) => "integer_set",
        AttrKind::DenseArray { .. } => "dense_array",
        _ => return None,
    };
    Some(name.to_owned())
}
