//! `quant`. Its types are not in ODS.

mod parse;
mod print;
mod types;
mod verify;

use ir::Context;
use ir::spec::Datum;
pub use types::{Granularity, Quantized, Storage};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    parse::register(&mut hooks.syntax);
    print::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.natives.push(("quant::QuantizedType", |cx, of| is_quantized(cx, of, |_| true)));
    hooks.natives.push(("quant::QuantizedType::getStorageTypeIntegralWidth", |cx, of| {
        of.first().and_then(|ty| Quantized::of(cx, ty.as_type()?)?.storage_width(cx)).map(i64::from).into()
    }));
    hooks.natives.push(("quant::UniformQuantizedType", |cx, of| {
        is_quantized(cx, of, |ty| ty.granularity == Granularity::Tensor)
    }));
    hooks.natives.push(("quant::UniformQuantizedPerAxisType", |cx, of| {
        is_quantized(cx, of, |ty| matches!(ty.granularity, Granularity::Axis(_)))
    }));
}

fn is_quantized<'a>(cx: &Context, arguments: &[Datum<'a>], test: fn(Quantized<'_>) -> bool) -> Datum<'a> {
    let ty = arguments.first().and_then(Datum::as_type);
    ty.map(|ty| Quantized::of(cx, ty).is_some_and(test)).into()
}
