//! `fir`, Flang's main dialect. `fircg` needs nothing but its types.

mod attributes;
mod record;
mod syntax;
mod type_syntax;
pub(crate) mod types;
pub(crate) mod verify;

use ::syntax::Types;
use ir::spec::{Datum, NativeFn};
use ir::{Context, def_name};
use rustc_hash::FxHashSet;

pub(crate) use syntax::length_parameters;
pub(crate) use type_syntax::{parse_shape, write_extents};
use types::{FirType, Kind};

use crate::Hooks;
use crate::natives::{of_attr, of_exact_type};

pub(crate) fn register(hooks: &mut Hooks) {
    type_syntax::register(&mut hooks.syntax);
    attributes::register(&mut hooks.syntax);
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.natives.extend(NATIVES);
}

const NATIVES: &[(&str, NativeFn)] = &[
    ("fir::BaseBoxType", |cx, of| of_fir_type(cx, of, FirType::is_box)),
    ("fir::getBoxRank", |cx, of| of_fir_type(cx, of, |ty| ty.stored().rank() as i64)),
    ("fir::isBoxAddressOrValue", |cx, of| of_fir_type(cx, of, |ty| ty.dereferenced().is_box())),
    ("fir::isa_complex", |cx, of| of_fir_type(cx, of, FirType::is_complex)),
    ("fir::isa_fir_or_std_type", |cx, of| of_fir_type(cx, of, is_fir_or_builtin)),
    ("fir::isRefOfConstantSizeAggregateType", |cx, of| {
        of_fir_type(cx, of, |ty| {
            let is_aggregate = |ty: &FirType<'_>| matches!(ty.kind, Kind::Char | Kind::Record | Kind::Array);
            ty.pointee().filter(is_aggregate).is_some_and(|ty| !ty.has_dynamic_size())
        })
    }),
    ("SafeTempArrayCopyAttrInterface", |cx, of| {
        let known = [def_name!("fir.acc_safe_temp_array_copy"), def_name!("fir.omp_safe_temp_array_copy")];
        of_attr(of, |attr| known.iter().any(|def| attr.is(cx, *def)))
    }),
];

/// A native of one type. It is unknown if any part of the type is.
pub(crate) fn of_fir_type<'a, T: Into<Datum<'a>>>(
    cx: &'a Context,
    arguments: &[Datum<'a>],
    value: impl FnOnce(FirType<'a>) -> T,
) -> Datum<'a> {
    of_exact_type(arguments, |ty| value(FirType::new(cx, ty)))
}

/// Aliases can nest function types deeply and share their parts, so each part is visited once, without recursion.
fn is_fir_or_builtin(ty: FirType<'_>) -> bool {
    let (mut pending, mut seen) = (Types::from_slice(&[ty.id]), FxHashSet::default());
    while let Some(part) = pending.pop() {
        if let Some((inputs, results)) = part.as_function(ty.cx) {
            pending.extend(inputs.iter().chain(results).copied().filter(|inner| seen.insert(*inner)));
        } else if part.instance(ty.cx).is_some_and(|instance| instance.def.dialect() != "fir") {
            return false;
        }
    }
    true
}
