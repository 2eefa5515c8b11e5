//! `x86vector`.

use ir::{Checked, Op, ensure_plain};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.verify.whole_ops(&[("x86vector.avx512.mask.compress", compress)]);
}

fn compress(op: Op<'_>) -> Checked {
    let (source, constant) = (op.operand("src"), op.attr("constant_src"));
    ensure_plain!(op, source.is_none() || constant.is_none(), "cannot use both src and constant_src");
    let (name, ty) = match (source, constant) {
        (Some(source), _) => ("src", source.ty()),
        (_, Some(constant)) => ("constant_src", constant.ty(op.cx())?),
        _ => return Some(()),
    };
    ensure_plain!(op, ty == op.result_at(0)?.ty(), "failed to verify that {name} and dst have same type");
    Some(())
}
