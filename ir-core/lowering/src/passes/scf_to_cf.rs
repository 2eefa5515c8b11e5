//! `convert-scf-to-cf`.

use std::sync::LazyLock;

use ir::{BlockId, DYNAMIC, NewOp, OpId, RegionId, Type, ValueId, op_name};

use super::Builtin;
use super::plain::{Plain, PlainRules};
use crate::Cause;
use crate::driver::{Legality, Match, Operands, Patterns, Rewritten, SameTypes, Slot, Target, Values};
use crate::llvm::Predicate;

pub(super) const PASS: Builtin = Builtin {
    name: "convert-scf-to-cf",
    run: |module, root, options| RULES.convert(module, root, &SameTypes, options),
    handles: |op| op.dialect() == "scf",
};

type Pattern = fn(&mut Plain<'_, '_>, &Match) -> Rewritten;

static RULES: LazyLock<PlainRules> = LazyLock::new(|| {
    let table: [(&str, Pattern); 7] = [
        ("scf.execute_region", execute_region),
        ("scf.for", for_loop),
        ("scf.forall", forall),
        ("scf.if", if_else),
        ("scf.index_switch", index_switch),
        ("scf.parallel", parallel),
        ("scf.while", while_loop),
    ];
    let mut patterns = Patterns::default();
    table.into_iter().for_each(|(name, pattern)| patterns.add_with(Operands::Original, name, pattern));
    let target = Target::default().ops(table.map(|(name, _)| name), Legality::Illegal).fallback(Legality::Legal);
    PlainRules { target, patterns }
});

fn end_with(b: &mut Plain<'_, '_>, block: BlockId, terminator: NewOp) {
    b.elsewhere(b.end_of(block), |b| b.create(terminator));
}

/// A `cf.cond_br` that passes `operands` to its first destination.
fn conditional(b: &Plain<'_, '_>, condition: ValueId, operands: &[ValueId], to: [BlockId; 2]) -> NewOp {
    let segments = b.segments(&[1, operands.len(), 0]);
    let new = b.draft(op_name!("cf.cond_br"), &[&[condition], operands].concat(), &[], &[segments]);
    NewOp { successors: to.map(Into::into).into(), ..new }
}

/// The branch that closes a loop carries the loop's LLVM attributes, such as its annotation.
fn as_latch(b: &Plain<'_, '_>, op: OpId, mut branch: NewOp) -> NewOp {
    let is_llvm = |(_, value): &ir::NamedAttr| value.instance(b.cx).is_some_and(|it| it.def.dialect() == "llvm");
    branch.attrs.extend(b.attrs(op).into_iter().filter(is_llvm));
    branch
}

/// Erases the terminator of a block, and gives its operands.
fn take_terminator(b: &mut Plain<'_, '_>, block: BlockId) -> Rewritten<Values> {
    let terminator = b.terminator(block)?;
    b.erase(terminator).map(|()| b.operands(terminator))
}

/// Moves the blocks of a region before `exit`, to which its yields now branch. Gives its entry.
fn inline_towards(b: &mut Plain<'_, '_>, region: RegionId, exit: BlockId) -> Rewritten<BlockId> {
    let entry = b.entry(region)?;
    for block in b.ir()[region].blocks().to_vec() {
        if b.ir()[b.terminator(block)?].name == op_name!("scf.yield") {
            let yielded = take_terminator(b, block)?;
            end_with(b, block, b.draft_branch(exit, &yielded));
        }
    }
    b.inline_region(region, Slot::Before(exit)).map(|()| entry)
}

/// Splits the block at the op, and has the second part take the op's results as arguments.
fn split_with_results(b: &mut Plain<'_, '_>, op: OpId) -> Rewritten<(BlockId, BlockId)> {
    let (before, after) = b.split_block(op)?;
    for ty in b.result_types(op) {
        b.add_argument(after, ty);
    }
    Ok((before, after))
}

fn execute_region(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let (before, after) = split_with_results(b, m.op)?;
    let entry = inline_towards(b, b.region(m.op, 0)?, after)?;
    end_with(b, before, b.draft_branch(entry, &[]));
    b.replace(m.op, &b.arguments(after))
}

fn for_loop(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let [lower, upper, step, ref inits @ ..] = m.operands[..] else { return Err(Cause::MALFORMED) };
    let (region, (before, after)) = (b.region(m.op, 0)?, b.split_block(m.op)?);
    let (header, body) = b.split_block(b.ir()[b.entry(region)?].first().ok_or(Cause::MALFORMED)?)?;
    b.inline_region(region, Slot::Before(after))?;
    let arguments = b.arguments(header);
    let (&variable, carried) = arguments.split_first().ok_or(Cause::MALFORMED)?;

    let mut next = take_terminator(b, body)?;
    b.at = b.end_of(body);
    next.insert(0, b.binary(op_name!("arith.addi"), variable, step));
    b.create(as_latch(b, m.op, b.draft_branch(header, &next)));
    end_with(b, before, b.draft_branch(header, &[&[lower], inits].concat()));
    b.at = b.end_of(header);
    let predicate = if b.attr(m.op, "unsignedCmp").is_some() { Predicate::Ult } else { Predicate::Slt };
    let goes_on = b.cmpi(predicate, variable, upper);
    b.create(conditional(b, goes_on, &[], [body, after]));
    b.replace(m.op, carried)
}

fn if_else(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let ([condition], (before, mut join), types) = (m.exactly()?, b.split_block(m.op)?, b.result_types(m.op));
    if !types.is_empty() {
        let onward = b.draft_branch(join, &[]);
        join = b.create_block(Slot::Before(join), &types)?;
        end_with(b, join, onward);
    }
    let (then, otherwise) = (inline_towards(b, b.region(m.op, 0)?, join)?, b.region(m.op, 1)?);
    let otherwise = if b.entry(otherwise).is_ok() { inline_towards(b, otherwise, join)? } else { join };
    end_with(b, before, conditional(b, condition, &[], [then, otherwise]));
    b.replace(m.op, &b.arguments(join))
}

