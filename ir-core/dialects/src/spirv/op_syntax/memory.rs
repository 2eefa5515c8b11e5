//! Loads, stores, copies and variables.

use ir::{Attr, Checked, Op, Type, Value, def_name};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, Tok};

use super::{flat_symbol, print_quoted};
use crate::form_parts::{
    add_form, attr_of_kind, has_only, in_parens, parenthesized, parse_name, print_colon_type, print_name,
};
use crate::spirv::{enums, types};

/// The attributes that say how memory is accessed, and how it is aligned.
const ACCESS: [&str; 2] = ["memory_access", "alignment"];
const SOURCE_ACCESS: [&str; 2] = ["source_memory_access", "source_alignment"];

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "spirv.Load", parse_load, print_load);
    add_form(hooks, "spirv.Store", parse_store, print_store);
    add_form(hooks, "spirv.INTEL.SubgroupBlockWrite", parse_block_write, print_store);
    add_form(hooks, "spirv.CopyMemory", parse_copy, print_copy);
    add_form(hooks, "spirv.Variable", parse_variable, print_variable);
    add_form(hooks, "spirv.GlobalVariable", parse_global, print_global);
}

fn storage_class(p: &mut Parser<'_>) -> Parsed<Attr> {
    enums::quoted(p, def_name!("spirv.storage_class"), "storage_class")
}

/// ` "Function" %pointer`.
fn print_pointer(out: &mut Printer<'_>, pointer: Value<'_>) -> Checked {
    print_quoted(out, types::storage_attr(pointer.view.cx, pointer.ty())?);
    out.text(" ");
    out.value(pointer);
    Some(())
}

/// An optional `["Volatile|Aligned", 4]`.
fn parse_access<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, [access, alignment]: [&'a str; 2]) -> Parsed {
    if !p.eat(Tok::LSquare) {
        return Ok(());
    }
    let bits = enums::quoted(p, def_name!("spirv.memory_access"), access)?;
    p.add_attr(op, access, bits);
    if enums::has_bit(p.cx, Some(bits), "Aligned") {
        p.expect(Tok::Comma)?;
        let bytes = p.attr_of_type(Some(Type::I32))?;
        p.add_attr(op, alignment, bytes);
    }
    p.expect(Tok::RSquare)
}

fn print_access(out: &mut Printer<'_>, op: Op<'_>, names: [&str; 2]) -> Checked {
    let [access, alignment] = names.map(|name| op.attr(name));
    (enums::has_bit(op.cx(), access, "Aligned") == alignment.is_some()).then_some(())?;
    let Some(access) = access else { return Some(()) };
    out.write(format_args!(" [\"{}\"", enums::show(op.cx(), access)));
    if let Some(alignment) = alignment {
        out.text(", ");
        out.attr_without_type(alignment);
    }
    out.text("]");
    Some(())
}

/// `"Function" %pointer ["Volatile"] {attrs} : f32`.
fn parse_load<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (storage, pointer) = (storage_class(p)?, p.operand()?);
    parse_access(p, op, ACCESS)?;
    p.optional_attr_dict(op)?;
    let ty = p.colon_type()?;
    op.add_operand(pointer, types::pointer(p.cx, ty, storage));
    op.add_result(ty);
    Ok(())
}

fn print_load<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_pointer(out, op.operand("ptr")?)?;
    print_access(out, op, ACCESS)?;
    out.attr_dict(op, &ACCESS);
    print_colon_type(out, op.result("value")?.ty());
    Some(())
}

/// `"Function" %pointer, %value ["Volatile"] : f32`.
fn parse_store<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (storage, uses) = (storage_class(p)?, p.counted_operands(Brackets::None, 2)?);
    parse_access(p, op, ACCESS)?;
    let ty = p.colon_type()?;
    p.add_typed_operands(op, &uses, &[types::pointer(p.cx, ty, storage), ty], op.name_range)
}

/// As a store, but a vector is written through a pointer to its element.
fn parse_block_write<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, storage, uses, ty) = (p.cx, storage_class(p)?, p.counted_operands(Brackets::None, 2)?, p.colon_type()?);
    let pointee = if ty.is_vector(cx) { ty.element_or_self(cx) } else { ty };
    p.add_typed_operands(op, &uses, &[types::pointer(cx, pointee, storage), ty], op.name_range)
}

fn print_store<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, if op.spec()?.attributes.is_empty() { &[] } else { &ACCESS })?;
    let value = op.operand("value")?;
    print_pointer(out, op.operand("ptr")?)?;
    out.text(", ");
    out.value(value);
    print_access(out, op, ACCESS)?;
    print_colon_type(out, value.ty());
    Some(())
}

