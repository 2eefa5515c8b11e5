//! Copying a few ops of a module into an IR of their own, so that a pipeline can run on them alone.

use ir::{BlockId, Ir, NewOp, OpId, Operand, RegionId, Successor, ValueId};
use rustc_hash::FxHashMap;

/// A copy of a module with only some of its ops. They keep their places in the text, but not their ids.
pub struct Excerpt<'a> {
    source: &'a Ir,
    ir: Ir,
    body: BlockId,
    values: FxHashMap<ValueId, ValueId>,
    blocks: FxHashMap<BlockId, BlockId>,
    /// Operands whose values are defined further down.
    forward_uses: Vec<(OpId, usize, ValueId)>,
}

impl<'a> Excerpt<'a> {
    /// The top module of `source`, with its attributes and no ops.
    pub fn new(source: &'a Ir) -> Self {
        let ir = Ir::default();
        let (body, (values, blocks, forward_uses)) = (ir.root_block(), Default::default());
        let mut excerpt = Self { source, ir, body, values, blocks, forward_uses };
        let module = excerpt.shell(source.top_module(), body);
        excerpt.body = excerpt.ir.blocks_of(module).next().unwrap_or(body);
        excerpt
    }

    /// Appends an op of the module, with all that it holds.
    pub fn add(&mut self, root: OpId) {
        for op in self.source.walk(root) {
            let parent = self.source[op].parent().filter(|_| op != root);
            self.shell(op, parent.map_or(self.body, |block| self.blocks[&block]));
        }
    }

    /// Appends a function with its blocks, but none of their ops. That is all that its callers can tell of it.
    pub fn add_header(&mut self, function: OpId) {
        self.shell(function, self.body);
    }

    pub fn finish(mut self) -> Ir {
        for (op, index, value) in self.forward_uses {
            if let Some(&value) = self.values.get(&value) {
                self.ir.set_operand(op, index, value);
            }
        }
        self.ir
    }

    /// Copies an op with its regions and blocks, which stay empty.
    fn shell(&mut self, old: OpId, block: BlockId) -> OpId {
        let (source, data) = (self.source, &self.source[old]);
        let mut new = NewOp::new(data.name).with_results(data.results().iter().map(|&result| source[result].ty));
        new.attrs.extend_from_slice(data.attrs());
        new.regions.extend(data.regions().iter().map(|&region| self.region(region)));
        let copied = |value: Option<ValueId>| self.values.get(&value?).copied();
        new.operands.extend(data.operands().iter().map(|old| Operand { value: copied(old.value), ..*old }));
        let copied = |block: Option<BlockId>| self.blocks.get(&block?).copied();
        new.successors.extend(data.successors().iter().map(|old| Successor { block: copied(old.block), ..*old }));

        let op = self.ir.create_op(new);
        let copy = &mut self.ir[op];
        (copy.flags, copy.name_range) = (data.flags, data.name_range);
        copy.location = data.location.and_then(|written| source.location(written)).map(ir::WrittenLocation::Inline);
        if let Some(extras) = data.extras() {
            (copy.extras_mut().spelling, copy.extras_mut().properties) = (extras.spelling, extras.properties);
        }
        for (index, (new, old)) in copy.operands().iter().zip(data.operands()).enumerate() {
            self.forward_uses.extend(old.value.filter(|_| new.value.is_none()).map(|value| (op, index, value)));
        }
        for (index, &result) in data.results().iter().enumerate() {
            self.pair(result, self.ir[op].results()[index]);
        }
        if let Some(span) = source.span(old) {
            self.ir.set_span(op, span);
        }
        self.ir.push_op(block, op);
        op
    }

    fn region(&mut self, old: RegionId) -> RegionId {
        let (source, region) = (self.source, self.ir.create_region());
        let copy = &mut self.ir[region];
        (copy.braces, copy.implicit_terminator) = (source[old].braces, source[old].implicit_terminator);
        for &old in source[old].blocks() {
            let (data, block) = (&source[old], self.ir.create_block());
            (self.ir[block].label, self.ir[block].start, self.ir[block].body) = (data.label, data.start, data.body);
            for &argument in data.arguments() {
                let copy = self.ir.add_argument(block, source[argument].ty);
                self.pair(argument, copy);
            }
            self.ir.push_block(region, block);
            self.blocks.insert(old, block);
        }
        region
    }

    fn pair(&mut self, old: ValueId, new: ValueId) {
        self.ir[new].spelled = self.source[old].spelled;
        self.values.insert(old, new);
    }
}
