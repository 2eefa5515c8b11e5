//! What is in effect at a place: the values in scope, the default dialect, and what a region must return.

use ir::{BlockId, OpFlags, OpId, Traits, Type, ValueId};

use super::code::Code;

/// How many ops before the place are looked at, and how many more at the start of each block that goes unfinished.
/// Far from the place, what is wanted is mostly among the constants and buffers at the top.
const NEAREST_OPS: usize = 3000;
const FIRST_OPS: usize = 500;

struct Search<'a, F> {
    code: Code<'a>,
    is_wanted: F,
    most: usize,
    ops_left: usize,
    found: Vec<ValueId>,
}

impl<'a> Code<'a> {
    /// About `most` of the named values that are defined up to `last` in `block`, or around it as far out as isolation
    /// allows. The nearest come first.
    pub fn values_in_scope(
        self,
        mut block: BlockId,
        mut last: Option<OpId>,
        most: usize,
        is_wanted: impl FnMut(ValueId) -> bool,
    ) -> Vec<ValueId> {
        let (ir, mut search) =
            (self.ir, Search { code: self, is_wanted, most, ops_left: NEAREST_OPS, found: Vec::new() });
        while let Some((region, owner)) = ir[block].parent().zip(ir.block_owner(block)) {
            let blocks = ir[region].blocks();
            let earlier = &blocks[..blocks.partition_point(|&other| ir[other].start < ir[block].start)];
            search.add_block(block, last);
            for &other in earlier.iter().skip(1).rev() {
                if !search.goes_on() {
                    break;
                }
                search.add_block(other, ir[other].last());
            }
            earlier.first().into_iter().for_each(|&entry| search.add_block(entry, ir[entry].last()));
            search.add(ir[owner].tentative());
            let is_isolated = self.cx.registry.traits(ir[owner].name).contains(Traits::ISOLATED);
            let Some(outer) = ir[owner].parent().filter(|_| !is_isolated) else { break };
            (block, last) = (outer, ir[owner].previous());
        }
        search.found
    }

    /// The dialect whose prefix ops in `block` may leave out.
    pub fn default_dialect(self, block: BlockId) -> Option<&'a str> {
        let (ir, owner) = (self.ir, self.ir.block_owner(block)?);
        let custom = self.op_and_ancestors(owner).find(|&op| !ir[op].flags.contains(OpFlags::GENERIC))?;
        self.cx.registry.op(ir[custom].name)?.spec.default_dialect.as_deref()
    }

    /// The types of a function's arguments and results.
    pub fn function_signature(self, op: OpId) -> Option<(Vec<Type>, Vec<Type>)> {
        let cx = self.cx;
        let ty = ir::find_attr(cx, self.ir[op].attrs(), "function_type")?.as_type(cx)?;
        if let Some((inputs, results)) = ty.as_function(cx) {
            return Some((inputs.to_vec(), results.to_vec()));
        }
        let inputs = ty.param(cx, "params")?.as_array(cx)?.iter().filter_map(|input| input.as_type(cx));
        let result = ty.param(cx, "returnType")?.as_type(cx).filter(|ty| !ty.is(cx, ir::def_name!("llvm.void")));
        Some((inputs.collect(), Vec::from_iter(result)))
    }

    /// What the terminators in the regions of `op` usually pass on.
    pub fn returned_types(self, op: OpId) -> Vec<Type> {
        let results = || self.ir[op].results().iter().map(|&result| self.ir[result].ty).collect();
        self.function_signature(op).map_or_else(results, |(_, results)| results)
    }
}

impl<F: FnMut(ValueId) -> bool> Search<'_, F> {
    fn goes_on(&mut self) -> bool {
        self.ops_left = self.ops_left.saturating_sub(1);
        self.ops_left > 0 && self.found.len() < self.most
    }

    /// The results of `last` and the ops before it, then the block's arguments.
    fn add_block(&mut self, block: BlockId, mut last: Option<OpId>) {
        let ir = self.code.ir;
        while let Some(op) = last.filter(|_| self.goes_on()) {
            self.add(ir[op].results());
            last = ir[op].previous();
        }
        self.add(ir[block].arguments());
        if let Some(last) = last {
            let count = FIRST_OPS.min(2 * self.most);
            let first = ir.ops_in(block).take(count).take_while(|&op| !ir.is_before(last, op));
            first.for_each(|op| self.add(ir[op].results()));
        }
    }

    fn add(&mut self, values: &[ValueId]) {
        let named = values.iter().copied().filter(|&value| self.code.ir[value].spelled.is_written());
        self.found.extend(named.filter(|&value| (self.is_wanted)(value)));
    }
}
