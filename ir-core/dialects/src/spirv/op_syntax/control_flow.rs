//! Conditional branches, loops and selections.

use ir::{Checked, DefName, Op, Type, def_name};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Tok};

use super::{add_bare, integer_attr};
use crate::enum_attrs::{enum_value, keyword};
use crate::form_parts::{add_form, has_only, in_parens};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "spirv.BranchConditional", parse_branch, print_branch);
    add_form(
        hooks,
        "spirv.mlir.loop",
        |p, op| parse_construct(p, op, def_name!("spirv.loop_control")),
        |out, op| print_construct(out, op, "loop_control"),
    );
    add_form(
        hooks,
        "spirv.mlir.selection",
        |p, op| parse_construct(p, op, def_name!("spirv.selection_control")),
        |out, op| print_construct(out, op, "selection_control"),
    );
}

/// `%condition [5, 10], ^yes(%a : i32), ^no`.
fn parse_branch<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_operand(p.operand()?, Type::I1);
    if p.eat(Tok::LSquare) {
        let first = integer_attr(p, Some(Type::I32))?;
        p.expect(Tok::Comma)?;
        let weights = p.cx.array_attr([first, integer_attr(p, Some(Type::I32))?]);
        p.expect(Tok::RSquare)?;
        p.add_attr(op, "branch_weights", weights);
    }
    let mut sizes = [1; 3];
    for size in &mut sizes[1..] {
        p.expect(Tok::Comma)?;
        let (successor, operands) = p.successor_with_operands()?;
        op.add_successor(successor);
        operands.iter().for_each(|&(operand, ty)| op.add_operand(operand, ty));
        *size = operands.len();
    }
    p.set_operand_segments(op, sizes);
    Ok(())
}

fn print_branch<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["branch_weights", "operandSegmentSizes"])?;
    out.text(" ");
    out.value(op.operand("condition")?);
    if let Some(weights) = op.attr("branch_weights") {
        out.write(format_args!(" [{}]", ir::listed(&weights.as_int_array(op.cx())?)));
    }
    for (block, operands) in op.successors().zip(["trueTargetOperands", "falseTargetOperands"]) {
        out.text(", ");
        out.successor_with_operands(block, op.operand_group(operands));
    }
    Some(())
}

/// `control(Unroll) -> i32, f32 {...}`.
fn parse_construct<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, control: DefName) -> Parsed {
    if p.eat_keyword("control") {
        in_parens(p, |p| add_bare(p, op, control))?;
    } else {
        p.add_attr(op, control.mnemonic(), enum_value(p.cx, control, 0));
    }
    if p.eat(Tok::Arrow) {
        op.add_results(&p.types(Brackets::None)?);
    }
    p.add_region(op, &[]).map(drop)
}

fn print_construct<'a>(out: &mut Printer<'a>, op: Op<'a>, control: &str) -> Checked {
    has_only(op, &[control])?;
    match keyword(op, control)? {
        "None" => {}
        case => out.write(format_args!(" control({case})")),
    }
    if !op.results().is_empty() {
        out.text(" -> ");
        out.types(op.results().types());
    }
    out.text(" ");
    out.region(op.region_at(0)?, RegionStyle::FULL);
    Some(())
}
