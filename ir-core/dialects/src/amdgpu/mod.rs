//! `amdgpu`.

mod lanes;
mod matrices;
mod memory;

use ir::{Checked, Context, Type};
use syntax::{Directive, Filled, Parsed, Parser, Printer, Slot, Slots};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    let sizes = Directive::new("MNKDimensionList", &[Slot::Attr, Slot::Attr, Slot::Attr], parse_sizes);
    hooks.syntax.directive("amdgpu", sizes.printed_by(print_sizes));
    hooks.syntax.verify_type("amdgpu.tdm_gather_base", memory::gather_base);
    hooks.infer_results("amdgpu.fat_raw_buffer_cast", memory::infer_buffer);
    hooks.verify.whole_ops(&[lanes::ALL, matrices::ALL, memory::ALL].concat());
}

/// `16x16x4`.
fn parse_sizes<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let sizes = p.dimension_list(false, false)?;
    if sizes.len() != 3 {
        return p.fail("expected 3 dimensions in MNK dimension list");
    }
    sizes.into_iter().enumerate().for_each(|(at, size)| slots.set_attr(at, p.cx.integer_attr(size as i32, Type::I32)));
    Ok(())
}

fn print_sizes<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let [m, n, k] = [0, 1, 2].map(|at| filled.attr(at)?.as_int(out.cx));
    out.write(format_args!("{}x{}x{}", m?, n?, k?));
    Some(())
}

/// The number of elements and their type, of a vector or a scalar.
fn elements(cx: &Context, ty: Type) -> (i64, Type) {
    (ty.element_count(cx).unwrap_or(1), ty.element_or_self(cx))
}
