//! `rocdl`. MLIR does not verify its `target` attribute when it reads one.

use ir::{Attr, Checked, Op, Type, ensure_plain, op_name};
use syntax::{Brackets, OpState, Parsed, Parser, Printer};

use crate::Hooks;
use crate::form_parts::{add_form, print_colon_type};

pub(crate) fn register(hooks: &mut Hooks) {
    let accesses = [
        "rocdl.raw.buffer.load",
        "rocdl.raw.buffer.store",
        "rocdl.raw.buffer.atomic.fadd",
        "rocdl.raw.buffer.atomic.fmax",
        "rocdl.raw.buffer.atomic.smax",
        "rocdl.raw.buffer.atomic.umin",
    ];
    add_form(&mut hooks.syntax, accesses, parse_access, print_access);
    hooks.verify.dialect_attribute("rocdl", attribute);
}

fn attribute(op: Op<'_>, name: &str, _: Attr) -> Checked {
    let fits = name != "rocdl.kernel" || op.is(op_name!("llvm.func"));
    ensure_plain!(op, fits, "'\"{name}\"' attribute attached to unexpected op");
    Some(())
}

/// The types of a buffer's resource, of two offsets into it and of the flags.
fn address_types(cx: &ir::Context) -> [Type; 4] {
    [cx.vector_type(&[4], Type::I32), Type::I32, Type::I32, Type::I32]
}

/// `%data, %resource, %offset, %scalar_offset, %flags : type`, without the data for a load.
fn parse_access<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let uses = p.counted_operands(Brackets::None, op.info.spec.operands.len())?;
    let (data, is_load) = (p.colon_type()?, !op.info.spec.results.is_empty());
    op.add_results(is_load.then_some(data).as_slice());
    let types = (!is_load).then_some(data).into_iter().chain(address_types(p.cx));
    uses.into_iter().zip(types).for_each(|(operand, ty)| op.add_operand(operand, ty));
    Ok(())
}

fn print_access<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    out.text(" ");
    out.values(op.operands());
    print_colon_type(out, op.result_at(0).or(op.operand_at(0))?.ty());
    let address = op.operands().types().skip(op.results().is_empty().into());
    (op.attrs().next().is_none() && address.eq(address_types(op.cx()))).then_some(())
}
