//! Creating, linking and erasing.

use std::collections::hash_map::Entry;

use smallvec::SmallVec;

use super::*;
use crate::Type;

/// The room left between neighbours, so that inserting rarely renumbers a block.
const ORDER_STRIDE: u64 = 1 << 32;

impl Ir {
    /// The op is in no block yet.
    pub fn create_op(&mut self, mut new: NewOp) -> OpId {
        self.create_written_op(&mut new, Writing::default(), || ValueName::NONE)
    }

    /// Takes the op's parts out of `new`. `next_name` is asked once for each result.
    #[inline(always)]
    pub fn create_written_op(
        &mut self,
        new: &mut NewOp,
        writing: Writing,
        mut next_name: impl FnMut() -> ValueName,
    ) -> OpId {
        let op = self.ops.next_id();
        for value in new.operands.iter().filter_map(|operand| operand.value) {
            self.values[value].users.push(op);
        }
        let (only_result, extras) = match new.result_types[..] {
            _ if !new.regions.is_empty() || !new.successors.is_empty() => self.create_extras(op, new, &mut next_name),
            [] => (None, None),
            [ty] => (Some(self.values.add(|| ValueData::new(ty, Owner::Result(op), 0, next_name()))), None),
            _ => self.create_extras(op, new, &mut next_name),
        };
        self.ops.add(|| OpData {
            name: new.name,
            flags: writing.flags,
            indent: writing.indent,
            name_range: writing.name_range,
            location: writing.location,
            parent: None,
            previous: None,
            next: None,
            order: 0,
            operands: std::mem::take(&mut new.operands),
            only_result,
            attrs: std::mem::take(&mut new.attrs),
            extras,
        })
    }

    /// The results come first if there is just one, and otherwise among the extras.
    #[inline(never)]
    fn create_extras(
        &mut self,
        op: OpId,
        new: &mut NewOp,
        next_name: &mut dyn FnMut() -> ValueName,
    ) -> (Option<ValueId>, Option<Box<Extras>>) {
        new.regions.iter().for_each(|&region| self.regions[region].parent = Some(op));
        let result = |(index, &ty)| self.values.add(|| ValueData::new(ty, Owner::Result(op), index, next_name()));
        let mut results = (0..).zip(&new.result_types).map(result);
        let only_result = if new.result_types.len() == 1 { results.next() } else { None };
        let (regions, successors) = (std::mem::take(&mut new.regions), std::mem::take(&mut new.successors));
        (only_result, Some(Box::new(Extras { results: results.collect(), regions, successors, ..Extras::default() })))
    }

    pub fn create_region(&mut self) -> RegionId {
        self.regions.add(RegionData::default)
    }

    /// The block is in no region yet.
    pub fn create_block(&mut self) -> BlockId {
        self.blocks.add(|| BlockData {
            label: Name::EMPTY,
            start: 0,
            body: 0,
            looked_ahead: 0,
            parent: None,
            first: None,
            last: None,
            arguments: SmallVec::new(),
            argument_locations: Vec::new(),
        })
    }

    /// A value that its owner does not list yet. Results and arguments have their own constructors.
    #[inline]
    pub fn create_value(&mut self, ty: Type, owner: Owner, index: u32) -> ValueId {
        self.values.add(|| ValueData::new(ty, owner, index, ValueName::NONE))
    }

    pub fn add_argument(&mut self, block: BlockId, ty: Type) -> ValueId {
        let value = self.create_value(ty, Owner::Argument(block), self[block].arguments.len() as u32);
        self[block].arguments.push(value);
        value
    }

    /// Makes these values the block's arguments, and returns the old ones, which still name the block as their owner.
    pub fn set_arguments(&mut self, block: BlockId, arguments: SmallVec<[ValueId; 4]>) -> SmallVec<[ValueId; 4]> {
        for (index, &value) in (0..).zip(&arguments) {
            (self[value].owner, self[value].index) = (Owner::Argument(block), index);
        }
        std::mem::replace(&mut self[block].arguments, arguments)
    }

    /// Moves a run of blocks into another region. The offsets in their rows are adjusted to its op.
    pub fn move_blocks(&mut self, from: RegionId, run: std::ops::Range<usize>, to: RegionId, position: usize) {
        let start = |region: RegionId| self[region].parent.map_or(0, |op| self.start_of(op));
        let (old, new) = (start(from), start(to));
        let rebase = |offset: &mut u32| *offset = offset.saturating_add(old).saturating_sub(new);
        let blocks: SmallVec<[BlockId; 4]> = self[from].blocks.drain(run).collect();
        for &block in &blocks {
            let block = &mut self.blocks[block];
            block.parent = Some(to);
            rebase(&mut block.start);
            rebase(&mut block.body);
            block.arguments.iter().for_each(|&value| rebase(&mut self.values[value].spelled.offset));
        }
        self[to].blocks.insert_from_slice(position, &blocks);
    }

