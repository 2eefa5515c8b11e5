//! `pack` and `unpack`.

use ir::{Checked, DYNAMIC, Op, Type, ensure, ensure_plain};
use smallvec::SmallVec;
use verify::{Hooks, Shape, compatible_dims};

use crate::shaped::are_distinct_positions;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("linalg.pack", verify_pack);
    hooks.op("linalg.unpack", |op| Tiling::of(op)?.verify(op, op.operand("dest")?.ty(), op.operand("source")?.ty()));
}

struct Tiling<'a> {
    tiled_dims: &'a [i64],
    /// Empty for the identity.
    outer_order: &'a [i64],
    static_tiles: &'a [i64],
    /// With the values of constant operands too.
    known_tiles: SmallVec<[Option<i64>; 4]>,
}

impl<'a> Tiling<'a> {
    fn of(op: Op<'a>) -> Option<Self> {
        let (static_tiles, mut operands) =
            (op.dense_array_attr("static_inner_tiles")?, op.operand_group("inner_tiles"));
        let known = |&tile: &i64| if tile == DYNAMIC { operands.next()?.constant_int() } else { Some(tile) };
        Some(Self {
            tiled_dims: op.dense_array_attr("inner_dims_pos")?,
            outer_order: op.dense_array_attr("outer_dims_perm").unwrap_or_default(),
            static_tiles,
            known_tiles: static_tiles.iter().map(known).collect(),
        })
    }

    fn verify(&self, op: Op<'a>, unpacked: Type, packed: Type) -> Checked {
        let (cx, tiles) = (op.cx(), self.static_tiles);
        let (shape, packed_shape) = (unpacked.shape(cx)?, packed.shape(cx)?);
        let (rank, order) = (shape.len(), self.outer_order);
        ensure_plain!(op, !self.known_tiles.contains(&Some(0)), "invalid zero tile factor");
        ensure_plain!(op, are_distinct_positions(self.tiled_dims, rank), "invalid inner_dims_pos vector");
        ensure_plain!(op, are_distinct_positions(order, rank), "invalid outer_dims_perm vector");
        ensure_plain!(op, order.is_empty() || order.len() == rank, "outer_dims_perm must be a permutation or empty");
        ensure_plain!(
            op,
            tiles.len() <= rank,
            "tiling factors must be less than or equal to the input rank for pack or output rank for unpack"
        );
        ensure_plain!(
            op,
            tiles.len() == self.tiled_dims.len(),
            "tiling factors must equal the number of dimensions to tile"
        );
        let (found, wanted) = (packed_shape.len(), rank + tiles.len());
        ensure_plain!(
            op,
            found == wanted,
            "packed rank != (unpacked rank + num tiling factors), got {found} != {wanted}"
        );
        ensure_plain!(
            op,
            packed_shape[rank..] == *tiles,
            "mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type"
        );
        let expected = self.packed_shape(shape)?;
        ensure_plain!(
            op,
            compatible_dims(&expected, packed_shape),
            "expected {} for the packed domain value, got {}",
            cx.tensor_type(&expected, unpacked.element(cx)?).quoted(cx),
            packed.quoted(cx)
        );
        Some(())
    }

    fn packed_shape(&self, unpacked: &[i64]) -> Option<Shape> {
        let mut outer = Shape::from(unpacked);
        for (&dim, &tile) in self.tiled_dims.iter().zip(self.static_tiles) {
            let size = &mut outer[dim as usize];
            *size = match (*size, tile) {
                (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
                (size, _) => size.checked_add(tile - 1)?.checked_div(tile)?,
            };
        }
        if !self.outer_order.is_empty() {
            outer = self.outer_order.iter().map(|&dim| outer[dim as usize]).collect();
        }
        outer.extend_from_slice(self.static_tiles);
        Some(outer)
    }
}

fn verify_pack(op: Op<'_>) -> Checked {
    let (cx, tiling, source, dest) = (op.cx(), Tiling::of(op)?, op.operand("source")?.ty(), op.operand("dest")?.ty());
    tiling.verify(op, source, dest)?;
    if let Some(padding) = op.operand("padding_value") {
        let (element, padding) = (source.element(cx)?, padding.ty());
        ensure!(
            op,
            element == padding,
            "expected padding_value has {} but got: {}",
            element.quoted(cx),
            padding.quoted(cx)
        );
        return Some(());
    }
    for (&dim, tile) in tiling.tiled_dims.iter().zip(&tiling.known_tiles) {
        let place = tiling.outer_order.iter().position(|&from| from == dim).unwrap_or(dim as usize);
        let (size, divisor) = (source.shape(cx)?[dim as usize], tile.unwrap_or(dest.shape(cx)?[place]));
        ensure!(
            op,
            size == DYNAMIC || divisor == DYNAMIC || size.checked_rem(divisor)? == 0,
            "invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set"
        );
    }
    Some(())
}