/// `"Function" %target, "Input" %source ["Volatile"], ["Aligned", 4] : f32 {attrs}`.
fn parse_copy<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let target = (storage_class(p)?, p.operand()?);
    p.expect(Tok::Comma)?;
    let source = (storage_class(p)?, p.operand()?);
    parse_access(p, op, ACCESS)?;
    if p.eat(Tok::Comma) {
        parse_access(p, op, SOURCE_ACCESS)?;
    }
    let ty = p.colon_type()?;
    for (storage, pointer) in [target, source] {
        op.add_operand(pointer, types::pointer(p.cx, ty, storage));
    }
    p.optional_attr_dict(op)
}

fn print_copy<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let target = op.operand("target")?;
    print_pointer(out, target)?;
    out.text(",");
    print_pointer(out, op.operand("source")?)?;
    print_access(out, op, ACCESS)?;
    if op.has_attr("source_memory_access") {
        out.text(",");
    }
    print_access(out, op, SOURCE_ACCESS)?;
    print_colon_type(out, types::pointee(op.cx(), target.ty())?);
    out.attr_dict(op, &[ACCESS, SOURCE_ACCESS].concat());
    Some(())
}

/// An optional `bind(0, 1)` or `built_in("Position")`, and an optional dictionary.
fn parse_decorations<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    if p.eat_keyword("bind") {
        for (before, name) in [(Tok::LParen, "descriptor_set"), (Tok::Comma, "binding")] {
            p.expect(before)?;
            let number = p.attr_of_type(Some(Type::I32))?;
            p.add_attr(op, name, number);
        }
        p.expect(Tok::RParen)?;
    } else if p.eat_keyword("built_in") {
        let name = in_parens(p, |p| attr_of_kind(p, Attr::as_bytes))?;
        p.add_attr(op, "built_in", name);
    }
    p.optional_attr_dict(op)
}

fn print_decorations<'a>(out: &mut Printer<'a>, op: Op<'a>, elided: &[&str]) {
    let shown: &[&str] = if let Some((set, binding)) = op.int_attr("descriptor_set").zip(op.int_attr("binding")) {
        out.write(format_args!(" bind({set}, {binding})"));
        &["descriptor_set", "binding"]
    } else if let Some(name) = op.attr("built_in") {
        out.write(format_args!(" built_in({})", name.show(op.cx())));
        &["built_in"]
    } else {
        &[]
    };
    out.attr_dict(op, &[elided, shown].concat());
}

/// `: !spirv.ptr<...>`.
fn colon_pointer(p: &mut Parser<'_>) -> Parsed<Type> {
    let (start, ty) = (p.range(), p.colon_type()?);
    match types::pointee(p.cx, ty) {
        Some(_) => Ok(ty),
        None if ty.is_exact() => p.fail_at(start, "expected spirv.ptr type"),
        None => p.give_up(),
    }
}

/// `init(%value) {attrs} : !spirv.ptr<f32, Function>`.
fn parse_variable<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let initial = p.eat_keyword("init").then(|| in_parens(p, Parser::operand)).transpose()?;
    parse_decorations(p, op)?;
    let ty = colon_pointer(p)?;
    op.add_result(ty);
    op.add_operands(initial.as_slice(), types::pointee(p.cx, ty).unwrap_or(Type::UNKNOWN));
    p.add_attr(op, "storage_class", types::storage_attr(p.cx, ty).unwrap_or(Attr::UNKNOWN));
    Ok(())
}

fn print_variable<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let ty = op.result_at(0)?.ty();
    if let Some(initial) = op.operand("initializer") {
        (types::pointee(op.cx(), ty)? == initial.ty()).then_some(())?;
        parenthesized(out, " init", [initial]);
    }
    print_decorations(out, op, &["storage_class"]);
    print_colon_type(out, ty);
    Some(())
}

/// `@name initializer(@constant) bind(0, 1) {attrs} : !spirv.ptr<f32, Input>`.
fn parse_global<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_name(p, op)?;
    if p.eat_keyword("initializer") {
        let symbol = in_parens(p, flat_symbol)?;
        p.add_attr(op, "initializer", symbol);
    }
    parse_decorations(p, op)?;
    colon_pointer(p).map(|ty| p.add_attr(op, "type", p.cx.type_attr(ty)))
}

fn print_global<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_name(out, op)?;
    if let Some(symbol) = op.attr("initializer") {
        out.write(format_args!(" initializer({})", symbol.show(op.cx())));
    }
    print_decorations(out, op, &["sym_name", "initializer", "type"]);
    print_colon_type(out, op.type_attr("type")?);
    Some(())
}
