//! `vector.contract` and `vector.outerproduct`.

use ir::{AffineMap, Attr, Checked, Op, Signedness, TextRange, Type, def_name, ensure, find_attr};
use syntax::{Brackets, OpState, Parsed, Parser, Printer, Tok, show_affine_map};

use super::reductions::can_combine;
use super::{Dim, Vector, vector_type};
use crate::form_parts::{add_form, attr_as};
use crate::{Hooks, enum_attrs};

/// The attributes that come before the operands of a contraction.
const TRAIT: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];

pub(super) fn register(hooks: &mut Hooks) {
    add_form(&mut hooks.syntax, "vector.contract", parse_contract, print_contract);
    add_form(&mut hooks.syntax, "vector.outerproduct", parse_outer_product, print_outer_product);
    hooks.verify.whole_ops(&[("vector.contract", contract), ("vector.outerproduct", outer_product)]);
}

/// `{attributes} %lhs, %rhs, %acc : lhs, rhs into acc`.
fn parse_contract<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, place) = (p.cx, p.range());
    let (_, attributes) = attr_as(p, None, |attr| attr.as_dictionary(cx))?;
    let lhs = p.operand()?;
    let rhs = p.expect(Tok::Comma).and_then(|()| p.operand())?;
    let acc = p.expect(Tok::Comma).and_then(|()| p.operand())?;
    let masks = if p.eat(Tok::Comma) { p.operands(Brackets::None)? } else { Default::default() };
    p.optional_attr_dict(op)?;
    let [lhs_type, rhs_type, ..] = p.colon_types()?[..] else { return p.fail("expected the types of two operands") };
    p.expect_keyword("into")?;
    let result = p.ty()?;
    op.add_operand(lhs, lhs_type);
    op.add_operand(rhs, rhs_type);
    op.add_operand(acc, result);
    op.add_result(result);
    for &(name, value) in attributes {
        p.add_attr(op, name.text(cx), value);
    }
    convert_iterator_types(p, op, place)?;
    if !matches!(masks.len(), 0 | 2) {
        return p.fail_at(op.name_range, "expected zero or exactly 2 vector mask operands");
    }
    // MLIR still reads masks here, and leaves it to the verifier to refuse them.
    for (mask, ty) in masks.into_iter().zip([lhs_type, rhs_type]) {
        op.add_operand(mask, ty.with_element(cx, Type::I1));
    }
    check_kind(p, op)
}

/// The custom form has strings where the op has enums.
fn convert_iterator_types<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, place: TextRange) -> Parsed {
    let cx = p.cx;
    let written = op.new.attrs.iter_mut().find(|(name, _)| name.text(cx) == "iterator_types").map(|(_, value)| value);
    let (names, written) = match written {
        Some(written) if !written.is_exact() => return p.give_up(),
        Some(written) if let Some(names) = written.as_array(cx) => (names, written),
        _ => return p.fail_at(place, "expected \"iterator_types\" array attribute"),
    };
    let mut kinds = Vec::new();
    for name in names {
        let name = name.as_str(cx).unwrap_or_default();
        match enum_attrs::enum_attr(cx, def_name!("vector.iterator_type"), name) {
            Some(kind) => kinds.push(kind),
            None => return p.fail_at(place, format_args!("unexpected iterator_type ({name})")),
        }
    }
    *written = cx.array_attr(kinds);
    Ok(())
}

fn check_kind<'a>(p: &mut Parser<'a>, op: &OpState<'a>) -> Parsed {
    let is_wrong = |kind: Attr| kind.is_exact() && !kind.is(p.cx, def_name!("vector.kind"));
    if !find_attr(p.cx, &op.new.attrs, "kind").is_some_and(is_wrong) {
        return Ok(());
    }
    let message = "expected 'kind' attribute of type CombiningKind (e.g. 'vector.kind<add>')";
    p.error_at(op.name_range, format_args!("'{}' op {message}", op.name()))
}

fn print_contract<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (cx, result) = (op.cx(), op.result_at(0)?.ty());
    let iterators = enum_attrs::keywords_as_strings(cx, op.array_attr("iterator_types")?)?;
    let values = [op.attr("indexing_maps"), Some(iterators), op.attr("kind")];
    // The form has one type for both.
    (op.operand("acc")?.ty() == result).then_some(())?;
    p.entries(" ", TRAIT.iter().zip(values).filter_map(|(name, value)| Some((cx.name(name), value?))), " ");
    p.values(op.operands());
    p.attr_dict(op, &TRAIT);
    p.text(" : ");
    p.types(op.operands().types().take(2));
    p.text(" into ");
    p.ty(result);
    Some(())
}

