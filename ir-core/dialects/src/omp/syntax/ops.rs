//! The ops that have no declarative format.

use ir::{Checked, Op, Type, def_name};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Tok};

use crate::form_parts::{add_form, in_parens, parenthesized, parse_flag, print_typed};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "omp.loop_nest", loop_nest, print_loop_nest);
    add_form(hooks, "omp.canonical_loop", canonical_loop, print_canonical_loop);
    add_form(hooks, "omp.unroll_heuristic", unroll, print_unroll);
    hooks.parse_op("omp.target_allocmem", allocmem);
}

/// `(%i, ...) : type = (%from, ...) to (%to, ...) [inclusive] step (%by, ...) [collapse(N)] [tiles(N, ...)] region`
fn loop_nest<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let mut variables = p.arguments(Brackets::Paren, false)?;
    let ty = p.colon_type()?;
    variables.iter_mut().for_each(|variable| variable.ty = ty);
    p.expect(Tok::Equal)?;
    op.add_operands(&p.counted_operands(Brackets::Paren, variables.len())?, ty);
    p.expect_keyword("to")?;
    op.add_operands(&p.counted_operands(Brackets::Paren, variables.len())?, ty);
    parse_flag(p, op, "inclusive", "loop_inclusive");
    p.expect_keyword("step")?;
    op.add_operands(&p.counted_operands(Brackets::Paren, variables.len())?, ty);
    if p.eat_keyword("collapse") {
        let count = in_parens(p, |p| p.sized_integer(64, true))?;
        if count > 1 {
            p.add_attr(op, "collapse_num_loops", p.cx.integer_attr(count, Type::I64));
        }
    }
    if p.eat_keyword("tiles") {
        let sizes = in_parens(p, |p| p.collect(Brackets::None, |p| p.sized_integer(64, true)))?;
        p.add_attr(op, "tile_sizes", p.cx.dense_array_attr(Type::I64, sizes));
    }
    p.add_region(op, &variables)?;
    p.optional_attr_dict(op)
}

fn print_loop_nest<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let body = op.body()?;
    out.text(" (");
    out.values(body.arguments());
    out.text(") : ");
    out.ty(body.argument(0)?.ty());
    let step = if op.has_attr("loop_inclusive") { ") inclusive step (" } else { ") step (" };
    for (before, operands) in [(" = (", "loop_lower_bounds"), (") to (", "loop_upper_bounds"), (step, "loop_steps")] {
        out.text(before);
        out.values(op.operand_group(operands));
    }
    out.text(") ");
    if let Some(count) = op.int_attr("collapse_num_loops").filter(|&count| count > 1) {
        out.write(format_args!("collapse({count}) "));
    }
    if let Some(sizes) = op.dense_array_attr("tile_sizes") {
        out.text("tiles(");
        out.list(sizes, |out, size| out.write(size));
        out.text(") ");
    }
    out.region(op.region_at(0)?, RegionStyle::FULL.without_entry_arguments());
    out.attr_dict(op, &["collapse_num_loops", "loop_inclusive", "tile_sizes"]);
    Some(())
}

/// `[(%handle)] %i : type in range(%count) region`
fn canonical_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let handle = p.at(Tok::LParen).then(|| in_parens(p, Parser::operand)).transpose()?;
    let variable = p.typed_argument()?;
    p.expect_keyword("in")?;
    p.expect_keyword("range")?;
    op.add_operand(in_parens(p, Parser::operand)?, variable.ty);
    op.add_operands(handle.as_slice(), handle_type(p));
    p.add_region(op, &[variable])?;
    p.optional_attr_dict(op)
}

fn print_canonical_loop<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    if let Some(handle) = op.operand("cli") {
        parenthesized(out, "", [handle]);
    }
    out.text(" ");
    print_typed(out, op.body()?.argument(0)?);
    out.text(" in range(");
    out.value(op.operand("tripCount")?);
    out.text(") ");
    out.region(op.region_at(0)?, RegionStyle::FULL.without_entry_arguments());
    out.attr_dict(op, &[]);
    Some(())
}

/// `(%handle) [-> ()]`
fn unroll<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_operand(in_parens(p, Parser::operand)?, handle_type(p));
    if p.eat(Tok::Arrow) {
        in_parens(p, |_| Ok(()))?;
    }
    p.optional_attr_dict(op)
}

fn print_unroll<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    parenthesized(out, "", [op.operand("applyee")?]);
    out.attr_dict(op, &[]);
    Some(())
}

/// `%device : type, allocated-type [(%parameter, ... : types)] [, %extent, ...]`
fn allocmem<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_operand(p.operand()?, p.colon_type()?);
    p.expect(Tok::Comma)?;
    let allocated = p.ty()?;
    p.add_attr(op, "in_type", p.cx.type_attr(allocated));
    let parameters = crate::fir::length_parameters(p, op)?;
    let extents = if p.eat(Tok::Comma) { p.operands(Brackets::None)? } else { Default::default() };
    op.add_operands(&extents, Type::INDEX);
    op.add_result(Type::I64);
    p.set_operand_segments(op, [1, parameters, extents.len()]);
    p.optional_attr_dict(op)
}

fn handle_type(p: &Parser<'_>) -> Type {
    p.cx.dialect_type(def_name!("omp.cli"), &[])
}
