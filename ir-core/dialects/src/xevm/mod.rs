//! `xevm`. MLIR does not verify its `target` attribute when it reads one.

use std::ops::RangeInclusive;

use ir::{Attr, Checked, Op, Type, ensure};

use crate::Hooks;

const SUBGROUP_SIZE: u32 = 16;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.verify.whole_ops(&[
        ("xevm.blockload", |op| check_row(op, op.result_at(0)?.ty())),
        ("xevm.blockstore", |op| check_row(op, op.operand("val")?.ty())),
        ("xevm.blockload2d", load),
        ("xevm.blockstore2d", store),
        ("xevm.blockprefetch2d", |op| Tile::of(op)?.check_access("8 or 16", &[8, 16])),
        ("xevm.mma", multiply),
    ]);
}

fn multiply(op: Op<'_>) -> Checked {
    ensure!(op, op.operand("c")?.ty() == op.result_at(0)?.ty(), "type of C operand must match result type");
    Some(())
}

fn check_row(op: Op<'_>, data: Type) -> Checked {
    let count = data.element_count(op.cx())?;
    match data.element(op.cx())?.bit_width(op.cx())? {
        8 => ensure!(op, matches!(count, 2 | 4 | 8 | 16), "vector size must be 2, 4, 8 or 16 for 8-bit element type"),
        _ => ensure!(op, matches!(count, 2 | 4 | 8), "vector size must be 2, 4 or 8 for element type > 8 bits"),
    }
    Some(())
}

/// What an op accesses of a matrix in memory.
#[derive(Clone, Copy)]
struct Tile<'a> {
    op: Op<'a>,
    bits: u32,
    width: u32,
    height: u32,
    blocks: u32,
}

impl<'a> Tile<'a> {
    fn of(op: Op<'a>) -> Option<Self> {
        let [bits, width, height, blocks] = ["elem_size_in_bits", "tile_width", "tile_height", "v_blocks"]
            .map(|name| op.int_attr(name).map(|it| it as u32));
        Some(Self { op, bits: bits?, width: width?, height: height?, blocks: blocks.unwrap_or(1) })
    }

    fn check_range(self, name: &str, size: u32, range: RangeInclusive<u32>) -> Checked {
        ensure!(
            self.op,
            range.contains(&size),
            "expecting tile_{name} to be between {} and {}",
            range.start(),
            range.end()
        );
        Some(())
    }

    /// The fewest and the most elements in a row, which has from 4 to 64 bytes.
    fn row_limits(self) -> Option<RangeInclusive<u32>> {
        ensure!(self.op, matches!(self.bits, 8 | 16 | 32 | 64), "expecting elem_size_in_bits to be 8, 16, 32, or 64");
        Some(32_u32.div_ceil(self.bits)..=512 / self.bits)
    }

    fn check_blocks(self, most: u32) -> Checked {
        let choices = match most {
            1 => "1",
            2 => "1 or 2",
            4 => "1, 2, or 4",
            _ => "1, 2, 4, or 8",
        };
        ensure!(self.op, self.blocks.is_power_of_two() && self.blocks <= most, "expecting v_blocks to be {choices}");
        Some(())
    }

    fn check_plain_load(self) -> Checked {
        self.check_range("height", self.height, 1..=32)?;
        self.check_range("width", self.width, self.row_limits()?)?;
        self.check_blocks((64 / self.bits).min(4))?;
        let (most, bits) = (512 / self.bits, self.bits);
        let fits = self.width * self.blocks <= most;
        ensure!(self.op, fits, "tile_width * v_blocks should be less than or equal to {most} for {bits} bit elements");
        Some(())
    }

    fn check_transposed_load(self) -> Checked {
        self.check_blocks(1)?;
        if self.bits == 32 {
            self.check_range("height", self.height, 1..=32)?;
            return self.check_range("width", self.width, 1..=8);
        }
        ensure!(self.op, self.bits == 64, "transpose is only supported for 32 and 64 bit elements");
        ensure!(self.op, self.height == 8, "expecting tile_height to be 8 for 64 bit elements");
        ensure!(self.op, matches!(self.width, 1 | 2 | 4), "expecting tile_width to be 1, 2, or 4");
        Some(())
    }

    fn check_packed_load(self) -> Checked {
        self.check_blocks(4)?;
        ensure!(self.op, matches!(self.bits, 8 | 16), "pack_register is only supported for 8 and 16 bit elements");
        self.check_range("height", self.height, 32 / self.bits..=32)?;
        self.check_range("width", self.width, 32 / self.bits..=16)?;
        self.check_plain_load()
    }

    fn check_matrix(self) -> Checked {
        let op = self.op;
        let [width, pitch] = ["base_width", "base_pitch"].map(|name| op.operand(name)?.constant_int());
        let fits = width.zip(pitch).is_none_or(|(width, pitch)| width <= pitch);
        ensure!(op, fits, "4th operand (base pitch) should be >= 2nd operand (base width)");
        ensure!(op, matches!(self.bits, 8 | 16 | 32), "expecting 'elem_size_in_bits' to be 8, 16, or 32");
        let fits = self.height.is_power_of_two() && self.height <= 32;
        ensure!(op, fits, "expecting tile_height to be 1, 2, 4, 8, 16, or 32");
        self.check_blocks(8)
    }

    /// A store or a prefetch, which differ in the widths that they allow for elements of 32 bits.
    fn check_access(self, shown: &str, widths: &[u32]) -> Checked {
        self.check_matrix()?;
        let (shown, widths): (_, &[u32]) = match self.bits {
            8 => ("16 or 32", &[16, 32]),
            16 => ("16", &[16]),
            _ => (shown, widths),
        };
        ensure!(
            self.op,
            widths.contains(&self.width),
            "tile_width for {} bit elements should be equal to {shown}",
            self.bits
        );
        Some(())
    }
}

fn load(op: Op<'_>) -> Checked {
    let (cx, tile, ty) = (op.cx(), Tile::of(op)?, op.result_at(0)?.ty());
    let Some(bits) = ty.element(cx)?.bit_width(cx) else {
        return op.op_error("expecting result element type to be int or float").emit();
    };
    let found = u32::try_from(ty.element_count(cx)?).ok()?.checked_mul(bits)?;
    let wanted =
        [tile.width, tile.height, tile.blocks].into_iter().try_fold(tile.bits, u32::checked_mul)? / SUBGROUP_SIZE;
    ensure!(op, found == wanted, "result size of {found} bits does not match the expected size of {wanted} bits");
    let [transposes, packs] = ["transpose", "pack_register"].map(|flag| op.attr(flag) == Some(Attr::TRUE));
    match (transposes, packs) {
        (true, true) => op.op_error("transpose and pack_register are mutually exclusive").emit()?,
        (true, false) => tile.check_transposed_load()?,
        (false, true) => tile.check_packed_load()?,
        (false, false) => tile.check_plain_load()?,
    }
    tile.check_matrix()?;
    ensure!(op, bits == 32 || !(packs || tile.bits == 32), "expecting result element type to be 32 bits");
    let fits = !packs || tile.width == SUBGROUP_SIZE;
    ensure!(op, fits, "tile_width when pack_register is true should be equal to subgroup size (16 elements)");
    Some(())
}

fn store(op: Op<'_>) -> Checked {
    let tile = Tile::of(op)?;
    tile.check_range("height", tile.height, 1..=8)?;
    tile.check_range("width", tile.width, tile.row_limits()?)?;
    tile.check_access("16", &[16])
}
