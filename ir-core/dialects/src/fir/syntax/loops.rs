//! The forms of loops and conditionals.

use ir::{Attr, Checked, Op, Type, def_name, op_name};
use syntax::{Argument, Brackets, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Tok, Types, Use};

use crate::form_parts::{add_form, attr_of_def, in_parens, parse_flag, print_flag, symbol_reference};
use crate::region_syntax::{
    parse_branches, parse_iter_args, parse_parallel_ranges, parse_region, print_assignments, print_branches,
    print_counted_range, print_region, print_result_list, set_types,
};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "fir.if", if_else, print_if_else);
    add_form(hooks, "fir.do_loop", do_loop, print_do_loop);
    add_form(hooks, "fir.iterate_while", iterate_while, print_iterate_while);
    add_form(hooks, "fir.do_concurrent.loop", concurrent_loop, print_concurrent_loop);
}

/// `%condition weights([9, 1]) -> (i32) {...} else {...}`.
fn if_else<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_operand(p.operand()?, Type::I1);
    if p.eat_keyword("weights") {
        let weights = in_parens(p, |p| p.dense_array_body(Type::I32))?;
        p.add_attr(op, "region_weights", weights);
    }
    parse_branches(p, op, op_name!("fir.result"))
}

fn print_if_else<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    out.text(" ");
    out.value(op.operand_at(0)?);
    if let Some(weights) = op.attr("region_weights") {
        out.text(" weights(");
        out.bracketed_dense_array(weights)?;
        out.text(")");
    }
    print_result_list(out, op.results());
    print_branches(out, op, op_name!("fir.result"))?;
    out.attr_dict(op, &["region_weights"]);
    Some(())
}

/// `%i = %lower to %upper step %step`.
fn bounds<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<Argument> {
    let variable = p.untyped_argument()?;
    p.expect(Tok::Equal)?;
    op.add_operand(p.operand()?, Type::INDEX);
    for keyword in ["to", "step"] {
        p.expect_keyword(keyword)?;
        op.add_operand(p.operand()?, Type::INDEX);
    }
    Ok(variable)
}

/// What follows the result types of a loop. With a final value, the first result is that of the induction variable.
fn loop_body<'a>(
    p: &mut Parser<'a>,
    op: &mut OpState<'a>,
    mut arguments: Vec<Argument>,
    inits: &[Use],
    results: &[Type],
    has_final_value: bool,
) -> Parsed {
    p.optional_attr_dict_with_keyword(op)?;
    let types: Types = (!has_final_value).then_some(Type::INDEX).into_iter().chain(results.iter().copied()).collect();
    if types.len() != arguments.len() {
        return p.fail_at(op.name_range, "mismatch in number of loop-carried values and defined values");
    }
    if has_final_value {
        p.add_attr(op, "finalValue", Attr::UNIT);
    }
    p.add_typed_operands(op, inits, &types[types.len() - inits.len()..], op.name_range)?;
    op.add_results(results);
    set_types(&mut arguments, &types);
    parse_region(p, op, &arguments, op_name!("fir.result"))
}

/// `%i = %l to %u step %s unordered reduce(#kind -> %sum : type) iter_args(%a = %init) -> (f32) {...}`.
fn do_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let variable = bounds(p, op)?;
    parse_flag(p, op, "unordered", "unordered");
    if p.eat_keyword("reduce") {
        let kinds = p.collect(Brackets::Paren, |p| {
            let kind = attr_of_def(p, def_name!("fir.reduce_attr"))?;
            p.expect(Tok::Arrow)?;
            op.add_operand(p.operand()?, p.colon_type()?);
            Ok(kind)
        })?;
        p.add_attr(op, "reduceAttrs", p.cx.array_attr(kinds));
    }
    let ((mut arguments, inits), mut results) = parse_iter_args(p)?;
    if results.is_empty() && p.eat(Tok::Arrow) {
        p.expect_keyword("index")?;
        results.push(Type::INDEX);
    }
    arguments.insert(0, variable);
    p.set_operand_segments(op, [1, 1, 1, op.new.operands.len() - 3, inits.len()]);
    loop_body(p, op, arguments, &inits, &results, results.len() == inits.len() + 1)
}

fn print_do_loop<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (inits, reduced) = (op.operand_group("initArgs"), op.operand_group("reduceOperands"));
    (op.results().len() == inits.len() + usize::from(op.has_attr("finalValue"))).then_some(())?;
    out.text(" ");
    print_counted_range(out, op)?;
    print_flag(out, op, "unordered", "unordered");
    let kinds = op.array_attr("reduceAttrs");
    (kinds.unwrap_or_default().len() == reduced.len()).then_some(())?;
    if let Some(kinds) = kinds {
        out.text(" reduce(");
        out.list(kinds.iter().zip(reduced), |out, (kind, value)| {
            out.attr(*kind);
            out.text(" -> ");
            out.typed_values([value]);
        });
        out.text(")");
    }
    if inits.is_empty() {
        out.optional_arrow_types(op.results().types());
    } else {
        print_assignments(out, " iter_args", op.body()?.arguments().skip(1), inits);
        print_result_list(out, op.results());
    }
    out.attr_dict_with_keyword(op, &["unordered", "finalValue", "reduceAttrs", "operandSegmentSizes"]);
    print_region(out, op, 0, op_name!("fir.result"))
}

