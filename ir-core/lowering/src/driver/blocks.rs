//! A rewriter's changes to blocks and regions. They take effect at once, and can be undone.

use std::ops::Range;

use ir::{BlockId, Ir, NewOp, OpId, Owner, RegionId, Type, ValueId};
use smallvec::SmallVec;

use super::rewriter::Replacement;
use super::undo::Change;
use super::{Point, Rewriter, Rewritten, TypeConverter, Values};
use crate::{Cause, Types};

/// In a region with more blocks, a search starts where the last one ended.
const FEW_BLOCKS: usize = 32;

/// Where a block goes in a region.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Before(BlockId),
    After(BlockId),
    End(RegionId),
}

/// What one argument of a block becomes.
#[derive(Clone, Debug)]
pub enum NewArgument {
    /// A run of new arguments, which may be empty.
    Types(Types),
    /// Values that exist already.
    Values(Values),
}

impl<C> Rewriter<'_, '_, C> {
    /// A region for an op that is about to be created.
    pub fn create_region(&mut self) -> RegionId {
        self.module.ir.create_region()
    }

    /// Creates an op with `count` empty regions. They must be filled afterwards, so that undoing empties them first.
    pub fn create_with_regions(&mut self, mut new: NewOp, count: usize) -> (OpId, SmallVec<[RegionId; 4]>) {
        new.regions = (0..count).map(|_| self.create_region()).collect();
        let regions = new.regions.clone();
        (self.create(new), regions)
    }

    /// Replaces an op by a new one that takes over its regions.
    pub fn replace_with_regions(&mut self, op: OpId, new: NewOp) -> Rewritten {
        let (new, regions) = self.create_with_regions(new, self.ir()[op].regions().len());
        for (index, region) in regions.into_iter().enumerate() {
            self.inline_region(self.region(op, index)?, Slot::End(region))?;
        }
        self.replace(op, &self.results(new))
    }

    pub fn entry(&self, region: RegionId) -> Rewritten<BlockId> {
        self.ir()[region].blocks().first().copied().ok_or(Cause::MALFORMED)
    }

    pub fn terminator(&self, block: BlockId) -> Rewritten<OpId> {
        self.ir()[block].last().ok_or(Cause::MALFORMED)
    }

    pub fn region(&self, op: OpId, index: usize) -> Rewritten<RegionId> {
        self.ir()[op].regions().get(index).copied().ok_or(Cause::MALFORMED)
    }

    pub fn arguments(&self, block: BlockId) -> Values {
        Values::from_slice(self.ir()[block].arguments())
    }

    pub fn argument_types(&self, block: BlockId) -> Types {
        self.ir()[block].arguments().iter().map(|&value| self.ty(value)).collect()
    }

    pub fn create_block(&mut self, slot: Slot, arguments: &[Type]) -> Rewritten<BlockId> {
        let (region, position) = self.position(slot)?;
        let ir = &mut self.module.ir;
        let block = ir.create_block();
        ir.insert_block(region, position, block);
        for &ty in arguments {
            ir.add_argument(block, ty);
        }
        self.changes.push(Change::CreatedBlock(block));
        Ok(block)
    }

    /// Appends an argument, as to a block that splitting has just made.
    pub fn add_argument(&mut self, block: BlockId, ty: Type) -> ValueId {
        self.changes.push(Change::Arguments(block, Box::new(self.arguments(block))));
        self.module.ir.add_argument(block, ty)
    }

    fn position(&self, slot: Slot) -> Rewritten<(RegionId, usize)> {
        let ir = self.ir();
        let find = |block: BlockId| {
            let region = ir[block].parent()?;
            let (blocks, near) = (ir[region].blocks(), self.last_position.get());
            if blocks.len() <= FEW_BLOCKS {
                return Some((region, blocks.iter().position(|&other| other == block)?));
            }
            let near = near.min(blocks.len());
            let mut outwards =
                (0..blocks.len()).flat_map(|distance| [near + distance, near.wrapping_sub(distance + 1)]);
            self.last_position.set(outwards.find(|&position| blocks.get(position) == Some(&block))?);
            Some((region, self.last_position.get()))
        };
        let found = match slot {
            Slot::Before(block) => find(block),
            Slot::After(block) => find(block).map(|(region, position)| (region, position + 1)),
            Slot::End(region) => Some((region, ir[region].blocks().len())),
        };
        found.ok_or(Cause::MALFORMED)
    }

    /// Moves all blocks of a region into another.
    pub fn inline_region(&mut self, region: RegionId, slot: Slot) -> Rewritten {
        let (to, at) = self.position(slot)?;
        self.move_blocks(region, 0..self.ir()[region].blocks().len(), to, at);
        Ok(())
    }

    /// Makes a block the last of its region.
    pub fn move_to_end(&mut self, block: BlockId) -> Rewritten {
        let (region, position) = self.position(Slot::Before(block))?;
        self.move_blocks(region, position..position + 1, region, self.ir()[region].blocks().len() - 1);
        Ok(())
    }

    pub(super) fn move_blocks(&mut self, from: RegionId, run: Range<usize>, to: RegionId, at: usize) {
        let (position, count) = (run.start as u32, run.len() as u32);
        self.module.ir.move_blocks(from, run, to, at);
        self.changes.push(Change::MovedBlocks { from, position, to, at: at as u32, count });
    }

