//! `call`, `invoke` and `call_intrinsic`, and operand bundles.

use ir::{Attr, Checked, Op, TextRange, Type, Values};
use smallvec::SmallVec;
use syntax::{Brackets, Directive, Hooks, OpState, Parsed, Parser, Printer, Slot, Tok, Types, Use};

use super::print_attrs;
use crate::form_parts::{add_form, attr_of_kind, parenthesized, parse_clause, symbol_reference};
use crate::function_syntax::{TypesWithAttrs, add_slot_attrs, print_call_signature};
use crate::llvm::keywords::{CONVENTION, TAIL_CALL};
use crate::llvm::types;

type Uses = SmallVec<[Use; 4]>;

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "llvm.call", parse_call, print_call);
    add_form(hooks, "llvm.invoke", parse_invoke, print_invoke);
    add_form(hooks, "llvm.call_intrinsic", parse_intrinsic, print_intrinsic);
    let bundles = Directive::new("OpBundles", &[Slot::Operand, Slot::Type, Slot::Attr], |p, slots| {
        let bundles = Bundles::parse(p)?;
        slots.set_attr(2, bundles.tags(p));
        for bundle in bundles.items {
            slots.add_operand_group(0, bundle.uses);
            slots.types(1).extend(bundle.types);
        }
        Ok(())
    });
    hooks.directive("llvm", bundles.printed_by(|out, filled| print_bundles(out, filled.op, "")));
}

/// `fastcc tail @f(%a) vararg(type) [bundles] {attrs} : (i32) -> i32`.
fn parse_call<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    CONVENTION.parse(p, op);
    TAIL_CALL.parse(p, op);
    let call = Call::parse(p, op)?;
    parse_variadic_type(p, op)?;
    call.finish(p, op, &[])
}

fn print_call<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    CONVENTION.print(out, op)?;
    TAIL_CALL.print(out, op)?;
    let arguments = print_callee(out, op)?;
    print_rest(out, op, arguments)
}

/// As a call, with `to ^a(...) unwind ^b(...)` behind the arguments.
fn parse_invoke<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    CONVENTION.parse(p, op);
    let call = Call::parse(p, op)?;
    let mut destination = |keyword| {
        p.expect_keyword(keyword)?;
        let (successor, operands) = p.successor_with_operands()?;
        op.add_successor(successor);
        Ok(operands)
    };
    let forwarded = [destination("to")?, destination("unwind")?];
    parse_variadic_type(p, op)?;
    call.finish(p, op, &forwarded)
}

fn print_invoke<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    CONVENTION.print(out, op)?;
    let arguments = print_callee(out, op)?;
    for (block, (keyword, group)) in
        op.successors().zip([(" to ", "normalDestOperands"), (" unwind ", "unwindDestOperands")])
    {
        out.text(keyword);
        out.successor_with_operands(block, op.operand_group(group));
    }
    print_rest(out, op, arguments)
}

/// `"llvm.name"(%a) [bundles] {attrs} : (i32) -> i32`.
fn parse_intrinsic<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let name = attr_of_kind(p, Attr::as_bytes)?;
    p.add_attr(op, "intrin", name);
    Call { uses: p.operands(Brackets::Paren)?, is_direct: true }.finish(p, op, &[])
}

fn print_intrinsic<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    out.text(" ");
    out.attr_without_type(op.attr("intrin")?);
    parenthesized(out, "", op.operand_group("args"));
    print_rest(out, op, op.operand_group("args"))
}

struct Call {
    /// The first is the callee, unless the call is direct.
    uses: Uses,
    is_direct: bool,
}

impl Call {
    /// `@f(%a)` or `%f(%a)`.
    fn parse<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<Self> {
        let pointer = p.optional_operand()?;
        if pointer.is_none() {
            let callee = symbol_reference(p)?;
            p.add_attr(op, "callee", callee);
        }
        Ok(Self {
            uses: pointer.into_iter().chain(p.operands(Brackets::Paren)?).collect(),
            is_direct: pointer.is_none(),
        })
    }

