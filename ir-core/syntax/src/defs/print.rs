//! Prints the types and attributes of dialects.

use std::fmt::{self, Display, Formatter};

use ir::spec::{ParamKind, ParamSpec};
use ir::{Attr, Context, Instance, Type};

use super::format::{Element, ElementKind, Field};
use super::hooks::Body;
use super::parse::argument_values;
use super::symbol::show_symbol;
use super::{Entity, show_param};
use crate::Syntax;
use crate::print::budget;

pub(crate) fn write_type(syntax: &Syntax, cx: &Context, instance: &Instance, out: &mut Formatter<'_>) -> fmt::Result {
    write_full::<Type>(syntax, cx, instance, out)
}

/// Without the `: type` of a typed attribute.
pub(crate) fn write_attr(syntax: &Syntax, cx: &Context, instance: &Instance, out: &mut Formatter<'_>) -> fmt::Result {
    write_full::<Attr>(syntax, cx, instance, out)
}

/// What follows the mnemonic, or the whole type if nothing does.
pub fn show_stripped_type(syntax: &Syntax, cx: &Context, ty: Type) -> impl Display {
    fmt::from_fn(move |out| write_stripped(syntax, cx, ty, ty.show(cx), out))
}

pub fn show_stripped_attr(syntax: &Syntax, cx: &Context, attr: Attr) -> impl Display {
    fmt::from_fn(move |out| write_stripped(syntax, cx, attr, attr.show(cx), out))
}

/// What follows the mnemonic, which may be nothing.
pub fn show_type_body(syntax: &Syntax, cx: &Context, ty: Type) -> impl Display {
    fmt::from_fn(move |out| match ty.instance(cx) {
        Some(instance) => budget::part(out, |out| write_body::<Type>(syntax, cx, instance, out)),
        None => Ok(()),
    })
}

fn lacks_mnemonic<T: Entity>(cx: &Context, instance: &Instance) -> bool {
    T::spec(cx, instance.def).is_some_and(|spec| spec.lacks_mnemonic)
}

fn write_full<T: Entity>(syntax: &Syntax, cx: &Context, instance: &Instance, out: &mut Formatter<'_>) -> fmt::Result {
    let mnemonic = if lacks_mnemonic::<T>(cx, instance) { "" } else { instance.def.mnemonic() };
    let data = format!("{mnemonic}{}", fmt::from_fn(|out| write_body::<T>(syntax, cx, instance, out)));
    show_symbol(T::SIGIL, instance.def.dialect(), &data).fmt(out)
}

fn write_stripped<T: Entity>(
    syntax: &Syntax,
    cx: &Context,
    value: T,
    full: impl Display,
    out: &mut Formatter<'_>,
) -> fmt::Result {
    let body = value.as_instance(cx).filter(|instance| !lacks_mnemonic::<T>(cx, instance)).map(|instance| {
        fmt::from_fn(|out| budget::part(out, |out| write_body::<T>(syntax, cx, instance, out))).to_string()
    });
    match body.filter(|body| !body.is_empty()) {
        Some(body) => out.write_str(&body),
        None => full.fmt(out),
    }
}

fn write_body<T: Entity>(syntax: &Syntax, cx: &Context, instance: &Instance, out: &mut Formatter<'_>) -> fmt::Result {
    let (def, values) = (syntax.hooks.defs.syntax_of::<T>(cx, instance.def), &*instance.params);
    match (def.printer, &def.body, T::spec(cx, instance.def)) {
        (Some(print), ..) => print(syntax, cx, values, out),
        (_, Body::Format(format), Some(spec)) if spec.parameters.len() == values.len() => {
            Writer { syntax, cx, specs: &spec.parameters, values }.elements(&format.elements, out)
        }
        _ if values.is_empty() => Ok(()),
        // A constraint built it, and we do not know its syntax. Messages still tell its parameters.
        _ => {
            let shown: Vec<String> = values.iter().flatten().map(|value| value.show(cx).to_string()).collect();
            write!(out, "<{}>", shown.join(", "))
        }
    }
}

struct Writer<'a> {
    syntax: &'a Syntax,
    cx: &'a Context,
    specs: &'a [ParamSpec],
    values: &'a [Option<Attr>],
}

impl Writer<'_> {
    fn differs_from_default(&self, index: usize) -> bool {
        self.specs[index].optional && self.values[index] != self.specs[index].default_value(self.cx)
    }

    fn is_written(&self, field: &Field) -> bool {
        field.params().next().is_none_or(|index| !self.specs[index].optional || self.differs_from_default(index))
    }

    fn elements(&self, elements: &[Element], out: &mut Formatter<'_>) -> fmt::Result {
        for element in elements {
            let mut separator = if element.spaced { " " } else { "" };
            match &element.kind {
                ElementKind::Literal(_, text) => write!(out, "{separator}{text}")?,
                ElementKind::Whitespace(text) => out.write_str(text)?,
                ElementKind::Field(field @ Field::Param { .. }) if !self.is_written(field) => {}
                ElementKind::Field(field) => {
                    out.write_str(separator)?;
                    self.field(field, out)?;
                }
                ElementKind::List { fields, has_keys } => {
                    for field in fields.iter().filter(|field| self.is_written(field)) {
                        out.write_str(std::mem::replace(&mut separator, ", "))?;
                        if let Some(index) = field.params().next().filter(|_| *has_keys) {
                            write!(out, "{} = ", self.specs[index].name)?;
                        }
                        self.field(field, out)?;
                    }
                }
                ElementKind::Group { then, otherwise, anchor, is_inverted } => {
                    let is_present = anchor.iter().any(|index| self.differs_from_default(*index));
                    self.elements(if is_present == *is_inverted { otherwise } else { then }, out)?;
                }
            }
        }
        Ok(())
    }

    fn field(&self, field: &Field, out: &mut Formatter<'_>) -> fmt::Result {
        let (syntax, cx) = (self.syntax, self.cx);
        match field {
            Field::Custom { print, arguments, .. } => {
                print(syntax, cx, &argument_values(cx, arguments, self.values), out)
            }
            Field::Param { index, is_qualified, hook } => {
                let (spec, Some(value)) = (&self.specs[*index], self.values[*index]) else { return Ok(()) };
                let in_full = match &spec.kind {
                    ParamKind::Type(_) | ParamKind::Attr(_) if *is_qualified => Some(ParamKind::Attr(None)),
                    ParamKind::Array(kind)
                        if *is_qualified && matches!(**kind, ParamKind::Type(_) | ParamKind::Attr(_)) =>
                    {
                        Some(ParamKind::Array(ParamKind::Attr(None).into()))
                    }
                    _ => None,
                };
                match (hook, value.as_str(cx)) {
                    (Some((_, print)), _) => print(syntax, cx, value, out),
                    (_, Some(text)) if spec.prints_bare => out.write_str(text),
                    _ => show_param(syntax, cx, in_full.as_ref().unwrap_or(&spec.kind), value).fmt(out),
                }
            }
        }
    }
}
