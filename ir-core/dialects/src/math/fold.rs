//! The folders of `math`. MLIR computes most of them with the host's C library, and only for `f32` and `f64`.

use ir::{FloatKind, Op};
use num_bigint::BigInt;
use num_traits::Signed;
use rustc_apfloat::{Float, Round};

use crate::fold::*;

/// Wider powers would take too long to compute while the user types.
const WIDEST_POWER: u32 = 4096;

/// An op, its function at both widths, and the least operand that it is folded for.
type Function = (&'static str, fn(f32) -> f32, fn(f64) -> f64, Option<f64>);

const FUNCTIONS: &[Function] = &[
    ("math.acos", f32::acos, f64::acos, None),
    ("math.acosh", |a| libm::acosh(a.into()) as f32, libm::acosh, None),
    ("math.asin", f32::asin, f64::asin, None),
    ("math.asinh", |a| libm::asinh(a.into()) as f32, libm::asinh, None),
    ("math.atan", f32::atan, f64::atan, None),
    ("math.atanh", |a| libm::atanh(a.into()) as f32, libm::atanh, None),
    ("math.cos", f32::cos, f64::cos, None),
    ("math.cosh", f32::cosh, f64::cosh, None),
    ("math.erf", |a| libm::erf(a.into()) as f32, libm::erf, None),
    ("math.erfc", |a| libm::erfc(a.into()) as f32, libm::erfc, None),
    ("math.exp", f32::exp, f64::exp, None),
    ("math.exp2", f32::exp2, f64::exp2, None),
    ("math.expm1", f32::exp_m1, f64::exp_m1, None),
    ("math.log", f32::ln, f64::ln, Some(0.0)),
    ("math.log10", f32::log10, f64::log10, Some(0.0)),
    ("math.log1p", f32::ln_1p, f64::ln_1p, Some(-1.0)),
    ("math.log2", f32::log2, f64::log2, Some(0.0)),
    ("math.round", f32::round, f64::round, None),
    ("math.sin", f32::sin, f64::sin, None),
    ("math.sinh", f32::sinh, f64::sinh, None),
    ("math.sqrt", f32::sqrt, f64::sqrt, Some(0.0)),
    ("math.tan", f32::tan, f64::tan, None),
    ("math.tanh", f32::tanh, f64::tanh, None),
    ("math.trunc", f32::trunc, f64::trunc, None),
];

pub(crate) fn register(folders: &mut Folders) {
    for &(name, single, double, least) in FUNCTIONS {
        let is_defined = move |[a]: [f64; 1]| least.is_none_or(|least| (a - least).is_sign_positive());
        folders.add(name, move |op| on_host(op, is_defined, |[a]| single(a), |[a]| double(a)));
    }
    folders.add("math.powf", |op| on_host(op, |_| true, |[a, b]| a.powf(b), |[a, b]| a.powf(b)));
    folders.add("math.atan2", |op| {
        let of_zeros = sides(op).and_then(|(a, b)| Some(real_splat(a)?.is_zero() && real_splat(b)?.is_zero()));
        match of_zeros {
            Some(true) => compute_real(op, |[_, _]| Real::NAN),
            _ => on_host(op, |_| true, |[a, b]| a.atan2(b), |[a, b]| a.atan2(b)),
        }
    });
    let roundings = [
        ("math.ceil", Round::TowardPositive),
        ("math.floor", Round::TowardNegative),
        ("math.roundeven", Round::NearestTiesToEven),
    ];
    for (name, direction) in roundings {
        folders.add(name, move |op| compute_real(op, |[a]| a.round_to_integral(direction).value));
    }
    folders.add("math.absf", |op| compute_real(op, |[a]| a.abs()));
    folders.add("math.copysign", |op| compute_real(op, |[a, b]| a.copy_sign(b)));
    folders.add("math.isfinite", |op| classify(op, |a, _| a.is_finite()));
    folders.add("math.isinf", |op| classify(op, |a, _| a.is_infinite()));
    folders.add("math.isnan", |op| classify(op, |a, _| a.is_nan()));
    folders.add("math.isnormal", |op| classify(op, is_normal));

    folders.add("math.absi", |op| compute(op, |[a]| Some(a.with(a.signed().abs()))));
    folders.add("math.ctlz", |op| compute(op, |[a]| Some(a.with(u64::from(a.width) - a.unsigned().bits()))));
    folders
        .add("math.cttz", |op| compute(op, |[a]| Some(a.with(a.signed().trailing_zeros().unwrap_or(a.width.into())))));
    folders.add("math.ctpop", |op| compute(op, |[a]| Some(a.with(a.unsigned().magnitude().count_ones()))));
    folders.add("math.ipowi", |op| compute(op, |[base, exponent]| power(base, exponent)));
}

fn on_host<const N: usize>(
    op: Op<'_>,
    is_defined: impl Fn([f64; N]) -> bool,
    single: impl Fn([f32; N]) -> f32,
    double: impl Fn([f64; N]) -> f64,
) -> Option<Fold> {
    let kind = float_kind_of(op.result_at(0)?)?;
    compute(op, |numbers: [&Int; N]| {
        let values = Some(numbers.map(|number| number.to_f64(kind))).filter(|&values| is_defined(values))?;
        match kind {
            FloatKind::F32 => Some(Int::new(single(values.map(|value| value as f32)).to_bits(), 32)),
            FloatKind::F64 => Some(Int::new(double(values).to_bits(), 64)),
            _ => None,
        }
    })
}

fn classify(op: Op<'_>, test: fn(Real, FloatKind) -> bool) -> Option<Fold> {
    let operand = op.operand_at(0)?;
    filled(op, test(real_splat(operand)?, float_kind_of(operand)?).into())
}

/// The least normal number of a format is its least positive one, divided by its epsilon.
fn is_normal(value: Real, kind: FloatKind) -> bool {
    let number = |bits: &Int| bits.real(kind);
    let (least, one) = (Int::new(1, kind.width()), Int::from_real(Real::from_u128(1).value, kind));
    let epsilon = (number(&one.with(one.signed() + 1)) - number(&one)).value;
    value.is_finite() && value.abs() >= (number(&least) / epsilon).value
}

fn power(base: &Int, exponent: &Int) -> Option<Int> {
    if exponent.signed().is_negative() && !base.is_one() && !base.is_all_ones() {
        return (!base.is_zero()).then(|| base.with(0));
    }
    let modulus = (base.width <= WIDEST_POWER).then(|| BigInt::from(1) << base.width)?;
    Some(base.with(base.unsigned().modpow(&exponent.unsigned(), &modulus)))
}
