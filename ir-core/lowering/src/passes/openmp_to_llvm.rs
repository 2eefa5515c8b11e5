//! `convert-openmp-to-llvm`. The `omp` ops stay, with converted types; the pass also lowers the code around them.

use ir::{NewOp, Op, op_set};

use super::{Builtin, arith_to_llvm, cf_to_llvm, func_to_llvm, memref_to_llvm};
use crate::Cause;
use crate::driver::{Legality, Match, Rewritten, Slot, Target};
use crate::llvm::{Builder, LazyRules, LlvmPatterns, LlvmTypes, Rules, standard_target};

pub(super) const PASS: Builtin = Builtin {
    name: "convert-openmp-to-llvm",
    run: |module, root, options| RULES.apply(module, root, &LlvmTypes::new(module.cx, options).keeping_openmp_types()),
    handles: |op| op.dialect() == "omp",
};

static RULES: LazyRules = LazyRules::new(|| {
    let adders = [
        arith_to_llvm::add_patterns,
        cf_to_llvm::add_patterns,
        memref_to_llvm::add_patterns,
        func_to_llvm::add_patterns,
        add_patterns,
    ];
    Rules::new(with_legality(standard_target()), &adders)
});

pub(super) fn with_legality(target: Target<LlvmTypes>) -> Target<LlvmTypes> {
    target.dialect("omp", Legality::when(|op, types| Some(has_legal_types(op, types))))
}

fn has_legal_types(op: Op<'_>, types: &LlvmTypes) -> bool {
    let arguments = op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.argument_types());
    let attrs = op.attrs().filter_map(|(_, value)| value.as_type(op.cx()));
    op.operands()
        .types()
        .chain(op.results().types())
        .chain(arguments)
        .chain(attrs)
        .all(|ty| types.is_legal(op.cx(), ty))
}

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    patterns.add_for_dialect("omp", retype);
}

fn retype(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let (cx, name) = (b.cx, b.ir()[m.op].name);
    let takes_no_memref =
        op_set!["omp.atomic.update", "omp.atomic.write", "omp.flush", "omp.map.bounds", "omp.threadprivate"];
    if takes_no_memref.contains(name)
        && b.operand_types(m.op).iter().any(|ty| ty.is_memref(cx) && ty.rank(cx).is_some())
    {
        return Err(Cause::Declined("its pattern does not handle a memref variable"));
    }
    let mut new = NewOp { attrs: b.attrs(m.op), ..b.draft(name, &m.operands, &[], &[]) };
    new.result_types = b.result_types(m.op).into_iter().map(|ty| b.convert(ty)).collect::<Rewritten<_>>()?;
    for (_, value) in &mut new.attrs {
        if let Some(ty) = value.as_type(cx) {
            *value = cx.type_attr(b.convert(ty)?);
        }
    }
    let old_regions = b.ir()[m.op].regions().to_vec();
    let (new, regions) = b.create_with_regions(new, old_regions.len());
    for (old, new) in old_regions.into_iter().zip(regions) {
        b.inline_region(old, Slot::End(new))?;
        b.convert_region(new)?;
    }
    b.replace(m.op, &b.results(new))
}
