//! The custom forms of structured ops.

use ir::{AffineMap, Attr, NamedAttr, OpSet, TextRange, Type, def_name, find_attr, op_set};
use smallvec::SmallVec;
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Tok, Types};

use super::body::{Body, Draft, argument_type};
use super::named;
use crate::enum_attrs::{cases_of, keyword_of};
use crate::form_parts::{WRONG_ATTRIBUTE, parse_operand_group};

pub(super) fn register(hooks: &mut Hooks, named: &ir::HookedOps) {
    hooks.parse_op(named, named_op);
    hooks.parse_op(matmuls(), matmul);
    hooks.parse_op("linalg.contract", contract);
    hooks.parse_op("linalg.elementwise", elementwise);
    hooks.parse_op("linalg.generic", generic);
    hooks.parse_op("linalg.map", |p, op| with_payload(p, op, false));
    hooks.parse_op("linalg.reduce", |p, op| with_payload(p, op, true));
    hooks.parse_op("linalg.transpose", |p, op| moving_data(p, op, "permutation"));
    hooks.parse_op("linalg.broadcast", |p, op| moving_data(p, op, "dimensions"));
    hooks.parse_op("linalg.yield", yield_op);
}

/// The named ops whose maps may be replaced.
pub(super) fn matmuls() -> &'static OpSet {
    op_set!["linalg.matmul", "linalg.batch_matmul", "linalg.batch_reduce_matmul"]
}

/// `<properties> {attributes} ins(%a : type) outs(%b : type)`, each part optional. It gives the number of inputs.
fn operands<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<usize> {
    let properties = if p.eat(Tok::Less) { Some((p.attr()?, p.expect(Tok::Greater)?).0) } else { None };
    p.checked_attr_dict(op)?;
    let mut lists = [("ins", 0), ("outs", 0)];
    for (keyword, count) in &mut lists {
        if p.eat_keyword(keyword) {
            *count = parse_operand_group(p, op)?;
        }
    }
    if op.info.traits.contains(ir::Traits::SIZED_OPERANDS) {
        p.set_operand_segments(op, lists.map(|(_, count)| count));
    }
    if properties.is_some() {
        p.set_properties(op, properties)?;
    }
    Ok(lists[0].1)
}

fn operand_types(op: &OpState<'_>) -> Types {
    op.new.operands.iter().map(|operand| operand.written_type).collect()
}

fn named_op<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let Some(named) = named::of(op.name()) else { return p.give_up() };
    with_implicit_body(p, op, named.body)
}

/// The operands, `{attributes}` and `-> types`.
fn with_implicit_body<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, body: Body) -> Parsed {
    let (cx, start) = (p.cx, p.range());
    operands(p, op)?;
    p.optional_attr_dict(op)?;
    op.add_results(&p.optional_arrow_types()?);
    let (wanted, written) = (body.arguments(), op.new.operands.len());
    if wanted != written {
        let message = "[parseNamedStructuredOpRegion] ods-gen generated region expects";
        return p.fail(format_args!("{message} {wanted} args, got {written}"));
    }
    let arguments: Types = op.new.operands.iter().map(|operand| argument_type(cx, operand.written_type)).collect();
    let cast = find_attr(cx, &op.new.attrs, "cast").filter(|cast| cast.is(cx, def_name!("linalg.type_fn")));
    // MLIR's body of `batch_reduce_matmul` ignores the attribute.
    let takes_cast =
        || op.info.spec.attribute_index("cast").is_some() && op.name() != ir::op_name!("linalg.batch_reduce_matmul");
    let casts_unsigned = cast.is_some_and(|cast| cast.as_enum(cx) == Some(1) && takes_cast());
    let mut draft = Draft::new(cx, arguments.iter().copied());
    match draft.compute(body, casts_unsigned) {
        // ODS itself asks for the block of a `contract`.
        Ok(result) if op.name() == ir::op_name!("linalg.contract") => op.add_region(draft.build(p, Some(result))),
        Ok(result) => op.add_region(draft.build_if_needed(p, result)),
        Err(_) if arguments.iter().any(|ty| !ty.is_exact()) => return p.give_up(),
        Err(message) => return p.fail_at(start, message),
    }
    Ok(())
}

