//! Modules, and the ops directly in them.

use ir::{Attr, Checked, Op, Type, def_name};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Tok};

use super::print_quoted;
use super::{add_bare, add_quoted, flat_symbol, integer_attr};
use crate::enum_attrs::keyword;
use crate::form_parts::{add_form, attr_of_def, has_only, in_parens, parse_name, print_colon_type, print_name};
use crate::function_syntax::{FunctionSignature, print_body, print_signature, signature_of};
use crate::region_syntax::parse_optional_region;

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "spirv.module", parse_module, print_module);
    add_form(hooks, ["spirv.func", "spirv.ARM.Graph"], parse_function, print_function);
    add_form(hooks, ["spirv.EntryPoint", "spirv.ARM.GraphEntryPoint"], parse_entry_point, print_entry_point);
    add_form(hooks, "spirv.ExecutionMode", parse_mode, print_mode);
    add_form(hooks, "spirv.SpecConstant", parse_constant, print_constant);
    let composites = ["spirv.SpecConstantComposite", "spirv.EXT.SpecConstantCompositeReplicate"];
    add_form(hooks, composites, parse_composite, print_composite);
}

/// `@name Logical GLSL450 requires #spirv.vce<...> attributes {...} {...}`.
fn parse_module<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    if p.at(Tok::Symbol) {
        parse_name(p, op)?;
    }
    add_bare(p, op, def_name!("spirv.addressing_model"))?;
    add_bare(p, op, def_name!("spirv.memory_model"))?;
    if p.eat_keyword("requires") {
        let triple = attr_of_def(p, def_name!("spirv.vce"))?;
        p.add_attr(op, "vce_triple", triple);
    }
    p.optional_attr_dict_with_keyword(op)?;
    let body = p.add_region(op, &[])?;
    p.ensure_block(body);
    Ok(())
}

fn print_module<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_name(out, op);
    out.write(format_args!(" {} {}", keyword(op, "addressing_model")?, keyword(op, "memory_model")?));
    if let Some(triple) = op.attr("vce_triple") {
        out.text(" requires ");
        out.attr(triple);
    }
    out.attr_dict_with_keyword(op, &["sym_name", "addressing_model", "memory_model", "vce_triple"]);
    out.text(" ");
    out.region(op.body()?.region()?, RegionStyle::BLOCK_IMPLIED);
    Some(())
}

/// `@name(%a: i32) -> i32 "Inline" attributes {...} {...}`. A graph has no control, and its type is held as that of a
/// function, which is how MLIR prints it.
fn parse_function<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_name(p, op)?;
    let signature = FunctionSignature::parse(p, false)?;
    signature.add_type(p, op);
    if op.name() == ir::op_name!("spirv.func") {
        add_quoted(p, op, def_name!("spirv.function_control"))?;
    }
    p.optional_attr_dict_with_keyword(op)?;
    signature.add_attrs(p, op);
    parse_optional_region(p, op, &signature.arguments)
}

fn print_function<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_name(out, op)?;
    let (inputs, results) = signature_of(op)?;
    print_signature(out, op, inputs, false, results)?;
    op.attr("function_control").into_iter().for_each(|control| print_quoted(out, control));
    out.attr_dict_with_keyword(op, &["sym_name", "function_type", "arg_attrs", "res_attrs", "function_control"]);
    print_body(out, op);
    Some(())
}

/// `"GLCompute" @function, @variable, @other`. That of a graph has no model.
fn parse_entry_point<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    if op.name() == ir::op_name!("spirv.EntryPoint") {
        add_quoted(p, op, def_name!("spirv.execution_model"))?;
    }
    let function = flat_symbol(p)?;
    p.add_attr(op, "fn", function);
    trailing_items(p, flat_symbol).map(|variables| p.add_attr(op, "interface", variables))
}

/// An array of attributes that each follow a comma.
fn trailing_items(p: &mut Parser<'_>, item: fn(&mut Parser<'_>) -> Parsed<Attr>) -> Parsed<Attr> {
    let items = if p.eat(Tok::Comma) { p.collect(Brackets::None, item)? } else { Vec::new() };
    Ok(p.cx.array_attr(items))
}

fn print_trailing_items(out: &mut Printer<'_>, items: &[Attr]) {
    for &item in items {
        out.text(", ");
        out.attr_without_type(item);
    }
}

fn print_entry_point<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["execution_model", "fn", "interface"])?;
    op.attr("execution_model").into_iter().for_each(|model| print_quoted(out, model));
    out.text(" ");
    out.attr(op.attr("fn")?);
    print_trailing_items(out, op.array_attr("interface")?);
    Some(())
}

/// `@function "LocalSize", 8, 8, 1`.
fn parse_mode<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let function = p.attr()?;
    p.add_attr(op, "fn", function);
    add_quoted(p, op, def_name!("spirv.execution_mode"))?;
    let values = trailing_items(p, |p| {
        let value = integer_attr(p, Some(Type::I32))?;
        Ok(value.as_int(p.cx).map_or(value, |number| p.cx.integer_attr(number as i32, Type::I32)))
    })?;
    p.add_attr(op, "values", values);
    Ok(())
}

fn print_mode<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["fn", "execution_mode", "values"])?;
    out.text(" ");
    out.attr(op.attr("fn")?);
    print_quoted(out, op.attr("execution_mode")?);
    print_trailing_items(out, op.array_attr("values")?);
    Some(())
}

/// `@name spec_id(5) = 42 : i32`.
fn parse_constant<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_name(p, op)?;
    if p.eat_keyword("spec_id") {
        let id = in_parens(p, |p| integer_attr(p, None))?;
        p.add_attr(op, "spec_id", id);
    }
    p.expect(Tok::Equal)?;
    p.attr().map(|value| p.add_attr(op, "default_value", value))
}

fn print_constant<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["sym_name", "spec_id", "default_value"])?;
    print_name(out, op)?;
    if let Some(id) = op.attr("spec_id") {
        out.text(" spec_id(");
        match (id.as_int(op.cx())?, id.ty(op.cx())?) {
            (number, Type::I64) => out.write(number),
            _ => out.attr(id),
        }
        out.text(")");
    }
    out.text(" = ");
    out.attr(op.attr("default_value")?);
    Some(())
}

/// `@name (@first, @second) : vector<2xi32>`. A replicated one has a single constituent.
fn parse_composite<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_name(p, op)?;
    if op.name() == ir::op_name!("spirv.SpecConstantComposite") {
        let symbols = in_parens(p, |p| p.collect(Brackets::None, flat_symbol))?;
        p.add_attr(op, "constituents", p.cx.array_attr(symbols));
    } else {
        let symbol = in_parens(p, flat_symbol)?;
        p.add_attr(op, "constituent", symbol);
    }
    p.colon_type().map(|ty| p.add_attr(op, "type", p.cx.type_attr(ty)))
}

fn print_composite<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["sym_name", "constituents", "constituent", "type"])?;
    print_name(out, op)?;
    let single = op.attr("constituent");
    let symbols = Some(op.array_attr("constituents").unwrap_or(single.as_slice())).filter(|all| !all.is_empty())?;
    out.text(" (");
    out.list(symbols.iter().copied(), Printer::attr);
    out.text(")");
    print_colon_type(out, op.type_attr("type")?);
    Some(())
}