/// The sizes of the iterators, as the two factors give them.
fn iteration_space(factors: [(Vector<'_>, &AffineMap); 2], iterators: usize) -> Option<Vec<Option<Dim>>> {
    let mut space = vec![None; iterators];
    for (result, dim) in factors.iter().flat_map(|(vector, map)| map.results.iter().zip(vector.dims())) {
        *space.get_mut(result.as_dim()? as usize)? = Some(dim);
    }
    Some(space)
}

fn indexing_maps(op: Op<'_>) -> Option<Vec<&AffineMap>> {
    op.array_attr("indexing_maps")?.iter().map(|map| map.as_affine_map(op.cx())).collect()
}

/// The type of the mask of a contraction, which may not be valid.
pub(super) fn mask_type(op: Op<'_>) -> Option<Type> {
    let [lhs, rhs, ..] = indexing_maps(op)?[..] else { return None };
    let factors = [(Vector::operand(op, "lhs")?, lhs), (Vector::operand(op, "rhs")?, rhs)];
    let dims: Option<Vec<_>> = iteration_space(factors, lhs.dims as usize)?.into_iter().collect();
    Some(vector_type(op.cx(), dims?, Type::I1))
}

fn check_maps<'a>(op: Op<'a>, iterators: usize) -> Option<[&'a AffineMap; 3]> {
    let Ok(maps) = <[_; 3]>::try_from(indexing_maps(op)?) else {
        return op.op_error("expected an indexing map for each vector operand").emit();
    };
    for (index, (map, ty)) in maps.iter().zip(op.operands().types()).enumerate() {
        let rank = Vector::of(op.cx(), ty).map_or(0, Vector::rank);
        ensure!(op, map.symbols == 0, "expected indexing map {index} to have no symbols");
        ensure!(op, map.inputs() == iterators, "expected indexing map {index} to have {iterators} number of inputs");
        ensure!(op, map.results.len() == rank, "expected indexing map {index} to have {rank} number of outputs");
        let is_projection = map.is_projected_permutation(false);
        ensure!(op, is_projection, "expected indexing map {index} to be a projected permutation of its inputs");
    }
    Some(maps)
}

fn contract(op: Op<'_>) -> Checked {
    let (cx, lhs, rhs) = (op.cx(), Vector::operand(op, "lhs")?, Vector::operand(op, "rhs")?);
    let is_signless = lhs.element.signedness(cx).is_none_or(|signedness| signedness == Signedness::Signless);
    ensure!(op, is_signless, "only supports signless integer types");
    let iterators = op.array_attr("iterator_types")?;
    let maps = check_maps(op, iterators.len())?;
    let left = iteration_space([(lhs, maps[0]); 2], iterators.len())?;
    let right = iteration_space([(rhs, maps[1]); 2], iterators.len())?;

    // For the iterators of a kind that both factors have: whether they agree on the size.
    let shared = |kind| {
        let is_of_kind = move |&(&iterator, _): &(&Attr, _)| enum_attrs::keyword_of(cx, iterator) == Some(kind);
        let pairs = iterators.iter().zip(left.iter().zip(&right)).filter(is_of_kind);
        pairs.filter_map(|(_, (left, right))| Some(left.as_ref()?.0 == right.as_ref()?.0))
    };
    let contracted = shared("reduction").count();
    ensure!(op, contracted > 0, "expected at least one contracting dimension pair");
    ensure!(op, shared("reduction").all(|agree| agree), "invalid contracting dimension map");
    ensure!(op, shared("parallel").all(|agree| agree), "invalid batch dimension map");

    let sizes: Option<Vec<i64>> = left.iter().zip(&right).map(|(left, right)| Some(left.or(*right)?.0)).collect();
    let (acc, result) = (op.operand("acc")?.ty(), op.result_at(0)?.ty());
    let gives_vector = lhs.rank().max(rhs.rank()) > contracted;
    let fits = [acc, result].iter().all(|ty| ty.is_vector(cx) == gives_vector);
    ensure!(op, fits, "invalid accumulator/result vector shape");
    if gives_vector {
        ensure!(op, sizes.is_some(), "expected all dimensions to be either a LHS or a RHS dimension");
        check_result_shape(op, sizes.as_ref()?, maps[2])?;
    }
    ensure!(op, can_combine(op, result.element_or_self(cx)), "unsupported contraction type");
    if sizes.is_some() {
        return Some(());
    }
    let joined = AffineMap { results: maps.iter().flat_map(|map| map.results.clone()).collect(), ..*maps[0] };
    op.op_error(format_args!("invalid indexing maps are non-invertible: ({})", show_affine_map(&joined))).emit()
}

fn check_result_shape(op: Op<'_>, sizes: &[i64], map: &AffineMap) -> Checked {
    let (cx, result) = (op.cx(), Vector::result(op)?);
    let dim = |(index, iterator): (usize, &ir::AffineExpr)| {
        Some((*sizes.get(iterator.as_dim()? as usize)?, result.scalable.get(index) == Some(&true)))
    };
    let dims: Option<Vec<Dim>> = map.results.iter().enumerate().map(dim).collect();
    let expected = vector_type(cx, dims?, result.element);
    let fits = result.ty == expected && op.operand("acc")?.ty() == expected;
    ensure!(op, fits, "invalid accumulator/result vector shape, expected: {}", expected.quoted(cx));
    Some(())
}

fn outer_product_type(cx: &ir::Context, lhs: Vector<'_>, rhs: Type) -> Option<Type> {
    let factors = [Some(lhs), Vector::of(cx, rhs)].into_iter().flatten();
    let dims: Option<Vec<_>> = factors.map(|factor| factor.dim(0)).collect();
    Some(vector_type(cx, dims?, lhs.element))
}

/// `%lhs, %rhs, %acc : lhs, rhs`.
fn parse_outer_product<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, operands) = (p.cx, p.operands(Brackets::None)?);
    p.optional_attr_dict(op)?;
    let lhs = p.colon_type()?;
    let rhs = p.expect(Tok::Comma).and_then(|()| p.ty())?;
    if operands.len() < 2 {
        return p.fail_at(op.name_range, "expected at least 2 operands");
    } else if lhs == Type::UNKNOWN || rhs == Type::UNKNOWN {
        return p.give_up();
    }
    let Some(vector) = Vector::of(cx, lhs) else {
        return p.fail_at(op.name_range, "expected vector type for operand #1");
    };
    // The verifier refuses a factor that has no dimension.
    let result = outer_product_type(cx, vector, rhs).unwrap_or(lhs);
    operands.into_iter().zip([lhs, rhs, result]).for_each(|(operand, ty)| op.add_operand(operand, ty));
    op.add_result(result);
    check_kind(p, op)
}

