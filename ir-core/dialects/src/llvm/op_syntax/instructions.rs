//! `icmp`, `fcmp`, `alloca` and `landingpad`.

use ir::{Attr, Checked, Op, Type};
use syntax::{Hooks, OpState, Parsed, Parser, Printer, Tok};

use super::print_attrs;
use crate::form_parts::{add_form, attr_of_kind, has_only, parse_flag, print_colon_type, print_flag};
use crate::llvm::keywords::PREDICATE;
use crate::llvm::types;

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, ["llvm.icmp", "llvm.fcmp"], parse_comparison, print_comparison);
    add_form(hooks, "llvm.alloca", parse_alloca, print_alloca);
    add_form(hooks, "llvm.landingpad", parse_landing_pad, print_landing_pad);
}

/// `"slt" %a, %b : i32`.
fn parse_comparison<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, start) = (p.cx, p.range());
    let Some(word) = attr_of_kind(p, Attr::as_bytes)?.as_bytes(cx).map(String::from_utf8_lossy) else {
        return p.give_up();
    };
    let lhs = p.operand()?;
    p.expect(Tok::Comma)?;
    let rhs = p.operand()?;
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    let (place, ty) = (p.range(), p.ty()?);
    op.add_operands(&[lhs, rhs], ty);
    let Some(predicate) = PREDICATE.attr(cx, &op.info.spec, &word) else {
        return p.fail_at(start, format_args!("'{word}' is an incorrect value of the 'predicate' attribute"));
    };
    op.new.set_attr(p.name("predicate"), predicate);
    if !types::is_compatible(cx, ty) {
        return p.fail_at(place, "expected LLVM dialect-compatible type");
    }
    let is_shaped = ty == Type::UNKNOWN || types::is_compatible_vector(cx, ty);
    op.add_result(if is_shaped { ty.with_element(cx, Type::I1) } else { Type::I1 });
    Ok(())
}

fn print_comparison<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    out.write(format_args!(" \"{}\" ", PREDICATE.of(op)?));
    out.values(op.operands());
    print_attrs(out, op, &["predicate"]);
    print_colon_type(out, op.operand("lhs")?.ty());
    Some(())
}

/// `inalloca %count x f32 {alignment = 8} : (i64) -> !llvm.ptr`.
fn parse_alloca<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let cx = p.cx;
    parse_flag(p, op, "inalloca", "inalloca");
    let count = p.operand()?;
    p.expect_keyword("x")?;
    let element = p.ty()?;
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    let (place, parts) = (p.range(), p.function_parts()?);
    if let Some(position) = op.new.attrs.iter().position(|(name, _)| name.text(cx) == "alignment") {
        match op.new.attrs[position].1 {
            alignment if alignment.as_int(cx) == Some(0) => drop(op.new.attrs.remove(position)),
            alignment if alignment.as_int(cx).is_some() || !alignment.is_exact() => {}
            _ => return p.fail_at(op.name_range, "expected integer alignment"),
        }
    }
    let Some((&[input], &[result])) = parts.as_ref().map(|(inputs, results)| (&inputs[..], &results[..])) else {
        return p.fail_at(place, "expected trailing function type with one argument and one result");
    };
    op.add_operand(count, input);
    op.add_result(result);
    // MLIR drops the element type unless the result is a pointer, and then misses it.
    if types::is_pointer(cx, result) || !result.is_exact() {
        p.add_attr(op, "elem_type", cx.type_attr(element));
    }
    Ok(())
}

fn print_alloca<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_flag(out, op, "inalloca", "inalloca");
    out.text(" ");
    out.values(op.operands());
    out.text(" x ");
    out.ty(op.type_attr("elem_type")?);
    out.attr_dict(op, &["elem_type", "inalloca"]);
    out.text(" : ");
    out.functional_type(op.operands().types(), op.results().types());
    Some(())
}

/// `cleanup (catch %a : !llvm.ptr) (filter %b : !llvm.array<1 x ptr>) : type`.
fn parse_landing_pad<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_flag(p, op, "cleanup", "cleanup");
    while p.eat(Tok::LParen) && (p.eat_keyword("filter") || p.eat_keyword("catch")) {
        op.add_operand(p.operand()?, p.colon_type()?);
        p.expect(Tok::RParen)?;
    }
    p.colon_type().map(|ty| op.add_result(ty))
}

fn print_landing_pad<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["cleanup"])?;
    print_flag(out, op, "cleanup", "cleanup");
    for clause in op.operands() {
        out.text(if types::as_array(op.cx(), clause.ty()).is_some() { " (filter " } else { " (catch " });
        out.typed_values([clause]);
        out.text(")");
    }
    out.text(" : ");
    out.types(op.results().types());
    Some(())
}
