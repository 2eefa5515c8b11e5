//! What most C++ functions that specs call have in common: they ask about their first argument.

use ir::spec::Datum;
use ir::{Attr, Type};

/// Unknown unless the first argument is a type.
pub(crate) fn of_type<'a, T: Into<Datum<'a>>>(arguments: &[Datum<'_>], value: impl FnOnce(Type) -> T) -> Datum<'a> {
    arguments.first().and_then(Datum::as_type).map(value).into()
}

/// As [`of_type`], and unknown too if any part of the type is.
pub(crate) fn of_exact_type<'a, T: Into<Datum<'a>>>(
    arguments: &[Datum<'_>],
    value: impl FnOnce(Type) -> T,
) -> Datum<'a> {
    of_type(arguments, |ty| ty.is_exact().then(|| value(ty)))
}

/// Unknown unless the first argument is an attribute.
pub(crate) fn of_attr<'a, T: Into<Datum<'a>>>(arguments: &[Datum<'_>], value: impl FnOnce(Attr) -> T) -> Datum<'a> {
    arguments.first().and_then(Datum::as_attr).map(value).into()
}