fn print_outer_product<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (lhs, rhs) = (Vector::operand(op, "lhs")?, op.operand("rhs")?.ty());
    (outer_product_type(op.cx(), lhs, rhs)? == op.result_at(0)?.ty()).then_some(())?;
    p.text(" ");
    p.values(op.operands());
    p.attr_dict(op, &[]);
    p.text(" : ");
    p.types([lhs.ty, rhs]);
    Some(())
}

fn outer_product(op: Op<'_>) -> Checked {
    let (lhs, rhs, result) = (Vector::operand(op, "lhs")?, Vector::operand(op, "rhs"), Vector::result(op)?);
    ensure!(op, lhs.rank() == 1, "expected 1-d vector for operand #1");
    ensure!(op, rhs.is_none_or(|rhs| rhs.rank() == 1), "expected 1-d vector for operand #2");
    let rank = if rhs.is_some() { 2 } else { 1 };
    ensure!(op, result.rank() == rank, "expected {rank}-d vector result");
    for (number, (factor, size)) in (1..).zip([Some(lhs), rhs].into_iter().flatten().zip(result.shape)) {
        ensure!(op, factor.shape == [*size], "expected #{number} operand dim to match result dim #{number}");
    }
    let is_supported = lhs.scalable == [false] || rhs.is_none_or(|rhs| rhs.scalable == [true]);
    ensure!(op, is_supported, "expected either both or only #2 operand dim to be scalable");
    let has_accumulator_type = op.operand("acc").is_none_or(|acc| acc.ty() == result.ty);
    ensure!(op, has_accumulator_type, "expected operand #3 of same type as result type");
    ensure!(op, can_combine(op, result.element), "unsupported outerproduct type");
    Some(())
}
