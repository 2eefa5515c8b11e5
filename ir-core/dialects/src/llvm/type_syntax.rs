//! How the types of `llvm` are written. Inside one of them, the others need no `!llvm.`.

use std::cell::Cell;
use std::fmt::{self, Display, Formatter};

use ir::{Attr, Context, DefName, TextRange, Type, def_name};
use syntax::{Brackets, Hooks, Parsed, Parser, Syntax, Tok, Types};

use super::types::{self, TypeList};
use crate::def_syntax::write_list;
use crate::params::type_at;
use crate::recursive_types::{is_being_printed, while_printing};

const MNEMONICS: &[&str] =
    &["ptr", "struct", "array", "func", "void", "token", "label", "metadata", "target", "ppc_fp128", "x86_amx"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_type("llvm.void", |p| Ok(types::void(p.cx)));
    hooks.parse_type("llvm.token", |p| Ok(p.cx.dialect_type(def_name!("llvm.token"), &[])));
    hooks.parse_type("llvm.label", |p| Ok(p.cx.dialect_type(def_name!("llvm.label"), &[])));
    hooks.parse_type("llvm.metadata", |p| Ok(p.cx.dialect_type(def_name!("llvm.metadata"), &[])));
    hooks.parse_type("llvm.struct", parse_struct);
    hooks.print_type("llvm.struct", print_struct);
    hooks.parse_other_types("llvm", |p| {
        let start = p.range();
        inner_type(p)?;
        p.fail_at(start, "unexpected type, expected keyword")
    });
    hooks.def_directive("llvm", "PrettyLLVMType", parse_inner, |syntax, cx, arguments, out| {
        arguments
            .iter()
            .flatten()
            .filter_map(|ty| ty.as_type(cx))
            .try_for_each(|ty| show_inner(syntax, cx, ty).fmt(out))
    });
    hooks.def_directive("llvm", "FunctionTypes", parse_inputs, print_inputs);
    hooks.def_directive("llvm", "ExtTypeParams", parse_target_params, print_target_params);
    hooks.verify_type("llvm.array", |cx, params| match type_at(cx, params, 0) {
        Some(element) if !is_valid_member(cx, element) => {
            Err(format!("invalid array element type: {}", element.quoted(cx)))
        }
        _ => Ok(()),
    });
    hooks.verify_type("llvm.func", verify_function);
}

fn is_valid_member(cx: &Context, ty: Type) -> bool {
    !matches!(types::mnemonic(cx, ty), Some("void" | "label" | "metadata" | "func" | "token"))
}

fn verify_function(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let &[Some(result), inputs, _] = params else { return Ok(()) };
    if let Some(ty) =
        result.as_type(cx).filter(|ty| matches!(types::mnemonic(cx, *ty), Some("func" | "metadata" | "label")))
    {
        return Err(format!("invalid function result type: {}", ty.quoted(cx)));
    }
    match TypeList::new(cx, inputs).iter().find(|ty| matches!(types::mnemonic(cx, *ty), Some("void" | "func"))) {
        Some(ty) => Err(format!("invalid function argument type: {}", ty.quoted(cx))),
        None => Ok(()),
    }
}

fn inner_type(p: &mut Parser<'_>) -> Parsed<Type> {
    if p.at_type() {
        return p.ty();
    }
    let (start, keyword) = (p.range(), p.keyword()?);
    match keyword {
        "ptr" => p.type_body(def_name!("llvm.ptr")),
        _ if MNEMONICS.contains(&keyword) => p.type_body(DefName::new(&["llvm.", keyword].concat())),
        _ => p.fail_at(start, format_args!("unknown LLVM type: {keyword}")),
    }
}

fn show_inner(syntax: &Syntax, cx: &Context, ty: Type) -> impl Display {
    thread_local! {
        /// The parts of a compatible type are compatible. To ask at each level would take quadratic time.
        static IS_IN_COMPATIBLE: Cell<bool> = const { Cell::new(false) };
    }
    fmt::from_fn(move |out| {
        let is_compatible = || IS_IN_COMPATIBLE.get() || types::is_compatible(cx, ty);
        let Some(mnemonic) = types::mnemonic(cx, ty).filter(|_| is_compatible()) else { return ty.show(cx).fmt(out) };
        let outer = IS_IN_COMPATIBLE.replace(true);
        let written = write!(out, "{mnemonic}{}", syntax::show_type_body(syntax, cx, ty));
        IS_IN_COMPATIBLE.set(outer);
        written
    })
}

