//! Functions, globals and aliases.

use ir::{Attr, Checked, Op, TextRange, Type, def_name};
use syntax::{Hooks, OpState, Parsed, Parser, Printer, Tok};

use crate::form_parts::{add_form, parse_clause, parse_flag, parse_name, print_colon_type, print_flag, print_name};
use crate::function_syntax::{FunctionSignature, print_body, print_signature};
use crate::llvm::keywords::{CONVENTION, Keyword, LINKAGE, UNNAMED_ADDR, VISIBILITY};
use crate::llvm::types;
use crate::region_syntax::parse_optional_region;

const FUNCTION_KEYWORDS: [Keyword; 4] = [LINKAGE, VISIBILITY, UNNAMED_ADDR, CONVENTION];

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "llvm.func", parse_function, print_function);
    add_form(hooks, "llvm.mlir.global", parse_global, print_global);
    add_form(hooks, "llvm.mlir.alias", parse_alias, print_alias);
}

/// `internal hidden fastcc @f(%a: i32, ...) -> i32 vscale_range(1, 2) comdat(@a::@b) attributes {...} {...}`.
fn parse_function<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let cx = p.cx;
    FUNCTION_KEYWORDS.iter().for_each(|keyword| keyword.parse(p, op));
    let start = p.range();
    parse_name(p, op)?;
    let signature = FunctionSignature::parse(p, true)?;
    let ty = function_type(p, &signature, start)?;
    p.add_attr(op, "function_type", cx.type_attr(ty));
    if p.eat_keyword("vscale_range") {
        let mut bound = |before| {
            p.expect(before)?;
            Ok(Some(cx.integer_attr(p.integer()? as i32, Type::I32)))
        };
        let range = cx.dialect_attr(def_name!("llvm.vscale_range"), &[bound(Tok::LParen)?, bound(Tok::Comma)?]);
        p.expect(Tok::RParen)?;
        p.add_attr(op, "vscale_range", range);
    }
    parse_comdat(p, op)?;
    p.optional_attr_dict_with_keyword(op)?;
    signature.add_attrs(p, op);
    parse_optional_region(p, op, &signature.arguments)
}

fn function_type(p: &mut Parser<'_>, signature: &FunctionSignature, start: TextRange) -> Parsed<Type> {
    const FAULT: &str = "failed to construct function type: expected";
    let (cx, inputs) = (p.cx, signature.input_types());
    let result = match signature.results.types[..] {
        [] => types::void(cx),
        [result] => result,
        _ => return p.fail_at(start, format_args!("{FAULT} zero or one function result")),
    };
    if !inputs.iter().all(|ty| types::is_compatible(cx, *ty)) {
        return p.fail_at(start, format_args!("{FAULT} LLVM type for function arguments"));
    }
    if !types::is_compatible(cx, result) {
        return p.fail_at(start, format_args!("{FAULT} LLVM type for function results{}", result.quoted(cx)));
    }
    Ok(types::function(cx, result, &inputs, signature.is_variadic))
}

fn print_function<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    const SHOWN: &[&str] = &[
        "sym_name",
        "function_type",
        "arg_attrs",
        "res_attrs",
        "linkage",
        "visibility_",
        "unnamed_addr",
        "CConv",
        "vscale_range",
        "comdat",
    ];
    let cx = op.cx();
    FUNCTION_KEYWORDS.iter().try_for_each(|keyword| keyword.print(out, op))?;
    print_name(out, op)?;
    let function = types::as_function(cx, op.type_attr("function_type")?)?;
    let inputs: Vec<Type> = function.inputs.iter().collect();
    let result = Some(function.result).filter(|result| !types::is_void(cx, *result));
    print_signature(out, op, &inputs, function.is_variadic, result.as_slice())?;
    if let Some(range) = op.attr("vscale_range") {
        let bound = |name| range.param(cx, name)?.as_int(cx);
        out.write(format_args!(" vscale_range({}, {})", bound("minRange")?, bound("maxRange")?));
    }
    print_comdat(out, op);
    out.attr_dict_with_keyword(op, SHOWN);
    print_body(out, op);
    Some(())
}

