//! Regions and blocks.

use ir::{Block, BlockId, Op, OpName, Region};
use rustc_hash::FxHashMap;

use super::Printer;

/// What the op's own syntax implies of a region, and so is left out.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    shows_entry_arguments: bool,
    implicit_terminator: Option<OpName>,
    labels_empty_entry: bool,
}

impl RegionStyle {
    pub const FULL: Self = Self { shows_entry_arguments: true, implicit_terminator: None, labels_empty_entry: true };
    /// For an op whose parser gives an empty region a block.
    pub const BLOCK_IMPLIED: Self = Self { labels_empty_entry: false, ..Self::FULL };

    /// Leaves out a final `terminator` that has no operands, attributes or content.
    pub fn eliding(terminator: impl Into<Option<OpName>>) -> Self {
        Self { implicit_terminator: terminator.into(), ..Self::BLOCK_IMPLIED }
    }

    /// For an op whose header declares the arguments of the entry block.
    pub const fn without_entry_arguments(self) -> Self {
        Self { shows_entry_arguments: false, ..self }
    }

    fn elides(self, op: Op<'_>) -> bool {
        let data = op.data();
        self.implicit_terminator == Some(data.name)
            && data.next().is_none()
            && data.operands().is_empty()
            && data.results().is_empty()
            && data.attrs().is_empty()
            && op.regions().all(|region| region.ops().next().is_none())
    }
}

impl<'a> Printer<'a> {
    /// `{ ... }`.
    pub fn region(&mut self, region: Region<'a>, style: RegionStyle) {
        if self.elides_regions() {
            return self.text("{...}");
        }
        self.text("{");
        let predecessors = Self::predecessors(region);
        for (number, block) in region.blocks().enumerate() {
            let has_label = match block.arguments().len() {
                _ if number > 0 => true,
                0 => block.last().is_none() && (style.labels_empty_entry || region.blocks().len() > 1),
                _ => style.shows_entry_arguments,
            };
            if has_label {
                self.label(block);
                self.predecessor_comment(predecessors.get(&block.id).map_or(&[], Vec::as_slice), number == 0);
            }
            let is_last = number + 1 == region.blocks().len();
            let ops = block.ops().filter(|&op| !(is_last && style.elides(op)));
            stacker::maybe_grow(256 << 10, 4 << 20, || self.indented(|out| out.lines(ops)));
        }
        self.newline();
        self.text("}");
    }

    /// For each block, the number of a block for each edge into it, in order.
    fn predecessors(region: Region<'a>) -> FxHashMap<BlockId, Vec<usize>> {
        let mut predecessors = FxHashMap::<_, Vec<_>>::default();
        for (number, block) in region.blocks().enumerate() {
            block.successors().for_each(|successor| predecessors.entry(successor.id).or_default().push(number));
        }
        predecessors
    }

    fn label(&mut self, block: Block<'a>) {
        self.newline();
        self.successor(block);
        if block.arguments().len() > 0 {
            self.text("(");
            self.list(block.arguments(), Self::argument);
            self.text(")");
        }
        self.text(":");
    }

    fn predecessor_comment(&mut self, predecessors: &[usize], is_entry: bool) {
        match predecessors {
            _ if self.excerpt.is_some() => {}
            [] if is_entry => {}
            [] => self.text("  // no predecessors"),
            [only] => self.write(format_args!("  // pred: ^bb{only}")),
            _ => {
                self.write(format_args!("  // {} preds: ", predecessors.len()));
                self.list(predecessors, |out, number| out.write(format_args!("^bb{number}")));
            }
        }
    }
}
