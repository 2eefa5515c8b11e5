//! Copies of ops, for patterns that need a body twice or need its ops legalized with their own.

use ir::{BlockId, NewOp, OpId, ValueId};
use rustc_hash::FxHashMap;

use super::{Rewriter, Rewritten, Slot, Values};
use crate::Cause;

/// What stands for each value and block in the copy.
#[derive(Default)]
struct Copies {
    values: FxHashMap<ValueId, ValueId>,
    blocks: FxHashMap<BlockId, BlockId>,
    ops: Vec<OpId>,
}

impl<C> Rewriter<'_, '_, C> {
    /// Copies all but the terminator of a block to the insertion point. Gives what the terminator would take there.
    pub fn copy_body(&mut self, block: BlockId, arguments: &[ValueId]) -> Rewritten<Values> {
        let mut copies = Copies::default();
        copies.values.extend(self.arguments(block).into_iter().zip(arguments.iter().copied()));
        let mut ops: Vec<OpId> = self.ir().ops_in(block).collect();
        let terminator = ops.pop().ok_or(Cause::MALFORMED)?;
        ops.into_iter().try_for_each(|op| self.copy_op(op, &mut copies))?;
        // Operands come last, as a use may precede its definition.
        let copied = |values: Values| values.iter().map(|value| *copies.values.get(value).unwrap_or(value)).collect();
        for &op in &copies.ops {
            let operands: Values = copied(self.operands(op));
            self.module.ir.set_operands(op, operands.into_iter().map(ir::Operand::from));
        }
        Ok(copied(self.operands(terminator)))
    }

    fn copy_op(&mut self, op: OpId, copies: &mut Copies) -> Rewritten {
        let data = &self.ir()[op];
        let old_regions = data.regions().to_vec();
        let unregistered = data.extras().and_then(|extras| Some((extras.spelling?, extras.properties)));
        let mut new =
            NewOp { attrs: self.attrs(op), ..self.draft(data.name, &self.operands(op), &self.result_types(op), &[]) };
        let successors = data.successors().iter().filter_map(|successor| copies.blocks.get(&successor.block?));
        new.successors = successors.map(|&block| block.into()).collect();
        let (new, regions) = self.create_with_regions(new, old_regions.len());
        if let Some((spelling, properties)) = unregistered {
            let extras = self.module.ir[new].extras_mut();
            (extras.spelling, extras.properties) = (Some(spelling), properties);
        }
        copies.values.extend(self.results(op).into_iter().zip(self.results(new)));
        copies.ops.push(new);
        for (old, region) in old_regions.into_iter().zip(regions) {
            let blocks = self.ir()[old].blocks().to_vec();
            for &block in &blocks {
                let copy = self.create_block(Slot::End(region), &self.argument_types(block))?;
                copies.values.extend(self.arguments(block).into_iter().zip(self.arguments(copy)));
                copies.blocks.insert(block, copy);
            }
            for block in blocks {
                let ops: Vec<OpId> = self.ir().ops_in(block).collect();
                self.elsewhere(self.end_of(copies.blocks[&block]), |rewriter| {
                    stacker::maybe_grow(64 << 10, 1 << 20, || {
                        ops.iter().try_for_each(|&op| rewriter.copy_op(op, copies))
                    })
                })?;
            }
        }
        Ok(())
    }
}
