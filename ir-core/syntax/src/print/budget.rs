//! Bounds on printing. Through aliases a short text can name a type that is huge or very deep.
//!
//! In a message, what is past the bounds is written `...`. Within [`exactly`] the bounds are far wider, and passing
//! them is an error. The state is per thread, as printing goes through `Display` and dialects' hooks.

use std::cell::Cell;
use std::fmt;

use crate::MAX_DEPTH;

/// What one outermost type or attribute may still write.
#[derive(Clone, Copy)]
struct Budget {
    levels: u32,
    /// Types and attributes.
    parts: u32,
    /// What they hold: sizes, numbers, bytes of strings.
    items: usize,
}

const MESSAGE: Budget = Budget { levels: 32, parts: 400, items: 2000 };
const MOST_PARTS: u32 = 1 << 20;
const SPARE_MIB: usize = 64;
const MOST_GROWTH: usize = 100;

/// How many bytes may be printed for a source of this many.
pub fn most_printed(source_bytes: u32) -> usize {
    (source_bytes as usize).saturating_mul(MOST_GROWTH).saturating_add(SPARE_MIB << 20)
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Message,
    /// With the items that one outermost type or attribute may have.
    Exact(usize),
    Refused,
}

thread_local! {
    static MODE: Cell<Mode> = const { Cell::new(Mode::Message) };
    static LEFT: Cell<Option<Budget>> = const { Cell::new(None) };
}

/// A type or attribute could not be written in full.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "with its aliases written out, it is past a limit: {MAX_DEPTH} levels or {MOST_PARTS} parts in a type or \
             attribute, or {MOST_GROWTH} times the size of the source and {SPARE_MIB} MiB more"
        )
    }
}

impl std::error::Error for TooLarge {}

/// Runs `print`, during which `show` on this thread writes types and attributes in full, each of up to `room` items.
pub fn exactly<T>(room: usize, print: impl FnOnce() -> T) -> Result<T, TooLarge> {
    let outer = MODE.replace(Mode::Exact(room));
    let _restore = OnExit(|| MODE.set(outer));
    let printed = print();
    if MODE.get() == Mode::Refused { Err(TooLarge) } else { Ok(printed) }
}

/// Writes one type or attribute.
pub(crate) fn part(
    out: &mut fmt::Formatter<'_>,
    write: impl FnOnce(&mut fmt::Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    let outer = LEFT.get();
    let left = outer.unwrap_or(match MODE.get() {
        Mode::Exact(items) => Budget { levels: MAX_DEPTH, parts: MOST_PARTS, items },
        _ => MESSAGE,
    });
    if left.levels == 0 || left.parts == 0 || MODE.get() == Mode::Refused {
        return elide(out);
    }
    LEFT.set(Some(Budget { levels: left.levels - 1, parts: left.parts - 1, ..left }));
    let _restore = OnExit(|| LEFT.set(outer.and(LEFT.get()).map(|now| Budget { levels: left.levels, ..now })));
    stacker::maybe_grow(128 << 10, 2 << 20, || write(out))
}

/// How many of `wanted` items may be written. The caller elides the rest.
pub(super) fn take(wanted: usize) -> usize {
    let Some(left) = LEFT.get() else { return wanted };
    let granted = if MODE.get() == Mode::Refused { 0 } else { wanted.min(left.items) };
    LEFT.set(Some(Budget { items: left.items - granted, ..left }));
    granted
}

/// Makes [`exactly`] fail, if it is running.
pub(super) fn refuse() {
    if MODE.get() != Mode::Message {
        MODE.set(Mode::Refused);
    }
}

pub(super) fn elide(out: &mut (impl fmt::Write + ?Sized)) -> fmt::Result {
    refuse();
    out.write_str("...")
}

/// Writes items with `separator` between them, as far as the budget goes.
pub(super) fn separated<T>(
    out: &mut fmt::Formatter<'_>,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut fmt::Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    for (index, item) in items.into_iter().enumerate() {
        out.write_str(if index == 0 { "" } else { separator })?;
        if take(1) == 0 {
            return elide(out);
        }
        write(out, item)?;
    }
    Ok(())
}

/// Writes text that was kept as it was written.
pub(super) fn verbatim(out: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    let end = text.floor_char_boundary(take(text.len()));
    out.write_str(&text[..end])?;
    if end < text.len() { elide(out) } else { Ok(()) }
}

/// A server outlives a panic in a hook, so the thread's state is put back however printing ends.
struct OnExit<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnExit<F> {
    fn drop(&mut self) {
        self.0();
    }
}
