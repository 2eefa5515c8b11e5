//! The ops that say how a variable is made private or is reduced.

use ir::{Checked, Op, Region, ensure, op_name};
use verify::Hooks;

use crate::recipes::{argument_types, yields_one};

pub(super) fn register(hooks: &mut Hooks) {
    let recipes = ["acc.private.recipe", "acc.firstprivate.recipe", "acc.reduction.recipe"];
    hooks.regions([recipes[0], recipes[1]], privatization).regions(recipes[2], reduction).complete(recipes);
}

/// The region `name`, which must have a body.
fn required<'a>(op: Op<'a>, region: &str, name: &str) -> Option<Region<'a>> {
    let region = op.region(region)?;
    ensure!(op, !region.is_empty(), "expects non-empty {name} region");
    Some(region)
}

fn takes_variable(op: Op<'_>, region: Region<'_>, name: &str, purpose: &str) -> Checked {
    let fits = region.is_empty() || argument_types(region).next() == op.type_attr("type");
    ensure!(op, fits, "expects {name} region first argument of the {purpose} type");
    Some(())
}

fn privatization(op: Op<'_>) -> Checked {
    takes_variable(op, required(op, "initRegion", "init")?, "init", "privatization")?;
    if op.is(op_name!("acc.firstprivate.recipe")) {
        let mut arguments = argument_types(required(op, "copyRegion", "copy")?);
        let fits = arguments.next() == op.type_attr("type") && arguments.next().is_some();
        ensure!(op, fits, "expects copy region with two arguments of the privatization type");
    }
    takes_variable(op, op.region("destroyRegion")?, "destroy", "privatization")
}

fn reduction(op: Op<'_>) -> Checked {
    takes_variable(op, required(op, "initRegion", "init")?, "init", "reduction")?;
    let (ty, combiner) = (op.type_attr("type")?, required(op, "combinerRegion", "combiner")?);
    let fits = argument_types(combiner).take(2).eq([ty, ty]);
    ensure!(op, fits, "expects combiner region with the first two arguments of the reduction type");
    let fits = yields_one(combiner, op_name!("acc.yield"), ty);
    ensure!(op, fits, "expects combiner region to yield a value of the reduction type");
    Some(())
}
