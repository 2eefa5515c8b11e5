//! The hand-written syntax of `memref`.

use ir::{Attr, Checked, Op, Type, Values, op_name};
use syntax::{
    Brackets, Directive, Filled, Hooks, OpState, Parsed, Parser, Printer, RegionStyle, Slot, Slots, Tok, Use,
    show_affine_map,
};

use crate::attr_classes::is_elements_attr;
use crate::def_syntax::in_angles;
use crate::form_parts::{add_form, has_only, typed_attr_where};
use crate::region_syntax::parse_region;

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "memref.alloca_scope", parse_alloca_scope, print_alloca_scope);
    add_form(hooks, "memref.dma_start", parse_dma_start, print_dma_start);
    add_form(hooks, "memref.generic_atomic_rmw", parse_generic_atomic_rmw, print_generic_atomic_rmw);
    add_form(hooks, "memref.prefetch", parse_prefetch, print_prefetch);
    add_form(hooks, "memref.transpose", parse_transpose, print_transpose);
    let global = Directive::new("GlobalMemrefOpTypeAndInitialValue", &[Slot::Attr, Slot::Attr], parse_global_value);
    hooks.directive("memref", global.printed_by(print_global_value));
}

/// `%memref[%i, %j]`.
struct Access {
    memref: Use,
    indices: smallvec::SmallVec<[Use; 4]>,
}

impl Access {
    fn parse(p: &mut Parser<'_>) -> Parsed<Self> {
        Ok(Self { memref: p.operand()?, indices: p.operands(Brackets::Square)? })
    }

    fn add_to(&self, op: &mut OpState<'_>, ty: Type) {
        op.add_operand(self.memref, ty);
        op.add_operands(&self.indices, Type::INDEX);
    }

    /// Takes a memref and its indices off the front of `values`, and gives the memref's type.
    fn print(p: &mut Printer<'_>, op: Op<'_>, values: &mut Values<'_>) -> Option<Type> {
        let memref = values.next()?;
        let rank = memref.ty().rank(op.cx()).filter(|rank| *rank <= values.len())?;
        p.text(" ");
        p.value(memref);
        p.text("[");
        p.values(values.take(rank));
        p.text("]");
        Some(memref.ty())
    }
}

pub(crate) fn ranked_memref_type(p: &mut Parser<'_>) -> Parsed<Type> {
    p.type_of_class(&ir::spec::Class::Builtin("MemRefType".to_owned()))
}

/// `-> (index) {...}`.
fn parse_alloca_scope<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_results(&p.optional_arrow_types()?);
    parse_region(p, op, &[], op_name!("memref.alloca_scope.return"))?;
    p.optional_attr_dict(op)
}

fn print_alloca_scope<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.optional_arrow_types(op.results().types());
    p.text(" ");
    p.region(op.region_at(0)?, RegionStyle::eliding(op_name!("memref.alloca_scope.return")));
    p.attr_dict(op, &[]);
    Some(())
}

/// `%from[%i], %to[%j], %count, %tag[%k], %stride, %each : type, type, type`.
fn parse_dma_start<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let source = Access::parse(p)?;
    p.expect(Tok::Comma)?;
    let destination = Access::parse(p)?;
    p.expect(Tok::Comma)?;
    let count = p.operand()?;
    p.expect(Tok::Comma)?;
    let tag = Access::parse(p)?;
    let strides = parse_dma_strides(p, op)?;
    let [source_type, destination_type, tag_type] = p.colon_types()?[..] else {
        return p.fail_at(op.name_range, "fewer/more types expected");
    };
    source.add_to(op, source_type);
    destination.add_to(op, destination_type);
    op.add_operand(count, Type::INDEX);
    tag.add_to(op, tag_type);
    op.add_operands(&strides, Type::INDEX);
    Ok(())
}

/// An optional `, %stride, %each`.
pub(crate) fn parse_dma_strides(p: &mut Parser<'_>, op: &OpState<'_>) -> Parsed<smallvec::SmallVec<[Use; 4]>> {
    let strides = if p.eat(Tok::Comma) { p.operands(Brackets::None)? } else { Default::default() };
    if !matches!(strides.len(), 0 | 2) {
        return p.fail_at(op.name_range, "expected two stride related operands");
    }
    Ok(strides)
}

fn print_dma_start<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &[])?;
    let values = &mut op.operands();
    let source = Access::print(p, op, values)?;
    p.text(",");
    let destination = Access::print(p, op, values)?;
    p.text(", ");
    p.value(values.next()?);
    p.text(",");
    let tag = Access::print(p, op, values)?;
    p.text(if Values::is_empty(*values) { "" } else { ", " });
    p.values(values);
    p.text(" : ");
    p.types([source, destination, tag]);
    Some(())
}

/// `%memref[%i] : type {...}`.
fn parse_generic_atomic_rmw<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let access = Access::parse(p)?;
    p.expect(Tok::Colon)?;
    let ty = ranked_memref_type(p)?;
    access.add_to(op, ty);
    op.add_result(ty.element(p.cx).unwrap_or(Type::UNKNOWN));
    p.add_region(op, &[])?;
    p.optional_attr_dict(op)
}

