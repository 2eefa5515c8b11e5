//! The printers of `affine`.

use std::fmt;

use ir::{AffineExpr, AffineMap, Checked, Op, Type, Values, op_name};
use syntax::{Hooks, Printer, write_affine_expr};

use super::{DMA_MAPS, FOR_BOUNDS, PARALLEL_BOUNDS, REDUCTIONS, condition_of, map_of, parallel_operands, take};
use crate::form_parts::{has_only, parenthesized, print_colon_type};
use crate::memref::syntax::print_prefetch_hints;
use crate::region_syntax::{print_assignments, print_branches, print_region, print_result_list};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.print_op(["affine.apply", "affine.max", "affine.min"], apply);
    hooks.print_op("affine.dma_start", |p, op| dma(p, op, &DMA_MAPS));
    hooks.print_op("affine.dma_wait", |p, op| dma(p, op, &["tag_map"]));
    hooks.print_op("affine.for", for_loop);
    hooks.print_op("affine.if", if_else);
    hooks.print_op(["affine.load", "affine.store", "affine.vector_load", "affine.vector_store"], transfer);
    hooks.print_op("affine.parallel", parallel);
    hooks.print_op("affine.prefetch", prefetch);
}

/// `(%dimensions)[%symbols]`.
fn inputs<'a>(p: &mut Printer<'a>, dims: u32, mut values: Values<'a>) -> Checked {
    parenthesized(p, "", take(&mut values, dims as usize)?);
    if !values.is_empty() {
        p.text("[");
        p.values(values);
        p.text("]");
    }
    Some(())
}

fn apply<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    p.attr(op.attr("map")?);
    inputs(p, map_of(op, "map")?.dims, op.operands())?;
    p.attr_dict(op, &["map"]);
    Some(())
}

/// Some results of a map, with values in place of its dimensions and symbols.
fn expressions(p: &mut Printer<'_>, map: &AffineMap, results: &[AffineExpr], values: Values<'_>) -> Checked {
    // Only the printer can name a value, so each is first written as its position between two `%`.
    let name = |out: &mut fmt::Formatter<'_>, input: &AffineExpr| match input {
        AffineExpr::Symbol(position) => write!(out, "symbol(%{}%)", map.dims + position),
        _ => write!(out, "%{}%", input.as_dim().unwrap_or_default()),
    };
    p.try_list(results, |p, result| {
        let text = fmt::from_fn(|out| write_affine_expr(out, result, &name)).to_string();
        for (index, piece) in text.split('%').enumerate() {
            if index % 2 == 0 { p.text(piece) } else { p.value(values.get(piece.parse().ok()?)?) }
        }
        Some(())
    })
}

/// Takes a memref and the inputs of a map off the front of `values`, and gives the memref's type.
fn access<'a>(p: &mut Printer<'a>, op: Op<'a>, map: &str, values: &mut Values<'a>) -> Option<Type> {
    let (memref, map) = (values.next()?, map_of(op, map)?);
    p.text(" ");
    p.value(memref);
    p.text("[");
    expressions(p, map, &map.results, take(values, map.inputs())?)?;
    p.text("]");
    Some(memref.ty())
}

fn transfer<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let mut values = op.operands();
    let value = op.result_at(0).or_else(|| values.next())?;
    if op.results().is_empty() {
        p.text(" ");
        p.value(value);
        p.text(",");
    }
    let memref = access(p, op, "map", &mut values).filter(|_| values.is_empty())?;
    let is_vector = op.is(op_name!("affine.vector_load")) || op.is(op_name!("affine.vector_store"));
    p.attr_dict(op, &["map"]);
    p.text(" : ");
    p.types([memref].into_iter().chain(is_vector.then(|| value.ty())));
    Some(())
}

fn prefetch<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let memref = access(p, op, "map", &mut op.operands())?;
    print_prefetch_hints(p, op)?;
    p.attr_dict(op, &["map", "isWrite", "localityHint", "isDataCache"]);
    print_colon_type(p, memref);
    Some(())
}

fn dma<'a>(p: &mut Printer<'a>, op: Op<'a>, maps: &[&str]) -> Checked {
    has_only(op, maps)?;
    let (mut values, mut types) = (op.operands(), Vec::new());
    for map in maps {
        types.push(access(p, op, map, &mut values)?);
        p.text(",");
    }
    p.text(" ");
    p.values(values);
    p.text(" : ");
    p.types(types);
    Some(())
}

fn for_loop<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let mut arguments = op.body()?.arguments();
    p.text(" ");
    p.value(arguments.next()?);
    for ((name, group), (word, prefix)) in FOR_BOUNDS.into_iter().zip([(" = ", "max "), (" to ", "min ")]) {
        let (map, values) = (map_of(op, name)?, op.operand_group(group));
        p.text(word);
        match (map.dims, map.symbols, &map.results[..]) {
            (0, 0, [AffineExpr::Constant(value)]) => p.write(value),
            (0, 1, [AffineExpr::Symbol(_)]) => p.value(values.get(0)?),
            (.., results) => {
                p.text(if results.len() == 1 { "" } else { prefix });
                p.attr(op.attr(name)?);
                inputs(p, map.dims, values)?;
            }
        }
    }
    if let Some(step) = op.int_attr("step").filter(|step| *step != 1) {
        p.write(format_args!(" step {step}"));
    }
    print_assignments(p, " iter_args", arguments, op.operand_group("inits"));
    print_result_list(p, op.results());
    print_region(p, op, 0, op_name!("affine.yield"))?;
    p.attr_dict(op, &["lowerBoundMap", "upperBoundMap", "step", "operandSegmentSizes"]);
    Some(())
}

fn if_else<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    p.attr(op.attr("condition")?);
    inputs(p, condition_of(op)?.dims, op.operands())?;
    p.optional_arrow_types(op.results().types());
    print_branches(p, op, op_name!("affine.yield"))?;
    p.attr_dict(op, &["condition"]);
    Some(())
}

fn parallel<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let cx = op.cx();
    parenthesized(p, " ", op.body()?.arguments());
    let sides = PARALLEL_BOUNDS.into_iter().zip(parallel_operands(op)?);
    for (((map, groups), values), (word, prefix)) in sides.zip([(" = (", "max("), (" to (", "min(")]) {
        let map = map_of(op, map)?;
        let mut rest = &map.results[..];
        p.text(word);
        p.try_list(op.attr(groups)?.as_dense_ints(cx)?, |p, size| {
            p.text(if size == 1 { "" } else { prefix });
            expressions(p, map, rest.split_off(..size as usize)?, values)?;
            p.text(if size == 1 { "" } else { ")" });
            Some(())
        })?;
        p.text(")");
    }
    let steps = op.attr("steps")?.as_int_array(cx)?;
    if steps.iter().any(|step| *step != 1) {
        p.write(format_args!(" step ({})", ir::listed(&steps)));
    }
    if !op.results().is_empty() {
        p.text(" reduce (");
        p.try_list(op.attr("reductions")?.as_int_array(cx)?, |p, kind| {
            REDUCTIONS.get(kind as usize).map(|kind| p.write(format_args!("\"{kind}\"")))
        })?;
        p.text(")");
    }
    print_result_list(p, op.results());
    print_region(p, op, 0, op_name!("affine.yield"))?;
    let [(lower, lower_groups), (upper, upper_groups)] = PARALLEL_BOUNDS;
    p.attr_dict(op, &[lower, lower_groups, upper, upper_groups, "steps", "reductions"]);
    Some(())
}
