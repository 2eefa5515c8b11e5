//! The ops of StableHLO that have no format.

use ir::spec::AttrKind;
use ir::{NewOp, OpName, Type};
use syntax::{OpState, Parsed, Parser, Tok};

use super::integer_list;
use crate::Hooks;
use crate::projects::{leniently, want, want_keyword, want_parts};
use crate::region_syntax::{push_implicit, set_types};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.syntax.parse_op(["stablehlo.constant"], constant);
    hooks.syntax.parse_op(["stablehlo.while"], while_loop);
    hooks.syntax.parse_op(["stablehlo.reduce"], reduce);
}

/// `{attributes} dense<1> : tensor<i32>`.
fn constant<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    want_parts(p, op, &["value"], 0, 0)?;
    // This starts a form like the generic one.
    if p.at(Tok::LParen) {
        return p.give_up();
    }
    p.optional_attr_dict(op)?;
    let value = p.attr()?;
    p.add_attr(op, "value", value);
    op.add_result(value.ty(p.cx).unwrap_or(Type::UNKNOWN));
    Ok(())
}

/// `(%argument = %initial, ...) : types attributes {...} cond {...} do {...}`.
fn while_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    want_parts(p, op, &[], 1, 2)?;
    let (mut arguments, initial) = leniently(p, Parser::assignments)?;
    let types = p.optional_colon_types()?;
    let place = op.name_range;
    p.add_typed_operands(op, &initial, &types, place)?;
    op.add_results(&types);
    set_types(&mut arguments, &types);
    p.optional_attr_dict_with_keyword(op)?;
    ["cond", "do"].into_iter().try_for_each(|keyword| {
        want_keyword(p, keyword)?;
        p.add_region(op, &arguments).map(drop)
    })
}

/// `(%input init: %initial), ... applies op across dimensions = [0] : type`. Without `applies op`, there follows
/// `reducer(%a: type, %b: type) ... {...}`.
fn reduce<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    want_parts(p, op, &["dimensions"], 2, 1)?;
    if !matches!(op.info.spec.attributes[0].constraint.kind, AttrKind::DenseArray(_)) {
        return p.give_up();
    }
    let (mut inputs, mut initial) = (Vec::new(), Vec::new());
    while p.eat(Tok::LParen) {
        inputs.push(leniently(p, Parser::operand)?);
        want_keyword(p, "init")?;
        want(p, Tok::Colon)?;
        initial.push(leniently(p, Parser::operand)?);
        want(p, Tok::RParen)?;
        p.eat(Tok::Comma);
    }
    let applied = if p.eat_keyword("applies") { Some(p.op_name()?) } else { None };
    want_keyword(p, "across")?;
    want_keyword(p, "dimensions")?;
    want(p, Tok::Equal)?;
    let dimensions = p.cx.dense_array_attr(Type::I64, integer_list(p)?);
    p.add_attr(op, "dimensions", dimensions);
    p.optional_attr_dict(op)?;
    want(p, Tok::Colon)?;
    let (place, (types, results)) = (op.name_range, p.signature()?);
    p.add_typed_operands(op, &[inputs, initial].concat(), &types, place)?;
    op.add_results(&results);
    match applied {
        Some(applied) => implied_body(p, op, applied, types.first().copied().unwrap_or(Type::UNKNOWN)),
        None => written_body(p, op),
    }
}

fn written_body<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    want_keyword(p, "reducer")?;
    let (mut firsts, mut seconds) = (Vec::new(), Vec::new());
    while p.eat(Tok::LParen) {
        firsts.push(p.typed_argument()?);
        want(p, Tok::Comma)?;
        seconds.push(p.typed_argument()?);
        want(p, Tok::RParen)?;
    }
    firsts.append(&mut seconds);
    p.add_region(op, &firsts).map(drop)
}

/// One op, on two scalars of the input's element type.
fn implied_body<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, applied: &str, input: Type) -> Parsed {
    let cx = p.cx;
    let named = |name| cx.registry.op_named(name).map(|info| info.name);
    let (Some(applied), Some(terminator)) = (named(applied), named("stablehlo.return")) else { return p.give_up() };
    let (scalar, region) = (cx.tensor_type(&[], input.element_or_self(cx)), p.empty_region());
    let (block, ir) = (p.ensure_block(region), p.inspect(region));
    let mut values = vec![ir.add_argument(block, scalar), ir.add_argument(block, scalar)];
    let steps: [(OpName, _); 2] = [(applied, Some(scalar)), (terminator, None)];
    for (name, result) in steps {
        let made = push_implicit(ir, block, NewOp::new(name).with_operands(values).with_results(result));
        values = ir[made].results().to_vec();
    }
    op.add_region(region);
    Ok(())
}
