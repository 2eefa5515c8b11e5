//! The shapes of grids, and lists of their axes.

use std::fmt::{self, Formatter};

use ir::{Attr, Checked, Context, Type, listed};
use syntax::{Brackets, Directive, Filled, Hooks, Parsed, Parser, Printer, Slot, Slots, Syntax, Tok, show_size};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.shared_directive(Directive::new("DimensionList", &[Slot::Attr], parse_sizes).printed_by(print_sizes));
    hooks.def_param("shard.axisarray", "axes", parse_axes, write_axes);
}

/// `2x?x4`, or `[]` for no sizes.
fn parse_sizes<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let is_empty = p.eat(Tok::LSquare);
    let sizes = if is_empty { p.expect(Tok::RSquare).map(|()| Vec::new())? } else { p.dimension_list(true, false)? };
    if sizes.is_empty() && !is_empty {
        return p.fail("Failed parsing dimension list. Did you mean an empty list? It must be denoted by \"[]\".");
    }
    slots.set_attr(0, p.cx.dense_array_attr(Type::I64, sizes));
    Ok(())
}

fn print_sizes<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let sizes = filled.attr(0)?.as_dense_array(filled.op.cx())?;
    let shown: Vec<_> = sizes.iter().map(|size| show_size(*size).to_string()).collect();
    if sizes.is_empty() {
        p.text("[]")
    } else {
        p.write(shown.join("x"))
    }
    Some(())
}

/// `[0, 1], []`.
fn parse_axes(p: &mut Parser<'_>) -> Parsed<Attr> {
    let lists = p.collect(Brackets::None, |p| p.dense_array_body(Type::I16))?;
    Ok(p.cx.array_attr(lists))
}

fn write_axes(_: &Syntax, cx: &Context, lists: Attr, out: &mut Formatter<'_>) -> fmt::Result {
    let lists = lists.as_array(cx).unwrap_or_default().iter().filter_map(|axes| axes.as_dense_array(cx));
    out.write_str(&listed(&lists.map(|axes| format!("[{}]", listed(axes))).collect::<Vec<_>>()))
}
