//! Skipping what a region held before the text around it was edited.
//!
//! The old ops are left where they are, as the run may yet be thrown away. The new region gets one block, the
//! *stand-in*, with the entry block's arguments and whatever is parsed behind the skipped text.

use ir::{BlockId, OpId};

use super::{Parser, Surroundings};

/// The unchanged text with which an old region starts.
#[derive(Clone, Copy)]
pub struct OldBody {
    pub entry: BlockId,
    /// Where the body of `entry` starts.
    pub start: u32,
    /// The region's last block, in which the unchanged text ends.
    pub last: BlockId,
    /// The last op of `last` that is kept.
    pub previous: Option<OpId>,
    pub end: u32,
}

#[derive(Default)]
pub(super) struct Reuse<'a> {
    /// In text order.
    pub offered: &'a [OldBody],
    /// The old block that the ops being parsed will be in.
    pub continued: Option<BlockId>,
    pub skipped: Vec<(OldBody, BlockId)>,
}

impl Parser<'_> {
    /// At the start of `block`, whose op will be in `outer`. An old body must stay among the same ops, as the names in
    /// it are bound to theirs.
    #[cold]
    pub(super) fn skip_old_body(&mut self, block: BlockId, outer: BlockId) -> Option<OldBody> {
        let (ir, offered) = (&*self.ir, self.reuse.offered);
        let body = offered[offered.binary_search_by_key(&self.last_end, |body| body.start).ok()?];
        let is_same = ir[ir[block].parent()?].blocks().len() == 1
            && ir[block].label == ir[body.entry].label
            && ir[ir.block_owner(body.entry)?].parent() == Some(outer)
            && Surroundings::of_block(self.cx, ir, body.entry).is_same_as(self.surroundings);
        if !is_same {
            return None;
        }
        self.examine(body.previous.and_then(|op| ir.span(op)).map_or(body.end, |span| span.examined));
        // If the text at hand ends too soon, the caller comes back with more.
        self.seek(body.end.min(self.base + self.text.len() as u32));
        self.reuse.skipped.push((body, block));
        Some(body)
    }
}
