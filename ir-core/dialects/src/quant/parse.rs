//! Reads `!quant.uniform`, `!quant.any` and `!quant.calibrated`.

use std::ops::RangeInclusive;

use ir::{FloatKind, Signedness, TextRange, Type, def_name};
use syntax::{Brackets, Hooks, Parsed, Parser, Tok};

use super::types::{Granularity, Quantized, Storage};
use crate::def_syntax::refuse_mnemonic;

const MAX_STORAGE_BITS: u32 = 32;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_type("quant.any", any);
    hooks.parse_type("quant.calibrated", calibrated);
    hooks.parse_type("quant.uniform", uniform);
    hooks.parse_other_types("quant", |p| refuse_mnemonic(p, "unknown quantized type "));
}

/// As C's `%e`, which MLIR's messages use.
fn scientific(value: f64) -> String {
    let text = format!("{value:.6e}");
    let parts = text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)));
    parts.map_or_else(|| text.clone(), |(digits, exponent)| format!("{digits}e{exponent:+03}"))
}

fn double(p: &mut Parser<'_>) -> Parsed<f64> {
    p.float(FloatKind::F64).map(|bits| FloatKind::F64.to_f64(bits))
}

fn bits(value: f64) -> i64 {
    value.to_bits().cast_signed()
}

/// `i8` or `u8`, with its width and whether it is signed.
fn storage_type(p: &mut Parser<'_>) -> Parsed<(Type, u32, bool)> {
    let (cx, place) = (p.cx, p.range());
    let (written, width) = match p.optional_type()? {
        Some(ty) if let Some(width) = ty.integer_width(cx) => (Some(ty), width),
        Some(ty) if ty.is_exact() => return p.fail_at(place, "storage type must be integral"),
        Some(_) => return p.give_up(),
        None => match p.keyword()?.strip_prefix('u').map(str::parse) {
            Some(Ok(width)) => (None, width),
            Some(Err(_)) => return p.fail_at(place, "expected storage type width"),
            None => return p.fail_at(place, "illegal storage type prefix"),
        },
    };
    if !(1..=MAX_STORAGE_BITS).contains(&width) {
        return p.fail_at(place, format_args!("illegal storage type size: {width}"));
    }
    let is_signed = written.is_some_and(|ty| ty.signedness(cx) != Some(Signedness::Unsigned));
    Ok((written.unwrap_or_else(|| cx.integer_type(width)), width, is_signed))
}

/// `i8` or `i8<-127:127>`.
fn storage(p: &mut Parser<'_>) -> Parsed<Storage> {
    let (ty, width, is_signed) = storage_type(p)?;
    let (least, greatest) = Storage::full_range(width, is_signed).into_inner();
    if !p.eat(Tok::Less) {
        return Ok(Storage { ty, is_signed, min: least, max: greatest });
    }
    let (min_place, min) = (p.range(), p.sized_integer(64, true)?);
    p.expect(Tok::Colon)?;
    let (max_place, max) = (p.range(), p.sized_integer(64, true)?);
    p.expect(Tok::Greater)?;
    if min < least {
        p.fail_at(min_place, format_args!("illegal storage type minimum: {min}"))
    } else if max > greatest {
        p.fail_at(max_place, format_args!("illegal storage type maximum: {max}"))
    } else {
        Ok(Storage { ty, is_signed, min, max })
    }
}

fn check_storage(p: &mut Parser<'_>, Storage { min, max, .. }: Storage, place: TextRange) -> Parsed {
    if min < max {
        Ok(())
    } else {
        p.fail_at(place, format_args!("illegal storage min and storage max: ({min}:{max})"))
    }
}

fn expressed_type(p: &mut Parser<'_>) -> Parsed<(Type, FloatKind)> {
    let ty = p.type_of_class(&ir::spec::Class::Builtin("FloatType".to_owned()))?;
    ty.float_kind(p.cx).map_or_else(|| p.give_up(), |kind| Ok((ty, kind)))
}

/// `<i8>` or `<i8:f32>`.
fn any(p: &mut Parser<'_>) -> Parsed<Type> {
    let place = p.range();
    p.expect(Tok::Less)?;
    let storage = storage(p)?;
    let expressed = if p.eat(Tok::Colon) { Some(expressed_type(p)?.0) } else { None };
    p.expect(Tok::Greater)?;
    check_storage(p, storage, place)?;
    Ok(Quantized { storage: Some(storage), expressed, ..Quantized::EMPTY }.to_type(p.cx, def_name!("quant.any")))
}

/// `<f32<-1.0:1.0>>`.
fn calibrated(p: &mut Parser<'_>) -> Parsed<Type> {
    let place = p.range();
    p.expect(Tok::Less)?;
    let expressed = Some(expressed_type(p)?.0);
    let min = p.expect(Tok::Less).and_then(|()| double(p))?;
    let max = p.expect(Tok::Colon).and_then(|()| double(p))?;
    p.expect(Tok::Greater)?;
    p.expect(Tok::Greater)?;
    if max <= min {
        return p.fail_at(place, format_args!("illegal min and max: ({}:{})", scientific(min), scientific(max)));
    }
    let ty = Quantized { expressed, scales: &[bits(min), bits(max)], ..Quantized::EMPTY };
    Ok(ty.to_type(p.cx, def_name!("quant.calibrated")))
}

