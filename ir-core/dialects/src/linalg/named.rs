//! What the name of a named op says: how it indexes its operands, and what its implicit body computes.

use std::sync::LazyLock;

use ir::{AffineExpr, AffineMap, OpMap, OpName};

use super::body::{Binary, Body};

pub(super) struct Named {
    pub body: Body,
    /// One per operand, or none if the op is elementwise. Symbols `2n` and `2n + 1` are stride and dilation `n`.
    pub maps: Vec<AffineMap>,
}

const ELEMENTWISE: &str = "abs add ceil copy div div_unsigned erf exp fill floor log max min mul negf powf reciprocal \
    round rsqrt select sqrt square sub tanh";

/// The name, the loops, and the subscripts of each operand.
const SUBSCRIPTED: [(&str, &str, &str); 13] = [
    ("batch_matmul", "bmnk", "bmk,bkn,bmn"),
    ("batch_matvec", "bmk", "bmk,bk,bm"),
    ("batch_mmt4d", "bMNKmnk", "bMKmk,bNKnk,bMNmn"),
    ("batch_reduce_matmul", "bmnk", "bmk,bkn,mn"),
    ("batch_vecmat", "bnk", "bk,bkn,bn"),
    ("dot", "k", "k,k,"),
    ("fill_rng_2d", "mn", ",,,mn"),
    ("matmul", "mnk", "mk,kn,mn"),
    ("matvec", "mk", "mk,k,m"),
    ("mmt4d", "MNKmnk", "MKmk,NKnk,MNmn"),
    ("quantized_batch_matmul", "bmnk", "bmk,bkn,,,bmn"),
    ("quantized_matmul", "mnk", "mk,kn,,,mn"),
    ("vecmat", "nk", "k,kn,n"),
];

/// Their names hold the layouts of the input and the filter.
const WINDOWED: &str = "conv_1d conv_1d_ncw_fcw conv_1d_nwc_wcf conv_2d conv_2d_nchw_fchw conv_2d_nchw_fchw_q \
    conv_2d_ngchw_fgchw conv_2d_ngchw_gfchw conv_2d_ngchw_gfchw_q conv_2d_nhwc_fhwc conv_2d_nhwc_fhwc_q \
    conv_2d_nhwc_hwcf conv_2d_nhwc_hwcf_q conv_2d_nhwgc_gfhwc conv_2d_nhwgc_gfhwc_q conv_3d conv_3d_ncdhw_fcdhw \
    conv_3d_ndhwc_dhwcf conv_3d_ndhwc_dhwcf_q depthwise_conv_1d_ncw_cw depthwise_conv_1d_nwc_wc \
    depthwise_conv_1d_nwc_wcm depthwise_conv_2d_nchw_chw depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwc_q \
    depthwise_conv_2d_nhwc_hwcm depthwise_conv_2d_nhwc_hwcm_q depthwise_conv_3d_ncdhw_cdhw \
    depthwise_conv_3d_ndhwc_dhwc depthwise_conv_3d_ndhwc_dhwcm pooling_nchw_max pooling_nchw_sum pooling_ncw_max \
    pooling_ncw_sum pooling_ndhwc_max pooling_ndhwc_min pooling_ndhwc_sum pooling_nhwc_max pooling_nhwc_max_unsigned \
    pooling_nhwc_min pooling_nhwc_min_unsigned pooling_nhwc_sum pooling_nwc_max pooling_nwc_max_unsigned \
    pooling_nwc_min pooling_nwc_min_unsigned pooling_nwc_sum";

/// The loops over the output's positions. The loop over the window along each has the capital letter.
const SPATIAL: &str = "dhw";

pub(super) fn op_name(mnemonic: &str) -> OpName {
    OpName::new(&format!("linalg.{mnemonic}"))
}

pub(super) fn names() -> impl Iterator<Item = OpName> {
    ELEMENTWISE.split(' ').chain(WINDOWED.split(' ')).chain(SUBSCRIPTED.map(|(name, ..)| name)).map(op_name)
}

pub(super) fn of(name: OpName) -> Option<&'static Named> {
    static TABLE: LazyLock<OpMap<Named>> = LazyLock::new(|| {
        let mut table = OpMap::default();
        for name in names() {
            let named = describe(name.mnemonic());
            let fits = |named: &Named| named.maps.is_empty() || named.maps.len() == named.body.arguments();
            debug_assert!(named.as_ref().is_some_and(fits), "the name {name} is not understood");
            named.map(|named| table.insert(name, named));
        }
        table
    });
    TABLE.get(name)
}

fn describe(name: &str) -> Option<Named> {
    if let Some((_, loops, operands)) = SUBSCRIPTED.iter().find(|(listed, ..)| *listed == name) {
        let body = match name {
            "fill_rng_2d" => Body::Random,
            _ if name.starts_with("quantized") => Body::QuantizedMultiplyAdd,
            _ => Body::MultiplyAdd,
        };
        return Some(Named { body, maps: operands.split(',').map(|letters| map(loops, letters)).collect() });
    }
    Body::of_function(name).map(|body| Named { body, maps: Vec::new() }).or_else(|| windowed(name))
}

fn windowed(name: &str) -> Option<Named> {
    let is_spatial = |letter: &char| SPATIAL.contains(*letter);
    let words: Vec<&str> = name.split('_').collect();
    let (input, filter, output, body): (&str, String, String, Body) = match words[..] {
        ["pooling", layout, ..] => {
            let function = name.splitn(3, '_').last()?;
            let combine = if function == "sum" { Binary::Add } else { Binary::named(function)? };
            (layout, layout.chars().filter(is_spatial).collect(), layout.into(), Body::Pool(combine))
        }
        ["conv", rank] => {
            let layout = SPATIAL.get(SPATIAL.len().checked_sub(rank.strip_suffix('d')?.parse().ok()?)?..)?;
            (layout, layout.into(), layout.into(), Body::MultiplyAdd)
        }
        ["conv", _, input, filter, ..] => (input, filter.into(), input.replace('c', "f"), Body::MultiplyAdd),
        ["depthwise", _, _, input, filter, ..] => {
            let multiplier = if filter.ends_with('m') { "m" } else { "" };
            (input, filter.into(), format!("{input}{multiplier}"), Body::MultiplyAdd)
        }
        _ => return None,
    };
    let filter: String = filter.chars().map(|c| if is_spatial(&c) { c.to_ascii_uppercase() } else { c }).collect();
    let loops: String = output.chars().chain(filter.chars().filter(|letter| !output.contains(*letter))).collect();
    let mut maps = vec![map(&loops, input), map(&loops, &filter), map(&loops, &output)];
    let windows = input.chars().zip(&mut maps[0].results).filter(|(letter, _)| is_spatial(letter));
    for ((letter, result), symbol) in windows.zip((0..).step_by(2)) {
        let offset = AffineExpr::Dim(loops.find(letter.to_ascii_uppercase())? as u32);
        *result = result.clone() * AffineExpr::Symbol(symbol) + offset * AffineExpr::Symbol(symbol + 1);
    }
    if !name.ends_with("_q") {
        return Some(Named { body, maps });
    }
    maps.splice(2..2, [map(&loops, ""), map(&loops, "")]);
    Some(Named { body: Body::QuantizedMultiplyAdd, maps })
}

fn map(loops: &str, subscripts: &str) -> AffineMap {
    let results = subscripts.chars().filter_map(|letter| loops.find(letter)).map(|at| AffineExpr::Dim(at as u32));
    AffineMap { dims: loops.len() as u32, symbols: 0, results: results.collect() }
}