/// An optional `indexing_maps = [maps]`. Only `matmul` and `contract` take an alias for the whole list.
fn indexing_maps(p: &mut Parser<'_>, takes_alias: bool) -> Parsed<Option<Attr>> {
    if !p.eat_keyword("indexing_maps") {
        return Ok(None);
    }
    p.expect(Tok::Equal)?;
    let cx = p.cx;
    let is_map = |attr: &Attr| attr.as_affine_map(cx).is_some() || !attr.is_exact();
    if takes_alias {
        let maps = array(p)?;
        let fits = maps.as_array(cx).unwrap_or_default().iter().all(is_map);
        return if fits { Ok(Some(maps)) } else { p.fail("element of indexing_maps array is not an affine_map") };
    }
    p.expect(Tok::LSquare)?;
    let maps = p.collect(Brackets::None, |p| {
        let map = p.attr()?;
        if is_map(&map) { Ok(map) } else { p.fail("expected affine map attribute") }
    })?;
    p.expect(Tok::RSquare).map(|()| Some(cx.array_attr(maps)))
}

fn array(p: &mut Parser<'_>) -> Parsed<Attr> {
    let (start, attr) = (p.range(), p.attr()?);
    expect_kind(p, start, attr, attr.as_array(p.cx).is_some())
}

fn expect_kind(p: &mut Parser<'_>, start: TextRange, attr: Attr, fits: bool) -> Parsed<Attr> {
    match attr {
        _ if fits => Ok(attr),
        Attr::UNKNOWN => p.give_up(),
        _ => p.fail_at(start, WRONG_ATTRIBUTE),
    }
}

fn matmul<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, Some(named)) = (p.cx, named::of(op.name())) else { return p.give_up() };
    let usual = || cx.array_attr(named.maps.iter().map(|map| cx.affine_map_attr(map.clone())));
    let maps = indexing_maps(p, op.name() == ir::op_name!("linalg.matmul"))?.unwrap_or_else(usual);
    p.add_attr(op, "indexing_maps", maps);
    with_implicit_body(p, op, named.body)
}

fn contract<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let Some(maps) = indexing_maps(p, true)? else { return p.fail("expected 'indexing_maps' attribute") };
    p.add_attr(op, "indexing_maps", maps);
    with_implicit_body(p, op, Body::MultiplyAdd)
}

/// `kind = #linalg.elementwise_kind<add>`, optional maps, and then as a named op.
fn elementwise<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    p.expect_keyword("kind")?;
    p.expect(Tok::Equal)?;
    let (cx, kind, def) = (p.cx, p.attr()?, def_name!("linalg.elementwise_kind"));
    if !kind.is(cx, def) && kind.is_exact() {
        return p.fail("expected ElementwiseKind attribute");
    }

    let Some(body) = keyword_of(cx, kind).filter(|_| kind.is(cx, def)).and_then(Body::of_function) else {
        return p.give_up();
    };
    p.add_attr(op, "kind", kind);
    let written = indexing_maps(p, false)?;
    with_implicit_body(p, op, body)?;
    let output = operand_types(op).last().copied().unwrap_or(Type::UNKNOWN);
    let maps = match (written, output.rank(cx)) {
        (Some(maps), _) => maps,
        (None, Some(rank)) => {
            cx.array_attr(std::iter::repeat_n(cx.affine_map_attr(AffineMap::identity(rank as u32)), body.arguments()))
        }
        (None, None) if output.is_exact() => return p.fail("return type needs to be shaped type"),
        (None, None) => return p.give_up(),
    };
    p.add_attr(op, "indexing_maps", maps);
    Ok(())
}

/// `{traits}`, the operands, `attrs = {...}`, the region and `-> types`.
fn generic<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, start) = (p.cx, p.range());
    if p.at(Tok::LBrace) {
        p.attr_dict(&mut op.new.attrs)?;
    } else {
        let traits = p.attr()?;
        expect_kind(p, start, traits, traits.as_dictionary(cx).is_some())?;
        op.new.attrs.extend_from_slice(traits.as_dictionary(cx).unwrap_or_default());
    }
    let iterators = op.new.attrs.iter_mut().find(|(name, _)| name.text(cx) == "iterator_types");
    match iterators.map(|(_, value)| (value.as_array(cx), value)) {
        Some((Some(names), value)) => *value = iterator_types(p, names)?,
        Some((None, &mut Attr::UNKNOWN)) => return p.give_up(),
        _ => return p.fail_at(start, "expected \"iterator_types\" array attribute"),
    }
    operands(p, op)?;
    if p.eat_keyword("attrs") {
        p.expect(Tok::Equal)?;
        p.optional_attr_dict(op)?;
    }
    p.add_region(op, &[])?;
    op.add_results(&p.optional_arrow_types()?);
    Ok(())
}

