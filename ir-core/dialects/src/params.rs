//! The parameters of types and attributes, by position. Hooks get them before there is an instance to ask by name.

use ir::{Attr, Context, DefName, Type};

pub(crate) fn param_at(params: &[Option<Attr>], index: usize) -> Option<Attr> {
    *params.get(index)?
}

pub(crate) fn type_at(cx: &Context, params: &[Option<Attr>], index: usize) -> Option<Type> {
    param_at(params, index)?.as_type(cx)
}

pub(crate) fn int_at(cx: &Context, params: &[Option<Attr>], index: usize) -> Option<i64> {
    param_at(params, index)?.as_int(cx)
}

/// Empty if the parameter is absent.
pub(crate) fn list_at<'a>(cx: &'a Context, params: &[Option<Attr>], index: usize) -> &'a [Attr] {
    param_at(params, index).and_then(|list| list.as_array(cx)).unwrap_or_default()
}

/// The type that is the first parameter of `ty`, if that is a `def`.
pub(crate) fn held_type(cx: &Context, ty: Type, def: DefName) -> Option<Type> {
    type_at(cx, ty.params_of(cx, def)?, 0)
}

/// A `def` whose only parameter is the type `held`.
pub(crate) fn type_holding(cx: &Context, def: DefName, held: Type) -> Type {
    cx.dialect_type(def, &[Some(cx.type_attr(held))])
}

/// A list of integers as a parameter holds it.
pub(crate) fn integer_array(cx: &Context, values: impl IntoIterator<Item = i64>) -> Attr {
    cx.array_attr(values.into_iter().map(|value| cx.integer_attr(value, Type::I64)))
}
