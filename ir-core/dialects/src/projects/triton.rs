//! Triton's `tt`, `ttg` and `ttng` dialects.

use std::fmt::{self, Formatter};

use ir::spec::{Datum, DefSpec, NativeFn, ParamKind, ParamSpec};
use ir::{Attr, Context, DefName, Type};
use syntax::{Brackets, Directive, OpState, Parsed, Parser, Slot, Slots, Syntax, Tok};

use super::{Known, by_directive, integers_in, keyed, leniently, show, want};
use crate::def_syntax::{print_shaped, show_dimensions};
use crate::natives::of_type;
use crate::params::integer_array;
use crate::{Hooks, function_syntax};

pub(super) const KNOWN: Known = Known { register, def_format, op_format: |_| None, adapt_parameter };

const GLOBAL_MEMORY: i64 = 1;

fn register(hooks: &mut Hooks, dialect: &'static str) {
    keyed::register(hooks, dialect);
    let syntax = &mut hooks.syntax;
    syntax.def_directive(dialect, "KnownPointer", pointer, print_pointer);
    syntax.def_directive(dialect, "KnownTensorDescriptor", tensor_descriptor, print_shaped);
    syntax.def_directive(dialect, "KnownMemoryDescriptor", memory_descriptor, print_memory_descriptor);
    syntax.def_directive(dialect, "KnownLinearLayout", linear_layout, print_linear_layout);
    for def in ["ttng.tensor_memory_encoding", "ttng.tensor_memory_scales_encoding"] {
        syntax.def_param(def, "CGALayout", |p| p.attr(), |_, cx, bases, out| write!(out, "{}", bases.show(cx)));
    }
    syntax.directive(dialect, Directive::new("Token", &[Slot::Operand, Slot::Type], token));
    syntax.directive(dialect, Directive::new("BarriersAndPreds", &[Slot::Operand; 2], barriers));
    syntax.directive(dialect, Directive::new("Offsets", &[Slot::Attr], offsets));
    if dialect == "tt" {
        syntax.parse_op(["tt.func"], function);
        syntax.print_op(["tt.func"], function_syntax::print_function);
        hooks.natives.extend_from_slice(NATIVES);
    }
}

/// A bare C++ name has the namespace of the dialect that uses it.
const NATIVES: &[(&str, NativeFn)] = &[
    ("triton::getPointeeType", pointee_type),
    ("triton::gpu::getPointeeType", pointee_type),
    ("triton::amdgpu::getPointeeType", pointee_type),
    ("triton::instrument::getPointeeType", pointee_type),
];

fn def_format(def: &DefSpec) -> Option<String> {
    let memory = ["shape", "elementType", "encoding", "memorySpace", "mutableMemory", "allocShape"];
    let has_numbered_space = matches!(def.parameters.last()?.kind, ParamKind::Int { .. });
    (by_directive(def, "KnownPointer", &["pointeeType", "addressSpace"]).filter(|_| has_numbered_space))
        .or_else(|| by_directive(def, "KnownTensorDescriptor", &["shape", "elementType", "sharedLayout"]))
        .or_else(|| by_directive(def, "KnownMemoryDescriptor", &memory))
        .or_else(|| by_directive(def, "KnownLinearLayout", &["linearLayout"]))
        .or_else(|| keyed::layout_format(def).filter(|_| def.class_name.ends_with("EncodingAttr")))
}

/// The spread over thread blocks is held as its list of bases, and the default has none.
fn adapt_parameter(parameter: &mut ParamSpec) {
    if parameter.name == "CGALayout" {
        (parameter.kind, parameter.default) = (ParamKind::Array(Box::default()), None);
    }
}

fn function<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    if op.info.traits.contains(ir::Traits::FUNCTION) { function_syntax::parse_function(p, op) } else { p.give_up() }
}

/// `<f32>` or `<f32, 3>`.
fn pointer(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    want(p, Tok::Less)?;
    parameters[0] = Some(p.cx.type_attr(p.ty()?));
    let space = if p.eat(Tok::Comma) { leniently(p, Parser::integer)? } else { GLOBAL_MEMORY };
    parameters[1] = Some(p.cx.integer_attr(space, Type::I64));
    want(p, Tok::Greater)
}

fn print_pointer(_: &Syntax, cx: &Context, parameters: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    match parameters[1].and_then(|space| space.as_int(cx)) {
        Some(GLOBAL_MEMORY) | None => write!(out, "<{}>", show(cx, parameters[0])),
        Some(space) => write!(out, "<{}, {space}>", show(cx, parameters[0])),
    }
}

/// `<4x8xf32`, for the first two parameters.
fn shape_and_element(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    want(p, Tok::Less)?;
    parameters[0] = Some(integer_array(p.cx, leniently(p, |p| p.dimension_list(false, true))?));
    parameters[1] = Some(p.cx.type_attr(p.ty()?));
    Ok(())
}

