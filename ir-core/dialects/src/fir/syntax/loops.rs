//! The forms of loops and conditionals.

use ir::{Attr, Checked, Op, Region, Type, Value, Values, def_name, op_name};
use syntax::{Argument, Brackets, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Tok, Types, Use};

use super::print_flag;
use super::symbols::symbol_reference;
use crate::form_parts::attr_where;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_op("fir.if", if_else);
    hooks.print_op("fir.if", print_if_else);
    hooks.parse_op("fir.do_loop", do_loop);
    hooks.print_op("fir.do_loop", print_do_loop);
    hooks.parse_op("fir.iterate_while", iterate_while);
    hooks.print_op("fir.iterate_while", print_iterate_while);
    hooks.parse_op("fir.do_concurrent.loop", concurrent_loop);
    hooks.print_op("fir.do_concurrent.loop", print_concurrent_loop);
}

fn body<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, arguments: &[Argument]) -> Parsed {
    p.add_region(op, arguments).map(|region| p.ensure_terminator(region, op_name!("fir.result")))
}

fn print_body<'a>(out: &mut Printer<'a>, before: &str, region: Region<'a>) {
    out.text(before);
    out.region(region, RegionStyle::eliding(op_name!("fir.result")).without_entry_arguments());
}

/// `%condition weights([9, 1]) -> (i32) {...} else {...}`.
fn if_else<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_operand(p.operand()?, Type::I1);
    if p.eat_keyword("weights") {
        p.expect(Tok::LParen)?;
        let weights = p.dense_array_body(Type::I32)?;
        p.add_attr(op, "region_weights", weights);
        p.expect(Tok::RParen)?;
    }
    crate::scf::parse::branches(p, op, op_name!("fir.result"))
}

fn print_if_else<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    out.text(" ");
    out.value(op.operand_at(0)?);
    if let Some(weights) = op.attr("region_weights") {
        out.text(" weights(");
        out.bracketed_dense_array(weights)?;
        out.text(")");
    }
    print_results(out, op.results());
    print_body(out, " ", op.region_at(0)?);
    op.region_at(1)
        .filter(|region| !region.is_empty())
        .into_iter()
        .for_each(|region| print_body(out, " else ", region));
    out.attr_dict(op, &["region_weights"]);
    Some(())
}

fn print_results<'a>(out: &mut Printer<'a>, results: Values<'a>) {
    if !results.is_empty() {
        out.text(" -> (");
        out.types(results.types());
        out.text(")");
    }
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

fn print_bounds<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    out.value(op.body()?.argument(0)?);
    for (bound, before) in op.operands().zip([" = ", " to ", " step "]) {
        out.text(before);
        out.value(bound);
    }
    Some(())
}

fn print_assignments<'a>(out: &mut Printer<'a>, keyword: &str, pairs: impl Iterator<Item = (Value<'a>, Value<'a>)>) {
    out.write(format_args!("{keyword}("));
    out.list(pairs, |out, (argument, init)| {
        out.value(argument);
        out.text(" = ");
        out.value(init);
    });
    out.text(")");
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
    arguments.iter_mut().zip(types).for_each(|(argument, ty)| argument.ty = ty);
    body(p, op, &arguments)
}

fn reduction_kind(p: &mut Parser<'_>) -> Parsed<Attr> {
    let cx = p.cx;
    attr_where(p, |kind| kind.is(cx, def_name!("fir.reduce_attr")))
}

/// `%i = %l to %u step %s unordered reduce(#kind -> %sum : type) iter_args(%a = %init) -> (f32) {...}`.
fn do_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let variable = bounds(p, op)?;
    if p.eat_keyword("unordered") {
        p.add_attr(op, "unordered", Attr::UNIT);
    }
    if p.eat_keyword("reduce") {
        let kinds = p.collect(Brackets::Paren, |p| {
            let kind = reduction_kind(p)?;
            p.expect(Tok::Arrow)?;
            op.add_operand(p.operand()?, p.colon_type()?);
            Ok(kind)
        })?;
        p.add_attr(op, "reduceAttrs", p.cx.array_attr(kinds));
    }
    let ((mut arguments, inits), mut results) =
        if p.eat_keyword("iter_args") { (p.assignments()?, p.arrow_types()?) } else { Default::default() };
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
    print_bounds(out, op)?;
    print_flag(out, op, "unordered");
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
        print_assignments(out, " iter_args", op.body()?.arguments().skip(1).zip(inits));
        print_results(out, op.results());
    }
    out.attr_dict_with_keyword(op, &["unordered", "finalValue", "reduceAttrs", "operandSegmentSizes"]);
    print_body(out, " ", op.region_at(0)?);
    Some(())
}

/// `(%i = %l to %u step %s) and (%go = %true) iter_args(%a = %init) -> (f32) {...}`.
fn iterate_while<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    p.expect(Tok::LParen)?;
    let variable = bounds(p, op)?;
    p.expect(Tok::RParen)?;
    p.expect_keyword("and")?;
    p.expect(Tok::LParen)?;
    let condition = p.untyped_argument()?;
    p.expect(Tok::Equal)?;
    op.add_operand(p.operand()?, Type::I1);
    p.expect(Tok::RParen)?;
    let ((carried, inits), mut results) =
        if p.eat_keyword("iter_args") { (p.assignments()?, p.arrow_types()?) } else { Default::default() };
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
    let (mut carried, mut results) = (op.body()?.arguments().skip(1).zip(op.operands().skip(3)), op.results());
    out.text(" (");
    print_bounds(out, op)?;
    print_assignments(out, ") and ", carried.next().into_iter());
    if carried.len() > 0 {
        print_assignments(out, " iter_args", carried);
    }
    if !op.has_attr("finalValue") {
        results.next()?;
    }
    print_results(out, results);
    out.attr_dict_with_keyword(op, &["finalValue"]);
    print_body(out, " ", op.region_at(0)?);
    Some(())
}

/// `(%i) = (%l) to (%u) step (%s) local(...) reduce(...) {...}`.
fn concurrent_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let mut arguments = p.arguments(Brackets::Paren, false)?;
    let rank = arguments.len();
    arguments.iter_mut().for_each(|variable| variable.ty = Type::INDEX);
    p.expect(Tok::Equal)?;
    for keyword in [None, Some("to"), Some("step")] {
        keyword.into_iter().try_for_each(|keyword| p.expect_keyword(keyword))?;
        op.add_operands(&p.counted_operands(Brackets::Paren, rank)?, Type::INDEX);
    }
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
            kinds.push(reduction_kind(p)?);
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
    arguments.iter_mut().zip(types).for_each(|(argument, ty)| argument.ty = ty);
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