    pub fn push_block(&mut self, region: RegionId, block: BlockId) {
        self.insert_block(region, self[region].blocks.len(), block);
    }

    pub fn insert_block(&mut self, region: RegionId, position: usize, block: BlockId) {
        self[block].parent = Some(region);
        self[region].blocks.insert(position, block);
    }

    /// Takes the block out of its region, and returns where it was.
    pub fn unlink_block(&mut self, block: BlockId) -> Option<(RegionId, usize)> {
        let region = self[block].parent.take()?;
        let position = self[region].blocks.iter().rposition(|&other| other == block)?;
        self[region].blocks.remove(position);
        Some((region, position))
    }

    pub fn push_op(&mut self, block: BlockId, op: OpId) {
        self.insert_op(block, None, op);
    }

    /// Puts an op that is in no block before `next`, or at the end.
    #[inline(always)]
    pub fn insert_op(&mut self, block: BlockId, next: Option<OpId>, op: OpId) {
        let (previous, high) = match next.map(|next| &mut self.ops[next]) {
            Some(next) => (next.previous.replace(op), Some(next.order)),
            None => (self.blocks[block].last.replace(op), None),
        };
        let (link, low) = match previous.map(|previous| &mut self.ops[previous]) {
            Some(previous) => (&mut previous.next, previous.order),
            None => (&mut self.blocks[block].first, 0),
        };
        *link = Some(op);
        // A small step leaves room for a long run of ops inserted before the same one.
        let step = high.map_or(ORDER_STRIDE, |high| ((high - low) / 2).min(1 << 12));
        let data = &mut self.ops[op];
        (data.parent, data.previous, data.next, data.order) = (Some(block), previous, next, low.saturating_add(step));
        let (is_crowded, may_have_name) = (data.order == low, !data.attrs.is_empty());
        self.top_level_ops += u32::from(self.counts_as_top_level(block, op));
        if is_crowded {
            self.renumber(op);
        }
        if may_have_name {
            self.file_by_name(block, op);
        }
    }

    fn file_by_name(&mut self, block: BlockId, op: OpId) {
        let (ops, data) = (&self.ops, &self.ops[op]);
        let comes_earlier = |&other: &OpId| ops[other].is_before(data);
        if let Some((name, _)) = data.alias() {
            self.aliases.add(name, op, comes_earlier);
        } else if let Some(name) = data.attr(Name::SYM_NAME) {
            let namesakes = self.symbols.entry((block, name)).or_default();
            namesakes.insert(namesakes.partition_point(comes_earlier), op);
        }
    }

    /// Spreads out the ops from `first` on, as far as needed to find room. That is logarithmic work on average.
    fn renumber(&mut self, first: OpId) {
        let (low, mut count, mut end) = (self[first].order, 1u64, self[first].next);
        while let Some(op) = end.filter(|&op| self[op].order - low <= count.saturating_mul(count + 1)) {
            (count, end) = (count + 1, self[op].next);
        }
        let step = end.map_or(ORDER_STRIDE, |end| (self[end].order - low) / (count + 1));
        let (mut cursor, mut order) = (Some(first), low);
        while let Some(op) = cursor.filter(|_| cursor != end) {
            order += step;
            self[op].order = order;
            cursor = self[op].next;
        }
    }

    /// Takes the op out of its block, and returns the block and the op that followed it.
    pub fn unlink_op(&mut self, op: OpId) -> Option<(BlockId, Option<OpId>)> {
        let data = &mut self[op];
        let (block, previous, next) = (data.parent.take()?, data.previous.take(), data.next.take());
        *previous.map_or(&mut self.blocks[block].first, |previous| &mut self.ops[previous].next) = next;
        *next.map_or(&mut self.blocks[block].last, |next| &mut self.ops[next].previous) = previous;
        self.top_level_ops -= u32::from(self.counts_as_top_level(block, op));
        if let Some(name) = self[op].attr(Name::SYM_NAME)
            && let Entry::Occupied(mut namesakes) = self.symbols.entry((block, name))
        {
            namesakes.get_mut().retain(|other| *other != op);
            if namesakes.get().is_empty() {
                namesakes.remove();
            }
        } else if let Some((name, _)) = self[op].alias() {
            self.aliases.remove(name, op);
        }
        Some((block, next))
    }

    /// Unlinks the op and frees it with all that it holds. Operands elsewhere that used its values become unset.
    pub fn erase_op(&mut self, op: OpId) {
        self.erase_ops(&[op]);
    }

