//! Storage specifiers, iteration spaces and iterators.

use std::borrow::Cow;
use std::fmt;

use ir::{AffineMap, Attr, Context, Type, def_name};
use syntax::{Directive, Hooks, Parsed, Parser, Slot};

use super::encoding::Encoding;
use crate::def_syntax::{in_angles, print_params};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_type("sparse_tensor.storage_specifier", parse_specifier);
    hooks.print_type("sparse_tensor.storage_specifier", print_params);
    hooks.def_directive(
        "sparse_tensor",
        "LevelRange",
        |p, bounds| {
            let range = parse_range(p, Type::I64)?;
            bounds.iter_mut().zip(range).for_each(|(bound, level)| *bound = Some(level));
            Ok(())
        },
        |_, cx, bounds, out| out.write_str(&show_range(cx, bounds).ok_or(fmt::Error)?),
    );
    let range = Directive::new("LevelRange", &[Slot::Attr; 2], |p, slots| {
        parse_range(p, Type::INDEX)?.into_iter().enumerate().for_each(|(at, level)| slots.set_attr(at, level));
        Ok(())
    });
    hooks.directive(
        "sparse_tensor",
        range.printed_by(|p, filled| {
            show_range(filled.op.cx(), &[filled.attr(0), filled.attr(1)]).map(|text| p.text(&text))
        }),
    );
}

/// The first level of an iteration space or iterator, and the one behind its last.
pub(super) fn level_range(cx: &Context, ty: Type) -> Option<(i64, i64)> {
    let [_, Some(low), Some(high)] = *ty.instance(cx)?.params else { return None };
    Some((low.as_int(cx)?, high.as_int(cx)?))
}

pub(super) fn level_count(cx: &Context, space: Type) -> Option<i64> {
    level_range(cx, space).and_then(|(low, high)| high.checked_sub(low))
}

/// `None` for a type that is no iteration space.
pub(super) fn iterator_over(cx: &Context, space: Type) -> Option<Type> {
    let params = space.params_of(cx, def_name!("sparse_tensor.iter_space"))?;
    Some(cx.dialect_type(def_name!("sparse_tensor.iterator"), params))
}

/// `<#encoding>`. Only what decides the sizes of buffers is kept, so encodings that differ may give one type.
fn parse_specifier(p: &mut Parser<'_>) -> Parsed<Type> {
    let cx = p.cx;
    let written = in_angles(p, |p| p.stripped_attr(def_name!("sparse_tensor.encoding"), None))?;
    let reduced = Encoding::of_attr(cx, written).map(|Encoding { levels, slices, .. }| Encoding {
        map: Cow::Owned(AffineMap::identity(levels.len() as u32)),
        levels: levels.iter().map(|level| level.stored()).collect(),
        slices,
        ..Encoding::default()
    });
    let encoding = reduced.map_or(written, |encoding| encoding.into_attr(cx));
    Ok(cx.dialect_type(def_name!("sparse_tensor.storage_specifier"), &[Some(encoding)]))
}

/// `1` or `1 to 3`.
fn parse_range(p: &mut Parser<'_>, ty: Type) -> Parsed<[Attr; 2]> {
    let (start, low) = (p.range(), p.integer()?);
    let high = if p.eat_keyword("to") { p.integer()? } else { low.wrapping_add(1) };
    if high.cast_unsigned() <= low.cast_unsigned() {
        return p.fail_at(start, "expect larger level upper bound than lower bound");
    }
    Ok([low, high].map(|level| p.cx.integer_attr(level, ty)))
}

fn show_range(cx: &Context, bounds: &[Option<Attr>]) -> Option<String> {
    let [Some(low), Some(high)] = bounds else { return None };
    let (low, high) = (low.as_int(cx)?, high.as_int(cx)?);
    Some(if low.wrapping_add(1) == high { low.to_string() } else { format!("{low} to {high}") })
}
