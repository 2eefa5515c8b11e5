//! `quant`. Its types are not in ODS.

mod parse;
mod print;
mod types;
mod verify;

use ir::Context;
use ir::spec::Datum;
pub(crate) use types::{Granularity, Quantized};

use crate::Hooks;
use crate::natives::of_type;

pub(crate) fn register(hooks: &mut Hooks) {
    parse::register(&mut hooks.syntax);
    print::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.natives.push(("quant::QuantizedType", |cx, of| is_quantized(cx, of, |_| true)));
    hooks.natives.push(("quant::QuantizedType::getStorageTypeIntegralWidth", |cx, of| {
        of_type(of, |ty| Quantized::of(cx, ty)?.storage_width(cx).map(i64::from))
    }));
    hooks.natives.push(("quant::UniformQuantizedType", |cx, of| {
        is_quantized(cx, of, |ty| ty.granularity == Granularity::Tensor)
    }));
    hooks.natives.push(("quant::UniformQuantizedPerAxisType", |cx, of| {
        is_quantized(cx, of, |ty| matches!(ty.granularity, Granularity::Axis(_)))
    }));
}

fn is_quantized<'a>(cx: &Context, arguments: &[Datum<'a>], test: fn(Quantized<'_>) -> bool) -> Datum<'a> {
    of_type(arguments, |ty| Quantized::of(cx, ty).is_some_and(test))
}
