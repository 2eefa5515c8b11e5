//! The hand-written syntax of `wasmssa`.

use ir::{Attr, Checked, Op};
use syntax::{Directive, Filled, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Slot, Slots, Tok, Types};

use super::{held_by, local_of};
use crate::form_parts::{add_form, parse_name, print_flag, print_name};
use crate::function_syntax::{FunctionSignature, parse_visibility, print_body, print_signature};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "wasmssa.func", parse_func, print_func);
    add_form(hooks, "wasmssa.global", parse_global, print_global);
    add_form(hooks, "wasmssa.import_global", parse_import, print_import);
    hooks.directive("wasmssa", Directive::new("ElseRegion", &[Slot::Region], parse_else).printed_by(print_else));
}

/// An optional `exported`.
fn parse_export<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    match p.optional_keyword_or_string().as_deref() {
        None => {}
        Some(b"exported") => p.add_attr(op, "exported", Attr::UNIT),
        Some(other) => {
            let other = String::from_utf8_lossy(other);
            return p.fail_at(op.name_range, format_args!("expecting either `exported` or symbol name. got {other}"));
        }
    }
    Ok(())
}

fn print_export_and_name<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_flag(p, op, "exported", "exported");
    print_name(p, op)
}

/// An optional `mutable`, and a colon. MLIR skips any other word there.
fn parse_mutability<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    if p.optional_keyword_or_string().is_some_and(|word| *word == *b"mutable") {
        p.add_attr(op, "isMutable", Attr::UNIT);
    }
    p.expect(Tok::Colon)
}

fn print_mutability(p: &mut Printer<'_>, op: Op<'_>) {
    p.text(if op.has_attr("isMutable") { " mutable : " } else { " : " });
}

/// A function whose arguments are locals. Its type has what they hold.
fn parse_func<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let cx = p.cx;
    parse_export(p, op)?;
    parse_visibility(p, op);
    parse_name(p, op)?;
    let (signature, mut inputs) = (FunctionSignature::parse(p, false)?, Types::new());
    for ty in signature.input_types() {
        let Some(held) = held_by(cx, ty).or((!ty.is_exact()).then_some(ir::Type::UNKNOWN)) else {
            let ty = ty.quoted(cx);
            return p.error(format_args!("invalid type for wasm.func argument. Expecting !wasm<local T>, got {ty}"));
        };
        inputs.push(held);
    }
    p.add_attr(op, "functionType", cx.type_attr(cx.function_type(&inputs, &signature.results.types)));
    p.optional_attr_dict_with_keyword(op)?;
    signature.add_attrs(p, op);
    signature.parse_body(p, op)
}

fn print_func<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (inputs, results) = op.type_attr("functionType")?.as_function(op.cx())?;
    let locals: Types = inputs.iter().map(|&held| local_of(op.cx(), held)).collect();
    print_export_and_name(p, op)?;
    print_signature(p, op, &locals, false, results)?;
    p.attr_dict_with_keyword(op, &["sym_name", "exported", "functionType", "arg_attrs", "res_attrs"]);
    print_body(p, op);
    Some(())
}

/// `exported @name i32 mutable : {...}`.
fn parse_global<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_export(p, op)?;
    parse_name(p, op)?;
    let ty = p.ty()?;
    p.add_attr(op, "type", p.cx.type_attr(ty));
    parse_mutability(p, op)?;
    p.add_region(op, &[]).map(drop)
}

/// The custom forms of globals have no dictionary.
fn has_only_own_attrs(op: Op<'_>) -> Checked {
    let spec = op.spec()?;
    op.attrs().all(|(name, _)| spec.attribute_index(name.text(op.cx())).is_some()).then_some(())
}

fn print_global<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_export_and_name(p, op)?;
    p.text(" ");
    p.ty(op.type_attr("type")?);
    print_mutability(p, op);
    p.region(op.region_at(0)?, RegionStyle::FULL);
    has_only_own_attrs(op)
}

/// `"name" from "module" as @name mutable : i32`.
fn parse_import<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    for (name, next) in [("importName", "from"), ("moduleName", "as")] {
        let text = p.string()?;
        p.add_attr(op, name, p.cx.string_attr(text));
        p.expect_keyword(next)?;
    }
    parse_name(p, op)?;
    parse_mutability(p, op)?;
    p.ty().map(|ty| p.add_attr(op, "type", p.cx.type_attr(ty)))
}

fn print_import<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (name, module) = (op.attr("importName")?.show(op.cx()), op.attr("moduleName")?.show(op.cx()));
    p.write(format_args!(" {name} from {module} as"));
    print_export_and_name(p, op)?;
    print_mutability(p, op);
    p.ty(op.type_attr("type")?);
    has_only_own_attrs(op)
}

fn parse_else<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if p.optional_keyword_or_string().is_some_and(|word| *word == *b"else") {
        slots.regions(0).push(p.region(&[])?);
    }
    Ok(())
}

fn print_else<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    if let Some(region) = filled.regions(0).find(|region| !region.is_empty()) {
        p.text("else ");
        p.region(region, RegionStyle::FULL);
    }
    Some(())
}
