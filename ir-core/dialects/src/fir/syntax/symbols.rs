//! The forms of calls, globals and dispatch tables.

use ir::{Attr, Checked, Op, def_name, op_name};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Tok, show_stripped_attr};

use crate::form_parts::{
    add_form, attr_of_kind, has_only, parenthesized, parse_flag, print_colon_type, print_flag, symbol_reference,
};
use crate::function_syntax::{TypesWithAttrs, add_slot_attrs};

const LINKAGES: [&str; 5] = ["common", "internal", "linkonce", "linkonce_odr", "weak"];

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "fir.call", call, print_call);
    add_form(hooks, "fir.global", global, print_global);
    hooks.parse_op(["fir.dt_entry", "fir.global_len"], entry);
    hooks.print_op("fir.dt_entry", |out, op| print_entry(out, op, ["method", "proc", "deferred"]));
    hooks.print_op("fir.global_len", |out, op| print_entry(out, op, ["lenparam", "intval", ""]));
}

/// `@callee(%a) proc_attrs<pure> fastmath<contract> : (f32) -> f32`, or a value in place of the callee.
fn call<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let mut uses = p.operands(Brackets::None)?;
    let pointer = (!uses.is_empty()).then(|| uses.remove(0));
    if pointer.is_none() {
        let callee = symbol_reference(p)?;
        p.add_attr(op, "callee", callee);
    }
    uses.extend(p.operands(Brackets::Paren)?);
    for (keyword, name, def) in [
        ("proc_attrs", "procedure_attrs", def_name!("fir.proc_attrs")),
        ("fastmath", "fastmath", def_name!("arith.fastmath")),
    ] {
        if p.eat_keyword(keyword) {
            let flags = p.stripped_attr(def, None)?;
            p.add_attr(op, name, flags);
        }
    }
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    let (inputs, results) = (TypesWithAttrs::parse(p)?, TypesWithAttrs::parse_results(p)?);
    if let Some(pointer) = pointer {
        op.add_operand(pointer, p.cx.function_type(&inputs.types, &results.types));
    }
    p.add_typed_operands(op, &uses, &inputs.types, op.name_range)?;
    op.add_results(&results.types);
    add_slot_attrs(p, op, "arg_attrs", inputs.attrs.iter().copied());
    add_slot_attrs(p, op, "res_attrs", results.attrs.iter().copied());
    Ok(())
}

fn print_call<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (cx, mut arguments) = (op.cx(), op.operands());
    out.text(" ");
    if let Some(callee) = op.attr("callee") {
        out.attr(callee);
    } else {
        let pointer = arguments.next()?;
        let (inputs, results) = pointer.ty().as_function(cx)?;
        (arguments.types().eq(inputs.iter().copied()) && op.results().types().eq(results.iter().copied()))
            .then_some(())?;
        out.value(pointer);
    }
    parenthesized(out, "", arguments);
    for (keyword, name) in [("proc_attrs", "procedure_attrs"), ("fastmath", "fastmath")] {
        if let Some(flags) = op.attr(name).filter(|flags| name != "fastmath" || flags.as_enum(cx) != Some(0)) {
            out.write(format_args!(" {keyword}{}", show_stripped_attr(out.syntax, cx, flags)));
        }
    }
    out.attr_dict(op, &["callee", "procedure_attrs", "fastmath"]);
    out.text(" : ");
    out.functional_type(arguments.types(), op.results().types());
    Some(())
}

/// `internal @name(value) {attributes} constant target : type {...}`.
fn global<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, start) = (p.cx, p.range());
    if let Some(linkage) = p.optional_keyword() {
        if !LINKAGES.contains(&linkage) {
            return p.fail_at(start, format_args!("expected a linkage, one of {}", LINKAGES.join(", ")));
        }
        p.add_attr(op, "linkName", cx.string_attr(linkage));
    }
    let reference = symbol_reference(p)?;
    let Some(&[name, ..]) = reference.as_symbol_ref(cx) else { return p.give_up() };
    p.add_attr(op, "symref", reference);
    p.add_attr(op, "sym_name", name);
    let has_value = p.eat(Tok::LParen);
    if has_value {
        let value = p.attr()?;
        p.add_attr(op, "initVal", value);
        p.expect(Tok::RParen)?;
    }
    p.optional_attr_dict(op)?;
    for flag in ["constant", "target"] {
        parse_flag(p, op, flag, flag);
    }
    let ty = p.colon_type()?;
    p.add_attr(op, "type", cx.type_attr(ty));
    let body = if has_value { None } else { p.optional_region(&[])? };
    op.add_region(body.unwrap_or_else(|| p.empty_region()));
    Ok(())
}

fn print_global<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (reference, body) = (op.attr("symref")?, op.region_at(0)?);
    (reference.as_symbol_ref(op.cx())?.first() == op.attr("sym_name").as_ref()).then_some(())?;
    if let Some(linkage) = op.str_attr("linkName") {
        out.write(format_args!(" {}", LINKAGES.contains(&linkage).then_some(linkage)?));
    }
    out.text(" ");
    out.attr(reference);
    if let Some(value) = op.attr("initVal") {
        body.is_empty().then_some(())?;
        out.write(format_args!("({})", value.show(op.cx())));
    }
    out.attr_dict(op, &["sym_name", "symref", "type", "constant", "target", "linkName", "initVal"]);
    print_flag(out, op, "constant", "constant");
    print_flag(out, op, "target", "target");
    print_colon_type(out, op.type_attr("type")?);
    if !body.is_empty() {
        out.text(" ");
        out.region(body, RegionStyle::FULL);
    }
    Some(())
}

/// `method, @procedure deferred`, or `parameter, 10 : i32`.
fn entry<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let cx = p.cx;
    let name = match p.optional_keyword() {
        Some(name) => cx.string_attr(name),
        None => attr_of_kind(p, Attr::as_bytes)?,
    };
    p.expect(Tok::Comma)?;
    let attrs = if op.name() == op_name!("fir.dt_entry") {
        let procedure = symbol_reference(p)?;
        parse_flag(p, op, "deferred", "deferred");
        [("method", name), ("proc", procedure)]
    } else {
        [("lenparam", name), ("intval", attr_of_kind(p, Attr::as_int)?)]
    };
    attrs.into_iter().for_each(|(name, value)| p.add_attr(op, name, value));
    Ok(())
}

fn print_entry<'a>(out: &mut Printer<'a>, op: Op<'a>, names @ [key, value, flag]: [&str; 3]) -> Checked {
    has_only(op, &names)?;
    out.write(format_args!(" {}, {}", op.attr(key)?.show(op.cx()), op.attr(value)?.show(op.cx())));
    print_flag(out, op, flag, flag);
    Some(())
}