/// The custom form has strings where the op holds enums.
fn iterator_types(p: &mut Parser<'_>, names: &[Attr]) -> Parsed<Attr> {
    let (cx, def) = (p.cx, def_name!("linalg.iterator_type"));
    let mut types = SmallVec::<[Attr; 8]>::new();
    for (index, name) in names.iter().enumerate() {
        if index > 0 && names[index - 1] == *name {
            types.push(types[index - 1]);
        } else if let Some(value) = name.as_str(cx).and_then(|name| cases_of(cx, def)?.value_of(name)) {
            types.push(cx.dialect_attr(def, &[Some(p.enum_integer(value, Type::I64))]));
        } else if let Some(name) = name.as_str(cx) {
            return p.fail(format_args!("unexpected iterator_type ({name})"));
        } else {
            return p.fail(format_args!("unexpected iterator_type ({})", name.show(cx)));
        }
    }
    Ok(cx.array_attr(types))
}

/// The operands, `list = [1, 2]` and `{attributes}`. Each output that is a tensor implies a result.
fn with_implied_results<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, list: Option<&'static str>) -> Parsed {
    let (cx, inputs) = (p.cx, operands(p, op)?);
    for &ty in &operand_types(op)[inputs..] {
        if ty.is_tensor(cx) && ty.rank(cx).is_some() {
            op.add_result(ty);
        } else if ty == Type::UNKNOWN {
            return p.give_up();
        }
    }
    if let Some(name) = list {
        p.expect_keyword(name)?;
        p.expect(Tok::Equal)?;
        let values = p.dense_array_body(Type::I64)?;
        op.new.set_attr(p.name(name), values);
    }
    p.optional_attr_dict(op)
}

fn element_draft<'a>(p: &Parser<'a>, op: &OpState<'a>) -> Draft<'a> {
    Draft::new(p.cx, operand_types(op).into_iter().map(|ty| ty.element_or_self(p.cx)))
}

fn moving_data<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, list: &'static str) -> Parsed {
    with_implied_results(p, op, Some(list))?;
    let first = (!op.new.operands.is_empty()).then_some(0);
    op.add_region(element_draft(p, op).build(p, first));
    Ok(())
}

/// `map` and `reduce` have either `{ op {attributes} }` before their operands, or `(arguments) { region }` after them.
fn with_payload<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, is_reduction: bool) -> Parsed {
    let mut payload = None;
    if p.eat(Tok::LBrace) {
        let (name, mut attrs) = (p.op_name()?, SmallVec::<[NamedAttr; 2]>::new());
        if p.at(Tok::LBrace) {
            p.attr_dict(&mut attrs)?;
        }
        p.expect(Tok::RBrace)?;
        payload = Some((name, attrs));
    }
    with_implied_results(p, op, is_reduction.then_some("dimensions"))?;
    let region = match (payload, operand_types(op).split_last()) {
        (Some((name, attrs)), Some((output, inputs))) => {
            let operands: Vec<usize> =
                is_reduction.then_some(inputs.len()).into_iter().chain(0..inputs.len()).collect();
            let mut draft = element_draft(p, op);
            let result = draft.step(name, &operands, output.element_or_self(p.cx), attrs.into_vec());
            draft.build(p, Some(result))
        }
        (Some(_), None) => p.empty_region(),
        (None, _) => {
            let mut arguments = Vec::new();
            let argument = |p: &mut Parser<'a>| p.argument_with(true, true).map(|argument| arguments.push(argument));
            p.list_in(Brackets::Paren, " in argument list", argument)?;
            p.region(&arguments)?
        }
    };
    op.add_region(region);
    Ok(())
}

/// `%a, %b {attributes} : type, type`.
fn yield_op<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (place, uses) = (p.range(), p.operands(Brackets::None)?);
    p.optional_attr_dict(op)?;
    let types = if uses.is_empty() { Types::new() } else { p.colon_types()? };
    p.add_typed_operands(op, &uses, &types, place)
}
