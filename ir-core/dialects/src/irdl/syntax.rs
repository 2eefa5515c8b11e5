//! The directives of `irdl`.

use ir::{Checked, def_name};
use syntax::{Brackets, Directive, Filled, Hooks, Parsed, Parser, Printer, RegionStyle, Slot, Slots, Tok};

use crate::enum_attrs::{enum_attr, keyword_of};

pub(super) fn register(hooks: &mut Hooks) {
    use Slot::{Attr, Operand, Region};
    for directive in [
        Directive::new("NamedValueList", &[Operand, Attr], parse_list).printed_by(print_list),
        Directive::new("NamedValueListWithVariadicity", &[Operand, Attr, Attr], parse_list).printed_by(print_list),
        Directive::new("SingleBlockRegion", &[Region], parse_body).printed_by(print_body),
        crate::named_operands::directive("AttributesOp"),
    ] {
        hooks.directive("irdl", directive);
    }
}

/// A region that has a block even if it is left out.
fn parse_body<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let region = p.optional_region(&[])?.unwrap_or_else(|| p.empty_region());
    p.ensure_block(region);
    slots.regions(0).push(region);
    Ok(())
}

fn print_body<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let region = filled.regions(0).next()?;
    if region.entry()?.last().is_some() {
        p.region(region, RegionStyle::BLOCK_IMPLIED);
    }
    Some(())
}

/// `(name: %value, other: optional %value)`. Only with a third argument may a value say how many it stands for.
fn parse_list<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (cx, has_variadicity) = (p.cx, slots.count() == 3);
    let mut variadicities = Vec::new();
    let names = p.collect(Brackets::Paren, |p| {
        let name = p.keyword()?;
        p.expect(Tok::Colon)?;
        if has_variadicity {
            let written = ["single", "optional", "variadic"].into_iter().find(|keyword| p.eat_keyword(keyword));
            variadicities.extend(enum_attr(cx, def_name!("irdl.variadicity"), written.unwrap_or("single")));
        }
        slots.operands(0).push(p.operand()?);
        Ok(cx.string_attr(name))
    })?;
    slots.set_attr(1, cx.array_attr(names));
    if has_variadicity {
        slots.set_attr(2, cx.dialect_attr(def_name!("irdl.variadicity_array"), &[Some(cx.array_attr(variadicities))]));
    }
    Ok(())
}

fn print_list<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let cx = filled.op.cx();
    let names = filled.attr(1)?.as_array(cx).filter(|names| names.len() == filled.values(0).len())?;
    p.text("(");
    p.try_list(names.iter().zip(filled.values(0)).enumerate(), |p, (index, (name, value))| {
        p.write(format_args!("{}: ", name.as_str(cx)?));
        if filled.count() == 3 {
            match keyword_of(cx, *filled.attr(2)?.param(cx, "value")?.as_array(cx)?.get(index)?)? {
                "single" => {}
                keyword => p.write(format_args!("{keyword} ")),
            }
        }
        p.value(value);
        Some(())
    })?;
    p.text(")");
    Some(())
}
