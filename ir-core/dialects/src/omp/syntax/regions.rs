//! A construct's region, behind the clauses that declare its entry arguments.

use ir::{Attr, Checked, Type, def_name};
use syntax::Slot::{Attr as A, Operand as O, Region as R, Type as T};
use syntax::{Argument, Brackets, Directive, Filled, Parsed, Parser, Printer, RegionStyle, Slots, Tok};

use super::keywords::print_case;

use crate::form_parts::symbol_reference;
use crate::omp::{ARGUMENT_CLAUSES, clause_arguments, enum_attr};
use crate::region_syntax::set_types;

/// Where a directive keeps the parts of one clause. The types are in the slot behind the variables.
#[derive(Clone, Copy)]
struct Layout {
    keyword: &'static str,
    variables: usize,
    symbols: Option<usize>,
    by_reference: Option<usize>,
    modifier: Option<usize>,
    barrier: Option<usize>,
    map_indices: Option<usize>,
}

const fn plain(keyword: &'static str, variables: usize) -> Layout {
    Layout { keyword, variables, symbols: None, by_reference: None, modifier: None, barrier: None, map_indices: None }
}

const fn private(variables: usize) -> Layout {
    Layout { symbols: Some(variables + 2), barrier: Some(variables + 3), ..plain("private", variables) }
}

const fn reducing(keyword: &'static str, variables: usize) -> Layout {
    Layout { by_reference: Some(variables + 2), symbols: Some(variables + 3), ..plain(keyword, variables) }
}

const fn reduction(modifier: usize) -> Layout {
    Layout { modifier: Some(modifier), ..reducing("reduction", modifier + 1) }
}

macro_rules! directive {
    ($name:literal, $slots:expr, $clauses:expr) => {
        Directive::new($name, &$slots, |p, slots| parse(p, slots, &$clauses))
            .printed_by(|out, slots| print(out, slots, &$clauses))
    };
}

pub(super) const DIRECTIVES: &[Directive] = &[
    directive!("PrivateRegion", [R, O, T, A, A], [private(1)]),
    directive!("PrivateReductionRegion", [R, O, T, A, A, A, O, T, A, A], [private(1), reduction(5)]),
    directive!("InReductionPrivateRegion", [R, O, T, A, A, O, T, A, A], [reducing("in_reduction", 1), private(5)]),
    directive!(
        "InReductionPrivateReductionRegion",
        [R, O, T, A, A, O, T, A, A, A, O, T, A, A],
        [reducing("in_reduction", 1), private(5), reduction(9)]
    ),
    directive!("TaskReductionRegion", [R, O, T, A, A], [reducing("task_reduction", 1)]),
    directive!(
        "UseDeviceAddrUseDevicePtrRegion",
        [R, O, T, O, T],
        [plain("use_device_addr", 1), plain("use_device_ptr", 3)]
    ),
    directive!(
        "TargetOpRegion",
        [R, O, T, O, T, O, T, A, A, O, T, O, T, A, A, A],
        [
            plain("has_device_addr", 1),
            plain("host_eval", 3),
            reducing("in_reduction", 5),
            plain("map_entries", 9),
            Layout { map_indices: Some(15), ..private(11) },
        ]
    ),
];

fn parse<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>, layouts: &[Layout]) -> Parsed {
    let mut arguments = Vec::new();
    for clause in &ARGUMENT_CLAUSES {
        if p.eat_keyword(clause.keyword) {
            match layouts.iter().find(|layout| layout.keyword == clause.keyword) {
                Some(layout) => parse_clause(p, slots, layout, &mut arguments)?,
                None => return invalid(p, clause.keyword),
            }
        }
    }
    slots.regions(0).push(p.region(&arguments)?);
    Ok(())
}

fn invalid(p: &mut Parser<'_>, keyword: &str) -> Parsed {
    p.fail(format_args!("invalid `{keyword}` format"))
}