    /// As [`Ir::erase_op`] for each of these distinct ops, in time that is linear even if they share operands.
    pub fn erase_ops(&mut self, ops: &[OpId]) {
        for &op in ops {
            self.unlink_op(op);
        }
        let doomed: SmallVec<[OpId; 8]> = ops.iter().flat_map(|&op| self.walk(op)).collect();
        for &op in &doomed {
            self[op].flags |= OpFlags::ERASED;
        }
        for &op in &doomed {
            let values: SmallVec<[ValueId; 4]> = self.values_of(op).collect();
            values.into_iter().for_each(|value| self.erase_value(value));
        }
        // What is still bound is defined outside. Each such use list is swept once, however many uses it loses.
        let mut outer: SmallVec<[ValueId; 8]> =
            doomed.iter().flat_map(|&op| self[op].operands()).filter_map(|operand| operand.value).collect();
        outer.sort_unstable();
        outer.dedup();
        for value in outer {
            match doomed[..] {
                [only] => self.values[value].users.retain(|user| *user != only),
                _ => self.values[value].users.retain(|user| !self.ops[*user].flags.contains(OpFlags::ERASED)),
            }
        }
        for &op in &doomed {
            if let (Some(block), Some(name)) = (self[op].parent, self[op].attr(Name::SYM_NAME)) {
                self.symbols.remove(&(block, name));
            }
            for region in self[op].extras.take().map(|extras| extras.regions).unwrap_or_default() {
                std::mem::take(&mut self[region].blocks).into_iter().for_each(|block| self.blocks.release(block));
                self[region].parent = None;
                self.regions.release(region);
            }
            self.spans.clear(op);
            self.ops.release(op);
        }
    }

    /// Frees a region that belongs to no op, with all that it holds.
    pub fn erase_region(&mut self, region: RegionId) {
        let holder =
            self.create_op(NewOp { regions: [region].into_iter().collect(), ..NewOp::new(OpName::UNREGISTERED) });
        self.erase_op(holder);
    }

    /// Frees a value that its owner no longer lists. Operands that used it become unset.
    pub fn erase_value(&mut self, value: ValueId) {
        self.take_uses(value, None);
        self.values.release(value);
    }

    /// Points every use of `value` at `replacement`, or unsets them, and returns the users.
    pub fn take_uses(&mut self, value: ValueId, replacement: Option<ValueId>) -> SmallVec<[OpId; 4]> {
        let users = std::mem::take(&mut self[value].users);
        let mut last = None;
        for &user in users.iter().filter(|&&user| last.replace(user) != Some(user)) {
            for operand in self[user].operands.iter_mut().filter(|operand| operand.value == Some(value)) {
                operand.value = replacement;
            }
        }
        if let Some(replacement) = replacement {
            self[replacement].users.extend_from_slice(&users);
        }
        users
    }

    #[inline]
    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) {
        match self[op].operands[index].value.replace(value) {
            Some(old) if old == value => return,
            Some(old) => self.drop_use(old, op),
            None => {}
        }
        self[value].users.push(op);
    }

    /// Gives each unset operand the value that `find` has for its name. Returns whether that was all of the operands.
    #[inline]
    pub fn bind_operands(&mut self, op: OpId, mut find: impl FnMut(ValueName) -> Option<ValueId>) -> bool {
        let mut is_whole = true;
        for operand in &mut self.ops[op].operands {
            match operand.value.is_none().then(|| find(operand.spelled)).flatten() {
                Some(value) => self.values[*operand.value.insert(value)].users.push(op),
                None => is_whole = false,
            }
        }
        is_whole
    }

    /// Replaces the whole operand list, and returns the old one.
    pub fn set_operands(&mut self, op: OpId, operands: impl IntoIterator<Item = Operand>) -> SmallVec<[Operand; 2]> {
        let old = std::mem::replace(&mut self[op].operands, operands.into_iter().collect());
        // Swapping two operands leaves the use lists as they are, however long those are.
        if matches!((&old[..], self[op].operands()), ([a, b], [c, d]) if a.value == d.value && b.value == c.value) {
            return old;
        }
        old.iter().filter_map(|operand| operand.value).for_each(|value| self.drop_use(value, op));
        for value in self.ops[op].operands.iter().filter_map(|operand| operand.value) {
            self.values[value].users.push(op);
        }
        old
    }

    fn drop_use(&mut self, value: ValueId, user: OpId) {
        if let Some(position) = self[value].users.iter().rposition(|&other| other == user) {
            self[value].users.swap_remove(position);
        }
    }

    /// Sets or removes an attribute, and returns the old value.
    pub fn set_attr(&mut self, op: OpId, name: Name, value: Option<Attr>) -> Option<Attr> {
        // Linking an op is what files it under its symbol name.
        let place = if name == Name::SYM_NAME { self.unlink_op(op) } else { None };
        let attrs = &mut self[op].attrs;
        let old = attrs.iter().position(|(key, _)| *key == name).map(|position| attrs.remove(position).1);
        attrs.extend(value.map(|value| (name, value)));
        if let Some((block, next)) = place {
            self.insert_op(block, next, op);
        }
        old
    }
}
