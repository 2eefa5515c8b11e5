//! The hand-written parts of the attributes of `llvm`.

use std::fmt::{self, Display, Formatter};

use ir::spec::{Class, ParamKind};
use ir::{Attr, AttrKind, Context, Type, def_name};
use num_bigint::BigInt;
use syntax::{Brackets, Hooks, ParseParam, Parsed, Parser, Syntax, Tok};

use super::dwarf;
use crate::attr_classes::big_integer_attr;
use crate::def_syntax::write_list;
use crate::params::list_at;
use crate::requirements::require;

pub(super) fn register(hooks: &mut Hooks) {
    let (tag, encoding): (ParseParam, ParseParam) = (|p| dwarf::TAGS.parse(p), |p| dwarf::ENCODINGS.parse(p));
    let names: [(_, _, ParseParam); 10] = [
        ("llvm.di_basic_type", "tag", tag),
        ("llvm.di_basic_type", "encoding", encoding),
        ("llvm.di_composite_type", "tag", tag),
        ("llvm.di_derived_type", "tag", tag),
        ("llvm.di_imported_entity", "tag", tag),
        ("llvm.di_string_type", "tag", tag),
        ("llvm.di_string_type", "encoding", encoding),
        ("llvm.di_compile_unit", "sourceLanguage", |p| dwarf::LANGUAGES.parse(p)),
        ("llvm.di_expression_elem", "opcode", |p| dwarf::OPERATIONS.parse(p)),
        ("llvm.di_subroutine_type", "callingConvention", |p| dwarf::CONVENTIONS.parse(p)),
    ];
    for (def, param, parse) in names {
        hooks.def_param(def, param, parse, |_, cx, value, out| write_word(cx, value, out));
    }
    hooks.def_directive("llvm", "ExpressionArg", parse_expression_arguments, print_expression_arguments);
    hooks.def_param("llvm.tbaa_type_desc", "members", parse_members, |syntax, cx, members, out| {
        write!(out, "{{{}}}", syntax::show_param(syntax, cx, &members_kind(), members))
    });
    hooks.parse_attr("llvm.constant_range", parse_range);
    hooks.print_attr("llvm.constant_range", print_range);
    hooks.verify_attr("llvm.alias_scope", verify_alias_scope);
    hooks.verify_attr("llvm.target_features", verify_features);
    hooks.verify_attr("llvm.mlir.module_flag", verify_module_flag);
}

/// A DWARF name or an unsigned number.
fn write_word(cx: &Context, value: Attr, out: &mut Formatter<'_>) -> fmt::Result {
    match value.as_str(cx) {
        Some(name) => out.write_str(name),
        None => value.as_int(cx).unwrap_or_default().cast_unsigned().fmt(out),
    }
}

fn parse_expression_arguments(p: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parsed {
    let (cx, mut is_first) = (p.cx, true);
    let [Some(opcode), list] = arguments else { return p.give_up() };
    let converts = opcode.as_str(cx) == Some("DW_OP_LLVM_convert");
    let items = p.collect(Brackets::None, |p| {
        if std::mem::take(&mut is_first) || !converts || !p.at(Tok::Word) {
            return Ok(cx.integer_attr(p.sized_integer(64, false)?, Type::I64));
        }
        match p.bump() {
            name if dwarf::ENCODINGS.has(name) => Ok(cx.string_attr(name)),
            name => p.fail(format_args!("encountered unknown attribute encoding \"{name}\"")),
        }
    })?;
    *list = Some(cx.array_attr(items));
    Ok(())
}

fn print_expression_arguments(
    _: &Syntax,
    cx: &Context,
    arguments: &[Option<Attr>],
    out: &mut Formatter<'_>,
) -> fmt::Result {
    let items = arguments.last().and_then(|list| (*list)?.as_array(cx)).unwrap_or_default();
    write_list(items.iter().map(|&item| fmt::from_fn(move |out| write_word(cx, item, out))), out)
}

fn members_kind() -> ParamKind {
    ParamKind::Array(ParamKind::Attr(Some(Class::Def("llvm.tbaa_member".to_owned()))).into())
}

fn parse_members(p: &mut Parser<'_>) -> Parsed<Attr> {
    p.expect(Tok::LBrace)?;
    let members = p.param(&members_kind())?;
    p.expect(Tok::RBrace).map(|()| members)
}

/// `<i32, 0, 12>`. The bounds are held as signed numbers, and the width as a third parameter.
fn parse_range(p: &mut Parser<'_>, _: Option<Type>) -> Parsed<Attr> {
    let cx = p.cx;
    p.expect(Tok::Less)?;
    let Some(width) = p.type_of_class(&Class::Builtin("IntegerType".to_owned()))?.integer_width(cx) else {
        return p.give_up();
    };
    let mut bound = || {
        p.expect(Tok::Comma)?;
        let mut value = p.big_integer()?;
        if value.bits() >= width.into() {
            let half = (BigInt::from(1) << width) >> 1;
            value = ((value + &half) & ((BigInt::from(1) << width) - 1)) - half;
        }
        Ok(Some(big_integer_attr(cx, value, Type::I64)))
    };
    let params = [bound()?, bound()?, Some(cx.type_attr(cx.integer_type(width)))];
    p.expect(Tok::Greater)?;
    Ok(cx.dialect_attr(def_name!("llvm.constant_range"), &params))
}

fn print_range(syntax: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let &[Some(lower), Some(upper), Some(ty)] = params else { return Ok(()) };
    let [lower, upper] = [lower, upper].map(|bound| syntax::show_param(syntax, cx, &ParamKind::BigInt, bound));
    write!(out, "<{}, {lower}, {upper}>", ty.show(cx))
}

fn verify_alias_scope(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let Some(Some(id)) = params.first() else { return Ok(()) };
    let is_valid = !id.is_exact() || matches!(id.kind(cx), AttrKind::String { .. } | AttrKind::Distinct { .. });
    // The misspelling is MLIR's.
    require(is_valid, "id of an alias scope must be a StringAttr or a DistrinctAttr")
}

fn verify_features(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let features = list_at(cx, params, 0);
    features.iter().filter_map(|feature| feature.as_bytes(cx)).try_for_each(|feature| {
        require(!feature.is_empty(), "target features can not be null or empty")?;
        require(matches!(feature, [b'+' | b'-', ..]), "target features must start with '+' or '-'")?;
        require(!feature.contains(&b','), "target features can not contain ','")
    })
}

fn verify_module_flag(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let &[_, Some(key), Some(value)] = params else { return Ok(()) };
    match (key.as_str(cx), value.kind(cx)) {
        _ if !key.is_exact() || !value.is_exact() => Ok(()),
        (Some("CG Profile"), _) => require(
            value
                .as_array(cx)
                .is_some_and(|items| items.iter().all(|item| item.is(cx, def_name!("llvm.cgprofile_entry")))),
            "'CG Profile' key expects an array of '#llvm.cgprofile_entry'",
        ),
        (Some("ProfileSummary"), _) => require(
            value.is(cx, def_name!("llvm.profile_summary")),
            "'ProfileSummary' key expects a '#llvm.profile_summary' attribute",
        ),
        (_, AttrKind::Integer { .. } | AttrKind::BigInteger { .. } | AttrKind::String { .. }) => Ok(()),
        _ => Err(format!("only integer and string values are currently supported for unknown key '{}'", key.show(cx))),
    }
}