/// `(%i = %l to %u step %s) and (%go = %true) iter_args(%a = %init) -> (f32) {...}`.
fn iterate_while<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let variable = in_parens(p, |p| bounds(p, op))?;
    p.expect_keyword("and")?;
    p.expect(Tok::LParen)?;
    let condition = p.untyped_argument()?;
    p.expect(Tok::Equal)?;
    op.add_operand(p.operand()?, Type::I1);
    p.expect(Tok::RParen)?;
    let ((carried, inits), mut results) = parse_iter_args(p)?;
    if results.is_empty() && p.eat(Tok::Arrow) {
        let start = p.range();
        results = p.types(Brackets::Paren)?;
        if results.len() != 2 || results[0].differs_from(Type::INDEX) || results[1].differs_from(Type::I1) {
            return p.fail_at(start, "expected the result types (index, i1)");
        }
    }
    let has_final_value = results.len() == inits.len() + 2;
    if !has_final_value {
        results.insert(0, Type::I1);
    }
    loop_body(p, op, [vec![variable, condition], carried].concat(), &inits, &results, has_final_value)
}

fn print_iterate_while<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (arguments, operands, mut results) = (op.body()?.arguments(), op.operands(), op.results());
    out.text(" (");
    print_counted_range(out, op)?;
    print_assignments(out, ") and ", arguments.clone().skip(1), operands.narrowed(3..4));
    print_assignments(out, " iter_args", arguments.skip(2), operands.narrowed(4..operands.len()));
    if !op.has_attr("finalValue") {
        results.next()?;
    }
    print_result_list(out, results);
    out.attr_dict_with_keyword(op, &["finalValue"]);
    print_region(out, op, 0, op_name!("fir.result"))
}

/// `(%i) = (%l) to (%u) step (%s) local(...) reduce(...) {...}`.
fn concurrent_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let arguments = parse_parallel_ranges(p, op)?;
    let rank = arguments.len();
    let (locals, reductions) = (specifiers(p, op, "local")?, specifiers(p, op, "reduce")?);
    p.set_operand_segments(op, [rank, rank, rank, locals.len(), reductions.len()]);
    p.add_region(op, &[arguments, locals, reductions].concat())?;
    p.optional_attr_dict(op)
}

/// An optional `local(@recipe %outer -> %inner : type)` or `reduce(byref @recipe #kind %outer -> %inner : type)`.
fn specifiers<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, keyword: &str) -> Parsed<Vec<Argument>> {
    if !p.eat_keyword(keyword) {
        return Ok(Vec::new());
    }
    let (cx, reduces) = (p.cx, keyword == "reduce");
    let (mut by_reference, mut recipes, mut kinds, mut uses) = (vec![], vec![], vec![], vec![]);
    p.expect(Tok::LParen)?;
    let mut arguments = p.collect(Brackets::None, |p| {
        by_reference.push(i64::from(reduces && p.eat_keyword("byref")));
        recipes.push(symbol_reference(p)?);
        if reduces {
            kinds.push(attr_of_def(p, def_name!("fir.reduce_attr"))?);
        }
        uses.push(p.operand()?);
        p.expect(Tok::Arrow)?;
        p.untyped_argument()
    })?;
    let types = p.colon_types()?;
    if types.len() != uses.len() {
        return p.fail_at(op.name_range, format_args!("mismatch in number of {keyword} arg and types"));
    }
    p.expect(Tok::RParen)?;
    p.add_typed_operands(op, &uses, &types, op.name_range)?;
    set_types(&mut arguments, &types);
    p.add_attr(op, if reduces { "reduce_syms" } else { "local_syms" }, cx.array_attr(recipes));
    if reduces {
        p.add_attr(op, "reduce_byref", cx.dense_array_attr(Type::I1, by_reference));
        p.add_attr(op, "reduce_attrs", cx.array_attr(kinds));
    }
    Ok(arguments)
}

fn print_concurrent_loop<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let mut arguments = op.body()?.arguments();
    out.text(" (");
    out.values(arguments.by_ref().take(op.operand_group("step").len()));
    for (before, group) in [(") = (", "lowerBound"), (") to (", "upperBound"), (") step (", "step")] {
        out.text(before);
        out.values(op.operand_group(group));
    }
    out.text(")");
    for (keyword, group, recipes) in [("local", "local_vars", "local_syms"), ("reduce", "reduce_vars", "reduce_syms")] {
        let values = op.operand_group(group);
        if values.is_empty() {
            continue;
        }
        out.write(format_args!(" {keyword}("));
        out.try_list(values.enumerate(), |out, (index, value)| {
            let reduces = keyword == "reduce";
            out.text(if reduces && *op.dense_array_attr("reduce_byref")?.get(index)? != 0 { "byref " } else { "" });
            for list in [recipes].into_iter().chain(reduces.then_some("reduce_attrs")) {
                out.attr(*op.array_attr(list)?.get(index)?);
                out.text(" ");
            }
            out.value(value);
            out.text(" -> ");
            out.value(arguments.next().filter(|argument| argument.ty() == value.ty())?);
            Some(())
        })?;
        out.text(" : ");
        out.types(values.types());
        out.text(")");
    }
    out.text(" ");
    out.region(op.region_at(0)?, RegionStyle::BLOCK_IMPLIED.without_entry_arguments());
    out.attr_dict(op, &["operandSegmentSizes", "local_syms", "reduce_syms", "reduce_attrs", "reduce_byref"]);
    Some(())
}