fn print_generic_atomic_rmw<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let values = &mut op.operands();
    let ty = Access::print(p, op, values).filter(|_| Values::is_empty(*values))?;
    p.write(format_args!(" : {} ", ty.show(op.cx())));
    p.region(op.region_at(0)?, RegionStyle::FULL);
    p.attr_dict(op, &[]);
    Some(())
}

/// `%memref[%i], read, locality<3>, data : type`.
fn parse_prefetch<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let access = Access::parse(p)?;
    parse_prefetch_hints(p, op)?;
    p.expect(Tok::Colon)?;
    ranked_memref_type(p).map(|ty| access.add_to(op, ty))
}

/// `, read, locality<3>, data`.
pub(crate) fn parse_prefetch_hints<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    p.expect(Tok::Comma)?;
    let direction = p.keyword()?;
    p.expect(Tok::Comma)?;
    p.expect_keyword("locality")?;
    let cx = p.cx;
    let locality = in_angles(p, |p| typed_attr_where(p, Some(Type::I32), |locality| locality.as_int(cx).is_some()))?;
    p.expect(Tok::Comma)?;
    let cache = p.keyword()?;
    if !matches!(direction, "read" | "write") {
        return p.fail_at(op.name_range, "rw specifier has to be 'read' or 'write'");
    } else if !matches!(cache, "data" | "instr") {
        return p.fail_at(op.name_range, "cache type has to be 'data' or 'instr'");
    }
    p.add_attr(op, "localityHint", locality);
    p.add_attr(op, "isWrite", Attr::bool(direction == "write"));
    p.add_attr(op, "isDataCache", Attr::bool(cache == "data"));
    Ok(())
}

fn print_prefetch<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    has_only(op, &["isWrite", "localityHint", "isDataCache"])?;
    let values = &mut op.operands();
    let ty = Access::print(p, op, values).filter(|_| Values::is_empty(*values))?;
    print_prefetch_hints(p, op)?;
    p.write(format_args!(" : {}", ty.show(op.cx())));
    Some(())
}

pub(crate) fn print_prefetch_hints(p: &mut Printer<'_>, op: Op<'_>) -> Checked {
    let direction = if op.attr("isWrite")?.as_bool()? { "write" } else { "read" };
    let cache = if op.attr("isDataCache")?.as_bool()? { "data" } else { "instr" };
    p.write(format_args!(", {direction}, locality<{}>, {cache}", op.int_attr("localityHint")?));
    Some(())
}

/// `%in (i, j) -> (j, i) : type to type`.
fn parse_transpose<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (source, permutation) = (p.operand()?, p.affine_map()?);
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    op.add_operand(source, ranked_memref_type(p)?);
    p.expect_keyword("to")?;
    op.add_result(ranked_memref_type(p)?);
    p.add_attr(op, "permutation", p.cx.affine_map_attr(permutation));
    Ok(())
}

fn print_transpose<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (cx, source) = (op.cx(), op.operand_at(0)?);
    p.text(" ");
    p.value(source);
    p.write(format_args!(" {}", show_affine_map(op.attr("permutation")?.as_affine_map(cx)?)));
    p.attr_dict(op, &["permutation"]);
    p.write(format_args!(" : {} to {}", source.ty().show(cx), op.result_at(0)?.ty().show(cx)));
    Some(())
}

/// The tensor type that the initial value of a global has without saying so.
fn initial_value_type(cx: &ir::Context, memref: Type) -> Option<Type> {
    Some(cx.tensor_type(memref.shape(cx)?, memref.element(cx)?))
}

/// `memref<2xf32> = dense<1.0>`, where the value may be `uninitialized` or left out.
fn parse_global_value<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (cx, ty) = (p.cx, p.ty()?);
    if ty.is_exact() && !(ty.is_memref(cx) && ty.has_static_shape(cx)) {
        let message = format!("type should be static shaped memref, but got {}", ty.quoted(cx));
        return p.fail_at(slots.op.name_range, message);
    }
    slots.set_attr(0, cx.type_attr(ty));
    if !p.eat(Tok::Equal) {
        return Ok(());
    } else if p.eat_keyword("uninitialized") {
        slots.set_attr(1, Attr::UNIT);
        return Ok(());
    }
    let value = p.attr_of_type(Some(initial_value_type(cx, ty).unwrap_or(Type::UNKNOWN)))?;
    if is_elements_attr(cx, value) == Some(false) {
        return p.fail_at(slots.op.name_range, "initial value should be a unit or elements attribute");
    }
    slots.set_attr(1, value);
    Ok(())
}

fn print_global_value<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let cx = filled.op.cx();
    let ty = filled.attr(0)?.as_type(cx)?;
    p.ty(ty);
    match filled.attr(1) {
        None => {}
        Some(Attr::UNIT) => p.text(" = uninitialized"),
        Some(value) if value.ty(cx) == initial_value_type(cx, ty) => {
            p.text(" = ");
            p.attr_without_type(value);
        }
        Some(_) => return None,
    }
    Some(())
}
