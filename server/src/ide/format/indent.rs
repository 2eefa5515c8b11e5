//! How far in a line starts.

use ir::TextRange;

use super::{Formatter, Owner};

const STEP: usize = 2;
/// For a further line of an op that its author has not indented.
const HANGING: usize = 4;
const TAB: usize = 4;

/// A line that has been formatted.
pub(super) struct Line {
    /// In the section.
    start: u32,
    old: usize,
    new: usize,
}

pub(super) fn width(line: &str) -> usize {
    let blanks = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
    blanks.fold(0, |width, byte| if byte == b'\t' { (width / TAB + 1) * TAB } else { width + 1 })
}

impl Formatter<'_> {
    /// For the line that starts with `gap`, and goes on with a token or a comment. Unset if it stays as it is.
    pub(super) fn indent(&mut self, gap: TextRange, stays: bool) -> Option<usize> {
        let old = width(&self.text[gap.bytes()]);
        // Moving such a line could change where sections or regions end.
        let is_marker = self.text[gap.end as usize..].strip_prefix("// -----").is_some_and(|it| !it.starts_with('-'));
        let stays = stays || is_marker || self.start + gap.end >= self.unbalanced_from;
        let new = (!stays).then(|| self.owner.map_or(0, |owner| self.indent_in(owner, gap.end, old)));
        self.indents.push(Line { start: self.start + gap.start, old, new: new.unwrap_or(old) });
        new
    }

    fn indent_in(&self, owner: Owner, first: u32, old: usize) -> usize {
        let (ir, offset, rest) = (self.section.ir(), self.start + first, &self.text[first as usize..]);
        let own = STEP * owner.depth;
        let at = offset - owner.range.start;
        let regions = || ir[owner.op].regions().iter().filter_map(|&region| Some((region, ir[region].braces?)));
        if let Some((region, braces)) = regions().find(|(_, braces)| braces.start < at && at <= braces.end) {
            let blocks = ir[region].blocks();
            let block = blocks[..blocks.partition_point(|&block| ir[block].start <= at)].last().map(|&it| &ir[it]);
            return match block.filter(|block| at < block.body) {
                _ if at == braces.end => own,
                None => own + STEP,
                Some(block) if block.start == at => own,
                Some(block) => self.aligned(owner.range.start + block.start, old, HANGING),
            };
        }
        if at == 0 {
            return own;
        }
        // The extent of an op that we cannot read depends on its layout.
        let may_be_level = owner.is_opaque
            || rest.starts_with([')', ']', '}', '>', '{'])
            || rest.starts_with("#-}")
            || rest.starts_with("//")
            || regions().any(|(_, braces)| braces.end < at);
        self.aligned(owner.range.start, old, if may_be_level { 0 } else { HANGING })
    }

    /// A further line keeps its distance from the line that its op or label starts on, so its author's alignment holds.
    fn aligned(&self, head: u32, old: usize, otherwise: usize) -> usize {
        let formatted = self.indents[..self.indents.partition_point(|line| line.start <= head)].last();
        let (head_old, head_new) = match formatted.filter(|_| head >= self.from) {
            Some(line) => (line.old, line.new),
            None => [(self.indent_before)(head); 2].into(),
        };
        head_new + if old > head_old { old - head_old } else { otherwise }
    }
}
