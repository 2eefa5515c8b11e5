//! StableHLO's `stablehlo` and `chlo` dialects.

mod convolution;
mod directives;
mod ops;

use std::fmt::{self, Formatter};

use ir::spec::{AttrKind, DefSpec};
use ir::{Attr, Context, DYNAMIC, DefName, Type};
use syntax::{Parsed, Parser, Slots, Syntax, Tok};

use super::{Known, by_directive, keyed, leniently, show_sizes, sizes};
use crate::Hooks;
use crate::params::integer_array;

pub(super) const KNOWN: Known = Known { register, def_format, op_format: |_| None, adapt_parameter: |_| () };

fn register(hooks: &mut Hooks, dialect: &'static str) {
    keyed::register(hooks, dialect);
    directives::register(hooks, dialect);
    if dialect != "stablehlo" {
        return;
    }
    ops::register(hooks);
    convolution::register(hooks);
    hooks.syntax.parse_attr("stablehlo.bounds", bounds);
    hooks.syntax.def_directive(dialect, "DimSizes", dimension_sizes, print_dimension_sizes);
    for parameter in ["outputTupleIndices", "operandTupleIndices"] {
        hooks.syntax.def_param(
            "stablehlo.output_operand_alias",
            parameter,
            |p| sizes(p, DYNAMIC),
            |_, cx, list, out| out.write_str(&show_sizes(cx, Some(list), DYNAMIC)),
        );
    }
}

fn def_format(def: &DefSpec) -> Option<String> {
    by_directive(def, "KnownConvolution", &convolution::PARAMETERS).or_else(|| keyed::dimension_numbers_format(def))
}

fn dimension_sizes(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    let [list] = parameters else { return p.give_up() };
    *list = Some(sizes(p, DYNAMIC)?);
    Ok(())
}

fn print_dimension_sizes(_: &Syntax, cx: &Context, parameters: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    parameters.iter().try_for_each(|&list| out.write_str(&show_sizes(cx, list, DYNAMIC)))
}

/// `#stablehlo.bounds<4, ?>` is short for `#stablehlo.type_extensions<bounds = [4, ?]>`.
fn bounds(p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Attr> {
    let bound = |p: &mut Parser<'_>| if p.eat(Tok::Question) { Ok(DYNAMIC) } else { p.integer() };
    let bounds = integer_array(p.cx, leniently(p, |p| p.collect(syntax::Brackets::Angle, bound))?);
    attr_with(p, "stablehlo.type_extensions", &["bounds"], &[Some(bounds)])
}

/// It gives up unless the attribute has exactly these parameters.
fn attr_with(p: &mut Parser<'_>, def: &str, names: &[&str], values: &[Option<Attr>]) -> Parsed<Attr> {
    let def = DefName::new(def);
    let fits = |spec: &DefSpec| spec.parameters.iter().map(|parameter| &parameter.name).eq(names);
    if p.cx.registry.attr_def(def).is_some_and(fits) { Ok(p.cx.dialect_attr(def, values)) } else { p.give_up() }
}

/// Older releases hold such lists in other attributes.
fn set_dense_array(p: &mut Parser<'_>, slots: &mut Slots<'_, '_>, at: usize, values: Vec<i64>) -> Parsed {
    let AttrKind::DenseArray(element) = &slots.attr_spec(at).constraint.kind else { return p.give_up() };
    let element = element.transform_type(p.cx, Type::NONE);
    let values = values.into_iter().map(|value| if element == Type::I1 { (value != 0).into() } else { value });
    slots.set_attr(at, p.cx.dense_array_attr(element, values));
    Ok(())
}

/// `[1, 2]`.
fn integer_list(p: &mut Parser<'_>) -> Parsed<Vec<i64>> {
    leniently(p, |p| p.collect(syntax::Brackets::Square, Parser::integer))
}
