//! Places in text, in bytes.

/// A half-open range of UTF-8 bytes. It counts from the start of a section, unless its owner says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextRange {
    pub start: u32,
    pub end: u32,
}

impl TextRange {
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub const fn at(start: u32, len: usize) -> Self {
        Self { start, end: start + len as u32 }
    }

    pub const fn empty(at: u32) -> Self {
        Self { start: at, end: at }
    }

    pub const fn len(self) -> u32 {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Whether a cursor at `offset` is inside the range or at one of its ends.
    pub const fn touches(self, offset: u32) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub const fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The range moved forward by `distance`, which wraps so that it can also move back.
    pub const fn moved(self, distance: u32) -> Self {
        Self { start: self.start.wrapping_add(distance), end: self.end.wrapping_add(distance) }
    }

    pub const fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// How an edit moves the text behind it.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    /// Offsets from here on move.
    pub from: u32,
    /// Added with wrapping, so a deletion is a large number.
    pub by: u32,
}

impl Shift {
    pub fn apply(self, offset: &mut u32) {
        *offset = offset.wrapping_add(if *offset >= self.from { self.by } else { 0 });
    }
}
