//! `reconcile-unrealized-casts`. Casts that remain are not an error.

use ir::{OpId, OpName};

use super::Builtin;
use crate::driver::remove_needless_casts;

pub(super) const PASS: Builtin = Builtin {
    name: "reconcile-unrealized-casts",
    run: |module, root, _| {
        let casts: Vec<OpId> = module.ir.walk(root).filter(|&op| module.ir[op].name == OpName::CAST).collect();
        let live = remove_needless_casts(&mut module.ir, &casts);
        // An erased op stays readable until another takes its slot.
        let removed: Vec<_> = casts.iter().filter(|cast| !live.contains(cast)).map(|&op| module.subject(op)).collect();
        module.report.converted.extend(removed);
        Ok(())
    },
    handles: |op| op == OpName::CAST,
};
