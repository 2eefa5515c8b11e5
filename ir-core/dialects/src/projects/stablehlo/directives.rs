//! The `custom<>` directives of StableHLO's ops.

use ir::spec::AttrKind;
use ir::{DefName, Type, TypeKind};
use syntax::{Brackets, Directive, Parsed, Parser, Slot, Slots, Tok};

use super::{attr_with, integer_list, set_dense_array};
use crate::Hooks;
use crate::params::integer_array;
use crate::projects::{leniently, want, want_keyword};

const DIRECTIVES: &[Directive] = &[
    Directive::new("SameOperandsAndResultType", &[Slot::Type; 2], same_type),
    Directive::new("SameOperandsAndResultType", &[Slot::Type; 3], same_type),
    Directive::new("SameOperandsAndResultType", &[Slot::Type; 4], same_type),
    Directive::new("VariadicSameOperandsAndResultType", &[Slot::Operand, Slot::Type, Slot::Type], variadic_same_type),
    Directive::new("ComplexOpType", &[Slot::Type; 3], complex_type),
    Directive::new("SelectOpType", &[Slot::Type; 4], select_type),
    Directive::new("TupleOpType", &[Slot::Type; 2], tuple_type),
    Directive::new("PairwiseOpType", &[Slot::Type; 2], pairwise_types),
    Directive::new("VariadicOperandWithAttribute", &[Slot::Operand], operands_with_commas),
    Directive::new("CustomCallTarget", &[Slot::Attr], call_target),
    Directive::new("ExponentMantissa", &[Slot::Attr; 2], exponent_and_mantissa),
    Directive::new("SliceRanges", &[Slot::Attr; 3], slice_ranges),
    Directive::new("DotDimensionNumbers", &[Slot::Attr], dot_dimensions),
    Directive::new("PrecisionConfig", &[Slot::Attr], precision_and_algorithm),
    Directive::new("PrecisionConfigAndAlgorithm", &[Slot::Attr; 2], precision_and_algorithm),
];

pub(super) fn register(hooks: &mut Hooks, dialect: &'static str) {
    DIRECTIVES.iter().for_each(|directive| hooks.syntax.directive(dialect, *directive));
}

/// The types of `count` operands and then of the result: from a function type, or else as `short_form` makes them of
/// the first type that is written.
fn signature<'a>(
    p: &mut Parser<'a>,
    count: usize,
    short_form: impl FnOnce(&mut Parser<'a>, Type) -> Parsed<Vec<Type>>,
) -> Parsed<Vec<Type>> {
    let (start, ty) = (p.range(), p.ty()?);
    match ty.as_function(p.cx) {
        Some((inputs, _)) if inputs.len() != count => {
            p.fail_at(start, format_args!("{count} operands present, but expected {}", inputs.len()))
        }
        Some((inputs, [result])) => Ok(inputs.iter().chain([result]).copied().collect()),
        Some(_) => p.fail_at(start, "expected single output"),
        None => short_form(p, ty),
    }
}

fn one_type_each(slots: &mut Slots<'_, '_>, types: Vec<Type>) {
    types.into_iter().enumerate().for_each(|(at, ty)| slots.types(at).push(ty));
}

fn same_type<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let count = slots.count();
    signature(p, count - 1, |_, ty| Ok(vec![ty; count])).map(|types| one_type_each(slots, types))
}

fn variadic_same_type<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let count = slots.operands(0).len();
    let mut types = signature(p, count, |_, ty| Ok(vec![ty; count + 1]))?;
    slots.types(2).extend(types.pop());
    *slots.types(1) = types;
    Ok(())
}

/// The short form is the type of the result.
fn complex_type<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (cx, start) = (p.cx, p.range());
    let types = signature(p, 2, |p, ty| match ty.element(cx).and_then(|element| element.complex_element(cx)) {
        Some(part) => Ok(vec![ty.with_element(cx, part), ty.with_element(cx, part), ty]),
        None if ty.is_exact() => p.fail_at(start, "expected tensor with complex element type"),
        None => p.give_up(),
    });
    types.map(|types| one_type_each(slots, types))
}

/// The short form is the type of the predicate, and that of all else.
fn select_type<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let types = signature(p, 3, |p, predicate| {
        want(p, Tok::Comma)?;
        let ty = p.ty()?;
        if p.at(Tok::Comma) { p.give_up() } else { Ok(vec![predicate, ty, ty, ty]) }
    });
    types.map(|types| one_type_each(slots, types))
}

