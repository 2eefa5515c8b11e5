//! The dimensions and the window of a convolution.

use std::fmt::{self, Formatter};

use ir::{Attr, Context, Type};
use syntax::{Brackets, Directive, Parsed, Parser, Slot, Slots, Syntax, Tok};

use super::{attr_with, integer_list, set_dense_array};
use crate::Hooks;
use crate::params::integer_array;
use crate::projects::{integers_in, leniently, want, want_keyword};

pub(super) const PARAMETERS: [&str; 9] = [
    "inputBatchDimension",
    "inputFeatureDimension",
    "inputSpatialDimensions",
    "kernelInputFeatureDimension",
    "kernelOutputFeatureDimension",
    "kernelSpatialDimensions",
    "outputBatchDimension",
    "outputFeatureDimension",
    "outputSpatialDimensions",
];

/// What the input, the kernel and the output call their two dimensions that are not spatial.
const LETTERS: [[&str; 2]; 3] = [["b", "f"], ["i", "o"], ["b", "f"]];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.syntax.def_directive("stablehlo", "KnownConvolution", attribute, print_attribute);
    hooks.syntax.directive("stablehlo", Directive::new("ConvolutionDimensions", &[Slot::Attr], dimension_numbers));
    hooks.syntax.directive("stablehlo", Directive::new("WindowAttributes", &[Slot::Attr; 5], window));
}

/// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`.
fn dimensions(p: &mut Parser<'_>) -> Parsed<[Option<Attr>; 9]> {
    let input = positions(p, LETTERS[0])?;
    let ((), kernel) = (want_keyword(p, "x")?, positions(p, LETTERS[1])?);
    let ((), output) = (want(p, Tok::Arrow)?, positions(p, LETTERS[2])?);
    Ok(std::array::from_fn(|index| Some([input, kernel, output][index / 3][index % 3])))
}

/// Where in one list the two letters are, and where the spatial dimensions.
fn positions(p: &mut Parser<'_>, letters: [&str; 2]) -> Parsed<[Attr; 3]> {
    let name = |p: &mut Parser<'_>| match p.peek() {
        Tok::Word | Tok::Integer => Ok(p.bump().to_owned()),
        _ => p.give_up(),
    };
    let (cx, names) = (p.cx, leniently(p, |p| p.collect(Brackets::Square, name))?);
    let by_name: rustc_hash::FxHashMap<&str, i64> = names.iter().map(String::as_str).zip(0..).collect();
    let position = |name: &str| by_name.get(name).copied();
    let spatial: Option<Vec<_>> = (2..names.len()).map(|count| position(&(count - 2).to_string())).collect();
    let ([Some(first), Some(second)], Some(spatial)) = (letters.map(position), spatial) else { return p.give_up() };
    Ok([cx.integer_attr(first, Type::I64), cx.integer_attr(second, Type::I64), integer_array(cx, spatial)])
}

fn attribute(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    want(p, Tok::Less)?;
    parameters.copy_from_slice(&dimensions(p)?);
    want(p, Tok::Greater)
}

fn print_attribute(_: &Syntax, cx: &Context, parameters: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    let [input, kernel, output] = [0, 1, 2].map(|side| {
        let lettered = (0..2).filter_map(|at| Some((parameters[side * 3 + at]?.as_int(cx)?, LETTERS[side][at].into())));
        let spatial = integers_in(cx, parameters[side * 3 + 2]).into_iter().zip((0..).map(|at: u32| at.to_string()));
        let names: std::collections::BTreeMap<i64, String> = lettered.chain(spatial).collect();
        names.into_values().collect::<Vec<_>>().join(", ")
    });
    write!(out, "<[{input}]x[{kernel}]->[{output}]>")
}

fn dimension_numbers<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let values = dimensions(p)?;
    attr_with(p, "stablehlo.conv", &PARAMETERS, &values).map(|numbers| slots.set_attr(0, numbers))
}

/// `stride = [1], pad = [[0, 0]], lhs_dilate = [1], rhs_dilate = [1], reverse = [false]`, or some of these.
fn window<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    while let Some(key) = p.optional_keyword() {
        let at = ["stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"].iter().position(|known| *known == key);
        let Some(at) = at.filter(|&at| slots.attr(at).is_none()) else { return p.give_up() };
        want(p, Tok::Equal)?;
        if key == "pad" {
            let pairs = leniently(p, |p| p.collect(Brackets::Square, integer_list))?;
            let padding = p.cx.dense_ints_attr(p.cx.tensor_type(&[pairs.len() as i64, 2], Type::I64), &pairs.concat());
            let Some(padding) = padding.filter(|_| pairs.iter().all(|pair| pair.len() == 2)) else {
                return p.give_up();
            };
            slots.set_attr(at, padding);
        } else {
            let values = integer_list(p)?;
            set_dense_array(p, slots, at, values)?;
        }
        if !p.eat(Tok::Comma) {
            break;
        }
    }
    Ok(())
}
