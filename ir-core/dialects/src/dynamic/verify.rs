//! Holding an op against its definition.

use ir::spec::Arity;
use ir::{AttrKind, Checked, Op, Type, Value};

use super::{Definition, IrdlDialect, Solver};

fn definition(op: Op<'_>) -> Option<&Definition> {
    IrdlDialect::defining(op.cx(), op.name_text())?.ops.get(op.name_text()).filter(|definition| !definition.is_unread)
}

pub(super) fn op(op: Op<'_>) -> Checked {
    let Some(definition) = definition(op) else { return Some(()) };
    let cx = op.cx();
    let operands = constraint_of_each(op, "operand", &definition.operands, op.operands().len())?;
    let results = constraint_of_each(op, "result", &definition.results, op.results().len())?;
    let mut solver = Solver::new(cx, &definition.constraints);
    let mut check = |constraint, value| solver.check(constraint, value).map_or_else(|it| op.error(it).emit(), Some);
    for (name, constraint) in &definition.attributes {
        let missing = || op.op_error(format_args!("attribute \"{name}\" is expected but not provided")).emit();
        check(*constraint, op.attr(name).or_else(missing)?)?;
    }
    let mut values = operands.into_iter().chain(results).zip(op.operands().types().chain(op.results().types()));
    values.try_for_each(|(constraint, ty)| check(constraint, cx.type_attr(ty)).map(drop))?;
    regions(op, definition, solver)
}

fn regions(op: Op<'_>, definition: &Definition, mut solver: Solver<'_>) -> Checked {
    let (cx, wanted, found) = (op.cx(), definition.regions.len(), op.regions().len());
    if wanted != found {
        return op.op_error(format_args!("unexpected number of regions: expected {wanted} but got {found}")).emit();
    }
    let at_argument = |message: String, argument: Option<&Value<'_>>| match argument.and_then(|it| it.range()) {
        Some(range) => op.error(message).at(range).note(op.range(), "see the operation").emit(),
        None => op.error(message).emit(),
    };
    for (index, (rule, region)) in definition.regions.iter().zip(op.regions()).enumerate() {
        let found = region.blocks().len();
        if let Some(wanted) = rule.blocks.filter(|&wanted| wanted != found as i64) {
            return op.error(format_args!("expected region {index} to have {wanted} block(s) but got {found}")).emit();
        }
        let Some(constraints) = &rule.arguments else { continue };
        let arguments: Vec<_> = region.entry().into_iter().flat_map(|entry| entry.arguments()).collect();
        let (wanted, found) = (constraints.len(), arguments.len());
        if wanted != found {
            let message = format!("expected region {index} to have {wanted} arguments but got {found}");
            return at_argument(message, arguments.first());
        }
        for (&constraint, argument) in constraints.iter().zip(arguments) {
            if let Err(message) = solver.check(constraint, cx.type_attr(argument.ty())) {
                return at_argument(message, Some(&argument));
            }
        }
    }
    Some(())
}

/// For each of `count` operands or results.
fn constraint_of_each(op: Op<'_>, noun: &str, groups: &[(Arity, usize)], count: usize) -> Option<Vec<usize>> {
    let sizes = group_sizes(op, noun, groups, count).map_or_else(|message| op.error(message).emit(), Some)?;
    Some(groups.iter().zip(sizes).flat_map(|((_, constraint), size)| std::iter::repeat_n(*constraint, size)).collect())
}

fn group_sizes(op: Op<'_>, noun: &str, groups: &[(Arity, usize)], count: usize) -> Result<Vec<usize>, String> {
    let variable: Vec<&Arity> = groups.iter().map(|(arity, _)| arity).filter(|arity| arity.is_variable()).collect();
    let singles = groups.len() - variable.len();
    let expects = |bound, wanted| Err(format!("op expects {bound} {wanted} {noun}s, but got {count}"));
    match variable[..] {
        [_, _, ..] => written_sizes(op, noun, groups, count),
        [] if count != singles => expects("exactly", singles),
        _ if count < singles => expects("at least", singles),
        [Arity::Optional] if count > groups.len() => expects("at most", groups.len()),
        _ => Ok(groups.iter().map(|(arity, _)| if arity.is_variable() { count - singles } else { 1 }).collect()),
    }
}

fn written_sizes(op: Op<'_>, noun: &str, groups: &[(Arity, usize)], count: usize) -> Result<Vec<usize>, String> {
    let name = format!("{noun}SegmentSizes");
    let attr = op.attr(&name).ok_or_else(|| format!("'{name}' attribute is expected but not provided"))?;
    let is_of_i32 = matches!(attr.kind(op.cx()), AttrKind::DenseArray { element: Type::I32, .. });
    let sizes = attr.as_dense_array(op.cx()).filter(|_| is_of_i32);
    let sizes = sizes.ok_or_else(|| format!("'{name}' attribute is expected to be a dense i32 array"))?;
    let must_have = |what: &str| Err(format!("'{name}' attribute for specifying {noun} segments must have {what}"));
    if sizes.len() != groups.len() {
        return must_have(&format!("{} elements, but got {}", groups.len(), sizes.len()));
    }
    for (index, ((arity, _), &size)) in groups.iter().zip(sizes).enumerate() {
        let allowed = match arity {
            _ if size < 0 => return must_have("non-negative values"),
            Arity::Single if size != 1 => "1",
            Arity::Optional if size > 1 => "0 or 1",
            _ => continue,
        };
        return Err(format!("element {index} in '{name}' attribute must be equal to {allowed}"));
    }
    if sizes.iter().sum::<i64>() != count as i64 {
        return Err(format!("sum of elements in '{name}' attribute must be equal to the number of {noun}s"));
    }
    Ok(sizes.iter().map(|&size| size as usize).collect())
}
