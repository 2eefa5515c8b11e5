//! Keeps a panic to the one file or request that caused it.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs `work`, and turns a panic into a message. The caller must then discard whatever `work` was changing.
pub fn contained<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("internal error, which is a bug in mlir-analyzer: {}", cause.unwrap_or("a panic"))
    })
}

/// Lets tests cause a panic where `input` is handled. Release builds do nothing here.
#[inline]
pub fn panic_if_asked(input: &str) {
    if cfg!(debug_assertions)
        && let Ok(word) = std::env::var("MLIR_ANALYZER_PANIC_ON")
    {
        assert!(!input.contains(&word), "asked to panic");
    }
}
