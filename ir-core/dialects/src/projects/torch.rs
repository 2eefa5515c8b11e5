//! torch-mlir's `torch` dialect.

use std::fmt::{self, Formatter};

use ir::spec::{Datum, DefSpec, OpSpec, ParamKind};
use ir::{Attr, Context, DefName, Type};
use syntax::{OpState, Parsed, Parser, Syntax, Tok, show_type_body};

use super::{Known, by_directive, leniently, show, show_sizes, sizes, want, want_keyword, want_parts};
use crate::Hooks;
use crate::natives::of_type;

pub(super) const KNOWN: Known = Known { register, def_format, op_format, adapt_parameter: |_| () };

const UNKNOWN_SIZE: i64 = -1;

fn register(hooks: &mut Hooks, dialect: &'static str) {
    hooks.syntax.def_directive(dialect, "KnownTensor", tensor, print_tensor);
    hooks.syntax.def_directive(dialect, "KnownContained", contained, print_contained);
    hooks.syntax.def_directive(dialect, "KnownMembers", members, print_members);
    hooks.syntax.parse_op(["torch.constant.int"], constant_int);
    hooks.syntax.parse_op(["torch.prim.If"], prim_if);
    hooks.syntax.parse_op(["torch.initialize.global_slots"], global_slots);
    hooks.natives.push(("torch::Torch::BaseTensorType", is_tensor));
    hooks.natives.push(("torch::Torch::ValueTensorType::getWithoutValueSemantics", |cx, it| {
        same_tensor_as(cx, it, "torch.vtensor", "torch.tensor")
    }));
    hooks.natives.push(("torch::Torch::NonValueTensorType::getWithValueSemantics", |cx, it| {
        same_tensor_as(cx, it, "torch.tensor", "torch.vtensor")
    }));
}

fn def_format(def: &DefSpec) -> Option<String> {
    let names: Vec<&str> = def.parameters.iter().map(|parameter| &*parameter.name).collect();
    match names[..] {
        ["optionalSizes", "optionalDtype"] | ["optionalSizes", "optionalDtype", "optionalSparsity"] => {
            by_directive(def, "KnownTensor", &names)
        }
        ["containedType"] | ["keyType", "valueType"] => by_directive(def, "KnownContained", &names),
        ["containedTypes"] => by_directive(def, "KnownMembers", &names),
        ["className"] if def.parameters[0].kind == ParamKind::String => Some("`<` $className `>`".into()),
        _ => None,
    }
}

/// The ops that are generated from PyTorch's registry share one form.
fn op_format(op: &OpSpec) -> Option<String> {
    if op.name == "torch.bind_symbolic_shape" {
        return Some(
            "$operand `,` `[` $shape_symbols `]` `,` $shape_expressions attr-dict `:` qualified(type($operand))".into(),
        );
    }
    let is_generated = op.origin.as_ref()?.file.ends_with("GeneratedTorchOps.td");
    let is_plain = op.attributes.is_empty() && op.operands.iter().chain(&op.results).all(|it| !it.arity.is_variable());
    let operands: Vec<String> = op.operands.iter().map(|operand| format!("${}", operand.name)).collect();
    let types = [(&op.operands, "type(operands)"), (&op.results, "type(results)")];
    let types: Vec<&str> = types.iter().filter(|(values, _)| !values.is_empty()).map(|(_, text)| *text).collect();
    (is_generated && is_plain).then(|| format!("{} attr-dict `:` {}", operands.join(" `,` "), types.join(" `->` ")))
}

/// Nothing, or `<[2,?],f32>` with perhaps an encoding. `*` and `unk` stand for no sizes and no element type.
fn tensor(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    if !p.eat(Tok::Less) {
        return Ok(());
    }
    if !p.eat(Tok::Star) {
        parameters[0] = Some(sizes(p, UNKNOWN_SIZE)?);
    }
    want(p, Tok::Comma)?;
    if !p.eat_keyword("unk") {
        parameters[1] = Some(p.cx.type_attr(p.ty()?));
    }
    if let Some(encoding) = parameters.get_mut(2).filter(|_| p.eat(Tok::Comma)) {
        *encoding = Some(p.attr()?);
    }
    want(p, Tok::Greater)
}

fn print_tensor(_: &Syntax, cx: &Context, parameters: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    if parameters.iter().all(Option::is_none) {
        return Ok(());
    }
    let sizes = parameters[0].map_or("*".into(), |sizes| show_sizes(cx, Some(sizes), UNKNOWN_SIZE).replace(' ', ""));
    write!(out, "<{sizes},{}", parameters[1].map_or("unk".into(), |element| element.show(cx).to_string()))?;
    parameters[2..].iter().flatten().try_for_each(|encoding| write!(out, ",{}", encoding.show(cx)))?;
    out.write_str(">")
}

