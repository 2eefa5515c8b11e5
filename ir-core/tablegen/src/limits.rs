//! The reader's limits. Passing one gives an [`ErrorKind::Limit`](crate::ErrorKind::Limit) error.

/// Files open at once.
pub const INCLUDE_DEPTH: usize = 100;
/// Includes followed in all.
pub const INCLUDES: usize = 50_000;
/// Text read in all, counting a file each time that it is included.
pub const SOURCE_BYTES: usize = 512 << 20;
pub const TOKENS: usize = 8_000_000;
/// Nesting of statements, expressions, types and values.
pub const NESTING: usize = 200;
/// Evaluations, classes and multiclasses in progress at once.
pub const RECURSION: usize = 4_000;
/// Elements in a list, dag or bits value, nested ones included.
pub const ELEMENTS: usize = 1 << 20;
pub const STRING_BYTES: usize = 16 << 20;
/// Work for one top-level statement. A step evaluates one expression or stores about 16 bytes.
pub const STATEMENT_STEPS: usize = 10_000_000;
/// Work in all.
pub const STEPS: usize = 60_000_000;
/// Errors and `dump` messages past this many are not kept.
pub const ERRORS: usize = 10_000;
/// Longer error messages are cut.
pub const MESSAGE_BYTES: usize = 4_096;

/// Runs one level of a recursion, on a new stack segment if the thread's own is nearly used up.
pub(crate) fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, run)
}
