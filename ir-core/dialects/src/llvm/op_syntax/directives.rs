//! The `custom<...>` directives of the formats of ops.

use ir::{Checked, Context, Type, TypeKind};
use syntax::Slot::{Attr, Operand, Type as Ty};
use syntax::{Brackets, Directive, Filled, Hooks, Parsed, Parser, Printer, Slot, Slots, Tok};

use crate::llvm::keywords::LINKAGE;
use crate::llvm::{DYNAMIC_INDEX, types};

pub(super) fn register(hooks: &mut Hooks) {
    let directives = [
        Directive::new("GEPIndices", &[Operand, Attr], parse_indices).printed_by(print_indices),
        Directive::new("InsertExtractValueElementType", &[Ty, Ty, Attr], member_type).printed_by(|_, _| Some(())),
        Directive::new("ShuffleType", &[Ty, Ty, Attr], shuffle_type).printed_by(|_, _| Some(())),
        Directive::new("SwitchOpCases", &[Ty, Attr, Slot::Successor, Operand, Ty], parse_cases).printed_by(print_cases),
        Directive::new("IndirectBrOpSucessors", &[Ty, Slot::Successor, Operand, Ty], parse_targets)
            .printed_by(print_targets),
        Directive::new("LLVMLinkage", &[Attr], parse_linkage)
            .printed_by(|out, filled| LINKAGE.of(filled.op).map(|word| out.text(word))),
    ];
    directives.into_iter().for_each(|directive| hooks.directive("llvm", directive));
}

fn parse_linkage(p: &mut Parser<'_>, slots: &mut Slots<'_, '_>) -> Parsed {
    slots.set_attr(0, LINKAGE.parse_value(p, &slots.op.info.spec));
    Ok(())
}

/// `0, %i, 1`.
fn parse_indices(p: &mut Parser<'_>, slots: &mut Slots<'_, '_>) -> Parsed {
    let indices = p.collect(Brackets::None, |p| {
        if p.at_integer_value() {
            return p.sized_integer(32, true);
        }
        slots.operands(0).push(p.operand()?);
        Ok(DYNAMIC_INDEX)
    })?;
    slots.set_attr(1, p.cx.dense_array_attr(Type::I32, indices));
    Ok(())
}

fn print_indices<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let mut dynamic = filled.values(0);
    out.try_list(filled.attr(1)?.as_dense_array(out.cx)?, |out, &index| {
        if index == DYNAMIC_INDEX {
            out.value(dynamic.next()?)
        } else {
            out.write(index)
        }
        Some(())
    })
}

fn written_type(slots: &mut Slots<'_, '_>, at: usize) -> Type {
    slots.types(at).first().copied().unwrap_or(Type::UNKNOWN)
}

fn written_numbers<'a>(cx: &'a Context, slots: &Slots<'_, '_>, at: usize) -> Option<&'a [i64]> {
    slots.attr(at)?.as_dense_array(cx)
}

/// Reads no text: the type follows from the container and the position.
fn member_type(p: &mut Parser<'_>, slots: &mut Slots<'_, '_>) -> Parsed {
    let Some(position) = written_numbers(p.cx, slots, 2) else { return p.give_up() };
    let member = types::member_at(p.cx, written_type(slots, 1), position).or_else(|message| p.fail(message))?;
    slots.types(0).push(member);
    Ok(())
}

/// Reads no text: the result has an element for each entry of the mask.
fn shuffle_type(p: &mut Parser<'_>, slots: &mut Slots<'_, '_>) -> Parsed {
    let (cx, source) = (p.cx, written_type(slots, 0));
    let Some(mask) = written_numbers(cx, slots, 2).filter(|_| source != Type::UNKNOWN) else { return p.give_up() };
    if !types::is_compatible_vector(cx, source) {
        return p.fail("expected an LLVM compatible vector type");
    }
    let (shape, scalable) = ([mask.len() as i64].into(), source.scalable_dims(cx).into());
    slots.types(1).push(cx.ty(TypeKind::Vector { shape, scalable, element: source.element_or_self(cx) }));
    Ok(())
}

/// `^name(%a : i32)`, for the successors at `at` and the operands and types that follow them.
fn parse_target(p: &mut Parser<'_>, slots: &mut Slots<'_, '_>, at: usize) -> Parsed {
    let (successor, uses, types) = crate::cf::switch::target(p)?;
    slots.successors(at).push(successor);
    slots.add_operand_group(at + 1, uses);
    slots.types(at + 2).extend(types);
    Ok(())
}

/// `[0: ^a, 1: ^b(%x : i32)]`.
fn parse_cases(p: &mut Parser<'_>, slots: &mut Slots<'_, '_>) -> Parsed {
    let cx = p.cx;
    let values = p.collect(Brackets::Square, |p| {
        let value = p.sized_integer(64, true)?;
        p.expect(Tok::Colon)?;
        parse_target(p, slots, 2).map(|()| value)
    })?;
    if !values.is_empty() {
        // A flag that is no integer breaks the op's constraint, which says so.
        let element = written_type(slots, 0);
        slots.set_attr(1, cx.dense_ints_attr(cx.vector_type(&[values.len() as i64], element), &values));
    }
    Ok(())
}

fn print_cases<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let values = filled.attr(1).map_or(Some(Vec::new()), |values| values.as_dense_ints(out.cx).map(Vec::from_iter))?;
    out.text("[");
    for (index, (block, operands)) in filled.successors(2).zip(filled.value_groups(3)?).enumerate() {
        out.text(if index == 0 { "" } else { "," });
        out.newline();
        out.write(format_args!("  {}: ", values.get(index)?));
        out.successor_with_operands(block, operands);
    }
    out.newline();
    out.text("]");
    Some(())
}

/// `[^a, ^b(%x : i32)]`.
fn parse_targets(p: &mut Parser<'_>, slots: &mut Slots<'_, '_>) -> Parsed {
    p.list_in(Brackets::Square, "successor blocks", |p| parse_target(p, slots, 1))
}

fn print_targets<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    out.text("[");
    out.list(filled.successors(1).zip(filled.value_groups(2)?), |out, (block, operands)| {
        out.successor_with_operands(block, operands)
    });
    out.text("]");
    Some(())
}
