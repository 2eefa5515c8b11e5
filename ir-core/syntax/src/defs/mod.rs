//! The types and attributes of dialects, and aliases.
//!
//! What we cannot read becomes opaque and is never an error. Parameters are held as [`ir::Instance`] describes.

mod enums;
mod format;
mod hooks;
mod params;
mod parse;
mod print;
mod symbol;

use ir::spec::{Datum, DefSpec, DialectSpec};
use ir::{Attr, AttrKind, Context, DefName, Instance, Type, TypeKind};

pub use enums::show_enum;
pub(crate) use hooks::Hooks;
use hooks::Table;
pub use hooks::{ParseAttr, ParseDefDirective, ParseParam, ParseType, PrintDef, PrintParam, VerifyDef, VerifyEncoding};
pub use params::show_param;
pub use print::{show_stripped_attr, show_stripped_type, show_type_body};
pub(crate) use print::{write_attr, write_type};

use crate::{Parsed, Parser, Tok};

/// A type or an attribute. Dialects define and write the two alike.
trait Entity: Copy + Into<Datum<'static>> + 'static {
    type Parse: Copy;
    const TOKEN: Tok;
    const SIGIL: char;
    const NOUN: &str;

    fn table(hooks: &Hooks) -> &Table<Self::Parse>;
    fn spec(cx: &Context, def: DefName) -> Option<&DefSpec>;
    /// The dialect's definitions, and whether its hand-written parser may know others.
    fn defined_by(dialect: &DialectSpec) -> (&[DefSpec], bool);
    fn build(cx: &Context, def: DefName, params: &[Option<Attr>]) -> Self;
    fn opaque(cx: &Context, text: String, ty: Option<Type>) -> Self;
    fn as_instance(self, cx: &Context) -> Option<&Instance>;
    fn call(parse: Self::Parse, p: &mut Parser<'_>, ty: Option<Type>) -> Parsed<Self>;
    /// Any type or attribute, in its full syntax.
    fn parse(p: &mut Parser<'_>, ty: Option<Type>) -> Parsed<Self>;
}

impl Entity for Type {
    type Parse = ParseType;
    const TOKEN: Tok = Tok::Bang;
    const SIGIL: char = '!';
    const NOUN: &str = "type";

    fn table(hooks: &Hooks) -> &Table<ParseType> {
        &hooks.types
    }

    fn spec(cx: &Context, def: DefName) -> Option<&DefSpec> {
        cx.registry.type_def(def)
    }

    fn defined_by(dialect: &DialectSpec) -> (&[DefSpec], bool) {
        (&dialect.types, dialect.has_custom_type_parser)
    }

    fn build(cx: &Context, def: DefName, params: &[Option<Attr>]) -> Self {
        cx.dialect_type(def, params)
    }

    fn opaque(cx: &Context, text: String, _: Option<Type>) -> Self {
        cx.ty(TypeKind::Opaque(text.into()))
    }

    fn as_instance(self, cx: &Context) -> Option<&Instance> {
        self.instance(cx)
    }

    fn call(parse: ParseType, p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Self> {
        parse(p)
    }

    fn parse(p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Self> {
        p.ty()
    }
}

impl Entity for Attr {
    type Parse = ParseAttr;
    const TOKEN: Tok = Tok::Hash;
    const SIGIL: char = '#';
    const NOUN: &str = "attribute";

    fn table(hooks: &Hooks) -> &Table<ParseAttr> {
        &hooks.attrs
    }

    fn spec(cx: &Context, def: DefName) -> Option<&DefSpec> {
        cx.registry.attr_def(def)
    }

    fn defined_by(dialect: &DialectSpec) -> (&[DefSpec], bool) {
        (&dialect.attributes, dialect.has_custom_attribute_parser)
    }

    fn build(cx: &Context, def: DefName, params: &[Option<Attr>]) -> Self {
        cx.dialect_attr(def, params)
    }

    fn opaque(cx: &Context, text: String, ty: Option<Type>) -> Self {
        cx.attr(AttrKind::Opaque { text: text.into(), ty: ty.filter(|ty| *ty != Type::NONE) })
    }

    fn as_instance(self, cx: &Context) -> Option<&Instance> {
        self.instance(cx)
    }

    fn call(parse: ParseAttr, p: &mut Parser<'_>, ty: Option<Type>) -> Parsed<Self> {
        parse(p, ty)
    }

    fn parse(p: &mut Parser<'_>, ty: Option<Type>) -> Parsed<Self> {
        p.attr_of_type(ty)
    }
}

/// The type of a dialect's attribute that is a `TypedAttr`.
pub(crate) fn own_type(cx: &Context, instance: &Instance) -> Option<Type> {
    let spec = cx.registry.attr_def(instance.def).filter(|spec| spec.has_trait("TypedAttr"))?;
    let index = spec.parameters.iter().position(|param| param.is_self_type).or_else(|| spec.parameter_index("type"));
    // Where C++ works the type out, the attribute's parser stores it behind the parameters.
    (*instance.params.get(index.unwrap_or(spec.parameters.len()))?)?.as_type(cx)
}
