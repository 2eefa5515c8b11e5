//! The forms of `fir.select` and its kin. Two attributes say how their operands are divided among the cases.

use ir::{Attr, Checked, Op, Type, Values, op_name};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, Tok};

use crate::fir::attributes::compared_values;
use crate::form_parts::{add_form, has_only};

pub(in crate::fir) const TARGET_COUNTS: &str = "target_operand_offsets";
pub(in crate::fir) const COMPARE_COUNTS: &str = "compare_operand_offsets";

pub(super) fn register(hooks: &mut Hooks) {
    let selects = ["fir.select", "fir.select_case", "fir.select_rank", "fir.select_type"];
    add_form(hooks, selects, select, print_select);
}

/// The part of the operands `name` that belongs to one case.
pub(in crate::fir) fn group_of<'a>(op: Op<'a>, name: &str, counts: &str, case: usize) -> Option<Values<'a>> {
    let (counts, operands) = (op.dense_array_attr(counts)?, op.operand_group(name));
    let count = |count: &i64| u32::try_from(*count).ok().map(|count| count as usize);
    // Most selects pass nothing, and then the cases before need no adding up.
    let before = if operands.is_empty() { &[] } else { counts.get(..case)? };
    let start = before.iter().map(count).sum::<Option<usize>>()?;
    Some(operands.narrowed(start..start + count(counts.get(case)?)?))
}

/// `%selector : i32 [#fir.point, %one, ^first(%a : f32), unit, ^otherwise]`.
fn select<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, compares) = (p.cx, op.name() == op_name!("fir.select_case"));
    let (selector, ty) = (p.operand()?, p.colon_type()?);
    op.add_operand(selector, ty);
    let (mut cases, mut compare_counts, mut target_counts, mut passed) = (vec![], vec![], vec![], vec![]);
    p.expect(Tok::LSquare)?;
    p.list(Brackets::None, |p| {
        let (start, case) = (p.range(), p.attr()?);
        let count = match if compares { compared_values(cx, case) } else { Some(0) } {
            Some(count) => count,
            None if case == Attr::UNKNOWN => return p.give_up(),
            None => return p.fail_at(start, "expected #fir.point, #fir.lower, #fir.upper, #fir.interval or unit"),
        };
        p.expect(Tok::Comma)?;
        for _ in 0..count {
            op.add_operand(p.operand()?, ty);
            p.expect(Tok::Comma)?;
        }
        let (successor, operands) = p.successor_with_operands()?;
        op.add_successor(successor);
        cases.push(case);
        compare_counts.push(count as i64);
        target_counts.push(operands.len() as i64);
        passed.extend(operands);
        Ok(())
    })?;
    if !p.eat(Tok::RSquare) {
        return p.expect(Tok::Comma);
    }
    p.set_operand_segments(op, [1, op.new.operands.len() - 1, passed.len()]);
    passed.into_iter().for_each(|(spelled, ty)| op.add_operand(spelled, ty));
    p.add_attr(op, "case_tags", cx.array_attr(cases));
    p.add_attr(op, TARGET_COUNTS, cx.dense_array_attr(Type::I32, target_counts));
    if compares {
        p.add_attr(op, COMPARE_COUNTS, cx.dense_array_attr(Type::I32, compare_counts));
    }
    Ok(())
}

fn print_select<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["case_tags", "operandSegmentSizes", TARGET_COUNTS, COMPARE_COUNTS])?;
    let (selector, mut compared) = (op.operand("selector")?, op.operand_group("compareArgs"));
    out.text(" ");
    out.typed_values([selector]);
    out.text(" [");
    out.try_list(
        op.array_attr("case_tags")?.iter().zip(op.successors()).enumerate(),
        |out, (index, (&case, target))| {
            match case.as_int(op.cx()).filter(|_| case.ty(op.cx()) == Some(Type::I64)) {
                Some(number) => out.write(number),
                None => out.attr(case),
            }
            for _ in 0..compared_values(op.cx(), case).unwrap_or(0) {
                out.text(", ");
                out.value(compared.next().filter(|value| value.ty() == selector.ty())?);
            }
            out.text(", ");
            out.successor_with_operands(target, group_of(op, "targetArgs", TARGET_COUNTS, index)?);
            Some(())
        },
    )?;
    out.text("]");
    compared.is_empty().then_some(())
}
