//! Sharing the ops of a long block out among threads. All values have their names by then, so no op needs another.

use ir::{Ir, Op, OpId, View};
use rayon::prelude::*;

use super::Printer;

/// With fewer ops than this in the block, waking other threads costs more than it saves.
const FEWEST_OPS: usize = 512;
const SHARES_PER_THREAD: usize = 4;

impl<'a> Printer<'a> {
    /// Each op on a line of its own.
    pub(super) fn lines(&mut self, ops: impl Iterator<Item = Op<'a>> + Clone) {
        let long = (self.may_share && self.excerpt.is_none()).then(|| ops.clone().nth(FEWEST_OPS)).flatten();
        if long.and_then(|op| self.lines_in_shares(op.view.ir, ops.clone().map(|op| op.id).collect())).is_none() {
            for op in ops {
                self.newline();
                self.operation(op);
            }
        }
    }

    /// Writes nothing if it gives `None`, as it does if a share needs more than its part of the room.
    fn lines_in_shares(&mut self, ir: &Ir, ops: Vec<OpId>) -> Option<()> {
        let count = SHARES_PER_THREAD * rayon::current_num_threads();
        let Self { cx, syntax, is_generic, indent, default_dialect, .. } = *self;
        let (numbering, has_ranges) = (&self.numbering, self.ranges.is_some());
        let room = self.room.checked_sub(self.out.len())? / count;
        let print = |share: &[OpId]| {
            let view = View::new(cx, ir);
            let mut printer = Printer::new(cx, syntax, is_generic, numbering.clone(), has_ranges.then(Vec::new));
            (printer.room, printer.indent, printer.default_dialect) = (room, indent, default_dialect);
            crate::exactly(room, || printer.lines(share.iter().map(|&op| view.op(op)))).ok()?;
            Some((printer.out, printer.ranges, printer.misfits, printer.has_unknown))
        };
        let shares: Option<Vec<_>> = ops.par_chunks(ops.len().div_ceil(count)).map(print).collect();
        // A try at each level of nesting could waste as much as this one did.
        self.may_share = shares.is_some();
        let shares = shares?;
        self.out.reserve(shares.iter().map(|(text, ..)| text.len()).sum());
        for (text, ranges, misfits, has_unknown) in shares {
            let moved = ranges.into_iter().flatten().map(|(op, range)| (op, range.moved(self.out.len() as u32)));
            if let Some(all) = &mut self.ranges {
                all.extend(moved);
            }
            self.out += &text;
            self.misfits.extend(misfits);
            self.has_unknown |= has_unknown;
        }
        Some(())
    }
}