/// The positive, finite values of a float type.
fn positive_range(kind: FloatKind) -> RangeInclusive<f64> {
    let largest = match kind.width() {
        64.. => return f64::from_bits(1)..=f64::MAX,
        32.. => f32::MAX.into(),
        width => {
            let has_sign = kind.to_f64(1 << (width - 1) | 1) < 0.0;
            let patterns = 0..1u128 << (width - u32::from(has_sign));
            patterns.rev().map(|bits| kind.to_f64(bits)).find(|value| value.is_finite()).unwrap_or(f64::MAX)
        }
    };
    // A format with no zero starts at its first pattern.
    kind.to_f64(u128::from(kind.to_f64(0) == 0.0))..=largest
}

/// The scales and zero points of a uniform type, as they are read.
struct Scales {
    allowed: RangeInclusive<f64>,
    scales: Vec<i64>,
    zero_points: Vec<i64>,
}

impl Scales {
    /// `0.5` or `0.5:3`.
    fn parse_one(&mut self, p: &mut Parser<'_>) -> Parsed {
        let (place, scale) = (p.range(), double(p)?);
        if !self.allowed.contains(&scale) && !scale.is_nan() {
            let [scale, min, max] = [scale, *self.allowed.start(), *self.allowed.end()].map(scientific);
            return p.fail_at(place, format_args!("scale {scale} out of expressed type range [{min}, {max}]"));
        }
        self.scales.push(bits(scale));
        self.zero_points.push(if p.eat(Tok::Colon) { p.sized_integer(64, true)? } else { 0 });
        Ok(())
    }

    /// `{{0.5, 1.0:3}, {...}}`. It gives the shape, from the innermost size outwards.
    fn parse_nested(&mut self, p: &mut Parser<'_>) -> Parsed<Vec<i64>> {
        p.expect(Tok::LBrace)?;
        let (mut inner, mut count) = (None, 0);
        p.list(Brackets::None, |p| {
            let shape = match p.at(Tok::LBrace) {
                true => p.nested(|p| self.parse_nested(p))?,
                false => self.parse_one(p).map(|()| Vec::new())?,
            };
            count += 1;
            match inner.get_or_insert_with(|| shape.clone()) == &shape {
                true => Ok(()),
                false => p.fail("tensor literal is invalid; ranks are not consistent between elements"),
            }
        })?;
        p.expect(Tok::RBrace)?;
        Ok(inner.into_iter().flatten().chain([count]).collect())
    }

    /// The numbers of blocks are kept in the types that they are for, and lose what those cannot hold.
    fn narrow(&mut self, expressed: FloatKind, storage_width: u32) {
        for scale in &mut self.scales {
            *scale = bits(expressed.to_f64(expressed.from_f64(f64::from_bits(scale.cast_unsigned()))));
        }
        let spare = 64 - storage_width;
        self.zero_points.iter_mut().for_each(|zero_point| *zero_point = *zero_point << spare >> spare);
    }
}

/// `0:2, 1:4}`.
fn block_sizes(p: &mut Parser<'_>, blocks: &mut Vec<i64>) -> Parsed {
    p.list_until(Tok::RBrace, |p| {
        blocks.push(p.sized_integer(32, true)?);
        p.expect(Tok::Colon)?;
        p.sized_integer(64, true).map(|size| blocks.push(size))
    })
}

/// `<i8:f32, 0.5:3>`, `<i8:f32:1, {0.5, 1.0}>` or `<i8:f32:{0:2}, {{0.5}, {1.0}}>`.
fn uniform(p: &mut Parser<'_>) -> Parsed<Type> {
    let (cx, place, mut blocks) = (p.cx, p.range(), Vec::new());
    p.expect(Tok::Less)?;
    let storage = storage(p)?;
    let (expressed, kind) = p.expect(Tok::Colon).and_then(|()| expressed_type(p))?;
    let granularity = if !p.eat(Tok::Colon) {
        Granularity::Tensor
    } else if p.eat(Tok::LBrace) {
        block_sizes(p, &mut blocks)?;
        Granularity::Blocks(&blocks)
    } else {
        Granularity::Axis(p.sized_integer(32, true)?)
    };
    p.expect(Tok::Comma)?;
    let mut read = Scales { allowed: positive_range(kind), scales: Vec::new(), zero_points: Vec::new() };
    let mut shape = Vec::new();
    match granularity {
        Granularity::Blocks(_) => {
            shape.extend(read.parse_nested(p)?.into_iter().rev());
            read.narrow(kind, storage.ty.integer_width(cx).unwrap_or(MAX_STORAGE_BITS));
        }
        Granularity::Axis(_) => shape.push(read.parse_nested(p)?.into_iter().product()),
        _ => read.parse_one(p)?,
    }
    p.expect(Tok::Greater)?;

    check_storage(p, storage, place)?;
    let only_axis = if let Granularity::Axis(axis) = granularity { Some(axis) } else { None };
    if let Some(axis) = blocks.iter().copied().step_by(2).chain(only_axis).find(|axis| *axis < 0) {
        return p.fail_at(place, format_args!("illegal quantized dimension: {axis}"));
    } else if let Some(size) = blocks.iter().skip(1).step_by(2).find(|size| **size <= 0) {
        return p.fail_at(place, format_args!("illegal block size: {size}"));
    }
    let (storage, expressed, scales, zero_points) = (Some(storage), Some(expressed), &read.scales, &read.zero_points);
    let ty = Quantized { storage, expressed, granularity, shape: &shape, scales, zero_points };
    Ok(ty.to_type(cx, def_name!("quant.uniform")))
}