fn parse_inner(p: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parsed {
    let [ty] = arguments else { return p.give_up() };
    *ty = Some(p.cx.type_attr(inner_type(p)?));
    Ok(())
}

/// `i32, ...)`.
fn parse_inputs(p: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parsed {
    let [list, variadic] = arguments else { return p.give_up() };
    let (mut inputs, mut is_variadic) = (Types::new(), false);
    let mut has_more = !p.at(Tok::RParen);
    while has_more {
        is_variadic = p.eat(Tok::Ellipsis);
        if !is_variadic {
            inputs.push(inner_type(p)?);
        }
        has_more = !is_variadic && p.eat(Tok::Comma);
    }
    (*list, *variadic) = (Some(types::type_list(p.cx, &inputs)), Some(Attr::bool(is_variadic)));
    p.expect(Tok::RParen)
}

fn print_inputs(syntax: &Syntax, cx: &Context, arguments: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let &[inputs, is_variadic] = arguments else { return Ok(()) };
    let inputs = TypeList::new(cx, inputs);
    write_list(inputs.iter().map(|ty| show_inner(syntax, cx, ty)), out)?;
    out.write_str(match is_variadic {
        Some(Attr::TRUE) if inputs.is_empty() => "...)",
        Some(Attr::TRUE) => ", ...)",
        _ => ")",
    })
}

/// Types, and then integers.
fn parse_target_params(p: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parsed {
    let [type_params, int_params] = arguments else { return p.give_up() };
    let (mut found, mut numbers) = (Types::new(), Vec::new());
    p.list(Brackets::None, |p| {
        if matches!(p.peek(), Tok::Integer | Tok::Minus) {
            numbers.push(p.cx.integer_attr(p.sized_integer(32, false)?, Type::I64));
        } else if numbers.is_empty() {
            found.push(inner_type(p)?);
        } else {
            return p.fail("failed to parse parameter list for target extension type");
        }
        Ok(())
    })?;
    (*type_params, *int_params) = (Some(types::type_list(p.cx, &found)), Some(p.cx.array_attr(numbers)));
    Ok(())
}

fn print_target_params(_: &Syntax, cx: &Context, arguments: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let items = arguments.iter().flatten().filter_map(|list| list.as_array(cx)).flatten();
    write_list(
        items.map(|item| item.as_int(cx).map_or_else(|| item.show(cx).to_string(), |number| number.to_string())),
        out,
    )
}

/// `<(i32, ptr)>`, `<"name", packed (i8)>`, `<"name", opaque>`, or `<"name">` inside that struct.
fn parse_struct(p: &mut Parser<'_>) -> Parsed<Type> {
    let cx = p.cx;
    p.expect(Tok::Less)?;
    let Some(name) = p.optional_string() else {
        if p.at_keyword("opaque") {
            return p.fail("only identified structs can be opaque");
        }
        return struct_body(p).map(|(body, _)| body);
    };
    let ty = types::named_struct(cx, &name);
    let key = cx.type_attr(ty);
    if p.at(Tok::Greater) {
        return if p.is_inside_declaration(key) {
            p.expect(Tok::Greater).map(|()| ty)
        } else {
            p.fail("struct without a body only allowed in a recursive struct")
        };
    }
    p.expect(Tok::Comma)?;
    let start = p.range();
    if p.eat_keyword("opaque") {
        p.expect(Tok::Greater)?;
        return p
            .declare(key, Attr::UNIT)
            .map_or_else(|_| p.fail_at(start, "redeclaring defined struct as opaque"), |()| Ok(ty));
    }
    if p.is_inside_declaration(key) {
        return p.fail("identifier already used for an enclosing struct");
    }
    let (body, place) = p.inside_declaration(key, struct_body)?;
    match p.declare(key, cx.type_attr(body)) {
        Err(first) if first.is_exact() && body.is_exact() => {
            p.fail_at(place, "identified type already used with a different body")
        }
        _ => Ok(ty),
    }
}

/// `packed (i8, i32)>` as a literal struct, and where its members start.
fn struct_body(p: &mut Parser<'_>) -> Parsed<(Type, TextRange)> {
    let is_packed = p.eat_keyword("packed");
    p.expect(Tok::LParen)?;
    let (start, mut members) = (p.range(), Types::new());
    if !p.at(Tok::RParen) {
        p.list(Brackets::None, |p| inner_type(p).map(|ty| members.push(ty)))?;
    }
    p.expect(Tok::RParen)?;
    p.expect(Tok::Greater)?;
    match members.iter().find(|ty| !is_valid_member(p.cx, **ty)) {
        Some(ty) => p.fail_at(start, format_args!("invalid LLVM structure element type: {}", ty.quoted(p.cx))),
        None => Ok((types::literal_struct(p.cx, &members, is_packed), start)),
    }
}

fn print_struct(syntax: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let ty = cx.dialect_type(def_name!("llvm.struct"), params);
    let Some(found) = types::as_struct(cx, ty) else { return Ok(()) };
    out.write_str("<")?;
    if let Some(name) = found.name {
        syntax::show_string(name).fmt(out)?;
        if is_being_printed(ty) {
            return out.write_str(">");
        }
        out.write_str(", ")?;
    }
    if found.is_opaque {
        return out.write_str("opaque>");
    }
    out.write_str(if found.is_packed { "packed (" } else { "(" })?;
    while_printing(ty, || write_list(found.members.iter().map(|ty| show_inner(syntax, cx, ty)), out))
        .and_then(|()| out.write_str(")>"))
}
