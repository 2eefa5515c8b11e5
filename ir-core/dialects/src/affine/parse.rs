//! The parsers of `affine`.

use ir::{AffineExpr, AffineMap, Attr, AttrKind, Name, Type, op_name};
use rustc_hash::FxHashMap;
use syntax::{AffineValues, Brackets, Hooks, OpState, Parsed, Parser, Tok, Use};

use super::{DMA_MAPS, FOR_BOUNDS, PARALLEL_BOUNDS, REDUCTIONS};
use crate::form_parts::{attr_as, in_parens};
use crate::memref::syntax::{parse_dma_strides, parse_prefetch_hints, ranked_memref_type};
use crate::params::integer_array;
use crate::region_syntax::{induction_variables, parse_branches, parse_iter_args, parse_region, set_types};
use crate::shaped::is_ranked_memref;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_op("affine.apply", apply);
    hooks.parse_op("affine.dma_start", dma_start);
    hooks.parse_op("affine.dma_wait", dma_wait);
    hooks.parse_op("affine.for", for_loop);
    hooks.parse_op("affine.if", if_else);
    hooks.parse_op(["affine.load", "affine.vector_load"], load);
    hooks.parse_op(["affine.max", "affine.min"], extremum);
    hooks.parse_op("affine.parallel", parallel);
    hooks.parse_op("affine.prefetch", prefetch);
    hooks.parse_op(["affine.store", "affine.vector_store"], store);
}

/// `(%dimensions)[%symbols]`. Adds them to the op, and counts each kind.
fn inputs<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<(u32, u32)> {
    let (dims, symbols) = (p.operands(Brackets::Paren)?, p.operands(Brackets::OptionalSquare)?);
    op.add_operands(&dims, Type::INDEX);
    op.add_operands(&symbols, Type::INDEX);
    Ok((dims.len() as u32, symbols.len() as u32))
}

fn map_attr<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<&'a AffineMap> {
    let cx = p.cx;
    let (attr, map) = attr_as(p, None, |attr| attr.as_affine_map(cx))?;
    p.add_attr(op, "map", attr);
    Ok(map)
}

/// `#map(%i)[%n]`.
fn apply<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (map, counts) = (map_attr(p, op)?, inputs(p, op)?);
    p.optional_attr_dict(op)?;
    if counts != (map.dims, map.symbols) {
        return p.fail_at(op.name_range, "dimension or symbol index mismatch");
    }
    map.results.iter().for_each(|_| op.add_result(Type::INDEX));
    Ok(())
}

fn extremum<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    map_attr(p, op)?;
    inputs(p, op)?;
    op.add_result(Type::INDEX);
    p.optional_attr_dict(op)
}

/// `%memref[%i + 1, symbol(%n)]`.
struct Access(Use, AffineValues);

impl Access {
    fn parse<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, name: &'static str) -> Parsed<Self> {
        let (memref, (map, values)) = (p.operand()?, p.affine_map_of_values(Brackets::Square)?);
        p.add_attr(op, name, p.cx.affine_map_attr(map));
        Ok(Self(memref, values))
    }

    fn parse_with_comma<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, name: &'static str) -> Parsed<Self> {
        let access = Self::parse(p, op, name)?;
        p.expect(Tok::Comma).map(|()| access)
    }

    fn add_to(&self, op: &mut OpState<'_>, ty: Type) {
        op.add_operand(self.0, ty);
        op.add_operands(&self.1.dims, Type::INDEX);
        op.add_operands(&self.1.symbols, Type::INDEX);
    }
}

/// `{...} : memref<...>`, and `, vector<...>` for the vector ops. Gives the types of the memref and of the value.
fn access_types<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<(Type, Type)> {
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    let memref = ranked_memref_type(p)?;
    if ![op_name!("affine.vector_load"), op_name!("affine.vector_store")].contains(&op.name()) {
        return Ok((memref, memref.element(p.cx).unwrap_or(Type::UNKNOWN)));
    }
    p.expect(Tok::Comma)?;
    Ok((memref, p.type_of_class(&ir::spec::Class::Builtin("VectorType".to_owned()))?))
}

fn load<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (access, (memref, loaded)) = (Access::parse(p, op, "map")?, access_types(p, op)?);
    access.add_to(op, memref);
    op.add_result(loaded);
    Ok(())
}

fn store<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let value = p.operand()?;
    p.expect(Tok::Comma)?;
    let (access, (memref, stored)) = (Access::parse(p, op, "map")?, access_types(p, op)?);
    op.add_operand(value, stored);
    access.add_to(op, memref);
    Ok(())
}

