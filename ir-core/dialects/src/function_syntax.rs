//! The syntax that functions and calls of many dialects share.

use ir::{Attr, Checked, Op, Type};
use syntax::{Argument, Brackets, OpState, Parsed, Parser, Printer, RegionStyle, Tok, Types};

use crate::form_parts::parse_name;

/// The inputs and results of a function whose `function_type` is a builtin one.
pub(crate) fn signature_of(function: Op<'_>) -> Option<(&[Type], &[Type])> {
    function.type_attr("function_type")?.as_function(function.cx())
}

/// Types that may each be followed by a dictionary.
#[derive(Default)]
pub(crate) struct TypesWithAttrs {
    pub types: Types,
    pub attrs: Vec<Option<Attr>>,
}

impl TypesWithAttrs {
    /// `(type {attrs}, type)`.
    pub fn parse(p: &mut Parser<'_>) -> Parsed<Self> {
        let mut list = Self::default();
        p.list(Brackets::Paren, |p| {
            list.types.push(p.ty()?);
            list.attrs.push(p.optional_dictionary()?);
            Ok(())
        })?;
        Ok(list)
    }

    /// An optional `-> type` or `-> (type {attrs}, type)`.
    pub fn parse_results(p: &mut Parser<'_>) -> Parsed<Self> {
        match p.eat(Tok::Arrow) {
            true if p.at(Tok::LParen) => Self::parse(p),
            true => Ok(Self { types: [p.ty()?].into_iter().collect(), attrs: Vec::new() }),
            false => Ok(Self::default()),
        }
    }
}

/// Adds `arg_attrs` or `res_attrs`, unless all of the dictionaries are empty.
pub(crate) fn add_slot_attrs<'a>(
    p: &mut Parser<'a>,
    op: &mut OpState<'a>,
    name: &'a str,
    dictionaries: impl Iterator<Item = Option<Attr>> + Clone,
) {
    let cx = p.cx;
    if dictionaries
        .clone()
        .flatten()
        .any(|entries| entries.as_dictionary(cx).is_some_and(|entries| !entries.is_empty()))
    {
        let empty = cx.dictionary_attr([]);
        p.add_attr(op, name, cx.array_attr(dictionaries.map(|entries| entries.unwrap_or(empty))));
    }
}

pub(crate) struct FunctionSignature {
    pub arguments: Vec<Argument>,
    pub is_variadic: bool,
    pub results: TypesWithAttrs,
}

impl FunctionSignature {
    /// `(%a: type {attrs}, ...) -> results`. Either all arguments are named or none is.
    pub fn parse(p: &mut Parser<'_>, may_be_variadic: bool) -> Parsed<Self> {
        let (mut arguments, mut is_variadic) = (Vec::<Argument>::new(), false);
        p.list(Brackets::Paren, |p| {
            if is_variadic {
                return p.fail("variadic arguments must be in the end of the argument list");
            }
            is_variadic = may_be_variadic && p.eat(Tok::Ellipsis);
            if !is_variadic {
                arguments.push(argument(p, arguments.last().map(|last| last.name.is_written()))?);
            }
            Ok(())
        })?;
        Ok(Self { arguments, is_variadic, results: TypesWithAttrs::parse_results(p)? })
    }

    pub fn input_types(&self) -> Types {
        self.arguments.iter().map(|argument| argument.ty).collect()
    }

    /// Adds `function_type`, as a builtin one.
    pub fn add_type<'a>(&self, p: &mut Parser<'a>, op: &mut OpState<'a>) {
        let ty = p.cx.function_type(&self.input_types(), &self.results.types);
        p.add_attr(op, "function_type", p.cx.type_attr(ty));
    }

    /// Adds `arg_attrs` and `res_attrs` where they are needed.
    pub fn add_attrs<'a>(&self, p: &mut Parser<'a>, op: &mut OpState<'a>) {
        add_slot_attrs(p, op, "arg_attrs", self.arguments.iter().map(|argument| argument.attrs));
        add_slot_attrs(p, op, "res_attrs", self.results.attrs.iter().copied());
    }

    /// Adds the body, or an empty region if there is none.
    pub fn parse_body<'a>(&self, p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
        let start = p.range();
        let region = match p.optional_region(&self.arguments)? {
            Some(body) if p.region_blocks(body).len() == 0 => {
                return p.fail_at(start, "expected non-empty function body");
            }
            Some(body) => body,
            None => p.empty_region(),
        };
        op.add_region(region);
        Ok(())
    }
}

fn argument(p: &mut Parser<'_>, are_named: Option<bool>) -> Parsed<Argument> {
    let start = p.range();
    if p.at(Tok::Value) {
        let argument = p.argument_with(true, true)?;
        return if are_named == Some(false) {
            p.fail_at(start, "expected type instead of SSA identifier")
        } else {
            Ok(argument)
        };
    }
    if are_named == Some(true) {
        return p.fail("expected SSA identifier");
    }
    Ok(Argument {
        name: ir::ValueName::NONE,
        ty: p.ty()?,
        attrs: p.optional_dictionary()?,
        location: p.trailing_location()?,
    })
}

