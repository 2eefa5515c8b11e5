//! The directives of `hlfir`, and the form of `hlfir.region_assign`.

use ir::{Attr, Checked, Op, Region, RegionId, Type, op_name};
use smallvec::SmallVec;
use syntax::{
    Argument, Brackets, Directive, Filled, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Slot, Slots, Tok,
};

use crate::form_parts::{add_form, has_only};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "hlfir.region_assign", assignment, print_assignment);
    let directives = [
        Directive::new("DesignatorIndices", &[Slot::Operand, Slot::Attr], indices).printed_by(print_indices),
        Directive::new("DesignatorComplexPart", &[Slot::Attr], complex_part).printed_by(print_complex_part),
        Directive::new("YieldOpCleanup", &[Slot::Region], cleanup).printed_by(print_cleanup),
        Directive::new("ForallOpBody", &[Slot::Region], forall_body).printed_by(print_forall_body),
        Directive::new("AssignmentMaskOpBody", &[Slot::Region], masked_body).printed_by(|out, filled| {
            print_ended_region(out, filled.regions(0).next()?);
            Some(())
        }),
    ];
    directives.into_iter().for_each(|directive| hooks.directive("hlfir", directive));
}

/// A region whose `fir.end` may be left out.
fn ended_region(p: &mut Parser<'_>, arguments: &[Argument]) -> Parsed<RegionId> {
    p.region(arguments).inspect(|region| p.ensure_terminator(*region, op_name!("fir.end")))
}

fn print_ended_region<'a>(out: &mut Printer<'a>, region: Region<'a>) {
    out.region(region, RegionStyle::eliding(op_name!("fir.end")));
}

/// `(%i: i32)`.
fn argument(p: &mut Parser<'_>) -> Parsed<Argument> {
    p.expect(Tok::LParen)?;
    let mut argument = p.untyped_argument()?;
    argument.ty = p.colon_type()?;
    p.expect(Tok::RParen).map(|()| argument)
}

/// Each argument of the region in parentheses behind its keyword, and then the region.
fn print_with_arguments<'a>(out: &mut Printer<'a>, keywords: &[&str], region: Region<'a>) -> Checked {
    let arguments = region.entry()?.arguments();
    (arguments.len() == keywords.len()).then_some(())?;
    for (argument, keyword) in arguments.zip(keywords) {
        out.write(format_args!("{keyword}("));
        out.argument(argument);
        out.text(") ");
    }
    out.region(region, RegionStyle::eliding(op_name!("fir.end")).without_entry_arguments());
    Some(())
}

/// `{...} to {...} user_defined_assign (%rhs: type) to (%lhs: type) {...}`.
fn assignment<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    p.add_region(op, &[])?;
    p.expect_keyword("to")?;
    p.add_region(op, &[])?;
    if p.eat_keyword("user_defined_assign") {
        let source = argument(p)?;
        p.expect_keyword("to")?;
        let target = argument(p)?;
        op.add_region(ended_region(p, &[source, target])?);
    } else {
        op.add_region(p.empty_region());
    }
    Ok(())
}

fn print_assignment<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &[])?;
    for (region, before) in op.regions().zip([" ", " to "]) {
        out.text(before);
        out.region(region, RegionStyle::FULL);
    }
    let custom = op.region_at(2)?;
    if custom.is_empty() { Some(()) } else { print_with_arguments(out, &[" user_defined_assign ", "to "], custom) }
}

/// An optional `(%i, %lower:%upper:%step)`.
fn indices<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let mut are_triplets = SmallVec::<[i64; 4]>::new();
    if p.eat(Tok::LParen) {
        p.list(Brackets::None, |p| {
            slots.operands(0).push(p.operand()?);
            are_triplets.push(p.at(Tok::Colon).into());
            for _ in 0..if p.at(Tok::Colon) { 2 } else { 0 } {
                p.expect(Tok::Colon)?;
                slots.operands(0).push(p.operand()?);
            }
            Ok(())
        })?;
        p.expect(Tok::RParen)?;
    }
    slots.set_attr(1, p.cx.dense_array_attr(Type::I1, are_triplets));
    Ok(())
}

fn print_indices<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let (mut values, are_triplets) = (filled.values(0), filled.attr(1)?.as_dense_array(filled.op.cx())?);
    if !are_triplets.is_empty() {
        out.text("(");
        out.try_list(are_triplets, |out, is_triplet| {
            for before in if *is_triplet == 0 { &[""][..] } else { &["", ":", ":"] } {
                out.text(before);
                out.value(values.next()?);
            }
            Some(())
        })?;
        out.text(")");
    }
    values.is_empty().then_some(())
}

fn complex_part<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let part = ["imag", "real"].into_iter().find(|part| p.eat_keyword(part));
    slots.set_attr(0, part.map(|part| Attr::bool(part == "imag")));
    Ok(())
}

fn print_complex_part<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    out.text(filled.attr(0).map_or("", |part| if part == Attr::TRUE { "imag" } else { "real" }));
    Some(())
}

fn cleanup<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if p.eat_keyword("cleanup") { masked_body(p, slots) } else { Ok(()) }
}

fn print_cleanup<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    for region in filled.regions(0).filter(|region| !region.is_empty()) {
        out.text("cleanup ");
        print_ended_region(out, region);
    }
    Some(())
}

fn masked_body<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    ended_region(p, &[]).map(|region| slots.regions(0).push(region))
}

fn forall_body<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let index = argument(p)?;
    ended_region(p, &[index]).map(|region| slots.regions(0).push(region))
}

fn print_forall_body<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    print_with_arguments(out, &[""], filled.regions(0).next()?)
}