/// `%memref[%i], read, locality<3>, data : type`.
fn prefetch<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let access = Access::parse(p, op, "map")?;
    parse_prefetch_hints(p, op)?;
    access_types(p, op).map(|(memref, _)| access.add_to(op, memref))
}

/// `%from[%i], %to[%j], %tag[%k], %count, %stride, %each : type, type, type`.
fn dma_start<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let accesses = DMA_MAPS.iter().map(|map| Access::parse_with_comma(p, op, map)).collect::<Parsed<Vec<_>>>()?;
    let count = p.operand()?;
    let strides = parse_dma_strides(p, op)?;
    let types = p.colon_types()?;
    if types.len() != accesses.len() {
        return p.fail_at(op.name_range, "expected three types");
    }
    accesses.iter().zip(types).for_each(|(access, ty)| access.add_to(op, ty));
    op.add_operand(count, Type::INDEX);
    op.add_operands(&strides, Type::INDEX);
    Ok(())
}

/// `%tag[%k], %count : type`.
fn dma_wait<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (tag, count, ty) = (Access::parse_with_comma(p, op, "tag_map")?, p.operand()?, p.colon_type()?);
    tag.add_to(op, ty);
    op.add_operand(count, Type::INDEX);
    if ty.is_exact() && !is_ranked_memref(p.cx, ty) {
        return p.fail_at(op.name_range, "expected tag to be of memref type");
    }
    Ok(())
}

fn check_counts<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, wanted: (u32, u32), noun: &str) -> Parsed {
    let found = inputs(p, op)?;
    if found == wanted {
        return Ok(());
    }
    let kind = if found.0 == wanted.0 { "symbol" } else { "dim" };
    p.fail_at(op.name_range, format_args!("{kind} operand count and {noun} {kind} count must match"))
}

/// `4`, `%n` or `max #map(%i)[%n]`. `side` is 0 for the lower bound. Gives the number of its operands.
fn bound<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, side: usize) -> Parsed<usize> {
    let (cx, start, (noun, prefix)) = (p.cx, op.new.operands.len(), [("lower", "max"), ("upper", "min")][side]);
    let single = |symbols, result| cx.affine_map_attr(AffineMap { dims: 0, symbols, results: vec![result] });
    let (has_prefix, values, place) = (p.eat_keyword(prefix), p.operands(Brackets::None)?, p.range());
    op.add_operands(&values, Type::INDEX);
    let written = match values.len() {
        0 => Some(p.attr_of_type(Some(Type::INDEX))?),
        1 => None,
        _ => return p.fail_at(op.name_range, "expected only one loop bound operand"),
    };
    let attr = match written.map(|attr| (attr, attr.kind(cx))) {
        None => single(1, AffineExpr::Symbol(0)),
        Some((_, AttrKind::Integer { value, .. })) => single(0, AffineExpr::Constant(*value as i64)),
        Some((attr, AttrKind::AffineMap(map))) => {
            check_counts(p, op, (map.dims, map.symbols), "affine map")?;
            if map.results.len() > 1 && !has_prefix {
                let message = format!("{noun} loop bound affine map with multiple results requires '{prefix}' prefix");
                return p.fail_at(place, message);
            }
            attr
        }
        Some((attr, _)) if !attr.is_exact() => return p.give_up(),
        Some(_) => return p.fail_at(op.name_range, "expected valid affine map representation for loop bounds"),
    };
    p.add_attr(op, FOR_BOUNDS[side].0, attr);
    Ok(op.new.operands.len() - start)
}

/// `%i = 0 to %n step 2 iter_args(%a = %init) -> (f32) {...}`.
fn for_loop<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let mut variable = p.untyped_argument()?;
    variable.ty = Type::INDEX;
    p.expect(Tok::Equal)?;
    let lower = bound(p, op, 0)?;
    if !p.eat_keyword("to") {
        return p.fail("expected 'to' between bounds");
    }
    let upper = bound(p, op, 1)?;
    let step = if p.eat_keyword("step") { step(p)? } else { p.cx.integer_attr(1, Type::INDEX) };
    p.add_attr(op, "step", step);
    let ((mut arguments, inits), types) = parse_iter_args(p)?;
    if inits.len() != types.len() {
        return p.fail_at(op.name_range, "mismatch between the number of loop-carried values and results");
    }
    p.add_typed_operands(op, &inits, &types, op.name_range)?;
    p.set_operand_segments(op, [lower, upper, inits.len()]);
    op.add_results(&types);
    set_types(&mut arguments, &types);
    arguments.insert(0, variable);
    parse_region(p, op, &arguments, op_name!("affine.yield"))?;
    p.optional_attr_dict(op)
}

