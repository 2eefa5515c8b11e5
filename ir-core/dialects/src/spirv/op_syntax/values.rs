//! Constants, parts of composites, and arithmetic.

use ir::{Attr, Checked, Context, NewOp, Op, Type, def_name, op_name};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, Tok};

use crate::form_parts::{add_form, has_only, print_colon_type};
use crate::region_syntax::push_implicit;
use crate::spirv::{structs, types};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "spirv.Constant", parse_constant, print_constant);
    add_form(hooks, "spirv.SpecConstantOperation", parse_wrapper, print_wrapper);
    add_form(hooks, "spirv.CompositeExtract", parse_extract, print_extract);
    add_form(hooks, "spirv.CompositeInsert", parse_insert, print_insert);
    let ternary = ["spirv.GL.FClamp", "spirv.GL.SClamp", "spirv.GL.UClamp", "spirv.GL.Fma"];
    add_form(hooks, ternary, parse_uniform, print_uniform);
    let extended = ["spirv.IAddCarry", "spirv.ISubBorrow", "spirv.SMulExtended", "spirv.UMulExtended"];
    add_form(hooks, extended, parse_extended, print_extended);
    hooks.name_results("spirv.Constant", constant_name);
    hooks.name_results("spirv.mlir.addressof", |op| {
        let name = op.attr("variable")?.symbol_leaf(op.cx())?;
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_free = !name.starts_with(|first: char| first.is_ascii_digit()) && !name.starts_with("arg");
        (is_plain && is_free).then(|| format!("{name}_addr"))
    });
}

/// The type of a constant with this value, unless it must be written.
fn implied_type(cx: &Context, value: Attr) -> Option<Type> {
    let ty = value.ty(cx).unwrap_or_else(|| value.type_of(cx));
    (ty != Type::UNKNOWN && ty != Type::NONE && !ty.is_tensor(cx)).then_some(ty)
}

/// `1 : i32`, or `[1 : i32, 2 : i32] : !spirv.array<2 x i32>`.
fn parse_constant<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, value) = (p.cx, p.attr()?);
    p.add_attr(op, "value", value);
    op.add_result(match implied_type(cx, value) {
        None if value.ty(cx) == Some(Type::UNKNOWN) => return p.give_up(),
        Some(ty) if !(ty.is(cx, def_name!("spirv.arm.tensor")) && p.at(Tok::Colon)) => ty,
        _ => p.colon_type()?,
    });
    Ok(())
}

fn print_constant<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["value"])?;
    let (value, ty) = (op.attr("value")?, op.result_at(0)?.ty());
    out.text(" ");
    out.attr(value);
    match implied_type(op.cx(), value) {
        Some(implied) => (implied == ty).then_some(())?,
        None => print_colon_type(out, ty),
    }
    Some(())
}

fn constant_name(op: Op<'_>) -> Option<String> {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    let is_number = |ty: Type| ty.bit_width(cx).is_some();
    Some(match (op.int_attr("value"), ty.shape(cx)) {
        (Some(value), _) if ty.integer_width(cx) == Some(1) => (value != 0).to_string(),
        (Some(value), _) if is_number(ty) => format!("cst{value}_{}", ty.show(cx)),
        (_, Some([length, ..])) if ty.is_vector(cx) && is_number(ty.element(cx)?) => {
            format!("cst_vec_{length}x{}", ty.element(cx)?.show(cx))
        }
        _ if is_number(ty) => format!("cst_{}", ty.show(cx)),
        _ => "cst".into(),
    })
}

/// `wraps "spirv.IAdd"(%a, %b) : (i32, i32) -> i32`.
fn parse_wrapper<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    p.expect_keyword("wraps")?;
    let (region, wrapped) = p.wrapped_operation()?;
    let (block, ir) = (p.ensure_block(region), p.inspect(region));
    let Some(&value) = ir[wrapped].results().first() else {
        return p.fail_at(op.name_range, "expected the wrapped op to have a result");
    };
    push_implicit(ir, block, NewOp::new(op_name!("spirv.mlir.yield")).with_operands([value]));
    op.add_result(ir[value].ty);
    op.add_region(region);
    p.optional_attr_dict(op)
}