fn dimensions(cx: &Context, shape: Option<Attr>) -> String {
    show_dimensions(&integers_in(cx, shape)).to_string()
}

/// `<4x8xf32>` or `<4x8xf32, #layout>`.
fn tensor_descriptor(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    shape_and_element(p, parameters)?;
    if p.eat(Tok::Comma) {
        parameters[2] = Some(p.attr()?);
    }
    want(p, Tok::Greater)
}

/// `<4x8xf32, #layout, #space, mutable, 2x4x8>`. The last is the shape of the allocation, if that is another.
fn memory_descriptor(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    shape_and_element(p, parameters)?;
    for parameter in &mut parameters[2..4] {
        want(p, Tok::Comma)?;
        *parameter = Some(p.attr()?);
    }
    let has_more = p.eat(Tok::Comma);
    let is_mutable = has_more && p.eat_keyword("mutable");
    (parameters[4], parameters[5]) = (Some(Attr::bool(is_mutable)), parameters[0]);
    if has_more && (!is_mutable || p.eat(Tok::Comma)) {
        parameters[5] = Some(integer_array(p.cx, leniently(p, |p| p.dimension_list(false, false))?));
    }
    want(p, Tok::Greater)
}

fn print_memory_descriptor(_: &Syntax, cx: &Context, parameters: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    let [element, layout, space] = [1, 2, 3].map(|index| show(cx, parameters[index]));
    write!(out, "<{}{element}, {layout}, {space}", dimensions(cx, parameters[0]))?;
    if parameters[4] == Some(Attr::TRUE) {
        out.write_str(", mutable")?;
    }
    if parameters[5] != parameters[0] {
        write!(out, ", {}", dimensions(cx, parameters[5]).trim_end_matches('x'))?;
    }
    out.write_str(">")
}

const LINEAR_INPUTS: [&str; 4] = ["register", "lane", "warp", "block"];

/// `<{register = [[0, 1]], lane = [], warp = [], block = []}>`, which is held as that dictionary.
fn linear_layout(p: &mut Parser<'_>, parameters: &mut [Option<Attr>]) -> Parsed {
    want(p, Tok::Less)?;
    let cx = p.cx;
    let has_only_inputs = |bases: &Attr| {
        bases.as_dictionary(cx).is_some_and(|entries| entries.len() == LINEAR_INPUTS.len())
            && LINEAR_INPUTS.iter().all(|input| bases.entry(cx, input).is_some())
    };
    parameters[0] = p.optional_dictionary()?.filter(has_only_inputs);
    if parameters[0].is_some() { want(p, Tok::Greater) } else { p.give_up() }
}

fn print_linear_layout(_: &Syntax, cx: &Context, parameters: &[Option<Attr>], out: &mut Formatter) -> fmt::Result {
    let entry = |input| format!("{input} = {}", show(cx, parameters[0].and_then(|bases| bases.entry(cx, input))));
    write!(out, "<{{{}}}>", LINEAR_INPUTS.map(entry).join(", "))
}

/// `[%dependency]` or `[]`, either of which gives the op a token as a result, or nothing.
fn token<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if !p.eat(Tok::LSquare) {
        return Ok(());
    }
    let def = DefName::new("ttg.async.token");
    slots.types(1).push(p.cx.registry.type_def(def).map_or(Type::UNKNOWN, |_| p.cx.dialect_type(def, &[])));
    slots.operands(0).extend(p.optional_operand()?);
    want(p, Tok::RSquare)
}

/// `, %barrier[%predicate]`, any number of times.
fn barriers<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    while p.eat(Tok::Comma) {
        slots.operands(0).push(leniently(p, Parser::operand)?);
        want(p, Tok::LSquare)?;
        slots.operands(1).push(leniently(p, Parser::operand)?);
        want(p, Tok::RSquare)?;
    }
    Ok(())
}

fn offsets<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let ir::spec::AttrKind::DenseArray(element) = &slots.attr_spec(0).constraint.kind else { return p.give_up() };
    let element = element.transform_type(p.cx, Type::NONE);
    let values = leniently(p, |p| p.collect(Brackets::None, |p| p.sized_integer(32, true)))?;
    slots.set_attr(0, p.cx.dense_array_attr(element, values));
    Ok(())
}

/// What a load gives, from a pointer or from a tensor of them.
fn pointee_type<'a>(cx: &'a Context, arguments: &[Datum<'a>]) -> Datum<'a> {
    of_type(arguments, |ty| {
        let pointee = ty.element_or_self(cx).param(cx, "pointeeType")?.as_type(cx)?;
        Some(if ty.is_tensor(cx) { ty.with_element(cx, pointee) } else { pointee })
    })
}
