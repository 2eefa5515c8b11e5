//! `finalize-memref-to-llvm`.

mod access;
mod allocation;
mod copies;
mod unranked;
mod views;

use ir::{DYNAMIC, OpId, Strided, Type, ValueId};

use super::Builtin;
use crate::Cause;
use crate::driver::{Legality, Match, Rewritten};
use crate::llvm::{Builder, LazyRules, LlvmPatterns, LlvmTypes, Rules, address_space, standard_target, types};

pub(super) const PASS: Builtin = Builtin {
    name: "finalize-memref-to-llvm",
    run: |module, root, options| {
        RULES.apply(module, root, &LlvmTypes::with_layout_of(module.cx, &module.ir, root, options))
    },
    handles: |op| RULES.patterns.handles(op),
};

static RULES: LazyRules =
    LazyRules::new(|| Rules::new(standard_target().ops("func.func", Legality::Legal), &[add_patterns]));

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    for add in [access::add_patterns, allocation::add_patterns, copies::add_patterns, views::add_patterns] {
        add(patterns);
    }
}

/// A descriptor, with the type of the memref that it stands for.
#[derive(Clone, Copy)]
struct MemRef {
    ty: Type,
    descriptor: ValueId,
}

impl MemRef {
    /// Operand number `index` of the matched op.
    fn operand(b: &Builder<'_, '_>, m: &Match, index: usize) -> Rewritten<Self> {
        let found = b.operand_types(m.op).get(index).copied().zip(m.operands.get(index));
        found.map(|(ty, &descriptor)| Self { ty, descriptor }).ok_or(Cause::MALFORMED)
    }
}

fn element_of(b: &Builder<'_, '_>, memref: Type) -> Rewritten<Type> {
    b.convert(memref.element(b.cx).ok_or(Cause::MALFORMED)?)
}

fn shape_of<'a>(b: &Builder<'_, 'a>, memref: Type) -> Rewritten<&'a [i64]> {
    memref.shape(b.cx).ok_or(Cause::MALFORMED)
}

fn layout_of(b: &Builder<'_, '_>, memref: Type) -> Rewritten<Strided> {
    memref.strided(b.cx).ok_or(Cause::UnconvertibleType(memref))
}

fn space_of(b: &Builder<'_, '_>, memref: Type) -> Rewritten<u32> {
    address_space(b.cx, memref).ok_or(Cause::UnconvertibleType(memref))
}

/// The type of a pointer to the memref's elements.
fn pointer_of(b: &Builder<'_, '_>, memref: Type) -> Rewritten<Type> {
    Ok(types::pointer(b.cx, space_of(b, memref)?))
}

/// A constant, or the next of `values` if the entry is dynamic.
fn static_or(b: &mut Builder<'_, '_>, entry: i64, values: &mut dyn Iterator<Item = &ValueId>) -> Rewritten<ValueId> {
    if entry == DYNAMIC { values.next().copied().ok_or(Cause::MALFORMED) } else { Ok(b.index(entry)) }
}

/// The op's `alignment`, as the attribute of an `llvm` op.
fn alignment_of(b: &Builder<'_, '_>, op: OpId) -> Option<(&'static str, ir::Attr)> {
    b.attr(op, "alignment").filter(|bytes| bytes.as_int(b.cx) != Some(0)).map(|bytes| ("alignment", bytes))
}