fn step(p: &mut Parser<'_>) -> Parsed<Attr> {
    let cx = p.cx;
    let read = |attr: Attr| if let AttrKind::Integer { value, .. } = attr.kind(cx) { Some(*value) } else { None };
    match (p.range(), attr_as(p, Some(Type::INDEX), read)?) {
        (place, (_, ..0)) => p.fail_at(place, "expected step to be representable as a positive signed integer"),
        (_, (step, _)) => Ok(step),
    }
}

/// `#set(%i)[%n] -> f32 {...} else {...}`.
fn if_else<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let cx = p.cx;
    let (attr, set) =
        attr_as(p, None, |attr| if let AttrKind::IntegerSet(set) = attr.kind(cx) { Some(set) } else { None })?;
    p.add_attr(op, "condition", attr);
    check_counts(p, op, (set.dims, set.symbols), "integer set")?;
    parse_branches(p, op, op_name!("affine.yield"))
}

/// The distinct values of one kind that the bounds of one side name.
#[derive(Default)]
struct Distinct {
    values: Vec<Use>,
    positions: FxHashMap<(Name, u32), u32>,
}

impl Distinct {
    fn renumber(&mut self, values: &[Use], make: fn(u32) -> AffineExpr) -> Vec<AffineExpr> {
        let position = |value: &Use| {
            make(*self.positions.entry((value.name, value.number)).or_insert_with(|| {
                self.values.push(*value);
                self.values.len() as u32 - 1
            }))
        };
        values.iter().map(position).collect()
    }
}

/// `(0, max(%i, symbol(%n)))`. `side` is 0 for the lower bounds.
fn parallel_bounds<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, side: usize) -> Parsed {
    let (mut dims, mut symbols, mut results) = (Distinct::default(), Distinct::default(), Vec::new());
    let groups = p.collect(Brackets::Paren, |p| {
        let (group, values) = if p.eat_keyword(["max", "min"][side]) {
            p.affine_map_of_values(Brackets::Paren).map(|(map, values)| (map.results, values))?
        } else {
            p.affine_expr_of_values().map(|(expr, values)| (vec![expr], values))?
        };
        let new_dims = dims.renumber(&values.dims, AffineExpr::Dim);
        let new_symbols = symbols.renumber(&values.symbols, AffineExpr::Symbol);
        results.extend(group.iter().map(|expr| expr.substitute(&new_dims, &new_symbols)));
        Ok(group.len() as i64)
    })?;
    op.add_operands(&dims.values, Type::INDEX);
    op.add_operands(&symbols.values, Type::INDEX);
    let map = AffineMap { dims: dims.values.len() as u32, symbols: symbols.values.len() as u32, results };
    let groups = p.cx.dense_ints_attr(p.cx.tensor_type(&[groups.len() as i64], Type::I32), &groups);
    p.add_attr(op, PARALLEL_BOUNDS[side].0, p.cx.affine_map_attr(map));
    p.add_attr(op, PARALLEL_BOUNDS[side].1, groups.unwrap_or(Attr::UNIT));
    Ok(())
}

fn reduction(p: &mut Parser<'_>) -> Parsed<i64> {
    let (cx, place) = (p.cx, p.range());
    let (attr, _) = attr_as(p, None, |attr| attr.as_bytes(cx))?;
    match REDUCTIONS.iter().position(|&kind| attr.as_str(p.cx) == Some(kind)) {
        Some(kind) => Ok(kind as i64),
        None => p.fail_at(place, format_args!("invalid reduction value: {}", attr.show(p.cx))),
    }
}

/// `(%i) = (0) to (%n) step (2) reduce ("addf") -> f32 {...}`.
fn parallel<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, variables) = (p.cx, induction_variables(p)?);
    p.expect(Tok::Equal)?;
    parallel_bounds(p, op, 0)?;
    p.expect_keyword("to")?;
    parallel_bounds(p, op, 1)?;
    let steps = match p.eat_keyword("step") {
        true => p.affine_map_of_values(Brackets::Paren)?.0.results.iter().map(AffineExpr::as_constant).collect(),
        false => Some(vec![1; variables.len()]),
    };
    let Some(steps) = steps else { return p.fail_at(op.name_range, "steps must be constant integers") };
    let reductions = match p.eat_keyword("reduce") {
        true => in_parens(p, |p| p.collect(Brackets::None, reduction))?,
        false => Vec::new(),
    };
    p.add_attr(op, "steps", integer_array(cx, steps));
    p.add_attr(op, "reductions", integer_array(cx, reductions));
    op.add_results(&p.optional_arrow_types()?);
    parse_region(p, op, &variables, op_name!("affine.yield"))?;
    p.optional_attr_dict(op)
}
