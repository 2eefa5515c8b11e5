//! `amx`.

use ir::{Checked, Op, Type, def_name, ensure};
use syntax::{Parsed, Parser};

use crate::Hooks;
use crate::def_syntax::{in_angles, parse_shaped, print_shaped};
use crate::shaped::{check_index_count, has_unit_inner_stride};

const MAX_ROWS: i64 = 16;
const MAX_ROW_BITS: i64 = 512;
/// Rows are made of groups of this size, each of which a multiplication sums up.
const GROUP_BITS: i64 = 32;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.syntax.parse_type("amx.tile", parse_tile);
    hooks.syntax.print_type("amx.tile", print_shaped);
    hooks.verify.whole_ops(&[
        ("amx.tile_load", |op| access(op, op.result_at(0)?.ty())),
        ("amx.tile_mulf", multiply),
        ("amx.tile_muli", multiply),
        ("amx.tile_store", |op| access(op, op.operand("val")?.ty())),
        ("amx.tile_zero", |op| checked_tile(op, op.result_at(0)?.ty()).map(drop)),
    ]);
}

/// `<16x32xbf16>`.
fn parse_tile(p: &mut Parser<'_>) -> Parsed<Type> {
    in_angles(p, |p| parse_shaped(p, false)).map(|params| p.cx.dialect_type(def_name!("amx.tile"), &params))
}

struct Tile {
    rows: i64,
    groups: i64,
    element: Type,
}

/// A tile, if the hardware has one of that size.
fn checked_tile(op: Op<'_>, ty: Type) -> Option<Tile> {
    let cx = op.cx();
    let [rows, columns, ..] = ty.param(cx, "shape")?.as_int_array(cx)?[..] else { return None };
    let element = ty.param(cx, "elementType")?.as_type(cx)?;
    let bits = columns.checked_mul(element.bit_width(cx)?.into())?;
    ensure!(op, rows <= MAX_ROWS, "bad row height: {rows}");
    ensure!(op, bits <= MAX_ROW_BITS && bits % GROUP_BITS == 0, "bad column width: {}", bits / 8);
    Some(Tile { rows, groups: bits / GROUP_BITS, element })
}

fn access(op: Op<'_>, tile: Type) -> Checked {
    let base = op.operand("base")?.ty();
    check_index_count(op, base, "indices")?;
    checked_tile(op, tile)?;
    if op.operand("stride").is_none() {
        ensure!(op, base.rank(op.cx())? >= 2, "requires at least 2D memref");
        ensure!(op, has_unit_inner_stride(op.cx(), base)?, "requires memref with unit innermost stride");
    }
    Some(())
}

fn multiply(op: Op<'_>) -> Checked {
    let tile = |name| checked_tile(op, op.operand(name)?.ty());
    let (lhs, rhs, acc) = (tile("lhs")?, tile("rhs")?, tile("acc")?);
    let fits = acc.rows == lhs.rows && acc.groups == rhs.groups && lhs.groups == rhs.rows;
    ensure!(op, fits, "bad mult shape: {} x {} x {}", acc.rows, acc.groups, lhs.groups);
    ensure!(op, lhs.element == rhs.element, "unsupported type combination");
    Some(())
}
