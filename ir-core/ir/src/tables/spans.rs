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
        for page in self.pages.iter_mut().filter(|page| page.highest >= shift.from && page.lowest <= page.highest) {
            if page.lowest >= shift.from {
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

    /// The op that starts last, among those that start at or before `offset`.
    pub fn last_starting_by(&self, offset: u32) -> Option<OpId> {
        let mut best: Option<(u32, usize)> = None;
        for (number, page) in self.pages.iter().enumerate().rev() {
            if page.lowest > offset || best.is_some_and(|(start, _)| start > page.highest) {
                continue;
            }
            for (slot, span) in page.spans.iter().enumerate().filter(|(_, span)| span.is_set()) {
                let start = span.range.start.wrapping_add(page.base);
                if start <= offset {
                    best = best.max(Some((start, number * PAGE + slot)));
                }
            }
        }
        best.map(|(_, index)| OpId::from_index(index))
    }

    /// In text order.
    pub fn starting_in(&self, range: TextRange) -> Vec<(u32, OpId)> {
        let pages = self.pages.iter().enumerate();
        let pages = pages.filter(|(_, page)| page.lowest <= range.end && range.start <= page.highest);
        let ops = pages.flat_map(|(number, page)| (number * PAGE..).take(page.spans.len()).map(OpId::from_index));
        let starts = ops.filter_map(|op| Some((self.get(op)?.range.start, op)));
        let mut starts: Vec<_> = starts.filter(|&(start, _)| range.touches(start)).collect();
        starts.sort();
        starts
    }

    pub fn join(&mut self, fork: Self) {
        if self.pages.len() < fork.pages.len() {
            self.pages.resize_with(fork.pages.len(), Page::default);
        }
        for (ours, theirs) in self.pages.iter_mut().zip(fork.pages).filter(|(_, theirs)| !theirs.spans.is_empty()) {
            *ours = theirs;
        }
    }
}
