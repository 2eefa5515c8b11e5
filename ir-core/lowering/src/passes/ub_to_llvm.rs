//! `convert-ub-to-llvm`.

use ir::{def_name, op_name};

use super::Builtin;
use crate::Cause;
use crate::llvm::{LazyRules, LlvmPatterns, LlvmTypes, Rules, standard_target};

pub(super) const PASS: Builtin = Builtin {
    name: "convert-ub-to-llvm",
    run: |module, root, options| RULES.apply(module, root, &LlvmTypes::new(module.cx, options)),
    handles: |op| RULES.patterns.handles(op),
};

static RULES: LazyRules = LazyRules::new(|| Rules::new(standard_target(), &[add_patterns]));

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    patterns.add("ub.poison", |b, m| {
        if b.attr(m.op, "value").is_some_and(|value| !value.is(b.cx, def_name!("ub.poison"))) {
            return Err(Cause::Declined("its pattern handles only #ub.poison"));
        }
        b.rename(m, op_name!("llvm.mlir.poison"), &[])
    });
    patterns.add("ub.unreachable", |b, m| b.replace_with(m.op, b.draft(op_name!("llvm.unreachable"), &[], &[], &[])));
}
