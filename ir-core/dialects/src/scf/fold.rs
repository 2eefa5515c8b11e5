//! The folder of `scf`.

use ir::{Op, op_name};

use crate::fold::{Fold, Folders, Update, made_by, sides, splat};

pub(crate) fn register(folders: &mut Folders) {
    folders.add("scf.if", negated_condition);
}

fn negated_condition(op: Op<'_>) -> Option<Fold> {
    let (condition, mask) = sides(made_by(op.operand_at(0)?, op_name!("arith.xori"))?)?;
    let swaps_regions = splat(mask)?.is_all_ones() && !op.region_at(1)?.is_empty();
    swaps_regions.then(|| Update { swaps_regions, ..Update::operands([condition]) }.into())
}
