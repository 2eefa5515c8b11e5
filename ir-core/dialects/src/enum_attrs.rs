//! Enums that are attributes of their own, such as `#acc.device_type<host>`.

use ir::spec::{EnumSpec, ParamKind};
use ir::{Attr, Context, DefName, Op, Type};

/// How the value of an enum attribute is written.
pub fn keyword_of(cx: &Context, attr: Attr) -> Option<&str> {
    cases_of(cx, attr.instance(cx)?.def)?.keyword_of(attr.as_enum(cx)?.cast_unsigned())
}

/// How the value of the op's enum attribute is written.
pub fn keyword<'a>(op: Op<'a>, attr: &str) -> Option<&'a str> {
    keyword_of(op.cx(), op.attr(attr)?)
}

/// An array of enum attributes as an array of strings, which is how some custom forms have them.
pub(crate) fn keywords_as_strings(cx: &Context, enums: &[Attr]) -> Option<Attr> {
    let strings = enums.iter().map(|&attr| Some(cx.string_attr(keyword_of(cx, attr)?)));
    Some(cx.array_attr(strings.collect::<Option<Vec<_>>>()?))
}

/// The case `keyword` of the enum attribute `def`.
pub fn enum_attr(cx: &Context, def: DefName, keyword: &str) -> Option<Attr> {
    Some(enum_value(cx, def, cases_of(cx, def)?.value_of(keyword)?))
}

pub(crate) fn enum_value(cx: &Context, def: DefName, value: u64) -> Attr {
    cx.dialect_attr(def, &[Some(cx.integer_attr(value, Type::I64))])
}

pub(crate) fn cases_of(cx: &Context, def: DefName) -> Option<&EnumSpec> {
    match &cx.registry.attr_def(def)?.parameters.first()?.kind {
        ParamKind::Enum(cases) => Some(cases),
        _ => None,
    }
}
