//! The hand-written syntax of the ops of `llvm`. Each parser has its printer beside it.

mod calls;
mod directives;
mod instructions;
mod symbols;

use ir::{Attr, Context, Op};
use syntax::{Hooks, OpState, Parsed, Parser, Printer};

pub(super) fn register(hooks: &mut Hooks) {
    calls::register(hooks);
    directives::register(hooks);
    instructions::register(hooks);
    symbols::register(hooks);
}

/// An attribute for which `read`, such as [`Attr::as_type`], gives something.
fn attr_of_kind<'a, T>(p: &mut Parser<'a>, read: fn(Attr, &'a Context) -> Option<T>) -> Parsed<Attr> {
    let (start, attr) = (p.range(), p.attr()?);
    if read(attr, p.cx).is_some() || !attr.is_exact() {
        Ok(attr)
    } else {
        p.fail_at(start, "invalid kind of attribute specified")
    }
}

/// An optional keyword that stands for a unit attribute.
fn parse_flag<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, keyword: &str, attribute: &'a str) {
    if p.eat_keyword(keyword) {
        p.add_attr(op, attribute, Attr::UNIT);
    }
}

fn print_flag(out: &mut Printer<'_>, op: Op<'_>, keyword: &str, attribute: &str) {
    if op.has_attr(attribute) {
        out.write(format_args!(" {keyword}"));
    }
}

/// The dictionary without `elided`, and without fast-math flags that are `none`.
fn print_attrs<'a>(out: &mut Printer<'a>, op: Op<'a>, elided: &[&str]) {
    let no_flags = (op.enum_attr("fastmathFlags") == Some(0)).then_some("fastmathFlags");
    out.attr_dict(op, &[elided, no_flags.as_slice()].concat());
}