/// An optional `public`, `private` or `nested`, as a string.
pub(crate) fn optional_visibility(p: &mut Parser<'_>) -> Option<Attr> {
    ["public", "private", "nested"]
        .into_iter()
        .find(|keyword| p.eat_keyword(keyword))
        .map(|word| p.cx.string_attr(word))
}

/// An optional `public`, `private` or `nested`, as `sym_visibility`.
pub(crate) fn parse_visibility<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) {
    if let Some(visibility) = optional_visibility(p) {
        p.add_attr(op, "sym_visibility", visibility);
    }
}

/// `private @name(%a: i32) -> i32 attributes {...} {...}`, the form of `func.func` and of many ops like it.
pub(crate) fn parse_function<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_visibility(p, op);
    parse_name(p, op)?;
    let signature = FunctionSignature::parse(p, false)?;
    signature.add_type(p, op);

    let (start, implied) = (p.range(), op.new.attrs.len());
    p.optional_attr_dict_with_keyword(op)?;
    let is_written = |name: &&str| op.new.attrs[implied..].iter().any(|(written, _)| written.text(p.cx) == *name);
    if let Some(name) = ["sym_visibility", "sym_name", "function_type"].into_iter().find(is_written) {
        let fault = "is an inferred attribute and should not be specified in the explicit attribute dictionary";
        return p.fail_at(start, format_args!("'{name}' {fault}"));
    }
    signature.add_attrs(p, op);
    signature.parse_body(p, op)
}

/// The dictionary of one argument or result, with a blank before it, unless it is empty.
pub(crate) fn print_slot_attrs<'a>(p: &mut Printer<'a>, op: Op<'a>, list: &str, index: usize) {
    let entries = op.array_attr(list).and_then(|list| list.get(index)?.as_dictionary(op.cx()));
    p.entries(" ", entries.unwrap_or_default().iter().copied(), "");
}

/// What [`FunctionSignature::parse`] reads. Arguments are named if the op has a body.
pub(crate) fn print_signature<'a>(
    p: &mut Printer<'a>,
    op: Op<'a>,
    inputs: &[Type],
    is_variadic: bool,
    results: &[Type],
) -> Checked {
    p.text("(");
    p.try_list(inputs.iter().enumerate(), |p, (index, &ty)| {
        match op.body() {
            Some(body) => p.argument(body.argument(index)?),
            None => p.ty(ty),
        }
        print_slot_attrs(p, op, "arg_attrs", index);
        Some(())
    })?;
    if is_variadic {
        p.text(if inputs.is_empty() { "..." } else { ", ..." });
    }
    p.text(")");
    print_results(p, op, results);
    Some(())
}

/// `(type {attrs}, type) -> results` of a call, which shows its arrow even if it has no results.
pub(crate) fn print_call_signature<'a>(p: &mut Printer<'a>, op: Op<'a>, inputs: impl Iterator<Item = Type>) {
    p.text("(");
    p.list(inputs.enumerate(), |p, (index, ty)| {
        p.ty(ty);
        print_slot_attrs(p, op, "arg_attrs", index);
    });
    p.text(")");
    match op.results().types().collect::<Types>() {
        results if results.is_empty() => p.text(" -> ()"),
        results => print_results(p, op, &results),
    }
}

/// What [`TypesWithAttrs::parse_results`] reads, with the dictionaries in `res_attrs`.
pub(crate) fn print_results<'a>(p: &mut Printer<'a>, op: Op<'a>, results: &[Type]) {
    if !op.has_attr("res_attrs") {
        return p.optional_arrow_types(results.iter().copied());
    }
    p.text(" -> (");
    p.list(results.iter().enumerate(), |p, (index, &ty)| {
        p.ty(ty);
        print_slot_attrs(p, op, "res_attrs", index);
    });
    p.text(")");
}

/// What [`FunctionSignature::parse_body`] reads, with a blank before it.
pub(crate) fn print_body<'a>(p: &mut Printer<'a>, op: Op<'a>) {
    if let Some(body) = op.region_at(0).filter(|body| !body.is_empty()) {
        p.text(" ");
        p.region(body, RegionStyle::BLOCK_IMPLIED.without_entry_arguments());
    }
}

/// What [`parse_function`] reads.
pub(crate) fn print_function<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    if let Some(visibility) = op.str_attr("sym_visibility") {
        p.write(format_args!("{visibility} "));
    }
    p.symbol_name(op.attr("sym_name")?);
    let (inputs, results) = signature_of(op)?;
    print_signature(p, op, inputs, false, results)?;
    p.attr_dict_with_keyword(op, &["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"]);
    print_body(p, op);
    Some(())
}
