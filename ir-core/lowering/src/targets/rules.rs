//! The patterns that a target's rules stand for.

use ir::{Attr, Name, NewOp, OpId, OpName, Type};

use super::UserTypes;
use crate::driver::{Match, Rewriter, Rewritten, Slot};
use crate::{Cause, Types};

pub(super) type Builder<'m, 'a> = Rewriter<'m, 'a, UserTypes>;

/// The same op under another name, with converted types throughout.
pub(super) fn rename(b: &mut Builder<'_, '_>, m: &Match, to: OpName) -> Rewritten {
    if b.ir()[m.op].is_guessed() {
        return opaque(b, m, &[to]);
    }
    let mut new = NewOp { attrs: b.attrs(m.op), ..NewOp::new(to) };
    for (name, value) in &mut new.attrs {
        *value = converted_attr(b, m, *name, *value)?;
    }
    // The properties of an unregistered op are the attributes of a registered one.
    let properties = b.ir()[m.op].extras().and_then(|extras| extras.properties);
    for &(name, value) in properties.and_then(|all| all.as_dictionary(b.cx)).unwrap_or_default() {
        new.set_attr(name, converted_attr(b, m, name, value)?);
    }
    replace(b, m, new, Builder::create_named)
}

/// The last product takes the place of the op. The others only have to be legal.
pub(super) fn opaque(b: &mut Builder<'_, '_>, m: &Match, products: &[OpName]) -> Rewritten {
    let Some((&last, others)) = products.split_last() else {
        let (results, lengths) = converted_all(b, &b.result_types(m.op))?;
        let forwards = m.operands.iter().map(|&operand| b.ty(operand)).eq(results);
        return if forwards { replace_by_runs(b, m.op, &m.operands, &lengths) } else { b.erase(m.op) };
    };
    for &product in others {
        b.create_stand_in(NewOp::new(product));
    }
    let mut new = NewOp::new(last);
    new.attrs.extend(b.ir()[m.op].attr(Name::SYM_NAME).map(|symbol| (Name::SYM_NAME, symbol)));
    replace(b, m, new, Builder::create_stand_in)
}

/// Gives `new` the converted operands, results and regions of the op, and its successors.
fn replace<'m, 'a>(
    b: &mut Builder<'m, 'a>,
    m: &Match,
    new: NewOp,
    create: fn(&mut Builder<'m, 'a>, NewOp) -> OpId,
) -> Rewritten {
    let (results, lengths) = converted_all(b, &b.result_types(m.op))?;
    let mut new = new.with_operands(m.operands.iter().copied()).with_results(results);
    let old_regions = b.ir()[m.op].regions().to_vec();
    new.regions.extend(old_regions.iter().map(|_| b.create_region()));
    new.successors = b.ir()[m.op].successors().to_vec();
    let new = create(b, new);
    for (index, old) in old_regions.into_iter().enumerate() {
        let region = b.region(new, index)?;
        b.inline_region(old, Slot::End(region))?;
        b.convert_region(region)?;
    }
    replace_by_runs(b, m.op, &b.results(new), &lengths)
}

fn replace_by_runs(b: &mut Builder<'_, '_>, op: OpId, mut values: &[ir::ValueId], lengths: &[usize]) -> Rewritten {
    b.replace_spread(op, lengths.iter().map(|&length| values.split_off(..length).unwrap_or_default()))
}

/// The converted types in one list, and how many each has become.
fn converted_all(b: &Builder<'_, '_>, types: &[Type]) -> Rewritten<(Types, Vec<usize>)> {
    let runs = types.iter().map(|&ty| b.convert_spread(ty)).collect::<Rewritten<Vec<_>>>()?;
    Ok((runs.iter().flatten().copied().collect(), runs.iter().map(Types::len).collect()))
}

/// Converts an attribute that holds a type, and recounts those that have an entry per value.
fn converted_attr(b: &Builder<'_, '_>, m: &Match, name: Name, value: Attr) -> Rewritten<Attr> {
    let cx = b.cx;
    let signature = || b.attr(m.op, "function_type")?.as_type(cx)?.as_function(cx);
    let per_value = match name.text(cx) {
        "operandSegmentSizes" => {
            let mut end = 0;
            let lengths = value.as_dense_array(cx).ok_or(Cause::MALFORMED)?.iter().map(|&length| {
                let start = end;
                end += usize::try_from(length).map_err(|_| Cause::MALFORMED)?.min(u32::MAX as usize);
                Ok(m.part(start..end)?.len())
            });
            return Ok(b.segments(&lengths.collect::<Rewritten<Vec<_>>>()?).1);
        }
        "arg_attrs" => signature().map(|(inputs, _)| inputs),
        "res_attrs" => signature().map(|(_, results)| results),
        _ => None,
    };
    if let Some((types, entries)) = per_value.zip(value.as_array(cx)) {
        let runs = entries.iter().zip(converted_all(b, types)?.1);
        return Ok(
            cx.array_attr(runs.flat_map(|(&entry, length)| std::iter::repeat_n(entry, length)).collect::<Vec<_>>())
        );
    }
    let Some(ty) = value.as_type(cx) else { return Ok(value) };
    Ok(cx.type_attr(match ty.as_function(cx) {
        Some((inputs, results)) => cx.function_type(&converted_all(b, inputs)?.0, &converted_all(b, results)?.0),
        None => b.convert(ty)?,
    }))
}
