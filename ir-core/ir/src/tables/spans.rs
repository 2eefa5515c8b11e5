//! Where each op is in the text. Ops get their ids roughly in text order, so most pages lie wholly before or behind
//! an edit, and moving such a page is one addition.

use super::arena::{Id, OpId, PAGE};
use crate::{Shift, TextRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// From the first result name to the end of the last token.
    pub range: TextRange,
    /// How far the parser had looked when it finished this op. It never falls from an op to its next sibling.
    pub examined: u32,
}

#[derive(Clone, Default)]
pub(super) struct Spans {
    pages: Vec<Page>,
    /// The numbers of the pages that have spans. Forks can leave dozens of blank pages for each of these.
    filled: Vec<usize>,
}

#[derive(Clone, Default)]
struct Page {
    /// Added to every offset in `spans`.
    base: u32,
    /// Bounds on the offsets in this page. They need not be tight.
    lowest: u32,
    highest: u32,
    /// An empty range stands for no span.
    spans: Vec<Span>,
}

const NO_SPAN: Span = Span { range: TextRange::empty(0), examined: 0 };

impl Span {
    fn moved(self, distance: u32) -> Span {
        Span { range: self.range.moved(distance), examined: self.examined.wrapping_add(distance) }
    }

    fn is_set(&self) -> bool {
        !self.range.is_empty()
    }
}

impl Spans {
    #[inline]
    pub fn get(&self, op: OpId) -> Option<Span> {
        let page = self.pages.get(op.index() / PAGE)?;
        page.spans.get(op.index() % PAGE).filter(|span| span.is_set()).map(|span| span.moved(page.base))
    }

    #[inline]
    pub fn set(&mut self, op: OpId, span: Span) {
        let (number, slot) = (op.index() / PAGE, op.index() % PAGE);
        if self.pages.len() <= number {
            self.pages.resize_with(number + 1, Page::default);
        }
        let page = &mut self.pages[number];
        if page.spans.is_empty() {
            (page.lowest, page.highest) = (u32::MAX, 0);
            self.filled.push(number);
        }
        if page.spans.len() <= slot {
            // Only the first page grows by steps, as most sections never fill it.
            page.spans.resize(if number == 0 { PAGE.min(2 * slot + 1) } else { PAGE }, NO_SPAN);
        }
        page.spans[slot] = span.moved(page.base.wrapping_neg());
        page.lowest = page.lowest.min(span.range.start);
        page.highest = page.highest.max(span.examined);
    }

    pub fn clear(&mut self, op: OpId) {
        if let Some(span) = self.pages.get_mut(op.index() / PAGE).and_then(|page| page.spans.get_mut(op.index() % PAGE))
        {
            *span = NO_SPAN;
        }
    }

    /// Moves the ops that start at or behind the edit, and the ends of those around it.
    pub fn shift(&mut self, shift: Shift) {
        for &number in &self.filled {
            let page = &mut self.pages[number];
            if page.highest < shift.from || page.highest < page.lowest {
                continue;
            } else if page.lowest >= shift.from {
                for offset in [&mut page.base, &mut page.lowest, &mut page.highest] {
                    *offset = offset.wrapping_add(shift.by);
                }
                continue;
            }
            let base = std::mem::take(&mut page.base);
            (page.lowest, page.highest) = (u32::MAX, 0);
            for span in page.spans.iter_mut().filter(|span| span.is_set()) {
                *span = span.moved(base);
                shift.apply(&mut span.range.start);
                // An op that ends just where text is inserted does not grow.
                if span.range.end > shift.from {
                    shift.apply(&mut span.range.end);
                }
                shift.apply(&mut span.examined);
                span.examined = span.examined.max(span.range.end);
                page.lowest = page.lowest.min(span.range.start);
                page.highest = page.highest.max(span.examined);
            }
        }
    }

    /// Each with the index of its first op.
    fn filled_pages(&self) -> impl Iterator<Item = (usize, &Page)> {
        self.filled.iter().map(|&number| (number * PAGE, &self.pages[number]))
    }

    pub fn page_count(&self) -> usize {
        self.filled.len()
    }

    /// The op that starts last, among those that start at or before `offset`.
    pub fn last_starting_by(&self, offset: u32) -> Option<OpId> {
        let last_in = |(first, page): (usize, &Page)| page.starts(first).filter(|&(start, _)| start <= offset).max();
        let started = || self.filled_pages().filter(|(_, page)| page.lowest <= offset);
        // The page that starts last nearly always has the op, and then rules out most others.
        let likely = started().max_by_key(|(_, page)| page.lowest)?;
        let found = last_in(likely);
        let may_beat = |page: &Page| found.is_none_or(|(start, _)| start <= page.highest);
        let others = started().filter(|&(first, page)| first != likely.0 && may_beat(page));
        others.map(last_in).fold(found, Option::max).map(|(_, op)| op)
    }

    /// As [`Spans::last_starting_by`] for each of `offsets`, which are in order.
    pub fn last_starting_by_each(&self, offsets: &[u32]) -> Vec<Option<OpId>> {
        // A search costs a look at every page, which is more than listing the ops in this many bytes does.
        let near = 4 * (PAGE + self.page_count()) as u32;
        let mut found = Vec::with_capacity(offsets.len());
        for run in offsets.chunk_by(|offset, next| next - offset < near) {
            let (first, between) = (self.last_starting_by(run[0]), TextRange::new(run[0], run[run.len() - 1]));
            let starts = if between.is_empty() { Vec::new() } else { self.starting_in(between) };
            let started = |&offset: &u32| &starts[..starts.partition_point(|&(start, _)| start <= offset)];
            found.extend(run.iter().map(|offset| started(offset).last().map(|&(_, op)| op).or(first)));
        }
        found
    }

    /// In text order.
    pub fn starting_in(&self, range: TextRange) -> Vec<(u32, OpId)> {
        let pages = self.filled_pages().filter(|(_, page)| page.lowest <= range.end && range.start <= page.highest);
        let mut starts = Vec::new();
        for (first, page) in pages {
            starts.extend(page.starts(first).filter(|&(start, _)| range.touches(start)));
        }
        starts.sort();
        starts
    }

    pub fn join(&mut self, mut fork: Self) {
        if self.pages.len() < fork.pages.len() {
            self.pages.resize_with(fork.pages.len(), Page::default);
        }
        for number in fork.filled {
            self.pages[number] = std::mem::take(&mut fork.pages[number]);
            self.filled.push(number);
        }
    }
}

impl Page {
    /// `first` is the index of its first op.
    fn starts(&self, first: usize) -> impl Iterator<Item = (u32, OpId)> {
        let set = self.spans.iter().zip(first..).filter(|(span, _)| span.is_set());
        set.map(|(span, index)| (span.range.start.wrapping_add(self.base), OpId::from_index(index)))
    }
}
