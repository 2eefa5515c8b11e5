//! `xegpu`.

mod blocks;
mod layouts;
mod matrices;
mod scattered;
mod types;

use ir::{Checked, Context, Op, Type, ensure};
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slot, Slots, Tok};

use crate::Hooks;
use crate::enum_attrs::{keyword, keyword_of};
use crate::index_list::IndexList;
use crate::natives::of_type;

const READS: [&str; 2] = ["streaming", "read_invalidate"];
const WRITES: [&str; 2] = ["write_back", "write_through"];

pub(crate) fn register(hooks: &mut Hooks) {
    let offsets = Directive::new("OptionalDynamicIndexList", &[Slot::Operand, Slot::Attr], parse_offsets);
    hooks.syntax.directive("xegpu", offsets.printed_by(print_offsets));
    hooks.natives.push(("xegpu::isSharedMemory", |cx, of| of_type(of, |ty| is_shared(cx, ty))));
    types::register(&mut hooks.syntax);
    layouts::register(&mut hooks.syntax);
    hooks.verify.whole_ops(&[blocks::ALL, matrices::ALL, scattered::ALL].concat());
}

fn is_shared(cx: &Context, memref: Type) -> bool {
    let space = memref.memory_space(cx).and_then(|space| keyword_of(cx, space));
    matches!(space, Some("slm" | "shared")) || crate::gpu::is_workgroup_memory(cx, memref)
}

/// `[%i, 4]`, or nothing.
fn parse_offsets<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    if p.at(Tok::LSquare) {
        let list = IndexList::parse(p, Brackets::Square)?;
        if list.entries.is_empty() || !list.scalable.is_empty() {
            return p.fail_at(slots.op.name_range, "expected a list of SSA values or integers");
        }
        slots.set_attr(1, list.attr(p.cx));
        slots.operands(0).extend(list.values);
    }
    Ok(())
}

fn print_offsets<'a>(out: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let Some(entries) = filled.attr(1) else { return filled.values(0).is_empty().then_some(()) };
    out.text("[");
    IndexList::print(out, entries.as_dense_array(out.cx).filter(|entries| !entries.is_empty())?, filled.values(0))?;
    out.text("]");
    Some(())
}

/// That no cache is given a policy that is only for the other direction.
fn check_hints(op: Op<'_>, allowed: [&str; 2]) -> Checked {
    for name in ["l1_hint", "l2_hint", "l3_hint"] {
        let fits =
            keyword(op, name).is_none_or(|hint| matches!(hint, "cached" | "uncached") || allowed.contains(&hint));
        ensure!(op, fits, "invalid {name}: {}", op.attr(name)?.show(op.cx()));
    }
    Some(())
}
