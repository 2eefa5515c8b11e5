//! `fir`, Flang's main dialect. `fircg` needs nothing but its types.

mod attributes;
mod record;
mod syntax;
mod type_syntax;
pub(crate) mod types;
pub(crate) mod verify;

use ir::spec::{Datum, NativeFn};
use ir::{Context, def_name};

pub(crate) use syntax::symbol_reference;
pub(crate) use type_syntax::{parse_shape, write_extents};
use types::{FirType, Kind};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    type_syntax::register(&mut hooks.syntax);
    attributes::register(&mut hooks.syntax);
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.natives.extend(NATIVES);
}

const NATIVES: &[(&str, NativeFn)] = &[
    ("fir::BaseBoxType", |cx, of| of_type(cx, of, FirType::is_box)),
    ("fir::getBoxRank", |cx, of| of_type(cx, of, |ty| ty.stored().rank() as i64)),
    ("fir::isBoxAddressOrValue", |cx, of| of_type(cx, of, |ty| ty.dereferenced().is_box())),
    ("fir::isa_complex", |cx, of| of_type(cx, of, FirType::is_complex)),
    ("fir::isa_fir_or_std_type", |cx, of| of_type(cx, of, is_fir_or_builtin)),
    ("fir::isRefOfConstantSizeAggregateType", |cx, of| {
        of_type(cx, of, |ty| {
            let is_aggregate = |ty: &FirType<'_>| matches!(ty.kind, Kind::Char | Kind::Record | Kind::Array);
            ty.pointee().filter(is_aggregate).is_some_and(|ty| !ty.has_dynamic_size())
        })
    }),
    ("SafeTempArrayCopyAttrInterface", |cx, of| {
        let known = [def_name!("fir.acc_safe_temp_array_copy"), def_name!("fir.omp_safe_temp_array_copy")];
        of.first().and_then(Datum::as_attr).map(|attr| known.iter().any(|def| attr.is(cx, *def))).into()
    }),
];

/// A native of one type. It is unknown if any part of the type is.
pub(crate) fn of_type<'a, T: Into<Datum<'a>>>(
    cx: &'a Context,
    arguments: &[Datum<'a>],
    value: impl FnOnce(FirType<'a>) -> T,
) -> Datum<'a> {
    let ty = arguments.first().and_then(Datum::as_type).filter(|ty| ty.is_exact());
    ty.map(|ty| value(FirType::new(cx, ty))).into()
}

fn is_fir_or_builtin(ty: FirType<'_>) -> bool {
    match ty.id.as_function(ty.cx) {
        Some((inputs, results)) => inputs.iter().chain(results).all(|part| is_fir_or_builtin(ty.other(*part))),
        None => ty.id.instance(ty.cx).is_none_or(|instance| instance.def.dialect() == "fir"),
    }
}
