//! The attributes of `spirv` that ODS lacks. Their parameters are in the order in which they are written.

use std::fmt::{self, Formatter};

use ir::{Attr, Context, DefName, Type, def_name};
use syntax::{Brackets, Hooks, Parsed, Parser, Syntax, Tok};

use super::enums;
use crate::def_syntax::{in_angles, refuse_mnemonic};
use crate::enum_attrs::keyword_of;
use crate::form_parts::attr_of_def;
use crate::params::param_at;

/// What MLIR holds for a device's id that is not written.
const UNKNOWN_DEVICE: i64 = 0x7FFF_FFFF;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_attr("spirv.vce", |p, ty| untyped(p, ty, triple));
    hooks.print_attr("spirv.vce", print_triple);
    hooks.parse_attr("spirv.target_env", |p, ty| untyped(p, ty, target));
    hooks.print_attr("spirv.target_env", print_target);
    hooks.parse_attr("spirv.interface_var_abi", |p, ty| untyped(p, ty, interface_variable));
    hooks.print_attr("spirv.interface_var_abi", print_interface_variable);
    hooks.parse_other_attrs("spirv", |p, _| refuse_mnemonic(p, "unknown SPIR-V attribute kind: "));
}

/// The version that a `#spirv.target_env` names, such as `v1.3`.
pub(super) fn target_version(cx: &Context, target: Attr) -> Option<&str> {
    let triple = param_at(target.params_of(cx, def_name!("spirv.target_env"))?, 0)?;
    keyword_of(cx, param_at(&triple.instance(cx)?.params, 0)?)
}

pub(super) fn names_storage_class(cx: &Context, interface_variable: Attr) -> bool {
    matches!(interface_variable.params_of(cx, def_name!("spirv.interface_var_abi")), Some([_, _, Some(_)]))
}

fn untyped(p: &mut Parser<'_>, ty: Option<Type>, body: fn(&mut Parser<'_>) -> Parsed<Attr>) -> Parsed<Attr> {
    if ty.is_some() { p.fail("unexpected type") } else { in_angles(p, body) }
}

/// `v1.0, [Shader], [SPV_KHR_8bit_storage]`.
fn triple(p: &mut Parser<'_>) -> Parsed<Attr> {
    let (cx, version) = (p.cx, enums::known(p, def_name!("spirv.version"), "version")?);
    let mut list = |def, noun| {
        p.expect(Tok::Comma)?;
        p.collect(Brackets::Square, |p| enums::known(p, def, noun)).map(|cases| Some(cx.array_attr(cases)))
    };
    let capabilities = list(def_name!("spirv.capability"), "capability")?;
    let extensions = list(def_name!("spirv.ext"), "extension")?;
    Ok(cx.dialect_attr(def_name!("spirv.vce"), &[Some(version), capabilities, extensions]))
}

fn print_triple(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let &[Some(version), Some(capabilities), Some(extensions)] = params else { return Ok(()) };
    let [capabilities, extensions] = [capabilities, extensions].map(|list| {
        let cases = list.as_array(cx).unwrap_or_default().iter().filter_map(|&case| keyword_of(cx, case));
        cases.collect::<Vec<_>>().join(", ")
    });
    write!(out, "<{}, [{capabilities}], [{extensions}]>", enums::show(cx, version))
}

/// `#spirv.vce<...>, api=Vulkan, AMD:DiscreteGPU:7, #spirv.resource_limits<...>`.
fn target(p: &mut Parser<'_>) -> Parsed<Attr> {
    let cx = p.cx;
    let triple = attr_of_def(p, def_name!("spirv.vce"))?;
    p.expect(Tok::Comma)?;
    let [mut api, mut vendor, mut kind, mut id] = [None; 4];
    if p.eat_keyword("api") {
        p.expect(Tok::Equal)?;
        api = unless_unknown(p, def_name!("spirv.client_api"), "client API")?;
        p.expect(Tok::Comma)?;
    }
    if p.at(Tok::Word) {
        vendor = unless_unknown(p, def_name!("spirv.vendor"), "vendor")?;
        if p.eat(Tok::Colon) {
            kind = unless_unknown(p, def_name!("spirv.device_type"), "device type")?;
            if p.eat(Tok::Colon) {
                let number = p.sized_integer(32, false)?;
                id = (number != UNKNOWN_DEVICE).then(|| cx.integer_attr(number, Type::I64));
            }
        }
        p.expect(Tok::Comma)?;
    }
    let limits = attr_of_def(p, def_name!("spirv.resource_limits"))?;
    Ok(cx.dialect_attr(def_name!("spirv.target_env"), &[Some(triple), api, vendor, kind, id, Some(limits)]))
}

/// The case `Unknown` is the same as none.
fn unless_unknown(p: &mut Parser<'_>, def: DefName, noun: &str) -> Parsed<Option<Attr>> {
    if p.eat_keyword("Unknown") { Ok(None) } else { enums::known(p, def, noun).map(Some) }
}

fn print_target(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let &[Some(triple), api, vendor, kind, id, Some(limits)] = params else { return Ok(()) };
    write!(out, "<{}", triple.show(cx))?;
    api.iter().try_for_each(|&api| write!(out, ", api={}", enums::show(cx, api)))?;
    for (separator, part) in [", ", ":", ":"].into_iter().zip([vendor, kind, id].into_iter().map_while(|part| part)) {
        match part.as_int(cx) {
            Some(id) => write!(out, "{separator}{id}")?,
            None => write!(out, "{separator}{}", enums::show(cx, part))?,
        }
    }
    write!(out, ", {}>", limits.show(cx))
}

/// `(0, 1), Uniform`.
fn interface_variable(p: &mut Parser<'_>) -> Parsed<Attr> {
    let mut number = |before, noun| {
        p.expect(before)?;
        if !p.at_integer_value() {
            return p.fail(format_args!("missing {noun}"));
        }
        Ok(Some(p.cx.integer_attr(p.sized_integer(32, false)?, Type::I64)))
    };
    let (set, binding) = (number(Tok::LParen, "descriptor set")?, number(Tok::Comma, "binding")?);
    p.expect(Tok::RParen)?;
    let storage = p.eat(Tok::Comma).then(|| enums::known(p, def_name!("spirv.storage_class"), "storage class"));
    Ok(p.cx.dialect_attr(def_name!("spirv.interface_var_abi"), &[set, binding, storage.transpose()?]))
}

fn print_interface_variable(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let &[Some(set), Some(binding), storage] = params else { return Ok(()) };
    let [set, binding] = [set, binding].map(|number| number.as_int(cx).unwrap_or_default());
    write!(out, "<({set}, {binding})")?;
    storage.iter().try_for_each(|&storage| write!(out, ", {}", enums::show(cx, storage)))?;
    out.write_str(">")
}
