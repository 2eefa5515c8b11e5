//! Whether an op may see its operands: isolation and dominance. Both cost a step per region between use and definition.

use ir::{BlockId, Checked, Ir, Op, OpData, OpId, Owner, Read, RegionId, Rule, Traits, ValueId};

use crate::checker::Checker;
use crate::plan::Plan;

#[derive(Clone, Copy)]
struct Definition {
    block: BlockId,
    region: RegionId,
    /// Unset for a block argument.
    op: Option<OpId>,
}

/// Unset where the name is undefined or its definition is a guess.
#[inline]
fn definition(ir: &Ir, value: Option<ValueId>) -> Option<Definition> {
    let (block, op) = match ir[value?].owner {
        Owner::Result(op) if !ir[op].is_guessed() => (ir[op].parent()?, Some(op)),
        Owner::Argument(block) => (block, None),
        _ => return None,
    };
    Some(Definition { block, region: ir[block].parent()?, op })
}

/// The op and those around it, each with its block and region.
#[inline]
fn places(ir: &Ir, op: OpId) -> impl Iterator<Item = (OpId, BlockId, RegionId)> {
    let mut next = Some(op);
    std::iter::from_fn(move || {
        let op = next?;
        let block = ir[op].parent()?;
        let region = ir[block].parent()?;
        next = ir[region].parent();
        Some((op, block, region))
    })
}

fn is_proper_ancestor(ir: &Ir, outer: RegionId, inner: RegionId) -> bool {
    ir[inner].parent().is_some_and(|op| places(ir, op).any(|(_, _, region)| region == outer))
}

impl Plan {
    pub(crate) fn is_graph_region(&self, op: Op<'_>, index: usize) -> Option<bool> {
        self.hooks.is_graph_region.map(|is_graph| is_graph(op, index)).or(self.has_graph_regions)
    }
}

impl Checker<'_, '_> {
    /// Whether each operand is defined earlier in the op's block, or in one around it with no isolated op between.
    /// Nearly all are, and then there is no more to check.
    #[inline]
    pub(crate) fn sees_operands_plainly(&self) -> bool {
        let ir = self.op.view.ir;
        self.op.data().operands().iter().filter_map(|operand| operand.value).all(|value| {
            let (block, definer) = match ir[value].owner {
                Owner::Result(op) => (ir[op].parent(), Some(&ir[op])),
                Owner::Argument(block) => (Some(block), None),
                Owner::Tentative(_) | Owner::Undefined => return true,
            };
            let user = self.open_ancestor_in(block);
            user.is_some_and(|user| definer.is_none_or(|definer| definer.is_before(user)))
        })
    }

    /// This op or the one around it that is in `block`, unless an isolated op comes first.
    #[inline]
    fn open_ancestor_in(&self, block: Option<BlockId>) -> Option<&OpData> {
        let (ir, registry) = (self.op.view.ir, &self.op.cx().registry);
        let mut inner = self.op.data();
        while inner.parent() != block {
            inner = &ir[ir.block_owner(inner.parent()?)?];
            if registry.traits(inner.name).contains(Traits::ISOLATED) {
                return None;
            }
        }
        Some(inner)
    }

    #[cold]
    pub(crate) fn check_isolation(&mut self) -> Checked {
        let (op, ir) = (self.op, self.op.view.ir);
        for operand in op.data().operands() {
            let Some(defined) = definition(ir, operand.value) else { continue };
            for (_, _, region) in places(ir, op.id).take_while(|&(_, _, region)| region != defined.region) {
                let owner = op.view.op(ir[region].parent()?);
                if !owner.has(Traits::ISOLATED) {
                    continue;
                }
                if is_proper_ancestor(ir, region, defined.region) {
                    break;
                }
                return op
                    .op_error("using value defined outside the region")
                    .rule(Rule::Isolation)
                    .note(owner.range(), "required by region isolation constraints")
                    .emit();
            }
        }
        Some(())
    }

    pub(crate) fn check_dominance(&mut self) -> Checked {
        let (op, ir) = (self.op, self.op.view.ir);
        for (index, operand) in op.data().operands().iter().enumerate() {
            let Some(defined) = definition(ir, operand.value) else { continue };
            if self.dominates(defined) {
                continue;
            }
            // As in MLIR, nothing is asked of code that cannot run.
            let (_, block, region) = places(ir, op.id).next()?;
            let mut around = ir.ancestors(op.id).chain(ir[defined.region].parent());
            let guess = around.find(|&around| ir[around].is_guessed());
            guess.inspect(|&guess| op.view.record(Read::Header(guess)));
            if guess.is_some() || !self.scratch.dominators.is_reachable(ir, region, block) {
                return None;
            }
            let holder = defined.op.or(ir[defined.region].parent())?;
            return op
                .report(Rule::Dominance, format_args!("operand #{index} does not dominate this use"))
                .note(ir.name_range(holder), describe(ir, defined, block, region))
                .emit();
        }
        Some(())
    }

    fn dominates(&mut self, defined: Definition) -> bool {
        let (view, ir) = (self.op.view, self.op.view.ir);
        let Some((user, block, region)) = places(ir, self.op.id).find(|&(_, _, region)| region == defined.region)
        else {
            return false;
        };
        if block != defined.block {
            return self.scratch.dominators.dominates(ir, region, defined.block, block);
        }
        if defined.op.is_none_or(|op| ir.is_before(op, user)) {
            return true;
        }
        // Order means nothing in a graph region, and the only block of an op that we do not know may be one.
        let region = view.region(region);
        let may_be_graph = |(owner, index): (Op<'_>, usize)| {
            !owner.is_registered() || self.verifier.plan(owner).is_graph_region(owner, index) != Some(false)
        };
        region.blocks().len() == 1 && region.parent_op().zip(region.index()).is_none_or(may_be_graph)
    }
}

/// MLIR's note on where a value is defined, seen from a use in `block`.
fn describe(ir: &Ir, defined: Definition, block: BlockId, region: RegionId) -> String {
    let place = if defined.block == block {
        "in the same block"
    } else if defined.region == region {
        "in the same region"
    } else if is_proper_ancestor(ir, defined.region, region) {
        "in a parent region"
    } else if is_proper_ancestor(ir, region, defined.region) {
        "in a child region"
    } else if defined.op.is_some() {
        "is neither in a parent nor in a child region"
    } else {
        "neither in a parent nor in a child region"
    };
    if defined.op.is_some() {
        return format!("operand defined here (op {place})");
    }
    let index = ir[defined.region].blocks().iter().take_while(|&&block| block != defined.block).count();
    format!("operand defined as a block argument (block #{index} {place})")
}
