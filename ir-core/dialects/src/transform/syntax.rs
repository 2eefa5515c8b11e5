//! The hand-written syntax of `transform`.

use ir::{Attr, AttrKind, Checked, DYNAMIC, Op, Type, listed};
use syntax::{Brackets, Directive, Filled, Hooks, OpState, Parsed, Parser, Printer, Slot, Slots, Tok};

use crate::form_parts::{add_form, in_parens, parenthesized};
use crate::function_syntax::{parse_function, print_function};
use crate::index_list::IndexList;

pub(super) fn register(hooks: &mut Hooks) {
    use Slot::{Attr, Operand, Text, Type};
    add_form(hooks, "transform.named_sequence", parse_function, print_function);
    add_form(hooks, "transform.structured.split", parse_split, print_split);
    for directive in [
        Directive::new("AlternativesOpSelectedRegion", &[Attr, Operand], parse_selected).printed_by(print_selected),
        Directive::new("ContinuousTileSizeTypes", &[Type; 3], parse_size_types).printed_by(print_size_types),
        Directive::new("ForeachMatchSymbols", &[Attr, Attr], parse_pairs).printed_by(print_pairs),
        Directive::new("MultitileSizesTypes", &[Type; 4], parse_size_types).printed_by(print_size_types),
        Directive::new("PackedOrDynamicIndexList", &[Operand, Operand, Attr], parse_packed).printed_by(print_packed),
        Directive::new("SemiFunctionType", &[Type, Type], parse_semi).printed_by(print_semi),
        Directive::new("SemiFunctionType", &[Type, Type, Text], parse_semi).printed_by(print_semi),
        Directive::new("SequenceOpOperands", &[Operand, Type, Operand, Type], parse_roots).printed_by(print_roots),
        Directive::new("TransformMatchDims", &[Attr; 3], parse_dims).printed_by(print_dims),
    ] {
        hooks.directive("transform", directive);
    }
}

/// `%target after 4 : type`, or `%target after %point : type, type`.
fn parse_split<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let target = p.operand()?;
    p.expect_keyword("after")?;
    let point = p.optional_operand()?;
    let size = if point.is_some() { DYNAMIC } else { p.integer()? };
    p.optional_attr_dict(op)?;
    let ty = p.colon_type()?;
    op.add_operand(target, ty);
    if let Some(point) = point {
        p.expect(Tok::Comma)?;
        op.add_operand(point, p.ty()?);
    }
    p.add_attr(op, "static_chunk_sizes", p.cx.integer_attr(size, Type::I64));
    op.add_result(ty);
    Ok(())
}

fn print_split<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let target = op.operand_at(0).filter(|target| op.results().types().eq([target.ty()]))?;
    p.text(" ");
    p.value(target);
    p.text(" after ");
    match op.operand("dynamic_chunk_sizes") {
        Some(point) => p.value(point),
        None => p.write(op.int_attr("static_chunk_sizes")?),
    }
    p.attr_dict(op, &["static_chunk_sizes"]);
    p.text(" : ");
    p.types(op.operands().types());
    Some(())
}

/// A number or an operand.
fn parse_selected<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if let Some(index) = p.optional_integer()? {
        slots.set_attr(0, p.cx.integer_attr(index, Type::INDEX));
    } else if p.at(Tok::Value) {
        slots.operands(1).push(p.operand()?);
    } else {
        return p.fail("expected either an integer attribute or a transform.param operand");
    }
    Ok(())
}

fn print_selected<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    match (filled.attr(0), filled.values(1).next()) {
        (Some(index), None) => p.write(index.as_int(filled.op.cx())?),
        (None, Some(param)) => p.value(param),
        _ => return None,
    }
    Some(())
}

/// `(target) -> size`, where all results have the one type.
fn parse_size_types<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (place, (inputs, results)) = (p.range(), p.signature()?);
    let (&[target], &[size]) = (&inputs[..], &results[..]) else {
        return p.fail_at(place, "expects a trailing functional type with one argument and one result");
    };
    slots.types(0).push(target);
    (1..slots.count()).for_each(|at| slots.types(at).push(size));
    Ok(())
}

fn print_size_types<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let size = filled.values(1).types();
    p.functional_type(filled.values(0).types(), size.clone());
    (2..filled.count()).all(|at| filled.values(at).types().eq(size.clone())).then_some(())
}

/// `@matcher -> @action, ...`.
fn parse_pairs<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let cx = p.cx;
    let reference = |name| cx.attr(AttrKind::SymbolRef([name].into()));
    let pairs = p.collect(Brackets::None, |p| {
        let matcher = p.symbol_name()?;
        p.expect(Tok::Arrow)?;
        Ok((reference(matcher), reference(p.symbol_name()?)))
    })?;
    slots.set_attr(0, cx.array_attr(pairs.iter().map(|pair| pair.0)));
    slots.set_attr(1, cx.array_attr(pairs.iter().map(|pair| pair.1)));
    Ok(())
}

