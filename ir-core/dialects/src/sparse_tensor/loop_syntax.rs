//! How `iterate` and `coiterate` are written.
//!
//! A region's arguments are the values that the loop carries, then the coordinates that it uses, then its iterators.

use ir::{Checked, Op, Type, Value, op_name};
use syntax::{Argument, Brackets, Hooks, OpState, Parsed, Parser, Printer, Tok, Types, Use};

use super::types::{iterator_over, level_count};
use crate::form_parts::{add_form, parenthesized};
use crate::region_syntax::{parse_region, print_assignments, print_region, set_types};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "sparse_tensor.iterate", parse_iterate, print_iterate);
    add_form(hooks, "sparse_tensor.coiterate", parse_coiterate, print_coiterate);
}

/// `%a, _, %c`: an argument for each place that is used.
fn places(p: &mut Parser<'_>, brackets: Brackets) -> Parsed<Vec<Option<Argument>>> {
    p.collect(brackets, |p| if p.eat_keyword("_") { Ok(None) } else { p.untyped_argument().map(Some) })
}

/// The set of the places that are used, as an attribute.
fn used(p: &Parser<'_>, places: &[Option<Argument>]) -> ir::Attr {
    let bits = places.iter().take(64).enumerate().map(|(at, place)| i64::from(place.is_some()) << at);
    p.cx.integer_attr(bits.fold(0, |set, bit| set | bit), Type::I64)
}

/// `at(%i, _) iter_args(%a = %init) : spaces -> results`. Returns the arguments that all regions have, and the type of
/// each space's iterator.
fn header<'a>(
    p: &mut Parser<'a>,
    op: &mut OpState<'a>,
    spaces: &[Use],
    is_single: bool,
) -> Parsed<(Vec<Argument>, Types)> {
    let coordinates = if p.eat_keyword("at") { places(p, Brackets::Paren)? } else { Vec::new() };
    p.add_attr(op, "crdUsedLvls", used(p, &coordinates));
    let has_inits = p.eat_keyword("iter_args");
    let (mut arguments, inits) = if has_inits { p.assignments()? } else { Default::default() };
    p.expect(Tok::Colon)?;
    let types = p.types(if is_single { Brackets::None } else { Brackets::Paren })?;
    if types.len() != spaces.len() {
        return p.fail_at(op.name_range, "mismatch in number of iteration space operands and iteration space types");
    }
    let iterator = |&space: &Type| iterator_over(p.cx, space).or((!space.is_exact()).then_some(Type::UNKNOWN));
    let Some(iterators) = types.iter().map(iterator).collect() else {
        return p.fail_at(op.name_range, "expected sparse_tensor.iter_space type for iteration space operands");
    };
    let results = if has_inits { p.arrow_types()? } else { Types::new() };
    if results.len() != inits.len() {
        return p.fail_at(op.name_range, "mismatch in number of iteration arguments and return values");
    }
    p.add_typed_operands(op, spaces, &types, op.name_range)?;
    p.add_typed_operands(op, &inits, &results, op.name_range)?;
    op.add_results(&results);
    if !is_single {
        p.set_operand_segments(op, [spaces.len(), inits.len()]);
    }
    set_types(&mut arguments, &results);
    arguments.extend(coordinates.into_iter().flatten().map(|coordinate| typed(coordinate, Type::INDEX)));
    Ok((arguments, iterators))
}

fn typed(mut argument: Argument, ty: Type) -> Argument {
    argument.ty = ty;
    argument
}

/// `%iterator in %space`, the header and the body.
fn parse_iterate<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let iterators = p.arguments(Brackets::None, false)?;
    p.expect_keyword("in")?;
    let spaces = p.operands(Brackets::None)?;
    if iterators.len() != spaces.len() {
        return p.fail_at(op.name_range, "mismatch in number of sparse iterators and sparse spaces");
    }
    let (mut arguments, types) = header(p, op, &spaces, true)?;
    if iterators.len() != 1 {
        return p.fail_at(op.name_range, "expected only one iterator/iteration space");
    }
    arguments.extend(iterators.into_iter().zip(types).map(|(iterator, ty)| typed(iterator, ty)));
    parse_region(p, op, &arguments, op_name!("sparse_tensor.yield"))?;
    p.optional_attr_dict(op)
}

/// `(%first, %second)`, the header, and any number of `case %iterator, _ {...}`.
fn parse_coiterate<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let spaces = p.operands(Brackets::Paren)?;
    let (shared, types) = header(p, op, &spaces, false)?;
    let mut cases = Vec::new();
    while p.eat_keyword("case") {
        let iterators = places(p, Brackets::None)?;
        if iterators.len() > spaces.len() {
            return p.fail_at(op.name_range, "parsed more value than expected.");
        }
        cases.push(used(p, &iterators));
        let iterators = iterators.into_iter().zip(&types).filter_map(|(iterator, &ty)| Some(typed(iterator?, ty)));
        let arguments: Vec<Argument> = shared.iter().cloned().chain(iterators).collect();
        parse_region(p, op, &arguments, op_name!("sparse_tensor.yield"))?;
    }
    p.add_attr(op, "cases", p.cx.array_attr(cases));
    p.optional_attr_dict(op)
}

fn print_places<'a>(
    p: &mut Printer<'a>,
    count: i64,
    used: i64,
    arguments: &mut impl Iterator<Item = Value<'a>>,
) -> Checked {
    p.try_list(0..count.min(64), |p, at| {
        match used >> at & 1 {
            0 => p.text("_"),
            _ => p.value(arguments.next()?),
        }
        Some(())
    })
}

/// Returns how many arguments it has named.
fn print_header<'a>(p: &mut Printer<'a>, op: Op<'a>, brackets: [&str; 2]) -> Option<usize> {
    let (inits, used, body) = (op.operand_group("initArgs"), op.int_attr("crdUsedLvls")?, op.body()?);
    let spaces = op.operands().narrowed(0..inits.positions().start);
    if used != 0 {
        p.text(" at(");
        print_places(p, level_count(op.cx(), spaces.get(0)?.ty())?, used, &mut body.arguments().skip(inits.len()))?;
        p.text(")");
    }
    print_assignments(p, " iter_args", body.arguments(), inits);
    p.write(format_args!(" : {}", brackets[0]));
    p.types(spaces.types());
    p.text(brackets[1]);
    p.optional_arrow_types(op.results().types());
    Some(inits.len() + used.count_ones() as usize)
}

fn print_iterate<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    p.value(op.body()?.arguments().next_back()?);
    p.text(" in ");
    p.value(op.operand("iterSpace")?);
    print_header(p, op, ["", ""])?;
    print_region(p, op, 0, op_name!("sparse_tensor.yield"))?;
    p.attr_dict(op, &["crdUsedLvls"]);
    Some(())
}

/// Sibling regions number their arguments alike, so the names in the header serve every case.
fn print_coiterate<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let spaces = op.operand_group("iterSpaces");
    parenthesized(p, " ", spaces);
    let shared = print_header(p, op, ["(", ")"])?;
    for (index, (case, region)) in op.array_attr("cases")?.iter().zip(op.regions()).enumerate() {
        p.newline();
        p.text("case ");
        print_places(p, spaces.len() as i64, case.as_int(op.cx())?, &mut region.entry()?.arguments().skip(shared))?;
        print_region(p, op, index, op_name!("sparse_tensor.yield"))?;
    }
    p.attr_dict(op, &["cases", "crdUsedLvls", "operandSegmentSizes"]);
    Some(())
}