fn print_wrapper<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let wrapped = op.body()?.ops().next()?;
    let (value, end) = (wrapped.result_at(0)?, wrapped.next()?);
    let is_implied = end.operands().eq([value]) && end.next().is_none() && value.ty() == op.result_at(0)?.ty();
    has_only(end, &[]).filter(|()| is_implied)?;
    out.text(" wraps ");
    out.generic_form(wrapped);
    out.attr_dict(op, &[]);
    Some(())
}

/// `%composite[1 : i32] : vector<2xf32>`.
fn parse_extract<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (composite, place, indices, ty) = (p.operand()?, p.range(), p.attr()?, p.colon_type()?);
    p.add_attr(op, "indices", indices);
    op.add_operand(composite, ty);
    match types::part_at(p.cx, ty, indices) {
        Ok(part) => op.add_result(part),
        Err(Some(message)) => return p.fail_at(place, message),
        Err(None) => return p.give_up(),
    }
    Ok(())
}

/// Also the start of an insertion.
fn print_extract<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["indices"])?;
    out.text(" ");
    out.values(op.operands());
    out.attr(op.attr("indices")?);
    print_colon_type(out, op.operand_at(0)?.ty());
    Some(())
}

/// `%object, %composite[1 : i32] : f32 into vector<2xf32>`.
fn parse_insert<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (uses, indices, object) = (p.counted_operands(Brackets::None, 2)?, p.attr()?, p.colon_type()?);
    p.add_attr(op, "indices", indices);
    p.expect_keyword("into")?;
    let composite = p.ty()?;
    op.add_result(composite);
    p.add_typed_operands(op, &uses, &[object, composite], op.name_range)
}

fn print_insert<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_extract(out, op)?;
    out.text(" into ");
    out.ty(op.operand("composite")?.ty());
    Some(())
}

/// `%a, %b, %c {attrs} : f32`, or `(%a, %b, %c) {attrs} : (f32, f32, f32) -> f32`.
fn parse_uniform<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (start, has_signature) = (p.range(), p.eat(Tok::LParen));
    let uses = p.operands(Brackets::None)?;
    if has_signature {
        p.expect(Tok::RParen)?;
    }
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    if !has_signature {
        let ty = p.ty()?;
        op.add_operands(&uses, ty);
        op.add_result(ty);
        return Ok(());
    }
    let Some((inputs, results)) = p.function_parts()? else { return p.fail_at(start, "expected function type") };
    op.add_results(&results);
    p.add_typed_operands(op, &uses, &inputs, start)
}

fn print_uniform<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let ty = op.result_at(0)?.ty();
    op.operands().types().all(|operand| operand == ty).then_some(())?;
    out.text(" ");
    out.values(op.operands());
    out.attr_dict(op, &[]);
    print_colon_type(out, ty);
    Some(())
}

/// `{attrs} %a, %b : !spirv.struct<(i32, i32)>`.
fn parse_extended<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    p.optional_attr_dict(op)?;
    let uses = p.operands(Brackets::None)?;
    p.expect(Tok::Colon)?;
    let (cx, start, ty) = (p.cx, p.range(), p.ty()?);
    op.add_result(ty);
    match structs::members(cx, ty) {
        Some([first, _]) => p.add_typed_operands(op, &uses, &[first.as_type(cx).unwrap_or(Type::UNKNOWN); 2], start),
        None if !ty.is_exact() => p.give_up(),
        _ => p.fail_at(start, "expected spirv.struct type with two members"),
    }
}

fn print_extended<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    out.attr_dict(op, &[]);
    out.text(" ");
    out.values(op.operands());
    print_colon_type(out, op.result_at(0)?.ty());
    Some(())
}