fn index_switch(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let (cx, (before, after)) = (b.cx, split_with_results(b, m.op)?);
    let cases = b.required_attr(m.op, "cases")?.as_dense_array(cx).ok_or(Cause::MALFORMED)?;
    // The default is the first region and the first successor, but its block comes last.
    let regions = (1..=cases.len()).chain([0]);
    let mut entries =
        regions.map(|index| inline_towards(b, b.region(m.op, index)?, after)).collect::<Rewritten<Vec<_>>>()?;
    entries.rotate_right(1);

    b.at = b.end_of(before);
    let flag = b.build(op_name!("arith.index_cast"), &m.operands, Type::I32, &[]);
    let narrowed: Vec<i64> = cases.iter().map(|&case| (case as i32).into()).collect();
    let mut attrs = vec![
        b.segments(&[1, 0, 0]),
        ("case_operand_segments", cx.dense_array_attr(Type::I32, cases.iter().map(|_| 0))),
    ];
    if !cases.is_empty() {
        let values = cx.dense_ints_attr(cx.vector_type(&[cases.len() as i64], Type::I32), &narrowed);
        attrs.push(("case_values", values.ok_or(Cause::MALFORMED)?));
    }
    let switch = b.draft(op_name!("cf.switch"), &[flag], &[], &attrs);
    b.create(NewOp { successors: entries.into_iter().map(Into::into).collect(), ..switch });
    b.replace(m.op, &b.arguments(after))
}

fn while_loop(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let (test_region, body_region) = (b.region(m.op, 0)?, b.region(m.op, 1)?);
    let (test, body, (before, after)) = (b.entry(test_region)?, b.entry(body_region)?, b.split_block(m.op)?);
    let last = b.terminator(body)?;
    let only_forwards = b.ir()[last].previous().is_none() && b.operands(last) == b.arguments(body);
    b.inline_region(test_region, Slot::Before(after))?;
    end_with(b, before, b.draft_branch(test, &m.operands));
    let tested = take_terminator(b, test)?;
    let (&condition, passed) = tested.split_first().ok_or(Cause::MALFORMED)?;
    if only_forwards {
        end_with(b, test, as_latch(b, m.op, conditional(b, condition, passed, [test, after])));
    } else {
        b.inline_region(body_region, Slot::Before(after))?;
        end_with(b, test, conditional(b, condition, passed, [body, after]));
        let next = take_terminator(b, body)?;
        end_with(b, body, as_latch(b, m.op, b.draft_branch(test, &next)));
    }
    b.replace(m.op, passed)
}

/// A nest of `scf.for`, whose innermost body ends with the reductions.
fn parallel(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let (lowers, uppers, steps) = (b.group(m, "lowerBound")?, b.group(m, "upperBound")?, b.group(m, "step")?);
    let (mut carried, types) = (Values::from_slice(b.group(m, "initVals")?), b.result_types(m.op));
    let (mut variables, mut results) = (Values::new(), None);
    for ((&lower, &upper), &step) in lowers.iter().zip(uppers).zip(steps) {
        let new = b.draft(op_name!("scf.for"), &[&[lower, upper, step], &carried[..]].concat(), &types, &[]);
        let (new, regions) = b.create_with_regions(new, 1);
        if results.is_some() {
            b.emit(op_name!("scf.yield"), &b.results(new), &[]);
        }
        results.get_or_insert(b.results(new));
        let block = b.create_block(Slot::End(regions[0]), &[&[Type::INDEX], &types[..]].concat())?;
        (carried, b.at) = (b.arguments(block), b.end_of(block));
        variables.push(carried.remove(0));
    }
    let body = b.entry(b.region(m.op, 0)?)?;
    let reduce = b.terminator(body)?;
    b.inline_block(body, b.at, &variables);
    for (index, (carried, reduced)) in carried.iter_mut().zip(b.operands(reduce)).enumerate() {
        let reduction = b.entry(b.region(reduce, index)?)?;
        let last = b.terminator(reduction)?;
        b.inline_block(reduction, b.before(reduce), &[*carried, reduced]);
        *carried = *b.operands(last).first().ok_or(Cause::MALFORMED)?;
        b.erase(last)?;
    }
    b.erase(reduce)?;
    if results.is_some() {
        b.emit(op_name!("scf.yield"), &carried, &[]);
    }
    b.replace(m.op, &results.unwrap_or(carried))
}

fn forall(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    if let Some(&output) = b.group(m, "outputs")?.first() {
        return Err(Cause::UnconvertibleType(b.ty(output)));
    }
    let (mut bounds, mut dynamic) = (<[Vec<ValueId>; 3]>::default(), m.operands.iter().copied());
    for (values, name) in bounds.iter_mut().zip(["staticLowerBound", "staticUpperBound", "staticStep"]) {
        for &entry in b.required_attr(m.op, name)?.as_dense_array(b.cx).ok_or(Cause::MALFORMED)? {
            values.push(if entry == DYNAMIC { dynamic.next().ok_or(Cause::MALFORMED)? } else { b.index(entry) });
        }
    }
    let mut new = b.draft_parallel(&bounds, &[]);
    new.attrs.extend(b.attr(m.op, "mapping").map(|mapping| (b.name("mapping"), mapping)));
    let body = b.entry(b.region(m.op, 0)?)?;
    take_terminator(b, body)?;
    b.replace_with_regions(m.op, new)?;
    end_with(b, body, NewOp::new(op_name!("scf.reduce")));
    Ok(())
}
