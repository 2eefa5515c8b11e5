//! Between rows and places in the text.

use super::*;
use crate::{Context, Shift, TextRange};

impl Ir {
    /// Unset for an op that is not in the text.
    #[inline]
    pub fn span(&self, op: OpId) -> Option<Span> {
        self.spans.get(op)
    }

    /// Empty for an op that is not in the text.
    #[inline]
    pub fn range(&self, op: OpId) -> TextRange {
        self.span(op).map(|span| span.range).unwrap_or_default()
    }

    pub fn set_span(&mut self, op: OpId, span: Span) {
        self.spans.set(op, span);
    }

    /// Notes that the op's parse may depend on the text up to `examined`. Returns whether that is news.
    pub fn raise_examined(&mut self, op: OpId, examined: u32) -> bool {
        let lower = self.span(op).filter(|span| span.examined < examined);
        lower.inspect(|span| self.set_span(op, Span { examined, ..*span })).is_some()
    }

    /// What the offsets in the op's rows count from.
    #[inline]
    pub fn start_of(&self, op: OpId) -> u32 {
        self.span(op).map_or(0, |span| span.range.start)
    }

    /// Where a finding about the op is shown: at its name, or that of the nearest written op around it.
    pub fn name_range(&self, op: OpId) -> TextRange {
        let written = |op: OpId| Some(self[op].name_range.moved(self.span(op)?.range.start));
        written(op).or_else(|| self.ancestors(op).find_map(written)).unwrap_or_default()
    }

    /// Where `op` writes a value's name, if it does.
    pub fn spelled_range(&self, cx: &Context, op: OpId, spelled: ValueName) -> Option<TextRange> {
        spelled.is_written().then(|| TextRange::at(self.start_of(op) + spelled.offset, spelled.name.width(cx)))
    }

    /// Where the value is named in its definition, or else its op.
    pub fn value_range(&self, cx: &Context, value: ValueId) -> Option<TextRange> {
        let holder = self.value_holder(value)?;
        Some(self.spelled_range(cx, holder, self[value].spelled).unwrap_or_else(|| self.name_range(holder)))
    }

    pub fn label_range(&self, cx: &Context, block: BlockId) -> Option<TextRange> {
        let (data, owner) = (&self[block], self.block_owner(block)?);
        (data.label != Name::EMPTY).then(|| TextRange::at(self.start_of(owner) + data.start, data.label.width(cx)))
    }

    /// The op that starts last, among those at any depth that start at or before `offset`.
    pub fn last_op_starting_by(&self, offset: u32) -> Option<OpId> {
        self.spans.last_starting_by(offset)
    }

    /// As [`Ir::last_op_starting_by`] for each of `offsets`, which are in order. However many they are, it costs no
    /// more than a pass over the ops.
    pub fn last_op_starting_by_each(&self, offsets: &[u32]) -> Vec<Option<OpId>> {
        self.spans.last_starting_by_each(offsets)
    }

    /// How many pages of positions an edit or a search looks at.
    pub fn position_pages(&self) -> usize {
        self.spans.page_count()
    }

    /// Each op at any depth that starts in the range or at its end, behind where it starts, in text order.
    pub fn ops_starting_in(&self, range: TextRange) -> Vec<(u32, OpId)> {
        self.spans.starting_in(range)
    }

    /// The innermost op whose text a cursor at `offset` touches.
    pub fn op_at(&self, offset: u32) -> Option<OpId> {
        self.op_touching(self.last_op_starting_by(offset)?, offset)
    }

    /// As [`Ir::op_at`], where `last` is the last op that starts by `offset`.
    pub fn op_touching(&self, last: OpId, offset: u32) -> Option<OpId> {
        let touches = |&op: &OpId| self.span(op).is_some_and(|span| span.range.touches(offset));
        std::iter::once(last).chain(self.ancestors(last)).find(touches)
    }

    /// The block of `op` whose body a cursor at `offset` is in.
    pub fn block_at(&self, op: OpId, offset: u32) -> Option<BlockId> {
        if op == self.root {
            return Some(self.root_block());
        }
        let offset = offset.checked_sub(self.span(op)?.range.start)?;
        let around = |region: &&RegionId| self[**region].braces.is_some_and(|braces| braces.touches(offset));
        let blocks = self[*self[op].regions().iter().find(around)?].blocks();
        // Between the end of one body and the end of the next label, there is no body.
        let started = blocks.partition_point(|&block| self[block].start < offset || self[block].body <= offset);
        blocks[..started].last().copied().filter(|&block| self[block].body <= offset)
    }

    /// Follows an edit in the body of `block`, whose ops must not overlap the edit.
    pub fn shift(&mut self, block: BlockId, shift: Shift) {
        let mut inner = Some(block);
        while let Some((block, op)) = inner.and_then(|block| Some((block, self.block_owner(block)?))) {
            if op != self.root {
                self.shift_own_text(op, block, Shift { from: shift.from - self.start_of(op), by: shift.by });
            }
            inner = self[op].parent;
        }
        self.spans.shift(shift);
    }

    fn shift_own_text(&mut self, op: OpId, edited: BlockId, shift: Shift) {
        let data = &mut self.ops[op];
        data.operands.iter_mut().for_each(|operand| shift.apply(&mut operand.spelled.offset));
        let Some(extras) = &mut data.extras else { return };
        extras.successors.iter_mut().for_each(|successor| shift.apply(&mut successor.offset));
        extras.tentative.iter().for_each(|&value| shift.apply(&mut self.values[value].spelled.offset));
        for &region in &extras.regions {
            let region = &mut self.regions[region];
            if let Some(braces) = &mut region.braces {
                shift.apply(&mut braces.start);
                shift.apply(&mut braces.end);
            }
            // Text inserted at the very start of a body does not move that body.
            for &block in region.blocks.iter().filter(|&&block| block != edited) {
                let block = &mut self.blocks[block];
                shift.apply(&mut block.start);
                shift.apply(&mut block.body);
                block.arguments.iter().for_each(|&value| shift.apply(&mut self.values[value].spelled.offset));
            }
        }
    }
}