fn print_pairs<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let cx = filled.op.cx();
    let (matchers, actions) = (filled.attr(0)?.as_array(cx)?, filled.attr(1)?.as_array(cx)?);
    let print = |p: &mut Printer<'a>, (matcher, action): (&Attr, &Attr)| {
        p.newline();
        p.write(format_args!("{} -> {}", matcher.show(cx), action.show(cx)));
    };
    p.indented(|p| p.indented(|p| p.list(matchers.iter().zip(actions), print)));
    (matchers.len() == actions.len() && !matchers.is_empty()).then_some(())
}

/// `*(%packed)`, or a list of numbers and values.
fn parse_packed<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let mut list = IndexList::default();
    if p.eat(Tok::Star) {
        slots.operands(0).push(in_parens(p, Parser::operand)?);
    } else {
        list = IndexList::parse(p, Brackets::Square)?;
    }
    slots.set_attr(2, list.attr(p.cx));
    slots.operands(1).extend(list.values);
    Ok(())
}

fn print_packed<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let entries = filled.attr(2).and_then(|entries| entries.as_dense_array(filled.op.cx())).unwrap_or_default();
    if let Some(packed) = filled.values(0).next() {
        parenthesized(p, "*", [packed]);
        return entries.is_empty().then_some(());
    }
    p.text("[");
    IndexList::print(p, entries, filled.values(1))?;
    p.text("]");
    Some(())
}

/// `(type) -> results`, or only `type` where the op may have no results.
fn parse_semi<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let has_results = p.at(Tok::LParen) || slots.count() == 3 && slots.text(2) == "false";
    if has_results {
        p.expect(Tok::LParen)?;
    }
    slots.types(0).push(p.ty()?);
    if !has_results {
        return Ok(());
    }
    p.expect(Tok::RParen)?;
    p.expect(Tok::Arrow)?;
    if slots.is_variadic(1) && p.eat(Tok::LParen) {
        slots.types(1).extend(p.types(Brackets::None)?);
        return p.expect(Tok::RParen);
    }
    slots.types(1).push(p.ty()?);
    Ok(())
}

fn print_semi<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    match filled.values(1) {
        results if results.is_empty() => p.types(filled.values(0).types()),
        results => p.functional_type(filled.values(0).types(), results.types()),
    }
    Some(())
}

/// An optional `%root, %more : (type, type)`. As in MLIR, each parenthesis is optional by itself.
fn parse_roots<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let Some(root) = p.optional_operand()? else { return Ok(()) };
    slots.operands(0).push(root);
    if p.eat(Tok::Comma) {
        slots.operands(2).extend(p.operands(Brackets::None)?);
    }
    p.expect(Tok::Colon)?;
    p.eat(Tok::LParen);
    slots.types(1).push(p.ty()?);
    if !slots.operands(2).is_empty() {
        p.expect(Tok::Comma)?;
        slots.types(3).extend(p.types(Brackets::None)?);
    }
    if slots.operands(2).len() != slots.types(3).len() {
        return p.fail_at(slots.op.name_range, "expected types to be provided for all operands");
    }
    p.eat(Tok::RParen);
    Ok(())
}

fn print_roots<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let (operands, has_more) = (filled.op.operands(), !filled.values(2).is_empty());
    if filled.values(0).is_empty() {
        return (!has_more).then_some(());
    }
    p.values(operands);
    p.text(if has_more { " : (" } else { " : " });
    p.types(operands.types());
    p.text(if has_more { ")" } else { "" });
    Some(())
}

/// `all`, `except(1, 2)` or `1, 2`.
fn parse_dims<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let mut dims = Vec::new();
    if p.eat_keyword("all") {
        slots.set_attr(2, Attr::UNIT);
    } else if p.eat_keyword("except") {
        slots.set_attr(1, Attr::UNIT);
        dims = in_parens(p, |p| p.collect(Brackets::None, Parser::integer))?;
    } else {
        dims = p.collect(Brackets::None, Parser::integer)?;
    }
    slots.set_attr(0, p.cx.dense_array_attr(Type::I64, dims));
    Ok(())
}

fn print_dims<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let dims = filled.attr(0)?.as_dense_array(filled.op.cx())?;
    match (dims.is_empty(), filled.attr(1).is_some(), filled.attr(2).is_some()) {
        (true, false, true) => p.text("all"),
        (false, true, false) => p.write(format_args!("except({})", listed(dims))),
        (false, false, false) => p.write(listed(dims)),
        _ => return None,
    }
    Some(())
}