/// `internal constant @g(42 : i32) comdat(@a::@b) {attrs} : i32 {...}`.
fn parse_global<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let cx = p.cx;
    parse_storage(p, op);
    parse_flag(p, op, "constant", "constant");
    parse_name(p, op)?;
    p.expect(Tok::LParen)?;
    let value = if p.at(Tok::RParen) { None } else { Some(p.attr()?) };
    p.expect(Tok::RParen)?;
    value.into_iter().for_each(|value| p.add_attr(op, "value", value));
    parse_comdat(p, op)?;
    let ty = match (parse_attrs_and_type(p, op)?, value.and_then(|value| value.as_bytes(cx))) {
        (Some(ty), _) => parse_optional_region(p, op, &[]).map(|()| ty)?,
        (None, Some(text)) => {
            op.add_region(p.empty_region());
            types::array(cx, Type::I8, text.len() as u64)
        }
        _ if value == Some(Attr::UNKNOWN) => return p.give_up(),
        _ => return p.fail_at(op.name_range, "type can only be omitted for string globals"),
    };
    p.add_attr(op, "global_type", cx.type_attr(ty));
    Ok(())
}

fn print_global<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (cx, value) = (op.cx(), op.attr("value"));
    print_storage(out, op)?;
    print_flag(out, op, "constant", "constant");
    print_name(out, op)?;
    out.text("(");
    value.into_iter().for_each(|value| out.attr(value));
    out.text(")");
    print_comdat(out, op);
    out.attr_dict(op, &[STORAGE, &["global_type", "constant", "value", "comdat"]].concat());
    let ty = op.type_attr("global_type")?;
    if value.and_then(|value| value.as_bytes(cx)).is_none() || types::as_array(cx, ty)?.0 != Type::I8 {
        print_colon_type(out, ty);
    }
    print_body(out, op);
    Some(())
}

/// `private @a {attrs} : i32 {...}`.
fn parse_alias<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_storage(p, op);
    parse_name(p, op)?;
    let Some(ty) = parse_attrs_and_type(p, op)? else { return p.expect(Tok::Colon) };
    p.add_attr(op, "alias_type", p.cx.type_attr(ty));
    p.add_region(op, &[]).map(drop)
}

fn print_alias<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    op.body()?;
    print_storage(out, op)?;
    print_name(out, op)?;
    out.attr_dict(op, &[STORAGE, &["alias_type"]].concat());
    print_colon_type(out, op.type_attr("alias_type")?);
    print_body(out, op);
    Some(())
}

/// What the headers of both globals and aliases show.
const STORAGE: &[&str] = &["linkage", "visibility_", "thread_local_", "unnamed_addr", "sym_name"];

fn parse_storage<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) {
    LINKAGE.parse(p, op);
    VISIBILITY.parse(p, op);
    parse_flag(p, op, "thread_local", "thread_local_");
    UNNAMED_ADDR.parse(p, op);
}

fn print_storage(out: &mut Printer<'_>, op: Op<'_>) -> Checked {
    out.write(format_args!(" {}", LINKAGE.of(op)?));
    VISIBILITY.print(out, op)?;
    print_flag(out, op, "thread_local", "thread_local_");
    UNNAMED_ADDR.print(out, op)
}

fn parse_comdat<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_clause(p, op, ("comdat", "comdat"), Attr::as_symbol_ref)
}

fn print_comdat(out: &mut Printer<'_>, op: Op<'_>) {
    if let Some(selector) = op.attr("comdat") {
        out.write(format_args!(" comdat({})", selector.show(op.cx())));
    }
}

fn parse_attrs_and_type<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<Option<Type>> {
    p.optional_attr_dict(op)?;
    let types = p.optional_colon_types()?;
    if types.len() > 1 { p.fail_at(op.name_range, "expected zero or one type") } else { Ok(types.first().copied()) }
}
