//! `mif`, Flang's dialect for Fortran with several images.

use ir::{Checked, Op, ensure, op_name};
use syntax::{Directive, Parsed, Parser, RegionStyle, Slot, Slots};

use crate::Hooks;
use crate::fir::types::{FirType, Kind};

pub(crate) fn register(hooks: &mut Hooks) {
    let body = Directive::new("ChangeTeamOpBody", &[Slot::Region], team_body).printed_by(|out, filled| {
        out.region(filled.regions(0).next()?, RegionStyle::FULL);
        Some(())
    });
    hooks.syntax.directive("mif", body);
    hooks
        .verify
        .op("mif.num_images", num_images)
        .op("mif.this_image", this_image)
        .op("mif.sync_images", sync_images)
        .op("mif.co_broadcast", broadcast)
        .op(["mif.co_max", "mif.co_min"], extremum)
        .op("mif.co_sum", sum)
        .complete(["mif.num_images", "mif.this_image", "mif.sync_images"])
        .complete(["mif.co_broadcast", "mif.co_max", "mif.co_min", "mif.co_sum"]);
}

fn team_body<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let body = p.region(&[])?;
    slots.regions(0).push(body);
    let last = p.region_blocks(body).last().and_then(|block| block.last());
    let ir = p.inspect(body);
    if last.is_some_and(|last| ir[last].name == op_name!("mif.end_team") || ir[last].is_guessed()) {
        return Ok(());
    }
    p.fail_at(slots.op.name_range, "missing mif.end_team terminator")
}

fn num_images(op: Op<'_>) -> Checked {
    ensure!(op, op.operands().len() < 2, "team and team_number must not be provided at the same time");
    Some(())
}

fn this_image(op: Op<'_>) -> Checked {
    let is_paired = op.operand("dim").is_none() || op.operand("coarray").is_some();
    ensure!(op, is_paired, "`dim` must be provied at the same time as the `coarray` argument.");
    Some(())
}

fn sync_images(op: Op<'_>) -> Checked {
    let Some(images) = FirType::of_operand(op, "image_set").filter(|ty| ty.kind == Kind::Box) else { return Some(()) };
    let images = images.inner()?;
    if images.is_array() {
        ensure!(op, images.rank() <= 1, "`image_set` must be a boxed integer expression of rank 1.");
        ensure!(op, images.scalar().is_integer(), "`image_set` must be a boxed array of integer.");
    } else {
        ensure!(op, images.is_integer(), "`image_set` must be a boxed scalar integer expression.");
    }
    Some(())
}

fn broadcast(op: Op<'_>) -> Checked {
    ensure!(op, !FirType::of_operand(op, "a")?.is_polymorphic(), "`A` cannot be polymorphic.");
    Some(())
}

fn extremum(op: Op<'_>) -> Checked {
    let element = FirType::of_operand(op, "a")?.element();
    let is_ordered = element.is_integer() || matches!(element.kind, Kind::Float | Kind::Char);
    ensure!(op, is_ordered, "`A` shall be of type integer, real or character.");
    Some(())
}

fn sum(op: Op<'_>) -> Checked {
    ensure!(op, FirType::of_operand(op, "a")?.element().is_numeric(), "`A` shall be of numeric type.");
    Some(())
}
