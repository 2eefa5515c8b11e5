//! The forms of the ops that allocate, address, read and write memory.

use ir::{Attr, Checked, Op, Type, op_name};
use smallvec::{SmallVec, smallvec};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, Tok};

use super::{derived_type, length_parameters};
use crate::fir::types::{FirType, Kind};
use crate::form_parts::{add_form, has_only, print_colon_type, print_operand_group};

/// The entry of `field_indices` that stands for an operand.
const DYNAMIC_INDEX: i64 = i32::MIN as i64;

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, ["fir.alloca", "fir.allocmem"], allocation, print_allocation);
    add_form(hooks, "fir.load", load, print_access);
    add_form(hooks, "fir.store", store, print_access);
    add_form(hooks, "fir.prefetch", prefetch, print_prefetch);
    add_form(hooks, "fir.coordinate_of", coordinate, print_coordinate);
}

/// `!fir.array<?x!fir.char<1,?>>(%length : i32), %extent`.
fn allocation<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let ty = FirType::new(p.cx, p.ty()?);
    p.add_attr(op, "in_type", p.cx.type_attr(ty.id));
    let lengths = length_parameters(p, op)?;
    let extents = if p.eat(Tok::Comma) { p.operands(Brackets::None)? } else { SmallVec::new() };
    op.add_operands(&extents, Type::INDEX);
    let address = if op.name() == op_name!("fir.alloca") { Kind::Ref } else { Kind::Heap };
    if ty.kind == Kind::Ref || (address == Kind::Heap && matches!(ty.kind, Kind::Heap | Kind::Ptr | Kind::Function)) {
        return p.fail_at(op.name_range, format_args!("invalid allocate type: {ty}"));
    }
    op.add_result(address.of(p.cx, ty.id, false));
    p.set_operand_segments(op, [lengths, extents.len()]);
    p.optional_attr_dict(op)
}

fn print_allocation<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (ty, address) = (op.type_attr("in_type")?, FirType::of_result(op)?);
    (address.pointee()?.id == ty && !address.is_volatile()).then_some(())?;
    out.text(" ");
    out.ty(ty);
    print_operand_group(out, "", op.operand_group("typeparams"));
    for extent in op.operand_group("shape") {
        (extent.ty() == Type::INDEX).then_some(())?;
        out.text(", ");
        out.value(extent);
    }
    out.attr_dict(op, &["in_type", "operandSegmentSizes"]);
    Some(())
}

/// `{attributes} : !fir.ref<f32>`: the type of the address, and of what it points to.
fn address_type<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<(Type, Type)> {
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    derived_type(p, "expected a reference type", |ty| Some(ty.pointee()?.id))
}

fn load<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (address, (ty, pointee)) = (p.operand()?, address_type(p, op)?);
    op.add_operand(address, ty);
    op.add_result(pointee);
    Ok(())
}

fn store<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let value = p.operand()?;
    p.expect_keyword("to")?;
    let (address, (ty, pointee)) = (p.operand()?, address_type(p, op)?);
    op.add_operand(value, pointee);
    op.add_operand(address, ty);
    Ok(())
}

fn print_access<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let address = op.operand("memref")?;
    (FirType::of(address).pointee()?.id == op.result_at(0).or(op.operand_at(0))?.ty()).then_some(())?;
    for (operand, before) in op.operands().zip([" ", " to "]) {
        out.text(before);
        out.value(operand);
    }
    out.attr_dict(op, &[]);
    print_colon_type(out, address.ty());
    Some(())
}

/// `%address {read, data, localityHint = 3 : i32} : !fir.ref<i32>`.
fn prefetch<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let address = p.operand()?;
    p.expect(Tok::LBrace)?;
    for (flag, set, unset, message) in [
        ("rw", "write", "read", "Expected either read or write keyword"),
        ("cacheType", "data", "instruction", "Expected either intruction or data keyword"),
    ] {
        if p.eat_keyword(set) {
            p.add_attr(op, flag, Attr::UNIT);
        } else if !p.eat_keyword(unset) {
            return p.fail(message);
        }
        p.expect(Tok::Comma)?;
    }
    p.expect_keyword("localityHint")?;
    p.expect(Tok::Equal)?;
    let hint = p.attr()?;
    p.add_attr(op, "localityHint", hint);
    p.expect(Tok::RBrace)?;
    op.add_operand(address, p.colon_type()?);
    Ok(())
}

fn print_prefetch<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["rw", "cacheType", "localityHint"])?;
    let address = op.operand_at(0)?;
    out.text(" ");
    out.value(address);
    out.text(if op.has_attr("rw") { " {write, " } else { " {read, " });
    out.text(if op.has_attr("cacheType") { "data" } else { "instruction" });
    out.write(format_args!(", localityHint = {}}} : ", op.attr("localityHint")?.show(op.cx())));
    out.ty(address.ty());
    Some(())
}

/// `%base, %index, field : (types) -> type`.
fn coordinate<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let mut uses: SmallVec<[_; 4]> = smallvec![p.operand()?];
    let mut path = SmallVec::<[Option<&str>; 4]>::new();
    p.expect(Tok::Comma)?;
    p.list(Brackets::None, |p| {
        let field = p.optional_keyword();
        path.push(field);
        if field.is_none() { p.operand().map(|index| uses.push(index)) } else { Ok(()) }
    })?;
    let place = p.range();
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    let (inputs, results) = p.signature()?;
    p.add_typed_operands(op, &uses, &inputs, place)?;
    op.add_results(&results);
    p.add_attr(op, "baseType", p.cx.type_attr(inputs[0]));
    if path.iter().all(Option::is_none) {
        return Ok(());
    }
    let (mut holder, mut indices) = (Some(FirType::new(p.cx, inputs[0])), SmallVec::<[i64; 4]>::new());
    for field in path {
        let Some(field) = field else {
            indices.push(DYNAMIC_INDEX);
            continue;
        };
        let Some(record) = holder.filter(|ty| ty.id.is_exact()).map(FirType::element) else { return p.give_up() };
        if record.kind != Kind::Record {
            return p.fail_at(place, "base must be a derived type when field name appears");
        }
        let fields = record.fields();
        let Some(index) = fields.position(field) else {
            return p
                .fail_at(place, format_args!("field '{field}' is not a component or subcomponent of the base type"));
        };
        indices.push(index as i64);
        holder = fields.ty(index);
    }
    p.add_attr(op, "field_indices", p.cx.dense_array_attr(Type::I32, indices));
    Ok(())
}

fn print_coordinate<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (base, mut operands) = (op.operand("ref")?, op.operand_group("coor"));
    let written = op.dense_array_attr("field_indices");
    let has_path = written.map_or(!operands.is_empty(), |path| path.iter().any(|index| *index != DYNAMIC_INDEX));
    (has_path && op.type_attr("baseType")? == base.ty()).then_some(())?;
    out.text(" ");
    out.value(base);
    let mut holder = FirType::of(base);
    for index in written.map_or_else(|| vec![DYNAMIC_INDEX; operands.len()], <[i64]>::to_vec) {
        out.text(", ");
        if index == DYNAMIC_INDEX {
            out.value(operands.next()?);
        } else {
            let (fields, index) = (holder.element().fields(), index.try_into().ok()?);
            out.text(fields.name(index)?);
            holder = fields.ty(index)?;
        }
    }
    out.attr_dict(op, &["baseType", "field_indices"]);
    out.text(" : ");
    out.functional_type(op.operands().types(), op.results().types());
    operands.is_empty().then_some(())
}
