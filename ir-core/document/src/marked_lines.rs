//! The few lines of a file that hold a certain text, and what each of them says.
//!
//! Finding them costs one search of the file. An edit reads only the lines that it touches.

use ir::TextRange;
use ropey::Rope;

use crate::{line_around, text_between};

/// Longer lines are not read, as a line may hold megabytes of weights.
pub(crate) const LONGEST_LINE: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MarkedLines<T> {
    mark: &'static str,
    /// Where each line starts, in order.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: PartialEq> MarkedLines<T> {
    /// `read` is given each line that holds `mark`, without its line break.
    pub fn new(mark: &'static str, text: &str, read: impl Fn(&str) -> Option<T>) -> Self {
        let (mut starts, mut items, mut from) = (Vec::new(), Vec::new(), 0);
        let bytes = text.as_bytes();
        let mut places = crate::search::find_all(bytes, mark).into_iter();
        while let Some(at) = places.find(|&at| at >= from) {
            let start = memchr::memrchr2(b'\n', b'\r', &bytes[..at]).map_or(0, |before| before + 1);
            from = syntax::lexer::end_of_line(bytes, at);
            if let Some(item) = Some(&text[start..from]).filter(|line| line.len() <= LONGEST_LINE).and_then(&read) {
                starts.push(start as u32);
                items.push(item);
            }
        }
        Self { mark, starts, items }
    }

    /// Follows an edit that put `inserted` bytes in place of `old`, and left `text`. Returns whether an item changed.
    pub fn edit(&mut self, text: &Rope, old: TextRange, inserted: usize, read: impl Fn(&str) -> Option<T>) -> bool {
        let growth = (inserted as u32).wrapping_sub(old.len());
        let [first, last] = [old.start, old.start + inserted as u32].map(|offset| line_around(text, offset));
        let is_too_long = |line: TextRange| line.len() as usize > LONGEST_LINE + "\r\n".len();
        let from = if is_too_long(first) { first.end } else { first.start };
        let to = if is_too_long(last) { last.start } else { last.end };
        let fresh = Self::new(self.mark, &text_between(text, from, to.max(from)), read);

        let [stale_from, stale_to] =
            [first.start, last.end.wrapping_sub(growth)].map(|bound| self.starts.partition_point(|&at| at < bound));
        self.starts[stale_to..].iter_mut().for_each(|start| *start = start.wrapping_add(growth));
        self.starts.splice(stale_from..stale_to, fresh.starts.iter().map(|start| from + start));
        let is_changed = self.items[stale_from..stale_to] != fresh.items;
        if is_changed {
            self.items.splice(stale_from..stale_to, fresh.items);
        }
        is_changed
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// The last line that starts at or before `offset`, and how far behind its start that is.
    pub fn at(&self, offset: u32) -> Option<(usize, u32)> {
        let index = self.starts.partition_point(|&start| start <= offset).checked_sub(1)?;
        Some((index, offset - self.starts[index]))
    }
}

/// Where `part`, which is a slice of `line`, lies in it.
pub(crate) fn range_in(line: &str, part: &str) -> TextRange {
    TextRange::at((part.as_ptr().addr() - line.as_ptr().addr()) as u32, part.len())
}
