//! Attributes that are written `key = value, ...`, with a key for each parameter.
//!
//! The directives get three arguments for each parameter: its key, the letter of its [`Kind`], and its value.

use std::fmt::{self, Formatter};

use ir::spec::{DefSpec, ParamKind, ParamSpec};
use ir::{Attr, Context, DYNAMIC, Type};
use syntax::{Parsed, Parser, Syntax, Tok};

use super::{leniently, show, show_sizes, sizes, want};
use crate::Hooks;
use crate::params::integer_array;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Integer,
    Integers,
    Flag,
    Attribute,
    /// How Triton spreads a layout over thread blocks: a list of bases, which is empty by default.
    Bases,
}

const LETTERS: [(Kind, &str); 5] =
    [(Kind::Integer, "i"), (Kind::Integers, "l"), (Kind::Flag, "f"), (Kind::Attribute, "a"), (Kind::Bases, "b")];

impl Kind {
    fn of(parameter: &ParamSpec) -> Option<Self> {
        Some(match &parameter.kind {
            _ if matches!(&*parameter.name, "CGALayout" | "CTALayout") => Self::Bases,
            ParamKind::Int { .. } => Self::Integer,
            ParamKind::Array(element) if matches!(**element, ParamKind::Int { .. }) => Self::Integers,
            ParamKind::Bool => Self::Flag,
            ParamKind::Attr(_) => Self::Attribute,
            _ => return None,
        })
    }
}

pub(super) fn register(hooks: &mut Hooks, dialect: &'static str) {
    hooks.syntax.def_directive(dialect, "KnownDimensionNumbers", dimension_numbers, print_dimension_numbers);
    hooks.syntax.def_directive(dialect, "KnownLayout", layout, print_layout);
}

/// The format of StableHLO's attributes that hold only dimensions.
pub(super) fn dimension_numbers_format(def: &DefSpec) -> Option<String> {
    let snake_case = |name: &str| {
        let letter = |c: char| c.is_ascii_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()]);
        name.chars().flat_map(letter).collect()
    };
    let holds_dimensions = |it| matches!(Kind::of(it), Some(Kind::Integer | Kind::Integers));
    format(def, "KnownDimensionNumbers", snake_case).filter(|_| def.parameters.iter().all(holds_dimensions))
}

/// The format of Triton's layouts.
pub(super) fn layout_format(def: &DefSpec) -> Option<String> {
    format(def, "KnownLayout", str::to_owned)
}

fn format(def: &DefSpec, directive: &str, key: fn(&str) -> String) -> Option<String> {
    let arguments = def.parameters.iter().map(|parameter| {
        let (_, letter) = LETTERS.iter().find(|(kind, _)| Some(*kind) == Kind::of(parameter))?;
        Some(format!("\"{}\", \"{letter}\", ${}", key(&parameter.name), parameter.name))
    });
    Some(format!("`` custom<{directive}>({})", arguments.collect::<Option<Vec<_>>>()?.join(", ")))
}

fn fields<'c>(cx: &'c Context, arguments: &[Option<Attr>]) -> Vec<(&'c str, Kind, Option<Attr>)> {
    let text = |argument: Option<Attr>| argument?.as_str(cx);
    let field = |&[key, letter, value]: &[Option<Attr>; 3]| {
        Some((text(key)?, LETTERS.iter().find(|(_, known)| Some(*known) == text(letter))?.0, value))
    };
    arguments.as_chunks().0.iter().filter_map(field).collect()
}

/// Reads the keys that are written, in any order, up to and including `close`.
fn entries(p: &mut Parser<'_>, arguments: &mut [Option<Attr>], close: Tok) -> Parsed {
    let (cx, fields) = (p.cx, fields(p.cx, arguments));
    while !p.eat(close) {
        let key = p.optional_keyword();
        let Some(index) = fields.iter().position(|field| Some(field.0) == key) else { return p.give_up() };
        want(p, Tok::Equal)?;
        let value = match fields[index].1 {
            Kind::Integer => cx.integer_attr(leniently(p, Parser::integer)?, Type::I64),
            Kind::Flag => Attr::bool(leniently(p, Parser::integer)? != 0),
            Kind::Integers => sizes(p, DYNAMIC)?,
            Kind::Attribute | Kind::Bases => p.attr()?,
        };
        if arguments[index * 3 + 2].replace(value).is_some() || !p.eat(Tok::Comma) && !p.at(close) {
            return p.give_up();
        }
    }
    Ok(())
}

/// Gives each parameter that was left out its default. It gives up if there is none.
fn fill_in(p: &mut Parser<'_>, arguments: &mut [Option<Attr>], default: impl Fn(Kind) -> Option<Attr>) -> Parsed {
    for (index, (_, kind, value)) in fields(p.cx, arguments).into_iter().enumerate() {
        let Some(value) = value.or_else(|| default(kind)) else { return p.give_up() };
        arguments[index * 3 + 2] = Some(value);
    }
    Ok(())
}

fn zero(cx: &Context, kind: Kind) -> Option<Attr> {
    Some(if kind == Kind::Integer { cx.integer_attr(0, Type::I64) } else { integer_array(cx, []) })
}

/// Other defaults depend on the layout, and a wrong guess would make equal layouts differ.
fn layout_default(cx: &Context, kind: Kind) -> Option<Attr> {
    match kind {
        Kind::Flag => Some(Attr::FALSE),
        Kind::Bases => Some(cx.array_attr([])),
        _ => None,
    }
}

/// `<offset_dims = [1], index_vector_dim = 1>`.
fn dimension_numbers(p: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parsed {
    let cx = p.cx;
    want(p, Tok::Less)?;
    entries(p, arguments, Tok::Greater)?;
    fill_in(p, arguments, |kind| zero(cx, kind))
}

/// `<{sizePerThread = [1], order = [0]}>`.
fn layout(p: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parsed {
    let cx = p.cx;
    want(p, Tok::Less)?;
    want(p, Tok::LBrace)?;
    entries(p, arguments, Tok::RBrace)?;
    want(p, Tok::Greater)?;
    fill_in(p, arguments, |kind| layout_default(cx, kind))
}

fn show_entries(cx: &Context, arguments: &[Option<Attr>], is_shown: impl Fn(Kind, Option<Attr>) -> bool) -> String {
    let shown = fields(cx, arguments).into_iter().filter(|&(_, kind, value)| is_shown(kind, value));
    let entry = |(key, kind, value): (&str, Kind, Option<Attr>)| match kind {
        Kind::Integer => format!("{key} = {}", value.and_then(|value| value.as_int(cx)).unwrap_or_default()),
        Kind::Integers => format!("{key} = {}", show_sizes(cx, value, DYNAMIC)),
        _ => format!("{key} = {}", show(cx, value)),
    };
    shown.map(entry).collect::<Vec<_>>().join(", ")
}

fn print_dimension_numbers(_: &Syntax, cx: &Context, arguments: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    write!(out, "<{}>", show_entries(cx, arguments, |kind, value| value != zero(cx, kind)))
}

fn print_layout(_: &Syntax, cx: &Context, arguments: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    let is_shown = |kind, value| kind != Kind::Bases || value != layout_default(cx, kind);
    write!(out, "<{{{}}}>", show_entries(cx, arguments, is_shown))
}