/// `<int, list<float>>`: types of this dialect, without their prefix.
fn short_types(p: &mut Parser<'_>) -> Parsed<Vec<Attr>> {
    let (cx, mut types) = (p.cx, Vec::new());
    let defs = cx.registry.dialect("torch").map_or(&[][..], |dialect| &dialect.spec().types);
    want(p, Tok::Less)?;
    while !p.eat(Tok::Greater) {
        if !types.is_empty() {
            want(p, Tok::Comma)?;
        }
        let mnemonic = p.optional_keyword();
        let Some(def) = defs.iter().find(|def| Some(def.mnemonic()) == mnemonic) else { return p.give_up() };
        types.push(cx.type_attr(p.type_body(DefName::new(&def.name))?));
    }
    Ok(types)
}

fn print_short_types(syntax: &Syntax, cx: &Context, types: &[Attr], out: &mut Formatter) -> fmt::Result {
    out.write_str("<")?;
    for (index, &member) in types.iter().enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        let ty = member.as_type(cx).unwrap_or(Type::UNKNOWN);
        match ty.instance(cx).and_then(|instance| instance.def.text().strip_prefix("torch.")) {
            Some(mnemonic) => write!(out, "{mnemonic}{}", show_type_body(syntax, cx, ty))?,
            None => write!(out, "{}", show(cx, Some(member)))?,
        }
    }
    out.write_str(">")
}

fn contained(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    let types = short_types(p)?;
    if types.len() != parameters.len() {
        return p.give_up();
    }
    parameters.iter_mut().zip(types).for_each(|(parameter, ty)| *parameter = Some(ty));
    Ok(())
}

fn print_contained(syntax: &Syntax, cx: &Context, parameters: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    print_short_types(syntax, cx, &parameters.iter().flatten().copied().collect::<Vec<_>>(), out)
}

fn members(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    parameters[0] = Some(p.cx.array_attr(short_types(p)?));
    Ok(())
}

fn print_members(syntax: &Syntax, cx: &Context, parameters: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    print_short_types(syntax, cx, parameters[0].and_then(|list| list.as_array(cx)).unwrap_or_default(), out)
}

fn is_tensor<'a>(cx: &'a Context, arguments: &[Datum<'a>]) -> Datum<'a> {
    of_type(arguments, |ty| {
        let spec = ty.instance(cx).and_then(|instance| cx.registry.type_def(instance.def));
        spec.is_some_and(|spec| spec.class_name.ends_with("TensorType") && spec.name.starts_with("torch."))
    })
}

fn same_tensor_as<'a>(cx: &Context, arguments: &[Datum<'a>], from: &str, to: &str) -> Datum<'a> {
    of_type(arguments, |ty| Some(cx.dialect_type(DefName::new(to), ty.params_of(cx, DefName::new(from))?)))
}

/// The one type that a constraint allows.
fn only_type(cx: &Context, values: &[ir::spec::ValueSpec]) -> Type {
    let builder = values.first().and_then(|value| value.constraint.buildable.as_ref());
    builder.map_or(Type::UNKNOWN, |builder| builder.transform_type(cx, Type::NONE))
}

/// `-1 {attributes}`.
fn constant_int<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    want_parts(p, op, &["value"], 0, 0)?;
    let value = p.cx.integer_attr(leniently(p, Parser::integer)?, Type::I64);
    p.add_attr(op, "value", value);
    op.add_result(only_type(p.cx, &op.info.spec.results));
    p.optional_attr_dict(op)
}

/// `%condition -> (types) {...} else {...} {attributes}`.
fn prim_if<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    want_parts(p, op, &[], 1, 2)?;
    op.add_operand(leniently(p, Parser::operand)?, only_type(p.cx, &op.info.spec.operands));
    want(p, Tok::Arrow)?;
    op.add_results(&p.result_types()?);
    p.add_region(op, &[])?;
    want_keyword(p, "else")?;
    p.add_region(op, &[])?;
    p.optional_attr_dict(op)
}

/// `{attributes} [@slot(%value : type) ...]`.
fn global_slots<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    want_parts(p, op, &["slotSymNames"], 1, 0)?;
    p.optional_attr_dict(op)?;
    want(p, Tok::LSquare)?;
    let (cx, mut slots) = (p.cx, Vec::new());
    while let Some(name) = p.optional_symbol_name() {
        slots.push(cx.symbol_ref_attr(name.as_str(cx).unwrap_or_default()));
        want(p, Tok::LParen)?;
        let value = leniently(p, Parser::operand)?;
        want(p, Tok::Colon)?;
        op.add_operand(value, p.ty()?);
        want(p, Tok::RParen)?;
    }
    p.add_attr(op, "slotSymNames", cx.array_attr(slots));
    want(p, Tok::RSquare)
}