    /// Parses from the bundles on, and adds all operands. `forwarded` has what each successor gets.
    fn finish<'a>(self, p: &mut Parser<'a>, op: &mut OpState<'a>, forwarded: &[Vec<(Use, Type)>]) -> Parsed {
        let bundles = Bundles::parse(p)?;
        if let Some(tags) = bundles.tags(p) {
            p.add_attr(op, "op_bundle_tags", tags);
        }
        p.optional_attr_dict(op)?;
        self.parse_types(p, op)?;
        forwarded.iter().flatten().for_each(|&(spelled, ty)| op.add_operand(spelled, ty));
        let bundled = bundles.add_operands(p, op)?;
        p.set_operand_segments(
            op,
            [self.uses.len()].into_iter().chain(forwarded.iter().map(Vec::len)).chain([bundled]),
        );
        Ok(())
    }

    /// `: (i32) -> i32`, with the callee's type in front if that is a value.
    fn parse_types<'a>(&self, p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
        let (start, mut operand_types) = (p.range(), Types::new());
        p.expect(Tok::Colon)?;
        if !self.is_direct {
            operand_types.push(p.ty()?);
            if !p.eat(Tok::Comma) {
                return p.fail_at(start, "expected indirect call to have 2 trailing types");
            }
        }
        let (inputs, results) = (TypesWithAttrs::parse(p)?, TypesWithAttrs::parse_results(p)?);
        match results.types[..] {
            [_, _, ..] => return p.fail_at(start, "expected function with 0 or 1 result"),
            [result] if types::is_void(p.cx, result) => return p.fail_at(start, "expected a non-void result type"),
            _ => op.add_results(&results.types),
        }
        add_slot_attrs(p, op, "arg_attrs", inputs.attrs.iter().copied());
        add_slot_attrs(p, op, "res_attrs", results.attrs.iter().copied());
        operand_types.extend(inputs.types);
        p.add_typed_operands(op, &self.uses, &operand_types, op.name_range)
    }
}

fn parse_variadic_type<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_clause(p, op, ("vararg", "var_callee_type"), Attr::as_type)
}

/// Prints the callee and the arguments, and returns the arguments.
fn print_callee<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Option<Values<'a>> {
    let mut arguments = op.operand_group("callee_operands");
    out.text(" ");
    match op.attr("callee") {
        Some(callee) => out.attr(callee),
        None => out.value(arguments.next()?),
    }
    parenthesized(out, "", arguments);
    Some(arguments)
}

fn print_rest<'a>(out: &mut Printer<'a>, op: Op<'a>, arguments: Values<'a>) -> Checked {
    const SHOWN: &[&str] = &[
        "callee",
        "intrin",
        "CConv",
        "TailCallKind",
        "var_callee_type",
        "operandSegmentSizes",
        "op_bundle_sizes",
        "op_bundle_tags",
        "arg_attrs",
        "res_attrs",
    ];
    if let Some(ty) = op.type_attr("var_callee_type") {
        out.write(format_args!(" vararg({})", ty.show(op.cx())));
    }
    print_bundles(out, op, " ")?;
    print_attrs(out, op, SHOWN);
    out.text(" : ");
    if !op.has_attr("callee") && !op.has_attr("intrin") {
        out.ty(op.operand_at(0)?.ty());
        out.text(", ");
    }
    print_call_signature(out, op, arguments.types());
    Some(())
}

struct Bundle {
    tag: Attr,
    uses: Uses,
    types: Types,
}

struct Bundles {
    start: TextRange,
    items: Vec<Bundle>,
}

impl Bundles {
    /// An optional `["tag"(%a : i32), "other"()]`.
    fn parse(p: &mut Parser<'_>) -> Parsed<Self> {
        let start = p.range();
        let items = p.collect(Brackets::OptionalSquare, |p| {
            let tag = p.cx.string_attr(p.string()?);
            p.expect(Tok::LParen)?;
            let (uses, types) =
                if p.at(Tok::RParen) { Default::default() } else { (p.operands(Brackets::None)?, p.colon_types()?) };
            p.expect(Tok::RParen).map(|()| Bundle { tag, uses, types })
        })?;
        Ok(Self { start, items })
    }

    fn tags(&self, p: &Parser<'_>) -> Option<Attr> {
        (!self.items.is_empty()).then(|| p.cx.array_attr(self.items.iter().map(|bundle| bundle.tag)))
    }

    /// Returns how many there are.
    fn add_operands<'a>(&self, p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<usize> {
        for Bundle { uses, types, .. } in &self.items {
            if uses.len() != types.len() {
                // MLIR calls every bundle #0.
                let (wanted, found, fault) =
                    (uses.len(), types.len(), "types for operand bundle operands for operand bundle #0");
                return p.fail_at(self.start, format_args!("expected {wanted} {fault}, but actually got {found}"));
            }
            p.add_typed_operands(op, uses, types, self.start)?;
        }
        let sizes = self.items.iter().map(|bundle| bundle.uses.len());
        p.add_attr(op, "op_bundle_sizes", p.cx.dense_array_attr(Type::I32, sizes.clone().map(|size| size as i64)));
        Ok(sizes.sum())
    }
}

fn print_bundles(out: &mut Printer<'_>, op: Op<'_>, before: &str) -> Checked {
    let tags = op.array_attr("op_bundle_tags").unwrap_or_default();
    if tags.is_empty() {
        return Some(());
    }
    out.write(format_args!("{before}["));
    out.try_list(tags.iter().enumerate(), |out, (index, tag)| {
        let operands = op.operand_subgroup("op_bundle_operands", index)?;
        out.attr(*tag);
        out.text("(");
        if !operands.is_empty() {
            out.typed_values(operands);
        }
        out.text(")");
        Some(())
    })?;
    out.text("]");
    Some(())
}