fn tuple_type<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (start, ty) = (p.range(), p.ty()?);
    match ty.kind(p.cx) {
        TypeKind::Tuple(members) => slots.types(0).extend_from_slice(members),
        _ if ty.is_exact() => return p.fail_at(start, "expected tuple type"),
        _ => return p.give_up(),
    }
    slots.types(1).push(ty);
    Ok(())
}

fn pairwise_types<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let types = p.types(Brackets::None)?;
    (0..2).for_each(|at| slots.types(at).extend_from_slice(&types));
    Ok(())
}

/// `%a, %b,`.
fn operands_with_commas<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    while let Some(operand) = p.optional_operand()? {
        slots.operands(0).push(operand);
        want(p, Tok::Comma)?;
    }
    Ok(())
}

fn call_target<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    leniently(p, Parser::symbol_name).map(|name| slots.set_attr(0, name))
}

/// `e5m10`.
fn exponent_and_mantissa<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let widths = p.optional_keyword().and_then(|word| word.strip_prefix('e')?.split_once('m'));
    let Some((Ok(exponent), Ok(mantissa))) = widths.map(|(e, m)| (e.parse::<i32>(), m.parse::<i32>())) else {
        return p.give_up();
    };
    slots.set_attr(0, p.cx.integer_attr(exponent, Type::I32));
    slots.set_attr(1, p.cx.integer_attr(mantissa, Type::I32));
    Ok(())
}

/// `[start:limit, start:limit:stride]`.
fn slice_ranges<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let range = |p: &mut Parser<'a>| {
        let (start, (), limit) = (p.integer()?, p.expect(Tok::Colon)?, p.integer()?);
        Ok([start, limit, if p.eat(Tok::Colon) { p.integer()? } else { 1 }])
    };
    let ranges = leniently(p, |p| p.collect(Brackets::Square, range))?;
    (0..3).try_for_each(|at| set_dense_array(p, slots, at, ranges.iter().map(|range| range[at]).collect()))
}

/// `batching_dims = [0] x [0], contracting_dims = [2] x [1]`. The first may be left out.
fn dot_dimensions<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let both_sides = |p: &mut Parser<'a>| {
        let ((), lhs, (), rhs) = (want(p, Tok::Equal)?, integer_list(p)?, want_keyword(p, "x")?, integer_list(p)?);
        Ok([lhs, rhs].map(|side| Some(integer_array(p.cx, side))))
    };
    let mut batching = [Some(integer_array(p.cx, [])); 2];
    if p.eat_keyword("batching_dims") {
        batching = both_sides(p)?;
        want(p, Tok::Comma)?;
    }
    want_keyword(p, "contracting_dims")?;
    let values = [batching, both_sides(p)?];
    let AttrKind::Def(def) = &slots.attr_spec(0).constraint.kind else { return p.give_up() };
    let names =
        ["lhsBatchingDimensions", "rhsBatchingDimensions", "lhsContractingDimensions", "rhsContractingDimensions"];
    attr_with(p, def, &names, values.as_flattened()).map(|numbers| slots.set_attr(0, numbers))
}

/// `, precision = [DEFAULT, HIGH], algorithm = <...>`. Either may be left out.
fn precision_and_algorithm<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let mut has_more = p.eat(Tok::Comma);
    if has_more && p.eat_keyword("precision") {
        want(p, Tok::Equal)?;
        let def = DefName::new(&format!("{}.precision", slots.op.name().dialect()));
        let precisions = leniently(p, |p| p.collect(Brackets::Square, |p| p.stripped_attr(def, None)))?;
        slots.set_attr(0, p.cx.array_attr(precisions));
        has_more = p.eat(Tok::Comma);
    }
    if !has_more {
        return Ok(());
    }
    let kind = (slots.count() > 1).then(|| &slots.attr_spec(1).constraint.kind);
    let Some(AttrKind::Def(def)) = kind else { return p.give_up() };
    want_keyword(p, "algorithm")?;
    want(p, Tok::Equal)?;
    p.stripped_attr(DefName::new(def), None).map(|algorithm| slots.set_attr(1, algorithm))
}
