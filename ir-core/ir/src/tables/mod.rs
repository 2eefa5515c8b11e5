//! The operations of one section, in tables.
//!
//! Links (order, parents, use lists, symbols, aliases) change only through the methods of [`Ir`], which keep both of
//! their ends in step. Nothing here recurses, so any depth of nesting is safe.

mod aliases;
mod arena;
mod change;
mod places;
mod rows;
mod spans;

use std::ops::{Index, IndexMut};

use aliases::Aliases;
use arena::Arena;
pub use arena::{BlockId, Id, OpId, RegionId, ValueId};
pub use rows::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use spans::Span;
use spans::Spans;

use crate::{Attr, Name, OpName};

#[derive(Clone)]
pub struct Ir {
    root: OpId,
    ops: Arena<OpId, OpData>,
    values: Arena<ValueId, ValueData>,
    blocks: Arena<BlockId, BlockData>,
    regions: Arena<RegionId, RegionData>,
    spans: Spans,
    /// The ops of a block that have a `sym_name`, by that name.
    symbols: FxHashMap<(BlockId, Attr), SmallVec<[OpId; 1]>>,
    aliases: Aliases,
    /// How many ops the root holds directly, definitions aside.
    top_level_ops: u32,
}

macro_rules! index_by {
    ($($id:ty, $row:ty, $table:ident;)*) => {$(
        impl Index<$id> for Ir {
            type Output = $row;

            #[inline]
            fn index(&self, id: $id) -> &$row {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Ir {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $row {
                &mut self.$table[id]
            }
        }
    )*};
}

index_by! {
    OpId, OpData, ops;
    ValueId, ValueData, values;
    BlockId, BlockData, blocks;
    RegionId, RegionData, regions;
}

impl Default for Ir {
    /// An empty implicit module.
    fn default() -> Self {
        let mut ir = Self {
            root: OpId::from_index(0),
            ops: Arena::default(),
            values: Arena::default(),
            blocks: Arena::default(),
            regions: Arena::default(),
            spans: Spans::default(),
            symbols: FxHashMap::default(),
            aliases: Aliases::default(),
            top_level_ops: 0,
        };
        let (region, block) = (ir.create_region(), ir.create_block());
        ir.push_block(region, block);
        let root = ir.create_op(NewOp { regions: [region].into_iter().collect(), ..NewOp::new(OpName::MODULE) });
        ir[root].flags = OpFlags::IMPLICIT;
        ir
    }
}

impl Ir {
    /// The implicit module that holds the section's top-level ops and aliases, even when they are one module.
    pub fn root(&self) -> OpId {
        self.root
    }

    pub fn root_block(&self) -> BlockId {
        self[self[self.root].regions()[0]].blocks[0]
    }

    /// The module that MLIR works on: the only top-level op if that is a module, else the implicit one.
    pub fn top_module(&self) -> OpId {
        let mut ops = self.ops_in(self.root_block()).filter(|&op| self[op].name != OpName::DEFINITION);
        ops.next().filter(|&op| self[op].name == OpName::MODULE && ops.next().is_none()).unwrap_or(self.root)
    }

    /// Whether `op` is the only op of the text's top level. Unlike [`Ir::top_module`], it costs no pass over aliases.
    pub fn is_only_top_level_op(&self, op: OpId) -> bool {
        self.top_level_ops == 1 && self[op].parent.is_some_and(|block| self.counts_as_top_level(block, op))
    }

    fn counts_as_top_level(&self, block: BlockId, op: OpId) -> bool {
        // The root's block is the first that is made.
        block.index() == 0 && self[op].name != OpName::DEFINITION
    }

    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// Every op, in batches that threads can share, without following any link.
    pub fn op_batches(&self) -> impl Iterator<Item = impl Iterator<Item = OpId> + Send> {
        self.ops.pages().map(|page| page.map(OpId::from_index).filter(|&op| self.is_live(op)))
    }

    /// Every region with its op, in no order. It costs no pass over the ops.
    pub fn all_regions(&self) -> impl Iterator<Item = (RegionId, OpId)> {
        let regions = self.regions.pages().flatten().map(RegionId::from_index);
        regions.filter_map(|region| Some((region, self[region].parent?)))
    }

    /// False once the op is erased, until another takes its id.
    #[inline]
    pub fn is_live(&self, op: OpId) -> bool {
        !self[op].flags.contains(OpFlags::ERASED)
    }

    pub fn ops_in(&self, block: BlockId) -> impl Iterator<Item = OpId> + Clone {
        std::iter::successors(self[block].first, |&op| self[op].next)
    }

    /// The blocks of all of an op's regions.
    pub fn blocks_of(&self, op: OpId) -> impl DoubleEndedIterator<Item = BlockId> {
        self[op].regions().iter().flat_map(|&region| self[region].blocks.iter().copied())
    }

    #[inline]
    pub fn block_owner(&self, block: BlockId) -> Option<OpId> {
        self[self[block].parent?].parent
    }

    #[inline]
    pub fn parent_op(&self, op: OpId) -> Option<OpId> {
        self.block_owner(self[op].parent?)
    }

    /// The ops around `op`, innermost first.
    #[inline]
    pub fn ancestors(&self, mut op: OpId) -> impl Iterator<Item = OpId> {
        std::iter::from_fn(move || self.parent_op(op).inspect(|&parent| op = parent))
    }

    /// The op that has the value as a result, or whose region has it as an argument.
    pub fn value_holder(&self, value: ValueId) -> Option<OpId> {
        match self[value].owner {
            Owner::Result(op) | Owner::Tentative(op) => Some(op),
            Owner::Argument(block) => self.block_owner(block),
            Owner::Undefined => None,
        }
    }

    /// Every value that the op holds: its results, the arguments of its blocks, and tentative names.
    pub fn values_of(&self, op: OpId) -> impl Iterator<Item = ValueId> {
        let arguments = self.blocks_of(op).flat_map(|block| self[block].arguments());
        self[op].results().iter().chain(arguments).chain(self[op].tentative()).copied()
    }

    /// Whether `first` comes before `second`, which is in the same block.
    #[inline]
    pub fn is_before(&self, first: OpId, second: OpId) -> bool {
        self[first].is_before(&self[second])
    }

    /// `root` and all that it holds, parents first, in layout order.
    pub fn walk(&self, root: OpId) -> impl Iterator<Item = OpId> {
        let mut pending: SmallVec<[OpId; 16]> = SmallVec::new();
        pending.push(root);
        std::iter::from_fn(move || {
            let op = pending.pop()?;
            let data = &self[op];
            pending.extend(data.next.filter(|_| op != root));
            if data.extras.is_some() {
                pending.extend(self.blocks_of(op).rev().filter_map(|block| self[block].first));
            }
            Some(op)
        })
    }

    /// The ops directly in `block` whose `sym_name` is the string attribute `name`, in the order of the block.
    pub fn symbols_named(&self, block: BlockId, name: Attr) -> &[OpId] {
        self.symbols.get(&(block, name)).map_or(&[], |ops| ops)
    }

    /// The first definition of an alias, such as `#map` or `!pair`.
    #[inline]
    pub fn alias_definition(&self, name: Name) -> Option<OpId> {
        self.aliases.definitions(name).first().copied()
    }

    /// In text order.
    pub fn alias_definitions(&self, name: Name) -> &[OpId] {
        self.aliases.definitions(name)
    }

    /// Whether any alias has more than one definition.
    pub fn redefines_aliases(&self) -> bool {
        self.aliases.has_repeats()
    }

    #[inline]
    pub fn alias_value(&self, name: Name) -> Option<Attr> {
        self[self.alias_definition(name)?].alias().map(|(_, value)| value)
    }

    pub fn location(&self, written: WrittenLocation) -> Option<Attr> {
        match written {
            WrittenLocation::Inline(location) => Some(location),
            WrittenLocation::Alias(name) => self.alias_value(name),
        }
    }

    /// Empty tables for one of `forks` threads to fill. Nothing may be created here until they have been made, filled
    /// and joined or dropped.
    pub fn fork(&self, number: usize, forks: usize) -> Ir {
        Ir {
            top_level_ops: 0,
            root: self.root,
            ops: self.ops.fork(number, forks),
            values: self.values.fork(number, forks),
            blocks: self.blocks.fork(number, forks),
            regions: self.regions.fork(number, forks),
            spans: Spans::default(),
            symbols: FxHashMap::default(),
            aliases: Aliases::default(),
        }
    }

    pub fn join(&mut self, fork: Ir) {
        self.ops.join(fork.ops);
        self.values.join(fork.values);
        self.blocks.join(fork.blocks);
        self.regions.join(fork.regions);
        self.spans.join(fork.spans);
        self.symbols.extend(fork.symbols);
    }
}
