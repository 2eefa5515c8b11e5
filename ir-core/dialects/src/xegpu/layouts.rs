//! The attributes that say how data is laid out in memory, and shared out among subgroups and lanes.

use ir::{Attr, Context, Type, def_name};
use rustc_hash::FxHashSet;
use syntax::{Brackets, Hooks, Parsed, Parser, Tok};

use crate::params::{int_at, param_at};
use crate::requirements::first_fault;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.verify_attr("xegpu.layout", verify_layout);
    hooks.verify_attr("xegpu.slice", verify_slice);
    hooks.verify_attr("xegpu.range", |cx, params| match int_at(cx, params, 0).zip(int_at(cx, params, 1)) {
        Some((start, end)) if start >= end => Err(format!("'end' : {end} must be greater than 'start' : {start}")),
        _ => Ok(()),
    });
    hooks.parse_attr("xegpu.mem_layout", parse_memory_layout);
    hooks.print_attr("xegpu.mem_layout", |_, cx, params, out| {
        let entries = params.iter().flatten().filter_map(|entries| entries.as_dictionary(cx)).flatten();
        let entries: Vec<_> = entries.map(|(name, value)| format!("{} = {}", name.text(cx), value.show(cx))).collect();
        write!(out, "<{}>", entries.join(", "))
    });
}

/// `<stride = [1, 16], block = [8, 8]>`.
fn parse_memory_layout(p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Attr> {
    let (start, mut seen) = (p.range(), FxHashSet::default());
    p.expect(Tok::Less)?;
    let entries = p.collect(Brackets::None, |p| {
        let name = p.keyword()?;
        if !seen.insert(name) {
            return p.fail_at(start, format_args!("duplicate key '{name} in mem layout attribute"));
        }
        p.expect(Tok::Equal)?;
        Ok((p.name(name), p.attr()?))
    })?;
    p.expect(Tok::Greater)?;
    Ok(p.cx.dialect_attr(def_name!("xegpu.mem_layout"), &[Some(p.cx.dictionary_attr(entries))]))
}

/// A `#xegpu.layout`, or what a `#xegpu.slice` leaves of one. A list that is not given is empty.
pub(super) struct Layout {
    pub is_for_workgroup: bool,
    sg_layout: Vec<i64>,
    sg_data: Vec<i64>,
    inst_data: Vec<i64>,
    pub lane_layout: Vec<i64>,
    pub lane_data: Vec<i64>,
}

impl Layout {
    pub fn of(cx: &Context, mut attr: Attr) -> Option<Self> {
        let mut slices = Vec::new();
        while let Some(&[Some(parent), Some(dims)]) = attr.params_of(cx, def_name!("xegpu.slice")) {
            slices.push(dims.as_dense_array(cx)?.iter().copied().collect::<FxHashSet<_>>());
            attr = parent;
        }
        let params = attr.params_of(cx, def_name!("xegpu.layout"))?;
        let [sg_layout, sg_data, inst_data, lane_layout, lane_data] = std::array::from_fn(|at| {
            let whole = param_at(params, at).and_then(|list| list.as_dense_array(cx)).unwrap_or_default();
            slices.iter().rfold(whole.to_vec(), |list, dropped| {
                (0..).zip(list).filter(|(dim, _)| !dropped.contains(dim)).map(|(_, size)| size).collect()
            })
        });
        Some(Self {
            is_for_workgroup: params.first()?.is_some(),
            sg_layout,
            sg_data,
            inst_data,
            lane_layout,
            lane_data,
        })
    }

    pub fn rank(&self) -> usize {
        self.sg_layout.len().max(self.inst_data.len()).max(self.lane_layout.len())
    }

    /// Whether each subgroup, instruction and lane gets an equal part of the shape.
    pub fn distributes(&self, shape: &[i64]) -> bool {
        share(shape, &self.sg_layout, &self.sg_data, true)
            .and_then(|part| share(&part, &[], &self.inst_data, false))
            .and_then(|part| share(&part, &self.lane_layout, &self.lane_data, false))
            .is_some()
    }
}

fn ratio(whole: &[i64], part: &[i64]) -> Option<Vec<i64>> {
    (whole.len() == part.len()).then_some(())?;
    whole.iter().zip(part).map(|(whole, part)| (whole.checked_rem(*part)? == 0).then(|| whole / part)).collect()
}

/// What each of a grid of `units` works on at a time. With `may_repeat`, several units can have the same data.
fn share(shape: &[i64], units: &[i64], data: &[i64], may_repeat: bool) -> Option<Vec<i64>> {
    let repeats = |part: &[i64], whole: &[i64]| may_repeat && ratio(whole, part).is_some();
    let each = ratio(shape, units).or_else(|| (units.is_empty() || repeats(shape, units)).then(|| shape.to_vec()))?;
    if data.is_empty() {
        return Some(each);
    }
    (ratio(&each, data).is_some() || repeats(&each, data)).then(|| data.to_vec())
}

fn verify_layout(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let [sg, sg_data, inst, lane, lane_data, order] =
        std::array::from_fn(|at| Some(param_at(params, at)?.as_dense_array(cx)?.len()));
    let agree = |a: Option<usize>, b: Option<usize>| a.zip(b).is_none_or(|(a, b)| a == b);
    first_fault([
        (sg.or(inst).or(lane).is_some(), "expected at least one of sg_layout, inst_data or lane_layout"),
        (agree(sg, inst), "expected sg_layout and inst_data to have the same rank"),
        (agree(sg, lane), "expected sg_layout and lane_layout to have the same rank"),
    ])?;
    if let Some((inst, lane)) = inst.zip(lane).filter(|(inst, lane)| inst != lane) {
        return Err(format!(
            "expected inst_data and lane_layout to have the same rank, got inst_data {inst}, lane_layout {lane}"
        ));
    }
    first_fault([
        (sg_data.is_none() || sg.is_some(), "expected sg_layout being used with sg_data"),
        (agree(sg_data, sg), "expected sg_data and sg_layout to have the same rank"),
        (lane_data.is_none() || lane.is_some(), "expected lane_layout being used with lane_data"),
        (agree(lane_data, lane), "expected lane_data and lane_layout to have the same rank"),
        (order.is_none() || sg.or(lane).is_some(), "expected sg_layout/lane_layout being used with order"),
        (agree(order, sg), "expected order and sg_layout to have the same rank"),
        (agree(order, lane), "expected order and lane_layout to have the same rank"),
    ])
}

fn verify_slice(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let &[Some(parent), Some(dims)] = params else { return Ok(()) };
    let (Some(parent), Some(dims)) = (Layout::of(cx, parent), dims.as_dense_array(cx)) else { return Ok(()) };
    let mut seen = FxHashSet::default();
    dims.iter().try_for_each(|dim| match (0..parent.rank() as i64).contains(dim) {
        true if seen.insert(dim) => Ok(()),
        true => Err(format!("repeated dim ({dim}) in slice attribute.")),
        false => Err(format!("invalid dim ({dim}) in slice attribute.")),
    })
}
