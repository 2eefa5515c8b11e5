//! How ops, blocks and regions must be arranged.
//!
//! An op's neighbours are read from the raw tables, as an edit rechecks them anyway.

use ir::{Checked, Name, Op, OpName, Rule, Traits};

use crate::AttributeHook;
use crate::checker::Checker;

/// Whether an op surely follows in the same block. Broken text behind an op may be a part of it.
fn is_followed(op: Op<'_>) -> bool {
    let ir = op.view.ir;
    if op.data().next().is_some_and(|next| ir[next].name == OpName::DEFINITION) {
        op.view.record_links(ir.root());
    }
    let mut later = std::iter::successors(op.data().next(), |&next| ir[next].next()).map(|next| &ir[next]);
    later.find(|next| next.name != OpName::DEFINITION).is_some_and(|next| !next.is_guessed())
}

impl Checker<'_, '_> {
    /// The parser reports an op of an unknown dialect, and a custom form that no op has.
    pub(crate) fn check_is_known(&mut self) -> Checked {
        let op = self.op;
        if op.is_registered() {
            return Some(());
        }
        let (name, dialect) = (op.name_text(), op.dialect());
        let spec = op.cx().registry.dialect(dialect)?.spec();
        if spec.allows_unknown_ops || spec.is_extensible || spec.may_be_unread(name) {
            return Some(());
        }
        let message = format_args!(
            "unregistered operation '{name}' found in dialect ('{dialect}') that does not allow unknown operations"
        );
        op.report(Rule::UnknownOperation, message).emit()
    }

    pub(crate) fn dialect_hook(&self, attribute: Name) -> Option<AttributeHook> {
        let dialect = ir::dialect_prefix(attribute.text(self.op.cx()))?;
        self.verifier.hooks.attributes.get(dialect).copied()
    }

    pub(crate) fn check_dialect_attributes(&mut self) -> Checked {
        let op = self.op;
        for &(name, value) in op.data().attrs() {
            if let Some(hook) = self.dialect_hook(name).filter(|_| value.is_exact()) {
                hook(op, name.text(op.cx()), value)?;
            }
        }
        Some(())
    }

    #[inline]
    pub(crate) fn check_successors_end_block(&mut self) -> Checked {
        let (op, ir) = (self.op, self.op.view.ir);
        if op.data().successors().is_empty() {
            return Some(());
        }
        let region = ir[op.data().parent()?].parent()?;
        for target in op.data().successors().iter().filter_map(|successor| successor.block) {
            if ir[target].parent() != Some(region) {
                return op.report(Rule::InvalidStructure, "reference to block defined in another region").emit();
            }
            if ir[region].blocks().first() == Some(&target) {
                // MLIR shows it at the op that holds the region.
                let report =
                    op.parent()?.report(Rule::InvalidStructure, "entry block of region may not have predecessors");
                return report.note_of(ir::NoteKind::Ours, op.range(), "this op branches to it").emit();
            }
        }
        if is_followed(op) {
            let message = "operation with block successors must terminate its parent block";
            return op.report(Rule::InvalidStructure, message).emit();
        }
        Some(())
    }

    pub(crate) fn check_blocks(&mut self) -> Checked {
        let (op, ir) = (self.op, self.op.view.ir);
        for (index, &region) in op.data().regions().iter().enumerate() {
            let blocks = ir[region].blocks();
            if blocks.len() > 1 && op.is_registered() && self.plan.is_graph_region(op, index) == Some(true) {
                let report = op.op_error(format_args!("expects graph region #{index} to have 0 or 1 blocks"));
                return report.rule(Rule::InvalidStructure).emit();
            }
            if blocks.len() == 1 && op.might_have(Traits::NO_TERMINATOR) {
                continue;
            }
            if let Some(&empty) = blocks.iter().find(|&&block| ir[block].first().is_none()) {
                let report = op.report(Rule::InvalidStructure, "empty block: expect at least a terminator");
                return match ir.label_range(op.cx(), empty) {
                    Some(label) => report.note_of(ir::NoteKind::Ours, label, "this block is empty").emit(),
                    None => report.emit(),
                };
            }
        }
        Some(())
    }

    /// For the last op of a block.
    pub(crate) fn check_ends_block(&mut self) -> Checked {
        let op = self.op;
        if op.might_have(Traits::TERMINATOR) {
            return Some(());
        }
        let region = op.block()?.region()?;
        let parent = region.parent_op()?;
        if region.blocks().len() == 1 && parent.might_have(Traits::NO_TERMINATOR) {
            return Some(());
        }
        op.report(Rule::InvalidStructure, format_args!("block with no terminator, has '{}'", op.name_text())).emit()
    }
}

pub(crate) fn is_last(op: Op<'_>) -> Checked {
    if is_followed(op) {
        return op.op_error("must be the last operation in the parent block").rule(Rule::InvalidStructure).emit();
    }
    Some(())
}

pub(crate) fn has_parent(op: Op<'_>, parents: &[OpName]) -> Checked {
    if op.parent().is_some_and(|parent| parents.contains(&parent.name())) {
        return Some(());
    }
    let names = parents.iter().map(|name| name.text()).collect::<Vec<_>>().join(", ");
    let choice = if parents.len() == 1 { "" } else { "to be one of " };
    op.op_error(format_args!("expects parent op {choice}'{names}'")).rule(Rule::Constraint).emit()
}

pub(crate) fn single_block(op: Op<'_>) -> Checked {
    for (index, region) in op.regions().enumerate() {
        require!(op, region.blocks().len() <= 1, "expects region #{index} to have 0 or 1 blocks");
        let is_empty = !op.has(Traits::NO_TERMINATOR) && region.entry().is_some_and(|block| block.last().is_none());
        require!(op, !is_empty, "expects a non-empty block");
    }
    Some(())
}

pub(crate) fn ends_with(op: Op<'_>, terminators: &[OpName]) -> Checked {
    let expected = *terminators.first()?;
    let Some(found) = op.regions().filter_map(|region| region.entry()?.last()).find(|last| !last.is(expected)) else {
        return Some(());
    };
    op.op_error(format_args!("expects regions to end with '{expected}', found '{}'", found.name_text()))
        .rule(Rule::Constraint)
        .note(op.range(), format_args!("in custom textual format, the absence of terminator implies '{expected}'"))
        .emit()
}

pub(crate) fn no_region_arguments(op: Op<'_>) -> Checked {
    for (index, region) in op.regions().enumerate() {
        let has_none = region.entry().is_none_or(|block| block.arguments().len() == 0);
        require!(op, has_none || op.regions().len() > 1, "region should have no arguments");
        require!(op, has_none, "region #{index} should have no arguments");
    }
    Some(())
}

pub(crate) fn at_most_one_child(op: Op<'_>, kinds: &[OpName]) -> Checked {
    for &kind in kinds {
        if op.region_at(0)?.ops().filter(|child| child.is(kind)).nth(1).is_some() {
            let message = format_args!(
                "failed to verify AtMostOneChildOf trait: the operation contains at least two operations of type {kind}"
            );
            return op.report(Rule::Constraint, message).emit();
        }
    }
    Some(())
}