/// `([mod: kind,] [byref] [@symbol] %variable -> %argument [[map_idx=N]], ... : types) [private_barrier]`
fn parse_clause<'a>(
    p: &mut Parser<'a>,
    slots: &mut Slots<'_, 'a>,
    layout: &Layout,
    arguments: &mut Vec<Argument>,
) -> Parsed {
    let (cx, first) = (p.cx, arguments.len());
    p.expect(Tok::LParen)?;
    if let Some(slot) = layout.modifier.filter(|_| p.eat_keyword("mod")) {
        p.expect(Tok::Colon)?;
        let modifier = enum_attr(cx, def_name!("omp.reduction_modifier"), p.keyword()?);
        p.expect(Tok::Comma)?;
        let Some(modifier) = modifier else { return invalid(p, layout.keyword) };
        slots.set_attr(slot, modifier);
    }
    let (mut symbols, mut by_reference, mut map_indices) = (Vec::new(), Vec::new(), Vec::new());
    p.list(Brackets::None, |p| {
        by_reference.extend(layout.by_reference.map(|_| i64::from(p.eat_keyword("byref"))));
        symbols.extend(layout.symbols.map(|_| symbol_reference(p)).transpose()?);
        slots.operands(layout.variables).push(p.operand()?);
        p.expect(Tok::Arrow)?;
        arguments.push(p.untyped_argument()?);
        map_indices.extend(layout.map_indices.map(|_| map_index(p)).transpose()?);
        Ok(())
    })?;
    let types = p.colon_types()?;
    if types.len() != arguments.len() - first {
        return invalid(p, layout.keyword);
    }
    p.expect(Tok::RParen)?;
    set_types(&mut arguments[first..], &types);
    slots.types(layout.variables + 1).extend(types);
    let attrs = [
        layout.symbols.map(|slot| (slot, cx.array_attr(symbols))),
        layout.by_reference.map(|slot| (slot, cx.dense_array_attr(Type::I1, by_reference))),
        layout.map_indices.map(|slot| (slot, cx.dense_array_attr(Type::I64, map_indices))),
        layout.barrier.filter(|_| p.eat_keyword("private_barrier")).map(|slot| (slot, Attr::UNIT)),
    ];
    attrs.into_iter().flatten().for_each(|(slot, attr)| slots.set_attr(slot, attr));
    Ok(())
}

const UNMAPPED: i64 = -1;

fn map_index(p: &mut Parser<'_>) -> Parsed<i64> {
    if !p.eat(Tok::LSquare) {
        return Ok(UNMAPPED);
    }
    p.expect_keyword("map_idx")?;
    p.expect(Tok::Equal)?;
    let index = p.sized_integer(64, true)?;
    p.expect(Tok::RSquare).map(|()| index)
}

fn print<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>, layouts: &[Layout]) -> Checked {
    let declared: usize = layouts.iter().map(|layout| slots.values(layout.variables).len()).sum();
    let region = slots.regions(0).next()?;
    (region.entry().map_or(0, |entry| entry.arguments().len()) == declared).then_some(())?;
    for layout in layouts.iter().filter(|layout| !slots.values(layout.variables).is_empty()) {
        print_clause(out, slots, layout)?;
    }
    out.region(region, RegionStyle::FULL.without_entry_arguments());
    Some(())
}

fn print_clause<'a>(out: &mut Printer<'a>, slots: Filled<'_, 'a>, layout: &Layout) -> Checked {
    let (cx, variables) = (out.cx, slots.values(layout.variables));
    let attr = |slot: Option<usize>| slots.attr(slot?);
    let number = |slot, index: usize| attr(slot)?.as_dense_array(cx)?.get(index).copied();
    let symbols = attr(layout.symbols).and_then(|symbols| symbols.as_array(cx)).unwrap_or_default();
    (layout.symbols.is_none() || symbols.len() == variables.len()).then_some(())?;
    let clause = ARGUMENT_CLAUSES.iter().find(|clause| clause.keyword == layout.keyword)?;
    out.write(format_args!("{}(", layout.keyword));
    if let Some(modifier) = attr(layout.modifier) {
        out.text("mod: ");
        print_case(out, modifier)?;
        out.text(", ");
    }
    out.list(
        variables.zip(clause_arguments(slots.op, clause.variables)).enumerate(),
        |out, (index, (variable, argument))| {
            out.text(if number(layout.by_reference, index).is_some_and(|flag| flag != 0) { "byref " } else { "" });
            if let Some(&symbol) = symbols.get(index) {
                out.attr(symbol);
                out.text(" ");
            }
            out.value(variable);
            out.text(" -> ");
            out.value(argument);
            if let Some(map) = number(layout.map_indices, index).filter(|&map| map != UNMAPPED) {
                out.write(format_args!(" [map_idx={map}]"));
            }
        },
    );
    out.text(" : ");
    out.types(variables.types());
    out.text(if attr(layout.barrier).is_some() { ") private_barrier " } else { ") " });
    Some(())
}