    /// Moves the ops from `first` to `last`, which are in one block.
    pub fn move_ops(&mut self, first: OpId, last: OpId, to: Point) {
        let Point { block, next } = self.after(last);
        move_run(&mut self.module.ir, first, last, to.block, to.next);
        self.changes.push(Change::MovedOps { first, last, block, next });
    }

    /// Moves the ops of a block to `to`, and replaces its arguments. The emptied block goes when its op does.
    pub fn inline_block(&mut self, block: BlockId, to: Point, arguments: &[ValueId]) {
        self.arguments(block).into_iter().zip(arguments).for_each(|(old, &new)| self.replace_value(old, new));
        if let Some((first, last)) = self.ir()[block].first().zip(self.ir()[block].last()) {
            self.move_ops(first, last, to);
        }
    }

    /// Splits the block of `op` in two, and returns them. The first has the arguments and predecessors, and the second
    /// starts with `op`. Either may have the id of the old block: the shorter part moves, so that splitting a long
    /// block at each of its ops takes linear time. The insertion point is left at the end of the first.
    pub fn split_block(&mut self, op: OpId) -> Rewritten<(BlockId, BlockId)> {
        let (ir, block) = (self.ir(), self.before(op).block);
        let (mut back, mut last) = (ir[op].previous(), op);
        while let Some((earlier, later)) = back.zip(ir[last].next()) {
            (back, last) = (ir[earlier].previous(), later);
        }
        let halves = if ir[last].next().is_none() {
            let tail = self.create_block(Slot::After(block), &[])?;
            self.move_ops(op, last, self.end_of(tail));
            (block, tail)
        } else {
            let head = self.create_block(Slot::Before(block), &[])?;
            if let Some((first, last)) = self.ir()[block].first().zip(self.ir()[op].previous()) {
                self.move_ops(first, last, self.end_of(head));
            }
            self.hand_over(block, head);
            (head, block)
        };
        self.at = self.end_of(halves.0);
        Ok(halves)
    }

    /// Gives the arguments and predecessors of one block to another.
    fn hand_over(&mut self, from: BlockId, to: BlockId) {
        let ir = &mut self.module.ir;
        let arguments = ir.set_arguments(from, Values::new());
        ir.set_arguments(to, arguments.clone());
        ir[to].argument_locations = ir[from].argument_locations.clone();
        self.changes.push(Change::Arguments(from, Box::new(arguments)));
        let branches = self.predecessors.remove(&from).unwrap_or_default();
        for &branch in &branches {
            for (index, successor) in (0..).zip(&mut ir[branch].extras_mut().successors) {
                if successor.block == Some(from) {
                    successor.block = Some(to);
                    self.changes.push(Change::Successor(branch, index, from));
                }
            }
        }
        self.predecessors.insert(to, branches);
    }

    /// Gives the block new arguments: those that each old one becomes, then `appended`. Branches are not updated.
    pub fn convert_signature(&mut self, block: BlockId, becomes: &[NewArgument], appended: &[Type]) {
        let runs = becomes.iter().flat_map(|new| match new {
            NewArgument::Types(types) => &types[..],
            NewArgument::Values(_) => &[],
        });
        let types: Types = runs.chain(appended).copied().collect();
        if types == self.argument_types(block) {
            return;
        }
        let ir = &mut self.module.ir;
        let new: Values = types.iter().map(|&ty| ir.create_value(ty, Owner::Argument(block), 0)).collect();
        self.module.room = self.module.room.saturating_sub(new.len());
        let old = ir.set_arguments(block, new.clone());
        self.changes.push(Change::Arguments(block, Box::new(old.clone())));
        let mut rest = &new[..];
        for (old, becomes) in old.into_iter().zip(becomes) {
            let values = match becomes {
                NewArgument::Types(types) => rest.split_off(..types.len()).unwrap_or_default(),
                NewArgument::Values(values) => values,
            };
            self.redirect(old, values);
            self.replacements.push(Replacement::Argument(old));
        }
    }
}

impl<C: TypeConverter> Rewriter<'_, '_, C> {
    /// Converts the type of each argument of the block.
    pub fn convert_block(&mut self, block: BlockId) -> Rewritten {
        let types = self.argument_types(block).into_iter();
        let becomes = types.map(|ty| self.convert_spread(ty).map(NewArgument::Types)).collect::<Rewritten<Vec<_>>>()?;
        self.convert_signature(block, &becomes, &[]);
        Ok(())
    }

    /// Converts the arguments of every block of the region, those of its entry last.
    pub fn convert_region(&mut self, region: RegionId) -> Rewritten {
        let blocks = self.ir()[region].blocks().to_vec();
        blocks.iter().skip(1).chain(blocks.first()).try_for_each(|&block| self.convert_block(block))
    }
}

pub(super) fn move_run(ir: &mut Ir, first: OpId, last: OpId, block: BlockId, next: Option<OpId>) {
    let mut cursor = Some(first);
    while let Some(op) = cursor {
        cursor = ir.unlink_op(op).and_then(|(_, following)| following).filter(|_| op != last);
        ir.insert_op(block, next, op);
    }
}
