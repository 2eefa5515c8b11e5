//! `!spirv.struct`.
//!
//! A named struct holds only its name, and declares the literal struct that is its body. A literal one holds the
//! types of its members, their offsets, their decorations and its own decorations. A decoration is a pair of the enum
//! and a value, which is `unit` if none is written.

use std::fmt::{self, Formatter};

use ir::{Attr, Context, Type, def_name};
use syntax::{Brackets, Parsed, Parser, Syntax, Tok, TypeSuffix};

use super::enums;
use crate::params::param_at;
use crate::recursive_types::{is_being_printed, while_printing};

/// The four lists of a struct's body.
fn body(cx: &Context, ty: Type) -> Option<[&[Attr]; 4]> {
    let mut params = ty.params_of(cx, def_name!("spirv.struct"))?;
    if params.len() == 1 {
        params = &cx.declared(cx.type_attr(ty))?.as_type(cx)?.instance(cx)?.params;
    }
    let list = |index: usize| param_at(params, index)?.as_array(cx);
    Some([list(0)?, list(1)?, list(2)?, list(3)?])
}

/// As type attributes.
pub(super) fn members(cx: &Context, ty: Type) -> Option<&[Attr]> {
    body(cx, ty).map(|[members, ..]| members)
}

/// `<name, (f32 [0, NonWritable], i32 [4]), Block>`, or `<name>` inside that struct. The name may be left out.
pub(super) fn parse(p: &mut Parser<'_>) -> Parsed<Type> {
    let (cx, start) = (p.cx, p.range());
    p.expect(Tok::Less)?;
    let Some(name) = p.optional_keyword() else { return parse_body(p) };
    let ty = cx.dialect_type(def_name!("spirv.struct"), &[Some(cx.string_attr(name))]);
    let key = cx.type_attr(ty);
    let is_nested = p.is_inside_declaration(key);
    if p.eat(Tok::Greater) {
        return if is_nested {
            Ok(ty)
        } else {
            p.fail_at(start, "recursive struct reference not nested in struct definition")
        };
    }
    p.expect(Tok::Comma)?;
    if is_nested {
        return p.fail_at(start, "identifier already used for an enclosing struct");
    }
    let body = p.inside_declaration(key, parse_body)?;
    match p.declare(key, cx.type_attr(body)) {
        // MLIR fails here without a message.
        Err(first) if first.is_exact() && body.is_exact() => {
            p.fail_at(start, format_args!("struct '{name}' is already defined with a different body"))
        }
        _ => Ok(ty),
    }
}

/// From the `(` to the `>`, as a literal struct.
fn parse_body(p: &mut Parser<'_>) -> Parsed<Type> {
    const LACKS_OFFSET: &str = "offset specification must be given for all members";
    let (cx, start) = (p.cx, p.range());
    let [mut members, mut offsets, mut of_members, mut own] = [const { Vec::new() }; 4];
    p.expect(Tok::LParen)?;
    if !(p.eat(Tok::RParen) && p.eat(Tok::Greater)) {
        p.list(Brackets::None, |p| {
            members.push(cx.type_attr(p.ty()?));
            let mut decorations = Vec::new();
            if p.eat(Tok::LSquare) {
                let (place, has_offset) = (p.range(), p.at_integer_value());
                if has_offset {
                    offsets.push(cx.integer_attr(p.sized_integer(32, false)?, Type::I64));
                    if offsets.len() != members.len() {
                        return p.fail_at(place, LACKS_OFFSET);
                    }
                }
                if !p.eat(Tok::RSquare) {
                    if has_offset {
                        p.expect(Tok::Comma)?;
                    }
                    decorations = parse_decorations(p)?;
                    p.expect(Tok::RSquare)?;
                }
            }
            of_members.push(cx.array_attr(decorations));
            Ok(())
        })?;
        if !offsets.is_empty() && offsets.len() != members.len() {
            return p.fail_at(start, LACKS_OFFSET);
        }
        p.expect(Tok::RParen)?;
        if p.eat(Tok::Comma) {
            own = parse_decorations(p)?;
        }
        p.expect(Tok::Greater)?;
    }
    let lists = [members, offsets, of_members, own].map(|list| Some(cx.array_attr(list)));
    Ok(cx.dialect_type(def_name!("spirv.struct"), &lists))
}

/// `ColMajor, MatrixStride=16`. They are sorted, as their order does not tell types apart.
fn parse_decorations(p: &mut Parser<'_>) -> Parsed<Vec<Attr>> {
    let cx = p.cx;
    let mut pairs = p.collect(Brackets::None, |p| {
        let kind = enums::property(p, def_name!("spirv.decoration"))?;
        Ok([kind, if p.eat(Tok::Equal) { p.attr()? } else { Attr::UNIT }])
    })?;
    pairs.sort_by_key(|[kind, _]| kind.as_enum(cx));
    Ok(pairs.into_iter().map(|pair| cx.array_attr(pair)).collect())
}

pub(super) fn print(syntax: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let ty = cx.dialect_type(def_name!("spirv.struct"), params);
    out.write_str("<")?;
    if let [Some(name)] = params {
        out.write_str(name.as_str(cx).unwrap_or_default())?;
        if is_being_printed(ty) {
            return out.write_str(">");
        }
        out.write_str(", ")?;
    }
    while_printing(ty, || print_body(syntax, cx, body(cx, ty).unwrap_or_default(), out))
}

fn print_body(syntax: &Syntax, cx: &Context, body: [&[Attr]; 4], out: &mut Formatter<'_>) -> fmt::Result {
    let [members, offsets, of_members, own] = body;
    out.write_str("(")?;
    for (index, (member, decorations)) in members.iter().zip(of_members).enumerate() {
        write!(out, "{}{}", if index == 0 { "" } else { ", " }, member.show(cx))?;
        let offset = offsets.get(index).and_then(|offset| offset.as_int(cx));
        let decorations = decorations.as_array(cx).unwrap_or_default();
        offset.iter().try_for_each(|offset| write!(out, " [{offset}"))?;
        print_decorations(syntax, cx, if offset.is_some() { ", " } else { " [" }, decorations, out)?;
        if offset.is_some() || !decorations.is_empty() {
            out.write_str("]")?;
        }
    }
    out.write_str(")")?;
    print_decorations(syntax, cx, ", ", own, out)?;
    out.write_str(">")
}

fn print_decorations(syntax: &Syntax, cx: &Context, lead: &str, list: &[Attr], out: &mut Formatter<'_>) -> fmt::Result {
    for (index, pair) in list.iter().enumerate() {
        let Some(&[kind, value]) = pair.as_array(cx) else { continue };
        write!(out, "{}{}", if index == 0 { lead } else { ", " }, enums::show(cx, kind))?;
        if value != Attr::UNIT {
            out.write_str("=")?;
            syntax.write_attr_with(cx, value, TypeSuffix::Never, out)?;
        }
    }
    Ok(())
}
