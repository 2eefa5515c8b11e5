//! `convert-cf-to-llvm`.

use ir::{AttrKind, DenseData, NewOp, OpName, Successor, Type, op_name};

use super::Builtin;
use crate::Cause;
use crate::driver::{Legality, Match, Rewritten, Slot};
use crate::llvm::{Builder, GepIndex, LazyRules, Linkage, LlvmPatterns, LlvmTypes, Rules, standard_target, types};

pub(super) const PASS: Builtin = Builtin {
    name: "convert-cf-to-llvm",
    run: |module, root, options| RULES.apply(module, root, &LlvmTypes::new(module.cx, options)),
    handles: |op| RULES.patterns.handles(op),
};

static RULES: LazyRules = LazyRules::new(|| {
    Rules::new(standard_target().dialect("cf", Legality::Illegal).fallback(Legality::Legal), &[add_patterns])
});

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    patterns.add("cf.br", |b, m| branch(b, m, op_name!("llvm.br"), |_| true));
    patterns.add("cf.cond_br", |b, m| branch(b, m, op_name!("llvm.cond_br"), |_| true));
    patterns.add("cf.switch", |b, m| {
        let kept = ["case_values", "case_operand_segments", "operandSegmentSizes"].map(|name| b.name(name));
        branch(b, m, op_name!("llvm.switch"), |name| kept.contains(&name))
    });
    patterns.add("cf.assert", assert);
}

/// Renames a branch, and converts the arguments of its destinations.
fn branch(b: &mut Builder<'_, '_>, m: &Match, to: OpName, keeps: impl Fn(ir::Name) -> bool) -> Rewritten {
    let mut new = NewOp { attrs: b.attrs(m.op), ..b.draft(to, &m.operands, &[], &[]) };
    new.attrs.retain(|(name, _)| keeps(*name));
    new.successors = b.ir()[m.op].successors().to_vec();
    for successor in &new.successors {
        b.convert_block(successor.block.ok_or(Cause::MALFORMED)?)?;
    }
    b.replace_with(m.op, new)
}

/// Branches to a new last block that prints the message and aborts.
fn assert(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let cx = b.cx;
    let message = b.required_attr(m.op, "msg")?.as_bytes(cx).ok_or(Cause::MALFORMED)?;
    let (before, after) = b.split_block(m.op)?;
    let failure = b.create_block(Slot::End(b.ir()[before].parent().ok_or(Cause::MALFORMED)?), &[])?;

    let bytes: Box<[u8]> = message.iter().copied().chain([0]).collect();
    let (length, is_splat) = (bytes.len() as i64, bytes.iter().all(|&byte| byte == 0));
    let data = DenseData::Bytes(if is_splat { [0].into() } else { bytes });
    let array = types::array(cx, Type::I8, length as u64);
    let attrs = [
        ("sym_name", b.unused_symbol("assert_msg")?),
        ("global_type", cx.type_attr(array)),
        ("constant", ir::Attr::UNIT),
        ("linkage", b.linkage(Linkage::Private)),
        ("value", cx.attr(AttrKind::DenseElements { ty: cx.tensor_type(&[length], Type::I8), data })),
    ];
    let mut global = b.draft(op_name!("llvm.mlir.global"), &[], &[], &attrs);
    global.regions.push(b.create_region());
    let global = b.create_at_top(global)?;

    b.at = b.end_of(failure);
    let (pointer, void) = (b.pointer_type(), types::void(cx));
    let address = b.build(op_name!("llvm.mlir.addressof"), &[], pointer, &[("global_name", b.symbol_of(global)?)]);
    let text = b.gep(array, address, &[GepIndex::Constant(0)], 0);
    let puts = b.runtime_function("puts", &[pointer], void)?;
    b.call(puts, &[text])?;
    let abort = b.find_function("abort")?.map_or_else(|| b.runtime_function("abort", &[], void), Ok)?;
    b.call(abort, &[])?;
    b.emit(op_name!("llvm.unreachable"), &[], &[]);

    b.at = b.end_of(before);
    let mut branch = b.draft(op_name!("llvm.cond_br"), &m.operands, &[], &[b.segments(&[1, 0, 0])]);
    branch.successors = vec![Successor::from(after), failure.into()];
    b.replace_with(m.op, branch)
}
