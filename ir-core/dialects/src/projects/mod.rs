//! The hand-written syntax of well-known projects, for when their own `.td` files define these dialects.
//!
//! Projects change. So a definition gets a format only if it has the parameters that the format was written for, a
//! hook that finds other parts in its op gives up, and so does one that meets a token it does not expect. Only what
//! is wrong within a type or an attribute is an error.

mod keyed;
mod stablehlo;
mod torch;
mod triton;

use std::sync::Arc;

use ir::spec::{DefSpec, DialectSpec, OpSpec, ParamSpec};
use ir::{Attr, Context, DialectSource};
use syntax::{OpState, Parsed, Parser, Tok};

use crate::Hooks;
use crate::params::integer_array;

/// What is known of one dialect.
struct Known {
    register: fn(&mut Hooks, &'static str),
    /// The format of a type or an attribute whose syntax is written in C++.
    def_format: fn(&DefSpec) -> Option<String>,
    op_format: fn(&OpSpec) -> Option<String>,
    /// Describes a parameter whose syntax is written in C++.
    adapt_parameter: fn(&mut ParamSpec),
}

const KNOWN: &[(&str, &Known)] = &[
    ("chlo", &stablehlo::KNOWN),
    ("stablehlo", &stablehlo::KNOWN),
    ("torch", &torch::KNOWN),
    ("tt", &triton::KNOWN),
    ("ttg", &triton::KNOWN),
    ("ttng", &triton::KNOWN),
];

/// If the dialect is a known one, adds its hooks and gives its specs their formats.
pub(crate) fn adapt(dialect: &str, source: Arc<dyn DialectSource>, hooks: &mut Hooks) -> Arc<dyn DialectSource> {
    let Some(&(dialect, known)) = KNOWN.iter().find(|(name, _)| *name == dialect) else { return source };
    (known.register)(hooks, dialect);
    Arc::new(Adapted { source, known })
}

struct Adapted {
    source: Arc<dyn DialectSource>,
    known: &'static Known,
}

impl DialectSource for Adapted {
    fn spec(&self) -> DialectSpec {
        let mut spec = self.source.spec();
        for def in spec.types.iter_mut().chain(&mut spec.attributes) {
            def.parameters.iter_mut().filter(|it| it.has_custom_syntax).for_each(self.known.adapt_parameter);
            if def.format.is_none() && !def.parameters.is_empty() {
                def.format = (self.known.def_format)(def);
            }
        }
        spec
    }

    fn op_names(&self) -> Vec<&str> {
        self.source.op_names()
    }

    fn op(&self, name: &str) -> Option<OpSpec> {
        let mut op = self.source.op(name)?;
        if op.format.is_none() && op.has_custom_syntax {
            op.format = (self.known.op_format)(&op);
        }
        Some(op)
    }
}

/// A format that hands all parameters to a directive, if they are exactly these. The names of such directives start
/// with `Known`, so that no format of the project's own calls one.
fn by_directive(def: &DefSpec, directive: &str, parameters: &[&str]) -> Option<String> {
    let fits = def.parameters.iter().map(|parameter| &parameter.name).eq(parameters);
    fits.then(|| format!("`` custom<{directive}>(${})", parameters.join(", $")))
}

fn want(p: &mut Parser<'_>, token: Tok) -> Parsed {
    if p.eat(token) { Ok(()) } else { p.give_up() }
}

fn want_keyword(p: &mut Parser<'_>, keyword: &str) -> Parsed {
    if p.eat_keyword(keyword) { Ok(()) } else { p.give_up() }
}

/// Gives up where `parse` would report an error.
fn leniently<'a, T>(p: &mut Parser<'a>, parse: impl FnOnce(&mut Parser<'a>) -> Parsed<T>) -> Parsed<T> {
    p.speculate(parse).map_or_else(|| p.give_up(), Ok)
}

/// Gives up unless the op has these inherent attributes, and so many groups of operands and regions.
fn want_parts(p: &mut Parser<'_>, op: &OpState<'_>, attributes: &[&str], operands: usize, regions: usize) -> Parsed {
    let spec = &op.info.spec;
    let fits = spec.attributes.iter().map(|attribute| &attribute.name).eq(attributes)
        && (spec.operands.len(), spec.regions.len()) == (operands, regions);
    if fits { Ok(()) } else { p.give_up() }
}

fn integers_in(cx: &Context, list: Option<Attr>) -> Vec<i64> {
    list.and_then(|list| list.as_int_array(cx)).unwrap_or_default()
}

/// `[1, ?, 3]`, in which `?` stands for `dynamic`.
fn sizes(p: &mut Parser<'_>, dynamic: i64) -> Parsed<Attr> {
    let size = |p: &mut Parser<'_>| if p.eat(Tok::Question) { Ok(dynamic) } else { p.integer() };
    leniently(p, |p| p.collect(syntax::Brackets::Square, size)).map(|sizes| integer_array(p.cx, sizes))
}

fn show_sizes(cx: &Context, list: Option<Attr>, dynamic: i64) -> String {
    let show = |size: i64| if size == dynamic { "?".to_owned() } else { size.to_string() };
    format!("[{}]", integers_in(cx, list).into_iter().map(show).collect::<Vec<_>>().join(", "))
}

/// A parameter that holds a type or an attribute.
fn show(cx: &Context, value: Option<Attr>) -> impl std::fmt::Display {
    value.unwrap_or(Attr::UNKNOWN).show(cx)
}
