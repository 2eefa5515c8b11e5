//! Dialects that are defined in IRDL. Their specs allow anything, and hooks check their constraints in MLIR's words.

mod constraints;
mod load;
mod verify;

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use constraints::{Constraint, Solver};
use ir::spec::{Arity, DefSpec, DialectSpec, OpSpec, ParamKind, ParamSpec, RegionSpec, ValueSpec};
use ir::{Attr, Context, DefName, DialectSource};
pub use load::load;
use syntax::{Brackets, Parsed, Parser, Syntax};

use crate::Hooks;
use crate::def_syntax::print_params;

const TRAIT: &str = "DefinedInIrdl";

#[derive(Default)]
pub struct IrdlDialect {
    pub name: String,
    pub origin: Option<ir::spec::Origin>,
    /// These three are by full name.
    ops: BTreeMap<String, Definition>,
    types: BTreeMap<String, Definition>,
    attributes: BTreeMap<String, Definition>,
    /// Whether a definition could not be read as far as its name.
    is_incomplete: bool,
}

/// An op, a type or an attribute. Its parts refer to `constraints` by position.
#[derive(Default)]
struct Definition {
    constraints: Vec<Constraint>,
    parameters: Vec<(String, usize)>,
    operands: Vec<(Arity, usize)>,
    results: Vec<(Arity, usize)>,
    attributes: Vec<(String, usize)>,
    regions: Vec<RegionRule>,
    /// Whether a part of it could not be read, so that nothing is known of it.
    is_unread: bool,
}

#[derive(Clone, Default)]
struct RegionRule {
    blocks: Option<i64>,
    arguments: Option<Vec<usize>>,
}

impl IrdlDialect {
    pub(crate) fn of(source: &dyn DialectSource) -> Option<&Self> {
        (source as &dyn Any).downcast_ref()
    }

    fn defining<'c>(cx: &'c Context, name: &str) -> Option<&'c Self> {
        Self::of(&*cx.registry.dialect(name.split_once('.')?.0)?.source)
    }

    pub(crate) fn register(&self, hooks: &mut Hooks) {
        let dialect = DefName::new(&format!("{}.", self.name)).dialect();
        hooks.syntax.def_directive(dialect, "Parameters", parameters, print_parameters);
        hooks.verify.op_trait(TRAIT, verify::op);
    }
}

impl DialectSource for IrdlDialect {
    fn spec(&self) -> DialectSpec {
        let specs = |definitions: &BTreeMap<_, _>, sigil| definitions.iter().map(|it| def_spec(it, sigil)).collect();
        DialectSpec {
            name: self.name.clone(),
            origin: self.origin.clone(),
            unread: self.is_incomplete.then(String::new).into_iter().collect(),
            types: specs(&self.types, '!'),
            attributes: specs(&self.attributes, '#'),
            ..DialectSpec::default()
        }
    }

    fn op_names(&self) -> Vec<&str> {
        self.ops.keys().map(String::as_str).collect()
    }

    fn op(&self, name: &str) -> Option<OpSpec> {
        let any_number = || vec![ValueSpec { arity: Arity::Variadic, ..ValueSpec::default() }];
        self.ops.contains_key(name).then(|| OpSpec {
            name: name.into(),
            operands: any_number(),
            results: any_number(),
            regions: vec![RegionSpec { variadic: true, ..RegionSpec::default() }],
            traits: vec![TRAIT.to_owned().into()],
            lacks_properties: true,
            ..OpSpec::default()
        })
    }
}

/// Its format hands the directive its own name, and then its parameters.
fn def_spec((name, definition): (&String, &Definition), sigil: char) -> DefSpec {
    let names = definition.parameters.iter().map(|(name, _)| name);
    let parameter = |name: &String| ParamSpec { name: name.clone(), kind: ParamKind::Attr(None), ..Default::default() };
    let variables: String = names.clone().map(|name| format!(", ${name}")).collect();
    DefSpec {
        name: name.clone(),
        parameters: names.map(parameter).collect(),
        format: (!definition.is_unread).then(|| format!("`` custom<Parameters>(\"{sigil}{name}\"{variables})")),
        has_custom_syntax: definition.is_unread,
        ..DefSpec::default()
    }
}

/// Nothing, or `<attribute, type, ...>`.
fn parameters(p: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parsed {
    let (cx, start) = (p.cx, p.range());
    let definition = || {
        let (sigil, name) = arguments[0]?.as_str(cx)?.split_at_checked(1)?;
        let dialect = IrdlDialect::defining(cx, name)?;
        if sigil == "!" { &dialect.types } else { &dialect.attributes }.get(name)
    };
    let Some(definition) = definition() else { return p.give_up() };
    let values = p.collect(Brackets::OptionalAngle, Parser::attr)?;
    let (wanted, found) = (definition.parameters.len(), values.len());
    if wanted != found {
        return p.fail_at(start, format_args!("expected {wanted} type arguments, but had {found}"));
    }
    let mut solver = Solver::new(cx, &definition.constraints);
    for ((&(_, constraint), value), argument) in definition.parameters.iter().zip(values).zip(&mut arguments[1..]) {
        solver.check(constraint, value).or_else(|message| p.fail_at(start, message))?;
        *argument = Some(value);
    }
    Ok(())
}

fn print_parameters(syntax: &Syntax, cx: &Context, arguments: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    if arguments.len() > 1 { print_params(syntax, cx, &arguments[1..], out) } else { Ok(()) }
}
