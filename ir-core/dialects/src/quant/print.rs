//! Writes quantized types.

use std::fmt::{self, Formatter};

use ir::{Attr, Context, FloatKind};
use syntax::{Hooks, Syntax, float_text};

use super::types::{Granularity, Quantized, Storage};

pub(super) fn register(hooks: &mut Hooks) {
    for def in ["quant.any", "quant.calibrated", "quant.uniform"] {
        hooks.print_type(def, write);
    }
}

fn number(kind: FloatKind, bits: i64) -> String {
    let value = f64::from_bits(bits.cast_unsigned());
    // What is not finite is written as its bits, which are read as those of an `f64`.
    let kind = if value.is_finite() && kind.width() < 64 { kind } else { FloatKind::F64 };
    float_text(kind, kind.from_f64(value))
}

fn write(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let Some(ty) = Quantized::from_params(cx, params) else { return Ok(()) };
    out.write_str("<")?;
    if let Some(storage) = ty.storage {
        write_storage(cx, storage, out)?;
    }
    if let Some(expressed) = ty.expressed {
        write!(out, "{}{}", if ty.storage.is_some() { ":" } else { "" }, expressed.show(cx))?;
    }
    match (ty.granularity, ty.scales) {
        (Granularity::Unscaled, &[min, max]) => {
            write!(out, "<{}:{}>", number(FloatKind::F64, min), number(FloatKind::F64, max))?;
        }
        (Granularity::Unscaled, _) => {}
        (Granularity::Tensor, _) => write_scales(ty, FloatKind::F64, "", out)?,
        (Granularity::Axis(axis), _) => {
            write!(out, ":{axis}")?;
            write_scales(ty, FloatKind::F64, ",", out)?;
        }
        (Granularity::Blocks(blocks), _) => {
            let pairs: Vec<_> = blocks.as_chunks().0.iter().map(|[axis, size]| format!("{axis}:{size}")).collect();
            write!(out, ":{{{}}}", pairs.join(", "))?;
            let kind = ty.expressed.and_then(|expressed| expressed.float_kind(cx));
            write_scales(ty, kind.unwrap_or(FloatKind::F64), ", ", out)?;
        }
    }
    out.write_str(">")
}

fn write_storage(cx: &Context, Storage { ty, is_signed, min, max }: Storage, out: &mut Formatter<'_>) -> fmt::Result {
    let width = ty.integer_width(cx).unwrap_or_default();
    // MLIR writes `ui8` as `u8` too, which reads back as another type.
    if !is_signed && ty.is_signless_integer(cx) {
        write!(out, "u{width}")?
    } else {
        write!(out, "{}", ty.show(cx))?
    }
    if (min..=max) == Storage::full_range(width, is_signed) { Ok(()) } else { write!(out, "<{min}:{max}>") }
}

/// `, scales`, with a level of braces for each size of the shape.
fn write_scales(ty: Quantized<'_>, kind: FloatKind, separator: &str, out: &mut Formatter<'_>) -> fmt::Result {
    let spans = ty.shape.iter().rev().scan(1, |span, size| {
        *span *= size;
        Some(*span)
    });
    let levels_at = |index: i64| spans.clone().take_while(|span| index % span == 0).count();
    for (index, (&scale, &zero_point)) in (0..).zip(ty.scales.iter().zip(ty.zero_points)) {
        let before = if index == 0 { ", " } else { separator };
        write!(out, "{before}{}{}", "{".repeat(levels_at(index)), number(kind, scale))?;
        if zero_point != 0 {
            write!(out, ":{zero_point}")?;
        }
        out.write_str(&"}".repeat(levels_at(index + 1)))?;
    }
    Ok(())
}
